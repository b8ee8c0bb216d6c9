//! Files as people save them, the errors in them, and the limits on them.

#[path = "support/program.rs"]
mod program;

use program::{Run, path, run};
use serde_json::json;

const ROOK: &str = "k7/8/1K6/8/8/8/8/7R";

/// A clean file of each format, and the keywords in it.
const FILES: [(&str, &[&str]); 10] = [
    (
        "\\documentclass{article}\n\\begin{diagram}\n\\author{René, A}\n\\pieces{wKb6, wTh1, sKa8}\n\\stip{ser-\\#2}\n\\twins{b) -wTh1, +wDh2}\n\\end{diagram}\n",
        &["ser"],
    ),
    (
        "[\n    {\"authors\": [\"René\"], \"algebraic\": {\"white\": [\"Kb6\", \"Rh1\"], \"black\": [\"Ka8\"]},\n    \"stipulation\": \"ser-#2\"}\n]\n",
        &["algebraic", "white", "authors", "stipulation"],
    ),
    (
        "note,PuzzleId,FEN,Moves\n,a,r5k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 30,a8a7 e1e8\n",
        &["PuzzleId", "Moves"],
    ),
    (
        "k7/8/1K6/8/8/8/8/7R w - - id \"é; a\"; stip ser-#2; author \"René\";\n\
         k7/8/1K6/8/8/8/8/7R w - - rules no-en-passant; series 2;\n",
        &["id", "stip", "ser", "rules", "passant", "series"],
    ),
    (
        "{\"id\": \"é\", \"fen\": \"k7/8/1K6/8/8/8/8/7R w - -\", \"stip\": \"ser-#2\"}\n\
         {\"fen\": \"k7/8/1K6/8/8/8/8/7R w\", \"rules\": \"scottish\", \"series\": 2}\n",
        &["id", "fen", "stip", "rules", "scottish", "series"],
    ),
    (
        "note,id,fen,stip,end\n,\"é; a\",k7/8/1K6/8/8/8/8/7R w - -,ser-#2,\n,b,k7/8/1K6/8/8/8/8/7R w 2,,\n",
        &["id", "fen", "stip"],
    ),
    (
        "BeginProblem\nAuthor René\nPieces white Kb6 Rh1\n    black Ka8\nStipulation ser-#2\nTwin mirror a1<-->h1\nEndProblem\n",
        &["BeginProblem", "Author", "Pieces", "white", "Stipulation", "ser", "mirror", "Kb6"],
    ),
    (
        "---\nalgebraic:\n    white: [Kb6, Rh1]\n    black:\n    - Ka8\nauthors:\n- 'Ré, A'\nstipulation: '#1'\n\
         twins:\n    b: Stipulation ser-#2\n---\nalgebraic: {white: [Kb6, Rh1], black: [Ka8]}\nstipulation: \"h#1\"\n",
        &["algebraic", "white", "authors", "stipulation", "twins", "Stipulation"],
    ),
    (
        "[White \"René\"]\n[Rules \"scottish\"]\n1. d2-d4\n2. c5 cxd4\n3. e4 Bd3 Ke2\n",
        &["White", "Rules", "scottish"],
    ),
    ("1. e4\n2. e5 Nf6\n3. Nf3 Bc4 O-O\n", &[]),
];

fn curled(text: &str) -> String {
    let mut before = ' ';
    let curl = |letter| {
        let opens = " [{,\n".contains(std::mem::replace(&mut before, letter));
        match letter {
            '"' => ['”', '“'][usize::from(opens)],
            '\'' => ['’', '‘'][usize::from(opens)],
            _ => letter,
        }
    };
    text.chars().map(curl).collect()
}

