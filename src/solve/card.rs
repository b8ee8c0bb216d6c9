//! A diagram with its texts and lines, as a section of a page or as JSON for the board.

use std::io::{self, Write};

use serde::Serialize;

use super::{Solution, Variation};
use crate::formats::escape_html;
use crate::problem::Problem;
use crate::search::Part;

/// A diagram with its texts, and with lines to step through. The board gets it as JSON, and a page of `--html` as HTML.
#[derive(Debug, Default, Serialize)]
pub struct Card {
    #[serde(skip)]
    number: u64,
    #[serde(skip)]
    svg: String,
    fen: Option<String>,
    name: String,
    mark: String,
    /// The credits and the stipulation, which the board has no need of.
    #[serde(skip)]
    heading: Vec<String>,
    texts: Vec<String>,
    #[serde(rename = "lines")]
    rows: Vec<CardRow>,
    #[serde(skip)]
    critical: Option<LineId>,
    #[serde(skip)]
    is_hidden: bool,
}

#[derive(Debug, Serialize)]
struct CardRow {
    line: Solution,
    from: Option<LineId>,
    depth: usize,
    before: String,
    after: String,
}

/// A line of a card, which another can follow.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LineId(usize);

impl Card {
    /// The most lines that a card should be given.
    pub const MOST_LINES: usize = 200;

    /// `mark` is a word to stand out, and `texts` are paragraphs.
    pub fn new(number: u64, svg: &str, name: &str, mark: &str, texts: &[String]) -> Card {
        let (svg, name, mark, texts) = (svg.into(), name.into(), mark.into(), texts.into());
        Card { number, svg, name, mark, texts, ..Card::default() }
    }

    /// The card of a problem, with its diagram, credits and stipulation.
    pub fn of(number: u64, name: &str, problem: &Problem, mark: &str, texts: &[String]) -> Card {
        let credits = Vec::from_iter([problem.author(), problem.source()].into_iter().flatten()).join("; ");
        let heading = [credits, problem.to_string()].into_iter().filter(|text| !text.is_empty()).collect();
        Card {
            heading,
            fen: Some(problem.position().fen()),
            ..Card::new(number, &problem.svg(), name, mark, texts)
        }
    }

    /// Adds a line that is played from the diagram, or from the end of another. `[before, after]` stand beside it.
    pub fn line(&mut self, line: &Solution, from: Option<LineId>, depth: usize, beside: [&str; 2]) -> LineId {
        let [before, after] = beside.map(Into::into);
        self.rows.push(CardRow { line: line.clone(), from, depth, before, after });
        LineId(self.rows.len() - 1)
    }

    /// Adds a tree of play. A line that is on the card is added again only to head its play further down.
    pub fn play(&mut self, variations: &[Variation], from: Option<LineId>, depth: usize) {
        for (place, Variation { part, line, next, is_abridged, .. }) in variations.iter().enumerate() {
            let is_plain = matches!(part, Part::Win | Part::Defence);
            let is_dual = *is_abridged && *part == Part::Win && place > 0 && depth > 0;
            let label = if is_dual {
                "dual".into()
            } else if is_plain {
                String::new()
            } else {
                part.to_string()
            };
            let listed = self.rows.iter().rposition(|row| depth == 0 && row.depth == 0 && row.line == *line);
            let id = match listed {
                Some(place) if next.is_empty() || place + 1 == self.rows.len() => LineId(place),
                _ => self.line(line, from, depth, [&label, ""]),
            };
            self.play(next, Some(id), depth + 1);
        }
    }

    /// The card opens before this line, with the line as arrows.
    pub fn open_at(&mut self, line: LineId) {
        self.critical = Some(line);
    }

    /// Its lines show only when they are asked for.
    pub fn hidden(self) -> Card {
        Card { is_hidden: true, ..self }
    }

    /// Writes it as a section of a page.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        let Card { number, svg, critical, .. } = &self;
        let (name, mark) = (escape_html(&self.name), escape_html(&self.mark));
        let fen = self.fen.as_ref().map(|fen| format!(" data-fen=\"{fen}\"")).unwrap_or_default();
        let open = critical.map(|LineId(place)| format!(" data-open=\"{place}\"")).unwrap_or_default();
        write!(out, "<section id=\"p{number}\" tabindex=\"0\"{fen}{open}><figure>{svg}</figure>")?;
        write!(out, "<div><h2>{name} <b class=\"mark {mark}\">{mark}</b></h2>")?;
        self.heading
            .iter()
            .chain(&self.texts)
            .try_for_each(|text| write!(out, "<p>{}</p>", escape_html(text)))?;
        let [fold, unfold] =
            if self.is_hidden { ["<details><summary>Solution</summary>", "</details>"] } else { [""; 2] };
        writeln!(out, "{fold}<ol class=\"lines\">")?;
        self.rows.iter().try_for_each(|row| row.write(out))?;
        writeln!(out, "</ol>{unfold}</div></section>")
    }
}

impl CardRow {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut plies = self.line.uci().iter();
        let word = |word| match plies.next() {
            Some(ply) => format!("<span data-ply=\"{ply}\">{}</span>", escape_html(word)),
            None => escape_html(word),
        };
        let words = Vec::from_iter(self.line.text().split(' ').map(word)).join(" ");
        let from = self.from.map(|LineId(place)| format!(" data-from=\"{place}\"")).unwrap_or_default();
        let aside = |text: &String| {
            if text.is_empty() { String::new() } else { format!("<i>{}</i>", escape_html(text)) }
        };
        let [before, after] = [&self.before, &self.after].map(aside);
        writeln!(out, "<li{from} style=\"margin-left:{}em\">{before} {words} {after}</li>", self.depth)
    }
}
