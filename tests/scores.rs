//! Game scores, end to end: the forms that people type, their faults, and the analysis.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::{Value, json};

fn replay(rules: &str, score: &str) -> Value {
    let run = run("replay", &["--json", "--rules", rules], score);
    assert_eq!(run.out.lines().count(), 1, "{score}: {}", run.err);
    run.json().remove(0)
}

fn fault(rules: &str, score: &str) -> String {
    replay(rules, score)["error"]["message"].as_str().unwrap_or_else(|| panic!("{score} is legal")).into()
}

#[test]
fn every_form_of_one_game_reads_alike() {
    let forms = [
        "1. e4 2. d5 Nf6 3. exd5 Nf3 Bb5+ 4. c6 Nxd5 Qa5 g6 5. O-O dxc6?? ",
        "1.e4\r\n2.d5, Sf6\r\n3.e:d5, Sf3, Lb5+\r\n4.c6; S:d5; Da5; g6\r\n5.0-0 dxc6",
        "1 e4 2 d5 C f6 3 exd5 Cf3 Fb5ch 4 c6 Cxd5 Da5 g6 5 0–0 dxc6",
        "1) e4 2) d5/Cf6 3) ed/Cf3/Ab5+ 4) c6/C:d5/Da5/g6 5) O-O/dxc6",
        "1. e2-e4 2. d7-d5 Ng8-f6 3. e4xd5 Ng1-f3 Bf1-b5+ 4. c7-c6 Nf6:d5 Qd8-a5 g7-g6 5. Ke1-g1 dxc6",
        "1. e4 2. d5 ♞ f6 3. exd5 ♘f3 ♗b5+ 4. c6 ♞xd5 ♛a5 g6 5. O-O dxc6",
        "e2e4 d7d5 g8f6 e4d5 g1f3 f1b5 c7c6 f6d5 d8a5 g7g6 e1g1 dxc6",
        "\u{feff}Club night, 3 March\n\n1. e4 a fine start :)\n2. d5 Nf6!?\n3. exd5 Nf3 Bb5+\n4. c6 Nxd5 Qa5 g6\n5. OO dxc6",
        "[Event \"?\"]\n\n1. e4 {or\n d4} 2. d5 Nf6 $2 (2. e5 (2. a6) d6) 3. exd5 Nf3 Bb5+ ; Qh5\n4. c6 Nxd5 Qa5 g6 5. O-O dxc6 *",
    ];
    for form in forms {
        let game = replay("italian", form);
        assert_eq!(game["fen"], "rnb1kb1r/pp2pp1p/2p3p1/qB1n4/8/5N2/PPPP1PPP/RNBQ1RK1 w kq - 1 5", "{form}");
        assert_eq!((&game["legal"], &game["plies"], &game["series"]), (&json!(false), &json!(11), &json!(5)));
        assert!(game["error"]["message"].as_str().unwrap().contains("cannot reach c6"), "{game}");
    }
}

#[test]
fn promotions_are_read_in_every_spelling() {
    let ending = |promotion: &str| {
        let args = ["--json", "--fen", "8/4P3/8/8/8/k7/8/K7 w 1", "--moves", promotion];
        run("replay", &args, "").json().remove(0)
    };
    for text in [
        "e8Q",
        "e8=Q",
        "e8(Q)",
        "e8 (Q)",
        "e7e8q",
        "e7-e8=D",
        "e8=♕",
        "e8D",
        "e8/Q",
        "e8/q",
        "e7-e8/D",
        "e8 Q",
        "e8 = Q",
        "e8[Q]",
        "e8(=Q)",
        "e8=queen",
        "e8 (queen)",
        "e8 promotes to a queen",
    ] {
        assert_eq!(ending(text)["turns"][0]["uci"], json!(["e7e8q"]), "{text}");
    }
    assert!(ending("e8")["error"]["message"].as_str().unwrap().contains("e8=Q or e8=R or e8=B or e8=N"));
}

#[test]
fn the_letter_r_is_a_rook_unless_only_a_king_fits_or_the_language_is_given() {
    let ply = |moves: &str, language: &[&str]| {
        let args = [&["--json", "--fen", "k7/8/8/8/8/8/8/4K2R w 1", "--moves", moves], language].concat();
        run("replay", &args, "").json()[0]["turns"][0]["uci"][0].clone()
    };
    assert_eq!(ply("Rf1", &[]), "h1f1");
    assert_eq!(ply("Re2", &[]), "e1e2");
    assert_eq!(ply("Rf1", &["--language", "french"]), "e1f1");
}

