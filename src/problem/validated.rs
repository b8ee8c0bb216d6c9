//! A problem whose fields are known to make sense together.

use std::fmt;
use std::sync::Arc;

use super::family::TwinFamily;
use super::fen::{Fen, passable_under, rooks_at_home, write_board, write_fen};
use super::fields::{Question, parse_number};
use super::intention::SolutionText;
use super::{Fields, InputError, Letters, caption};
use crate::board::{Bitboard, Color, Plies, Square};
use crate::game::{GameRecord, Player};
use crate::rules::{
    Contest, Game, Goal, IdleCount, Laws, MAX_PLIES, Restrictions, State, Task, Turn, Turns, player_name,
};

/// A possible position, and a question that suits it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) fields: Fields,
    pub(crate) intended: Option<u64>,
    pub(crate) question: Question,
    /// Its composer wants the set play too, where that is no problem of its own.
    pub(crate) has_set_play: bool,
    /// It is the set play of a problem in which both sides help.
    pub(crate) is_set_play: bool,
    /// The other problems of its composition, if there are any.
    pub(crate) family: Option<TwinFamily>,
    /// The letters of its file or of the language that was asked for, and whether one was asked for.
    pub(crate) letters: Letters,
    pub(crate) has_chosen_letters: bool,
    /// It is one half of a duplex, and its written solution may be only the other's.
    pub(crate) is_duplex: bool,
    /// Its composer's text, where that is not among its fields or is for other twins too.
    pub(crate) borrowed_text: Option<(String, bool)>,
    /// The squares on which its set play may start by taking en passant.
    pub(crate) set_passed: Bitboard,
    pub(crate) notices: Vec<InputError>,
    /// It asks whether a proposed turn loses.
    pub(crate) is_trial: bool,
    /// They bear only on a search for keys.
    pub(crate) restrictions: Option<Restrictions>,
    pub(crate) start: State,
    /// The game that led to it, if it was given as a score, and the idle turns at the end of that.
    pub(crate) history: Option<Arc<GameRecord>>,
    pub(crate) idle: IdleCount,
    pub(crate) task: Task,
}

impl Problem {
    /// The problem of fields that give a position, and no score.
    pub(crate) fn of_position(mut fields: Fields, defaults: &Fields) -> Result<Problem, InputError> {
        let text = fields.fen.clone().ok_or(InputError::new("the problem has no `fen`"))?;
        fields.stip.as_deref().and_then(caption::study).map_or(Ok(()), Err)?;
        let fen = Fen::parse(&text).map_err(|why| why.under("bad FEN"))?;
        fields.fill(defaults, fen.series.is_some());
        let question = fields.question(fen.series)?;
        let start = match &question {
            Question::Game(game, series) => game_start(&fen, game, *series),
            Question::Composed(stipulation) => {
                let starter = fen.side.unwrap_or_else(|| stipulation.usual_starter());
                let position = fen.position(starter, &Laws::ORTHODOX).map_err(impossible);
                position.map(|position| State::new(position, starter, Turn::FIRST))
            }
        };
        let board = text.split_whitespace().next().unwrap_or_default();
        let mut problem =
            Problem::new(fields, question, start.map_err(|why| InputError::new(why).about(board))?)?;
        if let Question::Game(game, series) = &problem.question {
            problem.idle = fen.idle_count(game, &problem.start);
            // With neither rules nor a series, the FEN may be a composer's who forgot his stipulation.
            let why =
                || format!("the FEN's move number is taken for the series, so this is {}", problem.setting());
            let notice =
                (series.is_none() && problem.fields.rules.is_none()).then(why).map(InputError::notice);
            problem.notices.extend(notice);
        }
        let states_castling = text.split_whitespace().nth(2).is_some();
        if states_castling { problem } else { problem.with_possible_castlings() }
            .in_language(defaults.language.as_deref())
    }

