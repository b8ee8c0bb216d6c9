//! Counts, causes and users' text, in words for people.

use super::{FirstMove, Report, Standing};
use crate::rules::Turns;
use crate::search::{Count, Ending};

/// Why a search or a list was cut short.
pub fn cause(ending: Ending) -> &'static str {
    match ending {
        Ending::OutOfMemory => "the memory ran out",
        Ending::Cancelled => "the run was interrupted",
        Ending::Restricted => "the restricted search ended",
        Ending::Stopped | Ending::FoundOne => "enough was found",
        _ => "the time ran out",
    }
}

/// Such as `3 turns`.
pub fn turns(turns: Turns) -> String {
    counted(&Count::from(turns.get() as u64), "turn")
}

/// The count and its noun, which takes an `s` unless the count is 1.
pub fn counted(count: &Count, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count.to_u64() == Some(1) { "" } else { "s" })
}

/// The count with commas between its thousands.
pub fn grouped(count: &Count) -> String {
    let mut text = count.to_string();
    for place in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// Text from a file, made safe for a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// What a search that was cut short has learnt of the first moves: a line for each standing that some have.
pub fn first_moves(report: &Report) -> Vec<String> {
    let labels = [(Standing::Key, "keys"), (Standing::Refuted, "refuted"), (Standing::Open, "open")];
    let line = |(standing, label)| {
        let moves = report.first_moves().iter().filter(|first| first.standing == standing);
        let moves = Vec::from_iter(moves.map(|FirstMove { line, refutation, .. }| match refutation {
            Some(refutation) => format!("{}? {}!", line.text(), refutation.text()),
            None => line.text().into(),
        }));
        (!moves.is_empty()).then(|| format!("{label} ({}): {}", moves.len(), moves.join(", ")))
    };
    labels.into_iter().filter_map(line).collect()
}
