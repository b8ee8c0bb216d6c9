//! The theory of each material in a progressive game: how much of it is won, and its longest win.

use std::sync::Arc;

use serde::Serialize;

use super::family::{Family, king_square};
use super::lanes::{LANES, Lanes};
use super::level::Level;
use super::material::{Material, Placement, digit};
use super::tablebase::{Horizon, LONG_SERIES, Moment, Tablebase};
use crate::board::{Bitboard, ByColor, Color, Men, Piece, Plies, Position, Role, Square};
use crate::rules::{Game, State, Turn, Turns};
use crate::search::runtime::{Limits, Stop};

/// The squares on which a side's two bishops run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bishops {
    /// One on the light squares, and one on the dark.
    Opposite,
    /// Both on the same.
    Same,
}

/// The positions of one material in which the attacker is to start a series. None has a right to castle or to take en
/// passant.
pub struct Census {
    pub material: Material,
    /// Where the attacker has just two bishops, each kind of pair is counted apart.
    pub bishops: Option<Bishops>,
    pub legal: u64,
    pub won: u64,
    /// The most turns that a win needs, and a state that needs them.
    pub longest: Option<(Turns, State)>,
}

/// The part of a level that one census counts.
struct CensusPart<'a> {
    family: &'a Family,
    attacker: Color,
    armies: ByColor<usize>,
    bishops: Option<Bishops>,
}

/// The census of a material and of all that it can turn into. With no series given, it holds for every long series that
/// the attacker has in a game, and the states have one of them.
pub fn census(
    game: &Game,
    material: &Material,
    attacker: Color,
    series: Option<Turn>,
    limits: &Limits,
) -> Result<Vec<Census>, Stop> {
    let (mut table, parity) = (Tablebase::new(game, material, attacker), u16::from(attacker.is_white()));
    table.shows_progress = true;
    let turn = series.unwrap_or(Turn(LONG_SERIES + parity));
    let at = |horizon| Moment { turn, played: Plies(0), mover: attacker, horizon };
    let (family, ever) = (&Family::new(material, game.laws), table.passing_level(at(Horizon::Ever), limits)?);
    let parts = CensusPart::all(family, attacker);
    let mut longest = vec![None; parts.len()];
    let mut shorter = None::<Arc<Level>>;
    for turns in (1..=Turns::MOST.0).step_by(2).map(Turns) {
        let level = table.passing_level(at(Horizon::Within(turns)), limits)?;
        for (part, longest) in parts.iter().zip(&mut longest) {
            *longest = part.find_new(&level, shorter.as_deref()).map(|men| (turns, men)).or(*longest);
        }
        if shorter.insert(level).sets == ever.sets {
            break;
        }
    }
    table.forget_steps();
    let legal = table.legal(attacker, limits)?;
    let steady = table.steady_from as u16;
    let turn = series.unwrap_or(Turn(steady + (steady + parity) % 2));
    let state = |men| State::new(Position::new(men, Bitboard::EMPTY, Bitboard::EMPTY), attacker, turn);
    let census = |(part, longest): (&CensusPart, Option<(Turns, Men)>)| Census {
        material: Material(ByColor::new_with(|color| family.army(color, part.armies[color]).clone())),
        bishops: part.bishops,
        legal: part.count(&legal),
        won: part.count(&ever),
        longest: longest.map(|(turns, men)| (turns, state(men))),
    };
    Ok(parts.iter().zip(longest).map(census).collect())
}

impl<'a> CensusPart<'a> {
    fn all(family: &'a Family, attacker: Color) -> Vec<CensusPart<'a>> {
        let mut parts = Vec::new();
        for theirs in 0..family.sides[!attacker].armies.len() {
            for (ours, lineage) in family.sides[attacker].armies.iter().enumerate() {
                let armies = ByColor::new_with(|color| if color == attacker { ours } else { theirs });
                let kinds: &[_] =
                    match lineage.army.roles().iter().filter(|&&role| role == Role::Bishop).count() {
                        2 => &[Some(Bishops::Opposite), Some(Bishops::Same)],
                        _ => &[None],
                    };
                parts.extend(kinds.iter().map(|&bishops| CensusPart { family, attacker, armies, bishops }));
            }
        }
        parts
    }

    /// The men but the kings, in the order of a placement's digits.
    fn pieces(&self) -> Vec<Piece> {
        let army = |color| {
            self.family.army(color, self.armies[color]).roles().iter().map(move |role| role.of(color))
        };
        army(!self.attacker).chain(army(self.attacker)).collect()
    }

    /// Each placement that is counted, with each group.
    fn places(&self) -> impl Iterator<Item = (Placement, usize)> {
        let (pieces, groups) = (self.pieces(), self.family.groups());
        let placements = 0..1 << (6 * pieces.len());
        let is_counted = move |&placement: &Placement| {
            let men =
                || pieces.iter().enumerate().map(|(man, &piece)| (piece, Square::ALL[digit(placement, man)]));
            let light = men().filter(|&(piece, square)| piece == self.attacker.bishop() && square.is_light());
            !men().any(|(piece, square)| piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(square))
                && self.bishops.is_none_or(|bishops| (bishops == Bishops::Opposite) == (light.count() == 1))
        };
        placements
            .filter(is_counted)
            .flat_map(move |placement| (0..groups).map(move |group| (placement, group)))
    }

    fn lanes(&self, level: &Level, (placement, group): (Placement, usize)) -> Lanes {
        let men = Color::ALL.iter().map(|&color| self.family.army(color, self.armies[color]).len()).sum();
        level.set(self.family, self.armies).lanes(self.family, placement, men, group)
    }

    fn count(&self, level: &Level) -> u64 {
        let bits = self
            .places()
            .flat_map(|place| self.lanes(level, place).0)
            .map(|word| u64::from(word.count_ones()));
        // A table holds each position in one mirror only, but with like men in every order.
        let pieces = self.pieces();
        let orders =
            (1..=pieces.len()).map(|men| pieces[..men].iter().filter(|&&it| it == pieces[men - 1]).count());
        bits.sum::<u64>() * self.family.mirrors.len() as u64 / orders.product::<usize>() as u64
    }

    /// The men of a position that is in a level, and was not in the one before.
    fn find_new(&self, level: &Level, before: Option<&Level>) -> Option<Men> {
        if before
            .is_some_and(|before| before.set(self.family, self.armies) == level.set(self.family, self.armies))
        {
            return None;
        }
        self.places().find_map(|place @ (placement, group)| {
            let new =
                self.lanes(level, place) & !before.map_or(Lanes::EMPTY, |before| self.lanes(before, place));
            let (lane, word) = new.0.into_iter().enumerate().find(|&(_, word)| word != 0)?;
            let mut men = Men::default();
            men.toggle(self.attacker.king(), Square::ALL[king_square(group * LANES + lane)]);
            men.toggle((!self.attacker).king(), Square::ALL[word.trailing_zeros() as usize]);
            for (man, piece) in self.pieces().into_iter().enumerate() {
                men.toggle(piece, Square::ALL[digit(placement, man)]);
            }
            Some(men)
        })
    }
}
