//! A pattern in a file that every program is given, and how far to run it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use hashlife::{BigUint, Rule, format};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Settings, process};

pub struct Job {
    /// The pattern and the count, as the table shows them.
    pub name: String,
    pub count: String,
    pub file: PathBuf,
    pub is_macrocell: bool,
    pub rule: Rule,
    /// The file's own generation.
    pub start: BigUint,
    pub generations: BigUint,
    pub scratch: TempDir,
}

impl Job {
    /// Reads `PATTERN@GENERATIONS`. No pattern is loaded in this process, since a child's peak
    /// memory starts from its parent's.
    pub fn prepare(text: &str, settings: &Settings) -> Result<Self> {
        let (pattern, count) =
            text.rsplit_once('@').with_context(|| format!("{text} is not PATTERN@GENERATIONS"))?;
        let generations = format::parse_count(count)?;
        let hashlife = |arguments: &[&str], file: &Path| {
            let mut command = Command::new(&settings.hashlife);
            process::run(command.args(arguments).arg(file), settings.patience())
                .context(text.to_owned())
        };

        let scratch = TempDir::new()?;
        let (mut name, mut file) = (pattern.to_owned(), scratch.path().join("pattern.rle"));
        if let Some(soup) = pattern.strip_prefix("soup:") {
            let (side, rule) = soup.split_once(':').unwrap_or((soup, "B3/S23"));
            let size = format!("{side}x{side}");
            hashlife(&["soup", &size, "--seed", "1", "--rule", rule, "-o"], &file)?;
        } else if Path::new(pattern).is_file() {
            file = pattern.into();
            name = file.file_name().unwrap_or_default().display().to_string();
        } else {
            hashlife(&["convert", pattern, "-o"], &file)?;
        }

        let info: Value = serde_json::from_str(&hashlife(&["info", "--json"], &file)?.output)?;
        let field = |key: &str| info[key].as_str().with_context(|| format!("no {key} in {info}"));
        Ok(Self {
            name,
            count: count.into(),
            file,
            is_macrocell: field("format")? == "macrocell",
            rule: field("rule")?.parse()?,
            start: field("generation")?.parse()?,
            generations,
            scratch,
        })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.count)
    }
}
