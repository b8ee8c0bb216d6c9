//! Dropping the pictures that say more than another does.
//!
//! If every fact of one picture follows from those of a second, each solution of which the second is true fits the
//! first, and the second is not needed. Branches overlap, so such pairs are common where there are plies to spare.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::board::Bitboard;
use crate::search::pictures::assignment::{Assignment, End, Finale};
use crate::search::pictures::set::{Picture, PictureSet};

/// A picture is compared with so many others at most, which keeps the work in proportion to the drawing's.
const COMPARED: usize = 512;

/// A picture that is kept, with what rules out most comparisons.
struct Kept {
    /// A bit for each of its facts, by a hash. A picture that implies it has all these bits.
    facts: u64,
    index: u32,
}

impl PictureSet {
    /// Leaves the pictures with the most slack first.
    pub(in crate::search::pictures) fn drop_subsumed(&mut self) {
        let mut all = std::mem::take(&mut self.pictures);
        all.sort_by_cached_key(|picture| {
            (u8::MAX - picture.slack.white - picture.slack.black, (picture.busy | picture.still).size())
        });
        let mut groups: FxHashMap<u64, Vec<Kept>> = FxHashMap::default();
        let mut kept = 0;
        for index in 0..all.len() {
            let picture = all[index];
            let (group, facts) = self.summary(&picture);
            let group = groups.entry(group).or_default();
            let subsumes = |other: &Kept| {
                other.facts & !facts == 0 && self.implies(&picture, &all[other.index as usize])
            };
            if !group.iter().any(subsumes) {
                if group.len() < COMPARED {
                    group.push(Kept { facts, index: kept as u32 });
                }
                all[kept] = picture;
                kept += 1;
            }
        }
        all.truncate(kept);
        self.pictures = all;
    }

    /// A hash of the kings' moves and the last ply, since only pictures that agree in those are compared; and the
    /// bits of the facts.
    fn summary(&self, picture: &Picture) -> (u64, u64) {
        let bit = |hash: u64| 1 << (hash % 64);
        let (mut group, mut facts) = (0, 0);
        for man in picture.busy {
            let Assignment { stops, end, finale, .. } = *self.assignment(picture, man);
            let hash = FxBuildHasher.hash_one((man, end));
            if finale != Finale::Unknown || self.pieces.king(self.defender) == Some(man) {
                group ^= hash;
            } else if end != End::Unknown {
                facts |= bit(hash);
            }
            stops.for_each(|stop| facts |= bit(FxBuildHasher.hash_one((stop, man))));
        }
        (group, facts | u64::from(picture.still.0) | u64::from(picture.busy.0) << 32)
    }

    /// Whether all the facts of `weak` follow from those of `strong`.
    fn implies(&self, strong: &Picture, weak: &Picture) -> bool {
        let sets = |it: &Picture| [it.busy, it.still, it.survivors, it.gone, it.unplaced_victims];
        if sets(weak).into_iter().zip(sets(strong)).any(|(weak, strong)| (weak - strong).first().is_some()) {
            return false;
        }
        // A picture's victims fall to the men who have stops there, so `strong` may add no taker on those squares.
        let stops = weak.busy.fold(Bitboard::EMPTY, |all, man| all | self.assignment(weak, man).stops);
        strong.busy.into_iter().all(|man| {
            let (strong, weak) = (self.assignment(strong, man), self.assignment(weak, man));
            weak.stops == strong.stops & stops
                && weak.castles == strong.castles
                && weak.plies <= strong.plies
                && (weak.end == strong.end || weak.end == End::Unknown)
                && (weak.finale == strong.finale || weak.finale == Finale::Unknown)
        })
    }
}
