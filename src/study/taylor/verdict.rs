//! What the figures say of Taylor's claims.

use super::{Figure, Measure, Row, Sample, SelfPlay};
use crate::board::Color;
use crate::game::Player;
use crate::rules::{Turn, taylor};
use crate::solve::Solution;

/// What the census says, a paragraph for each claim.
pub fn of_figures(rows: &[Row], figures: &[Figure]) -> Vec<String> {
    let poc = taylor::game();
    let is_poc = |figure: &&Figure| figure.rules.parse().is_ok_and(|game| poc.is_same(&game));
    let gains =
        Vec::from_iter(figures.iter().filter(is_poc).filter(|figure| figure.measure == Measure::Gain));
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

/// Who has the edge, if `player`'s share lies in this interval.
fn edge_of(player: Color, (low, high): (f64, f64)) -> String {
    if low > 0.5 || high < 0.5 {
        format!("an edge for {}", Player::of(player ^ (high < 0.5)))
    } else {
        "no clear edge".into()
    }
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
        let edge = edge_of(Color::Black, sure_interval(figure));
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

/// What the engine's games say, a paragraph for the colours and one for each game's first moves.
pub fn of_engine_games(samples: &[SelfPlay]) -> Vec<String> {
    let percent = |SelfPlay { score, interval: (low, high), .. }: &SelfPlay| {
        format!("{:.0}% ({:.0} to {:.0})", 100.0 * score, 100.0 * low, 100.0 * high)
    };
    let edge =
        |it: &SelfPlay| format!("{} in {}: {}", percent(it), it.rules, edge_of(Color::White, it.interval));
    let (free, set): (Vec<_>, Vec<_>) = samples.iter().partition(|sample| sample.first.is_none());
    let edges = Vec::from_iter(free.iter().copied().map(edge)).join("; ");
    let colours = (!free.is_empty()).then(|| {
        format!("In the engine's games White scores {edges}. This is evidence from one engine's play, and no proof.")
    });
    let ranking = |moves: &[&SelfPlay]| {
        let name = |sample: &&SelfPlay| sample.first.as_ref().map_or("", Solution::text).to_string();
        let best =
            Vec::from_iter(moves.iter().take(2).map(|it| format!("{} with {}", name(it), percent(it))));
        let poor = moves.iter().filter(|sample| sample.interval.1 < 0.5).count();
        format!(
            "In {}, White's best first moves in the engine's games are {}. With {poor} of the {} he clearly scores \
             under half. This is evidence, and no proof that any of them wins or loses.",
            moves[0].rules,
            best.join(" and "),
            moves.len()
        )
    };
    colours.into_iter().chain(set.chunk_by(|a, b| a.rules == b.rules).map(ranking)).collect()
}
