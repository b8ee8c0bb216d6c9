//! The real search against the plain solver, on seeded problems of every kind.
//!
//! `CASES`, `SEED` and `EFFORT` in the environment set how many problems, the first seed, and how hard
//! they are. The long run is in `docs/testing.md`.

mod support;

use std::collections::BTreeMap;

use rayon::prelude::*;
use seriatim::internals::{Cuts, ForcedCuts, with_cuts, with_forced_cuts};
use seriatim::{Count, Ending, Extent, Journal, Options, Problem, Solver, Status};
use shakmaty::{Bitboard, Role, Square, attacks};
use support::maker::{blocked, make, zugzwang};
use support::plain::{Case, Kind};
use support::{Answer, family, lines, options, setting, solve};

fn seeds(default: u64) -> std::ops::Range<u64> {
    let first = setting("SEED", 0);
    first..first + setting("CASES", default)
}

/// The corners of the rules that a case's solutions go through.
fn corners(case: &Case, answer: &Answer) -> Vec<&'static str> {
    let terms = case.terms;
    let mut found = vec!["problems"];
    found.extend((!answer.by_length.is_empty()).then_some("solved"));
    for line in answer.lines.iter().flatten().take(30) {
        let (mut state, plies) = (case.start.clone(), line.split(' ').count() + usize::from(terms.is_self()));
        for (left, text) in (1..=plies).rev().zip(line.split(' ')) {
            let (m, next) = terms.moves(&state, left).find(|(m, _)| m.to_string() == text).unwrap();
            let (role, sideways) = (state.board.role_at(m.from), m.from.file().distance(m.to.file()));
            found.extend((role == Some(Role::King) && sideways == 2).then_some("castling"));
            found.extend(
                (role == Some(Role::Pawn) && sideways == 1 && state.board.role_at(m.to).is_none())
                    .then_some("en passant"),
            );
            found.extend(m.promotion.map(|_| "promotion"));
            state = next;
        }
        let board = &state.board;
        let checkers = |without: Option<Square>| {
            let occupied = board.occupied() & !without.into_iter().collect::<Bitboard>();
            board.attacks_to(board.king_of(terms.loser).unwrap(), !terms.loser, occupied).count()
        };
        found.extend((checkers(None) == 2).then_some("double check"));
        found.extend(
            board
                .by_color(terms.loser)
                .into_iter()
                .any(|man| checkers(Some(man)) > checkers(None))
                .then_some("pin"),
        );
        found.extend(
            (terms.kind == Kind::Italian && state.moves(terms.loser, false).next().is_some())
                .then_some("Italian mate"),
        );
    }
    found.sort_unstable();
    found.dedup();
    found
}

#[test]
fn the_search_gives_the_plain_solvers_solutions() {
    let effort = setting("EFFORT", 5000) as f64;
    let check = |seed| {
        let case = make(seed, effort);
        let expected = case.solve();
        assert_eq!(Answer::of(&solve(&case.problem(), options(1))), expected, "seed {seed}: {}", case.epd());
        corners(&case, &expected)
    };
    let mut tally = BTreeMap::new();
    for corner in seeds(1600).into_par_iter().flat_map_iter(check).collect::<Vec<_>>() {
        *tally.entry(corner).or_insert(0) += 1;
    }
    println!("{tally:?}");
    assert!(tally["solved"] * 2 > tally["problems"], "{tally:?}");
    for corner in ["castling", "en passant", "promotion", "double check", "pin", "Italian mate"] {
        assert!(
            tally.get(corner).is_some_and(|&cases| cases * 400 > tally["problems"]),
            "too little {corner}: {tally:?}"
        );
    }
}

/// These problems are too long for the plain solver. The search without pictures stands in for it.
#[test]
fn pictures_lose_no_solution_of_longer_problems() {
    let effort = setting("EFFORT", 5000) as f64 * 60.0;
    seeds(1600).into_par_iter().filter(|seed| seed / 16 % 5 == 0).for_each(|seed| {
        let case = make(seed, effort);
        let bare = with_cuts(options(1), Cuts { table: true, ..Cuts::NONE });
        assert_eq!(
            Answer::of(&solve(&case.problem(), options(1))),
            Answer::of(&solve(&case.problem(), bare)),
            "seed {seed}: {}",
            case.epd()
        );
    });
}

