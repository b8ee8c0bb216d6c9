//! Turns of one ply: problems' orthodox play, and Fibonacci chess.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::Prover;
use super::bounds::Hint;
use super::costs::Defence;
use super::forcing::each_forcing;
use super::history::History;
use super::last_moves::{each_try, find, is_legal, mate_in_one, mate_in_two, selfmate_in_one};
use super::ordering::{score_ply, score_reply};
use super::worker::{Pick, Worker};
use crate::board::{Checks, Mover, Ply, PlyKind};
use crate::rules::{MateProblem, State, Turns};
use crate::search::Stop;
use crate::search::table::Slot;

/// With so many turns left, it pays to share the plies out.
const SHARED: Turns = Turns(6);

/// With so many turns left, it pays to look at the position after each ply: of the player's, and of the defender's.
const DEEP_ATTACK: Turns = Turns(7);
const DEEP_DEFENCE: Turns = Turns(4);

/// The same for a defender who is to be forced to strike. Nearly any ply of his holds, so it pays only later.
const DEEP_REFUSAL: Turns = Turns(6);

/// With at most so many, the defender tries so many checks before his plies are put in order.
const HASTY: Turns = Turns(6);
const HASTY_CHECKS: usize = 3;

/// What it adds to a ply's score there to be a check.
const HASTY_CHECK: i32 = 12;

/// What it adds to a ply's score to have served in this state before, or lately at this depth. Like the numbers above,
/// they gave the fewest nodes on published mates in 7 to 9.
const HINT: i32 = 10_000;
const KILLER: i32 = 5;

/// In a problem many defences hold, and the one that served at a lesser depth is seldom the cheapest to prove.
const DEFENCE_HINT: i32 = 10;

/// To pick out the plies that leave few replies takes as long as so many nodes.
const NODES_OF_A_SIEVE: u64 = 16;

