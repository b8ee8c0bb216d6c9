//! What the threads of one search share: the table, the first solution met, and when to draw pictures.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::Buffers;
use crate::board::{Bitboard, ByColor, Key, Mover, Plies, Ply, Position, Span};
use crate::rules::{Goal, Laws, Order, Schedule};
use crate::search::pictures::{
    Distances, Drawing, Finishes, PictureProbe, PictureSet, draw, is_plain_selfmate,
};
use crate::search::table::Table;
use crate::search::{Control, Stop};

/// How many solutions of each length a search keeps as it meets them. These *witnesses* are what it can list if it is
/// cut short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quota {
    /// It stops at the first.
    First(Sought),
    Some(usize),
}

/// Which solution a search for one may stop at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Shortest,
    /// One drawing then serves many lengths, which is quicker where there is none.
    Any,
}

/// One search.
pub struct LineSearch<'a> {
    pub schedule: &'a Schedule,
    /// The play for which pictures are drawn. Every solution is one of its solutions too.
    pub pictured: Schedule,
    pub control: &'a Control<'a>,
    pub distances: Distances,
    pub table: &'a Table,
    pub threads: usize,
    /// Only the solutions that finish so are counted.
    pub finishes: Finishes,
    /// The tests of [`forcing`](super::forcing) are in use.
    pub is_forcing: bool,
    /// So is that of [`helping`](super::helping). A simple play has pictures wherever it would pay.
    pub is_helping: bool,
    /// The positions whose drawings were given up, with the fewest plies left at which one was.
    too_rich: Mutex<FxHashMap<Key, Plies>>,
    /// With this many plies left or fewer, a drawing has cost more than a search without pictures.
    unguided: AtomicU16,
    /// In a selfmate, a drawing may always have this many partial pictures, however cheap a search without it seems.
    least_patience: AtomicU64,
    quota: Quota,
    /// The first solution has been found, so the other threads should stop too.
    found: AtomicBool,
    /// Some solutions of the length being searched.
    witnesses: Mutex<FxHashSet<Vec<Ply>>>,
    /// The buffers of walkers that have finished.
    pub idle: Mutex<Vec<Buffers>>,
}

/// With fewer plies left, trying every ply is cheaper than drawing. A search for one solution adds a ply or two to
/// this.
const SHORTEST_DRAWING: Plies = Plies(3);

/// In a selfmate, a drawing is given up once it has one partial picture for every `UNGUIDED_SHARE` positions that a
/// search without it would visit. A partial picture costs about two positions, so a drawing that is given up adds about
/// a quarter to the time. The estimate gives each colour at least `FEWEST_PLIES` legal plies, since a side in check or
/// with blocked men will soon have more. If the limit would be above `LARGEST_UNGUIDED`, there is none.
const UNGUIDED_SHARE: f64 = 8.0;
const FEWEST_PLIES: usize = 10;
const LARGEST_UNGUIDED: u64 = 200_000;

/// `UNGUIDED_SHARE` for a parry series, and the most partial pictures that its drawing may have.
const PARRY_SHARE: f64 = 32.0;
const LARGEST_PARRY_DRAWING: f64 = 1e6;

/// A drawing that was given up is tried again each time the node count has grown by this factor, starting from
/// `LEAST_RENEWAL`. So the retries add a fixed share to a long search, and nothing to a short one.
const RENEWAL: u64 = 4;
const LEAST_RENEWAL: u64 = 10_000;

/// How many drawings that were given up are remembered.
const REMEMBERED: usize = 3000;

/// A check with at most `FEW_PARRIES` parries is parried before drawing, if at least `SHORTEST_PARRY` plies are left.
const FEW_PARRIES: usize = 4;
const SHORTEST_PARRY: Plies = Plies(6);

