//! A position that can be played on, ply by ply.

use super::{GameResult, Man, Player, Rules, Square};
use crate::board::{Color, Plies, Ply};
use crate::formats::{draw, draw_men, read_ply};
use crate::problem::{InputError, Problem, Uci, initial_array, write_fen};
use crate::rules::{Game, IdleCount, Outcome, Schedule, State, Task, Turn};

/// A moment in a game or in a problem's play, with the rules that say what may follow.
///
/// ```
/// use seriatim::{GameResult, Player, Position};
///
/// let mut position = Position::initial(&"poc".parse()?);
/// for ply in ["f2f3", "e7e5"] {
///     position = position.play(ply.parse()?)?;
/// }
/// assert_eq!((position.chooser(), position.mover()), (Player::Black, Player::White));
/// assert!(position.play("g2g5".parse()?).unwrap_err().to_string().contains("cannot reach g5"));
/// let end = position.play("g2g4".parse()?)?.play("d8h4".parse()?)?;
/// assert_eq!(end.result(), GameResult::Win(Player::Black));
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Position {
    pub(crate) game: Game,
    pub(crate) state: State,
    pub(crate) idle: IdleCount,
    help_play: Option<HelpPlay>,
}

/// A stipulation in which one player chooses every ply. It may be met in fewer plies than it allows.
#[derive(Clone, Debug)]
struct HelpPlay {
    schedule: Schedule,
    /// The plies that are left of each length that the play can still have, fewest first.
    left: Vec<Plies>,
    is_won: bool,
}

impl HelpPlay {
    /// Each legal ply, with the plies left of a length that allows it. Only the goal ends a play early.
    fn plies(&self, state: &State) -> Vec<(Ply, Plies)> {
        let mut plies = Vec::new();
        for &left in self.left.iter().rev() {
            if left.0 == 1 && self.left.len() > 1 {
                self.schedule.last_plies(&state.position, |ply| plies.push((ply, left)));
            } else {
                plies.extend(
                    self.schedule.all_plies(&state.position, left).into_iter().map(|ply| (ply, left)),
                );
            }
        }
        plies
    }

    fn after(&self, state: &State, ply: Ply) -> (HelpPlay, State) {
        let (schedule, plies) = (self.schedule, self.plies(state));
        let fitting =
            Vec::from_iter(plies.iter().rev().filter(|&&(other, _)| other == ply).map(|&(_, left)| left));
        let is_won =
            fitting[0].0 == 1 && schedule.find_last_ply(&state.position, |last| last == ply).is_some();
        let left =
            Vec::from_iter(fitting.iter().filter(|left| left.0 > 1 && !is_won).map(|left| left.less_one()));
        let mover = left.last().map_or(!schedule.attacker, |&left| schedule.mover(left));
        let position = schedule.play(&state.position, fitting[0], ply);
        (HelpPlay { schedule, left, is_won }, State::new(position, mover, state.turn))
    }
}

impl Problem {
    /// The position in which it starts.
    pub fn position(&self) -> Position {
        let (game, help_play) = match (&self.task, self.game()) {
            (Task::Win(contest) | Task::Keys(contest), _) => (contest.game.clone(), None),
            (Task::Lines(_), Ok(game)) => (game.clone(), None),
            (&Task::Lines(schedule), Err(_)) => (
                Game::orthodox(),
                Some(HelpPlay { schedule, left: schedule.lengths().collect(), is_won: false }),
            ),
        };
        Position { game, state: self.start, idle: self.idle, help_play }
    }
}

impl Position {
    pub(crate) fn new(game: Game, state: State, idle: IdleCount) -> Position {
        Position { game, state, idle, help_play: None }
    }

    /// The start of a game.
    pub fn initial(rules: &Rules) -> Position {
        Position::new(rules.game.clone(), initial_array(&rules.game.laws), IdleCount::default())
    }

    pub(crate) fn is_initial(&self) -> bool {
        self.state == initial_array(&self.game.laws)
    }

    /// The rules of its game.
    pub fn rules(&self) -> Rules {
        Rules { game: self.game.clone() }
    }

    /// Every man with his square, from a1 to h8.
    pub fn men(&self) -> impl Iterator<Item = (Square, Man)> {
        self.state.position.men().iter().map(|(square, piece)| (Square(square), Man::of(piece)))
    }

    /// The man on a square.
    pub fn man_on(&self, square: Square) -> Option<Man> {
        self.state.position.men().piece_at(square.0).map(Man::of)
    }

    /// The colour of the man that moves next. In a series with an answer, an answer that reaches the goal may also
    /// come early.
    pub fn mover(&self) -> Player {
        Player::of(self.state.mover)
    }

    /// The player who chooses the next ply. In a composed problem he is the mover.
    pub fn chooser(&self) -> Player {
        Player::of(self.game.chooser(&self.state))
    }

