//! The main lines of a long problem, followed to their end, with the duals in them.
//!
//! The whole play of a long problem is too large to show, and to prove each answer the quickest can cost as much as the
//! full test. So this leaves out the threats and most defences, and can make do with the wins that a short search finds.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::worker::Worker;
use super::{Branch, Part, Prover};
use crate::board::{Key, Ply};
use crate::rules::{State, Turns};
use crate::search::Stop;

/// Where there are at most so many defences, all are shown. Otherwise so many of those that hold out longest are.
const DEFENCES: usize = 3;

/// Once the play has so many lines, only the longest defence is followed.
const MOST_LINES: usize = 12;

/// A win within so many turns is always sought in full.
const SHORT: Turns = Turns(4);

/// A longer one is sought where the defender has at most so many replies, with one limit after the other.
const CIRCLES: [u8; 2] = [1, 2];

/// About so many moves are tried at each turn of a line.
const MOVES: u64 = 40;

/// How hard to look for quicker answers and for duals.
#[derive(Clone, Copy)]
pub enum Care {
    /// Until they are all known. The lines are then the same at every run.
    Full,
    /// With about so many nodes for a line.
    Nodes(u64),
}

pub(super) struct MainLines<'a> {
    prover: &'a Prover<'a>,
    /// The nodes for each question, unless all are to be answered in full.
    slice: Option<u64>,
    /// Once the whole search has had so many nodes, only short wins are sought.
    until: u64,
    lines: usize,
    /// A position is followed only the first time that it comes up.
    seen: FxHashSet<Key>,
}

/// A defence, with the state after it and the attacker's answer. There is none if the defence ends the play.
struct AnsweredDefence {
    ply: Ply,
    end: State,
    answer: Option<Ply>,
    needs: Turns,
}

impl Prover<'_> {
    /// A key that wins within `turns`, with its main lines.
    pub fn main_lines(&self, state: &State, key: Ply, turns: Turns, care: Care) -> Result<Branch, Stop> {
        let mut branch = Branch::new(Part::Win, vec![key], Some(turns.less_one()), Vec::new());
        MainLines::new(self, turns, care).extend(&self.game.after(state, key), &mut branch)?;
        Ok(branch)
    }
}

impl<'a> MainLines<'a> {
    pub fn new(prover: &'a Prover<'a>, turns: Turns, care: Care) -> MainLines<'a> {
        let slice = match care {
            Care::Full => None,
            Care::Nodes(nodes) => Some(nodes / MOVES / u64::from(turns.0)),
        };
        let until = match care {
            Care::Full => u64::MAX,
            Care::Nodes(nodes) => prover.control.progress.nodes() + DEFENCES as u64 * nodes,
        };
        MainLines { prover, slice, until, lines: 0, seen: FxHashSet::default() }
    }

    /// Adds the play after a winning move, which has led to `state`.
    pub fn extend(&mut self, state: &State, branch: &mut Branch) -> Result<(), Stop> {
        let turns = branch.turns.unwrap_or(Turns(0));
        if turns.0 > 0 && self.lines < 2 * MOST_LINES {
            self.lines += 1;
            (branch.next, branch.is_abridged) = (self.defences(state, turns)?, true);
        }
        Ok(())
    }

    fn defences(&mut self, state: &State, turns: Turns) -> Result<Vec<Branch>, Stop> {
        let game = self.prover.game;
        if turns.0 == 0 || turns > SHORT && !self.seen.insert(state.key()) {
            return Ok(Vec::new());
        }
        let answered = game
            .plies(state)
            .into_iter()
            .map(|ply| self.answer(ply, game.after(state, ply), turns.less_one()));
        let mut defences = answered.collect::<Result<Vec<_>, _>>()?;
        defences.sort_by_key(|defence| Reverse(defence.needs));
        if defences.len() > DEFENCES {
            let (longest, mut answers) = (defences[0].needs, FxHashSet::default());
            defences.retain(|defence| defence.needs == longest && answers.insert(defence.answer));
        }
        defences.truncate(DEFENCES.min(1 + MOST_LINES.saturating_sub(self.lines)));
        self.lines += defences.len().saturating_sub(1);
        defences.iter().map(|defence| self.variation(defence)).collect()
    }

    /// The quickest answer that is found to a defence that loses within `within`.
    fn answer(&self, ply: Ply, end: State, within: Turns) -> Result<AnsweredDefence, Stop> {
        let mut defence = AnsweredDefence { ply, end, answer: None, needs: Turns(0) };
        if self.prover.game.outcome(&end).is_some() {
            return Ok(defence);
        }
        if self.slice.is_none() {
            defence.needs = self.prover.turns_needed(&end, within)?.unwrap_or(Turns(0));
            let first = self.prover.with_worker(|worker| worker.steady_turn(&end, defence.needs))?;
            defence.answer = first.map(|line| line[0]);
            return Ok(defence);
        }
        let mut within = Some(within);
        while let Some((answer, needs)) =
            within.map(|it| self.prover.proved_key(&end, it)).transpose()?.flatten()
        {
            (defence.answer, defence.needs) = (Some(answer), needs);
            let sooner = self.prover.game.last_chance(&end, self.prover.player, needs.less_one());
            within = self.wins(&end, sooner, MOVES / 4)?.then_some(sooner);
        }
        Ok(defence)
    }

    /// A defence with its answer, which is followed on, and then the duals, which are not.
    fn variation(
        &mut self,
        &AnsweredDefence { ply, ref end, answer, needs }: &AnsweredDefence,
    ) -> Result<Branch, Stop> {
        let game = self.prover.game;
        let mut branch = self.branch(Part::Defence, ply, needs)?;
        let Some(answer) = answer else { return Ok(branch) };
        let left = needs.less_one();
        branch.next.push(self.branch(Part::Win, answer, left)?);
        for dual in game.plies(end).into_iter().filter(|&dual| dual != answer) {
            if self.wins(&game.after(end, dual), left, 1)? {
                branch.next.push(self.branch(Part::Win, dual, left)?);
            }
        }
        branch.next[0].next = self.defences(&game.after(end, answer), left)?;
        Ok(branch)
    }

    fn branch(&self, part: Part, ply: Ply, turns: Turns) -> Result<Branch, Stop> {
        self.prover.tree_memory().pay_for(&[ply])?;
        Ok(Branch { is_abridged: true, ..Branch::new(part, vec![ply], Some(turns), Vec::new()) })
    }

    /// Whether a win is found, with `slices` times the nodes of one question.
    fn wins(&self, state: &State, turns: Turns, slices: u64) -> Result<bool, Stop> {
        let Some(slice) = self.slice.filter(|_| turns > SHORT) else { return self.prover.wins(state, turns) };
        for circle in CIRCLES.into_iter().filter(|_| self.prover.control.progress.nodes() < self.until) {
            let ask = |worker: &mut Worker| worker.in_circle(circle).wins(state, turns);
            match self.prover.with_worker(|worker| worker.within_slice(slices * slice, ask))? {
                Some(false) => {}
                found => return Ok(found.is_some()),
            }
        }
        Ok(false)
    }
}
