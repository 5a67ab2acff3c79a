//! The compiled front ends: facts about a 3x3 block that rules are short formulas of.
//!
//! Every feature is 0 for the empty block. The same code runs on vectors and, to tell the search
//! what the features mean, on single cells.

use super::gate::Logic;

/// A row of a block, with the sums that the three blocks it belongs to can share.
#[derive(Clone, Copy)]
pub(super) struct Row<L> {
    cells: [L; 3],
    sides: (L, L),
    all: (L, L),
}

impl<L: Logic> Row<L> {
    #[inline(always)]
    pub(super) fn new(west: L, centre: L, east: L) -> Self {
        Self { cells: [west, centre, east], sides: add2(west, east), all: add3(west, east, centre) }
    }
}

/// Features that are cheapest to compute together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    /// The bits of the count of all eight neighbours.
    Moore,
    /// The bits of the count of the six hexagonal neighbours.
    Hexagonal,
    /// The bits of the count of the four edge neighbours, and whether they are lopsided.
    Edges,
    /// The same for the four corner neighbours.
    Corners,
    /// Whether a live corner lies between live edges, and whether corners touch edges an odd number of times.
    CornerContacts,
    /// Whether a live edge lies between live corners, and whether one lies between dead ones.
    EdgeContacts,
    /// The eight neighbours themselves.
    Cells,
}

/// The centre cell is feature 0, and belongs to no group.
pub(super) const CENTRE: usize = 0;
pub(super) const FEATURES: usize = 28;

impl Group {
    pub(super) const ALL: [Self; 7] = [
        Self::Moore,
        Self::Hexagonal,
        Self::Edges,
        Self::Corners,
        Self::CornerContacts,
        Self::EdgeContacts,
        Self::Cells,
    ];

    /// The numbers of its features.
    #[inline(always)]
    pub(super) const fn features(self) -> std::ops::Range<usize> {
        match self {
            Self::Moore => 1..5,
            Self::Hexagonal => 5..8,
            Self::Edges => 8..12,
            Self::Corners => 12..16,
            Self::CornerContacts => 16..18,
            Self::EdgeContacts => 18..20,
            Self::Cells => 20..FEATURES,
        }
    }

    /// The time it takes, in the units of [`Formula::cost`](super::search::Formula::cost).
    pub(super) fn cost(self) -> u32 {
        match self {
            Self::Edges | Self::Corners => 10,
            Self::Hexagonal | Self::CornerContacts | Self::EdgeContacts => 13,
            Self::Moore => 16,
            Self::Cells => 20,
        }
    }

    /// Its features of a block, and then filler.
    #[inline(always)]
    pub(super) fn compute<L: Logic>(self, top: Row<L>, middle: Row<L>, bottom: Row<L>) -> [L; 8] {
        let ([nw, n, ne], [w, _, e], [sw, s, se]) = (top.cells, middle.cells, bottom.cells);
        let (corners, edges) = ([nw, ne, se, sw], [n, e, s, w]);
        let [a, b, c, d] = match self {
            Self::Moore => count([top.all, middle.sides, bottom.all]),
            Self::Hexagonal => count([add2(nw, n), middle.sides, add2(s, se)]),
            Self::Edges => ring(edges),
            Self::Corners => ring(corners),
            Self::CornerContacts => [flanked(corners, edges), odd_contacts(corners, edges), n, n],
            Self::EdgeContacts => {
                let corners = [ne, se, sw, nw];
                [flanked(edges, corners), alone(edges, corners), n, n]
            }
            Self::Cells => return [nw, n, ne, w, e, sw, s, se],
        };
        [a, b, c, d, n, n, n, n]
    }
}

/// The ones and the twos of a sum.
#[inline(always)]
fn add2<L: Logic>(a: L, b: L) -> (L, L) {
    (a.xor(b), a.and(b))
}

#[inline(always)]
fn add3<L: Logic>(a: L, b: L, c: L) -> (L, L) {
    let (odd, both) = add2(a, b);
    (odd.xor(c), both.or(odd.and(c)))
}

/// The four bits of the total of three two-bit sums.
#[inline(always)]
fn count<L: Logic>([top, middle, bottom]: [(L, L); 3]) -> [L; 4] {
    let (ones, carry) = add3(top.0, bottom.0, middle.0);
    let (pairs, quads) = add3(top.1, bottom.1, middle.1);
    let (twos, carry) = add2(pairs, carry);
    let (fours, eights) = add2(quads, carry);
    [ones, twos, fours, eights]
}

/// For four cells in a ring: the bits of their count, and whether any differs from the one opposite.
#[inline(always)]
fn ring<L: Logic>([a, b, c, d]: [L; 4]) -> [L; 4] {
    let ((one_of_ac, ac), (one_of_bd, bd)) = (add2(a, c), add2(b, d));
    let (ones, carry) = add2(one_of_ac, one_of_bd);
    [ones, ac.xor(bd).or(carry), ac.and(bd), one_of_ac.or(one_of_bd)]
}

/// In a ring of eight, whether any of `a` to `d` is alive between two live cells.
#[inline(always)]
fn flanked<L: Logic>([a, b, c, d]: [L; 4], [ab, bc, cd, da]: [L; 4]) -> L {
    ab.and(a.and(da).or(b.and(bc))).or(cd.and(c.and(bc).or(d.and(da))))
}

/// Whether any of them is alive between two dead cells.
#[inline(always)]
fn alone<L: Logic>([a, b, c, d]: [L; 4], [ab, bc, cd, da]: [L; 4]) -> L {
    let near_ab = a.and_not(da).or(b.and_not(bc)).and_not(ab);
    near_ab.or(c.and_not(bc).or(d.and_not(da)).and_not(cd))
}

/// Whether the ring has an odd number of live pairs side by side.
#[inline(always)]
fn odd_contacts<L: Logic>([a, b, c, d]: [L; 4], [ab, bc, cd, da]: [L; 4]) -> L {
    ab.and(a.xor(b)).xor(cd.and(c.xor(d))).xor(bc.and(b.xor(c))).xor(da.and(d.xor(a)))
}

/// All the features of the block `cells` of a rule's table, as bits.
pub(super) fn of_cells(cells: u16) -> u32 {
    let cell = |bit: u16| cells >> bit & 1 == 1;
    let [top, middle, bottom] =
        [6, 3, 0].map(|east| Row::new(cell(east + 2), cell(east + 1), cell(east)));
    let of_group = |group: Group| group.features().zip(group.compute(top, middle, bottom));
    let features = Group::ALL.into_iter().flat_map(of_group).chain([(CENTRE, middle.cells[1])]);
    features.map(|(feature, value)| u32::from(value) << feature).sum()
}
