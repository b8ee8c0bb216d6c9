//! What the threads of one search share: the table, the first solution met, and when to draw pictures.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::Buffers;
use crate::board::{Bitboard, ByColor, Key, Plies, Ply, Position};
use crate::rules::{Order, Schedule};
use crate::search::pictures::{Distances, Drawing, PictureSet, draw};
use crate::search::table::Table;
use crate::search::{Control, Stop};

/// How many of the solutions that a search meets it takes note of, at each length. They are what it has to show
/// if it is cut short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quota {
    /// It stops at the first.
    First,
    Some(usize),
}

/// One search.
pub struct Search<'a> {
    pub schedule: &'a Schedule,
    pub control: &'a Control<'a>,
    pub distances: Distances,
    pub table: &'a Table,
    pub threads: usize,
    /// The positions whose drawings were given up, with the fewest plies left at which one was.
    too_rich: Mutex<FxHashMap<Key, Plies>>,
    quota: Quota,
    /// The first solution has been found, so the other threads should stop too.
    found: AtomicBool,
    /// Some solutions of the length being searched.
    witnesses: Mutex<FxHashSet<Vec<Ply>>>,
    /// The buffers of walkers that have finished.
    pub idle: Mutex<Vec<Buffers>>,
}

/// With fewer plies left, looking is cheaper than drawing. A look that may stop at its first solution stays
/// cheaper for longer.
const SHORTEST_DRAWING: Plies = Plies(3);

/// How many drawings that were given up are remembered.
const REMEMBERED: usize = 3000;

/// A check with so few parries, and at least so many plies to come, is met before drawing.
const FEW_PARRIES: usize = 4;
const SHORTEST_PARRY: Plies = Plies(6);

impl<'a> Search<'a> {
    /// The table may hold the counts of other searches with the same order, attacker, goal and laws.
    pub fn new(
        start: &Position,
        schedule: &'a Schedule,
        control: &'a Control<'a>,
        table: &'a Table,
        quota: Quota,
    ) -> Search<'a> {
        let moves_early = ByColor::new_with(|color| {
            schedule.budget(color, schedule.longest).0 > u16::from(color == schedule.attacker)
        });
        Search {
            schedule,
            control,
            distances: Distances::new(start.men(), moves_early, &schedule.laws),
            table,
            threads: control.threads,
            too_rich: Mutex::default(),
            quota,
            found: AtomicBool::new(false),
            witnesses: Mutex::default(),
            idle: Mutex::default(),
        }
    }

    /// The same search on the thread that asks, however many the control has.
    pub fn alone(self) -> Search<'a> {
        Search { threads: 1, ..self }
    }

    pub fn is_first(&self) -> bool {
        self.quota == Quota::First
    }

    /// Notes the solutions that a line to the last ply gives, and says whether more are wanted.
    pub fn witness(&self, line: &[Ply], last_stop: &Position) -> Result<bool, Stop> {
        let most = if let Quota::Some(most) = self.quota { most } else { 1 };
        let mut witnesses = self.witnesses.lock().expect("no holder panics");
        let mut note = |last: Option<Ply>| {
            let line = [line, last.as_slice()].concat();
            if witnesses.len() < most && !witnesses.contains(&line) {
                // A first solution may be only a step toward a padded one, so it is announced later.
                let _ = (!self.is_first()).then(|| self.control.announce(&line));
                witnesses.insert(line);
            }
        };
        match self.schedule.forced_answer {
            true => note(None),
            false => self.schedule.last_plies(last_stop, |last| note(Some(last))),
        }
        self.found.fetch_or(self.is_first(), Relaxed);
        self.tick(0).map(|()| witnesses.len() < most)
    }

    /// Counts nodes visited, and says whether to go on.
    pub fn tick(&self, nodes: u64) -> Result<(), Stop> {
        self.control.tick(nodes)?;
        if self.found.load(Relaxed) { Err(Stop::Enough) } else { Ok(()) }
    }

    /// The solutions that were met since the last call.
    pub fn take_witnesses(&self) -> FxHashSet<Vec<Ply>> {
        self.found.store(false, Relaxed);
        std::mem::take(&mut self.witnesses.lock().expect("no holder panics"))
    }

    /// The solution at which a search for the first has stopped, given how it ended.
    pub fn first_solution<T>(&self, ended: Result<T, Stop>) -> Result<Option<Vec<Ply>>, Stop> {
        self.take_witnesses().into_iter().next().map_or(ended.map(|_| None), |line| Ok(Some(line)))
    }

    /// Ends a search for the first solution with one that was found by other means.
    pub fn stop_at(&self, line: Vec<Ply>) -> Result<(), Stop> {
        self.witnesses.lock().expect("no holder panics").insert(line);
        Err(Stop::Enough)
    }

    /// Pictures know nothing of a check at their start. When few plies meet it, drawing after each is
    /// cheaper.
    fn has_few_parries(&self, position: &Position, left: Plies) -> bool {
        let mut parries = 0;
        self.schedule.order == Order::Alternate
            && left >= SHORTEST_PARRY
            && position.in_check(self.schedule.mover(left))
            && {
                self.schedule.plies(position, left, |_, _| Bitboard::FULL, |_| parries += 1);
                parries <= FEW_PARRIES
            }
    }

    /// The pictures for a position, unless they are not worth having or too many.
    pub fn draw(&self, position: &Position, left: Plies, threads: usize) -> Option<PictureSet> {
        let shortest = match (self.is_first(), self.schedule.order) {
            (false, _) => SHORTEST_DRAWING,
            (true, Order::Alternate) => Plies(SHORTEST_DRAWING.0 + 2),
            (true, _) => Plies(SHORTEST_DRAWING.0 + 1),
        };
        if !self.control.cuts.pictures || left < shortest || self.has_few_parries(position, left) {
            return None;
        }
        let too_rich = || self.too_rich.lock().expect("no holder panics");
        if too_rich().get(&position.key()).is_some_and(|&plies| plies <= left) {
            return None;
        }
        let drawing = Drawing::new(position, left, self.schedule, &self.distances, self.control)?;
        let set = draw(&drawing, threads);
        if set.is_none() {
            let mut too_rich = too_rich();
            if too_rich.len() == REMEMBERED {
                too_rich.clear();
            }
            too_rich.insert(position.key(), left);
        }
        set
    }
}
