//! A run that can be left alone: it shows its progress, saves checkpoints, and says where it
//! stopped.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hashlife::{BigUint, Control, Pattern, Run, Universe};

use crate::checkpoint::Checkpoint;
use crate::progress::{self, Bar};
use crate::signals::{self, Shield};
use crate::{console, failure, flags, text};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(600);

/// Within both of these a job is small, and no thread is started to watch over it.
const SMALL_TIME: Duration = Duration::from_millis(20);
const SMALL_NODES: u64 = 50_000;

#[derive(clap::Args, Default)]
pub struct CheckpointArgs {
    /// Save the run to FILE now and then and on Ctrl-C, and carry on from FILE if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30s, 10m, 2h [default: 10m]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = flags::duration)]
    checkpoint_every: Option<Duration>,
}

pub struct Job<'a> {
    control: &'a Control,
    universe: Universe,
    run: Run,
    /// Where `run` ends at present: the next stop on the way to `target`.
    stop: BigUint,
    target: BigUint,
    resumed_from: Option<BigUint>,
    saver: Option<Saver>,
    began: Instant,
    bar: Option<Bar>,
}

/// A checkpoint, and when it is due.
struct Saver {
    checkpoint: Checkpoint,
    interval: Duration,
    last_try: Instant,
    saved: Option<BigUint>,
}

impl<'a> Job<'a> {
    /// Prepares to take `start` to generation `target`, from the checkpoint if there is one.
    pub fn start(
        control: &'a Control,
        start: &Pattern,
        target: BigUint,
        args: &CheckpointArgs,
    ) -> Result<Self> {
        let checkpoint = args.checkpoint.as_ref().map(|path| Checkpoint::new(path, start));
        let checkpoint = checkpoint.transpose()?;
        let resumed = match &checkpoint {
            Some(checkpoint) => resume(checkpoint, start, &target, control)?,
            None => None,
        };
        let resumed_from = resumed.as_ref().map(|pattern| pattern.generation().clone());
        let first = resumed.as_ref().unwrap_or(start);
        let mut run = first.run(0u32);
        let interval = args.checkpoint_every.unwrap_or(DEFAULT_INTERVAL);
        if interval < Duration::from_secs(1) {
            run.pace(interval.max(Duration::from_millis(10)));
        }
        let began = Instant::now();
        let saved = resumed_from.clone();
        Ok(Self {
            control,
            universe: start.universe().clone(),
            run,
            stop: first.generation().clone(),
            target,
            resumed_from,
            saver: checkpoint.map(|checkpoint| Saver {
                checkpoint,
                interval,
                last_try: began,
                saved,
            }),
            began,
            bar: None,
        })
    }

    /// The generation of the checkpoint that the job carried on from.
    pub fn resumed_from(&self) -> Option<&BigUint> {
        self.resumed_from.as_ref()
    }

    /// Runs to the target.
    pub fn finish(mut self) -> Result<Pattern> {
        self.advance_to(&self.target.clone())
    }

    /// Runs on to `generation`, which lies between the last such stop and the target.
    pub fn advance_to(&mut self, generation: &BigUint) -> Result<Pattern> {
        // However slow the engine is to stop, a signal must not cost the checkpoint.
        let _shield = self.saver.is_some().then(Shield::raise);
        signals::set_rescue(None);
        self.run.extend(generation - &self.stop);
        self.stop = generation.clone();
        let outcome = self.step_to_stop();
        let pattern = outcome.map_err(|error| self.give_up(error))?;
        if *generation == self.target {
            // The result is still worth having, and the exit status will tell of the failure.
            self.save().unwrap_or_else(|error| console::error(&error));
            self.bar = None;
        } else {
            self.prepare_rescue(&pattern);
        }
        Ok(pattern)
    }

    /// Ends the job for `error`: saves the checkpoint, and tells how far the run came.
    pub fn give_up(&mut self, error: anyhow::Error) -> anyhow::Error {
        self.bar = None;
        let is_saved = self.save().inspect_err(console::error).is_ok();
        let checkpoint = self.saver.as_ref().filter(|_| is_saved).map(|saver| &saver.checkpoint);
        let stopped = stopped_at(self.run.generation(), checkpoint);
        if failure::is_cancelled(&error) {
            console::say(stopped);
        } else if failure::is_out_of_memory(&error) {
            return error.context(stopped);
        }
        error
    }

    /// The caller may block at a stop, on a full pipe. A signal must then still save it.
    fn prepare_rescue(&self, stop: &Pattern) {
        let (stop, checkpoint) = (stop.clone(), self.saver.as_ref().map(|s| s.checkpoint.clone()));
        signals::set_rescue(Some(Box::new(move || {
            let saved = checkpoint.filter(|checkpoint| checkpoint.save(&stop).is_ok());
            stopped_at(stop.generation(), saved.as_ref())
        })));
    }

    fn step_to_stop(&mut self) -> Result<Pattern> {
        while !self.run.is_done() {
            self.watch_unless_small();
            if self.saver.as_ref().is_some_and(|saver| saver.last_try.elapsed() >= saver.interval) {
                // A disk that is full for an hour should not end a run of days.
                self.save().unwrap_or_else(|error| console::warn(failure::explain(&error)));
            }
            self.control.check()?;
            self.run.step(self.control)?;
        }
        Ok(self.run.pattern()?)
    }

    fn watch_unless_small(&mut self) {
        let is_small =
            || self.began.elapsed() < SMALL_TIME && self.universe.stats().nodes < SMALL_NODES;
        if self.bar.is_none() && (progress::is_shown() || !is_small()) {
            signals::catch();
            let here = self.universe.empty().with_generation(self.run.generation().clone());
            self.bar = Some(Bar::generations(self.control, &here, Some(&self.target)));
        }
    }

    fn save(&mut self) -> Result<()> {
        let Some(saver) = &mut self.saver else { return Ok(()) };
        if saver.saved.as_ref() == Some(self.run.generation()) {
            return Ok(());
        }
        let pattern = self.run.pattern().map_err(anyhow::Error::from);
        let outcome = pattern.and_then(|pattern| saver.checkpoint.save(&pattern));
        saver.last_try = Instant::now();
        outcome?;
        saver.saved = Some(self.run.generation().clone());
        Ok(())
    }
}

fn stopped_at(generation: &BigUint, saved_in: Option<&Checkpoint>) -> String {
    let stopped = format!("stopped at generation {}", text::grouped(generation));
    match saved_in {
        Some(checkpoint) => format!("{stopped}, which is saved in {}", checkpoint.path().display()),
        None => stopped,
    }
}

fn resume(
    checkpoint: &Checkpoint,
    start: &Pattern,
    target: &BigUint,
    control: &Control,
) -> Result<Option<Pattern>> {
    let _bar = Bar::waiting("loading the checkpoint");
    let Some(pattern) = checkpoint.load(start, control)? else { return Ok(None) };
    let (path, generation) = (checkpoint.path().display(), text::short(pattern.generation()));
    ensure!(
        pattern.generation() <= target,
        "cannot carry on from {path}: it is at generation {generation}, past the target of {}",
        text::short(target)
    );
    console::note(format_args!("carrying on from generation {generation} in {path}"));
    Ok(Some(pattern))
}
