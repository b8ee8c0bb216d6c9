//! A beam search over the plies of one turn: at each ply it keeps only the distinct states that look best.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::TurnPlies;
use crate::board::{Color, Ply, Role};
use crate::rules::{Game, State};
use crate::search::runtime::{Claim, Memory, Stop};

/// How a beam's user rates states for the player whose turn it is. A higher score is better.
pub trait Judge {
    /// A state, with whatever else the judge needs to know of the line to it.
    type Place: Copy;
    type Score: Copy + Ord;

    /// Whether the beam keeps only a few states of any one kind. That finds turns whose first plies gain nothing.
    const IS_VARIED: bool;

    fn state(place: &Self::Place) -> &State;

    fn after(&self, place: &Self::Place, ply: Ply) -> Self::Place;

    fn score(&self, place: &Self::Place) -> Self::Score;

    /// The score of a game that is over. Without one, a turn that ends the game before its last ply is not offered.
    fn ending(&self, _: &State) -> Option<Self::Score> {
        None
    }

    /// A slower and better score for a state in mid-turn. A varied beam asks for it on its short list.
    fn rescore(&mut self, _: &State, score: Self::Score) -> Self::Score {
        score
    }

    /// Counts `nodes` more states, and says whether to go on.
    fn tick(&mut self, nodes: u64) -> Result<(), Stop>;
}

/// A ply from one of the states that were kept.
#[derive(Clone, Copy)]
struct BeamStep<Score> {
    /// The index in `Beam::kept` of the step before it, unless it is the turn's first ply.
    from: Option<u32>,
    ply: Ply,
    score: Score,
    /// Its kind, in a varied beam: a hash of the material, and one of the material with where the ply landed.
    material: u16,
    likeness: u16,
}

/// The turns that a beam search has found.
pub struct Beam<J: Judge> {
    kept: Vec<BeamStep<J::Score>>,
    ends: Vec<BeamStep<J::Score>>,
    _claim: Claim,
}

/// Generous sizes: for a state of a layer with its children and their keys, and for a step that is kept.
const STATE_BYTES: usize = 6000;
const STEP_BYTES: usize = 48;

/// A varied beam rescores this many states for each that it keeps.
const SHORTLIST: usize = 3;

impl<J: Judge> Beam<J> {
    /// A beam up to this width fits in its thread's own allowance, so its turns do not depend on the memory.
    pub const UNCLAIMED: usize = 32;

    /// Keeps `width` states at each ply, or fewer if memory is short, and enough ends to choose `count` turns from.
    pub fn search(
        game: &Game,
        judge: &mut J,
        start: &J::Place,
        [width, count]: [usize; 2],
        memory: &Memory,
    ) -> Result<Beam<J>, Stop> {
        let (us, plies) = (game.chooser(J::state(start)), game.plies_left(J::state(start)).get());
        let bytes = |width: usize| width.saturating_sub(Self::UNCLAIMED) * (STATE_BYTES + plies * STEP_BYTES);
        let (width, _claim) = std::iter::successors(Some(width), |width| Some(width / 2))
            .find_map(|width| Some((width, memory.claim(bytes(width))?)))
            .expect("a narrow beam claims nothing");
        let (mut kept, mut ends) = (Vec::<BeamStep<J::Score>>::new(), Vec::new());
        let (mut layer, mut seen) = (vec![(None, *start)], FxHashSet::default());
        while !layer.is_empty() {
            let mut going = Vec::new();
            seen.clear();
            for (from, place) in &layer {
                let (mut is_stuck, known) = (true, seen.len());
                game.each_ply(J::state(place), |ply| {
                    is_stuck = false;
                    let next = judge.after(place, ply);
                    if seen.insert(J::state(&next).key().0 as u64) {
                        let (step, is_end) = Self::step(game, judge, *from, ply, &next, us);
                        if is_end { &mut ends } else { &mut going }.push(step);
                    }
                });
                if let Some(from) = from.filter(|_| is_stuck) {
                    ends.extend(
                        judge.ending(J::state(place)).map(|score| BeamStep { score, ..kept[from as usize] }),
                    );
                }
                judge.tick((seen.len() - known) as u64)?;
            }
            // The states of a layer are those of the last steps that were kept.
            let first = kept.len().saturating_sub(layer.len());
            let after = |judge: &J, step: &BeamStep<_>| {
                judge.after(&layer[step.from.map_or(0, |from| from as usize - first)].1, step.ply)
            };
            let mut going = Self::take_best(&mut going, if J::IS_VARIED { SHORTLIST * width } else { width });
            if going.len() > width {
                for step in &mut going {
                    step.score = judge.rescore(J::state(&after(judge, step)), step.score);
                }
                going = Self::take_best(&mut going, width);
            }
            layer =
                (kept.len() as u32..).map(Some).zip(going.iter().map(|step| after(judge, step))).collect();
            kept.extend(going);
            if !layer.is_empty() && ends.len() > 8 * (count + width) {
                ends = Self::take_best(&mut ends, 4 * (count + width));
            }
        }
        Ok(Beam { kept, ends, _claim })
    }

