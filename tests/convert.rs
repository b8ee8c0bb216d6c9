//! `convert`: round trips, what is lost, and names that must stay text.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::{Value, json};
use seriatim::read_problems;

const FORMATS: [&str; 5] = ["epd", "jsonl", "csv", "popeye", "olive"];

const COLLECTION: &str = "\
BeginProblem
Author Henry Forsberg
Author A. N. Other
Origin Revista de Sah, 1935
Remark seriatim solutions: 1
Remark seriatim solution: a) 1.Qf6 Sc5 2.Qb2 Ra4#
Remark seriatim solution: b) 1.Rb6 Rb1 2.Rb3 Ra1#
Remark seriatim solution: +c) 1.Rg6 Rg1 2.Rg3 Rh1#
Pieces white Kg4 Rb4 Sd3 black Ka3 Qa6
Stipulation h#2
Option SetPlay NoBoard Defence 2
Twin add black Ra6
Twin continued mirror a1<-->h1
NextProblem
Forsyth r3k3/8/8/8/3pP3/8/8/R3K2R
Stipulation h=1
Option Duplex EnPassant e3 NoCastling h1
ZeroPosition exchange a1 a8 move a8 b7 remove a1
Twin shift a1 a1 substitute P S rotate 180 PolishType stipulation =2
NextProblem
Remark seriatim id: Series
InitialGameArray
Stipulation ser-#4
Condition scottish logical
Option HalfDuplex
EndProblem
";

fn convert(file: &str, format: &str) -> String {
    let run = run("convert", &["--to", format], file);
    assert_eq!((run.status, run.err.as_str()), (0, ""), "to {format}: {file}");
    run.out
}

/// All that is read of each problem.
fn fields(file: &str) -> Vec<Value> {
    let fields = |problem: seriatim::Problem| {
        let mut fields: Value = serde_json::from_str(&problem.to_json()).unwrap();
        fields.as_object_mut().unwrap().remove("composition");
        fields
    };
    read_problems(file.as_bytes(), Default::default()).map(|read| fields(read.unwrap())).collect()
}

#[test]
fn every_round_trip_keeps_credits_twins_options_and_intended_solutions() {
    let (expected, popeye) = (fields(COLLECTION), convert(COLLECTION, "popeye"));
    assert_eq!(expected.len(), 11);
    assert_eq!(expected[3]["solution"], "b) 1.Rb6 Rb1 2.Rb3 Ra1#\n");
    assert_eq!(expected[3]["author"], "Henry Forsberg & A. N. Other");
    for first in FORMATS {
        let there = convert(COLLECTION, first);
        assert_eq!(fields(&there), expected, "{there}");
        for second in FORMATS {
            let further = convert(&there, second);
            assert_eq!(convert(&further, "popeye"), popeye, "by {first} and {second}: {further}");
        }
    }
}

#[test]
fn a_single_problem_asks_the_same_in_every_format() {
    for file in [include_str!("../problems/example.epd"), include_str!("../problems/variants.epd")] {
        let file =
            String::from_iter(file.lines().map(|line| line.split(" c0 ").next().unwrap().to_string() + "\n"));
        let answer = |file: &str| {
            let run = run("solve", &["--json"], file);
            // Popeye's and Olive's problems are answered with S for the knight.
            ["id", "count", "solutions"].map(|name| run.column(name).to_string().replace('S', "N"))
        };
        for format in FORMATS {
            assert_eq!(answer(&convert(&file, format)), answer(&file), "{format}");
        }
    }
}

#[test]
fn olives_own_keys_go_back_to_olive() {
    let file = "---\nalgebraic: {white: [Kb6, Rh1], black: [Ka8]}\nstipulation: '#1'\nkeywords: [Echo]\ncomments: [Nice]\n\
                source: {name: Mag, issue: '5', date: {year: 2009, month: 2}}\naward: {distinction: 1st Prize}\n\
                intended-solutions: 1.1.1\n";
    let olive = convert(file, "olive");
    assert!(
        ["Echo", "Nice", "month: 2", "distinction: 1st Prize", "1.1.1"].iter().all(|it| olive.contains(it)),
        "{olive}"
    );
    assert_eq!(fields(&olive)[0]["source"], "Mag, issue 5, 2009-02, 1st Prize");
    let lost = |format| run("convert", &["--to", format], file).err;
    assert!(
        lost("popeye").contains(":1: 1: not kept: the key `keywords`") && lost("popeye").lines().count() == 1
    );
    assert!(
        ["`keywords`", "the comments", "the form 1.1.1"].iter().all(|it| lost("epd").contains(it)),
        "{}",
        lost("epd")
    );
}

