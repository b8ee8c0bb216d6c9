//! The search for the P.O.C. series that allows the fewest mates.
//!
//! From series 6 on nearly every series allows some, so "is it safe?" tells a search nothing of where to look. The number of
//! mates does. Each round has a beam offer the series that look least [dangerous](super::danger), counts the mates after a
//! few of them, and learns from each. A count starts with the kinds of mate that have been common, and is given up as soon as
//! those are more than the best series allows.

use rustc_hash::FxHashSet;

use super::danger::{Danger, Signs};
use super::{Beam, Judge, TurnPlies, Variety};
use crate::board::{Key, Ply};
use crate::rules::{Game, Outcome, State};
use crate::search::cooperative::{count_of_kind, sample_kinds, search};
use crate::search::pictures::MateKind;
use crate::search::runtime::Claim;
use crate::search::{Control, Count, Ending, Extent, Stop, Table, parallel};

/// A series, and the exact number of mates that it allows.
#[derive(Clone, Debug)]
pub struct Safest {
    pub line: TurnPlies,
    pub mates: Count,
}

/// The counts of the first round, and the most of any. Each round has twice as many as the one before.
const TRIES: (usize, usize) = (4, 64);

/// The guess soon offers only series like the best. So it starts over after so many counts with no new best.
const STALE: usize = 192;

/// For each count of its round, a beam keeps so many states and offers so many series.
const WIDTH: usize = 16;
const OFFERS: usize = 16;

/// So many counts are made side by side, before the guess learns from them.
const BATCH: usize = 2;

/// A count is given up once it has this many times the nodes of the best series' count, within these bounds. It is then taken
/// to have `GIVEN_UP` times the mates.
const PATIENCE: u64 = 2;
const NODES: (u64, u64) = (200_000, 8_000_000);
const GIVEN_UP: f32 = 20.0;

/// So many kinds of mate are counted first, each with this share of the nodes that a count may take. If they are too many,
/// the series is taken to have `OTHER_KINDS` times as many mates.
const KINDS: usize = 24;
const KIND_SHARE: u64 = 8;
const OTHER_KINDS: f32 = 6.0;

/// From each full count, the kinds of `SAMPLES` mates are noted, among the first `TRACED`. Older notes then fade by this factor.
const SAMPLES: u64 = 32;
const TRACED: u64 = 100_000;
const FADING: f32 = 0.85;

/// With so few mates after the best series, one of its like may well be safe.
const FEW_MATES: u64 = 200;

/// After each round, the guess goes so many times through its lessons.
const REVIEWS: usize = 4;

/// The table for the counts of one series' kinds, and a generous size for an offer or a lesson.
const KIND_BYTES: usize = 1 << 20;
const SIGNS_BYTES: usize = 1024;

/// The search from one state. It holds all that it has learnt.
pub struct SafestSearch<'a> {
    game: &'a Game,
    start: &'a State,
    control: &'a Control<'a>,
    danger: Danger<'a>,
    tried: FxHashSet<Key>,
    lessons: Vec<(Signs, f32)>,
    /// The kinds of mate that have been seen, each with its weight, the heaviest first.
    kinds: Vec<(MateKind, f32)>,
    /// The nodes that a count may take.
    patience: u64,
    tries: usize,
    /// The series tried since the best was found or the guess started over.
    stale: usize,
    claim: Claim,
    pub best: Option<Safest>,
    /// It has found a safe series, or has no more to try, or lacks the memory or the nodes to count any.
    pub is_over: bool,
}

struct Offer {
    line: TurnPlies,
    end: State,
    signs: Signs,
}

/// What became of a count.
enum Tally {
    Whole {
        mates: Count,
        nodes: u64,
        kinds: Vec<MateKind>,
    },
    /// The common kinds alone have so many.
    TooMany(Count),
    GivenUp,
}

fn logarithm(mates: &Count) -> f32 {
    (mates.to_u64().unwrap_or(u64::MAX) as f32).ln_1p()
}

impl Judge for SafestSearch<'_> {
    type Place = State;
    type Score = i32;

    fn variety(&self) -> Option<Variety> {
        Some(Variety::OF_PLIES)
    }

    fn state(state: &State) -> &State {
        state
    }

    fn after(&self, state: &State, ply: Ply) -> State {
        self.game.after(state, ply)
    }

    fn score(&self, state: &State) -> i32 {
        (-1024.0 * self.danger.of(state)) as i32
    }

    fn ending(&self, state: &State) -> Option<i32> {
        let is_lost = self.game.outcome(state)? == Outcome::Win(!self.game.chooser(self.start));
        Some(if is_lost { i32::MIN } else { i32::MAX })
    }

    fn tick(&mut self, nodes: u64) -> Result<(), Stop> {
        self.control.tick(nodes)
    }
}

