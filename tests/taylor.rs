//! Taylor's table, its census and the openings, against the plain solver.

#[path = "support/program.rs"]
mod program;
mod support;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::sync::Mutex;

use program::run;
use rayon::prelude::*;
use serde_json::{Value, json};
use seriatim::Solver;
use seriatim::internals::{exact_census, twins};
use shakmaty::{Bitboard, Color};
use support::options;
use support::plain::{Case, Kind, State, Terms};

const ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR KQkq";

fn taylor(args: &str) -> Vec<Value> {
    let run = run("taylor", &Vec::from_iter(args.split(' ').chain(["--json"])), "");
    assert_eq!(run.status, 0, "{}", run.err);
    run.json()
}

fn figure<'a>(row: &'a Value, sample: &str, measure: &str) -> &'a Value {
    let is_it = |figure: &&Value| figure["sample"] == sample && figure["measure"] == measure;
    row["figures"].as_array().unwrap().iter().find(is_it).unwrap()
}

#[test]
fn rows_4_and_8_differ_and_each_witness_needs_its_whole_row() {
    let rows = taylor("--series 1-9 --exact 0 --samples 0 --careful 0 --survival 0");
    let column = |field: &str| Value::from_iter(rows.iter().map(|row| row[field].clone()));
    assert_eq!(column("agrees"), json!([true, true, true, false, true, true, true, false, null]));
    assert_eq!(column("helps"), json!([0, 0, 1, 2, 2, 2, 3, 4, 4]));
    assert_eq!(column("mate_moves"), json!([1, 1, 1, 2, 3, 3, 3, 4, 5]));
    for (series, row) in (1..).zip(&rows) {
        let length = row["mate_moves"].as_u64().unwrap() + row["helps"].as_u64().unwrap();
        let report =
            run("solve", &["--json", "--max-solutions", "0"], row["witness"].to_string()).json().remove(0);
        assert_eq!(Vec::from_iter(report["by_length"].as_object().unwrap().keys()), [&length.to_string()]);
        let moves = row["witness_game"]["text"].as_str().unwrap();
        let game = run("replay", &["--json", "--rules", "poc", "--moves", moves], "").json().remove(0);
        assert!(game["fen"].as_str().unwrap().starts_with(row["witness"]["fen"].as_str().unwrap()), "{game}");
        assert_eq!(
            (game["plies"] == series * (series - 1) / 2, &row["witness_on_time"]),
            (series > 2, &json!(series > 2))
        );
    }
}

/// The distinct positions after these colours' plies. A pawn stays liable only if he can be taken.
fn positions(colors: &[Color], next: Color, is_progressive: bool) -> Vec<State> {
    let terms = Terms { kind: Kind::Poc, stalemate: false, loser: Color::White };
    let mut states = HashSet::from([Case::new(ARRAY, terms, 2).start]);
    for &us in colors {
        states =
            states.iter().flat_map(|state| state.moves(us, is_progressive)).map(|(_, next)| next).collect();
    }
    let settle = |state: State| {
        let is_taken = |&pawn: &_| {
            state.moves(next, false).any(|(m, after)| m.to != pawn && !after.board.occupied().contains(pawn))
        };
        let theirs = state.liable & state.board.by_color(!next) & state.board.pawns();
        State { liable: theirs.into_iter().filter(is_taken).collect::<Bitboard>(), ..state }
    };
    HashSet::<_>::from_iter(states.into_iter().map(settle)).into_iter().collect()
}

fn shortest(start: State, kind: Kind, loser: Color, plies: usize) -> Option<usize> {
    Case { start, terms: Terms { kind, stalemate: false, loser }, plies }.solve().by_length.into_keys().next()
}

#[test]
fn the_exact_census_of_series_3_is_the_plain_solvers() {
    use Color::{Black, White};
    let games = [
        ("poc", Kind::Poc, [White, Black, White], Black, 2),
        ("scottish", Kind::Scottish, [White, Black, Black], White, 3),
    ];
    for (rules, kind, colors, next, plies) in games {
        let all = positions(&colors, next, kind != Kind::Poc);
        let mut by_length = BTreeMap::<String, u64>::new();
        for length in
            all.par_iter().filter_map(|state| shortest(state.clone(), kind, Black, plies)).collect::<Vec<_>>()
        {
            *by_length.entry(length.to_string()).or_default() += 1;
        }
        let rows = taylor(&format!("--series 3 --rules {rules} --samples 0 --careful 0"));
        let exact = figure(&rows[0], "exact", "mate");
        assert_eq!((&exact["total"], &exact["by_length"]), (&json!(all.len()), &json!(by_length)), "{rules}");
    }
}

