//! The files that composers have: nothing in them is misread or dropped, and none is written over.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::{Value, json};
use seriatim::{Collection, InputError, Problem, read_problems};

/// Forsberg's helpmate in two.
const BOARD: &str = "8/8/q7/8/1R4K1/k2N4/8/8";
const MEN: &str = "algebraic: {white: [Kg4, Rb4, Sd3], black: [Ka3, Qa6]}";
const PIECES: &str = "\\pieces{wKg4, wTb4, wSd3, sKa3, sDa6}";

fn read(file: impl AsRef<[u8]>) -> Vec<Result<Problem, InputError>> {
    read_problems(file.as_ref(), Default::default()).collect()
}

/// One field of each problem.
fn column(file: impl AsRef<[u8]>, name: &str) -> Vec<String> {
    let field = |read: Result<Problem, InputError>| {
        let problem = read.unwrap_or_else(|why| panic!("{why}: {}", file.as_ref().escape_ascii()));
        let value = serde_json::from_str::<Value>(&problem.to_json()).unwrap()[name].take();
        value.as_str().map_or(value.to_string(), Into::into)
    };
    read(&file).into_iter().map(field).collect()
}

fn boards(file: &str) -> Vec<String> {
    column(file, "fen").iter().map(|fen| fen.split(' ').next().unwrap().into()).collect()
}

/// The helpmate in each format, with one more field.
fn with_field(name: &str, value: &str) -> [String; 6] {
    [
        json!({"fen": BOARD, "stip": "h#2", name: value}).to_string(),
        format!("[\n {{\n  \"fen\": \"{BOARD}\",\n  \"stip\": \"h#2\",\n  \"{name}\": [\"{value}\"]\n }}\n]"),
        format!("FEN;Stipulation;{name}\n{BOARD};h#2;{value}\n"),
        format!("{BOARD} b - - stip h#2; {name} \"{value}\";"),
        format!("[FEN \"{BOARD} b - - 0 1\"]\n[Stipulation \"h#2\"]\n[{name} \"{value}\"]\n\n*\n"),
        format!("---\n{MEN}\nstipulation: h#2\n{name}: '{value}'\n"),
    ]
}

fn diagram(commands: &str) -> String {
    format!("\\begin{{diagram}}\n{PIECES}\n{commands}\n\\end{{diagram}}\n")
}

#[test]
fn a_fairy_condition_is_refused_by_name_and_kept_for_popeye() {
    let fields = ["conditions", "Condition", "options", "fairy"]
        .into_iter()
        .flat_map(|name| with_field(name, "Madrasi"));
    let latex =
        ["\\stip{h\\#2\\newline Madrasi}", "\\stip{h\\#2}\\cond{Madrasi}", "\\stip{h\\#2}\\remark{Madrasi}"]
            .map(diagram);
    for file in fields.chain(latex).chain([json!({"fen": BOARD, "stip": "h#2 Madrasi"}).to_string()]) {
        let [Err(error)] = &read(&file)[..] else { panic!("{file}") };
        let (line, span) = error.excerpt().unwrap();
        assert!(error.to_string().contains("`Madrasi`") && &line[span] == "Madrasi", "{error:?}");
        let input = &error.fairy_problem().expect(&file).input;
        assert!(input.ends_with("Stipulation h#2\nCondition Madrasi\nEndProblem\n"), "{input}");
    }
}

