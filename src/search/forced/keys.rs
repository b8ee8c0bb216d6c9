//! The keys of a direct problem or a selfmate: every first ply that wins.
//!
//! The full search proves that a ply fails, and proof numbers find that it wins. Nobody knows beforehand which is
//! needed, so they take turns in slices of growing length. The table carries the work from one slice to the next.

use std::sync::Mutex;

use super::Prover;
use super::bounds::Hint;
use super::proof_numbers::Width;
use super::worker::{Pick, Worker};
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::table::Slot;
use crate::search::{Ending, Extent, Stop, parallel};

/// What is known of one first ply. The turns count the ply itself.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub ply: Ply,
    /// It does not win within so many turns.
    pub safe_for: Turns,
    /// It wins within so many.
    pub won: Option<Turns>,
    /// If it fails, a reply that holds out, unless the play is over.
    pub refutation: Option<Ply>,
}

/// What a search for keys came to.
pub struct Keys {
    pub trials: Vec<Trial>,
    pub ending: Ending,
}

impl Keys {
    /// Each key with the turns within which it wins, the quickest first.
    pub fn found(&self) -> Vec<(Ply, Turns)> {
        let mut keys = Vec::from_iter(self.trials.iter().filter_map(|trial| Some((trial.ply, trial.won?))));
        keys.sort_by_key(|&(_, turns)| turns);
        keys
    }

    /// No ply wins within so many turns.
    pub fn safe_for(&self, within: Turns) -> Turns {
        self.trials.iter().map(|trial| trial.safe_for).min().unwrap_or(within)
    }
}

/// The nodes of the first slice, which is enough for most problems in three. Each round has twice as many.
const FIRST_SLICE: u64 = 20_000;

/// When every key is wanted, proof numbers join in at slices of so many nodes, and get this part of one.
const LONG_SLICE: u64 = 1 << 21;
const COOK_SHARE: u64 = 8;

/// A ply that the composer wrote as a key gets slices so many times as long.
const WRITTEN_SHARE: u64 = 16;

/// When any key will do, the eighths of a slice that each width gets, and the full search. The narrow widths seldom win
/// the race, but they reach some mates that the first does not.
const WIDTHS: [(Width, u64); 3] = [(Width::All, 8), (Width::Flights(1), 3), (Width::Replies(4), 1)];
const FULL_SHARE: u64 = 2;

