//! Watches a run that would never end from another thread, cancels it, and keeps what it reached.
//!
//! `cargo run --release --example cancel`

use std::thread;
use std::time::Duration;

use hashlife::{Control, Error, Pattern, Result, Universe};

fn main() -> Result<()> {
    let reached = run_past(&chaos()?, 100_000)?;
    println!("stopped at generation {} with {} cells", reached.generation(), reached.population()?);
    Ok(())
}

/// Under the rule Seeds, a soup fills its torus and never stops boiling.
fn chaos() -> Result<Pattern> {
    Universe::new()?.soup(16, 16, 0.3, 1, &Control::new())?.with_rule("Seeds:T256,256".parse()?)
}

/// Sets out for generation 2^64 - 1, and gives up soon after generation `enough`.
fn run_past(start: &Pattern, enough: u32) -> Result<Pattern> {
    let control = Control::new();
    thread::scope(|scope| {
        let runner = scope.spawn(|| run_until_cancelled(start, &control));
        let generation = || control.progress().unwrap_or_default().generation;
        while generation() < enough.into() && !runner.is_finished() {
            thread::sleep(Duration::from_millis(1));
        }
        control.cancel();
        runner.join().expect("the library does not panic")
    })
}

/// `Pattern::advance` can be cancelled too, but only a `Run` keeps its last stop.
fn run_until_cancelled(start: &Pattern, control: &Control) -> Result<Pattern> {
    let mut run = start.run(u64::MAX);
    run.pace(Duration::from_millis(50));
    while !run.is_done() {
        match run.step(control) {
            Err(Error::Cancelled) => break,
            step => step?,
        }
    }
    run.pattern()
}

#[test]
fn the_last_stop_is_a_true_generation() -> Result<()> {
    let reached = run_past(&chaos()?, 100)?;
    assert!(*reached.generation() >= 100u32.into());
    assert!(chaos()?.advance(reached.generation().clone(), &Control::new())?.same_cells(&reached));
    Ok(())
}
