//! Writing the proofs of forced wins, and checking them.

use std::io::{self, BufRead, Write};

use web_time::Instant;

use super::{Options, Report, Solver};
use crate::board::Ply;
use crate::formats::saved::proof::{Proof, read_proofs, write_claim, write_step};
use crate::problem::uci::{read_plies, write_line};
use crate::problem::{InputError, Problem};
use crate::rules::{Contest, Task, Turns};
use crate::search::{Ending, Limits, Progress, ProofStep, Prover, Wins};

/// What the checker makes of one proof.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// What the proof claims to solve.
    pub problem: Problem,
    /// Whether the proof holds.
    pub finding: Finding,
}

/// Whether a proof holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// It holds, and its play needs this many turns at most.
    Confirmed(Turns),
    /// It does not hold, and this is its first flaw.
    Flawed(String),
    /// The check was cut short, so the proof is neither confirmed nor flawed.
    CutShort(Ending),
}

impl Check {
    /// Checks each proof of a file with the rules alone: every turn must be legal, every defence answered, and every
    /// line won in time. It keeps within the solver's memory, and within its time limit for each proof. Reading ends at
    /// the first line that is no part of a proof.
    pub fn each<R: BufRead>(
        solver: &Solver,
        input: R,
    ) -> impl Iterator<Item = Result<Check, InputError>> + use<R> {
        let (bytes, options) = (solver.bytes, solver.options.clone());
        read_proofs(input, bytes).map(move |proof| Check::of(proof?, bytes, &options))
    }

    fn of(proof: Proof, bytes: usize, options: &Options) -> Result<Check, InputError> {
        let Proof { problem, tree, bytes: held, line } = proof;
        let (Task::Win(contest) | Task::Keys(contest)) = &problem.task else {
            return Err(InputError::new("the problem asks for no forced win").at(Some(line)));
        };
        let progress = Progress::default();
        let mut limits = Limits::new(1, bytes, &progress, &options.cancel);
        limits.deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let (mut claim, mut ending) = (limits.memory.open(), Ending::Complete);
        let may_hold = |more: usize| {
            ending = Ending::of(&claim.require(held + more).and(limits.tick(1)));
            ending == Ending::Complete
        };
        let turns =
            tree.check(contest, |state, line| read_plies(&contest.game, state, line), write_line, may_hold);
        let finding = match ending {
            Ending::Complete => turns.map_or_else(Finding::Flawed, Finding::Confirmed),
            ending => Finding::CutShort(ending),
        };
        Ok(Check { problem, finding })
    }
}

impl Solver {
    /// Writes the whole tree of the forced win that a report has found, for [`Check::each`]; and says
    /// whether that was finished. If the report has no forced win, it writes nothing and gives `None`.
    pub fn write_proof(&self, report: &Report, out: &mut (impl Write + Send)) -> io::Result<Option<Ending>> {
        let (Some(forced), Some(depth)) = (&report.forced, report.depth()) else { return Ok(None) };
        let (contest, turns) = match &report.problem.task {
            Task::Win(contest) => (contest, depth),
            Task::Keys(contest) => (contest, contest.within),
            Task::Lines(_) => return Ok(None),
        };
        let mut firsts = Vec::from_iter(forced.firsts.iter().filter(|line| !line.is_empty()).cloned());
        if contest.game.has_stretches() {
            // Each ply of a stretch is a turn.
            let is_first = |ply: &Ply| firsts.iter().any(|line| line[0] == *ply);
            firsts = contest
                .game
                .plies(&contest.start)
                .into_iter()
                .filter(is_first)
                .map(|ply| vec![ply])
                .collect();
        }
        self.prove(
            &report.problem,
            &Contest { within: turns, ..contest.clone() },
            &firsts,
            if forced.is_quickest() || contest.game.has_stretches() {
                Wins::Quickest
            } else {
                Wins::Any(&forced.written)
            },
            out,
        )
        .map(Some)
    }

    /// Writes the proof of a problem whose contest is known to be won, by these first turns if any are given.
    pub(crate) fn prove(
        &self,
        problem: &Problem,
        contest: &Contest,
        firsts: &[Vec<Ply>],
        wins: Wins,
        out: &mut (impl Write + Send),
    ) -> io::Result<Ending> {
        write_claim(out, problem, contest.within)?;
        self.with_control(self.options.time_limit, |control| {
            let mut emit = |ProofStep { at, line, to }| write_step(out, at, &line, to);
            Prover::new(&contest.game, contest.player, control).prove(
                &contest.start,
                contest.within,
                firsts,
                wins,
                &mut emit,
            )
        })
    }
}
