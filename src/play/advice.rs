//! What to play: the best few turns of a position, with what is proved and what is judged of each.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::Book;
use crate::formats::read_turn;
use crate::game::Player;
use crate::problem::{InputError, Problem, write_fen};
use crate::rules::{Game, State, Turns, player_name, suggestion};
use crate::search::engine::{
    Brief, Engine, Evaluation, Node, Notes, Outlook, Ranked, Ranking, RootMate, Value,
};
use crate::search::{Control, Ending, Stop};
use crate::solve::{Solution, Solver, Status};

/// How well the engine plays. Below `Full` it stops after a fixed amount of work, and its choice is a little random.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Strength {
    /// It takes what it sees, and overlooks most mates.
    Beginner,
    /// It sees the reply, and short mates.
    Casual,
    /// It sees most mates.
    Club,
    /// About half a second's work.
    Expert,
    /// As well as the time allows.
    #[default]
    Full,
}

impl Strength {
    /// All of them, the weakest first.
    pub const ALL: [Strength; 5] =
        [Strength::Beginner, Strength::Casual, Strength::Club, Strength::Expert, Strength::Full];

    /// The nodes for one turn, and the most by which a candidate's value is shifted.
    pub(crate) fn handicap(self) -> (u64, Value) {
        let (nodes, pawns) = match self {
            Strength::Beginner => (1_000, 6.0),
            Strength::Casual => (15_000, 3.0),
            Strength::Club => (150_000, 1.0),
            Strength::Expert => (1_500_000, 0.3),
            Strength::Full => (u64::MAX, 0.0),
        };
        (nodes, Value::of_pawns(pawns))
    }
}

/// In lower case.
impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Strength {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Strength, InputError> {
        let names = Strength::ALL.map(|strength| strength.to_string());
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        place.map(|place| Strength::ALL[place]).ok_or_else(|| {
            let hint = suggestion(text, names.iter().map(String::as_str));
            InputError::new(format!("the strength must be one of {}, not `{text}`{hint}", names.join(", ")))
        })
    }
}

/// What advice is wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How many candidates to give at most: 3 by default, and never less than 1.
    pub top: usize,
    /// By default, `Full`.
    pub strength: Strength,
    /// It varies the choice below full strength.
    pub seed: u64,
    /// A whole turn of the user's own, written as in a game score. It is then the first candidate.
    pub proposed: Option<String>,
    /// By default, the built-in one. Below `Expert` none is used.
    pub book: BookChoice,
}

/// Which opening book advice may come from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum BookChoice {
    /// That of [`Book::built_in`].
    #[default]
    BuiltIn,
    /// None: every position is searched.
    None,
    /// This one, which must have the game's rules.
    Own(Arc<Book>),
}

impl Default for Request {
    fn default() -> Request {
        Request { top: 3, strength: Strength::Full, seed: 0, proposed: None, book: BookChoice::BuiltIn }
    }
}

/// The best turns of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The rules and the turn, such as `italian series 5`.
    #[serde(skip)]
    pub setting: String,
    /// Whose turn it is.
    pub player: Player,
    /// The best first, after the proposed turn if there is one. There is always one.
    pub candidates: Vec<Candidate>,
    /// The engine's own choice. It is the first candidate, unless a turn was proposed.
    pub best: Candidate,
    /// What the opponent would play if the player could pass. There is none in check, or if the next turn is the
    /// player's too.
    pub threat: Option<Threat>,
    /// Whether the player can win in this very turn.
    pub mate: Status,
    /// It is proved that every turn loses. The first candidate is then among those that hold out longest, and is
    /// the one whose refutation took the most work to find.
    #[serde(rename = "lost")]
    pub is_lost: bool,
    /// `Complete` if more time would add nothing. Otherwise why it stopped, which is usually that the time was up.
    #[serde(skip)]
    pub ending: Ending,
    /// The time that it has taken.
    #[serde(rename = "seconds", serialize_with = "crate::api::seconds")]
    pub elapsed: Duration,
    /// The positions and partial pictures that were examined.
    pub nodes: u64,
}

