//! One drawing: what its artists share, and when it is given up.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::artist::Artist;
use super::atlas::{Atlas, FAR, Steps};
use super::gallery::{Gallery, Picture};
use super::pawns::facing_pawns;
use super::roster::{MAX_MEN, Roster};
use super::sieve::Fit;
use crate::board::{ByColor, Plies, Position, Square};
use crate::rules::{Order, Schedule};
use crate::search::{Control, Cuts};

/// Pictures are drawn for at most so many plies, which keeps every budget below `FAR`.
const LONGEST: Plies = Plies(100);

const _: () = assert!(LONGEST.0 < FAR as u16);

/// A drawing is given up after so many sketches. The search then draws a ply deeper, where they are fewer.
const PATIENCE: u64 = 200_000_000;

/// So much of a gallery comes out of its thread's allowance. Small drawings therefore never fail, and a
/// search that is short of memory draws deeper instead of going without.
const FREE_BYTES: usize = 128 << 10;

/// The terms of one drawing.
pub struct Studio<'a> {
    pub(super) position: &'a Position,
    pub(super) schedule: &'a Schedule,
    pub(super) atlas: &'a Atlas,
    pub(super) cuts: Cuts,
    pub(super) roster: Roster,
    /// The pawns that might both advance, and run into each other.
    pub(super) facing_pawns: Vec<(Square, Square)>,
    pub(super) budget: ByColor<Steps>,
    control: &'a Control<'a>,
    strokes: AtomicU64,
    tickets: AtomicUsize,
    given_up: AtomicBool,
}

impl<'a> Studio<'a> {
    /// `None` if pictures do not apply: with no royal king to draw them around, or too many men or plies.
    pub fn new(
        position: &'a Position,
        left: Plies,
        schedule: &'a Schedule,
        atlas: &'a Atlas,
        control: &'a Control<'a>,
    ) -> Option<Studio<'a>> {
        let men = position.men();
        let applies = schedule.laws.has_checks()
            && left <= LONGEST
            && men.occupied().count() <= MAX_MEN
            && men.king(!schedule.attacker).is_some();
        applies.then(|| Studio {
            position,
            schedule,
            atlas,
            cuts: control.cuts,
            roster: Roster::new(men),
            facing_pawns: if control.cuts.facing_pawns && schedule.order == Order::Alternate {
                facing_pawns(men)
            } else {
                Vec::new()
            },
            budget: ByColor::new_with(|color| schedule.budget(color, left).0 as Steps),
            control,
            strokes: AtomicU64::new(0),
            tickets: AtomicUsize::new(0),
            given_up: AtomicBool::new(false),
        })
    }

    /// Draws every picture, on so many threads. `None` if patience, memory or time ran out first.
    pub fn draw(&self, artists: usize) -> Option<Gallery> {
        let share = |_| {
            let mut artist = Artist::new(self, artists);
            artist.draw();
            artist.gallery
        };
        let mut gallery = if artists == 1 {
            share(0)
        } else {
            (0..artists).into_par_iter().map(share).reduce_with(|mut all, more| {
                all.absorb(more);
                all
            })?
        };
        if self.given_up.load(Relaxed) || gallery.overflowed {
            return None;
        }
        gallery.finish();
        Some(gallery)
    }

    pub(super) fn next_ticket(&self) -> usize {
        self.tickets.fetch_add(1, Relaxed)
    }

    /// Accounts for an artist's latest work, and says whether he may go on.
    pub(super) fn report(&self, strokes: u32, gallery: &mut Gallery) -> bool {
        let strokes = u64::from(strokes);
        let patient = self.strokes.fetch_add(strokes, Relaxed) + strokes <= PATIENCE;
        if !(self.control.tick(strokes).is_ok() && patient && !gallery.overflowed && self.pay_for(gallery)) {
            self.given_up.store(true, Relaxed);
        }
        !self.given_up.load(Relaxed)
    }

    /// Claims memory for a vector of pictures that doubles, and for the search's lists of fits.
    fn pay_for(&self, gallery: &mut Gallery) -> bool {
        let each = 2 * size_of::<Picture>() + 8 * size_of::<Fit>();
        let due = (gallery.pictures.len() * each + gallery.tasks.len() * 160).saturating_sub(FREE_BYTES);
        if due <= gallery.claimed {
            return true;
        }
        let more = due - gallery.claimed + due / 8;
        gallery.claimed += more;
        self.control.memory.claim(more).map(|claim| gallery.claims.push(claim)).is_some()
    }
}
