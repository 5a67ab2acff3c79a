//! The drawing thread: it joins the state to the terminal and to the other threads.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hashlife::Control;
use ratatui::crossterm::event::{self, Event, MouseEvent, MouseEventKind};

use super::engine::Engine;
use super::painter::{Painter, Scene};
use super::screen;
use super::state::{Effect, Explorer, Report};
use super::terminal::FullScreen;
use super::wake::Wake;

/// The longest sleep: signals are noticed and progress is redrawn this often.
const TICK: Duration = Duration::from_millis(100);

/// The longest that a frame is held back for its dots, however fast the keys come.
const LONGEST_HOLD: Duration = Duration::from_millis(25);

struct EventLoop {
    explorer: Explorer,
    screen: FullScreen,
    engine: Engine,
    painter: Painter,
    wakes: Receiver<Wake>,
    /// Cancels the saves that are under way.
    saving: Control,
    saves: usize,
    /// The user has quit, and only saves keep the explorer open.
    is_quitting: bool,
    /// Since when the screen has been out of date.
    stale_since: Option<Instant>,
}

/// Runs until the user quits or `signals` is cancelled.
pub fn run(explorer: Explorer, screen: FullScreen, signals: &Control) -> Result<()> {
    let (wake, wakes) = mpsc::channel();
    read_input(wake.clone())?;
    let mut event_loop = EventLoop {
        explorer,
        screen,
        engine: Engine::start(wake.clone())?,
        painter: Painter::start(wake)?,
        wakes,
        saving: Control::new(),
        saves: 0,
        is_quitting: false,
        stale_since: Some(Instant::now()),
    };
    let outcome = event_loop.run(signals);
    event_loop.abandon_work();
    if outcome.is_err() && !signals.is_cancelled() {
        // A terminal that hangs up fails a read or a write a moment before its signal is seen.
        thread::sleep(TICK);
    }
    signals.check()?;
    outcome
}

fn read_input(wake: Sender<Wake>) -> io::Result<()> {
    let read = move || {
        loop {
            let input = event::read();
            let has_failed = input.is_err();
            let is_hover =
                matches!(input, Ok(Event::Mouse(MouseEvent { kind: MouseEventKind::Moved, .. })));
            if !is_hover && (wake.send(Wake::Input(input)).is_err() || has_failed) {
                break;
            }
        }
    };
    thread::Builder::new().name("input".to_owned()).spawn(read).map(drop)
}

impl EventLoop {
    fn run(&mut self, signals: &Control) -> Result<()> {
        while !self.is_quitting || self.saves > 0 {
            signals.check()?;
            ensure!(!self.screen.is_lost(), "the explorer stopped after an internal error");
            let now = Instant::now();
            let may_play = self.explorer.may_play(self.painter.is_behind());
            if let Some(job) = self.explorer.next_job(now, self.painter.is_behind()) {
                self.engine.submit(job);
            }
            let next_step = self.explorer.timeline.time_to_next_step(now).filter(|_| may_play);
            let sleep = self.draw(now)?.min(next_step.unwrap_or(TICK));
            match self.wakes.recv_timeout(sleep) {
                Ok(wake) => self.wake(wake)?,
                Err(_) if self.explorer.timeline.busy().is_some() => self.touch(),
                Err(_) => {}
            }
            // All that is waiting goes into one frame, so that a held key never builds a backlog.
            let woke = Instant::now();
            while woke.elapsed() < LONGEST_HOLD
                && !self.is_quitting
                && let Ok(wake) = self.wakes.try_recv()
            {
                self.wake(wake)?;
            }
        }
        Ok(())
    }

    /// Draws a frame if one is due, and returns how long the loop may sleep.
    fn draw(&mut self, now: Instant) -> Result<Duration> {
        let Some(stale_since) = self.stale_since else { return Ok(TICK) };
        self.explorer.resize(self.screen.size()?);
        let wait = self.painter.show(Scene::of(&self.explorer), now);
        let hold = wait.min(LONGEST_HOLD.saturating_sub(now - stale_since));
        if !hold.is_zero() {
            return Ok(hold);
        }
        self.screen
            .draw(|frame| screen::draw(frame, &self.explorer, self.painter.raster(), now))?;
        self.stale_since = (!wait.is_zero()).then_some(now);
        Ok(if wait.is_zero() { TICK } else { wait })
    }

    fn touch(&mut self) {
        self.stale_since.get_or_insert_with(Instant::now);
    }

    fn wake(&mut self, wake: Wake) -> Result<()> {
        self.touch();
        match wake {
            Wake::Input(input) => self.explorer.handle(input.context("cannot read the terminal")?),
            Wake::Painted(raster) => self.painter.receive(raster),
            Wake::Report(report) => {
                if let Report::Saved(_, outcome) = &report {
                    self.saves -= 1;
                    // The user must see that the file was not written.
                    self.is_quitting &= outcome.is_ok();
                }
                self.explorer.receive(report);
            }
        }
        for effect in std::mem::take(&mut self.explorer.effects) {
            match effect {
                Effect::Save(save) => {
                    self.engine.save(save, self.saving.clone())?;
                    self.saves += 1;
                }
                Effect::Redraw => self.screen.clear()?,
                Effect::Suspend => self.screen.suspend()?,
                Effect::Quit => {
                    self.is_quitting = true;
                    self.explorer.say("Quitting once the file is saved; Ctrl-C abandons it");
                }
                // Raw mode made a key of Ctrl-C.
                Effect::Interrupt => signal_hook::low_level::raise(signal_hook::consts::SIGINT)?,
            }
        }
        Ok(())
    }

    /// Cancels everything, and gives the saves a moment to remove their unfinished files.
    fn abandon_work(&mut self) {
        self.explorer.timeline.cancel();
        self.saving.cancel();
        let deadline = Instant::now() + 4 * TICK;
        while self.saves > 0
            && let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(wake) = self.wakes.recv_timeout(left)
        {
            self.saves -= usize::from(matches!(wake, Wake::Report(Report::Saved(..))));
        }
    }
}