    /// Takes out the `count` best turns that are left, each with its score.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = (TurnPlies, J::Score)> {
        Self::take_best(&mut self.ends, count).into_iter().map(|end| {
            let steps = std::iter::successors(Some(end), |step| Some(self.kept[step.from? as usize]));
            let mut line = Vec::from_iter(steps.map(|step| step.ply));
            line.reverse();
            (line, end.score)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The step to `next`, and whether it is seen to end the turn or the game.
    #[inline]
    fn step(
        game: &Game,
        judge: &J,
        from: Option<u32>,
        ply: Ply,
        next: &J::Place,
        us: Color,
    ) -> (BeamStep<J::Score>, bool) {
        let state = J::state(next);
        let checks = game.laws.has_checks() && state.position.in_check(state.mover);
        let ending = (checks || !game.laws.has_checks()).then(|| judge.ending(state)).flatten();
        let score = ending.unwrap_or_else(|| judge.score(next));
        let mut step = BeamStep { from, ply, score, material: 0, likeness: 0 };
        if J::IS_VARIED {
            let men = state.position.men();
            let counts =
                Role::ALL.iter().fold(men.side(us).count(), |all, &role| all << 6 | men.role(role).count());
            let mark = if state.starts_turn() {
                (men.king(us), checks)
            } else {
                (Some(ply.to), ply.role == Role::Pawn)
            };
            step.material = FxBuildHasher.hash_one(counts) as u16;
            step.likeness = FxBuildHasher.hash_one((counts, mark)) as u16;
        }
        (step, ending.is_some() || state.starts_turn())
    }

    /// Takes out the `count` best steps. A varied beam passes over a step that is like too many better ones, while it
    /// has others.
    fn take_best(steps: &mut Vec<BeamStep<J::Score>>, count: usize) -> Vec<BeamStep<J::Score>> {
        let looked_at = if J::IS_VARIED { steps.len().min(8 * count) } else { steps.len() };
        if looked_at < steps.len() {
            steps.select_nth_unstable_by_key(looked_at, |step| Reverse(step.score));
        }
        let mut best = Vec::from_iter(steps.drain(..looked_at));
        best.sort_by_key(|step| Reverse(step.score));
        if J::IS_VARIED && best.len() > count {
            let mut counts = FxHashMap::<(bool, u16), usize>::default();
            let mut exceeds =
                |kind, most| *counts.entry(kind).and_modify(|seen| *seen += 1).or_insert(1) > most;
            let (surplus, chosen): (Vec<_>, Vec<_>) = best.iter().partition(|step| {
                exceeds((true, step.likeness), 1 + count / 16)
                    || exceeds((false, step.material), 1 + count / 2)
            });
            best = [chosen, surplus].concat();
        }
        steps.extend(best.drain(count.min(best.len())..));
        best
    }
}
