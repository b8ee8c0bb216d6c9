//! A whole series backwards, within one batch. A batch is small, so its plies stay in the cache.

use arrayvec::ArrayVec;

use super::family::{Family, Lineage, true_square};
use super::lanes::{Lanes, one_by_one, vectorised};
use super::material::{MOST_MEN, Placement, digit, with_digit};
use super::plies::{Terrain, retract_men};
use super::trail::Repeating;
use crate::board::{Bitboard, Color, Piece, Role, Square, attacks, attacks_of};
use crate::search::runtime::{Claim, Memory, Stop};

/// A series of one colour, and what its chooser wants of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub mover: Color,
    /// With none, only a game that is already over serves the chooser.
    pub plies: usize,
    /// The chooser is the defender. Stalemate serves him, and he aims for the positions that are not won.
    pub defends: bool,
    /// It serves the chooser if the mover is mated.
    pub wants_mate: bool,
}

/// Where a series must end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// In the positions that the caller has put in [`Workspace::targets`]. The defender must keep out of them.
    Given,
    /// Anywhere, but with no check.
    Quiet,
    Anywhere,
}

/// The men who stand still in a batch.
pub struct Waiter {
    pub group: usize,
    /// Each man but the king, with his square.
    pub men: ArrayVec<(Piece, Square), { MOST_MEN - 2 }>,
    /// Which of them can be taken en passant.
    pub liable: ArrayVec<usize, { MOST_MEN - 2 }>,
    squares: u64,
}

/// The positions in which the mover has a legal ply. Only the last ply of an Italian series may give check, and only the
/// first of any series may take en passant.
#[derive(Clone, Copy)]
pub struct Mobile<'a> {
    pub first: &'a [Lanes],
    pub middle: &'a [Lanes],
    pub last: &'a [Lanes],
}

/// One batch to be solved.
pub struct Batch<'a> {
    pub family: &'a Family,
    pub series: Series,
    pub target: Target,
    pub lineage: &'a Lineage,
    pub waiter: &'a Waiter,
    /// It may be left out if neither mate nor stalemate serves the chooser.
    pub mobile: Option<Mobile<'a>>,
    /// For each of the waiter's men, the aims of the batch without him.
    pub captures: &'a [&'a Repeating<Lanes>],
    /// By army, the aims in its entries.
    pub promotions: &'a [Repeating<Lanes>],
}

/// What one thread needs to solve batches of up to some size.
pub struct Workspace {
    /// The aims with so many plies left that the number is even, and odd.
    aims: [Vec<Lanes>; 2],
    /// The legal positions in which neither king is in check: those that can occur within a series.
    quiet: Vec<Lanes>,
    /// The positions that end the series early, and serve the chooser.
    stops: Vec<Lanes>,
    /// The legal positions with the mover to move.
    legal: Vec<Lanes>,
    open: Box<[Lanes; 64]>,
    _claim: Claim,
}

impl Waiter {
    /// `None` if the men cannot stand so.
    #[inline]
    pub fn new(
        family: &Family,
        color: Color,
        army: usize,
        placement: Placement,
        group: usize,
    ) -> Option<Waiter> {
        let mut waiter = Waiter { group, men: ArrayVec::new(), liable: ArrayVec::new(), squares: 0 };
        for (man, role) in family.army(color, army).roles().iter().enumerate() {
            let (piece, number) = (role.of(color), digit(placement, man));
            let square = true_square(piece, number);
            let is_void = piece.role == Role::Pawn && family.void_ranks(color) >> number & 1 != 0;
            if is_void || waiter.squares >> square & 1 != 0 {
                return None;
            }
            waiter.men.push((piece, Square::ALL[square]));
            waiter.liable.extend((square != number).then_some(man));
            waiter.squares |= 1 << square;
        }
        Some(waiter)
    }
}

impl Workspace {
    pub fn new(cells: usize, memory: &Memory) -> Result<Workspace, Stop> {
        let claim = memory.claim(5 * cells * size_of::<Lanes>()).ok_or(Stop::OutOfMemory)?;
        let [even, odd, quiet, stops, legal] = [(); 5].map(|()| vec![Lanes::EMPTY; cells]);
        Ok(Workspace {
            aims: [even, odd],
            quiet,
            stops,
            legal,
            open: Box::new([Lanes::EMPTY; 64]),
            _claim: claim,
        })
    }

    /// Where the caller puts the positions of [`Target::Given`].
    pub fn targets(&mut self) -> &mut [Lanes] {
        &mut self.aims[0]
    }
}

