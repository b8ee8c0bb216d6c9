//! Forced wins, proofs, safe series and the rule words, end to end.

#[path = "support/program.rs"]
mod program;

use std::fs;

use program::run;
use serde_json::{Value, json};

/// White wins in three turns, by queening.
const ENDING: [&str; 6] = ["--fen", "8/1P6/8/8/2P5/7K/2P5/3k4 w", "--series", "3", "--within", "3"];

fn solve(args: &[&str]) -> Value {
    run("solve", &[&["--json"], args].concat(), "").json().remove(0)
}

#[test]
fn a_forced_win_has_its_depth_its_turn_and_its_defences() {
    let report = solve(&[&ENDING[..], &["--variations", "1"]].concat());
    assert_eq!(
        (&report["status"], &report["depth"], &report["safe_for"]),
        (&json!("solved"), &json!(3), &json!(2))
    );
    let win = &report["play"][0];
    assert_eq!((&win["uci"], &win["part"]), (&report["solutions"][0]["uci"], &json!("win")));
    let defence = &win["next"][0];
    assert_eq!((&defence["player"], defence["uci"].as_array().unwrap().len()), (&json!("black"), 4));
    assert!(defence["next"][0]["text"].as_str().unwrap().ends_with('#'));
    let run = run("solve", &[&ENDING[..], &["--player", "white"]].concat(), "");
    assert!(
        run.status == 0 && run.out.contains("\n    Black: ") && run.out.contains("A forced win in 3 turns.")
    );
}

#[test]
fn no_win_is_a_proof_and_a_cut_search_says_how_far_it_came() {
    let array = ["--json", "--moves", "", "--player", "black", "--within"];
    let none = run("solve", &[&array[..], &["3"]].concat(), "");
    assert_eq!(
        (none.status, &none.json()[0]["status"], &none.json()[0]["depth"]),
        (1, &json!("none"), &Value::Null)
    );
    let cut = run("solve", &[&array[..], &["20", "--time-limit", "0.3"]].concat(), "");
    let report = cut.json().remove(0);
    assert_eq!((cut.status, &report["status"], &report["complete"]), (3, &json!("unknown"), &json!(false)));
    assert!((1..20).contains(&report["safe_for"].as_u64().unwrap()));
}

#[test]
fn a_problem_shows_its_key_threat_variations_and_tries() {
    let text = |fen, stip| run("solve", &["--fen", fen, "--stip", stip], "").out;
    let morphy = text("kbK5/pp6/1P6/8/8/8/8/R7 w", "#2");
    for line in ["  1.Ra6! zugzwang\n", "    1...bxa6 2.b7#\n", "    1...Bc7 2.Rxa7#\n", "1 key, in 2 moves."]
    {
        assert!(morphy.contains(line), "{morphy}");
    }
    let rooks = text("k7/8/8/8/8/8/6RR/7K w", "#2");
    assert!(rooks.contains("  1.Rg7!\n    threat 2.Rh8#\n"), "{rooks}");
    let tries = text("k7/8/2K5/8/8/8/8/1R6 w", "#2");
    assert!(tries.contains("  1.Kc7!\n") && tries.contains("  1.Kb6? but 1...Kb8!\n"), "{tries}");
}

