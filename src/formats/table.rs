//! Test sets in CSV: a line of headings, one of which is `fen`, and then a problem on each line.

use super::Fields;

pub struct Columns {
    delimiter: u8,
    names: Vec<String>,
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(delimiter).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().into()).collect()
}

impl Columns {
    /// The columns, if the line is one of headings.
    pub fn of_headings(line: &str) -> Option<Columns> {
        let columns = |delimiter| Columns { delimiter, names: cells(&line.to_lowercase(), delimiter) };
        let has_fen = |columns: &Columns| columns.names.iter().any(|name| name == "fen");
        [b',', b';', b'\t'].map(columns).into_iter().find(has_fen).filter(|_| !line.starts_with('{'))
    }

    /// Fills in the fields that have a column. Other columns are ignored, as is a score beside the position.
    pub fn parse(&self, line: &str, fields: &mut Fields) -> Result<(), String> {
        let cells = cells(line, self.delimiter);
        let (found, due) = (cells.len(), self.names.len());
        for (name, cell) in
            self.names.iter().zip(cells).filter(|(name, cell)| !cell.is_empty() && *name != "moves")
        {
            fields.named(name).into_iter().for_each(|field| *field = Some(cell.clone()));
        }
        if found == due {
            Ok(())
        } else {
            Err(format!("the line has {found} cells, and there are {due} headings"))
        }
    }
}
