//! Forced wins for people: keys or winning turns, with the play after them.

use std::io::{self, Write};

use seriatim::{Count, Ending, Part, Report, Status, Variation};

use super::wording::{cause, caution, counted, grouped, key_play, turns};

pub fn report(out: &mut impl Write, report: &Report, most: usize) -> io::Result<()> {
    let (play, is_game) = (report.play().unwrap_or_default(), report.problem().within().is_some());
    let (tries, wins): (Vec<_>, Vec<_>) = play.iter().partition(|variation| variation.part == Part::Try);
    if is_game {
        wins.iter().try_for_each(|variation| game_turn(out, variation, 1))?;
    } else {
        wins.iter().take(most).flat_map(|key| key_play(key)).try_for_each(|row| writeln!(out, "  {row}"))?;
    }
    let unplayed =
        report.solutions().take(most).skip(wins.len()).filter(|solution| !solution.uci().is_empty());
    let unplayed: Vec<_> = unplayed.collect();
    for solution in &unplayed {
        writeln!(out, "  {}{}", solution.text(), if is_game { "" } else { "!" })?;
    }
    if let Some(caution) = caution(report).filter(|_| !is_game) {
        writeln!(out, "  {caution}")?;
    }
    if !tries.is_empty() {
        writeln!(out, "{}  Tries:", if wins.is_empty() { "" } else { "\n" })?;
        tries.iter().try_for_each(|variation| problem_try(out, variation))?;
    }
    if let Some(ending) = report.shortfall() {
        writeln!(out, "  ... the variations were cut short: {}", cause(ending))?;
    }
    if play.is_empty() && unplayed.is_empty() { Ok(()) } else { writeln!(out) }
}

fn problem_try(out: &mut impl Write, variation: &Variation) -> io::Result<()> {
    let texts = |part| {
        let of_part = variation.next.iter().filter(|next| next.part == part);
        Vec::from_iter(of_part.map(|next| next.line.text())).join(", ")
    };
    let threats = texts(Part::Threat);
    let threats = if threats.is_empty() { threats } else { format!(" threat {threats},") };
    writeln!(out, "  {}?{threats} but {}!", variation.line.text(), texts(Part::Refutation))
}

fn game_turn(out: &mut impl Write, variation: &Variation, depth: usize) -> io::Result<()> {
    write!(out, "{:1$}{2}: {3}", "", 2 * depth, variation.player, variation.line.text())?;
    if variation.alike > 1 {
        write!(out, "   (and {} like it)", grouped(&Count::from(variation.alike - 1)))?;
    }
    writeln!(out)?;
    variation.next.iter().try_for_each(|next| game_turn(out, next, depth + 1))
}

pub fn verdict(report: &Report) -> String {
    let safe_for = report.safe_for().map(turns).unwrap_or_default();
    let noun = if report.problem().has_keys() { "key" } else { "solution" };
    let (keys, cause) = (counted(&report.count(), noun), cause(report.ending()));
    match (report.problem().within(), report.depth(), report.status()) {
        (Some(_), Some(depth), _) if depth.get() == 0 => "The game is already won.".into(),
        (Some(_), Some(depth), _) => format!("A forced win in {}.", turns(depth)),
        (Some(_), None, Status::None) => format!("No forced win within {safe_for}."),
        (Some(_), None, _) => format!("Unknown: {cause}. There is no forced win within {safe_for}."),
        (None, None, Status::None) => "No solution.".into(),
        (None, None, _) => format!("Unknown: {cause} before any {noun} was found."),
        (None, Some(depth), _) => {
            let moves = counted(&Count::from(depth.get().div_ceil(2) as u64), "move");
            match report.ending() {
                Ending::Complete if report.count().to_u64() == Some(1) => format!("1 {noun}, in {moves}."),
                Ending::Complete => format!("{keys}, the quickest in {moves}."),
                Ending::FoundOne if report.safe_for().is_some_and(|safe| safe.get() + 1 < depth.get()) => {
                    format!("Stopped at the first {noun}, in at most {moves}.")
                }
                Ending::FoundOne => format!("Stopped at the first {noun}, in {moves}."),
                _ => format!("Incomplete: at least {keys} when {cause}."),
            }
        }
    }
}
