//! The engine: its proofs against the plain minimax, its play, the analysis of games, and puzzles.
//!
//! The engine plays at a fixed strength on one thread here, so nothing depends on the speed of the machine.

#[path = "support/program.rs"]
mod program;
mod support;

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use program::{path, run};
use rayon::prelude::*;
use serde_json::{Value, json};
use seriatim::internals::training::{self, GameLesson};
use seriatim::{
    Advice, Ending, Fields, GameResult, Outlook, Player, Problem, Request, Score, Solution, Solver,
};
use seriatim::{GameRecord, Replay, Status, Strength, read_scores};
use support::minimax::Minimax;
use support::openings::Opening;
use support::referee::Rules;
use support::{options, setting};

const GAMES: [&str; 13] = [
    "italian",
    "scottish",
    "english",
    "english,italian",
    "logical",
    "losing",
    "take-all",
    "poc",
    "fibonacci",
    "double-trouble",
    "no-forced-captures",
    "forced-captures-a",
    "forced-captures-b,switch=every-2",
];

fn request(strength: Strength, top: usize) -> Request {
    let mut request = Request::default();
    (request.strength, request.top) = (strength, top);
    request
}

fn solver() -> Solver {
    let mut options = options(1);
    options.time_limit = Some(std::time::Duration::from_secs(3600));
    Solver::new(options)
}

fn plies(line: &Solution) -> Vec<String> {
    line.uci().iter().map(ToString::to_string).collect()
}

fn game(fen: Option<&str>, rules: &str, moves: &[String]) -> Fields {
    let mut fields = Fields::default();
    (fields.fen, fields.rules, fields.moves) =
        (fen.map(Into::into), Some(rules.into()), Some(moves.join(" ")));
    fields
}

/// Holds some advice to the plain minimax, and names the outlooks that it could confirm.
fn confirm(opening: &Opening, advice: &Advice) -> Vec<&'static str> {
    let Opening { rules, node, .. } = opening;
    let us = rules.chooser(node);
    let [mut ours, mut theirs] =
        [us, !us].map(|player| Minimax::new(rules, player, setting("EFFORT", 20_000)));
    if let Some(can_win) = ours.wins(node, 1) {
        assert_eq!(advice.mate, if can_win { Status::Solved } else { Status::None }, "{opening}");
        assert_eq!(can_win, advice.candidates[0].outlook.to_string() == "wins at once", "{opening}");
    }
    // Proved wins come first, the quickest leading, and proved losses last, the slowest leading.
    let ranks = advice.candidates.iter().map(|candidate| match candidate.outlook {
        Outlook::Wins(turns) => {
            assert_eq!(candidate.score, 1000.0 - turns.get() as f64, "{opening}");
            turns.get() as i32 - 1000
        }
        Outlook::Loses(turns) => {
            assert!(candidate.score <= turns.get() as f64 - 1000.0, "{opening}");
            1000 - turns.get() as i32
        }
        _ => 0,
    });
    assert!(ranks.is_sorted(), "{opening}");
    if advice.is_lost {
        let turns = advice.candidates[0].outlook.turns().unwrap().get();
        assert!(theirs.depth(node, turns).is_none_or(|depth| depth == Some(turns)), "{opening}");
    }
    let confirmed = advice.candidates.iter().filter_map(|candidate| {
        let end = rules.after_turn(node, &plies(&candidate.line)).unwrap_or_else(|| panic!("{opening}"));
        let reply = candidate.reply.as_ref().map(|reply| rules.after_turn(&end, &plies(reply)).is_some());
        assert_eq!(reply, rules.outcome(&end).is_none().then_some(true), "{opening}");
        let holds = match candidate.outlook {
            Outlook::Wins(turns) => ours.wins(&end, turns.get() - 1)?,
            Outlook::Loses(turns) => theirs.wins(&end, turns.get() - 1)?,
            outlook => !theirs.wins(&end, outlook.turns()?.get() - 1)?,
        };
        assert!(holds, "{opening}: {candidate:?}");
        Some(candidate.outlook.name())
    });
    confirmed.collect()
}

