//! Times hashlife beside the other Life programs that are installed, and prints a Markdown table.
//!
//! `cargo bench --bench peers -- --help`

mod job;
mod process;
mod program;
mod table;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;

use job::Job;
use program::{Measurement, Program};

const NOTES: &str = "\
hashlife and Golly are timed as whole processes. The others are favoured: lifelib's time leaves out
Python's start, and that of gol_engines leaves out loading and setting up its table.

A peer that is not installed is left out. To install them:
  apt install golly
  pip install python-lifelib
  cargo install gol_engines@0.2.0 --features cli_deps --bin gol_engines_cli

Example:
  cargo bench --bench peers -- --runs 3 breeder@1e9 soup:1024:B36/S23@2^12 gemini.mc.gz@2^14";

/// Time hashlife beside other Life programs, and check that their populations agree
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench peers --", after_help = NOTES)]
struct Settings {
    /// PATTERN@GENERATIONS. A pattern is a file, a bundled name, soup:SIDE or soup:SIDE:RULE
    #[arg(default_values = ["breeder@1e9", "primer@2^20", "soup:1024@2^12", "soup:1024:B36/S23@2^12"])]
    jobs: Vec<String>,
    /// The programs to compare with
    #[arg(long, value_delimiter = ',')]
    #[arg(default_value = "golly,quicklife,lifelib,gol-engines,gol-engines-st")]
    peers: Vec<Program>,
    /// Runs of each program on each job. The median is shown
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Seconds after which a run is given up
    #[arg(long, default_value_t = 120)]
    timeout: u64,
    /// Threads for hashlife and gol_engines
    #[arg(long, default_value_t = hashlife::Options::default_threads())]
    threads: usize,
    /// MiB that hashlife, Golly and lifelib may use
    #[arg(long, default_value_t = 8000)]
    memory: u64,
    /// GiB of the table that gol_engines sets up
    #[arg(long, default_value_t = 2)]
    table: u64,
    /// The program to measure [default: this build]
    #[arg(long, default_value = env!("CARGO_BIN_EXE_hashlife"), hide_default_value = true)]
    hashlife: PathBuf,
    /// Golly's command-line program
    #[arg(long, default_value = "bgolly")]
    bgolly: PathBuf,
    /// A Python that can import lifelib
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The command-line program of gol_engines
    #[arg(long, default_value = "gol_engines_cli")]
    gol_engines: PathBuf,
    /// `cargo bench` passes this, and `cargo test --all-targets` does not.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Settings {
    fn patience(&self) -> Duration {
        Duration::from_secs(self.timeout)
    }
}

fn main() -> Result<()> {
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let settings = Settings::parse();
    let mut programs = vec![Program::Hashlife];
    for &peer in &settings.peers {
        match peer.probe(&settings) {
            Ok(()) => programs.push(peer),
            Err(error) => eprintln!("{peer} is left out: {error:#}"),
        }
    }
    let jobs = settings.jobs.iter().map(|text| Job::prepare(text, &settings));
    let jobs = jobs.collect::<Result<Vec<_>>>()?;

    let mut table = table::Table::begin(&programs);
    for job in &jobs {
        table.add(job, &race(job, &programs, &settings)?);
    }
    table.finish();
    Ok(())
}

/// The median run of each program that could do the job. They take turns, to share any noise.
fn race(job: &Job, programs: &[Program], settings: &Settings) -> Result<Vec<Option<Measurement>>> {
    let mut runs: Vec<Option<Vec<Measurement>>> =
        programs.iter().map(|program| program.takes(job).then(Vec::new)).collect();
    let mut population = None;
    for _ in 0..settings.runs {
        for (&program, slot) in programs.iter().zip(&mut runs) {
            let Some(earlier) = slot else { continue };
            match program.run(job, settings) {
                Ok(run) => {
                    let (ours, theirs) =
                        (population.get_or_insert(run.population.clone()), &run.population);
                    ensure!(ours == theirs, "{job}: hashlife has {ours} cells, {program} {theirs}");
                    earlier.push(run);
                }
                Err(error) if program == Program::Hashlife => {
                    return Err(error.context(job.to_string()));
                }
                Err(error) => {
                    eprintln!("{job}: no answer from {program}: {error:#}");
                    *slot = None;
                }
            }
        }
    }
    let median = |mut runs: Vec<Measurement>| {
        runs.sort_by_key(|run| run.time);
        runs.swap_remove(runs.len() / 2)
    };
    Ok(runs.into_iter().map(|runs| runs.map(median)).collect())
}