impl<'a> LineSearch<'a> {
    /// The table may hold the counts of other searches with the same order, attacker, goal and laws.
    pub fn new(
        start: &Position,
        schedule: &'a Schedule,
        control: &'a Control<'a>,
        table: &'a Table,
        quota: Quota,
    ) -> LineSearch<'a> {
        let moves_early = ByColor::new_with(|color| {
            schedule.budget(color, schedule.longest).0 > u16::from(color == schedule.attacker)
        });
        LineSearch {
            schedule,
            pictured: schedule.as_stalemate(),
            control,
            distances: Distances::new(start.men(), moves_early, &schedule.laws),
            table,
            threads: control.threads,
            finishes: Finishes::all(start.men()),
            is_forcing: control.cuts.forcing && is_plain_selfmate(schedule),
            is_helping: control.cuts.helping
                && !schedule.is_simple()
                && (schedule.goal, schedule.laws) == (Goal::Mate, Laws::ORTHODOX)
                && schedule.mover(Plies(2)) != schedule.attacker,
            too_rich: Mutex::default(),
            unguided: AtomicU16::new(0),
            least_patience: AtomicU64::new(0),
            quota,
            found: AtomicBool::new(false),
            witnesses: Mutex::default(),
            idle: Mutex::default(),
        }
    }

    /// This search, kept to the calling thread.
    pub fn alone(self) -> LineSearch<'a> {
        LineSearch { threads: 1, ..self }
    }

    /// This search, limited to some finishes. Its keys in the table must differ from those of other searches.
    pub fn within(self, finishes: Finishes) -> LineSearch<'a> {
        LineSearch { finishes, ..self }
    }

    /// The number of solutions that end with the attacker's next ply. In self play the forced answers do not count as
    /// separate solutions.
    #[inline(always)]
    pub fn endings(&self, position: &Position) -> u16 {
        self.endings_among(position, Span::ALL)
    }

    /// The same, if every one of them is in the span.
    #[inline(always)]
    pub fn endings_among(&self, position: &Position, span: Span) -> u16 {
        let schedule = self.schedule;
        if schedule.forced_answer {
            // In a selfmate a solution has the finish of its first answer.
            let is_own =
                || schedule.find_last_ply(position, |_| true).is_some_and(|ply| self.is_own(position, ply));
            return (schedule.goal_is_forced(position) && (self.finishes.are_all() || is_own())).into();
        }
        let mut count = 0;
        schedule.find_last_ply_among(position, span, |ply| {
            count += u16::from(self.is_own(position, ply));
            false
        });
        count
    }

    /// Whether a last ply gives one of this search's finishes.
    pub fn is_own(&self, position: &Position, last: Ply) -> bool {
        self.finishes.are_all()
            || self.finishes.has(self.schedule.play(position, Plies(1), last).men(), !self.schedule.attacker)
    }

    pub fn is_first(&self) -> bool {
        matches!(self.quota, Quota::First(_))
    }

    pub fn takes_any_length(&self) -> bool {
        self.quota == Quota::First(Sought::Any)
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

    /// In a selfmate the last two plies cost next to nothing, so a short play may be cheaper to search than to draw.
    /// This estimates how many partial pictures are worth trying first. It counts the positions two plies before the
    /// end, allowing for a colour's plies coming in any order.
    fn unguided_cost(&self, position: &Position, left: Plies) -> u64 {
        let (mut positions, mut played) = (1.0, ByColor::<f64>::default());
        let plies =
            ByColor::new_with(|color| Mover::commoners(position, color).mobility().max(FEWEST_PLIES) as f64);
        for color in (3..=left.0).map(|left| self.schedule.mover(Plies(left))) {
            played[color] += 1.0;
            positions *= (plies[color] / played[color]).max(2.0);
        }
        let cost = ((positions / UNGUIDED_SHARE) as u64).max(self.least_patience.load(Relaxed));
        if cost < LARGEST_UNGUIDED { cost } else { u64::MAX }
    }

    /// Men that are freed or promoted can make that guess far too low. So before each length, drawings that were given
    /// up may be tried again, with as many partial pictures as the search has had nodes.
    pub fn renew_patience(&self) {
        let nodes = self.control.progress.nodes();
        if self.is_forcing && nodes > RENEWAL * self.least_patience.load(Relaxed).max(LEAST_RENEWAL) {
            self.least_patience.store(nodes, Relaxed);
            self.unguided.store(0, Relaxed);
        }
    }

    /// As `unguided_cost`, for a parry series, in which nearly all the plies are one colour's.
    fn parry_series_cost(&self, position: &Position, left: Plies) -> u64 {
        let plies =
            Mover::commoners(position, self.schedule.mover(self.schedule.main_play())).mobility() as f64;
        let positions: f64 =
            (1..left.0.div_ceil(2)).map(|played| (plies / f64::from(played).sqrt()).max(2.0)).product();
        (positions / PARRY_SHARE).min(LARGEST_PARRY_DRAWING) as u64
    }

    /// The pictures for a position. `None` if they are not worth having, if they take more than `patience` partial
    /// pictures, or if `probe` has found the one solution that is wanted.
    pub fn draw(
        &self,
        position: &Position,
        left: Plies,
        threads: usize,
        patience: u64,
        probe: Option<&PictureProbe>,
    ) -> Option<PictureSet> {
        let shortest = match (self.is_first(), self.schedule.order) {
            (false, _) => SHORTEST_DRAWING,
            (true, Order::Alternate) => Plies(SHORTEST_DRAWING.0 + 2),
            (true, _) => Plies(SHORTEST_DRAWING.0 + 1),
        };
        if !self.control.cuts.pictures
            || left < shortest
            || left.0 <= self.unguided.load(Relaxed)
            || self.found.load(Relaxed)
            || self.has_few_parries(position, left)
        {
            return None;
        }
        let too_rich = || self.too_rich.lock().expect("no holder panics");
        if too_rich().get(&position.key()).is_some_and(|&plies| plies <= left) {
            return None;
        }
        let drawing =
            Drawing::new(position, left, &self.pictured, &self.distances, self.control)?.probed_by(probe);
        if self.schedule.has_parries() && !self.control.cuts.always_draw {
            // The pictures allow the parrier a ply at every place, and he has few. So they often cost more than they save.
            let set = draw(
                &drawing.within(self.finishes, patience.min(self.parry_series_cost(position, left))),
                threads,
            );
            self.unguided.fetch_max(if set.is_none() { left.0 } else { 0 }, Relaxed);
            return set;
        }
        let unguided = if self.is_forcing { self.unguided_cost(position, left) } else { u64::MAX };
        let set = draw(&drawing.within(self.finishes, patience.min(unguided)), threads);
        if set.is_some() || self.found.load(Relaxed) {
            return set;
        }
        if unguided < patience.min(LARGEST_UNGUIDED) {
            self.unguided.fetch_max(left.0, Relaxed);
        } else if patience == u64::MAX {
            let mut too_rich = too_rich();
            if too_rich.len() == REMEMBERED {
                too_rich.clear();
            }
            too_rich.insert(position.key(), left);
        }
        None
    }
}
