//! The finished pictures of one drawing.

use rustc_hash::FxHashMap;

use super::atlas::Steps;
use super::roster::{ByMan, Cast, Man, Roster};
use super::sketch::Sketch;
use super::task::{End, Finale, Task};
use crate::board::ByColor;
use crate::search::memory::Claim;

/// The number of a task in its gallery. Number 0 asks for nothing.
pub type TaskId = u16;

/// Necessary conditions on a solution.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Picture {
    pub tasks: ByMan<TaskId>,
    /// The men that have a task.
    pub busy: Cast,
    /// The men that never move.
    pub still: Cast,
    /// The men that are never taken.
    pub survivors: Cast,
    /// The men that are taken, on a known square or not.
    pub gone: Cast,
    /// The men that are taken, on no known square.
    pub doomed: Cast,
    /// The plies to spare out of the budget for which the picture was drawn.
    pub slack: ByColor<Steps>,
}

/// Pictures, of which every solution from the position drawn fits one.
pub struct Gallery {
    pub roster: Roster,
    pub pictures: Vec<Picture>,
    /// Each task stands once, so that the search works out its cost once for all its pictures.
    pub tasks: Vec<(Man, Task)>,
    ids: FxHashMap<(Man, Task), TaskId>,
    /// Some picture was lost, because the tasks were too many to number.
    pub overflowed: bool,
    /// The memory claimed for the pictures and for the search's lists of them.
    pub claims: Vec<Claim>,
    pub claimed: usize,
}

impl Gallery {
    pub fn new(roster: Roster) -> Gallery {
        let tasks = vec![(Man::default(), Task::default())];
        Gallery {
            roster,
            pictures: Vec::new(),
            tasks,
            ids: FxHashMap::default(),
            overflowed: false,
            claims: Vec::new(),
            claimed: 0,
        }
    }

    #[inline]
    pub fn task(&self, picture: &Picture, man: Man) -> &Task {
        &self.tasks[usize::from(picture.tasks[man])].1
    }

    pub fn hang(&mut self, sketch: &Sketch) {
        let busy = self.roster.everyone() - sketch.open - sketch.still;
        let (still, survivors, gone, slack) = (sketch.still, sketch.placed, sketch.gone, sketch.slack);
        let mut picture =
            Picture { tasks: ByMan::default(), busy, still, survivors, gone, doomed: Cast::default(), slack };
        for man in busy {
            let task = sketch.tasks[man];
            picture.tasks[man] = self.number(man, task);
            if task.finale != Finale::Unknown {
                picture.survivors.add(man);
            }
            if task.end == End::Doomed {
                picture.doomed.add(man);
            }
        }
        self.pictures.push(picture);
    }

    fn number(&mut self, man: Man, task: Task) -> TaskId {
        *self.ids.entry((man, task)).or_insert_with(|| {
            self.tasks.push((man, task));
            TaskId::try_from(self.tasks.len() - 1).unwrap_or_else(|_| {
                self.overflowed = true;
                0
            })
        })
    }

    /// Takes in another artist's pictures of the same drawing.
    pub fn absorb(&mut self, other: Gallery) {
        let ids: Vec<TaskId> = other.tasks[1..].iter().map(|&(man, task)| self.number(man, task)).collect();
        self.overflowed |= other.overflowed;
        self.claims.extend(other.claims);
        if !self.overflowed {
            self.pictures.extend(other.pictures.into_iter().map(|mut picture| {
                for man in picture.busy {
                    picture.tasks[man] = ids[usize::from(picture.tasks[man]) - 1];
                }
                picture
            }));
        }
    }

    /// Drops the pictures that were drawn twice.
    pub fn finish(&mut self) {
        self.ids = FxHashMap::default();
        let mut seen =
            rustc_hash::FxHashSet::with_capacity_and_hasher(self.pictures.len(), Default::default());
        let fresh: Vec<bool> = self.pictures.iter().map(|picture| seen.insert(picture)).collect();
        let mut fresh = fresh.into_iter();
        self.pictures.retain(|_| fresh.next() == Some(true));
    }
}
