//! What each man has done along a line of play, since the pictures were drawn.

use crate::board::{Bitboard, Color, Ply, PlyKind, Position, Role, Square, castling_rook};
use crate::search::pictures::assignment::ManHistory;
use crate::search::pictures::distances::{Spot, Steps};
use crate::search::pictures::piece_list::{ByMan, ManId, ManSet};
use crate::search::pictures::set::PictureSet;

/// The squares on which each man has captured. Few plies change them, so a trail borrows them.
pub type CaptureSquares = ByMan<Bitboard>;

static NO_CAPTURES: CaptureSquares = ByMan::all(Bitboard::EMPTY);

/// A [`ManHistory`] without the captures.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct ManProgress {
    spot: Spot,
    plies: Steps,
    castled: Option<Square>,
}

/// What the men have done.
#[derive(Clone, Copy)]
pub struct Trail<'a> {
    occupants: [ManId; 64],
    progress: ByMan<ManProgress>,
    captures: &'a CaptureSquares,
    alive: ManSet,
    is_fresh: bool,
}

/// One ply, in terms of the men.
pub struct TrailStep {
    pub(in crate::search::pictures) us: Color,
    pub(in crate::search::pictures) ply: Ply,
    pub(in crate::search::pictures) man: ManId,
    pub(in crate::search::pictures) victim: Option<ManId>,
}

impl<'a> Trail<'a> {
    pub fn new(set: &PictureSet) -> Trail<'static> {
        let pieces = &set.pieces;
        let at_home = |spot| ManProgress { spot, plies: 0, castled: None };
        let mut progress = ByMan::all(at_home(Spot::new(Role::King, Square::A1)));
        pieces.everyone().for_each(|man| progress[man] = at_home(pieces.homes[man]));
        let (occupants, alive) = (pieces.residents, pieces.everyone());
        Trail { occupants, progress, captures: &NO_CAPTURES, alive, is_fresh: true }
    }

    #[inline]
    pub(in crate::search::pictures) fn alive(&self) -> ManSet {
        self.alive
    }

    /// Whether no ply has been played.
    #[inline]
    pub(in crate::search::pictures) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    #[inline]
    pub(in crate::search::pictures) fn history(&self, man: ManId) -> ManHistory {
        let ManProgress { spot, plies, castled } = self.progress[man];
        ManHistory { took: self.captures[man], spot, plies, castled }
    }

    /// Where a man stands, or was taken.
    #[inline]
    pub(in crate::search::pictures) fn square(&self, man: ManId) -> Square {
        self.progress[man].spot.square
    }

    /// Where those of these men stand that have not been taken.
    #[inline]
    pub(in crate::search::pictures) fn squares(&self, men: ManSet) -> Bitboard {
        (men & self.alive).map(|man| self.square(man)).collect()
    }

    /// The man on an occupied square.
    #[inline]
    pub(in crate::search::pictures) fn occupant(&self, square: Square) -> ManId {
        self.occupants[square as usize]
    }

    /// What a ply of `us` does to the men.
    #[inline]
    pub fn step(&self, position: &Position, us: Color, ply: Ply) -> TrailStep {
        let square = ply.victim_square();
        let victim = position.men().side(!us).contains(square).then(|| self.occupant(square));
        TrailStep { us, ply, man: self.occupant(ply.from), victim }
    }

    /// The moving man's history after the step.
    #[inline]
    pub(in crate::search::pictures) fn history_after(&self, step: &TrailStep) -> ManHistory {
        let TrailStep { ply, man, victim, .. } = *step;
        let after = self.history(man).after(Spot::new(ply.becomes, ply.to), victim.is_some());
        ManHistory {
            castled: if ply.kind == PlyKind::Castling { Some(ply.to) } else { after.castled },
            ..after
        }
    }

    /// Makes the step. If it is a capture, the new captures are kept in `spare`.
    #[inline(always)]
    pub fn play(&mut self, step: &TrailStep, spare: &'a mut Option<CaptureSquares>) {
        let ManHistory { took, spot, plies, castled } = self.history_after(step);
        self.is_fresh = false;
        self.occupants[step.ply.to as usize] = step.man;
        self.progress[step.man] = ManProgress { spot, plies, castled };
        if let Some(victim) = step.victim {
            let captures = spare.insert(*self.captures);
            captures[step.man] = took;
            self.captures = captures;
            self.alive.remove(victim);
        }
        if step.ply.kind == PlyKind::Castling {
            let (from, to) = castling_rook(step.ply.to);
            let rook = self.occupant(from);
            self.occupants[to as usize] = rook;
            self.progress[rook].spot.square = to;
            self.progress[rook].castled = Some(to);
        }
    }
}
