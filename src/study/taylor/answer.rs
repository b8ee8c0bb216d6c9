//! The answer to Taylor's question: what is proved of Black's advantage, what is measured, and what is open.

use super::verdict::{is_poc, percent};
use super::{Figure, Measure, Results, Row, Sample};
use crate::solve::wording::{counted, grouped};

/// A paragraph for the answer, and one for each kind of knowledge. `survival` is in the order of rising effort.
pub fn paragraphs(rows: &[Row], figures: &[Figure], survival: &[Results], real: &[Results]) -> Vec<String> {
    let games = Vec::from_iter(survival.iter().filter(|it| is_poc(&it.rules)));
    let real = real.iter().find(|it| is_poc(&it.rules)).map(|it| {
        let (white, black, games) = (it.white_wins, it.black_wins, counted(&it.games().into(), "real game"));
        format!(
            "Of {games} with a result, White won {white} and Black {black}: White scores {}.",
            percent(it.score())
        )
    });
    let proved = Vec::from_iter([table(rows), census(figures)].into_iter().flatten());
    let measured =
        Vec::from_iter([games.last().map(|it| strongest(it)), trend(&games), real].into_iter().flatten());
    let part = |name, sentences: Vec<String>| {
        (!sentences.is_empty()).then(|| format!("{name}: {}", sentences.join(" ")))
    };
    let open = "Open: whether either player can force a win. Black can, if he can always avoid a mate up to series 7 and \
                leave White no safe series 7.";
    let question = format!("Does Black have the advantage in P.O.C.? {}", headline(games.last().copied()));
    let parts = [Some(question), part("Proved", proved), part("Measured", measured), Some(open.into())];
    parts.into_iter().flatten().collect()
}

fn headline(strongest: Option<&Results>) -> &'static str {
    match strongest.map(|it| it.score().interval) {
        None => "This study cannot say, since it has no games of the engine up to series 8.",
        Some((_, ..0.5)) => "In the strongest play measured here he does. That is evidence, and no proof.",
        Some((low, _)) if low > 0.5 => {
            "Not in the strongest play measured here, which favours White. That is no proof."
        }
        Some(_) => {
            "These games do not settle it: in the strongest of them, neither player leads by more than chance allows."
        }
    }
}

fn table(rows: &[Row]) -> Option<String> {
    let published = Vec::from_iter(rows.iter().filter_map(|row| Some((row, row.published?))));
    let differences =
        published.iter().filter(|(row, published)| row.derived != *published).map(|(row, published)| {
            let [ours, his] =
                [row.derived, *published].map(|budget| format!("{} + {}", budget.mate_moves, budget.helps));
            format!("{}'s series {} has {ours}, not {his}", row.player, row.series)
        });
    Some(match Vec::from_iter(differences) {
        _ if published.is_empty() => return None,
        none if none.is_empty() => "Taylor's table agrees with the rules in these rows.".into(),
        some => format!("Taylor's table differs from the rules, in mate moves + helps: {}.", some.join("; ")),
    })
}

/// The last series of which every position was searched.
fn census(figures: &[Figure]) -> Option<String> {
    let is_exact =
        |it: &&Figure| (it.sample, it.measure) == (Sample::Exact, Measure::Mate) && is_poc(&it.rules);
    let Figure { series, total, by_length, .. } = figures.iter().rfind(is_exact)?;
    let (mates, positions) =
        (grouped(&by_length.values().sum::<u64>().into()), counted(&(*total).into(), "position"));
    Some(format!("Series {series} holds a mate in {mates} of the {positions} in which it can begin."))
}

fn strongest(games: &Results) -> String {
    let survivals = games.survivals().map_or("No game reaches series 8.".into(), |rate| {
        format!("He survives series 8 in {} of the {} that reach it.", percent(rate), rate.games)
    });
    format!(
        "In {} of the engine at {} nodes a series, White scores {}, and mates by series 7 in {}. {survivals}",
        counted(&games.games().into(), "game"),
        grouped(&games.effort.unwrap_or(0).into()),
        percent(games.score()),
        percent(games.early_white_wins()),
    )
}

/// The score has moved if that of a lesser effort is outside the interval of the greatest.
fn trend(games: &[&Results]) -> Option<String> {
    let [least, middle, most] = games else { return None };
    let (low, high) = most.score().interval;
    let [least, middle] = [least, middle].map(|it| it.score().value);
    let conclusion = match [least, middle].map(|score| (low..=high).contains(&score)) {
        [_, false] => "So the score still moves with the effort, and is not settled.",
        [false, true] => "So the score moves with the effort, though its last step is within chance.",
        [true, true] => "So these games show no change with the effort.",
    };
    let [least, middle] = [least, middle].map(|score| 100.0 * score);
    Some(format!(
        "With a tenth of the effort he scores {middle:.0}%, and with a hundredth {least:.0}%. {conclusion}"
    ))
}
