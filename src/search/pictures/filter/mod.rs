//! Carrying pictures along a line of play, and dropping those that no longer fit.
//!
//! A picture fits while each colour's plies left cover the sum of its men's needs. A ply moves one man,
//! and each need is a lower bound on one man's own plies, so a solution that fits a picture at the start
//! fits it after every ply. Nothing else here drops a picture but a ply that contradicts one of its
//! facts; `capture_bound` has a further bound for stalemates, and `rounds` one for men that move in rounds.

pub mod capture_bound;
pub mod rounds;
mod size;
pub mod trail;
mod waste;

use super::distances::{Distances, Steps};
use super::filter::trail::{Trail, TrailStep};
use super::filter::waste::WasteCache;
use super::piece_list::{ManId, ManSet};
use super::set::{Picture, PictureSet};
use crate::board::{
    Bitboard, ByColor, Color, Men, Plies, Ply, PlyKind, Role, Span, Square, attacks_of, pawn_pushes,
};
use crate::rules::Schedule;
use crate::search::runtime::Memory;

/// A picture that still fits. It repeats what most plies are judged by, to spare a look at the picture.
#[derive(Clone, Copy)]
pub struct Fit {
    picture: u32,
    pub(in crate::search::pictures) busy: ManSet,
    still: ManSet,
    pub(in crate::search::pictures) slack: ByColor<Steps>,
}

impl PictureSet {
    #[inline]
    pub(in crate::search::pictures) fn picture(&self, fit: &Fit) -> &Picture {
        &self.pictures[fit.picture as usize]
    }

    /// The pictures that fit the play for which they were drawn.
    pub fn fits(&self) -> Vec<Fit> {
        (0..self.pictures.len()).filter_map(|picture| self.fit(picture, ByColor::default())).collect()
    }

    /// Those that fit a play of `length` plies, when they were drawn for one of `drawn`. If it is longer, not every
    /// solution fits one.
    pub fn fits_for(&self, schedule: &Schedule, drawn: Plies, length: Plies) -> Vec<Fit> {
        let more = more_plies(schedule, drawn, length);
        (0..self.pictures.len()).filter_map(|picture| self.fit(picture, more)).collect()
    }

    /// As `fits_for`, for the newest picture alone.
    pub fn newest_fit(&self, schedule: &Schedule, drawn: Plies, length: Plies) -> Option<Fit> {
        self.fit(self.pictures.len().checked_sub(1)?, more_plies(schedule, drawn, length))
    }

    fn fit(&self, picture: usize, more: ByColor<i32>) -> Option<Fit> {
        let Picture { busy, still, slack, .. } = self.pictures[picture];
        let slack = |color| Steps::try_from(i32::from(slack[color]) + more[color]).ok();
        let slack = ByColor { white: slack(Color::White)?, black: slack(Color::Black)? };
        Some(Fit { picture: picture as u32, busy, still, slack })
    }
}

fn more_plies(schedule: &Schedule, drawn: Plies, length: Plies) -> ByColor<i32> {
    let budget = |color, left| i32::from(schedule.budget(color, left).0);
    ByColor::new_with(|color| budget(color, length) - budget(color, drawn))
}

/// The pictures that fit a line of play.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub set: &'a PictureSet,
    pub trail: &'a Trail<'a>,
    pub fits: &'a [Fit],
}

impl Guide<'_> {
    /// Whether the pictures speak for lines that go on with this ply. They know nothing of a double
    /// step made before they were drawn.
    #[inline]
    pub fn covers(&self, ply: Ply) -> bool {
        !(ply.kind == PlyKind::EnPassant && self.trail.is_fresh())
    }

    /// The last plies that the pictures ask for, by the squares on which their men stand now. Every solution fits one of
    /// the pictures, so its last ply is that picture's.
    #[inline]
    pub fn last_plies(&self) -> Span {
        let mut span = Span::default();
        for picture in self.fits.iter().map(|fit| self.set.picture(fit)) {
            span.from |= picture.finisher.map_or(Bitboard::FULL, |man| self.trail.square(man).into());
            span.to |= picture.landing.map_or(Bitboard::FULL, Bitboard::from);
        }
        span
    }

    /// The pictures that still fit when `us` leaves out a ply.
    pub fn fits_after_skip(&self, us: Color) -> Vec<Fit> {
        let mut fits = Vec::from_iter(self.fits.iter().copied().filter(|fit| fit.slack[us] > 0));
        fits.iter_mut().for_each(|fit| fit.slack[us] -= 1);
        fits
    }
}

