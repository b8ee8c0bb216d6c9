//! The census by samples: random games, careful games and real ones.

use serde_json::{Value, json};

use super::figure::Subject;
use super::play::{Purpose, RandomPlay, Shortest};
use super::{Figure, Measure, Plan, Sample};
use crate::board::{Color, Plies, Ply};
use crate::game::GameRecord;
use crate::problem::initial_array;
use crate::rules::{Game, MAX_PLIES, State, Turn, Turns};
use crate::search::{Prover, Stop};
use crate::solve::Solver;
use crate::solve::jobs::JobLimits;
use crate::solve::journal::Stored;

/// A careful player tries this many random series before he searches for a safe one.
const CAREFUL_TRIES: usize = 24;

/// What was seen of one series of one game.
struct Seen {
    series: Turn,
    chooser: Color,
    shortest: Shortest,
    /// Whether its last ply matters. There is no answer for a series that was not played to its end.
    last_ply: Option<Option<bool>>,
    /// Whether the search for a safe series before it was given up.
    undefended: bool,
}

/// A game's series, each as its number, whether it is Black's, its shortest mate, whether its last ply was weighed
/// and with what answer, and whether it was undefended.
impl Stored for Vec<Seen> {
    fn store(&self) -> Value {
        let row = |Seen { series, chooser, shortest, last_ply, undefended }: &Seen| {
            let (is_known, plies) = match *shortest {
                Shortest::Mate(plies) => (true, Some(plies.0)),
                Shortest::None => (true, None),
                Shortest::Unfinished(plies) => (false, Some(plies.0)),
            };
            json!([
                series.0,
                chooser.is_black(),
                is_known,
                plies,
                last_ply.is_some(),
                last_ply.flatten(),
                undefended
            ])
        };
        self.iter().map(row).collect()
    }

    fn restore(value: Value) -> Option<Vec<Seen>> {
        type StoredSeries = (u16, bool, bool, Option<u16>, bool, Option<bool>, bool);
        let seen = |(series, is_black, is_known, plies, is_weighed, last_ply, undefended): StoredSeries| {
            let kind = if is_known { Shortest::Mate } else { Shortest::Unfinished };
            let shortest = plies.map(Plies).map_or(Shortest::None, kind);
            let (series, chooser) = (Turn(series), Color::from_black(is_black));
            Seen { series, chooser, shortest, last_ply: is_weighed.then_some(last_ply), undefended }
        };
        Some(serde_json::from_value::<Vec<StoredSeries>>(value).ok()?.into_iter().map(seen).collect())
    }
}

struct Observer<'a> {
    game: &'a Game,
    plan: &'a Plan,
    limits: &'a JobLimits<'a>,
}

pub fn sampled(solver: &Solver, plan: &Plan, game: &Game) -> Vec<Figure> {
    let scores = Vec::from_iter(plan.games.iter().filter(|record| record.start.game.is_same(game)));
    let samples =
        [(Sample::Random, plan.samples), (Sample::Careful, plan.careful), (Sample::Real, scores.len())];
    let figures = samples.into_iter().flat_map(|(sample, jobs)| {
        let games = solver.run_jobs(plan.stage(format!("{game}: {sample} games")), jobs, |job, limits| {
            let observer = Observer { game, plan, limits };
            match sample {
                Sample::Real => observer.real_game(scores[job]),
                _ => observer.sampled_game(job, sample == Sample::Careful),
            }
        });
        Option::from_iter(games)
            .map(|games: Vec<_>| summarise(plan, game, sample, &games))
            .unwrap_or_default()
    });
    figures.collect()
}

