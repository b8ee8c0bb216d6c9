//! Seeded random play, and the one question that a study asks of a position.

use oorandom::Rand32;

use crate::board::{Plies, Ply};
use crate::problem::initial_array;
use crate::rules::{Game, State};
use crate::search::{Sought, Table, search_mate};
use crate::solve::jobs::JobLimits;

/// Each use of the seed has its own streams of numbers, one for each job.
#[derive(Clone, Copy)]
pub enum Purpose {
    Random,
    Careful,
    Twins,
    Witness,
}

pub struct RandomPlay(Rand32);

impl RandomPlay {
    pub fn new(seed: u64, purpose: Purpose, job: usize) -> RandomPlay {
        // Streams of one seed that differ in a few bits start out alike, so the seed is stirred as well.
        let stream = (purpose as u64) << 32 | job as u64;
        let mut stir = Rand32::new(seed ^ stream.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        RandomPlay(Rand32::new_inc(u64::from(stir.rand_u32()) << 32 | u64::from(stir.rand_u32()), stream))
    }

    /// A number below `bound`.
    pub fn roll(&mut self, bound: usize) -> usize {
        self.0.rand_range(0..bound as u32) as usize
    }

    /// A ply that does not end the game, if there is one. In `greed` cases out of 100 it is a capture, if it
    /// can be.
    pub fn ply(&mut self, game: &Game, state: &State, greed: usize) -> Option<Ply> {
        let mut plies = game.plies(state);
        plies.retain(|&ply| game.outcome(&game.after(state, ply)).is_none());
        let takes = |ply: &Ply| state.position.victim(state.mover, *ply).is_some();
        if self.roll(100) < greed && plies.iter().any(takes) {
            plies.retain(takes);
        }
        (!plies.is_empty()).then(|| plies[self.roll(plies.len())])
    }

    /// A whole turn of such plies.
    pub fn turn(&mut self, game: &Game, start: &State) -> Option<Vec<Ply>> {
        let (mut state, mut line) = (*start, Vec::new());
        while state.turn == start.turn {
            let ply = self.ply(game, &state, 0)?;
            line.push(ply);
            state = game.after(&state, ply);
        }
        Some(line)
    }

    /// A game of `plies` random plies from the initial array, and the state after them.
    pub fn game(&mut self, game: &Game, plies: usize, greed: usize) -> Option<(Vec<Ply>, State)> {
        let (mut state, mut line) = (initial_array(&game.laws), Vec::new());
        for _ in 0..plies {
            let ply = self.ply(game, &state, greed)?;
            line.push(ply);
            state = game.after(&state, ply);
        }
        Some((line, state))
    }
}

/// The length of a position's shortest mate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortest {
    Mate(Plies),
    None,
    /// The search was given up. There is no mate shorter than this.
    Unfinished(Plies),
}

impl Shortest {
    /// Asks the oracle for `effort` nodes at most. It also returns the mate's plies, and the nodes that it took.
    pub fn find(limits: &JobLimits, effort: u64, game: &Game, state: &State) -> (Shortest, Vec<Ply>, u64) {
        limits.with_budget(effort, |control| {
            let found = search_mate(game, state, Sought::Shortest, control, &Table::new(&control.memory));
            let shortest = match &found {
                Ok(Some(line)) => Shortest::Mate(Plies(line.len() as u16)),
                Ok(None) => Shortest::None,
                Err(_) => Shortest::Unfinished(control.progress.length()),
            };
            (shortest, found.ok().flatten().unwrap_or_default(), control.progress.nodes())
        })
    }

    /// Whether there is a mate of at most `plies` plies, if that is known.
    pub fn is_within(self, plies: Plies) -> Option<bool> {
        match self {
            Shortest::Mate(length) => Some(length <= plies),
            Shortest::None => Some(false),
            Shortest::Unfinished(length) => (length > plies).then_some(false),
        }
    }

    pub fn length(self) -> Option<Plies> {
        if let Shortest::Mate(length) = self { Some(length) } else { None }
    }
}
