//! The drawing of pictures: the loop that refines a partial picture, and the branchings that all reasons share.
//!
//! One invariant carries the proof. Take any solution of which a partial picture's facts are all true. Then they
//! are all true in at least one of its branches too, because each branching lists every possibility,
//! and drops a branch only when a lower bound on its plies exceeds the budget. So the solution fits a
//! picture that is kept.
//!
//! Drawing ends, because each branch adds a fact. One that only empties a line evicts an open man from
//! it, or its reason would not have been found; one that only checks a route bars a square or leaves a
//! route fewer to check.
//!
//! Drawing uses the budgets only as upper bounds, and never asks who starts. So the pictures of one
//! length serve every shorter length too.

use std::sync::Mutex;

use super::drawing::Drawing;
use super::finish::MateKind;
use super::flight_cover::FlightCover;
use super::partial::PartialPicture;
use super::plan::SquarePlan;
use super::reach::ReachTable;
use crate::board::{Bitboard, Color, Role, Square, attacks};
use crate::rules::{Goal, Order};
use crate::search::parallel;
use crate::search::parallel::Queue;
use crate::search::pictures::assignment::{Assignment, End, Finale, ManHistory};
use crate::search::pictures::distances::{Distances, Spot, Steps, round_trip};
use crate::search::pictures::piece_list::{ManId, ManSet, PieceList};
use crate::search::pictures::set::PictureSet;

/// Draws every picture. `None` if patience, memory or time ran out first.
pub fn draw(drawing: &Drawing, threads: usize) -> Option<PictureSet> {
    let all = Mutex::new(None::<PictureSet>);
    parallel::share(threads, usize::MAX, |queue| {
        let mut refiner = Refiner::new(drawing, threads, queue);
        refiner.draw();
        // It has passed every item, so each has been taken.
        queue.close();
        match &mut *all.lock().expect("no holder panics") {
            Some(all) => all.absorb(refiner.set),
            none => *none = Some(refiner.set),
        }
    });
    let all = all.into_inner().expect("no holder panics");
    all.filter(|all| !drawing.is_given_up() && !all.overflowed).map(PictureSet::finish)
}

/// One thread's share of a drawing.
pub struct Refiner<'a> {
    pub drawing: &'a Drawing<'a>,
    pub pieces: &'a PieceList,
    pub distances: &'a Distances,
    pub attacker: Color,
    pub defender: Color,
    /// The defender's king's final square in the partial pictures now being drawn.
    pub king: Square,
    /// Their mate, and the squares that are taken to be [changed](crate::search::pictures::Finish::changed).
    pub mate: MateKind,
    pub changed: Bitboard,
    /// What they say of the final position beyond their own men. It is empty but in a series helpstalemate.
    pub plan: SquarePlan,
    pub cover: FlightCover,
    pub reach: ReachTable,
    pub set: PictureSet,
    /// How many refinements deep the partial picture in hand is, and the depth at which partial pictures are shared out.
    depth: u32,
    sharing_depth: u32,
    /// The partial pictures of that depth passed so far, and the number of the next that is this thread's.
    passed: usize,
    ticket: usize,
    queue: &'a Queue,
    /// Partial pictures refined since the drawing was last told.
    refinements: u32,
    /// The drawing has been given up.
    halted: bool,
}

/// How often a thread reports to the drawing.
const REFINEMENTS_PER_REPORT: u32 = 256;