#[test]
fn the_checker_confirms_a_proof_and_finds_each_kind_of_flaw() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    assert_eq!(run("solve", &[&ENDING[..], &["--proof", path.to_str().unwrap()]].concat(), "").status, 0);
    let proof = fs::read_to_string(&path).unwrap();
    let good = run("check", &["--json"], proof.repeat(2));
    assert_eq!((good.status, good.column("depth")), (0, json!([3, 3])));

    let lines: Vec<_> = proof.lines().collect();
    let without = |part: &str| {
        let index = lines.iter().position(|line| line.contains(part)).unwrap();
        [&lines[..index], &lines[index + 1..]].concat().join("\n")
    };
    let mate = lines[1].split('"').nth(5).unwrap();
    let flawed = [
        (without(r#""at":1,"#), "has no answer"),
        (without(r#""to":null"#), "has no turn"),
        (proof.replace(mate, &mate[..mate.len() - 5]), "is not a legal turn"),
        (proof.replace(r#""to":1}"#, r#""to":null}"#), "the game is not won"),
        (proof.replace(r#""within":3"#, r#""within":2"#), "not won in time"),
        (proof.replace(r#""player":"white""#, r#""player":"black""#), "the game is not won"),
    ];
    for (proof, flaw) in flawed {
        let run = run("check", &[], proof);
        assert!(run.status == 1 && run.out.contains(flaw), "{flaw}: {}{}", run.out, run.err);
    }
    for (bad, cause) in
        [(proof.replace(r#""proof":1"#, r#""proof":2"#), "version 2"), (without("proof"), "must open")]
    {
        let run = run("check", &[], bad);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
}

/// Proof numbers find a mate here long before the full search finds the quickest.
const LONG_MATE: [&str; 4] = ["--fen", "8/pp6/8/3k4/8/8/8/QR2K3 w", "--stip", "#12"];

#[test]
fn a_run_that_is_cut_short_tells_of_each_first_move() {
    let fen = "6k1/1p3ppp/p1n5/8/8/2N5/PPP2PPP/2KR4 w";
    let args = ["--fen", fen, "--stip", "#12", "--time-limit", "0.5"];
    let report = solve(&args);
    let moves = report["first_moves"].as_array().unwrap();
    assert!(moves.len() > 20 && moves.iter().any(|first| first["status"] == "open"), "{report}");
    let shortest = solve(&[&args[..], &["--shortest"]].concat());
    for first in shortest["first_moves"].as_array().unwrap().iter().filter(|first| first["status"] == "open")
    {
        assert_eq!(first["refutation"], Value::Null, "{first}");
    }
    let fen = "r5k1/5ppp/8/8/8/8/5PPP/1R1R2K1 w";
    let run = run("verify", &["--fen", fen, "--stip", "#12", "--time-limit", "1"], "");
    assert!(run.status == 3 && run.out.contains("  open ("), "{}", run.out);
    assert_eq!(solve(&["--fen", fen, "--stip", "#2"])["first_moves"], Value::Null);
}

#[test]
fn a_restricted_search_finds_keys_and_proves_nothing() {
    // The key of this zugzwang threatens nothing.
    let morphy = ["--fen", "kbK5/pp6/1P6/8/8/8/8/R7 w", "--stip", "#2", "--json"];
    let rooks = ["--fen", "8/k7/8/8/8/8/6RR/7K w", "--stip", "#4", "--json"];
    let all = solve(&rooks[..4])["count"].as_u64().unwrap();
    for flags in [&["--threat", "2"][..], &["--max-flights", "3"], &["--non-trivial", "1", "1"]] {
        let run = run("verify", &[&rooks[..], flags].concat(), "");
        let report = run.json().remove(0);
        assert!((1..all).contains(&report["count"].as_u64().unwrap()), "{flags:?} of {all}: {report}");
        assert_eq!(
            (run.status, &report["complete"], &report["stopped_by"]),
            (3, &json!(false), &json!("restrictions"))
        );
    }
    let sound = run("verify", &[&morphy[..], &["--max-flights", "1"]].concat(), "").json().remove(0);
    assert_eq!((&sound["count"], &sound["verdict"]), (&json!(1), &json!("unknown")));
    let none = solve(&["--fen", "8/8/8/3k4/8/8/8/R2K4 w", "--stip", "#3", "--threat", "1"]);
    assert_eq!((&none["status"], &none["safe_for"]), (&json!("unknown"), &json!(0)));
}

#[test]
fn a_long_win_has_a_proof_and_the_checker_keeps_to_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let args = [&LONG_MATE[..], &["--first", "--proof", path.to_str().unwrap()]].concat();
    let report = solve(&args);
    assert!(report["safe_for"].as_u64().unwrap() + 1 < report["depth"].as_u64().unwrap(), "{report}");
    let proof = fs::read_to_string(&path).unwrap();
    assert_eq!(run("check", &["--json"], proof.clone()).column("confirmed"), json!([true]));
    let large = proof + &"{\"at\":99999999,\"turn\":\"a1a2\",\"to\":null}\n".repeat(40_000);
    let cut = run("check", &["--memory", "12M"], large);
    assert!(cut.status == 3 && cut.out.contains("the memory ran out"), "{}", cut.out);
}

#[test]
fn a_tree_of_variations_keeps_to_its_memory() {
    let args = ["--fen", "8/8/8/3k4/8/8/8/Q3K3 w", "--stip", "#9", "--variations", "9", "--memory", "16M"];
    let report = solve(&args);
    assert_eq!((&report["exact"], &report["stopped_by"]), (&json!(true), &json!("memory")));
}

#[test]
fn a_proof_never_replaces_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let (path, problem) = (folder.path().join("a.epd"), "kbK5/pp6/1P6/8/8/8/8/R7 w - - stip #2;");
    fs::write(&path, problem).unwrap();
    let name = path.to_str().unwrap();
    assert_eq!(run("solve", &[name, "--proof", name], "").status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), problem);
}

#[test]
fn defend_lists_final_positions_and_judges_a_proposal() {
    let defend = |args: &[&str]| run("defend", &[&["--json", "--moves", "1. e4"], args].concat(), "");
    let report = defend(&["--max-solutions", "all"]).json().remove(0);
    let refuges = report["solutions"].as_array().unwrap();
    assert_eq!((&report["complete"], &report["count"]), (&json!(true), &json!(refuges.len())));
    let find = |board: &str| refuges.iter().find(|refuge| refuge["fen"].as_str().unwrap().starts_with(board));
    assert_eq!(find("rnbqkbnr/ppp2ppp/8/3pp3/").unwrap()["lines"], 2);
    assert!(find("rnbqkbnr/1ppppppp/8/p7/").is_none());
    let (safe, unsafe_) = (defend(&["--propose", "e5 d5"]), defend(&["--propose", "a6 a5"]));
    assert_eq!((safe.status, &safe.json()[0]["safe"]), (0, &json!(true)));
    assert_eq!((unsafe_.status, &unsafe_.json()[0]["safe"]), (1, &json!(false)));
    assert!(unsafe_.json()[0]["refutation"]["text"].as_str().unwrap().ends_with("f7#"));
    for (turn, cause) in
        [("e5", "needs 2 plies"), ("e5 d5 a3", "over before `a3`"), ("e5 Ke6", "cannot reach e6")]
    {
        let run = defend(&["--propose", turn]);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
    let lost = run("defend", &["--fen", "8/8/8/8/2P5/2P4K/1Q6/3k4 b 4"], "");
    assert!(lost.status == 1 && lost.out.contains("No defence"), "{}", lost.out);
}

#[test]
fn questions_that_do_not_fit_are_refused() {
    let cases: [(&[&str], &str); 7] = [
        (&["--series", "3", "--player", "black"], "`player` needs `within`"),
        (&["--series", "3", "--within", "2", "--player", "green"], "white or black"),
        (&["--series", "300", "--within", "9"], "the limit is 1000"),
        (&["--stip", "#2", "--within", "3"], "`within` does not apply to `#2`"),
        (&["--series", "3", "--rules", "fibonacci"], "has no series"),
        (&["--rules", "switch=every-0"], "bad rule word"),
        (&["--rules", "one-switch,switch=primes"], "contradict"),
    ];
    for (args, cause) in cases {
        let run = run("solve", &[&ENDING[..2], args].concat(), "");
        assert!(run.status == 2 && run.err.contains(cause), "{args:?}: {}", run.err);
    }
}

#[test]
fn rules_lists_the_words_and_shows_who_chooses() {
    let choosers = |words: &str| {
        let out = run("rules", &[words], "").out;
        let rows = out.lines().filter(|line| line.starts_with("move ")).take(20);
        let letters: Vec<_> = rows.map(|row| &row[11..12]).collect();
        letters.chunks(2).map(<[_]>::concat).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(choosers("fibonacci"), "BW BW BW WB BW WB WB BW WB WB");
    assert_eq!(choosers("double-trouble"), "BW BB WW WB BB WB WB WW WB WB");
    assert_eq!(choosers("switch=primes,double-trouble"), "WB BW BB WB WW WB BB WB WB WB");
    assert!(run("rules", &["007"], "").out.contains("series 3   White      B W B\n"));
    let list = run("rules", &[], "").out;
    for word in seriatim::RULE_WORDS {
        assert!(
            list.contains(word.summary()) && run("rules", &[word.name()], "").out.starts_with(word.name())
        );
    }
    assert_eq!(run("rules", &["chess"], "").status, 2);
}
