//! Game records: all that is read is written again, and all that is written is read back.

#[path = "support/program.rs"]
mod program;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use program::run;
use serde_json::{Value, json};
use seriatim::api::Query;
use seriatim::{Cancel, Position, Rules};

fn ask(request: Value) -> Value {
    let query: Query = serde_json::from_value(request).unwrap();
    json!(query.answer(Cancel::default()).map_err(|refusal| refusal.message).unwrap())
}

/// Text that could be taken for play, or for the syntax of PGN.
const AWKWARD: [&str; 20] = [
    "good", "Qh5", "2.", "if", "then", "1-0", "*", "(", ")", "{", "}", ";", "%", "[Event", "\"x\"]", "\\",
    "$1", "White:", "resigns", "Пётр",
];

fn text(rng: &mut Rng, most: usize) -> String {
    Vec::from_iter((0..rng.usize(1..=most)).map(|_| rng.choice(AWKWARD).unwrap())).join(" ")
}

/// Adds a random line after a node, with variations of its own, and gives its last node.
fn grow(
    rng: &mut Rng,
    nodes: &mut Vec<Value>,
    (mut parent, mut at): (usize, Position),
    depth: usize,
) -> usize {
    for step in 0..rng.usize(1..=if depth == 0 { 40 } else { 7 }) {
        let Some(ply) = rng.choice(at.plies()) else { break };
        let (mut node, place) = (json!({"parent": parent, "uci": ply}), nodes.len());
        for (field, odds) in [("comment", 5), ("before", if step == 0 && depth > 0 { 3 } else { 0 })] {
            if odds > 0 && rng.u8(..odds) == 0 {
                node[field] = text(rng, if rng.clone().bool() { 3 } else { 40 }).into();
            }
        }
        if rng.u8(..5) == 0 {
            node["marks"] = rng.choose_multiple(["!", "??", "!?", "±", "+-", "=", "$146"], 2).into();
        }
        nodes.push(node);
        // The variations of a variation's first ply are its siblings, which the line before has made.
        while depth < 3 && (step > 0 || depth == 0) && rng.u8(..6) == 0 {
            grow(rng, nodes, (parent, at.clone()), depth + 1);
        }
        (parent, at) = (place, at.play(ply).unwrap());
    }
    parent
}

#[test]
fn a_random_annotated_game_comes_back_equal_from_its_pgn() {
    let games = [
        "italian",
        "scottish",
        "english",
        "logical,italian",
        "losing",
        "take-all",
        "poc",
        "fibonacci",
        "no-forced-captures",
        "forced-captures-a",
    ];
    let (mut variations, mut from_positions) = (0, 0);
    for seed in 0..150 {
        let (rng, words) = (&mut Rng::with_seed(seed), games[seed as usize % games.len()]);
        let mut start = Position::initial(&words.parse::<Rules>().unwrap());
        let mut game = json!({"rules": words, "fen": null, "series": null, "plies": []});
        // A FEN has no place for shields, nor for the middle of a series of one colour.
        if rng.bool() && words != "no-forced-captures" {
            let play = |at: &Position| at.play(rng.choice(at.plies())?).ok();
            let positions = std::iter::successors(Some(start.clone()), play).take(30).skip(1);
            let fits =
                |it: &Position| !it.plies().is_empty() && (words == "poc" || it.plies_played().get() == 0);
            let positions = Vec::from_iter(positions.filter(fits));
            start = rng.choice(positions).unwrap();
            game["fen"] = start.fen().into();
            game["series"] = json!(start.series().filter(|_| start.plies_played().get() == 0));
            from_positions += 1;
        }
        let mut nodes = vec![json!({"parent": 0})];
        if rng.bool() {
            nodes[0]["comment"] = text(rng, 30).into();
        }
        let last = grow(rng, &mut nodes, (0, start), 0);
        nodes[last]["result"] = rng.choice(["1-0", "0-1", "1/2-1/2"]).into();
        let names =
            rng.choose_multiple(["Event", "Site", "Round", "White", "Black", "Annotator", "WhiteElo"], 4);
        let tags = Value::from_iter(names.into_iter().map(|name| (name, text(rng, 4))));
        let record = json!({"game": game, "tags": tags, "nodes": nodes, "current": last});

        let pgn = ask(json!({"pgn": record}))["pgn"].as_str().unwrap().to_owned();
        let opened = ask(json!({"open": {"bytes": BASE64_STANDARD.encode(pgn.repeat(2))}}));
        let [first, second] = &opened["games"].as_array().unwrap()[..] else { panic!("{pgn}") };
        let read = first["record"]["nodes"].as_array().unwrap();
        let wrong = nodes.iter().zip(read).find(|(node, read)| node != read);
        assert!(first["record"] == record && second["record"] == record, "seed {seed}: {wrong:?}\n{pgn}");
        assert!(first["illegal"].is_null(), "seed {seed}:\n{pgn}");
        let is_short =
            |line: &str| line.chars().count() < 80 || line.starts_with(['[', ';']) || line.starts_with("(;");
        assert!(pgn.lines().all(is_short), "seed {seed}:\n{pgn}");
        variations +=
            nodes.iter().enumerate().skip(1).filter(|(place, it)| it["parent"] != place - 1).count();
    }
    assert!(variations > 500 && from_positions > 50, "{variations} {from_positions}");
}

