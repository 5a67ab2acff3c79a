//! Reading and writing pattern files.

mod number;

pub use number::{parse_count, parse_integer, parse_list};
