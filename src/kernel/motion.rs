//! Recognizing gliders and spaceships by how the cells of a block move under Life.

use std::array;

use super::{Backend, Block, Job, Law, Leaf, Vector};

/// How far the ships of Life go in four generations. Direction `i + 4` is opposite to `i`, and
/// `i % 4` is their *axis*.
const VELOCITIES: [(i32, i32); 8] =
    [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)];

/// For each axis, the weights of x and y in a coordinate that runs across it.
const ACROSS: [(i32, i32); 4] = [(1, -1), (1, 0), (1, 1), (0, 1)];

/// For each axis, how far apart across it two sets of cells must be to stay out of each other's way
/// for four generations. Each spreads by 3 at most before the last of them, and cells with a
/// common neighbour are at most 2 apart, or 4 along a diagonal.
const CLEARANCE: [i32; 4] = [11, 9, 11, 9];

/// A lane is 8 wide, and there are 32 before they repeat.
const LANE_BITS: u32 = 3;

const SIDE: usize = 2 * Leaf::SIDE;

/// What is known of a square whose cells all travel together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    /// A bit for each direction in which four generations merely shift the square, everywhere but
    /// in a border of four cells, where the outside has a say.
    directions: u8,
    /// For each axis that has a direction, the lanes taken by the cells and their clearance.
    lanes: [u32; 4],
}

impl Motion {
    pub(crate) const EMPTY: Self = Self { directions: u8::MAX, lanes: [0; 4] };
    pub(crate) const MIXED: Self = Self { directions: 0, lanes: [0; 4] };

    pub(crate) fn of_block(backend: Backend, block: Block) -> Self {
        let now = rows(block);
        let later = backend.run(FourGenerations(&now));
        let mut motion = Self::MIXED;
        for (direction, (dx, dy)) in VELOCITIES.into_iter().enumerate() {
            let moved = |y: usize| (now[(y as i32 - dy) as usize] << 2) >> (2 - dx);
            let interior = (1 << (SIDE - 4)) - (1 << 4);
            if (4..SIDE - 4).all(|y| (later[y - 4] ^ moved(y)) & interior == 0) {
                motion.directions |= 1 << direction;
                motion.lanes[direction % 4] = lanes(&now, direction % 4);
            }
        }
        motion
    }

    pub(crate) fn is_mixed(self) -> bool {
        self.directions == 0
    }

    /// The bit of its one direction, no bit if it holds too little to tell, or `None` if mixed.
    pub(crate) fn heading(self) -> Option<u8> {
        (!self.is_mixed()).then_some(if self.directions.is_power_of_two() {
            self.directions
        } else {
            0
        })
    }

    /// Whether it belongs in the second of StreamLife's layers.
    pub(crate) fn goes_backward(self) -> bool {
        self.directions >> 4 != 0
    }

    fn axes(self) -> u8 {
        (self.directions | self.directions >> 4) & 0xf
    }

    /// The motion of this together with that of a square of `level`, which is `x` and `y` halves of
    /// its side further on.
    pub(crate) fn including(self, part: Self, level: u32, x: usize, y: usize) -> Self {
        let half = 1i32.checked_shl(level - 1 - LANE_BITS).unwrap_or(0) % 32;
        let mut whole = Self { directions: self.directions & part.directions, lanes: [0; 4] };
        for (axis, (by_x, by_y)) in ACROSS.into_iter().enumerate() {
            if whole.axes() >> axis & 1 == 1 {
                let offset = half * (by_x * x as i32 + by_y * y as i32);
                whole.lanes[axis] = self.lanes[axis] | part.lanes[axis].rotate_left(offset as u32);
            }
        }
        whole
    }

    /// Whether two layers of one square keep to separate lanes of one axis, and so never meet.
    pub(crate) fn passes(self, other: Self) -> bool {
        let axes = self.axes() & other.axes();
        (0..4).any(|axis| axes >> axis & 1 == 1 && self.lanes[axis] & other.lanes[axis] == 0)
    }