/// What `replay --pgn` writes of a score. Written again, it must stay the same.
fn pgn(args: &[&str], score: &str) -> String {
    let write = |args: &[&str], score: &str| {
        run("replay", &[args, &["--threads", "1", "--pgn", "-"]].concat(), score).out
    };
    let written = write(args, score);
    assert!(written.starts_with("[Event "), "{score}: {written}");
    let again = if args.contains(&"--analyse") { &["--analyse"][..] } else { &[] };
    assert_eq!(write(again, &written), written);
    written
}

fn moves(rules: &str, score: &str) -> String {
    pgn(&["--rules", rules], score).split("\n\n").nth(1).unwrap().replace('\n', " ")
}

#[test]
fn pgn_is_written_in_the_export_form_with_all_that_was_read() {
    let read = "[Annotator \"Gamma \\\"G\\\"\"]\n[black \"Beta\"]\n[White \"Alpha\"]\n[Date \"2020.05.06\"]\n\
                [Result \"1-0\"]\n[Variant \"Scottish Progressive\"]\n[Language \"german\"]\n\n\
                {A short game.} 1.e4! {first\nremark} 2.e5 d5 (2.d5 dxe4 $14 3.d3 dxe4 Dxd8+) 3.d4 Lg5!? Lxd8 ; so\n*\n";
    let written = "[Event \"?\"]\n[Site \"?\"]\n[Date \"2020.05.06\"]\n[Round \"?\"]\n[White \"Alpha\"]\n\
                   [Black \"Beta\"]\n[Result \"1-0\"]\n[Annotator \"Gamma \\\"G\\\"\"]\n[Language \"english\"]\n\
                   [Rules \"scottish\"]\n[Variant \"Scottish Progressive\"]\n\n\
                   {A short game.} 1. e4 $1 {first remark} 2. e5 d5 (2. d5 dxe4 $14 3. d3 dxe4\n\
                   Qxd8+) 3. d4 Bg5 $5 Bxd8 {so} 1-0\n\n";
    assert_eq!(pgn(&[], read), written);
}

