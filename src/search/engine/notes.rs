//! The engine's transposition table: what it has learnt of each state that it has searched. A lost note costs only time.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::alpha_beta::{Killers, Window};
use super::effort::Effort;
use super::mates::MateAnswer;
use super::{Node, TurnPlies, Value};
use crate::board::{Key, Ply};
use crate::rules::{Game, State, Turns};

#[derive(Clone, Default)]
pub struct Note {
    /// Whether the chooser can win in this turn.
    pub mate: MateAnswer,
    /// The turn that was best when the state was last searched.
    pub best: Option<TurnPlies>,
    /// What that search made of it.
    pub judged: Option<Judged>,
}

/// The value that a search gave a state for its chooser, with wins counted from that state.
#[derive(Clone, Copy)]
pub struct Judged {
    effort: Effort,
    /// The idle turns before the state, which its key leaves out.
    idle: u16,
    least: Value,
    most: Value,
}

impl Judged {
    /// A value outside the window is only a bound. `height` is the turns from the root to the node.
    pub fn new(node: &Node, height: Turns, effort: Effort, window: Window, value: Value) -> Judged {
        let own = value.sooner_by(height.0.into());
        let least = if value > window.alpha { own } else { -Value::INFINITE };
        let most = if value < window.beta { own } else { Value::INFINITE };
        Judged { effort, idle: node.idle.turns, least, most }
    }

    /// The value or the bound, if it spares a search of this effort in this window.
    pub fn answer(&self, node: &Node, height: Turns, effort: Effort, window: Window) -> Option<Value> {
        let [least, most] = [self.least, self.most].map(|value| value.sooner_by(-i32::from(height.0)));
        let value = (least == most || least >= window.beta).then_some(least);
        let value = value.or((most <= window.alpha).then_some(most));
        value.filter(|_| self.idle == node.idle.turns && self.effort.covers(effort))
    }
}

/// The notes on one game. They outlast a search, so a later turn gains from an earlier one.
pub struct Notes {
    game: Game,
    /// The older half is dropped when the newer is full. A note that is changed moves to the newer.
    halves: [DashMap<Key, Note, FxBuildHasher>; 2],
    newer: AtomicUsize,
    /// The bytes of the newer half, and the most that it may have.
    filled: AtomicUsize,
    room: usize,
    /// What threads that have finished had learnt.
    killers: Mutex<Vec<Killers>>,
}

/// A generous size for a note without its plies, with its share of a map that doubles.
const NOTE_BYTES: usize = 480;

impl Notes {
    /// Notes in an eighth of so many bytes.
    pub fn new(memory: usize, game: &Game) -> Notes {
        Notes {
            game: game.clone(),
            halves: [(); 2].map(|()| DashMap::with_hasher_and_shard_amount(FxBuildHasher, 32)),
            newer: AtomicUsize::new(0),
            filled: AtomicUsize::new(0),
            room: memory / 16,
            killers: Mutex::default(),
        }
    }

    pub fn are_of(&self, game: &Game) -> bool {
        self.game.is_same(game)
    }

    /// The most that they can take.
    pub fn bytes(&self) -> usize {
        2 * self.room
    }

    pub(super) fn get(&self, state: &State) -> Note {
        let (key, newer) = (state.key(), self.newer.load(Relaxed));
        let note = [newer, 1 - newer].into_iter().find_map(|half| Some(self.halves[half].get(&key)?.clone()));
        note.unwrap_or_default()
    }

    pub(super) fn change(&self, state: &State, change: impl FnOnce(&mut Note)) {
        let (key, mut newer) = (state.key(), self.newer.load(Relaxed));
        if let Some(mut note) = self.halves[newer].get_mut(&key) {
            return change(&mut note);
        }
        let mut note = self.halves[1 - newer].remove(&key).map(|(_, note)| note).unwrap_or_default();
        change(&mut note);
        let bytes = NOTE_BYTES + 2 * self.game.plies_left(state).get() * size_of::<Ply>();
        if self.filled.fetch_add(bytes, Relaxed) + bytes > self.room
            && self.filled.swap(bytes, Relaxed) > self.room
        {
            newer = 1 - newer;
            self.halves[newer].clear();
            self.newer.store(newer, Relaxed);
        }
        self.halves[newer].insert(key, note);
    }

    pub(super) fn killers(&self) -> MutexGuard<'_, Vec<Killers>> {
        self.killers.lock().expect("no holder panics")
    }
}

impl fmt::Debug for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "notes on {}", self.game)
    }
}

#[cfg(test)]
mod tests {
    use super::super::effort::RootRound;
    use super::*;
    use crate::problem::initial_array;

    #[test]
    fn a_value_spares_only_a_search_that_it_settles() {
        let game = &Game::default();
        let (node, [light, hard]) =
            (Node::new(initial_array(&game.laws)), [0, 2].map(|it| RootRound::new(game, it).last));
        let window = |alpha, beta| Window { alpha: Value::of_pawns(alpha), beta: Value::of_pawns(beta) };
        let full = Window { alpha: -Value::INFINITE, beta: Value::INFINITE };
        let (two, height) = (Value::of_pawns(2.0), Turns(1));
        let exact = Judged::new(&node, height, light, full, two);
        assert_eq!([light, hard].map(|effort| exact.answer(&node, height, effort, full)), [Some(two), None]);

        let windows = [window(0.0, 1.0), window(1.0, 3.0), window(3.0, 4.0)];
        let answers = |judged: Judged| windows.map(|window| judged.answer(&node, height, light, window));
        assert_eq!(answers(Judged::new(&node, height, hard, windows[0], two)), [Some(two), None, None]);
        assert_eq!(answers(Judged::new(&node, height, hard, windows[2], two)), [None, None, Some(two)]);

        for sign in [|value: Value| value, |value: Value| -value] {
            let win = Judged::new(&node, Turns(2), hard, full, sign(Value::win(Turns(5))));
            assert_eq!(win.answer(&node, Turns(0), light, full), Some(sign(Value::win(Turns(3)))));
        }
    }

    #[test]
    fn full_notes_drop_the_oldest() {
        let game = &Game::default();
        let (notes, start) = (Notes::new(16 * 5 * NOTE_BYTES, game), initial_array(&game.laws));
        let states = Vec::from_iter(game.plies(&start).into_iter().map(|ply| game.after(&start, ply)));
        states.iter().for_each(|state| notes.change(state, |note| note.mate = MateAnswer::None));
        let kept = Vec::from_iter(states.iter().map(|state| notes.get(state).mate == MateAnswer::None));
        assert!(
            kept.is_sorted() && (4..=10).contains(&kept.iter().filter(|&&is_kept| is_kept).count()),
            "{kept:?}"
        );
    }
}
