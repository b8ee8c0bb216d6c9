//! What each ply of a man wastes, given his assignment and his history.
//!
//! A ply's *waste* is one, less what it takes off the man's need. Most men stand still while others move, so the
//! same question comes at node after node, and a cache answers it for all of a man's targets at once.

use crate::board::{Bitboard, Color, PROMOTIONS, Role, Square};
use crate::search::pictures::assignment::{Assignment, ManHistory};
use crate::search::pictures::distances::{Distances, FAR, Spot, Steps};
use crate::search::pictures::set::{AssignmentId, PictureSet};
use crate::search::runtime::{Claim, Memory};

/// One man, for whom any of his assignments may be looked up.
pub struct MovingMan<'a> {
    set: &'a PictureSet,
    distances: &'a Distances,
    color: Color,
    done: ManHistory,
    /// With the captures, this and an assignment's number are the whole question, so a hit is never false.
    code: u64,
    hash: usize,
}

/// The wastes of one man's plain plies, by their targets.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Wastes {
    took: Bitboard,
    code: u64,
    /// The targets that have been worked out.
    known: Bitboard,
    /// Those on which some ply wastes nothing, at most one, and less than the whole assignment.
    at_most: [Bitboard; 3],
    /// Those on which the waste is not 0, 1 or 2, or depends on a capture or a promotion.
    irregular: Bitboard,
    /// What he needs before the ply.
    need: Steps,
}

impl Wastes {
    /// The targets of every ply that `slack` may pay for.
    #[inline]
    pub fn affordable(&self, slack: Steps) -> Bitboard {
        self.at_most[usize::from(slack.min(2))]
    }

    /// The waste of an affordable ply and what the man needs after it, unless the ply itself must be looked at.
    #[inline]
    pub fn of(&self, to: Square) -> Option<(Steps, Steps)> {
        let [none, one, _] = self.at_most.map(|targets| Steps::from(targets.contains(to)));
        let waste = 2 - none - one;
        (!self.irregular.contains(to)).then(|| (waste, self.need + waste - 1))
    }

    #[inline(never)]
    fn learn(&mut self, mover: &MovingMan, assignment: &Assignment, targets: Bitboard) {
        let MovingMan { distances, color, done, .. } = *mover;
        self.need = assignment.need(distances, color, &done);
        let before = i32::from(self.need);
        for to in targets & !self.known {
            let promotes = done.spot.role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
            let roles: &[Role] = if promotes { &PROMOTIONS } else { &[done.spot.role] };
            let is_stop = assignment.stops.contains(to);
            let mut after = FAR;
            for &role in roles {
                for &takes in &[false, true][..=usize::from(is_stop)] {
                    after =
                        after.min(assignment.need(distances, color, &done.after(Spot::new(role, to), takes)));
                }
            }
            let waste = 1 + i32::from(after) - before;
            for (targets, is_within) in self.at_most.iter_mut().zip([waste <= 0, waste <= 1, after < FAR]) {
                targets.set(to, is_within);
            }
            self.irregular.set(to, promotes || is_stop || !(0..=2).contains(&waste));
        }
        self.known |= targets;
    }
}

/// The cache starts with `FIRST` entries, so that a small search pays little for it. Up to `FREE` entries come out of
/// its thread's allowance, and it claims the rest. More than `MOST` would outgrow a processor's second cache, and gain
/// nothing.
const FIRST: usize = 64;
const FREE: usize = 2048;
const MOST: usize = 1 << 15;

/// One thread's cache.
#[derive(Default)]
pub struct WasteCache {
    entries: Vec<Wastes>,
    misses: usize,
    /// The set that was last asked about, and the number that the codes give it.
    serial: Option<u64>,
    generation: u16,
    claim: Option<Claim>,
}

impl WasteCache {
    /// Call this before asking about a set. The cache grows if it has missed more often than it has entries.
    #[inline]
    pub fn prepare(&mut self, set: &PictureSet, memory: &Memory) {
        if self.serial != Some(set.serial) || self.misses > self.entries.len() {
            self.renew(set, memory);
        }
    }

    #[cold]
    fn renew(&mut self, set: &PictureSet, memory: &Memory) {
        let size = self.entries.len();
        let larger = (4 * size).clamp(FIRST, MOST);
        let bytes = larger.saturating_sub(FREE) * size_of::<Wastes>();
        if self.serial != Some(set.serial) {
            self.serial = Some(set.serial);
            self.generation = self.generation.checked_add(1).unwrap_or_else(|| {
                self.entries.fill(Wastes::default());
                1
            });
            self.entries.resize(size.max(FIRST), Wastes::default());
        } else if larger > size
            && bytes <= memory.total() / 64
            && self.claim.get_or_insert_with(|| memory.open()).grow_to(bytes)
        {
            // Each entry's new place is one of its copies.
            self.entries = self.entries.repeat(larger / size);
        }
        self.misses = 0;
    }

    #[inline]
    pub fn mover<'a>(
        &self,
        set: &'a PictureSet,
        distances: &'a Distances,
        color: Color,
        done: ManHistory,
    ) -> MovingMan<'a> {
        let castled = done.castled.map_or(64, |square| square as u8);
        let progress =
            u32::from_le_bytes([done.spot.role as u8, done.spot.square as u8, done.plies, castled]);
        let code = u64::from(self.generation) << 48 | u64::from(progress) << 16;
        let hash =
            ((code ^ done.took.0 ^ done.took.0 >> 37).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 44) as usize;
        MovingMan { set, distances, color, done, code, hash }
    }

    /// The wastes of the plies to these targets, and perhaps to others.
    #[inline(always)]
    pub fn get(&mut self, mover: &MovingMan, id: AssignmentId, targets: Bitboard) -> &Wastes {
        let (code, mask) = (mover.code | u64::from(id), self.entries.len() - 1);
        let entry = &mut self.entries[(mover.hash + usize::from(id)) & mask];
        if (entry.code ^ code) | (entry.took ^ mover.done.took).0 | (targets & !entry.known).0 != 0 {
            if (entry.code, entry.took) != (code, mover.done.took) {
                *entry = Wastes { took: mover.done.took, code, ..Wastes::default() };
                self.misses += 1;
            }
            entry.learn(mover, &mover.set.assignments[usize::from(id)].1, targets);
        }
        entry
    }
}
