//! A beam search over one turn: after each number of plies it keeps only the distinct states that look best.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::TurnPlies;
use super::trips::{MOST_PLIES, Trip};
use crate::board::{Color, Passing, Ply, Role};
use crate::rules::{Game, State};
use crate::search::runtime::{Claim, Memory, Stop};

/// How a beam's user rates states for the player whose turn it is. A higher score is better.
pub trait Judge {
    /// A state, with whatever else the judge needs to know of the line to it.
    type Place: Copy;
    type Score: Copy + Ord;

    /// How the beam is varied, if it is.
    fn variety(&self) -> Option<Variety> {
        None
    }

    fn state(place: &Self::Place) -> &State;

    fn after(&self, place: &Self::Place, ply: Ply) -> Self::Place;

    fn score(&self, place: &Self::Place) -> Self::Score;

    /// A rough score for each trip from a place, from a judge who can give one without playing it. The beam then goes by trips,
    /// and asks for better scores only on its short lists. Such a beam must be varied. He is given the place's own score,
    /// unless it is the start.
    fn glance(
        &mut self,
        _: &Self::Place,
        _: Option<Self::Score>,
    ) -> Option<impl Iterator<Item = (Trip, Self::Score)>> {
        None::<std::iter::Empty<_>>
    }

    /// The score of a game that is over. Without one, a turn that ends the game before its last ply is not offered.
    fn ending(&self, _: &State) -> Option<Self::Score> {
        None
    }

    /// A slower and better score for a state in mid-turn. A varied beam asks for it on its short list.
    fn rescore(&mut self, _: &Self::Place, score: Self::Score) -> Self::Score {
        score
    }

    /// Counts `nodes` more states, and says whether to go on.
    fn tick(&mut self, nodes: u64) -> Result<(), Stop>;
}

/// A varied beam keeps only a few states of any one kind. That finds turns whose first plies gain nothing.
#[derive(Clone, Copy)]
pub struct Variety {
    /// For each state that it takes, it looks at so many; and for each that it keeps, it rescores so many.
    looked_at: usize,
    rescored: usize,
    /// One in so many of those that it takes may have the same material; and one in so many the same landing too.
    materials: usize,
    landings: usize,
}

impl Variety {
    pub const OF_PLIES: Variety = Variety { looked_at: 8, rescored: 3, materials: 2, landings: 16 };
    pub const OF_TRIPS: Variety = Variety { looked_at: 4, rescored: 3, materials: 4, landings: 4 };
}

/// A trip from one of the states that were kept.
#[derive(Clone, Copy)]
struct BeamStep<Score> {
    /// That state's index in `Beam::kept`.
    from: u32,
    trip: Trip,
    score: Score,
}

type Steps<J> = Vec<BeamStep<<J as Judge>::Score>>;

/// A state that was kept, with the step to it unless it is the start.
struct Kept<J: Judge> {
    place: J::Place,
    step: Option<BeamStep<J::Score>>,
}

/// The turns that a beam search has found.
pub struct Beam<'a, J: Judge> {
    game: &'a Game,
    us: Color,
    width: usize,
    variety: Option<Variety>,
    kept: Vec<Kept<J>>,
    /// The steps that end a turn: those that have been scored, and those that have only been glanced at.
    ends: Steps<J>,
    rough_ends: Steps<J>,
    /// The judge glances at trips, so a step has only a rough score until it is rescored.
    has_glanced: bool,
    _claim: Claim,
}

/// Generous sizes: for a state of a layer with its steps and their keys, and for a state that is kept.
const STATE_BYTES: usize = 12_000;
const KEPT_BYTES: usize = 400;

/// For each state of its width, a beam scores so many of the ends that it has glanced at; and two for each turn that is wanted.
const SCORED_ENDS: usize = 4;

/// It holds on to at least so many of those ends for each state of its width, and for each turn that is wanted.
const ROUGH_ENDS: usize = 64;

/// So many trips that are glanced at count as one node.
const GLANCES_PER_NODE: u64 = 6;

impl<'a, J: Judge> Beam<'a, J> {
    /// A beam up to this width fits in its thread's own allowance, so its turns do not depend on the memory.
    pub const UNCLAIMED: usize = 32;