impl<'a> SafestSearch<'a> {
    pub fn new(game: &'a Game, start: &'a State, control: &'a Control<'a>) -> SafestSearch<'a> {
        SafestSearch {
            game,
            start,
            control,
            danger: Danger::new(game, start),
            tried: FxHashSet::default(),
            lessons: Vec::new(),
            kinds: Vec::new(),
            patience: NODES.1,
            tries: TRIES.0,
            stale: 0,
            claim: control.memory.open(),
            best: None,
            is_over: false,
        }
    }

    /// How many series have been tried.
    pub fn tried(&self) -> usize {
        self.tried.len()
    }

    /// Counts the mates of some more series, and stops at one that is proved to allow none. If the best allows few, it returns
    /// others that look as good. To seek one mate after each of those costs far less than to count them.
    pub fn round(&mut self) -> Result<Vec<TurnPlies>, Stop> {
        let (game, start, control, tries) = (self.game, self.start, self.control, self.tries);
        (self.tries, self.is_over) = ((2 * tries).min(TRIES.1), true);
        if !self.claim.grow_to((self.lessons.len() + (OFFERS + 1) * tries) * SIGNS_BYTES + 48 * self.tried())
        {
            return Ok(Vec::new());
        }
        let wanted = OFFERS * tries;
        let mut beam =
            Beam::search(game, self, start, [WIDTH * tries, wanted + self.tried()], &control.memory)?;
        let mut offers = Vec::new();
        while offers.len() < wanted && !beam.is_empty() {
            for (line, score) in beam.take(self, wanted) {
                let end = game.after_line(start, &line);
                if score == i32::MAX {
                    self.best = Some(Safest { line, mates: Count::ZERO });
                    return Ok(Vec::new());
                } else if score != i32::MIN && offers.len() < wanted && !self.tried.contains(&end.key()) {
                    offers.push(Offer { line, signs: self.danger.signs(&end), end });
                }
            }
        }
        drop(beam);
        let has_more = !offers.is_empty();
        for _ in 0..tries / BATCH {
            offers.sort_by_cached_key(|offer| (-1024.0 * self.danger.of_signs(&offer.signs)) as i32);
            let ended = self.count(offers.split_off(offers.len().saturating_sub(BATCH)));
            if self.best.as_ref().is_some_and(|best| best.mates.is_zero()) {
                return Ok(Vec::new());
            }
            ended?;
        }
        if self.stale >= STALE {
            self.danger.start_over(self.tried.len() as u64);
            (self.stale, self.lessons) = (0, Vec::new());
        }
        for (signs, measured) in (0..REVIEWS).flat_map(|_| &self.lessons) {
            self.danger.learn(signs, *measured);
        }
        self.is_over = !has_more || self.best.is_none();
        let is_near = self.best.as_ref().is_some_and(|best| best.mates <= FEW_MATES.into());
        Ok(offers.into_iter().rev().filter(|_| is_near).map(|offer| offer.line).collect())
    }

    /// Counts the mates after some series, and learns from that.
    fn count(&mut self, offers: Vec<Offer>) -> Result<(), Stop> {
        let tallies = parallel::map(self.control.threads, &offers, |offer| self.tally(&offer.end));
        for (Offer { line, end, signs }, tally) in offers.into_iter().zip(tallies) {
            let least = self.best.as_ref().map_or(0.0, |best| logarithm(&best.mates));
            let measured = match &tally {
                Tally::Whole { mates, .. } => logarithm(mates),
                Tally::TooMany(mates) => logarithm(mates) + OTHER_KINDS.ln(),
                Tally::GivenUp => self.danger.of_signs(&signs).max(least + GIVEN_UP.ln()),
            };
            self.danger.learn(&signs, measured);
            self.lessons.push((signs, measured));
            self.tried.insert(end.key());
            self.stale += 1;
            if let Tally::Whole { mates, nodes, kinds } = tally {
                self.note_kinds(&kinds);
                if self.best.as_ref().is_none_or(|best| mates < best.mates) {
                    self.stale = 0;
                    (self.best, self.patience) =
                        (Some(Safest { line, mates }), (PATIENCE * nodes).clamp(NODES.0, NODES.1));
                }
            }
        }
        self.control.tick(0)
    }

    fn tally(&self, end: &State) -> Tally {
        let SafestSearch { game, control, patience, .. } = *self;
        let (start, schedule) = (&end.position, &game.schedule(end));
        if let Some(best) = &self.best {
            let (table, mut mates) = (Table::of_size(&control.memory, KIND_BYTES), Count::ZERO);
            for &(kind, _) in self.kinds.iter().take(KINDS) {
                let count = |inner: &Control| count_of_kind(start, schedule, kind, inner, &table);
                let Ok(count) = control.within(1, patience / KIND_SHARE, count) else {
                    return Tally::GivenUp;
                };
                mates += &count;
                if mates >= best.mates {
                    return Tally::TooMany(mates);
                }
            }
        }
        let count =
            |inner: &Control| (search(start, schedule, Extent::All, TRACED, inner), inner.progress.nodes());
        let (found, nodes) = control.within((control.threads / BATCH).max(1), patience, count);
        if found.ending != Ending::Complete {
            return Tally::GivenUp;
        }
        let kinds = found.graphs.last().map(|graph| sample_kinds(start, schedule, graph, SAMPLES));
        Tally::Whole {
            mates: found.counts.iter().map(|(_, count)| count).sum(),
            nodes,
            kinds: kinds.unwrap_or_default(),
        }
    }

    fn note_kinds(&mut self, sample: &[MateKind]) {
        self.kinds.iter_mut().for_each(|(_, weight)| *weight *= FADING);
        for &kind in sample {
            let share = 1.0 / sample.len() as f32;
            match self.kinds.iter_mut().find(|(known, _)| *known == kind) {
                Some((_, weight)) => *weight += share,
                None => self.kinds.push((kind, share)),
            }
        }
        self.kinds.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.kinds.truncate(4 * KINDS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Problem;
    use crate::rules::Contest;
    use crate::search::{Cancel, Limits, Progress};

    /// The mates that the best series allows after each round. Each is counted again.
    fn rounds(fen: &str, series: usize, most: usize) -> Vec<u64> {
        let Contest { game, start, .. } = &Problem::series(fen, "poc", series).unwrap().threat().unwrap();
        let (progress, cancel) = (Progress::default(), Cancel::default());
        let control = &Control::new(Limits::new(1, 256 << 20, &progress, &cancel), Default::default());
        let (mut safest, mut counts) = (SafestSearch::new(game, start, control), Vec::new());
        while !safest.is_over && counts.len() < most {
            safest.round().unwrap();
            let Safest { line, mates } = safest.best.clone().unwrap();
            let (end, plies) = game.play_turn(start, &line).unwrap();
            let found = search(&end.position, &game.schedule(&end), Extent::All, 0, control);
            assert_eq!((plies, found.counts.iter().map(|(_, count)| count).sum()), (series, mates.clone()));
            counts.push(mates.to_u64().unwrap());
        }
        counts
    }

    #[test]
    fn the_mates_fall_until_a_series_is_safe() {
        let counts = rounds("r1bq2nr/ppppkpp1/B3p2p/8/8/P3P3/P1PP1PPP/R1BQK1NR b - -", 6, 12);
        assert!(counts.iter().rev().is_sorted() && counts[0] > 0 && counts.last() == Some(&0), "{counts:?}");
    }

    #[test]
    fn the_kinds_of_mate_add_up_to_all_the_mates() {
        let Contest { game, start, .. } =
            &Problem::series("2b2knr/1ppp1ppp/n3p3/p7/7q/P1P1P3/P2P1PPP/R1B1K1NR b - -", "poc", 7)
                .unwrap()
                .threat()
                .unwrap();
        let (progress, cancel) = (Progress::default(), Cancel::default());
        let control = &Control::new(Limits::new(1, 256 << 20, &progress, &cancel), Default::default());
        let mut safest = SafestSearch::new(game, start, control);
        safest.round().unwrap();
        let end = game.after_line(start, &safest.best.unwrap().line);
        let (position, schedule) = (&end.position, &game.schedule(&end));
        let found = search(position, schedule, Extent::All, u64::MAX, control);
        let kinds =
            FxHashSet::from_iter(sample_kinds(position, schedule, found.graphs.last().unwrap(), u64::MAX));
        let table = &Table::new(&control.memory);
        let counts = Vec::from_iter(
            kinds.iter().map(|&it| count_of_kind(position, schedule, it, control, table).unwrap()),
        );
        assert!(kinds.len() > 1);
        assert_eq!(counts.iter().sum::<Count>(), found.counts.last().unwrap().1);
    }
}
