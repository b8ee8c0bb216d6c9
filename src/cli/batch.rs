//! Solving every problem of the input, in order.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use seriatim::{Ending, Fields, Options, Problem, Report, Share, Solver};

use super::fault::Fault;
use super::flags::Running;
use super::input::{self, Source};
use super::ledger::{self, Done, Ledger, Origin, Tee};
use super::page::Page;
use super::progress::{Bar, with_bar};
use super::signal::CANCEL;
use super::text::printable;
use super::{Outcome, complain, save};

/// What a command does with its problems.
pub trait Printer {
    /// Prints a problem's report, and its part of the page.
    fn report(&mut self, out: &mut impl Write, page: Option<&mut Tee>, turn: &Turn) -> io::Result<Outcome>;

    /// Hears of each problem in turn, even if an earlier run printed it. A problem that was refused is `None`.
    fn tally(&mut self, _number: u64, _problem: Option<(&str, &Done)>) {}

    /// Prints what comes after the last problem.
    fn finish(&mut self, _out: &mut impl Write, _page: Option<&mut Page>) -> io::Result<()> {
        Ok(())
    }
}

/// One problem's turn to be printed.
pub struct Turn<'a> {
    /// Its place in the input, from 1.
    pub number: u64,
    pub name: &'a str,
    pub report: &'a Report,
    pub solver: &'a Solver,
    pub bar: &'a Bar,
}

pub struct Batch<'a> {
    pub sources: Vec<Source>,
    pub fields: Fields,
    pub options: Options,
    pub flags: &'a Running,
}

/// A batch while it runs.
struct Run<'a, P> {
    solver: &'a Solver,
    ledger: Option<&'a Ledger>,
    page: Option<Page>,
    is_json: bool,
    time_limit: Option<Duration>,
    printer: &'a mut P,
}

impl Batch<'_> {
    /// The outcome is the greatest of the problems'.
    pub fn solve(
        mut self,
        out: &mut impl Write,
        origin: Origin,
        printer: &mut impl Printer,
    ) -> io::Result<Outcome> {
        let (Running { html, keeping, .. }, is_json) = (self.flags, self.flags.listing.json);
        save::distinct([html, &keeping.checkpoint])?;
        let ledger = match origin.ledger(keeping, &mut self.sources, html.is_some(), self.options.time_limit)
        {
            Ok(ledger) => ledger,
            Err(fault) => return fault.report(out, is_json),
        };
        let (ledger, Batch { sources, fields, .. }) = (ledger.as_ref(), &self);
        let page = html.as_ref().map(|path| Page::new(sources, path)).transpose()?;
        let mut options = self.options.clone();
        options.journal = ledger.map(|ledger| ledger.journal.clone());
        let solver = &Solver::new(options);
        let is_shard = ledger.is_some_and(|ledger| ledger.shard().is_some());
        let is_one = is_shard && input::count(sources, fields, false, 2) == 1;
        let is_counted = io::stderr().is_terminal() && sources.iter().all(Source::is_lasting);
        let total = is_counted.then(|| input::count(sources, fields, true, usize::MAX));
        let problems = input::problems(sources.clone(), fields.clone());
        let mut run = Run { solver, ledger, page, is_json, time_limit: self.options.time_limit, printer };
        ledger::keep(ledger, out, |out| {
            with_bar(solver.progress(), |bar| match (is_one, is_shard) {
                (true, _) => Ok(problems
                    .map(|item| solve_share(solver, item, bar))
                    .fold(Outcome::Success, Outcome::max)),
                (_, true) => run.all(&mut io::sink(), problems, total, bar).map(|_| Outcome::Success),
                _ => run.all(out, problems, total, bar),
            })
        })
    }
}

fn solve_share(solver: &Solver, item: input::Item<Problem>, bar: &Bar) -> Outcome {
    match item.map(|(problem, _)| bar.during(problem.id(), || solver.solve_share(&problem))) {
        Ok(Ending::Complete) => Outcome::Success,
        Ok(_) => Outcome::CutShort,
        // The merge gives its status.
        Err(fault) => {
            fault.complain();
            Outcome::Success
        }
    }
}