#[test]
fn what_advice_calls_proved_is_so_in_every_game() {
    let met = GAMES.into_par_iter().flat_map_iter(|words| {
        let (rules, solver, mut met) = (Rules::new(words), solver(), BTreeSet::new());
        for seed in 0..setting("CASES", 12) {
            let rng = &mut Rng::with_seed(seed + setting("SEED", 0));
            let plies = rng.usize(..2);
            let opening = Opening::random(&rules, rng, 1..=3).advanced(rng, plies);
            if rules.outcome(&opening.node).is_none() {
                let mut fields = opening.fields();
                fields.within = (seed % 4 == 3).then(|| "4".parse().unwrap());
                let advice = Advice::of(
                    &solver,
                    &Problem::from_fields(fields).unwrap(),
                    &request(Strength::Casual, 40),
                );
                met.extend(confirm(&opening, &advice.unwrap()));
            }
        }
        assert!(met.contains("safe"), "{words}");
        met
    });
    assert_eq!(met.collect::<BTreeSet<_>>(), ["wins", "safe", "loses"].into());
}

/// Plays a game out between two strengths, White's first.
fn play(fen: Option<&str>, rules: &str, strengths: [Strength; 2], seed: u64) -> GameResult {
    let (solver, mut moves) = (solver(), Vec::new());
    loop {
        let fields = game(fen, rules, &moves);
        let score = Score::from_fields(fields.clone()).unwrap();
        let result = Replay::of(&solver, &score.record).result();
        if result != GameResult::Open || moves.len() > 500 {
            return result;
        }
        let mut request = request(strengths[usize::from(score.record.end().chooser() == Player::Black)], 1);
        request.seed = seed;
        let advice = Advice::of(&solver, &Problem::from_fields(fields).unwrap(), &request).unwrap();
        moves.extend(plies(&advice.candidates[0].line));
    }
}

#[test]
fn the_stronger_setting_beats_the_weakest() {
    let games = Vec::from_iter(["italian", "poc", "take-all"].into_iter().flat_map(|it| [(it, 0), (it, 1)]));
    let is_won = |&(rules, side): &(&str, usize)| {
        let mut strengths = [Strength::Beginner; 2];
        strengths[side] = Strength::Club;
        play(None, rules, strengths, 1) == GameResult::Win([Player::White, Player::Black][side])
    };
    assert!(games.into_par_iter().filter(is_won).count() >= 5);
}

/// The games are new to the nets, which must tell the positions with a mate from the others better than any fixed guess does.
#[test]
fn the_nets_know_where_mates_are_likely() {
    for words in ["italian", "scottish", "poc"] {
        let rules = words.parse().unwrap();
        let nets = training::trained(&rules).unwrap();
        let all: Vec<_> =
            (0..16).into_par_iter().flat_map_iter(|seed| training::play(&rules, nets, seed)).collect();
        let mut targets = all.iter().flat_map(GameLesson::targets).flatten();
        assert!(targets.all(|target| (0.0..=1.0).contains(&target.chance)));
        let has_mate = |lesson: &&GameLesson| lesson.targets()[0].unwrap().chance == 1.0;
        let mates = all.iter().filter(has_mate).count();
        let wrong = all.iter().filter(|lesson| (lesson.odds(nets).mate > 0.0) != has_mate(lesson)).count();
        assert!(100 * (all.len() - wrong) / all.len() >= 80, "{words}: {wrong} wrong of {}", all.len());
        let guessed_wrong = mates.min(all.len() - mates);
        assert!(3 * wrong < 2 * guessed_wrong, "{words}: {wrong} and {guessed_wrong} wrong of {}", all.len());
    }
    assert!(training::trained(&"english".parse().unwrap()).is_none());
}

