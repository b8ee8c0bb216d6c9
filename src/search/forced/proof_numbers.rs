//! Depth-first proof-number search, where a turn is one ply. It finds a long win by going where the defender has few
//! replies, and it does not ask whether there is a quicker one.
//!
//! The numbers only choose what to search next. A state is won only when the rules and its children say so.

use super::Prover;
use super::bounds::{Bounds, Hint};
use super::ordering::flights;
use super::worker::Worker;
use crate::board::{Mover, Ply};
use crate::rules::{State, Turns};
use crate::search::Stop;
use crate::search::table::Slot;

/// Which of the player's plies a search tries. A win by some of his plies is a win. A failure is kept apart from the
/// table's bounds unless all were tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    All,
    /// Those that check, or leave the hunted king at most so many flights.
    Flights(u8),
    /// Those that leave at most so many replies.
    Replies(u8),
}

impl Width {
    fn number(self) -> u32 {
        match self {
            Width::All => 0,
            Width::Flights(most) => 2 * u32::from(most) + 1,
            Width::Replies(most) => 2 * u32::from(most) + 2,
        }
    }
}

/// Guesses at the work that it takes to prove a state won, and to prove it not. Zero is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Numbers {
    proof: u64,
    disproof: u64,
}

const ENDLESS: u64 = 1 << 62;

/// Numbers stop growing here, so that no sum of them is endless.
const GREATEST: u64 = 1 << 36;

/// So many turns are searched in full. This and the numbers below proved the most of a set of published long mates.
const FULL_SEARCH: Turns = Turns(3);

/// A child is searched until it looks worse than the next by this part of that one's number.
const MARGIN: u64 = 3;

/// The guess for one state that has not been searched. Each reply counts as one, and each flight as so many more.
const UNIT: u64 = 8;
const FLIGHT: u64 = 4;

impl Numbers {
    const WON: Numbers = Numbers { proof: 0, disproof: ENDLESS };
    const LOST: Numbers = Numbers { proof: ENDLESS, disproof: 0 };

    /// The chooser's number and then the other's, or the reverse of that.
    fn turned(self, is_his: bool) -> Numbers {
        if is_his { self } else { Numbers { proof: self.disproof, disproof: self.proof } }
    }

    /// A byte for the worth of the entry, and then two floating-point numbers of 12 bits, rounded down.
    fn pack(self, work: u64) -> u32 {
        let small = |number: u64| {
            let shift = (u64::BITS - number.leading_zeros()).saturating_sub(7);
            if number == ENDLESS { 0xfff } else { shift << 7 | (number >> shift) as u32 }
        };
        (work + 1).ilog2() << 24 | small(self.proof) << 12 | small(self.disproof)
    }

    fn unpack(note: u32) -> Numbers {
        let large =
            |small: u32| if small == 0xfff { ENDLESS } else { u64::from(small & 127) << (small >> 7) };
        Numbers { proof: large(note >> 12 & 0xfff), disproof: large(note & 0xfff) }
    }
}

#[derive(Clone, Copy)]
pub struct Child {
    ply: Ply,
    /// Turned for the parent's chooser.
    numbers: Numbers,
    /// If it is won, within how many turns.
    needs: Turns,
}

/// What a visit to a state came to. If it is won, within so many turns.
type Visit = (Numbers, Turns);

