//! One thread's rounds: take the tasks that can go on, then make all their lookups together.

use std::ops::{Deref, DerefMut};

use super::agenda::{Agenda, RESUMED, WIDTH};
use super::crew::Crew;
use super::span::Span;
use super::tasks::Next;
use crate::kernel::{Block, Leaf};
use crate::store::{Interner, Nodes};
use crate::tree::Tree;

pub(super) struct Worker<'a> {
    pub agenda: Agenda,
    pub nodes: &'a Nodes,
    pub span: &'a Span,
    pub crew: &'a Crew<'a>,
    pub interner: Interner<'a>,
    /// Its place in the crew.
    pub number: u32,
    /// The lowest level of the jobs that it gives away.
    pub offered_from: u32,
}

impl Deref for Worker<'_> {
    type Target = Agenda;

    #[inline(always)]
    fn deref(&self) -> &Agenda {
        &self.agenda
    }
}

impl DerefMut for Worker<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Agenda {
        &mut self.agenda
    }
}

impl Worker<'_> {
    #[inline(always)]
    pub fn round(&mut self) {
        self.tally.rounds += 1;
        self.send_lookups();
        self.continue_tasks();
        if !self.rare.is_empty() {
            self.continue_rare_tasks();
        }
        self.step_blocks();
        self.aim_lookups();
        self.receive_lookups();
        if self.interner.is_shared() {
            self.share(&self.crew.market);
        }
        self.admit_requests();
    }

    #[inline(never)]
    fn continue_tasks(&mut self) {
        let (mut desk, opened, rare) = self.desk_and_queues();
        for _ in 0..RESUMED {
            let Some(task) = desk.tasks.ready.pop() else { break };
            match desk.tasks[task].next {
                Next::Regroup => desk.regroup(task),
                Next::Join => desk.join(task),
                _ => rare.push(task),
            }
        }
        while let Some(task) = opened.pop() {
            desk.split(task, desk.tasks[task].job, Next::Regroup);
        }
    }

    #[inline(never)]
    fn continue_rare_tasks(&mut self) {
        let (span, nodes) = (self.span, self.nodes);
        self.prefetch_pairs();
        while let Some(task) = self.rare.pop() {
            match self.tasks[task].next {
                Next::SplitPartly => self.desk().split_partly(task, span, nodes),
                Next::RegroupPartly => self.desk().regroup_partly(task, span, nodes),
                Next::BeginPair => self.begin_pair(task, false),
                Next::BeginPairPartly => self.begin_pair(task, true),
                Next::RegroupPairs => self.regroup_pairs(task, false),
                Next::RegroupPairsPartly => self.regroup_pairs(task, true),
                Next::JoinPairs => self.join_pairs(task),
                Next::PairLayers => self.pair_layers(task),
                Next::SortLayers => self.sort_layers(task),
                Next::Free | Next::Regroup | Next::Join => unreachable!("these are not rare"),
            }
        }
    }

    /// Runs the kernel on full vectors, and on the rest if there is little else to do. It also does
    /// now and then regardless, or ever more tasks would come to wait for those few blocks.
    #[inline(always)]
    fn step_blocks(&mut self) {
        let waiting = self.blocks[0].len() + self.blocks[1].len();
        let hurry = self.requests.len() + self.sent.len() + self.adding.len() < WIDTH
            || self.tally.rounds.is_multiple_of(8);
        if waiting >= if hurry { 1 } else { 8 } {
            self.run_kernel(hurry);
        }
    }

    #[inline(never)]
    fn run_kernel(&mut self, hurry: bool) {
        let (nodes, crew) = (self.nodes, self.crew);
        let backend = crew.leap.machine.backend;
        let Agenda { blocks, stepped, adding, tasks, .. } = &mut self.agenda;
        let partial = self.span.remainder(Tree::LOWEST) as usize;
        let steps = [(Leaf::SIDE / 2, false), (partial, self.span.odd)];
        for (waiting, (generations, odd)) in blocks.iter_mut().zip(steps) {
            let left = if hurry { 0 } else { waiting.len() % backend.lanes() };
            let taken = waiting.len() - left;
            for group in waiting[..taken].chunks(16) {
                let mut squares: [Block; 16] = [[&Leaf::EMPTY; 4]; 16];
                for (square, &task) in squares.iter_mut().zip(group) {
                    let key = nodes.key(tasks[task].job);
                    let key =
                        key.question().map_or(key, |question| nodes.key(question.subjects[0]));
                    *square = nodes.block(key.children());
                }
                stepped.clear();
                backend.advance_blocks(
                    crew.law,
                    &squares[..group.len()],
                    generations,
                    odd,
                    stepped,
                );
                for (&task, &centre) in group.iter().zip(&*stepped) {
                    adding.stepped.add(centre, task);
                }
            }
            waiting.drop_oldest(taken);
        }
    }
}