fn forms(text: &str, keywords: &[&str]) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(bytes).collect()
    };
    let capitals =
        keywords.iter().fold(text.to_string(), |text, word| text.replace(word, &word.to_uppercase()));
    let is_table = text.starts_with("note");
    let mut forms = vec![
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("a byte order mark", format!("\u{feff}{text}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Latin-1", text.chars().map(|letter| letter as u8).collect()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        ("dashes", text.replace("---", "—").replace("--", "—").replace('-', "–").into()),
        ("curly quotes", curled(text).into()),
        ("capitals", capitals.into()),
        ("blank lines", format!("\n \n{}\n\n", text.replace('\n', "\n\n")).into()),
        ("trailing spaces", text.replace('\n', "  \n").into()),
        ("no final newline", text.trim_end().into()),
        ("a title", format!("My problems, 1990/91\n\n{text}").into()),
        ("a title like a key", format!("Source: my book\n{text}").into()),
        (
            "titles with numbers",
            format!("2024 Christmas tourney\nSection B2, saved 25/12/2026\n{text}").into(),
        ),
    ];
    if is_table {
        forms.extend([
            ("semicolons", text.replace(',', ";").into()),
            ("tabs", text.replace(',', "\t").into()),
            ("empty rows", format!("Title,,,,\n,,,,\n{text},,,,\n").into()),
        ]);
    } else {
        let tabbed =
            text.replace("    ", "\t").replace(" w", "\tw").replace(": ", ":\t").replace(". ", ".\t");
        forms.push(("tabs", tabbed.into()));
    }
    forms
}

#[test]
fn every_form_of_every_format_gives_the_clean_files_result() {
    for (text, keywords) in FILES {
        // A title above a bare score becomes its name.
        let solve = |bytes: Vec<u8>| {
            let run = run("solve", &["--lines"], bytes);
            let (status, out, err) = run.answer();
            (
                status,
                if text.starts_with("1.") { out[out.find("  +").unwrap_or(0)..].into() } else { out },
                err.to_string(),
            )
        };
        let clean = solve(text.into());
        assert!(clean.0 < 2 && ["solution", "1 key"].iter().any(|it| clean.1.contains(it)), "{clean:?}");
        for (form, bytes) in forms(text, keywords) {
            assert_eq!(solve(bytes), clean, "{form}: {text}");
        }
    }
}

#[test]
fn names_keep_their_own_dashes_and_quotes() {
    let name = "O’Neil – „Die Schwalbe“";
    let files = [
        format!("{ROOK} w - - stip #1; author \"{name}\";"),
        format!("{ROOK} w - - stip #1; author {name};"),
        format!("{{\"fen\": \"{ROOK}\", \"stip\": \"#1\", \"author\": \"{name}\"}}"),
        format!("fen,stip,author\n{ROOK},#1,{name}"),
        format!("begin\nauthor {name}\nforsyth {ROOK} stip #1 end"),
        format!("algebraic: {{white: [Kb6, Rh1], black: [Ka8]}}\nstipulation: h#1\nauthors:\n- {name}"),
    ];
    for file in files {
        let problem = seriatim::read_problems(file.as_bytes(), Default::default()).next().unwrap();
        assert_eq!(problem.unwrap().author(), Some(name), "{file}");
    }
}

#[test]
fn a_mistyped_problem_is_never_taken_for_a_title() {
    let mistyped = [
        "k7/8/1K6/8/8/8/7R w 1",
        "k7/8/1X6/8/8/8/8/7R w 1",
        "k7 8 1K6 8 8 8 8 7R w - - series 1;",
        "k7\\8\\1K6\\8\\8\\8\\8\\7R w 1",
        "k781K688887R w 1",
        "k7/8 w 1",
        "No. 1: k7/8/1K6/8/8/8/8/7R w 1",
        "\"fen\": \"k7/8/1K6/8/8/8/8/7R w 1\"}",
        "{fen: 1}",
        "white Kb6 Rh1 black Ka8 #1",
        "Stipulation h#2",
        "BeginProblme",
    ];
    for line in mistyped {
        let run = run("solve", &["--json"], format!("{line}\n{ROOK} w 1\n"));
        assert_eq!((run.status, run.column("status")), (2, json!(["error", "solved"])), "{line}");
    }
    // Only the lines above the data can be a title, and a title alone is no file.
    assert_eq!(
        run("solve", &["--json"], format!("{ROOK} w 1\nA title\n")).column("status"),
        json!(["solved", "error"])
    );
    assert_eq!(run("solve", &[], "A title\n").status, 2);
}

#[test]
fn an_error_marks_its_place_and_suggests_a_keyword() {
    let popeye = |more| format!("BeginProblem\nForsyth {ROOK}\nStipulation #1\n{more}\nEndProblem");
    let olive =
        |more| format!("---\nalgebraic: {{white: [Kb6, Rh1], black: [Ka8]}}\nstipulation: '#1'\n{more}\n");
    let cases = [
        (format!("{ROOK} w - - id \"é\"; rules scotish; series 1;"), 1, "scotish", "did you mean `scottish`"),
        (format!("{ROOK} w - - sereis 1;"), 1, "sereis", "did you mean `series`"),
        (format!("{ROOK} w - - stip serh#3;"), 1, "serh#3", "did you mean `ser-h#3`"),
        (format!("{ROOK} w - - series 0;"), 1, "0", "from 1 to 1000"),
        (format!("{ROOK} w 1 player wite; within 1;"), 1, "wite", "did you mean `white`"),
        ("{\"id\": \"X\", \"fen\": \"k7/8/1K6/8/8/8/8/7x w 1\"}".into(), 1, "x", "in rank 1"),
        ("k7/8/1K6/8/8/8/8/R7 w 1".into(), 1, "k7/8/1K6/8/8/8/8/R7", "Black is in check"),
        ("{\"fen\": x}".into(), 1, "x", "bad JSON"),
        (format!("fen;rules\n\n{ROOK} w 1;itallian"), 3, "itallian", "did you mean `italian`"),
        (popeye("Optoin Duplex"), 4, "Optoin", "did you mean `Option`"),
        (popeye("Option Try\n  Dupelx"), 5, "Dupelx", "did you mean `Duplex`"),
        (popeye("Zero Exchnage a8 b6"), 4, "Exchnage", "did you mean `Exchange`"),
        (popeye("Condition Circe"), 4, "Circe", "fairy condition"),
        (olive("twin: {b: Move h1 h2}"), 4, "twin", "did you mean `twins`"),
        (olive("options: [SetPlya]"), 4, "SetPlya", "did you mean `SetPlay`"),
        ("1. e4\n2. e5 Nf5".into(), 2, "Nf5", "nearest legal plies"),
    ];
    for (file, line, culprit, cause) in cases {
        let run = run("solve", &["--json"], file.as_str());
        let [message, text, marks] = Vec::from_iter(run.err.lines())[..] else {
            panic!("{file}: {}", run.err)
        };
        let marked: String =
            text.chars().zip(marks.chars()).filter(|&(_, mark)| mark == '^').map(|(it, _)| it).collect();
        assert!(message.contains(&format!("input:{line}: ")) && message.contains(cause), "{}", run.err);
        assert_eq!(
            (&text[4..], marked.as_str()),
            (file.lines().nth(line - 1).unwrap(), culprit),
            "{}",
            run.err
        );
        assert_eq!(run.json()[0]["error"]["column"], marks.find('^').unwrap() - 3);
    }
}

/// Under a cap of 2 GiB on address space.
#[cfg(unix)]
fn capped(command: &str, input: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(path(&folder, "in"), input).unwrap();
    program::shell(folder.path(), &format!("ulimit -v 2097152; seriatim {command} in"))
}

#[cfg(unix)]
#[test]
fn each_limit_is_a_clear_refusal() {
    let olive = |more: &str| {
        format!("---\nalgebraic: {{white: [Kb6, Rh1], black: [Ka8]}}\nstipulation: '#1'\n{more}\n")
    };
    let popeye = |more: &str| format!("begin forsyth {ROOK} stip #1\n{more}\nend");
    let bomb = String::from_iter(
        (1..30).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}, *a{0}, *a{0}, *a{0}]\n", n - 1)),
    );
    let cases = [
        (format!("{ROOK} w 1 id {}", "x".repeat(1 << 20)), "longer than 1048576 bytes"),
        (
            format!("{{\"fen\": \"{ROOK} w 1\", \"x\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000)),
            "recursion limit",
        ),
        (olive(&format!("x: {}{}", "[".repeat(65), "]".repeat(65))), "bad YAML"),
        (olive(&format!("x: {}", "[".repeat(500_000))), "bad YAML"),
        (olive(&format!("k0: &a0 x\n{bomb}")), "bad YAML"),
        (olive("stipulation: h#1"), "`stipulation` is given twice"),
        (olive(&format!("a: &a {}\nb: [{}]", "x".repeat(500_000), "*a, ".repeat(900))), "bad YAML"),
        (olive(&"# filler\n".repeat(200_000)), "longer than 1048576 bytes"),
        (popeye(&"twin move h1 h2\n".repeat(1001)), "1000 twins"),
        (popeye(&"option try\n".repeat(60_000)), "100000 words"),
        (format!("1. e4 {}", "(".repeat(1001)), "nested over 100 "),
        (format!("1. e4\n{}", "Nf3 Ng1\n".repeat(60_000)), "100000 plies"),
        (format!("{ROOK} w 1001"), "from 1 to 1000"),
        (format!("{ROOK} w - - stip ser-h#1000;"), "the limit is 1000 plies"),
        (format!("{ROOK} w - - stip #126;"), "the limit is 250 plies"),
        (format!("{ROOK}/{} w 1", "QQQQQQQQ/".repeat(9)), "needs 8 ranks"),
        (format!("{ROOK}{} w 1", "Q".repeat(65)), "needs 8 squares"),
    ];
    for (file, cause) in cases {
        let run = capped("solve", file.as_bytes());
        assert!(
            run.status == 2 && run.err.contains(cause) && run.err.len() < 2000,
            "{cause}: {:.2000}",
            run.err
        );
    }
}

