//! The engine's games in a study: as tables, and as rows of the CSV.

use std::collections::{BTreeMap, BTreeSet};

use seriatim::Turn;
use seriatim::taylor::{SelfPlay, Study};

use super::tables::TextTable;

fn games(sample: &SelfPlay) -> u64 {
    sample.white_wins + sample.draws + sample.black_wins
}

/// In the columns of the figures. Its lengths are the series in which the games ended.
pub fn record(sample: &SelfPlay) -> [String; 10] {
    let SelfPlay { rules, first, score, interval: (low, high), ended, .. } = sample;
    let name = first.as_ref().map_or("engine".into(), |first| format!("engine after {}", first.text()));
    let ended = Vec::from_iter(ended.iter().map(|(series, count)| format!("{series}={count}"))).join(" ");
    let [total, score, low, high] =
        [games(sample) as f64, *score, *low, *high].map(|number| number.to_string());
    [rules.clone(), name, "white-score".into(), String::new(), total, "0".into(), score, low, high, ended]
}

fn results<'a>(
    title: String,
    heading: &str,
    samples: impl Iterator<Item = (&'a str, &'a SelfPlay)>,
) -> TextTable {
    let row = |(name, sample): (&str, &SelfPlay)| {
        let SelfPlay { white_wins, draws, black_wins, distinct, score, interval: (low, high), .. } = *sample;
        let share = |shares: [f64; 3]| {
            let [value, low, high] = shares.map(|share| 100.0 * share);
            format!("{value:.0} ({low:.0}-{high:.0})")
        };
        let shares = [share([score, low, high]), share([1.0 - score, 1.0 - high, 1.0 - low])];
        let counts = [white_wins, draws, black_wins, distinct].map(|count| count.to_string());
        [name.to_string()].into_iter().chain(shares).chain(counts).collect()
    };
    let headings =
        [heading, "White's score", "Black's", "1-0", "draws", "0-1", "distinct games"].map(String::from);
    TextTable { title, cells: [headings.into()].into_iter().chain(samples.map(row)).collect() }
}

fn lengths(samples: &[&SelfPlay]) -> TextTable {
    let all = BTreeSet::from_iter(samples.iter().flat_map(|it| it.decided.keys().chain(it.ended.keys())));
    let row = |series: &Turn| {
        let count = |counts: &BTreeMap<Turn, u64>| counts.get(series).copied().unwrap_or(0);
        let cells = samples.iter().map(|it| format!("{} / {}", count(&it.decided), count(&it.ended)));
        [series.to_string()].into_iter().chain(cells).collect()
    };
    let headings = ["series".into()].into_iter().chain(samples.iter().map(|it| it.rules.clone())).collect();
    let title = "The engine's wins that were decided / that ended in each series. A game is decided once the engine \
                 gives the winner 90% for good.";
    TextTable { title: title.into(), cells: [headings].into_iter().chain(all.into_iter().map(row)).collect() }
}

pub fn tables(study: &Study) -> Vec<TextTable> {
    let (free, set): (Vec<_>, Vec<_>) = study.self_play.iter().partition(|sample| sample.first.is_none());
    let mut tables = Vec::new();
    if !free.is_empty() {
        let title = "The engine against itself.".into();
        tables
            .extend([results(title, "game", free.iter().map(|&it| (it.rules.as_str(), it))), lengths(&free)]);
    }
    for moves in set.chunk_by(|a, b| a.rules == b.rules) {
        let title = format!(
            "{}: White's first moves, ranked by the engine's games. This is no proof.",
            moves[0].rules
        );
        let named = moves.iter().filter_map(|&it| Some((it.first.as_ref()?.text(), it)));
        tables.push(results(title, "first move", named));
    }
    tables
}
