//! What the figures say of Taylor's claims.

use super::{Figure, Measure, Row, Sample};
use crate::rules::{Turn, taylor};

pub fn judge(rows: &[Row], figures: &[Figure]) -> Vec<String> {
    let his_game = taylor::game();
    let is_his = |figure: &&Figure| figure.rules.parse().is_ok_and(|game| his_game.is_same(&game));
    let gains =
        Vec::from_iter(figures.iter().filter(is_his).filter(|figure| figure.measure == Measure::Gain));
    let firsts = figures.iter().filter(|figure| figure.measure == Measure::BlackFirst).collect::<Vec<_>>();
    let edges = firsts.chunk_by(|a, b| a.rules == b.rules).map(edge);
    [Some(fourth_series(&gains)), table(rows), worth(&gains)].into_iter().flatten().chain(edges).collect()
}

/// With fewer games than this, nothing is said of an edge: one of the usual size, a few points, could not show.
const FEWEST_GAMES: u64 = 100;

/// A study weighs a dozen figures or more, so one of them often strays outside its 95% interval by chance. A
/// conclusion needs an interval this much wider, which is about that of 99.9%.
const CAUTION: f64 = 3.29 / 1.96;

fn sure_interval(figure: &Figure) -> (f64, f64) {
    let (low, high) = figure.interval;
    let (middle, margin) = ((low + high) / 2.0, CAUTION * (high - low) / 2.0);
    (middle - margin, middle + margin)
}

fn points(figure: &Figure) -> String {
    let (value, (low, high)) = (100.0 * figure.value, figure.interval);
    format!("{value:.1} points (95%: {:.1} to {:.1})", 100.0 * low, 100.0 * high)
}

fn table(rows: &[Row]) -> Option<String> {
    let published = Vec::from_iter(rows.iter().filter_map(|row| Some((row, row.published?))));
    let differences =
        published.iter().filter(|(row, published)| row.derived != *published).map(|(row, published)| {
            let [ours, his] =
                [row.derived, *published].map(|budget| format!("{} + {}", budget.mate_moves, budget.helps));
            format!("series {} has {ours}, not {his}", row.series)
        });
    Some(match Vec::from_iter(differences) {
        _ if published.is_empty() => return None,
        none if none.is_empty() => "The table agrees with the rules in these rows.".into(),
        some => format!("The table differs from the rules, in mate moves + helps: {}.", some.join("; ")),
    })
}

/// What one ply more adds, where a series has just one more than the series before.
fn worth(gains: &[&Figure]) -> Option<String> {
    let game = taylor::game();
    let added = |figure: &&Figure| {
        let [before, now] = [1, 0].map(|back| taylor::derived(&game, Turn(figure.series.0 - back)).1);
        let ply = match (now.mate_moves - before.mate_moves, now.helps - before.helps) {
            (1, 0) => format!("mate move {}", now.mate_moves),
            (0, 1) => format!("help {}", now.helps),
            _ => return None,
        };
        Some(format!("{ply} adds {}", points(figure)))
    };
    let parts = Vec::from_iter(gains.iter().filter_map(added));
    (!parts.is_empty()).then(|| format!("To the chance of mate on the same positions, {}.", parts.join("; ")))
}

/// Who first has a mate, in each sample of one game.
fn edge(figures: &[&Figure]) -> String {
    let part = |figure: &&Figure| {
        let (low, high) = figure.interval;
        let edge = match sure_interval(figure) {
            (low, _) if low > 0.5 => "an edge for Black",
            (_, high) if high < 0.5 => "an edge for White",
            _ => "no clear edge",
        };
        let games = if figure.sample == Sample::Real {
            "real games".into()
        } else {
            format!("{} play", figure.sample)
        };
        let [value, low, high] = [figure.value, low, high].map(|share| 100.0 * share);
        match figure.unfinished {
            _ if figure.total < FEWEST_GAMES => {
                format!("Too few to tell in {games} ({} of the {FEWEST_GAMES} games needed)", figure.total)
            }
            0 => format!("Black's {value:.0}% of the time in {games} ({low:.0} to {high:.0}: {edge})"),
            unfinished => format!(
                "Black's {low:.0} to {high:.0}% of the time in {games}, with {unfinished} of {} undecided ({edge})",
                figure.total
            ),
        }
    };
    let parts = Vec::from_iter(figures.iter().map(part));
    format!("Whose series is the first to hold a mate in {}? {}.", figures[0].rules, parts.join(". "))
}

fn fourth_series(gains: &[&Figure]) -> String {
    let fourths = Vec::from_iter(gains.iter().filter(|figure| figure.series.get().is_multiple_of(4)));
    let series = |test: fn(&(f64, f64)) -> bool| {
        let figures = fourths.iter().filter(|figure| test(&sure_interval(figure)));
        Vec::from_iter(figures.map(|figure| figure.series.to_string())).join(" and ")
    };
    let answer = match [
        series(|&(low, _)| low > 0.0),
        series(|&(low, _)| low <= 0.0),
        series(|&(_, high)| high < 0.0),
    ] {
        _ if fourths.is_empty() => return "Does Black gain at every fourth series? None was sampled.".into(),
        [_, _, lost] if !lost.is_empty() => format!("No: at series {lost} he loses."),
        [sure, open, _] if open.is_empty() => format!("Yes, at series {sure}."),
        [sure, ..] if sure.is_empty() => "These samples show no clear gain.".into(),
        [sure, open, _] => {
            format!("At series {sure}, yes; at series {open} these samples show no clear gain.")
        }
    };
    let parts = Vec::from_iter(
        fourths.iter().map(|figure| format!("{} at series {}", points(figure), figure.series)),
    );
    format!(
        "Does Black gain at every fourth series? {answer} On the same positions, his chance of mate exceeds \
         White's in the series before by {}.",
        parts.join(", and ")
    )
}
