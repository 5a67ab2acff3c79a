//! Runs one process, and measures its time and peak memory.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wait4::Wait4;

pub struct Finished {
    /// Its stdout and stderr together.
    pub output: String,
    pub time: Duration,
    pub peak_bytes: u64,
}

/// Fails unless the process succeeds within `patience`.
pub fn run(command: &mut Command, patience: Duration) -> Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let began = Instant::now();
    let child = command.spawn();
    // The command holds the pipe open, and its end is what tells that the child is done.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = child.with_context(|| format!("{}", command.get_program().display()))?;

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut output = Vec::new();
        let _ = sender.send(reader.read_to_end(&mut output).map(|_| output));
    });
    let Ok(output) = receiver.recv_timeout(patience) else {
        child.kill()?;
        child.wait()?;
        bail!("it took over {} s", patience.as_secs());
    };
    let usage = child.wait4()?;
    let (time, output) = (began.elapsed(), String::from_utf8_lossy(&output?).into_owned());
    ensure!(usage.status.success(), "{}: {}", usage.status, output.lines().last().unwrap_or(""));
    Ok(Finished { output, time, peak_bytes: usage.rusage.maxrss })
}