#[test]
fn a_drill_is_worth_its_best_trip_where_the_series_ends_there() {
    let rules = "scottish".parse().unwrap();
    let nets = training::trained(&rules).unwrap();
    let lessons = training::play(&rules, nets, 1);
    let drills = Vec::from_iter(lessons.iter().map(|lesson| lesson.drills(nets, 1)));
    assert!(drills.iter().flatten().count() > lessons.len());
    for last in drills.iter().filter_map(|drills| drills.last()) {
        assert_eq!(last.value, last.trips.iter().map(|trip| trip.value).fold(f32::MIN, f32::max));
    }
}

#[test]
fn won_endings_are_finished() {
    let endings = ["8/8/8/4k3/8/8/8/KQ6 w 5", "8/8/8/4k3/8/8/8/KRR5 w 3", "8/8/3k4/8/8/8/PP6/K7 w 7"];
    endings.into_par_iter().for_each(|fen| {
        let result = play(Some(fen), "scottish", [Strength::Club, Strength::Casual], 1);
        assert_eq!(result, GameResult::Win(Player::White), "{fen}");
    });
}

#[test]
fn the_leader_makes_progress_before_the_tenth_idle_turn() {
    // Black's king is shut in, so he can only shuffle a bishop.
    let (fen, mut moves) = ("k7/p1p5/P1P5/8/8/7b/1P6/KNN5 b 2", Vec::<String>::new());
    let mut position = Problem::from_fields(game(Some(fen), "scottish", &[])).unwrap().position();
    while position.series().unwrap().get() < 11 {
        let shuffles = ["h3g4", "g4h3", "a1a2", "a2a1"].map(|ply| ply.parse().unwrap());
        let ply = shuffles.into_iter().find(|ply| position.plies().contains(ply)).unwrap();
        position = position.play(ply).unwrap();
        moves.push(ply.to_string());
    }
    let problem = Problem::from_fields(game(Some(fen), "scottish", &moves)).unwrap();
    let advice = Advice::of(&solver(), &problem, &request(Strength::Casual, 10)).unwrap();
    for candidate in advice.candidates.iter().filter(|it| it.score > 3.0 && it.outlook.name() != "wins") {
        let played = game(Some(fen), "scottish", &[moves.clone(), plies(&candidate.line)].concat());
        assert_eq!(
            Replay::of(&solver(), &Score::from_fields(played).unwrap().record).idle_turns,
            None,
            "{candidate:?}"
        );
    }
    assert!(advice.candidates[0].score > 3.0);
}

#[test]
fn advice_improves_until_it_is_cancelled_and_there_is_always_some() {
    let problem = Problem::from_fields(game(None, "italian", &["1. a3 2. e5 f6".into()])).unwrap();
    let (job, mut heard) = (solver(), Vec::new());
    let advice = Advice::as_it_improves(&job, &problem, &Request::default(), |advice| {
        heard.push(advice.candidates[0].outlook.name());
        if heard.len() == 3 {
            job.cancel();
        }
    });
    assert_eq!(advice.unwrap().ending, Ending::Cancelled);
    assert!(heard[0] == "unknown" && heard[1..].iter().all(|&outlook| outlook == "safe"), "{heard:?}");
    let late = Advice::of(&job, &problem, &Request::default()).unwrap();
    assert_eq!((late.candidates[0].line.uci().len(), late.mate), (3, Status::Unknown));
}

fn advise(args: &[&str]) -> Value {
    let run = run("advise", &[&["--json", "--threads", "1", "--time-limit", "600"], args].concat(), "");
    assert_eq!(run.status, 0, "{}", run.err);
    run.json().remove(0)
}

