//! Who won a set of games, and in which series.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::figure::wilson;
use crate::board::{ByColor, Color};
use crate::game::{GameRecord, GameResult};
use crate::problem::uci::write_line;
use crate::rules::{Game, Turn};
use crate::solve::Solution;
use crate::solve::journal::Stored;

/// The results of some games. They are evidence of how their players fare, and no proof.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The game's rule words.
    pub rules: String,
    /// The engine's nodes for a turn. Real games have none.
    pub effort: Option<u64>,
    /// White's first move, if it was set.
    pub first: Option<Solution>,
    /// The games that White won.
    pub white_wins: u64,
    /// Those that were drawn by the rules, or were still open after series 40.
    pub draws: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// How many of the games differ from each other.
    pub distinct: u64,
    /// How many of the wins were completed in each series.
    pub ended: BTreeMap<Turn, u64>,
    /// How many of those were White's.
    pub white_ended: BTreeMap<Turn, u64>,
    /// How many were decided in each: from there on, the engine gave the winner nine points in ten at every turn.
    pub decided: BTreeMap<Turn, u64>,
}

/// A share of some games.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rate {
    /// How many games it is a share of.
    pub games: u64,
    /// The share, from 0 to 1.
    pub value: f64,
    /// Wilson's 95% interval for it. Games that are the same count as one trial.
    pub interval: (f64, f64),
}

/// White's last series before the one in which Black nearly always has a mate in P.O.C.
pub const CRITICAL: Turn = Turn(7);

impl Results {
    /// How many games there are.
    pub fn games(&self) -> u64 {
        self.white_wins + self.draws + self.black_wins
    }

    fn rate(&self, hits: f64, games: u64) -> Rate {
        let value = hits / games as f64;
        Rate { games, value, interval: wilson(value, (games * self.distinct) as f64 / self.games() as f64) }
    }

    /// White's share of the points. Black has the rest.
    pub fn score(&self) -> Rate {
        self.rate(self.white_wins as f64 + self.draws as f64 / 2.0, self.games())
    }

    /// The share of the games that White won by series 7.
    pub fn early_white_wins(&self) -> Rate {
        self.rate(by(&self.white_ended, CRITICAL) as f64, self.games())
    }

    /// White's wins that were completed in a series, and Black's.
    pub fn wins_in(&self, series: Turn) -> [u64; 2] {
        let [all, white] =
            [&self.ended, &self.white_ended].map(|wins| wins.get(&series).copied().unwrap_or(0));
        [white, all - white]
    }

    /// Of the games that reached series 8, the share in which White was not beaten there. `None` if no game did.
    pub fn survivals(&self) -> Option<Rate> {
        let (reached, [_, lost]) =
            (self.games() - by(&self.ended, CRITICAL), self.wins_in(Turn(CRITICAL.0 + 1)));
        (reached > 0).then(|| self.rate((reached - lost) as f64, reached))
    }

    /// `None` if there are no games.
    pub(super) fn of<'a>(
        game: &Game,
        effort: Option<u64>,
        games: impl IntoIterator<Item = &'a GameSummary>,
    ) -> Option<Results> {
        let (games, mut wins) = (Vec::from_iter(games), ByColor::<u64>::default());
        let [mut decided, mut ended, mut white_ended] = [const { BTreeMap::new() }; 3];
        for (winner, turning, last) in games.iter().filter_map(|game| game.win) {
            wins[winner] += 1;
            *decided.entry(turning).or_default() += 1;
            *ended.entry(last).or_default() += 1;
            if winner.is_white() {
                *white_ended.entry(last).or_default() += 1;
            }
        }
        (!games.is_empty()).then(|| Results {
            rules: game.to_string(),
            effort,
            first: None,
            white_wins: wins.white,
            draws: games.len() as u64 - wins.white - wins.black,
            black_wins: wins.black,
            distinct: BTreeSet::from_iter(games.iter().map(|it| &it.plies)).len() as u64,
            ended,
            white_ended,
            decided,
        })
    }

    /// Those of the real games under these rules that have a result.
    pub(super) fn of_real(game: &Game, records: &[GameRecord]) -> Option<Results> {
        let ours = records.iter().filter(|record| record.start.game.is_same(game));
        Results::of(game, None, &Vec::from_iter(ours.filter_map(GameSummary::of_record)))
    }
}

fn by(wins: &BTreeMap<Turn, u64>, last: Turn) -> u64 {
    wins.range(..=last).map(|(_, count)| count).sum()
}

/// One game.
pub struct GameSummary {
    /// The winner, and the series in which the game was decided and in which it ended.
    pub win: Option<(Color, Turn, Turn)>,
    pub plies: String,
}

impl GameSummary {
    /// A game that was resigned counts as ended in the series of its last ply, or if that was the loser's, in the next.
    fn of_record(record: &GameRecord) -> Option<GameSummary> {
        let winner = match record.result() {
            GameResult::Win(player) => Some(player.color()),
            GameResult::Draw => None,
            GameResult::Open => return None,
        };
        let (game, line) = (&record.start.game, record.line());
        let last = game.after_line(&record.start.state, &line[..line.len().saturating_sub(1)]);
        let is_resigned = record.end().result() == GameResult::Open;
        let ended = |winner| Turn(last.turn.0 + u16::from(is_resigned && game.chooser(&last) != winner));
        Some(GameSummary { win: winner.map(|it| (it, ended(it), ended(it))), plies: write_line(&line) })
    }
}

impl Stored for GameSummary {
    fn store(&self) -> Value {
        json!([self.win.map(|(winner, decided, ended)| (winner.is_white(), decided.0, ended.0)), self.plies])
    }

    fn restore(value: Value) -> Option<GameSummary> {
        let (win, plies): (Option<(bool, u16, u16)>, String) = serde_json::from_value(value).ok()?;
        let win =
            win.map(|(is_white, decided, ended)| (Color::from_white(is_white), Turn(decided), Turn(ended)));
        Some(GameSummary { win, plies })
    }
}
