//! Hooks for this crate's own tests and benchmarks. They may change in any release.

pub mod endgame;
pub mod engine;
pub mod training;

use std::sync::Mutex;

use crate::board::{Color, Mover, Passing, Plies, Ply, Position};
use crate::problem::write_fen;
use crate::rules::{State, Turn};
pub use crate::search::{Cuts, ForcedCuts};
use crate::study::taylor::exact::{SLICES, Tally, each_mate};
use crate::study::taylor::twins::position as twin_position;
use crate::{Options, Problem, Solver};

/// The options with only these shortcuts of the cooperative search in use.
pub fn with_cuts(options: Options, cuts: Cuts) -> Options {
    Options { cuts: (cuts, options.cuts.1), ..options }
}

/// The same for the search for forced wins.
pub fn with_forced_cuts(options: Options, cuts: ForcedCuts) -> Options {
    Options { cuts: (options.cuts.0, cuts), ..options }
}

/// Each position of the exact census that holds a mate, as a FEN with the length of its shortest, if `keep`
/// wants it; and the number of all the positions.
pub fn exact_census(
    solver: &Solver,
    rules: &str,
    series: u16,
    keep: impl Fn(&str, usize) -> bool + Sync,
) -> (Vec<(String, usize)>, u64) {
    let (game, mates) = (rules.parse().expect("the rule words are good"), Mutex::new(Vec::new()));
    let note = |state: &State, length: Plies| {
        let mate = Some((write_fen(state), length.get())).filter(|(fen, length)| keep(fen, *length));
        mates.lock().expect("no holder panics").extend(mate);
    };
    let (all, mut total) = (Vec::from_iter(0..SLICES), 0);
    let finish = &mut |_, tally: Tally| total += tally.positions;
    let ended =
        solver.with_control(None, |control| each_mate(&game, Turn(series), control, &[&all], &note, finish));
    ended.expect("the memory suffices");
    (mates.into_inner().expect("no holder panics"), total)
}

/// The positions of the twins' sample, as FENs.
pub fn twins(seed: u64, samples: usize) -> Vec<String> {
    let state = |job| State::new(twin_position(seed, job, &Default::default()), Color::White, Turn::FIRST);
    (0..samples).map(|job| write_fen(&state(job))).collect()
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
