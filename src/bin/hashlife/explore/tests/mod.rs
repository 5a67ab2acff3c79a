//! The explorer without a terminal: keys go in, jobs are done on the spot, and a screen comes out.

mod editing;
mod moving;
mod running;
mod screens;

use std::time::Instant;

use hashlife::render::{Rasterizer, Shade, TextStyle, Theme};
use hashlife::{BigUint, Control, Pattern, Point, Universe, format};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers, MouseEvent, MouseEventKind};
use ratatui::layout::Size;

use super::painter::Scene;
use super::state::{Effect, Report};
use super::task::Worker;
use super::{Explorer, Look, Snapshot, Soup, screen};

const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!";
const R_PENTOMINO: &str = "x = 3, y = 3\nb2o$2o$bo!";

struct Rig {
    explorer: Explorer,
    worker: Worker,
    start: Pattern,
    has_quit: bool,
}

impl Rig {
    fn new(text: &str) -> Self {
        Self::with(format::parse(&Universe::new().unwrap(), text).unwrap())
    }

    fn bundled(name: &str) -> Self {
        Self::new(format::find_bundled(name).unwrap().text)
    }

    fn first_soup() -> Self {
        let (soup, rule) = Soup::first(None, Some(1)).unwrap();
        Self::with(soup.make(&Universe::new().unwrap(), &rule, &Control::new()).unwrap())
    }

    fn with(start: Pattern) -> Self {
        let (shade, theme) = (Shade::Density, Theme::default());
        let look = Look { shade, theme, depth: None, picture_size: (320, 200) };
        let snapshot = Snapshot::measure(start.clone()).unwrap();
        let explorer = Explorer::new(snapshot, look, TextStyle::Blocks, Size::new(80, 24));
        Self { explorer, worker: Worker::default(), start, has_quit: false }
    }

    /// Presses keys without letting the engine work. `\n` is Enter and `\x1b` is Esc.
    fn press_only(&mut self, keys: &str) {
        for key in keys.chars() {
            let code = match key {
                '\n' => KeyCode::Enter,
                '\x1b' => KeyCode::Esc,
                '←' => KeyCode::Left,
                '↓' => KeyCode::Down,
                key => KeyCode::Char(key),
            };
            self.explorer.handle(Event::Key(code.into()));
        }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.press_only(&key.to_string());
            self.settle();
        }
        self
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        let modifiers = KeyModifiers::NONE;
        self.explorer.handle(Event::Mouse(MouseEvent { kind, column, row, modifiers }));
        self.settle();
    }

    /// Does all the work that is waiting, but does not play.
    fn settle(&mut self) {
        while self.work(Instant::now(), true) {}
        for effect in std::mem::take(&mut self.explorer.effects) {
            match effect {
                Effect::Save(save) => {
                    let outcome = save.write(&Control::new());
                    self.explorer.receive(Report::Saved(save, outcome));
                }
                Effect::Quit | Effect::Interrupt => self.has_quit = true,
                Effect::Redraw | Effect::Suspend => {}
            }
        }
    }

    fn work(&mut self, now: Instant, is_behind: bool) -> bool {
        let Some(job) = self.explorer.next_job(now, is_behind) else { return false };
        let outcome = self.worker.perform(job, |stop| self.explorer.receive(Report::Stop(stop)));
        self.explorer.receive(Report::Finished(outcome));
        true
    }

    fn pattern(&self) -> &Pattern {
        &self.explorer.present().pattern
    }

    fn population(&self) -> u64 {
        u64::try_from(&self.explorer.present().population).unwrap()
    }

    fn centre(&self) -> Point {
        self.explorer.camera().centre.clone()
    }

    /// Asserts that the present is the first pattern, run straight to `generation`.
    #[track_caller]
    fn assert_at(&self, generation: u64) {
        assert_eq!(*self.pattern().generation(), BigUint::from(generation));
        let generations = self.pattern().generation() - self.start.generation();
        let expected = self.start.advance(generations, &Control::new()).unwrap();
        assert!(self.pattern().same_cells(&expected));
    }

    fn buffer(&self) -> Buffer {
        let mut rasterizer = Rasterizer::new(self.explorer.look.shade);
        let raster = Scene::of(&self.explorer).draw(&mut rasterizer, &Control::new()).unwrap();
        let Size { width, height } = self.explorer.window;
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        let now = Instant::now();
        terminal.draw(|frame| screen::draw(frame, &self.explorer, Some(&raster), now)).unwrap();
        terminal.backend().buffer().clone()
    }

    fn rows(&self) -> Vec<String> {
        let buffer = self.buffer();
        let text =
            |row: ratatui::layout::Rect| row.positions().map(|at| buffer[at].symbol()).collect();
        buffer.area.rows().map(text).collect()
    }

    /// How many characters above the status are one of `symbols`.
    fn count(&self, symbols: &str) -> u64 {
        let rows = self.rows();
        rows[..rows.len() - 2].concat().chars().filter(|&c| symbols.contains(c)).count() as u64
    }

    #[track_caller]
    fn assert_shows(&self, words: &str) {
        let screen = self.rows().join("\n");
        assert!(screen.contains(words), "{words:?} is not on the screen:\n{screen}");
    }
}
