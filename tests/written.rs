//! The solution that a composer wrote down: its letters, its abridgements, and the proofreading of its phases.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::{Value, json};

const FORSBERG: &str = "8/8/q7/8/1R4K1/k2N4/8/8";
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7";
/// `1.Kc7` threatens `2.Ra1#`, and `1.Ra1+` fails to `1...Kb8` alone.
const ROOK: &str = "k7/7p/2K5/8/8/8/8/1R6";
/// One pawn walks up, and the other stays.
const WALK: &str = "k7/8/K7/8/8/7P/8/8";

fn verify(file: &str, flags: &[&str]) -> Vec<Value> {
    run("verify", &[&["--json", "--threads", "1"], flags].concat(), file).json()
}

/// The reports on one problem with each of these texts.
fn with_texts<'a>(fen: &str, stip: &str, texts: impl IntoIterator<Item = &'a str>) -> Vec<Value> {
    let row = |text| json!({"id": text, "fen": fen, "stip": stip, "solution": text}).to_string() + "\n";
    verify(&String::from_iter(texts.into_iter().map(row)), &[])
}

fn assert_judged(fen: &str, stip: &str, texts: &[&str], verdict: &str, intention: &str) {
    let reports = with_texts(fen, stip, texts.iter().copied());
    assert_eq!(reports.len(), texts.len());
    for report in reports {
        assert_eq!([&report["verdict"], &report["intention"]], [verdict, intention], "{}", report["id"]);
    }
}

/// Queen, knight and rook in each language.
const LETTERS: [[&str; 3]; 16] = [
    ["Q", "N", "R"],
    ["Q", "S", "R"],
    ["D", "S", "T"],
    ["D", "C", "T"],
    ["D", "P", "T"],
    ["D", "J", "V"],
    ["H", "S", "W"],
    ["V", "H", "B"],
    ["D", "R", "T"],
    ["D", "Z", "T"],
    ["D", "R", "H"],
    ["V", "A", "K"],
    ["Ф", "К", "Л"],
    ["Ф", "К", "Т"],
    ["Д", "С", "Т"],
    ["♕", "♘", "♖"],
];

#[test]
fn each_language_is_read_and_answered_in() {
    let right = LETTERS.map(|[q, n, r]| format!("1.{q}f6 {n}c5 2.{q}b2 {r}a4#"));
    for (report, text) in with_texts(FORSBERG, "h#2", right.iter().map(String::as_str)).iter().zip(&right) {
        assert_eq!([&report["intention"], &report["solutions"][0]["text"]], ["holds", text]);
    }
    let wrong = LETTERS.map(|[q, n, r]| format!("1.{q}f6 {n}c5 2.{q}b3 {r}a4#"));
    assert_judged(FORSBERG, "h#2", &wrong.each_ref().map(String::as_str), "mismatch", "fails");
}

#[test]
fn russian_is_read_as_it_is_typed() {
    let texts = ["1.Крс7! (2.Ла1х)", "1.Kpc7! h5 2.Лa1#", "1. Кр c7! угроза 2.Ла1Х"];
    assert_judged(ROOK, "#2", &texts, "sound", "holds");
    assert_judged(ROOK, "#2", &["1.Крb6!", "1.Крс7! h5 2.Лb8х"], "mismatch", "fails");
    assert_judged(MORPHY, "#2", &["1.Ла6! b:a6 2.b7х 1...Сс7 2.Л:а7х"], "sound", "holds");
}

#[test]
fn a_wrong_letter_does_not_pass_for_another_language() {
    // The key is the rook's. B is its letter in Hungarian, and K in Turkish.
    for report in with_texts(MORPHY, "#2", ["1.Ba6!", "1.Ka6!"]) {
        let objection = report["review"]["objection"].as_str().unwrap();
        assert!(report["verdict"] == "mismatch" && objection.contains("give the language"), "{report}");
    }
    let file = json!({"fen": MORPHY, "stip": "#2", "solution": "1.Ba6!"}).to_string();
    assert_eq!(verify(&file, &["--language", "hungarian"])[0]["intention"], "holds");
    // In French it would be the king's key, but the rook's move is legal too.
    assert_judged("k7/8/2K5/8/8/8/8/1R6", "h#1.5", &["1...Rb6"], "mismatch", "fails");
}

