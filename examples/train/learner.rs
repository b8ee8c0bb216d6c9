//! A net while it learns: its weights as fractions, and the steps of gradient descent.

use std::array;

use arrayvec::ArrayVec;
use seriatim::internals::training::{
    DrilledState, ODDS_PER_RATING, PARTS, TRIED, TRIP_UNITS, Target, VALUE_UNITS, chance,
};

type Row<const UNITS: usize> = [f32; UNITS];

/// A row in whole cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Weights<const UNITS: usize>(Row<UNITS>);

pub struct Learner<const UNITS: usize> {
    rows: Vec<Weights<UNITS>>,
    /// A running mean of the rows, which is less noisy. It is what plays.
    mean: Vec<Weights<UNITS>>,
    /// How many of the rows are those of facts.
    facts: usize,
    /// How often each row has lately been used, and how many steps there have been.
    uses: Vec<f32>,
    steps: f32,
    /// How large each row's steps are. A row that is used often takes small ones.
    paces: Vec<f32>,
}

/// The mean moves by this share after each batch.
const MEAN_SHARE: f32 = 0.05;

/// A row that is used in this share of the steps has a pace of about 1; and one that is never used, the pace of the second share.
const USUAL_SHARE: f32 = 0.05;
const LEAST_SHARE: f32 = 0.01;

impl<const UNITS: usize> Learner<UNITS> {
    /// A net that knows nothing. A unit whose sum is below 0 never learns, so the facts' weights start above 0 in the mean.
    pub fn new(rows: usize, facts: usize, dice: &mut fastrand::Rng) -> Self {
        let mut weight = |row, unit: usize| match row < facts {
            true => 0.003 + 0.06 * (dice.f32() - 0.5),
            false => [0.2, -0.2][unit % 2] + 0.4 * (dice.f32() - 0.5),
        };
        let rows = Vec::from_iter((0..rows).map(|row| Weights(array::from_fn(|unit| weight(row, unit)))));
        let (uses, paces) = (vec![0.0; rows.len()], vec![0.2; rows.len()]);
        Learner { mean: rows.clone(), rows, facts, uses, steps: 0.0, paces }
    }

    /// Its part of the nets' file.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let weights = self.mean.iter().flat_map(|row| row.0);
        weights.flat_map(|weight| ((weight * f32::from(PARTS)).round() as i16).to_le_bytes())
    }

    /// Ends a batch of steps. It pulls the facts' weights toward zero by a share, so that it does not learn by heart.
    pub fn end_batch(&mut self, decay: f32) {
        self.rows[..self.facts]
            .iter_mut()
            .flat_map(|row| &mut row.0)
            .for_each(|weight| *weight *= 1.0 - decay);
        for (mean, row) in self.mean.iter_mut().zip(&self.rows) {
            mean.0.iter_mut().zip(row.0).for_each(|(mean, weight)| *mean += MEAN_SHARE * (weight - *mean));
        }
        for (pace, uses) in self.paces.iter_mut().zip(&mut self.uses) {
            *pace = (USUAL_SHARE / (*uses / self.steps.max(1.0) + LEAST_SHARE)).sqrt();
            *uses *= 0.9;
        }
        self.steps *= 0.9;
    }

    #[inline(always)]
    fn sum(&self, mut sums: Row<UNITS>, rows: &[u16]) -> Row<UNITS> {
        for &row in rows {
            let row = &self.rows[usize::from(row)].0;
            for unit in 0..UNITS {
                sums[unit] += row[unit];
            }
        }
        sums
    }

    #[inline(always)]
    fn change(&mut self, rows: &[u16], change: &Row<UNITS>) {
        for &row in rows {
            let row = usize::from(row);
            let (pace, weights) = (self.paces[row], &mut self.rows[row].0);
            for unit in 0..UNITS {
                weights[unit] += pace * change[unit];
            }
            self.uses[row] += 1.0;
        }
    }

    /// Moves the rows that weigh the units by a step in their output, and returns the change that is due in the sums.
    #[inline(always)]
    fn push_back(&mut self, levels: &Row<UNITS>, rows: &[u16], step: f32) -> Row<UNITS> {
        let (weights, mut squares, mut due) = (self.sum([0.0; UNITS], rows), *levels, *levels);
        for unit in 0..UNITS {
            squares[unit] *= 2.0 * step * levels[unit];
            due[unit] *= if levels[unit] < 1.0 { 2.0 * step * weights[unit] } else { 0.0 };
        }
        self.change(rows, &squares);
        due
    }

    #[inline(always)]
    fn output(&self, levels: &Row<UNITS>, rows: &[u16]) -> f32 {
        let (weights, mut lanes) = (self.sum([0.0; UNITS], rows), [0.0; 16]);
        for (levels, weights) in levels.as_chunks::<16>().0.iter().zip(weights.as_chunks::<16>().0) {
            for lane in 0..16 {
                lanes[lane] += levels[lane] * levels[lane] * weights[lane];
            }
        }
        lanes.iter().sum()
    }
}

#[inline(always)]
fn levels<const UNITS: usize>(mut sums: Row<UNITS>) -> Row<UNITS> {
    sums.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
    sums
}

#[inline(always)]
fn add<const UNITS: usize>(total: &mut Row<UNITS>, row: Row<UNITS>) {
    total.iter_mut().zip(row).for_each(|(total, it)| *total += it);
}

/// One step on the cross-entropy, toward the chance that is given for each output. The outputs count for `softness` times their size.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn learn_values(
    net: &mut Learner<VALUE_UNITS>,
    facts: &[u16],
    targets: &[Option<Target>],
    softness: f32,
    rate: f32,
) {
    let (levels, mut due) = (levels(net.sum([0.0; _], facts)), [0.0; _]);
    for target in targets.iter().flatten() {
        let error = target.chance - chance(softness * net.output(&levels, &target.rows));
        add(&mut due, net.push_back(&levels, &target.rows, rate * error));
    }
    net.change(facts, &due);
    net.steps += 1.0;
}

/// One step toward giving each trip of a drill the share that its value has earned.
#[multiversion::multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn learn_trips(net: &mut Learner<TRIP_UNITS>, drill: &DrilledState, rate: f32) {
    let (before, mut due) = (net.sum([0.0; _], &drill.facts), [0.0; _]);
    let (mut all_levels, mut ratings) = (ArrayVec::<_, TRIED>::new(), ArrayVec::new());
    for trip in &drill.trips {
        let levels = levels(net.sum(before, &trip.facts));
        ratings.push(net.output(&levels, &[trip.row]));
        all_levels.push(levels);
    }
    let earned = shares(drill.trips.iter().map(|trip| trip.value / ODDS_PER_RATING).collect());
    for (place, given) in shares(ratings).into_iter().enumerate() {
        let trip = &drill.trips[place];
        let change = net.push_back(&all_levels[place], &[trip.row], rate * (earned[place] - given));
        net.change(&trip.facts, &change);
        add(&mut due, change);
    }
    net.change(&drill.facts, &due);
    net.steps += 1.0;
}

/// Shares of 1, in proportion to the exponentials of some numbers.
fn shares(mut numbers: ArrayVec<f32, TRIED>) -> ArrayVec<f32, TRIED> {
    let most = numbers.iter().copied().fold(f32::MIN, f32::max);
    numbers.iter_mut().for_each(|it| *it = (*it - most).max(-20.0).exp());
    let total: f32 = numbers.iter().sum();
    numbers.into_iter().map(|it| it / total).collect()
}
