//! Long plays, and counts beyond 64 bits.

mod support;

use num_bigint::BigUint;
use seriatim::{Ending, Extent, Options, Problem};
use shakmaty::Color;
use support::plain::{Case, Kind, Terms};
use support::{lines, options, solve};

/// King and knight wander at will, until the knight mates on f7.
const WANDERER: &str = "6rk/6pp/8/8/8/8/8/KN6";

/// A lone knight wanders, and mates on f7.
const SMOTHERED: &str = "6rk/6pp/8/8/8/8/8/1N6 w";

/// Counts the lines of each length forwards, a layer of positions at a time, with the plain solver's plies.
fn count_by_layers(case: &Case) -> BigUint {
    let mut layer = rustc_hash::FxHashMap::from_iter([(case.start.clone(), BigUint::from(1_u8))]);
    let mut total = BigUint::ZERO;
    for _ in 0..case.plies {
        for (state, paths) in std::mem::take(&mut layer) {
            total +=
                &paths * case.terms.moves(&state, 1).filter(|(_, next)| case.terms.is_goal(next)).count();
            case.terms.moves(&state, 2).for_each(|(_, next)| *layer.entry(next).or_default() += &paths);
        }
    }
    total
}

#[test]
fn a_series_of_300_is_counted_exactly() {
    let case = Case::new(WANDERER, Terms { kind: Kind::Series, stalemate: false, loser: Color::Black }, 300);
    let expected = count_by_layers(&case);
    assert!(expected.bits() > 255);
    for threads in [1, 3] {
        let report = solve(&case.problem(), options(threads));
        assert_eq!(report.count().to_string(), expected.to_string());
        assert_eq!(report.by_length().last().unwrap().0.get(), 300);
    }
}

#[test]
fn the_longest_series_is_solved_and_listed() {
    let problem = Problem::series(SMOTHERED, "italian", 1000).unwrap();
    for (extent, ending) in [(Extent::First, Ending::FoundOne), (Extent::All, Ending::Complete)] {
        let mut options = options(1);
        (options.extent, options.max_solutions) = (extent, Some(1));
        let report = solve(&problem, options);
        assert_eq!(report.ending(), ending);
        assert_eq!(lines(&report)[0].split(' ').count(), 1000);
    }
}

#[test]
fn a_first_italian_mate_with_plies_to_spare_is_legal() {
    for plies in 11..=15 {
        let terms = Terms { kind: Kind::Italian, stalemate: false, loser: Color::Black };
        let case = Case::new("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR KQkq", terms, plies);
        let mut options = options(2);
        options.extent = Extent::First;
        let line = lines(&solve(&case.problem(), options)).remove(0);
        assert_eq!(line.split(' ').count(), plies);
        let play = |state, (left, text): (usize, &str)| {
            terms.moves(&state, left).find(|(m, _)| m.to_string() == text).unwrap().1
        };
        assert!(terms.is_goal(&(1..=plies).rev().zip(line.split(' ')).fold(case.start, play)), "{line}");
    }
}

#[test]
fn a_list_that_outgrows_the_memory_says_so_and_the_count_stays_exact() {
    let problem = Problem::series("4k3/8/8/8/8/8/8/RN2K1NR w - -", "italian", 7).unwrap();
    let run = |memory| {
        let mut options = options(2);
        (options.memory, options.max_solutions) = (memory, None);
        solve(&problem, options)
    };
    let (roomy, cramped) = (run(1 << 30), run(Options::LEAST_MEMORY));
    assert!(roomy.is_fully_listed() && cramped.is_complete() && !cramped.is_fully_listed());
    assert_eq!(cramped.count(), roomy.count());
    assert!(cramped.solutions().take(1000).eq(roomy.solutions().take(1000)));
}
