//! The `hashlife` command. All printing, flags and signals live here, on the library's public API.
#![allow(dead_code)]

mod cli;
mod commands;
mod context;
mod exit;
mod explore;
mod view;

use clap::Parser;

fn main() {
    let cli = cli::Cli::parse();
    let outcome = cli.command.run(&context::Context);
    std::process::exit(i32::from(outcome.is_err()))
}
