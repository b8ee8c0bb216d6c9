//! Who won the games of a study: as tables, and as rows of the CSV.

use std::collections::BTreeSet;

use seriatim::Turn;
use seriatim::taylor::{Rate, Results, Study};
use seriatim::wording::grouped;

use super::tables::TextTable;

/// Each set of games that start from the initial array, with its name.
pub fn free_games(study: &Study) -> Vec<(String, &Results)> {
    let name = |kind: &str, it: &Results| {
        let nodes = it.effort.map(|nodes| format!("{} nodes", grouped(&nodes.into())));
        format!("{}, {kind}{}", it.rules, nodes.unwrap_or_default())
    };
    let kinds = [("", &study.survival), ("self-play at ", &study.self_play), ("real games", &study.real)];
    let all = kinds.into_iter().flat_map(|(kind, all)| all.iter().map(move |it| (name(kind, it), it)));
    all.filter(|(_, it)| it.first.is_none()).collect()
}

/// In the columns of the figures. The lengths of a score are the series in which the games ended.
pub fn records(study: &Study) -> Vec<[String; 10]> {
    let record = |it: &Results, sample: &str, measure: &str, rate: Rate, lengths| {
        let [total, value, low, high] = [rate.games as f64, rate.value, rate.interval.0, rate.interval.1]
            .map(|number| number.to_string());
        [
            it.rules.clone(),
            sample.into(),
            measure.into(),
            String::new(),
            total,
            "0".into(),
            value,
            low,
            high,
            lengths,
        ]
    };
    let score = |it: &Results, sample: &str| {
        let ended = Vec::from_iter(it.ended.iter().map(|(series, count)| format!("{series}={count}")));
        record(it, sample, "white-score", it.score(), ended.join(" "))
    };
    let shares = |it: &Results| {
        let sample = &it.effort.map_or("real".into(), |nodes| format!("survival at {nodes}"));
        let wins = record(it, sample, "white-wins-by-7", it.early_white_wins(), String::new());
        let survivals =
            it.survivals().map(|rate| record(it, sample, "white-survives-8", rate, String::new()));
        [score(it, sample), wins].into_iter().chain(survivals)
    };
    let name =
        |it: &Results| it.first.as_ref().map_or("engine".into(), |it| format!("engine after {}", it.text()));
    let self_play = study.self_play.iter().map(|it| score(it, &name(it)));
    self_play.chain(study.survival.iter().chain(&study.real).flat_map(shares)).collect()
}

fn table<'a>(
    title: String,
    heading: &str,
    all: impl IntoIterator<Item = (String, &'a Results)>,
) -> TextTable {
    let share = |Rate { value, interval: (low, high), .. }| {
        format!("{:.0} ({:.0}-{:.0})", 100.0 * value, 100.0 * low, 100.0 * high)
    };
    let row = |(name, it): (String, &Results)| {
        let counts = [it.white_wins, it.draws, it.black_wins].map(|count| count.to_string());
        let survivals =
            it.survivals().map_or("-".into(), |rate| format!("{} of {}", share(rate), rate.games));
        [name]
            .into_iter()
            .chain(counts)
            .chain([share(it.score()), share(it.early_white_wins()), survivals])
            .collect()
    };
    let headings = [heading, "1-0", "draws", "0-1", "White's score", "he wins by 7", "he survives 8"];
    TextTable {
        title,
        cells: [headings.map(String::from).into()].into_iter().chain(all.into_iter().map(row)).collect(),
    }
}

/// The table of the games from the initial array, and one for each game's first moves.
pub fn tables(study: &Study) -> Vec<TextTable> {
    let (free, title) =
        (free_games(study), "Who wins. The last column is a share of the games that reach series 8.");
    let mut tables = Vec::from_iter((!free.is_empty()).then(|| table(title.into(), "play", free)));
    let set = Vec::from_iter(study.self_play.iter().filter(|it| it.first.is_some()));
    for moves in set.chunk_by(|a, b| a.rules == b.rules) {
        let title = format!(
            "{}: White's first moves, ranked by the engine's games. This is no proof.",
            moves[0].rules
        );
        let named = moves.iter().filter_map(|&it| Some((it.first.as_ref()?.text().into(), it)));
        tables.push(table(title, "first move", named));
    }
    tables
}

/// The wins of each player in each series.
pub fn lengths(study: &Study) -> Option<TextTable> {
    let free = free_games(study);
    let all = BTreeSet::from_iter(free.iter().flat_map(|(_, it)| it.ended.keys()));
    let row = |(name, it): &(String, &Results)| {
        let cell = |&&series: &&Turn| it.wins_in(series).map(|wins| wins.to_string()).join("-");
        [name.clone()].into_iter().chain(all.iter().map(cell)).collect()
    };
    let headings = ["play".into()].into_iter().chain(all.iter().map(|series| series.to_string())).collect();
    let title = "White's wins and Black's, by the series in which the game ended.".into();
    (!all.is_empty())
        .then(|| TextTable { title, cells: [headings].into_iter().chain(free.iter().map(row)).collect() })
}
