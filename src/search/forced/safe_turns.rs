//! The opponent's safe turns: those after which the player has no win in time.

use rustc_hash::FxHashMap;

use super::{Prover, TurnPlies};
use crate::board::{Color, Key, Role};
use crate::rules::{State, Turns};
use crate::search::runtime::Claim;
use crate::search::series::Safest;
use crate::search::{Count, Ending, Extent, Stop};

/// The states in which a safe turn can end.
#[derive(Debug)]
pub struct SafeTurns {
    pub ending: Ending,
    pub count: u64,
    /// The first of them, each with a line to it, and the number of such lines if that was counted.
    pub listed: Vec<(TurnPlies, Option<Count>)>,
    /// If none was found, the series that allows the fewest mates of those that were counted.
    pub safest: Option<Safest>,
}

/// The threads are given this many ends at a time.
const BATCH: usize = 512;

/// They are given this many if the ends are judged together and the memory allows.
const LARGE_BATCH: usize = 1 << 16;
const END_BYTES: usize = 2 * size_of::<(TurnPlies, State)>() + 96;

const COUNT_BYTES: usize = 112;

impl Prover<'_> {
    /// The safe turns from a state in which the opponent chooses, of which the first `wanted` are listed.
    pub fn safe_turns(&self, state: &State, within: Turns, extent: Extent, wanted: u64) -> SafeTurns {
        self.begin(state, within);
        let none = |ending| SafeTurns { ending, count: 0, listed: Vec::new(), safest: None };
        let unsafe_only = |ending| {
            let safest = self.safest.lock().expect("no holder panics").take().filter(|_| within.0 == 2);
            SafeTurns { safest, ..none(ending) }
        };
        // This needs no list, so "all lose" is proved in any memory.
        let one = match self.good_turn(state, within) {
            Ok(Some(line)) => line,
            Ok(None) => return unsafe_only(Ending::Complete),
            Err(stop) => return unsafe_only(stop.ending()),
        };
        let mut safe_turns = none(Ending::FoundOne);
        if extent != Extent::First {
            safe_turns.ending = Ending::of(&self.list(state, within, wanted, &mut safe_turns));
        }
        if safe_turns.count == 0 {
            safe_turns.count = 1;
            safe_turns.listed.extend((wanted > 0).then_some((one, None)));
        }
        safe_turns
    }

    fn list(
        &self,
        state: &State,
        within: Turns,
        wanted: u64,
        safe_turns: &mut SafeTurns,
    ) -> Result<(), Stop> {
        let (mut ends, mut claim) = (self.game.ends(state), self.control.memory.open());
        let first_plies = self.game.plies(state);
        self.control.progress.begin_steps(first_plies.len());
        let mut done = 0;
        let large = LARGE_BATCH.min(self.control.memory.total() / 8 / END_BYTES);
        let room = (within.0 == 2 && self.judges_together(state))
            .then(|| self.control.memory.claim(large * END_BYTES))
            .flatten();
        loop {
            let batch: Vec<_> =
                ends.by_ref().take(if room.is_some() { large.max(BATCH) } else { BATCH }).collect();
            let Some((last, _)) = batch.last() else { return Ok(()) };
            if room.is_some() {
                self.judge_together(state, &batch)?;
            }
            let (safe, ended) = self.with_worker(|worker| {
                worker.map(&batch, |worker, (_, end)| worker.serves(end, within, false))
            });
            for ((line, end), _) in batch.iter().zip(safe).filter(|(_, safe)| *safe == Some(true)) {
                safe_turns.count += 1;
                if safe_turns.count <= wanted {
                    let mut counter = Counter {
                        prover: self,
                        end,
                        known: FxHashMap::default(),
                        claim: self.control.memory.open(),
                    };
                    safe_turns.listed.push((line.clone(), counter.lines(state).ok()));
                }
            }
            ended.and(self.control.tick(0))?;
            let listed = safe_turns.listed.len() * (256 + 32 * last.len());
            claim.require(ends.bytes() + listed)?;
            while first_plies[done] != last[0] {
                done += 1;
                self.control.progress.finish_step();
            }
        }
    }
}

/// Counts the lines of one turn that lead to one end.
struct Counter<'a> {
    prover: &'a Prover<'a>,
    end: &'a State,
    known: FxHashMap<Key, Count>,
    claim: Claim,
}

impl Counter<'_> {
    fn lines(&mut self, state: &State) -> Result<Count, Stop> {
        if let Some(count) = self.known.get(&state.key()) {
            return Ok(count.clone());
        }
        let (game, mut count) = (self.prover.game, Count::ZERO);
        for ply in game.plies(state) {
            let next = game.after(state, ply);
            let is_end = next.position.men() == self.end.position.men()
                && (next.starts_turn() || game.outcome(&next).is_some());
            if is_end && game.end_key(&next) == game.end_key(self.end) {
                count += &1.into();
            } else if !next.starts_turn() && self.is_near(&next) {
                count += &self.lines(&next)?;
            }
        }
        self.prover.control.tick(1)?;
        self.claim.require((self.known.len() + 1) * (COUNT_BYTES + count.bytes()))?;
        self.known.insert(state.key(), count.clone());
        Ok(count)
    }

    /// A ply brings one man to where the end has him, or two if it is castling; and none brings a man back.
    fn is_near(&self, state: &State) -> bool {
        let (now, then) = (state.position.men(), self.end.position.men());
        let missing = |color| {
            let of_role = |role| (then.of(color, role) & !now.of(color, role)).count();
            let castles = usize::from(state.position.castling(color).any());
            Role::ALL.map(of_role).iter().sum::<usize>().saturating_sub(castles)
        };
        Color::ALL.iter().all(|&color| now.side(color).count() >= then.side(color).count())
            && missing(Color::White) + missing(Color::Black) <= self.prover.game.plies_left(state).get()
    }
}
