//! A window as a plain array of bits, stepped one generation at a time.
//!
//! Two arrays take turns, so a tile's new cells overwrite those of two generations before. Where
//! nothing near a tile differs from two generations before, it already holds its next state and sleeps.
//! That skips empty space, still lifes and blinkers, and suits rules whose tables alternate.

use std::mem;

use num_bigint::BigInt;

use super::seams::Seams;
use super::tiles::TileSet;
use super::window::{TILE_ROWS, WORD_CELLS, Window};
use crate::kernel::{Backend, Job, Law, Leaf, Vector};
use crate::store::{Editor, Reservation, Store};
use crate::tree::{self, Tree};
use crate::{Control, Grid, Point, Result};

pub(super) struct Board {
    window: Window,
    seams: Seams,
    masks: Vec<u64>,
    cells: Vec<u64>,
    previous: Vec<u64>,
    /// The tiles to step next.
    awake: TileSet,
    stepping: Vec<u32>,
    /// The generations since it was made.
    age: u64,
    odd: bool,
    outgrown: bool,
    /// Brent's cycle detection: the cells at the latest age that was a power of two.
    saved: Vec<u64>,
    /// A word that has differed from the saved one, and so probably still does.
    telltale: usize,
    period: Option<u64>,
    _memory: Reservation,
}

impl Board {
    /// The cells of `tree`, which are of an `odd` or an even generation, if memory allows.
    pub fn new(
        store: &Store,
        tree: Tree,
        window: Window,
        grid: Option<&Grid>,
        odd: bool,
    ) -> Option<Self> {
        let bytes = 8 * (3 * window.words() + window.stride() + window.tiles());
        let most = bytes as u64 + Seams::most_bytes(&window, grid);
        // The cells must fit again as a tree.
        let (.., cap) = store.nodes().memory();
        let mut memory = (most <= cap / 2).then(|| store.reserve(most).ok())??;
        let seams = Seams::new(&window, grid);
        memory.resize((bytes + seams.bytes_kept()) as u64).ok()?;
        let mut board = Self {
            seams,
            masks: window.masks(),
            cells: vec![0; window.words()],
            previous: vec![0; window.words()],
            awake: TileSet::empty(&window),
            stepping: Vec::new(),
            age: 0,
            odd,
            outgrown: false,
            saved: Vec::new(),
            telltale: 0,
            period: None,
            _memory: memory,
            window,
        };
        let rect = board.window.rect.clone();
        tree::for_each_leaf(store.nodes(), tree, &rect, |x, y, leaf| board.add_leaf(x, y, leaf));
        for tile in 0..board.window.tiles() {
            board.seams.refresh(tile, &mut board.cells, &mut board.awake);
        }
        Some(board)
    }

    fn add_leaf(&mut self, x: i64, y: i64, leaf: &Leaf) {
        let skipped = (-x).max(0);
        for (y, row) in (y..).zip(leaf.0).filter(|&(_, row)| row != 0) {
            let (word, bit) = self.window.locate(x + skipped, y);
            let row = u64::from(row) >> skipped;
            self.cells[word] |= row << bit & CELL_BITS;
            self.cells[word + 1] |= row >> (WORD_CELLS as u32 + 1 - bit) << 1;
        }
        let side = Leaf::SIDE as i64;
        let (first, last) =
            (self.window.tile_near(x - 1, y - 1), self.window.tile_near(x + side, y + side));
        self.awake.insert_block(first, last);
    }

    /// The leaf whose corner is at (`x`, `y`) of the window.
    fn leaf(&self, x: i64, y: i64) -> Leaf {
        let skipped = (-x).max(0);
        let inside = (1u64 << (self.window.width as i64 - x).min(Leaf::SIDE as i64)) - 1;
        Leaf(std::array::from_fn(|row| {
            if !self.window.contains(x + skipped, y + row as i64) {
                return 0;
            }
            let (word, bit) = self.window.locate(x + skipped, y + row as i64);
            let cells = self.cells[word] >> bit
                | self.cells[word + 1] >> 1 << (WORD_CELLS as u32 + 1 - bit);
            (cells << skipped & inside) as u16
        }))
    }

    pub fn tree(&self, editor: &mut Editor, control: &Control) -> Result<Tree> {
        // Build it near the origin, in step with the leaves' grid, and then move it by whole leaves.
        let Point { x, y } = self.window.rect.corner();
        let split = |place: BigInt| match i32::try_from(&place) {
            Ok(near) => (i64::from(near), BigInt::ZERO),
            Err(_) => {
                let far = &place >> 32 << 32;
                (i64::try_from(place - &far).unwrap_or(0), far)
            }
        };
        let ((left, far_x), (top, far_y)) = (split(x), split(y - 1));
        let (right, bottom) =
            (left + self.window.width as i64 - 1, top + self.window.height as i64 - 1);
        let leaf_of = |x: i64, y: i64| (x >> Leaf::LEVEL, y >> Leaf::LEVEL);
        let near = tree::from_fn(editor, leaf_of(left, top), leaf_of(right, bottom), |i, j| {
            control.check()?;
            Ok(self.leaf((i << Leaf::LEVEL) - left, (j << Leaf::LEVEL) - top))
        })?;
        tree::shift(editor, near, &Point { x: far_x, y: far_y })
    }

