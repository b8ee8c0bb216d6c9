//! What a composer wants to know beyond the verdict: which solution is which, and what is spare.

mod direct;
mod duals;
mod en_passant;
mod lines;
mod phases;
mod spare;
mod stretches;

use std::fmt;

use serde::{Serialize, Serializer};

use super::Verdict;
use crate::board::{Color, Plies, Position};
use crate::problem::legality;
pub use crate::rules::Purity;
use crate::rules::{Contest, Task, purity};
use crate::search::{Control, Progress, Prover};
use crate::solve::{Report, Solution};
pub use duals::Dual;
pub use spare::{DiagramMan, Spare};

/// A problem's solutions, set against its composer's intention.
///
/// ```
/// use seriatim::{Options, Problem, Solver, review::Purity};
///
/// let mut options = Options::default();
/// options.review = true;
/// let report = Solver::new(options).solve(&Problem::composed("8/7p/q7/8/1R4K1/k2N4/8/8", "h#2")?);
/// let review = report.review().unwrap();
/// assert_eq!(review.lines[0].purity, Some(Purity::Model));
/// assert_eq!((review.spare[0].man.to_string(), review.spare[0].is_idle), ("bPh7".into(), Some(true)));
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The intended solutions, and then the first thousand of the others that are listed.
    pub lines: Vec<Line>,
    /// What is wrong with the solution that was written down, if a line, key or variation of it does not work.
    pub objection: Option<String>,
    /// If the objection is that a move does not win: such a move, with the defence that holds out against it.
    pub missed_defence: Option<Solution>,
    /// What became of the written solution, if the problem has one.
    #[serde(skip)]
    pub intention: Option<Intention>,
    /// What is wrong with the written tries, threats and set play. It leaves the verdict as it is.
    pub proofreading: Vec<String>,
    /// It is the set play of a twin for which none is claimed, although another twin has some. Whatever it has is no flaw.
    #[serde(rename = "unclaimed")]
    pub is_unclaimed: bool,
    /// If there is no solution, one that there would be with a right to take en passant at once.
    pub en_passant: Option<Solution>,
    /// Why the diagram cannot arise in a game, where that is plain.
    #[serde(rename = "impossible")]
    pub impossibilities: Vec<String>,
    /// If the opponent resists, the duals and short variations after the intended keys, or else after the keys of a sound
    /// problem. Those in the written solution come first.
    pub duals: Vec<Dual>,
    /// In a sound problem, the men that no solution needs.
    pub spare: Vec<Spare>,
    /// The search for those, or for the variations, was given up.
    #[serde(rename = "complete", serialize_with = "negated")]
    pub is_unfinished: bool,
}

/// What became of the solution that the composer wrote down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intention {
    /// It is proved to work, whether or not there are cooks.
    Holds,
    /// It does not work. The [objection](Review::objection) says where.
    Fails,
    /// The text, or one of the solutions in it, could not be read as play.
    Unread,
    /// The search was cut short before it was proved or refuted.
    Unknown,
}

/// One line of play.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// Its plies.
    #[serde(flatten)]
    pub solution: Solution,
    /// What it is to the composer.
    pub kind: Kind,
    /// The place of an earlier line from which it parts, and the first ply that differs, counted from 1.
    #[serde(flatten, serialize_with = "parting")]
    pub parting: Option<(usize, Plies)>,
    /// Whether it ends in a model or an ideal mate or stalemate.
    #[serde(rename = "mate")]
    pub purity: Option<Purity>,
    /// The loser is not in check at its end.
    #[serde(skip)]
    pub(crate) is_stalemate: bool,
}

fn negated<S: Serializer>(flag: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!flag)
}

fn parting<S: Serializer>(parting: &Option<(usize, Plies)>, serializer: S) -> Result<S::Ok, S::Error> {
    let (from, at) = parting.map(|(place, ply)| (place, ply.get())).unzip();
    serializer.collect_map([("parts_from", from), ("parts_at", at)])
}

/// What a line is to the composer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A solution that he wrote down.
    Intended,
    /// One that he may intend or not: he has not said enough to tell.
    Solution,
    /// Another mate or another key than he intends.
    Cook,
    /// Another way to an earlier line's mate: by another order, route or promotion.
    Dual,
    /// In a direct problem or a selfmate, a variation that ends in a model or an ideal mate.
    Variation,
    /// In those, a defence that would lose if the key could be left out.
    Set,
}

/// In lower case.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The nodes that each further search may take.
const EFFORT: u64 = 2_000_000;

