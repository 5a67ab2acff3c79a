//! How threads divide the work.
//!
//! A thread with nothing to do says so, and the others then offer it requests: those that they
//! have no room for, and a part of those that are high enough to be worth the trip. One that needs
//! a result which another has claimed puts the request aside, and looks again later.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::agenda::{Agenda, WIDTH};
use super::tasks::Request;
use super::worker::Worker;
use crate::store::{Entry, Id, lock};

/// Levels are counted modulo this, which tells apart all that have much work.
pub(super) const LEVELS: usize = 32;

/// A job for whoever has time.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub job: Id,
    pub level: u32,
}

/// On a cache line of its own, since it changes while the rest of the crew is read in every round.
#[repr(align(128))]
pub(super) struct Market {
    pub idle: AtomicUsize,
    offered: AtomicBool,
    offers: Mutex<Vec<Offer>>,
}

impl Market {
    pub fn new(first: Offer) -> Self {
        Self { idle: 0.into(), offered: true.into(), offers: vec![first].into() }
    }

    pub fn jobs(&self) -> Vec<Id> {
        lock(&self.offers).iter().map(|offer| offer.job).collect()
    }
}

impl Worker<'_> {
    /// Finds the lowest level at which one job has lately led to enough work to be given away.
    pub fn weigh_levels(&mut self) {
        let wanted = self.crew.leap.machine.tuning.tasks_for_an_offer;
        let (mut below, mut worthwhile) = (0, None);
        for (level, count) in (0..).zip(&mut self.agenda.tally.by_level) {
            below += *count;
            if below > wanted * *count {
                worthwhile.get_or_insert(level);
            }
            *count -= *count / 16;
        }
        self.offered_from = worthwhile.unwrap_or(LEVELS as u32);
    }

    /// Gives requests to the idle, if there are any.
    #[inline]
    pub fn share(&mut self, market: &Market) {
        if self.requests.len() > 1 && market.idle.load(Relaxed) > 0 && !market.offered.load(Relaxed)
        {
            self.offer(market);
        }
    }

    fn offer(&mut self, market: &Market) {
        let (records, lowest) = (self.nodes.records(), self.offered_from);
        let Agenda { requests, elsewhere, tasks, .. } = &mut self.agenda;
        let level = |request: &Request| tasks[request.slot.task()].level - 1;
        // The oldest requests are the largest, and the farthest from its own work.
        let lowest = if requests.len() > WIDTH { 0 } else { lowest };
        let suitable = |request: &Request| {
            level(request) >= lowest && records.result(request.job) == Entry::UNKNOWN
        };
        let found = requests.iter().filter(|request| suitable(request)).take(2 * WIDTH).count();
        let mut count = found / 2;
        if count == 0 {
            return;
        }
        let mut offers = lock(&market.offers);
        elsewhere.reserve(count + 2 * WIDTH);
        requests.retain(|request| {
            let given = count > 0 && suitable(&request);
            if given {
                count -= 1;
                elsewhere.push(request);
                offers.push(Offer { job: request.job, level: level(&request) });
            }
            !given
        });
        market.offered.store(true, Relaxed);
    }

    /// Takes up its share of the offers, if there are any.
    pub fn shop(&mut self, market: &Market) {
        if market.offered.load(Relaxed) {
            let mut offers = lock(&market.offers);
            let share = offers.len().div_ceil(market.idle.load(Relaxed).max(1));
            self.accept(&mut offers, share);
            market.offered.store(!offers.is_empty(), Relaxed);
        }
    }

    /// Collects the results that other threads have found for it.
    pub fn poll(&mut self) {
        let Agenda { elsewhere, tasks, .. } = &mut self.agenda;
        let (records, mut tasks) = (self.nodes.records(), tasks.in_use());
        elsewhere.retain(|Request { job, slot }| {
            let result = records.result(job);
            if result.is_known() {
                tasks.fill(slot, result.id());
            }
            !result.is_known()
        });
    }
}