/// Each is made as long as the search with only its table can afford. Such plays go to the state graph, so the
/// shorter ones are solved by pictures as well.
#[test]
fn long_blocked_plays_lose_no_solution() {
    let effort = setting("EFFORT", 5000) * 4;
    let check = |seed| {
        let (mut case, bare) = (blocked(seed), Cuts { table: true, ..Cuts::NONE });
        let counts = |case: &Case, cuts| {
            let mut options = with_cuts(options(1), cuts);
            options.max_solutions = Some(20);
            let report = solve(&case.problem(), options);
            assert!(report.is_complete());
            let by_length = Vec::from_iter(report.by_length().map(|(length, count)| (length, count.clone())));
            ((by_length, lines(&report)), report.nodes())
        };
        let (mut expected, mut nodes) = counts(&case, bare);
        while nodes < effort && case.plies < 30 {
            case.plies += 2;
            (expected, nodes) = counts(&case, bare);
        }
        assert_eq!(counts(&case, Cuts::default()).0, expected, "seed {seed}: {}", case.epd());
        if case.plies <= 14 {
            let pictures = Cuts { state_graph: false, ..Cuts::default() };
            assert_eq!(counts(&case, pictures).0, expected, "seed {seed}: {}", case.epd());
        }
        (case.plies, !expected.0.is_empty())
    };
    let cases: Vec<_> = seeds(64).into_par_iter().map(check).collect();
    let long = cases.iter().filter(|(plies, _)| *plies > 14).count();
    let solved = cases.iter().filter(|(_, is_solved)| *is_solved).count();
    println!("{} problems: {long} of over 14 plies, {solved} solved", cases.len());
    assert!(long * 16 > cases.len() && solved * 8 > cases.len());
}

/// With plies to spare there are more stalemates than the one that was built.
#[test]
fn series_helpstalemates_lose_no_solution() {
    seeds(120).into_par_iter().for_each(|seed| {
        let mut case = make(16 * seed + 13, setting("EFFORT", 5000) as f64);
        assert!(case.epd().contains("ser-h="), "{}", case.epd());
        case.plies += 1 + seed as usize % 2;
        let answer = |cuts| Answer::of(&solve(&case.problem(), with_cuts(options(1), cuts)));
        assert_eq!(
            answer(Cuts::default()),
            answer(Cuts { table: true, ..Cuts::NONE }),
            "seed {seed}: {}",
            case.epd()
        );
    });
}

/// With a move to spare there are more ways to force the mate than the one that was built.
#[test]
fn self_play_loses_no_solution() {
    seeds(160).into_par_iter().for_each(|seed| {
        let effort = setting("EFFORT", 5000) as f64 / 4.0;
        let mut case = if seed % 4 < 2 { make(16 * seed + 8 + seed % 2, effort) } else { zugzwang(seed) };
        case.plies += if case.plies == 3 { 2 } else { 0 };
        let answer = |cuts| Answer::of(&solve(&case.problem(), with_cuts(options(1), cuts)));
        let expected = answer(Cuts { table: true, ..Cuts::NONE });
        for cuts in [Cuts::default(), Cuts { forcing: false, ..Cuts::default() }] {
            assert_eq!(answer(cuts), expected, "seed {seed}, {cuts:?}: {}", case.epd());
        }
    });
}

#[test]
fn no_cut_changes_an_answer_when_it_is_turned_off() {
    (10_000..10_160).into_par_iter().for_each(|seed| {
        let case = make(seed, 2000.0);
        let expected = case.solve();
        for cuts in Cuts::each_thrown().chain([Cuts::NONE]) {
            let report = solve(&case.problem(), with_cuts(options(1), cuts));
            assert_eq!(Answer::of(&report), expected, "{cuts:?}: {}", case.epd());
        }
    });
}

#[test]
fn threads_and_memory_change_neither_the_solutions_nor_their_order() {
    for seed in 20_000..20_096 {
        let case = make(seed, 200_000.0);
        let output = |threads, memory| {
            let mut options = options(threads);
            options.memory = memory;
            let report = solve(&case.problem(), options);
            (Answer::of(&report).by_length, lines(&report))
        };
        let expected = output(1, 1 << 30);
        assert_eq!(output(7, 1 << 30), expected, "{}", case.epd());
        assert_eq!(output(2, Options::LEAST_MEMORY), expected, "{}", case.epd());
    }
}

