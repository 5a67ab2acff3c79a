//! Drawing where a pixel is at least as large as a leaf.
//!
//! Big coordinates find the four nodes that cover the view. From there, rows of nodes are halved
//! down to rows of pixel-sized ones, top to bottom, so only two of those are ever kept.

use ahash::RandomState;
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::View;
use super::shade::Curve;
use super::weights::{Memo, Weights, from_centre, scale};
use crate::store::Id;
use crate::{Control, Pattern, Result};

const NOTHING: Weights = [0.0; 4];
const RECENT: usize = 4096;

pub(super) fn draw(
    pattern: &Pattern,
    view: &View,
    memo: &mut Memo,
    curve: &Curve,
    dots: &mut [u8],
    control: &Control,
) -> Result<()> {
    let (dot_level, quadrant_level) = (view.zoom().dot_level(), pattern.tree().level - 1);
    if pattern.is_empty() {
        return Ok(());
    }
    if dot_level > quadrant_level {
        return memo.up_to(quadrant_level, |memo| draw_speck(pattern, view, memo, curve, dots));
    }
    // A view of n pixels touches n + 1 pixel-sized nodes, which two nodes of this height cover.
    let height = view.width().max(view.height()).next_power_of_two().ilog2();
    let height = height.min(quadrant_level - dot_level);
    let Some(cover) = cover(pattern, view, height) else { return Ok(()) };
    memo.up_to(dot_level, |memo| {
        let mut scan = Scan::new(pattern, view, memo, curve, dots, control);
        for (y, row) in cover {
            scan.descend(&row, y, height)?;
        }
        scan.move_down_to(i32::MAX);
        Ok(())
    })
}

/// A node and its column, in pixel-sized nodes from the one that holds the view's corner.
type Placed = (i32, Id);

/// Two rows of two nodes, `height` levels above a pixel, that hold every cell in the view.
/// `None` if the view is far from the tree.
fn cover(pattern: &Pattern, view: &View, height: u32) -> Option<[(i32, [Placed; 2]); 2]> {
    let level = view.zoom().dot_level() + height;
    let depth = pattern.tree().level - level;
    let [columns, rows] = from_centre(view.corner()).map(|corner| {
        let corner: BigInt = corner >> view.zoom().dot_level();
        let centre = BigInt::one() << (depth - 1);
        // A tree that is smaller than the view is covered by its own quadrants.
        let first = (&corner >> height).clamp(-&centre, &centre - 2);
        let start =
            ((&first << height) - corner).to_i32().filter(|at| at.unsigned_abs() < 1 << 20)?;
        Some([(start, &first + &centre), (start + (1 << height), first + centre + 1)])
    });
    let columns = columns?;
    let node = |column: &BigInt, row: &BigInt| {
        (0..depth.into()).rev().fold(pattern.tree().root, |id, bit| {
            let child = 2 * usize::from(row.bit(bit)) + usize::from(column.bit(bit));
            if id == Id::EMPTY { id } else { pattern.nodes().children(id)[child] }
        })
    };
    Some(rows?.map(|(y, row)| (y, columns.each_ref().map(|(x, column)| (*x, node(column, &row))))))
}

struct Scan<'a> {
    pattern: &'a Pattern,
    memo: &'a mut Memo,
    curve: &'a Curve,
    dots: &'a mut [u8],
    control: &'a Control,
    dot_level: u32,
    columns: i32,
    rows: i32,
    /// The weights of two rows of pixel-sized nodes. The pixels lie where four of them meet.
    above: Vec<Weights>,
    below: Vec<Weights>,
    /// The row of the nodes in `below`.
    y: i32,
    /// Nodes that were weighed lately, by hash. Regular patterns repeat a few over and over.
    recent: Vec<(Id, Weights)>,
}

impl<'a> Scan<'a> {
    fn new(
        pattern: &'a Pattern,
        view: &View,
        memo: &'a mut Memo,
        curve: &'a Curve,
        dots: &'a mut [u8],
        control: &'a Control,
    ) -> Self {
        Self {
            pattern,
            memo,
            curve,
            dots,
            control,
            dot_level: view.zoom().dot_level(),
            columns: view.columns() as i32,
            rows: view.rows() as i32,
            above: vec![NOTHING; view.columns() + 1],
            below: vec![NOTHING; view.columns() + 1],
            y: 0,
            recent: vec![(Id::EMPTY, NOTHING); RECENT],
        }
    }

