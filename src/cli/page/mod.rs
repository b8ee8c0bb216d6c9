//! One page that needs no other file: diagrams, verdicts, and solutions to step through.

use std::io::{self, Write};
use std::path::Path;

pub use seriatim::Card;
use seriatim::{Part, Report, api, escape_html};

use super::atomic_file::AtomicFile;
use super::fault::Fault;
use super::input::Source;
use super::text;
use super::wording::{account, caution};

macro_rules! joined {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../web/page/", $name))),*) };
}

const STYLE: &str = joined!("shared/base.css" "shared/board.css" "report/report.css");

/// The board's modules as one, since a page that needs no other file cannot import. So each module comes after those
/// that it imports, each import is one line, and no two of these modules use one name at their top level.
const SCRIPT: &str = joined!(
    "shared/dom.js" "shared/men.js" "shared/shapes.js" "shared/arrows.js" "shared/board.js" "shared/steps.js"
    "shared/lines.js" "shared/notices.js" "report/report.js"
);

/// What opens any page of the program's.
pub fn head(out: &mut impl Write, title: &str, style: &str) -> io::Result<()> {
    let viewport = r#"<meta name="viewport" content="width=device-width">"#;
    writeln!(out, r#"<!doctype html><html lang="en"><meta charset="utf-8">{viewport}"#)?;
    writeln!(out, "<title>{0}</title><style>{style}</style><h1>{0}</h1>", escape_html(title))
}

pub struct Page(AtomicFile);

impl Page {
    pub fn new(sources: &[Source], path: &Path) -> io::Result<Page> {
        let mut out = AtomicFile::new(path)?;
        let names = Vec::from_iter(sources.iter().map(|source| {
            let name = source.name();
            Path::new(&name).file_name().map_or(name.clone(), |file| file.display().to_string())
        }));
        let title = if (1..=3).contains(&names.len()) { names.join(", ") } else { "seriatim".into() };
        head(&mut out, &title, STYLE)?;
        let hint = "Choose a line or a ply. The arrow keys step through it, and Home and End go to its ends.";
        writeln!(out, "<p class=\"muted\">{hint}</p><main>")?;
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
        writeln!(self.0, "</main><div id=\"men\" hidden>{}</div>", api::every_man())?;
        let script =
            String::from_iter(SCRIPT.split_inclusive('\n').filter(|line| !line.starts_with("import ")));
        writeln!(self.0, "<script type=\"module\">{script}</script></html>")?;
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

/// The card of `solve`, with at most `most` solutions.
pub fn solved(number: u64, name: &str, report: &Report, most: usize) -> Card {
    let (play, most) = (report.play().unwrap_or_default(), most.min(Card::MOST_LINES));
    let more = (report.count() > (most as u64).into()).then(|| format!("The first {most} are shown."));
    let texts = Vec::from_iter(
        [text::verdict(report)]
            .into_iter()
            .chain(account(report))
            .chain(caution(report).map(Into::into))
            .chain(more),
    );
    let mut card = Card::of(number, name, report.problem(), &report.status().to_string(), &texts);
    card.play(play, None, 0);
    let played = play.iter().filter(|variation| variation.part == Part::Win).count();
    for solution in report.solutions().take(most).skip(played).filter(|solution| !solution.uci().is_empty()) {
        card.line(&solution, None, 0, ["", ""]);
    }
    card
}
