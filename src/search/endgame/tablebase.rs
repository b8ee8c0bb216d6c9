//! The levels of one family for one attacker: worked out when they are asked for, and remembered.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::batch::{Series, Target};
use super::family::{Address, Family};
use super::level::{Level, Set};
use super::material::Material;
use super::step::{Mobility, Route, Step};
use crate::board::{Bitboard, ByColor, Color, Men, Plies, Position};
use crate::rules::{Game, State, Turn, Turns};
use crate::search::runtime::{Limits, Stop};

/// How far ahead a win may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Horizon {
    /// Within so many turns, counting the one in progress.
    Within(Turns),
    Ever,
}

/// A point in a game apart from its position, and how far ahead of it a win may lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    pub turn: Turn,
    pub played: Plies,
    pub mover: Color,
    pub horizon: Horizon,
}

/// A series that is far longer than any needs to be for its aims to repeat. It is a multiple of 4.
pub const LONG_SERIES: u16 = 2000;

pub struct Tablebase {
    pub family: Family,
    pub attacker: Color,
    pub game: Game,
    mobility: ByColor<Option<Mobility>>,
    /// The steps that have been made. They are forgotten when the memory runs short.
    steps: Vec<Made>,
    /// The levels that have been asked for. They are kept.
    asked: FxHashMap<Moment, Arc<Level>>,
    levels_made: usize,
    /// The longest series that any step has needed for its aims to repeat.
    pub steady_from: usize,
    /// Whether each step counts its batches as the steps of the search's progress.
    pub shows_progress: bool,
}

/// A step and its result. A step depends on the game only through these terms, so it serves at many moments.
struct Made {
    series: Series,
    next: Option<usize>,
    /// Every series of the same parity that is at least so long has the same result.
    steady_from: Option<usize>,
    level: Arc<Level>,
}

/// A level, and from what series on it is known to be the result of every turn with the same place in the game's cycle.
type Steady = (Arc<Level>, Option<usize>);

impl Horizon {
    pub fn less_one(self) -> Horizon {
        match self {
            Horizon::Within(turns) => Horizon::Within(turns.less_one()),
            Horizon::Ever => Horizon::Ever,
        }
    }
}

impl Moment {
    pub fn of(state: &State, horizon: Horizon) -> Moment {
        Moment { turn: state.turn, played: state.played, mover: state.mover, horizon }
    }

    /// A state with no men, of which the game can be asked who chooses and how many plies are left.
    fn state(self) -> State {
        let position = Position::new(Men::default(), Bitboard::EMPTY, Bitboard::EMPTY);
        let mut state = State::new(position, self.mover, self.turn);
        state.played = self.played;
        state
    }

    /// The start of the next turn.
    pub fn next(self, game: &Game) -> Moment {
        let alternates = game.has_series() && game.mixes_colors();
        let changes = !alternates || game.plies_left(&self.state()).get() % 2 == 1;
        // A problem does not count its turns.
        let turn = Turn(self.turn.0 + u16::from(game.mate_problem().is_none()));
        Moment { turn, played: Plies(0), mover: self.mover ^ changes, horizon: self.horizon.less_one() }
    }
}

impl Tablebase {
    pub fn new(game: &Game, material: &Material, attacker: Color) -> Tablebase {
        Tablebase {
            family: Family::new(material, game.laws),
            attacker,
            game: game.clone(),
            mobility: ByColor::default(),
            steps: Vec::new(),
            asked: FxHashMap::default(),
            levels_made: 0,
            steady_from: 0,
            shows_progress: false,
        }
    }

    /// The level of a moment, if it has been asked for before.
    #[inline]
    pub fn known(&self, moment: Moment) -> Option<&Arc<Level>> {
        self.asked.get(&moment)
    }

    /// The positions that the attacker wins. In the progressive games the moment must be the start of a series.
    pub fn level(&mut self, moment: Moment, limits: &Limits) -> Result<Arc<Level>, Stop> {
        let level = self.passing_level(moment, limits)?;
        self.asked.insert(moment, level.clone());
        Ok(level)
    }

