//! The search under a composer's restrictions. A win that it finds is real, and a failure proves nothing.

use super::Prover;
use super::worker::Worker;
use crate::board::{Mover, Role};
use crate::rules::{Restrictions, State, Turns};
use crate::search::Stop;

impl Prover<'_> {
    /// Whether the restrictions bear on the defender's last turn but for a forced answer. The quick tests of the last
    /// moves know nothing of restrictions, so they must then be left out.
    pub(super) fn restricts_last_defence(&self) -> bool {
        self.restrictions.is_some_and(|Restrictions { threat, non_trivial, .. }| {
            threat.is_some_and(|moves| moves <= 1)
                || non_trivial
                    .is_some_and(|it| it.moves == 0 && self.game.striker(self.player) != self.player)
        })
    }
}

impl Worker<'_> {
    /// At a defender's turn in a problem: `None` if he counts as having held out, and else how many more replies that
    /// are not trivial he may have later. Each bound is the one in Popeye's code, which differs from Popeye's manual.
    pub fn allowance(
        &mut self,
        state: &State,
        turns: Turns,
        restrictions: Restrictions,
    ) -> Result<Option<u8>, Stop> {
        let Prover { game, player, .. } = *self.prover;
        let (is_direct, is_reflex) = (game.striker(player) == player, game.is_reflex());
        if game.outcome(state).is_some() || is_reflex && game.must_finish(state) {
            return Ok(Some(self.spare));
        }
        // The turns that so many of the attacker's moves take. In self play they include the forced answer.
        let turns_of = |moves: u8| game.last_chance(&state.passed(), player, Turns(2 * moves));
        // Flights do not count before the attacker's last move.
        if let Some(most) = restrictions.flights.filter(|_| turns.0 > 3) {
            let mut flights = 0;
            let has_too_many = Mover::new(&state.position, state.mover).any(|ply| {
                flights += u8::from(ply.role == Role::King);
                flights > most
            });
            if has_too_many {
                return Ok(None);
            }
        }
        // In a selfmate the threat must be one move shorter than the option says.
        if let Some(moves) = restrictions.threat.filter(|&moves| turns.0 >= 2 * moves)
            && !state.position.in_check(state.mover)
            && !self
                .wins(&state.passed(), turns_of(moves.saturating_sub(u8::from(!is_direct && !is_reflex))))?
        {
            return Ok(None);
        }
        // In direct play a reply is trivial if it loses in one move more than the option says.
        let trivial = restrictions.non_trivial.map(|it| turns_of(it.moves + u8::from(is_direct)));
        let Some(trivial) = trivial.filter(|&trivial| trivial < turns.less_one()) else {
            return Ok(Some(self.spare));
        };
        let mut allowed = self.spare + 1;
        for ply in game.plies(state) {
            if !self.wins(&game.after(state, ply), trivial)? {
                let Some(fewer) = allowed.checked_sub(1) else { return Ok(None) };
                allowed = fewer;
            }
        }
        Ok(Some(allowed.min(self.spare)))
    }
}
