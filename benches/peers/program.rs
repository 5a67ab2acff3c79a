//! How each program is called, and how its answer is read.

use std::fmt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;
use hashlife::BigUint;

use crate::job::Job;
use crate::{Settings, process};

/// QuickLife takes every generation in turn, so a longer run would only wait for the timeout.
const MAX_QUICKLIFE_GENERATIONS: u32 = 1 << 16;

/// lifelib compiles itself on first use, which must not count as a run.
const PROBE_PATIENCE: Duration = Duration::from_secs(900);

/// lifelib has no command line. Its arguments are the layers, the MiB, the file and the count.
const LIFELIB_SCRIPT: &str = "\
import sys, time, lifelib
layers, memory, *job = sys.argv[1:]
universe = lifelib.load_rules('b3s23').lifetree(n_layers=int(layers), memory=int(memory))
if job:
    began = time.perf_counter()
    cells = universe.load(job[0]).advance(int(job[1])).population
    print('seconds', time.perf_counter() - began, 'cells', cells)
";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Program {
    #[value(skip)]
    Hashlife,
    /// Golly's HashLife
    Golly,
    /// Golly's QuickLife, up to 2^16 generations and not on macrocell files
    Quicklife,
    /// lifelib's HashLife, on Life only
    Lifelib,
    /// lifelib's StreamLife
    LifelibStream,
    /// The parallel HashLife of gol_engines, on Life and powers of two only
    GolEngines,
    /// Its single-threaded HashLife
    GolEnginesSt,
    /// Its parallel StreamLife
    GolEnginesStream,
}

pub struct Measurement {
    pub time: Duration,
    pub peak_bytes: u64,
    pub population: BigUint,
}

impl Program {
    /// Fails if it is not installed.
    pub fn probe(self, settings: &Settings) -> Result<()> {
        let mut command = self.command(settings);
        match self {
            Self::Lifelib | Self::LifelibStream => {}
            // `bgolly` reports failure even after its help, so only its start is tried.
            _ => return Ok(command.arg("--help").output().map(drop)?),
        }
        process::run(&mut command, PROBE_PATIENCE).map(drop)
    }

    pub fn takes(self, job: &Job) -> bool {
        match self {
            Self::Hashlife | Self::Golly => true,
            Self::Quicklife => {
                !job.is_macrocell && job.generations <= MAX_QUICKLIFE_GENERATIONS.into()
            }
            Self::Lifelib | Self::LifelibStream => job.rule.is_life(),
            Self::GolEngines | Self::GolEnginesSt | Self::GolEnginesStream => {
                job.rule.is_life() && job.generations.count_ones() == 1
            }
        }
    }

    pub fn run(self, job: &Job, settings: &Settings) -> Result<Measurement> {
        let (mut command, count) = (self.command(settings), job.generations.to_string());
        // The words before the time, where it reports one, and before the population.
        let (time_label, population_label) = match self {
            Self::Hashlife => {
                command.args(["--gens", &count]).arg(&job.file);
                (None, "\"population\":\"")
            }
            Self::Golly | Self::Quicklife => {
                command.arg("-m").arg((&job.start + &job.generations).to_string()).arg(&job.file);
                (None, ": ")
            }
            Self::Lifelib | Self::LifelibStream => {
                command.arg(&job.file).arg(count);
                (Some("seconds "), "cells ")
            }
            Self::GolEngines | Self::GolEnginesSt | Self::GolEnginesStream => {
                command.arg(format!("--gens-log2={}", job.generations.bits() - 1));
                command.arg("--output").arg(job.scratch.path().join("result.mc")).arg(&job.file);
                (Some("generations in "), ": ")
            }
        };
        let finished = process::run(&mut command, settings.patience())?;
        let time = match time_label {
            Some(label) => {
                Duration::try_from_secs_f64(number_after(label, &finished.output)?.parse()?)?
            }
            None => finished.time,
        };
        let population = number_after(population_label, &finished.output)?.parse()?;
        Ok(Measurement { time, peak_bytes: finished.peak_bytes, population })
    }

    /// Its command, with the arguments that are the same for every job.
    fn command(self, settings: &Settings) -> Command {
        let (memory, threads) = (&*settings.memory.to_string(), &*settings.threads.to_string());
        let (cap, table) = (&*format!("{memory}M"), &*settings.table.to_string());
        let golly = |algorithm| (&settings.bgolly, vec!["-a", algorithm, "-M", memory]);
        let lifelib = |layers| (&settings.python, vec!["-c", LIFELIB_SCRIPT, layers, memory]);
        let gol_engines = |engine| {
            (&settings.gol_engines, vec!["update", "-p", "-e", engine, "-w", threads, "-m", table])
        };
        let (path, arguments) = match self {
            Self::Hashlife => {
                (&settings.hashlife, vec!["run", "--json", "--threads", threads, "--memory", cap])
            }
            Self::Golly => golly("HashLife"),
            Self::Quicklife => golly("QuickLife"),
            Self::Lifelib => lifelib("1"),
            Self::LifelibStream => lifelib("-1"),
            Self::GolEngines => gol_engines("hashlife"),
            Self::GolEnginesSt => gol_engines("hashlife-st"),
            Self::GolEnginesStream => gol_engines("streamlife"),
        };
        let mut command = Command::new(path);
        command.args(arguments);
        command
    }
}

/// The number after the last `label`, without its separators.
fn number_after(label: &str, output: &str) -> Result<String> {
    let (_, rest) =
        output.rsplit_once(label).with_context(|| format!("no {label:?} in its output"))?;
    let number = rest.split([' ', '"', '\r', '\n']).next().unwrap_or_default();
    Ok(number.replace([',', '_'], ""))
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().as_ref().map_or("hashlife", |value| value.get_name()))
    }
}
