//! The narrow searches, and the test of a problem that is cut short.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{changed, composed, crowd, crowds, duel, plain_win, seeds, traps, with_prover};
use crate::board::{Color, Ply, PlyKind};
use crate::problem::uci::read_plies;
use crate::problem::write_fen;
use crate::rules::{Game, State, Turn, Turns};
use crate::search::forced::forcing::{Forcing, each_forcing};
use crate::search::forced::hunt::LANES;
use crate::search::forced::keys::Keys;
use crate::search::forced::{Prover, Worth, WrittenMove};
use crate::search::{Cancel, Control, Ending, Extent, ForcedCuts, Limits, Progress};

#[test]
fn the_sieve_loses_no_move_that_leaves_few_replies() {
    let game = &duel("s#2");
    let traps = traps([
        // A quiet move pins the only free man, by moving onto the line or off it.
        "k1K5/8/8/3n4/8/8/8/5B2 w",
        "k1K5/8/8/3n4/8/5N2/8/7B w",
        // It blocks a pawn, leaves the square on which he takes, or opens a line to a flight.
        "k7/2K5/8/7p/8/8/8/4B3 w",
        "7k/5K2/8/8/2p5/1NP5/8/1B6 w",
        "7k/8/5K2/8/8/3N4/8/1B4R1 w",
        // A promotion, castling and en passant each take the last flights.
        "8/1P5k/5K2/8/8/8/8/8 w",
        "8/8/8/8/8/4Q3/1k6/4K2R w K",
        "8/8/8/1RpP2k1/7R/6K1/2B5/Q7 w - c6",
    ]);
    let (mut narrow, mut special) = (0, 0);
    let sparse = seeds(3000).map(|mut rng| crowd(&mut rng, game, Turn::FIRST, 6));
    for state in traps.chain(sparse).chain(crowds(game, 1000)) {
        let with_replies = |ply| (ply, FxHashSet::from_iter(game.plies(&game.after(&state, ply))));
        let all = Vec::from_iter(game.plies(&state).into_iter().map(with_replies));
        for most in 0..6 {
            let mut found = Vec::new();
            let _ = each_forcing::<()>(
                &state.position,
                state.mover,
                (most, true),
                |Forcing { ply, replies, .. }| {
                    found.push((ply, replies.iter().copied().collect()));
                    ControlFlow::Continue(())
                },
            );
            let expected = Vec::from_iter(all.iter().filter(|(_, replies)| replies.len() <= most).cloned());
            assert_eq!(found, expected, "{most} replies: {}", write_fen(&state));
            narrow += found.len();
            special += found.iter().filter(|(ply, _)| ply.kind != PlyKind::Plain).count();
        }
    }
    assert!(narrow > 20_000 && special > 10, "{narrow} moves, {special} special");
}

/// Whether the player wins by the rules alone, with only moves that leave at most `most` replies.
fn plain_narrow_win(game: &Game, state: &State, player: Color, (turns, most): (u8, usize)) -> bool {
    if turns == 0 || game.outcome(state).is_some() {
        return game.has_won(state, player);
    }
    let wins = |ply| plain_narrow_win(game, &game.after(state, ply), player, (turns - 1, most));
    match game.chooser(state) == player {
        true => game
            .find_ply(state, |ply| game.plies(&game.after(state, ply)).len() <= most && wins(ply))
            .is_some(),
        false => game.find_ply(state, |ply| !wins(ply)).is_none(),
    }
}

/// Positions near to selfmates in one to three, by zugzwang and by checks, some with a promotion.
fn near_selfmates(cases: u64) -> impl Iterator<Item = State> {
    let known = Vec::from_iter(traps([
        "KB3N2/P1P3P1/5p1k/4P2p/7P/8/6B1/7b w",
        "5k1K/p6Q/3P2q1/4P1pn/2p5/2P3N1/8/8 w",
        "8/8/8/8/R6p/5Nk1/8/2N2Q1K w",
        "8/8/8/7p/R7/6k1/8/2N1NQ1K w",
    ]));
    seeds(cases).filter_map(move |mut rng| {
        let start = known[rng.usize(..known.len())];
        (0..rng.u8(1..4)).try_fold(start, |state, _| changed(&mut rng, &state))
    })
}