impl Prover<'_> {
    /// Tries the first plies. Those in `written` go first.
    pub fn keys(&self, state: &State, within: Turns, extent: Extent, written: &[Ply]) -> Keys {
        let trial = |ply| Trial { ply, safe_for: Turns(0), won: None, refutation: None };
        let mut trials = Vec::from_iter(self.game.plies(state).into_iter().map(trial));
        let mut search = || match extent {
            Extent::First => {
                let mut safe_for = Turns(0);
                let found = self.first_key(state, within, &mut safe_for);
                trials.iter_mut().for_each(|trial| trial.safe_for = safe_for);
                let Some((ply, turns)) = found? else { return Ok(Ending::Complete) };
                trials.iter_mut().filter(|trial| trial.ply == ply).for_each(|key| key.won = Some(turns));
                let _ = self.control.announce(&[ply]);
                Ok(Ending::FoundOne)
            }
            Extent::Shortest => {
                for turns in self.chances(state, Turns(0), within) {
                    self.all_keys(state, turns, extent, written, &mut trials)?;
                    if trials.iter().any(|trial| trial.won.is_some()) {
                        break;
                    }
                }
                Ok(Ending::Complete)
            }
            _ => self.all_keys(state, within, extent, written, &mut trials),
        };
        let ending = search().unwrap_or_else(Stop::ending);
        Keys { trials, ending }
    }

    fn all_keys(
        &self,
        state: &State,
        within: Turns,
        extent: Extent,
        written: &[Ply],
        trials: &mut [Trial],
    ) -> Result<Ending, Stop> {
        self.begin(state, within);
        let is_open = |trial: &Trial| trial.safe_for < trial.won.map_or(within, Turns::less_one);
        let mut open = Vec::from_iter(trials.iter_mut().filter(|trial| is_open(trial)).map(Mutex::new));
        open.sort_by_key(|trial| !written.contains(&trial.lock().expect("no holder panics").ply));
        self.control.progress.begin_first_moves(open.len());
        let mut slice = FIRST_SLICE;
        while !open.is_empty() {
            let test = |worker: &mut Worker, trial: &Mutex<&mut Trial>| {
                let trial = &mut **trial.lock().expect("no holder panics");
                let was_key = trial.won.is_some();
                let (slice, share) = match written.contains(&trial.ply) && !was_key {
                    true => (WRITTEN_SHARE * slice, 1),
                    false => (slice, COOK_SHARE),
                };
                let mut test = || {
                    worker.within_slice(slice, |worker| worker.deepen(state, within, trial))?;
                    if is_open(trial)
                        && trial.won.is_none()
                        && self.seeks_wins
                        && slice * COOK_SHARE / share >= LONG_SLICE
                    {
                        let after = &self.game.after(state, trial.ply);
                        let found = worker.within_slice(slice / share, |worker| {
                            worker.seek_win(after, within.less_one(), Width::All)
                        })?;
                        trial.won = found.flatten().map(|turns| Turns(turns.0 + 1));
                    }
                    worker.report()
                };
                let tested = test();
                if !was_key && (trial.won.is_some() || !is_open(trial)) {
                    self.control.progress.finish_first_move(trial.won.is_some());
                    let _ = trial.won.map(|_| self.control.announce(&[trial.ply]));
                }
                if extent == Extent::UntilUnsound && trial.won.is_some_and(|won| won < within) {
                    self.control.enough();
                }
                tested
            };
            self.with_worker(|worker| worker.map(&open, test)).1?;
            open.retain_mut(|trial| is_open(trial.get_mut().expect("no holder panics")));
            slice = slice.saturating_mul(2);
        }
        Ok(Ending::Complete)
    }

    /// Any one key. Until one is found, the full search goes deeper move by move, and `safe_for` with it.
    pub(super) fn first_key(
        &self,
        state: &State,
        within: Turns,
        safe_for: &mut Turns,
    ) -> Result<Option<(Ply, Turns)>, Stop> {
        let mut slice = FIRST_SLICE;
        let mut widths = if self.seeks_wins { WIDTHS.to_vec() } else { Vec::new() };
        loop {
            let deepen = |worker: &mut Worker| {
                for turns in self.chances(state, *safe_for, within) {
                    self.begin(state, turns);
                    *safe_for = turns.less_one();
                    if let Some(key) = worker.good_ply(state, turns, Hint::default(), Pick::Any)? {
                        return Ok(Some((key, turns)));
                    }
                }
                *safe_for = within;
                Ok(None)
            };
            let own = if slice == FIRST_SLICE { slice } else { slice * FULL_SHARE / 8 };
            if let Some(found) = self.with_worker(|worker| worker.within_slice(own, deepen)).transpose() {
                break found;
            }
            let seek = |(): &mut (), &(width, share): &(Width, u64)| {
                self.with_worker(|worker| {
                    worker.within_slice(slice * share / 8, |worker| worker.seek_key(state, within, width))
                })
            };
            let (results, ended) = parallel::try_map(self.control.threads, &widths, || (), seek);
            if let Some(found) = results.iter().find_map(|result| result.flatten().flatten()) {
                break Ok(Some(found));
            }
            if let Err(stop) = ended {
                break Err(stop);
            }
            // A width that has failed is done with. If it was of all the plies, that is a proof.
            if widths
                .first()
                .zip(results.first())
                .is_some_and(|(width, &result)| width.0 == Width::All && result == Some(Some(None)))
            {
                *safe_for = within;
                break Ok(None);
            }
            let mut results = results.into_iter();
            widths.retain(|_| results.next() == Some(Some(None)));
            slice = slice.saturating_mul(2);
        }
    }
}

impl Worker<'_> {
    /// Searches a first ply move by move, until it is known how quickly it wins or how it is refuted.
    fn deepen(&mut self, state: &State, within: Turns, trial: &mut Trial) -> Result<(), Stop> {
        let after = &self.prover.game.after(state, trial.ply);
        for turns in self.prover.chances(state, trial.safe_for, within) {
            trial.safe_for = turns.less_one();
            if trial.won.is_some_and(|won| won <= turns) || self.serves(after, turns, true)? {
                trial.won = Some(turns);
                return Ok(());
            }
        }
        if within.0 > 1 && self.prover.restrictions.is_none() {
            let hint = self.recall(Slot::of_state(after.key())).hint;
            trial.refutation = self.good_ply(after, within.less_one(), hint, Pick::Any)?;
        }
        trial.safe_for = within;
        Ok(())
    }
}
