//! For each cut, positions in which a careless version of it gives a wrong count.
//!
//! The comment on each is the careless assumption. With that assumption written into the search, the
//! position's count changes.

mod support;

use rayon::prelude::*;
use seriatim::Problem;
use seriatim::internals::{Cuts, with_cuts};
use shakmaty::Color::{self, Black, White};
use shakmaty::Square;
use support::minimax::Minimax;
use support::openings::Opening;
use support::plain::Kind::{self, *};
use support::plain::{Case, Terms};
use support::referee::Rules;
use support::{Answer, options, solve};

const MATE: bool = false;
const STALEMATE: bool = true;

/// The board with its rights, the kind, the goal, the loser and the plies.
const TRAPS: &[(&str, Kind, bool, Color, usize)] = &[
    // A colour never castles.
    ("4k2r/1K6/1b3p2/3rR3/2q3b1/8/r7/1N6 k", Italian, MATE, White, 3),
    // The last ply is never castling.
    ("8/4N3/8/6Q1/3P4/P4kr1/8/4K2R K", Scottish, MATE, Black, 3),
    // Every check is direct.
    ("4k2r/1K6/1b3p2/3rR3/2q3b1/8/r7/1N6 k", Italian, MATE, White, 3),
    // No check is double.
    ("8/4r3/8/8/8/6R1/2qn2KP/7Q", SeriesHelp, MATE, White, 3),
    // A pawn taken en passant uncovers nothing.
    ("8/5pb1/6K1/2k3B1/2P1rp2/3b4/4N1P1/8", Poc, MATE, White, 4),
    // En passant uncovers only one line.
    ("n3B3/2Rp4/6p1/R1P5/1pk5/2Bb4/2p5/2B5", Help, MATE, Black, 3),
    // A pawn who uncovers a check never promotes with a second.
    ("8/1kPQ4/8/4K1p1/P2Q4/2b5/8/8", Scottish, MATE, Black, 3),
    // No parry is stopped by a pin.
    ("8/6rn/P1R5/1B6/N2P4/1q1RP3/3Q1NqR/2K2k2", Help, MATE, Black, 4),
    // No parry is stopped by a man in its way.
    ("8/6rn/P1R5/1B6/N2P4/1q1RP3/3Q1NqR/2K2k2", Help, MATE, Black, 4),
    // No parry is made a forbidden check.
    ("8/8/B7/N7/b2R4/k1p5/p2K4/3n2B1", Italian, MATE, Black, 4),
    // No flight is made a forbidden check.
    ("6r1/3p4/8/5rk1/8/2Q2n2/8/4K2R K", Italian, MATE, Black, 3),
    // No man shields a king from a wrong check.
    ("4k2r/1K6/1b3p2/3rR3/2q3b1/8/r7/1N6 k", Italian, MATE, White, 3),
    // The cover bound forgets that a flight can be a forbidden check.
    ("6r1/3p4/8/5rk1/8/2Q2n2/8/4K2R K", Italian, MATE, Black, 3),
    // The cover bound charges again for plies already owed.
    ("4k2r/1K6/1b3p2/3rR3/2q3b1/8/r7/1N6 k", Italian, MATE, White, 3),
    // No man leaves his square and returns.
    ("4K3/1p1r4/r1b5/8/P7/5k2/8/8", Poc, MATE, White, 4),
    // Pawns promote only to queen and knight.
    ("5b2/1p6/P7/5k2/K7/Pp1p4/r1R5/8", Series, MATE, White, 3),
    // A pawn takes only men at home.
    ("8/n1k5/2P5/2P5/2rpQ1n1/1qP5/2n2n2/2K5", Help, STALEMATE, White, 3),
    // A victim must stand on the square of the capture.
    ("2r5/8/8/7Q/6p1/8/3k1PKP/8", Poc, MATE, White, 4),
    // Pictures cover a first ply en passant.
    ("7b/p7/8/Pp6/7p/1p6/1p5P/1K6 - b6", HelpSelf, STALEMATE, White, 4),
    // The last ply of a discovery captures nothing.
    ("8/6rn/P1R5/1B6/N2P4/1q1RP3/3Q1NqR/2K2k2", Help, MATE, Black, 4),
    // A promoted man keeps off all the squares where a queen would check.
    ("8/3P4/R7/7k/5P1n/6K1/B7/8", Series, MATE, Black, 3),
    // The last ply never comes along the line of its own check.
    ("3Nk2r/6nR/6R1/8/8/8/3R4/2K5 k", Help, MATE, Black, 3),
    // A king keeps off every square that a wall attacks, shielded or not.
    ("8/4r3/8/8/8/6R1/2qn2KP/7Q", SeriesHelp, MATE, White, 3),
    // A facing pawn is never taken by another man.
    ("7k/p4Kpn/8/6P1/8/8/8/8", Help, MATE, Black, 8),
    // A facing pawn never captures his way out.
    ("5Bk1/6Pp/4P1PP/6N1/8/5P2/3PB3/4K3", Help, MATE, Black, 3),
    // No stalemate has a pin.
    ("8/n1k5/2P5/2P5/2rpQ1n1/1qP5/2n2n2/2K5", Help, STALEMATE, White, 3),
    // A piece that moved is never walled in by his own men.
    ("k7/8/8/2Q5/4b3/6p1/8/6K1", SeriesHelp, STALEMATE, Black, 3),
    // No doomed man falls en passant.
    ("8/1p2NRP1/6k1/2P5/6N1/8/8/8", SeriesHelp, STALEMATE, Black, 4),
    // A rook or a bishop is never stuck in a pin.
    ("8/1B3R2/R7/8/4R3/k7/p7/2K5", SeriesHelp, STALEMATE, Black, 4),
    // Nor is a pawn.
    ("3R4/7k/2Q3p1/3R2q1/4Q3/8/4K3/8", SeriesHelp, STALEMATE, Black, 4),
    // Nor is a knight.
    ("8/8/8/7Q/N2B2B1/2K3n1/8/4k3", SeriesHelp, STALEMATE, Black, 4),
    // The answer never blocks a pawn.
    ("8/8/8/8/3Q4/5p1p/6k1/K2N4", SeriesHelp, STALEMATE, Black, 4),
    // The answer takes no man.
    ("6k1/6P1/4K1n1/8/8/4B3/8/8", SeriesHelp, STALEMATE, Black, 4),
    // The answer takes no man who has stayed at home.
    ("2K5/4Qk1R/6N1/8/7B/8/5p2/8", SeriesHelp, STALEMATE, Black, 4),
    // A blockade always leaves a man over.
    ("8/8/2N5/8/2Rb4/1p6/8/Bk1K4", SeriesHelp, STALEMATE, Black, 5),
    // An attacker who is in the way is never taken.
    ("8/3B4/8/8/1R1P4/q3B3/p4K2/k7", SeriesHelp, STALEMATE, Black, 4),
    // Only plies that bring a man nearer are generated, whatever the slack.
    ("4k2r/1K6/1b3p2/3rR3/2q3b1/8/r7/1N6 k", Italian, MATE, White, 3),
    // A man who has done his assignment, and then strays, need not come back.
    ("8/8/8/pNKB4/k7/N7/8/8", Series, MATE, Black, 4),
    // No man in the way of the last ply leaves with the ply before it.
    ("8/8/8/7Q/K6B/7p/7k/8", Help, MATE, Black, 4),
    // No defender leaves that way after the attacker's last ply but one.
    ("8/6bR/8/3K4/8/k6B/8/8", Help, MATE, Black, 3),
    // A defender who owes no ply never leaves that way.
    ("7K/8/8/8/8/k7/4Qp2/7R", Help, MATE, Black, 4),
    // The finisher never comes back over the square that he left.
    ("3k4/R7/8/8/6pQ/8/8/6K1", Help, MATE, Black, 4),
    // The survey ignores whose turn it is.
    ("1q6/1k1KQ3/7P/1Nb5/8/8/8/8", Poc, MATE, White, 4),
    // The survey lets a series go on after a check.
    ("5r2/8/PQ6/7P/8/5p1P/7P/3rk2K", SeriesSelf, MATE, White, 3),
    // The table ignores castling and en passant rights.
    ("8/8/8/2pP4/P7/8/pk1P2qp/3K3R - c6", SeriesHelp, MATE, White, 4),
];

