//! `--every`: where a run stops, and what is written there.

use std::iter;

use anyhow::Result;
use hashlife::{BigUint, Control, Pattern, Rect};
use num_integer::Integer;

use super::Args;
use crate::console;
use crate::context::Context;
use crate::failure::usage;
use crate::job::{CheckpointArgs, Job};
use crate::output::Output;
use crate::view::{Canvas, Medium};

/// A view is fitted to at most about this many stops, so that the first picture comes soon.
const MOST_STOPS_FITTED: u32 = 4096;

/// The start, which is number 0, then every so many generations, then the target.
pub struct Stops {
    start: BigUint,
    target: BigUint,
    every: BigUint,
}

impl Stops {
    pub fn new(start: &BigUint, target: &BigUint, every: &BigUint) -> Self {
        Self { start: start.clone(), target: target.clone(), every: every.clone() }
    }

    /// The number and the generation of each stop that is not before `generation`.
    pub fn from(&self, generation: Option<&BigUint>) -> impl Iterator<Item = (BigUint, BigUint)> {
        let last = self.number_at(&self.target);
        let first = self.number_at(generation.unwrap_or(&self.start));
        iter::successors(Some(first), move |number| (*number < last).then(|| number + 1u32)).map(
            |number| {
                let generation = (&self.start + &number * &self.every).min(self.target.clone());
                (number, generation)
            },
        )
    }

    fn number_at(&self, generation: &BigUint) -> BigUint {
        (generation - &self.start).div_ceil(&self.every)
    }

    /// A rectangle that holds the pattern at the stops, found by running through them first.
    fn bounds(&self, start: &Pattern, context: &Context) -> Result<Option<Rect>> {
        let stride = self.number_at(&self.target).div_ceil(&MOST_STOPS_FITTED.into());
        if stride > 1u32.into() {
            console::note("the view is fitted to a sample of the stops; --viewport sets it");
        }
        let sample = Self::new(&self.start, &self.target, &(stride.max(1u32.into()) * &self.every));
        let mut job =
            Job::start(context.control(), start, self.target.clone(), &CheckpointArgs::default())?;
        let mut all = Rect::default();
        for (_, generation) in sample.from(None) {
            all = all.union(&job.advance_to(&generation)?.bounds().unwrap_or_default());
        }
        Ok((!all.is_empty()).then_some(all))
    }
}

/// Writes and shows each stop. Every picture has the same viewport.
pub struct Recorder {
    outputs: Vec<(Output, Option<Canvas>)>,
    screen: Option<Canvas>,
}

impl Recorder {
    pub fn new(
        args: &Args,
        outputs: Vec<Output>,
        start: &Pattern,
        stops: &Stops,
        context: &Context,
    ) -> Result<Self> {
        let medium = |output: &Output| Medium::from_extension(output.kind());
        let draws = args.show || outputs.iter().any(|output| medium(output).is_some());
        let bounds = if !draws || args.view.has_viewport() {
            None
        } else if args.checkpoint.checkpoint.is_some() {
            return Err(usage(
                "pictures of every stop need --viewport when there is a --checkpoint: \
                 fitting a view would take the whole run, unsaved",
            ));
        } else {
            stops.bounds(start, context)?
        };
        let canvas = |medium: Option<Medium>| {
            medium.map(|medium| args.view.canvas(medium, bounds.clone())).transpose()
        };
        let outputs = outputs.into_iter().map(|output| {
            let canvas = canvas(medium(&output))?;
            Ok((output, canvas))
        });
        Ok(Self {
            outputs: outputs.collect::<Result<_>>()?,
            screen: canvas(args.show.then_some(Medium::Console))?,
        })
    }

    /// An output that fails is reported and given up. The run and the other outputs go on.
    pub fn record(&mut self, pattern: &Pattern, number: &BigUint, control: &Control) -> Result<()> {
        for (output, mut canvas) in std::mem::take(&mut self.outputs) {
            let file = output.numbered(number);
            let written = match &mut canvas {
                Some(canvas) => file.write(|writer| canvas.write(pattern, writer, control)),
                None => file.save(pattern, control),
            };
            match written {
                Ok(()) => self.outputs.push((output, canvas)),
                failure => crate::save::carry_on(failure)?,
            }
        }
        self.screen.as_mut().map_or(Ok(()), |screen| screen.print(pattern, control))
    }
}
