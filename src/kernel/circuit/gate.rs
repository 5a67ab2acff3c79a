//! Two-input gates, on anything made of bits.

/// Bitwise logic.
pub(super) trait Logic: Copy {
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
}

impl Logic for bool {
    fn and(self, other: Self) -> Self {
        self & other
    }

    fn or(self, other: Self) -> Self {
        self | other
    }

    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    fn and_not(self, other: Self) -> Self {
        self & !other
    }
}

/// A gate that gives 0 for two zeros. A rule without B0 needs no other kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gate {
    /// The right input alone.
    Right,
    And,
    Or,
    Xor,
    /// The left input and not the right.
    AndNot,
    /// The right input and not the left.
    NotAnd,
}

impl Gate {
    pub(super) const ALL: [Self; 6] =
        [Self::Right, Self::And, Self::Or, Self::Xor, Self::AndNot, Self::NotAnd];

    #[inline(always)]
    pub(super) fn apply<L: Logic>(self, left: L, right: L) -> L {
        match self {
            Self::Right => right,
            Self::And => left.and(right),
            Self::Or => left.or(right),
            Self::Xor => left.xor(right),
            Self::AndNot => left.and_not(right),
            Self::NotAnd => right.and_not(left),
        }
    }
}
