//! The attacker's series, played once for all the ends of an overlay.
//!
//! Each attack carries the ends in which it can be reached. A ply drops an end only where it is certainly illegal or
//! ends the series, so an end with a mate is always found. One that is found may have none: castling is not tested for
//! checks on the way, and the defender never takes en passant.

use rustc_hash::FxHashMap;

use super::super::TurnPlies;
use super::lanes::EndSet;
use super::overlay::{Attack, Obstacles, Overlay};
use crate::board::{Bitboard, Men, PROMOTIONS, Ply, PlyKind, Position, Role, Square};
use crate::board::{attacks, attacks_of, castling_king, castling_rook, pawn_pushes};
use crate::rules::Schedule;
use crate::search::{Control, Stop};

struct OverlayNode {
    attack: Attack,
    lanes: EndSet,
    /// The last of the ways here that were found.
    way: Option<u32>,
}

/// A ply from one node to another, and the way to that other that was found before it.
struct OverlayEdge {
    node: u32,
    ply: Ply,
    earlier: Option<u32>,
}

/// So many move orders of one mate are offered.
const ORDERS: usize = 64;

/// Adds the lines that lead to a node, each followed by `rest`.
fn add_lines(
    nodes: &[OverlayNode],
    ways: &[OverlayEdge],
    node: u32,
    rest: &[Ply],
    lines: &mut Vec<TurnPlies>,
) {
    if node == 0 {
        return lines.push(rest.to_vec());
    }
    let way = |index: Option<u32>| index.map(|index| &ways[index as usize]);
    for OverlayEdge { node, ply, .. } in
        std::iter::successors(way(nodes[node as usize].way), |it| way(it.earlier))
    {
        if lines.len() < ORDERS {
            add_lines(nodes, ways, *node, &[&[*ply], rest].concat(), lines);
        }
    }
}

/// A generous size for a node and its entry in the map, while both double.
const NODE_BYTES: usize = 3 * (size_of::<OverlayNode>() + size_of::<(Attack, u32)>());

/// A node takes as long as so many of the other searches.
const COST: u64 = 8;

/// What may be mates, each with some of its move orders and its ends. No other end has a mate. `first` is the position before the ends' series.
/// In no end may the attacker be in check or able to take en passant.
pub fn possible_mates(
    first: &Position,
    ends: &[&Position],
    king: Square,
    schedule: &Schedule,
    control: &Control,
) -> Result<Vec<(Vec<TurnPlies>, EndSet)>, Stop> {
    let (us, quiet) = (schedule.attacker, schedule.laws.quiet);
    let overlay = &*Overlay::new(ends, us, king, quiet);
    let (mut men, mut open) = (Men::default(), EndSet::NONE);
    first
        .men()
        .iter()
        .filter(|&(square, _)| overlay.attackers.ever.contains(square))
        .for_each(|(square, man)| men.toggle(man, square));
    (0..ends.len()).for_each(|lane| open.add(lane));
    let mut nodes =
        vec![OverlayNode { attack: Attack { men, touched: Bitboard::EMPTY }, lanes: open, way: None }];
    let mut ways = Vec::new();
    let (mut found, mut layer, mut claim) = (Vec::new(), 0..1, control.memory.open());
    for left in (1..=schedule.longest.0).rev() {
        let mut places = FxHashMap::<Attack, u32>::default();
        for index in layer.clone() {
            if index % 256 == 0 {
                control.tick(256 * COST)?;
                claim
                    .require((nodes.len() + 4096) * NODE_BYTES + 3 * ways.len() * size_of::<OverlayEdge>())?;
            }
            let (attack, lanes) = (nodes[index].attack, nodes[index].lanes & open);
            if !lanes.any() {
                continue;
            }
            let rooks = first.castling(us) & attack.men.role(Role::Rook) & !attack.touched;
            each_ply(overlay, &attack, rooks, left == 1, &lanes, |ply, next, lanes| {
                let obstacles = overlay.obstacles(next);
                let checkers = next.men.attackers(king, us, obstacles.solid);
                let mut lanes = *lanes;
                if checkers.any() && (left == 1 || !quiet) {
                    let mated = overlay.mated(next, obstacles, checkers, &lanes) & open;
                    let mated = if mated.any() { legal(overlay, next, obstacles, ply, mated) } else { mated };
                    if mated.any() {
                        let mut lines = Vec::new();
                        add_lines(&nodes, &ways, index as u32, &[ply], &mut lines);
                        found.push((lines, mated));
                        open = open - mated;
                    }
                }
                if left == 1 {
                    return;
                }
                lanes = legal(overlay, next, obstacles, ply, lanes);
                if checkers.any() {
                    lanes = lanes - overlay.any_reaches(next, obstacles, checkers, king, lanes);
                }
                if lanes.any() {
                    let place = *places.entry(*next).or_insert(nodes.len() as u32) as usize;
                    if place == nodes.len() {
                        nodes.push(OverlayNode { attack: *next, lanes: EndSet::NONE, way: None });
                    }
                    let node = &mut nodes[place];
                    node.lanes = node.lanes | lanes;
                    ways.push(OverlayEdge {
                        node: index as u32,
                        ply,
                        earlier: node.way.replace(ways.len() as u32),
                    });
                }
            });
        }
        layer = layer.end..nodes.len();
    }
    Ok(found)
}

