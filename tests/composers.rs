//! Composers' files, and `verify`.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::{Value, json};
use seriatim::read_problems;

/// Each part's id, with its position and stipulation or with why it is refused.
fn parts(file: &str) -> Vec<String> {
    let part = |read: Result<seriatim::Problem, seriatim::InputError>| match read {
        Ok(problem) => {
            let fields: Value = serde_json::from_str(&problem.to_json()).unwrap();
            ["id", "fen", "stip"].map(|name| fields[name].as_str().unwrap_or("-")).join(" | ")
        }
        Err(error) => format!("{} | {error}", error.id().unwrap_or_default()),
    };
    read_problems(file.as_bytes(), Default::default()).map(part).collect()
}

fn popeye(commands: &str) -> Vec<String> {
    parts(&format!("BeginProblem\n{commands}\nEndProblem\n"))
}

const FORSBERG: &str = "8/8/q7/8/1R4K1/k2N4/8/8";

#[test]
fn three_languages_and_olive_give_one_problem() {
    let files = [
        "beg pie whi Kg4 Rb4 Sd3 bla Ka3 Qa6 sti h#2 opt nobo intell 2 end",
        "BeginProblem\nAuthor Next Twin\nForsyth 8/8/q7/8/1R4K1/k2S4/8/8\nStipulation H#2\nEndProblem",
        "anfang\nsteine weiss kg4, tb4, sd3\n  schwarz ka3 da6\nford h#2\noption ohnebrett zug\nende",
        "DebutProbleme Pieces Blanc Rg4 Tb4 Cd3 Noir Ra3 Da6 Enonce h#2 FinProbleme",
        "---\nalgebraic:\n  white: [Kg4, Rb4, Sd3]\n  black:\n  - Ka3\n  - Qa6\nstipulation: !!python/unicode 'h#2'\n",
    ];
    for file in files {
        assert_eq!(parts(file), [format!("1 | {FORSBERG} b - - | h#2")], "{file}");
    }
}

#[test]
fn each_twin_command_makes_its_position() {
    let cases = [
        ("move a6 h7", "8/7q/8/8/1R4K1/k2N4/8/8"),
        ("exchange a6 d3", "8/8/N7/8/1R4K1/k2q4/8/8"),
        ("remove a6d3", "8/8/8/8/1R4K1/k7/8/8"),
        ("add black Ra6 white Pb2h2 move b2 c2", "8/8/r7/8/1R4K1/k2N4/2P4P/8"),
        ("substitute Q B", "8/8/b7/8/1R4K1/k2N4/8/8"),
        ("rotate 90", "8/4K3/8/8/5N2/8/4R3/2q2k2"),
        ("rotate 180", "8/8/4N2k/1K4R1/8/7q/8/8"),
        ("rotate 270", "2k2q2/3R4/8/2N5/8/8/3K4/8"),
        ("mirror a1<-->h1", "8/8/7q/8/1K4R1/4N2k/8/8"),
        ("mirror a1<-->a8", "8/8/k2N4/1R4K1/8/q7/8/8"),
        ("mirror a1<-->h8", "2q2k2/4R3/8/5N2/8/8/4K3/8"),
        ("mirror a8<-->h1", "8/3K4/8/8/2N5/8/3R4/2k2q2"),
        ("shift a1 b3", "1q6/8/2R4K/1k2N3/8/8/8/8"),
        ("remove a6 PolishType", "8/8/8/8/1r4k1/K2n4/8/8"),
    ];
    for (twin, board) in cases {
        let parts = popeye(&format!("pieces white Kg4 Rb4 Sd3 black Ka3 Qa6 stip h#2 twin {twin}"));
        assert_eq!(
            parts,
            [format!("1a | {FORSBERG} b - - | h#2"), format!("1b | {board} b - - | h#2")],
            "{twin}"
        );
    }
}

#[test]
fn twins_start_from_the_diagram_unless_continued() {
    let popeye =
        popeye("fors k7/8/8/8/8/8/8/KQ6 stip #2 zero rem b1 add white Rb2 twin cont stip =3 twin move b1 c1");
    let olive = "algebraic: {white: [Ka1, Qb1], black: [Ka8]}\nstipulation: '#2'\n\
                 twins: {a: Remove b1 Add White Rb2, b: Continued Stipulation =3, c: Move b1 c1}";
    let expected = [
        "1a | k7/8/8/8/8/8/1R6/K7 w - - | #2",
        "1b | k7/8/8/8/8/8/1R6/K7 w - - | =3",
        "1c | k7/8/8/8/8/8/8/K1Q5 w - - | #2",
    ];
    assert_eq!(
        (popeye, parts(olive)),
        (expected.map(String::from).into(), expected.map(String::from).into())
    );
}

