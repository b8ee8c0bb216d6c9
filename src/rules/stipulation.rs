//! Problemists' stipulations. Each is made of parts: `[m->][exact-][ser-|pser-|phser-]PLAY GOAL n`.

use super::terms::Terms;
use super::{Compound, Contest, EarlyEnd, Game, Goal, Order, Reflex, Schedule, State, Task, Turn, Turns};
use crate::board::{Color, Plies, Position};

/// Who wants the goal, and who reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlayKind {
    /// White reaches it against any defence.
    Direct,
    /// Black helps White to reach it.
    Help,
    /// White forces Black to reach it.
    Forcing(Reflex),
    /// Black helps, until White can force him to reach it in one move.
    HelpForcing(Reflex),
    /// Black helps, and at his last move he could instead reach this goal himself.
    Reciprocal(Goal),
}

/// Whether one side has all the moves before the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SeriesKind {
    No,
    Plain,
    /// He may give check, which the other side parries: as it likes in help play, and otherwise as best it can.
    Parried,
    /// The same, and the parries always help.
    HelpParried,
}

/// A stipulation such as `#3`, `h#2.5`, `ser-s=7` or `2->exact-pser-hx4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    /// The most plies of the other side's introductory series.
    pub(super) introduction: Plies,
    pub(super) is_exact: bool,
    pub(super) series: SeriesKind,
    pub(super) play: PlayKind,
    pub(super) goal: Goal,
    /// The longest play after the introduction. It counts the answer that ends a series or a self play, and in a
    /// parry series a place for a parry between each two plies.
    pub(super) plies: Plies,
}

impl PlayKind {
    /// The plies of its shortest form, in which the colours take turns. They also end a series.
    pub(super) fn ending(self, series: SeriesKind) -> Plies {
        Plies(match self {
            PlayKind::Direct => 1,
            PlayKind::HelpForcing(_) if series != SeriesKind::No => 3,
            _ => 2,
        })
    }

    pub(super) fn is_helped(self) -> bool {
        !matches!(self, PlayKind::Direct | PlayKind::Forcing(_))
    }

    fn reflex(self) -> Option<Reflex> {
        if let PlayKind::Forcing(reflex) | PlayKind::HelpForcing(reflex) = self { Some(reflex) } else { None }
    }
}

impl Stipulation {
    /// The helpmate of so many plies.
    pub fn helpmate(plies: Plies) -> Stipulation {
        let (series, play, goal) = (SeriesKind::No, PlayKind::Help, Goal::Mate);
        Stipulation { introduction: Plies(0), is_exact: false, series, play, goal, plies }
    }

    /// The series mate of so many plies.
    pub fn of_series(plies: Plies) -> Stipulation {
        Stipulation { series: SeriesKind::Plain, play: PlayKind::Direct, ..Stipulation::helpmate(plies) }
    }

    /// Whether only solutions of the full length count.
    pub fn is_exact(self) -> bool {
        self.is_exact
    }

    /// The `n` of `ser-#n`.
    pub fn series_mate(self) -> Option<Plies> {
        (self == Stipulation::of_series(self.plies)).then_some(self.plies)
    }

    /// The same help play with its first move left out, so that the other side starts.
    pub fn without_first_move(self) -> Option<Stipulation> {
        let least = if self.play == PlayKind::Help { 1 } else { 2 };
        let is_help_play = self.play.is_helped() && self.series == SeriesKind::No && self.introduction.0 == 0;
        (is_help_play && self.plies.0 > least).then(|| Stipulation { plies: self.plies.less_one(), ..self })
    }

    /// What could be played if the first side left out its first move, or its series.
    pub fn set_play(self) -> Option<Stipulation> {
        if self.play == PlayKind::Help && self.series != SeriesKind::No && self.introduction.0 == 0 {
            return Some(Stipulation { series: SeriesKind::No, is_exact: false, plies: Plies(1), ..self });
        }
        self.without_first_move()
    }

    /// Whether the side that starts after the introduction has more than one move, not counting a reciprocal one.
    pub fn has_several_moves(self) -> bool {
        let stride = if self.series == SeriesKind::Plain { 1 } else { 2 };
        self.plies.0
            > self.play.ending(self.series).0
                + if matches!(self.play, PlayKind::Reciprocal(_)) { stride } else { 0 }
    }

    pub(super) fn has_parries(self) -> bool {
        matches!(self.series, SeriesKind::Parried | SeriesKind::HelpParried)
    }

    /// Whether the other side chooses some of its plies against the solver.
    pub(crate) fn is_resisted(self) -> bool {
        !self.play.is_helped() && matches!(self.series, SeriesKind::No | SeriesKind::Parried)
    }

