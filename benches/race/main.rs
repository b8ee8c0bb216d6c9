//! Times the program beside Popeye, which `POPEYE` names. Without it, only our times are printed.
//!
//! `cargo bench --bench race` runs `problems/benchmark.epd`, and with `-- families`, `problems/families.epd`. With
//! `-- lengths` it runs the series of `problems/lengths.epd`, and plots them in `docs/lengths.svg`. With `-- matefish`
//! it runs `long-mates.epd` beside Matefish.

mod matefish;
mod plot;
mod runner;

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use runner::Case;

/// Popeye gets so long for each of its two modes.
const CAP: Duration = Duration::from_secs(20);

/// One case's seconds: ours, and Popeye's if it ran and finished.
struct Times<'a> {
    case: Case<'a>,
    ours: f64,
    theirs: Option<f64>,
}

fn race(file: &str) -> Result<Vec<Times<'_>>, Box<dyn Error>> {
    let popeye = std::env::var_os("POPEYE");
    let (mut times, mut signature) = (Vec::new(), 0);
    for case in file.lines().filter_map(Case::parse) {
        let theirs = popeye.as_deref().map(|popeye| case.time_popeye(popeye, CAP)).transpose()?;
        let (ours, nodes) = case.time_ours()?;
        signature += nodes;
        let beside = match theirs {
            Some(Some(theirs)) => format!("Popeye {theirs:7.3} s {:8.1}x", theirs / ours),
            Some(None) => format!("Popeye unfinished in {CAP:?}"),
            None => String::new(),
        };
        println!("{:18} {:9.1} ms   {beside}", case.id(), 1000.0 * ours);
        times.push(Times { case, ours, theirs: theirs.flatten() });
    }
    println!("signature: {signature} nodes");
    Ok(times)
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_asked = |word| std::env::args().any(|argument| argument == word);
    if is_asked("matefish") {
        return matefish::race(include_str!("long-mates.epd"));
    }
    if is_asked("lengths") {
        let times = race(include_str!("../../problems/lengths.epd"))?;
        return plot::draw(&times, concat!(env!("CARGO_MANIFEST_DIR"), "/docs/lengths.svg"));
    }
    let times = race(if is_asked("families") {
        include_str!("../../problems/families.epd")
    } else {
        include_str!("../../problems/benchmark.epd")
    })?;
    let mut classes: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    for Times { case, ours, theirs } in &times {
        if let Some(theirs) = theirs {
            classes.entry(case.class()).or_default().push(theirs / ours);
        }
    }
    for (class, ratios) in classes {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let worst = ratios.iter().copied().fold(f64::INFINITY, f64::min);
        println!("{class:14} {mean:7.1}x in the geometric mean of {}, worst {worst:.1}x", ratios.len());
    }
    Ok(())
}
