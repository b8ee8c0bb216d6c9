//! Hooks for this crate's own tests and benchmarks. They may change in any release.

use crate::board::{Color, Mover, Passing, Ply, Position};
pub use crate::search::Cuts;
use crate::{Options, Problem};

/// The options with only these shortcuts in use.
pub fn with_cuts(options: Options, cuts: Cuts) -> Options {
    Options { cuts, ..options }
}

/// The number of orthodox lines of `depth` plies from the problem's position.
pub fn perft(problem: &Problem, depth: usize) -> usize {
    fn lines(position: &Position, us: Color, lists: &mut [Vec<Ply>]) -> usize {
        let Some((plies, deeper)) = lists.split_first_mut() else { return 1 };
        plies.clear();
        Mover::new(position, us).any(|ply| {
            plies.push(ply);
            false
        });
        if deeper.is_empty() {
            return plies.len();
        }
        plies.iter().map(|&ply| lines(&position.play(us, ply, Passing::LastPly), !us, deeper)).sum()
    }
    lines(&problem.start.position, problem.start.mover, &mut vec![Vec::new(); depth])
}