    pub fn is_whole_grid_within(&self, words: usize) -> bool {
        self.window.is_closed() && self.window.words() <= words
    }

    /// Whether the pattern has come so near to an open side that the board can go no further.
    pub fn is_outgrown(&self) -> bool {
        self.outgrown
    }

    /// An even number of generations after which the cells come back, once one is known.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// Advances by up to `most` generations, and says how many. It stops early when it is outgrown,
    /// when it finds its period, and after a millisecond or so.
    pub fn advance(&mut self, backend: Backend, law: &Law, most: u64) -> u64 {
        const TILES_A_CALL: usize = 10_000;
        let (start, period) = (self.age, self.period);
        let mut work = 0;
        while self.age - start < most
            && work < TILES_A_CALL
            && !self.outgrown
            && self.period == period
        {
            self.awake.drain_into(&mut self.stepping);
            work += self.stepping.len() + 1 + self.window.tiles() / 4096;
            if self.age == 0 {
                self.wake_for_second_step();
            }
            backend.run(StepTiles { board: self, law });
            mem::swap(&mut self.cells, &mut self.previous);
            for &tile in &self.stepping {
                self.seams.refresh(tile as usize, &mut self.cells, &mut self.awake);
            }
            (self.age, self.odd) = (self.age + 1, !self.odd);
            if self.period.is_none() && self.age.is_multiple_of(2) {
                self.period = self.find_period();
            }
        }
        self.age - start
    }

    /// The first step overwrites an empty array, not a generation, so no change proves nothing.
    fn wake_for_second_step(&mut self) {
        for &tile in &self.stepping {
            let across = self.window.tiles_across;
            let place = (tile as usize % across, tile as usize / across);
            self.awake.insert_block(place, place);
        }
    }

    fn find_period(&mut self) -> Option<u64> {
        /// Copying the board costs more than its first generations may.
        const FIRST_SAVED: u64 = 64;
        if self.awake.is_empty() {
            return Some(2);
        }
        if self.age > FIRST_SAVED {
            let mut words = (self.telltale..self.cells.len()).chain(0..self.telltale);
            match words.find(|&word| self.cells[word] != self.saved[word]) {
                Some(word) => self.telltale = word,
                None => return Some(self.age - (1 << (self.age - 1).ilog2())),
            }
        }
        if self.age >= FIRST_SAVED && self.age.is_power_of_two() {
            self.saved.clone_from(&self.cells);
        }
        None
    }
}

/// The bits of a word that hold cells.
const CELL_BITS: u64 = ((1 << WORD_CELLS) - 1) << 1;

/// Writes the next generation of the tiles in `stepping` over `previous`, and keeps those that change.
struct StepTiles<'a> {
    board: &'a mut Board,
    law: &'a Law,
}

impl Job for StepTiles<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Board { window, masks, cells, previous, awake, stepping, odd, outgrown, .. } =
            self.board;
        let (stride, across) = (window.stride(), window.tiles_across as u32);
        let mut strip = [V::splat(0); TILE_ROWS + 2];
        let mut changed = 0;
        for index in 0..stepping.len() {
            let tile = stepping[index];
            let (column, row) = ((tile % across) as usize, (tile / across) as usize);
            let rows = TILE_ROWS.min(window.height - row * TILE_ROWS);
            let corner = row * TILE_ROWS * stride + column * V::WORDS;

            for (y, loaded) in strip[..rows + 2].iter_mut().enumerate() {
                let words = &cells[corner + y * stride..][..V::WORDS + 2];
                let (west, east) = (V::load(words), V::load(&words[2..]));
                *loaded = V::load(&words[1..])
                    | west.shr(WORD_CELLS as u32)
                    | east.shl(WORD_CELLS as u32);
            }
            self.law.step(&mut strip[..rows + 2], *odd);

            let inside = V::load(&masks[column * V::WORDS..]);
            let mut anywhere = V::splat(0);
            for (y, change) in strip[..rows].iter_mut().enumerate() {
                let words = &mut previous[corner + (y + 1) * stride + 1..][..V::WORDS];
                let old = V::load(words);
                *change = (*change ^ old) & inside;
                (old ^ *change).store(words);
                anywhere = anywhere | *change;
            }

            let anywhere = words_of(anywhere);
            if anywhere != [0; 8] {
                let west = column > 0 && anywhere[0] & 2 != 0;
                let east =
                    column + 1 < window.tiles_across && anywhere[V::WORDS - 1] >> WORD_CELLS != 0;
                let north = row > 0 && words_of(strip[0]) != [0; 8];
                let south = row + 1 < window.tiles_down && words_of(strip[rows - 1]) != [0; 8];
                awake.insert_block(
                    (column - usize::from(west), row - usize::from(north)),
                    (column + usize::from(east), row + usize::from(south)),
                );
                *outgrown |= window.is_frontier(column, row);
                stepping[changed] = tile;
                changed += 1;
            }
        }
        stepping.truncate(changed);
    }
}

#[inline(always)]
fn words_of<V: Vector>(vector: V) -> [u64; 8] {
    let mut words = [0; 8];
    vector.store(&mut words);
    words
}
