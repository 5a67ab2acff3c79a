//! `--loop`: the frames and the tracking after which an animation is back where it began.

use anyhow::{Result, bail};
use hashlife::analysis::{self, IdentifyOptions, Identity};
use hashlife::{BigUint, Pattern, Point, Rect};
use num_integer::Integer;

use super::Args;
use super::camera::{Motion, Velocity};
use super::timeline::Timeline;
use crate::context::Context;
use crate::failure::usage;
use crate::progress::Bar;
use crate::view::Medium;
use crate::{console, text};

/// Without `--step`, a longer period is shown at a step that divides it, if a fair one does.
const MOST_FRAMES: u64 = 1000;
const FEWEST_FRAMES: u64 = 20;

/// The longest period that is looked for in a viewport.
const MAX_VIEW_PERIOD: u64 = 4096;

/// How many more times a viewport must come back to its first frame to count as repeating.
const CONFIRMATIONS: u32 = 3;

pub fn plan(
    start: Pattern,
    args: &Args,
    medium: Medium,
    context: &Context,
) -> Result<(Timeline, Motion)> {
    let bar = Bar::waiting("finding the period");
    let (start, velocity) = match &args.view.viewport(medium)? {
        Some(viewport) => repeating_view(start, viewport, args.track.as_ref(), context)?,
        None if args.track.is_some() => {
            return Err(usage(
                "--loop chooses its own tracking: give --track only with a --viewport to repeat in",
            ));
        }
        None => cycle(start, context)?,
    };
    drop(bar);

    let period = &velocity.period;
    let step = args.step.clone().unwrap_or_else(|| default_step(period));
    let Ok(frames) = u64::try_from(period / period.gcd(&step)) else {
        bail!("a period of {} needs too many frames: give a --step", text::short(period));
    };
    let Point { x, y } = &velocity.displacement;
    let moves = velocity.displacement != Point::default();
    let track = if moves { format!(" --track {x},{y}/{period}") } else { String::new() };
    let from = start.generation();
    console::note(format!("loop: --from {from} --frames {frames} --step {step}{track}"));
    Ok((Timeline { start, step, frames }, Motion::Track(velocity)))
}

/// The first generation from which the whole pattern repeats, and how it moves.
fn cycle(start: Pattern, context: &Context) -> Result<(Pattern, Velocity)> {
    let (start, cycle) =
        match analysis::identify(&start, &IdentifyOptions::default(), context.control())? {
            Identity::Periodic(cycle) => (start, cycle),
            Identity::Becomes { at, cycle, .. } => {
                (context.advance(&start, at - start.generation())?, cycle)
            }
            _ => bail!(
                "--loop found no period: give --frames or, for a gun or a puffer, a --viewport \
                 in which the picture repeats, and --from a generation at which it has filled"
            ),
        };
    Ok((start, Velocity { displacement: cycle.displacement, period: cycle.period }))
}

/// A gun never repeats, but a picture of it does once its stream has left the viewport. Failing
/// that, the whole pattern may repeat while it moves.
fn repeating_view(
    start: Pattern,
    viewport: &Rect,
    track: Option<&Velocity>,
    context: &Context,
) -> Result<(Pattern, Velocity)> {
    let velocity = track.cloned().unwrap_or_default();
    if let Some(period) = view_period(&start, viewport, &velocity, context)? {
        return Ok((start, Velocity { displacement: velocity.offset(&period), period }));
    }
    if track.is_some() {
        bail!("--loop found no period in the viewport: try a later --from, or give --frames");
    }
    cycle(start, context)
}

/// The least multiple of the velocity's period at which the moving viewport keeps holding the
/// cells that it began with.
fn view_period(
    start: &Pattern,
    viewport: &Rect,
    velocity: &Velocity,
    context: &Context,
) -> Result<Option<BigUint>> {
    let first = start.crop(viewport)?;
    if first.is_empty() {
        return Ok(None);
    }
    let looks_like_first = |pattern: &Pattern| -> Result<bool> {
        let Point { x, y } = velocity.offset(&(pattern.generation() - start.generation()));
        Ok(pattern.shift(&Point::new(-x, -y))?.crop(viewport)?.same_cells(&first))
    };
    let step = velocity.period.clone();
    let timeline = Timeline { start: start.clone(), step, frames: MAX_VIEW_PERIOD + 1 };
    'periods: for pattern in timeline.patterns(context.control()).skip(1) {
        let mut pattern = pattern?;
        let period = pattern.generation() - start.generation();
        for _ in 0..=CONFIRMATIONS {
            if !looks_like_first(&pattern)? {
                continue 'periods;
            }
            pattern = pattern.advance(period.clone(), context.control())?;
        }
        return Ok(Some(period));
    }
    Ok(None)
}

fn default_step(period: &BigUint) -> BigUint {
    let frames =
        (FEWEST_FRAMES..=MOST_FRAMES).rev().find(|&frames| period % frames == BigUint::ZERO);
    frames.map_or(1u32.into(), |frames| period / frames)
}
