//! Carrying pictures along a line of play, and dropping those that no longer fit.
//!
//! A picture fits while each colour's plies left cover the sum of its men's needs. A ply moves one man,
//! and each need is a lower bound on one man's own plies, so a solution that fits a picture at the start
//! fits it after every ply. Nothing else here drops a picture but a ply that contradicts one of its
//! facts; `doom` has a further bound for stalemates, and `rounds` one for men that move in rounds.

use super::atlas::{Atlas, FAR, Spot, Steps};
use super::gallery::{Gallery, Picture, TaskId};
use super::roster::{ByMan, Cast, Man};
use super::task::Progress;
use crate::board::{Bitboard, ByColor, Color, Kind, Plies, Ply, Position, Role, Square, castling_rook};
use crate::rules::Schedule;

/// A picture that still fits. It repeats what most plies are judged by, to spare a look at the picture.
#[derive(Clone, Copy)]
pub struct Fit {
    picture: u32,
    busy: Cast,
    still: Cast,
    pub(super) slack: ByColor<Steps>,
}

impl Gallery {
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
    progress: ByMan<Progress>,
    alive: Cast,
    fresh: bool,
}

impl Trail {
    pub fn new(gallery: &Gallery) -> Trail {
        let roster = &gallery.roster;
        let mut progress = ByMan::all(Progress::at_home(Spot::new(Role::King, Square::A1)));
        roster.everyone().for_each(|man| progress[man] = Progress::at_home(roster.homes[man]));
        Trail { occupants: roster.residents, progress, alive: roster.everyone(), fresh: true }
    }

    #[inline]
    pub(super) fn alive(&self) -> Cast {
        self.alive
    }

    #[inline]
    pub(super) fn progress(&self, man: Man) -> &Progress {
        &self.progress[man]
    }

    #[inline]
    fn occupant(&self, square: Square) -> Man {
        self.occupants[square as usize]
    }

    /// What a ply of `us` does to the men.
    #[inline]
    pub fn step(&self, position: &Position, us: Color, ply: Ply) -> Step {
        let man = self.occupant(ply.from);
        let victim = position
            .men()
            .side(!us)
            .contains(ply.victim_square())
            .then(|| self.occupant(ply.victim_square()));
        let mut after = self.progress[man];
        after.spot = Spot::new(ply.becomes, ply.to);
        after.plies += 1;
        if victim.is_some() {
            after.took.add(ply.to);
        }
        if ply.kind == Kind::Castling {
            after.castled = Some(ply.to);
        }
        Step { us, ply, man, after, victim }
    }

    #[inline]
    pub fn after(&self, step: &Step) -> Trail {
        let mut next = self.clone();
        next.fresh = false;
        next.occupants[step.ply.to as usize] = step.man;
        next.progress[step.man] = step.after;
        if let Some(victim) = step.victim {
            next.alive.remove(victim);
        }
        if step.ply.kind == Kind::Castling {
            let (from, to) = castling_rook(step.ply.to);
            let rook = self.occupant(from);
            next.occupants[to as usize] = rook;
            next.progress[rook].spot.square = to;
            next.progress[rook].castled = Some(to);
        }
        next
    }
}

/// One ply, in terms of the men.
pub struct Step {
    us: Color,
    ply: Ply,
    man: Man,
    after: Progress,
    victim: Option<Man>,
}

/// The pictures that fit a line of play.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub gallery: &'a Gallery,
    pub trail: &'a Trail,
    pub fits: &'a [Fit],
}

impl Guide<'_> {
    /// Whether the pictures speak for lines that go on with this ply. They know nothing of a double
    /// step made before they were drawn.
    #[inline]
    pub fn covers(&self, ply: Ply) -> bool {
        !(ply.kind == Kind::EnPassant && self.trail.fresh)
    }
}

/// The targets worth generating for each man.
pub struct Wanted<'a> {
    trail: &'a Trail,
    targets: ByMan<Bitboard>,
    anywhere: Cast,
}

impl Wanted<'_> {
    #[inline]
    pub fn targets(&self, from: Square) -> Bitboard {
        let man = self.trail.occupant(from);
        if self.anywhere.has(man) { Bitboard::FULL } else { self.targets[man] }
    }
}

