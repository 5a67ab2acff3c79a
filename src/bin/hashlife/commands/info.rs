//! `hashlife info`.

use crate::context::Context;
use crate::exit::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context) -> anyhow::Result<Status> {
    anyhow::bail!("info is not built yet")
}