/// The targets worth generating for each man of one colour.
pub struct Wanted<'a> {
    cache: &'a mut WasteCache,
    distances: &'a Distances,
    guide: Guide<'a>,
    us: Color,
    /// The men that have an assignment in some picture, and those to whom some picture gives any ply.
    busy: ManSet,
    anywhere: ManSet,
}

impl Wanted<'_> {
    /// The squares of the men that may have targets, and perhaps others.
    #[inline(always)]
    pub fn men(&self) -> Bitboard {
        let ours = self.guide.set.pieces.sides[self.us];
        if (self.anywhere & ours).first().is_some() {
            return Bitboard::FULL;
        }
        (self.busy & ours).map(|man| self.guide.trail.square(man)).collect()
    }

    /// Of the targets `among`, those of every plain ply of the man after which some picture fits, and perhaps others.
    #[inline(always)]
    pub fn targets(&mut self, men: &Men, role: Role, from: Square, among: Bitboard) -> Bitboard {
        let man = self.guide.trail.occupant(from);
        if self.anywhere.has(man) {
            return among;
        }
        if !self.busy.has(man) {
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
            if fit.busy.has(man) {
                let wastes = self.cache.get(&mover, set.picture(fit).assignments[man], missing);
                missing &= !wastes.affordable(fit.slack[self.us]);
            }
        }
        targets ^ missing
    }
}

/// One thread's means of judging plies by pictures.
#[derive(Default)]
pub struct Filter {
    cache: WasteCache,
}

impl Filter {
    /// Call this at each node, before the other methods.
    #[inline]
    pub fn prepare(&mut self, guide: &Guide, memory: &Memory) -> &mut Filter {
        self.cache.prepare(guide.set, memory);
        self
    }

    #[inline]
    pub fn wanted<'a>(&'a mut self, distances: &'a Distances, guide: &Guide<'a>, us: Color) -> Wanted<'a> {
        let (mut busy, mut anywhere) = (0, 0);
        for fit in guide.fits {
            busy |= fit.busy.0;
            anywhere |= if fit.slack[us] > 0 { !(fit.busy | fit.still).0 } else { 0 };
        }
        let (busy, anywhere) = (ManSet(busy), ManSet(anywhere));
        Wanted { cache: &mut self.cache, distances, guide: *guide, us, busy, anywhere }
    }

    /// Adds to `kept` the pictures that fit after the step.
    #[inline(always)]
    pub fn retain(&mut self, distances: &Distances, guide: &Guide, step: &TrailStep, kept: &mut Vec<Fit>) {
        let Guide { set, trail, fits } = *guide;
        let TrailStep { us, man, ply, victim } = *step;
        let castles = ply.kind == PlyKind::Castling;
        let mover = self.cache.mover(set, distances, us, trail.history(man));
        for fit in fits {
            let slack = fit.slack[us];
            let slack = if fit.busy.has(man) {
                let wastes = self.cache.get(&mover, set.picture(fit).assignments[man], ply.to.into());
                if !wastes.affordable(slack).contains(ply.to) && !castles {
                    continue;
                }
                match wastes.of(ply.to).filter(|_| !castles) {
                    Some(waste) => Some(slack - waste),
                    None => slack_after(distances, guide, fit, step),
                }
            } else {
                slack.checked_sub(1).filter(|_| !(fit.still.has(man) | castles))
            };
            let Some(slack) = slack else { continue };
            if victim.is_none_or(|victim| may_fall(distances, guide, fit, step, victim)) {
                let mut fit = *fit;
                fit.slack[us] = slack;
                kept.push(fit);
            }
        }
    }
}

/// The slack after a ply of a man who has an assignment. It can grow, since a weak bound can fall by more than one.
#[inline(never)]
fn slack_after(distances: &Distances, guide: &Guide, fit: &Fit, step: &TrailStep) -> Option<Steps> {
    let assignment = guide.set.assignment(guide.set.picture(fit), step.man);
    let [before, after] = [guide.trail.history(step.man), guide.trail.history_after(step)]
        .map(|done| assignment.need(distances, step.us, &done));
    (fit.slack[step.us] + before).checked_sub(after + 1)
}

/// Whether the picture allows this capture.
#[inline]
fn may_fall(distances: &Distances, guide: &Guide, fit: &Fit, step: &TrailStep, victim: ManId) -> bool {
    if !(fit.busy | fit.still).has(victim) {
        return true;
    }
    let picture = guide.set.picture(fit);
    let assignment = |man| guide.set.assignment(picture, man);
    let is_claimed = (picture.gone - picture.unplaced_victims).has(victim);
    !picture.survivors.has(victim)
        && (!is_claimed || assignment(step.man).stops.contains(step.ply.to))
        && assignment(victim).need(distances, !step.us, &guide.trail.history(victim)) == 0
}