/// One thread's notes on tasks, so that each is worked out once for a whole list of fits.
#[derive(Default)]
pub struct Sieve {
    /// For each task, the pass that made the note, and the note in the low byte.
    notes: Vec<u64>,
    pass: u64,
}

impl Sieve {
    #[inline]
    fn begin(&mut self, gallery: &Gallery) {
        if self.notes.len() < gallery.tasks.len() {
            self.notes.resize(gallery.tasks.len(), 0);
        }
        self.pass += 256;
    }

    #[inline]
    fn note(&self, task: TaskId) -> Option<u8> {
        u8::try_from(self.notes[usize::from(task)] ^ self.pass).ok()
    }

    #[inline]
    fn write(&mut self, task: TaskId, note: u8) -> u8 {
        self.notes[usize::from(task)] = self.pass | u64::from(note);
        note
    }

    /// The targets of every plain ply of `us` after which some picture fits, and perhaps others.
    #[inline]
    pub fn wanted<'a>(&mut self, atlas: &Atlas, guide: &Guide<'a>, us: Color) -> Wanted<'a> {
        let Guide { gallery, trail, fits } = *guide;
        let ours = gallery.roster.sides[us] & trail.alive;
        let mut wanted = Wanted { trail, targets: ByMan::default(), anywhere: Cast::default() };
        self.begin(gallery);
        for fit in fits {
            let slack = fit.slack[us];
            if slack > 0 {
                wanted.anywhere = wanted.anywhere | (ours - fit.busy - fit.still);
                if wanted.anywhere == ours {
                    break;
                }
            }
            for man in (ours & fit.busy) - wanted.anywhere {
                let id = gallery.picture(fit).tasks[man];
                if self.note(id).is_none_or(|seen| seen < slack) {
                    self.write(id, slack);
                    let (task, done) = (&gallery.tasks[usize::from(id)].1, &trail.progress[man]);
                    if let Some(allowance) = (task.need(atlas, us, done) + slack).checked_sub(1) {
                        wanted.targets[man] |= task.nearer(done, allowance);
                    }
                }
            }
        }
        wanted
    }

    /// Hands `keep` the pictures that fit after the step, until it returns false.
    #[inline(always)]
    pub fn sift(&mut self, atlas: &Atlas, guide: &Guide, step: &Step, mut keep: impl FnMut(Fit) -> bool) {
        let Guide { gallery, trail, fits } = *guide;
        let Step { us, man, .. } = *step;
        let castles = step.ply.kind == Kind::Castling;
        self.begin(gallery);
        for fit in fits {
            // What the ply wastes is one, less what it takes off the man's need. The notes hold that
            // plus `BIAS`, since a weak bound can fall by more than one.
            const BIAS: u8 = FAR;
            let waste = if fit.busy.has(man) {
                let id = gallery.picture(fit).tasks[man];
                self.note(id).unwrap_or_else(|| {
                    let task = &gallery.tasks[usize::from(id)].1;
                    let (before, after) =
                        (task.need(atlas, us, &trail.progress[man]), task.need(atlas, us, &step.after));
                    self.write(id, BIAS + 1 + after - before)
                })
            } else if fit.still.has(man) || castles {
                continue;
            } else {
                BIAS + 1
            };
            let Some(slack) = (fit.slack[us] + BIAS).checked_sub(waste) else { continue };
            if step.victim.is_some_and(|victim| !may_fall(atlas, guide, fit, step, victim)) {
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
fn may_fall(atlas: &Atlas, guide: &Guide, fit: &Fit, step: &Step, victim: Man) -> bool {
    if !(fit.busy | fit.still).has(victim) {
        return true;
    }
    let picture = guide.gallery.picture(fit);
    let task = |man| guide.gallery.task(picture, man);
    let is_claimed = (picture.gone - picture.doomed).has(victim);
    !picture.survivors.has(victim)
        && (!is_claimed || task(step.man).stops.contains(step.ply.to))
        && task(victim).need(atlas, !step.us, &guide.trail.progress[victim]) == 0
}
