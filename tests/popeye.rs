//! The program in Popeye's place.

#[path = "support/program.rs"]
mod program;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use program::{PROGRAM, Run, run};

/// The output without its first line and its times.
fn body(out: &str) -> String {
    let timeless = |row: &str| {
        row.split_once(" = ").filter(|_| row.ends_with(" s")).map_or(row, |(row, _)| row).to_string()
    };
    Vec::from_iter(out.lines().skip(1).map(timeless)).join("\n").trim_end().into()
}

fn popeye(commands: &str) -> String {
    let run = run("-maxmem", &["64M"], format!("begin\n{commands}\nend"));
    assert_eq!((run.status, run.err.as_str()), (0, ""));
    body(&run.out)
}

#[test]
#[ignore = "needs the samples of ../shared, which are other people's"]
fn the_shared_samples_give_popeyes_output() {
    for language in ["english", "german", "french"] {
        let file = format!("{}/../shared/formats/{language}", env!("CARGO_MANIFEST_DIR"));
        let expected = std::fs::read_to_string(format!("{file}.out")).unwrap();
        assert_eq!(body(&run("-maxmem", &["256M", &format!("{file}.inp")], "").out), body(&expected));
    }
}

#[test]
fn the_diagram_and_the_twins_are_laid_out_in_ascii() {
    let out = popeye(
        "author Živko\nremark a note\npieces white Kg4 Rb4 Sd3 black Ka3 Qa6 stip h#2\n\
         twin remove a6 add black Ra6 twin cont move g4 h4 add white Ph2 twin rotate 90 exchange e2 f1 remove c1",
    );
    let expected = [
        "a note\n\n                Zivko\n\n+---a---b---c---d---e---f---g---h---+\n",
        "\n3  -K   .   .   S   .   .   .   .   3\n",
        "\n  h#2                         3 + 2\n\na) \n\n  1.Qa6-f6 Sd3-c5   2.Qf6-b2 Rb4-a4 #\n\nb) bRa6  \n",
        "\n+c) wKg4-->h4  +wPh2  \n\n  1.Ra6-b6 Rb4-b1   2.Rb6-b3 Rb1-a1 #\n",
        "\nd) rotate 90  wRe2<-->bKf1  -bQc1  \n\n\nsolution finished. Time",
    ];
    assert!(expected.iter().all(|part| out.contains(part)), "{out}");
}

#[test]
fn each_kind_of_play_has_popeyes_notation() {
    let cases = [
        ("4rkr1/4p1p1/8/8/8/8/8/4K2R stip #1", "\n   1.Rh1-f1 # !\n", "\n   1.0-0 # !\n"),
        ("k7/2P5/K7/8/8/8/8/8 stip h#0.5", "\n  1...c7-c8=Q #\n  1...c7-c8=R #\n", ""),
        ("5K1k/8/8/5Pp1/8/8/8/8 stip ser-=1 opt enp g6", "\n  1.f5*g6 ep. =\n", ""),
        ("8/8/8/8/7R/kp6/p7/K7 stip ser-s#1 opt set", "\n  1...b3-b2 #\n\n  1.Rh4-c4 b3-b2 #\n", ""),
        (
            "8/8/8/8/7R/kp6/p7/K7 stip s#1 opt var set",
            "\n      1...b3-b2 #\n\n   1.Rh4-c4 !\n      1...b3-b2 #\n",
            "",
        ),
        (
            "k7/7p/2K5/8/8/8/8/1R6 stip #2 opt var try",
            "\n   1.Rb1-a1 + ?\n    but\n      1...Ka8-b8 !",
            "\n   1.Kc6-c7 ! threat:\n          2.Rb1-a1 #\n",
        ),
        (
            "kbK5/pp6/1P6/8/8/8/8/R7 stip #2 opt var",
            "\n   1.Ra1-a6 ! zugzwang.\n      1...b7*a6\n          2.b6-b7 #\n",
            "",
        ),
        (
            "k7/7p/2K5/8/8/8/8/1R6 stip #2 opt var nothreat",
            "\n   1.Kc6-c7 !\n      1...h7-h5\n          2.Rb1-a1 #\n",
            "",
        ),
        ("k7/8/1K6/8/8/8/8/7R stip ser-#2 cond italian", "\n  1.Rh1-h7   2.Rh7-h8 #\n", ""),
    ];
    for (problem, part, other) in cases {
        let out = popeye(&format!("opt noboard forsyth {problem}"));
        assert!(out.contains(part) && out.contains(other), "{out}");
    }
}

