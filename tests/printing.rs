//! LaTeX that is ready to print.

#[path = "support/program.rs"]
mod program;

use program::run;
use serde_json::json;

const COLUMN: &str = include_str!("../docs/column.olv");

fn diagrams(file: &str, flags: &[&str]) -> Vec<String> {
    let run = run("convert", &[&["--to", "latex", "--threads", "1"], flags].concat(), file);
    assert_eq!(run.status, 0, "{}", run.err);
    run.out.split("\\begin{diagram}").skip(1).map(String::from).collect()
}

#[test]
fn a_sound_problem_has_its_mark_and_a_solution_that_holds() {
    let diagrams = diagrams(COLUMN, &[]);
    assert_eq!(Vec::from_iter(diagrams.iter().map(|it| it.contains("\\Co{+}"))), [true, true, false, false]);
    assert!(
        diagrams[0].contains("a) 1.Qf6 Sc5 2.Qb2 Ra4\\#\\newline") && diagrams[0].contains("b) \\sT a6;"),
        "{}",
        diagrams[0]
    );
    assert!(
        diagrams[1].contains("1.Ra6! zugzwang\\newline") && diagrams[1].contains("1...b\\x a6 2.b7\\#"),
        "{}",
        diagrams[1]
    );
    let again = run(
        "verify",
        &["--json"],
        format!("\\begin{{diagram}}{}\\begin{{diagram}}{}", diagrams[0], diagrams[1]),
    );
    assert_eq!(again.column("intention"), json!(vec!["holds"; 6]));
}

#[test]
fn studies_and_fairy_problems_are_typeset() {
    let diagrams = diagrams(COLUMN, &[]);
    assert!(diagrams[2].contains("\\stipulation{=}") && diagrams[2].contains("1.Kg7 h4"));
    assert!(
        ["wDUb1", "\\condition{Circe}", "\\wDU{} = Grasshopper"].iter().all(|it| diagrams[3].contains(it)),
        "{}",
        diagrams[3]
    );
}

#[test]
fn only_a_proof_of_soundness_gives_the_mark() {
    let problem = |board: &str, stip: &str, solution: Option<&str>| {
        json!({"fen": board, "stip": stip, "solution": solution}).to_string()
    };
    let (one, two) = ("k7/8/1K6/8/8/8/8/7R", "k7/8/1K6/8/8/8/8/6RR");
    let cases: [(String, &[&str], bool); 6] = [
        (problem(one, "#1", Some("1.Rh8# (mine)")), &[], true),
        (problem(one, "#1", None), &["--no-solve"], false),
        (problem(one, "#1", Some("1.Rh7")), &[], false),
        (problem(one, "#1 b) wRh1->h7 c) +wRg1", None), &[], false),
        (problem(two, "#1", None), &[], false),
        (
            problem("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR", "#9", None),
            &["--time-limit", "0.01"],
            false,
        ),
    ];
    for (file, flags, is_marked) in &cases {
        let diagram = &diagrams(file, flags)[0];
        assert_eq!(
            (diagram.contains("\\Co{+}"), diagram.contains("\\solution")),
            (*is_marked, file.contains("1.R")),
            "{file}"
        );
    }
    assert!(
        diagrams(&cases[0].0, &[])[0].contains("mine")
            && !diagrams(&cases[0].0, &["--computed"])[0].contains("mine")
    );
}

#[test]
#[ignore = "needs TeX: see docs/testing.md"]
fn the_document_compiles_with_every_letter() {
    let names = [
        "Иванов, Пётр",
        "若島, 正",
        "כהן, דוד",
        "Παπάς, Νίκος",
        "Nguyễn, Văn",
        "العدلي",
        "A}{\\end{diagram}, 50% $_#^~ \"q\"; x",
        "Benkő",
    ];
    let problem = |name| {
        let twins = "b) Rotate 90 c) -wRh1, +bPh2 +d) Mirror a1<-->h1 e) wR => wQ f) Kb6<->h1 g) Circe";
        json!({"id": name, "author": name, "source": name, "solution": name, "fen": "k7/8/1K6/8/8/8/8/7R", "stip": "h#1* duplex 2.1", "twins": twins})
    };
    let neutrals = json!({"algebraic": {"white": ["Royal Qa1", "LIa2", "PAa3"], "black": ["Nh8"], "neutral": ["Pd4", "Gd5"]}, "stipulation": "ser-h==4"});
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("names"),
        format!("{}", json!([names.map(problem).to_vec(), vec![neutrals]].concat())),
    )
    .unwrap();
    std::fs::write(folder.path().join("column"), COLUMN).unwrap();
    assert_eq!(program::shell(folder.path(), "seriatim convert column names -o all.tex").status, 0);
    for engine in ["lualatex", "pdflatex"] {
        let run = program::shell(
            folder.path(),
            &format!("{engine} -interaction=nonstopmode -halt-on-error all.tex"),
        );
        let log =
            String::from_utf8_lossy(&std::fs::read(folder.path().join("all.log")).unwrap()).into_owned();
        assert!(run.status == 0 && !log.contains("Missing character"), "{engine}: {log}");
        assert_eq!(log.contains("DroidSansFallback") || log.contains("CJK-"), engine == "lualatex");
    }
}
