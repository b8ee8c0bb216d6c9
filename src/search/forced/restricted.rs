//! The search under a composer's restrictions. A win that it finds is real, and a failure proves nothing.

use super::Prover;
use super::ordering::flights;
use super::worker::Worker;
use crate::rules::{Restrictions, State, Turns};
use crate::search::Stop;

impl Worker<'_> {
    /// At a defender's turn in a problem: `None` if he counts as having held out, and else how many more replies that
    /// are not trivial he may have later.
    pub fn allowance(
        &mut self,
        state: &State,
        turns: Turns,
        restrictions: Restrictions,
    ) -> Result<Option<u8>, Stop> {
        let Prover { game, player, .. } = *self.prover;
        // So many of the attacker's moves, if more are left than those.
        let short = |moves: u8| {
            let short = game.last_chance(&state.passed(), player, Turns(2 * moves));
            (short < turns.less_one()).then_some(short)
        };
        if restrictions
            .flights
            .is_some_and(|least| flights(state.position.men(), state.mover) >= least.into())
        {
            return Ok(None);
        }
        if let Some(short) = restrictions.threat.and_then(short)
            && !state.position.in_check(state.mover)
            && !self.wins(&state.passed(), short)?
        {
            return Ok(None);
        }
        let Some(short) = restrictions.non_trivial.and_then(|it| short(it.moves)) else {
            return Ok(Some(self.spare));
        };
        let mut allowed = self.spare + 1;
        for ply in game.plies(state) {
            if !self.wins(&game.after(state, ply), short)? {
                let Some(fewer) = allowed.checked_sub(1) else { return Ok(None) };
                allowed = fewer;
            }
        }
        Ok(Some(allowed.min(self.spare)))
    }
}
