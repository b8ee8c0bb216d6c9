//! Carrying pictures along a line of play, and dropping those that no longer fit.
//!
//! A picture fits while each colour's plies left cover the sum of its men's needs. A ply moves one man,
//! and each need is a lower bound on one man's own plies, so a solution that fits a picture at the start
//! fits it after every ply. Nothing else here drops a picture but a ply that contradicts one of its
//! facts; `capture_bound` has a further bound for stalemates, and `rounds` one for men that move in rounds.

use super::assignment::ManHistory;
use super::distances::{Distances, FAR, Spot, Steps};
use super::piece_list::{ByMan, Man, ManSet};
use super::set::{AssignmentId, Picture, PictureSet};
use crate::board::{Bitboard, ByColor, Color, Plies, Ply, PlyKind, Position, Role, Square, castling_rook};
use crate::rules::Schedule;

/// A picture that still fits. It repeats what most plies are judged by, to spare a look at the picture.
#[derive(Clone, Copy)]
pub struct Fit {
    picture: u32,
    busy: ManSet,
    still: ManSet,
    pub(super) slack: ByColor<Steps>,
}

impl PictureSet {
    #[inline]
    pub(super) fn picture(&self, fit: &Fit) -> &Picture {
        &self.pictures[fit.picture as usize]
    }

    /// The pictures that fit a play of `length` plies, when they were drawn for one of `drawn`.
    pub fn fits_shorter(&self, schedule: &Schedule, drawn: Plies, length: Plies) -> Vec<Fit> {
        let fewer = |color| (schedule.budget(color, drawn).0 - schedule.budget(color, length).0) as Steps;
        self.fits(ByColor::new_with(fewer))
    }

    /// The pictures that fit when each colour has `fewer` plies than they were drawn for.
    pub fn fits(&self, fewer: ByColor<Steps>) -> Vec<Fit> {
        let fit = |(picture, drawn): (u32, &Picture)| {
            let slack = ByColor {
                white: drawn.slack.white.checked_sub(fewer.white)?,
                black: drawn.slack.black.checked_sub(fewer.black)?,
            };
            Some(Fit { picture, busy: drawn.busy, still: drawn.still, slack })
        };
        (0..).zip(&self.pictures).filter_map(fit).collect()
    }
}

/// What the men have done since the pictures were drawn.
#[derive(Clone)]
pub struct Trail {
    occupants: [Man; 64],
    history: ByMan<ManHistory>,
    alive: ManSet,
    fresh: bool,
}

impl Trail {
    pub fn new(set: &PictureSet) -> Trail {
        let pieces = &set.pieces;
        let mut history = ByMan::all(ManHistory::at_home(Spot::new(Role::King, Square::A1)));
        pieces.everyone().for_each(|man| history[man] = ManHistory::at_home(pieces.homes[man]));
        Trail { occupants: pieces.residents, history, alive: pieces.everyone(), fresh: true }
    }

    #[inline]
    pub(super) fn alive(&self) -> ManSet {
        self.alive
    }

    #[inline]
    pub(super) fn history(&self, man: Man) -> &ManHistory {
        &self.history[man]
    }

    #[inline]
    fn occupant(&self, square: Square) -> Man {
        self.occupants[square as usize]
    }

    /// What a ply of `us` does to the men.
    #[inline]
    pub fn step(&self, position: &Position, us: Color, ply: Ply) -> TrailStep {
        let man = self.occupant(ply.from);
        let victim = position
            .men()
            .side(!us)
            .contains(ply.victim_square())
            .then(|| self.occupant(ply.victim_square()));
        let mut after = self.history[man];
        after.spot = Spot::new(ply.becomes, ply.to);
        after.plies += 1;
        if victim.is_some() {
            after.took.add(ply.to);
        }
        if ply.kind == PlyKind::Castling {
            after.castled = Some(ply.to);
        }
        TrailStep { us, ply, man, after, victim }
    }

    #[inline]
    pub fn after(&self, step: &TrailStep) -> Trail {
        let mut next = self.clone();
        next.fresh = false;
        next.occupants[step.ply.to as usize] = step.man;
        next.history[step.man] = step.after;
        if let Some(victim) = step.victim {
            next.alive.remove(victim);
        }
        if step.ply.kind == PlyKind::Castling {
            let (from, to) = castling_rook(step.ply.to);
            let rook = self.occupant(from);
            next.occupants[to as usize] = rook;
            next.history[rook].spot.square = to;
            next.history[rook].castled = Some(to);
        }
        next
    }
}

/// One ply, in terms of the men.
pub struct TrailStep {
    us: Color,
    ply: Ply,
    man: Man,
    after: ManHistory,
    victim: Option<Man>,
}

/// The pictures that fit a line of play.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub set: &'a PictureSet,
    pub trail: &'a Trail,
    pub fits: &'a [Fit],
}

