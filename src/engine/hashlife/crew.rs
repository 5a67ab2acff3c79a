//! The threads of one leap, and the pauses in which the store grows or collects.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;
use std::{mem, thread};

use super::agenda::{Agenda, ROUND, with_result};
use super::sharing::{Market, Offer};
use super::span::{Job, Span};
use super::streams::STREAM_ROUND;
use super::worker::Worker;
use super::{Landing, Leap};
use crate::engine::wait::Patience;
use crate::kernel::Law;
use crate::store::{Editor, Hands, Id, Interner, Nodes, Room, lock};
use crate::{Error, Result};

/// Rounds between looks at the clock and the control.
const GLANCE: u64 = 64;

/// The work on a higher tree is one long chain. More threads would only pile up tasks along it.
const HIGHEST_SHARED: u32 = 128;

/// Why the threads stopped.
enum Halt {
    Solved,
    /// The job has proved large enough for more threads.
    Recruit,
    /// The tables have no room for another round.
    Full,
    /// A test wants a collection here.
    Collect,
    Late,
    Failed(Error),
}

pub(super) struct Crew<'a> {
    pub leap: &'a Leap<'a>,
    pub law: &'a Law,
    span: &'a Span,
    job: Id,
    level: u32,
    /// The most records that a round creates.
    room: Room,
    started: Instant,
    halted: AtomicBool,
    reason: Mutex<Option<Halt>>,
    pub market: Market,
}

/// Stops the others if a thread panics, since they might wait for it for ever.
struct HaltOnExit<'a>(&'a AtomicBool);

impl Drop for HaltOnExit<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<'a> Crew<'a> {
    pub fn new(
        leap: &'a Leap,
        law: &'a Law,
        span: &'a Span,
        job: Id,
        level: u32,
        nodes: &Nodes,
    ) -> Self {
        let layered = matches!(nodes.key(job).into(), Job::Pair { .. });
        Self {
            leap,
            law,
            span,
            job,
            level,
            room: if layered { STREAM_ROUND } else { ROUND },
            started: Instant::now(),
            halted: AtomicBool::new(false),
            reason: Mutex::new(None),
            market: Market::new(Offer { job, level }),
        }
    }

    pub fn solve(&self, editor: &mut Editor, agendas: &mut Vec<Agenda>) -> Result<Landing<Id>> {
        let outcome = self.work_and_pause(editor, agendas);
        let highest_level = agendas.iter().map(|a| a.tally.highest_level).max().unwrap_or(0);
        // Whatever is left open has been given up, or was asked for twice.
        for agenda in mem::take(agendas) {
            agendas.extend(agenda.finish(editor.nodes()));
        }
        Ok(match outcome? {
            true => Landing::Arrived(editor.pin(editor.nodes().result(self.job).id())),
            false => Landing::Late { highest_level },
        })
    }

    /// Returns whether the job was solved in time.
    fn work_and_pause(&self, editor: &mut Editor, agendas: &mut Vec<Agenda>) -> Result<bool> {
        let (mut threads, nodes) = (1, editor.nodes());
        loop {
            agendas.resize_with(agendas.len().max(threads), Agenda::new);
            let halt = self.work(editor, &mut agendas[..threads]);
            let in_use = || -> Vec<Id> {
                let working = agendas.iter().flat_map(|agenda| agenda.in_use(nodes));
                working.chain(self.market.jobs()).chain(with_result(nodes, self.job)).collect()
            };
            match halt {
                Halt::Solved => return Ok(true),
                Halt::Late => return Ok(false),
                Halt::Failed(error) => return Err(error),
                Halt::Recruit => threads = self.leap.machine.threads,
                Halt::Full => {
                    let hands = Hands { threads, control: Some(self.leap.control) };
                    editor.make_room(self.room, &in_use(), hands)?;
                }
                Halt::Collect => {
                    let keep_results = !agendas[0].tally.rounds.is_multiple_of(3);
                    editor.collect(&in_use(), keep_results)?;
                }
            }
            self.leap.control.check()?;
        }
    }

    fn work(&self, editor: &mut Editor, agendas: &mut [Agenda]) -> Halt {
        self.halted.store(false, Relaxed);
        let nodes = editor.nodes();
        let mut members = editor.interners(agendas.len()).zip(agendas).zip(0..);
        let serve = |((interner, agenda), number): ((Interner, &mut Agenda), u32)| {
            let _guard = HaltOnExit(&self.halted);
            let span = self.span;
            let mut worker = Worker {
                agenda: mem::take(agenda),
                nodes,
                span,
                crew: self,
                interner,
                number,
                offered_from: u32::MAX,
            };
            let halt = self.serve(&mut worker);
            worker.flush_lookups();
            self.account(&mut worker);
            *agenda = worker.agenda;
            halt.into_iter().for_each(|halt| self.halt(halt));
        };
        thread::scope(|scope| {
            let first = members.next();
            for member in members {
                let builder = thread::Builder::new().stack_size(512 << 10);
                if let Err(error) = builder.spawn_scoped(scope, || serve(member)) {
                    self.halt(Halt::Failed(error.into()));
                }
            }
            first.into_iter().for_each(serve);
        });
        lock(&self.reason).take().expect("a thread that halts says why")
    }

