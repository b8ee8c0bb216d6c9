//! The tablebases of one search: which of them are worth making, and which one answers a question.

use std::sync::{Mutex, RwLock};

use rustc_hash::FxHashMap;

use super::family::{Address, Family};
use super::lanes::Lanes;
use super::material::{Material, Placement};
use super::step::Route;
use super::tablebase::{Horizon, Moment, Tablebase};
use crate::board::{ByColor, Color, Key, Plies};
use crate::rules::{Game, State};
use crate::search::runtime::{Limits, Stop};

/// A tablebase needs about so many levels' worth of memory at once.
const LEAST_LEVELS: usize = 5;

/// A win in any number of turns takes about so many steps to settle.
const STEPS_FOR_EVER: usize = 40;

/// In a progressive game, a family of at most this many cells is made at once, and always whole.
const SMALL: usize = 2048;

/// The routes of one tablebase are forgotten once they have so many cells together.
const ROUTE_CELLS: usize = 1 << 19;

/// The tablebases that the threads of one search share. It starts empty, and costs nothing until it is asked.
#[derive(Default)]
pub struct Endgames {
    tables: RwLock<Vec<Shelved>>,
    /// By material and attacker, for those that have no tablebase.
    accounts: Mutex<FxHashMap<(Material, Color), Account>>,
}

struct Shelved {
    material: Material,
    table: Tablebase,
    routes: FxHashMap<RouteKey, Route>,
    /// The first position that was asked about at the start of a series.
    firsts: FxHashMap<Moment, Key>,
    /// A step did not fit in the memory, so it only answers what it already knows.
    is_full: bool,
}

/// The start of the series, and the waiter's army, placement and king.
type RouteKey = (Moment, usize, Placement, usize);

struct Account {
    /// The cells of the family.
    size: usize,
    /// What the searches have spent for want of it, in cells taken through one step.
    spent: usize,
    /// The most steps that a question has needed.
    steps: usize,
}

/// One question to the shelf. Nobody may castle in its state.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub material: &'a Material,
    pub attacker: Color,
    pub horizon: Horizon,
}

pub(super) enum Found {
    Wins(bool),
    /// It is cheaper to ask after each ply, since only this one position is wanted of its level.
    TryPlies,
    Nothing,
}

impl Lookup<'_> {
    fn moment(&self) -> Moment {
        Moment::of(self.state, self.horizon)
    }

    fn is_progressive(&self) -> bool {
        self.game.has_series() && !self.game.mixes_colors()
    }

    /// In the middle of a progressive series there is no level, but a route.
    fn needs_route(&self) -> bool {
        self.is_progressive() && !self.state.starts_turn()
    }
}

impl Endgames {
    /// `saving` is the work that the asker will do if he gets no answer, in cells taken through one step. A tablebase is
    /// made once the work that it would have saved is half of what it costs, so it never makes a search much slower.
    pub(super) fn look_up(&self, lookup: Lookup, saving: usize, limits: &Limits) -> Result<Found, Stop> {
        let is_covered = {
            let tables = self.tables.read().expect("no holder panics");
            let mut covering = tables.iter().filter_map(|it| Some((it, it.armies(lookup)?)));
            if let Some(wins) = covering.clone().find_map(|(it, armies)| it.recall(lookup, armies)) {
                return Ok(Found::Wins(wins));
            }
            if covering.clone().any(|(it, _)| it.is_full && it.material == *lookup.material) {
                return Ok(Found::Nothing);
            }
            covering.any(|(it, _)| !it.is_full)
        };
        if !is_covered && !self.repays(lookup, saving, limits) {
            return Ok(Found::Nothing);
        }

        // A larger family serves if it is only one step from the answer. In a problem it needs every level anyway.
        let tables = &mut *self.tables.write().expect("no holder panics");
        let next = lookup.moment().next(lookup.game);
        let is_near = |it: &Shelved| lookup.game.mate_problem().is_some() || it.table.known(next).is_some();
        let covers = |it: &Shelved| it.armies(lookup).is_some();
        let near = tables.iter().position(|it| covers(it) && !it.is_full && is_near(it));
        let own = || tables.iter().position(|it| covers(it) && it.material == *lookup.material);
        let place = near.or_else(own).unwrap_or(tables.len());
        if place == tables.len() {
            tables.push(Shelved::new(lookup));
        }
        // The progress shows the table, unless it is showing something else.
        let is_shown = limits.progress.stage().is_empty() && limits.progress.first_moves().is_none();
        let show = |stage| is_shown.then(|| limits.progress.begin_stage(stage, 0));
        show(format!("the table of {}", tables[place].material));
        tables[place].table.shows_progress = is_shown;
        let found = tables[place].work_out(lookup, limits);
        show(String::new());

        // The rest of the search needs memory too.
        if found.as_ref().is_err_and(|&stop| stop == Stop::OutOfMemory)
            || limits.memory.claim(limits.memory.total() / 8).is_none()
        {
            tables.iter_mut().for_each(|it| it.table.forget_steps());
        }
        match found {
            Err(Stop::OutOfMemory) => {
                tables[place].is_full = true;
                Ok(Found::Nothing)
            }
            found => found,
        }
    }

