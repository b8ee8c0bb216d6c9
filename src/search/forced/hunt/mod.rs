//! The hunt for a key of a long selfmate: a depth-first search of only those moves that leave the defender few replies
//! and lead to a position that looks promising.
//!
//! It tries some of the attacker's moves and every reply of the defender's, so a win that it finds is real, and goes into
//! the prover's table. A failure proves nothing, and is noted only in the table of guesses.

mod lane;
mod nets;

use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Prover;
use super::bounds::Hint;
use super::forcing::{Forcing, MOST_REPLIES, each_forcing};
use super::last_moves::selfmate_in_one;
use super::worker::Worker;
use crate::board::{Color, Key, Mover, Passing, Ply, Position, Role};
use crate::rules::{State, Turn, Turns};
use crate::search::Stop;
use crate::search::table::Slot;
use lane::{Crowds, FIRST_LIMIT, LAST_LIMIT, Lane, LineCost, Prospect};
pub use lane::{LANES, USUAL_LANES};
use nets::Nets;

/// To list a position's moves, and to weigh one reply, take as long as so many nodes of the full search.
const NODES_OF_A_VISIT: u64 = 12;
const NODES_OF_A_REPLY: u64 = 4;

/// The first variation that gets a hunt of its own has this part of the slice. Later and deeper ones have less.
const VARIATION_SHARE: u64 = 5;

/// A hunt with fewer nodes than this would find nothing.
const LEAST_SLICE: u64 = 500;

/// The most entries of the cache of nets, and the most counters of the crowds.
const MOST_NETS: u64 = 1 << 12;
const MOST_COUNTERS: u64 = 1 << 17;

/// What each reply beyond the first adds to a move's cost when the moves are put in order.
const REPLY: LineCost = 20;

/// How far one round of a hunt goes from a position.
#[derive(Clone, Copy)]
struct HuntReach {
    /// How often the number of replies may still double.
    doublings: u8,
    limit: LineCost,
    /// Whether to pass over a position that the round before reached with more moves left.
    skips_detours: bool,
}

/// A move that the hunt may try.
#[derive(Clone, Copy)]
struct Lead {
    ply: Ply,
    /// The reply that looks best for the defender, and the cost of the position after it.
    reply: Ply,
    cost: LineCost,
    replies: u8,
    /// The doublings that are left after it.
    doublings: u8,
    slot: Slot,
}

/// One lane's hunt from one position.
struct Hunt<'a, 'w> {
    worker: &'a mut Worker<'w>,
    nets: &'a mut Nets,
    lane: &'static Lane,
    /// Keeps its notes apart from those of other lanes and of hunts from other positions.
    salt: Key,
    turn: Turn,
    /// The moves that are left at the start, and the first moves that it may try.
    moves: u8,
    firsts: &'a [Ply],
    slice: u64,
    crowds: Crowds,
    /// The leads of every position on the current line.
    leads: Vec<Lead>,
    /// The variations that have had a hunt of their own, and how many there were for each number of moves left.
    variations: FxHashSet<Key>,
    variation_counts: FxHashMap<u8, u64>,
    /// The attacker's move in the win that was found last.
    latest: Ply,
}

/// The size of a cache that is worth clearing for a search of so many nodes.
fn cache_size(slice: u64, most: u64) -> usize {
    (slice / 16).clamp(128, most).next_power_of_two() as usize
}

impl Worker<'_> {
    /// One of `firsts` that forces a selfmate within `within`, and the turns that it takes, if a lane of the hunt finds
    /// one in about `slice` nodes. A later call goes on where this one stopped.
    pub fn hunt(
        &mut self,
        (state, within): (&State, Turns),
        firsts: &[Ply],
        lane: usize,
        slice: u64,
    ) -> Result<Option<(Ply, Turns)>, Stop> {
        // Hunts for variations are each a fifth of the size at most, so the crowds of all fit in twice those of the first.
        let bytes =
            cache_size(slice, MOST_NETS) * Nets::ENTRY_BYTES + 2 * cache_size(slice, MOST_COUNTERS) * 4;
        let claim = self.prover.control.memory.claim(bytes);
        let room = if claim.is_some() { slice } else { 0 };
        let mut nets = Nets::new(cache_size(room, MOST_NETS));
        let found = self.hunt_with(&mut nets, (state, within.0 / 2), firsts, lane, (slice, room))?;
        Ok(found.map(|(ply, moves)| (ply, Turns(2 * moves))))
    }

    /// `room` is the slice for which the caches are sized.
    fn hunt_with(
        &mut self,
        nets: &mut Nets,
        (state, moves): (&State, u8),
        firsts: &[Ply],
        lane: usize,
        (slice, room): (u64, u64),
    ) -> Result<Option<(Ply, u8)>, Stop> {
        let found = self.within_slice(slice, |worker| {
            let hunt = Hunt {
                worker,
                nets,
                lane: &LANES[lane],
                salt: Key::salt((state.key().with(moves.into()).0 as u64) >> 20 << 4 | lane as u64),
                turn: state.turn,
                moves,
                firsts,
                slice,
                crowds: Crowds::new(cache_size(room, MOST_COUNTERS)),
                leads: Vec::new(),
                variations: FxHashSet::default(),
                variation_counts: FxHashMap::default(),
                latest: Ply::SKIP,
            };
            hunt.run(&state.position)
        });
        found.map(Option::flatten)
    }
}

