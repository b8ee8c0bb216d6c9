//! Bill Taylor's table for Progressive Orthodox Chess, derived from the rules and put to the test.
//!
//! [`Study::new`] carries out a [`Plan`]. Its searches are limited by nodes and not by time,
//! so one plan gives the same figures on any machine and at any number of threads.

mod answer;
mod census;
mod engine;
pub(crate) mod exact;
mod figure;
mod play;
mod results;
mod rows;
mod survival;
pub(crate) mod twins;
mod verdict;

use std::ops::RangeInclusive;

pub use figure::{Figure, Measure, Sample};
pub use results::{Rate, Results};
pub use rows::{Row, Witness};

use crate::game::GameRecord;
use crate::game::Rules;
use crate::problem::InputError;
pub use crate::rules::taylor::Budget;
use crate::rules::{Turn, taylor};
use crate::solve::Solver;

/// What to study, and how hard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The series to report on: by default, those of the published table.
    pub series: RangeInclusive<usize>,
    /// The games of the census: by default P.O.C., Italian and Scottish. The table is always P.O.C.'s.
    pub rules: Vec<Rules>,
    /// The census is exact up to this series, which is at most 4.
    pub exact: usize,
    /// The number of games of random play, and of positions with their twins.
    pub samples: usize,
    /// The number of games of careful play, and of random games whose last plies are weighed. Both are slow.
    pub careful: usize,
    /// The number of P.O.C. games that the engine plays at ten times `effort`, and of each other game at `effort`. It plays
    /// twice as many P.O.C. games at `effort`, and four times as many at a tenth. None is played unless `series` holds 7 and 8.
    pub survival: usize,
    /// The number of games of the engine against itself, in which `effort` is the nodes for each turn. By default none.
    pub self_play: usize,
    /// The number of such games after each of White's first moves. By default none.
    pub first_moves: usize,
    /// Real games, each under one of `rules`.
    pub games: Vec<GameRecord>,
    /// The nodes after which one search is given up.
    pub effort: u64,
    /// The seed of all the random play.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Plan {
        Plan {
            series: 1..=8,
            rules: taylor::GAMES.iter().map(|words| words.parse().expect("they are rule words")).collect(),
            exact: 3,
            samples: 20,
            careful: 2,
            survival: 12,
            self_play: 0,
            first_moves: 0,
            games: Vec::new(),
            effort: 200_000,
            seed: 1,
        }
    }
}

/// The last series that can be studied, and the last that can be counted exactly.
const LAST_SERIES: usize = 100;
const LAST_EXACT: usize = 4;

/// The most games or positions in a sample.
const MOST_SAMPLES: usize = 1_000_000;

/// What a plan has shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// The table.
    pub rows: Vec<Row>,
    /// Every figure of the census, by game, sample, measure and series.
    pub figures: Vec<Figure>,
    /// The games of [`Plan::survival`], by game and by rising effort.
    pub survival: Vec<Results>,
    /// The real games that have a result, by game.
    pub real: Vec<Results>,
    /// The games of [`Plan::self_play`] and [`Plan::first_moves`], for each game of the census: the free ones, and then by first move, White's best first.
    pub self_play: Vec<Results>,
    /// The answer on Black's advantage, and then what holds of Taylor's reasoning, in paragraphs.
    pub verdict: Vec<String>,
    /// False if the solver was cancelled or did only a share. The figures are then those of the stages that it
    /// finished, some witnesses may be missing, and the verdict says only that.
    pub is_complete: bool,
}

impl Plan {
    fn check(&self) -> Result<(), String> {
        let (&first, &last) = (self.series.start(), self.series.end());
        if first == 0 || first > last || last > LAST_SERIES {
            return Err(format!(
                "the series must run upward, from 1 to {LAST_SERIES} at most, not from {first} to {last}"
            ));
        }
        if self.exact > LAST_EXACT {
            return Err(format!("the exact census reaches series {LAST_EXACT} at most, not {}", self.exact));
        }
        if [self.samples, self.careful, self.survival, self.self_play, self.first_moves]
            .iter()
            .any(|&it| it > MOST_SAMPLES)
        {
            return Err(format!("a sample has {MOST_SAMPLES} games at most"));
        }
        if let Some(rules) = self.rules.iter().find(|rules| !rules.game.has_series()) {
            return Err(format!("`{rules}` has no series"));
        }
        match self
            .games
            .iter()
            .find(|record| !self.rules.iter().any(|rules| rules.game.is_same(&record.start.game)))
        {
            Some(record) => Err(format!(
                "a game is played under `{}`, which is not among the rules studied",
                record.start.game
            )),
            None => Ok(()),
        }
    }

    /// The name of a stage for people, and its name in the journal, which holds all that its jobs depend on.
    fn stage(&self, stage: String) -> [String; 2] {
        let Plan { series, careful, effort, seed, games, .. } = self;
        let plies = games.iter().flat_map(GameRecord::line).map(|ply| ply.from as u64 * 64 + ply.to as u64);
        let games = plies.fold(0_u64, |sum, ply| sum.wrapping_mul(4099).wrapping_add(ply));
        [stage.clone(), format!("{stage}, {series:?} {careful} {effort} {seed} {games:x}")]
    }

    /// Every series up to the last, since a game must pass through them all.
    fn turns(&self) -> impl DoubleEndedIterator<Item = Turn> + use<> {
        (1..=*self.series.end() as u16).map(Turn)
    }
}

impl Study {
    /// Carries out a plan. It is an error if the plan is out of range, or its exact census outgrows the
    /// memory.
    pub fn new(solver: &Solver, plan: &Plan) -> Result<Study, InputError> {
        plan.check().map_err(InputError::new)?;
        let (mut figures, [mut survival, mut real, mut self_play]) = (Vec::new(), [const { Vec::new() }; 3]);
        for Rules { game, .. } in &plan.rules {
            figures.extend(exact::census(solver, plan, game)?);
            figures.extend(census::sampled(solver, plan, game));
            figures.extend(twins::compare(solver, plan, game));
            let (results, last_plies) = survival::sample(solver, plan, game);
            figures.extend(last_plies);
            survival.extend(results);
            real.extend(Results::of_real(game, &plan.games));
            self_play.extend(engine::sample(solver, plan, game));
        }
        figures.retain(|figure| plan.series.contains(&figure.series.get()));
        let rows = rows::table(solver, plan);
        solver.progress().begin_stage(String::new(), 0);
        let is_complete = !solver.options.cancel.is_cancelled() && solver.is_to_do(0) && solver.is_to_do(1);
        let verdict = match is_complete {
            true => [
                answer::paragraphs(&rows, &figures, &survival, &real),
                verdict::of_reasoning(&figures, &survival),
                verdict::of_engine_games(&self_play),
            ]
            .concat(),
            false => vec![
                "Incomplete: the study was stopped, and these are the figures that it had finished.".into(),
            ],
        };
        Ok(Study { rows, figures, survival, real, self_play, verdict, is_complete })
    }
}
