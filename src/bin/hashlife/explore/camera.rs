//! Which part of the plane the window shows, and which cell lies under a character.

use hashlife::render::{Raster, TextStyle, View, Zoom};
use hashlife::{BigInt, Point, Rect};
use ratatui::layout::{Position, Size};

/// The closest view has 2^4 dots a cell.
const CLOSEST: i32 = -4;

/// A window on the plane. A character holds one or more dots, as the style has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub centre: Point,
    /// A dot is 2^level cells wide. Below 0, a cell is several dots wide.
    level: i32,
    style: TextStyle,
    size: Size,
}

impl Camera {
    pub fn new(style: TextStyle, size: Size) -> Self {
        let mut camera = Self { centre: Point::default(), level: 0, style, size };
        camera.resize(size);
        camera.level = camera.drawing_level();
        camera
    }

    pub fn level(&self) -> i32 {
        self.level
    }

    pub fn style(&self) -> TextStyle {
        self.style
    }

    /// The window, in characters.
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn zoom(&self) -> Zoom {
        if self.level > 0 { Zoom::Out(self.shrink()) } else { Zoom::In(1 << self.magnify()) }
    }

    pub fn resize(&mut self, size: Size) {
        self.size = Size::new(size.width.max(1), size.height.max(1));
    }

    pub fn set_level(&mut self, level: i32) {
        let closest = if self.style == TextStyle::Ascii { 0 } else { CLOSEST };
        self.level = level.max(closest);
    }

    /// Takes the nearest zoom that shows at least as much as `zoom`.
    pub fn set_zoom(&mut self, zoom: Zoom) {
        self.set_level(match zoom {
            Zoom::In(dots) => -(dots.max(1).ilog2() as i32),
            Zoom::Out(level) => level.try_into().unwrap_or(i32::MAX),
        });
    }

    /// Changes the style, and the zoom with it so that about the same cells stay in view.
    pub fn set_style(&mut self, style: TextStyle) {
        let above_drawing = self.level - self.drawing_level();
        self.style = style;
        self.set_level(self.drawing_level() + above_drawing);
    }

    /// The level at which a cell is one row high, so that a character belongs to a single cell.
    pub fn drawing_level(&self) -> i32 {
        -(self.style.dots().1.ilog2() as i32)
    }

    pub fn shows_single_cells(&self) -> bool {
        self.level <= self.drawing_level()
    }

    /// The same cells as the rasterizer wants them.
    pub fn view(&self) -> hashlife::Result<View> {
        let (width, height) = self.dots();
        View::at(self.corner(), width, height, self.zoom())
    }

    /// The cells that are wholly in view.
    pub fn viewport(&self) -> Rect {
        let (corner, (width, height)) = (self.corner(), self.dots());
        Rect::new(corner.x, corner.y, self.cells(width), self.cells(height))
    }

    pub fn shows_all(&self, rect: &Rect) -> bool {
        self.viewport().intersection(rect) == *rect
    }

    /// The top-left cell of the character at `position`.
    pub fn cell_at(&self, position: Position) -> Point {
        let (corner, (across, down)) = (self.corner(), self.style.dots());
        Point {
            x: corner.x + self.cells(u32::from(position.x) * across),
            y: corner.y + self.cells(u32::from(position.y) * down),
        }
    }

    /// The characters that show any part of `rect`.
    pub fn characters_of(&self, rect: &Rect) -> ratatui::layout::Rect {
        let span = |from: BigInt, to: BigInt, dots: u32, length: u16| {
            let clamp = |index: BigInt| u16::try_from(index.max(0.into())).unwrap_or(length);
            let shift = self.shrink() + dots.ilog2();
            let first = clamp((from << self.magnify()) >> shift).min(length);
            let end = clamp((((to << self.magnify()) - 1) >> shift) + 1).min(length);
            (first, end.saturating_sub(first))
        };
        let (Point { x, y }, (across, down)) = (self.corner(), self.style.dots());
        let (left, width) = span(&rect.x - &x, rect.right() - &x, across, self.size.width);
        let (top, height) = span(&rect.y - &y, rect.bottom() - &y, down, self.size.height);
        ratatui::layout::Rect::new(left, top, width, height)
    }

