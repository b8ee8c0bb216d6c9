//! The generator against shakmaty's.

mod support;

use seriatim::internals::perft;
use seriatim::{Fields, Problem, Solver};
use shakmaty::fen::Fen;
use shakmaty::variant::Antichess;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position, Role, Square};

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

/// The plies of series 1 after which the opponent has not already won, sorted.
fn safe_plies(solver: &Solver, position: &Antichess, rules: &str) -> Vec<String> {
    let mut fields = Fields::default();
    fields.fen = Some(Fen::from_position(position, EnPassantMode::Always).to_string());
    (fields.rules, fields.series, fields.within) = (Some(rules.into()), "1".parse().ok(), "1".parse().ok());
    let defence = seriatim::Defence::of(solver, &Problem::from_fields(fields).unwrap()).unwrap();
    let mut plies = Vec::from_iter(defence.refuges.iter().map(|refuge| refuge.example.uci()[0].to_string()));
    plies.sort();
    plies
}

#[test]
fn the_games_without_check_have_the_plies_of_antichess() {
    let (mut rng, solver) = (fastrand::Rng::with_seed(1), Solver::new(support::options(1)));
    let (mut quiet, mut optional, mut en_passant, mut kings) = (0, 0, 0, 0);
    for _ in 0..60 {
        let mut position = Antichess::default();
        for _ in 0..100 {
            let moves = position.legal_moves();
            let Some(&chosen) = rng.choice(&moves) else { break };
            let written = |keep: &dyn Fn(Antichess) -> bool| {
                let kept = moves.iter().filter(|&&m| keep(position.clone().play(m).unwrap()));
                let mut plies = Vec::from_iter(kept.map(|m| m.to_uci(CastlingMode::Standard).to_string()));
                plies.sort();
                plies
            };
            let losing = written(&|next| !next.legal_moves().is_empty());
            assert_eq!(safe_plies(&solver, &position, "losing"), losing, "{}", position.board());

            // Take-all adds only the quiet plies that a capture would have ruled out.
            let mut take_all = safe_plies(&solver, &position, "take-all");
            if chosen.is_capture() {
                optional += usize::from(take_all.len() > moves.len());
                take_all.retain(|ply| {
                    let [from, to] = [&ply[..2], &ply[2..4]].map(|text| text.parse::<Square>().unwrap());
                    position.them().contains(to)
                        || position.board().pawns().contains(from) && from.file() != to.file()
                });
            }
            assert_eq!(take_all, written(&|_| true), "{}", position.board());

            quiet += usize::from(!chosen.is_capture());
            en_passant += moves.iter().filter(|m| m.is_en_passant()).count();
            kings += moves.iter().filter(|m| m.promotion() == Some(Role::King)).count();
            position.play_unchecked(chosen);
        }
    }
    assert!([quiet, optional, en_passant, kings].iter().all(|&met| met >= 3));
}
