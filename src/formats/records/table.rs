//! Test sets in CSV: a line of headings, one of which is `fen`, and then a problem in each row.

use std::collections::VecDeque;
use std::io::{self, Read};

use crate::formats::text::typography;
use crate::problem::{Fields, InputError, SourceLine};
use crate::rules::{nearest, suggestion};

pub struct Columns {
    delimiter: u8,
    names: Vec<String>,
}

/// A spreadsheet takes a cell that starts so for a formula, unless an apostrophe goes before it.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// Other headings for the fields.
const SYNONYMS: [(&str, &str); 7] = [
    ("stipulation", "stip"),
    ("stipulations", "stip"),
    ("composer", "author"),
    ("authors", "author"),
    ("intended solutions", "solutions"),
    ("intended-solutions", "solutions"),
    ("intended_solutions", "solutions"),
];

/// The most bytes in a row.
const LONGEST_ROW: usize = 1 << 20;

/// A row's cells, and the lines that they were on.
pub type TableRow = (Vec<String>, Vec<SourceLine>);

/// Hands the CSV reader one line at a time, so that it takes no more than its row.
struct Feed<'a> {
    input: &'a mut dyn Iterator<Item = Result<SourceLine, InputError>>,
    delimiter: u8,
    unread: VecDeque<u8>,
    lines: Vec<SourceLine>,
    bytes: usize,
    fault: Option<InputError>,
}

impl Read for Feed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && self.fault.is_none() {
            match (self.bytes <= LONGEST_ROW).then(|| self.input.next()).flatten() {
                Some(Ok(line)) => {
                    let text = &line.whole;
                    let opens_cell =
                        |(index, _): (usize, _)| index == 0 || text.as_bytes()[index - 1] == self.delimiter;
                    let is_curled = self.lines.is_empty()
                        && text.match_indices(typography::DOUBLE_QUOTES).any(opens_cell);
                    let requoted =
                        typography::requoted(text).filter(|it| is_curled && it.matches('"').count() % 2 == 0);
                    self.unread.extend(requoted.as_ref().unwrap_or(text).bytes().chain([b'\n']));
                    self.bytes += self.unread.len();
                    self.lines.push(line);
                }
                Some(Err(error)) => self.fault = Some(error),
                None => {
                    self.fault = Some(
                        InputError::new("a quote opens in this row and is not closed").shown_in(&self.lines),
                    )
                }
            }
        }
        self.unread.read(buffer)
    }
}

/// The row that opens with this line. A cell in quotes may go on over the next ones.
fn row(
    first: SourceLine,
    rest: &mut dyn Iterator<Item = Result<SourceLine, InputError>>,
    delimiter: u8,
) -> Result<TableRow, InputError> {
    let input = &mut [Ok(first)].into_iter().chain(rest);
    let mut feed =
        Feed { input, delimiter, unread: VecDeque::new(), lines: Vec::new(), bytes: 0, fault: None };
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter).buffer_capacity(256);
    let record = builder.from_reader(&mut feed).records().next().and_then(Result::ok).unwrap_or_default();
    feed.fault.map_or(Ok((record.iter().map(|cell| cell.trim().into()).collect(), feed.lines)), Err)
}

impl Columns {
    /// The columns, if the line is one of headings. Of those that open with `#`, only one with that for a heading is.
    pub fn of_headings(line: &SourceLine) -> Option<Columns> {
        let columns = |delimiter| {
            let (cells, _) = row(line.clone(), &mut std::iter::empty(), delimiter).ok()?;
            let names = Vec::from_iter(cells.iter().map(|cell| cell.to_lowercase()));
            let name = |name: &String| {
                let synonym = SYNONYMS
                    .iter()
                    .find(|(other, field)| other == name && !names.iter().any(|it| it == field));
                synonym.map_or(name.clone(), |&(_, field)| field.into())
            };
            let is_table = names.iter().any(|name| name == "fen") && (!line.is_blank() || names[0] == "#");
            is_table.then(|| Columns { delimiter, names: names.iter().map(name).collect() })
        };
        let may_be = !line.text().starts_with('{') && line.whole.to_lowercase().contains("fen");
        [b',', b';', b'\t', b'|'].into_iter().filter(|_| may_be).find_map(columns)
    }

    /// Whether the line is a row of empty cells, or a comment. A stipulation or a number such as `#2` opens none.
    fn is_blank(&self, line: &SourceLine) -> bool {
        let text = line.text();
        let Some(rest) = text.strip_prefix('#') else {
            return text.bytes().all(|byte| byte == self.delimiter || b" \t\"".contains(&byte));
        };
        let has_cells = text.split(char::from(self.delimiter)).count() >= self.names.len();
        let is_cell = rest.starts_with(|first: char| first.is_ascii_digit() || has_cells && first != ' ');
        self.names[0] == "fen" || !is_cell
    }

    pub fn next_row(
        &self,
        lines: &mut impl Iterator<Item = Result<SourceLine, InputError>>,
    ) -> Option<Result<TableRow, InputError>> {
        let first = lines.find(|line| !line.as_ref().is_ok_and(|line| self.is_blank(line)))?;
        Some(first.and_then(|first| row(first, lines, self.delimiter)))
    }

    /// Fills in the fields that have a column. Other columns are ignored, as is a score beside the position.
    pub fn parse(&self, cells: &[String], fields: &mut Fields) -> Result<(), String> {
        let (found, due) = (cells.len(), self.names.len());
        for (name, cell) in self.names.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            let text = cell.strip_prefix('\'').filter(|text| is_guarded(text)).unwrap_or(cell);
            match fields.named(name).filter(|_| name != "moves") {
                Some(field) if name == "solution" => *field = Some(text.replace("\\n", "\n")),
                Some(field) => *field = Some(typography::flat(text)),
                // To ignore these would be to solve another problem.
                None if nearest(name, ["condition"]).is_some() => {
                    return Err(format!(
                        "the condition `{cell}` is not supported: our rule words go under `rules`"
                    ));
                }
                None if nearest(name, ["rules", "solutions"]).is_some() => {
                    return Err(format!(
                        "the heading `{name}` is not known{}",
                        suggestion(name, ["rules", "solutions"])
                    ));
                }
                None => fields.ignored.push(name.clone()),
            }
        }
        if found == due {
            Ok(())
        } else {
            Err(format!("the line has {found} cells, and there are {due} headings"))
        }
    }
}

fn is_guarded(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA)
}

fn names() -> impl Iterator<Item = &'static str> {
    let others = Fields::NAMES.into_iter().filter(|name| !["id", "moves", "language"].contains(name));
    ["id", "fen"].into_iter().chain(others)
}

pub fn headings() -> String {
    Vec::from_iter(names()).join(",")
}

/// The line under [`headings`].
pub fn write(fields: &Fields) -> String {
    let given = fields.given();
    let cell = |name| {
        let text = given.iter().find(|(other, _)| *other == name).map_or("", |(_, text)| text);
        let text = if name == "solution" { text.replace('\n', "\\n") } else { text.into() };
        let text = typography::flat(&text);
        if is_guarded(&text) { format!("'{text}") } else { text }
    };
    // With every text in straight quotes, curly ones are safe inside.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    writer.write_record(names().map(cell)).expect("memory takes every write");
    String::from_utf8_lossy(&writer.into_inner().expect("memory takes every write")).trim_end().into()
}
