//! One module a command. Each has its `Args`, which carry its help, and a `run`.

pub mod animate;
pub mod census;
pub mod completions;
pub mod convert;
pub mod diff;
pub mod explore;
pub mod identify;
pub mod info;
pub mod man;
pub mod patterns;
pub mod plot;
pub mod render;
pub mod run;
pub mod soup;

use crate::context::Context;
use crate::exit::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Args),
    Render(render::Args),
    Animate(animate::Args),
    Explore(explore::Args),
    Info(info::Args),
    Convert(convert::Args),
    Diff(diff::Args),
    Identify(identify::Args),
    Census(census::Args),
    Plot(plot::Args),
    Soup(soup::Args),
    Patterns(patterns::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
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
            Self::Patterns(args) => patterns::run(args, context),
            Self::Completions(args) => completions::run(args, context),
            Self::Man(args) => man::run(args, context),
        }
    }
}
