//! Reports for people: a diagram, the solutions, and a verdict.

use std::io::{self, Write};

use seriatim::{Count, Ending, Problem, Report, Status};

use super::play;
use super::solve::{GROUPED, SolveArgs};

/// With more solutions than this, they are grouped by mate.
const FEW: u64 = 20;

/// Whether the report is shown as its mates, not its lines.
pub fn is_grouped(report: &Report, args: &SolveArgs) -> bool {
    args.groups() && report.play().is_none() && report.count() > Count::from(FEW)
}

pub fn report(out: &mut impl Write, report: &Report, args: &SolveArgs) -> io::Result<()> {
    let problem = report.problem();
    heading(out, problem)?;
    writeln!(out, "{problem}\n")?;
    let most = args.max_solutions.0.and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
    if report.play().is_some() {
        play::report(out, report, most)?;
    } else if is_grouped(report, args) {
        mates(out, report, most)?;
    } else {
        lines(out, report, most)?;
    }
    writeln!(out, "{} ({:.3} s)\n", verdict(report), report.elapsed().as_secs_f64())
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

fn lines(out: &mut impl Write, report: &Report, most: usize) -> io::Result<()> {
    let mut listed = 0;
    for solution in report.solutions().take(most) {
        writeln!(
            out,
            "  {}",
            if solution.uci().is_empty() { "(he has no legal ply)" } else { solution.text() }
        )?;
        listed += 1;
    }
    if !report.is_fully_listed() {
        writeln!(out, "  ... the list was cut short by the time or memory limit")?;
    } else if listed == 0 {
        return Ok(());
    } else if Count::from(listed) < report.count() {
        writeln!(out, "  ... and more: raise --max-solutions to see them")?;
    }
    writeln!(out)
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

fn verdict(report: &Report) -> String {
    if report.play().is_some() {
        return play::verdict(report);
    }
    let solutions = counted(&report.count(), "solution");
    match (report.status(), report.ending()) {
        (Status::None, _) => "No solution.".into(),
        (Status::Unknown, _) => "Unknown: the time ran out before any solution was found.".into(),
        (_, Ending::FoundOne) => "Stopped at the first solution.".into(),
        (_, Ending::Complete) => {
            let lengths = report.by_length().map(|(length, count)| {
                format!("{} of {length} {}", grouped(count), if length.get() == 1 { "ply" } else { "plies" })
            });
            format!("{solutions}: {}.", lengths.collect::<Vec<_>>().join(", "))
        }
        _ => format!("Incomplete: at least {solutions} when the time ran out."),
    }
}

pub fn counted(count: &Count, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count.to_u64() == Some(1) { "" } else { "s" })
}

/// The count with commas between its thousands.
pub fn grouped(count: &Count) -> String {
    let mut text = count.to_string();
    for place in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// Text from a file, made safe for a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}