#[test]
fn advise_names_the_threat_and_meets_it() {
    let advice = advise(&["--moves", "1. e4", "--strength", "club", "--top", "2"]);
    assert_eq!((&advice["threat"]["wins"], &advice["mate"]), (&json!(true), &json!("none")));
    assert!(advice["threat"]["text"].as_str().unwrap().ends_with("f7#"));
    let candidates = advice["candidates"].as_array().unwrap();
    assert_eq!(candidates.len(), 2);
    for candidate in candidates {
        assert_eq!((&candidate["outlook"], &candidate["depth"]), (&json!("safe"), &json!(2)));
        let text = candidate["text"].as_str().unwrap();
        assert_eq!(run("defend", &["--moves", "1. e4", "--propose", text], "").status, 0);
    }
    let rest = advise(&["--moves", "1. e4 2. a6 a5 3. Bc4"])["candidates"][0].clone();
    assert_eq!((rest["uci"].as_array().unwrap().len(), &rest["outlook"]), (2, &json!("wins")));
}

/// Here nearly every good-looking series allows a mate.
#[test]
fn advise_falls_back_on_a_safe_series() {
    let moves = "d2d3 g8h6 c1e3 a7a6 e3h6 b7b5 h6g7 f8g7 e1d2 g7c3 b1c3 h8f8 d2e1 f7f6 c3b5";
    let game = ["--rules", "poc", "--moves", moves];
    let best = advise(&[&game[..], &["--strength", "expert"]].concat())["candidates"][0].clone();
    assert_eq!(best["outlook"], "safe");
    assert_eq!(
        run("defend", &[&game[..], &["--propose", best["text"].as_str().unwrap()]].concat(), "").status,
        0
    );
}

/// At this series 7 nearly every series of White's allows a mate.
const DOOMED: [&str; 6] =
    ["--rules", "poc", "--series", "7", "--fen", "rnbqkr2/2ppp2p/5p2/8/8/Pp1P4/1P2PPPP/R3KBNR b q -"];

/// The time limit only bounds the work. What is asserted holds on a machine of any speed.
#[test]
fn no_series_is_recommended_before_its_search_for_a_mate() {
    let advice =
        run("advise", &[&DOOMED[..], &["--json", "--threads", "1", "--time-limit", "2"]].concat(), "");
    let advice = advice.json().remove(0);
    for candidate in advice["candidates"].as_array().unwrap() {
        let flags = ["--json", "--threads", "1", "--propose", candidate["text"].as_str().unwrap()];
        let trial = run("defend", &[&DOOMED[..], &flags].concat(), "").json().remove(0);
        match candidate["outlook"].as_str().unwrap() {
            "loses" => assert!(candidate["reply"]["text"].as_str().unwrap().ends_with('#')),
            _ => assert!(
                trial["safe"] == true
                    || trial["nodes"].as_u64() > advice["nodes"].as_u64().map(|all| all / 200)
            ),
        }
    }
}

/// A search for any mate in 8 takes long to meet the mate in 6 that this series allows.
#[test]
fn a_series_whose_mate_is_hard_to_find_gets_no_mild_score() {
    let fen = "rn2kb1r/ppp3pp/5p1n/3pp3/1P6/2PP2P1/P2KPP1P/RN4NR b - -";
    let game = ["--rules", "poc", "--series", "7", "--fen", fen, "--top", "1", "--strength", "club"];
    let advice = advise(&[&game[..], &["--propose", "Bxb4 cxb4 Ng8 Kd1 Kd7 e3 Ke7"]].concat());
    assert!(advice["candidates"][0]["score"].as_f64() < Some(-5.0), "{advice}");
}

