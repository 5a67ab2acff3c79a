//! Drawing patterns in a view that has been chosen, and writing the pictures.

use std::io::Write;

use anyhow::{Context, Result};
use hashlife::render::{
    ColorDepth, ImageFormat, Raster, Rasterizer, Shade, TextStyle, Theme, View,
};
use hashlife::{Control, Error, Pattern, Point};

use crate::{console, failure};

/// One view, and a way to write what is seen in it.
pub struct Canvas {
    view: View,
    rasterizer: Rasterizer,
    pub painter: Painter,
}

impl Canvas {
    pub(super) fn new(view: View, shade: Shade, encoding: Encoding, theme: Theme) -> Self {
        Self { view, rasterizer: Rasterizer::new(shade), painter: Painter { encoding, theme } }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn move_to(&mut self, corner: Point) {
        self.view = self.view.moved_to(corner);
    }

    pub fn draw(&mut self, pattern: &Pattern, control: &Control) -> Result<Raster> {
        let size = (self.view.width(), self.view.height());
        self.rasterizer.draw(pattern, &self.view, control).map_err(|error| too_large(size, error))
    }

    pub fn write(
        &mut self,
        pattern: &Pattern,
        out: &mut dyn Write,
        control: &Control,
    ) -> Result<()> {
        let raster = self.draw(pattern, control)?;
        self.painter.write(&raster, out)
    }

    /// Prints a text picture on stdout.
    pub fn print(&mut self, pattern: &Pattern, control: &Control) -> Result<()> {
        let raster = self.draw(pattern, control)?;
        self.painter.write(&raster, &mut console::Lines).context("cannot write to stdout")
    }
}

/// Turns rasters into bytes. Threads that encode share one.
#[derive(Clone)]
pub struct Painter {
    encoding: Encoding,
    pub theme: Theme,
}

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Image(ImageFormat),
    Text(TextStyle, Option<ColorDepth>),
}

impl Painter {
    pub fn write(&self, raster: &Raster, out: &mut dyn Write) -> Result<()> {
        match self.encoding {
            Encoding::Image(format) => raster.write(format, &self.theme, out),
            Encoding::Text(style, depth) => {
                raster.write_text(style, depth.map(|depth| (&self.theme, depth)), out)
            }
        }
        .map_err(|error| too_large((raster.width(), raster.height()), error))
    }
}

/// Blames a want of memory on a picture of this size.
pub fn too_large((width, height): (u32, u32), error: Error) -> anyhow::Error {
    failure::no_room_for(format_args!("a picture of {width} x {height} pixels"), error)
}
