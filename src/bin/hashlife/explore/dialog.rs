//! What takes the keys for a while: a prompt, a yes-or-no question, or a page to read.

use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::intent::Intent;
use super::prompt::Prompt;
use super::save::Save;
use super::screen::last_scroll;
use super::state::{Effect, Explorer};

pub enum Dialog {
    Prompt(Prompt),
    Confirm(Confirm),
    Page { page: Page, scroll: usize },
}

/// Something that would lose the user's work, waiting for a yes.
pub enum Confirm {
    Quit(Effect),
    LoseEdits(Intent),
    Overwrite(Box<Save>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Page {
    Help,
    Details,
}

impl Confirm {
    pub fn question(&self) -> String {
        match self {
            Self::Quit(_) => "Quit and lose your unsaved edits?".to_owned(),
            Self::LoseEdits(Intent::Do(_)) => "Lose your unsaved edits?".to_owned(),
            Self::LoseEdits(_) => "Go back to before your unsaved edits, and lose them?".to_owned(),
            Self::Overwrite(save) => format!("Overwrite {}?", save.output.path().display()),
        }
    }
}

impl Explorer {
    pub(super) fn press_in_dialog(&mut self, key: KeyEvent) {
        match (self.dialog.take(), key.code) {
            (None, _) | (_, KeyCode::Esc) => {}
            (Some(Dialog::Prompt(prompt)), KeyCode::Enter) => {
                if let Err(error) = self.answer(&prompt) {
                    self.complain(&error);
                    self.dialog = Some(Dialog::Prompt(prompt));
                }
            }
            (Some(Dialog::Prompt(mut prompt)), _) => {
                prompt.press(key);
                self.dialog = Some(Dialog::Prompt(prompt));
            }
            (Some(Dialog::Confirm(confirm)), KeyCode::Char('y' | 'Y')) => match confirm {
                Confirm::Quit(effect) => self.effects.push(effect),
                Confirm::LoseEdits(intent) => self.timeline.insist(intent),
                Confirm::Overwrite(save) => self.save(save),
            },
            (Some(Dialog::Confirm(_)), KeyCode::Char('n' | 'N') | KeyCode::Enter) => {}
            (Some(Dialog::Confirm(confirm)), _) => self.dialog = Some(Dialog::Confirm(confirm)),
            (Some(Dialog::Page { page, scroll }), code) => {
                let screenful = usize::from(self.window.height / 2).max(1);
                let scroll = match code {
                    KeyCode::Up | KeyCode::Char('k') => scroll.saturating_sub(1),
                    KeyCode::Down | KeyCode::Char('j') => scroll + 1,
                    KeyCode::PageUp => scroll.saturating_sub(screenful),
                    KeyCode::PageDown => scroll + screenful,
                    KeyCode::Home => 0,
                    KeyCode::End => usize::MAX,
                    _ => return,
                };
                let scroll = scroll.min(last_scroll(self, page));
                self.dialog = Some(Dialog::Page { page, scroll });
            }
        }
    }

    pub(super) fn save(&mut self, save: Box<Save>) {
        self.say(format!("Saving {}", save.output.path().display()));
        self.effects.push(Effect::Save(save));
    }
}
