//! A selfmate in two. After most harmless replies the defender is too far from any mate, and one such reply refutes all the
//! plies that do not [help](super::help) toward one.

use arrayvec::ArrayVec;

use super::candidates::find;
use super::help::helpers;
use super::selfmate::spoilers_of_harmless;
use crate::board::{Bitboard, Checks, Color, Mover, Passing, Ply, PlyKind, Position, Role, Square, attacks};

/// At most so many replies are tried, and no more once so few plies are left.
const TRIES: usize = 4;
const FEW: usize = 3;

/// What one thread remembers of the replies that have refuted many plies.
#[derive(Default)]
pub struct Witnesses {
    recent: ArrayVec<Ply, 2>,
    /// It varies the choice of new ones.
    turn: u32,
}

/// Hands `each` every orthodox ply of `us` that forces a selfmate within two moves, and some others.
///
/// A ply is left out only if it neither takes nor promotes nor moves the king, some reply is still legal and no check after
/// it, and it is no helper in the position after that reply. The men then stand as if the reply had come first, so no mate can
/// follow. The reply is no double step, which would give us a capture en passant.
pub fn each_try(
    position: &Position,
    us: Color,
    witnesses: &mut Witnesses,
    nodes: &mut u64,
    mut each: impl FnMut(Ply),
) {
    let (men, them, mover) = (position.men(), !us, Mover::new(position, us));
    let mut open = ArrayVec::<(Role, Square, Bitboard), 64>::new();
    let mut refuted = [Bitboard::EMPTY; 64];
    if !position.in_check(us) && (position.castling(us) | position.castling(them)).is_empty() {
        for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            let quiet =
                !men.occupied() & if role == Role::Pawn { !Bitboard::BACKRANKS } else { Bitboard::FULL };
            open.extend(
                men.of(us, role).into_iter().map(|from| (role, from, mover.targets(role, from, quiet))),
            );
        }
        let (our_checks, mut replies) = (Checks::new(position, us), Harmless::new(position, them));
        let (mut recent, mut culprit) = (witnesses.recent.clone().into_iter(), None);
        for _ in 0..TRIES {
            if open.iter().map(|(.., targets)| targets.count()).sum::<usize>() <= FEW {
                break;
            }
            witnesses.turn = witnesses.turn.wrapping_add(23);
            let Some(reply) =
                recent.find(|&it| replies.take(it)).or_else(|| replies.take_any(culprit, witnesses.turn))
            else {
                break;
            };
            *nodes += 2;
            let Ok(helpers) = helpers(position.play(them, reply, Passing::Never).men(), us, 2)
                .map_err(|man| culprit = Some(man))
            else {
                continue;
            };
            let spoilers = spoilers_of_harmless(men, us, reply);
            for (role, from, targets) in &mut open {
                // A check takes away every reply but the king's steps.
                let checks =
                    if reply.role == Role::King { Bitboard::EMPTY } else { our_checks.targets(*role, *from) };
                let kept = spoilers.targets(*role, *from) | helpers.targets(*role, *from) | checks;
                refuted[*from as usize] |= *targets & !kept;
                *targets &= kept;
            }
            if !witnesses.recent.contains(&reply) {
                witnesses.recent.truncate(1);
                witnesses.recent.insert(0, reply);
            }
        }
    }
    find(
        &mover,
        |_, from| !refuted[from as usize],
        |ply| {
            each(ply);
            false
        },
    );
}

/// The replies that could be played now and give no check, but for promotions, double steps and those already taken.
struct Harmless<'a> {
    position: &'a Position,
    them: Color,
    mover: Mover<'a>,
    checks: Checks<'a>,
    taken: ArrayVec<Ply, TRIES>,
}

impl<'a> Harmless<'a> {
    fn new(position: &'a Position, them: Color) -> Harmless<'a> {
        let (mover, checks) = (Mover::new(position, them), Checks::new(position, them));
        Harmless { position, them, mover, checks, taken: ArrayVec::new() }
    }

    #[inline]
    fn targets(&self, role: Role, from: Square, among: Bitboard) -> Bitboard {
        let plain = if role == Role::Pawn {
            attacks::king_attacks(from) & !Bitboard::BACKRANKS
        } else {
            Bitboard::FULL
        };
        let taken = Bitboard::from_iter(self.taken.iter().filter(|it| it.from == from).map(|it| it.to));
        self.mover.targets(role, from, among & plain & !taken & !self.checks.targets(role, from))
    }

    /// Whether a reply from another position is one of them. If so, it is taken.
    fn take(&mut self, reply: Ply) -> bool {
        let is_one = self.position.men().of(self.them, reply.role).contains(reply.from)
            && self.targets(reply.role, reply.from, reply.to.into()).any();
        self.taken.extend(is_one.then_some(reply));
        is_one
    }

    /// Takes one, if there is any: of the man on `first` if he has one, or else of the king if he has.
    fn take_any(&mut self, first: Option<Square>, turn: u32) -> Option<Ply> {
        let men = self.position.men();
        let (theirs, king) = (men.side(self.them), men.of(self.them, Role::King));
        let first = Bitboard::from_iter(first) & theirs;
        let reply =
            first.into_iter().chain(king & !first).chain(theirs & !king & !first).find_map(|from| {
                let role = men.role_at(from)?;
                let targets = self.targets(role, from, Bitboard::FULL);
                let to = (targets & Bitboard(u64::MAX << (turn % 64))).first().or(targets.first())?;
                Some(Ply::new(role, from, to, PlyKind::Plain))
            })?;
        self.taken.push(reply);
        Some(reply)
    }
}
