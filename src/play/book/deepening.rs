//! Deepening a book: which position to analyse next, by drop-out expansion.
//!
//! Each turn of a line has a cost: a little for being one more turn, and as much again as it seems worse than the best. The cheapest
//! line is analysed next. So the main lines run deep, and the poor ones drop out early.

use std::collections::BinaryHeap;
use std::io;
use std::time::Duration;

use rustc_hash::FxHashSet;
use web_time::Instant;

use super::{Book, BookPage, BookTurn};
use crate::board::Ply;
use crate::play::advice::{rank, usual_brief};
use crate::problem::{InputError, Problem, initial_array};
use crate::search::Ending;
use crate::search::engine::{Brief, Node, Value};
use crate::solve::{Solution, Solver};

/// How far to deepen a book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deepening {
    /// The nodes for each position: by default 20 million. One that has had less than half as many is analysed again.
    pub effort: u64,
    /// It stops after so many analyses. By default there is no such limit.
    pub positions: Option<usize>,
}

impl Default for Deepening {
    fn default() -> Deepening {
        Deepening { effort: 20_000_000, positions: None }
    }
}

/// How many turns a position's first analysis keeps, and how many at the initial array.
const TOP: usize = 4;
const FIRST_TURNS: usize = 20;

/// The cost of one more turn, and the most for being worse than the best. Both are in thousandths of a game's point.
const TURN_COST: u32 = 60;
const MOST_COST: u32 = 150;

/// An analysis that is due.
struct Due {
    line: Vec<Ply>,
    top: usize,
    /// A turn that it must keep, because the user's line goes on with it.
    kept: Option<Vec<Ply>>,
}

/// Why a book could not be deepened.
#[derive(Debug, thiserror::Error)]
pub enum DeepeningError {
    /// The position is not one that the book can have.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The book could not be saved.
    #[error(transparent)]
    Saving(#[from] io::Error),
}

impl Book {
    /// Analyses the positions on the way to a problem, and then ever more of those after it. `save` hears of each one that
    /// is added. It goes on until the plan's limit, the solver's time limit or a cancellation.
    pub fn deepen(
        &mut self,
        solver: &Solver,
        problem: &Problem,
        plan: &Deepening,
        mut save: impl FnMut(&Book) -> io::Result<()>,
    ) -> Result<Ending, DeepeningError> {
        let (line, started) = (self.line_to(problem)?, Instant::now());
        for _ in 0..plan.positions.unwrap_or(usize::MAX) {
            let Some(due) = self.missing_step(&line).or_else(|| self.cheapest(&line, plan.effort)) else {
                break;
            };
            let left = solver.options.time_limit.map(|limit| limit.saturating_sub(started.elapsed()));
            match self.analyse(solver, due, plan.effort, left) {
                Ok(page) => self.insert(page),
                Err(ending) => return Ok(ending),
            }
            self.back_up();
            save(self)?;
        }
        Ok(Ending::Complete)
    }

    /// The first turn of a line that the book lacks.
    fn missing_step(&self, line: &[Ply]) -> Option<Due> {
        let mut done = 0;
        while done < line.len() {
            let start = self.state_after(&line[..done]);
            let (end, length) = self.game.play_turn(&start, &line[done..])?;
            let is_it = |turn: &BookTurn| self.game.end_key(&turn.end) == self.game.end_key(&end);
            if !self.page(&start).is_some_and(|page| page.turns.iter().any(is_it)) {
                return Some(Due {
                    kept: Some(line[done..done + length].to_vec()),
                    ..self.due(line[..done].to_vec())
                });
            }
            done += length;
        }
        None
    }

    fn due(&self, line: Vec<Ply>) -> Due {
        let top = self
            .page(&self.state_after(&line))
            .map_or(if line.is_empty() { FIRST_TURNS } else { TOP }, |it| it.top);
        Due { line, top, kept: None }
    }

    /// The cheapest analysis after a line, by Dijkstra's method. There is none if every line is settled.
    fn cheapest(&self, line: &[Ply], effort: u64) -> Option<Due> {
        // The queue has each analysis's cost and its place in `dues`. That of a page which is there already is for more turns.
        let (mut dues, mut queue) = (vec![Some(self.due(line.to_vec()))], BinaryHeap::from([(u32::MAX, 0)]));
        let mut seen = FxHashSet::default();
        while let Some((credit, place)) = queue.pop() {
            let due = dues[place].take().expect("each is queued once");
            let state = self.state_after(&due.line);
            let Some(page) = self.page(&state).filter(|page| page.nodes >= effort / 2 && page.top >= due.top)
            else {
                return Some(due);
            };
            let best = page.turns[0].value;
            if !seen.insert(self.game.end_key(&state)) || best.wins_in().is_some() {
                continue;
            }
            let mut offer = |due: Due, value: Value| {
                let loss = (1000.0 * (best.expectation() - value.expectation())) as u32;
                queue.push((credit - TURN_COST - loss.min(MOST_COST), dues.len()));
                dues.push(Some(due));
            };
            for turn in page
                .turns
                .iter()
                .filter(|it| !it.judged.is_decisive() && self.game.outcome(&it.end).is_none())
            {
                offer(self.due([&due.line[..], &turn.plies].concat()), turn.value);
            }
            // The turns that were left out looked no better than the worst that was kept. They matter once all have fallen below it.
            let worst = page.turns.iter().map(|turn| turn.judged).min().expect("a page has a turn");
            if worst > best && page.turns.len() >= page.top {
                offer(Due { top: 2 * page.top, ..due }, worst);
            }
        }
        None
    }

    /// An analysis that is stopped before its nodes are spent is dropped.
    fn analyse(
        &self,
        solver: &Solver,
        due: Due,
        effort: u64,
        time: Option<Duration>,
    ) -> Result<BookPage, Ending> {
        let (game, array, started) = (&self.game, initial_array(&self.game.laws), Instant::now());
        solver.progress().begin_stage(Solution::of_turn(game, &array, &due.line).text().into(), 0);
        let start = Node::new(array).after_line(game, &due.line);
        let brief = &Brief { top: due.top, played: due.kept, ..usual_brief(game, start) };
        let (ranking, _) = rank(solver, (game, &solver.notes(game)), brief, (time, effort), |_| ());
        if solver.options.cancel.is_cancelled() {
            return Err(Ending::Cancelled);
        }
        if time.is_some_and(|time| started.elapsed() >= time / 4 * 3) {
            return Err(Ending::OutOfTime);
        }
        let kept = ranking.candidates.iter().filter(|it| brief.is_played(it));
        let found = ranking.offered(brief).take(due.top).chain(kept);
        let found = found.map(|it| BookTurn {
            plies: it.line.clone(),
            end: it.end.state,
            judged: it.value(),
            value: it.value(),
        });
        // An earlier turn stays if it has been followed up, so no work is cut off from the tree.
        let earlier = self.page(&start.state).into_iter().flat_map(|page| &page.turns);
        let mut seen = FxHashSet::default();
        let turns = found.chain(earlier.filter(|turn| self.page(&turn.end).is_some()).cloned());
        let turns = turns.filter(|turn| seen.insert(game.end_key(&turn.end))).collect();
        Ok(BookPage { line: due.line, nodes: effort, top: due.top, turns })
    }
}