    /// The series that is due or unfinished, in a game that has series.
    pub fn series(&self) -> Option<Turn> {
        self.game.has_series().then_some(self.state.turn)
    }

    /// The most plies that this turn can still have, or in help play and series-movers the whole play. It is 0 at
    /// the end.
    pub fn plies_left(&self) -> Plies {
        match &self.help_play {
            _ if self.legal().is_empty() => Plies(0),
            Some(play) => play.left.last().copied().unwrap_or(Plies(0)),
            None => self.game.plies_left(&self.state),
        }
    }

    /// The plies of a game's series so far.
    pub fn plies_played(&self) -> Plies {
        self.state.played
    }

    /// The square of the mover's king, if he is in check.
    pub fn checked_king(&self) -> Option<Square> {
        let State { position, mover, .. } = self.state;
        let king = position.men().king(mover).filter(|_| self.game.laws.has_checks());
        king.filter(|_| position.in_check(mover)).map(Square)
    }

    /// In English play, the men that have moved in this round.
    pub fn moved_in_round(&self) -> Vec<Square> {
        self.state.position.marks().into_iter().map(Square).collect()
    }

    /// Under `no-forced-captures`, the men that are shielded.
    pub fn shielded(&self) -> Vec<Square> {
        self.state.shielded().into_iter().map(Square).collect()
    }

    fn legal(&self) -> Vec<Ply> {
        match &self.help_play {
            Some(play) => play.plies(&self.state).into_iter().map(|(ply, _)| ply).collect(),
            None if self.state.turn > self.game.last_turn() => Vec::new(),
            None => self.game.plies(&self.state),
        }
    }

    /// The legal plies, in a fixed order. There are none at the end.
    pub fn plies(&self) -> Vec<Uci> {
        let mut seen = std::collections::HashSet::new();
        self.legal().into_iter().map(Uci::new).filter(|&ply| seen.insert(ply)).collect()
    }

    /// The position after a ply, or the rule that it breaks.
    pub fn play(&self, ply: Uci) -> Result<Position, InputError> {
        Ok(self.after(self.legal_ply(ply)?))
    }

    pub(crate) fn legal_ply(&self, ply: Uci) -> Result<Ply, InputError> {
        let legal = self.legal();
        legal.iter().copied().find(|&legal| Uci::new(legal) == ply).ok_or_else(|| {
            InputError::new(match read_ply(&self.game, &self.state, ply.as_str()) {
                _ if legal.is_empty() => format!("`{ply}` comes after the end"),
                Err(why) => why,
                Ok(meant) if legal.contains(&meant) => format!("`{ply}` must be written {}", Uci::new(meant)),
                Ok(_) => format!("`{ply}` is illegal: only the last ply of a series may give check"),
            })
        })
    }

    /// The position after a legal ply.
    pub(crate) fn after(&self, ply: Ply) -> Position {
        let (help_play, state) = match self.help_play.as_ref().map(|play| play.after(&self.state, ply)) {
            Some((play, state)) => (Some(play), state),
            None => (None, self.game.after(&self.state, ply)),
        };
        Position {
            game: self.game.clone(),
            state,
            idle: self.idle.after(&self.state, ply, &state),
            help_play,
        }
    }

    pub(crate) fn after_line(&self, line: &[Ply]) -> Position {
        line.iter().fold(self.clone(), |position, &ply| position.after(ply))
    }

    /// A FEN of six fields. In progressive chess its move number is the series.
    pub fn fen(&self) -> String {
        format!("{} {} {}", write_fen(&self.state), self.idle.plies, self.game.move_number(&self.state))
    }

    /// The board in ASCII.
    pub fn diagram(&self) -> String {
        draw(self.state.position.men())
    }

    /// The board as SVG, with a title for screen readers.
    pub fn svg(&self, title: Option<&str>) -> String {
        draw_men(self.state.position.men(), title, &[])
    }

    /// Whether the mover is mated only because each of his parries would give check.
    pub fn is_italian_mate(&self) -> bool {
        self.game.is_italian_mate(&self.state)
    }

    /// The result by the position alone, without the ten-turn rule. In a composed problem the winner is the
    /// side whose aim is reached, and a play that ends otherwise is drawn.
    pub fn result(&self) -> GameResult {
        let win = |color: Color| GameResult::Win(Player::of(color));
        match (&self.help_play, self.game.outcome(&self.state)) {
            (Some(HelpPlay { schedule, is_won: true, .. }), _) => {
                win(schedule.attacker ^ schedule.forced_answer)
            }
            (None, Some(Outcome::Win(color))) => win(color),
            (None, Some(Outcome::Draw)) => GameResult::Draw,
            (Some(_), _) if self.legal().is_empty() => GameResult::Draw,
            _ => GameResult::Open,
        }
    }
}
