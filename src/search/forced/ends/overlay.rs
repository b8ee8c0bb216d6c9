//! Many ends of one series, laid over each other. They have the defender's king on one square, and the attacker's men
//! where they stood before the series, but for those that it took.

use super::lanes::EndSet;
use crate::board::{Bitboard, Color, Men, Position, Role, Square, attacks, attacks_of, pawn_push_origins};

const DEFENDERS: [Role; 5] = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// For each square, the ends that have something there; and the squares on which any has.
pub struct Layer {
    pub at: [EndSet; 64],
    pub ever: Bitboard,
}

impl Layer {
    fn of(ends: &[&Position], squares: impl Fn(&Men) -> Bitboard) -> Layer {
        let mut layer = Layer { at: [EndSet::NONE; 64], ever: Bitboard::EMPTY };
        for (lane, end) in ends.iter().enumerate() {
            let squares = squares(end.men());
            layer.ever |= squares;
            squares.into_iter().for_each(|square| layer.at[square as usize].add(lane));
        }
        layer
    }
}

pub struct Overlay {
    pub us: Color,
    /// The defender's king.
    pub king: Square,
    /// A parry must not give check.
    quiet: bool,
    pub attackers: Layer,
    pub defenders: Layer,
    men: Layer,
    roles: [Layer; 5],
    /// The squares that are occupied in every end, and those that hold an attacker in every end.
    always: Bitboard,
    pub surviving: Bitboard,
}

/// The attacker's men in the course of his series. In each end, one that has not moved is there only if he survived,
/// and a defender is there unless his square has been touched.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attack {
    pub men: Men,
    /// The squares that a man has left or landed on, of those that any end occupies.
    pub touched: Bitboard,
}

/// What cuts a line: in every end, and in some.
#[derive(Clone, Copy)]
pub struct Obstacles {
    pub solid: Bitboard,
    doubtful: Bitboard,
}

impl Obstacles {
    #[inline(always)]
    fn without(self, square: Square) -> Obstacles {
        Obstacles { solid: self.solid.without(square), doubtful: self.doubtful.without(square) }
    }
}

impl Overlay {
    pub fn new(ends: &[&Position], us: Color, king: Square, quiet: bool) -> Box<Overlay> {
        let common = |squares: &dyn Fn(&Men) -> Bitboard| {
            ends.iter().fold(Bitboard::FULL, |all, end| all & squares(end.men()))
        };
        Box::new(Overlay {
            us,
            king,
            quiet,
            attackers: Layer::of(ends, |men| men.side(us)),
            defenders: Layer::of(ends, |men| men.side(!us).without(king)),
            men: Layer::of(ends, Men::occupied),
            roles: DEFENDERS.map(|role| Layer::of(ends, |men| men.of(!us, role))),
            always: common(&Men::occupied),
            surviving: common(&|men| men.side(us)),
        })
    }

    pub fn occupied(&self) -> Bitboard {
        self.men.ever
    }

    /// The attackers that have not moved, and are missing in some ends.
    #[inline(always)]
    pub fn doubtful(&self, attack: &Attack) -> Bitboard {
        self.attackers.ever & !self.surviving & !attack.touched
    }

    #[inline(always)]
    pub fn obstacles(&self, attack: &Attack) -> Obstacles {
        let solid = self.always & !attack.touched | attack.men.occupied() & !self.doubtful(attack);
        Obstacles { solid, doubtful: self.men.ever & !attack.touched & !solid }
    }

    /// Of these ends, those in which no man stands on a line that has no solid obstacle.
    #[inline(always)]
    pub fn clear(&self, obstacles: Obstacles, line: Bitboard, lanes: EndSet) -> EndSet {
        (line & obstacles.doubtful)
            .into_iter()
            .fold(lanes, |lanes, square| lanes - self.men.at[square as usize])
    }

    /// Those in which an attacker is there, and has nothing between him and a square.
    #[inline(always)]
    pub fn reaches(
        &self,
        attack: &Attack,
        obstacles: Obstacles,
        from: Square,
        to: Square,
        lanes: EndSet,
    ) -> EndSet {
        let lanes = if self.doubtful(attack).contains(from) {
            lanes & self.attackers.at[from as usize]
        } else {
            lanes
        };
        self.clear(obstacles, attacks::between(from, to), lanes)
    }

    /// Those in which some of these attackers does.
    #[inline(always)]
    pub fn any_reaches(
        &self,
        attack: &Attack,
        obstacles: Obstacles,
        men: Bitboard,
        to: Square,
        lanes: EndSet,
    ) -> EndSet {
        men.into_iter().fold(EndSet::NONE, |all, from| all | self.reaches(attack, obstacles, from, to, lanes))
    }

