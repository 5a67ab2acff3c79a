//! Telling the user when a run spends its time on work that it had to forget.

use std::time::Duration;

use hashlife::Universe;

use super::ticker::Ticker;
use crate::{console, text};

const INTERVAL: Duration = Duration::from_secs(5);

/// Dropping the results now and then is the normal price of a cap.
const FIRST_NOTE_AT: u64 = 8;

/// Watches `universe` for as long as the result is held. The notes grow rarer.
pub fn watch(universe: &Universe) -> Option<Ticker> {
    if console::is_quiet() {
        return None;
    }
    let universe = universe.clone();
    let mut next_note = universe.stats().results_dropped + FIRST_NOTE_AT;
    Ticker::start(INTERVAL, move || {
        let stats = universe.stats();
        if stats.results_dropped >= next_note {
            next_note = stats.results_dropped.saturating_mul(10);
            console::note(format_args!(
                "the cap of {} has been reached {}, and work is being redone; \
                 more --memory would be faster",
                text::bytes(stats.memory_cap),
                text::count(stats.results_dropped, "time"),
            ));
        }
    })
}