#[test]
fn no_field_that_would_change_the_problem_is_dropped() {
    for (name, value) in
        [("circe", "true"), ("fairy_pieces", "Ga1"), ("conditons", "Circe"), ("variant", "Atomic")]
    {
        for file in with_field(name, value) {
            assert!(read(&file).iter().all(Result::is_err), "{file}");
        }
    }
    for file in with_field("conditions", "none")
        .into_iter()
        .chain(with_field("duplex", "false"))
        .chain([format!("fen,stip,twin\n{BOARD},h#2,b"), diagram("\\stip{h\\#2}\\remark{Version of 1935}")])
    {
        assert_eq!(boards(&file), [BOARD]);
    }
    let of_games = json!({"moves": "1. e4", "conditions": "Circe"}).to_string();
    let others = [
        "\\stip{h\\#2}\\remark{Koeniglich b4}",
        "\\stip{h\\#2}\\remark{White to move}",
        "\\stip{h\\#2}\\rem{HauntedChess}",
        "\\stip{h\\#2}\\gridchess",
        "\\stip{h\\#2}\\pieces{wDUa1}",
        "\\stip{h\\#2}\\pieces{nBa2}",
    ]
    .map(diagram);
    for file in others.into_iter().chain([of_games, format!("fen,stip,side\n{BOARD},h#2,w\n")]) {
        assert!(matches!(read(&file)[..], [Err(_)]), "{file}");
    }
}

#[test]
fn a_field_cannot_make_popeye_write_a_file() {
    for words in ["Circe Protocol x", "Circe; latex x", "Circe prot x"] {
        let twin = json!({"fen": BOARD, "stip": "h#2", "conditions": "Circe", "twins": format!("b) Condition {words}")});
        for file in with_field("conditions", words).into_iter().chain([twin.to_string()]) {
            let errors = read(&file).into_iter().map(Result::unwrap_err);
            assert!(
                errors
                    .filter_map(|it| Some(it.fairy_problem()?.input.clone()))
                    .all(|input| !input.contains(" x")),
                "{file}"
            );
        }
    }
}

#[test]
fn each_fairy_twin_has_its_own_input_for_popeye() {
    let file = "AnfangProblem Steine weiss Kg4 Tb4 schwarz Ka3 Ford h#2\nZwilling Hinzufuegen weiss Ga1\nZwilling Ferner Versetze b4 b5 EndeProblem";
    let [Ok(_), Err(_), Err(last)] = &read(file)[..] else { panic!() };
    assert!(
        last.fairy_problem()
            .unwrap()
            .input
            .ends_with("NullStellung Hinzufuegen weiss Ga1 Versetze b4 b5\nEndeProblem\n")
    );
}

#[test]
fn twins_and_duplex_are_followed_in_every_format() {
    for file in with_field("twins", "b) Remove b4 c) -bQa6")
        .into_iter()
        .chain([diagram("\\stip{h\\#2}\\twins{b) --\\wT b4; c) -sDa6}")])
    {
        assert_eq!(boards(&file), [BOARD, "8/8/q7/8/6K1/k2N4/8/8", "8/8/8/8/1R4K1/k2N4/8/8"]);
    }
    let captions = [
        format!("{BOARD} b - - stip h#2 duplex;"),
        format!("---\n{MEN}\nstipulation: h#2 Duplex\n"),
        diagram("\\stip{H\\#2\\newline Duplex}"),
    ];
    for file in
        with_field("duplex", "true").into_iter().chain(with_field("options", "Duplex")).chain(captions)
    {
        assert_eq!(column(&file, "fen"), ["b", "w"].map(|side| format!("{BOARD} {side} - -")));
    }
    let flags = run("solve", &["--json", "--fen", BOARD, "--stip", "h#2 duplex"], "");
    assert_eq!(flags.column("count"), json!([1, 0]));
}

