//! What each key does.

use hashlife::BigUint;
use hashlife::render::{Shade, TextStyle, Theme};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use ratatui::layout::Size;

use super::dialog::{Confirm, Dialog, Page};
use super::intent::Intent;
use super::prompt::{Prompt, Question};
use super::state::{Effect, Explorer};
use super::task::Task;

/// The keys as `?` lists them, in groups.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Run",
        &[
            ("space", "play or pause"),
            ("n Enter", "one step"),
            ("b", "one step back"),
            (". ,", "one generation on, back"),
            ("] [", "faster, slower"),
            ("g", "go to a generation"),
            ("r", "reset"),
            ("Esc", "stop computing"),
        ],
    ),
    (
        "Change",
        &[
            ("e", "edit with a cursor"),
            ("click", "toggle a cell"),
            ("u", "undo an edit"),
            ("X", "clear every cell"),
            ("R", "change the rule"),
            ("N", "new random soup"),
            ("o", "open a pattern"),
            ("s p", "save pattern, picture"),
        ],
    ),
    (
        "Move",
        &[
            ("arrows hjkl", "pan (or drag)"),
            ("HJKL", "pan farther"),
            ("+ -", "zoom (or wheel)"),
            ("> <", "zoom 16 times"),
            ("1", "zoom to single cells"),
            ("f", "fit the pattern"),
            ("F", "follow the pattern"),
            ("c", "go to a coordinate"),
        ],
    ),
    (
        "Show",
        &[
            ("v", "blocks, braille, ascii"),
            ("*", "live cells as *"),
            ("t", "next theme"),
            ("d", "shade by density or not"),
            ("i", "exact numbers, comments"),
            ("?", "these keys"),
            ("q", "quit"),
        ],
    ),
];