impl Worker<'_> {
    /// Within how many turns the player wins, if this width finds a win within so many.
    pub fn seek_win(&mut self, state: &State, turns: Turns, width: Width) -> Result<Option<Turns>, Stop> {
        let turns = self.prover.game.last_chance(state, self.prover.player, turns);
        let (numbers, needs) =
            self.visit(state, turns, width, Numbers { proof: ENDLESS, disproof: ENDLESS })?;
        Ok((numbers == Numbers::WON).then_some(needs))
    }

    /// The same where he has the first turn, with a ply that wins.
    pub fn seek_key(
        &mut self,
        state: &State,
        turns: Turns,
        width: Width,
    ) -> Result<Option<(Ply, Turns)>, Stop> {
        let Some(turns) = self.seek_win(state, turns, width)? else { return Ok(None) };
        let (game, hint) = (self.prover.game, self.recall(Slot::of_state(state.key())).hint);
        let mut plies = game.plies(state);
        plies.sort_by_key(|&ply| Hint::of(ply) != hint);
        for ply in plies {
            if let Some(rest) = self.seek_win(&game.after(state, ply), turns.less_one(), width)? {
                return Ok(Some((ply, Turns(rest.0 + 1))));
            }
        }
        Ok(None)
    }

    fn numbers_slot(state: &State, turns: Turns, width: Width) -> Slot {
        Slot::of_state(state.key().with(width.number() << 8 | u32::from(turns.0)))
    }

    /// Searches until the state is decided, or one of its numbers reaches its limit.
    fn visit(&mut self, state: &State, turns: Turns, width: Width, limits: Numbers) -> Result<Visit, Stop> {
        let Prover { game, player, ref their_table, .. } = *self.prover;
        let is_his = game.chooser(state) == player;
        let (slot, own_slot) = (Slot::of_state(state.key()), Worker::numbers_slot(state, turns, width));

        // 1. The last moves are quicker to search in full, and a short win is worth a look.
        let exact = turns.min(game.last_chance(state, player, FULL_SEARCH));
        if (is_his || exact == turns) && self.wins(state, exact)? {
            return Ok((Numbers::WON, exact));
        }
        let bounds = self.recall(slot);
        match bounds.won.filter(|&won| won <= turns) {
            Some(won) => return Ok((Numbers::WON, won)),
            None if bounds.safe.max(exact) < turns => {}
            None => return Ok((Numbers::LOST, turns)),
        }
        self.tick()?;

        // 2. Search the most promising child until another is more so, by a margin that saves going to and fro.
        let (started, cost) = (self.history.visits, self.cost_so_far());
        let mut children = self.children(state, turns, width);
        let limits = limits.turned(is_his);
        let searched = loop {
            let (mut best, mut second, mut sum) = (0, ENDLESS, 0);
            let mut least = ENDLESS;
            for (index, Child { numbers, .. }) in children.iter().enumerate() {
                sum = (sum + numbers.disproof).min(ENDLESS);
                if numbers.proof < least {
                    (best, second, least) = (index, least, numbers.proof);
                } else {
                    second = second.min(numbers.proof);
                }
            }
            let numbers =
                Numbers { proof: least, disproof: if least == 0 { ENDLESS } else { sum.min(GREATEST) } };
            if numbers.proof >= limits.proof || numbers.disproof >= limits.disproof {
                break Ok((numbers.turned(is_his), best));
            }
            let child = &mut children[best];
            let margin = second / MARGIN;
            let child_limits = Numbers {
                proof: limits.proof.min(second + margin + 1),
                disproof: (limits.disproof - numbers.disproof + child.numbers.disproof).min(ENDLESS),
            };
            let next = game.after(state, child.ply);
            match self.visit(
                &next,
                game.last_chance(&next, player, turns.less_one()),
                width,
                child_limits.turned(is_his),
            ) {
                Ok((numbers, needs)) => (child.numbers, child.needs) = (numbers.turned(is_his), needs),
                Err(stop) => {
                    their_table
                        .put_note(own_slot, numbers.turned(is_his).pack(self.history.visits - started));
                    break Err(stop);
                }
            }
        };

        // 3. Keep what is proved with the bounds, and the rest with the numbers.
        let visit = searched.map(|(mut numbers, best)| {
            if children.is_empty() {
                numbers = if game.has_won(state, player) { Numbers::WON } else { Numbers::LOST };
            }
            let (wins, server) =
                (numbers == Numbers::WON, children.get(best).filter(|child| child.numbers.proof == 0));
            let longest = server.or_else(|| children.iter().max_by_key(|child| child.needs));
            let needs = if wins { longest.map_or(Turns(0), |child| Turns(child.needs.0 + 1)) } else { turns };
            let bounds = self.recall(slot);
            if let Some(child) = server {
                self.history.add_killer(turns, child.ply);
            }
            if !wins && (numbers != Numbers::LOST || width != Width::All) {
                their_table.put_note(own_slot, numbers.pack(self.history.visits - started));
            } else if needs.0 > 0 && bounds.answer(needs).is_none() {
                let hint = server.map_or(bounds.hint, |child| Hint::of(child.ply));
                self.remember(slot, Bounds { hint, ..bounds.with(needs, wins) }, cost);
            }
            (numbers, needs)
        });
        children.clear();
        self.history.children.push(children);
        visit
    }

    fn children(&mut self, state: &State, turns: Turns, width: Width) -> Vec<Child> {
        let Prover { game, player, ref table, ref their_table, .. } = *self.prover;
        let is_his = game.chooser(state) == player;
        let mut children = self.history.children.pop().unwrap_or_default();
        let killers = self.history.killers(turns);
        let left = turns.less_one();
        let mut slots = std::mem::take(&mut self.history.slots);
        game.each_ply(state, |ply| {
            let next = game.after(state, ply);
            let guess = if is_his {
                self.guess_after_attack(&next, width)
            } else {
                Some(guess_after_defence(state, ply, &next))
            };
            let Some(mut numbers) = guess.map(|guess| guess.turned(is_his)) else { return };
            if killers.contains(&Some(ply)) {
                numbers.proof = numbers.proof.div_ceil(2);
            }
            let pair = (Slot::of_state(next.key()), Worker::numbers_slot(&next, left, width));
            table.prefetch(pair.0);
            their_table.prefetch(pair.1);
            slots.push(pair);
            children.push(Child { ply, numbers, needs: turns });
        });
        for (child, (slot, own_slot)) in children.iter_mut().zip(slots.drain(..)) {
            let bounds = self.recall(slot);
            let known = match bounds.answer(left) {
                Some(wins) => Some(if wins { Numbers::WON } else { Numbers::LOST }),
                None => their_table.note(own_slot).map(Numbers::unpack),
            };
            child.numbers = known.map_or(child.numbers, |known| known.turned(is_his));
            child.needs = bounds.won.unwrap_or(turns);
        }
        self.history.slots = slots;
        self.history.nodes += children.len() as u64;
        self.history.visits += 1;
        children
    }

    /// `None` if the ply is outside the width.
    #[inline]
    fn guess_after_attack(&self, next: &State, width: Width) -> Option<Numbers> {
        let Prover { game, player, .. } = *self.prover;
        let position = &next.position;
        let flights = flights(position.men(), !game.striker(player)) as u64;
        let checks = position.in_check(next.mover);
        if matches!(width, Width::Flights(most) if flights > most.into() && !checks) {
            return None;
        }
        let replies = Mover::new(position, next.mover).mobility() as u64;
        if matches!(width, Width::Replies(most) if replies > most.into()) {
            return None;
        }
        Some(Numbers { proof: 1 + UNIT * (replies + FLIGHT * flights), disproof: UNIT })
    }
}

/// Captures and checks are tried first.
#[inline]
fn guess_after_defence(state: &State, ply: Ply, next: &State) -> Numbers {
    let is_sharp = state.position.victim(state.mover, ply).is_some() || next.position.in_check(next.mover);
    Numbers { proof: UNIT, disproof: UNIT - u64::from(is_sharp) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_number_is_never_taken_for_done_or_endless() {
        for number in (0..=36).flat_map(|bits| [1 << bits, (1 << bits) + 1, (2 << bits) - 1]) {
            let number = GREATEST.min(number);
            let stored = Numbers::unpack(Numbers { proof: number, disproof: 1 }.pack(9)).proof;
            assert!((number - number / 32..=number).contains(&stored), "{number} became {stored}");
        }
        assert_eq!(Numbers::unpack(Numbers::LOST.pack(0)), Numbers::LOST);
    }
}
