//! The top of the command line, and the flags that every command shares.

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser};
use hashlife::{Engine, Rule};

use crate::commands::Command;
use crate::flags;

/// Run, draw and study huge Game of Life patterns, exactly
#[derive(Parser)]
#[command(name = "hashlife", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    #[command(flatten)]
    pub shared: SharedArgs,
}

impl Cli {
    /// Parses the process's arguments, or exits with help or an error.
    pub fn from_arguments() -> Self {
        Self::try_parse().unwrap_or_else(|mut error| {
            // The parser's own measure misses swapped letters in short names, as in `rnu`.
            if let Some(ContextValue::String(typed)) = error.get(ContextKind::InvalidSubcommand)
                && let Some(meant) = Self::command().get_subcommands().find(|command| {
                    strsim::damerau_levenshtein(&typed.to_lowercase(), command.get_name()) <= 1
                })
            {
                let meant = ContextValue::String(meant.get_name().to_owned());
                error.insert(ContextKind::SuggestedSubcommand, meant);
            }
            error.exit()
        })
    }
}

const AFTER_HELP: &str = "\
A PATTERN is a file, - for stdin, an apgcode, or a name from `hashlife patterns`.
Numbers are exact and of any size: 1000, 1,000, 1e9, 2^100.

Examples:
  hashlife run breeder --gens 1e9
  hashlife render breeder --gens 1e4 -o breeder.png
  hashlife census acorn
  hashlife explore

Exit status:
  0 done, 1 bad input or a failed operation, 2 bad usage, 3 the answer is no,
  130 Ctrl-C, 143 SIGTERM";

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct SharedArgs {
    /// Replace the file's rule: B36/S23, HighLife, B2-a/S12, B3/S23:T64,64
    #[arg(long, global = true)]
    pub rule: Option<Rule>,

    /// Threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = flags::threads)]
    pub threads: Option<usize>,

    /// A hard cap on memory: 64M, 4G [default: half of the machine's or its cgroup's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = flags::size)]
    pub memory: Option<u64>,

    /// The algorithm. Each gives the same cells
    #[arg(long, global = true, value_enum, ignore_case = true, default_value = "auto")]
    pub engine: EngineName,

    /// No progress and no notes
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum EngineName {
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
