//! Fairy problems handed to the user's Popeye. A shell script stands in for it.
#![cfg(unix)]

#[path = "support/program.rs"]
mod program;

use std::os::unix::fs::PermissionsExt;

use program::{Run, shell};
use serde_json::json;

/// Twin b is fairy chess, and the second problem is orthodox.
const COLUMN: &str = "BeginProblem\nForsyth k7/8/1K6/8/8/8/8/7R\nStipulation h#1\nTwin Condition Circe\n\
    NextProblem\nForsyth k7/8/1K6/8/8/8/8/7R\nStipulation #1\nEndProblem\n";

const ONE: &str = "\n  1.Ka8-b8 Rh1-h8 #\n\nsolution finished. Time = 0.1 s\n";

struct Desk(tempfile::TempDir);

impl Desk {
    /// A folder with the problems in `in`, and a program `py` that notes how it was called, prints `output` after its
    /// banner, and then runs `more`.
    fn new(problems: &str, output: &str, more: &str) -> Desk {
        let folder = tempfile::tempdir().unwrap();
        let script = format!(
            "#!/bin/sh\necho \"$* [$POPEYE]\" >> calls\ncat >> asked\necho 'Popeye v0'\ncat output\n{more}\n"
        );
        for (name, text) in [("in", problems), ("output", output), ("script", &script)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        // A copy by another process is open for writing nowhere, so it can be run at once.
        shell(folder.path(), "cp script py");
        std::fs::set_permissions(folder.path().join("py"), PermissionsExt::from_mode(0o755)).unwrap();
        Desk(folder)
    }

    fn run(&self, line: &str) -> Run {
        shell(self.0.path(), &format!("unset POPEYE; {line}"))
    }

    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }
}

#[test]
fn verify_hands_over_only_the_fairy_twin_and_marks_the_answer() {
    let desk = Desk::new(COLUMN, ONE, "");
    assert_eq!((desk.run("seriatim verify in").status, desk.file("calls")), (2, String::new()));
    let run = desk.run("POPEYE=./py seriatim verify in --json --memory 64M --time-limit 29.5");
    assert_eq!((run.status, run.column("solver")), (0, json!([null, "popeye", null])));
    assert_eq!(
        (run.column("id"), run.column("verdict")),
        (json!(["1a", "1b", "2"]), json!(["sound", "sound", "sound"]))
    );
    assert_eq!(desk.file("calls"), "-maxmem 64M -maxtime 30 []\n");
    assert!(desk.file("asked").contains("Circe"));
    let out = desk.run("seriatim verify in --popeye ./py --html page").out;
    assert!(out.contains("sound, by Popeye: 1 solution") && out.contains("solved by Popeye: 1b"), "{out}");
    assert!(desk.file("page").contains("By Popeye: 1 solution"));
}

#[test]
fn the_verdict_follows_from_popeyes_rows() {
    let tree =
        "   1.Rb1-a1 + ?\n    but\n      1...Ka8-b8 !\n\n   1.Kc6-c7 ! threat:\n          2.Rb1-a1 #\n";
    let cases = [
        ("h#1", "", "unsolvable"),
        ("h#1", "  1...Rh1-h8 #\n\n  1.Ka8-b8 Rh1-h8 #\n", "sound"),
        ("h#1", "  1.Ka8-b8 Rh1-h8 #\n  1.Ka8-b8 Rg1-g8 #\n", "cooked"),
        ("h#2", "  1.Ka8-b8 Rh1-h8 #\n", "short"),
        ("h#1.5", "  1...  ...  2.Ka8-b8 Rh1-h8 #\n  1...Rh1-g1   2.Ka8-b8 Rg1-g8 #\n", "sound"),
        ("ser-s#1", "  1.Rh4-c4 b3-b2 #\n  1.Rh4-c4 Bc1-b2 #\n", "sound"),
        ("#2", tree, "sound"),
        ("#3", tree, "short"),
    ];
    for (stipulation, rows, verdict) in cases {
        let problem = format!("begin forsyth k7/8/1K6/8/8/8/8/7R stip {stipulation} condition Circe end");
        let desk = Desk::new(&problem, &format!("{rows}\nsolution finished. Time = 0.1 s\n"), "");
        assert_eq!(
            desk.run("seriatim verify in --json --popeye ./py").column("verdict"),
            json!([verdict]),
            "{rows}"
        );
    }
}

#[test]
fn an_answer_that_popeye_does_not_stand_by_is_no_verdict() {
    let unsearched = "Intelligent Mode only with h#/=\n\nsolution finished. Time = 0.1 s\n";
    let cases = [
        (ONE, "echo 'input-error: offending item' >&2", "offending item"),
        (ONE, "exit 9", "Popeye failed"),
        ("", "", "gave no answer"),
        (unsearched, "", "Intelligent Mode only"),
    ];
    for (output, more, why) in cases {
        let run = Desk::new(COLUMN, output, more).run("seriatim verify in --json --popeye ./py");
        assert_eq!((run.status, run.column("status")), (2, json!(["solved", "error", "solved"])));
        assert!(run.err.contains(why), "{}", run.err);
    }
    let run = Desk::new(COLUMN, ONE, "").run("seriatim verify in --popeye ./none");
    assert!(run.status == 2 && run.err.contains("cannot be started as `./none`"), "{}", run.err);
    let run = Desk::new(COLUMN, "", "exec sleep 600")
        .run("seriatim verify in --json --popeye ./py --time-limit 0.5");
    assert_eq!((run.status, &run.json()[1]["verdict"]), (3, &json!("unknown")));
}

#[test]
fn in_popeyes_place_the_whole_problem_is_passed_on() {
    let desk = Desk::new(&COLUMN.replace("Twin", "Protocol notes\nTwin"), ONE, "");
    let run = desk.run("seriatim -maxmem 64M -popeye ./py in");
    let passed_on = "{solved by Popeye v0}\n\n  1.Ka8-b8 Rh1-h8 #\n\nsolution finished.";
    assert!(
        run.status == 0 && run.out.contains(passed_on) && run.out.contains("1.Rh1-h8 # !"),
        "{}",
        run.out
    );
    let asked = desk.file("asked");
    assert!(asked.contains("Twin") && !asked.contains("Protocol") && !asked.contains(" #1"), "{asked}");
    let run = Desk::new(COLUMN, ONE, "echo 'input-error' >&2").run("POPEYE=./py seriatim in");
    assert_eq!((run.status, run.out.matches("solution finished").count()), (2, 1), "{}", run.out);
    // The program that is named may be this one.
    let run = desk.run("POPEYE=$(type -P seriatim) seriatim in");
    assert!(run.status == 2 && run.out.contains("solving interrupted"), "{}", run.out);
}

#[test]
fn popeyes_answers_are_kept_in_checkpoints_and_shards() {
    let desk = Desk::new(COLUMN, ONE, "");
    let [first, again] = [(); 2].map(|()| desk.run("seriatim verify in --popeye ./py --checkpoint work"));
    assert_eq!((&first.out, desk.file("calls").lines().count()), (&again.out, 1));
    let merged = desk.run(
        "for n in 1 2; do seriatim verify in --popeye ./py --shard $n/2 > s$n; done; seriatim merge s1 s2",
    );
    assert_eq!((merged.status, &merged.out), (0, &first.out), "{}", merged.err);
    assert!(!desk.file("s1").contains("./py"));
}