#[test]
fn what_a_format_cannot_hold_is_reported_and_the_rest_is_written() {
    let (rook, good) = ("k7/8/1K6/8/8/8/8/7R w - -", "k7/8/1K6/8/8/8/8/7R w - - id good; stip #1;");
    let edited = convert(COLLECTION, "epd").replace("8/8/r7/8/1R4K1", "8/8/1r6/8/1R4K1");
    let cases = [
        (format!("{rook} series 1; within 3;\n{good}"), "popeye", 2, "a stipulation for italian series 1"),
        (format!("{rook} rules fibonacci;\n{good}"), "olive", 2, "a stipulation for fibonacci"),
        (format!("{{\"moves\": \"1. e4\"}}\n{good}"), "csv", 2, "cannot hold a game score"),
        (json!({"moves": "1. e4", "id": "good"}).to_string(), "olive", 0, "not kept: the score"),
        (format!("{good} c0 \"note\";"), "jsonl", 0, "not kept: the field `c0`"),
        (
            format!("fen,id,elo\n{rook} 0 1,good,9\n").replace("- - 0 1", "1"),
            "epd",
            0,
            "not kept: the field `elo`",
        ),
        (
            COLLECTION.replace("Option SetPlay", "Condition Circe Option").replace("Series", "good"),
            "epd",
            2,
            "`Circe`",
        ),
        (edited.replace("Series", "good"), "popeye", 0, "the twins, since their lines have been changed"),
    ];
    for (file, format, status, cause) in cases {
        let run = run("convert", &["--to", format], file.as_str());
        assert!(run.status == status && run.err.contains(cause), "{cause}: {}", run.err);
        assert!(fields(&run.out).iter().any(|fields| fields["id"] == "good"), "{}", run.out);
    }
}

#[test]
fn names_stay_text_in_every_output() {
    let names = [
        "<script>alert(1)</script> </title> &amp; \"x\" 'y'",
        "=HYPERLINK(\"x\"), +1; -2",
        "'=quoted",
        "a\"; rules poc; id \"b\\",
        "x: [y] #z *w !!t",
        "null",
        "1e3",
        "“Doc”",
        "Next EndProblem Twin",
    ];
    for name in names {
        let file = json!({"fen": "k7/8/1K6/8/8/8/8/7R w - -", "stip": "=2", "id": name, "author": name, "source": name});
        for format in FORMATS {
            assert_eq!(fields(&convert(&file.to_string(), format)), std::slice::from_ref(&file), "{format}");
        }
        let csv = convert(&file.to_string(), "csv");
        assert!(!csv.contains(",\"=") && !csv.contains("\n\"="), "{csv}");
        let folder = tempfile::tempdir().unwrap();
        run("verify", &["--html", &program::path(&folder, "page")], file.to_string());
        let (page, svg) = (
            std::fs::read_to_string(folder.path().join("page")).unwrap(),
            run("draw", &[], file.to_string()).out,
        );
        assert!(page.matches("<script").count() == 1 && svg.matches("</title>").count() == 1, "{svg}");
        assert!(svg.contains(
            &name.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
        ));
    }
    // A name of several lines cannot add a command or a problem.
    let file =
        json!({"fen": "k7/8/1K6/8/8/8/8/7R w - -", "stip": "#1", "author": "A\nStipulation h#9\r\n---\nB"});
    for format in FORMATS {
        let again = fields(&convert(&file.to_string(), format));
        assert!(
            again.len() == 1
                && again[0]["stip"] == "#1"
                && again[0]["author"].as_str().unwrap().ends_with('B')
        );
    }
}

#[test]
fn problems_keep_their_numbers_when_one_is_left_out() {
    for format in FORMATS {
        let written = run(
            "convert",
            &["--to", format],
            include_str!("../docs/collection.olv").replace("options: [Circe]", "twin: x"),
        )
        .out;
        let ids = Value::from_iter(fields(&written).iter().map(|fields| fields["id"].clone()));
        assert_eq!(ids, json!(["1a", "1b", "2", "3", "5"]), "{format}");
    }
}