#[test]
fn a_proposed_series_is_listed_first_with_the_best_reply() {
    let game = ["--moves", "1. e4", "--strength", "club"];
    let advice = advise(&[&game[..], &["--propose", "a6 a5"]].concat());
    let (yours, next) = (&advice["candidates"][0], &advice["candidates"][1]);
    assert_eq!((&yours["text"], &yours["outlook"]), (&json!("a6 a5"), &json!("loses")));
    assert!(yours["reply"]["text"].as_str().unwrap().ends_with("f7#"));
    assert_eq!((&advice["best"], &next["words"]), (next, &json!("no mate in the next series")));

    let advice = advise(&[&game[..], &["--propose", "h6 f6", "--top", "1"]].concat());
    let [yours] = &advice["candidates"].as_array().unwrap()[..] else { panic!("{advice}") };
    assert!(
        yours["text"] == "h6 f6" && yours["score"].as_f64() < advice["best"]["score"].as_f64(),
        "{advice}"
    );
    for (turn, cause) in [("e5", "needs 2 plies"), ("e5 e3", "cannot reach e3")] {
        let refused = run("advise", &[&game[..], &["--propose", turn]].concat(), "");
        assert!(refused.status == 2 && refused.err.contains(cause), "{}", refused.err);
    }
}

/// A change that is not meant to alter the engine keeps these numbers. One that is, states the new ones.
#[test]
fn the_engine_keeps_its_signature() {
    let games = [
        ("italian", "1. e4 2. e5 f6"),
        ("scottish", "1. d4 2. c5 cxd4"),
        ("poc", "d2d3 g8h6 c1e3"),
        ("take-all", "1. e4 2. e5 d5"),
        ("fibonacci", "e4 e5 Nf3"),
    ];
    let signature = games.map(|(rules, moves)| {
        let advice = advise(&["--rules", rules, "--moves", moves, "--strength", "club"]);
        (
            advice["nodes"].as_u64().unwrap(),
            (100.0 * advice["best"]["score"].as_f64().unwrap()).round() as i32,
        )
    });
    assert_eq!(signature, [(144557, 68), (143015, 253), (146494, 84), (142728, 228), (142902, 509)]);
}

#[test]
fn advise_finds_a_forced_win_and_knows_a_lost_game() {
    let ending = ["--fen", "8/1P6/8/8/2P5/7K/2P5/3k4 w 3"];
    let win = advise(&ending)["candidates"][0].clone();
    assert_eq!((&win["outlook"], &win["depth"]), (&json!("wins"), &json!(3)));
    let lost = advise(&[&ending[..], &["--moves", win["text"].as_str().unwrap()]].concat());
    assert_eq!((&lost["lost"], &lost["candidates"][0]["outlook"]), (&json!(true), &json!("loses")));
    assert!(lost["candidates"][0]["reply"]["text"].as_str().unwrap().ends_with('#'));
}

