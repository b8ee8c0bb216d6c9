//! The drawing of pictures: the loop that refines a sketch, and the branchings that all reasons share.
//!
//! One invariant carries the proof. Take any solution of which a sketch's facts are all true. Then they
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

use super::atlas::{Atlas, Spot, Steps, round_trip};
use super::cover::Cover;
use super::gallery::Gallery;
use super::ranges::Ranges;
use super::roster::{Cast, Man, Roster};
use super::sketch::Sketch;
use super::studio::Studio;
use super::task::{End, Finale, Progress, Task};
use crate::board::{Bitboard, Color, Role, Square, attacks};
use crate::rules::{Goal, Order};

/// One thread's share of a drawing.
pub struct Artist<'a> {
    pub studio: &'a Studio<'a>,
    pub roster: &'a Roster,
    pub atlas: &'a Atlas,
    pub attacker: Color,
    pub defender: Color,
    /// The defender's king's final square in the sketches now being drawn.
    pub king: Square,
    pub cover: Cover,
    pub ranges: Ranges,
    pub gallery: Gallery,
    /// How many refinements deep the sketch in hand is, and the depth at which sketches are shared out.
    depth: u32,
    sharing_depth: u32,
    /// The sketches of that depth passed so far, and the number of the next that is this artist's.
    passed: usize,
    ticket: usize,
    /// Sketches refined since the studio was last told.
    strokes: u32,
    /// The drawing has been given up.
    halted: bool,
}

/// How often an artist reports to the studio.
const STROKES_PER_REPORT: u32 = 256;

