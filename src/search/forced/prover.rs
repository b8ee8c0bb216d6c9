//! One adversarial search: what its threads share, and its iterative deepening.

use std::sync::Mutex;

use super::Line;
use super::lore::Lore;
use super::worker::Worker;
use crate::board::{Color, Plies};
use crate::rules::{Game, State, Turns};
use crate::search::table::Table;
use crate::search::{Control, Halt};

/// The search for one player's wins in one game. It answers any number of questions, and each gains from
/// those before.
pub struct Prover<'a> {
    pub(super) game: &'a Game,
    pub(super) player: Color,
    pub(super) control: &'a Control<'a>,
    pub(super) table: Table,
    /// What workers that have finished had learnt.
    idle: Mutex<Vec<Lore>>,
}

/// The search was stopped, after it had shown that there is no win within so many turns.
pub struct Unfinished(pub Turns);

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, player: Color, control: &'a Control<'a>) -> Prover<'a> {
        Prover { game, player, control, table: Table::new(&control.memory), idle: Mutex::default() }
    }

    pub(super) fn with_lore<T>(&self, work: impl FnOnce(&mut Lore) -> T) -> T {
        let idle = || self.idle.lock().expect("no holder panics");
        let mut lore = idle().pop().unwrap_or_default();
        let result = work(&mut lore);
        let _ = self.control.tick(std::mem::take(&mut lore.nodes));
        idle().push(lore);
        result
    }

    pub(super) fn with_worker<T>(&self, work: impl FnOnce(&mut Worker) -> T) -> T {
        self.with_lore(|lore| work(&mut Worker { prover: self, lore, watch: None }))
    }

    /// The numbers of turns, above `above` and up to `within`, with the last of which the player may win.
    pub(super) fn chances(&self, state: &State, above: Turns, within: Turns) -> impl Iterator<Item = Turns> {
        let turns = (above.0 + 1..=within.0).map(Turns);
        turns.filter(move |&turns| self.game.last_chance(state, self.player, turns) == turns)
    }

    /// Tells the progress that a search of so many turns begins.
    pub(super) fn begin(&self, state: &State, turns: Turns) {
        self.control.progress.begin_length(Plies(self.game.plies_within(state, turns) as u16));
    }

    /// The least turns in which the player wins. If he has the first, the winning one comes too: always the
    /// same, whatever the threads and the memory.
    pub fn least(&self, state: &State, within: Turns) -> Result<Option<(Turns, Line)>, Unfinished> {
        if self.game.outcome(state).is_some() {
            return Ok(self.game.has_won(state, self.player).then(|| (Turns(0), Line::new())));
        }
        let is_his = self.game.chooser(state) == self.player;
        for turns in self.chances(state, Turns(0), within) {
            self.begin(state, turns);
            let found = self.with_worker(|worker| match is_his {
                true => worker.steady_turn(state, turns),
                false => Ok(worker.wins(state, turns)?.then(Line::new)),
            });
            if let Some(line) = found.map_err(|Halt| Unfinished(turns.less_one()))? {
                return Ok(Some((turns, line)));
            }
        }
        Ok(None)
    }

    /// Some turn that serves its chooser: a winning one for the player, and for his opponent one after
    /// which the player has no win within the rest of the turns. The game must not be over.
    pub fn good_turn(&self, state: &State, within: Turns) -> Result<Option<Line>, Halt> {
        self.with_worker(|worker| worker.any_turn(state, within))
    }
}