#[test]
fn every_problem_has_an_intention() {
    assert_judged(FORSBERG, "h#2", &["see the next issue", "1.Xf6 Yc5 2.Xb2 Ua4#"], "sound", "unread");
    assert_judged(MORPHY, "#2", &["1.Xa5!", "Zugzwang!"], "sound", "unread");
    assert_eq!(verify(&json!({"fen": MORPHY, "stip": "#2"}).to_string(), &[])[0]["intention"], Value::Null);
    let out = run("verify", &["--fen", MORPHY, "--stip", "#2", "--solution", "1.Xa5!"], "").out;
    assert!(out.contains("could not be read"), "{out}");
    // A line is proved by playing it, however little of the search is done.
    let fool = json!({"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "stip": "h#9", "solution": "1.f3 e5 2.g4 Qh4#"});
    assert_eq!(verify(&fool.to_string(), &["--first-cook"])[0]["intention"], "holds");
}

#[test]
fn plain_moves_may_be_left_out() {
    let file =
        |text: &str| json!({"fen": WALK, "stip": "ser-#5", "solutions": 2, "solution": text}).to_string();
    for text in [
        "1.h4 5.h8=R# 5.h8=Q#",
        "1-5.h8R/Q#",
        "1.-5.h3-h8=R#\n1.-5.h4-h5-h6-h7-h8=Q#",
        "1.h4 ... 4.h7 5.h8R/Q#",
    ] {
        let report = &verify(&file(text), &[])[0];
        assert_eq!([&report["verdict"], &report["intention"]], ["sound", "holds"], "{text}");
    }
    for text in ["1.h4 5.h8=B#", "1.h4 3.h7 5.h8=Q#", "1-5.h4-h5-g6-h7-h8=Q#"] {
        assert_eq!(verify(&file(text), &[])[0]["verdict"], "mismatch", "{text}");
    }
    assert_judged(FORSBERG, "h#2", &["1.Qf6 etc.", "1.Qf6 ~ 2.Qb2 Ra4#", "1.Qf6!"], "sound", "holds");
    assert_judged(FORSBERG, "h#2", &["1.Qg6 etc.", "1.Qa5 ~ 2.Qb2 Ra4#"], "mismatch", "fails");
    // The start of a line, said again, is no second solution.
    assert_judged(WALK, "ser-#5", &["1.h4 2.h5 3.h6 4.h7 5.h8=Q#\n1.h4 2.h5"], "cooked", "holds");
}

#[test]
fn tries_threats_and_set_play_are_proofread() {
    let cases = [
        ("1.Ra1+? Kb8!\n1.Kc7! (2.Ra1#)", ""),
        ("1.Ra1+?\n but 1...Kb8!\n\n1.Kc7! threat:\n 2.Ra1#", ""),
        ("1.Kc7! (2.Rb8#)", "after 1.Kc7, the threat 2.Rb8# does not reach the goal"),
        ("1.Kc7! [~ 2.Ra1#, Rb2#] h5 2.Ra1#", "after 1.Kc7, the threat 2.Rb2# does not reach the goal"),
        ("1.Kc7! droht 2.Ta2#", "after 1.Kc7, the threat 2.Ta2# is not legal"),
        ("1.Ra1+? Kb7!\n1.Kc7!", "after 1.Ra1+?, the refutation 1...Kb7 is not legal"),
        ("1.Ra1+? Kb7!, 1.Kc7!", "the refutation 1...Kb7 is not legal"),
        ("1.Kc7! (1.Ra2? h5!)", "the try 1.Ra2? is not legal"),
        ("1.Kb6? h5!\n1.Kc7!", "has a refutation that is not written: 1...h6/Kb8"),
        ("1.Kc7! Set play: 1...Ka7 2.Ra1#", "after 1...Ka7, 2.Ra1# does not reach the goal"),
    ];
    for (report, (text, flaw)) in with_texts(ROOK, "#2", cases.map(|(text, _)| text)).iter().zip(cases) {
        let flaws = report["review"]["proofreading"].to_string();
        assert!(flaws.contains(flaw) && (flaws == "[]") == flaw.is_empty(), "{text}: {flaws}");
        assert_eq!([&report["verdict"], &report["intention"]], ["sound", "holds"], "{text}");
    }
    let text = "1.Ra5? Bc7!\n1.Ra4? Bd6 2.Rxa7# Be5 2.Ra6# but 1...a5!\n1.Ra6!";
    let out = run("verify", &["--fen", MORPHY, "--stip", "#2", "--solution", text], "").out;
    assert!(out.contains("proofreading: after 1.Ra5?, the refutation 1...Bc7 does not refute it"), "{out}");
    assert!(out.contains("proofreading: after 1.Ra4? Be5, 2.Ra6# does not reach the goal"), "{out}");
}

#[test]
fn one_report_has_one_set_of_letters() {
    let text = |flags: &[&str], file: &str| run("verify", flags, file).out;
    let board = "7n/8/q7/8/1R4K1/k2N4/8/8";
    let plain = json!({"fen": board, "stip": "h#2"}).to_string();
    let olive = "algebraic: {white: [Kg4, Rb4, Sd3], black: [Ka3, Qa6, Sh8]}\nstipulation: h#2";
    for (out, knight) in [
        (text(&[], &plain), "N"),
        (text(&[], olive), "S"),
        (text(&["--language", "czech"], olive), "J"),
        (text(&["--language", "ru"], &plain), "К"),
    ] {
        assert!(out.contains(&format!(" {knight}c5 ")) && out.contains(&format!("b{knight}h8")), "{out}");
    }
    let out = run("solve", &["--fen", ROOK, "--stip", "#2", "--language", "german"], "").out;
    assert!(out.contains("2.Ta1#") && out.contains(". T .") && !out.contains(".R"), "{out}");
    let unknown = run("verify", &["--language", "dutsch"], plain);
    assert!(unknown.status == 2 && unknown.err.contains("`dutch`"), "{}", unknown.err);
}

fn olive(white: &str, black: &str, rest: &str) -> String {
    format!("algebraic: {{white: [{white}], black: [{black}]}}\n{rest}")
}

#[test]
fn a_man_is_idle_only_if_no_twin_and_no_written_play_needs_him() {
    let spare = |file: String| {
        verify(&file, &[]).iter().map(|it| it["review"]["spare"].to_string()).collect::<String>()
    };
    let twins =
        |twin| spare(olive("Kb6, Rh1, Bf1, Pa2", "Ka8", &format!("stipulation: '#1'\ntwins: {{b: {twin}}}")));
    assert_eq!(twins("Remove h1 Add black Bb8"), r#"[{"idle":true,"man":"wPa2"}][]"#);
    assert_eq!(twins("Remove h1 Add black Bb8 Mirror a1<-->h1"), r#"[{"idle":true,"man":"wPa2"}][]"#);
    assert_eq!(twins("Condition Circe").matches("man").count(), 0);
    let direct = |text| with_texts(ROOK, "#2", [text])[0]["review"]["spare"].to_string();
    assert!(direct("1.Kc7!").contains("bPh7"));
    assert_eq!([direct("1.Kc7! h5 2.Ra1#"), direct("1.Kb6? h5!\n1.Kc7!")], ["[]"; 2]);
}

#[test]
fn set_play_may_belong_to_one_twin() {
    let verdicts = |twin: &str, text: &str| {
        let rest = format!("stipulation: h#1\noptions: [SetPlay]\n{twin}\n{text}");
        Value::from_iter(verify(&olive("Kb6, Rh1", "Ka8", &rest), &[]).iter().map(|it| it["verdict"].clone()))
    };
    let twin = "twins: {b: Move a8 b8 Move h1 c1}";
    assert_eq!(verdicts(twin, ""), json!(["sound", "sound", "sound", "sound"]));
    // A set line that is written must work, and some twin must have the set play.
    let text = "solution: 'a) 1...Rh8# 1.Kb8 Rh8# b) 1...Rc8# 1.Ka8 Rc8#'";
    assert_eq!(verdicts(twin, text)[2], "unsolvable");
    let none = "twins: {a: Move a8 b8 Move h1 c1, b: Move a8 b8 Move h1 c2}";
    assert_eq!(verdicts(none, ""), json!(["unsolvable", "sound", "unsolvable", "sound"]));
}

#[test]
fn a_castling_that_the_diagram_rules_out_is_not_played() {
    // Sam Loyd, 1859: only the king or the rook can have made Black's last move.
    let loyd = "r3k3/p1p5/Q3K3/8/8/8/8/8";
    let solve = |fen: &str| run("solve", &["--json", "--fen", fen, "--stip", "#2"], "");
    let ruled_out = solve(loyd);
    assert!(ruled_out.err.contains("Black may not castle"), "{}", ruled_out.err);
    assert_eq!(ruled_out.column("count"), json!([1]));
    // The rights may be stated, or a pawn may have moved last.
    for fen in [&format!("{loyd} w q"), "r3k3/p1p5/Q3K3/8/7p/8/8/8"] {
        let allowed = solve(fen);
        assert_eq!((allowed.column("count"), allowed.err.as_str()), (json!([0]), ""), "{fen}");
    }
    // With two rooks either may have moved, so neither castling is ruled out.
    assert_eq!(solve("r3k2r/p1p4p/Q3K3/8/8/8/8/8").err, "");
    let file = format!("begin forsyth {loyd} stip #2 end");
    assert_eq!(verify(&file, &[])[0]["verdict"], "sound");
    assert!(!run("-maxmem", &["32M"], file).out.contains(" !"));
}
