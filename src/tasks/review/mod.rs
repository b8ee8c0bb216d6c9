//! What a composer wants to know beyond the verdict: which solution is which, and what is spare.

mod direct;
mod lines;

use std::fmt;

use super::{Report, Solution, Verdict};
use crate::board::{Plies, Role, Square};
use crate::formats::popeye::writer::man;
use crate::problem::Problem;
pub use crate::rules::Purity;
use crate::rules::Task;
use crate::search::{Control, Progress};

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
/// assert_eq!((review.spare[0].man.as_str(), review.spare[0].is_idle), ("bPh7", Some(true)));
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// The intended solutions, and then the first thousand of the others that are listed.
    pub lines: Vec<Line>,
    /// What is wrong with the solution that was written down, if none of its lines is one.
    pub objection: Option<String>,
    /// In a sound problem, the men that no solution needs.
    pub spare: Vec<Spare>,
    /// The search for those, or for the variations, was given up.
    pub is_unfinished: bool,
}

/// One line of play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Its plies.
    pub solution: Solution,
    /// What it is to the composer.
    pub kind: Kind,
    /// The place of an earlier line from which it parts, and the first ply that differs, counted from 1.
    pub parting: Option<(usize, Plies)>,
    /// Whether it ends in a model or an ideal mate or stalemate.
    pub purity: Option<Purity>,
}

/// What a line is to the composer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A man without whom every solution still works.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spare {
    /// His colour, letter and square, such as `bPa7`.
    pub man: String,
    /// Whether the problem is sound without him. If not, he only stops cooks. `None` if the search was given up.
    pub is_idle: Option<bool>,
}

/// The nodes that each further search may take.
const EFFORT: u64 = 2_000_000;

/// So many solutions are looked at.
const MOST: usize = 1000;

pub(super) fn of(report: &Report, control: &Control) -> Review {
    let _held = control.memory.claim(report.bytes());
    let is_sound = report.verdict() == Verdict::Sound;
    let mut review = match &report.problem.task {
        Task::Lines(schedule) => lines::review(report, schedule, is_sound, control),
        Task::Keys(contest) => direct::review(report, contest, is_sound, control),
        Task::Win(_) => {
            let lines = report.solutions().map(|solution| Line::new(solution, Kind::Solution));
            Review { lines: lines.collect(), ..Review::default() }
        }
    };
    review.objection.take_if(|_| report.problem.is_duplex);
    // Where the count is right, a line that was not written down may only have been left out.
    let is_explained = review.lines.iter().any(|line| line.kind == Kind::Intended) && !is_sound;
    let is_flawed = matches!(report.verdict(), Verdict::Cooked | Verdict::Short);
    for line in review.lines.iter_mut().filter(|line| line.kind == Kind::Solution) {
        if is_explained && is_flawed || review.objection.is_some() {
            line.kind = Kind::Cook;
        }
    }
    review
}

impl Line {
    fn new(solution: Solution, kind: Kind) -> Line {
        Line { solution, kind, parting: None, purity: None }
    }
}

/// Runs a further search, within its effort and the problem's time.
fn further<T>(control: &Control, search: impl FnOnce(Control) -> T) -> T {
    let progress = Progress::default();
    let mut inner = control.inner(control.threads, &progress);
    inner.limits.budget = EFFORT;
    search(inner)
}

/// Each man who can be taken off, with the problem that is left.
fn removals(problem: &Problem) -> impl Iterator<Item = (String, Problem)> {
    let men = problem.start.position.men();
    let removal = |square: Square| {
        let piece = men.piece_at(square).filter(|piece| piece.role != Role::King)?;
        Some((format!("{}{}", piece.color.char(), man(piece, square)), problem.without(square)?))
    };
    men.occupied().into_iter().filter_map(removal)
}