#[test]
fn an_illegal_ply_names_its_rule() {
    let cases = [
        ("italian", "1. e4 2. f6 a6 3. Qh5+ d4 d5", "only the last ply of a series may give check"),
        ("scottish", "1. e4 2. f6 a6 3. Qh5+ d4", "series 3 has ended with its check"),
        ("scottish", "1. e4 2. f6 a6 3. Qh5+ 4. a5", "leaves Black's king in check"),
        ("italian", "1. e4 2. e5 3. d4", "series 2 stops after 1 of its 2 plies"),
        ("italian", "1. e4 2. e5 d5 Nf6", "series 2 has ended in full"),
        ("english", "1. e4 2. d5 dxe4", "has moved in this round"),
        ("logical", "1. e4", "no double step"),
        ("no-en-passant", "1. d4 2. c5 cxd4 3. e4 a3 a4 4. dxe3", "no en passant"),
        ("scottish", "1. d4 2. c5 cxd4 3. e4 a3 a4 4. a6 dxe3", "only by the first ply"),
        ("losing", "1. e4 2. d5 a6", "a capture is compulsory"),
        ("take-all", "1. e4 2. a6 a5 3. Nf3 Be2 O-O", "no castling"),
        ("italian", "1. O-O", "castling needs empty squares"),
        ("italian", "1. Nd2", "a white man stands on d2"),
        ("italian", "1. Nf4", "no white knight can reach f4; the nearest legal plies are f4, Nf3"),
        ("italian", "1. e4 2. e5 Lf6", "the nearest legal plies are f6, Sf6"),
        ("italian", "1. Nf9", "not a ply in algebraic notation"),
        ("italian", "1. e4 2. Nf", "not a ply in algebraic notation"),
        ("italian", "1. d4 2. a6 a5 3. Nf3 Nd2", "ambiguous: it can be Nbd2 or Nfd2"),
        ("poc", "1. f3 e5 2. g4 Qh4# 3. a3", "after the end of the game"),
        ("no-forced-captures", "1. e4 a6 2. a3 a5 3. a4 d5 4. exd5", "shielded"),
        ("forced-captures-a", "1. -- -- 2. -- -- 3. -- -- 4. --", "cannot be skipped"),
    ];
    for (rules, score, cause) in cases {
        let message = fault(rules, score);
        assert!(message.contains(cause), "{score}: {message}");
    }
}

#[test]
fn an_illegal_ply_has_its_line_and_exit_status() {
    let run = run("replay", &["--json"], "A title\n\n1. e4\n2. e5 d5\n3. d4 Bg6 Nf3\n");
    let game = run.json().remove(0);
    assert_eq!((run.status, &game["id"], &game["plies"]), (1, &json!("A title"), &json!(4)));
    assert_eq!(game["error"]["line"], 5);
    assert!(run.err.starts_with("seriatim: standard input:5: A title: `Bg6`"), "{}", run.err);
}

#[test]
fn a_file_may_hold_many_games_each_with_its_own_rules() {
    let file = "[White \"A\"]\n[Black \"B\"]\n[Rules \"poc\"]\n1. f3 e5 2. g4 Qh4# 0-1\n\n\
                [Variant \"Scottish\"]\n[FEN \"k7/8/1K6/8/8/8/8/7R w - - 0 1\"]\n7. Rh8# 1-0\n\
                1. e4 2. e5 d5\n\nSecond\n1. d4\n";
    let run = run("replay", &["--json"], file);
    assert_eq!(run.column("result"), json!(["0-1", "1-0", "*", "*"]));
    assert_eq!(run.column("rules"), json!(["poc", "scottish", "italian", "italian"]));
    assert_eq!((run.status, run.column("plies")), (0, json!([4, 1, 3, 1])));
    assert_eq!(run.column("id"), json!(["A - B", null, null, "Second"]));
}

