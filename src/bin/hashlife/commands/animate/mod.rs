//! `hashlife animate`.

mod camera;
mod playback;
mod recording;
mod seamless;
mod timeline;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use hashlife::render::Raster;
use hashlife::{BigUint, Control};

use self::camera::{Camera, Motion, Velocity};
use self::timeline::Timeline;
use crate::context::Context;
use crate::exit::Status;
use crate::failure::usage;
use crate::flags;
use crate::view::{Canvas, Medium, ViewArgs};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("length").required(true).args(["frames", "seamless"]),
    after_help = "Examples:
  hashlife animate acorn --frames 500 --step 4
  hashlife animate pulsar --loop --fps 4 -o pulsar.gif
  hashlife animate breeder --frames 100 --step 1e6 -o frames/%05d.png
  hashlife animate acorn --frames 900 -o - --format ppm | ffmpeg -f image2pipe -i - acorn.webm"
)]
pub struct Args {
    /// A file, - for stdin, an apgcode or a bundled pattern
    pattern: PathBuf,

    /// The number of frames
    #[arg(long, value_name = "N", value_parser = frame_count)]
    frames: Option<u64>,

    /// Choose the frames and the tracking that make a seamless loop
    #[arg(long = "loop", conflicts_with = "follow")]
    seamless: bool,

    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::positive)]
    step: Option<BigUint>,

    /// The generation of the first frame [default: the file's]
    #[arg(long, value_name = "N", value_parser = flags::count)]
    from: Option<BigUint>,

    /// Frames a second, in the terminal and in a GIF
    #[arg(long, value_name = "N", default_value = "20", value_parser = frame_time)]
    fps: Duration,

    /// Keep a moving pattern in view
    #[arg(long, conflicts_with = "track")]
    follow: bool,

    /// Move the view by DX,DY cells every PERIOD generations
    #[arg(long, value_name = "DX,DY/PERIOD", allow_hyphen_values = true)]
    track: Option<Velocity>,

    /// A .gif, numbered .ppm, .png or .txt frames (frames/%05d.ppm), or - for stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The kind of output, where no extension says: ppm, png, gif or txt
    #[arg(long, value_name = "KIND", requires = "output")]
    format: Option<String>,

    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Status> {
    let output = args.output.as_deref().map(|path| recording::output(path, args.format.as_deref()));
    let output = output.transpose()?;
    let medium = output.as_ref().map_or(Ok(Medium::Console), Medium::of)?;
    args.view.check(medium)?;

    let (timeline, motion) = plan(&args, medium, context)?;
    let (bounds, mut camera) = camera::survey(&timeline, motion, &args.view, context)?;
    let canvas = args.view.canvas(medium, bounds)?;
    camera.start_at(canvas.view().viewport());
    let mut film = Film { timeline, camera, canvas };
    match &output {
        Some(output) => recording::record(&mut film, output, args.fps, context)?,
        None => playback::play(&mut film, args.fps, args.seamless, context)?,
    }
    Ok(Status::Done)
}

/// Which generations are shown, and how the view moves.
fn plan(args: &Args, medium: Medium, context: &Context) -> Result<(Timeline, Motion)> {
    let mut start = context.load(&args.pattern)?;
    if let Some(from) = &args.from {
        if from < start.generation() {
            let at = start.generation();
            return Err(usage(format!("--from {from} is before the pattern's generation, {at}")));
        }
        start = context.advance(&start, from - start.generation())?;
    }
    let Some(frames) = args.frames else { return seamless::plan(start, args, medium, context) };
    let motion = match &args.track {
        _ if args.follow => Motion::Follow,
        track => Motion::Track(track.clone().unwrap_or_default()),
    };
    Ok((Timeline { start, step: args.step.clone().unwrap_or(1u32.into()), frames }, motion))
}

/// Everything that decides what each frame looks like.
struct Film {
    timeline: Timeline,
    camera: Camera,
    canvas: Canvas,
}

impl Film {
    /// Computes and draws the frames in order, for as long as `take` returns true.
    fn shoot(
        &mut self,
        control: &Control,
        mut take: impl FnMut(Frame) -> Result<bool>,
    ) -> Result<()> {
        for (index, pattern) in (0..).zip(self.timeline.patterns(control)) {
            let pattern = pattern?;
            self.canvas.move_to(self.camera.corner(&pattern, &(&self.timeline.step * index)));
            let raster = self.canvas.draw(&pattern, control)?;
            if !take(Frame { index, generation: pattern.generation().clone(), raster })? {
                break;
            }
        }
        Ok(())
    }
}

struct Frame {
    index: u64,
    generation: BigUint,
    raster: Raster,
}

fn frame_count(text: &str) -> Result<u64, String> {
    let count = flags::positive(text).map_err(|error| error.to_string())?;
    count.try_into().map_err(|_| "too many frames: skip generations with --step".into())
}

fn frame_time(text: &str) -> Result<Duration, &'static str> {
    let rate = text.parse::<f64>().ok().filter(|rate| (0.01..=1000.0).contains(rate));
    rate.map(|rate| Duration::from_secs_f64(rate.recip())).ok_or("give a rate from 0.01 to 1000")
}
