//! Changing Popeye's input command by command, in the file's own language.

use std::ops::Range;

use super::splice::{Splice, insertion, line_spans};
use super::{Edit, Field, men};
use crate::formats::popeye::words::{COMMANDS, Directive, TWINNINGS, split};
use crate::formats::popeye::{Language, opens_popeye, writer};
use crate::problem::Composition;
use crate::problem::composition::Credit;

/// Where the commands of one problem stand.
struct CommandSpans {
    language: Language,
    /// Each with its arguments, and the field that it sets.
    commands: Vec<(Option<Field>, Range<usize>)>,
    /// Where the word that ends the problem starts.
    end: usize,
}

/// `rest` is the rest of the command's line.
fn field_of(directive: Directive, rest: &str) -> Option<Field> {
    Some(match directive {
        Directive::Pieces | Directive::Forsyth | Directive::Array => Field::Board,
        Directive::Stipulation => Field::Stipulation,
        Directive::Option | Directive::Condition => Field::Options,
        Directive::Twin | Directive::Zero => Field::Twins,
        Directive::Text(Credit::Author) => Field::Author,
        Directive::Text(Credit::Origin) => Field::Source,
        Directive::Text(Credit::Remark) => {
            let mut noted = Composition::default();
            *writer::note_of(rest.trim(), &mut noted)?.0 = Some(String::new());
            return noted.solution.map(|_| Field::Solution).or(noted.intended.map(|_| Field::Solutions));
        }
        _ => return None,
    })
}

/// The problems of a file, cut where the reader cuts them.
fn layouts(text: &str) -> Vec<CommandSpans> {
    let (mut layouts, mut commands) = (Vec::new(), Vec::<(Option<Field>, Range<usize>)>::new());
    let (mut language, mut is_open) = (Language::English, false);
    for line in line_spans(text).into_iter().skip_while(|line| opens_popeye(&text[line.clone()]).is_none()) {
        let mut done = line.start;
        while let Some(word) = split(&text[done..line.end]).next() {
            let start = done + text[done..].find(word).unwrap_or(0);
            done = start + word.len();
            if let Some(opened) = Language::opened_by(word).filter(|_| !is_open) {
                (language, is_open) = (opened, true);
                continue;
            }
            let has_twins = commands.iter().any(|(field, _)| *field == Some(Field::Twins));
            let is_argument = word.len() < 2 || has_twins && language.find(TWINNINGS, word).is_some();
            match (language.find(COMMANDS, word).filter(|_| !is_argument), commands.last_mut()) {
                (Some(directive @ (Directive::Next | Directive::End)), _) => {
                    is_open = directive == Directive::Next;
                    layouts.push(CommandSpans {
                        language,
                        commands: std::mem::take(&mut commands),
                        end: start,
                    });
                }
                (Some(directive), _) => {
                    let rest = text[done..line.end].trim_end();
                    if matches!(directive, Directive::Text(_) | Directive::File) {
                        done += rest.len();
                    }
                    commands.push((field_of(directive, rest), start..done));
                }
                (None, Some((_, span))) => span.end = done,
                (None, None) => commands.push((None, start..done)),
            }
        }
    }
    layouts.push(CommandSpans { language, commands, end: text.len() });
    layouts.retain(|layout| !layout.commands.is_empty());
    layouts
}

/// The commands of a composition that set the fields wanted, a line for each.
fn written(
    composition: &Composition,
    language: Language,
    is_wanted: impl Fn(Option<Field>) -> bool,
) -> String {
    let commands = language.commands(composition).into_iter();
    language.lines(commands.filter(|(directive, rest)| is_wanted(field_of(*directive, rest))))
}

/// Removes a command, and its line too if nothing else is on it.
fn removal(text: &str, span: Range<usize>) -> Splice {
    let before = text[..span.start].trim_end_matches([' ', '\t']);
    let after = text[span.end..].trim_start_matches([' ', '\t']);
    match after.strip_prefix("\r\n").or(after.strip_prefix(['\r', '\n'])) {
        Some(after) if before.ends_with(['\r', '\n']) => {
            (before.len()..text.len() - after.len(), String::new())
        }
        _ => (span, String::new()),
    }
}

pub fn splices(text: &str, old: &[Composition], edits: &[Edit], added: &[Composition]) -> Vec<Splice> {
    let (layouts, mut splices) = (layouts(text), Vec::new());
    for Edit { place, fields, new } in edits {
        let Some(CommandSpans { language, commands, end }) = layouts.get(*place) else { continue };
        let spans =
            |field| commands.iter().filter(move |it| it.0 == Some(field)).map(|(_, span)| span.clone());
        let list = spans(Field::Board).reduce(|first, last| first.start..last.end);
        let (before, after) = (&old[*place].diagram.men, &new.diagram.men);
        for &field in fields {
            let list = list.clone().filter(|_| field == Field::Board);
            if let Some(in_order) = list.and_then(|span| men::splices(text, span, before, after, *language)) {
                splices.extend(in_order);
                continue;
            }
            let (lines, mut old) = (written(new, *language, |other| other == Some(field)), spans(field));
            if !lines.is_empty() {
                splices.push(match old.next() {
                    Some(span) => (span, lines.trim_end().into()),
                    None => {
                        insertion(text, spans(Field::Twins).next().map_or(*end, |twin| twin.start), &lines)
                    }
                });
            }
            splices.extend(old.map(|span| removal(text, span)));
        }
    }
    if let Some(&CommandSpans { language, end, .. }) = layouts.last() {
        let next = language.word(COMMANDS, Directive::Next);
        let problem = |composition| format!("{next}\n{}", written(composition, language, |_| true));
        splices.push(insertion(text, end, &String::from_iter(added.iter().map(problem))));
    }
    splices
}
