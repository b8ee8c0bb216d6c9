//! One drawing: what its threads share, and when it is given up.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::finish::Finishes;
use super::forcing::is_plain_selfmate;
use crate::board::{ByColor, Color, Men, Plies, Position, Role, Square};
use crate::rules::{Goal, Kings, Laws, Order, Schedule};
use crate::search::pictures::distances::{Distances, FAR, Steps};
use crate::search::pictures::filter::Fit;
use crate::search::pictures::filter::rounds::Round;
use crate::search::pictures::piece_list::{MAX_MEN, ManSet, PieceList};
use crate::search::pictures::set::{Picture, PictureSet};
use crate::search::{Control, Cuts};

/// The longest play for which pictures are drawn. It keeps every budget below `FAR`.
const LONGEST: Plies = Plies(100);

const _: () = assert!(LONGEST.0 < FAR as u16);

/// A drawing is given up after this many partial pictures, which take about two minutes. The search then plays a ply
/// and draws again, where there are fewer.
const PATIENCE: u64 = 200_000_000;

/// This much of a set comes out of its thread's own allowance. Small drawings therefore never fail, and a search that
/// is short of memory draws deeper instead of going without.
const FREE_BYTES: usize = 128 << 10;

/// The plays for which the pictures are argued. Every field and variant is named, so that a new one does not compile
/// until it is either argued for or turned away here.
fn is_argued(schedule: &Schedule) -> bool {
    // A forced answer is one of the answers that reach the goal, and rounds, like the lack of castling, double
    // steps or en passant, only take plies away. So do the reflex duty, an early end and the reciprocal goal.
    let Schedule {
        order,
        attacker: _,
        goal,
        forced_answer: _,
        reflex: _,
        early_end: _,
        reciprocal: _,
        laws,
        shortest: _,
        longest: _,
    } = *schedule;
    let Laws { kings, castling: _, double_step: _, passing: _, quiet, rounds: _ } = laws;
    let is_order = match order {
        Order::Series => true,
        // The reasons take a parry that is forbidden as a check to be by a man who has never moved.
        Order::Alternate | Order::Answered => !quiet,
        // What holds when the colours alternate rests on the budgets alone, and a place that is left out only wastes one.
        Order::Compound(_) => !quiet,
    };
    let is_goal = match goal {
        Goal::Mate => true,
        Goal::Stalemate => !quiet,
        Goal::Sweep | Goal::Stuck => false,
        // The first two are drawn as stalemates: see `Schedule::as_stalemate`.
        Goal::DoubleStalemate
        | Goal::SelfStalemate
        | Goal::Check
        | Goal::Capture
        | Goal::Target(_)
        | Goal::Castling
        | Goal::EnPassant
        | Goal::Any => false,
    };
    kings == Kings::Royal && is_order && is_goal
}

/// The squares of each white pawn and a black pawn that faces him on his file.
fn facing_pawns(men: &Men) -> Vec<(Square, Square)> {
    let facing = |white: Square| {
        let on_file = men.of(Color::Black, Role::Pawn) & white.file();
        on_file.into_iter().find(|&black| black > white).map(|black| (white, black))
    };
    men.of(Color::White, Role::Pawn).into_iter().filter_map(facing).collect()
}

/// Is called with the set after each new picture, and says whether the drawing may end there.
pub type PictureProbe<'a> = dyn Fn(&PictureSet) -> bool + Sync + 'a;

/// The terms of one drawing.
pub struct Drawing<'a> {
    pub(in crate::search::pictures) position: &'a Position,
    pub(in crate::search::pictures) schedule: &'a Schedule,
    pub(in crate::search::pictures) distances: &'a Distances,
    pub(in crate::search::pictures) cuts: Cuts,
    /// The pictures say why the attacker has to mate.
    pub(in crate::search::pictures) is_forced: bool,
    /// It is a series helpstalemate, which is drawn by a [plan](super::plan).
    pub(in crate::search::pictures) is_blockade: bool,
    pub(in crate::search::pictures) finishes: Finishes,
    pub(in crate::search::pictures) pieces: PieceList,
    /// The pawns that might both advance, and run into each other.
    pub(in crate::search::pictures) facing_pawns: Vec<(Square, Square)>,
    pub(in crate::search::pictures) budget: ByColor<Steps>,
    /// The men that have yet to move in this round, and the most plies that can follow it. Without rounds those are
    /// more than any play has.
    pub(in crate::search::pictures) unmoved: ManSet,
    pub(in crate::search::pictures) later: Steps,
    probe: Option<&'a PictureProbe<'a>>,
    control: &'a Control<'a>,
    refinements: AtomicU64,
    patience: u64,
    given_up: AtomicBool,
}

