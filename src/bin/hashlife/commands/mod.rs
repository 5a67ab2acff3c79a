//! One module a command. Each has its `Args`, with their help and examples, and a `run`.

mod animate;
mod census;
mod completions;
mod convert;
mod diff;
mod explore;
mod identify;
mod info;
mod man;
mod patterns;
mod plot;
mod render;
mod run;
mod soup;

use crate::context::Context;
use crate::exit::Status;

// Building the flags of every command would take a tenth of a short run.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Advance a pattern by any number of generations
    Run(run::Args),
    /// Draw a pattern, in the terminal or as an image
    Render(render::Args),
    /// Play a pattern in the terminal, or save it as a GIF or as frames
    Animate(animate::Args),
    /// Play, fly over and edit a pattern, full screen
    Explore(explore::Args),
    /// Describe patterns: name, author, comments, format, rule, generation, population and bounds
    Info(info::Args),
    /// Save a pattern in another format: cropped, then transformed, then shifted
    Convert(convert::Args),
    /// Compare the cells of two patterns. Exits with 3 if they differ; -o saves the cells that do
    Diff(diff::Args),
    /// Tell whether a pattern is a still life, an oscillator or a spaceship, or becomes one
    Identify(identify::Args),
    /// Run a pattern until it settles, and count the objects that are left
    Census(census::Args),
    /// Chart population and bounding box against generation, and fit the growth
    Plot(plot::Args),
    /// Make a rectangle of random cells
    ///
    /// A size, a density and a seed give the same cells on every machine and in every release. The
    /// top-left cell is (0, 0), but on a bounded grid the soup is centred.
    Soup(soup::Args),
    /// List the bundled patterns, whose names work wherever a PATTERN does
    Patterns(patterns::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print a manual page, or save them all
    Man(man::Args),
}

impl Command {
    /// `grammar` builds the whole command line, for the commands that describe it.
    pub fn run(self, context: &Context, grammar: fn() -> clap::Command) -> anyhow::Result<Status> {
        match self {
            Self::Run(args) => run::run(args, context),
            Self::Render(args) => render::run(args, context),
            Self::Animate(args) => animate::run(args, context),
            Self::Explore(args) => explore::run(args, context),
            Self::Info(args) => info::run(args, context),
            Self::Convert(args) => convert::run(args, context),
            Self::Diff(args) => diff::run(args, context),
            Self::Identify(args) => identify::run(args, context),
            Self::Census(args) => census::run(args, context),
            Self::Plot(args) => plot::run(args, context),
            Self::Soup(args) => soup::run(args, context),
            Self::Patterns(args) => patterns::run(args),
            Self::Completions(args) => completions::run(args, grammar()),
            Self::Man(args) => man::run(args, grammar()),
        }
    }
}
