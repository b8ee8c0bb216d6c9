//! The search for any one win, where each turn is one ply.
//!
//! The full search is the best way to show that there is no win, and the narrow searches are the best way to find one.
//! Nobody knows beforehand which is needed, so they take turns in slices of growing length. The tables carry the work from
//! one slice to the next.

use super::Prover;
use super::bounds::Hint;
use super::hunt::{LANES, USUAL_LANES};
use super::proof_numbers::Width;
use super::worker::{Pick, Worker};
use crate::board::{Mover, Ply};
use crate::rules::{MateProblem, State, Turns};
use crate::search::{Stop, parallel};

/// The nodes of the first slice, which is enough for most problems in three. Each round has twice as many.
pub const FIRST_SLICE: u64 = 20_000;

/// A search that tries the likely moves first, or only those.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Narrow {
    Numbers(Width),
    /// A lane of the hunt for a selfmate.
    Hunt(usize),
}

/// The eighths of a slice that each width of proof numbers gets. The narrow widths seldom win the race, but they reach some
/// mates that the first does not.
const WIDTHS: [(Width, u64); 3] = [(Width::All, 8), (Width::Flights(1), 3), (Width::Replies(4), 1)];

/// The eighths for each lane of the hunt and for the full search, and for the full search at its last depth.
const LANE_SHARE: u64 = 4;
const FULL_SHARE: u64 = 2;
const LAST_DEPTH_SHARE: u64 = 6;

/// In a selfmate, proof numbers get a large share if the defender has at least so many moves in the diagram.
const FREE_DEFENDER: usize = 12;

/// What one slice of the search came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceResult {
    /// This ply wins within so many turns.
    Won(Ply, Turns),
    Lost,
    Open,
}

