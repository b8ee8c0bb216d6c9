//! Games that the engine plays against itself. They are limited by nodes, so a seed gives the same game anywhere.

use super::Strength;
use super::advice::usual_brief;
use crate::board::{ByColor, Ply};
use crate::game::{GameRecord, GameResult, Position, Rules};
use crate::problem::initial_array;
use crate::rules::{Game, Outcome, Turn};
use crate::search::engine::{Brief, Engine, Evaluation, Node, Notes, Outlook, Ranking, Value};
use crate::search::{Control, Sought, Table, search_mate};
use crate::solve::Solver;
use crate::solve::jobs::JobLimits;

/// How one side plays.
#[derive(Clone, Copy)]
pub struct Contestant<'a> {
    pub evaluation: Evaluation<'a>,
    /// For each turn.
    pub nodes: u64,
    /// The most by which a candidate's value is shifted, so that games differ.
    pub noise: Value,
    /// How many candidates get a true value.
    pub top: usize,
    /// He overlooks no mate up to `LAST_SURE`, and spends little on the turns before `FIRST_SERIOUS`.
    pub is_survivor: bool,
}

/// A game that was played out.
pub struct PlayedGame {
    pub plies: Vec<Ply>,
    pub outcome: Outcome,
    /// The last turn that was played.
    pub last: Turn,
}

/// A game is drawn after this turn: where a turn is a series, and where it is a ply.
const LAST_TURNS: [Turn; 2] = [Turn(40), Turn(400)];

/// In the first turns the noise is at least so many pawns, for the sake of variety.
const OPENING_TURNS: Turn = Turn(3);
const OPENING_NOISE: f32 = 1.5;

/// A survivor's search for his own mate has no limit up to this series. Before the other, he has a tenth of his nodes,
/// or `OPENING_NODES` if that is more. With fewer, all the games would open alike.
const LAST_SURE: Turn = Turn(8);
const FIRST_SERIOUS: Turn = Turn(4);
const OPENING_NODES: u64 = 60_000;

impl<'a> Contestant<'a> {
    pub fn new(game: &Game, nodes: u64, noise: Value) -> Contestant<'a> {
        Contestant { evaluation: Evaluation::of(game), nodes, noise, top: 1, is_survivor: false }
    }

    /// One who has noise only in the opening, and whose wins in the series that decide P.O.C. do not depend on his nodes.
    pub fn survivor(game: &Game, nodes: u64) -> Contestant<'a> {
        Contestant { is_survivor: true, ..Contestant::new(game, nodes, Value::DRAW) }
    }
}

/// Plays on from some plies. `observe` sees each turn's start and ranking. There is no game if it is cancelled.
/// A game that is stopped before its end counts as drawn.
pub fn play_out(
    game: &Game,
    opening: &[Ply],
    sides: ByColor<Contestant>,
    (seed, limits): (u64, &JobLimits),
    mut observe: impl FnMut(&Node, &Ranking),
) -> Option<PlayedGame> {
    let mut node = Node::new(initial_array(&game.laws)).after_line(game, opening);
    let (mut plies, mut last) = (opening.to_vec(), node.state.turn);
    let notes = ByColor::new_with(|_| Notes::new(limits.bytes / 2, game));
    while game.outcome(&node.state).is_none()
        && node.state.turn <= LAST_TURNS[usize::from(!game.has_series())]
        && !limits.is_out_of_time()
    {
        let us = game.chooser(&node.state);
        let Contestant { evaluation, nodes, noise, top, is_survivor } = *sides.get(us);
        let is_sure = is_survivor && node.state.turn <= LAST_SURE;
        let mate = |control: &Control| {
            search_mate(game, &node.state, Sought::Any, control, &Table::new(&control.memory))
        };
        if is_sure && let Some(line) = limits.with_budget(u64::MAX, mate).ok()? {
            (last, node) = (node.state.turn, node.after_line(game, &line));
            plies.extend(line);
            break;
        }
        let nodes = if is_survivor && node.state.turn < FIRST_SERIOUS {
            OPENING_NODES.max(nodes / 10)
        } else {
            nodes
        };
        let is_opening = node.state.turn <= OPENING_TURNS;
        let noise = if is_opening { noise.max(Value::of_pawns(OPENING_NOISE)) } else { noise };
        let brief = Brief { top, noise, seed, seeks_mate: !is_sure, ..usual_brief(game, node) };
        let (ranking, _) = limits.with_budget(nodes, |control| {
            Engine::rank(game, (evaluation, notes.get(us)), &brief, control, &mut |_| ())
        });
        if limits.is_cancelled() {
            return None;
        }
        let best = ranking.best(&brief);
        if game.is_idle_too_long(node.idle) && !matches!(best.outlook, Outlook::Wins(_)) && !ranking.is_lost {
            break;
        }
        observe(&node, &ranking);
        plies.extend(&best.line);
        (last, node) = (node.state.turn, best.end);
    }
    Some(PlayedGame { plies, outcome: game.outcome(&node.state).unwrap_or(Outcome::Draw), last })
}

impl GameRecord {
    /// A game of the engine against itself, on one thread. A seed always gives the same game. `Full` plays as
    /// `Expert` does, since it has no fixed amount of work. There is none if the solver is cancelled.
    pub fn self_play(solver: &Solver, rules: &Rules, strength: Strength, seed: u64) -> Option<GameRecord> {
        solver.on_threads(false, |_| self_play(&solver.job_limits(), rules, strength, seed))
    }
}

pub(super) fn self_play(
    limits: &JobLimits,
    rules: &Rules,
    strength: Strength,
    seed: u64,
) -> Option<GameRecord> {
    let (game, (nodes, noise)) = (&rules.game, strength.min(Strength::Expert).handicap());
    let sides = ByColor::new_with(|_| Contestant::new(game, nodes, noise));
    let played = play_out(game, &[], sides, (seed, limits), |_, _| ())?;
    let mut record = GameRecord::of_plies(Position::initial(rules), played.plies);
    record.tags.insert("Event".into(), format!("self-play {seed}"));
    if record.result() == GameResult::Open && !limits.is_out_of_time() {
        record.tags.insert("Termination".into(), "adjudication".into());
        record.stated_result = GameResult::Draw;
    }
    Some(record)
}
