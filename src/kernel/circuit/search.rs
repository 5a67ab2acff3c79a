//! Finds a short formula of features that gives a rule's table.
//!
//! A case is a combination of features that some block has; all others are free to give anything.
//! The search settles some of the cases with one term, or splits them on a feature, and goes on
//! with what is left. It prefers the moves that leave the least information to encode.

use std::sync::LazyLock;

use super::gate::{Gate, Logic};

/// One feature (`Gate::Right`), or two joined by a gate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub(super) gate: Gate,
    pub(super) left: u8,
    pub(super) right: u8,
}

impl Term {
    fn cost(self) -> u32 {
        if self.gate == Gate::Right { 2 } else { 3 }
    }
}

/// A formula that is 0 when every feature is.
#[derive(Debug)]
pub(super) enum Formula {
    Term(Term),
    Join(Box<Formula>, Gate, Term),
    /// `low` where the feature is 0. Elsewhere `high`, or its complement.
    Select {
        feature: u8,
        low: Box<Formula>,
        high: Box<Formula>,
        invert_high: bool,
    },
}

const SELECT_COST: u32 = 7;

impl Formula {
    /// The time it takes to run, in units of about a third of a cycle for each vector.
    pub(super) fn cost(&self) -> u32 {
        match self {
            Self::Term(term) => term.cost(),
            Self::Join(rest, _, term) => rest.cost() + term.cost(),
            Self::Select { low, high, .. } => low.cost() + high.cost() + SELECT_COST,
        }
    }
}

/// A formula that gives each case its value. A case is its features, as bits; the cases are distinct,
/// and the first is the empty block, which stays dead. It uses only the features in `usable`.
/// A `thorough` search takes about ten times as long.
pub(super) fn formula(cases: &[(u32, bool)], usable: u32, thorough: bool) -> Formula {
    let breadth = |moves| if thorough { moves } else { 1 };
    match cases.len() {
        0..=32 => Search::<1>::run(cases, usable, breadth(12)),
        33..=128 => Search::<2>::run(cases, usable, breadth(3)),
        _ => Search::<8>::run(cases, usable, 1),
    }
}

/// A set of cases.
#[derive(Clone, Copy, PartialEq)]
struct Set<const N: usize>([u64; N]);

impl<const N: usize> Set<N> {
    fn of(members: impl Iterator<Item = bool>) -> Self {
        let mut words = [0; N];
        members
            .enumerate()
            .for_each(|(case, member)| words[case / 64] |= u64::from(member) << (case % 64));
        Self(words)
    }

    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }

    fn is_empty(self) -> bool {
        self.0 == [0; N]
    }

    fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

