//! Times the program beside Popeye, which `POPEYE` names. Without it, only our times are printed.
//!
//! `cargo bench --bench race` runs `problems/benchmark.epd`, and with `-- families`, `problems/families.epd`. With
//! `-- lengths` it runs the series of `problems/lengths.epd`, and plots them in `docs/lengths.svg`. With `-- matefish`
//! it runs `long-mates.epd` beside Matefish. With `-- selfmates` it times a first key of each of `long-selfmates.epd`.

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

/// Each program gets so long for a first key.
const FIRST_CAP: Duration = Duration::from_secs(5);

fn race_to_a_key(file: &str) -> Result<(), Box<dyn Error>> {
    let (popeye, mut found, mut cases) = (std::env::var_os("POPEYE"), [0, 0], 0);
    let shown = |time: Option<f64>| time.map_or("      none".into(), |seconds| format!("{seconds:8.3} s"));
    for case in file.lines().filter_map(Case::parse) {
        let theirs =
            popeye.as_deref().map(|popeye| case.time_popeyes_first(popeye, FIRST_CAP)).transpose()?;
        let ours = case.time_first(FIRST_CAP)?;
        let beside = theirs.map_or(String::new(), |time| format!("Popeye {}", shown(time)));
        println!("{:18} {}   {beside}", case.id(), shown(ours));
        found = [found[0] + u32::from(ours.is_some()), found[1] + u32::from(theirs.flatten().is_some())];
        cases += 1;
    }
    let beside = popeye.map_or(String::new(), |_| format!("; Popeye {}", found[1]));
    println!("a key of {} of {cases} in {FIRST_CAP:?} each{beside}", found[0]);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let is_asked = |word| std::env::args().any(|argument| argument == word);
    if is_asked("matefish") {
        return matefish::race(include_str!("long-mates.epd"));
    }
    if is_asked("selfmates") {
        return race_to_a_key(include_str!("long-selfmates.epd"));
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
