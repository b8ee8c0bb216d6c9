//! A study for programs: JSON Lines and CSV.

use std::io::{self, Write};

use serde_json::{Value, json};
use seriatim::taylor::{Budget, Figure, Study};

fn budget(budget: Budget) -> Value {
    let Budget { white_men, black_men, mate_moves, helps, .. } = budget;
    json!({"white_men": white_men, "black_men": black_men, "mate_moves": mate_moves, "helps": helps})
}

fn figure(figure: &Figure) -> Value {
    let Figure { rules, sample, measure, total, unfinished, value, interval: (low, high), by_length, .. } =
        figure;
    json!({
        "rules": rules, "sample": sample.to_string(), "measure": measure.to_string(), "total": total,
        "unfinished": unfinished, "value": (unfinished < total).then_some(value), "low": low, "high": high,
        "by_length": by_length,
    })
}

pub fn json(out: &mut impl Write, study: &Study) -> io::Result<()> {
    for (index, row) in study.rows.iter().enumerate() {
        let mut object = budget(row.derived);
        object["series"] = row.series.get().into();
        object["player"] = json!(row.player);
        object["published"] = row.published.map(budget).into();
        object["agrees"] = row.published.map(|published| published == row.derived).into();
        let witness = row.witness.as_ref();
        object["witness"] = witness
            .map(|witness| serde_json::from_str::<Value>(&witness.problem.to_json()))
            .transpose()?
            .into();
        object["witness_mate"] = json!(witness.map(|witness| &witness.mate));
        object["witness_game"] = json!(witness.map(|witness| &witness.game));
        object["witness_on_time"] = witness.map(|witness| witness.is_on_time).into();
        object["figures"] =
            study.figures.iter().filter(|figure| figure.series == row.series).map(figure).collect();
        object["verdict"] = (index + 1 == study.rows.len()).then(|| study.verdict.clone()).into();
        if index + 1 == study.rows.len() && !study.self_play.is_empty() {
            object["self_play"] = study.self_play.iter().map(super::self_play::object).collect();
        }
        object["complete"] = study.is_complete.into();
        writeln!(out, "{object}")?;
    }
    Ok(())
}

pub fn csv(out: &mut impl Write, study: &Study) -> io::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let fields =
        ["rules", "sample", "measure", "series", "total", "unfinished", "value", "low", "high", "by_length"];
    out.write_record(fields)?;
    for row in &study.figures {
        let mut object = figure(row);
        object["series"] = row.series.get().into();
        let lengths = Vec::from_iter(row.by_length.iter().map(|(length, count)| format!("{length}={count}")));
        object["by_length"] = lengths.join(" ").into();
        out.write_record(fields.map(|field| match &object[field] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            number => number.to_string(),
        }))?;
    }
    study.self_play.iter().try_for_each(|sample| out.write_record(super::self_play::record(sample)))?;
    out.flush()
}