#[test]
fn a_score_that_cannot_be_read_exits_with_2() {
    let cases: [(&[&str], &str, &str); 6] = [
        (&[], "just talk\n", "holds no game"),
        (&[], "1. e4 {open\n2. e5 d5\n", ":1: a comment or variation opens here"),
        (&[], "[Variant \"Crazyhouse\"]\n1. e4", "`Crazyhouse` is no rule word"),
        (&["--language", "klingon"], "1. e4", "unknown language"),
        (&["--rules", "losing,italian"], "1. e4", "contradict"),
        (&["--fen", "k7/8/1K6/8/8/8/8/7R w"], "Rh8#", "needs the number of its first series"),
    ];
    for (args, score, cause) in cases {
        let run = run("replay", args, score);
        assert!(run.status == 2 && run.err.contains(cause), "{score}: {}", run.err);
    }
}

/// So many series in which each king walks to and fro, from series 1.
fn idle_series(series: usize) -> String {
    let (mut steps, mut score) = ([0, 0], String::new());
    for turn in 1..=series {
        for _ in 0..turn {
            steps[turn % 2] += 1;
            score += [["Kh8 ", "Kg8 "], ["Ka1 ", "Kb1 "]][turn % 2][steps[turn % 2] % 2];
        }
    }
    score
}

#[test]
fn ten_idle_turns_draw_only_where_no_win_can_be_forced() {
    let play = |board: &str, series| {
        let args = [
            "--json",
            "--rules",
            "scottish",
            "--fen",
            &format!("{board} w 1"),
            "--moves",
            &idle_series(series),
        ];
        let game = run("replay", &args, "").json().remove(0);
        (game["result"].as_str().unwrap().to_owned(), game["legal"] == true, game["plies"].as_u64().unwrap())
    };
    assert_eq!(play("7k/8/8/8/8/8/8/K7", 9), ("*".into(), true, 45));
    assert_eq!(play("7k/8/8/8/8/8/8/K7", 10), ("1/2-1/2".into(), true, 55));
    assert_eq!(play("7k/8/8/8/8/8/8/K7", 11), ("1/2-1/2".into(), true, 66));
    assert_eq!(play("7k/8/8/8/8/8/8/K3B3", 10), ("1/2-1/2".into(), true, 55));
    assert_eq!(play("7k/8/8/8/8/8/3Q4/K7", 12), ("*".into(), true, 78));
    assert_eq!(play("7k/8/8/8/8/8/R7/K7", 10), ("*".into(), true, 55));
}

#[test]
fn analysis_marks_a_mate_allowed_and_then_missed() {
    let score = "1. e4 2. a6 a5 3. Bc4 Qh5 a3";
    let game = run("replay", &["--json", "--analyse", "--moves", score], "").json().remove(0);
    let turns = game["turns"].as_array().unwrap();
    assert!(turns[0]["allowed"].is_null() && turns[1]["missed"].is_null());
    assert_eq!(turns[1]["allowed"]["uci"][2].as_str().unwrap()[2..], *"f7");
    assert_eq!(turns[2]["missed"], turns[1]["allowed"]);
    let safe = turns[1]["safe"]["text"].as_str().unwrap();
    assert_eq!(run("defend", &["--moves", "1. e4", "--propose", safe], "").status, 0);
    let text = run("replay", &["--analyse", "--moves", score], "").out;
    assert!(text.contains("allows ") && text.contains("safe was ") && text.contains("missed "), "{text}");
}

#[test]
fn a_score_stands_for_its_position_with_its_series_and_rights() {
    let count = |args: &[&str], input: &str| {
        run("solve", &[&["--json"], args].concat(), input).json()[0]["count"].clone()
    };
    let (score, board) =
        ("1. d4\n2. c5 cxd4\n3. e4 Bd3 Ke2\n", "rnbqkbnr/pp1ppppp/8/8/3pP3/3B4/PPP1KPPP/RNBQ2NR b kq");
    let with_right = count(&["--series", "4", "--fen", &format!("{board} e3")], "");
    assert_ne!(with_right, count(&["--series", "4", "--fen", board], ""));
    assert_eq!(with_right, count(&[], score));
    assert_eq!(with_right, count(&["--moves", score, "--series", "4"], ""));
    assert_eq!(with_right, count(&[], &json!({"moves": score}).to_string()));
    let from = |field: &str| json!({field: "k7/8/1K6/8/8/8/8/7R w", "series": 2, "moves": "Rg1"}).to_string();
    assert_eq!(count(&[], &from("start")), 1);
    assert_eq!(count(&[], &from("fen")), count(&["--fen", "k7/8/1K6/8/8/8/8/7R w 2"], ""));
    // What is left of a series can be asked too.
    assert_eq!(count(&["--moves", "1. e4 2. a6 a5 3. Bc4"], ""), 4);
    for (args, cause) in
        [(["--series", "5"], "ends at series 4, not 5"), (["--stip", "h#2"], "must be orthodox")]
    {
        let run = run("solve", &args, score);
        assert!(run.status == 2 && run.err.contains(cause), "{}", run.err);
    }
    assert!(run("solve", &["--rules", "poc"], "1. f3 e5 2. g4 Qh4#").err.contains("already over"));
}

