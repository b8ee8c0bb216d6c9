//! Test sets in CSV: a line of headings, one of which is `fen`, and then a problem on each line.

use super::typography;
use crate::problem::Fields;
use crate::rules::{nearest, suggestion};

pub struct Columns {
    delimiter: u8,
    names: Vec<String>,
}

/// A spreadsheet takes a cell that starts so for a formula, unless an apostrophe goes before it.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let opens_cell = |(index, _): (usize, _)| index == 0 || line.as_bytes()[index - 1] == delimiter;
    let is_curled = line.match_indices(typography::DOUBLE_QUOTES).any(opens_cell);
    let requoted = typography::requoted(line).filter(|_| is_curled);
    let line = requoted.as_deref().unwrap_or(line);
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).delimiter(delimiter).buffer_capacity(256).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().into()).collect()
}

impl Columns {
    /// The columns, if the line is one of headings.
    pub fn of_headings(line: &str) -> Option<Columns> {
        let columns = |delimiter| Columns { delimiter, names: cells(&line.to_lowercase(), delimiter) };
        let has_fen = |columns: &Columns| columns.names.iter().any(|name| name == "fen");
        let is_json = line.trim_start().starts_with('{');
        [b',', b';', b'\t', b'|'].map(columns).into_iter().find(has_fen).filter(|_| !is_json)
    }

    /// Whether the line is a row of empty cells.
    pub fn is_empty(&self, line: &str) -> bool {
        line.bytes().all(|byte| byte == self.delimiter || b" \"".contains(&byte))
    }

    /// Fills in the fields that have a column. Other columns are ignored, as is a score beside the position.
    pub fn parse(&self, line: &str, fields: &mut Fields) -> Result<(), String> {
        let cells = cells(line, self.delimiter);
        let (found, due) = (cells.len(), self.names.len());
        for (name, cell) in self.names.iter().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
            let text = cell.strip_prefix('\'').filter(|text| is_guarded(text)).unwrap_or(cell);
            match fields.named(name).filter(|_| name != "moves") {
                Some(field) if name == "solution" => *field = Some(text.replace("\\n", "\n")),
                Some(field) => *field = Some(text.into()),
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