    /// The same, for a caller who will not ask again.
    pub fn passing_level(&mut self, moment: Moment, limits: &Limits) -> Result<Arc<Level>, Stop> {
        if let Some(level) = self.known(moment) {
            return Ok(level.clone());
        }
        let next = match moment.horizon {
            Horizon::Within(Turns(0)) => return self.won(moment.mover, limits),
            Horizon::Ever if moment.played.0 == 0 => return self.ever(moment, limits),
            _ => self.passing_level(moment.next(&self.game), limits)?,
        };
        Ok(self.turn(moment, next, limits)?.0)
    }

    /// What serves the mover in the middle of a progressive series, while the waiter's men stand as they do at the address.
    pub fn route(&mut self, start: Moment, address: Address, limits: &Limits) -> Result<Route, Stop> {
        let next = self.level(start.next(&self.game), limits)?;
        let series = self.series(start.mover, start.mover, start.turn.get());
        self.with_step(series, Some(&next), limits, |step, _| step.route(address))
    }

    /// Gives back the memory of all but the levels that have been asked for.
    pub fn forget_steps(&mut self) {
        self.steps.clear();
    }

    /// Every legal position.
    pub fn legal(&mut self, mover: Color, limits: &Limits) -> Result<Arc<Level>, Stop> {
        // With no ply and no stalemate to serve him, a defender loses everywhere.
        let series = Series { mover, plies: 0, defends: true, wants_mate: false };
        let step = Step {
            family: &self.family,
            series,
            target: Target::Anywhere,
            next: None,
            mobility: None,
            limits,
            shows_progress: false,
        };
        let (sets, _) = step.level(|_, set| Arc::new(set))?;
        Ok(Arc::new(Level { id: usize::MAX, mover, sets }))
    }

    /// The positions that the attacker wins in any number of turns, at the start of a series.
    ///
    /// Once a series is long enough, only its parity matters. So for very long series a cycle of turns is always the same
    /// function of the level that follows it. That function is monotone. Applied again and again to the mates, it gives ever
    /// more wins, until it gives the same twice: no other position is ever won. A shorter series that leaves this level as it
    /// is has it too, and from there the turns are taken back one by one.
    fn ever(&mut self, moment: Moment, limits: &Limits) -> Result<Arc<Level>, Stop> {
        let cycle = if self.game.mixes_colors() { 4 } else { 2 };
        let at = |turn| Moment { turn: Turn(turn), ..moment };
        let mut level = self.won(moment.mover, limits)?;
        let steady_from = loop {
            let (earlier, from) =
                self.turns(at(LONG_SERIES + moment.turn.0 % cycle), cycle, level.clone(), limits)?;
            if earlier.sets == level.sets {
                // Only a cycle of P.O.C. plies could fail to repeat. Then nothing is proved.
                break from.ok_or(Stop::OutOfMemory)?;
            }
            level = earlier;
        };
        let unsteady = (steady_from as u16).saturating_sub(moment.turn.0).next_multiple_of(cycle);
        Ok(self.turns(moment, unsteady, level, limits)?.0)
    }

    /// So many turns backwards, to the start of the first.
    fn turns(
        &mut self,
        first: Moment,
        count: u16,
        mut level: Arc<Level>,
        limits: &Limits,
    ) -> Result<Steady, Stop> {
        let moments = std::iter::successors(Some(first), |moment| Some(moment.next(&self.game)));
        let mut steady_from = Some(0);
        for moment in Vec::from_iter(moments.take(count.into())).into_iter().rev() {
            let from;
            (level, from) = self.turn(moment, level, limits)?;
            steady_from = steady_from.zip(from).map(|(one, other)| one.max(other));
        }
        Ok((level, steady_from))
    }

