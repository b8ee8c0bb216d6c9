//! Solving every problem of the input, in order.

use std::io::{self, IsTerminal, Write};

use seriatim::review::Intention;
use seriatim::{Ending, Fields, Options, Popeye, PopeyeAnswer, Problem, Report, Share, Solver, Verdict};

use super::checkpoint::{self, Checkpoint, Done, Origin, Tee};
use super::fault::Fault;
use super::flags::BatchFlags;
use super::input::{self, Source};
use super::page::Page;
use super::progress::{Bar, with_bar};
use super::signal::CANCEL;
use super::wording::printable;
use super::{Exit, complain, json};

/// What a command does with its problems.
pub trait Printer {
    /// Prints a problem's report, and its part of the page.
    fn report(
        &mut self,
        out: &mut impl Write,
        page: Option<&mut Tee>,
        turn: &ProblemAnswer,
    ) -> io::Result<Exit>;

    /// The program that is to solve the fairy problems, which are otherwise refused.
    fn popeye(&self) -> Option<&Popeye> {
        None
    }

    /// Hears of each problem in turn, even if an earlier run printed it or it could not be read.
    fn tally(&mut self, _number: u64, _problem: Result<(&str, &Done), &Fault>) {}

    /// Prints what comes after the last problem.
    fn finish(&mut self, _out: &mut impl Write, _page: Option<&mut Page>) -> io::Result<()> {
        Ok(())
    }
}

/// One problem's turn to be printed.
pub struct ProblemAnswer<'a> {
    /// Its place in the input, from 1.
    pub number: u64,
    pub name: &'a str,
    pub report: &'a Report,
    pub solver: &'a Solver,
    pub bar: &'a Bar,
}

pub struct ProblemBatch<'a> {
    pub sources: Vec<Source>,
    pub fields: Fields,
    pub options: Options,
    pub flags: &'a BatchFlags,
}

/// An answer that no earlier run has given.
enum Fresh {
    Ours(Box<Report>),
    Popeyes(PopeyeAnswer),
}

/// A batch while it runs.
struct BatchRun<'a, P> {
    solver: &'a Solver,
    checkpoint: Option<&'a Checkpoint>,
    page: Option<Page>,
    is_json: bool,
    options: &'a Options,
    printer: &'a mut P,
}

impl ProblemBatch<'_> {
    /// The outcome is the greatest of the problems'.
    pub fn solve(
        mut self,
        out: &mut impl Write,
        origin: Origin,
        printer: &mut impl Printer,
    ) -> io::Result<Exit> {
        let (BatchFlags { html, saving, .. }, is_json) = (self.flags, self.flags.listing.json);
        let checkpoint =
            match origin.checkpoint(saving, &mut self.sources, html.is_some(), self.options.time_limit) {
                Ok(checkpoint) => checkpoint,
                Err(fault) => return fault.report(out, is_json),
            };
        let (checkpoint, ProblemBatch { sources, fields, .. }) = (checkpoint.as_ref(), &self);
        let page = html.as_ref().map(|path| Page::new(sources, path)).transpose()?;
        let mut options = self.options.clone();
        options.journal = checkpoint.map(|checkpoint| checkpoint.journal.clone());
        let solver = &Solver::new(options);
        let is_shard = checkpoint.is_some_and(|checkpoint| checkpoint.shard().is_some());
        let is_one = is_shard && input::count(sources, fields, false, 2) == 1;
        let is_counted = io::stderr().is_terminal() && sources.iter().all(Source::is_lasting);
        let total = is_counted.then(|| input::count(sources, fields, true, usize::MAX));
        let problems = input::problems(sources.clone(), fields.clone());
        let mut run = BatchRun { solver, checkpoint, page, is_json, options: &self.options, printer };
        checkpoint::keep(checkpoint, out, |out| {
            with_bar(solver.progress(), |bar| match (is_one, is_shard) {
                (true, _) => {
                    Ok(problems.map(|item| solve_share(solver, item, bar)).fold(Exit::Success, Exit::max))
                }
                (_, true) => run.all(&mut io::sink(), problems, total, bar).map(|_| Exit::Success),
                _ => run.all(out, problems, total, bar),
            })
        })
    }
}

fn solve_share(solver: &Solver, item: input::Located<Problem>, bar: &Bar) -> Exit {
    match item.map(|(problem, _)| bar.during(problem.id(), || solver.solve_share(&problem))) {
        Ok(Ending::Complete) => Exit::Success,
        Ok(_) => Exit::CutShort,
        // The merge gives its status.
        Err(fault) => {
            fault.complain();
            Exit::Success
        }
    }
}

