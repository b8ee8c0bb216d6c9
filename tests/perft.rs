//! The generator against shakmaty's.

mod support;

use seriatim::Problem;
use seriatim::internals::perft;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

fn assert_same_perft(position: &Chess, depth: usize) {
    let fen = Fen::from_position(position, EnPassantMode::Always).to_string();
    let ours = perft(&Problem::composed(&fen, "h#1").unwrap(), depth);
    assert_eq!(ours as u64, shakmaty::perft(position, depth as u32), "{fen}");
}

/// Each is thick with castling, en passant, promotion or pins.
const POSITIONS: [&str; 5] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/1P4P1/8/2pP1Pp1/8/8/1p4p1/R3K2R w KQkq c6 0 1",
    "8/3p1p2/8/K3P2r/R3p2k/8/3P1P2/8 b - - 0 1",
    "r3k2r/pq1nbppp/2b5/1B2Q3/1b2q3/2N5/PP1BNPPP/R3K2R w KQkq - 0 1",
    "n1n1k3/PPP1p1b1/8/3P4/3p4/3K4/1B2Pppp/5N1N b - - 0 1",
];

fn positions() -> impl Iterator<Item = Chess> {
    POSITIONS.iter().map(|fen| fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap())
}

#[test]
fn perft_agrees_on_awkward_positions() {
    positions().for_each(|position| assert_same_perft(&position, 4));
}

#[test]
fn perft_agrees_along_random_games() {
    let mut rng = fastrand::Rng::with_seed(1);
    for mut position in positions().flat_map(|start| vec![start; 10]) {
        for _ in 0..60 {
            let Some(m) = rng.choice(position.legal_moves()) else { break };
            position.play_unchecked(m);
            assert_same_perft(&position, 2);
        }
    }
}

#[test]
fn the_initial_array_has_its_known_mates() {
    let by_length = |stipulation| {
        let problem = Problem::composed(POSITIONS[0], stipulation).unwrap();
        Vec::from_iter(support::Answer::of(&support::solve(&problem, support::options(2))).by_length)
    };
    assert_eq!(by_length("h#2.5"), [(5, 347)]);
    assert_eq!(by_length("h#3"), [(4, 8), (6, 10_828)]);
}