impl Observer<'_> {
    /// A game that cannot go on without ending stops short.
    fn sampled_game(&self, job: usize, is_careful: bool) -> Vec<Seen> {
        let random = &mut RandomPlay::new(
            self.plan.seed,
            if is_careful { Purpose::Careful } else { Purpose::Random },
            job,
        );
        let (mut state, mut seen, mut safe) = (initial_array(&self.game.laws), Vec::new(), Ok(None));
        for turn in self.plan.turns() {
            let (is_safe, undefended) = (matches!(safe, Ok(Some(_))), safe.is_err());
            let is_last = turn.get() == *self.plan.series.end();
            safe = if is_careful && !is_last { self.safe_turn(&state, random) } else { Ok(None) };
            let line = safe.clone().ok().flatten().or_else(|| random.turn(self.game, &state));
            let last_ply = line
                .as_ref()
                .filter(|_| !is_careful && job < self.plan.careful)
                .map(|line| last_ply_matters(self.game, &state, line, self.plan.effort, self.limits));
            let shortest = if is_safe { Shortest::None } else { self.shortest(&state) };
            seen.push(Seen {
                series: state.turn,
                chooser: self.game.chooser(&state),
                shortest,
                last_ply,
                undefended,
            });
            let Some(line) = line else { break };
            state = self.game.after_line(&state, &line);
        }
        seen
    }

    fn real_game(&self, record: &GameRecord) -> Vec<Seen> {
        let (mut state, mut seen) = (record.start.state, Vec::new());
        let mut plies = &record.line()[..];
        while state.turn.get() <= *self.plan.series.end() && self.game.outcome(&state).is_none() {
            let turn = self.game.play_turn(&state, plies);
            let goes_on = turn.filter(|(end, _)| self.game.outcome(end).is_none());
            let last_ply = goes_on.map(|(_, played)| {
                last_ply_matters(self.game, &state, &plies[..played], self.plan.effort, self.limits)
            });
            let (series, chooser) = (state.turn, self.game.chooser(&state));
            seen.push(Seen { series, chooser, shortest: self.shortest(&state), last_ply, undefended: false });
            let Some((end, played)) = turn else { break };
            (state, plies) = (end, &plies[played..]);
        }
        seen
    }

    fn shortest(&self, state: &State) -> Shortest {
        Shortest::find(self.limits, self.plan.effort, self.game, state).0
    }

    /// A turn that allows no mate and does not end the game: a random one if that serves, or else the one
    /// that `defend` finds.
    fn safe_turn(&self, state: &State, random: &mut RandomPlay) -> Result<Option<Vec<Ply>>, Stop> {
        let game = self.game;
        let opponent = !game.chooser(state);
        let drawn = self.limits.with_budget(self.plan.effort, |control| {
            let prover = Prover::new(game, opponent, control);
            let mut lines = (0..CAREFUL_TRIES).filter_map(|_| random.turn(game, state));
            lines.find(|line| matches!(prover.wins(&game.after_line(state, line), Turns(1)), Ok(false)))
        });
        if drawn.is_some() {
            return Ok(drawn);
        }
        let found = self.limits.with_budget(self.plan.effort, |control| {
            Prover::new(game, opponent, control).without_counterplay().good_turn(state, Turns(2))
        })?;
        // A safe series that ends the game is of no use here, and another may have been missed.
        found
            .map(|line| game.outcome(&game.after_line(state, &line)).map_or(Ok(line), |_| Err(Stop::Enough)))
            .transpose()
    }
}

/// Whether, with the rest of the turn as it was played, some last ply allows a mate and some other does
/// not.
pub fn last_ply_matters(
    game: &Game,
    start: &State,
    line: &[Ply],
    effort: u64,
    limits: &JobLimits,
) -> Option<bool> {
    let state = &game.after_line(start, &line[..line.len() - 1]);
    limits.with_budget(effort, |control| {
        let (prover, mut first) = (Prover::new(game, !game.chooser(start), control), None);
        for end in game.plies(state).into_iter().map(|ply| game.after(state, ply)).filter(State::starts_turn)
        {
            let loses = prover.wins(&end, Turns(1)).ok()?;
            if *first.get_or_insert(loses) != loses {
                return Some(true);
            }
        }
        Some(false)
    })
}

fn summarise(plan: &Plan, game: &Game, sample: Sample, games: &[Vec<Seen>]) -> Vec<Figure> {
    let (mut mates, mut others) = (Vec::new(), Vec::new());
    for series in plan.turns() {
        let subject = Subject { game, sample, series };
        let seen = Vec::from_iter(games.iter().flatten().filter(|seen| seen.series == series));
        let answers = |answer: fn(&Seen) -> Option<Option<bool>>| {
            Vec::from_iter(seen.iter().filter_map(|seen| answer(seen)))
        };
        if let Some(mut figure) =
            subject.share(Measure::Mate, &answers(|seen| Some(seen.shortest.is_within(MAX_PLIES))), 1)
        {
            let lengths = seen.iter().filter_map(|seen| seen.shortest.length());
            lengths.for_each(|length| *figure.by_length.entry(length).or_default() += 1);
            mates.push(figure);
        }
        others.extend(subject.share(Measure::LastPly, &answers(|seen| seen.last_ply), 1));
        if sample == Sample::Careful {
            others.extend(subject.share(
                Measure::Undefended,
                &answers(|seen| Some(Some(seen.undefended))),
                1,
            ));
        }
    }
    let first_chance = |seen: &Vec<Seen>| {
        let first = seen.iter().find(|seen| seen.shortest != Shortest::None)?;
        // A better defender might have prevented a mate that careful play gave up on.
        Some(first.shortest.length().filter(|_| !first.undefended).map(|_| first.chooser.is_black()))
    };
    let subject = Subject { game, sample, series: Turn(*plan.series.end() as u16) };
    others.extend(subject.share(
        Measure::BlackFirst,
        &Vec::from_iter(games.iter().filter_map(first_chance)),
        1,
    ));
    [mates, others].concat()
}