impl Explorer {
    /// Answers a key, the mouse, a paste or a new window size.
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Resize(width, height) => self.resize(Size::new(width, height)),
            // Anywhere else, pasted text would be a burst of commands.
            Event::Paste(text) => {
                if let Some(Dialog::Prompt(prompt)) = &mut self.dialog {
                    prompt.paste(&text);
                }
            }
            _ => {}
        }
        self.read_news();
    }

    fn press(&mut self, mut key: KeyEvent) {
        // Esc and a key right after it arrive as Alt and that key. On Windows, AltGr does too.
        let is_character = matches!(key.code, KeyCode::Char(_));
        if key.modifiers.contains(KeyModifiers::ALT) && is_character && cfg!(unix) {
            self.press(KeyCode::Esc.into());
            key.modifiers.remove(KeyModifiers::ALT);
        }
        if key.code == KeyCode::Char('l') && key.modifiers == KeyModifiers::CONTROL {
            return self.effects.push(Effect::Redraw);
        }
        self.message = None;
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Char('c'), true) => match self.dialog {
                Some(Dialog::Confirm(Confirm::Quit(_))) => self.effects.push(Effect::Interrupt),
                _ => self.quit(Effect::Interrupt),
            },
            (KeyCode::Char('z'), true) => self.effects.push(Effect::Suspend),
            // A line feed, which is how a script presses Enter.
            (KeyCode::Char('j'), true) => self.press(KeyCode::Enter.into()),
            _ if self.dialog.is_some() => self.press_in_dialog(key),
            (KeyCode::Char(_), true) => {}
            _ => {
                if !self.press_while_editing(key) {
                    self.press_command(key);
                }
            }
        }
    }

    /// Returns whether the key was one of the cursor's.
    fn press_while_editing(&mut self, key: KeyEvent) -> bool {
        let Some(cursor) = &self.cursor else { return false };
        match (direction(key), key.code) {
            (Some((right, down)), _) => self.move_cursor(right, down),
            (_, KeyCode::Char(' ') | KeyCode::Enter) => self.toggle(cursor.clone()),
            (_, KeyCode::Char('e') | KeyCode::Esc) => {
                self.cursor = None;
                self.timeline.pause();
            }
            _ => return false,
        }
        true
    }

    fn press_command(&mut self, key: KeyEvent) {
        if let Some((right, down)) = direction(key) {
            return self.navigator.by_hand().pan(right, down);
        }
        let character = match key.code {
            KeyCode::Char(character) => character,
            KeyCode::Enter | KeyCode::Tab => 'n',
            KeyCode::Backspace | KeyCode::BackTab => 'b',
            KeyCode::PageUp => '>',
            KeyCode::PageDown => '<',
            KeyCode::Home => 'f',
            KeyCode::F(1) => '?',
            KeyCode::Esc => return self.stop(),
            _ => return,
        };
        let (step, one) = (self.timeline.speed.step(), BigUint::from(1u8));
        let level = self.camera().level();
        match character {
            ' ' if self.timeline.is_playing() || self.timeline.is_jumping() => self.stop(),
            ' ' => self.timeline.play(),
            'n' => self.timeline.request(Intent::Forward(step)),
            'b' => self.timeline.request(Intent::Back(step)),
            '.' => self.timeline.request(Intent::Forward(one)),
            ',' => self.timeline.request(Intent::Back(one)),
            ']' => self.timeline.change_speed(1),
            '[' => self.timeline.change_speed(-1),
            'r' => self.timeline.request(Intent::Reset),
            'g' => self.ask(Question::Generation),

            '+' | '=' => self.zoom_to(level - 1),
            '-' | '_' => self.zoom_to(level + 1),
            '>' => self.zoom_to(level - 4),
            '<' => self.zoom_to(level + 4),
            '1' => self.zoom_to(self.camera().drawing_level()),
            'f' => self.navigator.fit(self.timeline.present()),
            'F' => self.navigator.toggle_follow(self.timeline.present()),
            'c' => self.ask(Question::Coordinate),

            'e' => self.start_editing(),
            'u' => self.timeline.request(Intent::Undo),
            'X' => {
                self.timeline.request(Intent::Do(Task::Clear));
                self.say("Cleared: e or a click draws, and u brings the cells back");
            }
            'R' => self.ask(Question::Rule),
            'N' => self.ask(Question::Soup),
            'o' => self.ask(Question::Open),
            's' => self.ask(Question::SavePattern),
            'p' => self.ask(Question::SavePicture),

            'v' => self.set_style(match self.camera().style() {
                TextStyle::Blocks => TextStyle::Braille,
                TextStyle::Braille => TextStyle::Ascii,
                _ => TextStyle::Blocks,
            }),
            '*' if self.camera().style() == TextStyle::Ascii => self.set_style(TextStyle::Blocks),
            '*' => self.set_style(TextStyle::Ascii),
            't' => self.next_theme(),
            'd' => self.toggle_shade(),
            'i' => self.dialog = Some(Dialog::Page { page: Page::Details, scroll: 0 }),
            '?' => self.dialog = Some(Dialog::Page { page: Page::Help, scroll: 0 }),
            'q' | 'Q' => self.quit(Effect::Quit),
            _ => self.say(format!("{character} does nothing: ? shows the keys")),
        }
    }

    fn ask(&mut self, question: Question) {
        self.dialog = Some(Dialog::Prompt(Prompt::new(question, self)));
    }

    fn stop(&mut self) {
        if !self.timeline.is_playing() && self.timeline.busy().is_some() {
            self.say("Cancelled");
        }
        self.timeline.cancel();
    }

    fn zoom_to(&mut self, level: i32) {
        match &self.cursor {
            Some(cursor) => {
                let camera = self.navigator.by_hand();
                camera.centre.clone_from(cursor);
                camera.set_level(level);
            }
            None => self.navigator.zoom_to(level, self.timeline.present()),
        }
    }

    fn set_style(&mut self, style: TextStyle) {
        self.navigator.camera.set_style(style);
        self.navigator.refit(self.timeline.present());
    }

    fn next_theme(&mut self) {
        let is_current = |name: &&str| Theme::named(name).as_ref() == Some(&self.look.theme);
        let next = Theme::NAMES.iter().position(is_current).map_or(0, |index| index + 1);
        let name = Theme::NAMES[next % Theme::NAMES.len()];
        self.look.theme = Theme::named(name).unwrap_or_default();
        self.say(format!("Theme: {name}"));
    }

    fn toggle_shade(&mut self) {
        let (shade, text) = match self.look.shade {
            Shade::Density => (Shade::Any, "Zoomed out, every dot that holds a cell is fully lit"),
            _ => (Shade::Density, "Zoomed out, dots are shaded by density"),
        };
        self.look.shade = shade;
        self.say(text);
    }
}

/// Where an arrow or one of hjkl points. With Shift it goes four times as far.
fn direction(key: KeyEvent) -> Option<(i32, i32)> {
    let (code, is_far) = match key.code {
        KeyCode::Char(letter) => {
            (KeyCode::Char(letter.to_ascii_lowercase()), letter.is_ascii_uppercase())
        }
        code => (code, key.modifiers.contains(KeyModifiers::SHIFT)),
    };
    let length = if is_far { 4 } else { 1 };
    match code {
        KeyCode::Left | KeyCode::Char('h') => Some((-length, 0)),
        KeyCode::Down | KeyCode::Char('j') => Some((0, length)),
        KeyCode::Up | KeyCode::Char('k') => Some((0, -length)),
        KeyCode::Right | KeyCode::Char('l') => Some((length, 0)),
        _ => None,
    }
}