    fn repays(&self, lookup: Lookup, saving: usize, limits: &Limits) -> bool {
        let accounts = &mut *self.accounts.lock().expect("no holder panics");
        let Account { size, spent, steps } = accounts
            .entry((lookup.material.clone(), lookup.attacker))
            .or_insert_with(|| Account { size: Family::size(lookup.material), spent: 0, steps: 0 });
        *spent = spent.saturating_add(saving);
        let turns = match lookup.horizon {
            Horizon::Within(turns) => turns.get() + 1,
            Horizon::Ever => STEPS_FOR_EVER,
        };
        *steps = (*steps).max(if lookup.is_progressive() {
            turns
        } else {
            turns * lookup.game.plies_left(lookup.state).get()
        });
        let fits = size.saturating_mul(LEAST_LEVELS * size_of::<Lanes>()) <= limits.memory.total();
        fits && (*size <= SMALL && lookup.is_progressive() || *spent / *steps >= *size / 2)
    }
}

impl Shelved {
    fn new(lookup: Lookup) -> Shelved {
        Shelved {
            material: lookup.material.clone(),
            table: Tablebase::new(lookup.game, lookup.material, lookup.attacker),
            routes: FxHashMap::default(),
            firsts: FxHashMap::default(),
            is_full: false,
        }
    }

    fn armies(&self, lookup: Lookup) -> Option<ByColor<usize>> {
        let is_same = self.table.attacker == lookup.attacker && self.table.game.is_same(lookup.game);
        is_same.then(|| self.table.family.find(lookup.material))?
    }

    fn route_key(&self, lookup: Lookup, armies: ByColor<usize>) -> (RouteKey, Address) {
        let (waiter, start) = (!lookup.state.mover, Moment { played: Plies(0), ..lookup.moment() });
        let address = self.table.family.address(&lookup.state.position, armies, waiter);
        ((start, armies[waiter], address.placement[waiter], address.king[waiter]), address)
    }

    fn recall(&self, lookup: Lookup, armies: ByColor<usize>) -> Option<bool> {
        let (Lookup { game, state, attacker, .. }, family) = (lookup, &self.table.family);
        if lookup.needs_route() {
            let (key, address) = self.route_key(lookup, armies);
            let serves = self.routes.get(&key)?.contains(address, game.plies_left(state).get());
            return Some(serves == (state.mover == attacker));
        }
        let level = self.table.known(lookup.moment())?;
        Some(level.contains(family, family.address(&state.position, armies, state.mover)))
    }

    fn work_out(&mut self, lookup: Lookup, limits: &Limits) -> Result<Found, Stop> {
        let (armies, key) = (self.armies(lookup).expect("it covers the material"), lookup.state.key());
        let cells = self.table.family.sides.as_ref().map(|side| side.cells);
        if self.is_full || self.recall(lookup, armies).is_some() {
            // Another thread was here first.
        } else if lookup.needs_route() {
            if self.routes.len() * cells[lookup.state.mover].max(64) > ROUTE_CELLS {
                self.routes.clear();
            }
            let (key, address) = self.route_key(lookup, armies);
            self.routes.insert(key, self.table.route(key.0, address, limits)?);
        } else if lookup.is_progressive()
            && cells.white * cells.black > SMALL
            && *self.firsts.entry(lookup.moment()).or_insert(key) == key
        {
            // The plies lead to this family's routes, rather than to new families, once it has the next level.
            self.table.level(lookup.moment().next(lookup.game), limits)?;
            return Ok(Found::TryPlies);
        } else {
            self.table.level(lookup.moment(), limits)?;
        }
        Ok(self.recall(lookup, armies).map_or(Found::Nothing, Found::Wins))
    }
}
