//! The oracle: one cell and one generation at a time.

use ahash::AHashSet;

use crate::Rule;

pub(crate) fn step(
    cells: &AHashSet<(i64, i64)>,
    rule: &Rule,
    odd_generation: bool,
) -> AHashSet<(i64, i64)> {
    let table = rule.table(odd_generation);
    let around = |(x, y): (i64, i64)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1));
    let index =
        |cell| around(cell).fold(0, |index, near| index << 1 | u16::from(cells.contains(&near)));
    let candidates: AHashSet<_> = cells.iter().flat_map(|&cell| around(cell)).collect();
    candidates.into_iter().filter(|&cell| table.next(index(cell))).collect()
}
