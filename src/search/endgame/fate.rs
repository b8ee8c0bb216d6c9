//! How an ending comes out with the best play, and a turn that keeps to that.

use std::cmp::Reverse;

use super::probe::Probe;
use super::tablebase::Horizon;
use super::trades::Trades;
use crate::board::{Color, Ply};
use crate::rules::{Outcome, State, Turns};
use crate::search::runtime::Stop;

/// Most wins are no longer than this, and a short win is far cheaper to find than the proof that there is none.
const USUAL_WIN: Turns = Turns(5);

/// A trade that wins is sought for so many turns. Three men need fewer.
const LONGEST_TRADE: Turns = Turns(15);

/// What an ending comes to with the best play on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The player wins in so many turns and no fewer, counting the one in progress.
    Wins(Color, Turns),
    /// Neither player can force a win, in any number of turns.
    Draw,
}

/// Why a question has no answer.
enum Unanswered {
    Stopped(Stop),
    NoTable,
}

impl From<Stop> for Unanswered {
    fn from(stop: Stop) -> Unanswered {
        Unanswered::Stopped(stop)
    }
}

fn told<T>(answer: Result<T, Unanswered>) -> Result<Option<T>, Stop> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(Unanswered::NoTable) => Ok(None),
        Err(Unanswered::Stopped(stop)) => Err(stop),
    }
}

/// The questions about one state.
struct Case<'a> {
    probe: Probe<'a>,
    state: &'a State,
    /// Only an asker who insists has time for them.
    trades: Option<Trades<'a>>,
}

impl<'a> Probe<'a> {
    /// The fate of a state, if the tables can tell.
    pub fn fate(self, state: &'a State) -> Result<Option<Fate>, Stop> {
        let us = self.game.chooser(state);
        self.fate_among(state, &[us, !us])
    }

    /// The same, if no other player than these can have a win.
    pub fn fate_among(self, state: &'a State, players: &[Color]) -> Result<Option<Fate>, Stop> {
        match self.game.outcome(state) {
            Some(Outcome::Win(winner)) => Ok(Some(Fate::Wins(winner, Turns(0)))),
            Some(Outcome::Draw) => Ok(Some(Fate::Draw)),
            None => told(Case::new(self, state).fate(players)),
        }
    }

    /// The least turns in which a player wins, if he does within so many and the tables can tell. It is known that he
    /// needs more than `above`.
    pub fn least(
        self,
        state: &'a State,
        player: Color,
        above: Turns,
        within: Turns,
    ) -> Result<Option<Option<Turns>>, Stop> {
        told(Case::new(self, state).least(player, above, within))
    }

    /// A turn by which the chooser keeps to the fate of a game that is not over: the quickest win, the slowest loss, or
    /// the draw.
    pub fn best_turn(self, start: &State, fate: Fate) -> Result<Option<Vec<Ply>>, Stop> {
        let us = self.game.chooser(start);
        let (attacker, horizon) = match fate {
            Fate::Wins(winner, turns) if winner == us => (us, Horizon::Within(turns)),
            // Every turn loses at once.
            Fate::Wins(_, Turns(0 | 1)) => return Ok(self.game.ends(start).next().map(|(line, _)| line)),
            Fate::Wins(winner, turns) => (winner, Horizon::Within(turns.less_one())),
            Fate::Draw => (!us, Horizon::Ever),
        };
        let begun = Trades::new(self, start).serving(attacker, horizon)?;
        self.finish_turn(start, begun.unwrap_or_default(), attacker, horizon)
    }

    /// A turn that wins within so many by a trade. It needs only the smallest tables, so it is the same at any memory.
    pub fn winning_trade(self, start: &State, turns: Turns) -> Result<Option<Vec<Ply>>, Stop> {
        let (us, horizon) = (self.game.chooser(start), Horizon::Within(turns));
        let begun = Trades::new(self, start).serving(us, horizon)?;
        begun.map_or(Ok(None), |line| self.insisting().finish_turn(start, line, us, horizon))
    }

