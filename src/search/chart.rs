//! What a survey shows: each position's distance from the goal, and the number of solutions of each length.

use rayon::prelude::*;

use super::memory::Claim;
use super::{Control, Count};
use crate::board::Plies;

/// A position's number in a survey. Positions reached sooner have lower numbers, and the start has 0.
pub type Id = u32;

/// A position from which the play can end at once, and in how many ways.
pub type Brink = (Id, u16);

const NEVER: Plies = Plies(u16::MAX);

/// The plies between the positions of a survey, good for plays of at most `horizon` plies.
pub struct Chart {
    pub horizon: Plies,
    /// `parents[starts[id]..starts[id + 1]]` are the positions with a ply to `id`.
    starts: Vec<u32>,
    parents: Vec<Id>,
    brinks: Vec<Brink>,
    distances: Vec<Plies>,
    /// The positions that lie on some solution, each with the fewest plies that reach it.
    useful: Vec<(Id, Plies)>,
    /// For each position, the lines of exactly `depth` plies that reach it and can still reach the goal.
    paths: Vec<Count>,
    depth: Plies,
    claim: Claim,
}

impl Chart {
    /// `plies` holds the positions after and before each ply. `layers[d]` is the number of positions
    /// that are reached in at most `d` plies.
    pub fn new(plies: &[(Id, Id)], brinks: &[Brink], layers: &[Id], control: &Control) -> Chart {
        let size = layers.last().map_or(0, |&size| size as usize);
        let mut starts = vec![0_u32; size + 1];
        plies.iter().for_each(|&(after, _)| starts[after as usize] += 1);
        (1..=size).for_each(|id| starts[id] += starts[id - 1]);
        let mut parents = vec![0; plies.len()];
        for &(after, before) in plies {
            starts[after as usize] -= 1;
            parents[starts[after as usize] as usize] = before;
        }
        let mut chart = Chart {
            horizon: Plies(layers.len() as u16 - 1),
            starts,
            parents,
            brinks: brinks.to_vec(),
            distances: Vec::new(),
            useful: Vec::new(),
            paths: vec![Count::ZERO; size],
            depth: Plies(0),
            claim: control.memory.open(),
        };
        chart.distances = chart.distances_from_goal();
        chart.paths[0] = 1.into();
        let firsts = [0]
            .iter()
            .chain(layers)
            .zip(layers)
            .zip(0..)
            .flat_map(|((&from, &to), depth)| (from..to).map(move |id| (id, Plies(depth))));
        chart.useful =
            firsts.filter(|&(id, first)| chart.is_near(id, Plies(chart.horizon.0 - first.0))).collect();
        chart
    }

    fn parents(&self, id: Id) -> &[Id] {
        &self.parents[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }

    /// Breadth first, backwards.
    fn distances_from_goal(&self) -> Vec<Plies> {
        let mut distances = vec![NEVER; self.paths.len()];
        let mut queue: Vec<Id> = self.brinks.iter().map(|&(id, _)| id).collect();
        queue.iter().for_each(|&id| distances[id as usize] = Plies(1));
        let mut next = 0;
        while let Some(&id) = queue.get(next).filter(|&&id| distances[id as usize] < self.horizon) {
            for &parent in self.parents(id) {
                if distances[parent as usize] == NEVER {
                    distances[parent as usize] = Plies(distances[id as usize].0 + 1);
                    queue.push(parent);
                }
            }
            next += 1;
        }
        distances
    }

    /// Whether the goal may be within so many plies of a position.
    #[inline]
    pub fn is_near(&self, id: Id, left: Plies) -> bool {
        self.distances.get(id as usize).is_none_or(|&distance| distance <= left)
    }

    /// The number of solutions of this length, which is no shorter than the last one asked for.
    /// `None` if memory or time runs out.
    pub fn count(&mut self, length: Plies, control: &Control) -> Option<Count> {
        while self.depth < length.less_one() {
            // Two layers of numbers, each of which gains at most a byte with each ply.
            self.claim.grow_to(2 * self.useful.len() * (80 + self.depth.get())).then_some(())?;
            control.tick(self.useful.len() as u64).ok()?;
            self.advance(control.threads > 1);
        }
        let endings = self
            .brinks
            .iter()
            .flat_map(|&(id, ways)| std::iter::repeat_n(&self.paths[id as usize], ways.into()));
        Some(endings.sum())
    }

    fn advance(&mut self, in_parallel: bool) {
        self.depth.0 += 1;
        let left = Plies(self.horizon.0 - self.depth.0);
        let arrivals = |&(id, first): &(Id, Plies)| {
            let parents = if first <= self.depth && self.is_near(id, left) { self.parents(id) } else { &[] };
            parents.iter().map(|&parent| &self.paths[parent as usize]).sum()
        };
        let layer: Vec<Count> = if in_parallel {
            self.useful.par_iter().with_min_len(1024).map(arrivals).collect()
        } else {
            self.useful.iter().map(arrivals).collect()
        };
        self.useful.iter().zip(layer).for_each(|(&(id, _), paths)| self.paths[id as usize] = paths);
    }
}
