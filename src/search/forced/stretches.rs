//! The solutions of a parry series, or of a forced play with an introduction. The player chooses a *stretch* of plies,
//! up to where his opponent has a choice, and after each choice another.
//!
//! As in a direct problem every first ply that wins in time counts, and after it only the quickest ways on.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Branch, Part, Prover};
use crate::board::{Key, Plies, Ply};
use crate::rules::{State, Turns};
use crate::search::runtime::Claim;
use crate::search::{Count, Stop};

/// Hears of a stretch, with the state after it and the turns that the win still needs there.
type Hearer<'a, E> = &'a mut dyn FnMut(&[Ply], &State, Turns) -> Result<(), E>;

/// Numbers of stretches, by how many plies they have that are not left out.
type StretchCounts = BTreeMap<Plies, Count>;

/// A generous size for a state's tally in a map that doubles.
const TALLY_BYTES: usize = 768;

impl Prover<'_> {
    /// The plies that go on toward the win, each with the turns left after it.
    fn ways_on(&self, state: &State, turns: Turns) -> Result<Vec<(Ply, Turns)>, Stop> {
        let turns = match self.game.is_opening(state) {
            true => turns,
            false => self.turns_needed(state, turns)?.unwrap_or(turns),
        };
        let mut ways = Vec::new();
        for ply in self.game.plies(state) {
            ways.extend(
                self.wins(&self.game.after(state, ply), turns.less_one())?.then(|| (ply, turns.less_one())),
            );
        }
        Ok(ways)
    }

    /// Hands `each` every winning stretch from a state in which the player is to choose.
    pub fn each_stretch<E: From<Stop>>(&self, state: &State, turns: Turns, each: Hearer<E>) -> Result<(), E> {
        self.follow(state, turns, &mut Vec::new(), each)
    }

    fn follow<E: From<Stop>>(
        &self,
        state: &State,
        turns: Turns,
        line: &mut Vec<Ply>,
        each: Hearer<E>,
    ) -> Result<(), E> {
        self.control.tick(1)?;
        if !line.is_empty() && !self.game.stretch_goes_on(state) {
            return each(line, state, self.turns_needed(state, turns)?.unwrap_or(turns));
        }
        for (ply, turns) in self.ways_on(state, turns)? {
            line.push(ply);
            self.follow(&self.game.after(state, ply), turns, line, each)?;
            line.pop();
        }
        Ok(())
    }

    /// How many winning stretches there are of each length.
    pub fn count_stretches(&self, state: &State, turns: Turns) -> Result<StretchCounts, Stop> {
        self.tally(state, turns, &mut FxHashMap::default(), &mut self.control.memory.open())
    }

    fn tally(
        &self,
        state: &State,
        turns: Turns,
        known: &mut FxHashMap<(Key, Turns), StretchCounts>,
        claim: &mut Claim,
    ) -> Result<StretchCounts, Stop> {
        if let Some(tally) = known.get(&(state.key(), turns)) {
            return Ok(tally.clone());
        }
        self.control.tick(1)?;
        let mut tally = StretchCounts::new();
        for (ply, rest) in self.ways_on(state, turns)? {
            let next = self.game.after(state, ply);
            let after = match self.game.stretch_goes_on(&next) {
                true => self.tally(&next, rest, known, claim)?,
                false => StretchCounts::from([(Plies(0), 1.into())]),
            };
            for (length, count) in after {
                *tally.entry(Plies(length.0 + u16::from(ply != Ply::SKIP))).or_insert(Count::ZERO) += &count;
            }
        }
        if claim.grow_to((known.len() + 1) * TALLY_BYTES) {
            known.insert((state.key(), turns), tally.clone());
        }
        Ok(tally)
    }

    /// The opponent's choices at the end of a stretch, each with the stretches that answer it, through so many choices.
    pub fn after_stretch(&self, state: &State, turns: Turns, depth: usize) -> Result<Vec<Branch>, Stop> {
        let mut defences = Vec::new();
        // A self play's last defences are the goal itself, so they are always shown.
        for ply in self.game.plies(state).into_iter().filter(|_| depth > 0 || turns.0 == 1) {
            let (end, mut answers) = (self.game.after(state, ply), Vec::new());
            let needs = self.turns_needed(&end, turns.less_one())?;
            if let Some(needs) = needs.filter(|needs| needs.0 > 0) {
                self.each_stretch(&end, needs, &mut |line, end, turns| {
                    self.tree_memory().pay_for(line)?;
                    let next = self.after_stretch(end, turns, depth - 1)?;
                    answers.push(Branch::new(Part::Win, line.into(), Some(turns), next));
                    Ok::<_, Stop>(())
                })?;
            }
            self.tree_memory().pay_for(&[ply])?;
            defences.push(Branch::new(Part::Defence, vec![ply], needs, answers));
        }
        Ok(defences)
    }
}