#[test]
fn options_choose_the_parts_and_the_rights() {
    let board = "r3k3/8/8/8/3pP3/8/8/R3K2R";
    let cases: [(&str, &[&str]); 6] = [
        ("setplay", &["1 set play | w KQq - | h#1.5", "1 | b KQq - | h#2"]),
        ("duplex enpassant e2e3e4", &["1 | b KQq e3 | h#2", "1 duplex | w KQq - | h#2"]),
        ("halfduplex", &["1 duplex | w KQq - | h#2"]),
        ("whitetoplay", &["1 | w KQq - | h#1.5"]),
        ("nocastling h1e8 enpassant e3", &["1 | b Q e3 | h#2"]),
        ("maxtime 5 try defence 1 variation", &["1 | b KQq - | h#2"]),
    ];
    for (options, expected) in cases {
        let parts = popeye(&format!("forsyth {board} stip h#2 option {options}"));
        assert_eq!(Vec::from_iter(parts.iter().map(|part| part.replace(&format!("{board} "), ""))), expected);
    }
}

#[test]
fn what_is_not_orthodox_is_refused_by_name_and_the_rest_is_read() {
    let cases = [
        ("pieces white Nb1", "fairy man `N`"),
        ("pieces white LIb1", "fairy man `LI`"),
        ("pieces white royal Sb1", "`royal Sb1`"),
        ("pieces neutral Sb1", "neutral man `S`"),
        ("forsyth 8/8/8/8/8/8/8/G7", "fairy man `G`"),
        ("condition AntiCirce Cheylan", "fairy condition `AntiCirce Cheylan`"),
        ("option quodlibet", "option `quodlibet`"),
        ("stip dia4", "`dia4`: a proof game"),
        ("sstipulation white 2hd", "`sstipulation`"),
        ("stip ser-#2 option whitetoplay", "does not apply"),
        ("condtion circe", "`condtion` is no command"),
        ("zero move h1 h2", "needs a man on h1"),
        ("zero shift b1 a1", "off the board"),
        ("zero condition madrasi", "fairy condition `madrasi`"),
        ("zero add white Gh1", "fairy man `G`"),
    ];
    let good = "pieces white Ka1 black Ka8 stip h#2";
    for (commands, cause) in cases {
        let parts = popeye(&format!("{good}\n{commands}\nNextProblem {good}"));
        assert!(parts.len() == 2 && parts[0].contains(cause) && parts[1].starts_with("2 | k7/"), "{parts:?}");
    }
    let olive =
        |more: &str| format!("---\nalgebraic: {{white: [Ka1], black: [Ka8]}}\nstipulation: h#2\n{more}\n");
    let parts = parts(
        &[olive("options: [Circe]"), olive("twins: ["), olive("options: [SetPlay, Defence 1]")].concat(),
    );
    assert!(
        parts.len() == 4 && parts[0].contains("fairy condition `Circe`") && parts[1].contains("bad YAML"),
        "{parts:?}"
    );
}

#[test]
fn a_condition_or_a_misspelt_heading_is_not_ignored() {
    let files = [
        (format!("fen,stip,Conditions\n{FORSBERG},h#2,Circe"), "`Circe`"),
        (format!("fen,series,rule\n{FORSBERG},2,scottish"), "did you mean `rules`"),
        ("algebraic: {white: [Ka1], black: [Ka8]}\nstipulation: h#2\nconditions: [Circe]".into(), "`Circe`"),
    ];
    files.iter().for_each(|(file, cause)| assert!(parts(file)[0].contains(cause), "{:?}", parts(file)));
}

#[test]
fn a_condition_may_be_our_rule_words() {
    let file = "begin initialgamearray stip ser-#4 condition scottish logical end";
    let run = run("solve", &["--json"], file);
    assert_eq!(run.column("count"), json!([8]));
}

