//! What `taylor` and `openings` print with `--json`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::board::Plies;
use crate::formats::problem_fields;
use crate::game::Player;
use crate::rules::{Turn, Turns};
use crate::solve::Solution;
use crate::study::taylor::{Budget, Figure, Measure, Rate, Results, Sample, Study};
use crate::study::{Opening, OpeningVerdict};

/// One series, with its witness and its figures. The last row also has the study's verdict and who won its games.
#[derive(Serialize)]
pub struct TaylorRow<'a> {
    series: Turn,
    player: Player,
    #[serde(flatten)]
    derived: Budget,
    published: Option<Budget>,
    agrees: Option<bool>,
    witness: Option<Map<String, Value>>,
    witness_mate: Option<&'a Solution>,
    witness_game: Option<&'a Solution>,
    witness_on_time: Option<bool>,
    figures: Vec<RowFigure<'a>>,
    verdict: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    survival: Vec<Games<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    real_games: Vec<Games<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    self_play: Vec<Games<'a>>,
    complete: bool,
}

#[derive(Serialize)]
struct RowFigure<'a> {
    rules: &'a str,
    sample: Sample,
    measure: Measure,
    total: u64,
    unfinished: u64,
    value: Option<f64>,
    low: f64,
    high: f64,
    by_length: &'a BTreeMap<Plies, u64>,
}

#[derive(Serialize)]
struct Games<'a> {
    rules: &'a str,
    effort: Option<u64>,
    first: Option<&'a Solution>,
    distinct: u64,
    white_wins: u64,
    draws: u64,
    black_wins: u64,
    #[serde(flatten)]
    score: Share,
    white_wins_by_7: Share,
    white_survives_8: Option<Share>,
    decided: &'a BTreeMap<Turn, u64>,
    ended: &'a BTreeMap<Turn, u64>,
    white_ended: &'a BTreeMap<Turn, u64>,
}

#[derive(Serialize)]
struct Share {
    games: u64,
    value: f64,
    low: f64,
    high: f64,
}

impl<'a> TaylorRow<'a> {
    /// The rows of a study, in order.
    pub fn all(study: &'a Study) -> impl Iterator<Item = TaylorRow<'a>> {
        (1..).zip(&study.rows).map(|(number, row)| {
            let (witness, is_last) = (row.witness.as_ref(), number == study.rows.len());
            let results = |all: &'a [Results]| all.iter().filter(|_| is_last).map(games).collect();
            TaylorRow {
                series: row.series,
                player: row.player,
                derived: row.derived,
                published: row.published,
                agrees: row.published.map(|published| published == row.derived),
                witness: witness.map(|witness| problem_fields(&witness.problem.fields)),
                witness_mate: witness.map(|witness| &witness.mate),
                witness_game: witness.map(|witness| &witness.game),
                witness_on_time: witness.map(|witness| witness.is_on_time),
                figures: study.figures.iter().filter(|it| it.series == row.series).map(figure).collect(),
                verdict: is_last.then_some(&study.verdict),
                survival: results(&study.survival),
                real_games: results(&study.real),
                self_play: results(&study.self_play),
                complete: study.is_complete,
            }
        })
    }
}

fn figure(figure: &Figure) -> RowFigure<'_> {
    let Figure {
        ref rules, sample, measure, total, unfinished, interval: (low, high), ref by_length, ..
    } = *figure;
    let value = (unfinished < total).then_some(figure.value);
    RowFigure { rules, sample, measure, total, unfinished, value, low, high, by_length }
}

fn games(results: &Results) -> Games<'_> {
    let share = |Rate { games, value, interval: (low, high) }| Share { games, value, low, high };
    let Results { effort, white_wins, draws, black_wins, distinct, .. } = *results;
    let Results { rules, first, decided, ended, white_ended, .. } = results;
    Games {
        rules,
        effort,
        first: first.as_ref(),
        distinct,
        white_wins,
        draws,
        black_wins,
        score: share(results.score()),
        white_wins_by_7: share(results.early_white_wins()),
        white_survives_8: results.survivals().map(share),
        decided,
        ended,
        white_ended,
    }
}

/// One first turn of a game, or one reply to it.
#[derive(Serialize)]
pub struct OpeningLine<'a> {
    turns: &'a [Solution],
    player: Player,
    verdict: OpeningVerdict,
    depth: Option<Turns>,
    no_white_win: Turns,
    no_black_win: Turns,
}

impl<'a> From<&'a Opening> for OpeningLine<'a> {
    fn from(opening: &'a Opening) -> OpeningLine<'a> {
        let Opening { ref turns, player, winner, no_white_win, no_black_win, .. } = *opening;
        let (verdict, depth) = (opening.verdict(), winner.map(|(_, turns)| turns));
        OpeningLine { turns, player, verdict, depth, no_white_win, no_black_win }
    }
}
