//! `hashlife plot`.

mod axis;
mod chart;
mod svg;
mod terminal;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use hashlife::BigUint;
use hashlife::analysis::{self, Sample, Spacing};
use serde_json::{Value, json};

use crate::context::Context;
use crate::exit::{self, Status};
use crate::flags::{self, TargetArgs};
use crate::output::Output;
use crate::progress::Bar;
use crate::{console, report, text};
use chart::Chart;
use terminal::Style;

const EXAMPLES: &str = "\
Examples:
  hashlife plot acorn --gens 6000                        a chart in the terminal
  hashlife plot breeder --gens 1e100 --log -o breeder.svg
  hashlife plot acorn --gens 100 --samples 101 -o -      every generation, as CSV";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_group("target", |group| group.required(true)))]
pub struct Args {
    /// A file, - for stdin, an apgcode, or the name of a bundled pattern
    pattern: PathBuf,

    #[command(flatten)]
    target: TargetArgs,

    /// The first generation to sample [default: the pattern's own]
    #[arg(long, value_name = "N", value_parser = flags::count)]
    from: Option<BigUint>,

    /// How many generations to sample, both ends included
    #[arg(long, value_name = "N", value_parser = samples, default_value = "101")]
    samples: usize,

    /// Sample at equal ratios, and draw logarithmic axes
    #[arg(long)]
    log: bool,

    /// Save an .svg chart or exact .csv instead of drawing; - is stdout. May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// The format of -o, where its name does not tell: csv or svg
    #[arg(long, value_name = "FORMAT", requires = "output")]
    format: Option<String>,

    /// The characters of the terminal chart
    #[arg(long, value_enum, default_value = "braille")]
    style: Style,

    /// Print the samples and the exponent as one JSON object instead of drawing
    #[arg(long)]
    json: bool,
}

fn samples(text: &str) -> Result<usize> {
    let count = usize::try_from(flags::small(text)?)?;
    Spacing::Linear.generations(&BigUint::ZERO, &BigUint::ZERO, count)?;
    Ok(count)
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let open = |path: &PathBuf| Output::new(path, args.format.as_deref(), &["csv", "svg"]);
    let outputs = args.output.iter().map(open).collect::<Result<Vec<_>>>()?;
    let on_stdout = outputs.iter().filter(|output| output.is_stdout()).count();
    if on_stdout + usize::from(args.json) > 1 {
        return Err(exit::usage("only one of -o - and --json can write to stdout"));
    }

    let (name, samples) =
        report::failure_as_json(&args.pattern, args.json, measure(&args, context))?;
    let exponent = analysis::growth_exponent(&samples);
    let chart = Chart::new(name, &samples, exponent, args.log);
    for output in &outputs {
        output.write(|writer| match output.kind() {
            "svg" => Ok(writer.write_all(svg::draw(&chart)?.as_bytes())?),
            _ => Ok(write_csv(&samples, writer)?),
        })?;
    }

    if args.json {
        let samples: Value = samples.iter().map(sample_json).collect();
        console::json(&report::with_file(
            &args.pattern,
            json!({ "exponent": exponent, "samples": samples }),
        ))?;
    } else if on_stdout > 0 {
        console::note(&chart.summary);
    } else {
        if outputs.is_empty() {
            console::print(terminal::draw(&chart, args.style, columns()))?;
        }
        console::println(&chart.summary)?;
    }
    Ok(Status::Done)
}

/// The pattern's name, and its samples.
fn measure(args: &Args, context: &Context) -> Result<(String, Vec<Sample>)> {
    let pattern = context.load(&args.pattern)?;
    let last = pattern.generation() + args.target.generations(&pattern)?;
    let first = args.from.as_ref().unwrap_or(pattern.generation());
    if first < pattern.generation() || *first > last {
        let [from, start, end] = [first, pattern.generation(), &last].map(text::short);
        bail!("--from {from} is outside the run, which goes from generation {start} to {end}");
    }
    let spacing = if args.log { Spacing::Logarithmic } else { Spacing::Linear };
    let generations = spacing.generations(first, &last, args.samples)?;

    let _bar = Bar::generations(context, &pattern, Some(&last));
    let name = pattern
        .metadata()
        .name
        .clone()
        .unwrap_or_else(|| args.pattern.to_string_lossy().into_owned());
    Ok((text::safe(&name), analysis::growth(&pattern, &generations, context.control())?))
}

fn columns() -> usize {
    let size =
        io::stdout().is_terminal().then(ratatui::crossterm::terminal::size).and_then(Result::ok);
    size.filter(|&(columns, _)| columns > 0)
        .map_or(80, |(columns, _)| usize::from(columns).min(160))
}

fn write_csv(samples: &[Sample], writer: &mut dyn Write) -> io::Result<()> {
    writeln!(writer, "generation,population,x,y,width,height")?;
    for Sample { generation, population, bounds, .. } in samples {
        match bounds {
            Some(it) => writeln!(
                writer,
                "{generation},{population},{},{},{},{}",
                it.x, it.y, it.width, it.height
            )?,
            None => writeln!(writer, "{generation},{population},,,0,0")?,
        }
    }
    Ok(())
}

fn sample_json(sample: &Sample) -> Value {
    json!({
        "generation": sample.generation.to_string(),
        "population": sample.population.to_string(),
        "bounds": report::bounds(sample.bounds.as_ref()),
    })
}