    /// Its bits as a leaf, which a store can keep. [`MIXED`](Self::MIXED) is the empty one.
    pub(crate) fn pack(self) -> Leaf {
        Leaf(array::from_fn(|i| match i {
            0..8 => (self.lanes[i / 2] >> (16 * (i % 2))) as u16,
            8 => self.directions.into(),
            _ => 0,
        }))
    }

    pub(crate) fn unpack(Leaf(bits): Leaf) -> Self {
        let lanes = array::from_fn(|i| u32::from(bits[2 * i]) | u32::from(bits[2 * i + 1]) << 16);
        Self { directions: bits[8] as u8, lanes }
    }
}

fn rows([nw, ne, sw, se]: Block) -> [u64; SIDE] {
    array::from_fn(|y| {
        let (west, east) = if y < Leaf::SIDE { (nw, ne) } else { (sw, se) };
        u64::from(west.0[y % Leaf::SIDE]) | u64::from(east.0[y % Leaf::SIDE]) << Leaf::SIDE
    })
}

fn lanes(rows: &[u64; SIDE], axis: usize) -> u32 {
    let (by_x, by_y) = ACROSS[axis];
    let mut lanes = 0u32;
    for (y, mut row) in rows.iter().copied().enumerate() {
        while row != 0 {
            let across = by_x * row.trailing_zeros() as i32 + by_y * y as i32;
            for lane in across >> LANE_BITS..=(across + CLEARANCE[axis] - 1) >> LANE_BITS {
                lanes |= 1u32.rotate_left(lane as u32);
            }
            row &= row - 1;
        }
    }
    lanes
}

/// Gives rows 4 onward, four generations later.
struct FourGenerations<'a>(&'a [u64; SIDE]);

impl Job for FourGenerations<'_> {
    type Output = [u64; SIDE - 8];

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        // The band of six rows in each of the first four lanes needs four more above and below.
        const BAND: usize = (SIDE - 8) / 4;
        let mut words = [0; 8];
        let mut strip = [V::splat(0); BAND + 8];
        for (y, row) in strip.iter_mut().enumerate() {
            (0..4).for_each(|lane| words[lane] = self.0[BAND * lane + y]);
            *row = V::load(&words);
        }
        Law::Life.advance(&mut strip, 4, false);
        let mut later = [0; SIDE - 8];
        for (y, row) in strip[..BAND].iter().enumerate() {
            row.store(&mut words);
            (0..4).for_each(|lane| later[BAND * lane + y] = words[lane]);
        }
        later
    }
}

/// The cells of `after`, the block's centre eight generations on, that seem to travel backward.
/// It is a guess, which decides only how fast StreamLife runs.
pub(crate) fn going_backward(before: Block, after: &Leaf) -> Leaf {
    let travelling = |(dx, dy): (i32, i32)| -> [u16; Leaf::SIDE] {
        let half = Leaf::SIDE as i32 / 2;
        let moved = Leaf::window(before, (half - 2 * dx) as usize, (half - 2 * dy) as usize);
        // A cell counts only if the shift also explains all within two cells of it.
        let mut wrong = [0; Leaf::SIDE + 4];
        for y in 0..Leaf::SIDE {
            let row = moved.0[y] ^ after.0[y];
            wrong[y + 2] = row | row << 1 | row << 2 | row >> 1 | row >> 2;
        }
        array::from_fn(|y| after.0[y] & !wrong[y..y + 5].iter().fold(0, |all, row| all | row))
    };
    let any = |velocities: &[(i32, i32)]| {
        velocities
            .iter()
            .map(|&velocity| travelling(velocity))
            .fold([0; Leaf::SIDE], |all, cells| array::from_fn(|y| all[y] | cells[y]))
    };
    let backward = Leaf(any(&VELOCITIES[4..]));
    if backward.is_empty() {
        return backward;
    }
    let (forward, still) = (any(&VELOCITIES[..4]), travelling((0, 0)));
    Leaf(array::from_fn(|y| backward.0[y] & !forward[y] & !still[y]))
}