#[test]
fn first_shortest_and_a_short_list_are_parts_of_the_whole_answer() {
    (30_000..30_192).into_par_iter().for_each(|seed| {
        let case = make(seed, 4000.0);
        let run = |extent, most| {
            let cuts = Cuts { always_state_graph: seed / 32 % 3 == 0, ..Cuts::default() };
            let mut options = with_cuts(options(1 + seed as usize / 16 % 2), cuts);
            (options.extent, options.max_solutions) = (extent, most);
            solve(&case.problem(), options)
        };
        let whole = run(Extent::All, None);
        assert_eq!(
            whole.mates().iter().map(|mate| mate.lines()).sum::<Count>(),
            whole.count(),
            "{}",
            case.epd()
        );
        if whole.count() > Count::from(20_000) {
            return;
        }
        let all = lines(&whole);
        assert_eq!(Some(all.len() as u64), whole.count().to_u64(), "{}", case.epd());

        let few = run(Extent::All, Some(3));
        assert_eq!(
            (few.count(), &lines(&few)[..]),
            (whole.count(), &all[..all.len().min(3)]),
            "{}",
            case.epd()
        );

        let least = whole.by_length().next().map_or(0, |(_, count)| count.to_u64().unwrap() as usize);
        assert_eq!(lines(&run(Extent::Shortest, None)), all[..least], "{}", case.epd());

        let first = run(Extent::First, None);
        match &lines(&first)[..] {
            [] => assert!(all.is_empty() && first.status() == Status::None, "{}", case.epd()),
            [line] => assert!(all.contains(line), "{line}: {}", case.epd()),
            more => panic!("{more:?}: {}", case.epd()),
        }
    });
}

/// The referee holds the search without this cut, on smaller cases. Here the pawns that the cut counts are
/// next to a king, where they may be pinned or give a forbidden check.
#[test]
fn the_bound_on_rounds_loses_no_solution() {
    let check = |seed: u64| {
        let (mut rng, mut case) = (fastrand::Rng::with_seed(seed), make(16 * seed + seed % 3, 300.0));
        let (us, board) = (!case.terms.loser, &mut case.start.board);
        for king in board.kings() {
            let pawn = rng.choice(attacks::king_attacks(king) & !board.occupied() & !Bitboard::BACKRANKS)?;
            board.set_piece_at(pawn, us.pawn());
            let behind =
                attacks::queen_attacks(pawn, board.occupied()) & attacks::ray(king, pawn) & !board.occupied();
            if let Some(square) = rng.choice(behind).filter(|_| board.white().contains(king) == us.is_white())
            {
                board.set_piece_at(square, Role::Queen.of(!us));
            }
        }
        let rules = if case.terms.kind == Kind::Italian { "english,italian" } else { "english" };
        let problem = Problem::series(&case.fen(), rules, rng.usize(4..=7)).ok()?;
        let [with, without] = [true, false]
            .map(|rounds| solve(&problem, with_cuts(options(1), Cuts { rounds, ..Cuts::default() })));
        assert_eq!(Answer::of(&with), Answer::of(&without), "{problem}: {}", case.fen());
        Some(with.status() == Status::Solved && with.nodes() < without.nodes())
    };
    let cut_and_solved = seeds(400).into_par_iter().filter(|&seed| check(seed) == Some(true)).count();
    assert!(cut_and_solved >= 10, "{cut_and_solved}");
}

fn with_journal(journal: &Journal, threads: usize, extent: Extent) -> Solver {
    let mut options = options(threads);
    (options.journal, options.extent) = (Some(journal.clone()), extent);
    Solver::new(options)
}

/// The whole is given only what the shares have proved, so a wrong count in one would show in the answer.
fn work_of_shares(problem: &Problem, shares: u64, threads: usize) -> Journal {
    let whole = Journal::default();
    for number in 1..=shares {
        let journal = Journal::of_share(format!("{number}/{shares}").parse().unwrap());
        assert_eq!(with_journal(&journal, threads, Extent::All).solve_share(problem), Ending::Complete);
        whole.load(&journal.save()).unwrap();
    }
    whole
}

/// With plies to spare one mate has the work of many shares, which then divide it by the squares that change.
#[test]
fn shares_of_one_mate_lose_no_solution() {
    let check = |problem: &Problem, threads| {
        let merged = with_journal(&work_of_shares(problem, 12, threads), 1, Extent::All).solve(problem);
        assert_eq!(Answer::of(&merged), Answer::of(&solve(problem, options(1))), "{problem:?}");
    };
    // A square is unchanged if its man comes back, or if one like him takes his place.
    check(&Problem::series("7k/6pp/8/8/8/8/8/K2R1N1N w", "scottish", 5).unwrap(), 1);
    seeds(48).into_par_iter().for_each(|seed| {
        let mut case = make(seed, 1000.0);
        case.plies += if case.terms.kind == Kind::Poc { 0 } else { 2 };
        check(&case.problem(), 1 + seed as usize % 2);
    });
}