/// The plies that a score plays in UCI, or its error; and what is said on standard error.
fn played(score: &str) -> (String, String) {
    let run = run("replay", &["--json"], score);
    let game = run.json().remove(0);
    let turns = game["turns"].as_array().into_iter().flatten();
    let plies = turns.flat_map(|turn| turn["uci"].as_array().unwrap()).map(|ply| ply.as_str().unwrap());
    (game["error"]["message"].as_str().map_or(Vec::from_iter(plies).join(" "), Into::into), run.err)
}

#[test]
fn shorthand_is_read() {
    let chain = "e2e4 d7d5 b8c6 d1g4 g4c8 c8d8";
    let cases = [
        ("1. e4$1 2. d5 Nc6$6 3. Qg4xc8xd8+", chain),
        ("W1: e4 B2: d5 Nb8-c6 W3: Qd1-g4:c8:d8+", chain),
        ("W1.e4\nB2.d5,Nc6\nW3.Qg4xc8,Qxd8+", chain),
        ("White 1: e4\nBlack 2: d5 Nc6\nWhite 3: Qg4 Qxc8xd8+", chain),
        ("1. e4 2. d5 nc6 3. qg4 qxc8 qxd8+", chain),
        ("1. e4 2. d5 sc6 3. dg4 dxc8 dxd8+", chain),
        ("1. e4 2. d5xe4 3. a4-a5-a6", "e2e4 d7d5 d5e4 a2a4 a4a5 a5a6"),
        ("1. e4 2. a5-a4 3. bb5 bxa4 nf3", "e2e4 a7a5 a5a4 f1b5 b5a4 g1f3"),
        ("1. e3 2. a5 Nf6 3. b3 Bb5 h3 4. a4 h6 h5 h4 5. bxa4", "b3a4"),
        ("1. e3 2. a5 nf6 3. b3 bb5 h3 4. a4 h6 h5 h4 5. bxa4", "ambiguous"),
        // A wrong square is no chain where the series has no ply to spare.
        ("1. e3-e4", "is illegal"),
        ("1. e4 2. e6-e5 d5", "is illegal"),
        ("1. e4 2. d5 Nc6 3. Qg4xc7xd8", "g4xc7 of `Qg4xc7xd8` in series 3 is illegal"),
    ];
    for (score, due) in cases {
        let (found, _) = played(score);
        assert!(found.contains(due), "{score}: {found}");
    }
    let args = ["--json", "--fen", "1n6/8/P7/8/8/7k/8/K7 w 3", "--moves", "a7xb8=Q-b1"];
    assert_eq!(run("replay", &args, "").json()[0]["turns"][0]["uci"], json!(["a6a7", "a7b8q", "b8b1"]));
}

#[test]
fn talk_is_left_out_with_a_notice() {
    let talk = [
        "\nI suppose exd5 comes next?",
        "\nI suppose 3. exd5 comes next?",
        "\nWhy not 2. exd5",
        "\nMaybe exd5",
        "\nThreat: exd5",
        " inviting exd5",
        " and now I expect 3. exd5 or so",
        " 1-0\nBlack did not like exd5 at all.",
    ];
    for talk in talk {
        let (plies, notice) = played(&format!("1. e4\n2. e5 d5{talk}\n"));
        assert!(
            plies == "e2e4 e7e5 d7d5" && notice.contains("exd5` stands in talk"),
            "{talk}: {plies} {notice}"
        );
    }
    let play = [
        "1. e4 a fine start 2. e5 d5 sharp play",
        "1. e4\nBob: e5 d5",
        "1. e4\nBob replies 2. e5 d5",
        "1. e4 2. e5 then d5",
        "White: e4\nBlack e5 d5",
        "Ann and Bob, by mail: 1. e4 2. e5 d5 and so on",
    ];
    for score in play {
        assert_eq!(played(score), ("e2e4 e7e5 d7d5".into(), String::new()), "{score}");
    }
    for (score, misprint) in [("1. e4 2. e5 d9", "`d9`"), ("1. e4 2. e5 d5 3. d4 Nff Be3", "`Nff`")] {
        assert!(played(score).0.contains(misprint), "{score}");
    }
}