#[test]
fn a_variation_starts_where_its_number_or_its_length_says() {
    let cases = [
        ("italian", "1. e4 2. e5 f6 (d5 dxe4)", "1. e4 2. e5 f6 (2. d5 dxe4) *"),
        ("italian", "1. e4 2. e5 f6 (Nf6 d5) 3. d4", "1. e4 2. e5 f6 (2. Nf6 d5) 3. d4 *"),
        ("italian", "1. e4 2. e5 f6 (2... d5 dxe4)", "1. e4 2. e5 f6 (2. d5 dxe4) *"),
        ("italian", "1. e4 2. e5 f6 (2. d5)", "1. e4 2. e5 f6 (2. d5) *"),
        ("italian", "1. e4 2. e5 f6 (2... d5)", "1. e4 2. e5 f6 (2... d5) *"),
        ("italian", "1. e4 2. e5 f6 (or d5)", "1. e4 2. e5 f6 ({or} 2... d5) *"),
        ("italian", "1. e4 2. e5 (2. d5 dxe4) f6", "1. e4 2. e5 f6 (2. d5 dxe4) *"),
        ("italian", "1. e4 2. e5 f6 3. d4 a3 a4 [2. d5 dxe4]", "1. e4 2. e5 f6 (2. d5 dxe4) 3. d4 a3 a4 *"),
        ("italian", "1. e4 (2. d5 dxe4) 2. e5 f6", "1. e4 2. e5 f6 (2. d5 dxe4) *"),
        ("italian", "1. e4 (1. d4 2. d5 (2. c5 cxd4))", "1. e4 (1. d4 2. d5 (2. c5 cxd4)) *"),
        ("italian", "1. e4 2. e5 f6 (besser 2. Sf6 Sxe4)", "1. e4 2. e5 f6 ({besser} 2. Nf6 Nxe4) *"),
        (
            "scottish",
            "1. e4 2. f6 a6 3. Qh5+ (d4 d5 d6) 4. g6",
            "1. e4 2. f6 a6 3. Qh5+ (3. d4 d5 d6) 4. g6 *",
        ),
        ("poc", "1. f3 e5 (1... e6) 2. g4 (2. g3 d5)", "1. f3 e5 (1... e6) 2. g4 (2. g3 d5) *"),
        ("poc", "1. f3 2. e5 g4 (2. e6 g3) 3. d5", "1. f3 e5 (1... e6 2. g3) 2. g4 d5 *"),
        ("poc", "1. f3 2. e5 g4 (2... g3)", "1. f3 e5 2. g4 (2. g3) *"),
        // What is no legal variation is kept as a comment.
        ("italian", "1. e4 2. e5 f6 (a weak series)", "1. e4 2. e5 f6 {a weak series} *"),
        ("italian", "1. e4 2. e5 f6 (threatening d5)", "1. e4 2. e5 f6 {threatening d5} *"),
        ("italian", "1. e4 2. e5 f6 (2. Ke3 a6)", "1. e4 2. e5 f6 {(2. Ke3 a6)} *"),
        ("italian", "1. e4 2. e5 f6 (2. d5 Ke3)", "1. e4 2. e5 f6 (2. d5 {Not legal: Ke3}) *"),
        ("italian", "1. e4 2. e5 Ke3 {oops} 3. d4 0-1", "1. e4 2. e5 {Not legal: Ke3 oops 3. d4} 0-1"),
    ];
    for (rules, score, written) in cases {
        assert_eq!(moves(rules, score), written, "{score}");
    }
}

#[test]
fn a_conditional_series_is_a_variation() {
    let condition = "If 3. Nf3 Nxe5 Nf7 then 4. Kxf7 d5 Bg4 Bxd1";
    let variation = "3. Nf3 Nxe5 Nf7 {then} 4. Kxf7 d5 Bg4 Bxd1)";
    assert_eq!(
        moves("italian", &format!("1. e4\n2. e5 f6\n{condition}\n")),
        format!("1. e4 2. e5 f6 (2. e5 f6 {{If}} {variation} *")
    );
    assert_eq!(
        moves("italian", &format!("1. e4 2. e5 f6 {condition} 3. d4 a3 a4")),
        format!("1. e4 2. e5 f6 3. d4 a3 a4 ({{If}} {variation} *")
    );
    assert_eq!(
        moves("poc", "1. f3 e5 2. g4 (if 2... d5 then 3. a3; if d6 then a4)"),
        "1. f3 e5 2. g4 (2. g4 {if} 2... d5 {then} 3. a3) (2. g4 {if} 2... d6 {then} 3. a4) *"
    );
}

