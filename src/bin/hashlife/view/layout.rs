//! Choosing the zoom and the characters that the flags leave open.

use anyhow::{Result, anyhow};
use hashlife::render::{TextStyle, View, Zoom};
use hashlife::{BigInt, BigUint, Rect};

use super::canvas::Encoding;
use super::medium::Medium;
use crate::failure::usage;
use crate::terminal;

pub const IMAGE_SIZE: (u32, u32) = (1920, 1080);

/// Lines of the terminal that are left for the note and the prompt.
const SPARE_LINES: u32 = 2;

/// Unless `--size` asks for it, a glider does not fill the screen.
const CLOSEST_IMAGE_FIT: u32 = 32;

/// In a file or a pipe, ASCII stays at one cell a character up to this many a side.
const ASCII_SIDE: u32 = 1000;

/// What the flags ask for.
pub struct Wishes {
    pub zoom: Option<Zoom>,
    pub size: Option<(u32, u32)>,
    pub style: Option<TextStyle>,
    pub has_viewport: bool,
}

impl Wishes {
    pub fn lay_out(&self, medium: Medium, viewport: &Rect) -> Result<(View, Encoding)> {
        let (encoding, room, closest) = if let Medium::Image(format) = medium {
            (Encoding::Image(format), self.size.unwrap_or(IMAGE_SIZE), CLOSEST_IMAGE_FIT)
        } else {
            let style = self.style.unwrap_or_else(|| self.best_style(medium, viewport));
            let colors = terminal::color_depth().filter(|_| medium == Medium::Console);
            let closest = if style == TextStyle::Blocks && medium.is_terminal() { 2 } else { 1 };
            (Encoding::Text(style, colors), self.text_room(medium, style, viewport), closest)
        };
        let zoom = self.zoom.unwrap_or_else(|| match Zoom::fit(viewport, room.0, room.1) {
            Zoom::In(pixels) if self.size.is_none() || !matches!(medium, Medium::Image(_)) => {
                Zoom::In(pixels.min(closest))
            }
            zoom => zoom,
        });
        let cropped = self.zoom.is_some() && self.size.is_some() && !self.has_viewport;
        let viewport = if cropped { middle(viewport, zoom, room)? } else { viewport.clone() };
        let view = View::new(&viewport, zoom).map_err(|error| match self.zoom {
            Some(_) => anyhow!("{error}; choose a smaller --viewport or --zoom"),
            None => anyhow!("{error}; choose a smaller --size"),
        })?;
        Ok((view, encoding))
    }

    /// Blocks are the clearer, and braille has four times the pixels.
    fn best_style(&self, medium: Medium, viewport: &Rect) -> TextStyle {
        let (width, height) = self.text_room(medium, TextStyle::Blocks, viewport);
        let fits = View::new(viewport, self.zoom.unwrap_or(Zoom::In(1)))
            .is_ok_and(|view| view.width() <= width && view.height() <= height);
        if fits { TextStyle::Blocks } else { TextStyle::Braille }
    }

    /// The pixels that text in `style` may take.
    fn text_room(&self, medium: Medium, style: TextStyle, viewport: &Rect) -> (u32, u32) {
        let (columns, lines) = self.size.unwrap_or_else(|| {
            let whole = matches!(Zoom::fit(viewport, ASCII_SIDE, ASCII_SIDE), Zoom::In(_));
            if style == TextStyle::Ascii && whole && !medium.is_terminal() {
                return (ASCII_SIDE, ASCII_SIDE);
            }
            let (columns, lines) = terminal::size(medium.is_terminal());
            (columns, lines.saturating_sub(SPARE_LINES).max(1))
        });
        let (across, down) = style.dots();
        (columns.saturating_mul(across), lines.saturating_mul(down))
    }
}

/// As much of the middle of `viewport` as fits in `room` pixels.
fn middle(viewport: &Rect, zoom: Zoom, room: (u32, u32)) -> Result<Rect> {
    let axis = |start: &BigInt, cells: &BigUint, pixels: u32| {
        let kept = cells.clone().min(match zoom {
            Zoom::In(side) => BigUint::from(pixels / side),
            Zoom::Out(level) => BigUint::from(pixels) << level,
        });
        (start + BigInt::from((cells - &kept) / 2u32), kept)
    };
    let (x, width) = axis(&viewport.x, &viewport.width, room.0);
    let (y, height) = axis(&viewport.y, &viewport.height, room.1);
    let middle = Rect { x, y, width, height };
    if middle.is_empty() {
        return Err(usage(format!("one cell at --zoom {zoom} is larger than --size")));
    }
    Ok(middle)
}