/// Hears the aims for each number of plies left, from 0.
pub type AimListener<'a> = &'a mut dyn FnMut(&[Lanes]) -> Result<(), Stop>;

/// How the aims of a batch came to repeat.
#[derive(Clone, Copy)]
pub struct Repetition {
    pub period: usize,
    /// Every series that is at least so long, and has the same parity, has the same result.
    pub from: usize,
}

impl Batch<'_> {
    /// Puts into `result` the positions from which the series can reach the target. For the defender it is the other
    /// legal positions, so that it is always the attacker's wins.
    pub fn solve(
        &self,
        space: &mut Workspace,
        result: &mut [Lanes],
        record: AimListener,
    ) -> Result<Option<Repetition>, Stop> {
        solve(self, space, result, record)
    }

    /// The legal positions of a cell with the mover to move, and with the waiter to move.
    #[inline(always)]
    fn legal(&self, pieces: &[Piece], near: Lanes, cell: usize) -> (Lanes, Lanes) {
        let lines = &self.family.kings[self.waiter.group];
        let (mut occupied, mut clash, mut squares) = (self.waiter.squares, 0, [0; MOST_MEN - 2]);
        for man in one_by_one(pieces.len()) {
            squares[man] = true_square(pieces[man], digit(cell, man)) % 64;
            let void =
                if pieces[man].role == Role::Pawn { self.family.void_ranks(self.series.mover) } else { 0 };
            clash |= occupied & 1 << squares[man] | void & 1 << digit(cell, man);
            occupied |= 1 << squares[man];
        }
        if clash != 0 {
            return (Lanes::EMPTY, Lanes::EMPTY);
        }
        let apart = lines.king.clear_of(occupied) & !(near | Lanes::each(occupied));
        let (mut checks, mut attacked) = (Lanes::EMPTY, Lanes::EMPTY);
        for man in one_by_one(pieces.len()) {
            let square = squares[man] % 64;
            checks |= lines.checks_of(pieces[man])[square] & lines.between[square].clear_of(occupied);
        }
        for &(piece, square) in &self.waiter.men {
            let reach = attacks_of(square, piece, Bitboard(occupied));
            attacked |= Lanes::each(reach.0) & !lines.hidden[square as usize];
        }
        (apart & !checks, apart & !attacked)
    }

    /// Puts the aims of captures into the cells and bits where two men would share a square, and those of promotions
    /// into the cells with a pawn on the last rank. No legal position is there, so nothing is overwritten.
    #[inline(always)]
    fn add_conversions(&self, left: usize, aims: &mut [Lanes]) {
        for (&(_, square), trail) in self.waiter.men.iter().zip(self.captures) {
            let after = &trail.at(left)[..aims.len()];
            for cell in one_by_one(aims.len()) {
                aims[cell] |= after[cell] & Lanes::each(1 << square as usize);
            }
            for (man, &role) in self.lineage.army.roles().iter().enumerate() {
                // No pawn can take on its first rank, whose cells have another meaning.
                if role == Role::Pawn && square.rank() == self.series.mover.backrank() {
                    continue;
                }
                for others in one_by_one(aims.len() / 64) {
                    let cell = with_digit(others, man, square as usize);
                    aims[cell] |= after[cell];
                }
            }
        }
        for promotion in &self.lineage.promotions {
            let after = self.promotions[promotion.army].at(left);
            for &(cell, entry) in &promotion.cells {
                aims[cell as usize] |= after[entry as usize];
            }
        }
    }

    fn conversions_repeat(&self, from: usize, period: usize) -> bool {
        let promotions = self.lineage.promotions.iter().map(|promotion| &self.promotions[promotion.army]);
        self.captures.iter().copied().chain(promotions).all(|trail| trail.repeats_from(from, period))
    }

    /// Adds the positions in which a capture en passant serves. It can only be the first ply.
    fn add_en_passant(&self, reached: &mut [Lanes]) {
        let Batch { series, waiter, .. } = self;
        let pawns = self.lineage.army.roles().iter().enumerate().filter(|(_, role)| **role == Role::Pawn);
        for (man, _) in pawns {
            for &victim in &waiter.liable {
                let passed = waiter.men[victim].1.xor(Square::A2);
                let after = self.captures[victim].at(series.plies - 1);
                let is_empty = waiter.squares >> passed as usize & 1 == 0;
                for from in attacks::pawn_attacks(!series.mover, passed).into_iter().filter(|_| is_empty) {
                    for others in one_by_one(reached.len() / 64) {
                        reached[with_digit(others, man, from as usize)] |=
                            after[with_digit(others, man, passed as usize)];
                    }
                }
            }
        }
    }
}