impl<P: Printer> Run<'_, P> {
    fn all(
        &mut self,
        out: &mut impl Write,
        mut items: input::Items<Problem>,
        total: Option<usize>,
        bar: &Bar,
    ) -> io::Result<Outcome> {
        let (solver, ledger, mut outcome, mut read) = (self.solver, self.ledger, Outcome::Success, 0);
        let is_ours =
            |number: u64| ledger.and_then(Ledger::shard).is_none_or(|shard| shard.has(number as usize - 1));
        let is_done = |number| ledger.is_some_and(|ledger| ledger.spool().has(number));
        bar.count(0, total);
        while let Some(batch) =
            items.batch(solver.batch_size() * ledger.and_then(Ledger::shard).map_or(1, Share::of))
        {
            let ours = Vec::from_iter((read + 1..).zip(&batch).filter(|&(number, _)| is_ours(number)));
            read += batch.len() as u64;
            let due = ours.iter().filter(|&&(number, _)| !is_done(number));
            let due = Vec::from_iter(due.filter_map(|(_, item)| Some(&item.as_ref().ok()?.0)));
            let mut reports = bar.during(None, || solver.solve_each(&due));
            for (number, item) in ours {
                outcome = outcome.max(match item {
                    Ok((problem, _)) => {
                        let solve = || {
                            bar.during(problem.id(), || reports.next()).expect("each problem has a report")
                        };
                        self.one(out, number, problem, (!is_done(number)).then(solve), bar)?
                    }
                    Err(fault) => self.refuse(out, number, fault, bar)?,
                });
                out.flush()?;
                bar.count(number as usize, total);
            }
        }
        bar.clear();
        self.printer.finish(out, self.page.as_mut())?;
        self.page.take().map(Page::finish).transpose()?;
        Ok(outcome)
    }

    fn refuse(&mut self, out: &mut impl Write, number: u64, fault: &Fault, bar: &Bar) -> io::Result<Outcome> {
        bar.clear();
        self.printer.tally(number, None);
        self.page.iter_mut().try_for_each(|page| page.fault(fault))?;
        fault.report(out, self.is_json)
    }

    /// Prints a report, or with none what an earlier run printed.
    fn one(
        &mut self,
        out: &mut impl Write,
        number: u64,
        problem: &Problem,
        report: Option<Report>,
        bar: &Bar,
    ) -> io::Result<Outcome> {
        let name = &problem.id().map_or_else(|| format!("no. {number}"), printable);
        let done = match (&report, self.ledger) {
            (Some(report), ledger) => {
                let kept = ledger.filter(|ledger| ledger.is_kept());
                let (mut out, mut page) =
                    (Tee::new(out, kept, "out"), self.page.as_mut().map(|page| Tee::new(page, kept, "page")));
                let outcome = self.printer.report(
                    &mut out,
                    page.as_mut(),
                    &Turn { number, name, report, solver: self.solver, bar },
                )?;
                let late = self
                    .time_limit
                    .filter(|&limit| report.elapsed() >= limit)
                    .map(|limit| limit.as_secs_f64());
                let done =
                    Done { outcome, verdict: report.review().map(|_| report.verdict().to_string()), late };
                page.iter_mut().chain([&mut out]).try_for_each(Write::flush)?;
                match kept.map(Ledger::spool) {
                    Some(mut spool) if CANCEL.is_cancelled() => spool.discard(),
                    Some(mut spool) => spool.finish(number, &done)?,
                    None => {}
                }
                if report.shortfall() == Some(Ending::OutOfMemory) && done.outcome == Outcome::CutShort {
                    complain(format_args!(
                        "{name}: the solutions outgrow --memory, so the list is incomplete"
                    ));
                }
                done
            }
            (None, ledger) => {
                let mut spool = ledger.expect("only a ledger has answers").spool();
                match &mut self.page {
                    Some(page) => spool.replay(number, out, page),
                    None => spool.replay(number, out, &mut io::sink()),
                }?
            }
        };
        self.printer.tally(number, Some((name, &done)));
        Ok(done.outcome)
    }
}
