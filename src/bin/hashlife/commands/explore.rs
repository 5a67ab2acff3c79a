//! `hashlife explore`.

use std::path::PathBuf;

use anyhow::Result;
use hashlife::Pattern;
use hashlife::render::{ImageFormat, TextStyle};

use crate::context::Context;
use crate::exit::Status;
use crate::explore::{self, Explorer, FullScreen, Look, Snapshot, Soup};
use crate::flags::{self, TargetArgs};
use crate::progress::Bar;
use crate::source::Source;
use crate::terminal;
use crate::view::{self, Medium, ViewArgs};

const EXAMPLES: &str = "\
Keys: space plays, n steps, arrows pan, + and - zoom, ? lists them all, and q quits.

Examples:
  hashlife explore                        a random soup on a 40x20 plane
  hashlife explore --style ascii          the same, with live cells as *
  hashlife explore acorn --play
  hashlife explore breeder --gens 1e9";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("style", |arg| arg.help("Characters to draw with [default: blocks]")))]
#[command(mut_arg("size", |arg| arg.help("Largest saved picture, in pixels [default: 1920x1080]")))]
#[command(mut_arg("zoom", |arg| {
    arg.help("Dots per cell (2), or cells per dot (1/64, 1/2^40) [default: fit the window]")
}))]
pub struct Args {
    /// A file, - for stdin, an apgcode or a bundled name [default: a random soup]
    pattern: Option<PathBuf>,

    #[command(flatten)]
    target: TargetArgs,

    /// Start playing at once
    #[arg(long)]
    play: bool,

    /// Seed of the soup that opens without a pattern
    #[arg(long, value_name = "N", value_parser = flags::small, conflicts_with = "pattern")]
    seed: Option<u64>,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let view = &args.view;
    let look = Look {
        shade: view.shade.unwrap_or_default(),
        theme: view.theme()?,
        depth: terminal::color_depth(),
        picture_size: view.size.unwrap_or(view::IMAGE_SIZE),
    };
    explore::require_terminal()?;
    let (pattern, source, warnings) = open(&args, context)?;
    let target = pattern.generation() + args.target.generations(&pattern)?;
    let viewport = view.viewport(Medium::Image(ImageFormat::Png))?.or_else(|| {
        let margin = view.margin.clone()?;
        Some(pattern.bounds()?.grow(margin))
    });
    let snapshot = Snapshot::measure(pattern)?;

    context.catch_signals();
    let screen = FullScreen::enter()?;
    let style = view.style.unwrap_or(TextStyle::Blocks);
    let mut explorer = Explorer::new(snapshot, look, style, screen.size()?);
    explorer.source = source;
    explorer.warn(&warnings);
    explorer.navigator.start_at(viewport.as_ref(), view.zoom);
    explorer.timeline.start_at(target, args.play);
    explore::run(explorer, screen, context.control())?;
    Ok(Status::Done)
}

/// The first pattern, what to call it, and the reader's warnings. They are shown in the explorer,
/// which would hide anything that was printed.
fn open(args: &Args, context: &Context) -> Result<(Pattern, String, Vec<String>)> {
    let (universe, control) = (context.universe()?, context.control());
    let Some(argument) = &args.pattern else {
        let (soup, rule) = Soup::first(context.rule(), args.seed)?;
        return Ok((soup.make(universe, &rule, control)?, "soup".to_owned(), Vec::new()));
    };
    let source = Source::find(argument)?;
    source.announce();
    let _bar = source.is_repeatable().then(|| Bar::waiting("loading"));
    let loaded = source.load(universe, context.rule(), control)?;
    Ok((loaded.pattern, source.name(), loaded.warnings))
}