#[test]
fn a_resignation_is_kept_and_is_no_result_by_the_rules() {
    let cases = [
        ("1-0", "1-0"),
        ("0 : 1", "0-1"),
        ("\n½–½", "1/2-1/2"),
        ("White resigns.", "0-1"),
        ("\nBlack resigned", "1-0"),
        ("\n3. resigns", "0-1"),
        ("(Weiß gibt auf)", "0-1"),
        ("\nBeta resigns", "1-0"),
        ("\nDraw agreed", "1/2-1/2"),
        ("\nResult: 0-1", "0-1"),
        ("\nWhite wins a pawn", "*"),
        ("\nWhite never resigns", "*"),
        ("\nDraw?", "*"),
    ];
    for (ending, result) in cases {
        let score = format!("Ann Alpha - Ben Beta\n1. e4\n2. e5 f6 {ending}\n");
        let game = run("replay", &["--json"], score.clone()).json().remove(0);
        assert_eq!((&game["result"], &game["recorded_result"]), (&json!("*"), &json!(result)), "{ending}");
        assert!(pgn(&[], &score).contains(&format!("[Result \"{result}\"]")), "{ending}");
    }
}

#[test]
fn a_heading_names_the_players_of_its_own_game() {
    let headings = [
        "WHITE: Ann Alpha\nBLACK: Ben Beta",
        "Black: Ben Beta\nWhite : Ann Alpha\nDate: 1998",
        "Club Cup, round 2\nWhite: Ann Alpha; Black: Ben Beta",
        "Weiß: Ann Alpha   Schwarz: Ben Beta",
        "Ann Alpha – Ben Beta, Club Cup 1998",
        "White - Ann Alpha\nBlack - Ben Beta",
        "W: Ann Alpha\nB: Ben Beta",
        "Game 3: Ann Alpha - Ben Beta",
        "Game 12\nAnn Alpha vs. Ben Beta 1-0",
        "Ben Beta (Black) v Ann Alpha (White)",
    ];
    for heading in headings {
        for gap in ["\n", "\n\n"] {
            let file = format!("1. d4\n2. d5 c5\nWell played\n\n{heading}{gap}1. e4\n2. e5 f6\n").repeat(2);
            let file = file.replace("f6\n1. d4", "f6\n\n1. d4");
            let games = run("replay", &["--json"], file.clone());
            let name = "Ann Alpha - Ben Beta";
            assert_eq!(games.column("id"), json!([null, name, null, name]), "{file}");
            assert_eq!(games.column("recorded_result")[0], "*", "{file}");
            assert_eq!(
                run("solve", &["--json"], format!("{heading}{gap}1. e4\n")).column("id"),
                json!([name])
            );
        }
        assert!(
            pgn(&[], &format!("{heading}\n1. e4")).contains("[White \"Ann Alpha\"]\n[Black \"Ben Beta\"]")
        );
    }
}

#[test]
fn games_stay_apart_in_files_that_were_joined() {
    let games =
        run("replay", &["--json"], "[Event \"a\"]\n\n1. e4 *[Event \"b\"]\n\n1. d4 1-0 [Event \"c\"]\n1. c4");
    assert_eq!((games.status, games.column("id")), (0, json!(["a", "b", "c"])));
}

#[test]
fn an_analysis_adds_to_what_the_players_wrote() {
    let written =
        pgn(&["--analyse"], "1. e4 2. a6 a5?! {mine} 3. Bc4 Qh5 a3 (3. d4 d5 d6) 0-1").replace('\n', " ");
    assert!(written.contains("a5 $6 {mine; allows "), "{written}");
    assert!(written.contains("a3 $4 {missed ") && written.contains("(3. d4 d5 d6) (3. "), "{written}");
    assert!(written.ends_with("f7#) 0-1  "), "{written}");
}

#[test]
fn the_pgn_of_the_second_release_is_read_with_its_variations() {
    let of_replay =
        "[Rules \"poc\"]\n[Language \"english\"]\n\n1. f3\n1... e5 (1... e6 2. g3) 2. g4 $4 {allows}\n*\n";
    assert_eq!(moves("italian", of_replay), "1. f3 e5 (1... e6 2. g3) 2. g4 $4 {allows} *");
    let of_board = "[Event \"?\"]\n[Result \"*\"]\n[Rules \"scottish\"]\n\n\
                    1. d4 2. c5 (2. d5 e5) 2... cxd4 (2... c4) 3. e4 a3 a4?? 4. dxe3ep *\n";
    assert_eq!(moves("italian", of_board), "1. d4 2. c5 cxd4 (2... c4) (2. d5 e5) 3. e4 a3 a4 $4 4. dxe3 *");
}
