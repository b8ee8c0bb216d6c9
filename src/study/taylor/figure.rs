//! One figure of the census, with its confidence interval.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::board::Plies;
use crate::rules::{Game, Turn};

/// Where a figure's positions are from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sample {
    /// Every position in which the series can begin, each once.
    Exact,
    /// Games of uniformly random plies, in which nobody ends the game.
    Random,
    /// Random games in which each series allows no mate in the next, if such a series is found.
    Careful,
    /// The games of [`Plan::games`](super::Plan::games).
    Real,
    /// One set of positions for every series and game, each with its colour-flipped twin.
    Twins,
    /// The engine's games of [`Plan::survival`](super::Plan::survival), at their greatest effort.
    Survival,
}

/// What a figure is the share of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Measure {
    /// Positions in which the series holds a mate.
    Mate,
    /// The share of positions with a mate, less that of the series before on the same positions.
    Gain,
    /// Series whose last ply decides whether the opponent has a mate in his reply.
    LastPly,
    /// Games in which the search for a safe series before this one was given up.
    Undefended,
    /// Of the games in which some series up to this one held a mate, those in which Black's was the first.
    BlackFirst,
}

/// In lower case, as the JSON and the CSV have it.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// In lower case, as the JSON and the CSV have it.
impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A share of some positions or games.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The game's rule words.
    pub rules: String,
    /// Where the positions are from.
    pub sample: Sample,
    /// What is counted.
    pub measure: Measure,
    /// The series.
    pub series: Turn,
    /// How many positions or games there are.
    pub total: u64,
    /// For how many of them the search was given up.
    pub unfinished: u64,
    /// The share of those that were finished: from 0 to 1, or for a gain from -1.
    pub value: f64,
    /// The 95% confidence interval. It is widened to hold whichever way the unfinished searches would go.
    pub interval: (f64, f64),
    /// For mates, how many positions have a shortest one of each length.
    pub by_length: BTreeMap<Plies, u64>,
}

/// The standard normal deviate of a 95% interval.
const Z: f64 = 1.959_964;

/// What a figure is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub game: &'a Game,
    pub sample: Sample,
    pub series: Turn,
}

impl Subject<'_> {
    fn figure(self, measure: Measure, total: u64, unfinished: u64, sum: f64, interval: (f64, f64)) -> Figure {
        let Subject { game, sample, series } = self;
        let value = sum / (total - unfinished).max(1) as f64;
        let by_length = BTreeMap::new();
        Figure {
            rules: game.to_string(),
            sample,
            measure,
            series,
            total,
            unfinished,
            value,
            interval,
            by_length,
        }
    }

    pub fn exactly(self, total: u64, by_length: BTreeMap<Plies, u64>) -> Figure {
        let mates = by_length.values().sum::<u64>() as f64;
        let share = mates / total as f64;
        Figure { by_length, ..self.figure(Measure::Mate, total, 0, mates, (share, share)) }
    }

    /// The share of the answers that are yes, with Wilson's interval. They come in groups of `group` that may
    /// hang together, so the interval counts each group as one trial. `None` if there are no answers.
    pub fn share(self, measure: Measure, answers: &[Option<bool>], group: usize) -> Option<Figure> {
        let count = |answer| answers.iter().filter(|&&other| other == answer).count();
        let (total, hits, unfinished) = (answers.len(), count(Some(true)), count(None));
        let interval = |hits: usize| wilson(hits as f64 / total as f64, (total / group) as f64);
        let interval = (interval(hits).0, interval(hits + unfinished).1);
        (total > 0).then(|| self.figure(measure, total as u64, unfinished as u64, hits as f64, interval))
    }

    /// The share of `now` less that of `before`, which are about the same things in the same groups. The
    /// interval is the normal one on the groups' mean differences, with half a group added at each extreme,
    /// as Agresti and Min propose for pairs.
    pub fn gain(self, before: &[Option<bool>], now: &[Option<bool>], group: usize) -> Option<Figure> {
        let pairs: Vec<_> = before.iter().copied().zip(now.iter().copied()).collect();
        let bound = |is_high: bool| {
            let difference = |&(before, now): &(Option<bool>, Option<bool>)| {
                f64::from(now.unwrap_or(is_high)) - f64::from(before.unwrap_or(!is_high))
            };
            let groups =
                pairs.chunks(group).map(|pairs| pairs.iter().map(difference).sum::<f64>() / group as f64);
            let (sum, squares) =
                groups.fold((0.0, 1.0), |(sum, squares), mean| (sum + mean, squares + mean * mean));
            let trials = (pairs.len() / group) as f64 + 2.0;
            let margin = Z * (squares - sum * sum / trials).sqrt() / trials;
            (sum / trials + if is_high { margin } else { -margin }).clamp(-1.0, 1.0)
        };
        let finished = Vec::from_iter(
            pairs.iter().filter_map(|&(before, now)| Some(f64::from(now?) - f64::from(before?))),
        );
        let (total, unfinished) = (pairs.len() as u64, (pairs.len() - finished.len()) as u64);
        let sum = finished.iter().fold(0.0, |sum, difference| sum + difference);
        (total > 0).then(|| self.figure(Measure::Gain, total, unfinished, sum, (bound(false), bound(true))))
    }
}

pub(super) fn wilson(share: f64, trials: f64) -> (f64, f64) {
    let weight = Z * Z / trials;
    let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
    let [low, high] =
        [-margin, margin].map(|margin| ((share + weight / 2.0 + margin) / (1.0 + weight)).clamp(0.0, 1.0));
    (low, high)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(parts: &[(usize, Option<bool>)]) -> Vec<Option<bool>> {
        parts.iter().flat_map(|&(count, answer)| vec![answer; count]).collect()
    }

    fn assert_near(interval: (f64, f64), expected: (f64, f64)) {
        assert!((interval.0 - expected.0).abs() + (interval.1 - expected.1).abs() < 3e-4, "{interval:?}");
    }

    #[test]
    fn intervals_match_their_formulas_and_widen_for_the_unfinished() {
        let subject = Subject { game: &Game::default(), sample: Sample::Random, series: Turn::FIRST };
        let share = |parts| subject.share(Measure::Mate, &answers(parts), 1).unwrap();
        assert_near(share(&[(50, Some(true)), (50, Some(false))]).interval, (0.4038, 0.5962));
        assert_near(share(&[(10, Some(false))]).interval, (0.0, 0.2775));
        let cut = share(&[(50, Some(true)), (50, None)]);
        assert_eq!((cut.value, cut.unfinished), (1.0, 50));
        assert_near(cut.interval, (0.4038, 1.0));

        let gain =
            subject.gain(&answers(&[(98, Some(false))]), &answers(&[(30, Some(true)), (68, Some(false))]), 1);
        assert_near(
            gain.unwrap().interval,
            (0.3 - Z * 22_f64.sqrt() / 100.0, 0.3 + Z * 22_f64.sqrt() / 100.0),
        );
    }
}