/// `docs/taylor.md` has the command.
#[test]
#[ignore = "takes minutes"]
fn a_sample_of_the_exact_census_of_series_4_is_the_plain_solvers() {
    let (mut rng, mut sample) = (fastrand::Rng::with_seed(4), BTreeMap::new());
    let terms = Terms { kind: Kind::Poc, stalemate: false, loser: Color::White };
    while sample.len() < 3000 {
        let play = |state: State, ply: usize| {
            rng.choice(Vec::from_iter(state.moves(Color::from_white(ply.is_multiple_of(2)), false)))
                .map(|(_, next)| next)
        };
        // The census writes a position with a right that cannot be used as one with none.
        if let Some(start) =
            (0..6).try_fold(Case::new(ARRAY, terms, 2).start, play).filter(|state| state.liable.is_empty())
        {
            sample.insert(Case { start: start.clone(), terms, plies: 4 }.fen(), start);
        }
    }
    let by_length = Mutex::new(BTreeMap::<usize, u64>::new());
    let keep = |fen: &str, length| {
        *by_length.lock().unwrap().entry(length).or_default() += 1;
        sample.contains_key(fen)
    };
    let (mates, total) = exact_census(&Solver::new(Default::default()), "poc", 4, keep);
    let plain = sample
        .into_par_iter()
        .filter_map(|(fen, state)| Some((fen, shortest(state, Kind::Poc, Color::White, 4)?)));
    let plain: BTreeMap<_, _> = plain.collect();
    println!("{:?} of {total} have a mate, and {} of the sample", by_length.lock().unwrap(), plain.len());
    assert_eq!((BTreeMap::from_iter(mates), total), (plain, 9_417_681));
}

#[test]
fn the_census_names_the_positions_that_it_counts() {
    let (mates, total) =
        exact_census(&Solver::new(options(2)), "poc", 3, |fen, _| fen.contains("/4P3/8/PPPP1PPP/RNBQKBNR b"));
    assert!(
        total == 5362
            && mates.iter().any(|(fen, length)| fen.starts_with("rnbqkbnr/ppppp1pp/5p2/") && *length == 2)
    );
}

#[test]
fn the_twins_chance_is_that_of_each_position_and_its_flipped_copy() {
    let terms = Terms { kind: Kind::Poc, stalemate: false, loser: Color::White };
    let mates = |fen: &String| {
        let fields = Vec::from_iter(fen.split(' '));
        let state = Case::new(&format!("{} {}", fields[0], fields[2]), terms, 4).start;
        let mut twin = State { castling: state.castling.flip_vertical(), ..state.clone() };
        twin.board.mirror();
        [state, twin].into_iter().filter_map(|state| shortest(state, Kind::Poc, Color::White, 4)).count()
    };
    let mates: usize = twins(7, 16).par_iter().map(mates).sum();
    let rows = taylor("--series 4 --rules poc --exact 0 --samples 16 --careful 0 --seed 7");
    assert!((1..32).contains(&mates));
    assert_eq!(figure(&rows[0], "twins", "mate")["value"], mates as f64 / 32.0);
}

#[test]
fn a_seed_gives_the_same_figures_at_any_number_of_threads() {
    let study =
        |more| taylor(&format!("--series 3-6 --exact 0 --samples 6 --careful 2 --effort 20000 {more}"));
    let rows = study("--threads 1");
    assert_eq!(rows, study("--threads 5"));
    assert_ne!(rows, study("--seed 2"));
    let figures = Vec::from_iter(rows.iter().flat_map(|row| row["figures"].as_array().unwrap()));
    assert!(
        figures.iter().any(|figure| figure["unfinished"] != 0),
        "so little effort leaves some unfinished"
    );
    assert!(rows[3]["verdict"].to_string().contains("at series 4"));
}