    pub(crate) fn new(fields: Fields, question: Question, start: State) -> Result<Problem, InputError> {
        let task = match &question {
            Question::Composed(stipulation) => stipulation.task(start.position, start.mover),
            Question::Game(game, _) => match (fields.within, fields.player.map(Player::color)) {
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
        let own = if let Task::Lines(schedule) = &task { schedule.reciprocal } else { None };
        for (goal, loser) in [(goal, loser)].into_iter().chain(own.zip(Some(!loser))) {
            if matches!(goal, Goal::Mate | Goal::Check) && start.position.men().king(loser).is_none() {
                let fate = if goal == Goal::Mate { "mated" } else { "checked" };
                return Err(impossible(format!("{} has no king to be {fate}", player_name(loser))).into());
            }
        }
        let restrictions = fields.restrictions.as_deref().map(str::parse).transpose()?;
        let restrictions = restrictions.filter(|&it| {
            it != Restrictions::default() && matches!(&task, Task::Keys(it) if !it.game.has_stretches())
        });
        let has_set_play = fields.stip.as_deref().is_some_and(|text| caption::without_marks(text).1);
        Ok(Problem {
            intended: fields.solutions,
            has_set_play,
            restrictions,
            ..Problem::of_task(fields, question, start, task)
        })
    }

    /// The problem with the letters of a language, if one is given and it has none of its own.
    pub(crate) fn in_language(self, name: Option<&str>) -> Result<Problem, InputError> {
        let Some(name) = self.fields.language.as_deref().or(name) else { return Ok(self) };
        let letters = Letters::named(name).map_err(|why| InputError::new(why).about(name))?;
        Ok(Problem { letters, has_chosen_letters: true, ..self })
    }

    /// A problem of which nothing is intended.
    pub(crate) fn of_task(fields: Fields, question: Question, start: State, task: Task) -> Problem {
        Problem {
            fields,
            question,
            start,
            task,
            history: None,
            idle: IdleCount::default(),
            intended: None,
            has_set_play: false,
            is_set_play: false,
            family: None,
            letters: Letters::ENGLISH,
            has_chosen_letters: false,
            is_duplex: false,
            borrowed_text: None,
            set_passed: Bitboard::EMPTY,
            notices: Vec::new(),
            is_trial: false,
            restrictions: None,
        }
    }

    /// The same problem without the man on a square, if that is a possible one.
    pub(crate) fn without(&self, square: Square) -> Option<Problem> {
        let (position, mut men) = (&self.start.position, *self.start.position.men());
        men.toggle(men.piece_at(square)?, square);
        let rooks = (position.castling(Color::White) | position.castling(Color::Black)) & rooks_at_home(&men);
        let laws = self.game().map_or(Laws::ORTHODOX, |game| game.laws);
        let passed =
            position.passed(!self.start.mover) & passable_under(&men, self.start.mover, laws.passing);
        let text = write_board(&men, self.start.mover, rooks, passed);
        let mut start = self.start;
        start.position = Fen::parse(&text).ok()?.position(start.mover, &laws).ok()?;
        start.position.set_marks(position.marks().without(square));
        Problem::new(self.fields.clone(), self.question.clone(), start).ok()
    }

    /// Its name.
    pub fn id(&self) -> Option<&str> {
        self.fields.id.as_deref()
    }

    /// What was left out or overruled in reading it.
    pub fn notices(&self) -> &[InputError] {
        &self.notices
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

    /// Whether its solutions are keys: first moves, after which the opponent resists.
    pub fn has_keys(&self) -> bool {
        matches!(&self.task, Task::Keys(contest) if !contest.game.has_stretches())
    }

    /// The solution as its composer wrote it.
    pub(crate) fn written_solution(&self) -> Option<&str> {
        self.fields.solution.as_deref()
    }

    /// The text in which its solution is to be looked for.
    pub(crate) fn solution_text(&self) -> Option<SolutionText<'_>> {
        let borrowed =
            self.borrowed_text.as_ref().map(|(text, is_shared)| SolutionText { text, is_shared: *is_shared });
        borrowed.or(self.written_solution().map(|text| SolutionText { text, is_shared: false }))
    }

    pub(crate) fn is_composed(&self) -> bool {
        matches!(self.question, Question::Composed(_))
    }

    /// A text that differs for any two problems whose searches do.
    pub(crate) fn identity(&self) -> String {
        // Checkpoints of release 2 hold results for these searches that were found under other bounds and rules.
        let is_exact_self_play = matches!(
            (&self.question, &self.task),
            (Question::Composed(stipulation), Task::Keys(Contest { game, player, .. }))
                if stipulation.is_exact() && game.striker(*player) != *player && !game.is_reflex()
        );
        let revision = if is_exact_self_play || self.restrictions.is_some() { "; revised" } else { "" };
        format!("{self}; {}; {}{revision}", write_fen(&self.start), self.start.remainder())
    }

    /// The `player` that it was given.
    pub(crate) fn named_player(&self) -> Option<Color> {
        self.fields.player.map(Player::color)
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
            Question::Composed(stipulation) if self.is_after_key() => format!("{stipulation} after the key"),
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

/// The state in which a game stands at a FEN. With no `series`, the FEN's move number gives it.
pub fn game_start(fen: &Fen, game: &Game, series: Option<Turn>) -> Result<State, String> {
    let (turn, played) = if game.has_series() {
        let given = series.map(|series| (series, Plies(0)));
        given.or_else(|| fen.numbered_turn(game)).ok_or("the problem needs a series or a stipulation")?
    } else {
        // Some programs write 0 for the first move.
        let number = fen.move_number.filter(|&number| number != "0").unwrap_or("1");
        let number = parse_number("move number", number, 1..=game.last_turn().move_number())?;
        (Turn::of_move(number, fen.side.unwrap_or(Color::White)), Plies(0))
    };
    let starter = fen.side.unwrap_or_else(|| game.usual_starter(turn));
    game.check_starter(starter ^ (played.0 % 2 == 1), turn)?;
    let mut state = State::new(fen.position(starter, &game.laws).map_err(impossible)?, starter, turn);
    state.played = played;
    Ok(state)
}

pub(crate) fn contest(game: &Game, start: &State, player: Color, within: Turns) -> Result<Contest, String> {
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
        self.restrictions.iter().try_for_each(|restrictions| write!(f, "with {restrictions}, "))?;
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
