//! A problem as one line of EPD: a FEN, then operations such as `stip h#2;`.

use crate::board::{Bitboard, Color};
use crate::formats::text::typography::{DOUBLE_QUOTES, flat};
use crate::problem::fen::{is_number, parse_men, rooks_at_home, write_board};
use crate::problem::{Fields, InputError};
use crate::rules::suggestion;

/// Standard EPD operations that say nothing about what is to be solved. Any other unknown operation is
/// refused, since to skip a misspelt `rules` would be to solve another problem.
const COMMENTARY: [&str; 18] = [
    "acd", "acm", "acn", "acs", "am", "bm", "ce", "dm", "eco", "fmvn", "hmvc", "nic", "pm", "pv", "rc", "sm",
    "tcgs", "ts",
];

fn is_commentary(name: &str) -> bool {
    COMMENTARY.contains(&name) || name.strip_prefix(['c', 'v']).is_some_and(is_number)
}

/// Fills in `fields`, as far as the line can be read.
pub fn parse(line: &str, fields: &mut Fields) -> Result<(), InputError> {
    let (fen, mut rest) = line.split_at(end_of_fen(line));
    fields.fen = Some(fen.trim_end_matches([';', ' ', '\t']).into());
    let mut mate = None;
    loop {
        rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
        if rest.is_empty() {
            break;
        }
        let (name, after) =
            rest.split_at(rest.find(|c: char| c == ';' || c.is_whitespace()).unwrap_or(rest.len()));
        let lower = name.to_ascii_lowercase();
        let operand = operand(after.trim_start(), lower == "solution");
        // Suites of mates follow theirs with remarks in any form.
        if mate.is_some() && (operand.is_err() || fields.named(&lower).is_none() && lower != "fmvn") {
            rest = operand.map_or(after.split_once(';').unwrap_or_default().1, |(_, rest)| rest);
            fields.ignored.push(lower);
            continue;
        }
        let (value, fault);
        fault = |why: String| InputError::new(why).about(name);
        (value, rest) = operand.map_err(|why| fault(format!("the operation `{name}` {why}")))?;
        match fields.named(&lower) {
            Some(Some(_)) => return Err(fault(format!("the operation `{name}` is given twice"))),
            Some(field) => *field = Some(value),
            None if lower == "dm" || lower == "bm" && value.starts_with('#') => {
                mate = Some(direct_mate(&value).map_err(fault)?)
            }
            None if lower == "fmvn" => {
                fields.fen = Some(with_move_number(fen.trim_end_matches(';'), &value).map_err(fault)?)
            }
            None if is_commentary(&lower) => fields.ignored.push(lower),
            None => {
                let (hint, names) = (suggestion(name, Fields::NAMES), Fields::NAMES.join(", "));
                return Err(fault(format!("unknown operation `{name}`{hint}: the operations are {names}")));
            }
        }
    }
    match [&fields.stip, &fields.series, &fields.hm, &fields.rules] {
        [None, None, None, None] => fields.stip = mate,
        _ => fields.ignored.extend(mate.map(|_| "dm".into())),
    }
    Ok(())
}

/// The stipulation of `dm 3` or `bm #3`.
fn direct_mate(value: &str) -> Result<String, String> {
    match value.trim_start_matches(['#', '+', ' ']).split([' ', '\t', ',']).next().unwrap_or_default() {
        moves if is_number(moves) => Ok(format!("#{moves}")),
        moves if moves.starts_with('-') => {
            Err(format!("`{value}` says that the side to move is mated, and has no key"))
        }
        _ => Err(format!("the moves of a mate must be a whole number, not `{value}`")),
    }
}

/// The FEN with this for its sixth field.
fn with_move_number(fen: &str, number: &str) -> Result<String, String> {
    if !is_number(number) {
        return Err(format!("`fmvn` must be a whole number, not `{number}`"));
    }
    Ok(match Vec::from_iter(fen.split_whitespace())[..] {
        // The form `BOARD w 7` is for games that have no use for it.
        [_, _, series] if is_number(series) => fen.into(),
        [board, side] => {
            let men = parse_men(board).map_err(|why| format!("bad FEN: {why}"))?;
            let usual = write_board(&men, Color::White, rooks_at_home(&men), Bitboard::EMPTY);
            format!("{board} {side} {} 0 {number}", usual.splitn(3, ' ').last().unwrap_or_default())
        }
        [_, _, _] => format!("{fen} - 0 {number}"),
        [_, _, _, _] => format!("{fen} 0 {number}"),
        [_, _, _, _, _] => format!("{fen} {number}"),
        [_, _, _, _, _, own] if own != number => {
            return Err(format!("the position says move {own}, but `fmvn` says {number}"));
        }
        [_] => return Err("`fmvn` needs the side to move".into()),
        _ => fen.into(),
    })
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
        let is_name = word.len() > 3
            && word.chars().all(|c| c.is_alphabetic() && !"KQkq".contains(c))
            && !word.chars().all(|c| "HAha".contains(c));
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