#[cfg(unix)]
#[test]
fn what_is_just_within_the_limits_is_solved() {
    let files = [
        format!("{ROOK} w 1 id {}", "x".repeat(1_000_000)),
        format!("{ROOK} w 1000"),
        "kqqqqqqq/rrrrrrrr/pppppppp/nnnnnnnn/NNNNNNNN/PPPPPPPP/RRRRRRRR/QQQQQQQK w 2".into(),
        format!("begin forsyth {ROOK} stip #1\n{}end", "twin move h1 h2\n".repeat(1000)),
        format!(
            "algebraic: {{white: [Kb6, Rh1], black: [Ka8]}}\nstipulation: '#1'\na: &a x\nb: [{}]",
            "*a, ".repeat(50)
        ),
    ];
    for file in files {
        let run = capped("solve --first", file.as_bytes());
        assert!(run.status < 2 && run.err.is_empty(), "{file:.80}: {}", run.err);
    }
}

#[cfg(unix)]
#[test]
fn empty_and_binary_input_exit_with_2() {
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..100_000).map(|_| rng.u8(..)));
    let inputs =
        [&b""[..], b" \n\n", b"\xef\xbb\xbf", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"PK\x03\x04\x14\0", &noise];
    for command in
        ["solve", "verify", "defend", "replay", "convert --to epd", "draw", "check", "merge", "-maxmem 64M"]
    {
        for input in inputs {
            let run = capped(command, input);
            assert!(run.status == 2 && run.err.starts_with("seriatim: in"), "{command}: {}", run.err);
        }
    }
}