#[test]
fn mates_come_in_popeyes_order() {
    let out = popeye("pieces white Ka6 Rh1 Pc7 black Ka8 stip h#0.5 option noboard");
    assert!(out.contains("  1...c7-c8=Q #\n  1...c7-c8=R #\n  1...Rh1-h8 #\n"), "{out}");
}

#[test]
fn set_play_shows_an_early_selfmate_only_if_it_is_forced() {
    let set = |men| popeye(&format!("forsyth {men} stip s#2 option noboard setplay"));
    assert!(set("8/8/8/2p3p1/2R3P1/kp6/p7/K7").contains("1...b3-b2 #"));
    let out = set("4RS2/4S3/1P1k4/5b2/3P2Q1/3p2p1/1p1p2P1/1BbK3s");
    assert!(out.contains("1...Bf5-e4") && !out.contains("1...Sh1-f2"), "{out}");
}

#[test]
fn a_search_that_stops_early_says_so() {
    let lines = |out: &str| out.matches(" #").count();
    let limited = popeye("init stip h#2 opt noboard maxsolutions 3");
    assert!(lines(&limited) == 3 && limited.ends_with("#\nPartial solution Time"), "{limited}");
    let short = popeye("init stip h#3 opt noboard stoponshort");
    assert!(lines(&short) == 8 && short.ends_with("#\nPartial solution Time"), "{short}");
    assert!(popeye("init stip h=9 opt noboard maxtime 1").ends_with("solving interrupted. Time"));
    let late = run("-maxtime", &["0.2"], "anfang partieanfang ford h=9 opt ohnebrett ende");
    assert!(late.status == 0 && body(&late.out).ends_with("Bearbeitung abgebrochen. Zeit"), "{}", late.out);
}

#[test]
fn a_refused_problem_is_never_finished_and_the_next_is_solved() {
    let file = "begin opt noboard init stip h#2 cond Circé next opt noboard forsyth k7/8/1K6/40 stip h#1 end garbage";
    let run =
        Run::of(assert_cmd::Command::new(PROGRAM).env_remove("POPEYE").write_stdin(file).output().unwrap());
    assert!(
        run.status == 2 && run.err.contains("fairy condition `Circ?`") && run.err.is_ascii(),
        "{}",
        run.err
    );
    assert_eq!(body(&run.out), "\nsolving interrupted. Time\n\n\n\n\nsolution finished. Time");
}

/// Olive kills the program to stop it, and a script may keep the pipe open.
#[test]
fn solutions_are_flushed_while_the_search_goes_on() {
    let mut child = Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "begin forsyth 7k/5K2/8/6Q1/8/8/pppppp2/8 stip h#30 opt noboard end").unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(rows.any(|row| row.unwrap().starts_with("  1.a2-a1=Q Qg5-")));
    child.kill().unwrap();
    child.wait().unwrap();
}

/// The numbered lines of the output, with their remarks.
fn play(commands: &str) -> String {
    let out = popeye(&format!("{commands} opt noboard"));
    Vec::from_iter(out.split_whitespace()).join(" ").split(" solution").next().unwrap().into()
}

