//! The men of an ending, and the numbering of the ways to place them.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayVec;
use serde::{Serialize, Serializer};

use super::lanes::Mirror;
use crate::board::{ByColor, Color, Men, PROMOTIONS, Role};

/// The most men of an ending, kings included.
pub const MOST_MEN: usize = 5;

/// With no more men than this, an answer seldom takes more than a second.
pub const QUICK_MEN: usize = 4;

/// The men that one side has beside its king, the strongest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Army(ArrayVec<Role, { MOST_MEN - 2 }>);

/// The squares of an army's men, six bits for each, with the first man's lowest.
pub type Placement = usize;

/// The square of one man.
#[inline(always)]
pub fn digit(placement: Placement, man: usize) -> usize {
    placement >> (6 * man) & 63
}

/// The placement of the other men.
#[inline(always)]
pub fn without_digit(placement: Placement, man: usize) -> Placement {
    placement >> (6 * man + 6) << (6 * man) | placement & ((1 << (6 * man)) - 1)
}

/// The reverse of [`without_digit`].
#[inline(always)]
pub fn with_digit(others: Placement, man: usize, square: usize) -> Placement {
    (others >> (6 * man) << 6 | square) << (6 * man) | others & ((1 << (6 * man)) - 1)
}

/// The placement of so many men in a mirror.
#[inline(always)]
pub fn mirrored(placement: Placement, men: usize, mirror: Mirror) -> Placement {
    placement ^ (mirror * 0o1_01_01) & ((1 << (6 * men)) - 1)
}

impl Army {
    fn new(roles: impl IntoIterator<Item = Role>) -> Option<Army> {
        let mut army = Army::default();
        roles.into_iter().try_for_each(|role| army.0.try_push(role)).ok()?;
        army.0.sort_by_key(|&role| Reverse(role));
        Some(army)
    }

    #[inline]
    pub fn roles(&self) -> &[Role] {
        &self.0
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn pawns(&self) -> usize {
        self.0.iter().filter(|&&role| role == Role::Pawn).count()
    }

    #[inline]
    pub fn placements(&self) -> usize {
        1 << (6 * self.len())
    }

    /// The army after one of its men is taken. The others keep their order.
    pub fn without(&self, man: usize) -> Army {
        let mut army = self.clone();
        army.0.remove(man);
        army
    }

    /// The army after a pawn promotes, and the new man's place in it. The others keep their order.
    pub fn promoted(&self, pawn: usize, role: Role) -> (Army, usize) {
        let mut army = self.without(pawn);
        let place = army.0.partition_point(|&other| other > role);
        army.0.insert(place, role);
        (army, place)
    }

    /// Every army that this one can become, each after all that it can become in turn. So this one is the last.
    pub fn descendants(&self) -> Vec<Army> {
        let mut armies = vec![self.clone()];
        for (man, &role) in self.0.iter().enumerate() {
            armies.extend(self.without(man).descendants());
            for promotion in PROMOTIONS.into_iter().filter(|_| role == Role::Pawn) {
                armies.extend(self.promoted(man, promotion).0.descendants());
            }
        }
        armies.sort_by_key(|army| (army.len(), army.pawns(), Reverse(army.clone())));
        armies.dedup();
        armies
    }
}

/// The men of an ending: two kings, and up to three others. It is written as `KRvKN`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material(
    /// White has the men that are written first.
    pub(super) ByColor<Army>,
);

impl Material {
    /// The material on a board, if each side has a king and there are few enough men.
    pub(crate) fn of(men: &Men) -> Option<Material> {
        if men.occupied().count() > MOST_MEN || Color::ALL.iter().any(|&color| men.king(color).is_none()) {
            return None;
        }
        let others = |color| (men.side(color) & !men.role(Role::King)).into_iter();
        let army = |color| Army::new(others(color).filter_map(|square| men.role_at(square)));
        Some(Material(ByColor { white: army(Color::White)?, black: army(Color::Black)? }))
    }

    /// How many men there are, kings included.
    pub fn men(&self) -> usize {
        2 + self.0.white.len() + self.0.black.len()
    }

    /// Every material that this one can turn into, itself among them.
    pub(crate) fn descendants(&self) -> Vec<Material> {
        let (white, black) = (self.0.white.descendants(), self.0.black.descendants());
        let against = |black: &Army| {
            Vec::from_iter(
                white.iter().map(|white| Material(ByColor { white: white.clone(), black: black.clone() })),
            )
        };
        black.iter().flat_map(against).collect()
    }

    /// Whether White has more than his king.
    pub(crate) fn is_armed(&self) -> bool {
        self.0.white.len() > 0
    }

    /// The same men, with the colours exchanged.
    pub(crate) fn swapped(&self) -> Material {
        Material(self.0.clone().into_swapped())
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |army: &Army| String::from_iter(army.0.iter().map(|role| role.upper_char()));
        f.pad(&format!("K{}vK{}", letters(&self.0.white), letters(&self.0.black)))
    }
}

impl Serialize for Material {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The `v` may be left out, and the case does not matter.
impl FromStr for Material {
    type Err = String;

    fn from_str(text: &str) -> Result<Material, String> {
        let upper = text.to_ascii_uppercase();
        let sides = upper.strip_prefix('K').and_then(|rest| rest.split_once("VK").or(rest.split_once('K')));
        let roles = |letters: &str| -> Option<Vec<Role>> {
            letters.chars().map(|letter| Role::from_char(letter).filter(|&role| role != Role::King)).collect()
        };
        let Some((white, black)) = sides.and_then(|(white, black)| roles(white).zip(roles(black))) else {
            return Err("write each side as K and then any of Q, R, B, N and P, as in KRvKN".into());
        };
        let men = 2 + white.len() + black.len();
        let armies = Army::new(white).zip(Army::new(black)).filter(|_| men <= MOST_MEN);
        armies
            .map(|(white, black)| Material(ByColor { white, black }))
            .ok_or_else(|| format!("it has {men} men, and an ending can have {MOST_MEN} at most"))
    }
}
