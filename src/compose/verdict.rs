//! Whether a composed problem is sound.

use std::fmt;

use crate::board::Ply;
use crate::formats::intention;
use crate::formats::intention::Intention;
use crate::problem::Problem;
use crate::rules::Task;
use crate::search::Count;
use crate::solve::Report;

/// What a problem's solutions make of it, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// It has no solution.
    Unsolvable,
    /// Some solution is shorter than stipulated.
    Short,
    /// It has more solutions than intended.
    Cooked,
    /// It has fewer.
    Missing,
    /// The search was cut short before it showed a flaw.
    Unknown,
    /// It has just the intended number of solutions, all of the full length.
    Sound,
}

/// In lower case.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Problem {
    /// The solutions that its composer wrote down, of which `keys` are those that work if they are keys.
    pub(crate) fn intention(&self, keys: &[Ply]) -> Intention {
        match &self.task {
            Task::Lines(schedule) => intention::lines(self, schedule),
            Task::Keys(contest) if contest.game.has_stretches() => intention::stretches(self, contest),
            Task::Keys(contest) => intention::keys(self, contest, keys),
            Task::Win(_) => Intention::default(),
        }
    }

    /// With more solutions than this it is cooked, whichever they are.
    pub(crate) fn most_intended(&self) -> u64 {
        let firsts = if let Task::Keys(it) = &self.task { it.game.plies(&it.start) } else { Vec::new() };
        self.intended_solutions().unwrap_or_else(|| self.intention(&firsts).count(u64::MAX))
    }
}

impl Report {
    /// The first plies of the forced wins that were found.
    pub(crate) fn keys(&self) -> Vec<Ply> {
        self.forced.iter().flat_map(|forced| forced.firsts.concat()).collect()
    }

    /// How many solutions the composer intends: the number that he gives, or as many as he has written down, or one.
    pub fn intended(&self) -> u64 {
        let written =
            || self.problem.intention(&self.keys()).count(self.count().to_u64().unwrap_or(u64::MAX));
        self.problem.intended_solutions().unwrap_or_else(written)
    }

    /// The verdict in lower case, or `mismatch` if [the review](super::review::Review::is_mismatch) finds one.
    pub fn verdict_name(&self) -> String {
        match self.review() {
            Some(review) if review.is_mismatch => "mismatch".into(),
            _ => self.verdict().to_string(),
        }
    }

    /// The verdict, by the number of solutions that are [intended](Report::intended). It means what it says only
    /// after a search for [`Extent::All`](crate::Extent::All). The lengths are searched in turn, so a search that
    /// was cut short has missed no solution shorter than one that it found.
    pub fn verdict(&self) -> Verdict {
        let is_short = match &self.problem.task {
            Task::Lines(schedule) => self
                .findings
                .counts
                .first()
                .is_some_and(|&(length, _)| length < schedule.written(schedule.longest)),
            Task::Win(contest) | Task::Keys(contest) => {
                let longest = contest.game.last_chance(&contest.start, contest.player, contest.within);
                self.depth().is_some_and(|depth| depth < longest)
            }
        };
        let (count, intended) = (self.count(), Count::from(self.intended()));
        match count.cmp(&intended) {
            _ if is_short => Verdict::Short,
            std::cmp::Ordering::Greater => Verdict::Cooked,
            _ if !self.is_complete() => Verdict::Unknown,
            _ if count.is_zero() => Verdict::Unsolvable,
            std::cmp::Ordering::Less => Verdict::Missing,
            std::cmp::Ordering::Equal => Verdict::Sound,
        }
    }
}