impl Guide<'_> {
    /// Whether the pictures speak for lines that go on with this ply. They know nothing of a double
    /// step made before they were drawn.
    #[inline]
    pub fn covers(&self, ply: Ply) -> bool {
        !(ply.kind == PlyKind::EnPassant && self.trail.fresh)
    }

    /// The pictures that still fit when `us` leaves out a ply.
    pub fn fits_after_skip(&self, us: Color) -> Vec<Fit> {
        let mut fits = Vec::from_iter(self.fits.iter().copied().filter(|fit| fit.slack[us] > 0));
        fits.iter_mut().for_each(|fit| fit.slack[us] -= 1);
        fits
    }
}

/// The targets worth generating for each man.
pub struct Wanted<'a> {
    trail: &'a Trail,
    targets: ByMan<Bitboard>,
    anywhere: ManSet,
}

impl Wanted<'_> {
    #[inline]
    pub fn targets(&self, from: Square) -> Bitboard {
        let man = self.trail.occupant(from);
        if self.anywhere.has(man) { Bitboard::FULL } else { self.targets[man] }
    }
}

/// One thread's notes on assignments, so that each is worked out once for a whole list of fits.
#[derive(Default)]
pub struct Filter {
    /// For each assignment, the pass that made the note, and the note in the low byte.
    notes: Vec<u64>,
    pass: u64,
}

impl Filter {
    #[inline]
    fn begin(&mut self, set: &PictureSet) {
        if self.notes.len() < set.assignments.len() {
            self.notes.resize(set.assignments.len(), 0);
        }
        self.pass += 256;
    }

    #[inline]
    fn note(&self, assignment: AssignmentId) -> Option<u8> {
        u8::try_from(self.notes[usize::from(assignment)] ^ self.pass).ok()
    }

    #[inline]
    fn write(&mut self, assignment: AssignmentId, note: u8) -> u8 {
        self.notes[usize::from(assignment)] = self.pass | u64::from(note);
        note
    }

    /// The targets of every plain ply of `us` after which some picture fits, and perhaps others.
    #[inline]
    pub fn wanted<'a>(&mut self, distances: &Distances, guide: &Guide<'a>, us: Color) -> Wanted<'a> {
        let Guide { set, trail, fits } = *guide;
        let ours = set.pieces.sides[us] & trail.alive;
        let mut wanted = Wanted { trail, targets: ByMan::default(), anywhere: ManSet::default() };
        self.begin(set);
        for fit in fits {
            let slack = fit.slack[us];
            if slack > 0 {
                wanted.anywhere = wanted.anywhere | (ours - fit.busy - fit.still);
                if wanted.anywhere == ours {
                    break;
                }
            }
            for man in (ours & fit.busy) - wanted.anywhere {
                let id = set.picture(fit).assignments[man];
                if self.note(id).is_none_or(|seen| seen < slack) {
                    self.write(id, slack);
                    let (assignment, done) = (&set.assignments[usize::from(id)].1, &trail.history[man]);
                    if let Some(allowance) = (assignment.need(distances, us, done) + slack).checked_sub(1) {
                        wanted.targets[man] |= assignment.nearer(done, allowance);
                    }
                }
            }
        }
        wanted
    }

    /// Hands `keep` the pictures that fit after the step, until it returns false.
    #[inline(always)]
    pub fn retain(
        &mut self,
        distances: &Distances,
        guide: &Guide,
        step: &TrailStep,
        mut keep: impl FnMut(Fit) -> bool,
    ) {
        let Guide { set, trail, fits } = *guide;
        let TrailStep { us, man, .. } = *step;
        let castles = step.ply.kind == PlyKind::Castling;
        self.begin(set);
        for fit in fits {
            // What the ply wastes is one, less what it takes off the man's need. The notes hold that
            // plus `BIAS`, since a weak bound can fall by more than one.
            const BIAS: u8 = FAR;
            let waste = if fit.busy.has(man) {
                let id = set.picture(fit).assignments[man];
                self.note(id).unwrap_or_else(|| {
                    let assignment = &set.assignments[usize::from(id)].1;
                    let (before, after) = (
                        assignment.need(distances, us, &trail.history[man]),
                        assignment.need(distances, us, &step.after),
                    );
                    self.write(id, BIAS + 1 + after - before)
                })
            } else if fit.still.has(man) || castles {
                continue;
            } else {
                BIAS + 1
            };
            let Some(slack) = (fit.slack[us] + BIAS).checked_sub(waste) else { continue };
            if step.victim.is_some_and(|victim| !may_fall(distances, guide, fit, step, victim)) {
                continue;
            }
            let mut fit = *fit;
            fit.slack[us] = slack;
            if !keep(fit) {
                return;
            }
        }
    }
}

/// Whether the picture allows this capture.
#[inline]
fn may_fall(distances: &Distances, guide: &Guide, fit: &Fit, step: &TrailStep, victim: Man) -> bool {
    if !(fit.busy | fit.still).has(victim) {
        return true;
    }
    let picture = guide.set.picture(fit);
    let assignment = |man| guide.set.assignment(picture, man);
    let is_claimed = (picture.gone - picture.unplaced_victims).has(victim);
    !picture.survivors.has(victim)
        && (!is_claimed || assignment(step.man).stops.contains(step.ply.to))
        && assignment(victim).need(distances, !step.us, &guide.trail.history[victim]) == 0
}
