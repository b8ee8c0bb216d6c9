//! A problem as one line of EPD: a FEN, then operations such as `stip h#2;`.

use super::typography::{DOUBLE_QUOTES, flat};
use crate::problem::Fields;
use crate::problem::fen::is_number;
use crate::rules::suggestion;

/// Standard EPD operations that say nothing about what is to be solved. Any other unknown operation is
/// refused, since to skip a misspelt `rules` would be to solve another problem.
const COMMENTARY: [&str; 12] =
    ["acd", "acn", "acs", "am", "bm", "ce", "eco", "fmvn", "hmvc", "pm", "pv", "sm"];

fn is_commentary(name: &str) -> bool {
    COMMENTARY.contains(&name) || name.strip_prefix('c').is_some_and(is_number)
}

/// Fills in `fields`, as far as the line can be read.
pub fn parse(line: &str, fields: &mut Fields) -> Result<(), String> {
    let (fen, mut rest) = line.split_at(end_of_fen(line));
    fields.fen = Some(fen.trim_end_matches([';', ' ', '\t']).into());
    loop {
        rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
        if rest.is_empty() {
            return Ok(());
        }
        let (name, after) =
            rest.split_at(rest.find(|c: char| c == ';' || c.is_whitespace()).unwrap_or(rest.len()));
        let value;
        let lower = name.to_ascii_lowercase();
        (value, rest) = operand(after.trim_start(), lower == "solution")
            .map_err(|why| format!("the operation `{name}` {why}"))?;
        match fields.named(&lower) {
            Some(Some(_)) => return Err(format!("the operation `{name}` is given twice")),
            Some(field) => *field = Some(value),
            None if is_commentary(&lower) => fields.ignored.push(lower),
            None => {
                let (hint, names) = (suggestion(name, Fields::NAMES), Fields::NAMES.join(", "));
                return Err(format!("unknown operation `{name}`{hint}: the operations are {names}"));
            }
        }
    }
}

/// The line that [`parse`] reads. Its FEN is as it was given.
pub fn write(fields: &Fields) -> String {
    let operation = |(name, text): (&str, String)| {
        let is_word =
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "#=-+.,".contains(c));
        match name {
            "fen" => flat(&text),
            _ if is_word && !["id", "author", "source"].contains(&name) => format!("{name} {text};"),
            _ => {
                let text = text.replace('\\', "\\\\").replace('"', "\\\"");
                let text = if name == "solution" { text.replace('\n', "\\n") } else { text };
                format!("{name} \"{}\";", if text.contains(char::is_control) { flat(&text) } else { text })
            }
        }
    };
    Vec::from_iter(fields.given().into_iter().map(operation)).join(" ")
}

/// The FEN runs up to a semicolon, or to the first word that could be no field of one.
fn end_of_fen(line: &str) -> usize {
    let head = line.split(';').next().unwrap_or(line);
    let is_operation = |word: &str| {
        let lower = word.to_ascii_lowercase();
        let is_name = word.len() > 3 && word.chars().all(|c| c.is_alphabetic() && !"KQkq".contains(c));
        Fields::default().named(&lower).is_some() || is_name || COMMENTARY.contains(&lower.as_str())
    };
    let mut end = 0;
    for (index, word) in head.split_whitespace().enumerate() {
        if index > 0 && is_operation(word) || index > 3 && !is_number(word) {
            break;
        }
        end += head[end..].find(word).unwrap_or(0) + word.len();
    }
    end
}

/// An operation's value, and the text after it. Within quotes a backslash makes the next character plain,
/// but in a value of several lines `\n` ends one.
fn operand(text: &str, has_lines: bool) -> Result<(String, &str), &'static str> {
    // Curly quotes inside straight ones are part of the text.
    let is_curly = text.starts_with(DOUBLE_QUOTES);
    let Some(quoted) = text.strip_prefix(|c| c == '"' || DOUBLE_QUOTES.contains(&c)) else {
        let (value, rest) = text.split_once(';').unwrap_or((text, ""));
        return if value.trim().is_empty() {
            Err("has no value")
        } else {
            Ok((value.trim_end().into(), rest))
        };
    };
    let (mut value, mut chars) = (String::new(), quoted.chars());
    while let Some(c) = chars.next() {
        let rest = || chars.as_str().trim_start();
        let is_last = || rest().is_empty() || rest().starts_with(';');
        match c {
            '"' if !is_last() => return Err("needs a `;` after it"),
            c if c == '"' || is_curly && DOUBLE_QUOTES.contains(&c) && is_last() => {
                return Ok((value, rest()));
            }
            '\\' => value.extend(chars.next().map(|c| if c == 'n' && has_lines { '\n' } else { c })),
            c => value.push(c),
        }
    }
    // A title may open with a quoted word.
    match text.split(';').next().filter(|value| is_curly && value.matches(DOUBLE_QUOTES).count() % 2 == 0) {
        Some(value) => Ok((value.trim_end().into(), &text[value.len()..])),
        None => Err("has no closing quote"),
    }
}
