//! The turns that the engine weighs: the best ends of a beam that its evaluation guides.
//!
//! A state in which a known mate of the opponent's would work looks worse, which steers the beam toward defences.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::alpha_beta::AlphaBeta;
use super::evaluation::JUDGED_NODES;
use super::mates::MateAnswer;
use super::{Evaluation, Node, TurnPlies, Value};
use crate::board::{Color, Ply};
use crate::rules::{Game, Outcome, State, Turn, Turns};
use crate::search::Stop;
use crate::search::series::{Beam, Judge, Trip, Variety, winning_part};

/// A whole turn, and how its end looks to its chooser.
pub struct Offer {
    pub line: TurnPlies,
    pub end: Node,
    pub value: Value,
}

/// How many known mates are replayed in each state of the beam's short list.
const STEERING_MATES: usize = 6;

/// What it costs a state in mid-series, in pawns, that a known mate works in it; and what each further one costs.
const FIRST_MATE: f32 = 1.2;
const FURTHER_MATE: f32 = 0.3;

/// A trip counts as losing this many times what the trip net expects, so that the beam tries the best trips of more states.
const WARINESS: f32 = 2.0;

/// For each turn that is wanted, at most this many ends that allow a known mate are passed over.
const MOST_MATED: usize = 24;

/// The state if the chooser stopped here and the next turn began, unless a king could then be taken.
pub fn after_pass(game: &Game, state: &State) -> Option<State> {
    let turn = Turn(state.turn.0 + 1);
    let mover =
        if game.has_series() && game.mixes_colors() { game.usual_starter(turn) } else { !state.mover };
    // The double steps of an unfinished series can be taken when it ends.
    let mut position =
        if state.starts_turn() || game.mixes_colors() { state.position.skip() } else { state.position };
    position.set_marks(Default::default());
    let is_possible = turn <= game.last_turn() && !(game.laws.has_checks() && position.in_check(!mover));
    is_possible.then(|| State::new(position, mover, turn))
}

/// Rates the states of a beam for the player `us`.
struct Rater<'a, 's> {
    searcher: &'a mut AlphaBeta<'s>,
    us: Color,
    /// What the last glance gave.
    trips: Vec<Trip>,
    losses: Vec<f32>,
}

impl Judge for Rater<'_, '_> {
    type Place = Node;
    type Score = Value;

    fn variety(&self) -> Option<Variety> {
        Some(match self.searcher.engine.evaluation {
            Evaluation::Nets(_) => Variety::OF_TRIPS,
            Evaluation::Weighted(_) => Variety::OF_PLIES,
        })
    }

    fn state(node: &Node) -> &State {
        &node.state
    }

    #[inline]
    fn after(&self, node: &Node, ply: Ply) -> Node {
        node.after(self.searcher.engine.game, ply)
    }

    #[inline]
    fn score(&self, node: &Node) -> Value {
        self.searcher.engine.evaluate(node, self.us)
    }

    #[inline]
    fn glance(&mut self, node: &Node, score: Option<Value>) -> Option<impl Iterator<Item = (Trip, Value)>> {
        let Evaluation::Nets(nets) = self.searcher.engine.evaluation else { return None };
        let game = self.searcher.engine.game;
        let score = score.unwrap_or_else(|| Value::of_odds(nets.rest(game, &node.state)));
        nets.rate(game, &node.state, &mut self.trips, &mut self.losses);
        Some(
            self.trips
                .iter()
                .zip(&self.losses)
                .map(move |(&trip, &loss)| (trip, score - Value::of_odds(WARINESS * loss))),
        )
    }

    fn ending(&self, state: &State) -> Option<Value> {
        Some(match self.searcher.engine.game.outcome(state)? {
            Outcome::Win(winner) if winner == self.us => Value::win(Turns(1)),
            Outcome::Win(_) => -Value::win(Turns(1)),
            Outcome::Draw => Value::DRAW,
        })
    }

    fn rescore(&mut self, node: &Node, mut score: Value) -> Value {
        if let Evaluation::Nets(_) = self.searcher.engine.evaluation {
            score = self.score(node);
            self.searcher.nodes += JUDGED_NODES;
        }
        let AlphaBeta { engine, history, nodes, .. } = self.searcher;
        let Some(passed) = after_pass(engine.game, &node.state) else {
            return score - Value::of_pawns(FIRST_MATE);
        };
        let mates = history.oracle.mates(passed.turn).take(STEERING_MATES).inspect(|_| *nodes += 1);
        match mates.filter(|line| winning_part(engine.game, &passed, line).is_some()).count() {
            0 => score,
            working => score - Value::of_pawns(FIRST_MATE + FURTHER_MATE * (working - 1) as f32),
        }
    }

    fn tick(&mut self, nodes: u64) -> Result<(), Stop> {
        self.searcher.nodes += nodes;
        self.searcher.tick()
    }
}

impl AlphaBeta<'_> {
    /// From one to `count` turns of a game that is not over, the best-looking first. Those that allow a known mate
    /// come last, and only if the others are too few.
    pub fn offers(&mut self, start: &Node, width: usize, count: usize) -> Result<Vec<Offer>, Stop> {
        let (game, memory) = (self.engine.game, &self.control.memory);
        let judge = &mut Rater {
            searcher: self,
            us: game.chooser(&start.state),
            trips: Vec::new(),
            losses: Vec::new(),
        };
        let mut beam = Beam::search(game, judge, start, [width, count], memory)?;
        let (mut offers, mut mated, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        while offers.len() < count && !beam.is_empty() && mated.len() <= MOST_MATED * count {
            for (line, value) in beam.take(judge, count.max(mated.len() + offers.len())) {
                let end = start.after_line(game, &line);
                if game.has_series() && !seen.insert(game.end_key(&end.state)) {
                    continue;
                }
                let value = judge.ending(&end.state).unwrap_or(value);
                let is_mated = game.has_series()
                    && end.state.starts_turn()
                    && matches!(
                        judge.searcher.known_mate(&end.state, Default::default()),
                        MateAnswer::Found(_)
                    );
                if is_mated { &mut mated } else { &mut offers }.push(Offer { line, end, value });
                judge.tick(0)?;
                if offers.len() == count {
                    break;
                }
            }
        }
        offers.sort_by_key(|offer| Reverse(offer.value));
        offers.extend(mated.into_iter().take(count - offers.len()));
        Ok(offers)
    }
}