#[test]
fn shares_add_up_to_the_plain_solvers_solutions() {
    let check = |seed: u64| {
        let case = make(seed, 20_000.0);
        let whole = work_of_shares(&case.problem(), 1 + seed % 5, 1 + seed as usize % 2);
        let (merged, expected) = (with_journal(&whole, 1, Extent::All).solve(&case.problem()), case.solve());
        assert_eq!(Answer::of(&merged), expected, "seed {seed}: {}", case.epd());
        assert_eq!(lines(&merged), lines(&solve(&case.problem(), options(1))), "seed {seed}");
        let first = lines(&with_journal(&whole, 1, Extent::First).solve(&case.problem()));
        assert_eq!(first.len(), usize::from(!expected.by_length.is_empty()), "seed {seed}");
        assert!(
            expected.lines.as_ref().is_none_or(|all| first.iter().all(|line| all.contains(line))),
            "seed {seed}"
        );
        !expected.by_length.is_empty() && merged.nodes() < solve(&case.problem(), options(1)).nodes()
    };
    let shared = seeds(320).into_par_iter().filter(|&seed| check(seed)).count();
    assert!(shared > 100, "only {shared} problems had solutions to share");
}

#[test]
fn solutions_come_once_each_and_a_flaw_stops_the_search() {
    seeds(320).into_par_iter().for_each(|seed| {
        let (case, mut heard) = (make(seed, 5000.0), Vec::new());
        let (problem, mut options) = (case.problem(), options(1 + seed as usize % 3));
        let Some(expected) = case.solve().lines else { return };
        let whole = Solver::new(options.clone()).solve_with(&problem, |solution| {
            heard.push(Vec::from_iter(solution.uci().iter().map(|ply| ply.as_str())).join(" "));
            std::ops::ControlFlow::Continue(())
        });
        heard.sort();
        assert_eq!(heard, expected, "seed {seed}: {}", case.epd());
        (options.extent, options.review) = (Extent::UntilUnsound, true);
        let stopped = solve(&problem, options);
        assert_eq!(stopped.verdict(), whole.verdict(), "seed {seed}: {}", case.epd());
        assert!(lines(&stopped).iter().all(|line| expected.contains(line)), "seed {seed}");
    });
}

/// Every combination of an introduction, `exact-`, a series, a play and a goal.
#[test]
fn the_wider_family_gives_the_plain_solvers_solutions() {
    let check = |seed| {
        let form = family::Form::make(&mut fastrand::Rng::with_seed(seed));
        let (fen, stipulation, expected) = (form.fen(), form.stipulation(), form.solve());
        let problem = Problem::composed(&fen, &stipulation).unwrap();
        assert!(
            problem.to_string().starts_with(&format!("{stipulation},")),
            "{problem} is not {stipulation}"
        );
        let cuts = Cuts { always_state_graph: seed % 3 == 0, always_draw: seed % 2 == 0, ..Cuts::default() };
        let report = solve(&problem, with_cuts(options(1), cuts));
        assert_eq!(report.count().to_u64(), Some(expected.len() as u64), "seed {seed}: {fen} {stipulation}");
        let mut found = lines(&report);
        found.sort();
        let is_listed = |line| expected.binary_search(line).is_ok();
        assert!(
            found.iter().all(is_listed) && found.is_sorted_by(|a, b| a < b),
            "seed {seed}: {fen} {stipulation}"
        );
        assert_eq!(found.len(), expected.len().min(support::LISTED as usize), "seed {seed}");
        let introduction = if form.introduction > 0 { "->" } else { "" };
        let parts =
            [form.series, form.play, form.goal, introduction, if form.is_exact { "exact-" } else { "" }];
        parts.into_iter().filter(move |_| !expected.is_empty())
    };
    let solved = Vec::from_par_iter(seeds(1500).into_par_iter().flat_map_iter(check));
    for part in [&family::SERIES[..], &family::PLAYS, &family::GOALS, &["->", "exact-"]].concat() {
        assert!(solved.contains(&part), "no problem with `{part}` has a solution");
    }
}

