//! `hashlife completions`: a script that teaches a shell the commands and flags.

use anyhow::Result;
use clap::Command;
use clap_complete::Shell;

use crate::console;
use crate::exit::Status;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife completions bash > ~/.local/share/bash-completion/completions/hashlife
  hashlife completions zsh > ~/.zfunc/_hashlife
  hashlife completions fish > ~/.config/fish/completions/hashlife.fish")]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, mut root: Command) -> Result<Status> {
    // Into memory first, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "hashlife", &mut script);
    console::print(String::from_utf8(script)?)?;
    Ok(Status::Done)
}