#[test]
fn a_circle_has_every_win_within_its_limit_and_no_false_one() {
    let (selfmate, direct, reflex) = (&duel("s#3"), &duel("#3"), &duel("r#2"));
    let sparse = |game| seeds(150).map(move |mut rng| crowd(&mut rng, game, Turn::FIRST, 6));
    let cases: [(_, _, Vec<_>); 3] = [
        (selfmate, 6, near_selfmates(400).collect()),
        (direct, 5, sparse(direct).collect()),
        (reflex, 4, sparse(reflex).collect()),
    ];
    let mut wide_wins = 0;
    for (game, turns, states) in cases {
        let mut narrow_wins = 0;
        for state in &states {
            let exact =
                with_prover(game, state.mover, ForcedCuts::NONE, |it| it.wins(state, Turns(turns)).unwrap());
            // The full search comes last, so that a failure that a circle had stored as a proof would mislead it.
            with_prover(game, state.mover, ForcedCuts::default(), |prover| {
                for most in [1, 3] {
                    let found = prover
                        .with_worker(|worker| worker.in_circle(most).wins(state, Turns(turns)))
                        .unwrap();
                    let is_right = if found {
                        exact
                    } else {
                        !plain_narrow_win(game, state, state.mover, (turns, most.into()))
                    };
                    assert!(is_right, "{game}, {most} replies: {}", write_fen(state));
                    narrow_wins += usize::from(found);
                    wide_wins += usize::from(exact && !found);
                }
                assert_eq!(prover.wins(state, Turns(turns)), Ok(exact), "{game}: {}", write_fen(state));
            });
        }
        assert!(narrow_wins > 3, "{turns} turns: {narrow_wins} narrow wins");
    }
    assert!(wide_wins > 1, "{wide_wins} wins outside a circle");
}

#[test]
fn a_hunt_finds_only_real_keys_and_leaves_no_false_bound() {
    let (game, within, mut found) = (&duel("s#3"), Turns(6), 0);
    for (state, case) in near_selfmates(400).chain(crowds(game, 40)).zip(0..) {
        let (state, us) = (&state, state.mover);
        let exact = with_prover(game, us, ForcedCuts::default(), |it| it.turns_needed(state, within));
        with_prover(game, us, ForcedCuts::default(), |prover| {
            let hunt = prover
                .with_worker(|it| it.hunt((state, within), &game.plies(state), case % LANES.len(), 50_000));
            if let Some((key, turns)) = hunt.unwrap() {
                let is_real = turns <= within && plain_win(game, &game.after(state, key), us, turns.0 - 1);
                assert!(is_real, "{key:?} in {turns}: {}", write_fen(state));
                found += usize::from(turns > Turns(2));
            }
            assert_eq!(prover.turns_needed(state, within), exact, "{}", write_fen(state));
        });
    }
    assert!(found > 10, "{found} keys");
}

/// The test of a problem with a written line in UCI, cut short after so many nodes, and its progress.
fn cut_short((game, start): &(Game, State), within: Turns, line: &str, nodes: u64) -> (Keys, Progress) {
    let (mut before, mut written) = (*start, Vec::new());
    for (word, left) in line.split_whitespace().zip((0..within.0).rev().map(Turns)) {
        let ply: Ply = read_plies(game, &before, word).unwrap()[0];
        written.extend((before.mover == start.mover).then_some(WrittenMove {
            before,
            ply,
            left,
            worth: Worth::Open,
        }));
        before = game.after(&before, ply);
    }
    let (progress, cancel) = (Progress::default(), Cancel::default());
    let mut control = Control::new(Limits::new(1, 64 << 20, &progress, &cancel), Default::default());
    control.limits.budget = nodes;
    let keys = Prover::new(game, start.mover, &control).with_main_lines(1).keys(
        start,
        within,
        Extent::All,
        &written,
    );
    drop(control);
    (keys, progress)
}

#[test]
fn a_test_that_is_cut_short_has_proved_the_written_key_and_names_real_refutations() {
    let (problem, within) =
        (&composed("r1b2k1r/ppp1bppp/8/1B1Q4/5q2/2P5/PPP2PPP/R3R1K1 w - -", "#7"), Turns(13));
    let ((keys, progress), (game, start)) = (cut_short(problem, within, "d5d8", 1_000_000), problem);
    assert_eq!((keys.ending, keys.found()), (Ending::OutOfTime, vec![(keys.written[0].ply, Turns(3))]));
    let refuted = Vec::from_iter(keys.trials.iter().filter(|trial| trial.safe_for == within));
    let open = (keys.trials.len() - refuted.len() - 1) as u32;
    assert!(open > 0 && !refuted.is_empty());
    assert_eq!(progress.first_moves(), Some([1, refuted.len() as u32, open]));
    for trial in refuted {
        let end = game.after_line(start, &[trial.ply, trial.refutation.unwrap()]);
        assert_eq!(
            with_prover(game, start.mover, ForcedCuts::default(), |it| it.wins(&end, Turns(11))),
            Ok(false)
        );
    }
}