#[test]
fn a_test_set_in_csv_is_read_by_its_headings() {
    for file in [
        "id,FEN,note\n7,\"k7/8/1K6/8/8/8/8/7R w 1\",\"a, b\"\n8,x\n",
        "note;fen;id\nz;k7/8/1K6/8/8/8/8/7R w 1;7\n;;8;\n",
    ] {
        let run = run("solve", &["--json"], file);
        assert_eq!((run.column("id"), run.column("status")), (json!(["7", "8"]), json!(["solved", "error"])));
        assert!(run.err.contains(":3: 8: the line has"), "{}", run.err);
    }
}

#[test]
fn each_verdict_is_given_with_its_exit_status() {
    let rook = "k7/8/1K6/8/8/8/8/7R w - -";
    let cases = [
        (format!("{FORSBERG} b - - stip h#2;"), "sound", 0),
        (format!("{FORSBERG} b - - stip h#2; solutions 2;"), "missing", 1),
        (format!("{FORSBERG} b - - stip h#1;"), "unsolvable", 1),
        (format!("{FORSBERG} b - - stip h#3; solutions 9999;"), "short", 1),
        (format!("{rook} stip #2; solutions 99;"), "short", 1),
        (format!("{rook} stip #1;"), "sound", 0),
        (format!("{rook} rules italian; series 2;"), "cooked", 1),
        (
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - rules poc; series 4; solutions 8;".into(),
            "sound",
            0,
        ),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - stip h=9.5;".into(), "unknown", 3),
    ];
    for (problem, verdict, status) in cases {
        let limit: &[&str] = if verdict == "unknown" { &["--time-limit", "0.2"] } else { &[] };
        let run = run("verify", &[&["--json"], limit].concat(), problem.as_str());
        assert_eq!((run.column("verdict"), run.status), (json!([verdict]), status), "{problem}");
    }
}

#[test]
fn verify_shows_duals_and_lists_the_unsound_first() {
    let file = format!(
        "{FORSBERG} b - - id good; stip h#2;\n{FORSBERG} b - - id none; stip h#1;\nbad\n\
         rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - id fool; stip h#2;\n"
    );
    let run = run("verify", &[], file);
    assert!(run.out.contains("cooked: 8 solutions, 1 intended") && run.out.contains("dual: "), "{}", run.out);
    assert!(run.out.contains("1.f3 e6 2.g4 Qh4# parts from it at ply 2"), "{}", run.out);
    let summary = "Of 4 problems:\n  1 unsolvable: none\n  1 cooked: fool\n  1 sound\n  1 refused";
    assert!(run.status == 2 && run.out.contains(summary), "{}", run.out);
}

fn review(fen: &str, stipulation: &str, flags: &[&str]) -> Value {
    let run = run("verify", &[&["--json", "--fen", fen, "--stip", stipulation], flags].concat(), "");
    run.json().remove(0)["review"].take()
}

