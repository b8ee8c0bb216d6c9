//! Olive's collections: a YAML document for each problem.

use std::iter::Peekable;

use serde_json::Value;

use super::InputError;
use super::composition::{Change, Composition, Twin};
use super::lines::Line;
use super::popeye::Parser;

/// The most bytes in one document.
const LONGEST: usize = 1 << 20;

const KEYS: [&str; 8] =
    ["algebraic", "authors", "comments", "options", "source", "stipulation", "twins", "id"];

fn is_marker(line: &Line) -> bool {
    line.indent == 0 && (line.text == "---" || line.text.starts_with("--- "))
}

pub fn opens_olive(line: &Line) -> bool {
    is_marker(line) || line.text.split_once(':').is_some_and(|(key, _)| KEYS.contains(&key))
}

/// The next problem, with the line on which it starts.
pub fn next(
    lines: &mut Peekable<impl Iterator<Item = Result<Line, InputError>>>,
) -> Option<Result<(Composition, usize), InputError>> {
    let first = match lines.next()? {
        Ok(line) => line,
        Err(error) => return Some(Err(error)),
    };
    let mut text = first.text;
    while let Some(Ok(line)) = lines.next_if(|line| line.as_ref().is_ok_and(|line| !is_marker(line))) {
        if text.len() <= LONGEST {
            text.extend(["\n", &" ".repeat(line.indent), &line.text]);
        }
    }
    let mut composition = Composition::default();
    if let Err(why) = read(&text, &mut composition) {
        composition.diagram.refusal = Some(why);
    }
    Some(Ok((composition, first.number)))
}

fn scalar(value: &Value) -> Option<String> {
    value.as_str().map(Into::into).or_else(|| value.is_number().then(|| value.to_string()))
}

/// The entries of a list, or the one that stands in its place.
fn entries(value: &Value, name: &str) -> Result<Vec<String>, String> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts = values.iter().filter(|value| !value.is_null()).map(scalar).collect::<Option<_>>();
    texts.ok_or_else(|| format!("`{name}` must be a list of texts"))
}

fn read(text: &str, composition: &mut Composition) -> Result<(), String> {
    if text.len() > LONGEST {
        return Err(format!("the problem is longer than {LONGEST} bytes"));
    }
    let document: Value = serde_saphyr::from_str(text).map_err(|error| {
        let cause = error.without_snippet().to_string();
        format!("bad YAML, counting lines from here: {}", cause.lines().next().unwrap_or_default())
    })?;
    composition.authors = entries(&document["authors"], "authors")?;
    let source = &document["source"];
    let sources = [source, &source["name"], &source["date"]["year"], &document["date"]];
    composition.sources = sources.into_iter().filter_map(scalar).collect();
    composition.diagram.stipulation = scalar(&document["stipulation"]).map(|text| text.replace(' ', ""));
    composition.intended = scalar(&document["intended-solutions"]).as_deref().map(intended).transpose()?;
    for (color, men) in document["algebraic"].as_object().ok_or("the problem has no `algebraic`")? {
        for man in entries(men, color)? {
            let mut parser = Parser::of_text(&format!("{color} {man}"));
            parser.men()?.into_iter().for_each(|(man, square)| composition.diagram.put(man, square));
            parser.finish()?;
        }
    }
    // Olive lists options and conditions together.
    for option in entries(&document["options"], "options")? {
        let mut parser = Parser::of_text(&option);
        if !parser.option(composition)? {
            let words = [composition.diagram.rules.take(), Some(parser.condition()?)];
            composition.diagram.rules = Some(Vec::from_iter(words.into_iter().flatten()).join(","));
        }
        parser.finish()?;
    }
    let twins = &document["twins"];
    if !twins.is_null() && !twins.is_object() {
        return Err("`twins` must map letters to commands".into());
    }
    for (letter, commands) in twins.as_object().into_iter().flatten() {
        composition.is_zero |= letter == "a";
        let (mut twin, mut parser) =
            (Twin::default(), Parser::of_text(&scalar(commands).unwrap_or_default()));
        if let Err(why) = parser.twin(&mut twin).and_then(|()| parser.finish()) {
            twin.changes.push(Change::Refusal(why));
        }
        composition.twins.push(twin);
    }
    Ok(())
}

/// The number of lines in `2`, or in a form such as `2.1.1.1`, which gives the branches at each ply.
fn intended(text: &str) -> Result<u64, String> {
    let mut branches =
        text.split('.').filter(|part| !part.is_empty()).map(|part| part.trim().parse::<u64>().ok());
    // A leading 0 stands for the move that is left out when White starts.
    let lines = branches
        .try_fold(1_u64, |lines, branches| lines.checked_mul(branches?.max(u64::from(text.contains('.')))));
    lines.ok_or_else(|| format!("`intended-solutions` must be a number or such as 2.1.1.1, not `{text}`"))
}
