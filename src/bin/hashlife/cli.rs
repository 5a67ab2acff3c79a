//! The command line: the subcommands and the flags that they all share.

use crate::commands::Command;

/// Run, draw and study huge Game of Life patterns, exactly
#[derive(clap::Parser)]
#[command(name = "hashlife", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}
