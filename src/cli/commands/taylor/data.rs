//! A study for programs: JSON Lines and CSV.

use std::io::{self, Write};

use seriatim::api::TaylorRow;
use seriatim::taylor::{Figure, Study};

use crate::cli::json;

pub fn json(out: &mut impl Write, study: &Study) -> io::Result<()> {
    TaylorRow::all(study).try_for_each(|row| json::write(out, &row))
}

pub fn csv(out: &mut impl Write, study: &Study) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let fields =
        ["rules", "sample", "measure", "series", "total", "unfinished", "value", "low", "high", "by_length"];
    out.write_record(fields)?;
    for figure in &study.figures {
        let Figure { rules, sample, measure, series, total, unfinished, interval: (low, high), .. } = figure;
        let value = (unfinished < total).then_some(figure.value);
        let lengths =
            Vec::from_iter(figure.by_length.iter().map(|(length, count)| format!("{length}={count}")));
        out.serialize((
            rules,
            sample,
            measure,
            series,
            total,
            unfinished,
            value,
            low,
            high,
            lengths.join(" "),
        ))?;
    }
    super::results::records(study).iter().try_for_each(|record| out.write_record(record))?;
    out.flush()
}