    /// Adds plies that serve the chooser until his turn is over. Checks that end it, captures and promotions go first.
    fn finish_turn(
        self,
        start: &State,
        mut line: Vec<Ply>,
        attacker: Color,
        horizon: Horizon,
    ) -> Result<Option<Vec<Ply>>, Stop> {
        let (game, us, mut state) = (self.game, self.game.chooser(start), self.game.after_line(start, &line));
        'turn: while (line.is_empty() || !state.starts_turn()) && game.outcome(&state).is_none() {
            let mut plies = game.plies(&state);
            plies.sort_by_cached_key(|&ply| {
                let gains = (state.mover == us).then(|| (state.position.victim(us, ply), ply.promotion()));
                Reverse((attacker == us && game.after(&state, ply).starts_turn(), gains))
            });
            for ply in plies {
                let next = game.after(&state, ply);
                let horizon = if next.starts_turn() { horizon.less_one() } else { horizon };
                if self.wins(&next, attacker, horizon)? == Some(attacker == us) {
                    line.push(ply);
                    state = next;
                    continue 'turn;
                }
            }
            return Ok(None);
        }
        Ok(Some(line))
    }
}

impl<'a> Case<'a> {
    fn new(probe: Probe<'a>, state: &'a State) -> Case<'a> {
        Case { probe, state, trades: probe.insists().then(|| Trades::new(probe, state)) }
    }

    fn is_settled_by_trade(&self, player: Color, horizon: Horizon) -> Result<bool, Stop> {
        Ok(self
            .trades
            .as_ref()
            .map(|trades| trades.serving(player, horizon))
            .transpose()?
            .flatten()
            .is_some())
    }

    fn wins(&self, player: Color, horizon: Horizon) -> Result<bool, Unanswered> {
        if self.is_settled_by_trade(player, horizon)? {
            return Ok(self.state.mover == player);
        }
        self.probe.wins(self.state, player, horizon)?.ok_or(Unanswered::NoTable)
    }

    fn fate(&self, players: &[Color]) -> Result<Fate, Unanswered> {
        let us = self.probe.game.chooser(self.state);
        let mut above = Turns(0);
        // Short wins go first, unless a trade is known to win. Without series there is no proof for ever, so no table is begun.
        if self.probe.game.has_series()
            && !(players.contains(&us) && self.is_settled_by_trade(us, Horizon::Ever)?)
        {
            for within in (1..=USUAL_WIN.0).map(Turns) {
                for &player in players {
                    if let Some(turns) = self.least(player, above, within)? {
                        return Ok(Fate::Wins(player, turns));
                    }
                }
                above = within;
            }
        }
        let Some(winner) = self.winner(players)? else { return Ok(Fate::Draw) };
        Ok(Fate::Wins(winner, self.least(winner, above, Turns::MOST)?.ok_or(Unanswered::NoTable)?))
    }

    fn winner(&self, players: &[Color]) -> Result<Option<Color>, Unanswered> {
        for &player in players {
            if self.wins(player, Horizon::Ever)? {
                return Ok(Some(player));
            }
        }
        Ok(None)
    }

    fn least(&self, player: Color, above: Turns, within: Turns) -> Result<Option<Turns>, Unanswered> {
        let Case { probe: Probe { game, .. }, state, .. } = *self;
        let turns = (above.0 + 1..=within.0).map(Turns);
        let chances = turns.filter(|&turns| game.last_chance(state, player, turns) == turns);

        // Each number of turns needs a chain of steps of its own. If a trade wins, it is mostly the quickest way, and
        // one chain shows that. A mate at once is common too, and its chain is the shortest.
        let mut before = None;
        for turns in chances.clone().take_while(|&turns| state.mover == player && turns <= LONGEST_TRADE) {
            if self.is_settled_by_trade(player, Horizon::Within(turns))? {
                if above.0 == 0 && self.wins(player, Horizon::Within(Turns(1)))? {
                    return Ok(Some(Turns(1)));
                }
                if !before.map_or(Ok(false), |turns| self.wins(player, Horizon::Within(turns)))? {
                    return Ok(Some(turns));
                }
                break;
            }
            before = Some(turns);
        }
        for turns in chances {
            if self.wins(player, Horizon::Within(turns))? {
                return Ok(Some(turns));
            }
        }
        Ok(None)
    }
}
