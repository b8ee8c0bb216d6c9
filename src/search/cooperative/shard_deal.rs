//! Dealing the finishes out among the shares, in runs of about equal work. No answer depends on the deal.

use std::collections::BTreeMap;

use oorandom::Rand32;

use super::search::{LineSearch, Quota};
use super::searcher::{LineNode, Searcher};
use crate::board::{Plies, Position};
use crate::rules::Order;
use crate::search::pictures::{Finish, Finishes, Guide, PictureSet, Trail};
use crate::search::{Share, Stop};

/// Drawings are made at growing lengths until one has `PILOT` partial pictures, and that one weighs the finishes. One
/// that passes `PILOT_PATIENCE` is dropped for the one before. The whole deal should cost about a tenth of a second.
const PILOT: u64 = 20_000;
const PILOT_PATIENCE: u64 = 400_000;

/// How many times a random solution is sought, to estimate where the search spends its time.
const TRIES: u32 = 4000;

/// The finishes of a share. It works on one thread, so that every share comes to the same deal.
pub fn deal(search: &LineSearch, start: &Position, share: Share) -> Finishes {
    let pilot = LineSearch::new(start, search.schedule, search.control, search.table, Quota::Some(0));
    let cuts = even_cuts(&weights(&pilot, start), share.of());
    let cut = |number: usize| cuts.get(number).copied().unwrap_or(Finish::END);
    Finishes { start: *start.men(), from: cut(share.number() - 1), to: cut(share.number()) }
}

/// A guess at each finish's part of the work. Half is by its partial pictures, which stand for the drawing and for the
/// search of false pictures. Half is by its samples, which stand for the search of true ones. Either may be most of the
/// work, and a run that is light by both is light in any mixture.
fn weights(pilot: &LineSearch, start: &Position) -> BTreeMap<Finish, f64> {
    let mut weights = BTreeMap::new();
    let Some((set, drawn)) = small_drawing(pilot, start) else { return weights };
    let all: f64 = set.refinements.iter().map(|&(_, refinements)| f64::from(refinements)).sum();
    for &(mate, refinements) in &set.refinements {
        *weights.entry(Finish::first_of(mate)).or_default() += f64::from(refinements) / all;
    }
    let samples = sample_finishes(pilot, start, &set, drawn);
    samples.iter().for_each(|&finish| *weights.entry(finish).or_default() += 1.0 / samples.len() as f64);
    weights
}

/// The pictures of a shorter length, and that length.
fn small_drawing(pilot: &LineSearch, start: &Position) -> Option<(PictureSet, Plies)> {
    let LineSearch { schedule, control, .. } = *pilot;
    let step = if schedule.order == Order::Alternate { 2 } else { 1 };
    let mut last = None;
    for length in (1..=schedule.longest.0).rev().step_by(step).rev().map(Plies) {
        let before = control.progress.nodes();
        last = pilot.draw(start, length, 1, PILOT_PATIENCE, None).map(|set| (set, length)).or(last);
        if control.progress.nodes() - before >= PILOT {
            break;
        }
    }
    last
}

/// The finishes of random solutions of the whole length. A picture is tried in proportion to its size, and a false one
/// gives none. Those of a shorter length have the most plies to spare, and so the most positions.
fn sample_finishes(pilot: &LineSearch, start: &Position, set: &PictureSet, drawn: Plies) -> Vec<Finish> {
    let schedule = pilot.schedule;
    let (trail, fits) = (&Trail::new(set), set.fits_for(schedule, drawn, schedule.longest));
    let sizes = set.sizes(&pilot.distances, &fits);
    let each = (sizes.iter().sum::<f64>() / f64::from(TRIES)).max(1.0);
    let (mut searcher, mut random) = (Searcher::new(pilot, None), Rand32::new(0));
    let (mut samples, mut due) = (Vec::new(), 0.0);
    let mut note = |_: &mut Searcher, &LineNode { position, left, .. }: &LineNode| {
        let last = schedule.find_last_ply(position, |_| true).filter(|_| pilot.endings(position) > 0);
        let Some(end) = last.map(|last| schedule.play(position, left, last)) else { return Ok(()) };
        samples.push(Finish::of(start.men(), end.men(), !schedule.attacker));
        Err(Stop::Enough)
    };
    for (fit, size) in fits.into_iter().zip(sizes) {
        let guide = Some(Guide { set, trail, fits: &[fit] });
        let root = LineNode { position: start, left: schedule.longest, guide };
        due += size;
        while due >= each {
            due -= each;
            let _ = searcher.follow(&root, |plies| random.rand_u32() as usize % plies, &mut note);
        }
    }
    samples
}

/// Cuts the finishes into at most `runs` runs, the heaviest as light as possible, and returns where each begins.
fn even_cuts(weights: &BTreeMap<Finish, f64>, runs: usize) -> Vec<Finish> {
    let cuts_under = |most: f64| {
        let (mut cuts, mut sum) = (vec![Finish::FIRST], 0.0);
        for (&finish, &weight) in weights {
            if sum > 0.0 && sum + weight > most {
                cuts.push(finish);
                sum = 0.0;
            }
            sum += weight;
        }
        cuts
    };
    let mut most = weights.values().sum::<f64>() / runs as f64;
    while cuts_under(most).len() > runs {
        most *= 1.02;
    }
    cuts_under(most)
}
