//! Whether a composed problem is sound.

use std::fmt;

use super::Report;
use crate::rules::Task;
use crate::search::Count;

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

impl Report {
    /// The verdict, with one solution intended unless the problem says otherwise. It means what it says only
    /// after a search for [`Extent::All`](crate::Extent::All). The lengths are searched in turn, so a search that
    /// was cut short has missed no solution shorter than one that it found.
    pub fn verdict(&self) -> Verdict {
        let is_short = match &self.problem.task {
            Task::Lines(schedule) => {
                self.by_length().next().is_some_and(|(length, _)| length < schedule.written(schedule.longest))
            }
            Task::Win(contest) | Task::Keys(contest) => {
                let longest = contest.game.last_chance(&contest.start, contest.player, contest.within);
                self.depth().is_some_and(|depth| depth < longest)
            }
        };
        let (count, intended) = (self.count(), Count::from(self.problem.intended_solutions().unwrap_or(1)));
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
