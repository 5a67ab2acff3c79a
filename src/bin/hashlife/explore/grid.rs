//! Where a rule's bounded grid lies.

use hashlife::{BigInt, Rect, Rule};

/// The rule's bounded grid, if it has one. Where it is endless, it is cut to `window`.
pub fn grid_within(rule: &Rule, window: &Rect) -> Option<Rect> {
    let grid = rule.grid()?;
    let mut rect = window.clone();
    let start = |length: u32| -BigInt::from(length / 2);
    if grid.width() != 0 {
        (rect.x, rect.width) = (start(grid.width()), grid.width().into());
    }
    if grid.height() != 0 {
        (rect.y, rect.height) = (start(grid.height()), grid.height().into());
    }
    Some(rect)
}

/// Whether `rule` has room for every cell of `rect`.
pub fn grid_holds(rule: &Rule, rect: &Rect) -> bool {
    grid_within(rule, rect).is_none_or(|grid| grid.intersection(rect) == *rect)
}