/// One turn that the engine has weighed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// Its plies: all that is left of the turn.
    #[serde(flatten)]
    pub line: Solution,
    /// The position after it, as a FEN of four fields.
    pub fen: String,
    /// What is proved of it.
    #[serde(flatten)]
    pub outlook: Outlook,
    /// The same in words, such as `no mate in the next series`.
    pub words: String,
    /// The engine's judgement, in pawns for the player. A win that it sees is 1,000 less the turns that it takes.
    pub score: f64,
    /// The score is the opening book's.
    #[serde(rename = "book")]
    pub is_from_book: bool,
    /// The turn that is expected next, unless the game is over.
    pub reply: Option<Solution>,
}

/// What the opponent has in mind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Threat {
    /// His turn, from the position as it stands.
    #[serde(flatten)]
    pub line: Solution,
    /// It wins. If not, it is only the turn that looks best, and he may still have a win that was not found.
    pub wins: bool,
}

/// The time for advice, unless the options give one.
const USUAL_TIME: Duration = Duration::from_secs(5);

impl Advice {
    /// The best turns in a game. It thinks for [`Options::time_limit`](crate::solve::Options::time_limit), or 5 s, and
    /// gives the best so far if it is cancelled. It is an error if the problem is not from a game that is going on.
    ///
    /// ```
    /// use seriatim::{Advice, Fields, Options, Outlook, Problem, Request, Solver};
    ///
    /// let mut fields = Fields::default();
    /// fields.moves = Some("1. e4 2. a6 a5".into());
    /// let advice = Advice::of(&Solver::new(Options::default()), &Problem::from_fields(fields)?, &Request::default())?;
    /// let best = &advice.candidates[0];
    /// assert!(matches!(best.outlook, Outlook::Wins(_)) && best.line.text().ends_with("f7#"));
    /// # Ok::<(), seriatim::InputError>(())
    /// ```
    pub fn of(solver: &Solver, problem: &Problem, request: &Request) -> Result<Advice, InputError> {
        Advice::as_it_improves(solver, problem, request, |_| ())
    }

    /// The same, and `each` hears the advice as it improves. The first comes within milliseconds.
    pub fn as_it_improves(
        solver: &Solver,
        problem: &Problem,
        request: &Request,
        mut each: impl FnMut(&Advice) + Send,
    ) -> Result<Advice, InputError> {
        let (game, started) = (problem.game()?, Instant::now());
        let (nodes, noise) = request.strength.handicap();
        let brief = brief(game, problem, request).map_err(|error| error.of(problem.fields.id.clone()))?;
        let brief =
            &Brief { top: request.top.max(1), noise, seed: request.seed, wants_threat: true, ..brief };
        let advice = |ranking: &Ranking, ending| Advice {
            setting: problem.setting(),
            player: Player::of(game.chooser(&brief.start.state)),
            candidates: listed(game, brief, ranking),
            best: Candidate::of(game, &brief.start.state, ranking.best(brief)),
            threat: ranking.threat.as_ref().map(|(state, line, wins)| Threat {
                line: Solution::of_turn(game, state, line),
                wins: *wins,
            }),
            mate: match ranking.mate {
                RootMate::Found => Status::Solved,
                RootMate::None => Status::None,
                RootMate::Unknown => Status::Unknown,
            },
            is_lost: ranking.is_lost,
            ending,
            elapsed: started.elapsed(),
            nodes: solver.progress().nodes(),
        };
        let limit = solver.options.time_limit.unwrap_or(USUAL_TIME);
        // A fixed amount of work must give the same advice whatever was asked before.
        let notes = match request.strength {
            Strength::Full => solver.notes(game),
            _ => Arc::new(Notes::new(solver.bytes, game)),
        };
        let (ranking, ended) = rank(solver, (game, &notes), brief, (Some(limit), nodes), |ranking| {
            each(&advice(ranking, Ending::OutOfTime))
        });
        Ok(advice(&ranking, Ending::of(&ended)))
    }
}

