//! The opening book: its listing, its use in advice, its deepening and its file.

#[path = "support/program.rs"]
mod program;

use std::fs;

use program::{Run, path, run, with_checksum};
use serde_json::{Value, json};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/book-1.jsonl");

fn deepen(file: &str, more: &[&str]) -> Run {
    let flags = ["--json", "--deepen", "--book", file, "--threads", "1", "--effort", "60000"];
    run("book", &[&flags, more].concat(), "")
}

fn advise(args: &[&str]) -> Run {
    run("advise", &[&["--json", "--threads", "1", "--top", "1", "--time-limit", "20"], args].concat(), "")
}

fn score(line: &Value) -> f64 {
    line["score"].as_f64().unwrap()
}

/// Checks that the lines are in order, and that each score is that of its best reply. It gives the number of plies in them all.
fn plies_of_minimax(lines: &[Value]) -> usize {
    assert!(lines.iter().map(|line| -score(line)).is_sorted());
    let plies = |line: &Value| {
        let replies = line["replies"].as_array().unwrap();
        if let Some(reply) = replies.first() {
            let turn = if score(reply).abs() > 500.0 { score(reply).signum() } else { 0.0 };
            assert_eq!(score(line), turn - score(reply), "{}", line["text"]);
        }
        line["uci"].as_array().unwrap().len() + plies_of_minimax(replies)
    };
    lines.iter().map(plies).sum()
}

#[test]
fn the_built_in_books_answer_every_first_move_and_advice_follows_them() {
    for rules in ["italian", "scottish"] {
        let firsts = run("book", &["--json", "--rules", rules], "").json();
        assert!(firsts.len() == 20 && firsts.iter().all(|first| first["replies"][0].is_object()));
        assert!(plies_of_minimax(&firsts) > 500);
        let (best, moves) = (&firsts[0]["replies"][0], firsts[0]["text"].as_str().unwrap());
        let advice = advise(&["--rules", rules, "--moves", moves]).json().remove(0);
        let first = &advice["candidates"][0];
        assert_eq!([&first["uci"], &first["score"]], [&best["uci"], &best["score"]]);
        assert_eq!([&first["book"], &first["outlook"]], [&json!(true), &json!("safe")]);
        for weaker in [["--strength", "club"].as_slice(), &["--strength", "expert", "--no-book"]] {
            let advice = advise(&[&["--rules", rules, "--moves", moves], weaker].concat()).json().remove(0);
            assert_eq!(advice["candidates"][0]["book"], false);
        }
    }
    assert_eq!(run("book", &["--rules", "poc"], "").status, 1);
}

#[test]
fn deepening_joins_the_users_line_to_the_tree_and_goes_on_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let (file, line) = (path(&folder, "mine.jsonl"), ["--moves", "1. h4 2. h6 Nf6"]);
    let first = deepen(&file, &[&line[..], &["--empty", "--positions", "4"]].concat());
    assert_eq!(first.status, 0, "{}", first.err);
    let before = fs::read_to_string(&file).unwrap();
    assert_eq!(before.lines().count(), 4 + 2);
    let replies = run("book", &["--json", "--book", &file, "--moves", "1. h4"], "").json();
    let own = replies.iter().find(|reply| reply["text"] == "h6 Nf6").unwrap();
    assert_eq!(own["replies"], json!(first.json()));

    let second = deepen(&file, &[&line[..], &["--positions", "3"]].concat());
    let after = fs::read_to_string(&file).unwrap();
    // A position may be analysed again for more turns, but none is lost.
    let mut positions = before.lines().filter_map(|row| Some(row.split_once("\"top\"")?.0));
    assert!(positions.clone().count() == 4 && positions.all(|position| after.contains(position)));
    assert!(after.lines().count() > 4 + 2 && before.lines().take(2).all(|row| after.contains(row)));
    assert!(plies_of_minimax(&second.json()) > plies_of_minimax(&first.json()));
}

#[test]
fn a_stored_book_opens_and_its_pgn_has_every_line() {
    let lines = run("book", &["--json", "--book", STORED], "").json();
    let advice = advise(&["--rules", "scottish", "--moves", "", "--book", STORED]).json().remove(0);
    assert_eq!([&advice["best"]["uci"], &advice["best"]["score"]], [&lines[0]["uci"], &lines[0]["score"]]);
    let pgn = run("book", &["--book", STORED, "--pgn", "-"], "").out;
    let game = run("replay", &["--json"], pgn.clone()).json().remove(0);
    assert_eq!((&game["rules"], &game["turns"][0]["uci"]), (&json!("scottish"), &lines[0]["uci"]));
    assert_eq!(run("replay", &["--pgn", "-"], pgn.clone()).out, pgn);
    let moves =
        pgn.split_once("\n\n").unwrap().1.split(['{', '}']).step_by(2).flat_map(str::split_whitespace);
    let is_ply = |word: &&str| word.contains(char::is_alphabetic);
    assert_eq!(moves.filter(is_ply).count(), plies_of_minimax(&lines));
}

#[test]
fn a_book_that_is_damaged_or_of_another_game_is_refused_and_left_alone() {
    let (folder, stored) = (tempfile::tempdir().unwrap(), fs::read_to_string(STORED).unwrap());
    let (file, rows) = (path(&folder, "book.jsonl"), &stored[..stored.find("{\"sha256").unwrap()]);
    let checkpoint = include_bytes!("stored/checkpoint-2.jsonl").to_vec();
    let cases: [(Vec<u8>, &[&str], &str); 7] = [
        (stored.replacen("60000", "60001", 1).into(), &[], "checksum"),
        (stored[..stored.len() / 2].into(), &[], "cut off"),
        (with_checksum(rows.replacen("e2e4", "e2e5", 1).as_bytes()), &[], "illegal"),
        (with_checksum(rows.replacen("\"book\":1", "\"book\":2", 1).as_bytes()), &[], "version 2"),
        (checkpoint, &[], "no opening book"),
        (stored.clone().into(), &["--rules", "italian"], "the book is of `scottish`"),
        (stored.clone().into(), &["--moves", "1. e4 2. e5"], "whole turns"),
    ];
    for (bytes, more, cause) in cases {
        fs::write(&file, &bytes).unwrap();
        let refused = deepen(&file, &[more, &["--positions", "1"]].concat());
        assert!(refused.status == 2 && refused.err.contains(cause), "{cause}: {}", refused.err);
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    assert!(advise(&["--moves", "1. e4", "--book", STORED]).err.contains("the book is of `scottish`"));
}
