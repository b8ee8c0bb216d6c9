//! A problem whose fields are known to make sense together.

use std::fmt;

use super::fen::Fen;
use super::fields::{Question, parse_number};
use super::proof::write_line;
use super::score::{Score, Sheet};
use super::{Fields, InputError, SolutionWriter, Uci};
use crate::board::Color;
use crate::rules::{Contest, Game, Goal, Laws, MAX_PLIES, State, Task, Turn, Turns, player_name};

/// A possible position, and a question that suits it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) fields: Fields,
    pub(super) intended: Option<u64>,
    pub(super) question: Question,
    /// Its composer wants the set play too, where that is no problem of its own.
    pub(crate) has_set_play: bool,
    /// It is one half of a duplex, and its written solution may be only the other's.
    pub(crate) is_duplex: bool,
    pub(crate) start: State,
    pub(crate) task: Task,
}

impl Problem {
    /// Series number `series` of the game that the rule words name, such as `italian` or `poc`.
    pub fn series(fen: &str, rules: &str, series: usize) -> Result<Problem, InputError> {
        let (rules, series) = (Some(rules.into()), Some(series.to_string()));
        Problem::from_fields(Fields { fen: Some(fen.into()), rules, series, ..Fields::default() })
    }

    /// A problem with a stipulation such as `#2`, `h#3` or `ser-h=7`.
    pub fn composed(fen: &str, stipulation: &str) -> Result<Problem, InputError> {
        Problem::from_fields(Fields {
            fen: Some(fen.into()),
            stip: Some(stipulation.into()),
            ..Fields::default()
        })
    }

    /// The problem that the fields describe.
    pub fn from_fields(fields: Fields) -> Result<Problem, InputError> {
        let id = fields.id.clone();
        Problem::resolve(fields, &Fields::default()).map_err(|error| error.of(id))
    }

    pub(super) fn resolve(mut fields: Fields, defaults: &Fields) -> Result<Problem, InputError> {
        if fields.moves.is_some() {
            return Problem::of_sheet(Sheet::of_fields(fields)?, defaults);
        }
        fields.straighten();
        let text = fields.fen.clone().ok_or(InputError::new("the problem has no `fen`"))?;
        let resolve = || {
            let fen = Fen::parse(&text).map_err(|why| format!("bad FEN: {why}"))?;
            fields.fill(defaults, fen.series.is_some());
            let question = fields.question(fen.series)?;
            let start = match &question {
                Question::Game(game, series) => game_start(&fen, game, *series)?,
                Question::Composed(stipulation) => {
                    let starter = fen.side.unwrap_or_else(|| stipulation.usual_starter());
                    State::new(
                        fen.position(starter, &Laws::ORTHODOX).map_err(impossible)?,
                        starter,
                        Turn::FIRST,
                    )
                }
            };
            Problem::new(fields, question, start)
        };
        resolve().map_err(InputError::new)
    }

    /// The problem of the turn that is due when a game's score ends.
    pub(super) fn of_sheet(sheet: Sheet, defaults: &Fields) -> Result<Problem, InputError> {
        let (id, line) = (sheet.fields.id.clone(), sheet.first_line);
        let Score { mut fields, game, plies, end, illegal, .. } = Score::of_sheet(sheet, defaults)?;
        illegal.map_or(Ok(()), Err)?;
        fields.moves = Some(write_line(&Vec::from_iter(plies.iter().map(|&(ply, _)| ply))));
        let problem = match game.outcome(&end) {
            Some(_) => Err("the game is already over".into()),
            None => Problem::new(fields, Question::Game(game, None), end),
        };
        problem.map_err(|why| InputError::new(why).of(id).at(line))
    }

    pub(super) fn new(fields: Fields, question: Question, start: State) -> Result<Problem, String> {
        let task = match &question {
            Question::Composed(stipulation) => stipulation.task(start.position, start.mover),
            Question::Game(game, _) => match (fields.within()?, fields.player()?) {
                (None, None) if game.has_series() => Task::Lines(game.schedule(&start)),
                (None, Some(_)) if game.has_series() => return Err("`player` needs `within`".into()),
                (within, player) => {
                    let player = player.unwrap_or_else(|| game.usual_player(&start));
                    Task::Win(contest(game, &start, player, within.unwrap_or(Turns(1)))?)
                }
            },
        };
        let (goal, loser) = match &task {
            Task::Lines(schedule) => (schedule.goal, !schedule.attacker),
            Task::Win(contest) | Task::Keys(contest) => {
                (contest.game.goal, !contest.game.striker(contest.player))
            }
        };
        if goal == Goal::Mate && start.position.men().king(loser).is_none() {
            return Err(impossible(format!("{} has no king to be mated", player_name(loser))));
        }
        let intended = fields.solutions.as_deref().map(|text| {
            text.parse().map_err(|_| format!("`solutions` must be a whole number, not `{text}`"))
        });
        Ok(Problem {
            intended: intended.transpose()?,
            fields,
            question,
            has_set_play: false,
            is_duplex: false,
            start,
            task,
        })
    }

