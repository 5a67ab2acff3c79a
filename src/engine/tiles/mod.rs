//! Brute force for chaos, where a memo would never hit.
//!
//! The plane is a sparse set of tiles, stepped eight generations at a time. A tile sleeps while
//! nothing that it reads has changed, so still lifes and oscillators of period 2, 4 or 8 are free.

mod passes;
mod shard;

use std::time::Instant;

use num_bigint::BigUint;

use super::{Machine, Step, Stepper};
use crate::kernel::{Leaf, Tile};
use crate::store::Reservation;
use crate::tree::{self, Rooted, Tree};
use crate::{Error, Result};
use passes::{Passes, exchange};
use shard::{Shard, owner};

/// Positions are machine words, with room to spare for any number of generations one by one.
const HIGHEST_LEVEL: u32 = 60;

pub(super) struct Tiles {
    shards: Vec<Shard>,
    /// The tiles that held cells when they were last dealt out.
    dealt: usize,
    /// The generations in the last pass, and whether it began on an odd one.
    last_pass: Option<(usize, bool)>,
    memory: Reservation,
}

impl Tiles {
    /// What a 64x64 square of cells can come to: it may touch four tiles and more.
    pub const BYTES_FOR_A_SQUARE: u64 = 4 * Shard::BYTES_FOR_A_TILE;

    /// The tree has cells in so many 64x64 `squares`.
    pub fn new(machine: &Machine, tree: Tree, squares: usize) -> Result<Self> {
        if tree.level > HIGHEST_LEVEL {
            return Err(Error::Limit("the pattern is too far out for tiles".into()));
        }
        let mut tiles = Self::blank(machine, 2 * squares)?;
        let (count, half) = (tiles.shards.len(), 1i64 << (tree.level - 1));
        let split = |position: i64| {
            let (leaf, leaves) = ((position - half) >> Leaf::LEVEL, Tile::LEAVES as i64);
            (leaf.div_euclid(leaves), leaf.rem_euclid(leaves) as usize)
        };
        tree::for_each_leaf(machine.store.nodes(), tree, &tree.square(), |x, y, leaf| {
            let ((column, x), (row, y)) = (split(x), split(y));
            tiles.shards[owner((column, row), count)].tile_mut((column, row)).add_leaf(x, y, leaf);
        });
        Ok(tiles)
    }

    fn blank(machine: &Machine, expected: usize) -> Result<Self> {
        let memory = machine.store.reserve(expected as u64 * Shard::BYTES_FOR_A_TILE)?;
        let count = (expected / machine.tuning.tiles_for_a_thread).clamp(1, machine.threads);
        let shards = (0..count).map(|number| Shard::new(number, count)).collect();
        Ok(Self { shards, dealt: expected, last_pass: None, memory })
    }

    fn len(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    fn awake(&self) -> usize {
        self.shards.iter().map(Shard::awake).sum()
    }

    /// Drops the tiles that gliders have left empty, and deals the rest among enough threads.
    fn deal_again(&mut self, machine: &Machine) -> Result<()> {
        let occupied = || self.shards.iter().flat_map(Shard::occupied);
        let mut tiles = Self::blank(machine, occupied().count())?;
        let count = tiles.shards.len();
        for (place, tile) in occupied() {
            *tiles.shards[owner(place, count)].tile_mut(place) = *tile;
        }
        *self = tiles;
        Ok(())
    }

    /// Reserves memory for some growth, and says how many tiles each shard may have.
    fn make_room(&mut self) -> Result<Vec<usize>> {
        let room: Vec<_> = self.shards.iter().map(|shard| shard.len() * 5 / 4 + 64).collect();
        self.memory.resize(room.iter().sum::<usize>() as u64 * Shard::BYTES_FOR_A_TILE)?;
        Ok(room)
    }
}

impl Stepper for Tiles {
    fn step(&mut self, step: &Step) -> Result<BigUint> {
        let Step { machine, rule, remaining, pace, control, .. } = *step;
        machine.note_engine("tiles");
        let deadline = Instant::now() + pace;
        if self.len() > 3 * self.dealt + machine.tuning.tiles_for_a_thread {
            self.deal_again(machine)?;
        }
        let most = u64::try_from(remaining).unwrap_or(u64::MAX);
        let generations = most.min(Tile::HALO as u64) as usize;
        let odd = step.odd && rule.alternates();
        if self.last_pass.replace((generations, odd)) != Some((generations, odd)) {
            self.shards.iter_mut().for_each(Shard::wake_all);
            exchange(&mut self.shards);
        }
        if self.awake() == 0 {
            return Ok(remaining - remaining % generations);
        }
        let passes = Passes {
            backend: machine.backend,
            law: &machine.law(rule),
            generations,
            odd,
            count: most / generations as u64,
            deadline,
            control,
            room: &self.make_room()?,
        };
        let busy = self.awake() >= machine.tuning.tiles_for_a_thread / 2 * self.shards.len();
        let taken = match busy && self.shards.len() > 1 {
            true => passes.together(&mut self.shards),
            false => passes.alone(&mut self.shards),
        };
        Ok((taken * generations as u64).into())
    }

    fn cells(&mut self, machine: &Machine) -> Result<Rooted> {
        let mut editor = machine.store.editor();
        let (mut placed, mut leaves, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        let mut occupied = self.shards.iter().flat_map(Shard::occupied).peekable();
        while occupied.peek().is_some() {
            let first = placed.len();
            for ((column, row), tile) in occupied.by_ref().take(64) {
                for (x, y) in (0..Tile::LEAVES.pow(2)).map(|i| (i % Tile::LEAVES, i / Tile::LEAVES))
                {
                    let leaf = tile.leaf(x, y);
                    if !leaf.is_empty() {
                        let at = |tile: i64, leaf: usize| tile * Tile::LEAVES as i64 + leaf as i64;
                        placed.push((at(column, x), at(row, y), Default::default()));
                        leaves.push(leaf);
                    }
                }
            }
            editor.leaves(&leaves, &mut ids)?;
            placed[first..].iter_mut().zip(ids.drain(..)).for_each(|(leaf, id)| leaf.2 = id);
            leaves.clear();
        }
        Ok(tree::from_leaves(&mut editor, placed)?.rooted(&editor))
    }
}
