//! Standing in for Popeye: its input, solved and written as it would write it.

mod direct;
mod lines;
mod move_numbers;
mod stretches;

use std::io::{self, BufRead, Write};
use std::time::Duration;

use web_time::Instant;

use crate::formats::popeye::Language;
use crate::formats::popeye::printer::Phrase;
use crate::formats::read_popeye;
use crate::problem::{Composition, Fields, InputError, Problem, Switch};
use crate::rules::Task;
use crate::search::{Prover, Stop};
use crate::solve::{Options, Solver};
use move_numbers::MoveNumbers;

/// What follows a first ply by which the solver, in reflex play, must reach the goal himself.
const BOUND: &str = " ?!?";

/// One problem of the input, while it is being solved.
struct PopeyeRun<'a> {
    solver: &'a Solver,
    composition: &'a Composition,
    language: Language,
    move_numbers: MoveNumbers,
    /// The time limit is for all its twins together.
    deadline: Option<Instant>,
}

/// Reads Popeye's input up to its `EndProblem`, and writes what Popeye would after its first line. The output
/// is flushed as solutions come. What cannot be solved goes to `refuse`, and its problem is marked as
/// interrupted; [notices](InputError::is_notice) go there too. A problem's `MaxTime` holds beside the solver's time limit.
pub fn solve_as_popeye(
    solver: &Solver,
    input: impl BufRead,
    out: &mut (impl Write + Send),
    mut refuse: impl FnMut(&InputError),
) -> io::Result<()> {
    for read in read_popeye(input) {
        let (composition, language) = match &read {
            Ok((composition, language)) => (composition, *language),
            Err(error) => {
                refuse(error);
                continue;
            }
        };
        let (started, mut ending) = (Instant::now(), Phrase::Finished);
        let limits = [solver.options.time_limit, composition.value(Switch::MaxTime).map(Duration::from_secs)];
        let deadline = limits.into_iter().flatten().min().and_then(|limit| started.checked_add(limit));
        let run =
            PopeyeRun { solver, composition, language, move_numbers: MoveNumbers::of(composition), deadline };
        out.write_all(language.header(composition).as_bytes())?;
        composition.placed_notices().iter().for_each(&mut refuse);
        for version in composition.versions(&Fields::default()) {
            out.write_all(language.twin_heading(&version).as_bytes())?;
            for part in &version.parts {
                out.flush()?;
                ending = ending.max(match part {
                    Ok(problem) => run.solve(problem, out)?,
                    Err(error) => {
                        refuse(error);
                        Phrase::Interrupted
                    }
                });
                writeln!(out)?;
            }
        }
        out.write_all(language.footer(ending, started.elapsed()).as_bytes())?;
        out.flush()?;
        if solver.options.cancel.is_cancelled() {
            break;
        }
    }
    Ok(())
}

impl PopeyeRun<'_> {
    /// Writes the solutions of one part, and says how that ended.
    fn solve(&self, problem: &Problem, out: &mut (impl Write + Send)) -> io::Result<Phrase> {
        let contest = match &problem.task {
            Task::Lines(schedule) => return lines::write(self, problem, schedule, out),
            Task::Win(contest) | Task::Keys(contest) => contest,
        };
        let written = self.solver.with_control(self.options().time_limit, |control| {
            let restrictions = problem.restrictions.filter(|_| !problem.is_after_key());
            let prover = Prover::new(&contest.game, contest.player, control).restricted(restrictions);
            let write = if contest.game.has_stretches() { stretches::write } else { direct::write };
            write(self, problem, contest, &prover, out)
        });
        let phrase = |stop| if stop == Stop::Enough { Phrase::Partial } else { Phrase::Interrupted };
        Ok(Stop::split(written)?.unwrap_or_else(phrase))
    }

    fn options(&self) -> Options {
        let time_limit = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        Options { time_limit, max_solutions: None, review: false, ..self.solver.options.clone() }
    }

    fn most_solutions(&self) -> u64 {
        self.composition.value(Switch::MaxSolutions).filter(|&most| most > 0).unwrap_or(u64::MAX)
    }
}