vectorised! {
    fn solve(
        batch: &Batch,
        space: &mut Workspace,
        result: &mut [Lanes],
        record: AimListener,
    ) -> Result<Option<Repetition>, Stop> {
        let Batch { family, series, waiter, mobile, .. } = *batch;
        let cells = batch.lineage.cells.len();
        let [even, odd] = &mut space.aims;
        let (mut aims, mut older) = (&mut even[..cells], &mut odd[..cells]);
        let (quiet, stops, legal) = (&mut space.quiet[..cells], &mut space.stops[..cells], &mut space.legal[..cells]);
        let reached = &mut result[..cells];
        let terrain = Terrain {
            mover: series.mover,
            roles: batch.lineage.army.roles(),
            king: family.kings[waiter.group].king,
            prey: waiter.squares,
            double_step: family.laws.double_step,
            has_passing: family.has_passing,
        };
        if cells > 1 {
            terrain.fill_open(&mut space.open);
        }

        // 1. The legal positions, and the aims of the last ply. Under Scottish rules a check ends the series at any ply.
        let pieces = ArrayVec::<_, { MOST_MEN - 2 }>::from_iter(terrain.roles.iter().map(|role| role.of(series.mover)));
        let (near, flip) = (terrain.king | terrain.king.king_steps(), Lanes::only_if(series.defends));
        let check_stops = Lanes::only_if(!family.laws.quiet);
        for cell in one_by_one(cells) {
            let (starts, ends) = batch.legal(&pieces, near, cell);
            (legal[cell], quiet[cell]) = (starts, starts & ends);
            aims[cell] = match batch.target {
                Target::Given => ends & (aims[cell] ^ flip),
                Target::Quiet => ends & starts,
                Target::Anywhere => ends,
            };
            stops[cell] = aims[cell] & !starts & check_stops;
        }

        // 2. One ply after another, backwards, until the series is whole or the aims repeat.
        let mut repetition = None::<Repetition>;
        if series.plies == 0 {
            reached.fill(Lanes::EMPTY);
        } else {
            batch.add_conversions(0, aims);
            record(aims)?;
        }
        for left in 1..=series.plies {
            for cell in one_by_one(cells) {
                reached[cell] = aims[cell].king_steps();
            }
            if cells > 1 {
                retract_men(&terrain, &mut space.open, aims, reached);
            }
            if left == series.plies || repetition.is_some() {
                break;
            }

            if let Some(mobile) = mobile.filter(|_| series.defends && left <= 2) {
                let mobile = &if left == 1 { mobile.last } else { mobile.middle }[..cells];
                for cell in one_by_one(cells) {
                    stops[cell] = stops[cell] & !quiet[cell] | quiet[cell] & !mobile[cell];
                }
            }
            let mut changes = [Lanes::EMPTY; 2];
            for cell in one_by_one(cells) {
                let new = reached[cell] & quiet[cell] | stops[cell];
                changes[0] |= (new ^ aims[cell]) & quiet[cell];
                changes[1] |= (new ^ older[cell]) & quiet[cell];
                older[cell] = new;
            }
            std::mem::swap(&mut aims, &mut older);
            batch.add_conversions(left, aims);
            record(aims)?;

            // From the second ply on, the aims follow from those before and from the conversions, always in the same way.
            // So once all of these repeat, they repeat for ever.
            for period in [2, 1] {
                if left > period && changes[period - 1].is_empty() && batch.conversions_repeat(left - period, period) {
                    repetition = Some(Repetition { period, from: left + 1 });
                }
            }
            if repetition.is_some_and(|it| it.period == 1 || (series.plies - left).is_multiple_of(2)) {
                break;
            }
        }
        if series.plies > 0 && !waiter.liable.is_empty() {
            batch.add_en_passant(reached);
        }

        // 3. The first ply may also parry a check, or the game may be over before it.
        if let Some(mobile) = mobile {
            let mobile = &mobile.first[..cells];
            let mates = Lanes::only_if(series.wants_mate);
            for cell in one_by_one(cells) {
                reached[cell] |= !mobile[cell] & (quiet[cell] & flip | !quiet[cell] & mates);
            }
        }
        for cell in one_by_one(cells) {
            reached[cell] = legal[cell] & (reached[cell] ^ flip);
        }
        Ok(repetition)
    }
}
