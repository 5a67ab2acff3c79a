//! `hashlife identify`.

use anyhow::Result;
use hashlife::analysis::{self, Cycle, IdentifyOptions, Identity, Kind, Verdict};
use hashlife::{BigUint, Pattern, Point};
use serde_json::json;

use crate::batch::{self, BatchArgs, Item, Report};
use crate::context::Context;
use crate::exit::Status;
use crate::failure;
use crate::job::{CheckpointArgs, Job};
use crate::json::{Object, object};
use crate::progress::Bar;
use crate::{flags, report, text};

const EXAMPLES: &str = "\
Examples:
  hashlife identify ship.rle                  kind, period, speed and apgcode
  hashlife identify *.rle --json              many files, on every core
  hashlife identify loop.mc --max-period 1e7  look further than by default
  hashlife identify demonoid.mc --period 2^22 --checkpoint demonoid.state.mc";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// Find every period up to N that begins within N generations [default: from 512 to 2^20, less
    /// for a large or growing pattern]
    #[arg(long, value_name = "N", value_parser = max_period, conflicts_with = "period")]
    max_period: Option<u64>,

    /// Check this period in one jump and find the least among its divisors; exit 3 if it is false
    #[arg(long, value_name = "N", value_parser = flags::positive)]
    period: Option<BigUint>,

    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

fn max_period(text: &str) -> Result<u64> {
    flags::positive(text)?;
    flags::small(text)
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    if args.checkpoint.checkpoint.is_some() && (args.period.is_none() || !args.batch.is_single()) {
        return Err(failure::usage("--checkpoint needs --period, and one pattern"));
    }
    batch::run(&args.batch, context, |item| match &args.period {
        Some(period) => verify(item, period, &args, context),
        None => search(item, &args, context),
    })
}

fn search(item: &Item, args: &Args, context: &Context) -> Result<Report> {
    let mut options = IdentifyOptions::default();
    if let Some(generations) = args.max_period {
        options = options.max_period(generations);
    }
    let _bar =
        args.batch.is_single().then(|| Bar::generations(context.control(), &item.pattern, None));
    let (object, words) = match analysis::identify(&item.pattern, &options, context.control())? {
        Identity::Periodic(cycle) => (cycle_json(&cycle), describe(&cycle)),
        Identity::Becomes { at, cycle, .. } => {
            let becomes = object! { "at": at.to_string() }.with(cycle_json(&cycle));
            let words = match cycle.kind {
                Kind::Empty => format!("dies out at generation {}", text::grouped(&at)),
                _ => format!(
                    "at generation {} becomes {}",
                    text::grouped(&at),
                    with_article(&describe(&cycle))
                ),
            };
            (object! { "kind": "unknown" }.with_object("becomes", &becomes), words)
        }
        Identity::Unknown { searched, .. } => (
            object! { "kind": "unknown", "searched": searched.to_string() },
            format!(
                "unknown: no period up to {0} begins within {0} generations",
                text::grouped(searched)
            ),
        ),
    };
    Ok(answer(item, args, object, &words))
}

fn verify(item: &Item, period: &BigUint, args: &Args, context: &Context) -> Result<Report> {
    let (pattern, control) = (&item.pattern, context.control());
    let mut resumed = Object::default();
    let verdict = if args.batch.is_single() {
        let job = Job::start(control, pattern, pattern.generation() + period, &args.checkpoint)?;
        if let Some(generation) = job.resumed_from() {
            resumed = object! { "resumed_from": generation.to_string() };
        }
        let later = job.finish()?;
        let _bar = Bar::waiting("trying the period's divisors");
        analysis::verify_return(pattern, &later, control)?
    } else {
        analysis::verify_period(pattern, period.clone(), control)?
    };

    match verdict {
        Verdict::Holds { cycle, unfactored, .. } => {
            let (mut object, mut words) = (cycle_json(&cycle), describe(&cycle));
            if let Some(factor) = unfactored {
                object = object.with(object! { "unfactored": factor.to_string() });
                words +=
                    &format!("; perhaps not the least period, as {factor} could not be factored");
            }
            Ok(answer(item, args, object.with(resumed), &words))
        }
        Verdict::Fails { shift, difference, .. } => {
            let (object, words) = disproof(period, &shift, &difference)?;
            Ok(answer(item, args, object.with(resumed), &words).no())
        }
    }
}

fn disproof(period: &BigUint, shift: &Point, difference: &Pattern) -> Result<(Object, String)> {
    let (cells, bounds, example) =
        (difference.population()?, difference.bounds(), difference.cells().next());
    let place = |Point { x, y }: &Point| json!({ "x": x.to_string(), "y": y.to_string() });
    let object = object! {
        "kind": "unknown",
        "disproved": {
            "period": period.to_string(),
            "dx": shift.x.to_string(),
            "dy": shift.y.to_string(),
            "cells": cells.to_string(),
            "bounds": report::bounds(bounds.as_ref()),
            "example": example.as_ref().map(place),
        },
    };
    let moved = match *shift == Point::default() {
        true => String::new(),
        false => format!(" moved by ({}, {})", shift.x, shift.y),
    };
    let example = example.unwrap_or_default();
    let words = format!(
        "{} is not a period: generation {} differs from the start{moved} in {} within {}, \
         such as ({}, {})",
        text::grouped(period),
        text::grouped(difference.generation()),
        text::count(cells, "cell"),
        text::place(&bounds.unwrap_or_default()),
        example.x,
        example.y,
    );
    Ok((object, words))
}

fn answer(item: &Item, args: &Args, object: Object, words: &str) -> Report {
    if args.batch.json {
        Report::json(object)
    } else {
        Report::text(format!("{}: {words}\n", item.name))
    }
}

fn cycle_json(cycle: &Cycle) -> Object {
    object! {
        "kind": cycle.kind.to_string(),
        "period": cycle.period.to_string(),
        "dx": cycle.displacement.x.to_string(),
        "dy": cycle.displacement.y.to_string(),
        "speed": cycle.speed(),
        "apgcode": cycle.apgcode,
        "name": cycle.name,
    }
}

/// `spaceship, period 4, moves (1, 1), c/4 diagonal, xq4_153 (glider)`.
fn describe(cycle: &Cycle) -> String {
    let mut facts = vec![cycle.kind.to_string()];
    if matches!(cycle.kind, Kind::Oscillator | Kind::Spaceship) {
        facts.push(format!("period {}", text::grouped(&cycle.period)));
    }
    if let Some(speed) = cycle.speed() {
        facts
            .extend([format!("moves ({}, {})", cycle.displacement.x, cycle.displacement.y), speed]);
    }
    facts.extend(cycle.apgcode.clone().filter(|_| cycle.kind != Kind::Empty));
    facts.join(", ") + &cycle.name.map(|name| format!(" ({name})")).unwrap_or_default()
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with('o') { "an" } else { "a" })
}
