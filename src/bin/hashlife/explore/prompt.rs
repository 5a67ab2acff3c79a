//! Questions that are answered with a line of text.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use hashlife::format::{self, Bundled};
use hashlife::{BigUint, Point};
use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::dialog::{Confirm, Dialog};
use super::intent::Intent;
use super::line_editor::LineEditor;
use super::save::{Save, output_named, typed_path};
use super::soup::Soup;
use super::state::Explorer;
use super::task::Task;

/// Past this many cells, macrocell is suggested: RLE grows with the cells.
const RLE_POPULATION: u32 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Generation,
    Coordinate,
    Rule,
    Soup,
    Open,
    SavePattern,
    SavePicture,
}

impl Question {
    pub fn label(self) -> &'static str {
        match self {
            Self::Generation => "Go to generation",
            Self::Coordinate => "Go to X,Y",
            Self::Rule => "Rule",
            Self::Soup => "New soup",
            Self::Open => "Open",
            Self::SavePattern => "Save as",
            Self::SavePicture => "Save picture as",
        }
    }

    pub fn examples(self) -> &'static str {
        match self {
            Self::Generation => "1000, 1e9, 2^100; +500 or -500 counts from here",
            Self::Coordinate => "0,0 or -300,2.5e6; y grows downward",
            Self::Rule => "B3/S23 is Life, B36/S23 HighLife, B3/S23:T60,40 a torus",
            Self::Soup => "WxH, then a density and a seed if you like: 200x100 35% 7",
            Self::Open => "Choose with the arrows, or type a name, a file or an apgcode",
            Self::SavePattern => ".rle, .mc, either with .gz, .cells or .lif",
            Self::SavePicture => "The cells in view, as .png, .ppm or .gif",
        }
    }
}

pub struct Prompt {
    pub question: Question,
    pub line: LineEditor,
    /// The answer if nothing is typed. Tab takes it for editing.
    pub suggestion: String,
    /// The chosen one of [`choices`](Self::choices).
    pub selected: usize,
}

impl Prompt {
    pub fn new(question: Question, explorer: &Explorer) -> Self {
        let present = explorer.present();
        let suggestion = match question {
            Question::Generation | Question::Open => String::new(),
            Question::Coordinate => "0,0".to_owned(),
            Question::Rule => present.pattern.rule().to_string(),
            Question::Soup => {
                let (width, height) = Soup::size_for(present.pattern.rule()).unwrap_or((64, 64));
                format!("{width}x{height} 50%")
            }
            Question::SavePattern if present.population > RLE_POPULATION.into() => {
                file_name(explorer, "mc")
            }
            Question::SavePattern => file_name(explorer, "rle"),
            Question::SavePicture => file_name(explorer, "png"),
        };
        Self { question, line: LineEditor::default(), suggestion, selected: 0 }
    }

    /// The bundled patterns that match what was typed, those whose name does first.
    pub fn choices(&self) -> Vec<&'static Bundled> {
        let typed = self.line.text().to_lowercase();
        let rank = |pattern: &Bundled| {
            let name = pattern.name;
            let described = pattern.description.to_lowercase().contains(&typed);
            let matches =
                [name == typed, name.starts_with(&typed), name.contains(&typed), described];
            matches.iter().position(|&matches| matches)
        };
        let offered = if self.question == Question::Open { format::bundled() } else { &[] };
        let mut choices: Vec<_> = offered.iter().filter(|choice| rank(choice).is_some()).collect();
        choices.sort_by_key(|choice| rank(choice));
        choices
    }

    pub fn paste(&mut self, text: &str) {
        self.line.insert(text);
        self.selected = 0;
    }

    pub fn press(&mut self, key: KeyEvent) {
        let last = self.choices().len().saturating_sub(1);
        match key.code {
            KeyCode::Up => self.selected = self.selected.saturating_sub(1),
            KeyCode::Down => self.selected = (self.selected + 1).min(last),
            KeyCode::PageUp => self.selected = self.selected.saturating_sub(10),
            KeyCode::PageDown => self.selected = (self.selected + 10).min(last),
            KeyCode::Tab | KeyCode::Right if self.line.is_empty() => {
                self.line.insert(&self.suggestion);
            }
            _ => {
                self.line.press(key);
                self.selected = 0;
            }
        }
    }
}

