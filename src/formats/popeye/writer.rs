//! Compositions as Popeye's input, in English. Olive's men, options and twins are in the same words.

use super::Language::English;
use super::words::{COLORS, COMMANDS, Directive, OPTIONS, TWINNINGS, Twinning};
use crate::board::{Color, Men, Piece, Role, Square};
use crate::formats::text::typography::flat;
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::twin::{Change, Twin};

/// Popeye's lines have 255 bytes at most, and this leaves room for the command.
const LONGEST_TEXT: usize = 230;

/// Popeye has no command for these, so each goes in remarks that open with its label.
const NOTES: [&str; 3] = ["id:", "solutions:", "solution:"];

/// The field that a remark is for, if it is a note, and its text.
pub fn note_of<'a>(
    remark: &'a str,
    composition: &'a mut Composition,
) -> Option<(&'a mut Option<String>, &'a str)> {
    let Composition { id, intended, solution, .. } = composition;
    let remark = remark.strip_prefix("seriatim ")?;
    let mut notes = NOTES.into_iter().zip([id, intended, solution]);
    notes.find_map(|(label, field)| Some((field, remark.strip_prefix(label)?.trim())))
}

/// What goes before a file's problems, between two, and after them.
pub const FRAME: [&str; 3] = ["BeginProblem\n", "NextProblem\n", "EndProblem\n"];

/// One problem, a command to a line.
pub fn problem(composition: &Composition) -> String {
    let Composition { id, intended, solution, credits, .. } = composition;
    let texts = |kind, lead: &str, text: &str| {
        let command = English.word(COMMANDS, Directive::Text(kind));
        let rows =
            if kind == Credit::Remark { Vec::from_iter(text.lines().map(flat)) } else { vec![flat(text)] };
        let rows = rows.iter().flat_map(|row| wrap(row));
        Vec::from_iter(rows.map(|row| format!("{command} {lead}{row}").trim_end().to_string()))
    };
    let mut lines = Vec::from_iter(credits.iter().flat_map(|(kind, text)| texts(*kind, "", text)));
    for (label, note) in NOTES.into_iter().zip([id, intended, solution]) {
        lines.extend(note.iter().flat_map(|note| texts(Credit::Remark, &format!("seriatim {label} "), note)));
    }
    lines.extend(commands(composition));
    lines.join("\n") + "\n"
}

/// Cuts a text at spaces into lines that Popeye can read.
fn wrap(mut text: &str) -> Vec<&str> {
    let mut rows = Vec::new();
    while text.len() > LONGEST_TEXT {
        let most = text.floor_char_boundary(LONGEST_TEXT);
        let (row, rest) = text.split_at(text[..most].rfind(' ').filter(|&end| end > 0).unwrap_or(most));
        rows.push(row);
        text = rest.trim_start();
    }
    rows.push(text);
    rows
}

/// Whether [`problem`] keeps a credit on one line.
pub fn holds(text: &str) -> bool {
    text.len() <= LONGEST_TEXT
}

/// All that says what is to be solved.
pub fn commands(composition: &Composition) -> Vec<String> {
    let (diagram, options) = (&composition.diagram, options(composition));
    let sides = Color::ALL.map(|color| (English.word(COLORS, Some(color)), men(&diagram.men, color)));
    let sides = sides.iter().filter(|(_, men)| !men.is_empty());
    let mut lines = Vec::from_iter(sides.map(|(color, men)| format!("Pieces {color} {}", men.join(" "))));
    lines.extend(diagram.stipulation.iter().map(|text| format!("Stipulation {text}")));
    lines.extend(diagram.rules.iter().map(|words| format!("Condition {}", words.replace(',', " "))));
    lines.extend((!options.is_empty()).then(|| format!("Option {}", options.join(" "))));
    for (index, changes) in composition.twins.iter().map(twin).enumerate() {
        let command = if index == 0 && composition.is_zero { Directive::Zero } else { Directive::Twin };
        lines.push(format!("{} {changes}", English.word(COMMANDS, command)));
    }
    lines
}

pub fn man(man: Piece, square: Square) -> String {
    format!("{}{square}", English.letter(man.role))
}

/// One colour's men, from the king down.
pub fn men(men: &Men, color: Color) -> Vec<String> {
    let of_role = |role: Role| men.of(color, role).into_iter().map(move |square| man(role.of(color), square));
    Role::ALL.into_iter().rev().flat_map(of_role).collect()
}

pub fn options(composition: &Composition) -> Vec<String> {
    let option = |switch, value: Option<String>| {
        format!("{} {}", English.word(OPTIONS, switch), value.unwrap_or_default()).trim_end().to_string()
    };
    let switches =
        composition.switches.iter().map(|&(switch, value)| option(switch, value.map(|it| it.to_string())));
    let moved = String::from_iter(composition.no_castling.into_iter().map(|square| square.to_string()));
    let moved = (!moved.is_empty()).then(|| option(Switch::NoCastling, Some(moved)));
    // Popeye wants all three squares of each double step.
    let step = |passed: Square| {
        let forward = if passed < Square::A4 { 8 } else { -8 };
        let squares = [-forward, 0, forward].into_iter().filter_map(|offset| passed.offset(offset));
        option(Switch::EnPassant, Some(squares.map(|square| square.to_string()).collect()))
    };
    let restrictions = (0..).zip(composition.restrictions.numbers()).filter(|(_, numbers)| numbers.is_some());
    let restrictions = restrictions.map(|(place, numbers)| option(Switch::Restriction(place), numbers));
    switches.chain(restrictions).chain(moved).chain(composition.passed.into_iter().map(step)).collect()
}

/// A twin's commands.
pub fn twin(twin: &Twin) -> String {
    let change = |change: &Change| {
        let (twinning, arguments) = match change {
            Change::Move(from, to) => (Twinning::Move, format!("{from} {to}")),
            Change::Exchange(a, b) => (Twinning::Exchange, format!("{a} {b}")),
            Change::Remove(square) => (Twinning::Remove, square.to_string()),
            Change::Add(piece, square) => {
                (Twinning::Add, format!("{} {}", piece.color, man(*piece, *square)))
            }
            Change::Substitute(old, new) => {
                (Twinning::Substitute, format!("{} {}", English.letter(*old), English.letter(*new)))
            }
            Change::Rotate((name, _)) => (Twinning::Rotate, name.to_string()),
            Change::Mirror((name, _)) => (Twinning::Mirror, name.to_string()),
            Change::Shift(from, to) => (Twinning::Shift, format!("{from} {to}")),
            Change::SwapColors => (Twinning::Polish, String::new()),
            Change::Stipulation(text) => (Twinning::Stipulation, text.clone()),
            Change::Rules(words) => (Twinning::Condition, words.replace(',', " ")),
            Change::Refusal(_) => return None,
        };
        Some(format!("{} {arguments}", English.word(TWINNINGS, twinning)).trim_end().to_string())
    };
    let continued = twin.is_continued.then(|| English.word(TWINNINGS, Twinning::Continued).to_string());
    Vec::from_iter(continued.into_iter().chain(twin.changes.iter().filter_map(change))).join(" ")
}