    /// Keeps `width` states at each ply, or fewer if memory is short, and enough ends to choose `count` turns from.
    pub fn search(
        game: &'a Game,
        judge: &mut J,
        start: &J::Place,
        [width, count]: [usize; 2],
        memory: &Memory,
    ) -> Result<Self, Stop> {
        let (us, plies) = (game.chooser(J::state(start)), game.plies_left(J::state(start)).get());
        let bytes = |width: usize| width.saturating_sub(Self::UNCLAIMED) * (STATE_BYTES + plies * KEPT_BYTES);
        let (width, _claim) = std::iter::successors(Some(width), |width| Some(width / 2))
            .find_map(|width| Some((width, memory.claim(bytes(width))?)))
            .expect("a narrow beam claims nothing");
        let kept = vec![Kept { place: *start, step: None }];
        let mut beam = Beam {
            game,
            us,
            width,
            variety: judge.variety(),
            kept,
            ends: Vec::new(),
            rough_ends: Vec::new(),
            has_glanced: false,
            _claim,
        };
        // The steps into the next layer, into the one after it, and so on.
        let mut ahead: [Steps<J>; MOST_PLIES] = Default::default();
        let (mut layer, mut seen) = (0..1, FxHashSet::default());
        while !layer.is_empty() || ahead.iter().any(|steps| !steps.is_empty()) {
            seen.clear();
            for from in layer.clone() {
                let nodes = beam.expand(judge, from as u32, &mut ahead, &mut seen);
                judge.tick(nodes)?;
            }
            beam.keep_best(judge, &mut ahead[0]);
            ahead.rotate_left(1);
            layer = layer.end..beam.kept.len();
            if !layer.is_empty() && beam.ends.len() > 8 * (count + width) {
                let mut ends = std::mem::take(&mut beam.ends);
                beam.ends = beam.take_best(&mut ends, 4 * (count + width));
            }
            if beam.rough_ends.len() > 4 * ROUGH_ENDS * (count + width) {
                beam.rough_ends = split_best(&mut beam.rough_ends, ROUGH_ENDS * (count + width));
            }
        }
        Ok(beam)
    }

    /// Takes out the `count` best turns that are left, each with its score.
    pub fn take(&mut self, judge: &J, count: usize) -> Vec<(TurnPlies, J::Score)> {
        let (mut rough_ends, mut ends) =
            (std::mem::take(&mut self.rough_ends), std::mem::take(&mut self.ends));
        for step in self.take_best(&mut rough_ends, SCORED_ENDS * self.width + 2 * count) {
            let end = self.after(judge, &step);
            let ending = step.trip.checks.then(|| judge.ending(J::state(&end))).flatten();
            ends.push(BeamStep { score: ending.unwrap_or_else(|| judge.score(&end)), ..step });
        }
        let best = self.take_best(&mut ends, count);
        (self.rough_ends, self.ends) = (rough_ends, ends);
        let line = |end| {
            let steps =
                std::iter::successors(Some(end), |step: &BeamStep<_>| self.kept[step.from as usize].step);
            let plies =
                steps.flat_map(|step| step.trip.route(self.game, self.start(&step)).into_iter().rev());
            let mut line = Vec::from_iter(plies);
            line.reverse();
            (line, end.score)
        };
        best.into_iter().map(line).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty() && self.rough_ends.is_empty()
    }

    /// Adds the steps from a state that was kept, and returns the nodes that this counts for.
    #[inline]
    fn expand(&mut self, judge: &mut J, from: u32, ahead: &mut [Steps<J>], seen: &mut FxHashSet<u64>) -> u64 {
        let (known, glanced) = (seen.len(), self.add_trips(judge, from, ahead));
        self.has_glanced = glanced.is_some();
        let steps = glanced.unwrap_or_else(|| self.add_plies(judge, from, &mut ahead[0], seen));
        let Kept { place, step } = &self.kept[from as usize];
        if let Some(step) = step.filter(|_| steps == 0) {
            self.ends.extend(judge.ending(J::state(place)).map(|score| BeamStep { score, ..step }));
        }
        glanced.map_or((seen.len() - known) as u64, |trips| 1 + trips / GLANCES_PER_NODE)
    }

    /// Adds a state's trips if the judge can glance at them, and returns how many there are.
    #[inline]
    fn add_trips(&mut self, judge: &mut J, from: u32, ahead: &mut [Steps<J>]) -> Option<u64> {
        let (Kept { place, step }, mut checks, mut trips) = (&self.kept[from as usize], Vec::new(), 0);
        for (trip, score) in judge.glance(place, step.map(|step| step.score))? {
            let steps = match trip.ends_turn(self.game, J::state(place)) {
                true => &mut self.rough_ends,
                false if trip.checks => &mut checks,
                false => &mut ahead[usize::from(trip.plies) - 1],
            };
            steps.push(BeamStep { from, trip, score });
            trips += 1;
        }
        // In P.O.C. a series goes on after a check, unless that is mate.
        for step in checks {
            match judge.ending(J::state(&self.after(judge, &step))) {
                Some(score) => self.ends.push(BeamStep { score, ..step }),
                None => ahead[0].push(step),
            }
        }
        Some(trips)
    }

