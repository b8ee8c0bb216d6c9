//! The solutions of help play and series-movers, written as they come.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use web_time::Instant;

use super::{BOUND, PopeyeRun};
use crate::board::Ply;
use crate::formats::popeye::printer::{Phrase, order, order_of_mates};
use crate::formats::popeye::row::PopeyeRow;
use crate::problem::{Problem, Question, Switch};
use crate::rules::{EarlyEnd, Goal, Order, Schedule};
use crate::search::{Ending, Extent};

/// Solutions wait so long for others, to be put in Popeye's order with them, unless they have so many plies in all.
const PATIENCE: Duration = Duration::from_millis(300);
const MOST_PLIES: usize = 100_000;

pub fn write(
    run: &PopeyeRun,
    problem: &Problem,
    schedule: &Schedule,
    out: &mut impl Write,
) -> io::Result<Phrase> {
    let (start, language) = (&problem.start.position, run.language);
    let row = &PopeyeRow::new(language, problem);
    if let Some(finish) = schedule.forbidden_finish(schedule.longest) {
        out.write_all(row.finishes(&finish, start, BOUND).as_bytes())?;
    }
    // Popeye shows an answer that is forced before any move, though it is no solution.
    let stopping = Schedule { early_end: EarlyEnd::Stops, ..*schedule };
    if schedule.introduction().0 == 0
        && matches!(problem.question, Question::Composed(it) if !it.is_exact())
        && schedule.alternates()
        && stopping.is_over_early(start, schedule.longest)
    {
        out.write_all(row.clone().solution(start, schedule, &[]).as_bytes())?;
    }
    // Popeye looks for no reciprocal ending before the first ply of a series.
    let is_unsought = |line: &[Ply]| {
        schedule.reciprocal.is_some()
            && !schedule.is_help_play()
            && schedule.main_play().0 > 2
            && line.len() == schedule.introduction().get() + 2
    };
    if problem.has_set_play && schedule.order == Order::Answered && schedule.forced_answer {
        // The set play of a series selfmate is a mate that is there already.
        let at_once = Schedule { order: Order::Alternate, ..*schedule };
        let is_free = !start.in_check(problem.start.mover);
        let rows = is_free.then(|| row.clone().solution(&start.skip(), &at_once, &[]));
        writeln!(out, "{}", rows.unwrap_or_default())?;
    }
    let mut options = run.options();
    let stops_on_short = run.composition.has(Switch::StopOnShort);
    options.extent = if stops_on_short { Extent::Shortest } else { Extent::All };
    let (sender, receiver) = mpsc::sync_channel(1024);
    let (most, sent) = (run.most_solutions(), &AtomicU64::new(0));
    std::thread::scope(move |scope| {
        let solving = scope.spawn(move || {
            let listener = |line: &[Ply]| {
                let goes_on = !run.move_numbers.allow_line(start, schedule, line)
                    || sender.send(line.to_vec()).is_ok() && sent.fetch_add(1, Relaxed) + 1 < most;
                if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            run.solver.solve_in(problem, &options, run.solver.bytes, Some(&listener))
        });
        let mut left = most;
        while let Some(mut lines) = gather(&receiver, left) {
            lines.sort_by_cached_key(|line| place(line, schedule));
            left -= lines.len() as u64;
            lines
                .iter()
                .filter(|line| !is_unsought(line))
                .try_for_each(|line| out.write_all(row.clone().solution(start, schedule, line).as_bytes()))?;
            out.flush()?;
        }
        drop(receiver);
        let report = solving.join().expect("the search does not panic");
        let is_short =
            report.findings.counts.iter().any(|(length, _)| schedule.played(length.get()) < schedule.longest);
        Ok(match report.shortfall().unwrap_or(report.ending()) {
            _ if left == 0 || stops_on_short && is_short => Phrase::Partial,
            Ending::Complete => Phrase::Finished,
            Ending::OutOfMemory => Phrase::Partial,
            _ => Phrase::Interrupted,
        })
    })
}

/// Where Popeye lists a solution.
fn place(line: &[Ply], schedule: &Schedule) -> impl Ord + use<> {
    let ends_in_mate = schedule.goal == Goal::Mate && !schedule.forced_answer;
    let (plies, mate) = line.split_at(line.len().saturating_sub(usize::from(ends_in_mate)));
    (line.len(), Vec::from_iter(plies.iter().copied().map(order)), mate.first().copied().map(order_of_mates))
}

/// The next solution and those that come soon after it, up to `most`.
fn gather(receiver: &Receiver<Vec<Ply>>, most: u64) -> Option<Vec<Vec<Ply>>> {
    let mut lines = vec![(most > 0).then(|| receiver.recv().ok())??];
    let (deadline, mut plies) = (Instant::now() + PATIENCE, 0);
    while (lines.len() as u64) < most && plies < MOST_PLIES && Instant::now() < deadline {
        let Ok(line) = receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
            break;
        };
        plies += line.len();
        lines.push(line);
    }
    Some(lines)
}
