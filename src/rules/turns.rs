//! Whole turns: playing one, and listing all that can be played.

use rustc_hash::FxHashSet;

use super::{Game, MAX_PLIES, Outcome, State, Turns};
use crate::board::{Bitboard, Key, Ply, Position};

/// The turns that can be played from a state: one for each state in which a turn can end, with the
/// first line that leads there. A turn also ends where the game does.
pub struct Ends<'a> {
    game: &'a Game,
    seen: FxHashSet<Key>,
    /// The states along the line, each with the plies not yet tried.
    forks: Vec<(State, std::vec::IntoIter<Ply>)>,
    line: Vec<Ply>,
}

impl Game {
    pub fn ends(&self, state: &State) -> Ends<'_> {
        let forks = vec![(*state, self.plies(state).into_iter())];
        Ends { game: self, seen: FxHashSet::default(), forks, line: Vec::new() }
    }

    /// The state after as much of a line as makes a whole turn, and how many plies that is. `None` if a
    /// ply is illegal, or the line ends too soon.
    #[inline]
    pub fn play_turn(&self, state: &State, line: &[Ply]) -> Option<(State, usize)> {
        let mut state = *state;
        for (played, &ply) in line.iter().enumerate() {
            if !self.allows(&state, ply) {
                return None;
            }
            state = self.after(&state, ply);
            if state.starts_turn() {
                return Some((state, played + 1));
            }
        }
        self.outcome(&state).map(|_| (state, line.len()))
    }

    /// The key by which the ends of turns are told apart. An en passant right counts only if it can be used,
    /// and once the game is over only the men and the outcome count.
    pub fn end_key(&self, end: &State) -> Key {
        let outcome = match self.outcome(end) {
            None => return self.without_idle_rights(end).key(),
            Some(Outcome::Win(winner)) => winner as u32,
            Some(Outcome::Draw) => 2,
        };
        Position::new(*end.position.men(), Bitboard::EMPTY, Bitboard::EMPTY).key().with(outcome)
    }

    /// Clamps a number of turns to what a search can look ahead, and to at least one.
    pub fn turns_in_range(&self, state: &State, turns: Turns) -> Turns {
        let fits = |&turns: &Turns| {
            self.plies_within(state, turns) <= MAX_PLIES.get()
                && state.turn.get() + turns.get() <= self.last_turn().get() + 1
        };
        (1..=turns.0).map(Turns).take_while(fits).last().unwrap_or(Turns(1))
    }

    /// Whether the mover is mated only because each of his parries would give check.
    pub fn is_italian_mate(&self, state: &State) -> bool {
        let has_parry = || self.laws.mover(&state.position, state.mover, true).any(|_| true);
        self.laws.quiet && self.has_won(state, !state.mover) && has_parry()
    }

    /// The state after a legal line.
    pub fn after_line(&self, state: &State, line: &[Ply]) -> State {
        line.iter().fold(*state, |state, &ply| self.after(&state, ply))
    }
}

impl Ends<'_> {
    /// The memory that it may soon need: enough for its set of keys while that doubles.
    pub fn bytes(&self) -> usize {
        let is_nearly_full = self.seen.len() + 4096 > self.seen.capacity();
        self.seen.capacity() * 8 / 7 * (size_of::<Key>() + 1) * if is_nearly_full { 3 } else { 1 }
    }
}

impl Iterator for Ends<'_> {
    type Item = (Vec<Ply>, State);

    fn next(&mut self) -> Option<(Vec<Ply>, State)> {
        loop {
            let depth = self.forks.len().checked_sub(1)?;
            let (state, untried) = &mut self.forks[depth];
            let Some(ply) = untried.next() else {
                self.forks.pop();
                continue;
            };
            let next = self.game.after(state, ply);
            let key = if next.starts_turn() { self.game.end_key(&next) } else { next.key() };
            if !self.seen.insert(key) {
                continue;
            }
            self.line.truncate(depth);
            self.line.push(ply);
            let plies = if next.starts_turn() { Vec::new() } else { self.game.plies(&next) };
            if !plies.is_empty() {
                self.forks.push((next, plies.into_iter()));
            } else if next.starts_turn() || self.seen.insert(self.game.end_key(&next)) {
                return Some((self.line.clone(), next));
            }
        }
    }
}
