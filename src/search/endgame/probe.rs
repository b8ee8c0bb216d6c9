//! What the tablebases say of any state: in mid-series too, and with the right to castle, which no table holds.

use rustc_hash::FxHashMap;

use super::material::Material;
use super::shelf::{Endgames, Found, Lookup};
use super::tablebase::Horizon;
use crate::board::{Bitboard, Color, Key, Men, Position, Role};
use crate::rules::{Game, Goal, MateProblem, State, Turn, Turns};
use crate::search::runtime::{Limits, Stop};

/// A right to castle is followed for so many turns, when any number of turns is asked about.
const CASTLING_TURNS: u16 = 12;

/// One asker's terms for the tablebases.
#[derive(Clone, Copy)]
pub struct Probe<'a> {
    pub endgames: &'a Endgames,
    pub game: &'a Game,
    pub limits: &'a Limits<'a>,
    /// About how many nodes the asker will search if he gets no answer. It decides when a table is worth making.
    pub saving: usize,
}

/// Whether the endings of a game can be solved as sets. They cannot where the legal plies depend on more than the
/// position, nor where kings are taken.
pub fn has_tables(game: &Game) -> bool {
    is_won_by_mating(game) && !game.laws.rounds && !game.restricts_choices()
}

fn is_won_by_mating(game: &Game) -> bool {
    let is_game = game.has_series() || game.mixes_colors();
    is_game && game.goal == Goal::Mate || game.mate_problem() == Some(MateProblem::Direct)
}

/// Whether a side has too little to mate with, even with the other side's help. A lone king cannot give check. One knight,
/// or bishops on squares of one colour, cannot check a lone king and guard his flights. Nor is there an Italian mate,
/// since a lone king's parry gives no check.
fn cannot_mate(men: &Men, color: Color) -> bool {
    let [ours, theirs] = [color, !color].map(|color| men.side(color) & !men.role(Role::King));
    let are_bishops_on = |squares: Bitboard| ours.is_subset(men.role(Role::Bishop) & squares);
    let is_one_knight = ours == men.role(Role::Knight) && !ours.more_than_one();
    let is_too_few =
        is_one_knight || are_bishops_on(Bitboard::LIGHT_SQUARES) || are_bishops_on(Bitboard::DARK_SQUARES);
    ours.is_empty() || theirs.is_empty() && is_too_few
}

/// One question, while it is followed forwards.
struct Inquiry<'a> {
    probe: Probe<'a>,
    attacker: Color,
    last_turn: Turn,
    seen: FxHashMap<Key, Option<bool>>,
}

impl Probe<'_> {
    /// For an asker who has no other way to the answer: a table is made if it fits in the memory.
    pub fn insisting(self) -> Self {
        Probe { saving: usize::MAX, ..self }
    }

    pub(super) fn insists(self) -> bool {
        self.saving == usize::MAX
    }

    /// Whether a player can force a win, if the tables can tell.
    pub fn wins(self, state: &State, attacker: Color, horizon: Horizon) -> Result<Option<bool>, Stop> {
        let last_turn = Turn(state.turn.0 + CASTLING_TURNS);
        Inquiry { probe: self, attacker, last_turn, seen: FxHashMap::default() }.wins(state, horizon)
    }
}

impl Inquiry<'_> {
    fn wins(&mut self, state: &State, horizon: Horizon) -> Result<Option<bool>, Stop> {
        let (Probe { endgames, game, limits, saving }, attacker) = (self.probe, self.attacker);
        if is_won_by_mating(game) && cannot_mate(state.position.men(), attacker) {
            return Ok(Some(false));
        }
        let Some(material) = &Material::of(state.position.men()).filter(|_| has_tables(game)) else {
            return Ok(None);
        };
        let horizon = match horizon {
            Horizon::Within(turns) => Horizon::Within(game.last_chance(state, attacker, turns)),
            Horizon::Ever if game.has_series() => Horizon::Ever,
            Horizon::Ever => return Ok(None),
        };
        if horizon == Horizon::Within(Turns(0)) {
            return Ok(Some(game.has_won(state, attacker)));
        }
        if Color::ALL.iter().any(|&color| state.position.castling(color).any()) {
            return self.wins_with_castling(state, horizon);
        }
        match endgames.look_up(Lookup { game, state, material, attacker, horizon }, saving, limits)? {
            Found::Wins(wins) => Ok(Some(wins)),
            Found::TryPlies => self.wins_by_plies(state, horizon),
            Found::Nothing => Ok(None),
        }
    }

    /// Where the colours alternate, the asker's own search follows the plies until the rights are gone.
    fn wins_with_castling(&mut self, state: &State, horizon: Horizon) -> Result<Option<bool>, Stop> {
        let (game, position) = (self.probe.game, &state.position);
        if !game.has_series()
            || game.mixes_colors()
            || horizon == Horizon::Ever && state.turn > self.last_turn
        {
            return Ok(None);
        }
        if let Some(&wins) = self.seen.get(&state.key()) {
            return Ok(wins);
        }
        let mut bare = *state;
        let passed = position.passed(Color::White) | position.passed(Color::Black);
        bare.position = Position::new(*position.men(), Bitboard::EMPTY, passed);
        // A right only adds to its owner's choices. It ends no stalemate, since a king who can castle can also step aside.
        // So a side that does well enough without its rights, and against none, does so with them.
        let wins = match self.wins(&bare, horizon)? {
            Some(wins) if position.castling(self.attacker ^ wins).any() => {
                self.wins_by_plies(state, horizon)?
            }
            wins => wins,
        };
        self.seen.insert(state.key(), wins);
        Ok(wins)
    }

    fn wins_by_plies(&mut self, state: &State, horizon: Horizon) -> Result<Option<bool>, Stop> {
        let Probe { game, limits, .. } = self.probe;
        let (plies, attacker_chooses) = (game.plies(state), game.chooser(state) == self.attacker);
        if plies.is_empty() {
            return Ok(Some(game.has_won(state, self.attacker)));
        }
        limits.tick(plies.len() as u64)?;
        let mut is_open = false;
        for ply in plies {
            let next = game.after(state, ply);
            match self.wins(&next, if next.starts_turn() { horizon.less_one() } else { horizon })? {
                Some(wins) if wins == attacker_chooses => return Ok(Some(wins)),
                wins => is_open |= wins.is_none(),
            }
        }
        Ok((!is_open).then_some(!attacker_chooses))
    }
}
