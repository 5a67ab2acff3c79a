//! A chart as text: one panel for each quantity, above one axis of generations.

use super::axis::Tick;
use super::chart::Chart;

/// The characters that a chart is drawn with.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Style {
    Ascii,
    Blocks,
    Braille,
}

impl Style {
    /// The dots across and down one character.
    fn dots(self) -> (usize, usize) {
        match self {
            Self::Ascii => (1, 1),
            Self::Blocks => (1, 2),
            Self::Braille => (2, 4),
        }
    }

    /// The character in which the dots with `is_set(x, y)` are set.
    fn glyph(self, is_set: impl Fn(usize, usize) -> bool) -> char {
        const BRAILLE: [(usize, usize); 8] =
            [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let bits = |dots: &[(usize, usize)]| {
            dots.iter().rfold(0, |bits, &(x, y)| bits * 2 + u8::from(is_set(x, y)))
        };
        match self {
            Self::Ascii => [' ', '*'][usize::from(bits(&BRAILLE[..1]))],
            Self::Blocks => [' ', '▀', '▄', '█'][usize::from(bits(&BRAILLE[..2]))],
            Self::Braille => match bits(&BRAILLE) {
                0 => ' ',
                bits => char::from_u32(0x2800 + u32::from(bits)).unwrap_or(' '),
            },
        }
    }

    /// An upright axis and its tick, the corner, and a level axis and its tick.
    fn frame(self) -> [char; 5] {
        if self == Self::Ascii {
            ['|', '+', '+', '-', '+']
        } else {
            ['│', '┤', '└', '─', '┬']
        }
    }
}

pub fn draw(chart: &Chart, style: Style, columns: usize) -> String {
    let [upright, upright_tick, corner, level, level_tick] = style.frame();
    let panels =
        [(&chart.population, 9), (&chart.width, 4), (&chart.height, 4)].map(|(series, rows)| {
            let intervals = if rows > 4 { 4 } else { 3 };
            let axis = chart.axis_for(&[series], intervals);
            (series.name, rows, chart.points(series, &axis), axis.ticks(intervals))
        });
    let margin =
        panels.iter().flat_map(|panel| &panel.3).map(|tick| tick.label.len()).max().unwrap_or(0);
    let width = columns.saturating_sub(margin + 3).max(16);

    let mut lines = Vec::new();
    for (name, rows, points, ticks) in &panels {
        lines.push(format!("{:margin$} {name}", ""));
        for (row, curve) in curve(points, style, width, *rows).into_iter().enumerate() {
            let tick =
                ticks.iter().rfind(|tick| character(1.0 - tick.at, *rows, style.dots().1) == row);
            let (label, edge) = tick.map_or(("", upright), |tick| (&tick.label, upright_tick));
            lines.push(format!("{label:>margin$} {edge}{curve}"));
        }
    }

    let (mut rule, mut labels) = (vec![level; width], String::new());
    for Tick { at, label } in chart.time.ticks((width / 12).max(2) as u32) {
        let column = character(at, width, style.dots().0);
        let end = (margin + 2 + column + label.len().div_ceil(2)).min(margin + 2 + width);
        if end > labels.len() + label.len() {
            rule[column] = level_tick;
            labels = format!("{labels}{label:>0$}", end - labels.len());
        }
    }
    lines.push(format!("{:margin$} {corner}{}", "", String::from_iter(rule)));
    lines.push(labels);
    lines.push(format!("{:margin$}  {:^width$}", "", chart.time_title()));
    lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Which of `count` dots is nearest to `at`, from 0 to 1.
fn dot(at: f64, count: usize) -> usize {
    (at * (count - 1) as f64).round() as usize
}

/// Which of `count` characters of `dots` each holds that dot.
fn character(at: f64, count: usize, dots: usize) -> usize {
    dot(at, count * dots) / dots
}

/// Rows of text in which `points` are joined by lines.
fn curve(points: &[(f64, f64)], style: Style, columns: usize, rows: usize) -> Vec<String> {
    let (across, down) = style.dots();
    let (width, height) = (columns * across, rows * down);
    let mut dots = vec![vec![false; width]; height];
    for (from, to) in points.iter().zip(points.iter().skip(1).chain(points.last())) {
        let length =
            ((to.0 - from.0).abs() * width as f64).max((to.1 - from.1).abs() * height as f64);
        let steps = length as usize + 1;
        for part in (0..=steps).map(|step| step as f64 / steps as f64) {
            let (x, y) = (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part);
            dots[dot(1.0 - y, height)][dot(x, width)] = true;
        }
    }
    let text = |row: &[Vec<bool>]| {
        (0..columns).map(|at| style.glyph(|x, y| row[y][at * across + x])).collect()
    };
    dots.chunks(down).map(text).collect()
}
