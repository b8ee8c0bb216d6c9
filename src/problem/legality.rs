//! Diagrams that plainly cannot arise in a game. Each test is a proof, and together they are far from complete.

use super::{InputError, Problem, Question, write_fen};
use crate::board::{
    Bitboard, Color, File, Men, Position, Rank, Role, Square, attacks, castling_rook, forward,
};
use crate::rules::{State, player_name};

/// Why no game leads to this state, where kings are royal. A missing king is a convention, and is let pass.
pub fn faults(state: &State) -> Vec<String> {
    let men = state.position.men();
    let mut faults = Vec::from_iter(
        Color::ALL
            .into_iter()
            .filter_map(|color| material(men, color).map(|why| format!("{} {why}", player_name(color)))),
    );
    if state.position.in_check(state.mover) && !has_last_ply(men, !state.mover, Bitboard::FULL) {
        faults.push(format!("no last move can have given the check to {}", player_name(state.mover)));
    }
    faults
}

/// The rooks with which `them`, who have just moved, cannot castle: their last move was with the king or that rook,
/// since no other man can have made it. With both rooks at home either may have made it, so neither is lost.
pub fn lost_castlings(position: &Position, them: Color) -> Bitboard {
    let men = position.men();
    let is_lost = |&rook: &Square| {
        let castlers = men.of(them, Role::King).with(rook);
        !has_last_ply(men, them, !castlers) && has_last_ply(men, them, castlers)
    };
    position.castling(them).into_iter().filter(is_lost).collect()
}

impl Problem {
    /// The composed problem without the castlings that its position rules out, and with a notice of each.
    pub(crate) fn with_possible_castlings(mut self) -> Problem {
        let (Question::Composed(stipulation), position) = (&self.question, self.start.position) else {
            return self;
        };
        // The set play starts from the same diagram, in which the other side has just moved.
        let them = self.start.mover ^ !self.is_set_play;
        let lost = lost_castlings(&position, them);
        if lost.is_empty() || self.is_after_key() {
            return self;
        }
        let rooks = (position.castling(them) | position.castling(!them)) & !lost;
        self.start.position = Position::new(*position.men(), rooks, position.passed(!self.start.mover));
        self.task = stipulation.task(self.start.position, self.start.mover);
        self.fields.fen = Some(write_fen(&self.start));
        let notice = |rook| {
            let why = format!(
                "{} may not castle: his last move was with the king or the rook on {rook}",
                player_name(them)
            );
            InputError::notice(why).of(self.fields.id.clone())
        };
        self.notices.extend(lost.into_iter().filter(|_| !self.is_set_play).map(notice));
        self
    }
}

fn material(men: &Men, color: Color) -> Option<String> {
    let (all, pawns) = (men.side(color).count(), men.of(color, Role::Pawn).count());
    let bishops = men.of(color, Role::Bishop);
    let at_start = [
        (men.of(color, Role::Queen), 1),
        (men.of(color, Role::Rook), 2),
        (men.of(color, Role::Knight), 2),
        (bishops & Bitboard::LIGHT_SQUARES, 1),
        (bishops & Bitboard::DARK_SQUARES, 1),
    ];
    let promoted: usize = at_start.iter().map(|(men, most)| men.count().saturating_sub(*most)).sum();
    let taken = 15_usize.saturating_sub((men.side(!color) & !men.role(Role::King)).count());
    Some(match pawn_captures(men, color) {
        _ if pawns > 8 => format!("has {pawns} pawns"),
        _ if all > 16 => format!("has {all} men"),
        _ if pawns + promoted > 8 => format!("has {pawns} pawns, and {promoted} promoted besides"),
        None => "has pawns that cannot all have come from different files".into(),
        Some(captures) if captures > taken => {
            format!(
                "has pawns that have taken {captures} or more, and {} has lost {taken}",
                player_name(!color)
            )
        }
        Some(_) => return None,
    })
}

/// The fewest captures that bring a colour's pawns from files of their own, if any do.
fn pawn_captures(men: &Men, color: Color) -> Option<usize> {
    // For each set of files, the fewest with which the pawns so far come from just those.
    let mut least = [None; 256];
    least[0] = Some(0);
    for pawn in men.of(color, Role::Pawn) {
        let steps = pawn.rank().distance(color.relative_rank(Rank::Second));
        least = std::array::from_fn(|files| {
            let homes = File::ALL.into_iter().filter(|&home| files >> home as usize & 1 == 1);
            let captures = |home: File| {
                let far = Some(home.distance(pawn.file())).filter(|&far| far <= steps)?;
                Some(least[files ^ 1 << home as usize]? + far as usize)
            };
            homes.filter_map(captures).min()
        });
    }
    least.into_iter().flatten().min()
}

/// Whether some ply of a man of `them` on `movers` can be taken back, so that the other king is out of check.
fn has_last_ply(men: &Men, them: Color, movers: Bitboard) -> bool {
    let empty = !men.occupied();
    // What was taken only matters by standing in the way.
    let may_take = men.side(!them).count() < 16;
    let victim = Role::Knight.of(!them);
    let takes_back = |to: Square, role: Role, from: Square, taken: Option<Square>| {
        let mut before = *men;
        before.toggle(men.piece_at(to).expect("he stands there"), to);
        before.toggle(role.of(them), from);
        taken.into_iter().for_each(|square| before.toggle(victim, square));
        before
    };
    let mut earlier = Vec::new();
    for (to, man) in men.iter().filter(|&(to, man)| man.color == them && movers.contains(to)) {
        if man.role != Role::Pawn {
            let origins = attacks::attacks(to, man, men.occupied()) & empty;
            earlier.extend(
                origins.into_iter().map(|from| takes_back(to, man.role, from, may_take.then_some(to))),
            );
        }
        let (behind, rank) = (forward(!them, to.into()) & empty, them.relative_rank(to.rank()));
        if man.role == Role::Pawn && rank > Rank::Second || man.role != Role::King && rank == Rank::Eighth {
            let double = if rank == Rank::Fourth { forward(!them, behind) & empty } else { Bitboard::EMPTY };
            earlier.extend((behind | double).into_iter().map(|from| takes_back(to, Role::Pawn, from, None)));
            let passed = behind.first().filter(|_| rank == Rank::Sixth);
            for from in (attacks::pawn_attacks(!them, to) & empty).into_iter().filter(|_| may_take) {
                let victims = [to].into_iter().chain(passed);
                earlier.extend(victims.map(|taken| takes_back(to, Role::Pawn, from, Some(taken))));
            }
        }
        let home = Square::from_coords(File::E, them.backrank());
        if man.role == Role::King && rank == Rank::First && to.distance(home) == 2 && empty.contains(home) {
            let (corner, rook) = castling_rook(to);
            if men.of(them, Role::Rook).contains(rook) && empty.contains(corner) {
                let mut before = takes_back(to, Role::King, home, None);
                [corner, rook].into_iter().for_each(|square| before.toggle(them.rook(), square));
                earlier.push(before);
            }
        }
    }
    earlier.iter().any(|before| before.checkers(!them).is_empty())
}
