//! Saving one pattern to several outputs, as patterns or as pictures.

use std::path::PathBuf;

use anyhow::Result;
use hashlife::Pattern;

use crate::context::Context;
use crate::output::{Output, PATTERN_KINDS};
use crate::progress::Bar;
use crate::view::{Medium, PICTURE_KINDS, ViewArgs};
use crate::{console, failure};

#[derive(clap::Args)]
pub struct SaveArgs {
    /// Save as .rle, .mc, .cells or .lif, each also with .gz, or draw as .png, .ppm, .gif or
    /// .txt; - is stdout. May be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// The format of an output that has no extension, such as - [default: rle]
    #[arg(long, requires = "output")]
    format: Option<String>,
}

impl SaveArgs {
    /// The outputs, [checked](outputs). None may take stdout from a report in `json`.
    pub fn check(&self, view: &ViewArgs, json: bool) -> Result<Vec<Output>> {
        let kinds = [PATTERN_KINDS, PICTURE_KINDS].concat();
        let outputs = outputs(&self.output, self.format.as_deref(), &kinds, view)?;
        if let Some(output) = outputs.iter().find(|output| json && output.is_stdout()) {
            let path = output.path().display();
            return Err(failure::usage(format!("--json and -o {path} cannot share stdout")));
        }
        Ok(outputs)
    }
}

/// Checks each `-o` before the work. Files come first, so that a closed pipe costs none of them.
pub fn outputs(
    paths: &[PathBuf],
    format: Option<&str>,
    kinds: &[&str],
    view: &ViewArgs,
) -> Result<Vec<Output>> {
    let mut outputs = Vec::new();
    for path in paths {
        let output = Output::new(path, format, kinds)?;
        if PICTURE_KINDS.contains(&output.kind()) {
            view.check(Medium::of(&output)?)?;
        }
        outputs.push(output);
    }
    outputs.sort_by_key(Output::is_stdout);
    Ok(outputs)
}

/// Writes every output that can be written. Each failure is reported, and sets the exit status.
pub fn all(
    pattern: &Pattern,
    outputs: &[Output],
    view: &ViewArgs,
    context: &Context,
) -> Result<()> {
    for output in outputs {
        let activity = format!("writing {}", output.path().display());
        let _bar = (!output.is_stdout()).then(|| Bar::waiting(&activity));
        carry_on(match Medium::from_extension(output.kind()) {
            Some(_) => view.save(pattern, output, context.control()),
            None => output.save(pattern, context.control()),
        })?;
    }
    Ok(())
}

/// Reports the failure of one output, and passes on only what ends the whole command.
pub fn carry_on(outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(error) if !failure::is_final(&error) => {
            console::error(&error);
            Ok(())
        }
        outcome => outcome,
    }
}

/// Prints a report for people: on stderr, if one of `outputs` has taken stdout.
pub fn print_beside(outputs: &[Output], lines: &str) -> Result<()> {
    if !outputs.iter().any(Output::is_stdout) {
        console::print(lines)?;
    } else if !console::is_quiet() {
        console::say(lines);
    }
    Ok(())
}
