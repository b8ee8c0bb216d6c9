//! Problemists' stipulations.

use std::{fmt, str::FromStr};

use super::{Contest, Game, Goal, MAX_PLIES, Order, Schedule, State, Task, Turn, Turns};
use crate::board::{Color, Plies, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Genre {
    Direct,
    Selfmate,
    Help,
    HelpSelf,
    Series,
    SeriesHelp,
    SeriesSelf,
}

const PREFIXES: [(&str, Genre); 7] = [
    ("", Genre::Direct),
    ("s", Genre::Selfmate),
    ("h", Genre::Help),
    ("hs", Genre::HelpSelf),
    ("ser-", Genre::Series),
    ("ser-h", Genre::SeriesHelp),
    ("ser-s", Genre::SeriesSelf),
];

/// A stipulation such as `#3`, `h#2.5` or `ser-s=7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    play: Genre,
    goal: Goal,
    /// The longest play, with the answer that ends a series-help or self play.
    plies: Plies,
}

impl Stipulation {
    /// The helpmate of so many plies.
    pub fn helpmate(plies: Plies) -> Stipulation {
        Stipulation { play: Genre::Help, goal: Goal::Mate, plies }
    }

    /// The series mate of so many plies.
    pub fn of_series(plies: Plies) -> Stipulation {
        Stipulation { play: Genre::Series, goal: Goal::Mate, plies }
    }

    /// The `n` of `ser-#n`.
    pub fn series_mate(self) -> Option<Plies> {
        (self.play == Genre::Series && self.goal == Goal::Mate).then_some(self.plies)
    }

    /// The same help play with its first move left out, so that the other side starts.
    pub fn without_first_move(self) -> Option<Stipulation> {
        let least = match self.play {
            Genre::Help => 1,
            Genre::HelpSelf => 2,
            _ => return None,
        };
        (self.plies.0 > least).then(|| Stipulation { plies: self.plies.less_one(), ..self })
    }

    /// What could be played if the first side left out its first move, or its series.
    pub fn set_play(self) -> Option<Stipulation> {
        let answer = Stipulation { play: Genre::Help, plies: Plies(1), ..self };
        if self.play == Genre::SeriesHelp { Some(answer) } else { self.without_first_move() }
    }

    fn is_odd(self) -> bool {
        self.plies.0 % 2 == 1
    }

    /// The colour that starts when the position does not say.
    pub fn usual_starter(self) -> Color {
        match self.play {
            Genre::Help => Color::from_white(self.is_odd()),
            Genre::HelpSelf => Color::from_white(!self.is_odd()),
            Genre::Direct | Genre::Selfmate | Genre::Series | Genre::SeriesSelf => Color::White,
            Genre::SeriesHelp => Color::Black,
        }
    }

    /// What is to be searched when `starter` has the first ply.
    pub fn task(self, position: Position, starter: Color) -> Task {
        let (order, attacker, shortest) = match self.play {
            Genre::Direct | Genre::Selfmate => {
                let game = Game::duel(self.goal, self.play == Genre::Selfmate);
                let start = State::new(position, starter, Turn::FIRST);
                return Task::Keys(Contest {
                    game,
                    start,
                    player: starter,
                    within: Turns(self.plies.0 as u8),
                });
            }
            Genre::Series => (Order::Series, starter, 1),
            Genre::SeriesHelp | Genre::SeriesSelf => (Order::Answered, !starter, 2),
            Genre::Help if self.is_odd() => (Order::Alternate, starter, 1),
            Genre::HelpSelf if self.is_odd() => (Order::Alternate, starter, 3),
            Genre::Help | Genre::HelpSelf => (Order::Alternate, !starter, 2),
        };
        Task::Lines(Schedule {
            forced_answer: matches!(self.play, Genre::HelpSelf | Genre::SeriesSelf),
            ..Schedule::orthodox(order, attacker, self.goal, Plies(shortest), self.plies)
        })
    }
}

impl FromStr for Stipulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Stipulation, String> {
        let fault = |why: &str| format!("bad stipulation `{text}`: {why}");
        let unknown = || {
            let names = PREFIXES
                .map(|(name, _)| format!("{name}{}", text.trim_start_matches(|c| c != '#' && c != '=')));
            let hint = super::suggestion(text, names.iter().map(String::as_str).filter(|_| text.len() > 4));
            fault(&format!(
                "the forms are #n, s#n, h#n, h#n.5, hs#n, hs#n.5, ser-#n, ser-h#n and ser-s#n, and each with = for #{hint}"
            ))
        };
        let lower = text.trim().to_ascii_lowercase();
        let (prefix, length) = lower.split_once(['#', '=']).ok_or_else(unknown)?;
        let goal = if lower[prefix.len()..].starts_with('#') { Goal::Mate } else { Goal::Stalemate };
        let &(_, play) = PREFIXES.iter().find(|(name, _)| *name == prefix).ok_or_else(unknown)?;
        let (moves, half) = length.strip_suffix(".5").map_or((length, false), |moves| (moves, true));
        if moves.is_empty() || !moves.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(fault("it must end in a number of moves"));
        }
        let moves = u32::from(moves.parse().unwrap_or(u16::MAX));
        let plies = match play {
            Genre::Help | Genre::HelpSelf => 2 * moves + u32::from(half),
            _ if half => return Err(fault("it needs a whole number of moves")),
            Genre::Direct => (2 * moves).saturating_sub(1),
            Genre::Selfmate => 2 * moves,
            Genre::Series => moves,
            Genre::SeriesHelp | Genre::SeriesSelf => moves + 1,
        };
        if moves == 0 && !(half && play == Genre::Help) {
            return Err(fault("it needs at least one move"));
        }
        let is_forced = matches!(play, Genre::Direct | Genre::Selfmate);
        let limit = if is_forced { Plies(Turns::MOST.0.into()) } else { MAX_PLIES };
        match u16::try_from(plies).map(Plies) {
            Ok(plies) if plies <= limit => Ok(Stipulation { play, goal, plies }),
            _ => Err(fault(&format!("the limit is {limit} plies"))),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = PREFIXES.iter().find(|(_, play)| *play == self.play).map_or("", |(name, _)| name);
        let (moves, half) = match self.play {
            Genre::Help | Genre::HelpSelf => (self.plies.0 / 2, if self.is_odd() { ".5" } else { "" }),
            Genre::Direct | Genre::Selfmate => (self.plies.0.div_ceil(2), ""),
            Genre::Series => (self.plies.0, ""),
            Genre::SeriesHelp | Genre::SeriesSelf => (self.plies.0 - 1, ""),
        };
        write!(f, "{prefix}{}{moves}{half}", self.goal.sign())
    }
}

impl Game {
    /// Orthodox chess, in which every stipulation is played.
    pub fn orthodox() -> Game {
        Game::duel(Goal::Mate, false)
    }
}
