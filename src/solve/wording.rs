//! Counts, causes and users' text, in words for people.

use super::{Coverage, FirstMove, Report, Standing, Variation};
use crate::rules::Turns;
use crate::search::{Count, Ending, Part};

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

/// What a search for every key has proved, if it was cut short, in a sentence that a composer can print.
pub fn account(report: &Report) -> Option<String> {
    let Coverage { moves, replies, defender } = report.coverage()?;
    let none = if report.count().is_zero() { "no solution" } else { "no other key and no shorter solution" };
    let shallow = (moves > 0).then(|| format!("within {}", counted(&Count::from(moves as u64), "move")));
    let narrow = replies.map(|replies| {
        let replies =
            if replies == 1 { "only one reply".into() } else { format!("at most {replies} replies") };
        format!("in play where {defender} has {replies} to each move after the first")
    });
    let plays = Vec::from_iter(shallow.into_iter().chain(narrow));
    Some(match plays.is_empty() {
        true => "Not fully tested: no cook is ruled out.".into(),
        false => format!("Not fully tested: there is {none} {}.", plays.join(", nor ")),
    })
}

/// What to say under the play of a problem if it may not be the quickest.
pub fn caution(report: &Report) -> Option<&'static str> {
    let is_exact = matches!(report.ending(), Ending::Complete | Ending::Restricted);
    (report.play()?.first()?.is_abridged && !is_exact)
        .then_some("These are the main lines of the proof. There may be quicker answers, and more duals.")
}

/// A key and its play, as rows of text. A row goes on for as long as there is no choice, and the choices are indented.
pub fn key_play(key: &Variation) -> Vec<String> {
    let mut rows = Vec::new();
    add_rows(key, 0, &mut rows);
    rows
}

fn add_rows(mut variation: &Variation, depth: usize, rows: &mut Vec<String>) {
    let lead = |variation: &Variation| if variation.part == Part::Threat { "threat " } else { "" };
    let mark = if depth == 0 { "!" } else { "" };
    let mut row = format!("{}{}{}{mark}", "  ".repeat(depth), lead(variation), variation.line.text());
    loop {
        let duals = match &variation.next[..] {
            [_] if depth > 0 || variation.is_abridged => &[],
            [_, duals @ ..] if variation.is_abridged && variation.part == Part::Defence => duals,
            _ => break,
        };
        variation = &variation.next[0];
        // A reply on its move's row needs no number.
        row += &format!(
            " {}{}",
            lead(variation),
            variation.line.text().rsplit("...").next().unwrap_or_default()
        );
        if !duals.is_empty() {
            row += &format!(" (or {})", Vec::from_iter(duals.iter().map(|dual| dual.line.text())).join(", "));
        }
    }
    let is_zugzwang = variation.part != Part::Defence
        && !variation.is_abridged
        && variation.next.first().is_some_and(|first| first.part != Part::Threat)
        && !variation.line.text().ends_with('+');
    // A main line stops early only where it joins one that has been shown.
    let joins =
        variation.is_abridged && variation.next.is_empty() && variation.turns.is_some_and(|it| it.get() > 0);
    rows.push(
        row + if is_zugzwang {
            " zugzwang"
        } else if joins {
            " as above"
        } else {
            ""
        },
    );
    variation.next.iter().for_each(|next| add_rows(next, depth + 1, rows));
}