    /// Draws `nodes`, which are `height` levels above a pixel and have their tops in row `y`.
    fn descend(&mut self, nodes: &[Placed], y: i32, height: u32) -> Result<()> {
        let side = 1 << height;
        if nodes.is_empty() || y > self.rows || y + side <= 0 {
            return Ok(());
        }
        let columns = self.columns;
        let visible =
            nodes.iter().filter(|&&(x, id)| id != Id::EMPTY && x <= columns && x + side > 0);
        if height == 0 {
            return self.add_row(visible, y);
        }
        let [mut north, mut south] = [(); 2].map(|()| Vec::with_capacity(nodes.len()));
        let store = self.pattern.nodes();
        for &(x, id) in visible {
            let [nw, ne, sw, se] = store.children(id);
            north.push([(x, nw), (x + side / 2, ne)]);
            south.push([(x, sw), (x + side / 2, se)]);
        }
        self.descend(north.as_flattened(), y, height - 1)?;
        self.descend(south.as_flattened(), y + side / 2, height - 1)
    }

    fn add_row<'n>(&mut self, nodes: impl Iterator<Item = &'n Placed>, y: i32) -> Result<()> {
        self.control.check()?;
        self.move_down_to(y);
        let hasher = RandomState::with_seed(0);
        for &(x, id) in nodes {
            let recent = &mut self.recent[hasher.hash_one(id) as usize % RECENT];
            if recent.0 != id {
                *recent = (id, self.memo.weigh(id, self.dot_level)?);
            }
            self.below[x as usize] = recent.1;
        }
        Ok(())
    }

    /// Shades the pixels that no node in row `y` or later can touch.
    fn move_down_to(&mut self, y: i32) {
        // After two rows, nothing is left in either.
        for finished in (self.y - 1..y - 1).take(2) {
            if (0..self.rows).contains(&finished) {
                let start = finished as usize * self.columns as usize;
                let corners = self.above.windows(2).zip(self.below.windows(2));
                for (dot, (above, below)) in self.dots[start..].iter_mut().zip(corners) {
                    *dot = self.curve.shade(above[0][3] + above[1][2] + below[0][1] + below[1][0]);
                }
            }
            std::mem::swap(&mut self.above, &mut self.below);
            self.below.fill(NOTHING);
        }
        self.y = y;
    }
}

/// Draws a tree whose quadrants are smaller than a pixel. Each of their parts is in one pixel.
fn draw_speck(
    pattern: &Pattern,
    view: &View,
    memo: &mut Memo,
    curve: &Curve,
    dots: &mut [u8],
) -> Result<()> {
    let (dot_level, level) = (view.zoom().dot_level(), pattern.tree().level - 1);
    // The three strips along an axis: before the first quadrant's cut, between the cuts, and after.
    let [columns, rows] = from_centre(view.corner()).map(|corner| {
        let first: BigInt = -(corner >> level) - 2;
        [0u32, 1, 2].map(|strip| ((&first + strip) >> (dot_level - level)).to_usize())
    });
    let shrink = 0.25f32.powi((dot_level - level) as i32);
    let mut parts = Vec::new();
    for (index, id) in pattern.nodes().children(pattern.tree().root).into_iter().enumerate() {
        if id != Id::EMPTY {
            for (part, weight) in memo.weigh(id, level)?.into_iter().enumerate() {
                let x = columns[index % 2 + part % 2].filter(|&x| x < view.columns());
                let y = rows[index / 2 + part / 2].filter(|&y| y < view.rows());
                parts.extend(x.zip(y).map(|(x, y)| (y * view.columns() + x, weight)));
            }
        }
    }
    for &(dot, _) in &parts {
        let weight = parts.iter().filter(|part| part.0 == dot).map(|part| part.1).sum();
        dots[dot] = curve.shade(scale(weight, shrink));
    }
    Ok(())
}
