//! Likely turns, by a beam search over the plies of one.
//!
//! At each ply it keeps the distinct states that look best, but only a few of any one kind, since the best series
//! often starts with plies that gain nothing. A state in which a known mate of the opponent's would work looks worse.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::alpha_beta::AlphaBeta;
use super::mates::MateAnswer;
use super::{Node, TurnPlies, Value};
use crate::board::{Color, Ply, Role};
use crate::rules::{Game, Outcome, State, Turn, Turns};
use crate::search::{Stop, winning_part};

/// A whole turn, and how its end looks to its chooser.
pub struct Offer {
    pub line: TurnPlies,
    pub end: Node,
    pub value: Value,
}

/// A ply from one of the states that were kept.
#[derive(Clone, Copy)]
struct Step {
    /// The step that led to that state, among all that were kept. The start has none.
    from: Option<u32>,
    ply: Ply,
    value: Value,
    /// Hashes of the men that are left, and of what else makes two states alike.
    material: u16,
    likeness: u16,
}

/// Generous sizes: for a state of a layer with its children and their keys, and for a step that is kept.
const STATE_BYTES: usize = 6000;
const STEP_BYTES: usize = 2 * size_of::<Step>();

/// So much of a beam comes out of its thread's allowance.
const UNCLAIMED: usize = 8;

/// For each state to be kept, so many are tried against so many known mates.
const SHORTLIST: usize = 3;
const STEERING_MATES: usize = 6;

/// What it costs a state in mid-series, in pawns, that a known mate works in it; and what each further one costs.
const FIRST_MATE: f32 = 2.0;
const FURTHER_MATE: f32 = 0.5;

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

