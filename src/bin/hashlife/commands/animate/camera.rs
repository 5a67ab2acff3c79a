//! Where the view is in each frame, and how large it must be to hold them all.

use std::str::FromStr;

use anyhow::Result;
use hashlife::format::{parse_count, parse_list};
use hashlife::{BigInt, BigUint, Pattern, Point, Rect};
use num_integer::Integer;

use super::timeline::Timeline;
use crate::context::Context;
use crate::progress::Bar;
use crate::view::ViewArgs;

/// A displacement in each period, which is never 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Velocity {
    pub displacement: Point,
    pub period: BigUint,
}

impl Velocity {
    /// The whole cells travelled in `elapsed` generations, rounded down.
    pub fn offset(&self, elapsed: &BigUint) -> Point {
        let (elapsed, period) = (BigInt::from(elapsed.clone()), BigInt::from(self.period.clone()));
        let travelled = |distance: &BigInt| (distance * &elapsed).div_floor(&period);
        Point::new(travelled(&self.displacement.x), travelled(&self.displacement.y))
    }
}

impl Default for Velocity {
    fn default() -> Self {
        Self { displacement: Point::default(), period: 1u32.into() }
    }
}

impl FromStr for Velocity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "give DX,DY/PERIOD, as in 1,1/4 for a glider";
        let (displacement, period) = text.split_once('/').ok_or(FORM)?;
        let displacement = parse_list(displacement).map_err(|error| error.to_string())?;
        let [x, y] = <[BigInt; 2]>::try_from(displacement).map_err(|_| FORM)?;
        let period = parse_count(period).map_err(|error| error.to_string())?;
        if period == BigUint::ZERO {
            return Err("the period must be at least 1".into());
        }
        Ok(Self { displacement: Point { x, y }, period })
    }
}

pub enum Motion {
    /// At a steady speed, which may be none.
    Track(Velocity),
    /// Only when the pattern's centre strays from the view's. Sparks come and go within the slack.
    Follow,
}

pub struct Camera {
    motion: Motion,
    /// The first frame's when tracking, and the latest frame's when following.
    viewport: Rect,
}

impl Camera {
    pub fn start_at(&mut self, viewport: Rect) {
        self.viewport = viewport;
    }

    /// The view's corner for `pattern`, which is `elapsed` generations after the first frame.
    pub fn corner(&mut self, pattern: &Pattern, elapsed: &BigUint) -> Point {
        let Rect { x, y, width, height } = &mut self.viewport;
        match &self.motion {
            Motion::Track(velocity) => {
                let offset = velocity.offset(elapsed);
                Point::new(offset.x + &*x, offset.y + &*y)
            }
            Motion::Follow => {
                if let Some(bounds) = pattern.bounds() {
                    follow(x, width, &bounds.x, &bounds.width);
                    follow(y, height, &bounds.y, &bounds.height);
                }
                self.viewport.corner()
            }
        }
    }
}

/// Along one axis, moves the view as little as keeps it near the pattern's centre and, where the
/// pattern fits, around all of it.
fn follow(view: &mut BigInt, view_size: &BigUint, start: &BigInt, size: &BigUint) {
    let spare = BigInt::from(view_size.clone()) - BigInt::from(size.clone());
    let centred: BigInt = start - (&spare >> 1);
    let mut slack = BigInt::from(slack(view_size));
    if view_size >= size {
        slack = slack.min(spare >> 1);
    }
    *view = view.clone().clamp(&centred - &slack, centred + slack);
}

/// How far the centre of something of this size may stray before the view moves.
fn slack(size: &BigUint) -> BigUint {
    size / 8u32 + 2u32
}

/// Runs through the frames to find what the first one's viewport must hold, unless the flags say.
pub fn survey(
    timeline: &Timeline,
    motion: Motion,
    view: &ViewArgs,
    context: &Context,
) -> Result<(Option<Rect>, Camera)> {
    let mut needed: Option<Rect> = None;
    if !view.has_viewport() {
        let bar = Bar::counting("frames measured", Some(timeline.frames));
        for (index, pattern) in (0u64..).zip(timeline.patterns(context.control())) {
            bar.inc();
            let Some(mut bounds) = pattern?.bounds() else { continue };
            // Each frame's bounds are carried back to where the first frame's view would see them.
            let travelled = match (&motion, &needed) {
                (Motion::Track(velocity), _) => velocity.offset(&(&timeline.step * index)),
                (Motion::Follow, Some(needed)) => from_centre_to_centre(needed, &bounds),
                (Motion::Follow, None) => Point::default(),
            };
            bounds.x -= travelled.x;
            bounds.y -= travelled.y;
            needed = Some(needed.unwrap_or_default().union(&bounds));
        }
    }
    if let (Motion::Follow, Some(needed)) = (&motion, &mut needed) {
        for (start, size) in
            [(&mut needed.x, &mut needed.width), (&mut needed.y, &mut needed.height)]
        {
            // Twice the slack, so that the pattern does not touch the edge as it pulls the view.
            let room = slack(size) * 2u32;
            *size += &room * 2u32;
            *start -= BigInt::from(room);
        }
    }
    Ok((needed, Camera { motion, viewport: Rect::default() }))
}

fn from_centre_to_centre(from: &Rect, to: &Rect) -> Point {
    Point::new(
        (&to.x + to.right() - &from.x - from.right()) / 2,
        (&to.y + to.bottom() - &from.y - from.bottom()) / 2,
    )
}
