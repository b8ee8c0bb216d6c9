//! What the program that trains the engine's nets needs: their sizes, and things to learn as the numbers of rows.

use arrayvec::ArrayVec;
use oorandom::Rand32;

use crate::rules::Game;
use crate::search::engine::{self, Facts, Lesson, Output, TripFacts, View, rating_row};
pub use crate::search::engine::{
    FACTS, FACTS_WITH_TRIPS, Nets, ODDS_PER_RATING, Odds, PARTS, TRIED, TRIP_ROWS, TRIP_UNITS, VALUE_ROWS,
    VALUE_UNITS, chance,
};
use crate::{Options, Rules, Solver};

/// The logarithm of the odds of a position that is not worth a drill.
const CLEAR_WIN: f32 = 2.0;

/// What a game has shown of a position at the start of a series.
#[derive(Clone, Copy)]
pub struct GameLesson<'a> {
    game: &'a Game,
    lesson: Lesson,
}

/// An output of the value net, and the chance that it should stand for.
#[derive(Clone, Copy)]
pub struct Target {
    /// The rows whose sum weighs the units.
    pub rows: [u16; 2],
    /// From 0 to 1.
    pub chance: f32,
}

/// What the nets have worked out for a state in a series. Each value is the logarithm of the chooser's odds.
pub struct DrilledState {
    /// The state's facts.
    pub facts: Facts,
    /// The value net's rows for the rest of the series.
    pub rows: [u16; 2],
    /// What the rest of the series is worth.
    pub value: f32,
    /// Some of its trips.
    pub trips: ArrayVec<DrilledTrip, TRIED>,
}

/// One trip of a drill.
pub struct DrilledTrip {
    /// Its own facts.
    pub facts: TripFacts,
    /// The trip net's row for it.
    pub row: u16,
    /// What it leads to is worth this.
    pub value: f32,
}

/// The trained nets of a game, if nets can judge it.
pub fn trained(rules: &Rules) -> Option<&'static Nets> {
    Nets::of(&rules.game)
}

/// The lessons of one game of the nets against themselves.
pub fn play<'a>(rules: &'a Rules, nets: &Nets, seed: u64) -> Vec<GameLesson<'a>> {
    let (game, solver) = (&rules.game, Solver::new(Options::default()));
    let lessons =
        solver.job_limits().with_budget(u64::MAX, |control| engine::lessons(game, nets, control, seed));
    lessons.into_iter().map(|lesson| GameLesson { game, lesson }).collect()
}

impl GameLesson<'_> {
    /// Its position's facts.
    pub fn facts(&self) -> Facts {
        View::new(self.game, &self.lesson.state).facts
    }

    /// The targets for a mate, and for the points if there is none.
    pub fn targets(&self) -> [Option<Target>; 2] {
        let Lesson { state, has_mate, points } = self.lesson;
        [(Output::Mate, Some(f32::from(has_mate))), (Output::Otherwise, points)]
            .map(|(output, chance)| Some(Target { rows: output.rows(self.game, &state), chance: chance? }))
    }

    /// What some nets make of it.
    pub fn odds(&self, nets: &Nets) -> Odds {
        nets.odds(self.game, &self.lesson.state)
    }

    /// The chooser's lead in material, in pawns.
    pub fn lead(&self) -> f32 {
        let (men, us) = (self.lesson.state.position.men(), self.game.chooser(&self.lesson.state));
        (men.material(us) - men.material(!us)) as f32
    }

    /// Replaces the points that the chooser had in prospect.
    pub fn set_points(&mut self, points: f32) {
        self.lesson.points = Some(points);
    }

    /// The drills of its series if that has no mate, and of the next unless that seems a clear win.
    pub fn drills(&self, nets: &Nets, seed: u64) -> Vec<DrilledState> {
        let (game, dice) = (self.game, &mut Rand32::new(seed));
        if self.lesson.has_mate {
            return Vec::new();
        }
        let (mut drills, end) = engine::drills(game, nets, &self.lesson.state, dice);
        if let Some(end) = end.filter(|end| nets.odds(game, end).in_all() < CLEAR_WIN) {
            drills.extend(engine::drills(game, nets, &end, dice).0);
        }
        let numbered = drills.iter().map(|drill| {
            let view = View::new(game, &drill.state);
            let trips = drill.trips.iter().map(|&(trip, value)| {
                let (facts, left) = view.of_trip(trip);
                DrilledTrip { facts, row: rating_row(left), value }
            });
            let (trips, rows) = (trips.collect(), Output::Rest.rows(game, &drill.state));
            DrilledState { facts: view.facts, rows, value: drill.value, trips }
        });
        numbered.collect()
    }
}