/// Each line's text and some field of it.
fn judged(review: &Value, field: &str) -> Vec<String> {
    let row = |line: &Value| format!("{} {}", line["text"].as_str().unwrap(), line[field]).replace('"', "");
    review["lines"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn the_intended_line_is_told_from_cooks_and_duals() {
    let cooked = review("k7/2P5/K7/8/8/8/8/7R w", "h#0.5", &["--solution", "1...c8=R#"]);
    assert_eq!(judged(&cooked, "kind"), ["1...c8=R# intended", "1...c8=Q# dual", "1...Rh8# cook"]);
    let fool =
        review("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "h#2", &["--solution", "1.g4 e6 2.f4 Qh4"]);
    assert!(judged(&fool, "parts_at").contains(&"1.g4 e6 2.f3 Qh4# 3".into()), "{fool}");
    let keys = review("k7/8/1K6/8/8/8/8/7R w", "#2", &["--solution", "1.Ra1+? Kb8!\n1.Rg1! Kb8 2.Rg8#"]);
    assert_eq!(judged(&keys, "kind")[..2], ["1.Rg1 intended", "1.Rh8# cook"]);
}

#[test]
fn the_intended_solution_is_read_as_composers_write_it() {
    let texts = [
        "1.Qa6-f6 Sd3-c5   2.Qf6-b2 Rb4-a4 #",
        "1. Df6 Sc5 2. Db2 Ta4#",
        "Qf6 Nc5 Qb2 Ra4",
        "1.Qf6! {not 1.Qa4} Nc5[A] 2.Qb2 Ra4‡ Model mate",
        "1.Qf6 Sc5 2.Qa1? Ra4\n2.Qb2 Ra4#",
        "Set: 1…Rb1 2.Qa4 Ra1\n1.Qf6 Sc5 2.Qb2 Ra4#",
    ];
    for text in texts {
        assert_eq!(
            judged(&review(FORSBERG, "h#2", &["--solution", text, "--language", "english"]), "kind"),
            ["1.Qf6 Nc5 2.Qb2 Ra4# intended"],
            "{text}"
        );
    }
    let wrong = review(FORSBERG, "h#2", &["--solution", "1.Qf6 Sc5 2.Qb3 Ra4#"]);
    assert_eq!(
        (&wrong["objection"], &wrong["lines"][0]["kind"]),
        (&json!("Qf6 Sc5 Qb3 Ra4# fails at ply 3, Qb3"), &json!("cook"))
    );
    assert_eq!(
        review("kbK5/pp6/1P6/8/8/8/8/R7", "#2", &["--solution", "1.Ra5!"])["objection"],
        "1.Ra5 is no key"
    );
    let twins = "algebraic: {white: [Kg4, Rb4, Sd3], black: [Ka3, Qa6]}\nstipulation: h#2\ntwins: {b: Add black Ra6}\n\
                 solution: 'a) 1.Qf6 Sc5 2.Qb2 Ra4# b) bRa6 1.Rb6 Rb1 2.Rb3 Ra1#'";
    let run = run("verify", &[], twins);
    assert_eq!((run.status, run.out.matches("intended: ").count()), (0, 2), "{}", run.out);
}

#[test]
fn what_was_not_written_down_is_not_objected_to() {
    let files = [
        "algebraic: {white: [Kg4, Rb4, Sd3], black: [Ka3, Qa6]}\nstipulation: h#2\ntwins: {b: Add black Ra6, c: Add black Ba6}\n\
         solution: '1.Qf6 Sc5 2.Qb2 Ra4≠ c) 1.Xc4 Ye1 2.Xa2 Yc2#'",
        "algebraic: {white: [Kc8, Pe7], black: [Ka6, Rf7]}\nstipulation: h#2\noptions: [Duplex]\nsolution: 1.Rf6 e8=Q 2.Rb6 Qa4#",
    ];
    for file in files {
        let run = run("verify", &[], file);
        let counts = ["intended: ", "cook: ", "does not work"].map(|words| run.out.matches(words).count());
        assert_eq!((run.status, counts), (0, [1, 0, 0]), "{}", run.out);
    }
}

#[test]
fn model_and_ideal_mates_are_named() {
    let cases = [
        ("k7/8/1K6/8/8/8/8/7R", "h#0.5", "1...Rh8# ideal"),
        ("k7/7p/1K6/8/8/8/P7/6R1", "h#0.5", "1...Rg8# model"),
        // An idle officer, and a square that is guarded twice.
        ("k7/8/1K6/8/8/8/N7/7R", "h#0.5", "1...Rh8# null"),
        ("k7/8/1K6/4B3/8/8/8/7R", "h#0.5", "1...Rh8# null"),
        // A man who blocks may be attacked only by a pin that is needed.
        ("kr5R/p7/8/8/8/8/8/5B2", "h#0.5", "1...Bg2# ideal"),
        ("kb5R/p7/8/8/8/8/8/5B2", "h#0.5", "1...Bg2# null"),
        ("8/8/7p/5K1k/7p/8/6P1/7R", "h#0.5", "1...g4# ideal"),
        // A check may be double only if each could be parried.
        ("6rk/6p1/7N/5q2/8/8/8/7R", "h#0.5", "1...Nf7# model"),
        ("6rk/6p1/7N/8/8/8/8/7R", "h#0.5", "1...Nf7# null"),
        ("k7/8/2K5/8/8/8/8/1Q6", "h=0.5", "1...Qb6= null"),
        ("k7/P7/2K5/8/8/8/8/8", "h=0.5", "1...Kb6= ideal"),
    ];
    let found = cases.map(|(fen, stipulation, line)| (line, judged(&review(fen, stipulation, &[]), "mate")));
    assert!(found.iter().all(|(line, lines)| lines.contains(&line.to_string())), "{found:#?}");
    let direct = judged(&review("k7/8/2K5/8/8/8/8/1R6", "#2", &[]), "mate");
    assert_eq!(direct, ["1.Kc7 null", "1.Kc7 threat 2.Ra1# ideal"]);
}

#[test]
fn spare_men_are_idle_or_stop_cooks() {
    assert_eq!(review(FORSBERG, "h#2", &[])["spare"], json!([]));
    assert_eq!(
        review("8/7p/q7/8/1R4K1/k2N4/8/8", "h#2", &[])["spare"],
        json!([{"man": "bPh7", "idle": true}])
    );
    // Without the pawn on g2 the other rook mates too.
    let spare = json!([{"man": "wRg1", "idle": true}, {"man": "wPg2", "idle": false}]);
    for stipulation in ["h#0.5", "#1"] {
        assert_eq!(review("k7/8/1K6/8/8/8/6P1/6RR", stipulation, &[])["spare"], spare);
    }
    assert_eq!(review("kbK5/pp6/1P6/8/8/8/8/R7", "#2", &[])["spare"], json!([]));
}

#[test]
fn a_direct_problem_shows_its_set_play() {
    let run = run("verify", &[], "begin forsyth k7/2K5/8/8/8/8/8/1R6 stip #2 option setplay end");
    assert!(run.out.contains("set play: 1...Ka7 2.Ra1#"), "{}", run.out);
}

#[test]
fn first_cook_ends_a_search_that_would_not_end() {
    let array = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -";
    let file = format!(
        "{array} stip h#30;\n{array} series 6; solutions 3;\nk7/8/1K6/8/8/8/8/7R w - - stip #60;\n{FORSBERG} b - - stip h#2;"
    );
    let run = run("verify", &["--json", "--first-cook"], file);
    assert_eq!((run.status, run.column("verdict")), (1, json!(["short", "cooked", "short", "sound"])));
    assert_eq!(run.column("stopped_by"), json!(["enough", "enough", "enough", null]));
}

#[test]
fn a_solution_is_drawn_with_an_arrow_for_each_ply() {
    let draw = |flags: &[&str]| run("draw", &[&["--example", "--id", "helpmate"], flags].concat(), "");
    let counts = |svg: &str| ["data-man=", "class=\"arrow\""].map(|part| svg.matches(part).count());
    assert_eq!((counts(&draw(&[]).out), counts(&draw(&["--solution", "1"]).out)), ([5, 0], [5, 4]));
    assert_eq!(
        (draw(&["--solution", "2"]).status, run("draw", &["--example", "--id", "x"], "").status),
        (1, 2)
    );
}

const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7";
const ROOKS: &str = "k7/8/1K6/8/8/8/8/6RR";

/// The verdict on each part of a file, with the number intended and the objection.
fn verdicts(file: &str) -> Vec<String> {
    let mut options = seriatim::Options::default();
    (options.review, options.threads) = (true, 1.try_into().ok());
    let solver = seriatim::Solver::new(options);
    let verdict = |problem: Result<_, _>| {
        let report = solver.solve(&problem.unwrap());
        let objection = report.review().unwrap().objection.clone().unwrap_or_default();
        format!("{} {} {objection}", report.verdict_name(), report.intended()).trim().into()
    };
    read_problems(file.as_bytes(), Default::default()).map(verdict).collect()
}

fn verdict(fen: &str, stip: &str, solution: &str) -> String {
    verdicts(&json!({"fen": fen, "stip": stip, "solution": solution}).to_string()).remove(0)
}

#[test]
fn written_play_that_does_not_work_is_a_mismatch() {
    let cases = [
        (ROOKS, "h#0.5", "1...Rh8# 1...Rg7#", "2 Rg7# fails at ply 1, Rg7#"),
        (ROOKS, "h#0.5", "1...Rh8#/Rg7#", "2 Rg7# fails at ply 1, Rg7#"),
        (ROOKS, "#1", "1.Rh8#\n1.Rg7#", "2 1.Rg7# is no key"),
        (FORSBERG, "h#2", "\"1.Qf6 Sc5 2.Qb2 Ra5#\"", "1 Qf6 Sc5 Qb2 Ra5# fails at ply 4, Ra5#"),
        (FORSBERG, "h#2", "Author's solution: 1.Qf6 Sc5#", "1 Qf6 Sc5# fails at ply 2, Sc5#"),
        (MORPHY, "#2", "1.Ra5!", "1 1.Ra5 is no key"),
        (MORPHY, "#2", "1.Ra6? Bc7!\n1.Ra5! zz", "1 1.Ra5 is no key"),
        (
            MORPHY,
            "#2",
            "1.Ra6! bxa6 2.b7# 1...Bc7 2.bxc7#",
            "1 after 1.Ra6 Bc7, 2.bxc7# does not reach the goal",
        ),
        (MORPHY, "#2", "1.Ta6! Zugzwang\n1. - a5 2.b7#", "1 after 1.Ta6, 1...a5 is not legal"),
        (MORPHY, "#2", "1.Ra6!\nB~ 2.Rxa7#\nbxa6 2.Kc7#", "1 after 1.Ra6 bxa6, 2.Kc7# is not legal"),
        (MORPHY, "#2", "1.Ra6! 1...Bc7/bxa6 2.Rxa7#", "1 after 1.Ra6 bxa6, 2.Rxa7# does not work"),
        (MORPHY, "#2", "1.Ra6! B~ 2.Rxa7#/Ra5#", "1 after 1.Ra6 B~, 2.Ra5# does not reach the goal"),
    ];
    for (fen, stip, text, why) in cases {
        let found = verdict(fen, stip, text);
        assert!(found.starts_with(&format!("mismatch {why}")), "{text}: {found}");
    }
    let deep = verdict("k7/8/2K5/8/8/8/8/1R6", "#3", "1.Kc7! Ka7 2.Rb7+ Ka8 3.Kb6#");
    assert!(deep.ends_with("after 1.Kc7 Ka7, 2.Rb7+ does not win in time"), "{deep}");
    assert!(verdict("8/8/8/8/7R/kp6/p7/K7", "s#1", "1.Rc4! Kb4#").ends_with("1...Kb4# is not legal"));
    let run = run("verify", &["--fen", MORPHY, "--stip", "#2", "--solution", "1.Ra5!"], "");
    assert!(run.status == 1 && run.out.contains("mismatch: 1 key"), "{}", run.out);
    // A wrong count goes first.
    assert!(verdict(FORSBERG, "h#2", "1.Qf6 Sc5 2.Qb2 Ra4#\n1.Qa4 Sc5 2.Qb3 Ra4#").starts_with("missing 2"));
}

#[test]
fn tries_threats_and_talk_are_no_mismatch() {
    let direct = [
        "1.Ra5?\nbut 1...a6!\n\n1.Ra6! zz\n 1...bxa6 2.b7#\n 1...Bc7/Bd6 2.Rxa7#",
        "1.Ra5 a6!\n1.Ra6 bxa6 2.b7#",
        "1...a5 2.Rh1#\n\n1.Ra6! (2.Rh1#) threat: 2.Ra1#\n1...B~ 2.R(x)a7#",
        "1.Ra2-a6 ? threat:\n  2.Ra6-a1 #\n1.Ra1-a6 ! threat:\n  2.Ra6-a1 #\n 1...b7*a6\n  2.b6-b7 #",
        "Tries:\n1.Ra4 a5\n1.Ra5 a6\n\nSolution: 1.Ra6 {1.Ra3! a6 2.Kc7#} Bc7, Bd6 (or Be5) 2.Rxa7# [A]",
        "1.Ra6! and not 1.Ra5!, as 1...a6 2.Rxa6# is no mate.\nOne may try\n1.Ra4, but it fails",
        "1.Ra6! 1...Bc7(a5) 2.RxP# 1...any 2.Kd8# 1...O-O? 2.Kd7#",
        "1.Лa6! ba 2.b7#",
        "1.Wa6! Gc7 2.Wxa7#",
        "1.aRa6! Bd6 2.6Rxa7# and bxc7 is idle\nb) 1.Rh1!",
        "See the book.",
    ];
    direct.iter().for_each(|text| assert_eq!(verdict(MORPHY, "#2", text), "sound 1", "{text}"));
    let help = [
        "\"1.Qf6 Sc5 2.Qb2 Ra4#\"",
        "1...Rb1 2.Qa4 Ra1#\n1.Qf6 Sc5 2.Qb2 Ra4#",
        "Try: 1.Qa4 Sc5 2.Qb3 Ra4#\n1.Qf6 Sc5\n2.Qb2 Ra4# and 1.Qa1 is too slow",
        "I) 1.Qf6 etc.",
        "1.Qf6 ~ 2.Qb2 Ra4#",
        "1.Qf6(Qa5) Sc5 2.Qb2 Ra4# (1.Qa4 Sc5 2.Qb3 Ra4#)\n1.Qa4? Sc5 2.Qb3 Ra4#",
    ];
    help.iter().for_each(|text| assert_eq!(verdict(FORSBERG, "h#2", text), "sound 1", "{text}"));
}

#[test]
fn the_text_says_how_many_are_intended() {
    let cases = [
        ("h#0.5", "\"1...Rh1-h8 #\n1...Rg1-g8 #\"", "sound 2"),
        ("h#0.5", "Rh8# Rg8#", "sound 2"),
        ("h#0.5", "1...Лh8#\n1...Лg8#", "sound 2"),
        ("#1", "1.Rh8#! 1.Rg8#!", "sound 2"),
        ("#1", "1.Rh8(g8)#", "sound 2"),
        ("h#0.5", "1...Rh8#\n1...Rh8#", "cooked 1"),
        ("h#0.5", "1...Rh8#\nCook:\n1...Rg8#", "cooked 1"),
        ("h#0.5", "1...Rh8#\n1...Rg8# {cook}", "cooked 1"),
        ("#1", "1.Rg8? 1.Rh8!", "cooked 1"),
    ];
    cases.iter().for_each(|(stip, text, due)| assert_eq!(verdict(ROOKS, stip, text), *due, "{text}"));
    assert_eq!(verdict("k7/2P5/K7/8/8/8/8/7R", "h#0.5", "1...c8/Q# 1...c8(R)# 1...Rh8#"), "sound 3");
    let first =
        run("verify", &["--first-cook", "--fen", ROOKS, "--stip", "#1", "--solution", "1.Rh8 1.Rg8"], "");
    assert_eq!(first.status, 0, "{}", first.out);
}

#[test]
fn each_twin_and_duplex_is_held_to_its_own_lines() {
    let twins = |text: &str| {
        let head = "algebraic: {white: [Kg4, Rb4, Sd3], black: [Ka3, Qa6]}\nstipulation: h#2\ntwins: {b: Add black Ra6}";
        verdicts(&format!("{head}\nsolution: \"1.Qf6 Sc5 2.Qb2 Ra4#\\n{text}\""))
    };
    assert_eq!(twins("1.Rb6 Rb1 2.Rb3 Ra1#"), ["sound 1", "sound 1"]);
    assert_eq!(twins("B) bRa6: 1.Rb6 Rb1 2.Rb3 Ra1#"), ["sound 1", "sound 1"]);
    assert_eq!(twins("(b) 1.Rb6 Rb1 2.Rb2 Ra1#")[1], "mismatch 1 Rb6 Rb1 Rb2 Ra1# fails at ply 4, Ra1#");
    let duplex = |text: &str| {
        let head = "algebraic: {white: [Kc8, Pe7], black: [Ka6, Rf7]}\nstipulation: h#2\noptions: [Duplex]";
        verdicts(&format!("{head}\nsolution: \"1.Rf6 e8=Q 2.Rb6 Qa4#\\n{text}\""))
    };
    assert_eq!(
        duplex("1.e8=R Kb6 2.Rd8 Rc7#"),
        ["sound 1", "mismatch 1 e8=R Kb6 Rd8 Rc7# fails at ply 4, Rc7#"]
    );
}

#[test]
fn an_en_passant_key_is_pointed_out() {
    let board = "5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4";
    for stipulation in ["#1", "h#0.5", "ser-#1"] {
        assert_eq!(review(board, stipulation, &[])["en_passant"]["uci"], json!(["d5e6"]), "{stipulation}");
    }
    assert!(run("verify", &["--fen", board, "--stip", "#1"], "").out.contains("en passant"));
    // With a man on e7 there was no double step.
    assert_eq!(review("5K2/4p3/2qk4/2nPp3/3r4/6B1/B7/3R4", "#1", &[])["en_passant"], Value::Null);
}

#[test]
fn a_man_who_is_taken_is_not_idle() {
    for stipulation in ["#1", "h#0.5"] {
        assert_eq!(review("k6n/8/1K6/8/8/8/8/7R", stipulation, &[])["spare"], json!([]));
    }
}

#[test]
fn a_diagram_that_cannot_arise_is_warned_of() {
    let cases = [
        ("k7/8/1K6/8/8/7P/PPPPPPPP/8", "White has 9 pawns"),
        ("k7/8/1K6/8/8/8/PPPPPPPP/2B1B3", "White has 8 pawns, and 1 promoted"),
        ("k7/8/1K6/8/8/P7/PP6/7R", "different files"),
        ("rnbqkbnr/pppppppp/8/8/8/P7/P7/K7", "have taken 1 or more, and Black has lost 0"),
        ("k7/8/8/8/8/1n6/2n5/K7", "no last move"),
        ("k7/8/8/8/8/r7/8/K1r5", "no last move"),
        ("k7/8/8/8/8/8/PP6/K6r", ""),
        ("k7/8/8/8/8/1pp5/PP6/Kb6", ""),
        // By a discovery, a promotion, and en passant.
        ("k7/8/8/8/8/1n6/8/K2r4", ""),
        ("k7/8/8/8/8/r7/8/Kr6", ""),
        ("k1r5/8/8/8/5b2/2p5/8/2K5", ""),
        ("k7/8/8/b7/8/2p5/3K4/8", ""),
        ("k7/8/8/8/8/8/1p6/K7", ""),
        ("k7/1p6/K7/8/8/8/8/8", "no last move"),
    ];
    for (board, why) in cases {
        let found = review(board, "#1", &[])["impossible"].to_string();
        assert!(found.contains(why) && (found == "[]") == why.is_empty(), "{board}: {found}");
    }
}

/// Each is as Popeye 4.104 has it.
#[test]
fn commands_combine_as_in_popeye() {
    let rook = "forsyth k7/8/1K6/8/8/8/8/7R";
    let cases: [(&str, &[&str], &str); 13] = [
        ("pieces white Rh1 forsyth k7/8/1K6 stip #1", &["1 | k7/8/1K6/8/8/8/8/7R w - - | #1"], ""),
        ("forsyth -K7/8/1+k6/7R stip #1", &["1 | k7/8/1K6/7R/8/8/8/8 w - - | #1"], ""),
        ("forsyth k16K45R stip h#1,5", &["1 | R w - - | h#1.5"], ""),
        ("R stip h#1.5 option whitetoplay", &["1 | R w - - | h#1.5"], ""),
        ("R stip #2 option whitetoplay", &["1 | R w - - | #2"], ""),
        ("R stip ser-h#2 option whitetoplay", &["1 | R w - - | h#0.5"], ""),
        (
            "R stip h#1 option duplex halfduplex",
            &["1 | R b - - | h#1", "1 duplex | R w - - | h#1"],
            "contradicts",
        ),
        ("R stip #1 option threat 2 nontrivial 0 1", &["1 | R w - - | #1"], ""),
        (
            "R stip #1 option search keepmating nontrivial -1 2 matesin1",
            &["1 | R w - - | #1"],
            "not followed",
        ),
        ("LaTeXPieces G G Grass hopper\nN N Night rider\nR stip #1", &["1 | R w - - | #1"], ""),
        ("pieces black Qh1 R stip #1", &["1 | R w - - | #1"], "given twice"),
        (
            "R stip #1 zero move h1 g1 twin move b6 a6 continued",
            &["1a | k7/8/1K6/8/8/8/8/6R1 w - - | #1", "1b | k7/8/K7/8/8/8/8/7R w - - | #1"],
            "first word",
        ),
        (
            "forsyth 4k3/48R3K2R stip #1 option nocastling h1 nocastling a1",
            &["1 | 4k3/8/8/8/8/8/8/R3K2R w K - | #1"],
            "the later",
        ),
    ];
    for (commands, due, notice) in cases {
        let commands = format!(" {commands}")
            .replace(" R ", &format!(" {rook} "))
            .replace("\nR ", &format!("\n{rook} "));
        let due = Vec::from_iter(due.iter().map(|part| part.replace("| R ", &format!("| {} ", &rook[8..]))));
        assert_eq!(popeye(&commands), due);
        let said = run("convert", &["--to", "popeye"], format!("begin{commands} end")).err;
        assert!(said.contains(notice) && said.is_empty() == notice.is_empty(), "{commands}: {said}");
    }
    let set = popeye("forsyth 5K2/8/2qk4/2sPp3/3r4/6B1/B7/3R4 stip h#1 option setplay enpassant e7e6e5");
    assert!(set[0].ends_with("w - e6 | h#0.5") && set[1].ends_with("b - - | h#1"), "{set:?}");
}
