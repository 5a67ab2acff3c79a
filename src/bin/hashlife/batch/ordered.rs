//! A parallel map that keeps the order of its input, and reads only a little ahead.

use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::{io, thread};

/// How many results may wait behind a slow one.
const WINDOW: usize = 1024;

/// Gives `deliver`, on this thread, the result of `work` for each item, as soon as it is its turn.
///
/// The items are made on a thread of their own, since they may have to wait for stdin.
pub fn map<T: Send, R: Send, I: Iterator<Item = T>>(
    items: impl FnOnce() -> I + Send,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    deliver: impl FnMut(R),
) -> io::Result<()> {
    if threads <= 1 {
        items().map(work).for_each(deliver);
        return Ok(());
    }
    // Each item gets a channel for its result, and those are queued in the items' order.
    // An item may be large, so only the one in the reader's hand waits.
    let (task_queue, tasks) = sync_channel::<(T, SyncSender<R>)>(0);
    let (result_queue, results) = sync_channel(WINDOW);
    let tasks = Mutex::new(tasks);
    let next_task = || tasks.lock().ok()?.recv().ok();
    let worker = || {
        while let Some((item, answer)) = next_task() {
            let _ = answer.send(work(item));
        }
    };
    let reader = move || {
        items().try_for_each(|item| {
            let (answer, result) = sync_channel(1);
            result_queue.send(result).ok()?;
            task_queue.send((item, answer)).ok()
        })
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, worker)?;
        thread::Builder::new().spawn_scoped(scope, reader)?;
        for _ in 1..threads {
            // If the system has no more threads, fewer do the work.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        results.into_iter().map_while(|result| result.recv().ok()).for_each(deliver);
        Ok(())
    })
}
