//! Loads a pattern, jumps a billion generations, and looks at its cells.
//!
//! `cargo run --release --example jump [FILE]`. Without a file it takes the Gosper gun.

use std::env;

use hashlife::format::{self, ReadOptions};
use hashlife::{Control, Pattern, Point, Rect, Result, Universe};

const GENERATIONS: u64 = 1_000_000_000;

fn main() -> Result<()> {
    let start = load(env::args().nth(1))?;
    let later = start.advance(GENERATIONS, &Control::new())?;
    println!("generation {}: {} cells", later.generation(), later.population()?);

    let origin = Point::default();
    println!("{origin} is {}", if later.get(&origin) { "alive" } else { "dead" });
    for cell in far_corner(&later)? {
        println!("{cell} is alive");
    }
    Ok(())
}

fn load(path: Option<String>) -> Result<Pattern> {
    let universe = Universe::new()?;
    let Some(path) = path else {
        return format::find_bundled("gosper-gun").expect("it is bundled").load(&universe);
    };
    let loaded = format::open(&universe, path, &ReadOptions::default(), &Control::new())?;
    for warning in &loaded.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(loaded.pattern)
}

/// The live cells in the bottom right 8x8 of the bounding box. The whole may be too many to list.
fn far_corner(pattern: &Pattern) -> Result<Vec<Point>> {
    let bounds = pattern.bounds().unwrap_or_default();
    let corner = Rect::new(bounds.right() - 8, bounds.bottom() - 8, 8, 8);
    Ok(pattern.crop(&corner)?.cells().collect())
}

#[test]
fn the_first_glider_is_a_quarter_of_a_billion_cells_away() -> Result<()> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/patterns/gosper-gun.rle");
    let gun = load(Some(file.into()))?;
    assert!(gun.same_cells(&load(None)?));

    let later = gun.advance(GENERATIONS, &Control::new())?;
    assert_eq!(later.population()?, 166_666_713u32.into());
    let glider = far_corner(&later)?;
    assert_eq!(glider.len(), 5);
    assert!(glider.iter().all(|cell| later.get(cell) && cell.y > 250_000_000.into()));
    Ok(())
}