#[test]
fn plies_in_a_remark_are_not_played() {
    let remarks = [
        "   stops Qh5 Bc4 Qxf7",
        " foils Qh5, Bc4, Qxf7#",
        " parries 3. Qh5 Bc4 Qxf7",
        " - guards f7",
        " -- guards f7",
        " -> Qh5 Bc4 Qxf7",
        " // Qh5 Bc4 Qxf7 is stopped",
        "\nPointless: Qh5 Bc4 Qxf7",
        " and Qh5 Bc4 Qxf7",
        " deckt f7 gegen Dh5 Lc4 Dxf7",
        "\nQh5 is no longer possible",
        "\n3. Qh5 Bc4 Qxf7 would fail",
        "\nBlack feared 3. Qh5 Bc4 Qxf7",
        "\n2. e5 f6 was the alternative",
        "\nThreat:\nQh5 Bc4 Qxf7",
        "\nIf 3. Nf3 Nxe5 Nxf7 then 4. Kxf7 d5 Bg4 Bxd1",
        ", if Nf3 Nxe5 Nxf7 then Kxf7 d5 Bg4 Bxd1",
        "\nif 3 Nf3 Nxe5 Nxf7, 4 Kxf7 d5 Bg4 Bxd1",
        "\nIf 3. Nf3 Nxe5 Nxf7\nthen 4. Kxf7 d5\nBg4 Bxd1",
        "\nIf 3.\nNf3 Nxe5 Nxf7 then\n4. Kxf7 d5 Bg4 Bxd1",
        "\nIf 3. Nf3 Nxe5 Nxf7\n4. Kxf7 d5 Bg4 Bxd1",
        "\nIf 3. a3 a4 a5 then 4. d5 d4 d3 dxc2; if 3. h3 h4 h5 then 4. a6 a5 a4 a3",
        "\nIf 3. any then 4. d5 dxe4 Bg4 Bxd1",
        "\nWenn 3. Sf3 Sxe5 Sxf7, dann 4. Kxf7 d5 Lg4 Lxd1",
        "\nSe 3. Cf3 Cxe5 Cxf7 allora 4. Rxf7 d5 Ag4 Axd1",
        "\nOn 3. Nf3 Nxe5 Nxf7 I play 4. Kxf7 d5 Bg4 Bxd1",
        "\nAfter 3. Nf3 Nxe5 Nxf7 comes 4. Kxf7 d5 Bg4 Bxd1",
    ];
    for remark in remarks {
        let (plies, notice) = played(&format!("1. e4\n2. e5 Nh6{remark}\n"));
        assert!(plies == "e2e4 e7e5 g8h6" && !notice.is_empty(), "{remark}: {plies} {notice}");
        let (plies, _) = played(&format!("1. e4\n2. e5 Nh6{remark}\n3. d4 d5 d6\n"));
        assert_eq!(plies, "e2e4 e7e5 g8h6 d2d4 d4d5 d5d6", "{remark}");
    }
}

#[test]
fn words_inside_a_series_do_not_end_it() {
    let series = [
        "exd6 en passant dxc7 Nf3 Be2 O-O",
        "exd6 (en passant), dxc7, Nf3, Be2, O-O",
        "exd6 en-passant! dxc7 Nf3 Be2 castles short",
        "exd6 e. p. dxc7 Nf3 Be2 castles king side",
        "e takes d6 E.P. d x c7 N f3 Be2 O-O",
        "exd6 i.V. dxc7 Nf3 Be2 0-0",
        "exd6 in passing dxc7 Nf3 Be2 O-O",
        "exd6 dxc7 winning a second pawn, Nf3 Be2 and then O-O\n6. h5",
    ];
    for series in series {
        for more in ["", "\n6. a6"] {
            let (plies, notice) =
                played(&format!("1. e4\n2. Nc6 Nb8\n3. e5 a3 h3\n4. Nc6 Nb8 h6 d5\n5. {series}{more}"));
            assert!(
                plies.contains("e5d6 d6c7 g1f3 f1e2 e1g1") && notice.is_empty(),
                "{series}: {plies} {notice}"
            );
        }
    }
}

