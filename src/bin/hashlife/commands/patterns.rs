//! `hashlife patterns`: the patterns that are built in.

use anyhow::Result;
use hashlife::format;
use serde_json::json;

use crate::context::Context;
use crate::exit::Status;
use crate::{console, report, text};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife patterns
  hashlife info pulsar
  hashlife convert pulsar -o pulsar.rle")]
pub struct Args {
    /// Print one JSON object for each pattern
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Context) -> Result<Status> {
    let all = format::bundled().iter();
    console::print(if args.json {
        all.map(|it| json!({ "file": it.name, "name": it.name, "description": it.description }))
            .map(|object| text::json_line(&object))
            .collect()
    } else {
        report::fields(&all.map(|it| (it.name, it.description.to_owned())).collect::<Vec<_>>())
    })?;
    Ok(Status::Done)
}