pub(crate) fn of(report: &Report, control: &Control) -> Review {
    let _held = control.memory.claim(report.bytes());
    let (problem, verdict, written) = (&report.problem, report.verdict_by_count(), report.written());
    let is_sound = verdict == Verdict::Sound;
    // Each of these sets `intention` to `Unknown` if it could not check all the written play.
    let mut review = match &problem.task {
        Task::Lines(schedule) => lines::review(report, schedule, &written.solutions),
        Task::Keys(contest) if contest.game.has_stretches() => {
            stretches::review(report, contest, &written.solutions, control)
        }
        Task::Keys(contest) => {
            direct::review(report, contest, &written.solutions.concat(), is_sound, control)
        }
        Task::Win(_) => {
            let lines = report.solutions().map(|solution| Line::new(solution, Kind::Solution));
            Review { lines: lines.collect(), ..Review::default() }
        }
    };
    review.is_unclaimed = phases::is_unclaimed_set_play(report, &written, control);
    if let Task::Keys(contest) = &problem.task {
        review.is_unfinished |=
            phases::proofread(problem, contest, &report.keys(), control, &mut review.proofreading).is_err();
    }
    if is_sound {
        let spare = spare::find(report, control);
        review.is_unfinished |= spare.is_none();
        review.spare = spare.unwrap_or_default();
    }
    if let (Task::Keys(contest), Some(forced)) = (&problem.task, &report.forced) {
        let keys = if is_sound { &forced.firsts } else { &written.solutions };
        let is_finished;
        (review.duals, is_finished) = duals::find(problem, contest, keys, control);
        review.is_unfinished |= !is_finished;
    }
    // A key that has not been found may only not have been reached.
    let is_known = report.is_complete() || matches!(problem.task, Task::Lines(_));
    let fault = written.faults.first().filter(|_| is_known);
    review.objection = fault.cloned().or(review.objection);
    if let (Some(objection), Some(rival)) = (&mut review.objection, written.lettering.rival) {
        *objection += &format!(" (if its letters are {0}, give the language `{0}`)", rival.name());
    }
    // The text of a twin may leave out its set play, or the other half of its duplex.
    let is_about_others = problem.is_set_play || written.theirs > 0;
    let is_silent = is_about_others && written.sure() + written.unread == 0;
    let is_read =
        !written.solutions.is_empty() && (written.unread == 0 || written.sure() >= report.intended());
    review.intention = problem.solution_text().filter(|_| !is_silent).map(|_| match review.intention {
        _ if review.objection.is_some() => Intention::Fails,
        Some(unknown) => unknown,
        None if !written.faults.is_empty() => Intention::Unknown,
        None if is_read => Intention::Holds,
        None if written.is_open => Intention::Unknown,
        None => Intention::Unread,
    });
    if verdict == Verdict::Unsolvable && !review.is_unclaimed {
        review.en_passant = en_passant::solution(report, control);
    }
    if problem.game().ok().is_none_or(|game| game.laws.has_checks()) {
        review.impossibilities = legality::faults(&problem.start);
    }
    // Where the count is right, a line that was not written down may only have been left out.
    let is_flawed = matches!(verdict, Verdict::Cooked | Verdict::Short);
    let are_cooks = match written.solutions.is_empty() {
        true => fault.is_some(),
        false => is_flawed && written.sure() >= report.intended(),
    };
    if are_cooks && written.unread == 0 {
        let others = review.lines.iter_mut().filter(|line| line.kind == Kind::Solution);
        others.for_each(|line| line.kind = Kind::Cook);
    }
    review
}

impl Review {
    /// Its lines, but for the one with en passant, which comes from a report of its own.
    pub(crate) fn solutions_mut(&mut self) -> impl Iterator<Item = &mut Solution> {
        let duals = self.duals.iter_mut().flat_map(|dual| dual.choices.iter_mut().chain([&mut dual.after]));
        self.lines.iter_mut().map(|line| &mut line.solution).chain(duals).chain(&mut self.missed_defence)
    }
}

impl Line {
    fn new(solution: Solution, kind: Kind) -> Line {
        Line { solution, kind, parting: None, purity: None, is_stalemate: false }
    }

    /// With the purity of the position in which it ends.
    fn ending_in(self, end: &Position, loser: Color) -> Line {
        Line { purity: purity(end, loser), is_stalemate: !end.in_check(loser), ..self }
    }
}

/// Runs a further search, within its effort and the problem's time.
fn further<T>(control: &Control, search: impl FnOnce(Control) -> T) -> T {
    let progress = Progress::default();
    let mut inner = control.inner(control.threads, &progress);
    inner.limits.budget = EFFORT;
    search(inner)
}

/// Runs a further search for forced play.
fn with_prover<T>(contest: &Contest, control: &Control, search: impl FnOnce(&Prover) -> T) -> T {
    further(control, |control| search(&Prover::new(&contest.game, contest.player, &control)))
}
