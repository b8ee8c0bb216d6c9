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
    /// Verdicts, and the counts of the player's series.
    pub(super) table: Table,
    /// The counts of the opponent's series, whose slots would be taken for the player's.
    pub(super) their_table: Table,
    /// The opponent's own wins are the first of his turns to be tried.
    pub(super) they_may_win: bool,
    /// What workers that have finished had learnt.
    idle: Mutex<Vec<Lore>>,
}

/// The search was stopped, after it had shown that there is no win within so many turns.
pub struct Unfinished(pub Turns);

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, player: Color, control: &'a Control<'a>) -> Prover<'a> {
        let [table, their_table] =
            [2, 8].map(|part| Table::of_size(&control.memory, control.memory.total() / part));
        control.facts.inspect(|facts| facts.fill(&table, false));
        Prover { game, player, control, table, their_table, they_may_win: true, idle: Mutex::default() }
    }

    /// A prover that does not look for the opponent's own wins first. It gives the same answers, but a turn
    /// that it finds for him is seldom a mate.
    pub fn without_counterplay(self) -> Prover<'a> {
        Prover { they_may_win: false, ..self }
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

    /// Whether the player wins within so many turns.
    pub fn wins(&self, state: &State, within: Turns) -> Result<bool, Halt> {
        self.with_worker(|worker| worker.wins(state, within))
    }

    /// The least turns in which the player wins, if he does within so many.
    pub fn turns_needed(&self, state: &State, within: Turns) -> Result<Option<Turns>, Halt> {
        self.with_worker(|worker| worker.report().and_then(|()| worker.least(state, within)))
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
