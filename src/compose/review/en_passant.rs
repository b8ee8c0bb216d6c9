//! The key that a problem lacks only because its diagram gives no right to take en passant.

use super::{EFFORT, further};
use crate::board::{Bitboard, Color, Passing, Position, Role, attacks, forward};
use crate::problem::fen::passable;
use crate::problem::{Fields, Problem};
use crate::search::{Control, Extent};
use crate::solve::{Options, Report, Solution, solver};

/// For a problem with no solution: one that it has if the last move was some pawn's double step.
pub fn solution(report: &Report, control: &Control) -> Option<Solution> {
    let Problem { fields, question, start, letters, .. } = &report.problem;
    let (position, men, us) = (&start.position, start.position.men(), start.mover);
    let could_be_taken = |&passed: &_| {
        let way = Bitboard::from(passed) | forward(us, Bitboard::from(passed));
        way.is_disjoint(men.occupied())
            && attacks::pawn_attacks(!us, passed).intersects(men.of(us, Role::Pawn))
    };
    let solve = |passed| {
        let (mut start, rooks) = (*start, position.castling(Color::White) | position.castling(Color::Black));
        start.position = Position::new(*men, rooks, Bitboard::from_square(passed));
        let fields = Fields { solution: None, ..fields.clone() };
        let problem = Problem { letters: *letters, ..Problem::new(fields, question.clone(), start).ok()? };
        let options = Options { extent: Extent::First, variations: 0, review: false, ..Options::default() };
        let found = further(control, |mut control| {
            // It is the search that has just been made, with one first ply more.
            control.limits.budget = EFFORT + 2 * report.nodes();
            solver::run(&problem, &options, control)
        });
        found.solutions().next()
    };
    // A score says what the last move was.
    let is_open = fields.moves.is_none()
        && report.problem.game().ok().is_none_or(|game| game.laws.passing != Passing::Never);
    let candidates = passable(men, us) & !position.passed(!us);
    candidates.into_iter().filter(|_| is_open).filter(could_be_taken).find_map(solve)
}