    /// Those in which a defender from among some squares attacks the attacker's king.
    #[inline]
    pub fn in_check(&self, attack: &Attack, obstacles: Obstacles, among: Bitboard, lanes: EndSet) -> EndSet {
        let Some(king) = attack.men.king(self.us) else { return EndSet::NONE };
        let mut checked = EndSet::NONE;
        for (role, layer) in DEFENDERS.into_iter().zip(&self.roles) {
            for from in
                attacks_of(king, role.of(self.us), obstacles.solid) & among & layer.ever & !attack.touched
            {
                checked = checked
                    | self.clear(obstacles, attacks::between(from, king), lanes & layer.at[from as usize]);
            }
        }
        checked
    }

    /// Whether a step of the defender's king might be barred in some end, because it uncovers a check.
    #[inline]
    pub fn may_uncover(&self, attack: &Attack) -> bool {
        let Some(ours) = attack.men.king(self.us).filter(|_| self.quiet) else { return false };
        let sliders =
            self.roles[2..].iter().fold(Bitboard::EMPTY, |all, layer| all | layer.ever) & !attack.touched;
        (attacks::ray(ours, self.king) & sliders)
            .into_iter()
            .any(|slider| attacks::between(slider, ours).contains(self.king))
    }

    /// Of these ends, each in which the defender is mated, and perhaps a few others: a flight or a parry rules an end out
    /// only where it is certainly legal.
    #[inline]
    pub fn mated(&self, attack: &Attack, obstacles: Obstacles, checkers: Bitboard, lanes: &EndSet) -> EndSet {
        let (us, king, men) = (self.us, self.king, &attack.men);
        let (mut lanes, beyond) = (*lanes, obstacles.without(king));

        // 1. Flights, unless the step might uncover a check.
        if !self.may_uncover(attack) {
            let (field, held) = (attacks::king_attacks(king), self.defenders.ever & !attack.touched);
            if (field & !held).into_iter().any(|flight| men.attackers(flight, us, beyond.solid).is_empty()) {
                return EndSet::NONE;
            }
            for flight in field & !(held & self.always & !self.attackers.ever) {
                let blocked = if held.contains(flight) {
                    lanes & self.defenders.at[flight as usize]
                } else {
                    EndSet::NONE
                };
                lanes = blocked
                    | self.any_reaches(
                        attack,
                        beyond,
                        men.attackers(flight, us, beyond.solid),
                        flight,
                        lanes,
                    );
                if !lanes.any() {
                    return lanes;
                }
            }
        }

        // 2. Captures and interpositions, where the check is single.
        let mut mated = EndSet::NONE;
        for checker in checkers {
            let mut single = self.reaches(attack, obstacles, checker, king, lanes);
            let double = self.any_reaches(attack, obstacles, checkers.without(checker), king, single);
            for target in [checker].into_iter().chain(attacks::between(checker, king)) {
                if single.any() {
                    single = self.unparried(attack, obstacles, (checker, target), single);
                }
            }
            mated = mated | single | double;
        }
        mated
    }

    /// Those in which it is not certain that a defender other than the king can parry on a square.
    #[inline(always)]
    fn unparried(
        &self,
        attack: &Attack,
        obstacles: Obstacles,
        (checker, target): (Square, Square),
        mut lanes: EndSet,
    ) -> EndSet {
        let (us, king, men) = (self.us, self.king, &attack.men);
        for (role, layer) in DEFENDERS.into_iter().zip(&self.roles) {
            let origins = match role {
                Role::Pawn if target != checker => pawn_push_origins(!us, target, obstacles.solid),
                _ => attacks_of(target, role.of(us), obstacles.solid),
            };
            for from in origins & layer.ever & !attack.touched {
                let (left, lines) = (obstacles.without(from), attacks::ray(king, from));
                let mut parries =
                    self.clear(obstacles, attacks::between(from, target), lanes & layer.at[from as usize]);
                if lines.any() {
                    for pinner in men.sliders(king, us, left.solid).without(checker) & lines {
                        parries = parries - self.clear(left, attacks::between(pinner, king), parries);
                    }
                }
                if let Some(ours) = men.king(us).filter(|_| self.quiet) {
                    if role == Role::Pawn && Bitboard::BACKRANKS.contains(target) {
                        continue;
                    }
                    if attacks_of(target, role.of(!us), left.solid).contains(ours) {
                        parries = parries - self.clear(left, attacks::between(target, ours), parries);
                    }
                    if attacks::ray(ours, from).any() {
                        parries = parries
                            - self.in_check(attack, left, attacks::ray(ours, from).without(from), parries);
                    }
                }
                lanes = lanes - parries;
            }
        }
        lanes
    }
}
