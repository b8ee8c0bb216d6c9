//! The finished pictures of one drawing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;

use super::assignment::{Assignment, End, Finale};
use super::distances::Steps;
use super::draw::finish::MateKind;
use super::draw::partial::PartialPicture;
use super::piece_list::{ByMan, ManId, ManSet, PieceList};
use crate::board::{ByColor, Square};
use crate::search::runtime::Claim;

/// The number of an assignment in its set. Number 0 asks for nothing.
pub type AssignmentId = u16;

/// Necessary conditions on a solution.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Picture {
    pub assignments: ByMan<AssignmentId>,
    /// The men that have an assignment.
    pub busy: ManSet,
    /// The men that never move.
    pub still: ManSet,
    /// The men that are never taken.
    pub survivors: ManSet,
    /// The men that are taken, on a known square or not.
    pub gone: ManSet,
    /// The men that are taken, on no known square.
    pub unplaced_victims: ManSet,
    /// The man who makes the last ply, and the square on which it lands, if they are known.
    pub finisher: Option<ManId>,
    pub landing: Option<Square>,
    /// The plies to spare out of the budget for which the picture was drawn.
    pub slack: ByColor<Steps>,
}

/// Pictures, of which every solution from the position drawn fits one.
pub struct PictureSet {
    /// No other set has this number.
    pub serial: u64,
    pub pieces: PieceList,
    pub pictures: Vec<Picture>,
    /// Each assignment stands once, so that the search works out its cost once for all its pictures.
    pub assignments: Vec<(ManId, Assignment)>,
    ids: FxHashMap<(ManId, Assignment), AssignmentId>,
    /// The partial pictures of each mate, in the order of their drawing. A mate may come more than once.
    pub refinements: Vec<(MateKind, u32)>,
    /// Some picture was lost, because the assignments were too many to number.
    pub overflowed: bool,
    /// The memory claimed for the pictures and for the search's lists of them.
    pub claims: Vec<Claim>,
    pub claimed: usize,
}

impl PictureSet {
    pub fn new(pieces: PieceList) -> PictureSet {
        static SERIALS: AtomicU64 = AtomicU64::new(0);
        let assignments = vec![(ManId::default(), Assignment::default())];
        PictureSet {
            serial: SERIALS.fetch_add(1, Relaxed),
            pieces,
            pictures: Vec::new(),
            assignments,
            ids: FxHashMap::default(),
            refinements: Vec::new(),
            overflowed: false,
            claims: Vec::new(),
            claimed: 0,
        }
    }

    #[inline]
    pub fn assignment(&self, picture: &Picture, man: ManId) -> &Assignment {
        &self.assignments[usize::from(picture.assignments[man])].1
    }

    #[inline]
    pub(super) fn count_refinement(&mut self, mate: MateKind) {
        match self.refinements.last_mut() {
            Some((last, refinements)) if *last == mate => *refinements += 1,
            _ => self.refinements.push((mate, 1)),
        }
    }

    pub fn add(&mut self, partial: &PartialPicture) {
        let busy = self.pieces.everyone() - partial.open - partial.still;
        let (still, survivors, gone, slack) = (partial.still, partial.placed, partial.gone, partial.slack);
        let mut picture = Picture {
            assignments: ByMan::default(),
            busy,
            still,
            survivors,
            gone,
            unplaced_victims: ManSet::default(),
            finisher: None,
            landing: None,
            slack,
        };
        for man in busy {
            let assignment = partial.assignments[man];
            picture.assignments[man] = self.number(man, assignment);
            if assignment.finale != Finale::Unknown {
                picture.survivors.add(man);
                picture.finisher = Some(man);
                picture.landing =
                    if let End::Stands(spot) = assignment.end { Some(spot.square) } else { None };
            }
            if assignment.end == End::FallsAnywhere {
                picture.unplaced_victims.add(man);
            }
        }
        self.pictures.push(picture);
    }

    fn number(&mut self, man: ManId, assignment: Assignment) -> AssignmentId {
        *self.ids.entry((man, assignment)).or_insert_with(|| {
            self.assignments.push((man, assignment));
            AssignmentId::try_from(self.assignments.len() - 1).unwrap_or_else(|_| {
                self.overflowed = true;
                0
            })
        })
    }

    /// Takes in another thread's pictures of the same drawing.
    pub fn absorb(&mut self, other: PictureSet) {
        let ids: Vec<AssignmentId> =
            other.assignments[1..].iter().map(|&(man, assignment)| self.number(man, assignment)).collect();
        self.overflowed |= other.overflowed;
        self.claims.extend(other.claims);
        self.refinements.extend(other.refinements);
        if !self.overflowed {
            self.pictures.extend(other.pictures.into_iter().map(|mut picture| {
                for man in picture.busy {
                    picture.assignments[man] = ids[usize::from(picture.assignments[man]) - 1];
                }
                picture
            }));
        }
    }

    /// Drops the pictures that were drawn twice.
    pub fn finish(mut self) -> PictureSet {
        self.ids = FxHashMap::default();
        let mut seen =
            rustc_hash::FxHashSet::with_capacity_and_hasher(self.pictures.len(), Default::default());
        let fresh: Vec<bool> = self.pictures.iter().map(|picture| seen.insert(picture)).collect();
        let mut fresh = fresh.into_iter();
        self.pictures.retain(|_| fresh.next() == Some(true));
        self
    }
}
