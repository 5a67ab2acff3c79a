//! The pattern itself, with the edge of a bounded grid and the editing cursor.

use hashlife::render::{Raster, TextStyle};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::palette::Palette;
use crate::explore::grid::grid_within;
use crate::explore::state::{Explorer, cell_rect};

pub fn draw(
    buffer: &mut Buffer,
    area: Rect,
    explorer: &Explorer,
    raster: Option<&Raster>,
    palette: &Palette,
) {
    buffer.set_style(area, palette.plain);
    let Some(raster) = raster else { return };
    let (camera, style) = (explorer.camera(), explorer.camera().style());
    let window = camera.viewport().grow(hashlife::BigInt::from(1) << camera.level().max(0));
    let grid = grid_within(explorer.present().pattern.rule(), &window);
    let inside = grid.map_or(area, |grid| camera.characters_of(&grid));
    // While editing, a dot in each dead cell shows where the cells are.
    let cell_rows = 1 << (camera.drawing_level() - camera.level()).max(0);
    let is_dotted = explorer.cursor.is_some();
    for position in area.positions() {
        let (column, row) = (position.x.into(), position.y.into());
        let glyph = if palette.has_color {
            raster.colored_glyph(style, column, row)
        } else {
            raster.glyph(style, column, row)
        };
        let cell = &mut buffer[position];
        if glyph.foreground != 0 {
            cell.set_char(glyph.symbol).set_fg(palette.shade(glyph.foreground));
            cell.set_bg(palette.shade(glyph.background));
        } else if !inside.contains(position) {
            let needs_texture = !palette.has_color && style != TextStyle::Ascii;
            cell.set_char(if needs_texture { '░' } else { ' ' }).set_style(palette.outside);
        } else if style == TextStyle::Ascii {
            cell.set_char(glyph.symbol).set_fg(palette.faint);
        } else if is_dotted && row % cell_rows == 0 && column % (2 * cell_rows) == 0 {
            cell.set_char('·').set_fg(palette.faint);
        }
    }
    if let Some(cursor) = &explorer.cursor {
        let is_alive = explorer.present().pattern.get(cursor);
        for position in camera.characters_of(&cell_rect(cursor)).intersection(area).positions() {
            buffer[position].set_char(if is_alive { '*' } else { ' ' }).set_style(palette.cursor);
        }
    }
}