    /// Whether the side that starts after the introduction is the one that reaches the goal.
    fn starter_attacks(self) -> bool {
        let alternating =
            if self.series == SeriesKind::No { self.plies } else { self.play.ending(self.series) };
        alternating.0 % 2 == 1
    }

    /// The colour that starts when the position does not say.
    pub fn usual_starter(self) -> Color {
        let attacker = if self.play.reflex().is_some() { Color::Black } else { Color::White };
        attacker ^ !self.starter_attacks() ^ (self.introduction.0 > 0)
    }

    /// What is to be searched when `starter` has the first ply.
    pub fn task(self, position: Position, starter: Color) -> Task {
        if self.is_resisted() {
            Task::Keys(self.contest(position, starter))
        } else {
            Task::Lines(self.schedule(&position, starter))
        }
    }

    /// The turns that the introduction takes in a contest, where the colours alternate.
    pub(super) fn introductory_turns(self) -> u16 {
        (2 * self.introduction.0).saturating_sub(1)
    }

    fn contest(self, position: Position, starter: Color) -> Contest {
        let (player, introduction) = (starter ^ (self.introduction.0 > 0), self.introductory_turns());
        let within = introduction + self.plies.0;
        let terms = Terms {
            player,
            self_play: self.play != PlayKind::Direct,
            reflex: self.play.reflex().unwrap_or(Reflex::No),
            has_parries: self.has_parries(),
            introduction: Turn(introduction),
            exact: self.is_exact.then_some(Turn(within)),
        };
        let (game, start) = (Game::stipulated(self.goal, terms), State::new(position, starter, Turn::FIRST));
        Contest { game, start, player, within: Turns(within as u8) }
    }

    /// Whether a line must stop as soon as it reaches the goal, as in Popeye. A plain series for mate or stalemate
    /// need not. Where the colours alternate the question does not arise for those goals, since no ply can follow
    /// them.
    fn ends_early(self) -> bool {
        let is_final = matches!(self.goal, Goal::Mate | Goal::Stalemate);
        let is_bare = self.series == SeriesKind::Plain && !self.is_exact && self.introduction.0 == 0;
        match (self.series, self.play) {
            (SeriesKind::No, PlayKind::Help | PlayKind::HelpForcing(Reflex::No)) | (_, PlayKind::Direct) => {
                !is_final
            }
            (_, PlayKind::Forcing(Reflex::No)) => !(is_final && is_bare),
            (SeriesKind::No, PlayKind::HelpForcing(_)) | (_, PlayKind::Forcing(_)) => true,
            (_, PlayKind::Help | PlayKind::HelpForcing(_) | PlayKind::Reciprocal(_)) => false,
        }
    }

    /// The play if both sides help throughout.
    fn schedule(self, position: &Position, starter: Color) -> Schedule {
        let Stipulation { introduction, series, play, plies, .. } = self;
        let (ending, has_parries) = (play.ending(series), self.has_parries());
        let parts = Compound { introduction, ending, has_parries, is_reversed: false };
        let order = match (series, ending.0, introduction.0) {
            (SeriesKind::No, _, 0) => Order::Alternate,
            (SeriesKind::Plain, 1, 0) => Order::Series,
            (SeriesKind::Plain, 2, 0) => Order::Answered,
            (SeriesKind::No, ..) => Order::Compound(Compound { ending: Compound::NO_SERIES, ..parts }),
            _ => Order::Compound(parts),
        };
        let shortest = match (series, play) {
            _ if self.is_exact => plies.0,
            (SeriesKind::No, PlayKind::Help) => 2 - plies.0 % 2,
            (SeriesKind::No, _) => 2 + plies.0 % 2,
            _ => ending.0,
        };
        let attacker = starter ^ (introduction.0 > 0) ^ !self.starter_attacks();
        let [shortest, longest] = [shortest, plies.0].map(|length| Plies(introduction.0 + length));
        let schedule = Schedule {
            early_end: if self.ends_early() { EarlyEnd::Stops } else { EarlyEnd::Ignored },
            forced_answer: play.reflex().is_some(),
            reflex: play.reflex().unwrap_or(Reflex::No),
            reciprocal: if let PlayKind::Reciprocal(goal) = play { Some(goal) } else { None },
            ..Schedule::orthodox(order, attacker, self.goal, shortest, longest)
        };
        // The first ply needs a rule of its own only if the play could stop before it.
        let may_stop = introduction.0 > 0 || schedule.is_over_early(position, longest);
        match series == SeriesKind::Plain && schedule.forced_answer && self.ends_early() && may_stop {
            true => Schedule { early_end: EarlyEnd::StopsAfterStart, ..schedule },
            false => schedule,
        }
    }
}

impl Game {
    /// Orthodox chess, in which every stipulation is played.
    pub fn orthodox() -> Game {
        Game::duel(Goal::Mate, false)
    }
}