    fn halt(&self, halt: Halt) {
        let mut reason = lock(&self.reason);
        if reason.is_none() || matches!(halt, Halt::Solved) {
            *reason = Some(halt);
        }
        self.halted.store(true, Relaxed);
    }

    /// Works until it has a reason to stop, or somebody else has one.
    fn serve(&self, worker: &mut Worker) -> Option<Halt> {
        let tuning = self.leap.machine.tuning;
        let shared = worker.interner.is_shared();
        let may_recruit = !shared && self.leap.machine.threads > 1 && self.level <= HIGHEST_SHARED;
        let mut unpolled = 0;
        loop {
            if let Err(error) = worker.agenda.prepare(worker.nodes) {
                return Some(Halt::Failed(error));
            }
            if !worker.interner.stock_up(self.room) {
                return Some(Halt::Full);
            }
            if !worker.has_work()
                && let Err(halt) = self.find_work(worker)
            {
                return halt;
            }
            worker.round();

            if shared {
                // Polling costs a little for each request, so many are polled less often.
                unpolled += 8;
                if unpolled > worker.elsewhere.len() {
                    worker.poll();
                    unpolled = 0;
                }
                if self.halted.load(Relaxed) {
                    return None;
                }
            } else if may_recruit && self.is_worth_threads(worker) {
                return Some(Halt::Recruit);
            }
            if tuning.collect_every.is_some_and(|rounds| worker.tally.rounds.is_multiple_of(rounds))
            {
                return Some(Halt::Collect);
            }
            if worker.tally.rounds.is_multiple_of(GLANCE)
                && let Some(halt) = self.glance(worker)
            {
                return Some(halt);
            }
        }
    }

    /// Both this leap and the universe's work so far must outweigh the start of threads.
    fn is_worth_threads(&self, worker: &Worker) -> bool {
        let rounds = self.leap.machine.tuning.solo_rounds;
        worker.tally.rounds > rounds && self.leap.machine.work().computed >= 64 * rounds
    }

    /// Waits until the worker has something to do, or fails with what `serve` should return.
    fn find_work(&self, worker: &mut Worker) -> Result<(), Option<Halt>> {
        let idle = &self.market.idle;
        idle.fetch_add(1, Relaxed);
        let mut patience = Patience::default();
        let outcome = loop {
            if worker.nodes.result(self.job).is_known() {
                break Err(Some(Halt::Solved));
            }
            worker.poll();
            worker.shop(&self.market);
            if worker.has_work() {
                break Ok(());
            }
            if self.halted.load(Relaxed) {
                break Err(None);
            }
            // If it is waiting for a thread that is clearing a page, it can clear the next one.
            if !worker.interner.warm_up(3) {
                patience.wait();
            }
        };
        idle.fetch_sub(1, Relaxed);
        outcome
    }

    fn account(&self, worker: &mut Worker) {
        let (tally, counters) = (&mut worker.agenda.tally, &worker.nodes.counters);
        let (computed, asked) = (mem::take(&mut tally.computed), mem::take(&mut tally.asked));
        counters.computed.fetch_add(computed, Relaxed);
        counters.hits.fetch_add(asked.saturating_sub(computed), Relaxed);
        counters.passed.fetch_add(mem::take(&mut tally.passed), Relaxed);
        counters.partial.fetch_add(mem::take(&mut tally.partial), Relaxed);
    }

    fn glance(&self, worker: &mut Worker) -> Option<Halt> {
        self.account(worker);
        worker.weigh_levels();
        if worker.interner.is_shared() {
            // Otherwise every thread would meet each fresh page at once, and clear it too.
            worker.interner.warm_up(1);
        }
        let (leap, now) = (self.leap, Instant::now());
        if worker.tally.rounds.is_multiple_of(16 * GLANCE) {
            // It nears 1 without arriving, since nothing tells how much of a recursion is left.
            let share = (now - self.started).as_secs_f64() / leap.expected;
            leap.control.report(|progress| progress.step_done = share / share.hypot(0.6));
        }
        if leap.control.is_cancelled() {
            return Some(Halt::Failed(Error::Cancelled));
        }
        leap.deadline.is_some_and(|deadline| now > deadline).then_some(Halt::Late)
    }
}