/// Each is as Popeye 4.104 has it.
#[test]
fn options_choose_the_play_that_is_shown() {
    let (rook, morphy) = ("fors k7/8/1K6/8/8/8/8/7R", "fors kbK5/pp6/1P6/8/8/8/8/R7");
    let cases = [
        (format!("{rook} stip #2 opt startmove 9 upto 10"), "1.Rh1-h7 ! 1.Rh1-h6 !"),
        (format!("{rook} stip ser-#2 opt startmove 9 upto 9"), "1.Rh1-h7 2.Rh7-h8 #"),
        // The two plies into check are counted.
        (format!("{rook} stip h#1 opt startmove 3"), "1.Ka8-b8 Rh1-h8 #"),
        (format!("{rook} stip #2 opt stoponshort start 8 upto 9"), "1.Rh1-h8 # ! 1.Rh1-h7 !"),
        ("fors k7/8/2K5/8/8/8/8/7R stip #2 opt try trivial upto 2".into(), "1.Rh1-b1 ? but 1...Ka8-a7 !"),
        ("fors k7/2K5/8/8/8/8/8/1R6 stip #2 opt postkey".into(), "threat: 2.Rb1-a1 #"),
        ("fors k6R/8/2K5/8/8/8/8/1R6 stip #2 opt postkey".into(), "+ 1...Ka8-a7 2.Rb1-a1 #"),
        ("fors 3r4/b7/6b1/3R4/2SpP3/2QK4/8/5k2 stip s#1 opt set enp e2e3e4".into(), "1...d4*e3 ep. #"),
    ];
    cases.iter().for_each(|(commands, due)| assert_eq!(play(commands), *due, "{commands}"));
    let refuted = play(&format!("{morphy} stip #2 opt postkey"));
    assert!(
        refuted.starts_with("zugzwang. 1...a7-a5 refutes. 1...a7-a6 refutes. 1...Bb8-h2 2.Ra1*a7 #"),
        "{refuted}"
    );
    let flags = run("-heartbeat", &["-notraceptr", "-maxpos", "9"], format!("begin {rook} stip #1 end"));
    assert!(flags.status == 0 && flags.out.contains("1.Rh1-h8 # !"), "{}", flags.err);
}

/// Each is as Popeye 4.104 has it. Its manual gives other bounds than its code.
#[test]
fn restrictions_keep_the_keys_that_popeye_keeps() {
    let (rook, late) = ("1k6/8/8/2K5/8/8/8/7R stip #3", "8/8/1R6/8/2p5/8/k2K4/8 stip #3");
    let cases = [
        (rook, "maxflight 3", "1.Kc5-b6 ! 1.Kc5-c6 !"),
        (rook, "maxflight 2", "1.Kc5-b6 !"),
        ("1B1K4/1k6/8/8/8/R1R5/8/8 stip =3", "maxflight 0", "1.Bb8-c7 = !"),
        (late, "nontrivial 0 0", "1.Kd2-c3 !"),
        (late, "threat 2", ""),
    ];
    for (problem, option, keys) in cases {
        let found = play(&format!("fors {problem} opt {option}"));
        assert_eq!(found.split("Partial").next().unwrap().trim(), keys, "{problem} {option}");
    }
}

/// Each is as Popeye 4.104 has it.
#[test]
fn half_moves_early_goals_and_deep_move_numbers_are_shown_as_in_popeye() {
    let rook = "fors k7/8/1K6/8/8/8/8/7R";
    assert!(popeye(&format!("{rook} stip h#1.5 opt set")).contains("\n  1...  ...  2.Ka8-b8 Rh1-h8 #\n"));
    assert_eq!(play(&format!("{rook} stip h#2 opt start 3:21")), "1.Ka8-b8 Kb6-c6 2.Kb8-c8 Rh1-h8 #");
    assert_eq!(play("fors k2K4/B7/R7/8/8/8/8/8 stip exact-sx2"), "1.Kd8-d7 !");
    let tries = play("pieces white Kh1 Qd1 Se1 Pf3d2 black Kf2 Bg1 Ph2g3h4 stip exact-s#2 opt try");
    assert!(tries.contains("1.Se1-c2 ? but 1...g3-g2 # !"), "{tries}");
}