/// Popeye solves neither form, so the plain solver is their only check.
#[test]
fn series_help_reflex_and_semi_reflex_give_the_plain_solvers_solutions() {
    let check = |seed| {
        let (form, play) =
            (family::Form::make(&mut fastrand::Rng::with_seed(seed)), ["hr", "semi-r"][seed as usize % 2]);
        let moves = 1 + seed as usize / 2 % if play == "hr" { 2 } else { 3 };
        let form = family::Form { series: "ser-", play, introduction: 0, moves, ..form };
        let (fen, stipulation, expected) = (form.fen(), form.stipulation(), form.solve());
        let report = solve(&Problem::composed(&fen, &stipulation).unwrap(), options(1));
        assert_eq!(report.count().to_u64(), Some(expected.len() as u64), "seed {seed}: {fen} {stipulation}");
        assert!(
            lines(&report).iter().all(|line| expected.contains(line)),
            "seed {seed}: {fen} {stipulation}"
        );
        (!expected.is_empty() && moves > 1).then_some((play, form.goal))
    };
    let solved = Vec::from_par_iter(seeds(600).into_par_iter().filter_map(check));
    for kind in [("hr", "#"), ("hr", "="), ("semi-r", "#"), ("semi-r", "=")] {
        assert!(solved.contains(&kind), "no problem with {kind:?} has a solution");
    }
}

/// These are too long or too crowded for the plain solver. The searches without their cuts stand in for it.
#[test]
fn the_cuts_lose_no_solution_of_the_wider_family() {
    const STIPULATIONS: &str = "r#2 semi-r#2 r#3 exact-r#2 exact-#3 exact-s#2 pser-#3 pser-#4 exact-pser-#3 pser-s#3 pser-r#3 \
        pser-h#3 phser-#4 phser-r#3 hr#2 reci-h#2 ser-hs#2 2->ser-h#2 1->h#2 h==2.5 ser-h==5 ser-==5 h!=2.5 ser-!=6 ser-h!=4 \
        ser-zd54 hzc62 ser-hzb74 ser-szb63 ser-h004 h002.5 ser-004 hep2.5 ser-hep3 ser-sep3";
    let stipulations = Vec::from_iter(STIPULATIONS.split_whitespace());
    let check = |seed: u64| {
        let (stipulation, rng) =
            (stipulations[seed as usize % stipulations.len()], &mut fastrand::Rng::with_seed(seed));
        let (base, men) = match stipulation {
            _ if stipulation.contains("==") => ("K1k5/P1p1p3/2P1P3/8/8/8/8/8", "bPpp"),
            _ if stipulation.contains("!=") => ("K1k5/8/8/8/8/8/8/8", "PPpppNr"),
            _ if stipulation.contains("00") => ("4k3/8/8/8/8/8/8/R2NK3", "Bbnp"),
            _ if stipulation.contains("ep") => ("k7/2p2p2/8/8/8/8/1P4P1/K7", "PPppN"),
            _ if rng.bool() => ("k7/8/8/8/2K5/8/8/8", "QRBNPPqrbnpp"),
            _ => ("1K6/8/8/2k5/8/8/8/8", "QRBNPPqrbnpp"),
        };
        let problem = std::iter::repeat_with(|| {
            let mut board: shakmaty::Board = base.parse().unwrap();
            for man in men.chars().filter_map(shakmaty::Piece::from_char) {
                let square = Square::new(8 * rng.u32(if men.len() > 7 { 2..8 } else { 0..7 }) + rng.u32(..6));
                if rng.u8(..4) > 0 && board.piece_at(square).is_none() {
                    board.set_piece_at(square, man);
                }
            }
            Problem::composed(&board.to_string(), stipulation).ok()
        });
        let problem = problem.flatten().next().unwrap();
        let bare = with_cuts(options(1), Cuts { table: true, ..Cuts::NONE });
        let bare = with_forced_cuts(bare, ForcedCuts { last_moves: false, ..ForcedCuts::default() });
        let expected = Answer::of(&solve(&problem, bare));
        let cuts = Cuts { always_draw: seed.is_multiple_of(2), ..Cuts::default() };
        assert_eq!(
            Answer::of(&solve(&problem, with_cuts(options(1), cuts))),
            expected,
            "seed {seed}: {}",
            problem.to_json()
        );
        !expected.by_length.is_empty()
    };
    let solved = seeds(700).into_par_iter().filter(|&seed| check(seed)).count();
    assert!(solved * 3 > seeds(700).count(), "only {solved} have a solution");
}
