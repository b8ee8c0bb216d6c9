//! One adversarial search: what its threads share.

use std::sync::{Mutex, MutexGuard};

use super::history::History;
use crate::board::{Color, Plies, Ply};
use crate::rules::{Game, MateProblem, Restrictions, State, Turns};
use crate::search::runtime::Claim;
use crate::search::series::Safest;
use crate::search::table::Table;
use crate::search::{Control, SavedEntries, Stop};

/// The search for one player's wins in one game. It answers any number of questions, and each gains from
/// those before.
pub struct Prover<'a> {
    pub(super) game: &'a Game,
    pub(super) player: Color,
    /// Set if its last moves have searches of their own.
    pub(super) problem: Option<MateProblem>,
    /// Whether the narrow searches take turns with the full search.
    pub(super) seeks_wins: bool,
    pub(super) restrictions: Option<Restrictions>,
    /// For how many keys a long search keeps the main lines.
    pub(super) played_keys: usize,
    /// Where its work is noted for a later run.
    pub(super) saved: Option<&'a SavedEntries>,
    pub(super) control: &'a Control<'a>,
    /// Verdicts, and the counts of the player's series.
    pub(super) table: Table,
    /// The counts of the opponent's series, whose slots would be taken for the player's. Where a turn is one ply, the
    /// proof numbers.
    pub(super) their_table: Table,
    /// The opponent's own wins are the first of his turns to be tried.
    pub(super) they_may_win: bool,
    /// The series that allows the fewest mates, of those that the latest search for one has counted.
    pub(super) safest: Mutex<Option<Safest>>,
    /// What workers that have finished had learnt.
    idle: Mutex<Vec<History>>,
    tree_memory: Mutex<TreeMemory>,
}

/// The memory of all the trees of play that a prover has given out. They outlive the search.
pub(super) struct TreeMemory {
    bytes: usize,
    claim: Claim,
}

/// Generous sizes for a turn and for each of its plies: in the tree, and again as they are written in a report.
const TURN_BYTES: usize = 512;
const PLY_BYTES: usize = 32;

impl TreeMemory {
    pub fn pay_for(&mut self, turn: &[Ply]) -> Result<(), Stop> {
        self.bytes += TURN_BYTES + PLY_BYTES * turn.len();
        self.claim.require(self.bytes)
    }
}

impl<'a> Prover<'a> {
    pub fn new(game: &'a Game, player: Color, control: &'a Control<'a>) -> Prover<'a> {
        let [table, their_table] =
            [2, 8].map(|part| Table::of_size(&control.memory, control.memory.total() / part));
        let saved = control.saved.filter(|_| !game.ends_with_run());
        saved.inspect(|saved| saved.fill(&table, false));
        let problem = game.mate_problem().filter(|_| control.forced_cuts.last_moves);
        let tree_memory = Mutex::new(TreeMemory { bytes: 0, claim: control.memory.open() });
        Prover {
            game,
            player,
            problem,
            seeks_wins: control.forced_cuts.proof_numbers && control.forced_cuts.table,
            restrictions: None,
            played_keys: 0,
            saved,
            control,
            table,
            their_table,
            they_may_win: true,
            safest: Mutex::default(),
            idle: Mutex::default(),
            tree_memory,
        }
    }

    /// A prover that does not look for the opponent's own wins first. It gives the same answers, but a turn
    /// that it finds for him is seldom a mate.
    pub fn without_counterplay(self) -> Prover<'a> {
        Prover { they_may_win: false, ..self }
    }

    /// A prover whose search for keys, if it is long, keeps the main lines of so many of them.
    pub fn with_main_lines(self, played_keys: usize) -> Prover<'a> {
        Prover { played_keys, ..self }
    }

    /// A prover whose "no win" means only that none keeps to the restrictions, if there are any.
    pub fn restricted(self, restrictions: Option<Restrictions>) -> Prover<'a> {
        Prover { restrictions, seeks_wins: self.seeks_wins && restrictions.is_none(), ..self }
    }

    pub(super) fn with_history<T>(&self, work: impl FnOnce(&mut History) -> T) -> T {
        let idle = || self.idle.lock().expect("no holder panics");
        let mut history = idle().pop().unwrap_or_default();
        let result = work(&mut history);
        let _ = self.control.tick(std::mem::take(&mut history.nodes));
        idle().push(history);
        result
    }

    pub(super) fn tree_memory(&self) -> MutexGuard<'_, TreeMemory> {
        self.tree_memory.lock().expect("no holder panics")
    }

    /// The numbers of turns, above `above` and up to `within`, with the last of which the player may win.
    pub fn chances(&self, state: &State, above: Turns, within: Turns) -> impl Iterator<Item = Turns> {
        let turns = (above.0 + 1..=within.0).map(Turns);
        turns.filter(move |&turns| self.game.last_chance(state, self.player, turns) == turns)
    }

    /// Tells the progress that a search of so many turns begins.
    pub fn begin(&self, state: &State, turns: Turns) {
        self.control.progress.begin_length(Plies(self.game.plies_within(state, turns) as u16));
    }
}
