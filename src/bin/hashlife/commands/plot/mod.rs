//! `hashlife plot`.

mod axis;
mod chart;
mod svg;
mod text_chart;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use hashlife::analysis::{self, Sample, Spacing};
use hashlife::{BigUint, Pattern, Rect, Reservation};

use self::chart::Chart;
use self::text_chart::Style;
use crate::context::Context;
use crate::exit::Status;
use crate::failure;
use crate::flags::{self, TargetArgs};
use crate::json::{Object, object};
use crate::progress::Bar;
use crate::view::ViewArgs;
use crate::{console, report, save, terminal, text};

const MOST_COLUMNS: u32 = 160;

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
    let format = args.format.as_deref();
    let outputs = save::outputs(&args.output, format, &["csv", "svg"], &ViewArgs::default())?;
    let on_stdout = outputs.iter().filter(|output| output.is_stdout()).count();
    if on_stdout + usize::from(args.json) > 1 {
        return Err(failure::usage("only one of -o - and --json can write to stdout"));
    }

    let (name, samples, _memory) =
        report::failure_as_json(&args.pattern, args.json, measure(&args, context))?;
    let exponent = analysis::growth_exponent(&samples);
    let chart = Chart::new(name, &samples, exponent, args.log);
    for output in &outputs {
        save::carry_on(output.write(|writer| match output.kind() {
            "svg" => Ok(writer.write_all(svg::draw(&chart)?.as_bytes())?),
            _ => Ok(write_csv(&samples, writer)?),
        }))?;
    }

    if args.json {
        let line = report::file(&args.pattern).with(object! { "exponent": exponent });
        console::json(line.with_list("samples", samples.iter().map(sample_json)))?;
    } else if on_stdout > 0 {
        console::note(&chart.summary);
    } else {
        if outputs.is_empty() {
            let (columns, _) = terminal::size(io::stdout().is_terminal());
            console::print(text_chart::draw(
                &chart,
                args.style,
                columns.min(MOST_COLUMNS) as usize,
            ))?;
        }
        console::println(&chart.summary)?;
    }
    Ok(Status::Done)
}

/// The pattern's name, its samples, and the memory that is set aside for them.
fn measure(args: &Args, context: &Context) -> Result<(String, Vec<Sample>, Reservation)> {
    let pattern = context.load(&args.pattern)?;
    let last = pattern.generation() + args.target.generations(&pattern)?;
    let first = args.from.as_ref().unwrap_or(pattern.generation());
    if first < pattern.generation() || *first > last {
        let [from, start, end] = [first, pattern.generation(), &last].map(text::short);
        bail!("--from {from} is outside the run, which goes from generation {start} to {end}");
    }
    let memory = reserve(&pattern, first, &last, args)?;
    let spacing = if args.log { Spacing::Logarithmic } else { Spacing::Linear };
    let generations = spacing.generations(first, &last, args.samples)?;

    let _bar = Bar::generations(context.control(), &pattern, Some(&last));
    let name = pattern
        .metadata()
        .name
        .clone()
        .unwrap_or_else(|| args.pattern.to_string_lossy().into_owned());
    Ok((text::safe(&name), analysis::growth(&pattern, &generations, context.control())?, memory))
}

/// Counts the samples, and the chart or the line that is made of them, against the memory cap.
fn reserve(pattern: &Pattern, first: &BigUint, last: &BigUint, args: &Args) -> Result<Reservation> {
    let count = u64::try_from(last - first + 1u32).unwrap_or(u64::MAX).min(args.samples as u64);
    // No cell outruns light, which bounds the length of every number.
    let Rect { x, y, width, height } = pattern.bounds().unwrap_or_default();
    let bits = [last.bits(), x.bits(), y.bits(), width.bits(), height.bits()].into_iter().max();
    let (fixed, for_each_bit) = if args.json { (1000, 10) } else { (640, 2) };
    let bytes = count * (fixed + for_each_bit * bits.unwrap_or(0));
    let what = format!("a plot of {}", text::count(count, "sample"));
    pattern.universe().reserve(bytes).map_err(|error| failure::no_room_for(what, error))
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

fn sample_json(sample: &Sample) -> Object {
    object! {
        "generation": sample.generation.to_string(),
        "population": sample.population.to_string(),
        "bounds": report::bounds(sample.bounds.as_ref()),
    }
}
