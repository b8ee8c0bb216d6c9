//! The keys of a direct problem or a selfmate: every first ply that wins.
//!
//! The test goes in rounds, each twice as long as the last. A round works on the composer's solution, then on the narrow
//! searches for a cook, and then on the full search of each first ply. So a test that is cut short has done the most
//! useful things, and can say exactly how far it went.

use std::sync::Mutex;

use super::main_lines::Care;
use super::proof_numbers::Width;
use super::seek::{FIRST_SLICE, SliceResult};
use super::worker::{Pick, Worker};
use super::{Branch, Prover, WrittenMove};
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::table::Slot;
use crate::search::{Ending, Extent, Stop};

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
    /// It has no win, or none quicker than `won`, in which each later move leaves the defender at most so many replies.
    pub circle: u8,
}

impl Trial {
    /// The turns within which a win would be news.
    fn wanted(&self, within: Turns) -> Turns {
        self.won.map_or(within, Turns::less_one)
    }

    pub fn is_open(&self, within: Turns) -> bool {
        self.safe_for < self.wanted(within)
    }
}

/// What a search for keys came to.
pub struct Keys {
    pub trials: Vec<Trial>,
    pub ending: Ending,
    /// The composer's moves, with what was proved of each.
    pub written: Vec<WrittenMove>,
    /// The main lines after the first keys, if the prover [keeps them](Prover::with_main_lines) and the test was long.
    pub main_lines: Vec<Branch>,
}

impl Keys {
    /// Each key with the turns within which it wins, the quickest first.
    pub fn found(&self) -> Vec<(Ply, Turns)> {
        found(&self.trials)
    }

    /// No ply wins within so many turns.
    pub fn safe_for(&self, within: Turns) -> Turns {
        self.trials.iter().map(|trial| trial.safe_for).min().unwrap_or(within)
    }
}

fn found(trials: &[Trial]) -> Vec<(Ply, Turns)> {
    let mut keys = Vec::from_iter(trials.iter().filter_map(|trial| Some((trial.ply, trial.won?))));
    keys.sort_by_key(|&(_, turns)| turns);
    keys
}

/// The limits on the defender's replies under which cooks are ruled out, one after the other.
const CIRCLES: [u8; 6] = [1, 2, 3, 4, 6, 8];

/// A defence to a written move gets a slice so many times as long as a first ply does.
const WRITTEN_SHARE: u64 = 32;

/// The narrow searches join in once a round has so many nodes.
const LONG_ROUND: u64 = 1 << 21;

/// The sixteenths of a round's nodes that the narrow searches get on top of them, by the moves that the full search has
/// still to go deeper. With one to go it will soon end, and with four it is unlikely to.
const NARROW_SHARES: [u64; 4] = [1, 12, 32, 64];

/// The main lines get this part of the test's nodes, and are drawn again whenever the test has grown so many times as long.
const LINES_SHARE: u64 = 8;

/// A search for keys in progress.
struct KeyTest<'a> {
    prover: &'a Prover<'a>,
    state: &'a State,
    extent: Extent,
    written: Vec<WrittenMove>,
    /// The main lines, and the nodes of the whole search when they were drawn.
    main_lines: (Vec<Branch>, u64),
}

impl Prover<'_> {
    /// Tries the first plies. The composer's moves in `written` are proved first.
    pub fn keys(&self, state: &State, within: Turns, extent: Extent, written: &[WrittenMove]) -> Keys {
        let trial = |ply| Trial { ply, safe_for: Turns(0), won: None, refutation: None, circle: 0 };
        let mut trials = Vec::from_iter(self.game.plies(state).into_iter().map(trial));
        let written = if self.restrictions.is_none() { written.to_vec() } else { Vec::new() };
        let mut test = KeyTest { prover: self, state, extent, written, main_lines: (Vec::new(), 0) };
        let ending = match extent {
            Extent::First => test.first(within, &mut trials),
            Extent::Shortest => test.shortest(within, &mut trials),
            _ => test.all(within, &mut trials),
        };
        let KeyTest { written, main_lines: (main_lines, _), .. } = test;
        Keys { trials, ending: ending.unwrap_or_else(Stop::ending), written, main_lines }
    }
}