impl Prover<'_> {
    /// A ply that wins, and the turns within which it does. After each round `on_round` is told within how many turns
    /// there is no win, and whether the search goes on.
    pub(super) fn any_key(
        &self,
        state: &State,
        within: Turns,
        mut on_round: impl FnMut(Turns, bool) -> Result<(), Stop>,
    ) -> Result<Option<(Ply, Turns)>, Stop> {
        let (mut slice, mut safe_for) = (FIRST_SLICE, Turns(0));
        loop {
            let sought = self.seek(state, within, slice, &mut safe_for);
            on_round(safe_for, sought == Ok(SliceResult::Open))?;
            match sought? {
                SliceResult::Won(ply, turns) => return Ok(Some((ply, turns))),
                SliceResult::Lost => return Ok(None),
                SliceResult::Open => {}
            }
            slice = slice.saturating_mul(2);
        }
    }

    /// The same for a state that is known to be won. The ply with which it was won is taken if the table still has it.
    pub(super) fn proved_key(&self, state: &State, within: Turns) -> Result<Option<(Ply, Turns)>, Stop> {
        match self.with_worker(|worker| worker.remembered_key(state, within))? {
            None => self.any_key(state, within, |_, _| Ok(())),
            known => Ok(known),
        }
    }

    /// One slice of the search, in a state where the player is to move and the game is not over. The full search goes
    /// deeper move by move, and `safe_for` with it.
    pub(super) fn seek(
        &self,
        state: &State,
        within: Turns,
        slice: u64,
        safe_for: &mut Turns,
    ) -> Result<SliceResult, Stop> {
        let is_last_depth = self.chances(state, *safe_for, within).nth(1).is_none();
        let share = if is_last_depth && self.hunts() { LAST_DEPTH_SHARE } else { FULL_SHARE };
        let deepen = |worker: &mut Worker| {
            for turns in self.chances(state, *safe_for, within) {
                *safe_for = turns.less_one();
                if let Some(key) = worker.good_ply(state, turns, Hint::default(), Pick::Any)? {
                    return Ok(SliceResult::Won(key, turns));
                }
            }
            *safe_for = within;
            Ok(SliceResult::Lost)
        };
        let nodes = FIRST_SLICE.max(slice / 8 * share);
        if let Some(sought) = self.with_worker(|worker| worker.within_slice(nodes, deepen))? {
            return Ok(sought);
        }
        if let Some((ply, turns)) = self.with_worker(|worker| worker.remembered_key(state, within))? {
            return Ok(SliceResult::Won(ply, turns));
        }
        let sought =
            self.run_narrow(&self.narrow_searches(state), (state, within), &self.game.plies(state), slice)?;
        if sought == SliceResult::Lost {
            *safe_for = within;
        }
        Ok(sought)
    }

    /// Whether the hunt for a selfmate is among the narrow searches.
    pub(super) fn hunts(&self) -> bool {
        self.seeks_wins && self.problem == Some(MateProblem::Selfmate) && self.control.forced_cuts.hunt
    }

    /// The lanes of the hunt, each with its eighths of a slice.
    fn lanes(&self) -> impl Iterator<Item = (Narrow, u64)> {
        (0..self.control.threads.clamp(USUAL_LANES, LANES.len())).map(|lane| (Narrow::Hunt(lane), LANE_SHARE))
    }

    /// The narrow searches that suit a state, each with its eighths of a slice.
    fn narrow_searches(&self, state: &State) -> Vec<(Narrow, u64)> {
        if !self.hunts() {
            let widths = WIDTHS.into_iter().filter(|_| self.seeks_wins);
            return widths.map(|(width, share)| (Narrow::Numbers(width), share)).collect();
        }
        // A defender with many moves can only be held by threats and checks, which proof numbers follow better.
        let is_free = Mover::new(&state.position, !state.mover).mobility() >= FREE_DEFENDER;
        let numbers = (Narrow::Numbers(Width::All), if is_free { 2 * LANE_SHARE } else { 1 });
        [numbers].into_iter().chain(self.lanes()).collect()
    }

    /// Hunts for a key among `firsts`.
    pub(super) fn hunt_among(
        &self,
        state: &State,
        within: Turns,
        firsts: &[Ply],
        slice: u64,
    ) -> Result<SliceResult, Stop> {
        self.run_narrow(&Vec::from_iter(self.lanes()), (state, within), firsts, slice)
    }

    /// Runs each search for its share of a slice, side by side if there are threads. Only a hunt keeps to `firsts`.
    fn run_narrow(
        &self,
        searches: &[(Narrow, u64)],
        (state, within): (&State, Turns),
        firsts: &[Ply],
        slice: u64,
    ) -> Result<SliceResult, Stop> {
        let settled = std::sync::OnceLock::new();
        let run = |worker: &mut Worker, search, nodes| {
            Ok(match search {
                Narrow::Hunt(lane) => worker.hunt((state, within), firsts, lane, nodes)?.map(Some),
                // A width that fails proves that there is no win only if it has all the plies.
                Narrow::Numbers(width) => worker
                    .within_slice(nodes, |worker| worker.seek_key(state, within, width))?
                    .filter(|key| key.is_some() || width == Width::All),
            })
        };
        let (_, ended) = parallel::try_map(
            self.control.threads,
            searches,
            || (),
            |(), &(search, share)| {
                if settled.get().is_none()
                    && let Some(key) = self.with_worker(|worker| run(worker, search, slice / 8 * share))?
                {
                    let _ = settled
                        .set(key.map_or(SliceResult::Lost, |(ply, turns)| SliceResult::Won(ply, turns)));
                }
                Ok(())
            },
        );
        settled.into_inner().map_or(ended.map(|()| SliceResult::Open), Ok)
    }
}

impl Worker<'_> {
    /// A winning ply, if the table says that the state is won in time.
    fn remembered_key(&mut self, state: &State, within: Turns) -> Result<Option<(Ply, Turns)>, Stop> {
        let Some(turns) = self.known_win(state, within).filter(|_| self.prover.seeks_wins) else {
            return Ok(None);
        };
        // Proof numbers find the ply at once in the table. If that has forgotten too much, the usual searches do better.
        let found = self.within_slice(8 * FIRST_SLICE, |worker| worker.seek_key(state, turns, Width::All))?;
        Ok(found.flatten())
    }
}
