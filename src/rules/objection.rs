//! Which rule an illegal ply breaks.

use super::choice::Choice;
use super::{Game, State, player_name, role_name};
use crate::board::{Bitboard, Mover, Passing, Ply, PlyKind, Rank, Role, attacks, castling_rook, forward};

/// A rule that a ply breaks. The variants are in order: a ply that breaks only a later one is closer to being legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    Reach,
    OwnMan,
    NoCastling,
    CastlingRight,
    CastlingPath,
    NoDoubleStep,
    NoPassing,
    LatePassing,
    Promotion,
    SelfCheck,
    EarlyCheck,
    MustTake,
    Round,
    Shield,
    MustSkip,
    NoSkip,
    MustReach,
    Over,
}

impl Game {
    /// Why the ply, of a man who stands on its first square, is not legal.
    pub fn objection(&self, state: &State, ply: Ply) -> Objection {
        let (position, us, laws) = (&state.position, state.mover, &self.laws);
        let men = position.men();
        let is_in = |mover: Mover| mover.any(|other| other == ply);
        let free = Mover::commoners(position, us);
        match ply.kind {
            PlyKind::Skip => return Objection::NoSkip,
            PlyKind::Castling if !laws.castling => return Objection::NoCastling,
            PlyKind::Castling if !is_in(Mover::new(position, us)) => {
                let rook = castling_rook(ply.to).0;
                let has_right = position.castling(us).contains(rook);
                return if has_right { Objection::CastlingPath } else { Objection::CastlingRight };
            }
            PlyKind::Castling => {}
            PlyKind::EnPassant if laws.passing == Passing::Never => return Objection::NoPassing,
            PlyKind::EnPassant if !is_in(free) => return Objection::LatePassing,
            PlyKind::EnPassant => {}
            PlyKind::Plain if free.targets(ply.role, ply.from, ply.to.into()).is_empty() => {
                let aims = attacks::attacks(ply.from, ply.role.of(us), men.occupied()).contains(ply.to);
                return if aims && men.side(us).contains(ply.to) {
                    Objection::OwnMan
                } else {
                    Objection::Reach
                };
            }
            PlyKind::Plain if !is_in(free) || laws.has_checks() && ply.promotion() == Some(Role::King) => {
                return Objection::Promotion;
            }
            PlyKind::Plain if !is_in(free.with_double_step(laws.double_step)) => {
                return Objection::NoDoubleStep;
            }
            PlyKind::Plain => {}
        }
        if !is_in(laws.mover_out_of_rounds(position, us)) {
            return if laws.has_checks() { Objection::SelfCheck } else { Objection::MustTake };
        }
        let checks = laws.quiet && position.play(us, ply, Passing::Never).in_check(!us);
        match self.choice(state).1 {
            Choice::Capture => Objection::MustTake,
            Choice::Sparing(_) => Objection::Shield,
            Choice::Skip => Objection::MustSkip,
            Choice::Reaching(_) => Objection::MustReach,
            Choice::Quiet { .. } => Objection::EarlyCheck,
            Choice::Over => Objection::Over,
            Choice::Any if checks && self.plies_left(state).0 > 1 => Objection::EarlyCheck,
            Choice::Any => Objection::Round,
        }
    }

    /// The squares on which a pawn of the mover would be taking en passant, rightly or not.
    pub fn passing_targets(&self, state: &State) -> Bitboard {
        let (men, us) = (state.position.men(), state.mover);
        let behind = forward(us, men.of(!us, Role::Pawn));
        behind & us.relative_rank(Rank::Sixth) & !men.occupied()
    }
}

impl Objection {
    /// The rule, as it applies to this ply. `has_rivals` says that other men of its role may have been meant.
    pub fn explain(self, state: &State, ply: Ply, has_rivals: bool) -> String {
        let role = role_name(ply.role);
        let (us, to) = (state.mover, ply.to);
        match self {
            Objection::Reach if has_rivals => format!("no {us} {role} can reach {to}"),
            Objection::Reach => format!("the {us} {role} on {} cannot reach {to}", ply.from),
            Objection::OwnMan => format!("a {us} man stands on {to}"),
            Objection::NoCastling => "this game has no castling".into(),
            Objection::CastlingRight => "the king or the rook has moved, or is gone".into(),
            Objection::CastlingPath => {
                "castling needs empty squares, and no check on the king or on his way".into()
            }
            Objection::NoDoubleStep => "this game has no double step".into(),
            Objection::NoPassing => "this game has no en passant".into(),
            Objection::LatePassing => {
                "a pawn can be taken en passant only by the first ply of the other colour \
                 after his double step"
                    .into()
            }
            Objection::Promotion => {
                "a pawn must promote on the last rank, to a man that the game allows".into()
            }
            Objection::SelfCheck => format!("it leaves {}'s king in check", player_name(us)),
            Objection::EarlyCheck => "only the last ply of a series may give check".into(),
            Objection::MustTake => "a capture is compulsory".into(),
            Objection::Round => {
                format!("the man on {} has moved in this round, and one who has not can move", ply.from)
            }
            Objection::Shield => format!("the man on {} is shielded", ply.victim_square()),
            Objection::MustSkip => "no capture can be chosen, so the ply is skipped".into(),
            Objection::MustReach => "in reflex play a side that can reach the goal must".into(),
            Objection::Over => "the goal has been reached".into(),
            Objection::NoSkip => "this ply cannot be skipped".into(),
        }
    }
}
