//! Runs random 16x16 soups to their end on every core, and counts the objects that they leave.
//!
//! `cargo run --release --example soups`

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::thread;

use hashlife::analysis::{self, CensusOptions, Fate};
use hashlife::{Control, Options, Result, Universe};

/// How many there are of each object, by its name or else its apgcode.
type Counts = BTreeMap<String, u64>;

fn main() -> Result<()> {
    let mut counts = Vec::from_iter(search(1000, Options::default_threads())?);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    for (object, count) in counts {
        println!("{count:6}  {object}");
    }
    Ok(())
}

fn search(soups: u64, threads: usize) -> Result<Counts> {
    let options = Options::default().threads(1).memory(Options::default_memory() / threads as u64);
    thread::scope(|scope| {
        let start = |first: usize| {
            let (seeds, options) = ((first as u64..soups).step_by(threads), options.clone());
            // Runs in one universe take turns, so each thread has its own.
            scope.spawn(move || count_objects(&Universe::with_options(options)?, seeds))
        };
        let workers: Vec<_> = (0..threads).map(start).collect();
        let mut total = Counts::new();
        for worker in workers {
            for (object, count) in worker.join().expect("the library does not panic")? {
                *total.entry(object).or_default() += count;
            }
        }
        Ok(total)
    })
}

fn count_objects(universe: &Universe, seeds: impl Iterator<Item = u64>) -> Result<Counts> {
    let (mut counts, control) = (Counts::new(), Control::new());
    for seed in seeds {
        let soup = universe.soup(16, 16, 0.5, seed, &control)?;
        let Fate::Settled(ash) = analysis::census(&soup, &CensusOptions::default(), &control)?
        else {
            println!("soup {seed} does not settle");
            continue;
        };
        for sort in ash.tally() {
            let object = sort.cycle.name.or(sort.cycle.apgcode.as_deref()).unwrap_or("too large");
            *counts.entry(object.into()).or_default() += sort.count;
        }
    }
    Ok(counts)
}

#[test]
fn the_usual_objects_lead_on_any_number_of_threads() -> Result<()> {
    let counts = search(24, 3)?;
    assert_eq!(counts, search(24, 1)?);
    let usual = counts["block"] + counts["blinker"] + counts["beehive"];
    assert!(2 * usual > counts.values().sum(), "{counts:?}");
    Ok(())
}
