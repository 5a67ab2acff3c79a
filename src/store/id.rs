//! What the 32-bit words in a record mean.
//!
//! | Word | Meaning |
//! |---|---|
//! | 0 | The empty node of every level |
//! | below `FIRST_LEAF` | A slot among the nodes |
//! | below `FIRST_MARK` | A slot among the leaves |
//! | the rest | No id: a result that is claimed or unknown, or the kind of a [`Question`] |

const FIRST_LEAF: u32 = 0xc000_0000;
const FIRST_MARK: u32 = 0xf000_0000;
pub(super) const MAX_NODES: usize = FIRST_LEAF as usize;
pub(super) const MAX_LEAVES: usize = (FIRST_MARK - FIRST_LEAF) as usize;

/// A node or a leaf. Equal cells at one level have equal ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

/// North-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

impl Id {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 >= FIRST_LEAF
    }

    #[inline(always)]
    pub(super) fn of_leaf(slot: u32) -> Self {
        Self(if slot == 0 { 0 } else { FIRST_LEAF | slot })
    }

    #[inline(always)]
    pub(super) fn leaf_slot(self) -> u32 {
        self.0 & !FIRST_LEAF
    }
}

/// Either an id, or a number that says who is finding it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Entry(pub(super) u32);

/// A number below [`Entry::CLAIMS`], whose meaning is the engine's.
pub(crate) type Claim = u32;

impl Entry {
    pub(crate) const UNKNOWN: Self = Self(u32::MAX);
    pub(crate) const CLAIMS: Claim = u32::MAX - FIRST_MARK;

    #[inline(always)]
    pub(crate) fn known(id: Id) -> Self {
        Self(id.0)
    }

    #[inline(always)]
    pub(crate) fn claimed(claim: Claim) -> Self {
        debug_assert!(claim < Self::CLAIMS);
        Self(FIRST_MARK | claim)
    }

    #[inline(always)]
    pub(crate) fn is_known(self) -> bool {
        self.0 < FIRST_MARK
    }

    /// The id in an entry that [`is_known`](Self::is_known).
    #[inline(always)]
    pub(crate) fn id(self) -> Id {
        debug_assert!(self.is_known());
        Id(self.0)
    }

    /// The claim in an entry that is not known: [`CLAIMS`](Self::CLAIMS) if there is none.
    #[inline(always)]
    pub(crate) fn claim(self) -> Claim {
        self.0 & !FIRST_MARK
    }
}

/// What a record among the nodes is found by: a node's children, or a [`Question`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Key(pub(super) [u32; 4]);

/// A memo's key that is not a node. It shares the nodes' table, cap and collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    /// The nodes that it is about. It is forgotten with them.
    pub subjects: [Id; 2],
    /// 60 bits whose meaning is the engine's.
    pub detail: u64,
}

impl From<Quad> for Key {
    #[inline(always)]
    fn from([nw, ne, sw, se]: Quad) -> Self {
        Self([nw.0, ne.0, sw.0, se.0])
    }
}

impl From<Question> for Key {
    #[inline(always)]
    fn from(Question { subjects: [a, b], detail }: Question) -> Self {
        debug_assert!(detail < 1 << 60);
        Self([a.0, b.0, detail as u32, FIRST_MARK | (detail >> 32) as u32])
    }
}

impl Key {
    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    #[inline(always)]
    pub(crate) fn question(self) -> Option<Question> {
        let [a, b, low, high] = self.0;
        let detail = u64::from(high & !FIRST_MARK) << 32 | u64::from(low);
        (high >= FIRST_MARK).then_some(Question { subjects: [Id(a), Id(b)], detail })
    }

    /// The children of a key that is no question.
    #[inline(always)]
    pub(crate) fn children(self) -> Quad {
        let [nw, ne, sw, se] = self.0;
        [Id(nw), Id(ne), Id(sw), Id(se)]
    }

    /// The ids that must live as long as this key does.
    #[inline(always)]
    pub(super) fn references(self) -> Quad {
        match self.question() {
            Some(Question { subjects: [a, b], .. }) => [a, b, Id::EMPTY, Id::EMPTY],
            None => self.children(),
        }
    }
}
