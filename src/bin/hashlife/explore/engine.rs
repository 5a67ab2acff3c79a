//! The threads that compute and save, so that the one that draws never waits.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread;

use hashlife::Control;

use super::save::Save;
use super::state::Report;
use super::task::{Job, Worker};
use super::wake::Wake;

pub struct Engine {
    jobs: Sender<Job>,
    reports: Sender<Wake>,
}

impl Engine {
    /// The thread ends when this is dropped and its job is over.
    pub fn start(reports: Sender<Wake>) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel();
        let outbox = reports.clone();
        thread::Builder::new().name("engine".to_owned()).spawn(move || {
            let report = |report| drop(outbox.send(Wake::Report(report)));
            let mut worker = Worker::default();
            for job in inbox {
                let outcome = worker.perform(job, |stop| report(Report::Stop(stop)));
                report(Report::Finished(outcome));
            }
        })?;
        Ok(Self { jobs, reports })
    }

    pub fn submit(&self, job: Job) {
        // Only a panic ends the thread early, and the event loop sees that for itself.
        let _ = self.jobs.send(job);
    }

    /// Writes on a thread of its own, so that saving neither waits for a run nor stops it.
    pub fn save(&self, save: Box<Save>, control: Control) -> io::Result<()> {
        let reports = self.reports.clone();
        let write = move || {
            let outcome = save.write(&control);
            let _ = reports.send(Wake::Report(Report::Saved(save, outcome)));
        };
        thread::Builder::new().name("save".to_owned()).spawn(write).map(drop)
    }
}