impl KeyTest<'_> {
    fn first(&mut self, within: Turns, trials: &mut [Trial]) -> Result<Ending, Stop> {
        let (prover, state, mut slice) = (self.prover, self.state, FIRST_SLICE);
        let key = prover.any_key(state, within, |safe_for, goes_on| {
            trials.iter_mut().for_each(|trial| trial.safe_for = safe_for);
            if !goes_on {
                return Ok(());
            }
            prover.chances(state, safe_for, within).take(1).for_each(|turns| prover.begin(state, turns));
            slice = slice.saturating_mul(2);
            // A written key that is proved here is found in the table by the next round.
            prover.try_written(&mut self.written, 2 * slice)
        })?;
        let Some((ply, turns)) = key else { return Ok(Ending::Complete) };
        trials.iter_mut().filter(|trial| trial.ply == ply).for_each(|key| key.won = Some(turns));
        let _ = prover.control.announce(&[ply]);
        Ok(Ending::FoundOne)
    }

    fn shortest(&mut self, within: Turns, trials: &mut [Trial]) -> Result<Ending, Stop> {
        self.written.clear();
        for turns in self.prover.chances(self.state, Turns(0), within) {
            trials.iter_mut().for_each(|trial| trial.circle = 0);
            self.all(turns, trials).inspect_err(|_| trials.iter_mut().for_each(|trial| trial.circle = 0))?;
            if trials.iter().any(|trial| trial.won.is_some()) {
                break;
            }
        }
        Ok(Ending::Complete)
    }

    fn all(&mut self, within: Turns, trials: &mut [Trial]) -> Result<Ending, Stop> {
        let (prover, state) = (self.prover, self.state);
        let count_open = |trials: &[Trial]| trials.iter().filter(|trial| trial.is_open(within)).count();
        prover.begin(state, within);
        prover.control.progress.begin_first_moves(count_open(trials));
        let mut slice = FIRST_SLICE;
        while count_open(trials) > 0 {
            let written = prover.try_written(&mut self.written, slice.saturating_mul(WRITTEN_SHARE));
            self.take_known_keys(within, trials);
            written?;
            let round = slice.saturating_mul(count_open(trials) as u64);
            let to_go = self.moves_to_go(within, trials);
            if prover.seeks_wins && (round >= LONG_ROUND || to_go > NARROW_SHARES.len()) {
                self.draw_main_lines(trials)?;
            }
            if prover.seeks_wins && round >= LONG_ROUND {
                // A direct mate's test grows less with each move than a selfmate's, so it is nearer its end.
                let to_go = to_go - usize::from(!prover.hunts() && to_go > 0);
                let narrow = round / 16 * NARROW_SHARES[to_go.clamp(1, NARROW_SHARES.len()) - 1];
                self.seek_cooks(within, trials, narrow / 2)?;
                self.draw_main_lines(trials)?;
                self.widen_circles(within, trials, narrow / 2)?;
                self.draw_main_lines(trials)?;
            }
            self.each_open(
                within,
                trials,
                |_| true,
                |worker, trial| {
                    worker.within_slice(slice, |worker| worker.deepen(state, within, trial)).map(drop)
                },
            )?;
            slice = slice.saturating_mul(2);
        }
        Ok(Ending::Complete)
    }

    /// Calls `work` on each open trial that is `chosen`, on all threads.
    fn each_open(
        &self,
        within: Turns,
        trials: &mut [Trial],
        chosen: impl Fn(&Trial) -> bool,
        work: impl Fn(&mut Worker, &mut Trial) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let open =
            Vec::from_iter(trials.iter_mut().filter(|it| it.is_open(within) && chosen(it)).map(Mutex::new));
        let test = |worker: &mut Worker, trial: &Mutex<&mut Trial>| {
            let trial = &mut **trial.lock().expect("no holder panics");
            self.update(within, trial, |trial| work(worker, trial))?;
            worker.report()
        };
        self.prover.with_worker(|worker| worker.map(&open, test)).1
    }

    /// Changes an open trial, and tells the progress and the listener what has come of it.
    fn update<T>(&self, within: Turns, trial: &mut Trial, change: impl FnOnce(&mut Trial) -> T) -> T {
        let (control, was_key) = (self.prover.control, trial.won.is_some());
        let result = change(trial);
        if !was_key && (trial.won.is_some() || !trial.is_open(within)) {
            control.progress.finish_first_move(trial.won.is_some());
            let _ = trial.won.map(|_| control.announce(&[trial.ply]));
        }
        if self.extent == Extent::UntilUnsound && trial.won.is_some_and(|won| won < within) {
            control.enough();
        }
        result
    }

    /// Takes over the wins that the table has from the composer's solution or from a checkpoint.
    fn take_known_keys(&self, within: Turns, trials: &mut [Trial]) {
        for trial in trials.iter_mut().filter(|trial| trial.is_open(within)) {
            let (after, left) =
                (&self.prover.game.after(self.state, trial.ply), trial.wanted(within).less_one());
            if let Some(turns) = self.prover.with_worker(|worker| worker.known_win(after, left)) {
                self.update(within, trial, |trial| trial.won = Some(Turns(turns.0 + 1)));
            }
        }
    }

    /// How many moves deeper the full search has still to go with the slowest ply.
    fn moves_to_go(&self, within: Turns, trials: &[Trial]) -> usize {
        let to_go =
            |trial: &Trial| self.prover.chances(self.state, trial.safe_for, trial.wanted(within)).count();
        trials.iter().map(to_go).max().unwrap_or(0)
    }

    /// Looks for more keys by the searches that are quickest to find one.
    fn seek_cooks(&self, within: Turns, trials: &mut [Trial], nodes: u64) -> Result<(), Stop> {
        let (prover, state) = (self.prover, self.state);
        let is_unproved = |trial: &Trial| trial.won.is_none() && trial.is_open(within);
        let firsts = Vec::from_iter(trials.iter().filter(|trial| is_unproved(trial)).map(|trial| trial.ply));
        if firsts.is_empty() {
            return Ok(());
        }
        if prover.hunts() {
            // Until there is a key, to find one matters more than to rule any out.
            let nodes = if found(trials).is_empty() { 2 * nodes } else { nodes / 2 };
            if let SliceResult::Won(key, turns) = prover.hunt_among(state, within, &firsts, nodes)? {
                for trial in trials.iter_mut().filter(|trial| trial.ply == key) {
                    self.update(within, trial, |trial| trial.won = Some(turns));
                }
            }
        }
        let slice = nodes / firsts.len() as u64 / if prover.hunts() { 4 } else { 1 };
        self.each_open(within, trials, is_unproved, |worker, trial| {
            let after = &prover.game.after(state, trial.ply);
            let found =
                worker.within_slice(slice, |worker| worker.seek_win(after, within.less_one(), Width::All))?;
            trial.won = found.flatten().map(|turns| Turns(turns.0 + 1));
            Ok(())
        })
    }

    /// Takes the open plies through one circle after another, for as long as all of them get through.
    fn widen_circles(&self, within: Turns, trials: &mut [Trial], nodes: u64) -> Result<(), Stop> {
        let Prover { game, control, .. } = *self.prover;
        let until = control.progress.nodes().saturating_add(nodes);
        for circle in CIRCLES.into_iter().filter(|_| control.forced_cuts.circles) {
            let is_behind = |trial: &Trial| trial.is_open(within) && trial.circle < circle;
            // What the quick plies leave of the nodes goes to the slow ones.
            while let behind @ 1.. = trials.iter().filter(|trial| is_behind(trial)).count() {
                let slice = until.saturating_sub(control.progress.nodes()) / behind as u64;
                if slice < FIRST_SLICE / 4 {
                    return Ok(());
                }
                self.each_open(within, trials, is_behind, |worker, trial| {
                    let (after, left) = (&game.after(self.state, trial.ply), trial.wanted(within).less_one());
                    match worker.within_slice(slice, |worker| worker.in_circle(circle).least(after, left))? {
                        Some(Some(turns)) => trial.won = Some(Turns(turns.0 + 1)),
                        Some(None) => trial.circle = circle,
                        None => {}
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Keeps the main lines of the keys up to date, because there will be no time for that once the test is cut short.
    fn draw_main_lines(&mut self, trials: &[Trial]) -> Result<(), Stop> {
        let (nodes, (lines, drawn)) = (self.prover.control.progress.nodes(), &mut self.main_lines);
        let keys = Vec::from_iter(found(trials).into_iter().take(self.prover.played_keys));
        let is_stale = nodes / LINES_SHARE > *drawn;
        *drawn = if is_stale { nodes } else { *drawn };
        for &(key, turns) in &keys {
            let place = lines.iter().position(|old| old.line == [key]);
            if is_stale || place.is_none_or(|place| lines[place].turns != Some(turns.less_one())) {
                let care = Care::Nodes(nodes.max(LONG_ROUND) / LINES_SHARE / keys.len() as u64);
                let new = self.prover.main_lines(self.state, key, turns, care)?;
                lines.retain(|old| old.line != new.line);
                lines.push(new);
            }
        }
        Ok(())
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
