//! The `solve` command on one series, end to end.

#[path = "support/program.rs"]
mod program;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use program::{Run, run};
use serde_json::{Value, json};

const ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const ROOK: &str = "k7/8/1K6/8/8/8/8/7R";

fn solve(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    run("solve", args, input)
}

fn texts(fen: &str, question: &[&str]) -> Vec<String> {
    let report = solve(&[&["--json", "--fen", fen], question].concat(), "").json().remove(0);
    report["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|solution| solution["text"].as_str().unwrap().into())
        .collect()
}

#[test]
fn json_has_the_documented_fields() {
    let run = solve(
        &["-", "--json", "--max-solutions", "1"],
        format!("{ARRAY} w KQkq - id \"fool\"; rules poc; series 4; solutions 8;"),
    );
    let mut report = run.json().remove(0);
    assert!(report["seconds"].take().is_f64() && report["nodes"].take().is_u64());
    let expected = json!({
        "id": "fool", "status": "solved", "complete": true, "count": 8, "by_length": {"4": 8},
        "solutions": [{"uci": ["f2f3", "e7e5", "g2g4", "d8h4"], "text": "W:f3 B:e5 W:g4 B:Qh4#"}],
        "exact": true, "stopped_by": null, "seconds": null, "nodes": null,
    });
    assert_eq!((run.status, report, run.err.as_str()), (0, expected, ""));
}

#[test]
fn text_has_a_diagram_the_lines_and_a_verdict() {
    let run = solve(&["--fen", "8/8/q7/8/1R4K1/k2N4/8/8", "--stip", "h#2"], "");
    let expected = "  +-----------------+
8 | . . . . . . . . |
7 | . . . . . . . . |
6 | q . . . . . . . |
5 | . . . . . . . . |
4 | . R . . . . K . |
3 | k . . N . . . . |
2 | . . . . . . . . |
1 | . . . . . . . . |
  +-----------------+
    a b c d e f g h   3 + 2
h#2, Black starts

  1.Qf6 Nc5 2.Qb2 Ra4#

1 solution: 1 of 4 plies. (";
    assert!(run.out.starts_with(expected), "{}", run.out);
}

#[test]
fn many_lines_are_grouped_by_mate() {
    let args = ["--fen", ARRAY, "--series", "5"];
    let grouped = solve(&args, "").out;
    let counts = grouped.lines().filter_map(|row| {
        row.strip_suffix(" lines")?.rsplit(' ').next()?.replace(',', "").parse::<u32>().ok()
    });
    assert_eq!(counts.sum::<u32>(), 1516, "{grouped}");
    assert!(grouped.lines().count() < 40 && grouped.contains("1,516 solutions"), "{grouped}");
    let listed = solve(&[&args[..], &["--lines", "--max-solutions", "all"]].concat(), "").out;
    assert_eq!(listed.lines().filter(|row| row.ends_with('#')).count(), 1516);
}

#[test]
fn lines_are_written_as_their_readers_write_them() {
    assert_eq!(texts("4rkr1/4p1p1/8/8/8/8/8/4K2R", &["--series", "1"]), ["Rf1#", "O-O#"]);
    assert_eq!(texts("k7/2P5/K7/8/8/8/8/8", &["--stip", "h#0.5"]), ["1...c8=Q#", "1...c8=R#"]);
    assert_eq!(texts("6rk/6pp/3N4/4N1N1/8/8/8/K7", &["--stip", "ser-#1"]), ["1.Nef7#", "1.Ngf7#", "1.Ndf7#"]);
    assert_eq!(texts("5K1k/8/8/5Pp1/8/8/8/8 w - g6", &["--stip", "ser-=1"]), ["1.fxg6ep="]);
    assert_eq!(texts("8/8/8/8/7R/kp6/p7/K7", &["--stip", "hs#1"])[0], "1.Rc4 b2#");
    assert!(texts("8/8/8/N7/8/8/5p2/k1K5", &["--stip", "ser-h#17"])[0].ends_with("16.Ka1 17.Ra2 Nb3#"));
}

#[test]
fn every_form_of_input_gives_the_same_problem() {
    let lines = [
        format!(
            "\u{feff}{{\"fen\": \"{ROOK} w - - 0 1\", \"rules\": \"scottish\", \"series\": 2, \"unknown\": [1]}}"
        ),
        "# a comment".into(),
        format!("{ROOK} w - - id \"a; b\"; rules scottish; series 2; c0 \"ignored\";"),
        String::new(),
        format!("{ROOK} w 2"),
        format!("{ROOK} w 2 id x"),
        format!("{ROOK} w\tSERIES 2"),
        format!("{ROOK} w stip ser-#2; rules Scottish"),
    ];
    let run = solve(&["--json", "--rules", "scottish"], lines.join("\r\n"));
    let expected =
        solve(&["--json", "--fen", &format!("{ROOK} w"), "--series", "2", "--rules", "scottish"], "")
            .json()
            .remove(0);
    assert_eq!(run.column("solutions"), json!(vec![&expected["solutions"]; 6]), "{}", run.err);
    assert_eq!(run.column("id"), json!([null, "a; b", null, "x", null, null]));
}

#[test]
fn flags_supply_only_what_a_problem_leaves_out() {
    let run = solve(&["--json", "--series", "1"], format!("{ROOK} w\n{ROOK} w 2\n{ROOK} b - - hm 2;\n"));
    let lengths: Vec<_> = run
        .json()
        .iter()
        .map(|report| report["by_length"].as_object().unwrap().keys().cloned().collect::<String>())
        .collect();
    assert_eq!(lengths, ["1", "2", "2"]);
}

#[test]
fn bad_input_is_named_and_the_rest_is_solved() {
    let faults = [
        ("k7/8/8 w - - series 1;".into(), "needs 8 ranks, and has 3"),
        ("k7/8/1K6/8/8/8/8/8R w - - series 1;".into(), "rank 1 needs 8 squares, and `8R` has 9"),
        ("k7/8/1K6/8/8/8/8/7X w - - series 1;".into(), "`X` in rank 1"),
        ("k7/8/1K6/8/8/8/8/R7 w - - series 1;".into(), "Black is in check, but White is to move"),
        ("k7/8/1K6/8/8/8/8/K6P w - - series 1;".into(), "White has more than one king; a pawn stands on h1"),
        ("8/8/1K6/8/8/8/8/7R w - - series 1;".into(), "Black has no king"),
        (format!("{ROOK} w K - series 1;"), "castling `K` needs a white king on e1"),
        (format!("{ROOK} w - e6 series 1;"), "no black pawn has passed the en passant square e6"),
        (format!("{ROOK} w - - rules poc; series 6;"), "series 6 begins with a black man"),
        (format!("{ROOK} w - - rules scotish; series 1;"), "unknown rule word `scotish`"),
        (format!("{ROOK} w - - rules italian,scottish; series 1;"), "contradict"),
        (format!("{ROOK} w - - rule scottish; series 1;"), "`rule` is not known (did you mean `rules`?)"),
        (format!("{ROOK} w - - series 0;"), "from 1 to 1000, not `0`"),
        (format!("{ROOK} w 3 series 4;"), "the position says series 3"),
        (format!("{ROOK} w - - stip h#2; series 4;"), "only one of"),
        (format!("{ROOK} w - - stip h#2; rules poc;"), "does not apply"),
        (format!("{ROOK} w - - stip q#2;"), "bad stipulation `q#2`"),
        (format!("{ROOK} w - - stip h#99999999999;"), "the limit is 1000 plies"),
        (format!("{ROOK} w - - id \"open; series 1;"), "no closing quote"),
        (format!("{ROOK} w - -"), "needs a series or a stipulation"),
        (format!("{{\"fen\": \"{ROOK}\", \"series\": 1, \"within\": 0}}"), "`within` must be"),
        ("{\"fen\": ".into(), "bad JSON at column"),
    ];
    let mut file = tempfile::NamedTempFile::new().unwrap();
    faults.iter().for_each(|(line, _): &(String, _)| writeln!(file, "{line}").unwrap());
    writeln!(file, "{ROOK} w 1").unwrap();
    let path = file.path().to_str().unwrap();
    let run = solve(&["--json", path], "");
    let reports = run.json();
    assert_eq!(
        (run.status, reports.len(), &reports[faults.len()]["status"]),
        (2, faults.len() + 1, &json!("solved"))
    );
    for (line, ((report, complaint), (_, cause))) in
        (1..).zip(reports.iter().zip(run.err.lines().filter(|row| !row.starts_with("  |"))).zip(&faults))
    {
        assert_eq!((&report["status"], &report["error"]["line"]), (&json!("error"), &json!(line)));
        assert!(report["error"]["message"].as_str().unwrap().contains(cause), "{report}");
        assert!(
            complaint.starts_with(&format!("seriatim: {path}:{line}: ")) && complaint.contains(cause),
            "{complaint}"
        );
    }
}

#[test]
fn unreadable_input_and_bad_flags_exit_with_2() {
    let cases: [(&[&str], &[u8], &str); 8] = [
        (&["no such file"], b"", "no such file: cannot open it"),
        (&[], b"# nothing\n", "holds no problem"),
        (&[], b"k\x007\x00", "not UTF-8"),
        (&[], b"", "holds no problem"),
        (&["--memory", "1M"], b"", "the least is 12M"),
        (&["--memory", "lots"], b"", "such as 512M"),
        (&["--time-limit", "0"], b"", "above 0"),
        (&["--fen", "", "--series", "1"], b"", "--fen: bad FEN"),
    ];
    for (args, input, cause) in cases {
        let run = solve(args, input);
        assert!(run.status == 2 && run.err.contains(cause), "{args:?}: {}", run.err);
    }
}

#[test]
fn the_exit_status_is_the_first_that_applies() {
    let (solved, none, endless) =
        (format!("{ROOK} w 1\n"), format!("{ARRAY} w 2\n"), format!("{ARRAY} w - - stip h=9.5;\n"));
    let run = |input: &[&str]| solve(&["--json", "--time-limit", "0.3"], input.concat());
    assert_eq!(run(&[&solved]).status, 0);
    assert_eq!(run(&[&none, &solved]).status, 1);
    assert_eq!(run(&[&endless, "nonsense\n", &none]).status, 2);
    let cut_short = run(&[&none, &endless, &solved]);
    assert_eq!(cut_short.status, 3);
    assert_eq!(cut_short.column("status"), json!(["none", "unknown", "solved"]));
    assert_eq!(cut_short.column("complete"), json!([true, false, true]));
}

#[test]
fn a_search_cut_short_keeps_its_short_solutions() {
    let run =
        solve(&["--json", "--fen", ARRAY, "--series", "61", "--rules", "scottish", "--time-limit", "2"], "");
    let report = run.json().remove(0);
    assert_eq!((run.status, &report["status"], &report["complete"]), (3, &json!("solved"), &json!(false)));
    assert_eq!(report["solutions"][0]["uci"].as_array().unwrap().len(), 4);
}

#[test]
fn first_and_shortest_succeed() {
    let run = |flag| solve(&["--json", "--fen", &format!("{ARRAY} w"), "--stip", "h#3", flag], "");
    let (first, shortest) = (run("--first"), run("--shortest"));
    assert_eq!(
        (first.status, first.column("count"), first.column("complete")),
        (0, json!([1]), json!([false]))
    );
    assert_eq!(
        (shortest.status, shortest.column("by_length"), shortest.column("complete")),
        (0, json!([{"4": 8}]), json!([true]))
    );
}

#[test]
fn a_batch_keeps_its_order_at_any_number_of_threads() {
    let input: String =
        (0..300).map(|id| format!("{ROOK} w - - id {id}; series {};\n", 1 + id * 7 % 5)).collect();
    let run = |threads| solve(&["--json", "--threads", threads], input.clone());
    let (one, many) = (run("1"), run("5"));
    assert_eq!(many.column("id"), (0..300).map(|id| id.to_string()).collect::<Value>());
    assert_eq!(many.column("solutions"), one.column("solutions"));
}

#[test]
fn a_pipe_is_answered_line_by_line_and_may_close_early() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_seriatim"));
    command.args(["solve", "--json", "--threads", "2", "--max-solutions", "all"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    writeln!(input, "{ROOK} w 1").unwrap();
    let mut answer = String::new();
    output.read_line(&mut answer).unwrap();
    assert!(answer.contains("Rh8#"));
    writeln!(input, "{ARRAY} w 6").unwrap();
    output.read_exact(&mut [0; 100]).unwrap();
    drop((input, output));
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr), (Some(0), vec![]));
}
