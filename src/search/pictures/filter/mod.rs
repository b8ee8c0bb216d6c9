//! Carrying pictures along a line of play, and dropping those that no longer fit.
//!
//! A picture fits while each colour's plies left cover the sum of its men's needs. A ply moves one man,
//! and each need is a lower bound on one man's own plies, so a solution that fits a picture at the start
//! fits it after every ply. Nothing else here drops a picture but a ply that contradicts one of its
//! facts; `capture_bound` has a further bound for stalemates, and `rounds` one for men that move in rounds.
//! `wanted` spares the search the plies that would leave no picture, and `clearance` some more near the end.

pub mod capture_bound;
pub mod clearance;
pub mod rounds;
mod size;
pub mod trail;
mod wanted;
mod waste;

use super::distances::{Distances, Steps};
use super::filter::trail::{Trail, TrailStep};
use super::filter::waste::WasteCache;
use super::piece_list::{ManId, ManSet};
use super::set::{Picture, PictureSet};
use crate::board::{Bitboard, ByColor, Color, Plies, Ply, PlyKind, Span};
use crate::rules::Schedule;
use crate::search::runtime::Memory;

/// A picture that still fits. It repeats what most plies are judged by, to spare a look at the picture.
#[derive(Clone, Copy)]
pub struct Fit {
    picture: u32,
    busy: ManSet,
    /// The busy men that still need plies. A man who has not moved yet counts as one, and so does the finisher to the end.
    owing: ManSet,
    still: ManSet,
    slack: ByColor<Steps>,
}

impl Fit {
    /// The busy men that may move, if they are of this colour. Without slack, a man who needs no ply gets none.
    #[inline]
    fn movers(&self, color: Color) -> ManSet {
        std::hint::select_unpredictable(self.slack[color] > 0, self.busy, self.owing)
    }

    /// The other men that may, wherever they like.
    #[inline]
    fn idlers(&self, color: Color) -> ManSet {
        ManSet(if self.slack[color] > 0 { !(self.busy | self.still).0 } else { 0 })
    }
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
        Some(Fit { picture: picture as u32, busy, owing: busy, still, slack })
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

    /// Adds to `kept` the pictures that fit after the step.
    #[inline(always)]
    pub fn retain(&mut self, distances: &Distances, guide: &Guide, step: &TrailStep, kept: &mut Vec<Fit>) {
        let Guide { set, trail, fits } = *guide;
        let TrailStep { us, man, ply, victim } = *step;
        let castles = ply.kind == PlyKind::Castling;
        let mover = self.cache.mover(set, distances, us, trail.history(man));
        for fit in fits {
            let after = if fit.movers(us).has(man) {
                let wastes = self.cache.get(&mover, set.picture(fit).assignments[man], ply.to.into());
                if !wastes.affordable(fit.slack[us]).contains(ply.to) && !castles {
                    continue;
                }
                match wastes.of(ply.to).filter(|_| !castles) {
                    Some((waste, need)) => Some((fit.slack[us] - waste, need)),
                    None => slack_and_need(distances, guide, fit, step),
                }
            } else {
                (fit.idlers(us).has(man) & !castles).then(|| (fit.slack[us] - 1, 0))
            };
            let Some((slack, need)) = after else { continue };
            if victim.is_none_or(|victim| may_fall(distances, guide, fit, step, victim)) {
                let mut fit = *fit;
                fit.slack[us] = slack;
                fit.owing.set(man, need > 0);
                kept.push(fit);
            }
        }
    }
}

/// The slack after a ply of a man who has an assignment, and what he then needs. The slack can grow, since a weak bound
/// can fall by more than one.
#[inline(never)]
fn slack_and_need(
    distances: &Distances,
    guide: &Guide,
    fit: &Fit,
    step: &TrailStep,
) -> Option<(Steps, Steps)> {
    let assignment = guide.set.assignment(guide.set.picture(fit), step.man);
    let [before, after] = [guide.trail.history(step.man), guide.trail.history_after(step)]
        .map(|done| assignment.need(distances, step.us, &done));
    Some(((fit.slack[step.us] + before).checked_sub(after + 1)?, after))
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
