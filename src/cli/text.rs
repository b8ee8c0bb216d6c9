//! Reports for people: a diagram, the solutions, and a verdict.

use std::io::{self, Write};

use seriatim::{Count, Ending, Problem, Report, Status};

use super::play;
use super::signal::CANCEL;
use super::wording::{account, cause, counted, first_moves, grouped, printable};

/// With more solutions than this, they are grouped by mate.
const FEW: u64 = 20;

/// The most solutions that are grouped by mate. The shortest are taken.
pub const GROUPED: u64 = 1_000_000_000;

/// Shows at most `most` lines, or if `groups` and they are many, as many mates. It gives why a list of lines lacks
/// some that were counted and asked for, if it does.
pub fn report(
    out: &mut impl Write,
    report: &Report,
    most: usize,
    groups: bool,
) -> io::Result<Option<Ending>> {
    let problem = report.problem();
    heading(out, problem)?;
    writeln!(out, "{problem}\n")?;
    let shortfall = if report.play().is_some() {
        play::report(out, report, most).map(|()| report.shortfall())
    } else if groups && report.count() > Count::from(FEW) {
        mates(out, report, most).map(|()| None)
    } else {
        lines(out, report, most)
    }?;
    first_moves(report).iter().chain(&account(report)).try_for_each(|line| writeln!(out, "  {line}"))?;
    writeln!(out, "{} ({:.3} s)\n", verdict(report), report.elapsed().as_secs_f64())?;
    Ok(shortfall)
}

/// The problem's name and credits, and its diagram.
pub fn heading(out: &mut impl Write, problem: &Problem) -> io::Result<()> {
    let credits: Vec<_> =
        [problem.id(), problem.author(), problem.source()].into_iter().flatten().map(printable).collect();
    if !credits.is_empty() {
        writeln!(out, "{}", credits.join("; "))?;
    }
    write!(out, "{}", problem.diagram())
}

fn lines(out: &mut impl Write, report: &Report, most: usize) -> io::Result<Option<Ending>> {
    let mut listed = 0;
    let shortfall = report.list(most, &CANCEL, |solution| {
        listed += 1;
        writeln!(
            out,
            "  {}",
            if solution.uci().is_empty() { "(he has no legal ply)" } else { solution.text() }
        )
    })?;
    if let Some(ending) = shortfall {
        writeln!(out, "  ... the list was cut short: {}", cause(ending))?;
    } else if listed == 0 {
        return Ok(None);
    } else if Count::from(listed) < report.count() {
        writeln!(out, "  ... and more: raise --max-solutions to see them")?;
    }
    writeln!(out).map(|()| shortfall)
}

fn mates(out: &mut impl Write, report: &Report, most: usize) -> io::Result<()> {
    let mates = report.mates();
    let shown = &mates[..mates.len().min(most)];
    let is_whole = report.is_fully_listed() && report.count() <= Count::from(GROUPED);
    let at_least = if report.is_complete() && is_whole { "" } else { "at least " };
    let width = shown.iter().map(|mate| mate.example().text().len()).max().unwrap_or(0);
    for mate in shown {
        writeln!(out, "  {:width$}   {at_least}{}", mate.example().text(), counted(mate.lines(), "line"))?;
    }
    if shown.len() < mates.len() {
        writeln!(
            out,
            "  ... and {at_least}{} more: raise --max-solutions to see them",
            mates.len() - shown.len()
        )?;
    }
    if !is_whole {
        writeln!(out, "  ... the other lines were too many to group")?;
    }
    writeln!(out, "\nEach row stands for all the lines with the same finish; --lines lists them one by one.")
}

pub fn verdict(report: &Report) -> String {
    if report.play().is_some() {
        return play::verdict(report);
    }
    let solutions = counted(&report.count(), "solution");
    match (report.status(), report.ending()) {
        (Status::None, _) => "No solution.".into(),
        (Status::Unknown, ending) => format!("Unknown: {} before any solution was found.", cause(ending)),
        (_, Ending::FoundOne) => "Stopped at the first solution.".into(),
        (_, Ending::Complete) => {
            let lengths = report.by_length().map(|(length, count)| {
                format!("{} of {length} {}", grouped(count), if length.get() == 1 { "ply" } else { "plies" })
            });
            format!("{solutions}: {}.", lengths.collect::<Vec<_>>().join(", "))
        }
        (_, ending) => format!("Incomplete: at least {solutions} when {}.", cause(ending)),
    }
}
