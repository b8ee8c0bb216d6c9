//! The plies worth generating: those after which some picture may still fit.

use super::clearance::{Clearance, Interval};
use super::waste::WasteCache;
use super::{Filter, Fit, Guide};
use crate::board::{Bitboard, Color, Men, Role, Square, attacks_of, pawn_pushes};
use crate::search::pictures::distances::Distances;
use crate::search::pictures::piece_list::{ManId, ManSet};

/// The targets worth generating for each man of one colour.
pub struct Wanted<'a> {
    cache: &'a mut WasteCache,
    distances: &'a Distances,
    guide: Guide<'a>,
    men: &'a Men,
    us: Color,
    interval: Option<Interval>,
    /// The men that may move by their assignment in some picture, and those to whom some picture gives any ply.
    movers: ManSet,
    idlers: ManSet,
}

impl Filter {
    /// With an `interval`, only plies that clear the way for the last one are wanted.
    #[inline(always)]
    pub fn wanted<'a>(
        &'a mut self,
        distances: &'a Distances,
        guide: Guide<'a>,
        men: &'a Men,
        us: Color,
        interval: Option<Interval>,
    ) -> Wanted<'a> {
        let (cache, ours, none) = (&mut self.cache, guide.set.pieces.sides[us], ManSet::default());
        let mut wanted = Wanted { cache, distances, guide, men, us, interval, movers: none, idlers: none };
        for fit in guide.fits {
            let free = wanted.clearance(fit).map_or(ours, |clearance| clearance.men & ours);
            wanted.movers = wanted.movers | fit.movers(us) & free;
            wanted.idlers = wanted.idlers | fit.idlers(us) & free;
        }
        wanted
    }
}

impl Wanted<'_> {
    /// The squares of the men that may have targets, and perhaps others.
    #[inline(always)]
    pub fn men(&self) -> Bitboard {
        if self.idlers.first().is_some() { Bitboard::FULL } else { self.guide.trail.squares(self.movers) }
    }

    /// Of the targets `among`, those of every plain ply of the man after which some picture fits, and perhaps others.
    #[inline(always)]
    pub fn targets(&mut self, role: Role, from: Square, among: Bitboard) -> Bitboard {
        let (man, men) = (self.guide.trail.occupant(from), self.men);
        if self.idlers.has(man) {
            return among;
        }
        if !self.movers.has(man) {
            return Bitboard::EMPTY;
        }
        let mut targets = attacks_of(from, role.of(self.us), men.occupied()) & !men.side(self.us);
        if role == Role::Pawn {
            targets = targets & men.occupied() | pawn_pushes(self.us, from.into(), men.occupied());
        }
        self.affordable(man, targets & among)
    }

    fn affordable(&mut self, man: ManId, targets: Bitboard) -> Bitboard {
        let Guide { set, trail, fits } = self.guide;
        let mover = self.cache.mover(set, self.distances, self.us, trail.history(man));
        let mut missing = targets;
        for fit in fits {
            if missing.is_empty() {
                break;
            }
            if fit.movers(self.us).has(man) {
                let wastes = self.cache.get(&mover, set.picture(fit).assignments[man], missing);
                let found = missing & wastes.affordable(fit.slack[self.us]);
                if found.any() {
                    missing ^= self.clearance(fit).map_or(found, |clearance| found & clearance.targets(man));
                }
            }
        }
        targets ^ missing
    }

    #[inline(always)]
    fn clearance(&self, fit: &Fit) -> Option<Clearance> {
        Clearance::of(&self.guide, fit, self.men, self.us, self.interval?)
    }
}