/// Runs the engine on all the threads, within a time and a number of nodes.
pub(crate) fn rank(
    solver: &Solver,
    (game, notes): (&Game, &Notes),
    brief: &Brief,
    (limit, nodes): (Option<Duration>, u64),
    mut report: impl FnMut(&Ranking) + Send,
) -> (Ranking, Result<(), Stop>) {
    solver.with_control(limit, |control| {
        let mut control: Control = control.inner(control.threads, control.progress);
        control.limits.budget = nodes;
        Engine::rank(game, (Evaluation::of(game), notes), brief, &control, &mut report)
    })
}

/// The plain question about a node: its one best turn, safe until the opponent's run is over.
pub(crate) fn usual_brief(game: &Game, start: Node) -> Brief {
    let (within, noise) = (game.runs(&start.state).both, Value::DRAW);
    let (played, book) = (None, Vec::new());
    Brief { start, top: 1, within, played, book, noise, seed: 0, wants_threat: false, seeks_mate: true }
}

fn brief(game: &Game, problem: &Problem, request: &Request) -> Result<Brief, InputError> {
    let (start, us) = (&problem.start, game.chooser(&problem.start));
    if game.outcome(start).is_some() {
        return Err("the game is already over".into());
    }
    if problem.named_player().is_some_and(|player| player != us) {
        return Err(InputError::new(format!("it is {}'s turn, so the advice is for him", player_name(us))));
    }
    let proposed = request
        .proposed
        .as_ref()
        .map(|turn| read_turn(game, start, turn, problem.fields.language.as_deref()));
    let book = match &request.book {
        _ if request.strength < Strength::Expert => None,
        BookChoice::BuiltIn => Book::embedded_for(game, start),
        BookChoice::None => None,
        BookChoice::Own(book) => Some(book.check_rules(game).map(|()| &**book)?),
    };
    let brief = usual_brief(game, Node { state: *start, idle: problem.idle });
    Ok(Brief {
        within: problem.fields.within.unwrap_or(brief.within),
        played: proposed.transpose()?,
        book: book.map(|book| book.turns(start)).unwrap_or_default(),
        ..brief
    })
}

/// A candidate that was searched less deeply, or is not known to be safe, is never shown as better than one that is ranked above it.
fn listed(game: &Game, brief: &Brief, ranking: &Ranking) -> Vec<Candidate> {
    let is_proposed = |it: &&Ranked| brief.is_played(it);
    let candidate = |ranked| Candidate::of(game, &brief.start.state, ranked);
    let capped = |most: &mut f64, ranked| {
        let candidate = candidate(ranked);
        *most = candidate.score.min(*most);
        Some(Candidate { score: *most, ..candidate })
    };
    let others = ranking.offered(brief).filter(|it| !is_proposed(it)).scan(f64::INFINITY, capped);
    ranking.candidates.iter().filter(is_proposed).map(candidate).chain(others).take(brief.top).collect()
}

fn words(game: &Game, outlook: Outlook) -> String {
    match outlook {
        Outlook::Safe(Turns(2)) if game.has_series() => {
            format!("no {} in the next series", if game.laws.has_checks() { "mate" } else { "loss" })
        }
        outlook => outlook.to_string(),
    }
}

impl Candidate {
    pub(crate) fn of(game: &Game, start: &State, ranked: &Ranked) -> Candidate {
        let end = &ranked.end.state;
        Candidate {
            line: Solution::of_turn(game, start, &ranked.line),
            fen: write_fen(&game.without_idle_rights(end)),
            outlook: ranked.outlook,
            words: words(game, ranked.outlook),
            score: ranked.value().pawns(),
            is_from_book: ranked.booked.is_some() && ranked.outlook.value().is_none(),
            reply: ranked.reply.as_ref().map(|reply| Solution::of_turn(game, end, reply)),
        }
    }
}
