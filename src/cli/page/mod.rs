//! One page that needs no other file: diagrams, verdicts, and solutions to step through.

use std::io::{self, Write};
use std::path::Path;

use seriatim::{Part, Problem, Report, Solution, Variation, escape_html};

use super::atomic_file::AtomicFile;
use super::fault::Fault;
use super::input::Source;
use super::text;

/// So many solutions of a problem are on the page.
pub const MOST_LINES: usize = 200;

/// What opens any page of the program's.
pub fn head(out: &mut impl Write, title: &str, style: &str) -> io::Result<()> {
    let viewport = r#"<meta name="viewport" content="width=device-width">"#;
    writeln!(out, r#"<!doctype html><html lang="en"><meta charset="utf-8">{viewport}"#)?;
    writeln!(out, "<title>{0}</title><style>{style}</style><h1>{0}</h1>", escape_html(title))
}

pub struct Page(AtomicFile);

impl Page {
    pub fn new(sources: &[Source], path: &Path) -> io::Result<Page> {
        let mut out = AtomicFile::apart_from(sources, path)?;
        let names = Vec::from_iter(sources.iter().map(|source| {
            let name = source.name();
            Path::new(&name).file_name().map_or(name.clone(), |file| file.display().to_string())
        }));
        let title = if (1..=3).contains(&names.len()) { names.join(", ") } else { "seriatim".into() };
        head(&mut out, &title, include_str!("page.css"))?;
        let hint = "Choose a line or a ply. The arrow keys step through it, and Home and End go to its ends.";
        writeln!(out, "<p class=\"hint\">{hint}</p><main>")?;
        Ok(Page(out))
    }

    pub fn fault(&mut self, fault: &Fault) -> io::Result<()> {
        writeln!(
            self.0,
            "<p class=\"fault\"><b class=\"mark\">refused</b> {}</p>",
            escape_html(&fault.headline())
        )
    }

    pub fn finish(mut self) -> io::Result<()> {
        // The script takes the shapes of the men from a board that has them all.
        let array = Problem::composed("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "#1")
            .map_err(io::Error::other)?;
        writeln!(self.0, "</main><div id=\"men\" hidden>{}</div>", array.svg())?;
        writeln!(self.0, "<script>{}</script></html>", include_str!("page.js"))?;
        self.0.finish()
    }
}

impl Write for Page {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A diagram with its texts and lines.
pub struct Card {
    html: String,
    lines: usize,
    is_hidden: bool,
}

/// A line of a card, which another can follow.
#[derive(Clone, Copy)]
pub struct LineId(usize);

impl Card {
    /// `mark` is a word to stand out, and `texts` are paragraphs.
    pub fn new(number: u64, svg: &str, name: &str, mark: &str, texts: &[String]) -> Card {
        let buttons = [
            ("start", "To the start", "|&lt;"),
            ("back", "Back", "&lt;"),
            ("on", "On", "&gt;"),
            ("end", "To the end", "&gt;|"),
        ]
        .map(|(step, label, face)| {
            format!(r#"<button data-step="{step}" aria-label="{label}">{face}</button>"#)
        });
        let (name, mark) = (escape_html(name), escape_html(mark));
        let html = format!(
            "<section id=\"p{number}\" tabindex=\"0\"><figure>{svg}<nav>{}</nav></figure><div>\
             <h2>{name} <b class=\"mark {mark}\">{mark}</b></h2>{}<ol>\n",
            buttons.concat(),
            String::from_iter(texts.iter().map(|text| format!("<p>{}</p>", escape_html(text))))
        );
        Card { html, lines: 0, is_hidden: false }
    }

    pub fn of(number: u64, name: &str, problem: &Problem, mark: &str, texts: &[String]) -> Card {
        let credits = Vec::from_iter([problem.author(), problem.source()].into_iter().flatten()).join("; ");
        let heading = [credits, problem.to_string()].into_iter().filter(|text| !text.is_empty());
        Card::new(number, &problem.svg(), name, mark, &Vec::from_iter(heading.chain(texts.iter().cloned())))
    }

    /// Adds a line that is played from the diagram, or from the end of another. `[before, after]` stand beside it.
    pub fn line(
        &mut self,
        line: &Solution,
        from: Option<LineId>,
        depth: usize,
        [before, after]: [&str; 2],
    ) -> LineId {
        let mut plies = line.uci().iter();
        let word = |word| match plies.next() {
            Some(ply) => format!("<span data-ply=\"{ply}\">{}</span>", escape_html(word)),
            None => escape_html(word),
        };
        let words = Vec::from_iter(line.text().split(' ').map(word)).join(" ");
        let from = from.map(|LineId(place)| format!(" data-from=\"{place}\"")).unwrap_or_default();
        let [before, after] = [before, after].map(|text| {
            if text.is_empty() { String::new() } else { format!("<i>{}</i>", escape_html(text)) }
        });
        self.html += &format!("<li{from} style=\"margin-left:{depth}em\">{before} {words} {after}</li>\n");
        self.lines += 1;
        LineId(self.lines - 1)
    }

    fn play(&mut self, variations: &[Variation], from: Option<LineId>, depth: usize) {
        for Variation { part, line, next, .. } in variations {
            let label =
                if matches!(part, Part::Win | Part::Defence) { String::new() } else { format!("{part:?}") };
            let id = self.line(line, from, depth, [&label.to_lowercase(), ""]);
            self.play(next, Some(id), depth + 1);
        }
    }

    /// The card with its lines hidden until they are asked for.
    pub fn hidden(self) -> Card {
        Card {
            html: self.html.replacen("<ol>", "<details><summary>Solution</summary><ol>", 1),
            is_hidden: true,
            ..self
        }
    }

    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}</ol>{}</div></section>", self.html, if self.is_hidden { "</details>" } else { "" })
    }
}

/// The card of `solve`, with at most `most` solutions.
pub fn solved(number: u64, name: &str, report: &Report, most: usize) -> Card {
    let (play, most) = (report.play().unwrap_or_default(), most.min(MOST_LINES));
    let more = (report.count() > (most as u64).into()).then(|| format!("The first {most} are shown."));
    let texts = Vec::from_iter([text::verdict(report)].into_iter().chain(more));
    let mut card = Card::of(number, name, report.problem(), super::json::status(report.status()), &texts);
    card.play(play, None, 0);
    let played = play.iter().filter(|variation| variation.part == Part::Win).count();
    for solution in report.solutions().take(most).skip(played).filter(|solution| !solution.uci().is_empty()) {
        card.line(&solution, None, 0, ["", ""]);
    }
    card
}
