//! Frames to files or a pipe. Other threads encode and write while this one computes.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{iter, panic, thread};

use anyhow::{Context as _, Result};
use hashlife::render::GifWriter;

use super::{Film, Frame};
use crate::console;
use crate::context::Context;
use crate::failure::usage;
use crate::output::Output;
use crate::progress::Bar;
use crate::view::too_large;

const KINDS: &[&str] = &["ppm", "png", "gif", "txt"];

/// Frames that may wait for a writer. Each writer and the drawing thread hold one more.
const QUEUE: usize = 2;
const MAX_WRITERS: usize = 8;

/// Frames on their way may take this share of the memory cap before they go one at a time.
const MEMORY_SHARE: u64 = 4;

const FASTEST_GIF: Duration = Duration::from_millis(20);

/// Checks that `path` can hold many frames.
pub fn output(path: &Path, format: Option<&str>) -> Result<Output> {
    let output = Output::new(path, format, KINDS)?;
    let is_stream = output.is_stdout() || path.metadata().is_ok_and(|file| !file.is_file());
    if output.kind() != "gif" && !output.is_numbered() && !is_stream {
        let kind = output.kind();
        return Err(usage(format!(
            "a .{kind} file holds one frame: number them, as in frames/%05d.{kind}, or save a .gif"
        )));
    }
    Ok(output)
}

pub fn record(
    film: &mut Film,
    output: &Output,
    frame_time: Duration,
    context: &Context,
) -> Result<()> {
    let painter = film.canvas.painter.clone();
    if output.is_numbered() {
        return pipeline(film, context.threads().min(MAX_WRITERS), context, |frame| {
            output.numbered(frame.index).unsynced().write(|out| painter.write(&frame.raster, out))
        });
    }

    // The file appears only if every frame was both computed and written.
    let mut file = output.create()?;
    let failure = || format!("cannot write {}", output.path().display());
    if output.kind() == "gif" {
        if frame_time < FASTEST_GIF {
            console::warn("a GIF plays at most 50 frames a second");
        }
        let (universe, view) = (context.universe()?, film.canvas.view());
        let mut gif = GifWriter::new(&mut file, universe, view, &painter.theme, frame_time)
            .map_err(|error| too_large((view.width(), view.height()), error))?;
        in_order(film, context, |frame| gif.add(&frame.raster).with_context(failure))?;
        gif.finish().with_context(failure)?;
    } else {
        let mut append = |frame: Frame| {
            if output.kind() == "txt" && frame.index > 0 {
                writeln!(file)?;
            }
            painter.write(&frame.raster, &mut file)?;
            anyhow::Ok(file.flush()?)
        };
        in_order(film, context, |frame| append(frame).with_context(failure))?;
    }
    file.commit()
}

/// A pipeline with one writer.
fn in_order(
    film: &mut Film,
    context: &Context,
    write: impl FnMut(Frame) -> Result<()> + Send,
) -> Result<()> {
    let write = Mutex::new(write);
    pipeline(film, 1, context, |frame| write.lock().expect("no other thread has it")(frame))
}

/// Shoots the film into a bounded queue, which up to `writers` threads drain by calling `write`.
fn pipeline(
    film: &mut Film,
    writers: usize,
    context: &Context,
    write: impl Fn(Frame) -> Result<()> + Sync,
) -> Result<()> {
    let bar = Bar::counting("frames", Some(film.timeline.frames));
    let frame_bytes =
        u64::from(film.canvas.view().width()) * u64::from(film.canvas.view().height());
    let roomy = (writers + QUEUE + 1) as u64 * frame_bytes <= context.memory() / MEMORY_SHARE;
    let (writers, queue) = if roomy { (writers, QUEUE) } else { (1, 0) };
    let (sender, receiver) = sync_channel(queue);
    // The writers own the receiver, so that sending fails once they are gone.
    let receiver = Arc::new(Mutex::new(receiver));
    let drain = |queue: Arc<Mutex<Receiver<Frame>>>| {
        iter::from_fn(|| queue.lock().ok()?.recv().ok())
            .try_for_each(|frame| write(frame).map(|()| bar.inc()))
    };
    thread::scope(|scope| {
        let writers: Vec<_> = iter::repeat_n(receiver, writers)
            .map(|queue| scope.spawn(move || drain(queue)))
            .collect();
        let shot = film.shoot(context.control(), |frame| {
            // A writer that has stopped this early has failed.
            Ok(!writers.iter().any(|writer| writer.is_finished()) && sender.send(frame).is_ok())
        });
        drop(sender);
        for writer in writers {
            writer.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        }
        shot
    })
}
