//! The play beside the solution: tries, threats and set play.

use super::{further, with_prover};
use crate::board::Ply;
use crate::formats::intention::{self, WrittenSolutions};
use crate::problem::Problem;
use crate::problem::family::TwinFamily;
use crate::rules::Contest;
use crate::search::{Control, Ending, Extent, Stop};
use crate::solve::{Options, Report, Status, solver};

/// Adds to `flaws` what is wrong with the tries, threats and set play that the composer wrote down.
pub fn proofread(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    control: &Control,
    flaws: &mut Vec<String>,
) -> Result<(), Stop> {
    if problem.solution_text().is_none() || contest.game.has_stretches() {
        return Ok(());
    }
    with_prover(contest, control, |prover| {
        intention::proofread(problem, contest, keys, |state, turns| prover.wins(state, turns), flaws)
    })
}

/// Whether this is the set play of one twin, while the problem's star is for another's. The option is the same for all
/// twins, so only the text or the play can tell: the other's is written and this one is not, or only the other has any.
pub fn is_unclaimed_set_play(report: &Report, written: &WrittenSolutions, control: &Control) -> bool {
    let is_judged = matches!(report.ending(), Ending::Complete | Ending::Stopped);
    if !report.problem.is_set_play || written.sure() + written.unread > 0 || !is_judged {
        return false;
    }
    let options = Options { extent: Extent::First, ..Options::default() };
    let is_solved =
        |other| further(control, |control| solver::run(other, &options, control)).status() == Status::Solved;
    let family = TwinFamily::of(&report.problem);
    let mut others = family.others().flatten().map(|it| &it.problem).filter(|it| it.is_set_play);
    others.any(|other| other.written_alone().sure() > 0 || report.count().is_zero() && is_solved(other))
}
