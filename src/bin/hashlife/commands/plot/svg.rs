//! A chart as SVG: the population above the bounding box, on one axis of generations.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::{Chart, Series};

const SIZE: (u32, u32) = (900, 660);
const LEFT: i32 = 104;
const RIGHT: i32 = 856;

/// The top and bottom of each panel.
const PANELS: [(i32, i32); 2] = [(76, 346), (396, 596)];

const INK: RGBColor = RGBColor(40, 44, 52);
const GRID: RGBColor = RGBColor(224, 227, 232);
const POPULATION: RGBColor = RGBColor(0, 102, 178);
const WIDTH: RGBColor = RGBColor(213, 94, 0);
const HEIGHT: RGBColor = RGBColor(0, 138, 103);

/// Titles are cut to this many characters, which fit across the picture.
const MAX_TITLE: usize = 72;

type Sheet<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub fn draw(chart: &Chart) -> Result<String> {
    let mut svg = String::new();
    let sheet = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    sheet.fill(&WHITE)?;
    // XML has no way to write these two.
    let title: String = chart
        .title
        .chars()
        .filter(|c| !matches!(c, '\u{fffe}' | '\u{ffff}'))
        .take(MAX_TITLE)
        .collect();
    sheet.draw_text(&title, &style(24, HPos::Left), (LEFT, 26))?;
    sheet.draw_text(&chart.summary, &style(17, HPos::Left), (LEFT, 52))?;

    panel(&sheet, chart, PANELS[0], "population (cells)", &[(&chart.population, POPULATION)])?;
    panel(
        &sheet,
        chart,
        PANELS[1],
        "bounding box (cells)",
        &[(&chart.width, WIDTH), (&chart.height, HEIGHT)],
    )?;
    sheet.draw_text(
        &chart.time_title(),
        &style(17, HPos::Center),
        ((LEFT + RIGHT) / 2, PANELS[1].1 + 42),
    )?;
    sheet.present()?;
    drop(sheet);
    Ok(svg)
}

fn style(size: u32, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

fn panel(
    sheet: &Sheet,
    chart: &Chart,
    (top, bottom): (i32, i32),
    title: &str,
    curves: &[(&Series, RGBColor)],
) -> Result<()> {
    const INTERVALS: u32 = 6;
    let axis =
        chart.axis_for(&curves.iter().map(|(series, _)| *series).collect::<Vec<_>>(), INTERVALS);
    let x_at = |at: f64| LEFT + (at * f64::from(RIGHT - LEFT)).round() as i32;
    let y_at = |at: f64| bottom - (at * f64::from(bottom - top)).round() as i32;

    for tick in chart.time.ticks(10) {
        let x = x_at(tick.at);
        sheet.draw(&PathElement::new([(x, top), (x, bottom)], GRID))?;
        sheet.draw_text(&tick.label, &style(15, HPos::Center), (x, bottom + 15))?;
    }
    for tick in axis.ticks(INTERVALS) {
        let y = y_at(tick.at);
        sheet.draw(&PathElement::new([(LEFT, y), (RIGHT, y)], GRID))?;
        sheet.draw_text(&tick.label, &style(15, HPos::Right), (LEFT - 8, y))?;
    }
    sheet.draw(&PathElement::new([(LEFT, top), (LEFT, bottom), (RIGHT, bottom)], INK))?;
    let upright = style(17, HPos::Center).transform(FontTransform::Rotate270);
    sheet.draw_text(title, &upright, (24, (top + bottom) / 2))?;

    for (index, (series, color)) in (0..).zip(curves) {
        // An earlier curve is thicker, so that it shows where a later one lies on it.
        let pen = color.stroke_width(2 * (curves.len() as u32 - index as u32));
        let mut points: Vec<_> =
            chart.points(series, &axis).into_iter().map(|(x, y)| (x_at(x), y_at(y))).collect();
        points.dedup();
        match points[..] {
            [only] => sheet.draw(&Circle::new(only, 3, color.filled()))?,
            _ => sheet.draw(&PathElement::new(points, pen))?,
        }
        if curves.len() > 1 {
            let (x, y) = (RIGHT - 180 + 100 * index, top - 12);
            sheet.draw(&PathElement::new([(x, y), (x + 24, y)], pen))?;
            sheet.draw_text(series.name, &style(15, HPos::Left), (x + 30, y))?;
        }
    }
    Ok(())
}
