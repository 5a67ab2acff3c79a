//! What a chart shows, whatever it is drawn on.

use hashlife::BigUint;
use hashlife::analysis::Sample;

use super::axis::{self, Axis};
use crate::text;

/// The sizes of a pattern against its generations.
pub struct Chart {
    pub title: String,
    /// The last sample and the fit, in a line.
    pub summary: String,
    pub time: Axis,
    pub population: Series,
    pub width: Series,
    pub height: Series,
    generations: Vec<BigUint>,
    logarithmic: bool,
}

/// One quantity, at each of the chart's generations.
pub struct Series {
    pub name: &'static str,
    values: Vec<BigUint>,
}

impl Chart {
    /// There is at least one sample.
    pub fn new(
        title: String,
        samples: &[Sample],
        exponent: Option<f64>,
        logarithmic: bool,
    ) -> Self {
        let series = |name, value: fn(&Sample) -> Option<&BigUint>| Series {
            name,
            values: samples
                .iter()
                .map(|sample| value(sample).cloned().unwrap_or_default())
                .collect(),
        };
        let (first, last) = (&samples[0], &samples[samples.len() - 1]);
        // Rounding must not leave a minus sign before a zero.
        let fit = exponent
            .map_or("none".to_owned(), |it| format!("{:.2}", (it * 100.0).round() / 100.0 + 0.0));
        let (population, generation) = (text::short(&last.population), brief(&last.generation));
        Self {
            title,
            summary: format!(
                "population {population} at generation {generation}; growth exponent {fit}"
            ),
            time: Axis::between(&first.generation, &last.generation, logarithmic),
            population: series("population", |sample| Some(&sample.population)),
            width: series("width", |sample| sample.bounds.as_ref().map(|bounds| &bounds.width)),
            height: series("height", |sample| sample.bounds.as_ref().map(|bounds| &bounds.height)),
            generations: samples.iter().map(|sample| sample.generation.clone()).collect(),
            logarithmic,
        }
    }

    pub fn time_title(&self) -> String {
        self.time
            .offset()
            .map_or("generation".to_owned(), |start| format!("generations after {}", brief(start)))
    }

    /// An axis that holds all of `series`, in at most `intervals` round steps.
    pub fn axis_for(&self, series: &[&Series], intervals: u32) -> Axis {
        Axis::holding(series.iter().flat_map(|series| &series.values), self.logarithmic, intervals)
    }

    /// The points of `series`, from (0, 0) at the bottom left to (1, 1).
    pub fn points(&self, series: &Series, axis: &Axis) -> Vec<(f64, f64)> {
        let pairs = self.generations.iter().zip(&series.values);
        pairs.map(|(generation, value)| (self.time.place(generation), axis.place(value))).collect()
    }
}

/// Exact if that is short, as `1e100` is.
fn brief(number: &BigUint) -> String {
    Some(axis::label(number))
        .filter(|label| label.len() <= 20)
        .unwrap_or_else(|| text::short(number))
}