#[test]
fn no_cut_falls_into_its_trap() {
    TRAPS.par_iter().for_each(|&(fen, kind, stalemate, loser, plies)| {
        let case = Case::new(fen, Terms { kind, stalemate, loser }, plies);
        let expected = case.solve();
        assert!(!expected.by_length.is_empty(), "{}", case.epd());
        for cuts in Cuts::each_thrown().chain([Cuts::default()]) {
            let report = solve(&case.problem(), with_cuts(options(1), cuts));
            assert_eq!(Answer::of(&report), expected, "{cuts:?}: {}", case.epd());
        }
    });
}

/// The board with a pawn who may be taken en passant, the rules, and White's series.
const VARIANT_TRAPS: &[(&str, Option<Square>, &str, usize)] = &[
    // An unmoved pawn is never pinned, so the round must wait for him.
    ("k7/8/2K1P2r/8/3P4/8/1Q6/6b1", None, "english", 3),
    // The king never walks into that pin.
    ("k7/8/4P2r/1K6/3P4/8/1R6/6b1", None, "english", 3),
    // A pawn's step is never a forbidden check.
    ("8/k2K4/3R4/1P6/8/8/8/4b3", None, "english,italian", 4),
    // A pawn who is blocked holds up the round too.
    ("1k6/8/2Q5/1K6/3P2b1/8/8/8", None, "english,italian", 4),
    // A victim is taken only on his own square.
    ("8/4n3/8/4Pp2/8/8/8/8", Some(Square::F5), "take-all", 2),
    // A pawn promotes only to a queen.
    ("1n6/2Pn4/8/2r5/8/8/8/8", None, "take-all", 3),
    // A pawn takes only as a pawn.
    ("n7/1P6/8/r1n5/8/8/8/8", None, "take-all", 3),
    // A piece is walled in only where he stands.
    ("6n1/8/5BP1/8/8/8/8/8", None, "losing", 3),
];

#[test]
fn no_cut_of_a_variant_falls_into_its_trap() {
    VARIANT_TRAPS.par_iter().for_each(|&(board, liable, words, series)| {
        let rules = Rules::new(words);
        let mut opening = Opening::new(&rules, board.parse().unwrap(), White, series);
        opening.first.state.liable.extend(liable);
        let expected = Minimax::new(&rules, White, u64::MAX).series(&opening.first).unwrap();
        assert!(!expected.by_length.is_empty(), "{opening}");
        let problem = Problem::from_fields(opening.fields()).unwrap();
        for cuts in Cuts::each_thrown().chain([Cuts::default()]) {
            assert_eq!(
                Answer::of(&solve(&problem, with_cuts(options(1), cuts))),
                expected,
                "{cuts:?}: {opening}"
            );
        }
    });
}
