//! Reading the diagrams of a LaTeX document. Everything outside them is passed over.

use super::men;
use super::text::{argument, command, parts, plain, uncommented};
use crate::formats::caption::FileLetters;
use crate::formats::popeye::Language;
use crate::formats::text::lines::{ReadLine, TakenLines};
use crate::problem::composition::{Composition, Credit};
use crate::problem::fen::parse_men;
use crate::problem::{InputError, SourceLine};

/// The environments that hold a problem. The last two have boards in three dimensions.
const ENVIRONMENTS: [&str; 4] = ["diagram", "figurine", "stereodiagram", "spacediagram"];

/// Commands for a board that is not the orthodox one.
const BOARDS: [&str; 9] = [
    "gridchess",
    "stdgrid",
    "gridlines",
    "verticalcylinder",
    "horizontalcylinder",
    "nofields",
    "nosquares",
    "magic",
    "fieldtext",
];

/// The parts of the origin in their order, each with the label that it is given.
const ORIGIN: [(&str, &str); 4] =
    [("source", ""), ("issue", "issue "), ("pages", "p. "), ("sourcenr", "no. ")];

/// The PDB gives its number for a problem in a comment.
const PDB_ID: &str = "% PDB-ID:";

pub fn opens_latex(text: &str) -> bool {
    text.strip_prefix('\\')
        .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_lowercase()) && rest.contains('{'))
}

/// Where the first `\begin` or `\end` of a problem starts and ends in a text, and the name of its environment.
fn boundary(tex: &str, side: &str) -> Option<(usize, usize, &'static str)> {
    tex.match_indices(side).find_map(|(start, _)| {
        let mut rest = &tex[start + side.len()..];
        let name = rest.trim_start().starts_with('{').then(|| argument(&mut rest))??;
        Some((start, tex.len() - rest.len(), *ENVIRONMENTS.iter().find(|it| **it == name)?))
    })
}

pub fn compositions(
    input: impl Iterator<Item = ReadLine>,
) -> impl Iterator<Item = Result<Composition, InputError>> {
    let (mut taken, mut language) = (TakenLines::new(input), Language::German);
    // The last line, and how much of it has been read, if a problem ended in it.
    let mut rest: Option<(SourceLine, usize)> = None;
    std::iter::from_fn(move || {
        let (mut open, mut body, mut lines) = (None, String::new(), Vec::new());
        loop {
            let Some((line, start)) = rest.take().or_else(|| Some((taken.pull()?.clone(), 0))) else {
                let unclosed = open.map(|_| InputError::new("the diagram is not closed").shown_in(&lines));
                return taken.split_off(usize::MAX).err().or(unclosed).map(Err);
            };
            let (mut tex, has_comment) = uncommented(&line.whole[start..]);
            let end_of_tex = start + tex.len();
            if open.is_none() {
                taken.split_off(usize::MAX).ok()?;
                if tex.contains("\\DefinePieces") {
                    language = if tex.replace(' ', "").contains("{KQR") {
                        Language::English
                    } else {
                        Language::German
                    };
                }
                let Some((_, end, name)) = boundary(tex, "\\begin") else { continue };
                (open, tex) = (Some(name), &tex[end..]);
            }
            lines.push(line.clone());
            match (boundary(tex, "\\end"), boundary(tex, "\\begin")) {
                (Some((start, end, _)), next) if next.is_none_or(|(next, ..)| next > start) => {
                    body += &tex[..start];
                    let id = lines
                        .iter()
                        .find_map(|line| Some(line.text().strip_prefix(PDB_ID)?.trim().to_string()));
                    let mut composition = Composition { id, lines, ..Composition::default() };
                    if let Err(why) = read(open?, &body, language, &mut composition) {
                        composition.diagram.refuse(why);
                    }
                    rest = Some((line.clone(), end_of_tex - tex.len() + end));
                    return Some(Ok(composition));
                }
                (_, Some((start, ..))) => {
                    rest = Some((line.clone(), end_of_tex - tex.len() + start));
                    return Some(Err(InputError::new("the diagram is not closed").shown_in(&lines)));
                }
                _ => body.extend([tex, if has_comment { "" } else { "\n" }]),
            }
        }
    })
}

/// Each command of a diagram with its argument, which is empty if it has none.
fn commands(mut tex: &str) -> Result<Vec<(&str, &str)>, InputError> {
    let mut commands = Vec::new();
    while let Some((_, rest)) = tex.split_once('\\') {
        tex = rest;
        let name = command(&mut tex);
        tex = tex.trim_start().trim_start_matches('*');
        tex = tex
            .strip_prefix('[')
            .and_then(|rest| rest.split_once(']'))
            .map_or(tex, |(_, rest)| rest.trim_start());
        let text = if tex.starts_with('{') { argument(&mut tex) } else { Some("") };
        commands.push((
            name,
            text.ok_or_else(|| InputError::new(format!("a brace of `\\{name}` is not closed")).about(name))?,
        ));
    }
    Ok(commands)
}

