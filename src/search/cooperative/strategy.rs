//! The choice of what guides the search at each length: a state graph, or pictures.

use super::search::LineSearch;
use super::searcher::{LineNode, Map, Searcher};
use super::state_graph::StateGraph;
use crate::board::{Plies, Position};
use crate::search::pictures::{Guide, PictureSet, Trail};
use crate::search::{Count, Extent, Stop};

/// A shorter play gets no state graph, since its pictures are drawn in milliseconds.
const SHORTEST_STATE_GRAPH: Plies = Plies(10);

/// A drawing is never given up for a graph of more positions than this, which would outgrow the usual memory.
const LARGEST_RIVAL: f64 = 4e6;

/// A drawing always gets this many partial pictures, which take about a hundredth of a second.
const LEAST_PATIENCE: f64 = 20e3;

/// Before a new drawing, the graph may grow to twice the partial pictures of the last one, up to this many positions.
/// That costs little beside the new drawing, and a graph of only a few layers gives no estimate of its size.
const LARGEST_SURVEY: f64 = 32e3;

/// Prepares the search of each length in turn, and keeps what will serve the next.
pub struct Strategy<'a> {
    search: &'a LineSearch<'a>,
    start: &'a Position,
    extent: Extent,
    state_graph: Option<StateGraph<'a>>,
    /// The partial pictures of the drawings that were given up in its favour.
    given_up: f64,
    /// The partial pictures of the last drawing that was finished.
    last_cost: f64,
    /// Pictures, and the length for which they were drawn. They serve every shorter one too.
    drawing: Option<(PictureSet, Plies)>,
}

impl<'a> Strategy<'a> {
    pub fn new(search: &'a LineSearch<'a>, start: &'a Position, extent: Extent) -> Strategy<'a> {
        let cuts = search.control.cuts;
        let builds =
            cuts.always_state_graph || cuts.state_graph && search.schedule.longest >= SHORTEST_STATE_GRAPH;
        let builds = builds && StateGraph::suits(search.schedule);
        Strategy {
            search,
            start,
            extent,
            state_graph: builds.then(|| StateGraph::new(start, search)),
            given_up: 0.0,
            last_cost: 0.0,
            drawing: None,
        }
    }

    /// Calls `then` on the start with `length` plies left, unless the state graph shows no solution so
    /// short. It is given the number of solutions if the state graph knows that too.
    pub fn with_root<T>(
        &mut self,
        length: Plies,
        then: impl FnOnce(&mut Searcher, &LineNode, Option<Count>) -> T,
    ) -> Option<T> {
        let (search, schedule) = (self.search, self.search.schedule);
        let root = LineNode::bare(self.start, length);
        if self.prepare(length) {
            self.drawing = None;
            let state_graph = self
                .state_graph
                .as_mut()
                .filter(|state_graph| state_graph.has_goal() && state_graph.is_near(self.start, length))?;
            let count = (self.extent != Extent::First).then(|| state_graph.count(length)).flatten();
            return Some(then(&mut Searcher::new(search, Some(Map::Graph(state_graph))), &root, count));
        }
        let prepared = self
            .drawing
            .as_ref()
            .map(|(set, drawn)| (set, Trail::new(set), set.fits_for(schedule, *drawn, length)));
        let guide = prepared.as_ref().map(|(set, trail, fits)| Guide { set, trail, fits });
        Some(then(&mut Searcher::new(search, None), &LineNode { guide, ..root }, None))
    }

    /// Builds the state graph to this length and says so, or else draws for it.
    ///
    /// In a blocked position the pictures are far more than the positions. So a drawing is given up once it has cost as
    /// much as the graph is expected to, and the graph may then grow in proportion. Whichever is cheaper so wins, at a
    /// few times its cost.
    fn prepare(&mut self, length: Plies) -> bool {
        let (search, start) = (self.search, self.start);
        search.renew_patience();
        let draw = |drawn_for, patience| {
            let set = Searcher::new(search, None).draw(start, length, drawn_for, patience)?;
            Some((set, drawn_for))
        };
        loop {
            if self.build_to(length).inspect_err(|_| self.state_graph = None).unwrap_or(false) {
                return true;
            }
            if self.drawing.as_ref().is_some_and(|(_, drawn)| *drawn >= length) {
                return false;
            }
            self.drawing = None;
            let drawn_for = self.drawn_for(length);
            let expected = self.state_graph.as_ref().map(|graph| graph.expected_positions(drawn_for));
            let patience =
                expected.map(|it| it.max(self.given_up).max(LEAST_PATIENCE)).filter(|&it| it < LARGEST_RIVAL);
            let before = search.control.progress.nodes();
            self.drawing = match patience {
                Some(patience) => draw(drawn_for, patience as u64),
                None => draw(drawn_for, u64::MAX).or_else(|| draw(length, u64::MAX)),
            };
            let cost = (search.control.progress.nodes() - before) as f64;
            let Some(patience) = patience.filter(|&patience| self.drawing.is_none() && cost >= patience)
            else {
                self.last_cost = cost;
                return false;
            };
            self.given_up += patience;
        }
    }

    /// Whether the state graph covers this length, once it has gone as far as is worth while.
    fn build_to(&mut self, length: Plies) -> Result<bool, Stop> {
        let longest = self.search.schedule.longest;
        let horizon = longest.min(Plies(2 * length.0));
        let always = self.search.control.cuts.always_state_graph;
        let Some(state_graph) =
            self.state_graph.as_mut().filter(|_| always || horizon >= SHORTEST_STATE_GRAPH)
        else {
            return Ok(false);
        };
        // The longer the play, the less pictures cut, and the more positions are worth surveying.
        let most = (1_u64 << if always { 40 } else { (horizon.0 * 7 / 10).clamp(9, 40) }) as f64;
        let is_drawn = self.drawing.as_ref().is_some_and(|(_, drawn)| *drawn >= length);
        let survey = if is_drawn { 0.0 } else { LARGEST_SURVEY.min(2.0 * self.last_cost) };
        if !state_graph.extend(length, most.max(survey).max(2.0 * self.given_up))? {
            return Ok(false);
        }
        if state_graph.has_goal() && !state_graph.is_measured(length) {
            if self.extent == Extent::All {
                // A measurement should serve many lengths, but not keep this one waiting for long.
                state_graph.extend(longest, 4.0 * state_graph.positions())?;
            }
            state_graph.measure();
        }
        Ok(true)
    }

    /// The length to draw for. A drawing costs several times the one for a ply less, so drawing at long
    /// strides wastes little, and short solutions are still found early.
    fn drawn_for(&self, length: Plies) -> Plies {
        let longest = self.search.schedule.longest.0;
        if self.extent == Extent::All || self.search.takes_any_length() {
            Plies(length.0 + (longest - length.0) % (length.0 / 2).max(4))
        } else {
            Plies(longest.min(length.0 + length.0 / 12))
        }
    }
}
