//! The parts that the commands' reports share, for people and as JSON.

use std::path::Path;

use anyhow::Result;
use hashlife::{Pattern, Rect};
use serde_json::{Value, json};

use crate::json::{Object, object};
use crate::{console, failure, text};

/// Generation, population, rule and bounds. Numbers are strings, since JSON readers round them.
pub fn pattern(pattern: &Pattern) -> Result<Object> {
    Ok(object! {
        "generation": pattern.generation().to_string(),
        "population": pattern.population()?.to_string(),
        "rule": pattern.rule().to_string(),
        "bounds": bounds(pattern.bounds().as_ref()),
    })
}

/// The same facts, for [`fields`].
pub fn pattern_fields(pattern: &Pattern) -> Result<Vec<(&'static str, String)>> {
    Ok(vec![
        ("rule", pattern.rule().to_string()),
        ("generation", text::grouped(pattern.generation())),
        ("population", text::grouped(pattern.population()?)),
        ("bounds", pattern.bounds().map_or("none".to_owned(), |bounds| text::place(&bounds))),
    ])
}

pub fn bounds(bounds: Option<&Rect>) -> Value {
    bounds.map_or(Value::Null, |rect| {
        json!({
            "x": rect.x.to_string(),
            "y": rect.y.to_string(),
            "width": rect.width.to_string(),
            "height": rect.height.to_string(),
        })
    })
}

/// The start of every line of JSON.
pub fn file(file: &Path) -> Object {
    object! { "file": file.to_string_lossy() }
}

/// Passes `outcome` on. Under `--json` a failure also gets its line, so that scripts see it.
pub fn failure_as_json<T>(file: &Path, json: bool, outcome: Result<T>) -> Result<T> {
    if let Err(error) = &outcome
        && json
        && !failure::is_final(error)
    {
        // The error that is being passed on matters more than one from here.
        let _ = console::json(self::file(file).with(object! { "error": failure::explain(error) }));
    }
    outcome
}

/// Lines of a label and a value, with the values aligned.
pub fn fields(fields: &[(&str, String)]) -> String {
    let width = fields.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let line = |(label, value): &(&str, String)| {
        format!("{label:width$}  {value}").trim_end().to_owned() + "\n"
    };
    fields.iter().map(line).collect()
}

/// `5 cells, 3 x 3 at (1, 1)`.
pub fn extent(pattern: &Pattern) -> Result<String> {
    let cells = text::count(pattern.population()?, "cell");
    Ok(pattern.bounds().map(|bounds| format!("{cells}, {}", text::place(&bounds))).unwrap_or(cells))
}
