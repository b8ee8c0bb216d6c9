//! Reports as JSON Lines. They are written piece by piece: counts outgrow every integer type, and
//! solutions can be too many to hold.

use std::io::{self, Write};

use serde_json::{Value, json};
use seriatim::{Player, Report, Solution, Status, Turns, Uci, Variation, Verdict};

use super::input::{Fault, Place};

pub fn status(status: Status) -> &'static str {
    match status {
        Status::Solved => "solved",
        Status::None => "none",
        Status::Unknown => "unknown",
    }
}

pub fn line(line: &Solution) -> Value {
    json!({"uci": Vec::from_iter(line.uci().iter().map(Uci::as_str)), "text": line.text()})
}

pub fn player(player: Player) -> String {
    player.to_string().to_lowercase()
}

pub fn error(fault: &Fault) -> Value {
    let file = if let Place::File(name) = &fault.place { Some(name) } else { None };
    json!({"message": fault.message, "file": file, "line": fault.line})
}

fn play(variations: &[Variation]) -> Value {
    let object = |variation: &Variation| {
        let mut object = line(&variation.line);
        object["part"] = format!("{:?}", variation.part).to_lowercase().into();
        object["player"] = player(variation.player).into();
        object["turns"] = variation.turns.map(Turns::get).into();
        object["alike"] = variation.alike.into();
        object["next"] = play(&variation.next);
        object
    };
    variations.iter().map(object).collect()
}

pub fn report(out: &mut impl Write, report: &Report, verdict: Option<Verdict>) -> io::Result<()> {
    let status = status(report.status());
    // A script that reads only `complete` must never take a list with solutions missing for the whole.
    let (exact, complete) = (report.is_complete(), report.is_complete() && report.is_fully_listed());
    let (id, count) = (json!(report.problem().id()), report.count());
    write!(out, r#"{{"id":{id},"status":"{status}","complete":{complete},"count":{count},"by_length":{{"#)?;
    for (index, (length, count)) in report.by_length().enumerate() {
        write!(out, r#"{}"{length}":{count}"#, comma(index))?;
    }
    out.write_all(br#"},"solutions":["#)?;
    for (index, solution) in report.solutions().enumerate() {
        // Neither notation holds a character that JSON escapes.
        write_all(out, [comma(index), r#"{"uci":["#])?;
        for (index, ply) in solution.uci().iter().enumerate() {
            write_all(out, [comma(index), "\"", ply.as_str(), "\""])?;
        }
        write_all(out, [r#"],"text":""#, solution.text(), "\"}"])?;
    }
    out.write_all(b"]")?;
    if let Some(variations) = report.play() {
        let [depth, safe_for] = [report.depth(), report.safe_for()].map(|turns| json!(turns.map(Turns::get)));
        write!(out, r#","depth":{depth},"safe_for":{safe_for},"play":{}"#, play(variations))?;
    }
    verdict.iter().try_for_each(|verdict| write!(out, r#","verdict":"{verdict}""#))?;
    let (seconds, nodes) = (report.elapsed().as_secs_f64(), report.nodes());
    writeln!(out, r#","exact":{exact},"seconds":{seconds:.6},"nodes":{nodes}}}"#)
}

pub fn fault(out: &mut impl Write, fault: &Fault) -> io::Result<()> {
    let error = error(fault);
    writeln!(out, r#"{{"id":{},"status":"error","complete":false,"error":{error}}}"#, json!(fault.id))
}

pub fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

fn write_all<const N: usize>(out: &mut impl Write, pieces: [&str; N]) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
}