    /// Moves so that `cell` lies under `position`.
    pub fn pin(&mut self, cell: &Point, position: Position) {
        let there = self.cell_at(position);
        self.centre.x += &cell.x - there.x;
        self.centre.y += &cell.y - there.y;
    }

    /// Moves by so many eighths of the window's shorter side.
    pub fn pan(&mut self, right: i32, down: i32) {
        let (width, height) = self.dots();
        let stride = self.cells((width.min(height) / 8).max(1)).max(1.into());
        self.centre.x += &stride * right;
        self.centre.y += &stride * down;
    }

    /// Centres `rect` and zooms until it just fits, but no closer than `closest`.
    pub fn fit(&mut self, rect: &Rect, closest: i32) {
        self.centre = middle(rect);
        let (width, height) = self.dots();
        let needed = |cells: u64, dots: u32| cells as i32 - dots.ilog2() as i32 - 2;
        let too_close = needed(rect.width.bits(), width).max(needed(rect.height.bits(), height));
        self.set_level(too_close.max(closest));
        // A rectangle may straddle two dots at every zoom, which a window of one dot never shows.
        let last = self.level + 4;
        while !self.shows_all(rect) && self.level < last {
            self.level += 1;
        }
    }

    /// Centres on the nearest lit dot of `raster`, which shows this camera's view, unless that dot
    /// would stay in view after zooming in by `levels`. Returns false if no dot is lit.
    pub fn aim(&mut self, raster: &Raster, levels: u32) -> bool {
        let (width, height) = self.dots();
        let (middle_x, middle_y) = (width / 2, height / 2);
        let offset = |&(x, y): &(u32, u32)| (x.abs_diff(middle_x), y.abs_diff(middle_y));
        let dots = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let lit = dots.filter(|&(x, y)| raster.get(x, y) != 0);
        // Distance is measured in window sizes, so the nearest dot is the last to leave the view.
        let distance = |dot: &(u32, u32)| {
            let (x, y) = offset(dot);
            (u64::from(x) * u64::from(height)).max(u64::from(y) * u64::from(width))
        };
        let Some(nearest) = lit.min_by_key(distance) else { return false };
        let (x, y) = offset(&nearest);
        if (x + 1) << levels >= middle_x || (y + 1) << levels >= middle_y {
            let (corner, half_dot) = (self.corner(), self.cells(1) / 2);
            self.centre.x = corner.x + self.cells(nearest.0) + &half_dot;
            self.centre.y = corner.y + self.cells(nearest.1) + &half_dot;
        }
        true
    }

    /// The top-left cell. Dots line up with the tree's nodes, whose rows begin at y = 1: that is
    /// the cheapest to draw, and a dot holds the same cells wherever the camera pans.
    fn corner(&self) -> Point {
        let (width, height) = self.dots();
        let align = |cell: BigInt| (cell >> self.shrink()) << self.shrink();
        Point {
            x: align(self.centre.x.clone()) - self.cells(width / 2),
            y: align(&self.centre.y - 1) + 1 - self.cells(height / 2),
        }
    }

    fn dots(&self) -> (u32, u32) {
        let (across, down) = self.style.dots();
        (u32::from(self.size.width) * across, u32::from(self.size.height) * down)
    }

    /// The whole cells in a length of `dots`.
    fn cells(&self, dots: u32) -> BigInt {
        BigInt::from(dots >> self.magnify()) << self.shrink()
    }

    fn shrink(&self) -> u32 {
        self.level.max(0).unsigned_abs()
    }

    fn magnify(&self) -> u32 {
        self.level.min(0).unsigned_abs()
    }
}

/// The cell in the middle of `rect`.
pub fn middle(rect: &Rect) -> Point {
    Point { x: (&rect.x + rect.right()) >> 1, y: (&rect.y + rect.bottom()) >> 1 }
}