impl<'a> Refiner<'a> {
    fn new(drawing: &'a Drawing<'a>, threads: usize, mut queue: &'a Queue) -> Refiner<'a> {
        // Deeper partial pictures are more and smaller. A stalemate has no checker, so its first ones are few.
        let sharing_depth =
            threads.ilog2() / 2 + if drawing.schedule.goal == Goal::Stalemate { 6 } else { 0 };
        Refiner {
            drawing,
            pieces: &drawing.pieces,
            distances: drawing.distances,
            attacker: drawing.schedule.attacker,
            defender: !drawing.schedule.attacker,
            king: Square::A1,
            mate: MateKind::default(),
            changed: Bitboard::EMPTY,
            plan: SquarePlan::default(),
            cover: FlightCover::new(drawing.budget),
            reach: ReachTable::new(drawing.budget),
            set: PictureSet::new(drawing.pieces.clone()),
            depth: 0,
            sharing_depth,
            passed: 0,
            ticket: queue.next().unwrap_or(usize::MAX),
            queue,
            refinements: 0,
            halted: false,
        }
    }

    /// Every thread passes the same partial pictures in the same order, down to the sharing depth. This gives
    /// each partial picture of that depth to one of them. A picture finished above it is drawn by all.
    fn is_mine(&mut self) -> bool {
        if self.passed > self.ticket {
            self.ticket = self.queue.next().unwrap_or(usize::MAX);
        }
        self.passed += 1;
        self.passed - 1 == self.ticket
    }

    pub fn report(&mut self) {
        self.halted |= !self.drawing.report(std::mem::take(&mut self.refinements), &mut self.set);
    }

    /// Keeps pictures that between them fit every solution that the partial picture fits.
    pub fn refine(&mut self, partial: &mut PartialPicture) {
        if self.depth == 0 {
            self.mate = MateKind::new(&partial.board, self.king, partial.checkers);
            if !self.drawing.finishes.has_mate(self.mate) {
                return;
            }
        }
        if self.depth == self.sharing_depth && !self.is_mine() {
            return;
        }
        self.refinements += 1;
        self.set.count_refinement(self.mate);
        if self.refinements >= REFINEMENTS_PER_REPORT {
            self.report();
        }
        if !self.halted && self.may_cover(partial) {
            self.depth += 1;
            self.find_reason(partial);
            self.depth -= 1;
        }
    }

    /// Finds one reason why the partial picture is no solution yet, and branches on the ways to remove it. The evicted
    /// men come first, since the other reasons take every man's history as open or chosen. After that any order is
    /// sound, and this one is the quickest. Checking routes before flights saves 15% of the partial pictures in P.O.C.
    /// series, and 37% in series mates. In a stalemate, checking them after the mobile men saves 15% of the time.
    pub fn find_reason(&mut self, partial: &mut PartialPicture) {
        if self.drawing.is_blockade && self.blockade_reason(partial) {
            return;
        }
        if let Some(man) = partial.evicted.first() {
            return self.decide(partial, man);
        }
        if self.pawns_collide(partial) {
            return;
        }
        let branched = match self.drawing.schedule.goal {
            Goal::Mate => {
                let is_forced = self.drawing.is_forced;
                self.stray_check(partial)
                    || self.parry(partial)
                    || is_forced && (self.unknown_compulsion(partial) || self.harmless_step(partial))
                    || self.unchecked_route(partial, partial.placed)
                    || self.flight(partial)
                    || is_forced && self.harmless_king_step(partial)
            }
            Goal::Stalemate => {
                self.stray_check(partial)
                    || self.mobile_man(partial, partial.fixed)
                    || self.mobile_man(partial, partial.open_homes)
                    || self.unchecked_route(partial, partial.placed)
                    || self.flight(partial)
                    || self.missing_man(partial)
            }
            _ => unreachable!("no drawing is made for this goal"),
        };
        if !(branched
            || self.self_check(partial)
            || self.unchecked_route(partial, self.pieces.everyone())
            || self.other_finish(partial))
        {
            self.set.add(partial);
            self.halted = self.halted || !self.drawing.probe_newest(&self.set);
        }
    }

    /// The most plies that the man can make.
    #[inline]
    pub fn allowance(&self, partial: &PartialPicture, man: ManId) -> Steps {
        let plies = partial.assignments[man].plies;
        let in_rounds = plies.max(self.drawing.unmoved.has(man).into()) + partial.later;
        in_rounds.min(plies + partial.slack[self.pieces.color(man)])
    }

    /// Raises the man's plies to a number that is within his allowance.
    #[inline]
    pub fn spend(&self, partial: &mut PartialPicture, man: ManId, plies: Steps) {
        let (before, now) = (partial.assignments[man].plies, self.drawing.unmoved.has(man).into());
        partial.later -= plies.max(now) - before.max(now);
        partial.slack[self.pieces.color(man)] -= plies - before;
        partial.assignments[man].plies = plies;
    }

    /// The squares that the man might get to in `role`, after all his stops.
    #[inline]
    fn range(&self, partial: &PartialPicture, man: ManId, role: Role) -> Bitboard {
        let (assignment, color, plies) =
            (&partial.assignments[man], self.pieces.color(man), self.allowance(partial, man));
        let mut squares = self.reach.within(man, Some(role), plies);
        if assignment.stops.any() {
            let start = assignment.start(self.pieces.homes[man]).0;
            for stop in assignment.stops {
                let mut beyond = Bitboard::EMPTY;
                for then in [Some(start.role), (role != start.role).then_some(role)].into_iter().flatten() {
                    let spot = Spot::new(then, stop);
                    if let Some(rest) = plies.checked_sub(self.distances.capture_distance(color, start, spot))
                    {
                        beyond |= self.distances.within(color, spot, Some(role), rest);
                    }
                }
                squares &= beyond;
            }
        }
        squares
    }

    /// The squares on which the man might end in `role`.
    #[inline]
    pub fn reach(&self, partial: &PartialPicture, man: ManId, role: Role) -> Bitboard {
        self.range(partial, man, role) & !(partial.fixed | partial.empty)
    }

    /// The partial picture with a new assignment for a man who moves, if his colour has the plies for it.
    #[inline]
    pub fn assign(
        &self,
        partial: &PartialPicture,
        man: ManId,
        assignment: Assignment,
    ) -> Option<PartialPicture> {
        let (assignment, mut next) = (self.priced(partial, man, assignment)?, partial.clone());
        self.give(&mut next, man, assignment);
        Some(next)
    }

    /// Goes on with that partial picture, if there is one. It spares the copy that returning one costs.
    #[inline(always)]
    pub fn with_assignment(
        &mut self,
        partial: &PartialPicture,
        man: ManId,
        assignment: Assignment,
        then: impl FnOnce(&mut Self, &mut PartialPicture),
    ) {
        if let Some(assignment) = self.priced(partial, man, assignment) {
            let next = &mut partial.clone();
            self.give(next, man, assignment);
            then(self, next);
        }
    }

    /// The assignment with the fewest plies in which a man who moves can do it, if those are within his allowance.
    #[inline(always)]
    fn priced(&self, partial: &PartialPicture, man: ManId, assignment: Assignment) -> Option<Assignment> {
        let (color, home) = (self.pieces.color(man), self.pieces.homes[man]);
        let least = match assignment.end {
            _ if assignment.castles.is_some() => 0,
            End::Stands(spot) if spot == home => round_trip(home.role),
            end => 1 + Steps::from(end == End::Falls(home.square)),
        };
        let plies = assignment.need(self.distances, color, &ManHistory::at_home(home)).max(least);
        (plies <= self.allowance(partial, man)).then_some(Assignment { plies, ..assignment })
    }

    #[inline(always)]
    fn give(&self, partial: &mut PartialPicture, man: ManId, assignment: Assignment) {
        self.spend(partial, man, assignment.plies);
        partial.assignments[man] = assignment;
        partial.lift(self.pieces, man);
        partial.unrouted.add(man);
        // The answer comes after the whole series, so the man who makes it is in the way until then.
        if self.drawing.schedule.order == Order::Answered && self.pieces.color(man) == self.attacker {
            partial.barriers[self.defender].add(self.pieces.homes[man].square);
        }
    }

    /// Branches on the histories of a free man who ends on `spot`, which is neither fixed nor empty.
    #[inline]
    pub fn put(
        &mut self,
        partial: &PartialPicture,
        man: ManId,
        spot: Spot,
        mut then: impl FnMut(&mut Self, &mut PartialPicture),
    ) {
        if partial.open.has(man) && spot == self.pieces.homes[man] {
            let mut next = partial.clone();
            next.wall(self.pieces, man);
            then(self, &mut next);
        }
        self.move_to(partial, man, spot, partial.assignments[man].finale, then);
    }

    /// The branch in which he moves, and has this part in the last ply.
    #[inline(always)]
    pub fn move_to(
        &mut self,
        partial: &PartialPicture,
        man: ManId,
        spot: Spot,
        finale: Finale,
        then: impl FnOnce(&mut Self, &mut PartialPicture),
    ) {
        let assignment = Assignment { end: End::Stands(spot), finale, ..partial.assignments[man] };
        self.with_assignment(partial, man, assignment, |refiner, next| {
            next.settle(refiner.pieces, man, spot);
            then(refiner, next);
        });
    }

    /// Branches on each free man of `men` ending on each square that `squares` gives for his role, with
    /// the line from there to `aim` empty.
    #[inline]
    pub fn put_any(
        &mut self,
        partial: &PartialPicture,
        men: ManSet,
        aim: Option<Square>,
        squares: impl Fn(Role) -> Bitboard,
    ) {
        let vacant = !(partial.fixed | partial.empty);
        let squares = [
            squares(Role::Pawn) & vacant,
            squares(Role::Knight) & vacant,
            squares(Role::Bishop) & vacant,
            squares(Role::Rook) & vacant,
            squares(Role::Queen) & vacant,
            squares(Role::King) & vacant,
        ];
        if squares.iter().all(|squares| squares.is_empty()) {
            return;
        }
        for man in partial.free(men) {
            let plies = self.allowance(partial, man);
            if !self.reach.meets(man, plies, &squares) {
                continue;
            }
            for &role in self.pieces.roles(man) {
                let squares = squares[role as usize - 1] & self.reach.within(man, Some(role), plies);
                if squares.is_empty() {
                    continue;
                }
                for square in squares & self.reach(partial, man, role) {
                    let line = aim.map_or(Bitboard::EMPTY, |aim| attacks::between(square, aim));
                    self.put(partial, man, Spot::new(role, square), |refiner, next| {
                        refiner.clear(next, line & !next.fixed)
                    });
                }
            }
        }
    }

    /// Goes on with these squares, none of them fixed, empty at the end.
    #[inline]
    pub fn clear(&mut self, partial: &mut PartialPicture, squares: Bitboard) {
        partial.clear(self.pieces, squares);
        self.refine(partial);
    }

    /// Branches on the three histories of an undecided man.
    pub fn decide(&mut self, partial: &mut PartialPicture, man: ManId) {
        self.with_assignment(partial, man, Assignment::default(), Refiner::refine);
        if !self.pieces.kings.has(man) {
            let home = self.pieces.homes[man].square;
            self.any_taker(partial, !self.pieces.color(man), home, |refiner, next| {
                refiner.fall_at_home(next, man)
            });
        }
        if partial.open.has(man) {
            partial.wall(self.pieces, man);
            self.refine(partial);
        }
    }

    /// The men of a colour that might get to a square, and perhaps others. One who owes no plies has at most the slack.
    #[inline]
    pub fn visitors(&mut self, partial: &PartialPicture, color: Color, square: Square) -> ManSet {
        let ours = self.pieces.sides[color];
        self.reach.visitors(square, partial.slack[color]) & ours | (ours - partial.open - partial.evicted)
    }

    /// Branches on each man of `color` capturing on `square`, with whatever more `fell` notes.
    #[inline]
    pub fn any_taker(
        &mut self,
        partial: &PartialPicture,
        color: Color,
        square: Square,
        fell: impl Fn(&Self, &mut PartialPicture),
    ) {
        for taker in self.visitors(partial, color, square) - partial.still {
            if self.reach.within(taker, None, self.allowance(partial, taker)).contains(square) {
                self.with_assignment(
                    partial,
                    taker,
                    partial.assignments[taker].with_stop(square),
                    |refiner, next| {
                        fell(refiner, next);
                        refiner.refine(next);
                    },
                );
            }
        }
    }

    pub fn fall_at_home(&self, partial: &mut PartialPicture, victim: ManId) {
        partial.lift(self.pieces, victim);
        partial.assignments[victim].end = End::Falls(self.pieces.homes[victim].square);
        partial.gone.add(victim);
        partial.still.add(victim);
    }

    /// The partial picture in which `victim` moves, and is taken as `end` says.
    pub fn fall_after_moving(
        &self,
        partial: &PartialPicture,
        victim: ManId,
        end: End,
    ) -> Option<PartialPicture> {
        let assignment = partial.assignments[victim];
        // He that makes the last ply is there at the end.
        if assignment.finale != Finale::Unknown {
            return None;
        }
        let mut next = self.assign(partial, victim, Assignment { end, ..assignment })?;
        next.gone.add(victim);
        Some(next)
    }
}
