//! Two-state rules and bounded grids.
