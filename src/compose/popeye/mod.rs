//! Standing in for Popeye: its input, solved and written as it would write it.

mod direct;
mod fairy;
mod lines;
mod move_numbers;
mod program;
mod stretches;

use std::io::{self, BufRead, Write};
use std::time::Duration;

use web_time::Instant;

use crate::formats::popeye::Language;
use crate::formats::popeye::printer::{Phrase, ascii};
use crate::formats::read_popeye;
use crate::problem::composition::Version;
use crate::problem::{Composition, Fields, InputError, Problem, Switch};
use crate::rules::Task;
use crate::search::{Prover, Stop};
use crate::solve::{Options, Solver};
pub use fairy::PopeyeAnswer;
use move_numbers::MoveNumbers;
pub use program::Popeye;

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

/// Reads Popeye's input up to its `EndProblem`, and writes what Popeye would after its first line. The output is
/// flushed as solutions come. A fairy problem is handed to `popeye`, if there is one. Whatever else cannot be solved
/// goes to `refuse`, and its problem is marked as interrupted; [notices](InputError::is_notice) go there too. A
/// problem's `MaxTime` holds beside the solver's time limit.
pub fn solve_as_popeye(
    solver: &Solver,
    popeye: Option<&Popeye>,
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
        let started = Instant::now();
        let limits = [solver.options.time_limit, composition.value(Switch::MaxTime).map(Duration::from_secs)];
        let deadline = limits.into_iter().flatten().min().and_then(|limit| started.checked_add(limit));
        let run =
            PopeyeRun { solver, composition, language, move_numbers: MoveNumbers::of(composition), deadline };
        let versions = composition.versions(&Fields::default());
        let mut refusals = versions.iter().flat_map(|it| &it.parts).filter_map(|part| part.as_ref().err());
        let ending = match (popeye, refusals.find(|it| it.is_fairy()), composition.popeye_input()) {
            (Some(popeye), Some(refusal), Some(input)) => {
                run.hand_over(popeye, &input, out)?.unwrap_or_else(|why| {
                    refuse(&refusal.clone().adding(&why));
                    Phrase::Interrupted
                })
            }
            _ => run.solve_all(&versions, out, &mut refuse)?,
        };
        out.write_all(language.footer(ending, started.elapsed()).as_bytes())?;
        out.flush()?;
        if solver.options.cancel.is_cancelled() {
            break;
        }
    }
    Ok(())
}

impl PopeyeRun<'_> {
    /// Writes the diagram and the solutions of every twin, and says how that ended.
    fn solve_all(
        &self,
        versions: &[Version],
        out: &mut (impl Write + Send),
        refuse: &mut impl FnMut(&InputError),
    ) -> io::Result<Phrase> {
        let mut ending = Phrase::Finished;
        out.write_all(self.language.header(self.composition).as_bytes())?;
        self.composition.placed_notices().iter().for_each(&mut *refuse);
        for version in versions {
            out.write_all(self.language.twin_heading(version).as_bytes())?;
            for part in &version.parts {
                out.flush()?;
                ending = ending.max(match part {
                    Ok(problem) => self.solve(problem, out)?,
                    Err(error) => {
                        refuse(error);
                        Phrase::Interrupted
                    }
                });
                writeln!(out)?;
            }
        }
        Ok(ending)
    }

    /// Passes on what Popeye prints for the whole problem, with its banner as a comment that says whose answer it is.
    /// Its last line is held back, since a problem that it has misread must not be called finished.
    fn hand_over(
        &self,
        popeye: &Popeye,
        input: &str,
        out: &mut impl Write,
    ) -> io::Result<Result<Phrase, String>> {
        let (mut is_first, mut ending, mut blanks) = (true, None, 0);
        let ran = popeye.run(input, &self.options(), |row| {
            ending = ending.or(self.language.ending_of(row));
            if std::mem::take(&mut is_first) {
                return writeln!(out, "{{solved by {}}}", ascii(row));
            }
            if row.is_empty() || ending.is_some() {
                blanks += 1;
                return Ok(());
            }
            writeln!(out, "{}{}", "\n".repeat(std::mem::take(&mut blanks)), deunicode::deunicode(row))?;
            out.flush()
        })?;
        Ok(ran.map(|()| ending.unwrap_or(Phrase::Interrupted)))
    }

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