#[test]
fn twins_are_read_as_magazines_print_them() {
    let cases = [
        ("-bQa6", "Remove a6"),
        ("– a6", "Remove a6"),
        ("+bPh2", "Add black Ph2"),
        ("+sBh2", "Add black Ph2"),
        ("+bBh2", "Add black Bh2"),
        ("-bQa6, +bRa6", "Add black Ra6"),
        ("-bQa6 +wSa7", "Remove a6 Add white Sa7"),
        ("bRa6", "Add black Ra6"),
        ("BSa6", "Add black Sa6"),
        ("bQa6=bR", "Add black Ra6"),
        ("Qa6->h6", "Move a6 h6"),
        ("bQa6 → h6", "Move a6 h6"),
        ("Qa6-h6", "Move a6 h6"),
        ("sDa6 nach h6", "Move a6 h6"),
        ("Move a6 to h6", "Move a6 h6"),
        ("wRb4<->wSd3", "Exchange b4 d3"),
        ("wTb4 tauschen mit wSd3", "Exchange b4 d3"),
        ("wR => wB", "Substitute R B"),
        ("Mirror a1 <--> h1", "Mirror a1<-->h1"),
        ("Drehung 90°", "Rotate 90"),
        ("Shift a1 => b1", "Shift a1 b1"),
        ("h=2", "Stipulation h=2"),
    ];
    let file = |twin| json!({"fen": BOARD, "stip": "h#2", "twins": {"b": twin}}).to_string();
    for (printed, words) in cases {
        for name in ["fen", "stip"] {
            assert_eq!(column(file(printed), name), column(file(words), name), "{printed}");
        }
    }
    for (twin, cause) in
        [("-bRa6", "a black queen stands"), ("-bQa5", "needs a man on a5"), ("after the key", "`after`")]
    {
        let [Ok(_), Err(error)] = &read(file(twin))[..] else { panic!("{twin}") };
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn popeyes_conditions_add_up_and_its_abbreviations_are_its_own() {
    let file = |conditions| {
        format!("BeginProblem Stipulation ser-#3 {conditions} Forsyth 7k/8/6K1/8/8/8/8/1R6 EndProblem")
    };
    assert_eq!(column(file("Condition english Condition italian"), "rules"), ["english,italian"]);
    assert_eq!(column(file("Condition progressive-losing"), "rules"), ["losing"]);
    assert_eq!(column(file("Condition losing"), "rules"), ["losing"], "as release 2 wrote it");
    let in_popeyes_place = run("-maxmem", &["64M"], file("cond losing"));
    assert!(in_popeyes_place.status == 2 && !in_popeyes_place.out.contains("solution finished"));
    for conditions in ["Condition Losing", "Condition Circe Condition italian", "Condition italian Madr"] {
        assert!(read(file(conditions))[0].as_ref().is_err_and(InputError::is_fairy), "{conditions}");
    }
    for (spaced, whole) in [("ser-zb8 5", "ser-zb85"), ("ser-00 3", "ser-003"), ("h# 2", "h#2")] {
        for file in [
            format!("begin forsyth 7k/8/8/8/8/8/1P6/K7 stip {spaced} end"),
            json!({"fen": BOARD, "stip": spaced}).to_string(),
        ] {
            assert_eq!(column(file, "stip"), [whole]);
        }
    }
}

#[test]
fn a_double_step_leaves_two_empty_squares_unless_a_series_went_on() {
    for board in ["7k/3p4/8/3pP3/8/8/8/K7", "7k/8/3n4/3pP3/8/8/8/K7"] {
        assert!(Problem::composed(&format!("{board} w - d6"), "#1").is_err());
        assert!(Problem::series(&format!("{board} w - d6"), "italian", 5).is_ok());
    }
}

#[test]
fn the_pdbs_latex_is_read() {
    let file = "%% Exported\n\\documentclass{schwalbe}\n\\begin{document}\n%\\begin{diagram}\n".to_string()
        + &diagram(
            "% PDB-ID: P1\n\\author{M\\\"uller, J\\'ir\\v{i}; Gro\"s, A.}\\source{idee \\& form}\\sourcenr{7}\\month{5}\\year{1935}\n\
             %\\fen{8}\n\\stip{h\\#2\\newline a) Diagramm\\newline b) sDa6 nach a7\\newline c) ferner +wBh2}\\Co{+}%%(x)\n\
             \\solution{a) 1. Df6 Sc5 2. Db2 Ta4\\#\\newline b) 1. \\dots  T\\x a4}",
        )
        + "\\hfill "
        + &diagram("\\stip{h\\#3\\newline 0.2.1\\dots }").replace('\n', " ")
        + &diagram("\\stip{s\\#2\\newline Zwei Lösungen}");
    assert_eq!(column(&file, "id"), ["P1a", "P1b", "P1c", "2", "3"]);
    assert_eq!(column(&file, "stip")[2..], ["h#2", "h#2.5", "s#2"]);
    assert_eq!(column(&file, "solutions")[3..], ["2", "2"]);
    assert_eq!(boards(&file)[2], "8/q7/8/8/1R4K1/k2N4/7P/8");
    assert_eq!(column(&file, "author")[0], "Müller, Jírǐ & Groß, A.");
    assert_eq!(column(&file, "source")[0], "idee & form, no. 7, 1935-05");
    assert_eq!(column(&file, "solution")[..2], ["a) 1. Df6 Sc5 2. Db2 Ta4#\n", "b) 1. ...Txa4"]);
    let unclosed = diagram("").replace("\\end{diagram}", "") + &diagram("\\stip{h\\#2}");
    assert!(matches!(read(unclosed)[..], [Err(_), Ok(_)]));
}

#[test]
fn yacpdbs_json_is_read_in_each_of_its_shapes() {
    let entry = json!({"id": 7, "authors": ["Forsberg, Henry"], "source": {"name": "Revista", "date": {"year": 1935}},
        "algebraic": {"white": ["Kg4", "Rb4", "Sd3"], "black": ["Ka3", "Qa6"]}, "stipulation": "h#2", "twins": {"b": "Add black Ra6"}});
    let answer = json!({"success": true, "result": {"count": 1, "entries": [entry]}});
    for value in [&entry, &json!([entry]), &answer] {
        for file in [value.to_string(), format!("{value:#}")] {
            assert_eq!(column(&file, "id"), ["7a", "7b"]);
            assert_eq!(column(&file, "source")[0], "Revista, 1935");
        }
    }
}

#[test]
fn a_lichess_puzzle_starts_after_its_first_move() {
    let rows = "aaaaa,r5k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 30,a8a7 e1e8,600,80,90,10,mate mateIn1,,\n\
                bbbbb,r5k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 30,a8e8 e1e7,600,80,90,10,crushing,,\n";
    for file in [
        rows.into(),
        format!(
            "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags\n{rows}"
        ),
    ] {
        let [Ok(mate), Err(other)] = &read(&file)[..] else { panic!("{file}") };
        let expected = json!({"id": "aaaaa", "fen": "6k1/r4ppp/8/8/8/8/5PPP/4R1K1 w - -", "stip": "#1", "solution": "1.Re8#"});
        assert_eq!(serde_json::from_str::<Value>(&mate.to_json()).unwrap(), expected);
        assert!(other.is_notice());
    }
}

#[test]
fn every_operation_of_the_epd_standard_is_read_and_four_fields_are_written() {
    let operations = "acd 1; acn 2; acs 3; am Ka2 Kb3; bm Qf6; c0; c9 \"a; b\"; cc \"x\" \"y\"; ce -5; draw_accept; draw_claim; draw_offer; \
                      draw_reject; eco \"A00\"; hmvc 3; fmvn 9; nic \"x\"; noop; noop a \"b;\"; pm Qf6; ptp Event \"x\" Site \"y\"; pv Qf6 Nc5; \
                      rc 1; refcom x; refreq y; resign; sm Qf6; sv Qf6; tcgs 1; tcri \"a\" \"b\"; tcsi \"a\" \"b\"; v0 \"x\";";
    assert_eq!(
        column(format!("{BOARD} b - - {operations} stip h#2;"), "fen"),
        [format!("{BOARD} b - - 3 9")]
    );
    let cases = [("", "b - - stip"), (" w", "w - - stip"), (" b - - 3 9", "b - - hmvc 3; fmvn 9; stip")];
    for (rest, written) in cases {
        let epd = run(
            "convert",
            &["--to", "epd"],
            json!({"fen": format!("{BOARD}{rest}"), "stip": "h#2"}).to_string(),
        )
        .out;
        assert_eq!(epd, format!("{BOARD} {written} h#2;\n"));
    }
    assert_eq!(
        run("convert", &["--to", "epd"], format!("{BOARD} w 7")).out,
        format!("{BOARD} w - - series 7;\n")
    );
}

#[test]
fn pgn_problems_with_the_same_players_have_different_names() {
    let game = format!(
        "[White \"Exercise\"]\n[Black \"Mate\"]\n[FEN \"{BOARD} b - - 0 1\"]\n[Stipulation \"h#2\"]\n\n*\n\n"
    );
    assert_eq!(column(game.repeat(2), "id"), ["Exercise - Mate", "Exercise - Mate (2)"]);
}

#[test]
fn yaml_may_have_directives_and_end_markers() {
    let document = format!("---\n{MEN}\nstipulation: h#2\n");
    assert_eq!(
        column(format!("%YAML 1.1\n{document}...\n%YAML 1.2\n{document}...\n{}", &document[4..]), "id"),
        ["1", "2", "3"]
    );
}

#[test]
fn a_code_page_is_read_and_a_saved_file_has_one_encoding() {
    let cases = [
        (encoding_rs::WINDOWS_1251, "Иванов, Пётр Сергеевич"),
        (encoding_rs::KOI8_R, "Иванов, Пётр Сергеевич"),
        (encoding_rs::WINDOWS_1250, "Dvořák, Jiří Šťastný"),
        (encoding_rs::WINDOWS_1253, "Παπαδόπουλος, Γιώργος"),
        (encoding_rs::WINDOWS_1252, "Lefèvre, François"),
        (encoding_rs::SHIFT_JIS, "やまだ たろう"),
    ];
    for (encoding, name) in cases {
        let text = format!("---\nauthors: ['{name}']\n{MEN}\nstipulation: h#2\n").repeat(2);
        let bytes = encoding.encode(&text).0.into_owned();
        assert_eq!(column(&bytes, "author"), [name, name]);
        let collection = Collection::read(bytes).unwrap();
        let mut draft = collection.drafts().next().unwrap().0;
        draft.stipulation = "h#3".into();
        assert_eq!(
            collection.with(&[(0, draft.clone())].into(), &[]).unwrap(),
            *encoding.encode(&text.replacen("h#2", "'h#3'", 1)).0
        );
        draft.author = "김 Ő Ж".into();
        let saved = String::from_utf8(collection.with(&[(0, draft)].into(), &[]).unwrap()).unwrap();
        assert_eq!(column(saved, "author"), ["김 Ő Ж", name]);
    }
}

#[cfg(unix)]
#[test]
fn no_command_writes_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let commands = [
        "convert in --to epd --output in",
        "convert --to epd --output in < in",
        "convert in --to epd --output link",
        "convert hard --to epd --output ./in",
        "convert in --to epd >> in",
        "solve - --html in < in",
        "solve in --checkpoint in",
        "solve in --proof hard",
        "mend --to epd --output in < in",
        "replay --pgn in < in",
        "merge in --html in",
        "merge - --csv in < in",
        "taylor --games in --csv in",
    ];
    let file = format!("{BOARD} b - - stip h#2;\n");
    program::shell(folder.path(), &format!("printf '{file}' > in; ln -s in link; ln in hard"));
    for command in commands {
        let run = program::shell(folder.path(), &format!("seriatim {command}"));
        assert!(run.status == 2 && run.err.contains("file of the input"), "{command}: {}", run.err);
        assert_eq!(std::fs::read_to_string(folder.path().join("in")).unwrap(), file, "{command}");
    }
}