impl Hunt<'_, '_> {
    fn run(mut self, start: &Position) -> Result<Option<(Ply, u8)>, Stop> {
        for limit in (FIRST_LIMIT..LAST_LIMIT).step_by(self.lane.step as usize) {
            let reach = HuntReach { doublings: self.lane.doublings, limit, skips_detours: true };
            if !self.has_failed(self.slot(start, reach.doublings), self.moves, reach) {
                if let Some(moves) = self.visit(start, self.moves, reach)? {
                    return Ok(Some((self.latest, moves)));
                }
                self.crowds.clear();
            }
        }
        Ok(None)
    }

    fn attacker(&self) -> Color {
        self.worker.prover.player
    }

    fn state(&self, position: &Position) -> State {
        State::new(*position, self.attacker(), self.turn)
    }

    fn slot(&self, position: &Position, doublings: u8) -> Slot {
        Slot::of_state(Key(position.key().with(doublings.into()).0 ^ self.salt.0))
    }

    /// Notes that a round with this limit has been at a position with `moves` moves left.
    fn note(&self, slot: Slot, moves: u8, limit: LineCost) {
        self.worker.prover.their_table.put_note(slot, u32::from(moves) << 24 | u32::from(limit as u16));
    }

    fn has_failed(&self, slot: Slot, moves: u8, reach: HuntReach) -> bool {
        self.worker.prover.their_table.note(slot).is_some_and(|note| {
            let (had, limit) = ((note >> 24) as u8, note as u16 as LineCost);
            had >= moves && limit >= reach.limit
                || had > moves && reach.skips_detours && limit >= reach.limit - self.lane.step
        })
    }

    /// The moves of a win within `moves`, for a position with the attacker to move.
    fn attack(&mut self, position: &Position, moves: u8, reach: HuntReach) -> Result<Option<u8>, Stop> {
        let us = self.attacker();
        if is_mated(position, us) {
            return Ok(Some(0));
        }
        if moves <= 1 {
            self.worker.history.nodes += NODES_OF_A_REPLY;
            let wins = moves == 1 && selfmate_in_one(position, us, &mut self.worker.history.nodes).is_some();
            return Ok(wins.then_some(1));
        }
        if self.has_failed(self.slot(position, reach.doublings), moves, reach) {
            return Ok(None);
        }
        let bounds = self.worker.recall(Slot::of_state(self.state(position).key()));
        match bounds.answer(Turns(2 * moves)) {
            Some(wins) => Ok(bounds.won.filter(|_| wins).map(|won| won.0 / 2)),
            None => self.visit(position, moves, reach),
        }
    }

    fn visit(&mut self, position: &Position, moves: u8, reach: HuntReach) -> Result<Option<u8>, Stop> {
        self.worker.history.nodes += NODES_OF_A_VISIT;
        self.worker.tick()?;
        let (slot, started) = (self.slot(position, reach.doublings), self.worker.cost_so_far());
        // With this note, a line that comes back here counts as a detour.
        if moves > 3 {
            self.note(slot, moves, reach.limit - self.lane.step);
        }
        let first = self.leads.len();
        let mut win = self.list_leads(position, moves, reach).map(|ply| (ply, 1));
        self.leads[first..]
            .sort_unstable_by_key(|lead| lead.cost + REPLY * LineCost::from(lead.replies.min(4)));
        for index in first..self.leads.len() {
            if win.is_none() {
                let lead = self.leads[index];
                win = self.follow(position, moves, lead, reach)?.map(|rest| (lead.ply, rest + 1));
            }
        }
        self.leads.truncate(first);
        match win {
            Some((ply, moves)) => {
                self.worker.remember_win(&self.state(position), Hint::of(ply), Turns(2 * moves), started);
                self.latest = ply;
            }
            None => self.note(slot, moves, reach.limit),
        }
        Ok(win.map(|(_, moves)| moves))
    }