impl Explorer {
    /// Acts on what was typed. After an error the prompt stays, to be corrected.
    pub(super) fn answer(&mut self, prompt: &Prompt) -> Result<()> {
        let typed = prompt.line.text();
        let text = if typed.is_empty() { &prompt.suggestion } else { &typed };
        let task = match prompt.question {
            Question::Generation if text.is_empty() => return Ok(()),
            Question::Generation => {
                let generation = parse_generation(text, self.present().generation())?;
                self.timeline.request(Intent::GoTo(generation));
                return Ok(());
            }
            Question::Coordinate => {
                self.navigator.by_hand().centre = parse_coordinate(text)?;
                if self.cursor.is_some() {
                    self.cursor = Some(self.camera().centre.clone());
                }
                return Ok(());
            }
            Question::SavePattern | Question::SavePicture => return self.save_as(text),
            Question::Rule => Task::SetRule(text.parse()?),
            Question::Soup => Task::Soup(Soup::parse(text)?),
            Question::Open => {
                let path = typed_path(text);
                ensure!(text != "-", "stdin can only be read at the start");
                match prompt.choices().get(prompt.selected) {
                    Some(_) if prompt.selected == 0 && path.is_file() => Task::Open(path),
                    Some(choice) => Task::OpenBundled { name: choice.name, text: choice.text },
                    None => {
                        // Reading a pipe or a terminal could block the engine for ever.
                        ensure!(path.is_file() || !path.exists(), "{text} is not a file");
                        Task::Open(path)
                    }
                }
            }
        };
        self.timeline.request(Intent::Do(task));
        Ok(())
    }

    fn save_as(&mut self, name: &str) -> Result<()> {
        let save = Box::new(Save {
            output: output_named(name)?,
            pattern: self.present().pattern.clone(),
            revision: self.timeline.history.revision(),
            viewport: self.camera().viewport(),
            look: self.look.clone(),
        });
        if save.output.path().exists() {
            self.dialog = Some(Dialog::Confirm(Confirm::Overwrite(save)));
        } else {
            self.save(save);
        }
        Ok(())
    }
}

fn parse_generation(text: &str, now: &BigUint) -> Result<BigUint> {
    if let Some(ahead) = text.strip_prefix('+') {
        return Ok(now + format::parse_count(ahead.trim())?);
    }
    let Some(back) = text.strip_prefix('-') else { return Ok(format::parse_count(text)?) };
    let back = format::parse_count(back.trim())?;
    ensure!(back <= *now, "that is before generation 0");
    Ok(now - back)
}

/// Reads `X,Y`, with or without spaces and brackets, or `X Y`.
fn parse_coordinate(text: &str) -> Result<Point> {
    let words: Vec<&str> = text.trim_matches(['(', ')']).split_whitespace().collect();
    let list = words.join(if text.contains(',') { "" } else { "," });
    match <[_; 2]>::try_from(format::parse_list(&list)?) {
        Ok([x, y]) => Ok(Point { x, y }),
        Err(_) => bail!("a coordinate is two numbers, X,Y"),
    }
}

/// A name like `gosper-gun-120.rle`. A pattern's name comes from a file, so it is never a path.
fn file_name(explorer: &Explorer, extension: &str) -> String {
    let name = Path::new(explorer.name()).file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default().to_lowercase();
    let words =
        stem.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem: String = words.collect::<Vec<_>>().join("-").chars().take(40).collect();
    if stem.is_empty() {
        stem.push_str("pattern");
    }
    match u64::try_from(explorer.present().generation()) {
        Ok(generation @ 1..) => format!("{stem}-{generation}.{extension}"),
        _ => format!("{stem}.{extension}"),
    }
}