impl<P: Printer> BatchRun<'_, P> {
    fn all(
        &mut self,
        out: &mut impl Write,
        mut items: input::Items<Problem>,
        total: Option<usize>,
        bar: &Bar,
    ) -> io::Result<Exit> {
        let (solver, checkpoint, mut outcome, mut read) = (self.solver, self.checkpoint, Exit::Success, 0);
        let is_ours = |number: u64| {
            checkpoint.and_then(Checkpoint::shard).is_none_or(|shard| shard.has(number as usize - 1))
        };
        let is_done = |number| checkpoint.is_some_and(|checkpoint| checkpoint.answers().has(number));
        bar.count(0, total);
        while let Some(batch) =
            items.batch(solver.batch_size() * checkpoint.and_then(Checkpoint::shard).map_or(1, Share::of))
        {
            let ours = Vec::from_iter((read + 1..).zip(&batch).filter(|&(number, _)| is_ours(number)));
            read += batch.len() as u64;
            let due = ours.iter().filter(|&&(number, _)| !is_done(number));
            let due = Vec::from_iter(due.filter_map(|(_, item)| Some(&item.as_ref().ok()?.0)));
            let mut reports = bar.during(None, || solver.solve_each(&due));
            for (number, item) in ours {
                outcome = outcome.max(match item {
                    Ok((problem, _)) => {
                        let mut solve = || {
                            bar.during(problem.id(), || reports.next()).expect("each problem has a report")
                        };
                        let fresh = (!is_done(number)).then(|| Fresh::Ours(solve().into()));
                        self.one(out, number, problem.id(), fresh, bar)?
                    }
                    Err(fault) if is_done(number) => self.one(out, number, fault.id.as_deref(), None, bar)?,
                    Err(fault) => self.hand_over(out, number, fault, bar)?,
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

    /// Has Popeye solve a problem that was refused, if he is named and it is fairy chess.
    fn hand_over(&mut self, out: &mut impl Write, number: u64, fault: &Fault, bar: &Bar) -> io::Result<Exit> {
        let asked = self.printer.popeye().zip(fault.fairy.as_deref());
        let ask = |(popeye, refusal)| {
            bar.during(fault.id.as_deref(), || PopeyeAnswer::of(popeye, refusal, self.options))
        };
        match asked.and_then(ask) {
            Some(Ok(answer)) => self.one(out, number, fault.id.as_deref(), Some(Fresh::Popeyes(answer)), bar),
            Some(Err(error)) => self.refuse(out, number, &Fault::new(&fault.place, &error), bar),
            None => self.refuse(out, number, fault, bar),
        }
    }

    fn refuse(&mut self, out: &mut impl Write, number: u64, fault: &Fault, bar: &Bar) -> io::Result<Exit> {
        bar.clear();
        self.printer.tally(number, Err(fault));
        self.page.iter_mut().filter(|_| !fault.is_notice).try_for_each(|page| page.fault(fault))?;
        fault.report(out, self.is_json)
    }

    /// Prints an answer, and gives what is kept of it.
    fn print(
        &mut self,
        out: &mut Tee,
        page: Option<&mut Tee>,
        (number, name): (u64, &str),
        fresh: &Fresh,
        bar: &Bar,
    ) -> io::Result<Done> {
        let (outcome, verdict, intention, elapsed) = match fresh {
            Fresh::Ours(report) => {
                let outcome = self.printer.report(
                    out,
                    page,
                    &ProblemAnswer { number, name, report, solver: self.solver, bar },
                )?;
                if report.shortfall() == Some(Ending::OutOfMemory) && outcome == Exit::CutShort {
                    complain(format_args!(
                        "{name}: the solutions outgrow --memory, so the list is incomplete"
                    ));
                }
                let review = report.review();
                (
                    outcome,
                    review.map(|_| report.verdict()),
                    review.and_then(|it| it.intention),
                    report.elapsed(),
                )
            }
            Fresh::Popeyes(answer) => {
                if self.is_json { json::write(out, answer) } else { answer.write(out, name) }?;
                page.map(|page| answer.card(number, name).write(page)).transpose()?;
                let outcome = match (answer.ending, answer.verdict) {
                    (Ending::Complete, Verdict::Sound) => Exit::Success,
                    (Ending::Complete, _) => Exit::NoSolution,
                    _ => Exit::CutShort,
                };
                (outcome, Some(answer.verdict), answer.intention, answer.elapsed)
            }
        };
        let late = self.options.time_limit.filter(|&limit| elapsed >= limit).map(|limit| limit.as_secs_f64());
        let (is_unread, is_popeyes) =
            (intention == Some(Intention::Unread), matches!(fresh, Fresh::Popeyes(_)));
        Ok(Done { outcome, verdict, is_unread, is_popeyes, late })
    }

    /// Prints a fresh answer and keeps it. If there is none, it prints what an earlier run printed for the problem.
    fn one(
        &mut self,
        out: &mut impl Write,
        number: u64,
        id: Option<&str>,
        fresh: Option<Fresh>,
        bar: &Bar,
    ) -> io::Result<Exit> {
        let name = &id.map_or_else(|| format!("no. {number}"), printable);
        let done = match (&fresh, self.checkpoint) {
            (Some(fresh), checkpoint) => {
                let (kept, mut whole_page) =
                    (checkpoint.filter(|checkpoint| checkpoint.is_kept()), self.page.take());
                let (mut out, mut page) = (
                    Tee::new(out, kept, "out"),
                    whole_page.as_mut().map(|page| Tee::new(page, kept, "page")),
                );
                let done = self.print(&mut out, page.as_mut(), (number, name), fresh, bar)?;
                page.iter_mut().chain([&mut out]).try_for_each(Write::flush)?;
                match kept.map(Checkpoint::answers) {
                    Some(mut answers) if CANCEL.is_cancelled() => answers.discard(),
                    Some(mut answers) => answers.finish(number, &done)?,
                    None => {}
                }
                self.page = whole_page;
                done
            }
            (None, checkpoint) => {
                let mut answers = checkpoint.expect("only a checkpoint has answers").answers();
                match &mut self.page {
                    Some(page) => answers.replay(number, out, page),
                    None => answers.replay(number, out, &mut io::sink()),
                }?
            }
        };
        self.printer.tally(number, Ok((name, &done)));
        Ok(done.outcome)
    }
}
