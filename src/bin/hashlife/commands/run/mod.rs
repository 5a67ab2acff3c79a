//! `hashlife run`: advance a pattern, then report it, save it or draw it.

mod stats;
mod stops;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use hashlife::{BigUint, Pattern};

use self::stops::{Recorder, Stops};
use crate::context::Context;
use crate::exit::Status;
use crate::failure::usage;
use crate::flags::{self, TargetArgs};
use crate::job::{CheckpointArgs, Job};
use crate::json::object;
use crate::output::Output;
use crate::progress::Bar;
use crate::save::{self, SaveArgs};
use crate::view::{Medium, ViewArgs};
use crate::{console, report, text};

#[derive(clap::Args)]
#[command(mut_group("target", |group| group.required(true)))]
#[command(after_help = "Examples:
  hashlife run breeder --gens 1e9
  hashlife run acorn --gens 5206 --show -o ash.rle -o ash.png
  hashlife run gosper-gun --gens 300 --every 30 --json
  hashlife run breeder --gens 1e4 --every 1000 -o stop-%02d.mc
  hashlife run primer --to 1e6 --memory 4G --checkpoint primer.mc")]
pub struct Args {
    /// A file, - for stdin, an apgcode or a bundled name
    pattern: PathBuf,

    #[command(flatten)]
    target: TargetArgs,

    #[command(flatten)]
    save: SaveArgs,

    /// Print the picture
    #[arg(long)]
    show: bool,

    /// Stop at the start and after every N generations: to report, to --show, and to write the
    /// outputs that are numbered (%05d) or stdout
    #[arg(long, value_name = "N", value_parser = flags::positive, allow_negative_numbers = true)]
    every: Option<BigUint>,

    /// Also report the time, engines, nodes, hits, collections and peak memory
    #[arg(long)]
    stats: bool,

    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let began = Instant::now();
    let outputs = args.check()?;
    let outcome = advance(&args, &outputs, began, context);
    report::failure_as_json(&args.pattern, args.json, outcome).map(|()| Status::Done)
}

impl Args {
    /// Refuses now what would otherwise fail after the work.
    fn check(&self) -> Result<Vec<Output>> {
        let outputs = self.save.check(&self.view, self.json)?;
        if self.show {
            self.view.check(Medium::Console)?;
        }
        for output in &outputs {
            let path = output.path().display();
            if output.is_numbered() && self.every.is_none() {
                return Err(usage(format!("-o {path} is numbered, which needs --every")));
            }
            if self.checkpoint.checkpoint.as_ref().is_some_and(|file| output.collides_with(file)) {
                return Err(usage(format!("-o {path} would overwrite the checkpoint")));
            }
        }
        Ok(outputs)
    }
}

fn advance(args: &Args, outputs: &[Output], began: Instant, context: &Context) -> Result<()> {
    let start = context.load(&args.pattern)?;
    let target = start.generation() + args.target.generations(&start)?;
    let mut job = Job::start(context.control(), &start, target.clone(), &args.checkpoint)?;
    let reporter = Reporter { args, outputs, resumed_from: job.resumed_from().cloned(), began };

    let Some(every) = &args.every else {
        drop(start);
        let end = job.finish()?;
        save::all(&end, outputs, &args.view, context)?;
        if args.show {
            save::carry_on(args.view.show(&end, context.control()))?;
        }
        return reporter.print(&end, true);
    };

    let stops = Stops::new(start.generation(), &target, every);
    let (at_stops, at_end): (Vec<_>, Vec<_>) =
        outputs.iter().cloned().partition(|output| output.is_numbered() || output.is_stdout());
    let mut recorder = Recorder::new(args, at_stops, &start, &stops, context)?;
    drop(start);
    for (number, generation) in stops.from(reporter.resumed_from.as_ref()) {
        let pattern = job.advance_to(&generation)?;
        let is_last = generation == target;
        if is_last {
            save::all(&pattern, &at_end, &args.view, context)?;
        }
        recorder
            .record(&pattern, &number, context.control())
            .and_then(|()| reporter.print(&pattern, is_last))
            .map_err(|error| job.give_up(error))?;
    }
    Ok(())
}

struct Reporter<'a> {
    args: &'a Args,
    outputs: &'a [Output],
    resumed_from: Option<BigUint>,
    began: Instant,
}

impl Reporter<'_> {
    fn print(&self, pattern: &Pattern, is_last: bool) -> Result<()> {
        let counting = is_last.then(|| Bar::waiting("counting"));
        pattern.population()?;
        drop(counting);
        if self.args.json {
            return self.print_json(pattern);
        }
        let (mut lines, mut fields) = (String::new(), Vec::new());
        if self.args.every.is_some() {
            let generation = text::grouped(pattern.generation());
            lines = format!("generation {generation}: {}\n", report::extent(pattern)?);
        } else {
            fields = report::pattern_fields(pattern)?;
        }
        if self.args.stats && is_last {
            fields.extend(stats::fields(&pattern.universe().stats(), self.began.elapsed()));
        }
        save::print_beside(self.outputs, &(lines + &report::fields(&fields)))
    }

    fn print_json(&self, pattern: &Pattern) -> Result<()> {
        let mut line = report::file(&self.args.pattern).with(report::pattern(pattern)?);
        if let Some(generation) = &self.resumed_from {
            line = line.with(object! { "resumed_from": generation.to_string() });
        }
        if self.args.stats {
            let stats = stats::json(&pattern.universe().stats(), self.began.elapsed());
            line = line.with(object! { "stats": stats });
        }
        console::json(line)
    }
}
