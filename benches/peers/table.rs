//! Prints the results as Markdown, a row as soon as it is known.

use crate::job::Job;
use crate::program::{Measurement, Program};

pub struct Table {
    /// For each row that a peer finished, the fastest peer's time over hashlife's.
    ratios: Vec<f64>,
}

impl Table {
    pub fn begin(programs: &[Program]) -> Self {
        let names: String = programs.iter().map(|program| format!(" {program} |")).collect();
        println!("| Pattern | Generations |{names} Fastest peer / hashlife |");
        println!("|---|{}", "--:|".repeat(programs.len() + 2));
        Self { ratios: Vec::new() }
    }

    /// hashlife's result comes first.
    pub fn add(&mut self, job: &Job, results: &[Option<Measurement>]) {
        let mut times = results.iter().flatten().map(|result| result.time);
        let (ours, fastest) = (times.next(), times.filter(|time| !time.is_zero()).min());
        let ratio = ours.zip(fastest).map(|(ours, fastest)| fastest.div_duration_f64(ours));
        self.ratios.extend(ratio);

        let cells: String = results.iter().map(|result| format!(" {} |", cell(result))).collect();
        let ratio = ratio.map_or("-".into(), |ratio| format!("{ratio:.2}"));
        println!("| {} | {} |{cells} {ratio} |", job.name, job.count);
    }

    pub fn finish(self) {
        if let Some(least) = self.ratios.iter().copied().reduce(f64::min) {
            let logarithms: f64 = self.ratios.iter().map(|ratio| ratio.ln()).sum();
            let mean = (logarithms / self.ratios.len() as f64).exp();
            println!("\nThe populations agree. Geometric mean {mean:.2}, least {least:.2}.");
        }
    }
}

fn cell(result: &Option<Measurement>) -> String {
    let Some(Measurement { time, peak_bytes, .. }) = result else { return "-".into() };
    let memory = peak_bytes.div_ceil(1 << 20);
    // gol_engines rounds its time, and a time of 0 gives no ratio.
    if time.is_zero() {
        format!("too short to time, {memory} MiB")
    } else {
        format!("{:.3} s, {memory} MiB", time.as_secs_f64())
    }
}