/// The fields of each problem of a file.
fn fields(file: &str, name: &str) -> Vec<String> {
    let field = |read: Result<seriatim::Problem, seriatim::InputError>| match read {
        Ok(problem) => {
            let fields: serde_json::Value = serde_json::from_str(&problem.to_json()).unwrap();
            fields[name].as_str().unwrap_or_default().into()
        }
        Err(error) => error.to_string(),
    };
    seriatim::read_problems(file.as_bytes(), Default::default()).map(field).collect()
}

#[test]
fn engine_suites_are_read() {
    let tails = [
        "dm 2; id \"a\";",
        "acd 9; bm Rh7; dm 2; id \"a\"",
        "bm #2; 00:01 @ C0/R0; Duals; it's \"odd; PV: h1h7 a8b8; id \"a\";",
        "id \"a\"; bm #2 mate in two",
    ];
    for tail in tails {
        let line = format!("{ROOK} w - - {tail}");
        assert_eq!([fields(&line, "stip"), fields(&line, "id")], [["#2"], ["a"]], "{tail}");
    }
    assert!(fields(&format!("{ROOK} b - - bm #-1;"), "stip")[0].contains("is mated"));
    assert!(fields(&format!("{ROOK} w - - dm two;"), "stip")[0].contains("whole number"));
    for rest in ["w", "w -", "w - -", "w - - 0", "w - - 0 4"] {
        assert_eq!(
            fields(&format!("{ROOK} {rest} fmvn 4; rules fibonacci;"), "fen"),
            [format!("{ROOK} w - - 0 4")]
        );
    }
    assert!(fields(&format!("{ROOK} w - - 0 1 fmvn 4; rules fibonacci;"), "fen")[0].contains("says move 1"));
}

#[test]
fn a_fen_may_have_knights_as_s_and_castling_by_file() {
    let fen = |text: &str| {
        let problem = seriatim::read_problems(text.as_bytes(), Default::default()).next().unwrap();
        problem.map(|problem| problem.position().fen())
    };
    assert_eq!(
        fen("r3k2r/s7/8/8/8/8/7S/R3K2R w HAa - stip #1;").unwrap(),
        "r3k2r/n7/8/8/8/8/7N/R3K2R w KQq - 0 1"
    );
    assert!(fen("r3k2r/8/8/8/8/8/8/R3K2R w HAha - stip #1;").is_ok());
    assert!(fen("r3k2r/8/8/8/8/8/8/R3K1R1 w G - stip #1;").is_err());
}

