//! Compositions as a document that is ready to print.

use super::men::{self, figure};
use super::text::escaped;
use crate::board::{Piece, Square};
use crate::formats::popeye::{Language::German, writer};
use crate::problem::InputError;
use crate::problem::composition::{Composition, Credit, Switch};
use crate::problem::fairy::Fairy;
use crate::problem::twin::{Change, Diagram, Twin};

/// What goes before a file's problems, between two, and after them. `\putsol` prints the solutions.
pub const FRAME: [&str; 3] =
    [include_str!("preamble.tex"), "\\hfill\n", "\\hfill\\mbox{}\n\n\\bigskip\n\\putsol\n\\end{document}\n"];

/// The package wants `Surname, Given`, and parts names at semicolons and commas.
fn author(name: &str) -> String {
    let part = |text: &str| escaped(text).replace(';', "{;}").replace(',', "{,}");
    match (name.split_once(','), name.rsplit_once(' ')) {
        (Some((surname, given)), _) | (None, Some((given, surname))) => {
            format!("{}, {}", part(surname), part(given))
        }
        (None, None) => format!("{}, {{}}", part(name)),
    }
}

/// A twin's changes in figures and signs, as they are made on `setting`.
fn changes(twin: &Twin, mut setting: Diagram) -> String {
    if let Some(words) = &twin.words {
        return escaped(words.strip_prefix("Condition ").unwrap_or(words));
    }
    let named = |man: Piece, square: Square| format!("\\{} {square}", figure(man));
    let mut signs = Vec::new();
    for change in &twin.changes {
        let on = |square| setting.men.piece_at(square).map_or(square.to_string(), |man| named(man, square));
        signs.push(match *change {
            Change::Move(from, to) => format!("{}\\ra {to}", on(from)),
            Change::Exchange(a, b) => format!("{}\\lra {}", on(a), on(b)),
            Change::Remove(square) => format!("--{}", on(square)),
            Change::Add(man, square) if setting.men.piece_at(square).is_some() => named(man, square),
            Change::Add(man, square) => format!("+{}", named(man, square)),
            // The figures of a substitution stand for both colours, but are read back as White's.
            Change::Substitute(old, new) if setting.men.of(crate::board::Color::Black, old).is_empty() => {
                format!("\\w{}\\further\\w{}", German.letter(old), German.letter(new))
            }
            Change::Rotate((angle, _)) => format!("rotate {angle}\\textdegree{{}}"),
            Change::Mirror((axis, _)) => format!("mirror {}", axis.replace("<-->", "\\lra ")),
            Change::Shift(from, to) => format!("shift {from}\\ra {to}"),
            Change::Stipulation(ref text) => escaped(text),
            Change::Rules(ref words) => escaped(&writer::rule_words(words)),
            _ => escaped(&writer::twin(&Twin { changes: vec![change.clone()], ..Twin::default() })),
        });
        _ = setting.change(change);
    }
    signs.join(", ")
}

fn twins(composition: &Composition) -> Vec<String> {
    let settings = Vec::from_iter(composition.settings());
    let letters = composition.letters().into_iter().skip(usize::from(!composition.is_zero));
    let twins = composition.twins.iter().zip(letters).enumerate().map(|(place, (twin, letter))| {
        let (plus, before) = if twin.is_continued { ("+", place) } else { ("", 0) };
        format!("{plus}{letter}) {}", changes(twin, settings[before].clone()))
    });
    composition.is_zero.then(|| "Zeroposition".into()).into_iter().chain(twins).collect()
}

/// What a solver must be told besides the stipulation, the conditions and the twins.
fn remarks(composition: &Composition) -> Vec<String> {
    let count = composition.intended.as_deref().filter(|&text| text != "1");
    let count = count.map(|text| if text.contains('.') { text.into() } else { format!("{text} solutions") });
    let shown = [Switch::Duplex, Switch::HalfDuplex, Switch::PostKeyPlay];
    let mut task = Composition {
        no_castling: composition.no_castling,
        passed: composition.passed,
        ..Default::default()
    };
    task.switches.extend(composition.switches.iter().filter(|(switch, _)| shown.contains(switch)));
    let remarks =
        count.into_iter().chain(writer::options(&task)).chain(composition.printed_remarks.iter().cloned());
    remarks.map(|text| escaped(&text)).collect()
}

/// A row of a solution, with the sign for a capture.
fn play(row: &str) -> String {
    let letters = Vec::from_iter(escaped(row).chars());
    let takes = |place: usize| {
        let after_man =
            |it: &char| it.is_uppercase() || it.is_ascii_digit() || ('a'..='h').contains(it) || *it == '}';
        matches!(letters[place..], ['x' | '*', 'a'..='h', '1'..='8', ..])
            && letters[..place].last().is_some_and(after_man)
    };
    let sign =
        |(place, letter): (usize, &char)| if takes(place) { "\\x ".into() } else { letter.to_string() };
    letters.iter().enumerate().map(sign).collect()
}

/// One problem, with this stipulation.
pub fn write(composition: &Composition, stipulation: &str) -> Result<String, InputError> {
    let credits = |kind| Vec::from_iter(composition.credited(kind).map(escaped)).join(", ");
    let (diagram, (men, legend)) = (&composition.diagram, men::write(composition)?);
    let fairy = diagram.fairy.iter().filter_map(|fairy| match fairy {
        Fairy::Condition(words) | Fairy::Option(words) => Some(words.clone()),
        Fairy::Man(_) => None,
    });
    let conditions = diagram.rules.iter().map(|words| writer::rule_words(words)).chain(fairy);
    // YACPDB keeps a solution in quotes.
    let solution = composition.solution.as_deref().unwrap_or_default().trim();
    let solution = solution.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(solution);
    let rows = |rows: Vec<String>| rows.join("\\newline\n    ");
    // The package parts these lists at semicolons, and gives each entry its place under the board.
    let list = |entries: Vec<String>| {
        Vec::from_iter(entries.iter().map(|entry| entry.replace(';', "{;}"))).join("; ")
    };
    // The package expands the name when it saves the solution, which commands in it do not survive.
    let id = composition.id.as_deref().map(escaped).unwrap_or_default();
    let commands = [
        ("specialdiagnum", if id.contains('\\') { format!("\\unexpanded{{{id}}}") } else { id }),
        ("author", Vec::from_iter(composition.credited(Credit::Author).map(author)).join("; ")),
        ("source", credits(Credit::Origin)),
        ("award", credits(Credit::Award)),
        ("dedication", credits(Credit::Title)),
        ("pieces", men.join(", ")),
        ("stipulation", escaped(stipulation) + if composition.has(Switch::SetPlay) { "*" } else { "" }),
        ("condition", list(conditions.map(|words| escaped(&words)).collect())),
        ("twins", list(twins(composition))),
        ("remark", list([remarks(composition), legend].concat())),
        ("Co", if composition.is_tested { "+" } else { "" }.into()),
        ("solution", rows(solution.lines().map(play).filter(|row| !row.is_empty()).collect())),
        ("comment", rows(composition.credited(Credit::Remark).map(escaped).collect())),
    ];
    let given = commands.into_iter().filter(|(_, text)| !text.is_empty());
    let commands = String::from_iter(given.map(|(command, text)| format!("  \\{command}{{{text}}}%\n")));
    Ok(format!("\\begin{{diagram}}%\n{commands}\\end{{diagram}}%\n"))
}
