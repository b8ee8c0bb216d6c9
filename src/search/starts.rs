//! Every distinct position in which a turn can begin.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::DashSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::memory::Claim;
use super::{Control, Halt};
use crate::board::Key;
use crate::rules::{Game, State, Turn};

/// A set of keys that threads share, within the search's memory.
pub struct KeySet {
    keys: DashSet<Key, FxBuildHasher>,
    /// One key in `SAMPLE` is counted, on behalf of all.
    size: AtomicUsize,
    claim: Mutex<Claim>,
}

const SAMPLE: usize = 1024;

/// A key in a shard that has just doubled.
const KEY_BYTES: usize = 40;

impl KeySet {
    pub fn new(control: &Control) -> KeySet {
        KeySet {
            keys: DashSet::default(),
            size: AtomicUsize::new(0),
            claim: Mutex::new(control.memory.open()),
        }
    }

    /// Whether the key is new. It halts when the memory is full.
    #[inline]
    pub fn insert(&self, key: Key) -> Result<bool, Halt> {
        let is_new = self.keys.insert(key);
        if is_new && ((key.0 >> 64) as usize).is_multiple_of(SAMPLE) {
            let size = self.size.fetch_add(SAMPLE, Relaxed) + SAMPLE;
            self.claim
                .lock()
                .expect("no holder panics")
                .grow_to(size * KEY_BYTES)
                .then_some(())
                .ok_or(Halt)?;
        }
        Ok(is_new)
    }
}

/// Hands `each` every state in which a turn after the start's can begin, once; a game that has just ended is
/// among them. Two states differ in an en passant right only if it can be used.
pub fn each_start(
    game: &Game,
    start: &State,
    turn: Turn,
    control: &Control,
    each: &(impl Fn(&State) -> Result<(), Halt> + Sync),
) -> Result<(), Halt> {
    Starts { game, turn, control, seen: KeySet::new(control), each }.visit(start, 0)
}

/// So many plies are shared out among the threads.
const SHARED_PLIES: usize = 3;

struct Starts<'a, F> {
    game: &'a Game,
    turn: Turn,
    control: &'a Control<'a>,
    seen: KeySet,
    each: &'a F,
}

impl<F: Fn(&State) -> Result<(), Halt> + Sync> Starts<'_, F> {
    fn visit(&self, state: &State, depth: usize) -> Result<(), Halt> {
        let state = &self.game.without_idle_rights(state);
        if !self.seen.insert(state.key())? {
            return Ok(());
        }
        if state.turn == self.turn {
            return (self.each)(state);
        }
        let plies = self.game.plies(state);
        self.control.tick(plies.len() as u64)?;
        if depth == 0 {
            self.control.progress.begin_first_plies(plies.len());
        }
        let follow = |&ply| {
            self.visit(&self.game.after(state, ply), depth + 1)?;
            if depth == 0 {
                self.control.progress.finish_first_ply();
            }
            Ok(())
        };
        if self.control.threads > 1 && depth < SHARED_PLIES {
            plies.par_iter().try_for_each(follow)
        } else {
            plies.iter().try_for_each(follow)
        }
    }
}
