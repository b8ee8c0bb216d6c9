//! Alpha-beta over whole turns, among those that the beam offers.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::effort::Effort;
use super::evaluation::JUDGED_NODES;
use super::mates::MateAnswer;
use super::notes::{Judged, Note};
use super::{Engine, Node, TurnPlies, Value};
use crate::board::{Color, Key, Ply, worth};
use crate::rules::{Outcome, Turn, Turns};
use crate::search::series::Oracle;
use crate::search::{Control, RecentLines, Stop};

/// One thread's place in the search.
pub struct AlphaBeta<'a> {
    pub engine: &'a Engine<'a>,
    pub control: &'a Control<'a>,
    pub history: Killers,
    /// The nodes that the control has yet to hear of.
    pub nodes: u64,
    /// It runs to its end whatever the limits say.
    pub is_urgent: bool,
}

/// What a thread has learnt, for each turn of the game.
pub struct Killers {
    pub oracle: Oracle,
    /// Turns that refuted a sibling.
    killers: FxHashMap<Turn, RecentLines>,
    pub mates_found: usize,
}

/// How many mates are remembered for each turn of the game. Every node replays them all.
const REMEMBERED: usize = 24;

impl Default for Killers {
    fn default() -> Killers {
        Killers { oracle: Oracle::with_room(REMEMBERED), killers: FxHashMap::default(), mates_found: 0 }
    }
}

/// The values between which a search must be exact. Beyond them it gives a bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Value,
    pub beta: Value,
}

/// A narrow beam can miss the best turn, and the best of many guesses is too high. So a node's value is only this percentage of
/// what its search found. The rest is how it looks to the nets.
const TRUST: i32 = 75;

impl Window {
    /// The window for a search whose result is to be blended.
    fn before_blending(self, looks: Value) -> Window {
        let widened = |bound: Value| {
            if bound.is_decisive() { bound } else { looks + (bound - looks).percent(10_000 / TRUST) }
        };
        Window { alpha: widened(self.alpha), beta: widened(self.beta) }
    }

    /// The value of a node, given what was found in that window. A bound stays a bound, and a win or a loss stays as it is.
    fn blend(self, looks: Value, found: Value) -> Value {
        let (mean, searched) = (looks + (found - looks).percent(TRUST), self.before_blending(looks));
        match found {
            _ if found.is_decisive() => found,
            _ if found <= searched.alpha => mean.min(self.alpha),
            _ if found >= searched.beta => mean.max(self.beta),
            _ => mean,
        }
    }
}

/// The search of one node's turns.
struct TurnSearch<'n> {
    node: &'n Node,
    /// The turns from the root to the node.
    height: Turns,
    effort: Effort,
    window: Window,
    best: Value,
    line: Option<TurnPlies>,
    tried: Vec<Key>,
}

impl TurnSearch<'_> {
    fn is_cut(&self) -> bool {
        self.best >= self.window.beta
    }
}

const KILLERS: usize = 3;
const NODES_PER_TICK: u64 = 512;

/// If a node's turns allow mates that were not known, its beam is searched again, up to this many times in all.
const BEAMS: usize = 3;

/// There is no search for a mate whose odds the nets put below these, which is a chance of 8%.
const FAINT_ODDS: f32 = -2.5;

/// Where a turn is one ply, captures are followed for this many plies past the depth.
const CAPTURES: usize = 6;