    /// Adds the moves that the lane admits to `leads`. It stops at a move that forces mate at once, and returns that.
    #[inline(never)]
    fn list_leads(&mut self, position: &Position, moves: u8, reach: HuntReach) -> Option<Ply> {
        let Prover { control, ref their_table, player: us, .. } = *self.worker.prover;
        let is_first = moves == self.moves;
        let most = if is_first { MOST_REPLIES } else { 1 << reach.doublings.min(3) };
        let admitted = if is_first { LineCost::MAX } else { self.lane.admits(reach.limit, moves - 1) };
        let each = |Forcing { ply, after, guarded, replies }: Forcing| {
            if replies.is_empty() || is_first && !self.firsts.contains(&ply) {
                return ControlFlow::Continue(());
            }
            let mut hardest: Option<(LineCost, Ply, Position)> = None;
            for &reply in replies {
                self.worker.history.nodes += NODES_OF_A_REPLY;
                let next = after.play(!us, reply, Passing::LastPly);
                let (men, theirs) = (next.men(), next.men().guards(!us));
                if theirs.intersects(men.of(us, Role::King)) && is_mated(&next, us) {
                    continue;
                }
                let has_lost_man = after.men().side(us) != men.side(us);
                let ours = if has_lost_man || reply.role != Role::King { men.guards(us) } else { guarded };
                let prospect = Prospect { men, attacker: us, ours, theirs, has_lost_man, moves: moves - 1 };
                let cost = self.lane.cost(&prospect, self.nets);
                if cost > admitted || men.side(!us).is_subset(men.role(Role::King)) {
                    return ControlFlow::Continue(());
                }
                if hardest.is_none_or(|(greatest, ..)| cost > greatest) {
                    hardest = Some((cost, reply, next));
                }
            }
            let Some((cost, reply, next)) = hardest else { return ControlFlow::Break(ply) };
            // A key may give the defender more freedom than the later moves do.
            let spent = if is_first {
                u8::from(replies.len() > 4)
            } else {
                replies.len().next_power_of_two().ilog2() as u8
            };
            let doublings = reach.doublings.saturating_sub(spent);
            let slot = self.slot(&next, doublings);
            if moves > 2 {
                their_table.prefetch(slot);
            }
            self.leads.push(Lead { ply, reply, cost, replies: replies.len() as u8, doublings, slot });
            ControlFlow::Continue(())
        };
        each_forcing(position, us, (most, control.forced_cuts.sieve), each).break_value()
    }

    /// The most moves that the attacker needs after a lead, if he is found to win against every reply.
    fn follow(
        &mut self,
        position: &Position,
        moves: u8,
        lead: Lead,
        reach: HuntReach,
    ) -> Result<Option<u8>, Stop> {
        let (us, left, reach) =
            (self.attacker(), moves - 1, HuntReach { doublings: lead.doublings, ..reach });
        if left > 1 && self.has_failed(lead.slot, left, reach) {
            return Ok(None);
        }
        let after = position.play(us, lead.ply, Passing::LastPly);
        let next = after.play(!us, lead.reply, Passing::LastPly);
        if self.lane.crowding > 0.0 && moves < self.moves {
            let spare = self.lane.admits(reach.limit, left) - lead.cost;
            if !self.crowds.admit(next.men(), us, moves, (self.lane.crowding, spare)) {
                return Ok(None);
            }
        }
        let Some(mut needs) = self.attack(&next, left, reach)? else { return Ok(None) };
        let defending = State::new(after, !us, self.turn);
        for reply in
            self.worker.prover.game.plies(&defending).into_iter().filter(|&reply| reply != lead.reply)
        {
            let next = after.play(!us, reply, Passing::LastPly);
            let mut found = self.attack(&next, left, HuntReach { skips_detours: false, ..reach })?;
            // A win of nearly the full length seldom comes by chance, so the other replies are worth more effort.
            if found.is_none() && needs >= 3.min(left) && needs + 2 >= left {
                found = self.hunt_variation(&next, left)?;
            }
            let Some(found) = found else { return Ok(None) };
            needs = needs.max(found);
        }
        Ok(Some(needs))
    }

    /// Gives one variation to the full search and to all the usual lanes. Their nodes are added to this hunt's slice.
    fn hunt_variation(&mut self, position: &Position, moves: u8) -> Result<Option<u8>, Stop> {
        let state = &self.state(position);
        if moves <= 2 {
            return Ok(self.worker.wins(state, Turns(2 * moves))?.then_some(moves));
        }
        if !self.variations.insert(state.key()) {
            return Ok(None);
        }
        let count = self.variation_counts.entry(moves).or_default();
        *count += 1;
        let slice = self.slice / (VARIATION_SHARE * *count * u64::from(self.moves - moves));
        if slice < LEAST_SLICE {
            return Ok(None);
        }
        let (progress, until) = (self.worker.prover.control.progress, self.worker.until);
        let (started, firsts) = (progress.nodes(), self.worker.prover.game.plies(state));
        self.worker.until = u64::MAX;
        let mut search = || {
            if let Some(least) =
                self.worker.within_slice(slice / 4, |worker| worker.least(state, Turns(2 * moves)))?
            {
                return Ok(least.map(|turns| turns.0 / 2));
            }
            for lane in 0..USUAL_LANES {
                let room = slice.min(16 * self.crowds.counters() as u64 / VARIATION_SHARE);
                if let Some((_, needs)) =
                    self.worker.hunt_with(self.nets, (state, moves), &firsts, lane, (slice, room))?
                {
                    return Ok(Some(needs));
                }
            }
            Ok(None)
        };
        let found = search();
        self.worker.until = until.saturating_add(progress.nodes() - started);
        found
    }
}

#[inline]
fn is_mated(position: &Position, us: Color) -> bool {
    position.in_check(us) && !Mover::new(position, us).any(|_| true)
}
