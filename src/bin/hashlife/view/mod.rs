//! The flags that choose a view, and pictures saved or shown with them.

use std::env;
use std::io::{self, IsTerminal, Write};

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hashlife::render::{
    Color, ColorDepth, ImageFormat, Raster, Rasterizer, Shade, TextStyle, Theme, View, Zoom,
};
use hashlife::{BigInt, BigUint, Control, Pattern, Point, Rect};
use ratatui::crossterm::terminal;

use crate::context::Context;
use crate::exit::usage;
use crate::output::Output;
use crate::{console, flags};

/// The extensions of pictures.
pub const PICTURE_KINDS: &[&str] = &["png", "ppm", "gif", "txt"];

pub const IMAGE_SIZE: (u32, u32) = (1920, 1080);
const UNKNOWN_TERMINAL_SIZE: (u32, u32) = (80, 24);

/// Lines of the terminal that are left for the note and the prompt.
const SPARE_LINES: u32 = 2;

/// Unless `--size` asks for it, a glider does not fill the screen.
const CLOSEST_IMAGE_FIT: u32 = 32;

/// In a file or a pipe, ASCII stays at one cell a character up to this many a side.
const ASCII_SIDE: u32 = 1000;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Picture")]
pub struct ViewArgs {
    /// Top-left cell and size, in cells [default: the bounding box]
    #[arg(long, value_name = "X,Y,W,H", value_parser = flags::rect, allow_hyphen_values = true)]
    viewport: Option<Rect>,

    /// Pixels per cell (4), or cells per pixel (1/64, 1/2^40) [default: fit --size]
    #[arg(long, value_name = "N|1/N")]
    pub zoom: Option<Zoom>,

    /// Largest picture, in pixels or characters [default: 1920x1080, or the terminal's size]
    #[arg(long, value_name = "WxH", value_parser = picture_size)]
    pub size: Option<(u32, u32)>,

    /// Cells added around the default viewport
    #[arg(long, value_name = "N", value_parser = flags::count, conflicts_with = "viewport")]
    pub margin: Option<BigUint>,

    /// Zoomed out, shade by density or light every pixel that holds a cell [default: density]
    #[arg(long, value_parser = choice(&[("density", Shade::Density), ("any", Shade::Any)]))]
    pub shade: Option<Shade>,

    /// Characters for text [default: blocks if every cell fits, or else braille]
    #[arg(long, value_parser = choice(&STYLES))]
    pub style: Option<TextStyle>,

    /// Colours [default: night]
    #[arg(long, value_parser = PossibleValuesParser::new(Theme::NAMES))]
    theme: Option<String>,

    /// Colour of live cells: RRGGBB, RGB or a name
    #[arg(long, value_name = "COLOR", alias = "colour")]
    color: Option<Color>,

    /// Colour of dead cells
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,

    /// Draw grid lines in images from zoom 2, rather than from zoom 8
    #[arg(long, overrides_with = "no_grid")]
    grid: bool,

    /// Draw no grid lines
    #[arg(long)]
    no_grid: bool,
}

const STYLES: [(&str, TextStyle); 3] =
    [("ascii", TextStyle::Ascii), ("blocks", TextStyle::Blocks), ("braille", TextStyle::Braille)];

/// Where a picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Image(ImageFormat),
    /// A text file, never coloured.
    Text,
    /// Text on stdout, coloured if that is a terminal.
    Console,
}

impl Medium {
    pub fn from_extension(extension: &str) -> Option<Self> {
        let text = extension.eq_ignore_ascii_case("txt").then_some(Self::Text);
        ImageFormat::from_extension(extension).map(Self::Image).or(text)
    }

    /// The medium of an output of one of the [`PICTURE_KINDS`].
    pub fn of(output: &Output) -> Result<Self> {
        let medium = Self::from_extension(output.kind())
            .ok_or_else(|| usage(format!("a .{} file cannot hold a picture", output.kind())))?;
        if medium != Self::Text && output.is_stdout() && io::stdout().is_terminal() {
            return Err(usage("an image would garble the terminal: pipe it, or name a file"));
        }
        Ok(medium)
    }

