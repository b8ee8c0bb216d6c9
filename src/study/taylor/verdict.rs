//! What the figures say of each step of Taylor's reasoning.

use super::{Figure, Measure, Rate, Results, Sample};
use crate::board::Color;
use crate::game::Player;
use crate::rules::{Turn, taylor};
use crate::solve::Solution;
use crate::solve::wording::grouped;

/// A paragraph for each step that the study has figures for.
pub fn of_reasoning(figures: &[Figure], survival: &[Results]) -> Vec<String> {
    let of_poc =
        |measure| Vec::from_iter(figures.iter().filter(|it| it.measure == measure && is_poc(&it.rules)));
    let gains = of_poc(Measure::Gain);
    let firsts = Vec::from_iter(
        figures.iter().filter(|it| it.measure == Measure::BlackFirst && it.total >= FEWEST_GAMES),
    );
    let edges = firsts.chunk_by(|a, b| a.rules == b.rules).map(edge);
    let steps =
        [fourth_series(&gains), worth(&gains), last_help(&of_poc(Measure::LastPly)), first_move(survival)];
    steps.into_iter().flatten().chain(edges).collect()
}

pub fn is_poc(rules: &str) -> bool {
    rules.parse().is_ok_and(|game| taylor::game().is_same(&game))
}

pub fn percent(Rate { value, interval: (low, high), .. }: Rate) -> String {
    format!("{:.0}% ({:.0} to {:.0})", 100.0 * value, 100.0 * low, 100.0 * high)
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
    format!("{value:.1} points ({:.1} to {:.1})", 100.0 * low, 100.0 * high)
}

/// The ply that Taylor leaves out, in the series of the engine's games.
fn last_help(figures: &[&Figure]) -> Option<String> {
    let figures = Vec::from_iter(
        figures.iter().copied().filter(|it| it.sample == Sample::Survival && it.unfinished < it.total),
    );
    let part = |&Figure { total: games, value, interval, series, .. }: &Figure| {
        format!("{} of the engine's safe series {series}", percent(Rate { games, value, interval }))
    };
    let is_needed = figures.iter().any(|it| it.value > 0.0);
    (!figures.is_empty()).then(|| {
        format!(
            "Is a series' last help worthless? For a mate, yes, since no ply follows it. For defence, {}: another last ply \
             would allow a mate in {}.",
            if is_needed { "no" } else { "these games show no use for it" },
            Vec::from_iter(figures.into_iter().map(part)).join(", and in ")
        )
    })
}

/// White's score in the strongest play of P.O.C., beside that of the other games.
fn first_move(survival: &[Results]) -> Option<String> {
    let poc = survival.iter().rfind(|it| is_poc(&it.rules))?.score();
    let others = Vec::from_iter(survival.iter().filter(|it| !is_poc(&it.rules)));
    let nodes = grouped(&others.first()?.effort?.into());
    let answer = if others.iter().all(|it| poc.interval.1 < it.score().interval.0) {
        "P.O.C. is better for Black than the other games, as Taylor thought"
    } else if others.iter().all(|it| poc.interval.0 > it.score().interval.1) {
        "P.O.C. is worse for Black than the other games, against Taylor's view"
    } else {
        "These games show no clear difference"
    };
    let scores = Vec::from_iter(others.iter().map(|it| format!("{} in {}", percent(it.score()), it.rules)));
    Some(format!(
        "Does the gain offset the first move? {answer}. White scores {} in the strongest P.O.C. games, and at {nodes} nodes {}.",
        percent(poc),
        scores.join(" and ")
    ))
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

fn fourth_series(gains: &[&Figure]) -> Option<String> {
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
        _ if fourths.is_empty() => return None,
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
    Some(format!(
        "Does Black gain at every fourth series? {answer} On the same positions, his chance of mate exceeds \
         White's in the series before by {}.",
        parts.join(", and ")
    ))
}

/// What the engine's games say, a paragraph for the colours and one for each game's first moves.
pub fn of_engine_games(samples: &[Results]) -> Vec<String> {
    let edge = |it: &Results| {
        format!("{} in {}: {}", percent(it.score()), it.rules, edge_of(Color::White, it.score().interval))
    };
    let (free, set): (Vec<_>, Vec<_>) = samples.iter().partition(|sample| sample.first.is_none());
    let edges = Vec::from_iter(free.iter().copied().map(edge)).join("; ");
    let colours = (!free.is_empty()).then(|| {
        format!("In the engine's games White scores {edges}. This is evidence from one engine's play, and no proof.")
    });
    let ranking = |moves: &[&Results]| {
        let name = |sample: &&Results| sample.first.as_ref().map_or("", Solution::text).to_string();
        let best = Vec::from_iter(
            moves.iter().take(2).map(|it| format!("{} with {}", name(it), percent(it.score()))),
        );
        let poor = moves.iter().filter(|sample| sample.score().interval.1 < 0.5).count();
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
