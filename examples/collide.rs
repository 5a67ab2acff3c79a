//! Aims two gliders at each other from a million cells apart, then draws and saves what they make.
//!
//! `cargo run --release --example collide` writes `collision.rle` and `collision.png`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use hashlife::format::{self, Format};
use hashlife::render::{self, ImageFormat, TextStyle, Theme, View, Zoom};
use hashlife::{Control, Metadata, Pattern, Point, Result, Symmetry, Universe};

const DISTANCE: i64 = 1_000_000;

fn main() -> Result<()> {
    let result = collide()?;
    show(&result, io::stdout())?;
    save(&result, Path::new("."))
}

fn collide() -> Result<Pattern> {
    let glider = format::parse(&Universe::new()?, "bo$2bo$3o!")?;
    let oncoming =
        glider.transform(Symmetry::Rot180)?.shift(&Point::new(DISTANCE + 1, DISTANCE - 4))?;
    // Each glider covers half the distance, at one cell in four generations.
    glider.union(&oncoming)?.advance(2 * DISTANCE + 1000, &Control::new())
}

fn show(pattern: &Pattern, out: impl Write) -> Result<()> {
    let view = View::new(&pattern.bounds().unwrap_or_default().grow(1), Zoom::In(1))?;
    render::draw(pattern, &view)?.write_text(TextStyle::Ascii, None, out)
}

fn save(pattern: &Pattern, folder: &Path) -> Result<()> {
    let mut metadata = Metadata::default();
    metadata.name = Some("Two gliders, head on".into());
    let file = File::create(folder.join("collision.rle"))?;
    format::write(&pattern.with_metadata(metadata), Format::Rle, file, &Control::new())?;

    let view = View::fit(&pattern.bounds().unwrap_or_default().grow(2), 640, 480)?;
    let file = File::create(folder.join("collision.png"))?;
    render::draw(pattern, &view)?.write(ImageFormat::Png, &Theme::default(), file)
}

#[test]
fn they_make_four_blocks() -> Result<()> {
    let (result, folder) = (collide()?, tempfile::tempdir()?);
    let mut picture = Vec::new();
    show(&result, &mut picture)?;
    let picture = String::from_utf8_lossy(&picture);
    assert_eq!((picture.matches('*').count(), picture.matches(".**.").count()), (16, 8));

    save(&result, folder.path())?;
    let text = std::fs::read_to_string(folder.path().join("collision.rle"))?;
    let saved = format::parse(result.universe(), &text)?;
    assert!(saved.same_cells(&result));
    assert_eq!(saved.metadata().name.as_deref(), Some("Two gliders, head on"));
    assert!(std::fs::read(folder.path().join("collision.png"))?.starts_with(b"\x89PNG"));
    Ok(())
}
