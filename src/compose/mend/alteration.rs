//! The changes that can be made to a diagram, alone and in pairs, in the order of economy.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::draft::Original;
use crate::board::{Bitboard, Color, Men, Piece, Role, Square, worth};
use crate::formats::popeye::writer;
use crate::problem::twin::{Change, Twin};

/// One change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alteration {
    Remove(Square),
    Replace(Square, Piece),
    Move(Square, Square),
    /// To the draft at this place of the list. It comes before any other change.
    Shift(usize),
    Add(Piece, Square),
}

/// What a change adds to the diagram. The fields are in the order of their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Economy {
    men: i32,
    /// Pieces that must have been promoted.
    promoted: i32,
    /// In pawns.
    force: i32,
    /// White's men, whom composers grudge more than Black's.
    white: i32,
}

/// A change with its cost.
#[derive(Clone, Copy)]
pub struct Single {
    pub alteration: Alteration,
    pub cost: Economy,
}

/// The changes that make one setting.
#[derive(Clone, Copy)]
pub struct ChangeSet(pub Alteration, pub Option<Alteration>);

impl Economy {
    fn of(men: &Men) -> Economy {
        let count = |men: Bitboard| men.count() as i32;
        let force =
            Role::ALL.into_iter().map(|role| worth(role) * count(men.role(role) & !men.role(Role::King)));
        let promoted = Color::ALL.into_iter().flat_map(|color| {
            let [bishops, queens, rooks, knights] =
                [Role::Bishop, Role::Queen, Role::Rook, Role::Knight].map(|role| men.of(color, role));
            let [light, dark] = [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|it| bishops & it);
            [(light, 1), (dark, 1), (queens, 1), (rooks, 2), (knights, 2)]
                .map(|(men, most)| (count(men) - most).max(0))
        });
        Economy {
            men: count(men.occupied()),
            promoted: promoted.sum(),
            force: force.sum(),
            white: count(men.side(Color::White)),
        }
    }

    fn plus(self, other: Economy, sign: i32) -> Economy {
        Economy {
            men: self.men + sign * other.men,
            promoted: self.promoted + sign * other.promoted,
            force: self.force + sign * other.force,
            white: self.white + sign * other.white,
        }
    }
}

fn may_stand(man: Piece, square: Square) -> bool {
    man.role != Role::Pawn || !Bitboard::BACKRANKS.contains(square)
}

impl Alteration {
    /// The men after a change to one of them, if it can be made.
    fn apply(self, mut men: Men) -> Option<Men> {
        let (taken, put) = match self {
            Alteration::Remove(square) => (Some(square), None),
            Alteration::Replace(square, man) => (Some(square), Some((man, square))),
            Alteration::Move(from, to) => (Some(from), Some((men.piece_at(from)?, to))),
            Alteration::Add(man, square) => (None, Some((man, square))),
            Alteration::Shift(_) => return None,
        };
        if let Some(square) = taken {
            men.toggle(men.piece_at(square)?, square);
        }
        if let Some((man, square)) = put {
            (!men.occupied().contains(square)).then(|| men.toggle(man, square))?;
        }
        Some(men)
    }

    /// The square of the diagram's man that it changes.
    fn subject(self) -> Option<Square> {
        match self {
            Alteration::Remove(square) | Alteration::Replace(square, _) | Alteration::Move(square, _) => {
                Some(square)
            }
            Alteration::Add(..) | Alteration::Shift(_) => None,
        }
    }

    fn changes(self, drafts: &[Original]) -> Vec<Change> {
        match self {
            Alteration::Remove(square) => vec![Change::Remove(square)],
            Alteration::Replace(square, man) => vec![Change::Remove(square), Change::Add(man, square)],
            Alteration::Move(from, to) => vec![Change::Move(from, to)],
            Alteration::Add(man, square) => vec![Change::Add(man, square)],
            Alteration::Shift(draft) => {
                Vec::from_iter(drafts[draft].shift.map(|(from, to)| Change::Shift(from, to)))
            }
        }
    }
}

impl ChangeSet {
    /// The draft that it starts from, and its men.
    pub fn apply(self, drafts: &[Original]) -> Option<(&Original, Men)> {
        let (draft, men) = match self.0 {
            Alteration::Shift(draft) => (&drafts[draft], drafts[draft].men()),
            first => (&drafts[0], first.apply(drafts[0].men())?),
        };
        Some((draft, self.1.map_or(Some(men), |second| second.apply(men))?))
    }

