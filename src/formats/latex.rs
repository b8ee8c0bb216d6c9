//! Compositions in the `diagram` environment of LaTeX's `chess-problem-diagrams` package.

use super::popeye::Language::{English, German};
use super::text::typography::flat;
use crate::board::Bitboard;
use crate::problem::Fields;
use crate::problem::composition::{Composition, Credit, Switch};

/// What goes before a file's problems, between two, and after them. `\putsol` prints the solutions.
pub const FRAME: [&str; 3] = [
    "\\documentclass{article}\n\\usepackage[T1]{fontenc}\n\\usepackage{diagram}\n\\begin{document}\n",
    "\\hfill\n",
    "\n\\putsol\n\\end{document}\n",
];

/// One row of text, with nothing in it that TeX would take for a command.
fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '"' => "\\textquotedbl{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '‡' | '≠' => "\\#".into(),
        '→' => "$\\rightarrow$".into(),
        letter => letter.into(),
    };
    flat(text).chars().map(escape).collect()
}

/// The package wants the surname first, and parts names at semicolons and commas.
fn author(name: &str) -> String {
    let name = escaped(name).replace(';', "{;}");
    match (name.split_once(','), name.rsplit_once(' ')) {
        (Some((surname, rest)), _) => format!("{surname},{}", rest.replace(',', "{,}")),
        (None, Some((given, surname))) => format!("{surname}, {given}"),
        (None, None) => name,
    }
}

/// Each twin's letter and changes, in signs.
fn twins(composition: &Composition) -> Vec<String> {
    let versions = composition.versions(&Fields::default());
    let headings =
        versions.iter().filter(|version| version.twin.is_some()).map(|it| English.twin_heading(it));
    let arrows = [("<-->", "$\\leftrightarrow$"), ("-->", "$\\rightarrow$"), ("==>", "$\\Rightarrow$")];
    let with_arrows = |row: String| {
        arrows.iter().fold(escaped(&row), |row, (sign, arrow)| row.replace(&escaped(sign), arrow))
    };
    composition.is_zero.then(|| "Zeroposition".into()).into_iter().chain(headings.map(with_arrows)).collect()
}

/// What a solver must be told besides the stipulation.
fn remarks(composition: &Composition) -> Vec<String> {
    let squares = |lead: &str, squares: Bitboard| {
        let names = Vec::from_iter(squares.into_iter().map(|square| square.to_string()));
        squares.any().then(|| format!("{lead} {}", names.join(", ")))
    };
    let count = composition.intended.as_deref().filter(|&text| text != "1");
    let facts = [
        count.map(|text| if text.contains('.') { text.into() } else { format!("{text} solutions") }),
        composition.has(Switch::Duplex).then(|| "Duplex".into()),
        composition.has(Switch::HalfDuplex).then(|| "Colours reversed".into()),
        squares("No castling with", composition.no_castling),
        squares("En passant on", composition.passed),
    ];
    facts
        .into_iter()
        .flatten()
        .chain(composition.credited(Credit::Remark).map(Into::into))
        .map(|it| escaped(&it))
        .collect()
}

/// One problem, with this stipulation.
pub fn write(composition: &Composition, stipulation: &str) -> String {
    let credits = |kind| Vec::from_iter(composition.credited(kind).map(escaped)).join(", ");
    // The package has German letters, and `s` for Black.
    let men = composition.diagram.men.iter();
    let men = men
        .map(|(square, man)| format!("{}{}{square}", man.color.fold_wb('w', 's'), German.letter(man.role)));
    let solution =
        composition.solution.iter().flat_map(|text| text.lines()).map(escaped).filter(|row| !row.is_empty());
    let rows = |rows: Vec<String>| rows.join("\\newline\n    ");
    let commands = [
        ("specialdiagnum", composition.id.as_deref().map(escaped).unwrap_or_default()),
        ("author", Vec::from_iter(composition.credited(Credit::Author).map(author)).join("; ")),
        ("source", credits(Credit::Origin)),
        ("award", credits(Credit::Award)),
        ("dedication", credits(Credit::Title)),
        ("pieces", Vec::from_iter(men).join(", ")),
        ("stipulation", escaped(stipulation) + if composition.has(Switch::SetPlay) { "*" } else { "" }),
        ("condition", composition.diagram.rules.as_deref().map(escaped).unwrap_or_default()),
        ("twins", rows(twins(composition))),
        ("remark", rows(remarks(composition))),
        ("solution", rows(solution.collect())),
    ];
    let given = commands.into_iter().filter(|(_, text)| !text.is_empty());
    let commands = String::from_iter(given.map(|(command, text)| format!("  \\{command}{{{text}}}%\n")));
    format!("\\begin{{diagram}}%\n{commands}\\end{{diagram}}%\n")
}