    /// Plays and scores a state's plies, but for those to a state that has been seen. It returns how many there are in all.
    #[inline]
    fn add_plies(&mut self, judge: &J, from: u32, going: &mut Steps<J>, seen: &mut FxHashSet<u64>) -> u64 {
        let (game, place, mut plies) = (self.game, &self.kept[from as usize].place, 0);
        game.each_ply(J::state(place), |span| {
            plies += 1;
            let next = judge.after(place, span);
            let state = J::state(&next);
            if seen.insert(state.key().0 as u64) {
                let checks = game.laws.has_checks() && state.position.in_check(state.mover);
                let ending = (checks || !game.laws.has_checks()).then(|| judge.ending(state)).flatten();
                let score = ending.unwrap_or_else(|| judge.score(&next));
                let steps =
                    if ending.is_some() || state.starts_turn() { &mut self.ends } else { &mut *going };
                steps.push(BeamStep { from, trip: Trip { span, plies: 1, checks }, score });
            }
        });
        plies
    }

    /// Makes the next layer of the best of these steps, and drops the others.
    fn keep_best(&mut self, judge: &mut J, steps: &mut Steps<J>) {
        let mut best = self.take_best(steps, self.variety.map_or(1, |it| it.rescored) * self.width);
        steps.clear();
        if best.len() > self.width || self.has_glanced {
            for step in &mut best {
                step.score = judge.rescore(&self.after(judge, step), step.score);
            }
            best = self.take_best(&mut best, self.width);
        }
        for step in best {
            self.kept.push(Kept { place: self.after(judge, &step), step: Some(step) });
        }
    }

    #[inline]
    fn start(&self, step: &BeamStep<J::Score>) -> &State {
        J::state(&self.kept[step.from as usize].place)
    }

    #[inline]
    fn after(&self, judge: &J, step: &BeamStep<J::Score>) -> J::Place {
        let route = step.trip.route(self.game, self.start(step));
        route.into_iter().fold(self.kept[step.from as usize].place, |place, ply| judge.after(&place, ply))
    }

    /// Takes out the `count` best steps. A varied beam drops a step that leads where a better one does, and passes over one
    /// that is like too many better ones while it has others.
    fn take_best(&self, steps: &mut Steps<J>, count: usize) -> Steps<J> {
        let looked_at = self.variety.map_or(steps.len(), |it| steps.len().min(it.looked_at * count));
        let mut best = split_best(steps, looked_at);
        best.sort_by_key(|step| Reverse(step.score));
        let Some(Variety { materials, landings, .. }) = self.variety else {
            steps.extend(best.drain(count.min(best.len())..));
            return best;
        };
        let (mut chosen, mut surplus, mut best) = (Vec::new(), Vec::new(), best.into_iter());
        let mut counts =
            FxHashMap::<u64, usize>::with_capacity_and_hasher(2 * looked_at.min(4 * count), FxBuildHasher);
        let mut exceeds = |kind, most| *counts.entry(kind).and_modify(|seen| *seen += 1).or_insert(1) > most;
        while chosen.len() < count
            && let Some(step) = best.next()
        {
            let [key, landing, material] = self.kinds(&step);
            if !exceeds(key, 1) {
                let is_surplus =
                    exceeds(landing, 1 + count / landings) || exceeds(material, 1 + count / materials);
                if is_surplus { &mut surplus } else { &mut chosen }.push(step);
            }
        }
        chosen.extend(surplus.drain(..surplus.len().min(count - chosen.len())));
        steps.extend(best.chain(surplus));
        chosen
    }

    /// Hashes of what a step leads to: the position; the material with where the man landed, or at the end of a turn with the
    /// chooser's king and any check; and the material alone.
    #[inline]
    fn kinds(&self, step: &BeamStep<J::Score>) -> [u64; 3] {
        let (start, Trip { span, checks, .. }) = (self.start(step), step.trip);
        // Only a single ply can be a double step.
        let passing = if step.trip.plies == 1 { self.game.laws.passing } else { Passing::Never };
        let after =
            if span == Ply::SKIP { start.position } else { start.position.play(start.mover, span, passing) };
        let men = after.men();
        let counts =
            Role::ALL.iter().fold(men.side(self.us).count(), |all, &role| all << 6 | men.role(role).count());
        let mark = match step.trip.ends_turn(self.game, start) {
            true => (men.king(self.us), checks),
            false => (Some(span.to), span.role == Role::Pawn),
        };
        [after.key().0 as u64, FxBuildHasher.hash_one((counts, mark)), FxBuildHasher.hash_one(counts)]
    }
}

/// Takes out the `count` steps with the highest scores, in any order. There must be so many.
fn split_best<Score: Copy + Ord>(steps: &mut Vec<BeamStep<Score>>, count: usize) -> Vec<BeamStep<Score>> {
    let rest = steps.len() - count;
    if rest > 0 && count > 0 {
        steps.select_nth_unstable_by_key(rest, |step| step.score);
    }
    steps.split_off(rest)
}