/// The ends in which a ply does not leave the attacker in check. He was not in check before it.
#[inline(always)]
fn legal(overlay: &Overlay, next: &Attack, obstacles: Obstacles, ply: Ply, lanes: EndSet) -> EndSet {
    let among = match next.men.king(overlay.us) {
        _ if ply.role == Role::King => Bitboard::FULL,
        Some(king) => attacks::ray(king, ply.from) & overlay.defenders.ever,
        None => Bitboard::EMPTY,
    };
    if among.any() { lanes - overlay.in_check(next, obstacles, among, lanes) } else { lanes }
}

/// Hands `each` every ply that a man can make in some of these ends, with the attack after it and those ends.
/// With `must_mate` it may leave out plies that mate in none.
#[inline(always)]
fn each_ply(
    overlay: &Overlay,
    attack: &Attack,
    rooks: Bitboard,
    must_mate: bool,
    lanes: &EndSet,
    mut each: impl FnMut(Ply, &Attack, &EndSet),
) {
    let Overlay { us, king, .. } = *overlay;
    let (men, obstacles, doubtful) = (&attack.men, overlay.obstacles(attack), overlay.doubtful(attack));
    let (barred, prey) = ((men.occupied() & !doubtful).with(king), overlay.defenders.ever & !attack.touched);
    let moved = |attack: &Attack, role: Role, from: Square, becomes: Role, to: Square| {
        let mut men = attack.men;
        men.toggle(role.of(us), from);
        if doubtful.contains(to) {
            men.role_at(to).inspect(|missing| men.toggle(missing.of(us), to));
        }
        men.toggle(becomes.of(us), to);
        Attack { men, touched: attack.touched | overlay.occupied() & Bitboard::from(from).with(to) }
    };
    let field = if overlay.may_uncover(attack) { Bitboard::EMPTY } else { attacks::king_attacks(king) };
    let mut screens = Bitboard::EMPTY;
    for slider in men.sliders(king, us, Bitboard::EMPTY) {
        let between = attacks::between(slider, king);
        screens |= if (between & obstacles.solid).more_than_one() { Bitboard::EMPTY } else { between };
    }
    for role in Role::ALL {
        let checks = match role {
            _ if !must_mate => Bitboard::FULL,
            Role::Pawn => attacks::pawn_attacks(!us, king) | Bitboard::BACKRANKS,
            Role::King => Bitboard::EMPTY,
            _ => attacks_of(king, role.of(us), obstacles.solid),
        };
        for from in men.role(role) {
            let wanted = if screens.contains(from) { Bitboard::FULL } else { checks };
            let targets = match role {
                Role::Pawn => {
                    pawn_pushes(us, from.into(), obstacles.solid) | attacks::pawn_attacks(us, from) & prey
                }
                Role::King => attacks::king_attacks(from) & !attacks::king_attacks(king),
                _ => attacks_of(from, role.of(us), obstacles.solid),
            };
            for to in targets & wanted & !barred {
                // Most checks from beside the king fail because he can take the man.
                let is_loose = || {
                    men.attackers(to, us, obstacles.solid.without(from).without(king))
                        .without(from)
                        .is_empty()
                };
                if must_mate && role != Role::King && field.contains(to) && is_loose() {
                    continue;
                }
                let mut lanes = overlay.reaches(attack, obstacles, from, to, *lanes);
                if role == Role::Pawn && from.file() == to.file() {
                    lanes = overlay.clear(obstacles, to.into(), lanes);
                } else if role == Role::Pawn {
                    lanes = lanes & overlay.defenders.at[to as usize];
                } else if doubtful.contains(to) {
                    lanes = lanes - overlay.attackers.at[to as usize];
                }
                let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
                for &becomes in if promotes { &PROMOTIONS[..] } else { std::slice::from_ref(&role) } {
                    if lanes.any() {
                        each(
                            Ply { from, to, role, becomes, kind: PlyKind::Plain },
                            &moved(attack, role, from, becomes, to),
                            &lanes,
                        );
                    }
                }
            }
        }
    }
    for rook in rooks {
        let (from, to) = castling_king(rook);
        if !attack.touched.contains(from) && attacks::between(from, rook).is_disjoint(obstacles.solid) {
            let next = moved(
                &moved(attack, Role::King, from, Role::King, to),
                Role::Rook,
                rook,
                Role::Rook,
                castling_rook(to).1,
            );
            each(
                Ply::new(Role::King, from, to, PlyKind::Castling),
                &next,
                &overlay.reaches(attack, obstacles, rook, from, *lanes),
            );
        }
    }
}