impl<'a> Artist<'a> {
    pub fn new(studio: &'a Studio<'a>, artists: usize) -> Artist<'a> {
        // Deeper sketches are more and smaller. A stalemate has no checker, so its first ones are few.
        let sharing_depth = artists.ilog2() / 2 + if studio.schedule.goal == Goal::Stalemate { 6 } else { 0 };
        Artist {
            studio,
            roster: &studio.roster,
            atlas: studio.atlas,
            attacker: studio.schedule.attacker,
            defender: !studio.schedule.attacker,
            king: Square::A1,
            cover: Cover::new(studio.budget),
            ranges: Ranges::new(studio.budget),
            gallery: Gallery::new(studio.roster.clone()),
            depth: 0,
            sharing_depth,
            passed: 0,
            ticket: studio.next_ticket(),
            strokes: 0,
            halted: false,
        }
    }

    /// Every artist passes the same sketches in the same order, down to the sharing depth. This gives
    /// each sketch of that depth to one of them. A picture finished above it is drawn by all.
    fn is_mine(&mut self) -> bool {
        if self.passed > self.ticket {
            self.ticket = self.studio.next_ticket();
        }
        self.passed += 1;
        self.passed - 1 == self.ticket
    }

    pub fn report(&mut self) {
        self.halted |= !self.studio.report(std::mem::take(&mut self.strokes), &mut self.gallery);
    }

    /// Keeps pictures that between them fit every solution that the sketch fits.
    pub fn refine(&mut self, sketch: &mut Sketch) {
        if self.depth == self.sharing_depth && !self.is_mine() {
            return;
        }
        self.strokes += 1;
        if self.strokes >= STROKES_PER_REPORT {
            self.report();
        }
        if !self.halted && self.may_cover(sketch) {
            self.depth += 1;
            self.find_reason(sketch);
            self.depth -= 1;
        }
    }

    /// Finds one reason why the sketch is no solution yet, and branches on the ways to remove it.
    /// The other reasons take every man's history as open or chosen, so the evicted come first. After
    /// that any order is sound, and these draw the fewest sketches.
    pub fn find_reason(&mut self, sketch: &mut Sketch) {
        if let Some(man) = sketch.evicted.first() {
            return self.decide(sketch, man);
        }
        if self.pawns_collide(sketch) {
            return;
        }
        let branched = match self.studio.schedule.goal {
            Goal::Mate => self.stray_check(sketch) || self.parry(sketch) || self.flight(sketch),
            // Pictures are drawn for no other goal.
            _ => {
                self.unchecked_route(sketch, sketch.placed)
                    || self.stray_check(sketch)
                    || self.mobile_man(sketch, sketch.fixed)
                    || self.mobile_man(sketch, sketch.open_homes)
                    || self.flight(sketch)
                    || self.missing_man(sketch)
            }
        };
        if !(branched || self.self_check(sketch) || self.unchecked_route(sketch, self.roster.everyone())) {
            self.gallery.hang(sketch);
        }
    }

    /// The most plies that the man can make.
    #[inline]
    pub fn allowance(&self, sketch: &Sketch, man: Man) -> Steps {
        sketch.tasks[man].plies + sketch.slack[self.roster.color(man)]
    }

    /// The squares that the man might get to in `role`, after all his stops.
    #[inline]
    fn range(&self, sketch: &Sketch, man: Man, role: Role) -> Bitboard {
        let (task, color, plies) = (&sketch.tasks[man], self.roster.color(man), self.allowance(sketch, man));
        let mut squares = self.ranges.within(man, Some(role), plies);
        if task.stops.any() {
            let start = task.start(self.roster.homes[man]).0;
            for stop in task.stops {
                let mut beyond = Bitboard::EMPTY;
                for then in [Some(start.role), (role != start.role).then_some(role)].into_iter().flatten() {
                    let spot = Spot::new(then, stop);
                    if let Some(rest) = plies.checked_sub(self.atlas.capture_distance(color, start, spot)) {
                        beyond |= self.atlas.within(color, spot, Some(role), rest);
                    }
                }
                squares &= beyond;
            }
        }
        squares
    }

    /// The squares on which the man might end in `role`.
    #[inline]
    pub fn reach(&self, sketch: &Sketch, man: Man, role: Role) -> Bitboard {
        self.range(sketch, man, role) & !(sketch.fixed | sketch.empty)
    }

    /// The sketch with a new task for a man who moves, if his colour has the plies for it.
    #[inline]
    pub fn assign(&self, sketch: &Sketch, man: Man, mut task: Task) -> Option<Sketch> {
        let (color, home) = (self.roster.color(man), self.roster.homes[man]);
        task.plies = task.need(self.atlas, color, &Progress::at_home(home));
        if task.castles.is_none() {
            let returns = task.end == End::Stands(home) || task.end == End::Falls(home.square);
            task.plies = task.plies.max(if task.end == End::Stands(home) {
                round_trip(home.role)
            } else {
                1 + Steps::from(returns)
            });
        }
        let slack = self.allowance(sketch, man).checked_sub(task.plies)?;
        let mut next = sketch.clone();
        next.slack[color] = slack;
        next.tasks[man] = task;
        next.lift(self.roster, man);
        next.unrouted.add(man);
        // The answer comes after the whole series, so the man who makes it is in the way until then.
        if self.studio.schedule.order == Order::Answered && color == self.attacker {
            next.barriers[self.defender].add(home.square);
        }
        Some(next)
    }

    /// Branches on the histories of a free man who ends on `spot`, which is neither fixed nor empty.
    #[inline]
    pub fn put(
        &mut self,
        sketch: &Sketch,
        man: Man,
        spot: Spot,
        mut then: impl FnMut(&mut Self, &mut Sketch),
    ) {
        if sketch.open.has(man) && spot == self.roster.homes[man] {
            let mut next = sketch.clone();
            next.wall(self.roster, man);
            then(self, &mut next);
        }
        if let Some(next) =
            &mut self.assign(sketch, man, Task { end: End::Stands(spot), ..sketch.tasks[man] })
        {
            next.settle(self.roster, man, spot);
            then(self, next);
        }
    }

    /// Branches on each free man of `men` ending on each square that `squares` gives for his role, with
    /// the line from there to `aim` empty.
    #[inline]
    pub fn put_any(
        &mut self,
        sketch: &Sketch,
        men: Cast,
        aim: Option<Square>,
        squares: impl Fn(Role) -> Bitboard,
    ) {
        let vacant = !(sketch.fixed | sketch.empty);
        let squares = [
            squares(Role::Pawn),
            squares(Role::Knight),
            squares(Role::Bishop),
            squares(Role::Rook),
            squares(Role::Queen),
            squares(Role::King),
        ]
        .map(|squares| squares & vacant);
        if squares.iter().all(|squares| squares.is_empty()) {
            return;
        }
        for man in sketch.free(men) {
            let plies = self.allowance(sketch, man);
            if !self.ranges.meets(man, plies, &squares) {
                continue;
            }
            for &role in self.roster.roles(man) {
                let squares = squares[role as usize - 1] & self.ranges.within(man, Some(role), plies);
                if squares.is_empty() {
                    continue;
                }
                for square in squares & self.reach(sketch, man, role) {
                    let line = aim.map_or(Bitboard::EMPTY, |aim| attacks::between(square, aim));
                    self.put(sketch, man, Spot::new(role, square), |artist, next| {
                        artist.clear(next, line & !next.fixed)
                    });
                }
            }
        }
    }

    /// Goes on with these squares, none of them fixed, empty at the end.
    #[inline]
    pub fn clear(&mut self, sketch: &mut Sketch, squares: Bitboard) {
        sketch.clear(self.roster, squares);
        self.refine(sketch);
    }

    /// Branches on the three histories of an undecided man.
    pub fn decide(&mut self, sketch: &mut Sketch, man: Man) {
        if let Some(next) = &mut self.assign(sketch, man, Task::default()) {
            self.refine(next);
        }
        if !self.roster.kings.has(man) {
            let home = self.roster.homes[man].square;
            self.any_taker(sketch, !self.roster.color(man), home, |artist, next| {
                artist.fall_at_home(next, man)
            });
        }
        if sketch.open.has(man) {
            sketch.wall(self.roster, man);
            self.refine(sketch);
        }
    }

    /// Branches on each man of `color` capturing on `square`, with whatever more `fell` notes.
    #[inline]
    pub fn any_taker(
        &mut self,
        sketch: &Sketch,
        color: Color,
        square: Square,
        fell: impl Fn(&Self, &mut Sketch),
    ) {
        for taker in self.roster.sides[color] - sketch.still {
            if self.ranges.within(taker, None, self.allowance(sketch, taker)).contains(square)
                && let Some(next) = &mut self.add_stop(sketch, taker, square)
            {
                fell(self, next);
                self.refine(next);
            }
        }
    }

    /// The sketch in which `taker` captures on `square`.
    #[inline]
    pub fn add_stop(&self, sketch: &Sketch, taker: Man, square: Square) -> Option<Sketch> {
        let task = sketch.tasks[taker];
        self.assign(sketch, taker, Task { stops: task.stops.with(square), ..task })
    }

    pub fn fall_at_home(&self, sketch: &mut Sketch, victim: Man) {
        sketch.lift(self.roster, victim);
        sketch.tasks[victim].end = End::Falls(self.roster.homes[victim].square);
        sketch.gone.add(victim);
        sketch.still.add(victim);
    }

    /// The sketch in which `victim` moves, and is taken as `end` says.
    pub fn fall_after_moving(&self, sketch: &Sketch, victim: Man, end: End) -> Option<Sketch> {
        let task = sketch.tasks[victim];
        // He that makes the last ply is there at the end.
        if task.finale != Finale::Unknown {
            return None;
        }
        let mut next = self.assign(sketch, victim, Task { end, ..task })?;
        next.gone.add(victim);
        Some(next)
    }
}