    fn is_terminal(self) -> bool {
        self == Self::Console && io::stdout().is_terminal()
    }
}

impl ViewArgs {
    /// Refuses what can be known to fail before any pattern is computed.
    pub fn check(&self, medium: Medium) -> Result<()> {
        self.theme()?;
        self.viewport(medium).map(drop)
    }

    pub fn has_viewport(&self) -> bool {
        self.viewport.is_some()
    }

    /// `--viewport`, grown to whole pixels.
    pub fn viewport(&self, medium: Medium) -> Result<Option<Rect>> {
        self.viewport
            .as_ref()
            .map(|given| Ok(self.lay_out(medium, given)?.0.viewport()))
            .transpose()
    }

    /// Fixes the view for any number of patterns whose cells lie in `bounds`.
    pub fn canvas(&self, medium: Medium, bounds: Option<Rect>, _: &Context) -> Result<Canvas> {
        let viewport = self.viewport.clone().unwrap_or_else(|| {
            let bounds = bounds.unwrap_or_else(|| {
                console::note("there are no live cells to draw");
                Rect::new(0, 0, 1, 1)
            });
            bounds.grow(self.margin.clone().unwrap_or_default())
        });
        let (view, encoding) = self.lay_out(medium, &viewport)?;
        if self.viewport.is_none() || self.zoom.is_none() {
            let Rect { x, y, width, height } = view.viewport();
            let zoom = view.zoom();
            console::note(format!("view: --viewport {x},{y},{width},{height} --zoom {zoom}"));
        }
        let rasterizer = Rasterizer::new(self.shade.unwrap_or_default());
        Ok(Canvas { view, rasterizer, painter: Painter { encoding, theme: self.theme()? } })
    }

    /// Saves a picture of one pattern.
    pub fn save(&self, pattern: &Pattern, output: &Output, context: &Context) -> Result<()> {
        let mut canvas = self.canvas(Medium::of(output)?, self.bounds_of(pattern), context)?;
        let raster = canvas.draw(pattern, context.control())?;
        output.write(|out| canvas.painter.write(&raster, out))
    }

    /// Prints a picture of one pattern.
    pub fn show(&self, pattern: &Pattern, context: &Context) -> Result<()> {
        let mut canvas = self.canvas(Medium::Console, self.bounds_of(pattern), context)?;
        canvas.print(pattern, context.control())
    }

    fn bounds_of(&self, pattern: &Pattern) -> Option<Rect> {
        if self.has_viewport() { None } else { pattern.bounds() }
    }

    pub fn theme(&self) -> Result<Theme> {
        let mut theme = self.theme.as_deref().and_then(Theme::named).unwrap_or_default();
        if self.color.is_some() || self.background.is_some() {
            let background = self.background.unwrap_or(theme.color(0));
            let cells = self.color.unwrap_or(background.contrasting());
            theme = Theme::new(cells, background).map_err(|error| usage(error.to_string()))?;
        }
        Ok(if self.grid || self.no_grid { theme.with_grid(self.grid) } else { theme })
    }

