//! The answer to a parry series that is resisted, or to a forced play with an introduction. A solution is the
//! player's first stretch of plies, up to where his opponent has a choice.

use std::collections::BTreeMap;

use super::forced::{Forced, PLAYED_KEYS, PlayWriter};
use super::{Options, Solution};
use crate::board::{Plies, Ply};
use crate::rules::{Contest, Turns};
use crate::search::{Branch, Control, Count, Ending, Extent, Findings, Part, Prover, Stop};

/// A listener hears of so many solutions, even if fewer are to be listed.
const ANNOUNCED: u64 = 1000;

/// Generous sizes for a listed solution and for each of its plies, here and in the report.
const LINE_BYTES: usize = 256;
const PLY_BYTES: usize = 32;

/// What has been found so far.
#[derive(Default)]
struct FoundStretches {
    /// The first solutions, the quickest first, each with the turns that the win needs after it.
    lines: Vec<(Vec<Ply>, Turns)>,
    /// Their numbers, if they are more than those.
    counts: BTreeMap<Plies, Count>,
    safe_for: Option<Turns>,
    shortfall: Option<Ending>,
}

pub fn solve(contest: &Contest, options: &Options, control: &Control) -> (Findings, Option<Forced>) {
    let Contest { game, start, player, .. } = contest;
    let (prover, mut found) = (Prover::new(game, *player, control), FoundStretches::default());
    let ending = found.deepen(&prover, contest, options, control).unwrap_or_else(Stop::ending);
    let FoundStretches { mut lines, mut counts, safe_for, shortfall } = found;
    let depth = lines.first().map(|(line, needs)| Turns(needs.0 + line.len() as u8));
    if counts.values().sum::<Count>() < Count::from(lines.len() as u64) {
        counts.clear();
        for (line, _) in &lines {
            let length = Plies(line.iter().filter(|&&ply| ply != Ply::SKIP).count() as u16);
            *counts.entry(length).or_insert(Count::ZERO) += &Count::from(1);
        }
    }
    let firsts = lines.iter().take(ANNOUNCED as usize).map(|(line, _)| line.clone()).collect();
    lines.truncate(options.wanted().try_into().unwrap_or(usize::MAX));
    let is_played = options.variations > 0 && matches!(ending, Ending::Complete | Ending::FoundOne);
    let played = lines.iter().take(if is_played { PLAYED_KEYS } else { 0 }).map(|(line, needs)| {
        let next = prover.after_stretch(&game.after_line(start, line), *needs, options.variations)?;
        Ok(Branch::new(Part::Win, line.clone(), Some(*needs), next))
    });
    let play: Result<Vec<_>, Stop> = played.collect();
    let shortfall = shortfall.or(play.as_ref().err().map(|stop| stop.ending()));
    let forced = Forced {
        first_moves: Vec::new(),
        coverage: None,
        written: Vec::new(),
        depth,
        safe_for: depth.map(Turns::less_one).or(safe_for).unwrap_or(Turns(0)),
        firsts,
        solutions: lines.iter().map(|(line, _)| Solution::of_play(game, start, line, 0)).collect(),
        play: PlayWriter { contest, is_composed: true }.variations(start, play.unwrap_or_default(), 0),
    };
    (Findings { ending, counts: counts.into_iter().collect(), graphs: Vec::new(), shortfall }, Some(forced))
}

impl FoundStretches {
    fn deepen(
        &mut self,
        prover: &Prover,
        contest: &Contest,
        options: &Options,
        control: &Control,
    ) -> Result<Ending, Stop> {
        let Contest { start, within, .. } = contest;
        let most = match options.extent {
            Extent::First => 1,
            _ => options.wanted().max(if control.listener.is_some() { ANNOUNCED } else { 1 }),
        };
        let (mut claim, mut bytes) = (control.memory.open(), 0);
        for turns in prover.chances(start, Turns(0), *within) {
            prover.begin(start, turns);
            if !prover.wins(start, turns)? {
                self.safe_for = Some(turns);
                continue;
            }
            let listed = prover.each_stretch(start, turns, &mut |line, _, needs| {
                // A quicker solution was listed at its own length.
                if self.lines.len() as u64 != most && line.len() + needs.get() == turns.get() {
                    bytes += LINE_BYTES + PLY_BYTES * line.len();
                    claim.require(bytes)?;
                    self.lines.push((line.into(), needs));
                    let _ = control.announce(line);
                }
                if self.lines.len() as u64 == most { Err(Stop::Enough) } else { Ok(()) }
            });
            match listed {
                Err(Stop::Enough) if options.extent == Extent::First => return Ok(Ending::FoundOne),
                Err(Stop::OutOfMemory) => self.shortfall = Some(Ending::OutOfMemory),
                Ok(()) | Err(Stop::Enough) => control.tick(0)?,
                Err(stop) => return Err(stop),
            }
            if listed.is_err() {
                self.counts = prover.count_stretches(start, turns)?;
            }
            match options.extent {
                Extent::Shortest => break,
                Extent::UntilUnsound if turns < *within => return Ok(Ending::Stopped),
                _ => {}
            }
        }
        Ok(Ending::Complete)
    }
}
