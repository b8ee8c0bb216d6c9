//! CSV: a line of headings, one of which is `fen`, and then a problem in each row.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::{cells, lichess};
use crate::formats::text::lines::{ReadLine, TakenLines};
use crate::formats::text::typography;
use crate::problem::{Fields, InputError, SourceLine};

#[derive(Clone)]
pub struct Columns {
    delimiter: u8,
    names: Vec<String>,
    /// The line that they were told from is already a row of lichess's database.
    pub lack_headings: bool,
}

/// A spreadsheet takes a cell that starts so for a formula, unless an apostrophe goes before it.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// Hands the CSV reader one line at a time, so that the lines taken are those of its row.
struct Feed<I> {
    taken: TakenLines<I>,
    columns: Columns,
    unread: VecDeque<u8>,
    is_ended: bool,
}

impl<I: Iterator<Item = ReadLine>> Read for Feed<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() && !self.is_ended {
            let opens_row = self.taken.lines.is_empty();
            match self.taken.pull() {
                Some(line) if opens_row && self.columns.is_blank(line) => _ = self.taken.split_off(1),
                Some(line) if opens_row => self.unread.extend((self.columns.requoted(line) + "\n").bytes()),
                Some(line) => self.unread.extend(line.whole.bytes().chain([b'\n'])),
                None => self.is_ended = true,
            }
        }
        self.unread.read(buffer)
    }
}

impl Columns {
    /// The columns, if the line is one of headings. A line that opens with `#` is a comment, unless `#` is a heading.
    pub fn of_headings(line: &SourceLine) -> Option<Columns> {
        let columns = |delimiter| {
            let bare = Columns { delimiter, names: Vec::new(), lack_headings: false };
            let cells = bare.reader(bare.requoted(line).as_bytes()).records().next()?.ok()?;
            let cells = Vec::from_iter(cells.iter().map(|cell| cell.trim().to_string()));
            if lichess::is_row(&cells) {
                return Some(Columns {
                    names: lichess::HEADINGS.map(String::from).into(),
                    lack_headings: true,
                    ..bare
                });
            }
            let is_table = cells.iter().any(|name| name.eq_ignore_ascii_case("fen"))
                && (!line.is_blank() || cells[0] == "#");
            is_table.then_some(Columns { names: cells, ..bare })
        };
        let may_be =
            !line.text().starts_with('{') && (line.whole.to_lowercase().contains("fen") || !line.is_blank());
        [b',', b';', b'\t', b'|'].into_iter().filter(|_| may_be).find_map(columns)
    }

    fn reader<R: Read>(&self, input: R) -> csv::Reader<R> {
        csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .from_reader(input)
    }

    /// The line with straight quotes, if a word processor has curled those around its cells.
    fn requoted(&self, line: &SourceLine) -> String {
        let mut cells = line.whole.split(char::from(self.delimiter));
        let is_curled = cells.any(|cell| cell.starts_with(typography::DOUBLE_QUOTES));
        let requoted =
            typography::requoted(&line.whole).filter(|it| is_curled && it.matches('"').count() % 2 == 0);
        requoted.unwrap_or_else(|| line.whole.clone())
    }

    /// Whether the line is a row of empty cells, or a comment. A first cell such as `#2` does not open a comment.
    fn is_blank(&self, line: &SourceLine) -> bool {
        let text = line.text();
        let Some(rest) = text.strip_prefix('#') else {
            return text.bytes().all(|byte| byte == self.delimiter || b" \t\"".contains(&byte));
        };
        let has_cells = text.split(char::from(self.delimiter)).count() >= self.names.len();
        let is_cell = rest.starts_with(|first: char| first.is_ascii_digit() || has_cells && first != ' ');
        self.names[0].eq_ignore_ascii_case("fen") || !is_cell
    }

    /// Each row's cells, and the lines that they were on.
    pub fn rows<I: Iterator<Item = ReadLine>>(
        &self,
        input: I,
    ) -> impl Iterator<Item = Result<(Vec<String>, Vec<SourceLine>), InputError>> + use<I> {
        let feed = Feed {
            taken: TakenLines::new(input),
            columns: self.clone(),
            unread: VecDeque::new(),
            is_ended: false,
        };
        let mut reader = self.reader(feed);
        std::iter::from_fn(move || {
            let (row, feed) = (reader.records().next(), reader.get_mut());
            Some(match (feed.taken.split_off(usize::MAX), row) {
                (Err(fault), _) => Err(fault),
                (_, None | Some(Err(_))) => return None,
                (Ok(lines), _) if feed.is_ended => {
                    Err(InputError::new("a quote opens in this row and is not closed").shown_in(&lines))
                }
                (Ok(lines), Some(Ok(row))) => {
                    Ok((row.iter().map(|cell| cell.trim().into()).collect(), lines))
                }
            })
        })
    }

    /// Fills in the fields that have a column.
    pub fn parse(&self, cells: &[String], fields: &mut Fields) -> Result<(), InputError> {
        let named = self.names.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()).map(|(name, cell)| {
            let text = cell.strip_prefix('\'').filter(|text| is_guarded(text)).unwrap_or(cell);
            let text = match &*cells::field_name(name) {
                "solution" => text.replace("\\n", "\n"),
                "id" | "author" | "source" => typography::flat(text),
                _ => text.into(),
            };
            (name.clone(), text)
        });
        let (read, found, due) = (cells::read(&Vec::from_iter(named), fields), cells.len(), self.names.len());
        // A cell too many or too few shifts the others, and so is the cause of any other fault.
        if found != due && !self.lack_headings {
            return Err(format!("the line has {found} cells, and there are {due} headings").into());
        }
        read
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