impl<const N: usize> Logic for Set<N> {
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    fn and_not(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

/// The cases that must give 1, and those that must give 0.
#[derive(Clone, Copy)]
struct Goal<const N: usize> {
    on: Set<N>,
    off: Set<N>,
}

impl<const N: usize> Goal<N> {
    /// The cases in which a term with the given `ones` has the value `level`.
    fn part(self, ones: Set<N>, level: bool) -> Self {
        let gate = if level { Gate::And } else { Gate::AndNot };
        Self { on: gate.apply(self.on, ones), off: gate.apply(self.off, ones) }
    }

    fn flipped(self, ones: Set<N>) -> Self {
        let flips = self.on.or(self.off).and(ones);
        Self { on: self.on.xor(flips), off: self.off.xor(flips) }
    }

    /// The value that all the cases have, if they agree.
    fn constant(self) -> Option<bool> {
        (self.on.is_empty() || self.off.is_empty()).then(|| !self.on.is_empty())
    }

    /// The bits it takes to say which of the cases are on.
    fn information(self) -> f32 {
        static LOG_FACTORIAL: LazyLock<[f32; 513]> = LazyLock::new(|| {
            let mut logs = [0.0; 513];
            (1..logs.len()).for_each(|n| logs[n] = logs[n - 1] + (n as f32).log2());
            logs
        });
        let (logs, on, off) = (&*LOG_FACTORIAL, self.on.len(), self.off.len());
        logs[on + off] - logs[on] - logs[off]
    }
}

#[derive(Clone, Copy)]
enum Move {
    /// Wherever the term is at `level`, the answer is `value`.
    Settle {
        level: bool,
        value: bool,
    },
    Flip,
    Split,
}

/// A formula, and whether it is its complement that meets the goal.
type Answer = (Formula, bool);

struct Search<const N: usize> {
    /// Every term with the cases in which it is 1, the cheap ones first.
    terms: Vec<(Term, Set<N>)>,
}

impl<const N: usize> Search<N> {
    fn run(cases: &[(u32, bool)], usable: u32, breadth: usize) -> Formula {
        let features: Vec<_> = (0..32)
            .filter(|feature| usable >> feature & 1 == 1)
            .map(|feature| {
                (feature, Set::<N>::of(cases.iter().map(|case| case.0 >> feature & 1 == 1)))
            })
            .collect();
        let term = |gate: Gate, left: (u8, Set<N>), right: (u8, Set<N>)| {
            (Term { gate, left: left.0, right: right.0 }, gate.apply(left.1, right.1))
        };
        let mut terms: Vec<_> =
            features.iter().map(|&only| term(Gate::Right, only, only)).collect();
        terms.push(term(Gate::Xor, features[0], features[0]));
        for (place, &left) in features.iter().enumerate() {
            for &right in &features[..place] {
                terms.extend(Gate::ALL[1..].iter().map(|&gate| term(gate, left, right)));
            }
        }
        let with_value = |value| Set::of(cases.iter().map(|case| case.1 == value));
        Self { terms }.solve(Goal { on: with_value(true), off: with_value(false) }, breadth).0
    }

    /// Tries the `breadth` most promising moves, each with a greedy finish, and takes the best.
    fn solve(&self, goal: Goal<N>, breadth: usize) -> Answer {
        if let Some(answer) = self.single_term(goal) {
            return answer;
        }
        let finish = |(_, term, step)| (self.make(goal, term, step, 1), term, step);
        let (greedy, ..) = self
            .promising_moves(goal, 1)
            .pop()
            .map(finish)
            .expect("distinct cases differ in a feature, which settles or splits them");
        if breadth == 1 {
            return greedy;
        }
        let tried = self.promising_moves(goal, breadth).into_iter().map(finish);
        match tried.min_by_key(|(answer, ..)| answer.0.cost()) {
            Some((best, term, step)) if best.0.cost() <= greedy.0.cost() => {
                self.make(goal, term, step, breadth)
            }
            _ => greedy,
        }
    }

    fn single_term(&self, goal: Goal<N>) -> Option<Answer> {
        let cases = goal.on.or(goal.off);
        let found =
            self.terms.iter().find(|(_, ones)| [goal.on, goal.off].contains(&ones.and(cases)));
        found.map(|&(term, ones)| (Formula::Term(term), ones.and(cases) != goal.on))
    }

    /// Moves with their promise and the index of their term, best first.
    fn promising_moves(&self, goal: Goal<N>, breadth: usize) -> Vec<(f32, usize, Move)> {
        /// The bits that a unit of cost usually buys.
        const RATE: f32 = 1.5;
        let before = goal.information();
        let mut best: Vec<(f32, usize, Move)> = Vec::with_capacity(breadth + 1);
        for (index, &(term, ones)) in self.terms.iter().enumerate() {
            let mut offer = |step, after: f32, cost: u32| {
                let promise = before - after - RATE * cost as f32;
                let place = best.partition_point(|other| other.0 >= promise);
                if place < breadth {
                    best.insert(place, (promise, index, step));
                    best.truncate(breadth);
                }
            };
            let (low, high) = (goal.part(ones, false), goal.part(ones, true));
            if low.on.or(low.off).is_empty() || high.on.or(high.off).is_empty() {
                continue;
            }
            match (low.constant(), high.constant()) {
                (Some(value), _) => {
                    offer(Move::Settle { level: false, value }, high.information(), term.cost())
                }
                (_, Some(value)) => {
                    offer(Move::Settle { level: true, value }, low.information(), term.cost())
                }
                _ if term.gate == Gate::Right => {
                    offer(Move::Split, low.information() + high.information(), SPLIT);
                }
                _ => {}
            }
            if term.gate == Gate::Right || N == 1 {
                // A greedy search must make progress. A broad one goes on only if its cost falls.
                let after = goal.flipped(ones).information();
                if after < before - 0.01 || breadth > 1 {
                    offer(Move::Flip, after, term.cost());
                }
            }
        }
        best
    }

    fn make(&self, goal: Goal<N>, term: usize, step: Move, breadth: usize) -> Answer {
        let (term, ones) = self.terms[term];
        match step {
            Move::Settle { level, value } => {
                let (rest, inverted) = self.solve(goal.part(ones, !level), breadth);
                let gate = match (level, value != inverted) {
                    (true, true) => Gate::Or,
                    (true, false) => Gate::AndNot,
                    (false, true) => Gate::NotAnd,
                    (false, false) => Gate::And,
                };
                (Formula::Join(rest.into(), gate, term), if level { inverted } else { value })
            }
            Move::Flip => {
                let (rest, inverted) = self.solve(goal.flipped(ones), breadth);
                (Formula::Join(rest.into(), Gate::Xor, term), inverted)
            }
            Move::Split => {
                let (low, inverted) = self.solve(goal.part(ones, false), breadth);
                let (high, high_inverted) = self.solve(goal.part(ones, true), breadth);
                let (low, high, invert_high) = (low.into(), high.into(), high_inverted != inverted);
                (Formula::Select { feature: term.right, low, high, invert_high }, inverted)
            }
        }
    }
}

/// What a split is charged when moves are ranked. It is less than its cost, because smaller goals are
/// easier to settle.
const SPLIT: u32 = 3;