#[test]
fn advise_refuses_what_is_no_game_in_progress() {
    let refusals: [(&[&str], &str, &str); 4] = [
        (&["--rules", "poc", "--moves", "1. f3 e5 2. g4 Qh4#"], "", "already over"),
        (&[], r#"{"fen": "k7/8/8/8/8/8/8/KQ6", "stip": "h#2"}"#, "only a game has turns"),
        (&["--moves", "1. e4", "--top", "0"], "", "--top"),
        (&["--moves", "1. e4", "--strength", "clib"], "", "`club`"),
    ];
    for (args, input, cause) in refusals {
        let run = run("advise", args, input);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}

/// Black could take the queen at series 2. After that, everything loses.
const SPOILT: &str = "[White \"A \\\"B\\\"\"]\n[Black \"C}\"]\n[FEN \"8/6k1/8/8/n7/4K3/8/3Q4 b 2\"]\n\
                      [Rules \"scottish\"]\n2. Kg8 Nb6 3. Qd4 Qxb6 Qb7 4. Kh8 Kg8 Kh8 Kg8";

#[test]
fn analysis_goes_back_to_the_turn_that_lost_and_its_pgn_reads_again() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = path(&folder, "annotated.pgn");
    let game =
        run("replay", &["--json", "--analyse", "--threads", "1", "--pgn", &pgn], SPOILT).json().remove(0);
    let (first, last) = (&game["turns"][0], &game["turns"][2]);
    assert_eq!(
        (&last["allowed"]["depth"], &last["safe"], &last["mistake"]),
        (&json!(1), &json!(null), &json!(false))
    );
    assert_eq!((&game["decisive"], &first["mistake"]), (&json!(0), &json!(true)), "{game}");
    assert!(first["better"]["text"].as_str().unwrap().contains("Nxd1"), "{first}");
    assert_eq!(last["fen"], game["fen"]);
    let written = fs::read_to_string(&pgn).unwrap();
    assert!(
        written.contains("2. Kg8 Nb6 $4 {allows a forced win in 3")
            && written.contains("this lost the game} (2. "),
        "{written}"
    );
    let again = run("replay", &["--json", &pgn], "").json().remove(0);
    assert!(["id", "fen", "plies", "rules"].iter().all(|&field| again[field] == game[field]), "{again}");
}

#[test]
fn an_analysis_that_is_stopped_blames_no_turn() {
    let moves = "1. d4 2. c5 cxd4 3. e4 Bd3 Ke2 4. dxe3 Qc7 Qf4 Qxf2#";
    let (score, job) = (Score::from_fields(game(None, "italian", &[moves.into()])).unwrap(), solver());
    job.cancel();
    let replay = Replay::analysed(&job, &score.record, None);
    assert!(replay.is_cut_short() && replay.turns.iter().all(|turn| turn.remarks.better.is_none()));
    assert!(replay.decisive.is_none_or(|place| replay.turns[place].remarks.safe.is_some()));
}

#[test]
fn a_way_out_allows_no_mate() {
    let moves = ["--moves", "Rxa3 Rxa3 Ba6 Rxa6 Kf7 e4 f5"];
    let flags = ["--json", "--analyse", "--threads", "1", "--time-limit", "2"];
    let game = run("replay", &[&DOOMED[..], &moves, &flags].concat(), "").json().remove(0);
    let turn = &game["turns"][0];
    assert_eq!(turn["allowed"]["depth"], 1);
    match turn["better"]["text"].as_str().or(turn["safe"]["text"].as_str()) {
        Some(way) => assert_eq!(run("defend", &[&DOOMED[..], &["--propose", way]].concat(), "").status, 0),
        None => assert_eq!((&game["decisive"], &game["lost_by"]), (&json!(null), &json!(0))),
    }
}

#[test]
fn analysis_looks_as_far_as_it_is_asked_and_names_an_italian_mate() {
    let ending = ["--json", "--analyse", "--fen", "8/1P6/8/8/2P5/7K/2P5/3k4 w 3", "--moves", "Kg3 Kh3 Kh4"];
    let missed =
        |more: &[&str]| run("replay", &[&ending, more].concat(), "").json()[0]["turns"][0]["missed"].clone();
    assert_eq!((missed(&[]), &missed(&["--within", "3"])["depth"]), (json!(null), &json!(3)));
    // The one parry, Nf8, would give check.
    let mate = |fen| {
        run("replay", &["--json", "--fen", fen, "--moves", "Ra8"], "").json()[0]["italian_mate"].clone()
    };
    assert_eq!(mate("7k/6pp/8/8/8/8/8/R3K3 w 1"), json!(false));
    assert_eq!(mate("7k/6pp/6n1/8/8/8/8/R6K w 1"), json!(false));
    assert_eq!(mate("7k/6pp/4K1n1/8/8/8/8/R7 w 1"), json!(true));
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_game_was_lost_two_series_before_the_end() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/games/hegermann_sames_2004.txt");
    let game = run("replay", &["--json", "--analyse", "--rules", "scottish", file], "").json().remove(0);
    assert_eq!((&game["decisive"], &game["turns"][5]["allowed"]["depth"]), (&json!(5), &json!(3)));
}

#[test]
fn every_game_is_played_out_and_comes_back_from_its_pgn() {
    GAMES.into_par_iter().for_each(|words| {
        let record =
            GameRecord::self_play(&solver(), &words.parse().unwrap(), Strength::Beginner, 3).unwrap();
        assert!(record.result() != GameResult::Open && record.plies().count() > 2, "{words}");
        let pgn = record.to_pgn();
        let again = Vec::from_iter(read_scores(pgn.as_bytes(), Fields::default()).map(Result::unwrap));
        assert_eq!(
            Vec::from_iter(again.iter().map(|it| it.record.end().fen())),
            [record.end().fen()],
            "{pgn}"
        );
    });
}

#[test]
fn puzzles_are_solved_by_their_solutions_and_a_seed_repeats_them() {
    for rules in ["scottish", "poc", "losing", "no-forced-captures"] {
        let args = ["--json", "--play", "3", "--seed", "5", "--strength", "beginner", "--rules", rules];
        let written = run("puzzles", &args, "");
        assert_eq!(
            (written.status, &written.out),
            (0, &run("puzzles", &[&args[..], &["--threads", "1"]].concat(), "").out)
        );
        let solved = run("solve", &["--json", "--first"], written.out.clone());
        assert!(solved.status == 0 && !solved.out.is_empty(), "{rules}: {}", solved.err);
        for puzzle in written.json().into_iter().filter(|puzzle| puzzle["within"].is_null()) {
            let problem = seriatim::read_problems(puzzle.to_string().as_bytes(), Fields::default()).next();
            let start = problem.unwrap().unwrap().position();
            let line = puzzle["solution"].as_str().unwrap().split(' ');
            let end = line.fold(start.clone(), |position, ply| position.play(ply.parse().unwrap()).unwrap());
            assert_eq!(end.result(), GameResult::Win(start.chooser()), "{puzzle}");
        }
    }
}

#[test]
fn a_puzzle_is_unique_if_only_the_order_can_change() {
    let folder = tempfile::tempdir().unwrap();
    let page = path(&folder, "puzzles.html");
    let puzzle = |fen| {
        let args = ["--json", "--rules", "scottish", "--fen", fen, "--moves", "", "--html", &page];
        run("puzzles", &args, "").json().remove(0)
    };
    let marks = |puzzle: Value| (puzzle["unique"].clone(), puzzle["grade"].clone(), puzzle["played"].clone());
    assert_eq!(marks(puzzle("k7/8/1K6/8/8/8/8/7R w 1")), (json!(true), json!("easy"), json!(false)));
    assert_eq!(puzzle("k7/8/1K6/8/8/8/8/7R w 2")["unique"], json!(false));
    // The pawn needs every ply, and only a knight mates.
    assert_eq!(marks(puzzle("6nr/6pk/6pp/8/8/8/5P2/K7 w 5")), (json!(true), json!("hard"), json!(false)));
    assert!(fs::read_to_string(&page).unwrap().contains("<details"));
}

#[test]
fn taylor_counts_the_engines_games_and_ranks_the_first_moves() {
    let none = [
        "--json",
        "--series",
        "1",
        "--samples",
        "0",
        "--careful",
        "0",
        "--rules",
        "poc",
        "--effort",
        "10000",
    ];
    let study = |threads| {
        run(
            "taylor",
            &[&none[..], &["--self-play", "6", "--first-moves", "1", "--threads", threads]].concat(),
            "",
        )
    };
    let row = study("1").json().remove(0);
    assert_eq!(row, study("2").json().remove(0));
    let samples = row["self_play"].as_array().unwrap();
    let number = |value: &Value| value.as_f64().unwrap();
    let [white, draws, black, score] =
        ["white_wins", "draws", "black_wins", "value"].map(|it| number(&samples[0][it]));
    assert_eq!((white + draws + black, score), (6.0, (white + draws / 2.0) / 6.0));
    assert_eq!(samples[0]["ended"].as_object().unwrap().values().map(number).sum::<f64>(), white + black);
    assert_eq!(BTreeSet::from_iter(samples[1..].iter().map(|it| it["first"]["text"].as_str())).len(), 20);
    assert!(samples[1..].iter().map(|it| -number(&it["value"])).is_sorted());
    assert!(row["verdict"].to_string().contains("no proof"));
}
