//! What the evaluation sees in a position. `docs/engine.md` describes each feature.

use super::reach::Side;
use crate::board::fills::king_steps;
use crate::board::{Bitboard, Color, Men, Rank, Role, Square};
use crate::rules::{Game, State};

/// The features of one player, in the order of [`Forces::features`].
pub const NAMES: [&str; 26] = [
    "turn",
    "pawn",
    "knight",
    "bishop",
    "rook",
    "queen",
    "king",
    "share",
    "helpless",
    "prey",
    "raid",
    "promotes",
    "spare",
    "runners",
    "advance",
    "activity",
    "in-check",
    "back-rank",
    "king-rank",
    "room",
    "force",
    "force-back-rank",
    "force-cramped",
    "force-near",
    "confined",
    "hunted",
];

/// Those of the player who has the coming turn, and then those of the other.
pub type Features = [[f32; NAMES.len()]; 2];

/// One player, as the evaluation sees him.
struct Forces<'a> {
    men: &'a Men,
    side: Side<'a>,
    material: f32,
}

/// The features of a state in which `next` has the coming turn. If the other player is still in the middle of
/// his, they are as if he stopped here, and the second result is what the rest of it may gain him, in pawns.
#[inline]
pub fn features(game: &Game, state: &State, next: Color) -> (Features, f32) {
    let men = state.position.men();
    let coming = if game.has_series() { state.turn.get() + usize::from(!state.starts_turn()) } else { 1 };
    let plies = [coming, coming + usize::from(game.has_series())];
    let [first, second] = Side::both(men, &game.laws, next, plies).map(|side| Forces {
        men,
        material: men.material(side.us) as f32,
        side,
    });
    let prospects =
        if state.starts_turn() { 0.0 } else { second.side.reach.prospects(game.plies_left(state).get()) };
    let is_royal = game.laws.has_checks();
    ([first.features(&second, is_royal), second.features(&first, is_royal)], prospects)
}

impl Forces<'_> {
    fn count(&self, role: Role) -> f32 {
        self.men.of(self.side.us, role).count() as f32
    }

    fn pieces(&self) -> Bitboard {
        self.men.side(self.side.us) & !self.men.role(Role::Pawn) & !self.men.role(Role::King)
    }

    /// The plies of his coming turn that are left after his quickest promotion.
    fn spare(&self) -> Option<usize> {
        self.side.plies.checked_sub(self.side.reach.promotion?)
    }

    /// His means to mate in his coming turn, from 0 to 1.
    fn force(&self) -> f32 {
        let minors = self.count(Role::Knight) + self.count(Role::Bishop);
        let promoted = self.spare().map_or(0.0, |spare| 1.0 + 0.5 * spare.min(4) as f32);
        let men = 3.0 * self.count(Role::Queen) + 1.5 * self.count(Role::Rook) + minors + promoted;
        men.min(8.0) * self.side.plies.min(7) as f32 / 56.0
    }

    #[inline]
    fn features(&self, other: &Forces, is_royal: bool) -> [f32; NAMES.len()] {
        let (us, pawns) = (self.side.us, self.men.of(self.side.us, Role::Pawn));
        let advance = [(Rank::Fourth, 1), (Rank::Fifth, 2), (Rank::Sixth, 4), (Rank::Seventh, 6)]
            .map(|(rank, steps)| (pawns & us.relative_rank(rank)).count() * steps);
        let has_heavy_piece = self.count(Role::Rook) + self.count(Role::Queen) > 0.0;
        let is_helpless = pawns.is_empty() && !has_heavy_piece && !self.pieces().more_than_one();
        let prey = self.side.reach.prey(self.side.plies);
        let of_men = [
            1.0,
            self.count(Role::Pawn),
            self.count(Role::Knight),
            self.count(Role::Bishop),
            self.count(Role::Rook),
            self.count(Role::Queen),
            self.count(Role::King),
            5.0 * self.material / (self.material + other.material).max(1.0),
            f32::from(is_helpless),
            prey,
            if self.spare().is_some() { self.side.reach.gain(self.side.plies) - prey } else { 0.0 },
            f32::from(self.spare().is_some()),
            self.spare().map_or(0.0, |spare| spare.min(4) as f32),
            self.side.reach.runners.count().min(3) as f32,
            advance.iter().sum::<usize>() as f32 / 4.0,
            (self.side.attacks.by_pieces() & !self.men.side(us)).count() as f32 / 8.0,
        ];
        let of_king = self.men.king(us).filter(|_| is_royal).map(|king| self.king_features(king, other));
        let mut all = [0.0; NAMES.len()];
        all[..of_men.len()].copy_from_slice(&of_men);
        all[of_men.len()..].copy_from_slice(&of_king.unwrap_or_default());
        all
    }

    #[inline]
    fn king_features(&self, king: Square, other: &Forces) -> [f32; 10] {
        let (us, field, guarded) = (self.side.us, king_steps(king.into()), other.side.attacks.all);
        let room = (field & !self.men.side(us) & !guarded).count() as f32;
        let rank = us.relative_rank(king.rank()) as usize as f32;
        let (on_back_rank, force) = (f32::from(rank == 0.0), other.force());
        let is_alone = f32::from(self.pieces().is_empty() && other.pieces().any());
        let from_centre = |line: usize| (2 * line).abs_diff(7) / 2;
        let cornered = from_centre(king.file() as usize) + from_centre(king.rank() as usize);
        let nearness = self.men.king(!us).map_or(0, |theirs| 7 - theirs.distance(king) as usize);
        [
            f32::from(guarded.contains(king)),
            on_back_rank,
            rank.min(4.0),
            room / 2.0,
            2.0 * force,
            2.0 * force * on_back_rank,
            force * (8.0 - room) / 2.0,
            force * (field & guarded).count() as f32,
            is_alone * (8.0 - (self.side.reach.king_range.count() as f32).sqrt()) / 2.0,
            is_alone * (cornered + nearness) as f32 / 4.0,
        ]
    }
}