#[test]
fn the_fen_that_replay_prints_is_read_back_with_its_series() {
    let games = [
        ("italian", "1. e4 2. e5 Nf6"),
        ("scottish", "1. e4"),
        ("poc", "1. e4"),
        ("poc", "1. e4 e5 2. d4 d5"),
    ];
    for (rules, score) in games {
        let game = replay(rules, score);
        let fen = ["--json", "--rules", rules, "--fen", game["fen"].as_str().unwrap()];
        let asked = |args: &[&str]| {
            run("solve", &args[1..], "").out.lines().find(|it| it.contains("series")).map(String::from)
        };
        let by_score = asked(&["", "--rules", rules, "--moves", score]);
        assert!(by_score.is_some() && asked(&fen) == by_score, "{score}: {:?}", asked(&fen));
        let again = run("replay", &[&fen[..], &["--moves", ""]].concat(), "").json().remove(0);
        assert_eq!((&again["fen"], &again["series"]), (&game["fen"], &game["series"]));
    }
    // Programs that keep no count write move 1.
    assert_eq!(run("solve", &["--fen", "k7/8/1K6/8/8/8/8/7R w - - 0 1"], "").status, 2);
}

#[test]
fn a_score_of_other_rules_is_told_so() {
    let cases = [
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6", "legal in orthodox chess"),
        ("1. e4 2. f6 a6 3. Qh5+ 4. g6 gxh5 a5 a4", "legal with --rules scottish"),
    ];
    cases.iter().for_each(|(score, hint)| assert!(played(score).0.contains(hint), "{score}"));
    for score in ["1. e4 2. e5 3. d4", "1. e4 2. e5 Nf5"] {
        assert!(!played(score).0.contains("The whole score"), "{score}");
    }
}

#[test]
fn tags_are_read_as_people_write_them() {
    let cases = [
        ("[Rules \"scottish\" ]", "scottish"),
        ("[ Variant  \"Scottish Progressive Chess\"]", "scottish"),
        ("[Variant \"Progressive\"]", "italian"),
        ("[Variant \"Progressive Orthodox Chess\"]", "poc"),
        ("[Variant \"P.O.C.\"]", "poc"),
        ("[Variant \"Progressive Take All\"]", "take-all"),
        ("[Variant \"English progressive (no en passant)\"]", "english,no-en-passant"),
        ("[Variant \"Fibonacci chess: Double Trouble\"]", "fibonacci,double-trouble"),
    ];
    for (tag, rules) in cases {
        assert_eq!(
            run("replay", &["--json"], format!("{tag}\n1. e4 *")).column("rules"),
            json!([rules]),
            "{tag}"
        );
    }
    assert_eq!(run("replay", &[], "[Variant \"Progressive Circe\"]\n1. e4").status, 2);
}

#[test]
fn pgn_holds_composed_problems() {
    let morphy = "[FEN \"kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1\"]";
    let file = format!(
        "{morphy}\n[Stipulation \"#2\"]\n[Variant \"From Position\"]\n\n1. Ra6$1 bxa6 2. b7# *\n\n\
         {morphy}\n\n1. Ra6 Bc7 2. b7# *\n\n[Site \"a\"]\n{morphy}\n\n*\n\n[Site \"b\"]\n{morphy}\n{morphy}\n"
    );
    let verified = run("verify", &["--json", "--stip", "#2"], file);
    assert_eq!(verified.column("verdict"), json!(["sound", "mismatch", "sound", "sound", "sound"]));
    let fairy = run("solve", &["--stip", "#2"], format!("{morphy}\n[Variant \"Atomic\"]\n*"));
    assert!(fairy.status == 2 && fairy.err.contains("`Atomic`"), "{}", fairy.err);
    let after = run("solve", &["--json", "--moves", "1. f3 e5", "--stip", "h#1"], "");
    assert_eq!(after.json()[0]["solutions"][0]["uci"], json!(["g2g4", "d8h4"]));
}
