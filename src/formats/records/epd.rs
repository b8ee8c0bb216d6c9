//! A problem as one line of EPD: a FEN, then operations such as `stip h#2;`.

use super::cells::field_name;
use crate::board::{Bitboard, Color};
use crate::formats::text::typography::{DOUBLE_QUOTES, flat};
use crate::problem::fen::{is_number, parse_men, rooks_at_home, write_board};
use crate::problem::{Fields, InputError};
use crate::rules::suggestion;

/// The standard's operations that say nothing about what is to be solved, and `acm` and `ts` of common use. Any other
/// unknown operation is refused, since to skip a misspelt `rules` would be to solve another problem.
const COMMENTARY: [&str; 29] = [
    "acd",
    "acm",
    "acn",
    "acs",
    "am",
    "bm",
    "cc",
    "ce",
    "draw_accept",
    "draw_claim",
    "draw_offer",
    "draw_reject",
    "eco",
    "nic",
    "noop",
    "pm",
    "ptp",
    "pv",
    "rc",
    "refcom",
    "refreq",
    "resign",
    "sm",
    "sv",
    "tcgs",
    "tcri",
    "tcsi",
    "ts",
    "dm",
];

/// The operations for the fifth and the sixth field of a FEN.
const COUNTERS: [&str; 2] = ["hmvc", "fmvn"];

/// The most semicolons that are looked at for the end of a comment.
const MOST_SEMICOLONS: usize = 100;

fn is_commentary(name: &str) -> bool {
    COMMENTARY.contains(&name) || name.strip_prefix(['c', 'v']).is_some_and(is_number)
}

/// Fills in `fields`, as far as the line can be read.
pub fn parse(line: &str, fields: &mut Fields) -> Result<(), InputError> {
    let (fen, mut rest) = line.split_at(end_of_fen(line));
    let fen = fen.trim_end_matches([';', ' ', '\t']);
    fields.fen = Some(fen.into());
    let (mut mate, mut counters, mut seen) = (None, [None, None], Vec::new());
    loop {
        rest = rest.trim_start_matches(|c: char| c == ';' || c.is_whitespace());
        if rest.is_empty() {
            break;
        }
        let (name, after) =
            rest.split_at(rest.find(|c: char| c == ';' || c.is_whitespace()).unwrap_or(rest.len()));
        let (lower, field) = (name.to_ascii_lowercase(), field_name(name));
        let fault = |why: String| InputError::new(why).about(name);
        let operand = operand(after.trim_start(), lower == "solution");
        let value = || {
            operand
                .clone()
                .map(|(value, _)| value)
                .map_err(|why| fault(format!("the operation `{name}` {why}")))
        };
        rest = operand.as_ref().map_or_else(|_| after_operands(after), |(_, rest)| rest);
        if let Some(place) = COUNTERS.iter().position(|counter| *counter == lower) {
            counters[place] = Some(value()?);
        } else if seen.contains(&field) {
            return Err(fault(format!("the operation `{name}` is given twice")));
        } else if Fields::is_name(&field) && field != "fen" && (operand.is_ok() || mate.is_none()) {
            fields.set(&field, &value()?)?;
            seen.push(field);
        } else if mate.is_none() && (lower == "dm" || lower == "bm" && after.trim_start().starts_with('#')) {
            mate = Some(direct_mate(&value()?).map_err(fault)?);
        } else if is_commentary(&lower) {
            fields.ignored.push(lower);
        } else if !fields.add_other(name, &value().unwrap_or(name.into()))? {
            // Suites of mates follow theirs with remarks in any form.
            if mate.is_none() && !fields.clone().add_other(name, name)? {
                let (hint, names) = (suggestion(name, Fields::NAMES), Fields::NAMES.join(", "));
                return Err(fault(format!(
                    "unknown operation `{name}`{hint}: the operations are {names}, conditions and twins"
                )));
            }
            fields.ignored.push(lower);
        }
    }
    if counters.iter().any(Option::is_some) {
        fields.fen = Some(with_counters(fen, counters)?);
    }
    match (&fields.stip, fields.series, fields.hm, &fields.rules) {
        (None, None, None, None) => fields.stip = mate,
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

/// The text after the semicolon that ends an operation with any number of operands.
fn after_operands(text: &str) -> &str {
    let is_outside_quotes = |&(end, _): &(usize, _)| text[..end].matches('"').count().is_multiple_of(2);
    let mut ends = text.match_indices(';').take(MOST_SEMICOLONS);
    ends.clone().find(is_outside_quotes).or(ends.next()).map_or("", |(end, _)| &text[end..])
}

/// The FEN with the values of `hmvc` and `fmvn` for its last two fields.
fn with_counters(fen: &str, counters: [Option<String>; 2]) -> Result<String, InputError> {
    let mut parts = Vec::from_iter(fen.split_whitespace().map(String::from));
    match &parts[..] {
        // The form `BOARD w 7` is for games that have no use for them.
        [_, _, series] if is_number(series) => return Ok(fen.into()),
        [board, _] => {
            let men = parse_men(board).map_err(|why| why.under("bad FEN"))?;
            let usual = write_board(&men, Color::White, rooks_at_home(&men), Bitboard::EMPTY);
            parts.extend(usual.split(' ').skip(2).map(String::from));
        }
        [_, _, _] => parts.push("-".into()),
        [_] => return Err("`hmvc` and `fmvn` need the side to move".into()),
        _ => {}
    }
    for (((place, name), usual), counter) in (4..).zip(COUNTERS).zip(["0", "1"]).zip(counters) {
        let why = match (parts.get(place), counter) {
            (_, Some(counter)) if !is_number(&counter) => {
                format!("`{name}` must be a whole number, not `{counter}`")
            }
            (Some(own), Some(counter)) if *own != counter => {
                format!(
                    "the position says {} {own}, but `{name}` says {counter}",
                    ["clock", "move"][place - 4]
                )
            }
            (own, counter) => {
                parts.extend(own.is_none().then(|| counter.unwrap_or(usual.into())));
                continue;
            }
        };
        return Err(InputError::new(why).about(name));
    }
    Ok(parts.join(" "))
}

/// The line that [`parse`] reads. The FEN must have four fields or more, and the last two become operations.
pub fn write(fields: &Fields) -> String {
    let operation = |(name, text): (&str, String)| {
        let is_word =
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "#=-+.,".contains(c));
        match name {
            "fen" => {
                let parts = Vec::from_iter(text.split_whitespace());
                let counters = COUNTERS
                    .iter()
                    .zip(parts.iter().skip(4))
                    .map(|(name, number)| format!(" {name} {number};"));
                parts[..parts.len().min(4)].join(" ") + &String::from_iter(counters)
            }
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
        Fields::is_name(&lower) || is_name || COMMENTARY.contains(&lower.as_str())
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
        let (value, rest) = text.split_at(text.len() - after_operands(text).len());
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
    match text
        .split(';')
        .next()
        .filter(|value| is_curly && value.matches(DOUBLE_QUOTES).count().is_multiple_of(2))
    {
        Some(value) => Ok((value.trim_end().into(), &text[value.len()..])),
        None => Err("has no closing quote"),
    }
}
