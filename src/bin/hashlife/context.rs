//! The flags that every command shares, and what they set up.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use hashlife::{BigUint, Control, Engine, Options, Pattern, Rule, Universe};

use crate::job::{CheckpointArgs, Job};
use crate::progress::Bar;
use crate::source::Source;
use crate::{console, flags, signals};

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct SharedArgs {
    /// Replace the file's rule: B36/S23, HighLife, B2-a/S12, B3/S23:T64,64
    #[arg(long, global = true)]
    rule: Option<Rule>,

    /// Threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = flags::threads)]
    threads: Option<usize>,

    /// A hard cap on memory: 64M, 4G [default: half of the machine's or its cgroup's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = flags::size)]
    memory: Option<u64>,

    /// The algorithm. Each gives the same cells
    #[arg(long, global = true, value_enum, ignore_case = true, default_value = "auto")]
    engine: EngineName,

    /// No progress and no notes
    #[arg(short, long, global = true)]
    quiet: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Auto,
    Hashlife,
    Streamlife,
    Naive,
}

impl From<EngineName> for Engine {
    fn from(name: EngineName) -> Self {
        match name {
            EngineName::Auto => Self::Auto,
            EngineName::Hashlife => Self::HashLife,
            EngineName::Streamlife => Self::StreamLife,
            EngineName::Naive => Self::Naive,
        }
    }
}

/// The shared flags, made ready for use.
pub struct Context {
    flags: SharedArgs,
    control: Control,
    universe: OnceLock<Universe>,
}

impl Context {
    pub fn new(flags: SharedArgs) -> Self {
        let control = Control::new();
        console::set_quiet(flags.quiet);
        signals::install(&control);
        Self { flags, control, universe: OnceLock::new() }
    }

    /// The control that signals cancel.
    pub fn control(&self) -> &Control {
        &self.control
    }

    pub fn rule(&self) -> Option<&Rule> {
        self.flags.rule.as_ref()
    }

    pub fn threads(&self) -> usize {
        self.flags.threads.unwrap_or_else(Options::default_threads)
    }

    pub fn memory(&self) -> u64 {
        self.flags.memory.unwrap_or_else(Options::default_memory)
    }

    /// The options of a universe that has all the threads and memory to itself.
    pub fn options(&self) -> Options {
        let mut options = Options::default().engine(self.flags.engine.into());
        if let Some(threads) = self.flags.threads {
            options = options.threads(threads);
        }
        if let Some(memory) = self.flags.memory {
            options = options.memory(memory);
        }
        options
    }

    /// The one universe of a command that is no batch, made at its first use.
    pub fn universe(&self) -> Result<&Universe> {
        if let Some(universe) = self.universe.get() {
            return Ok(universe);
        }
        let universe = Universe::with_options(self.options())?;
        Ok(self.universe.get_or_init(|| universe))
    }

    /// Loads a PATTERN argument, and prints what there is to say about it.
    pub fn load(&self, argument: &Path) -> Result<Pattern> {
        let source = Source::find(argument)?;
        source.announce();
        let _bar = source.is_repeatable().then(|| Bar::waiting("loading"));
        let loaded = source.load(self.universe()?, self.rule(), self.control())?;
        for warning in &loaded.warnings {
            console::warn(format_args!("{}: {warning}", source.name()));
        }
        Ok(loaded.pattern)
    }

    /// Advances `pattern` under a progress bar.
    pub fn advance(&self, pattern: &Pattern, generations: BigUint) -> Result<Pattern> {
        let target = pattern.generation() + generations;
        Job::start(&self.control, pattern, target, &CheckpointArgs::default())?.finish()
    }

    /// For commands that take over the terminal: from now on a signal or a hang-up cancels
    /// [`control`](Self::control), and leaves a moment to tidy up.
    pub fn catch_signals(&self) {
        signals::include_hangup();
        signals::catch();
    }
}