    /// As a twin's commands.
    pub fn words(self, drafts: &[Original]) -> String {
        let changes = [self.0].into_iter().chain(self.1).flat_map(|it| it.changes(drafts)).collect();
        writer::twin(&Twin { changes, ..Twin::default() })
    }
}

/// Every change to one man of a draft, and for the first draft every shift too. Among them are moves to where another
/// man stands, which can be made only once he has gone. A square that a twin names is left alone.
pub fn singles(drafts: &[Original], place: usize) -> Vec<Single> {
    let (men, free) = (drafts[place].men(), !drafts[place].named_squares());
    let others = Role::ALL.into_iter().filter(|&role| role != Role::King);
    let others = Vec::from_iter(others.flat_map(|role| [role.of(Color::Black), role.of(Color::White)]));
    let mut all = Vec::new();
    for (square, man) in men.iter().filter(|&(square, _)| free.contains(square)) {
        if man.role != Role::King {
            all.push(Alteration::Remove(square));
            let rivals = others.iter().filter(|&&other| other != man && may_stand(other, square));
            all.extend(rivals.map(|&other| Alteration::Replace(square, other)));
        }
        let mut targets = Vec::from_iter(free.without(square).into_iter().filter(|&to| may_stand(man, to)));
        targets.sort_by_key(|to| to.distance(square));
        all.extend(targets.into_iter().map(|to| Alteration::Move(square, to)));
    }
    all.extend((1..drafts.len()).filter(|_| place == 0).map(Alteration::Shift));
    for &man in &others {
        let squares = (free & !men.occupied()).into_iter().filter(|&square| may_stand(man, square));
        all.extend(squares.map(|square| Alteration::Add(man, square)));
    }
    let before = Economy::of(&men);
    let cost = |alteration: Alteration| alteration.apply(men).map(|men| Economy::of(&men).plus(before, -1));
    all.into_iter()
        .map(|alteration| Single { alteration, cost: cost(alteration).unwrap_or_default() })
        .collect()
}

/// How many pairs of changes there are, and the pairs, without any change that is `enough` alone. They may be millions,
/// so only their groups of one cost are sorted.
pub fn pairs(
    drafts: &[Original],
    enough: &FxHashSet<Alteration>,
) -> (usize, impl Iterator<Item = ChangeSet> + use<>) {
    let groups_of = |place| {
        let mut groups = BTreeMap::<Economy, Vec<Alteration>>::new();
        for Single { alteration, cost } in singles(drafts, place) {
            if !matches!(alteration, Alteration::Shift(_)) && (place > 0 || !enough.contains(&alteration)) {
                groups.entry(cost).or_default().push(alteration);
            }
        }
        Vec::from_iter(groups)
    };
    let (groups, mut products) = (groups_of(0), Vec::new());
    for (place, (cost, firsts)) in groups.iter().enumerate() {
        let product =
            |(other, seconds): &(Economy, Vec<_>)| (cost.plus(*other, 1), firsts.clone(), seconds.clone());
        products.extend(groups[place..].iter().map(product));
    }
    for shift in (1..drafts.len()).filter(|&shift| !enough.contains(&Alteration::Shift(shift))) {
        let groups = groups_of(shift).into_iter();
        products.extend(groups.map(|(cost, seconds)| (cost, vec![Alteration::Shift(shift)], seconds)));
    }
    products.sort_by_key(|&(cost, ..)| cost);
    let size = |firsts: &Vec<_>, seconds: &Vec<_>| match firsts == seconds {
        true => firsts.len() * (firsts.len() - 1) / 2,
        false => firsts.len() * seconds.len(),
    };
    let count = products.iter().map(|(_, firsts, seconds)| size(firsts, seconds)).sum();
    let pairs = products.into_iter().flat_map(|(_, firsts, seconds)| {
        let (is_square, width) = (firsts == seconds, seconds.len());
        let places = (0..firsts.len())
            .flat_map(move |a| (if is_square { a + 1 } else { 0 }..width).map(move |b| (a, b)));
        places.filter_map(move |(a, b)| pair(firsts[a], seconds[b]))
    });
    (count, pairs)
}

/// Two changes in an order in which they can be made, unless they are to one man.
fn pair(first: Alteration, second: Alteration) -> Option<ChangeSet> {
    match first {
        _ if first.subject().is_some() && first.subject() == second.subject() => None,
        Alteration::Move(_, to) if second.subject() == Some(to) => Some(ChangeSet(second, Some(first))),
        _ => Some(ChangeSet(first, Some(second))),
    }
}