impl AlphaBeta<'_> {
    /// The value for `us` of a node that is `height` turns from the root.
    pub fn value(
        &mut self,
        us: Color,
        node: &Node,
        height: Turns,
        effort: Effort,
        window: Window,
    ) -> Result<Value, Stop> {
        let game = self.engine.game;
        self.nodes += 1;
        self.tick()?;
        if let Some(fate) = self.fate(&node.state)? {
            return Ok(Value::of_fate(fate, us, height));
        }
        match game.outcome(&node.state) {
            Some(Outcome::Win(winner)) => {
                Ok(if winner == us { Value::win(height) } else { -Value::win(height) })
            }
            Some(Outcome::Draw) => Ok(Value::DRAW),
            None if game.chooser(&node.state) == us => self.search(node, height, effort, window),
            None => {
                Ok(-self.search(node, height, effort, Window { alpha: -window.beta, beta: -window.alpha })?)
            }
        }
    }

    /// The value for the chooser. The steps go from the cheapest to the dearest, and any may make the rest needless.
    fn search(&mut self, node: &Node, height: Turns, effort: Effort, window: Window) -> Result<Value, Stop> {
        let (game, state, win) = (self.engine.game, &node.state, Value::win(Turns(height.0 + 1)));
        let is_leaf =
            effort.depth.0 == 0 || game.is_idle_too_long(node.idle) || state.turn >= game.last_turn();
        let mut choice = TurnSearch {
            node,
            height,
            effort,
            window,
            best: -Value::INFINITE,
            line: None,
            tried: Vec::new(),
        };

        // 1. The evaluation, at a leaf. The nets' chance of a mate counts toward a cut, although a search might show that there is none.
        let odds = self.engine.evaluation.odds(game, node);
        self.nodes += JUDGED_NODES * u64::from(odds.is_some());
        let value_of = |odds| node.faded(game, Value::of_odds(odds));
        if is_leaf {
            choice.best =
                odds.map_or_else(|| self.quiet_value(node, window, CAPTURES), |odds| value_of(odds.in_all()));
        }
        if choice.is_cut() || win <= window.alpha {
            return Ok(if is_leaf { choice.best } else { win });
        }

        // 2. The mates that are known, and the value from an earlier search that was as hard.
        let Note { mate, best, judged } =
            if is_leaf && !game.has_series() { Note::default() } else { self.engine.notes.get(state) };
        let mate = self.known_mate(state, mate);
        if let MateAnswer::Found(_) = mate {
            return Ok(win);
        }

        if let Some(value) =
            judged.filter(|_| !is_leaf).and_then(|it| it.answer(node, height, effort, window))
        {
            return Ok(value);
        }

        // 3. The turn that was best here before, and those that refuted a sibling.
        let looks = odds.filter(|_| !is_leaf).map(|odds| value_of(odds.otherwise));
        if !is_leaf {
            choice.window = looks.map_or(window, |looks| window.before_blending(looks));
            let mut likely = Vec::from_iter(best);
            likely.extend(self.history.killers.entry(state.turn).or_default().iter().map(<[Ply]>::to_vec));
            for line in likely {
                if let Some((_, plies)) = game.play_turn(state, &line).filter(|_| !choice.is_cut()) {
                    self.try_turn(&mut choice, &line[..plies], &node.after_line(game, &line[..plies]))?;
                }
            }
        }

        // 4. The beam, if its turns lead to leaves and a mate is unlikely. It is then the quicker way to a cut.
        let is_beam_first = !is_leaf && effort.depth.0 == 1 && odds.is_some_and(|odds| odds.mate < 0.0);
        if is_beam_first && !choice.is_cut() {
            self.try_beams(&mut choice)?;
        }

        // 5. The search for a mate. A leaf that proves to have none is worth less than it looked.
        if !choice.is_cut() && odds.is_none_or(|odds| odds.mate > FAINT_ODDS) {
            match (self.sought_mate(state, mate, effort.mate_nodes)?, odds) {
                (MateAnswer::Found(_), _) => return Ok(win),
                (MateAnswer::None, Some(odds)) if is_leaf => choice.best = value_of(odds.otherwise),
                _ => {}
            }
        }

        // 6. The beam, if it has not been searched.
        if !is_leaf && !is_beam_first && !choice.is_cut() {
            self.try_beams(&mut choice)?;
        }
        let value = looks.map_or(choice.best, |looks| window.blend(looks, choice.best));
        if let Some(line) = choice.line {
            let judged = Judged::new(node, height, effort, window, value);
            self.engine.notes.change(state, |note| (note.best, note.judged) = (Some(line), Some(judged)));
        }
        Ok(value)
    }

    fn try_beams(&mut self, choice: &mut TurnSearch) -> Result<(), Stop> {
        let Effort { width, breadth, .. } = choice.effort;
        let (mated, mut playable) = (-Value::win(Turns(choice.height.0 + 2)), 0);
        for beam in 0..BEAMS {
            let known = self.history.mates_found;
            for offer in self.offers(choice.node, width << beam, 2 * breadth)? {
                let value = self.try_turn(choice, &offer.line, &offer.end)?;
                playable += usize::from(value.is_some_and(|value| value > mated));
                if choice.is_cut() {
                    self.history.killers.entry(choice.node.state.turn).or_default().add(offer.line, KILLERS);
                    return Ok(());
                }
                if playable >= breadth {
                    return Ok(());
                }
            }
            if choice.best > mated || known == self.history.mates_found {
                break;
            }
        }
        Ok(())
    }

    /// The value of a turn, unless it has been tried.
    fn try_turn(&mut self, choice: &mut TurnSearch, line: &[Ply], end: &Node) -> Result<Option<Value>, Stop> {
        let (game, key) = (self.engine.game, end.state.key());
        if choice.tried.contains(&key) {
            return Ok(None);
        }
        choice.tried.push(key);
        let (us, window) = (game.chooser(&choice.node.state), choice.window);
        let window = Window { alpha: window.alpha.max(choice.best), ..window };
        let value = self.value(us, end, Turns(choice.height.0 + 1), choice.effort.deeper(game), window)?;
        if value > choice.best {
            (choice.best, choice.line) = (value, Some(line.to_vec()));
        }
        Ok(Some(value))
    }

    /// The evaluation for the chooser. Where a turn is one ply, the captures that are in the air are played first.
    fn quiet_value(&mut self, node: &Node, mut window: Window, plies: usize) -> Value {
        let (game, state) = (self.engine.game, &node.state);
        let us = game.chooser(state);
        let mut best = self.engine.evaluate(node, us);
        self.nodes += 1;
        if game.has_series() || us != state.mover || plies == 0 || best >= window.beta {
            return best;
        }
        let mut captures = Vec::new();
        game.each_ply(state, |ply| {
            captures.extend(state.position.victim(us, ply).map(|victim| (victim, ply)))
        });
        captures.sort_by_key(|&(victim, ply)| (Reverse(victim), ply.role));
        let standing = best;
        for (victim, ply) in captures {
            window.alpha = window.alpha.max(best);
            if best >= window.beta
                || standing + Value::of_pawns((2 * worth(victim) + 1) as f32) <= window.alpha
            {
                break;
            }
            let next = node.after(game, ply);
            best = best.max(match game.chooser(&next.state) == us {
                true => self.quiet_value(&next, window, plies - 1),
                false => {
                    -self.quiet_value(&next, Window { alpha: -window.beta, beta: -window.alpha }, plies - 1)
                }
            });
        }
        best
    }

    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        if self.nodes < NODES_PER_TICK || self.is_urgent {
            return Ok(());
        }
        self.control.tick(std::mem::take(&mut self.nodes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blending_keeps_the_order_of_values_and_their_side_of_the_window() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut value = || match dice.u8(..10) {
            0 => Value::win(Turns(3)),
            1 => -Value::win(Turns(4)),
            _ => Value::of_pawns(0.3 * dice.f32() - 0.15),
        };
        for _ in 0..10_000 {
            let (looks, found, mut bounds) = (value(), value(), [value(), value()]);
            bounds.sort();
            let window = Window { alpha: bounds[0], beta: bounds[1] };
            if looks.is_decisive() || window.alpha == window.beta {
                continue;
            }
            let (searched, blended) = (window.before_blending(looks), window.blend(looks, found));
            assert!(searched.alpha < searched.beta);
            assert!(
                found > searched.alpha || blended <= window.alpha,
                "{found:?} with {looks:?} in {bounds:?}"
            );
            assert!(
                found < searched.beta || blended >= window.beta,
                "{found:?} with {looks:?} in {bounds:?}"
            );
            assert!(blended <= window.blend(looks, found + Value::LEAST_STEP));
        }
    }
}
