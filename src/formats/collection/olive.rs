//! Changing an Olive collection key by key.

use std::ops::Range;

use super::splice::{Splice, insertion, line_spans};
use super::{Edit, Field, men};
use crate::formats::olive::write;
use crate::formats::popeye::Language::English;
use crate::problem::Composition;

/// The key under which a field is written, and others from which it is also read.
fn keys(field: Field) -> &'static [&'static str] {
    match field {
        Field::Author => &["authors"],
        Field::Source => &["source", "date"],
        Field::Solutions => &["intended-solutions"],
        Field::Solution => &["solution"],
        Field::Board => &["algebraic"],
        Field::Stipulation => &["stipulation"],
        Field::Options => &["options", "condition", "conditions"],
        Field::Twins => &["twins"],
    }
}

/// Each outermost key of a document, with the lines of it and its value. Comments after a value are no part of it.
fn blocks(text: &str, lines: &[Range<usize>]) -> Vec<(String, Range<usize>)> {
    let mut blocks: Vec<(String, Range<usize>)> = Vec::new();
    for span in lines {
        let line = text[span.clone()].trim_end();
        let key =
            line.split_once(':').filter(|_| line.starts_with(|it: char| it.is_alphanumeric() || it == '"'));
        if let Some((key, _)) = key {
            blocks.push((key.trim_matches(['"', ' ']).to_lowercase(), span.clone()));
        } else if let Some((_, block)) = blocks.last_mut()
            && !(line.is_empty() || line.starts_with('#') || line == "...")
        {
            block.end = span.end;
        }
    }
    blocks
}

pub fn splices(whole: &str, old: &[Composition], edits: &[Edit], added: &[Composition]) -> Vec<Splice> {
    let (spans, mut splices) = (line_spans(whole), Vec::new());
    for Edit { place, fields, new } in edits {
        let lines = &old[*place].lines;
        let Some((first, last)) = lines.first().zip(lines.last()) else { continue };
        let old_blocks = blocks(whole, spans.get(first.number - 1..last.number).unwrap_or_default());
        let written = write(new);
        let new_blocks = blocks(&written, &line_spans(&written));
        for &field in fields {
            let is_its = |(key, _): &&(String, _)| keys(field).contains(&key.as_str());
            let block = new_blocks.iter().find(is_its).map_or("", |(_, span)| &written[span.clone()]);
            let mut spans = old_blocks.iter().filter(is_its).map(|(_, span)| span.clone());
            let (before, after) = (&old[*place].diagram.men, &new.diagram.men);
            let list = spans.clone().next().filter(|_| field == Field::Board);
            if let Some(in_order) = list.and_then(|span| men::splices(whole, span, before, after, English)) {
                splices.extend(in_order);
                continue;
            }
            splices.extend(match spans.next() {
                Some(span) => Some((span, block.into())),
                None => old_blocks.last().map(|(_, last)| insertion(whole, last.end, block)),
            });
            splices.extend(spans.map(|span| (span, String::new())));
        }
    }
    splices.push(insertion(whole, whole.len(), &String::from_iter(added.iter().map(write))));
    splices
}
