//! What each defence to a direct mate has cost, so that the cheap ones are tried first.
//!
//! Where the player has no win, most defences hold, and the proofs that they do differ tenfold in size. Which are small depends
//! on the problem, but changes little within it. So each thread keeps a running mean of the nodes that each has taken.

use crate::board::Ply;
use crate::rules::Turns;

/// The defences of one number of turns share this many means, by a hash.
const PLACES: usize = 1 << 12;

/// A mean follows about so many of the latest defences: that of one ply, and that of all.
const MEMORY: (f32, f32) = (32.0, 256.0);

/// The penalty for twice the usual cost.
const DOUBLING: i32 = 11;

/// A ply's own mean starts as if it had had the usual cost so many times.
const PRIOR: f32 = 2.0;

#[derive(Clone, Copy, Default)]
struct Mean {
    nodes: f32,
    count: f32,
}

impl Mean {
    fn add(&mut self, nodes: f32, memory: f32) {
        self.count = memory.min(self.count + 1.0);
        self.nodes += (nodes - self.nodes) / self.count;
    }
}

/// The costs with one number of turns left.
#[derive(Default)]
struct Level {
    usual: Mean,
    by_ply: Vec<Mean>,
}

/// A ply of the defender's, and whether it checks.
#[derive(Clone, Copy)]
pub struct Defence(usize);

impl Defence {
    #[inline]
    pub fn new(ply: Ply, checks: bool) -> Defence {
        let code =
            ((ply.becomes as u32) << 1 | u32::from(checks)) << 12 | (ply.from as u32) << 6 | ply.to as u32;
        Defence((code.wrapping_mul(0x9e37_79b9) >> (32 - PLACES.ilog2())) as usize)
    }
}

/// One thread's costs.
#[derive(Default)]
pub struct Costs(Vec<Level>);

impl Costs {
    /// A defence that fails has its own nodes, and those of another after it.
    #[inline]
    pub fn note(&mut self, turns: Turns, defence: Defence, nodes: u64, holds: bool) {
        if self.0.len() <= turns.get() {
            self.0.resize_with(turns.get() + 1, Level::default);
        }
        let Level { usual, by_ply } = &mut self.0[turns.get()];
        by_ply.resize(PLACES, Mean::default());
        let nodes = nodes as f32 + if holds { 0.0 } else { usual.nodes };
        usual.add(nodes, MEMORY.1);
        by_ply[defence.0].add(nodes, MEMORY.0);
    }

    /// What to take from a defence's score. It is negative for a cheap one, and 0 for one not yet tried.
    #[inline]
    pub fn penalty(&self, turns: Turns, defence: Defence) -> i32 {
        let Some((usual, Mean { nodes, count })) = self
            .0
            .get(turns.get())
            .and_then(|level| Some((level.usual.nodes, *level.by_ply.get(defence.0)?)))
        else {
            return 0;
        };
        let ratio = (count * nodes / usual.max(1.0) + PRIOR) / (count + PRIOR);
        // The bits of a float are nearly its logarithm.
        (((ratio.to_bits() as i32 - 1_f32.to_bits() as i32) >> 16) * DOUBLING) >> 7
    }
}