#[test]
fn real_games_are_a_sample_and_the_files_hold_the_figures() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("games"), "1. e4 f6 2. d4 g5 3. Qh5# 1-0\n1. a3 a6 2. b3 b6 3. c3 c6 *\n").unwrap();
    let (games, csv, html) = (path("games"), path("csv"), path("html"));
    let rows = taylor(&format!(
        "--series 3 --rules poc --samples 2 --careful 0 --games {games} --csv {csv} --html {html}"
    ));
    let real = figure(&rows[0], "real", "mate");
    assert_eq!((&real["total"], &real["by_length"]), (&json!(2), &json!({"2": 1})));
    assert!(fs::read_to_string(csv).unwrap().contains("\npoc,real,mate,3,2,0,0.5,"));
    let html = fs::read_to_string(html).unwrap();
    assert!(html.matches("<svg").count() == 4 && !html.contains("src=") && !html.contains("href="));
}

#[test]
fn a_bad_plan_is_refused() {
    let cases: [(&[&str], &str); 7] = [
        (&["--series", "8-3"], "not from 8 to 3"),
        (&["--series", "0"], "from 1 to 100"),
        (&["--series", "many"], "such as 1-12"),
        (&["--exact", "5"], "series 4 at most"),
        (&["--rules", "fibonacci"], "has no series"),
        (&["--games", "no such file"], "cannot open it"),
        (&["--html", "no such folder/report.html"], "no such folder"),
    ];
    for (args, cause) in cases {
        let run = run("taylor", args, "");
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{args:?}: {}", run.err);
    }
}

#[test]
fn openings_are_judged_proved_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let [book, proof] = ["book", "proof"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let openings = |more: &[&str]| run("openings", &[&["--json", "--moves", "1. e4"], more].concat(), "");
    let whole = openings(&["--within", "3", "--proof", &proof]);
    let losses = whole.json().iter().filter(|line| line["verdict"] == "loss" && line["depth"] == 2).count();
    let safe =
        run("defend", &["--json", "--moves", "1. e4"], "").json()[0]["count"].as_u64().unwrap() as usize;
    assert!(whole.status == 0 && losses > 0 && safe > 0 && losses + safe == whole.json().len());
    let checked = run("check", &["--json", &proof], "");
    assert_eq!((checked.status, checked.json().len()), (0, losses));

    assert!(
        openings(&["--within", "3", "--player", "black"]).json().iter().all(|line| line["verdict"] == "open")
    );

    // A run that is stopped, or shallower, goes on to the same answer.
    assert_eq!(openings(&["--within", "1", "--checkpoint", &book]).status, 0);
    assert_eq!(openings(&["--within", "3", "--checkpoint", &book, "--time-limit", "0.000001"]).status, 3);
    assert_eq!(openings(&["--within", "3", "--checkpoint", &book]).out, whole.out);
    assert_eq!(
        openings(&["--within", "3", "--checkpoint", &book, "--time-limit", "0.000001"]).out,
        whole.out
    );

    let saved = fs::read_to_string(&book).unwrap();
    let other = run("openings", &["--within", "3", "--checkpoint", &book], "");
    assert!(other.status == 2 && other.err.contains("another study"), "{}", other.err);
    for (damaged, cause) in [
        (&saved[..saved.len() / 2], "damaged"),
        (&saved.replace("\"checkpoint\":2", "\"checkpoint\":9"), "version 9"),
        (&saved.replace("\"white\":3", "\"white\":9"), "checksum is wrong"),
    ] {
        fs::write(&book, damaged).unwrap();
        let run = openings(&["--within", "3", "--checkpoint", &book]);
        assert!(
            run.status == 2 && run.err.contains(cause) && fs::read_to_string(&book).unwrap() == damaged,
            "{}",
            run.err
        );
    }
}

#[test]
fn a_first_turn_loses_just_when_some_reply_wins() {
    let args =
        ["--json", "--rules", "scottish", "--fen", "8/8/8/8/8/1k6/7r/K7 w 1", "--within", "2", "--replies"];
    let lines = run("openings", &args, "").json();
    let (firsts, replies): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line["turns"][1].is_null());
    assert_eq!(Value::from_iter(firsts.iter().map(|line| line["verdict"].clone())), json!(["loss"]));
    assert!(["win", "open"].iter().all(|verdict| replies.iter().any(|line| line["verdict"] == *verdict)));
}

