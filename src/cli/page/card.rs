//! A diagram with its texts and lines, as a section of a page or as JSON for the board.

use std::io::{self, Write};

use serde_json::{Value, json};
use seriatim::{Part, Problem, Solution, Variation, escape_html};

use crate::cli::json;

pub struct Card {
    number: u64,
    svg: String,
    fen: Option<String>,
    name: String,
    mark: String,
    /// The credits and the stipulation, which the board has no need of.
    heading: Vec<String>,
    texts: Vec<String>,
    rows: Vec<Row>,
    critical: Option<LineId>,
    is_hidden: bool,
}

struct Row {
    line: Solution,
    from: Option<LineId>,
    depth: usize,
    beside: [String; 2],
}

/// A line of a card, which another can follow.
#[derive(Clone, Copy)]
pub struct LineId(usize);

impl Card {
    /// `mark` is a word to stand out, and `texts` are paragraphs.
    pub fn new(number: u64, svg: &str, name: &str, mark: &str, texts: &[String]) -> Card {
        let (svg, name, mark, texts) = (svg.into(), name.into(), mark.into(), texts.into());
        let (heading, rows) = (Vec::new(), Vec::new());
        Card { number, svg, fen: None, name, mark, heading, texts, rows, critical: None, is_hidden: false }
    }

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
        self.rows.push(Row { line: line.clone(), from, depth, beside: beside.map(Into::into) });
        LineId(self.rows.len() - 1)
    }

    /// Adds a tree of play. A line that is on the card is added again only to head its play further down.
    pub fn play(&mut self, variations: &[Variation], from: Option<LineId>, depth: usize) {
        for Variation { part, line, next, .. } in variations {
            let is_plain = matches!(part, Part::Win | Part::Defence);
            let label = if is_plain { String::new() } else { format!("{part:?}").to_lowercase() };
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

    /// The `Card` of `web/page/types.js`.
    pub fn to_json(&self) -> Value {
        let row = |Row { line, from, depth, beside: [before, after] }: &Row| {
            let from = from.map(|LineId(place)| place);
            json!({"line": json::line(line), "from": from, "depth": depth, "before": before, "after": after})
        };
        let (Card { name, mark, texts, fen, .. }, lines) = (self, Vec::from_iter(self.rows.iter().map(row)));
        json!({"name": name, "mark": mark, "texts": texts, "fen": fen, "lines": lines})
    }
}

impl Row {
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
        let [before, after] = self.beside.each_ref().map(aside);
        writeln!(out, "<li{from} style=\"margin-left:{}em\">{before} {words} {after}</li>", self.depth)
    }
}
