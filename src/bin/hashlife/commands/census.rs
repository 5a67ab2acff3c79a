//! `hashlife census`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use hashlife::Pattern;
use hashlife::analysis::{self, Ash, CensusOptions, Cycle, Fate, Object, Tally};

use crate::batch::{self, BatchArgs, Item, Report};
use crate::context::Context;
use crate::exit::Status;
use crate::failure;
use crate::json::{self, object};
use crate::output::{self, Output};
use crate::progress::Bar;
use crate::{console, flags, report, text};

const EXAMPLES: &str = "\
Examples:
  hashlife census acorn                        when it settles, and what it leaves
  hashlife census acorn --positions            where each object is
  hashlife census acorn -o ash.rle --no-ships  save what stays behind
  hashlife census --each soups.rle --json      thousands of soups, on every core";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// Report it as not settled after N generations
    #[arg(long, value_name = "N", value_parser = max_gens, default_value = "1e6")]
    max_gens: u64,

    /// Report it as not settled once it has over N cells [default: 100,000 more than ten times its
    /// own]
    #[arg(long, value_name = "N", value_parser = flags::small)]
    max_population: Option<u64>,

    /// Say where each object is at the generation at which the pattern settles
    #[arg(long)]
    positions: bool,

    /// Save the ash, as it is when it settles: .rle, .mc, .cells or .lif, or - for stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The format of -o, where its name does not tell
    #[arg(long, value_name = "FORMAT", requires = "output")]
    format: Option<String>,

    /// Leave the escaping ships out of the saved ash
    #[arg(long, requires = "output")]
    no_ships: bool,
}

/// The library has a limit of its own, and the report says how far the run went.
fn max_gens(text: &str) -> Result<u64> {
    Ok(flags::count(text)?.try_into().unwrap_or(u64::MAX))
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let open = |path: &PathBuf| Output::new(path, args.format.as_deref(), output::PATTERN_KINDS);
    let output = args.output.as_ref().map(open).transpose()?;
    if output.is_some() && !args.batch.is_single() {
        return Err(failure::usage("-o saves the ash of one pattern, and several were given"));
    }
    let takes_stdout = output.as_ref().is_some_and(Output::is_stdout);
    if takes_stdout && args.batch.json {
        return Err(failure::usage("-o - and --json would both write to stdout"));
    }
    let mut options = CensusOptions::default().max_generations(args.max_gens);
    if let Some(cells) = args.max_population {
        options = options.max_population(cells);
    }

    batch::run(&args.batch, context, |item| {
        let bar = args
            .batch
            .is_single()
            .then(|| Bar::generations(context.control(), &item.pattern, None));
        let fate = analysis::census(&item.pattern, &options, context.control())?;
        drop(bar);
        if let Some(output) = &output {
            output.save(&to_save(&fate, args.no_ships)?, context.control())?;
        }
        if args.batch.json {
            return Ok(Report::json(fate_json(&fate, args.positions)?));
        }
        let mut words = describe(item, &fate, args.positions)?;
        if takes_stdout {
            console::note(std::mem::take(&mut words).trim_end());
        }
        Ok(Report::text(words))
    })
}

fn to_save(fate: &Fate, no_ships: bool) -> Result<Pattern> {
    match fate {
        Fate::Settled(ash) if no_ships => Ok(ash.without_ships()?),
        Fate::Settled(ash) => Ok(ash.pattern().clone()),
        Fate::Unsettled { pattern, outgrown, .. } => {
            bail!("{}, so there is no ash to save", unsettled(pattern, *outgrown)?)
        }
    }
}

/// The objects that a tally counts.
fn members<'a>(ash: &'a Ash, tally: &'a Tally) -> impl Iterator<Item = &'a Object> {
    let sort = |cycle: &'a Cycle| (&cycle.apgcode, cycle.kind, &cycle.period);
    ash.objects().iter().filter(move |object| sort(object.cycle()) == sort(&tally.cycle))
}

fn fate_json(fate: &Fate, positions: bool) -> Result<json::Object> {
    let ash = match fate {
        Fate::Settled(ash) => ash,
        Fate::Unsettled { pattern, outgrown, .. } => {
            let limit = if *outgrown { "max-population" } else { "max-gens" };
            let head = object! { "settles_at": null, "objects": [], "stopped_by": limit };
            return Ok(head.with(report::pattern(pattern)?));
        }
    };
    let position = |object: &Object| {
        let moves = &object.cycle().displacement;
        let motion = object! { "dx": moves.x.to_string(), "dy": moves.y.to_string() };
        json::Object::from(report::bounds(Some(&object.bounds()))).with(motion)
    };
    let sort = |tally: &Tally| {
        let sort = object! {
            "apgcode": tally.cycle.apgcode,
            "name": tally.cycle.name,
            "count": tally.count.to_string(),
            "kind": tally.cycle.kind.to_string(),
            "period": tally.cycle.period.to_string(),
        };
        if positions {
            sort.with_list("positions", members(ash, tally).map(position))
        } else {
            sort
        }
    };
    let head = object! { "settles_at": ash.pattern().generation().to_string() };
    Ok(head
        .with_list("objects", ash.tally().iter().map(sort))
        .with(report::pattern(ash.pattern())?))
}

fn unsettled(pattern: &Pattern, outgrown: bool) -> Result<String> {
    Ok(format!(
        "not settled by generation {}, with {} (the limit is {})",
        text::grouped(pattern.generation()),
        text::count(pattern.population()?, "cell"),
        if outgrown { "--max-population" } else { "--max-gens" },
    ))
}

fn describe(item: &Item, fate: &Fate, positions: bool) -> Result<String> {
    let ash = match fate {
        Fate::Settled(ash) => ash,
        Fate::Unsettled { pattern, outgrown, .. } => {
            return Ok(format!("{}: {}\n", item.name, unsettled(pattern, *outgrown)?));
        }
    };
    let generation = text::grouped(ash.pattern().generation());
    if ash.objects().is_empty() {
        return Ok(format!("{}: gone at generation {generation}\n", item.name));
    }
    let mut lines = vec![format!(
        "{}: settles at generation {generation} with {} in {}",
        item.name,
        text::count(ash.pattern().population()?, "cell"),
        text::count(ash.objects().len(), "object"),
    )];

    let tally = ash.tally();
    let count_width = text::grouped(tally[0].count).len();
    let name_width = tally.iter().map(|sort| name(&sort.cycle).len()).max().unwrap_or(0);
    for sort in &tally {
        let (count, code) =
            (text::grouped(sort.count), sort.cycle.apgcode.as_deref().unwrap_or("no apgcode"));
        lines.push(format!("  {count:>count_width$}  {:name_width$}  {code}", name(&sort.cycle)));
        if positions {
            lines.extend(
                members(ash, sort)
                    .map(|object| format!("  {:count_width$}    {}", "", place(object))),
            );
        }
    }
    Ok(lines.join("\n") + "\n")
}

/// The common name, or else what kind of thing it is.
fn name(cycle: &Cycle) -> String {
    match cycle.name {
        Some(name) => name.to_owned(),
        None if cycle.kind == analysis::Kind::StillLife => cycle.kind.to_string(),
        None => format!("p{} {}", cycle.period, cycle.kind),
    }
}

fn place(object: &Object) -> String {
    let (cycle, place) = (object.cycle(), text::place(&object.bounds()));
    match cycle.speed() {
        Some(speed) => {
            format!("{place}, moves ({}, {}), {speed}", cycle.displacement.x, cycle.displacement.y)
        }
        None => place,
    }
}
