//! A quick search for a winning series, among the plies that have lately been part of one.
//!
//! The wins after neighbouring defences are made of much the same plies. This only ever finds a win, which
//! the rules confirm: failure proves nothing.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::TurnPlies;
use crate::board::{Bitboard, Plies, Ply, Position};
use crate::rules::Schedule;

/// How often each ply has been part of a win, with old wins fading. A man's target counts by itself too.
pub struct PlyWeights {
    by_target: [[f32; 64]; 12],
    by_squares: Box<[[f32; 64]; 64]>,
    /// What the next win adds. It grows, which is the same as fading the others.
    gain: f32,
}

/// Each win counts this many times as much as the one before.
const FADING: f32 = 1.02;

/// A ply that was never part of a win counts as this share of the latest win.
const NOVELTY: f32 = 0.15;

/// With less credit, hardly any ply would get a unit.
const LEAST_TO_SHARE: f32 = 8.0;

impl Default for PlyWeights {
    fn default() -> PlyWeights {
        PlyWeights { by_target: [[0.0; 64]; 12], by_squares: Box::new([[0.0; 64]; 64]), gain: 1.0 }
    }
}

impl PlyWeights {
    fn row(schedule: &Schedule, left: Plies, ply: Ply) -> usize {
        2 * (ply.becomes as usize - 1) + schedule.mover(left) as usize
    }

    pub fn learn(&mut self, schedule: &Schedule, line: &[Ply]) {
        for (&ply, left) in line.iter().zip((1..=schedule.longest.0).rev().map(Plies)) {
            self.by_target[PlyWeights::row(schedule, left, ply)][ply.to as usize] += self.gain;
            self.by_squares[ply.from as usize][ply.to as usize] += self.gain;
        }
        self.gain *= FADING;
        if self.gain > 1e6 {
            let weights = self.by_target.iter_mut().chain(self.by_squares.iter_mut()).flatten();
            weights.for_each(|weight| *weight /= self.gain);
            self.gain = 1.0;
        }
    }

    fn weight(&self, schedule: &Schedule, left: Plies, ply: Ply) -> f32 {
        let target = self.by_target[PlyWeights::row(schedule, left, ply)][ply.to as usize];
        (target + self.by_squares[ply.from as usize][ply.to as usize] + NOVELTY * self.gain).sqrt()
    }

    /// A solution, if one turns up within about `patience` positions; and how many were visited.
    pub fn search(&self, start: &Position, schedule: &Schedule, patience: u64) -> (Option<TurnPlies>, u64) {
        let mut search =
            KillerSearch { weights: self, schedule, seen: FxHashMap::default(), nodes: 0, patience };
        // Each round follows the lines whose probability is at least `floor`.
        let mut floor = 1.0 / 64.0;
        while search.nodes < patience && floor > f32::MIN_POSITIVE {
            if let Some(mut line) = search.follow(start, schedule.longest, 1.0 / floor) {
                line.reverse();
                return (Some(line), search.nodes);
            }
            floor /= 4.0;
        }
        (None, search.nodes)
    }
}

struct KillerSearch<'a> {
    weights: &'a PlyWeights,
    schedule: &'a Schedule,
    /// For each position, the most credit with which it was followed.
    seen: FxHashMap<u64, f32>,
    nodes: u64,
    patience: u64,
}

impl KillerSearch<'_> {
    /// Shares the credit out among the plies, and follows each that gets a whole unit. The line is reversed.
    fn follow(&mut self, position: &Position, left: Plies, credit: f32) -> Option<TurnPlies> {
        let schedule = self.schedule;
        let known = self.seen.entry(position.key().with(left.0.into()).0 as u64).or_insert(0.0);
        let (is_new, is_spent) = (*known == 0.0, 2.0 * *known > credit);
        if is_spent || self.nodes >= self.patience {
            return None;
        }
        *known = credit;
        self.nodes += 1;
        let length = Plies(schedule.longest.0 - left.0 + 1);
        if is_new
            && length >= schedule.shortest
            && schedule.mover(left) == schedule.attacker
            && let Some(ply) = schedule.find_last_ply(position, |_| true)
        {
            return Some(vec![ply]);
        }
        if left.0 == 1 || credit < LEAST_TO_SHARE {
            return None;
        }
        let (mut plies, mut total) = (ArrayVec::<(f32, Ply), 128>::new(), 0.0);
        schedule.plies(
            position,
            left,
            |_, _| Bitboard::FULL,
            |ply| {
                let weight = self.weights.weight(schedule, left, ply);
                total += weight;
                let _ = plies.try_push((weight, ply));
            },
        );
        plies.retain(|(weight, _)| *weight * credit >= total);
        plies.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        plies.into_iter().find_map(|(weight, ply)| {
            let mut line =
                self.follow(&schedule.play(position, left, ply), left.less_one(), credit * weight / total)?;
            line.push(ply);
            Some(line)
        })
    }
}