fn read(
    environment: &str,
    body: &str,
    language: Language,
    composition: &mut Composition,
) -> Result<(), InputError> {
    let commands = commands(body)?;
    let all = |names: &'static [&str]| {
        commands.iter().filter(|(name, _)| names.contains(name)).map(|(_, tex)| *tex)
    };
    // Outside the solution and the twins, the end of a line in the source is only a space.
    let rows = |tex: &str| plain(&tex.replace('\n', " "));
    let row = |tex: &str| rows(tex).replace('\n', ", ");
    let last = |name: &str| {
        commands
            .iter()
            .rfind(|(other, _)| *other == name)
            .map(|(_, tex)| row(tex))
            .filter(|it| !it.is_empty())
    };

    composition.id = last("specialdiagnum").or(composition.id.take());
    composition.solution =
        Some(Vec::from_iter(all(&["solution", "sol"]).map(plain)).join("\n")).filter(|it| !it.is_empty());
    let date = Vec::from_iter(
        ["year", "month", "day"].into_iter().map_while(last).map(|part| format!("{part:0>2}")),
    );
    let origin = ORIGIN.into_iter().filter_map(|(name, label)| Some(format!("{label}{}", last(name)?)));
    let origin = Vec::from_iter(origin.chain((!date.is_empty()).then(|| date.join("-")))).join(", ");
    let credits = [
        (Credit::Author, all(&["author"]).flat_map(|names| parts(names, ';')).map(author).collect()),
        (Credit::Origin, vec![origin]),
        (Credit::Award, Vec::from_iter(all(&["award", "tournament", "tourn"]).map(row))),
        (Credit::Title, all(&["dedication", "dedic"]).map(row).collect()),
        (
            Credit::Remark,
            all(&["comment"]).flat_map(|tex| Vec::from_iter(rows(tex).lines().map(String::from))).collect(),
        ),
    ];
    for (kind, texts) in credits {
        composition
            .credits
            .extend(texts.into_iter().filter(|text| !text.is_empty()).map(|text| (kind, text)));
    }
    let others = ["themes", "judgement", "city", "version", "after", "correction", "fidealbum"];
    composition.unread.extend(others.into_iter().filter(|name| last(name).is_some()).map(String::from));

    let size = body
        .trim_start()
        .strip_prefix('[')
        .and_then(|rest| rest.split(']').next())
        .filter(|size| *size != "8x8");
    let board = size.or(ENVIRONMENTS[2..].contains(&environment).then_some(environment));
    if let Some(name) = board.or(commands.iter().map(|(name, _)| *name).find(|name| BOARDS.contains(name))) {
        return Err(InputError::new(format!("a board with `{name}` is not supported")).about(name));
    }
    let entries = Vec::from_iter(
        all(&["pieces"]).flat_map(|tex| tex.split([',', ' ', '\t', '\n'])).filter(|it| !it.is_empty()),
    );
    let language =
        if entries.iter().any(|entry| entry.starts_with("bK")) { Language::English } else { language };
    match (&entries[..], last("fen")) {
        ([], None) => return Err("the diagram has no `\\pieces`".into()),
        ([], Some(board)) => {
            composition.diagram.men = parse_men(&board).map_err(|why| why.under("bad FEN"))?
        }
        _ => entries.iter().try_for_each(|entry| men::read(entry, language, composition))?,
    }

    let lettering = if language == Language::German { FileLetters::German } else { FileLetters::Fen };
    all(&["stipulation", "stip"]).for_each(|tex| composition.add_caption(&rows(tex), lettering));
    all(&["condition", "cond"]).for_each(|tex| composition.add_conditions(&plain(tex), lettering));
    all(&["twins"]).for_each(|tex| composition.add_twins(&rows(tex), lettering));
    for tex in all(&["remark", "rem", "piecedefs"]) {
        for remark in rows(tex).lines().flat_map(|row| row.split("; ")) {
            // Beside fairy men a remark is their legend, and no condition.
            let is_legend = composition.diagram.fairy_men().next().is_some() && remark.contains('=');
            if is_legend || !composition.add_remark(remark, lettering) {
                let why =
                    format!("the remark `{remark}` is taken for a comment, and does not change the problem");
                composition.notices.extend((!is_legend).then(|| InputError::notice(why).about(remark)));
                composition.printed_remarks.push(remark.into());
            }
        }
    }
    Ok(())
}

/// A name as it is given, `Surname, Given`, unless the comma was only put there for the package.
fn author(tex: &str) -> String {
    plain(&tex.replace('\n', " ")).replace('\n', " ").trim_end_matches(',').into()
}
