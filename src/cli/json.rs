//! Reports as JSON Lines. They are written piece by piece: counts outgrow every integer type, and
//! solutions can be too many to hold.

use std::io::{self, Write};

use serde_json::{Value, json};
use seriatim::review::{Dual, Line, Review, Spare};
use seriatim::{Ending, FirstMove, Player, Report, Solution, Status, Turns, Uci, Variation};

use super::listing::list;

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

fn first_move(FirstMove { line: ply, standing, refutation, safe_for, .. }: &FirstMove) -> Value {
    let mut object = line(ply);
    object["status"] = format!("{standing:?}").to_lowercase().into();
    object["refutation"] = refutation.as_ref().map(line).into();
    object["safe_for"] = safe_for.get().into();
    object
}

fn review(review: &Review) -> Value {
    let judged = |Line { solution, kind, parting, purity, .. }: &Line| {
        let mut object = line(solution);
        object["kind"] = kind.to_string().into();
        object["parts_from"] = parting.map(|(place, _)| place).into();
        object["parts_at"] = parting.map(|(_, ply)| ply.get()).into();
        object["mate"] = purity.map(|purity| purity.to_string()).into();
        object
    };
    let dual = |Dual { after, choices, is_threat, is_short, is_written, .. }: &Dual| {
        json!({
            "after": line(after), "choices": Vec::from_iter(choices.iter().map(line)),
            "threat": is_threat, "short": is_short, "written": is_written,
        })
    };
    let spare = |Spare { man, is_idle, .. }: &Spare| json!({"man": man, "idle": is_idle});
    json!({
        "lines": Vec::from_iter(review.lines.iter().map(judged)), "objection": review.objection,
        "duals": Vec::from_iter(review.duals.iter().map(dual)),
        "spare": Vec::from_iter(review.spare.iter().map(spare)), "complete": !review.is_unfinished,
        "en_passant": review.en_passant.as_ref().map(line), "impossible": review.impossibilities,
    })
}

/// Why an answer is incomplete, if it is.
pub fn cause(ending: Ending) -> Option<&'static str> {
    Some(match ending {
        Ending::Complete => return None,
        Ending::OutOfTime => "time",
        Ending::OutOfMemory => "memory",
        Ending::Cancelled => "signal",
        Ending::Restricted => "restrictions",
        _ => "enough",
    })
}

/// Gives why the list lacks solutions that were counted and asked for, if it does.
pub fn report(out: &mut impl Write, report: &Report) -> io::Result<Option<Ending>> {
    let (id, status, count) = (json!(report.problem().id()), status(report.status()), report.count());
    write!(out, r#"{{"id":{id},"status":"{status}","count":{count},"by_length":{{"#)?;
    for (index, (length, count)) in report.by_length().enumerate() {
        write!(out, r#"{}"{length}":{count}"#, comma(index))?;
    }
    out.write_all(br#"},"solutions":["#)?;
    let shortfall = list(report, usize::MAX, |index, solution| {
        // Neither notation holds a character that JSON escapes.
        write_all(out, [comma(index), r#"{"uci":["#])?;
        for (index, ply) in solution.uci().iter().enumerate() {
            write_all(out, [comma(index), "\"", ply.as_str(), "\""])?;
        }
        write_all(out, [r#"],"text":""#, solution.text(), "\"}"])
    })?;
    out.write_all(b"]")?;
    if let Some(variations) = report.play() {
        let [depth, safe_for] = [report.depth(), report.safe_for()].map(|turns| json!(turns.map(Turns::get)));
        write!(out, r#","depth":{depth},"safe_for":{safe_for},"play":{}"#, play(variations))?;
    }
    if !report.first_moves().is_empty() {
        write!(out, r#","first_moves":{}"#, Value::from_iter(report.first_moves().iter().map(first_move)))?;
    }
    if let Some(found) = report.review() {
        write!(
            out,
            r#","verdict":"{}","intended":{},"review":{}"#,
            report.verdict_name(),
            report.intended(),
            review(found)
        )?;
    }
    // A script that reads only `complete` must never take a list with solutions missing for the whole.
    let (exact, cause) = (report.is_complete(), cause(report.ending()).or(shortfall.and_then(cause)));
    let (complete, cause, seconds, nodes) =
        (cause.is_none(), json!(cause), report.elapsed().as_secs_f64(), report.nodes());
    writeln!(
        out,
        r#","complete":{complete},"exact":{exact},"stopped_by":{cause},"seconds":{seconds:.6},"nodes":{nodes}}}"#
    )?;
    Ok(shortfall)
}

pub fn comma(index: usize) -> &'static str {
    if index == 0 { "" } else { "," }
}

fn write_all<const N: usize>(out: &mut impl Write, pieces: [&str; N]) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
}