    /// What is left of one turn, backwards.
    fn turn(&mut self, moment: Moment, mut level: Arc<Level>, limits: &Limits) -> Result<Steady, Stop> {
        let state = moment.state();
        let (chooser, plies) = (self.game.chooser(&state), self.game.plies_left(&state).get());
        if !self.game.mixes_colors() {
            return self.step(self.series(moment.mover, chooser, plies), Some(&level), limits);
        }
        // The colours alternate, so each ply is a step. Four plies can bring back a position, and so a level.
        let mut ids = vec![level.id];
        let (mut left, mut steady_from) = (plies, None);
        while left > 0 {
            level = self.step(self.series(!level.mover, chooser, 1), Some(&level), limits)?.0;
            left -= 1;
            if steady_from.is_none() && ids.iter().rev().nth(3) == Some(&level.id) {
                (left, steady_from) = (left % 4, Some(ids.len()));
            }
            ids.push(level.id);
        }
        Ok((level, steady_from))
    }

    /// The positions in which the attacker has already won.
    fn won(&mut self, mover: Color, limits: &Limits) -> Result<Arc<Level>, Stop> {
        Ok(self.step(self.series(mover, self.attacker, 0), None, limits)?.0)
    }

    fn series(&self, mover: Color, chooser: Color, plies: usize) -> Series {
        Series { mover, plies, defends: chooser != self.attacker, wants_mate: chooser != mover }
    }

    fn step(&mut self, series: Series, next: Option<&Level>, limits: &Limits) -> Result<Steady, Stop> {
        let serves = |made: &&Made| {
            let is_steady = made.steady_from.is_some_and(|from| from <= series.plies);
            let plies = if is_steady && made.series.plies % 2 == series.plies % 2 {
                series.plies
            } else {
                made.series.plies
            };
            made.next == next.map(|it| it.id) && Series { plies, ..made.series } == series
        };
        if let Some(made) = self.steps.iter().find(serves) {
            return Ok((made.level.clone(), made.steady_from));
        }
        let (sets, steady_from) = self.with_step(series, next, limits, |step, tablebase| {
            step.level(|place, set| {
                tablebase.equal_set(series.mover, place, &set).unwrap_or_else(|| Arc::new(set))
            })
        })?;
        let equal = self.levels(series.mover).find(|level| level.sets == sets).cloned();
        self.levels_made += 1;
        self.steady_from = self.steady_from.max(steady_from.unwrap_or(0));
        let level =
            equal.unwrap_or_else(|| Arc::new(Level { id: self.levels_made, mover: series.mover, sets }));
        self.steps.push(Made { series, next: next.map(|it| it.id), steady_from, level: level.clone() });
        Ok((level, steady_from))
    }

    /// Runs a step. If the memory is short, it forgets the steps before and tries once more.
    fn with_step<T>(
        &mut self,
        series: Series,
        next: Option<&Level>,
        limits: &Limits,
        run: impl Fn(Step, &Tablebase) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let attempt = |this: &mut Tablebase| {
            let needs_mobility = series.defends || series.wants_mate;
            if needs_mobility && this.mobility[series.mover].is_none() {
                this.mobility[series.mover] = Some(Mobility::new(&this.family, series.mover, limits)?);
            }
            let mobility = this.mobility[series.mover].as_ref().filter(|_| needs_mobility);
            let target = if next.is_some() { Target::Given } else { Target::Anywhere };
            run(
                Step {
                    family: &this.family,
                    series,
                    target,
                    next,
                    mobility,
                    limits,
                    shows_progress: this.shows_progress,
                },
                this,
            )
        };
        match attempt(self) {
            Err(Stop::OutOfMemory) if !self.steps.is_empty() => {
                self.forget_steps();
                attempt(self)
            }
            result => result,
        }
    }

    fn levels(&self, mover: Color) -> impl Iterator<Item = &Arc<Level>> {
        self.steps
            .iter()
            .map(|made| &made.level)
            .chain(self.asked.values())
            .filter(move |it| it.mover == mover)
    }

    fn equal_set(&self, mover: Color, place: usize, set: &Set) -> Option<Arc<Set>> {
        self.levels(mover).map(|level| &level.sets[place]).find(|&other| **other == *set).cloned()
    }
}
