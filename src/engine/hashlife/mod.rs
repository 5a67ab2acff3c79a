//! HashLife.
//!
//! The *result* of a node of level k is its centre, half as wide, 2^(k-2) generations on. Nothing
//! outside the node can reach the centre in that time, so the result is a function of the node, and
//! is kept in it. [`recursion`] finds a result from thirteen results of the level below.
//!
//! A plain recursion would spend its time waiting for one cache miss after another. Here each call
//! is a *task* that is set aside until its inputs are known. In each round a [`worker`] takes
//! whichever tasks are ready, of any level, and makes all their lookups together. So there is no
//! call stack to overflow, the tasks are the collector's roots, every round is a safe point, and
//! threads share work by passing each other nodes to compute ([`sharing`]).

mod admission;
mod agenda;
mod crew;
mod desk;
mod lookups;
mod motions;
mod queue;
mod recursion;
mod sharing;
mod span;
mod streams;
mod tasks;
mod worker;

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::Zero;

use super::Machine;
use crate::kernel::Law;
use crate::store::{Editor, Id, lock};
use crate::tree::{self, Tree};
use crate::{Control, Result, Rule};
use agenda::Agenda;
use crew::Crew;
use span::{Span, SpanNames};

/// What outlives one leap. Only the holder of the editor uses it.
#[derive(Default)]
pub(super) struct Memory {
    /// The rule that the store's results belong to.
    law: Option<std::sync::Arc<Law>>,
    names: SpanNames,
    agendas: Vec<Agenda>,
}

/// A request to advance a tree in one pass, on the unbounded plane whatever the rule's grid.
#[derive(Clone, Copy)]
pub(crate) struct Leap<'a> {
    pub machine: &'a Machine,
    pub rule: &'a Rule,
    pub generations: &'a BigUint,
    /// Whether the tree's generation is odd.
    pub odd: bool,
    pub control: &'a Control,
    /// When to give up.
    pub deadline: Option<Instant>,
    /// How long it is expected to take, in seconds, for the progress report.
    pub expected: f64,
}

/// How a leap ended.
pub(crate) enum Landing<T = Tree> {
    Arrived(T),
    /// The deadline passed. The results so far are kept, and the highest is of this level.
    Late {
        highest_level: u32,
    },
}

impl<T> Landing<T> {
    pub(crate) fn and_then<U>(self, finish: impl FnOnce(T) -> Result<U>) -> Result<Landing<U>> {
        Ok(match self {
            Self::Arrived(result) => Landing::Arrived(finish(result)?),
            Self::Late { highest_level } => Landing::Late { highest_level },
        })
    }
}

impl Leap<'_> {
    pub(crate) fn advance(self, editor: &mut Editor, tree: Tree) -> Result<Landing> {
        if self.generations.is_zero() || tree.root.is_empty() {
            return Ok(Landing::Arrived(tree));
        }
        // Results are for even generations, so a blinking rule first takes one step by itself.
        let odd = self.odd && self.rule.alternates();
        if odd && self.generations.bits() > 1 {
            return match (Leap { generations: &1u8.into(), ..self }).advance(editor, tree)? {
                Landing::Arrived(even) => {
                    let generations = &(self.generations - 1u8);
                    Leap { generations, odd: false, ..self }.advance(editor, even)
                }
                late => Ok(late),
            };
        }
        let Tree { root, level } = tree.raised(editor, self.level_for(tree)?)?;
        let job =
            |editor: &mut Editor, span: &Span| editor.intern(span.partial(root, level).into());
        let landing = Self { odd, ..self }.solve(editor, level, job)?;
        landing.and_then(|root| Tree { root, level: level - 1 }.lowered(editor))
    }

    /// The same for StreamLife's two layers.
    pub(crate) fn advance_layers(
        self,
        editor: &mut Editor,
        [a, b]: [Tree; 2],
    ) -> Result<Landing<[Tree; 2]>> {
        if a.root.is_empty() && b.root.is_empty() {
            return Ok(Landing::Arrived([a, b]));
        }
        editor.allow_notes()?;
        let level = self.level_for(a)?.max(self.level_for(b)?);
        let pair = [a.raised(editor, level)?.root, b.raised(editor, level)?.root];
        let job = |editor: &mut Editor, span: &Span| editor.intern(span.partial_pair(pair, level));
        (Self { odd: false, ..self }).solve(editor, level, job)?.and_then(|pair| {
            let [a, b] = streams::layers(editor.nodes().records(), pair)
                .map(|root| Tree { root, level: level - 1 });
            Ok([a.lowered(editor)?, b.lowered(editor)?])
        })
    }

    /// A level whose result holds everything that the tree can become: the tree is within the
    /// middle quarter, and the generations are at most the eighth that lies around that.
    fn level_for(&self, tree: Tree) -> Result<u32> {
        let span_level = (self.generations - 1u8).bits();
        tree::check_level(span_level)?;
        Ok((tree.level + 2).max(span_level as u32 + 3))
    }

    /// Finds the result of the record that `job` makes.
    fn solve(
        &self,
        editor: &mut Editor,
        level: u32,
        job: impl FnOnce(&mut Editor, &Span) -> Result<Id>,
    ) -> Result<Landing<Id>> {
        let law = self.machine.law(self.rule);
        let Memory { law: results_law, names, agendas } = &mut *lock(&self.machine.hashlife);
        if results_law.replace(law.clone()).is_some_and(|old| !std::sync::Arc::ptr_eq(&old, &law)) {
            editor.forget_results();
        }
        let span = Span::new(self.generations, self.odd, names);
        let job = job(editor, &span)?;
        Crew::new(self, &law, &span, job, level, editor.nodes()).solve(editor, agendas)
    }
}
