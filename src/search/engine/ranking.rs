//! The candidates at the root, and their order. What is proved goes before what is judged.

use std::cmp::Reverse;
use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::mates::MateAnswer;
use super::{Node, TurnPlies, Value};
use crate::rules::Turns;

/// What is proved of a turn. Each number of turns counts that turn itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outlook {
    /// Its chooser wins within this many turns, whatever the opponent plays.
    Wins(Turns),
    /// The opponent cannot force a win within this many turns.
    Safe(Turns),
    /// The opponent can force a win within this many turns.
    Loses(Turns),
    /// Neither player can force a win, in any number of turns.
    Draws,
    /// None of these is proved.
    Unknown,
}

impl Outlook {
    /// `wins`, `safe`, `loses`, `draws` or `unknown`.
    pub fn name(self) -> &'static str {
        match self {
            Outlook::Wins(_) => "wins",
            Outlook::Safe(_) => "safe",
            Outlook::Loses(_) => "loses",
            Outlook::Draws => "draws",
            Outlook::Unknown => "unknown",
        }
    }

    /// The turns of which it speaks.
    pub fn turns(self) -> Option<Turns> {
        match self {
            Outlook::Wins(turns) | Outlook::Safe(turns) | Outlook::Loses(turns) => Some(turns),
            Outlook::Draws | Outlook::Unknown => None,
        }
    }

    /// The value for its chooser, if that is proved.
    pub(crate) fn value(self) -> Option<Value> {
        match self {
            Outlook::Wins(turns) => Some(Value::win(turns)),
            Outlook::Loses(turns) => Some(-Value::win(turns)),
            Outlook::Draws => Some(Value::DRAW),
            Outlook::Safe(_) | Outlook::Unknown => None,
        }
    }

    pub(super) fn is_decided(self) -> bool {
        matches!(self, Outlook::Wins(_) | Outlook::Loses(_))
    }
}

/// Two fields: its [name](Outlook::name) as `outlook`, and its [turns](Outlook::turns) as `depth`.
impl Serialize for Outlook {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("outlook", self.name())?;
        fields.serialize_entry("depth", &self.turns())?;
        fields.end()
    }
}

/// In words, such as `wins in 3 turns`.
impl fmt::Display for Outlook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Outlook::Wins(Turns(1)) | Outlook::Loses(Turns(1)) => format!("{} at once", self.name()),
            Outlook::Wins(turns) | Outlook::Loses(turns) => format!("{} in {turns} turns", self.name()),
            Outlook::Safe(Turns(1)) => "no loss at once".into(),
            Outlook::Safe(turns) => format!("no loss within {turns} turns"),
            Outlook::Draws => "draws".into(),
            Outlook::Unknown => "not known to be safe".into(),
        })
    }
}

/// A candidate.
#[derive(Clone, Debug)]
pub struct Ranked {
    pub line: TurnPlies,
    pub end: Node,
    pub outlook: Outlook,
    /// The turn that is expected next.
    pub reply: Option<TurnPlies>,
    /// How its end looks, or how it did in the last screening.
    pub(super) screened: Value,
    pub(super) is_screened: bool,
    /// The last round in which it was a finalist, and its value there.
    pub(super) last: Option<(usize, Value)>,
    /// The nodes that the opponent needs to find his win, if they were counted.
    pub(super) resistance: Option<u64>,
    /// The opponent may have a mate in reply, for all that is known.
    pub(super) is_risky: bool,
    /// A long search for that mate has been given up.
    pub(super) is_too_hard: bool,
    /// The most that it is worth until that is settled, by the chance that the nets give the mate.
    pub(super) ceiling: Value,
    /// It is proved that the chooser cannot force a win within so many turns, and that the opponent cannot.
    pub(super) no_win_within: Turns,
    pub(super) no_loss_within: Turns,
    /// Its value in the opening book, which has looked deeper than any round will.
    pub booked: Option<Value>,
}

/// What is left, in pawns, of a win or a loss that the rounds have seen and the exact search has disproved.
const NEAR_THING: f32 = 10.0;

/// The kinds of candidate, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Wins,
    Playable,
    SeemsToLose,
    Unsearched,
    Loses,
}