    /// The writer of solutions of so many plies, if the problem is cooperative.
    pub(crate) fn writer(&self, written: usize) -> Option<SolutionWriter<'_>> {
        let Task::Lines(schedule) = &self.task else { return None };
        Some(SolutionWriter {
            start: &self.start.position,
            schedule,
            is_composed: self.is_composed(),
            length: schedule.played(written),
        })
    }

    /// Its name.
    pub fn id(&self) -> Option<&str> {
        self.fields.id.as_deref()
    }

    /// Its composer.
    pub fn author(&self) -> Option<&str> {
        self.fields.author.as_deref()
    }

    /// Where it was published or played.
    pub fn source(&self) -> Option<&str> {
        self.fields.source.as_deref()
    }

    /// The number of solutions that its composer intends.
    pub fn intended_solutions(&self) -> Option<u64> {
        self.intended
    }

    /// The most turns, if it asks for a forced win in a game.
    pub fn within(&self) -> Option<Turns> {
        if let Task::Win(contest) = &self.task { Some(contest.within) } else { None }
    }

    /// The position as a diagram in ASCII, with White at the bottom.
    pub fn diagram(&self) -> String {
        super::draw(self.start.position.men())
    }

    /// The position as an SVG image that needs no font for its men.
    pub fn svg(&self) -> String {
        self.svg_of(&[])
    }

    /// The same with an arrow for each ply.
    pub(crate) fn svg_of(&self, line: &[Uci]) -> String {
        let credits = [self.id(), self.author(), self.source(), Some(&self.to_string())]
            .map(|text| text.map(String::from));
        let title = Vec::from_iter(credits.into_iter().flatten()).join("; ");
        super::svg::draw(self.start.position.men(), Some(&title), line)
    }

    /// The solution as its composer wrote it.
    pub(crate) fn written_solution(&self) -> Option<&str> {
        self.fields.solution.as_deref()
    }

    pub(crate) fn is_composed(&self) -> bool {
        matches!(self.question, Question::Composed(_))
    }

    /// The problem as one line of JSON, with the fields that it was given.
    pub fn to_json(&self) -> String {
        serde_json::Value::Object(super::json::write(&self.fields)).to_string()
    }

    /// A text that differs for any two problems whose searches do.
    pub(crate) fn identity(&self) -> String {
        format!("{self}; {}; {}", super::write_fen(&self.start), self.start.remainder())
    }

    /// The `player` that it was given.
    pub(crate) fn named_player(&self) -> Option<Color> {
        self.fields.player().ok()?
    }

    /// Its game, unless it has a stipulation.
    pub(crate) fn game(&self) -> Result<&Game, InputError> {
        match &self.question {
            Question::Game(game, _) => Ok(game),
            Question::Composed(_) => {
                Err(InputError::new("only a game has turns: give rules, not a stipulation")
                    .of(self.fields.id.clone()))
            }
        }
    }

    /// The rules and the turn, or the stipulation.
    pub(crate) fn setting(&self) -> String {
        match &self.question {
            Question::Composed(stipulation) => stipulation.to_string(),
            Question::Game(game, _) if self.start.starts_turn() => {
                format!("{game} {}", game.turn_name(self.start.turn))
            }
            Question::Game(game, _) => {
                format!("{game} {} from ply {}", game.turn_name(self.start.turn), self.start.played.0 + 1)
            }
        }
    }
}

fn impossible(why: String) -> String {
    format!("impossible position: {why}")
}

/// The state in which a game stands at a FEN.
pub fn game_start(fen: &Fen, game: &Game, series: Option<Turn>) -> Result<State, String> {
    let turn = if game.has_series() {
        series.ok_or("the problem needs a series or a stipulation")?
    } else {
        // Some programs write 0 for the first move.
        let number = fen.move_number.filter(|&number| number != "0").unwrap_or("1");
        let number = parse_number("the move number", number, 1..=game.last_turn().move_number())?;
        Turn::of_move(number, fen.side.unwrap_or(Color::White))
    };
    let starter = fen.side.unwrap_or_else(|| game.usual_starter(turn));
    game.check_starter(starter, turn)?;
    Ok(State::new(fen.position(starter, &game.laws).map_err(impossible)?, starter, turn))
}

pub(super) fn contest(game: &Game, start: &State, player: Color, within: Turns) -> Result<Contest, String> {
    let plies = game.plies_within(start, within);
    if plies > MAX_PLIES.get() {
        return Err(format!("{within} turns have {plies} plies here, and the limit is {MAX_PLIES}"));
    }
    Ok(Contest { game: game.clone(), start: *start, player, within })
}

/// What is asked, such as `h#3, Black starts`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let starter = self.start.mover;
        write!(f, "{}, ", self.setting())?;
        let player = match (&self.question, &self.task) {
            (Question::Composed(_), _) | (_, Task::Keys(_)) => {
                return write!(f, "{} starts", player_name(starter));
            }
            (_, Task::Lines(schedule)) => {
                let verb = if schedule.goal == Goal::Mate { "mate" } else { "win" };
                write!(f, "{} to {verb}", player_name(schedule.attacker))?;
                schedule.attacker
            }
            (_, Task::Win(Contest { player, within, .. })) => {
                let turns = if within.0 == 1 { "turn" } else { "turns" };
                write!(f, "{} to win within {within} {turns}", player_name(*player))?;
                *player
            }
        };
        if starter == player { Ok(()) } else { write!(f, ", starting with a {starter} man") }
    }
}
