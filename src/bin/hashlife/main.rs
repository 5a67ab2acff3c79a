//! The `hashlife` command. All printing, flags and signals live here, on the library's public API.

mod batch;
mod checkpoint;
mod cli;
mod commands;
mod console;
mod context;
mod exit;
mod explore;
mod flags;
mod job;
mod output;
mod progress;
mod report;
mod save;
mod signals;
mod source;
mod text;
mod view;

fn main() {
    let cli = cli::Cli::from_arguments();
    let context = context::Context::new(cli.shared);
    exit::finish(cli.command.run(&context))
}