impl<'a> Drawing<'a> {
    /// Whether there can be pictures: they need a play that is argued for, a king, and few enough men and plies.
    pub fn applies(position: &Position, left: Plies, schedule: &Schedule) -> bool {
        is_argued(schedule)
            && left <= LONGEST
            && position.men().occupied().count() <= MAX_MEN
            && position.men().king(!schedule.attacker).is_some()
    }

    /// `None` unless pictures [apply](Drawing::applies).
    pub fn new(
        position: &'a Position,
        left: Plies,
        schedule: &'a Schedule,
        distances: &'a Distances,
        control: &'a Control<'a>,
    ) -> Option<Drawing<'a>> {
        let men = position.men();
        let pieces = Drawing::applies(position, left, schedule).then(|| PieceList::new(men))?;
        let round = (schedule.laws.rounds && control.cuts.rounds).then(|| {
            Round::of_men(position, |square| pieces.resident(square), schedule.attacker, &schedule.laws, left)
        });
        let (unmoved, later) = round.map_or((ManSet::default(), FAR), |round| (round.unmoved, round.later));
        Some(Drawing {
            position,
            schedule,
            distances,
            cuts: control.cuts,
            is_forced: control.cuts.compulsion && is_plain_selfmate(schedule),
            is_blockade: control.cuts.blockade
                && (schedule.goal, schedule.order) == (Goal::Stalemate, Order::Answered),
            finishes: Finishes::all(men),
            pieces,
            unmoved,
            later,
            facing_pawns: if control.cuts.facing_pawns && schedule.order == Order::Alternate {
                facing_pawns(men)
            } else {
                Vec::new()
            },
            budget: ByColor::new_with(|color| schedule.budget(color, left).0 as Steps),
            probe: None,
            control,
            refinements: AtomicU64::new(0),
            patience: PATIENCE,
            given_up: AtomicBool::new(false),
        })
    }

    /// Limits the drawing to some finishes, and gives it up after `patience` partial pictures.
    pub fn within(self, finishes: Finishes, patience: u64) -> Drawing<'a> {
        Drawing { finishes, patience: patience.min(PATIENCE), ..self }
    }

    pub fn probed_by(self, probe: Option<&'a PictureProbe<'a>>) -> Drawing<'a> {
        Drawing { probe, ..self }
    }

    /// Probes the newest picture, and says whether to go on.
    pub(in crate::search::pictures) fn probe_newest(&self, set: &PictureSet) -> bool {
        let is_enough = self.probe.is_some_and(|probe| !set.overflowed && probe(set));
        if is_enough {
            self.given_up.store(true, Relaxed);
        }
        !is_enough
    }

    pub(in crate::search::pictures) fn is_given_up(&self) -> bool {
        self.given_up.load(Relaxed)
    }

    /// Counts a thread's latest work, and returns whether it may go on.
    pub(in crate::search::pictures) fn report(&self, refinements: u32, set: &mut PictureSet) -> bool {
        let refinements = u64::from(refinements);
        let patient = self.refinements.fetch_add(refinements, Relaxed) + refinements <= self.patience;
        if !(self.control.tick(refinements).is_ok() && patient && !set.overflowed && self.pay_for(set)) {
            self.given_up.store(true, Relaxed);
        }
        !self.given_up.load(Relaxed)
    }

    /// Claims memory for a vector of pictures that doubles, and for the search's lists of fits.
    fn pay_for(&self, set: &mut PictureSet) -> bool {
        let each = 2 * size_of::<Picture>() + 8 * size_of::<Fit>();
        let due = (set.pictures.len() * each + set.assignments.len() * 160).saturating_sub(FREE_BYTES);
        if due <= set.claimed {
            return true;
        }
        let more = due - set.claimed + due / 8;
        set.claimed += more;
        self.control.memory.claim(more).map(|claim| set.claims.push(claim)).is_some()
    }
}