    fn lay_out(&self, medium: Medium, viewport: &Rect) -> Result<(View, Encoding)> {
        if viewport.is_empty() {
            return Err(usage("--viewport needs a width and a height of at least 1"));
        }
        let (encoding, room, closest) = if let Medium::Image(format) = medium {
            (Encoding::Image(format), self.size.unwrap_or(IMAGE_SIZE), CLOSEST_IMAGE_FIT)
        } else {
            let style = self.style.unwrap_or_else(|| self.best_style(medium, viewport));
            let colors = color_depth().filter(|_| medium == Medium::Console);
            let closest = if style == TextStyle::Blocks && medium.is_terminal() { 2 } else { 1 };
            (Encoding::Text(style, colors), self.text_room(medium, style, viewport), closest)
        };
        let zoom = self.zoom.unwrap_or_else(|| match Zoom::fit(viewport, room.0, room.1) {
            Zoom::In(pixels) if self.size.is_none() || !matches!(medium, Medium::Image(_)) => {
                Zoom::In(pixels.min(closest))
            }
            zoom => zoom,
        });
        let cropped = self.zoom.is_some() && self.size.is_some() && self.viewport.is_none();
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
            let (columns, lines) = terminal_size(medium);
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

/// One view, and a way to write what is seen in it.
pub struct Canvas {
    view: View,
    rasterizer: Rasterizer,
    pub painter: Painter,
}

impl Canvas {
    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn move_to(&mut self, corner: Point) {
        self.view = self.view.moved_to(corner);
    }

    pub fn draw(&mut self, pattern: &Pattern, control: &Control) -> Result<Raster> {
        Ok(self.rasterizer.draw(pattern, &self.view, control)?)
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
        self.write(pattern, &mut Console, control)
    }
}

/// Turns rasters into bytes. Threads that encode share one.
#[derive(Clone)]
pub struct Painter {
    encoding: Encoding,
    pub theme: Theme,
}

#[derive(Clone, Copy)]
enum Encoding {
    Image(ImageFormat),
    Text(TextStyle, Option<ColorDepth>),
}

impl Painter {
    pub fn write(&self, raster: &Raster, out: &mut dyn Write) -> Result<()> {
        match self.encoding {
            Encoding::Image(format) => raster.write(format, &self.theme, out)?,
            Encoding::Text(style, depth) => {
                raster.write_text(style, depth.map(|depth| (&self.theme, depth)), out)?;
            }
        }
        Ok(())
    }
}

/// Stdout, clear of any progress bar, for text that is written in whole lines.
struct Console;

impl Write for Console {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        console::print(String::from_utf8_lossy(line)).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The colours that stdout takes: none under `NO_COLOR`, in a pipe or on a dumb terminal.
pub fn color_depth() -> Option<ColorDepth> {
    let variable = |name| env::var_os(name).unwrap_or_default();
    if !io::stdout().is_terminal() || !variable("NO_COLOR").is_empty() || variable("TERM") == "dumb"
    {
        return None;
    }
    let true_color = ["truecolor", "24bit"].iter().any(|value| variable("COLORTERM") == *value);
    Some(if true_color { ColorDepth::TrueColor } else { ColorDepth::Ansi256 })
}

/// Columns and lines. What goes to a file or a pipe does not depend on the window it was made in.
fn terminal_size(medium: Medium) -> (u32, u32) {
    let measured = medium.is_terminal().then(terminal::size).and_then(Result::ok);
    if let Some((columns @ 1.., lines @ 1..)) = measured {
        return (columns.into(), lines.into());
    }
    let stated = |name| env::var(name).ok()?.parse().ok().filter(|&size| size > 0);
    let (columns, lines) = UNKNOWN_TERMINAL_SIZE;
    (stated("COLUMNS").unwrap_or(columns), stated("LINES").unwrap_or(lines))
}

/// Parses `WxH`, with both at least 1.
pub fn dimensions(text: &str) -> Result<(u64, u64), String> {
    let (width, height) =
        text.split_once(['x', 'X']).ok_or("give a width and a height, as in 640x480")?;
    let side = |text| match hashlife::format::parse_count(text).map(u64::try_from) {
        Ok(Ok(0)) => Err("the width and the height must be at least 1".to_owned()),
        Ok(Ok(side)) => Ok(side),
        Ok(Err(_)) => Err(format!("{text} is too large")),
        Err(error) => Err(error.to_string()),
    };
    Ok((side(width)?, side(height)?))
}

fn picture_size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = dimensions(text)?;
    Ok((width.try_into().unwrap_or(u32::MAX), height.try_into().unwrap_or(u32::MAX)))
}

/// A parser for one of a few names, which help and completions list.
fn choice<T>(choices: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("unknown")
    })
}