impl Ranked {
    pub(super) fn new(
        line: TurnPlies,
        end: Node,
        screened: Value,
        outlook: Outlook,
        is_risky: bool,
    ) -> Ranked {
        Ranked {
            line,
            end,
            outlook,
            reply: None,
            screened,
            is_screened: false,
            last: None,
            resistance: None,
            is_risky,
            is_too_hard: false,
            ceiling: Value::INFINITE,
            no_win_within: Turns(0),
            no_loss_within: Turns(0),
            booked: None,
        }
    }

    /// Its value for its chooser: the proved one, or else that of its deepest search.
    pub fn value(&self) -> Value {
        let judged = self.booked.or(self.last.map(|(_, value)| value)).unwrap_or(self.screened);
        self.outlook.value().unwrap_or(match (judged.wins_in(), judged.loses_in()) {
            (Some(turns), _) if turns <= self.no_win_within => Value::of_pawns(NEAR_THING),
            (_, Some(turns)) if turns <= self.no_loss_within => Value::of_pawns(-NEAR_THING),
            _ if self.is_unsettled() => judged.min(self.ceiling),
            _ => judged,
        })
    }

    /// Whether the search for a mate in reply has been settled, or has had its fair time.
    pub fn is_checked(&self) -> bool {
        !self.is_unsettled() || self.is_too_hard
    }

    /// Whether it may yet prove to allow a mate.
    pub(super) fn is_unsettled(&self) -> bool {
        self.is_risky && self.outlook == Outlook::Unknown
    }

    /// Whether it is known to allow no mate in reply, and not known to lose later.
    pub(super) fn is_sound(&self) -> bool {
        !self.is_unsettled() && !matches!(self.outlook, Outlook::Loses(_))
    }

    /// Takes in what is known of the opponent's mate in reply.
    pub(super) fn learn(&mut self, mate: MateAnswer, within: Turns) {
        match mate {
            MateAnswer::Found(line) => (self.outlook, self.reply) = (Outlook::Loses(Turns(2)), Some(line)),
            MateAnswer::None if within <= Turns(2) && self.outlook == Outlook::Unknown => {
                self.outlook = Outlook::Safe(Turns(2))
            }
            MateAnswer::None => self.is_risky = false,
            MateAnswer::Unknown(_) => {}
        }
    }

    /// Whether both it and the other have been finalists, or one's value is proved.
    pub fn compares_with(&self, other: &Ranked) -> bool {
        let round = |it: &Ranked| it.last.map(|(round, _)| round);
        self.outlook.value().or(other.outlook.value()).is_some() || round(self).and(round(other)).is_some()
    }

    /// The points that it should score. `risk` is the chance that a candidate which is not settled allows a mate.
    pub(super) fn points(&self, risk: f64) -> f64 {
        let risk = match (self.is_unsettled(), self.is_too_hard) {
            (false, _) => 0.0,
            // A mate is mostly found long before its absence could be proved.
            (true, true) => risk / 4.0,
            (true, false) => risk,
        };
        self.value().expectation() * (1.0 - risk)
    }

    /// The least is the best. Values from different depths do not compare, so the later round goes first.
    pub(super) fn order(&self, risk: f64) -> impl Ord + use<> {
        let (value, points) = (self.value(), (1e6 * self.points(risk)) as u32);
        let class = match self.outlook {
            Outlook::Wins(_) => Class::Wins,
            Outlook::Loses(_) => Class::Loses,
            Outlook::Unknown if !self.is_screened && self.booked.is_none() => Class::Unsearched,
            _ if self.value().loses_in().is_some() => Class::SeemsToLose,
            _ => Class::Playable,
        };
        let round = self.booked.map(|_| usize::MAX).or(self.last.map(|(round, _)| round));
        let round = round.filter(|_| class == Class::Playable);
        // Draws are all worth the same, so the one that looks best goes first.
        let looks = (self.outlook == Outlook::Draws).then_some(self.screened);
        (class, Reverse((round, points, value, self.resistance, self.outlook != Outlook::Unknown, looks)))
    }
}