impl AlphaBeta<'_> {
    /// At most `count` turns from a game that is not over, the best-looking first. There is always one.
    pub fn beam(&mut self, start: &Node, width: usize, count: usize) -> Result<Vec<Offer>, Stop> {
        let game = self.engine.game;
        let (us, plies) = (game.chooser(&start.state), game.plies_left(&start.state).get());
        let bytes = |width: usize| width.saturating_sub(UNCLAIMED) * (STATE_BYTES + plies * STEP_BYTES);
        let mut widths = std::iter::successors(Some(width), |width| Some(width / 2));
        let (width, _claim) = widths
            .find_map(|width| Some((width, self.control.memory.claim(bytes(width))?)))
            .expect("a narrow beam claims nothing");
        let (mut kept, mut ends) = (Vec::<Step>::new(), Vec::new());
        let (mut layer, mut seen) = (vec![(None, *start)], FxHashSet::default());
        while !layer.is_empty() {
            let mut going = Vec::new();
            seen.clear();
            for &(from, node) in &layer {
                let mut is_stuck = true;
                game.each_ply(&node.state, |ply| {
                    is_stuck = false;
                    let next = node.after(game, ply);
                    if seen.insert(next.state.key().0 as u64) {
                        self.nodes += 1;
                        let (step, is_over) = self.step(from, ply, &next, us);
                        if is_over || next.state.starts_turn() { &mut ends } else { &mut going }.push(step);
                    }
                });
                if let Some(last) = from.filter(|_| is_stuck).map(|from| kept[from as usize]) {
                    ends.push(Step { value: self.ending(&node.state, us).unwrap_or(last.value), ..last });
                }
                self.tick()?;
            }
            // The states of a layer are those of the last steps that were kept.
            let first = kept.len() - if kept.is_empty() { 0 } else { layer.len() };
            let after = |step: &Step| {
                layer[step.from.map_or(0, |from| from as usize - first)].1.after(game, step.ply)
            };
            let mut going = varied(going, SHORTLIST * width);
            if going.len() > width {
                going.iter_mut().for_each(|step| step.value = step.value - self.peril(&after(step).state));
                going = varied(going, width);
            }
            let places = (kept.len() as u32..).map(Some);
            layer = places.zip(going.iter().map(after)).collect();
            kept.extend(going);
            if !layer.is_empty() && ends.len() > 8 * (count + width) {
                ends = varied(ends, 4 * (count + width));
            }
        }
        self.offers(start, &kept, ends, count)
    }

    /// The step, and whether it is seen to end the game.
    #[inline]
    fn step(&self, from: Option<u32>, ply: Ply, next: &Node, us: Color) -> (Step, bool) {
        let (game, state) = (self.engine.game, &next.state);
        let men = state.position.men();
        let checks = game.laws.has_checks() && state.position.in_check(state.mover);
        let ending = (checks || !game.laws.has_checks()).then(|| self.ending(state, us)).flatten();
        let value = ending.unwrap_or_else(|| self.engine.weights.evaluate(game, next, us));
        let counts =
            Role::ALL.iter().fold(men.side(us).count(), |all, &role| all << 6 | men.role(role).count());
        let mark =
            if state.starts_turn() { (men.king(us), checks) } else { (Some(ply.to), ply.role == Role::Pawn) };
        let [material, likeness] = [FxBuildHasher.hash_one(counts), FxBuildHasher.hash_one((counts, mark))];
        (Step { from, ply, value, material: material as u16, likeness: likeness as u16 }, ending.is_some())
    }

    fn ending(&self, state: &State, us: Color) -> Option<Value> {
        Some(match self.engine.game.outcome(state)? {
            Outcome::Win(winner) if winner == us => Value::win(Turns(1)),
            Outcome::Win(_) => -Value::win(Turns(1)),
            Outcome::Draw => Value::DRAW,
        })
    }

    /// What the opponent's known mates take from a state in mid-series.
    fn peril(&mut self, state: &State) -> Value {
        let game = self.engine.game;
        let Some(passed) = after_pass(game, state) else { return Value::of_pawns(FIRST_MATE) };
        let (mut tried, mut working) = (0, 0);
        let _ = self.history.mates(passed.turn).find(|line| {
            (tried, working) =
                (tried + 1, working + usize::from(winning_part(game, &passed, line).is_some()));
            if tried < STEERING_MATES { Ok(None::<()>) } else { Err(Stop::Enough) }
        });
        self.nodes += tried as u64;
        Value::of_pawns(if working == 0 { 0.0 } else { FIRST_MATE + FURTHER_MATE * (working - 1) as f32 })
    }

    /// The best of the ends. Those that allow a known mate come last, and only if the others are too few.
    fn offers(
        &mut self,
        start: &Node,
        kept: &[Step],
        ends: Vec<Step>,
        count: usize,
    ) -> Result<Vec<Offer>, Stop> {
        let game = self.engine.game;
        let (us, mut seen) = (game.chooser(&start.state), FxHashSet::default());
        let (mut offers, mut mated, mut rest) = (Vec::new(), Vec::new(), ends);
        while offers.len() < count && !rest.is_empty() {
            let batch = count.max(mated.len() + offers.len());
            for step in take_varied(&mut rest, batch) {
                let steps = std::iter::successors(Some(step), |step| Some(kept[step.from? as usize]));
                let mut line = Vec::from_iter(steps.map(|step| step.ply));
                line.reverse();
                let end = start.after_line(game, &line);
                if game.has_series() && !seen.insert(game.end_key(&end.state)) {
                    continue;
                }
                let value = self.ending(&end.state, us).unwrap_or(step.value);
                let is_mated = game.has_series() && end.state.starts_turn() && {
                    matches!(self.known_mate(&end.state, Default::default()), MateAnswer::Found(_))
                };
                if is_mated { &mut mated } else { &mut offers }.push(Offer { line, end, value });
                self.tick()?;
                if offers.len() == count {
                    break;
                }
            }
            if mated.len() > MOST_MATED * count {
                break;
            }
        }
        offers.sort_by_key(|offer| Reverse(offer.value));
        offers.extend(mated.into_iter().take(count - offers.len()));
        Ok(offers)
    }
}

/// The ends are given up after so many that allow a known mate, for each that is wanted.
const MOST_MATED: usize = 24;

fn varied(mut steps: Vec<Step>, count: usize) -> Vec<Step> {
    take_varied(&mut steps, count)
}

/// Takes out so many of the best steps, but passes over those that are like too many better ones while it can.
fn take_varied(steps: &mut Vec<Step>, count: usize) -> Vec<Step> {
    let looked_at = steps.len().min(8 * count);
    if looked_at < steps.len() {
        steps.select_nth_unstable_by_key(looked_at, |step| Reverse(step.value));
    }
    let mut best = Vec::from_iter(steps.drain(..looked_at));
    best.sort_by_key(|step| Reverse(step.value));
    if best.len() > count {
        let mut counts = FxHashMap::<(bool, u16), usize>::default();
        let mut is_surplus = |step: &Step| {
            let mut exceeds = |kind, most| {
                let seen = counts.entry(kind).or_default();
                *seen += 1;
                *seen > most
            };
            exceeds((true, step.likeness), 1 + count / 16) || exceeds((false, step.material), 1 + count / 2)
        };
        let (surplus, mut chosen): (Vec<_>, Vec<_>) = best.iter().partition(|step| is_surplus(step));
        chosen.extend(surplus);
        steps.extend(chosen.drain(count..));
        best = chosen;
    }
    best
}