#[test]
fn no_row_or_cell_of_a_table_is_lost() {
    assert_eq!(
        fields(&format!("Stipulation,FEN\n#2,{ROOK}\n# a comment\nh#1,{ROOK}\n"), "stip"),
        ["#2", "h#1"]
    );
    assert_eq!(fields(&format!("#;fen;stip\n#1;{ROOK};#2\n"), "stip"), ["#2"]);
    assert_eq!(fields(&format!("fen,stip\n#{ROOK},#1\n{ROOK},#2\n"), "stip"), ["#2"]);
    let file = format!("fen,solution,stip\r\n{ROOK},\"1.Rh7\r\n\r\n#2 \"\"b\"\"\",#2\r\n{ROOK},x,#1\r\n");
    assert_eq!(fields(&file, "solution"), ["1.Rh7\n\n#2 \"b\"", "x"]);
    assert!(fields(&format!("fen,stip,id\n{ROOK},#1,\"a\n{ROOK},#1,b\n"), "id")[0].contains("not closed"));
}

#[test]
fn olives_texts_stay_texts() {
    let head = "---\nalgebraic: {white: [Kb6, Rh1], black: [Ka8]}\n";
    let file = format!(
        "{head}stipulation: h#1\nsource: {{name: «Sheet», issue: 08, problemid: 1.10, round: N, volume: 7}}\n\
         authors: [No, 1e3, 0x1F, Nan]\n"
    );
    let again = run("convert", &["--to", "olive"], file.as_str()).out;
    for file in [&file, &again] {
        assert_eq!(fields(file, "source"), ["«Sheet», vol. 7, issue 08, round N, no. 1.10"], "{file}");
        assert_eq!(fields(file, "author"), ["No & 1e3 & 0x1F & Nan"]);
    }
    assert!(fields(&format!("{head}stipulation: #2\n"), "stip")[0].contains("in quotes"));
    let twins = format!("{head}stipulation: h#1\ntwins: {{a: Diagram, b: Rh1-g1, d: Shift b1 => b1}}\n");
    for file in [&twins, &run("convert", &["--to", "olive"], twins.as_str()).out] {
        assert_eq!(fields(file, "id"), ["1a", "1b", "1d"]);
    }
}

#[test]
fn a_study_is_passed_over() {
    let olive =
        |stip| format!("---\nalgebraic: {{white: [Kb6, Rh1], black: [Ka8]}}\nstipulation: '{stip}'\n");
    let files = [
        olive("=") + &olive("+ Black to move") + &olive("#1"),
        format!("{ROOK} w - - stip +;\n{ROOK} w - - stip draw;\n{ROOK} w - - stip #1;"),
    ];
    for file in files {
        let verified = run("verify", &["--json"], file.as_str());
        assert_eq!((verified.status, verified.column("verdict")), (0, json!(["sound"])));
        assert_eq!(verified.err.matches("endgame study").count(), 2, "{}", verified.err);
        assert_eq!(run("convert", &["--to", "epd"], file).status, 0);
    }
    assert_eq!(run("solve", &["--fen", ROOK, "--stip", "+"], "").status, 2);
}

#[test]
fn a_star_asks_for_the_set_play() {
    let flags = run("solve", &["--json", "--fen", ROOK, "--stip", "h#1*"], "");
    assert_eq!((flags.column("id"), flags.column("count")), (json!(["set play", null]), json!([1, 1])));
    let epd = format!("{ROOK} b - - stip h#1*;");
    for format in ["epd", "popeye", "olive"] {
        assert_eq!(
            fields(&run("convert", &["--to", format], epd.as_str()).out, "stip")[0],
            "h#0.5",
            "{format}"
        );
    }
    let direct = run("verify", &["--fen", "k7/2K5/8/8/8/8/8/1R6", "--stip", "#2*v"], "");
    assert!(direct.out.contains("set play: 1...Ka7"), "{}", direct.out);
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_permissions_and_a_failure_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let shell = |line| program::shell(folder.path(), line);
    let kept = shell("echo old > a.epd; chmod 640 a.epd; seriatim convert --example -o a.epd; ls -l a.epd");
    assert!(kept.out.starts_with("-rw-r-----"), "{}", kept.out);
    let failed = shell(
        "echo old > a.epd; (ulimit -f 0; seriatim convert --example -o a.epd); echo $?; ls -A; cat a.epd",
    );
    assert_eq!(failed.out, "2\na.epd\nold\n");
}
