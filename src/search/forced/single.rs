//! Turns of one ply: problems' orthodox play, and Fibonacci chess.

use super::Prover;
use super::bounds::Hint;
use super::ordering::{score_ply, score_reply};
use super::worker::{Pick, Worker};
use crate::board::{Checks, Ply};
use crate::rules::{State, Turns};
use crate::search::Stop;
use crate::search::table::Slot;

/// With so many turns left, it pays to look at the position after each ply, and to share the plies out.
const DEEP: Turns = Turns(4);
const SHARED: Turns = Turns(5);

impl Worker<'_> {
    /// Whether the player wins within one or two turns, with the last of which he may.
    #[inline]
    pub fn wins_at_once(&mut self, state: &State, turns: Turns) -> bool {
        if turns.0 == 1 { self.wins_in_one(state) } else { self.wins_in_two(state) }
    }

    #[inline]
    fn wins_in_one(&self, state: &State) -> bool {
        let Prover { game, player, .. } = *self.prover;
        if game.chooser(state) == player {
            game.finishing_ply(state).is_some()
        } else {
            game.must_finish(state)
        }
    }

    fn wins_in_two(&mut self, state: &State) -> bool {
        let Prover { game, player, control, .. } = *self.prover;
        let is_his = game.chooser(state) == player;
        let killers = self.history.killers(Turns(2)).map(|ply| ply.filter(|_| control.forced_cuts.hints));
        let mut nodes = 0;
        let mut serves = |ply| {
            nodes += 1;
            self.wins_in_one(&game.after(state, ply)) == is_his
        };
        let mut good = killers.into_iter().flatten().find(|&ply| game.allows(state, ply) && serves(ply));
        if good.is_none() {
            good = game.find_ply(state, |ply| !killers.contains(&Some(ply)) && serves(ply));
        }
        self.history.nodes += nodes;
        match good {
            Some(ply) => self.history.add_killer(Turns(2), ply),
            None if nodes == 0 => return game.has_won(state, player),
            None => {}
        }
        good.is_some() == is_his
    }

    /// Whether the player wins within so many turns, with the last of which he may.
    pub fn wins_by_ply(&mut self, state: &State, turns: Turns, hint: &mut Hint) -> Result<bool, Stop> {
        let Prover { game, player, .. } = *self.prover;
        if turns.0 <= 2 {
            return Ok(self.wins_at_once(state, turns));
        }
        let is_his = game.chooser(state) == player;
        Ok(match self.good_ply(state, turns, *hint, Pick::Any)? {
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
        let Prover { game, player, control, ref table, .. } = *self.prover;
        let chooser = game.chooser(state);
        let mut plies = self.history.lists.pop().unwrap_or_default();
        game.each_ply(state, |ply| plies.push((0, ply)));
        if control.forced_cuts.hints {
            let killers = if pick == Pick::Any { self.history.killers(turns) } else { [None; 2] };
            let checks = Checks::new(&state.position, state.mover);
            for (score, ply) in &mut plies {
                *score = if turns >= DEEP {
                    let next = game.after(state, *ply);
                    table.prefetch(Slot::of_state(next.key()));
                    score_reply(game, player, state, *ply, &next)
                } else {
                    score_ply(state, &checks, *ply)
                };
                *score *= if chooser == state.mover { 1 } else { -1 };
                *score += if Hint::of(*ply) == hint { HINT } else { 0 };
                *score += if killers.contains(&Some(*ply)) { KILLER } else { 0 };
            }
            plies.sort_by_key(|&(score, _)| -score);
        }
        let good = self.find(&plies, pick, turns >= SHARED, |worker, &(_, ply)| {
            Ok(worker.serves(&game.after(state, ply), turns, chooser == player)?.then_some(ply))
        });
        plies.clear();
        self.history.lists.push(plies);
        if let Ok(Some(ply)) = good {
            self.history.add_killer(turns, ply);
        }
        good
    }
}

/// What it adds to a ply's score to have served in this state before, or lately at this depth.
const HINT: i32 = 10_000;
const KILLER: i32 = 15;
