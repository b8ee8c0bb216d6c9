//! Counts, causes and users' text, in words for a terminal.

use seriatim::{Count, Ending, Turns};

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

pub fn turns(turns: Turns) -> String {
    counted(&Count::from(turns.get() as u64), "turn")
}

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