impl Worker<'_> {
    /// Whether the player wins within so many turns, with the last of which he may, if they are so few that to search
    /// them is quicker than to look them up.
    pub fn wins_at_once(&mut self, state: &State, turns: Turns) -> Option<bool> {
        let Prover { game, player, problem, .. } = *self.prover;
        let position = &state.position;
        if self.prover.restricts_last_defence() && turns.0 > 1 + u8::from(state.mover == player) {
            return None;
        }
        if problem.is_none()
            && let Some(wins) = self.wins_last_moves(state, turns)
        {
            return Some(wins);
        }
        Some(match (turns.0, problem) {
            (1, Some(MateProblem::Direct)) => mate_in_one(position, player).is_some(),
            (1, _) if game.chooser(state) == player => game.finishing_ply(state).is_some(),
            (1, _) => game.must_finish(state),
            (2, Some(MateProblem::Selfmate)) => {
                selfmate_in_one(position, player, &mut self.history.nodes).is_some()
                    || game.has_won(state, player)
            }
            (2, _) if game.ends_with_run() => return None,
            (3, None) if game.has_terms() && game.chooser(state) != player => {
                self.wins_unordered(state, turns)
            }
            (2, _) | (3, Some(MateProblem::Selfmate)) => self.wins_unordered(state, turns),
            _ => return None,
        })
    }

    fn wins_unordered(&mut self, state: &State, turns: Turns) -> bool {
        let Prover { game, player, control, .. } = *self.prover;
        let is_his = game.chooser(state) == player;
        let killers = self.history.killers(turns).map(|ply| ply.filter(|_| control.forced_cuts.hints));
        let mover = self.prover.problem.map(|_| Mover::new(&state.position, state.mover));
        let allows = |ply: Ply| match mover.as_ref().filter(|_| ply.kind == PlyKind::Plain) {
            Some(mover) => is_legal(state.position.men(), state.mover, mover, ply),
            None => game.allows(state, ply),
        };
        let mut nodes = 0;
        let mut serves = |ply| {
            nodes += 1;
            self.wins_at_once(&game.after(state, ply), turns.less_one()) == Some(is_his)
        };
        let mut good = killers.into_iter().flatten().find(|&ply| allows(ply) && serves(ply));
        if good.is_none() {
            good = game.find_ply(state, |ply| !killers.contains(&Some(ply)) && serves(ply));
        }
        self.history.nodes += nodes;
        match good {
            Some(ply) => self.history.add_killer(turns, ply),
            None if nodes == 0 => return game.has_won(state, player),
            None => {}
        }
        good.is_some() == is_his
    }

    /// Whether the player wins within so many turns, with the last of which he may.
    pub fn wins_by_ply(&mut self, state: &State, turns: Turns, hint: &mut Hint) -> Result<bool, Stop> {
        let Prover { game, player, problem, .. } = *self.prover;
        if let Some(wins) = self.wins_at_once(state, turns) {
            return Ok(wins);
        }
        let is_his = game.chooser(state) == player;
        let good = if turns.0 == 3
            && problem == Some(MateProblem::Direct)
            && !self.prover.restricts_last_defence()
        {
            let key = mate_in_two(&state.position, player, &mut self.history.replies);
            self.history.nodes += std::mem::take(&mut self.history.replies.nodes);
            let Some(key) = key else { return Ok(false) };
            Some(key)
        } else if let Some(restrictions) = self.prover.restrictions.filter(|_| !is_his) {
            let Some(spare) = self.allowance(state, turns, restrictions)? else { return Ok(false) };
            Worker { history: &mut *self.history, spare, ..*self }.good_ply(state, turns, *hint, Pick::Any)?
        } else {
            self.good_ply(state, turns, *hint, Pick::Any)?
        };
        Ok(match good {
            Some(ply) => {
                *hint = Hint::of(ply);
                is_his
            }
            None if game.outcome(state).is_some() => game.has_won(state, player),
            None => !is_his,
        })
    }

    /// A ply that serves its chooser.
    pub fn good_ply(
        &mut self,
        state: &State,
        turns: Turns,
        hint: Hint,
        pick: Pick,
    ) -> Result<Option<Ply>, Stop> {
        let Prover { game, player, control, problem, .. } = *self.prover;
        let (is_his, hints) = (game.chooser(state) == player, control.forced_cuts.hints);
        let recalls = hints && pick == Pick::Any;
        let mut good = None;
        if recalls && !is_his && turns <= HASTY && problem == Some(MateProblem::Direct) {
            good = self.hasty_defence(state, turns)?;
        }
        if good.is_none() {
            let mut plies = self.history.lists.pop().unwrap_or_default();
            let is_in_two = is_his && turns.0 == 4 && problem == Some(MateProblem::Selfmate);
            match self.circle.filter(|_| is_his) {
                Some(most) => self.each_narrow_ply(state, most.into(), |ply| plies.push((0, ply))),
                None if is_in_two => {
                    let History { witnesses, nodes, .. } = self.history;
                    each_try(&state.position, player, witnesses, nodes, |ply| plies.push((0, ply)));
                }
                None => game.each_ply(state, |ply| plies.push((0, ply))),
            }
            if hints && !(is_in_two && recalls) {
                let killers = if recalls { self.history.killers(turns) } else { [None; 2] };
                self.sort(state, turns, (hint, killers), pick, &mut plies);
            }
            // The table may know already that a defence holds.
            let holds = |&ply: &Ply| {
                self.recall(Slot::of_state(game.after(state, ply).key())).safe >= turns.less_one()
            };
            let may_know = recalls && !is_his && turns >= DEEP_DEFENCE && self.prover.restrictions.is_none();
            let found = match may_know.then(|| plies.iter().map(|&(_, ply)| ply).find(holds)).flatten() {
                Some(ply) => Ok(Some(ply)),
                None => self.find(&plies, pick, turns >= SHARED, |worker, &(_, ply)| {
                    let serves = match recalls && !is_his && problem == Some(MateProblem::Direct) {
                        true => worker.holds(state, ply, turns),
                        false => worker.serves(&game.after(state, ply), turns, is_his),
                    };
                    Ok(serves?.then_some(ply))
                }),
            };
            plies.clear();
            self.history.lists.push(plies);
            good = found?;
        }
        Ok(good.inspect(|&ply| self.history.add_killer(turns, ply)))
    }

    /// Whether a defence holds. It notes what that cost.
    #[inline]
    fn holds(&mut self, state: &State, ply: Ply, turns: Turns) -> Result<bool, Stop> {
        let (next, before) =
            (&self.prover.game.after(state, ply), self.history.reported + self.history.nodes);
        let holds = self.serves(next, turns, false)?;
        let nodes = self.history.reported + self.history.nodes - before;
        self.history.costs.note(turns, Defence::new(ply, next.position.in_check(!state.mover)), nodes, holds);
        Ok(holds)
    }

    /// Hands `each` the plies that leave at most `most` replies.
    fn each_narrow_ply(&mut self, state: &State, most: usize, mut each: impl FnMut(Ply)) {
        let Prover { game, control, problem, .. } = *self.prover;
        self.history.nodes += NODES_OF_A_SIEVE;
        if problem.is_some() {
            let limit = (most, control.forced_cuts.sieve);
            let _ = each_forcing::<()>(&state.position, state.mover, limit, |it| {
                each(it.ply);
                ControlFlow::Continue(())
            });
            return;
        }
        game.each_ply(state, |ply| {
            let mut replies = 0..;
            if game.find_ply(&game.after(state, ply), |_| replies.next() == Some(most)).is_none() {
                each(ply);
            }
        });
    }

    /// A check or a killer that holds, in a direct mate. After a check the attacker has few plies, so it is cheap to try.
    fn hasty_defence(&mut self, state: &State, turns: Turns) -> Result<Option<Ply>, Stop> {
        let (position, killers) = (&state.position, self.history.killers(turns));
        let (mover, checks) = (Mover::new(position, state.mover), Checks::new(position, state.mover));
        let mut likely = ArrayVec::<Ply, { HASTY_CHECKS + 2 }>::new();
        find(
            &mover,
            |role, from| checks.targets(role, from),
            |ply| {
                likely.push(ply);
                likely.len() == HASTY_CHECKS
            },
        );
        for killer in killers.into_iter().flatten() {
            if !likely.contains(&killer) && is_legal(position.men(), state.mover, &mover, killer) {
                likely.push(killer);
            }
        }
        likely.sort_by_key(|&ply| {
            let checks = checks.given_by(ply);
            let bonus = HASTY_CHECK * i32::from(checks) + KILLER * i32::from(Some(ply) == killers[0]);
            self.history.costs.penalty(turns, Defence::new(ply, checks)) - bonus
        });
        self.history.nodes += 2;
        for ply in likely {
            if self.holds(state, ply, turns)? {
                return Ok(Some(ply));
            }
        }
        Ok(None)
    }

    fn sort(
        &mut self,
        state: &State,
        turns: Turns,
        (hint, killers): (Hint, [Option<Ply>; 2]),
        pick: Pick,
        plies: &mut [(i32, Ply)],
    ) {
        let Prover { game, player, problem, ref table, .. } = *self.prover;
        let (chooser, checks) = (game.chooser(state), Checks::new(&state.position, state.mover));
        let defence = if game.striker(player) == player { DEEP_DEFENCE } else { DEEP_REFUSAL };
        let is_deep = turns >= if chooser == player { DEEP_ATTACK } else { defence };
        let is_any_defence = pick == Pick::Any && chooser != player && problem.is_some();
        let hint_score = if is_any_defence { DEFENCE_HINT } else { HINT };
        let weighs_costs = is_any_defence && problem == Some(MateProblem::Direct);
        self.history.nodes += if is_deep { plies.len() as u64 } else { 0 };
        for (score, ply) in &mut *plies {
            let next = game.after(state, *ply);
            table.prefetch(Slot::of_state(next.key()));
            *score = if is_deep {
                score_reply(game, player, state, *ply, &next)
            } else {
                score_ply(state, &checks, *ply)
            };
            *score *= if chooser == state.mover { 1 } else { -1 };
            if weighs_costs {
                *score -= self.history.costs.penalty(turns, Defence::new(*ply, checks.given_by(*ply)));
            }
            *score += if Hint::of(*ply) == hint { hint_score } else { 0 };
            *score += if killers.contains(&Some(*ply)) { KILLER } else { 0 };
        }
        plies.sort_by_key(|&(score, _)| -score);
    }
}
