//! One line of typed text, with the usual editing keys.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// Room for a coordinate pair of the longest numbers.
const MAX_CHARACTERS: usize = 30_000;

/// The text on either side of the caret. It never holds a control character.
#[derive(Default)]
pub struct LineEditor {
    pub before: String,
    pub after: String,
}

impl LineEditor {
    pub fn text(&self) -> String {
        format!("{}{}", self.before, self.after).trim().to_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub fn insert(&mut self, text: &str) {
        let room = MAX_CHARACTERS.saturating_sub(self.before.len() + self.after.len());
        self.before.extend(text.chars().filter(|character| !character.is_control()).take(room));
    }

    pub fn press(&mut self, key: KeyEvent) {
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char(character), false) => self.insert(character.encode_utf8(&mut [0; 4])),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.before.pop()),
            (KeyCode::Delete, _) => drop(self.take_next()),
            (KeyCode::Left, _) => {
                if let Some(character) = self.before.pop() {
                    self.after.insert(0, character);
                }
            }
            (KeyCode::Right, _) => {
                let next = self.take_next();
                self.before.extend(next);
            }
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                self.after.insert_str(0, &std::mem::take(&mut self.before));
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => {
                self.before.push_str(&std::mem::take(&mut self.after));
            }
            (KeyCode::Char('u'), true) => self.before.clear(),
            (KeyCode::Char('k'), true) => self.after.clear(),
            (KeyCode::Char('w'), true) => {
                let kept = self.before.trim_end().trim_end_matches(|letter| letter != ' ').len();
                self.before.truncate(kept);
            }
            _ => {}
        }
    }

    fn take_next(&mut self) -> Option<char> {
        (!self.after.is_empty()).then(|| self.after.remove(0))
    }
}