/// The first format of the checkpoint must keep opening.
#[test]
fn a_checkpoint_of_version_1_opens() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book");
    let saved = r#"{"lines":[{"black":7,"line":"e2e4","white":6,"winner":null}],"openings":1,"rules":"poc",
        "start":"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -, turn 1, ply 1, marks 0/0/0/0"}"#;
    fs::write(&path, saved).unwrap();
    let lines = run(
        "openings",
        &["--json", "--rules", "007", "--within", "2", "--checkpoint", path.to_str().unwrap()],
        "",
    )
    .json();
    assert_eq!(
        lines.iter().filter(|line| line["no_black_win"] == 7 && line["turns"][0]["text"] == "W:e4").count(),
        1
    );
}

#[test]
fn a_study_without_games_gives_no_answer_and_no_edge() {
    let run = program::run("taylor", &["--rules", "poc", "--series", "1-5", "--careful", "0"], "");
    assert!(
        run.out.starts_with("Does Black have the advantage in P.O.C.? This study cannot say"),
        "{}",
        run.out
    );
    assert!(!run.out.contains("an edge for") && !run.out.contains("Witnesses"), "{}", run.out);
}

#[test]
fn the_report_is_short_and_its_shares_are_those_of_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let [work, page] = ["work", "page"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let flags = ["--survival", "2", "--effort", "50000", "--samples", "4", "--careful", "0"];
    let study = |more: &[&str]| run("taylor", &[&flags, more].concat(), "");
    let short = study(&["--checkpoint", &work, "--html", &page]).out;
    let starts = ["Does Black have the advantage", "Proved:", "Measured:", "Open:"];
    assert!(
        short.split("\n\n").zip(starts).all(|(paragraph, start)| paragraph.starts_with(start)),
        "{short}"
    );
    assert!(short.lines().count() <= 70 && short.contains("poc, 500,000 nodes"), "{short}");
    assert!(study(&["--checkpoint", &work, "--full"]).out.contains("Witnesses"));
    assert_eq!(fs::read_to_string(page).unwrap().matches("who wins at which series").count(), 3);

    let row = study(&["--json", "--rules", "poc", "--threads", "3"]).json().pop().unwrap();
    let samples = row["survival"].as_array().unwrap();
    let sizes = Vec::from_iter(samples.iter().map(|it| json!([it["effort"], it["games"]])));
    assert_eq!(json!(sizes), json!([[5000, 8], [50_000, 4], [500_000, 2]]));
    for sample in samples {
        let early: f64 =
            (1..=7).filter_map(|series| sample["white_ended"][series.to_string()].as_f64()).sum();
        assert_eq!(sample["white_wins_by_7"]["value"], early / sample["games"].as_f64().unwrap());
        let cells = ["white_wins", "draws", "black_wins"].map(|it| sample[it].to_string());
        let is_its_row =
            |line: &str| line.starts_with("  poc,") && line.split_whitespace().skip(3).take(3).eq(&cells);
        assert!(short.lines().any(is_its_row), "{sample}\n{short}");
    }
}

#[test]
fn real_games_are_counted_by_who_won_and_when() {
    // A mate in series 3, one in series 4, a resignation after the loser's own series 3, a game with no result, and one with an illegal ply.
    let scores = "1. e4 f6 2. d4 g5 3. Qh5# 1-0\n1. a3 a6 2. b3 b6 3. c3 c6 4. f3 e5 5. g4 Qh4# 0-1\n\
                  1. a3 a6 2. b3 b6 3. c3 c6 0-1\n1. h3 a6 2. b3 *\n1. h4 a6 2. h4 1-0\n";
    let flags =
        ["--json", "--series", "1", "--rules", "poc", "--samples", "0", "--careful", "0", "--games", "-"];
    let real = run("taylor", &flags, scores).json().remove(0)["real_games"][0].take();
    let found =
        ["games", "white_wins", "black_wins", "ended", "white_ended", "white_survives_8"].map(|it| &real[it]);
    assert_eq!(json!(found), json!([3, 1, 2, {"3": 1, "4": 2}, {"3": 1}, null]));
}

#[test]
fn a_study_stops_at_its_time_limit() {
    let run = program::run("taylor", &["--samples", "100000", "--time-limit", "0.2"], "");
    assert!(run.status == 3 && run.out.starts_with("Incomplete"), "{}{}", run.out, run.err);
}
