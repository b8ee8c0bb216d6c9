//! What a state graph shows: each position's distance from the goal, and the number of solutions of each length.

use crate::board::Plies;
use crate::search::runtime::Claim;
use crate::search::{Control, Count, parallel};

/// A position's number in a state graph. Positions reached sooner have lower numbers, and the start has 0.
pub type StateId = u32;

/// A position from which the play can end at once, and in how many ways.
pub type LastStop = (StateId, u16);

/// The positions that a thread takes at a time.
const CHUNK: usize = 1024;

const NEVER: Plies = Plies(u16::MAX);

/// The plies between the positions of a state graph, good for plays of at most `horizon` plies.
pub struct GoalDistances {
    pub horizon: Plies,
    /// `parents[starts[id]..starts[id + 1]]` are the positions with a ply to `id`.
    starts: Vec<u32>,
    parents: Vec<StateId>,
    last_stops: Vec<LastStop>,
    distances: Vec<Plies>,
    /// The positions that lie on some solution, each with the fewest plies that reach it.
    useful: Vec<(StateId, Plies)>,
    /// For each position, the lines of exactly `depth` plies that reach it and can still reach the goal.
    paths: Vec<Count>,
    depth: Plies,
    claim: Claim,
}

impl GoalDistances {
    /// `plies` holds the positions after and before each ply. `layers[d]` is the number of positions
    /// that are reached in at most `d` plies.
    pub fn new(
        plies: &[(StateId, StateId)],
        last_stops: &[LastStop],
        layers: &[StateId],
        control: &Control,
    ) -> GoalDistances {
        let size = layers.last().map_or(0, |&size| size as usize);
        let mut starts = vec![0_u32; size + 1];
        plies.iter().for_each(|&(after, _)| starts[after as usize] += 1);
        (1..=size).for_each(|id| starts[id] += starts[id - 1]);
        let mut parents = vec![0; plies.len()];
        for &(after, before) in plies {
            starts[after as usize] -= 1;
            parents[starts[after as usize] as usize] = before;
        }
        let mut distances = GoalDistances {
            horizon: Plies(layers.len() as u16 - 1),
            starts,
            parents,
            last_stops: last_stops.to_vec(),
            distances: Vec::new(),
            useful: Vec::new(),
            paths: vec![Count::ZERO; size],
            depth: Plies(0),
            claim: control.memory.open(),
        };
        distances.distances = distances.distances_from_goal();
        distances.paths[0] = 1.into();
        let firsts = [0]
            .iter()
            .chain(layers)
            .zip(layers)
            .zip(0..)
            .flat_map(|((&from, &to), depth)| (from..to).map(move |id| (id, Plies(depth))));
        distances.useful = firsts
            .filter(|&(id, first)| distances.is_near(id, Plies(distances.horizon.0 - first.0)))
            .collect();
        distances
    }

    fn parents(&self, id: StateId) -> &[StateId] {
        &self.parents[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }

    /// Breadth first, backwards.
    fn distances_from_goal(&self) -> Vec<Plies> {
        let mut distances = vec![NEVER; self.paths.len()];
        let mut queue: Vec<StateId> = self.last_stops.iter().map(|&(id, _)| id).collect();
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

    /// Whether the goal may be within `left` plies of a position.
    #[inline]
    pub fn is_near(&self, id: StateId, left: Plies) -> bool {
        self.distances.get(id as usize).is_none_or(|&distance| distance <= left)
    }

    /// The number of solutions of this length, which is no shorter than the last one asked for.
    /// `None` if memory or time runs out.
    pub fn count(&mut self, length: Plies, control: &Control) -> Option<Count> {
        while self.depth < length.less_one() {
            // Two layers of numbers, each of which gains at most a byte with each ply.
            self.claim.grow_to(2 * self.useful.len() * (80 + self.depth.get())).then_some(())?;
            control.tick(self.useful.len() as u64).ok()?;
            self.advance(control.threads);
        }
        let endings = self
            .last_stops
            .iter()
            .flat_map(|&(id, ways)| std::iter::repeat_n(&self.paths[id as usize], ways.into()));
        Some(endings.sum())
    }

    fn advance(&mut self, threads: usize) {
        self.depth.0 += 1;
        let left = Plies(self.horizon.0 - self.depth.0);
        let arrivals = |&(id, first): &(StateId, Plies)| {
            let parents = if first <= self.depth && self.is_near(id, left) { self.parents(id) } else { &[] };
            parents.iter().map(|&parent| &self.paths[parent as usize]).sum()
        };
        let chunks = Vec::from_iter(self.useful.chunks(CHUNK));
        let layer =
            parallel::map(threads, &chunks, |chunk| Vec::<Count>::from_iter(chunk.iter().map(arrivals)));
        let layer = layer.into_iter().flatten();
        self.useful.iter().zip(layer).for_each(|(&(id, _), paths)| self.paths[id as usize] = paths);
    }
}
