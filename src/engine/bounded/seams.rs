//! Fills the ring around a board with the cells that are seen across the grid's edges.

use std::ops::Range;

use num_traits::ToPrimitive;

use super::tiles::TileSet;
use super::window::Window;
use crate::{Grid, Topology};

/// Copies some bits of one word into another.
struct Link {
    from: u32,
    to: u32,
    rotation: u32,
    /// The bits, where they arrive.
    mask: u64,
}

/// Links that come from one tile, and are seen by the same tiles.
struct Seam {
    links: Range<usize>,
    /// The column and row of the first and of the last tile that see them.
    viewers: [(usize, usize); 2],
}

/// All the seams of a window, by the tile that they come from.
#[derive(Default)]
pub(super) struct Seams {
    links: Vec<Link>,
    seams: Vec<Seam>,
    /// Where each tile's seams begin, and where the last one's end. It is empty if nothing is joined.
    starts: Vec<u32>,
}

impl Seams {
    /// The most memory that making and keeping them takes.
    pub fn most_bytes(window: &Window, grid: Option<&Grid>) -> u64 {
        const PER_CELL: u64 = 128;
        let ring = 2 * (window.width as u64 + window.height as u64 + 2);
        joined(grid).map_or(0, |_| PER_CELL * ring + 4 * window.tiles() as u64)
    }

    pub fn bytes_kept(&self) -> usize {
        let Self { links, seams, starts } = self;
        size_of_val(&links[..]) + size_of_val(&seams[..]) + size_of_val(&starts[..])
    }

    pub fn new(window: &Window, grid: Option<&Grid>) -> Self {
        let Some(grid) = joined(grid) else { return Self::default() };
        // Along an infinite side, one place is like another.
        let start = |place: Option<i64>, length| place.filter(|_| length > 0).unwrap_or(0);
        let left = start(window.rect.x.to_i64(), grid.width());
        let top = start(window.rect.y.to_i64(), grid.height());
        let (width, height) = (window.width as i64, window.height as i64);
        let rows = [-1, height].into_iter().flat_map(|y| (-1..=width).map(move |x| (x, y)));
        let columns = [-1, width].into_iter().flat_map(|x| (0..height).map(move |y| (x, y)));

        let mut found: Vec<(usize, [_; 2], Link)> = Vec::new();
        for (x, y) in rows.chain(columns) {
            let source = grid.source(left + x, top + y).map(|(x, y)| (x - left, y - top));
            let Some((from_x, from_y)) = source.filter(|&(x, y)| window.contains(x, y)) else {
                continue;
            };
            let ((from, from_bit), (to, to_bit)) =
                (window.locate(from_x, from_y), window.locate(x, y));
            let (from, to, rotation) = (from as u32, to as u32, to_bit.wrapping_sub(from_bit) % 64);
            let viewers = [window.tile_near(x - 1, y - 1), window.tile_near(x + 1, y + 1)];
            match found.last_mut() {
                Some((_, seen_by, link))
                    if (*seen_by, link.from, link.to, link.rotation)
                        == (viewers, from, to, rotation) =>
                {
                    link.mask |= 1 << to_bit;
                }
                _ => {
                    let (column, row) = window.tile_near(from_x, from_y);
                    let tile = row * window.tiles_across + column;
                    found.push((tile, viewers, Link { from, to, rotation, mask: 1 << to_bit }));
                }
            }
        }

        found.sort_unstable_by_key(|&(tile, viewers, _)| (tile, viewers));
        let (mut seams, mut starts, mut end) = (Vec::new(), Vec::new(), 0);
        for group in found.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            starts.resize(group[0].0 + 1, seams.len() as u32);
            seams.push(Seam { links: end..end + group.len(), viewers: group[0].1 });
            end += group.len();
        }
        starts.resize(window.tiles() + 1, seams.len() as u32);
        let mut links: Vec<_> = found.into_iter().map(|(.., link)| link).collect();
        links.shrink_to_fit();
        Self { links, seams, starts }
    }

    /// Copies what the ring shows of one tile, and wakes the tiles that see a difference.
    #[inline]
    pub fn refresh(&self, tile: usize, words: &mut [u64], awake: &mut TileSet) {
        let Some(&[start, end]) = self.starts.get(tile..tile + 2) else { return };
        for seam in &self.seams[start as usize..end as usize] {
            let mut changes = 0;
            for link in &self.links[seam.links.clone()] {
                let arriving = words[link.from as usize].rotate_left(link.rotation);
                let change = (arriving ^ words[link.to as usize]) & link.mask;
                words[link.to as usize] ^= change;
                changes |= change;
            }
            if changes != 0 {
                awake.insert_block(seam.viewers[0], seam.viewers[1]);
            }
        }
    }
}

fn joined(grid: Option<&Grid>) -> Option<&Grid> {
    grid.filter(|grid| grid.topology() != Topology::Plane)
}
