//! What composers get beyond the verdict: the wider family in each command, duals, `mend` and LaTeX.

#[path = "support/program.rs"]
mod program;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use program::run;
use serde_json::{Value, json};
use seriatim::mend::Mending;
use seriatim::{
    Ending, Entry, Fields, Format, Options, Problem, Report, Solver, read_entries, read_problems,
};
use shakmaty::{Board, CastlingMode, Chess, Color, Move, Piece, Position, Role, Square, fen::Fen};

fn options(threads: usize) -> Options {
    let mut options = Options::default();
    (options.threads, options.max_solutions, options.review) = (NonZeroUsize::new(threads), None, true);
    options
}

fn problem(fen: &str, stipulation: &str, solution: &str) -> Result<Problem, seriatim::InputError> {
    let mut fields = Fields::default();
    (fields.fen, fields.stip) = (Some(fen.into()), Some(stipulation.into()));
    fields.solution = Some(solution.to_string()).filter(|text| !text.is_empty());
    Problem::from_fields(fields)
}

fn verify(fen: &str, stipulation: &str, solution: &str) -> Report {
    Solver::new(options(1)).solve(&problem(fen, stipulation, solution).unwrap())
}

const ROOK: &str = "k7/8/1K6/8/8/8/8/7R";

#[test]
fn a_stipulation_is_read_in_its_usual_spellings_or_refused_by_name() {
    let read = |text| Problem::composed(ROOK, text).map_or_else(|it| it.to_string(), |it| it.to_string());
    for (text, start) in [
        ("H#1,5", "h#1.5, White"),
        ("h‡2", "h#2, Black"),
        ("sh#2", "ser-h#2, Black"),
        ("exact-2->ser-h=3", "2->exact-ser-h=3, White"),
        ("reci-h(#)#2", "reci-h#2, Black"),
        ("ser-reci-h(za8)003", "ser-reci-h(za8)003, Black"),
        ("ser-hs==4", "ser-hs==4, Black"),
        ("hr!=2.5", "hr!=2.5, Black"),
        ("sep1", "sep1, White"),
    ] {
        assert!(read(text).starts_with(start), "{text}: {}", read(text));
    }
    for (text, why) in [
        ("dia4.5", "a proof game"),
        ("ser-a=>b3", "one position to another"),
        ("h##2", "a double mate"),
        ("hz2", "needs its square"),
        ("r#2.5", "a whole number"),
        ("0->h#2", "introductory moves"),
        ("reci-h(=#2", "bracket"),
        ("pserh#3", "did you mean `pser-h#3`"),
        ("pser-#200", "the limit is 250 plies"),
        ("99999999999->ser-#2", "the limit is 1000 plies"),
    ] {
        assert!(read(text).contains(why), "{text}: {}", read(text));
    }
}

/// Each with its one solution, as we write it and as Popeye does.
const FORMS: [(&str, &str, &str, &[&str]); 6] = [
    ("8/8/8/8/8/1k6/2r5/1K6", "r#1", "1.Ka1", &["1.Kb1-a1 !"]),
    ("8/8/8/8/8/kp3P2/p7/K7", "ser-r#1", "1.f4 b2#", &["1.f3-f4 b3-b2 #"]),
    ("k7/8/1K6/8/8/8/8/7R", "1->#1", "1.Kb8 1.Rh8#", &["1.Ka8-b8 Rh1-h8 #"]),
    ("k7/2p5/8/3P4/8/8/8/K7", "hep1", "1.c5 dxc6ep", &["1.c7-c5 d5*c6 ep."]),
    ("k7/p7/P7/8/8/8/8/K5RR", "exact-ser-zb21", "1.Kb2", &["1.Ka1-b2 z"]),
    ("6qk/7p/8/5B2/7R/7Q/8/7K", "pser-#2", "1.Rxh7+ Qxh7 2.Qxh7#", &["1.Rh4*h7 + Qg8*h7 2.Qh3*h7 #"]),
];

#[test]
fn each_form_is_solved_verified_converted_and_shown_as_popeye_does() {
    for (fen, stipulation, solution, rows) in FORMS {
        let report = verify(fen, stipulation, solution);
        assert_eq!(Vec::from_iter(report.solutions().map(|it| it.text().to_string())), [solution]);
        assert_eq!((report.verdict_name().as_str(), &report.review().unwrap().objection), ("sound", &None));
        assert_eq!(verify(fen, stipulation, "1.Qd5#").verdict_name(), "mismatch", "{stipulation}");
        let mut popeye = String::new();
        for format in [Format::Epd, Format::JsonLines, Format::Csv, Format::Olive, Format::Popeye] {
            let [opening, _, closing] = format.frame();
            popeye =
                opening + &Entry::from(report.problem().clone()).write(format, 1).unwrap().text + &closing;
            let read = read_problems(popeye.as_bytes(), Fields::default()).next().unwrap().unwrap();
            assert_eq!(read.to_string(), report.problem().to_string());
        }
        let out = run("-maxmem", &["32M"], popeye).out;
        let numbered = out.lines().filter(|row| row.trim_start().starts_with("1."));
        assert_eq!(
            Vec::from_iter(numbered.map(|row| Vec::from_iter(row.split_whitespace()).join(" "))),
            rows
        );
    }
}

#[test]
fn a_written_line_may_have_parries_an_introduction_or_two_endings() {
    for (fen, stipulation) in [("k7/8/2K5/8/8/8/8/7R", "2->phser-#3"), ("k7/8/2K5/1r6/8/8/8/7R", "reci-h+2")]
    {
        let all = Vec::from_iter(verify(fen, stipulation, "").solutions());
        assert!(all.len() > 20 && all.iter().any(|it| it.text().contains('+')));
        for solution in all.iter().step_by(all.len() / 10) {
            let mut options = options(1);
            options.max_solutions = Some(1);
            let report = Solver::new(options).solve(&problem(fen, stipulation, solution.text()).unwrap());
            let review = report.review().unwrap();
            assert_eq!(
                (&review.lines[0].solution, &review.objection, report.intended()),
                (solution, &None, 1)
            );
        }
    }
}

#[test]
fn the_wins_of_the_wider_family_have_proofs() {
    for (fen, stipulation) in
        [(ROOK, "x2"), (ROOK, "exact-#3"), (ROOK, "2->pser-#2"), (FORMS[0].0, "r#2"), (ROOK, "+2")]
    {
        let (solver, mut proof) = (Solver::new(options(1)), Vec::new());
        let report = solver.solve(&Problem::composed(fen, stipulation).unwrap());
        let is_written = solver.write_proof(&report, &mut proof).unwrap() == Some(Ending::Complete);
        assert_eq!(is_written, stipulation != "x2", "{stipulation}");
        assert!(
            seriatim::Check::each(&solver, &proof[..])
                .all(|check| matches!(check.unwrap().finding, seriatim::Finding::Confirmed(_))),
            "{stipulation}"
        );
    }
}

fn mates(position: &Chess) -> Vec<Move> {
    position.legal_moves().into_iter().filter(|&m| position.clone().play(m).unwrap().is_checkmate()).collect()
}

#[test]
fn the_duals_of_a_two_mover_are_those_that_the_rules_give() {
    let uci = |m: &Move| m.to_uci(CastlingMode::Standard).to_string();
    let (mut rng, mut kinds) = (fastrand::Rng::with_seed(18), BTreeSet::new());
    for _ in 0..300 {
        let mut board = Board::empty();
        for man in "QRBNbnpK".chars().filter_map(Piece::from_char) {
            board.set_piece_at(Square::new(8 * rng.u32(1..7) + rng.u32(..6)), man);
        }
        board.set_piece_at(Square::new(56 + rng.u32(..4)), Color::Black.king());
        let fen = format!("{board} w - -");
        let Ok(start) = fen.parse::<Fen>().unwrap().into_position::<Chess>(CastlingMode::Standard) else {
            continue;
        };
        let after = |position: &Chess, m: &Move| position.clone().play(*m).unwrap();
        let is_key = |key: &Move| {
            let defences = after(&start, key).legal_moves();
            !defences.is_empty()
                && defences.iter().all(|it| !mates(&after(&after(&start, key), it)).is_empty())
        };
        let Some(key) = start.legal_moves().into_iter().find(is_key) else { continue };
        let position = after(&start, &key);
        let threats = position.clone().swap_turn().map_or(Vec::new(), |passed| mates(&passed));
        let threats = BTreeSet::from_iter(threats.iter().map(uci));
        let answers = |defence: &Move| {
            (uci(defence), BTreeSet::from_iter(mates(&after(&position, defence)).iter().map(uci)))
        };
        let mut expected = BTreeSet::from_iter(
            position.legal_moves().iter().map(answers).filter(|it| it.1.is_disjoint(&threats)),
        );
        expected.insert(("0000".into(), threats));
        expected.retain(|(_, mates)| mates.len() > 1);
        let report = verify(&fen, "#2", &format!("1.{}!", shakmaty::san::San::from_move(&start, key)));
        let found = report.review().unwrap().duals.iter().map(|dual| {
            kinds.insert(dual.is_threat);
            (dual.after.uci()[1].to_string(), dual.choices.iter().map(|it| it.uci()[0].to_string()).collect())
        });
        assert_eq!(BTreeSet::from_iter(found), expected, "{fen}");
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn duals_and_short_variations_are_remarks_that_say_what_is_written() {
    let args = ["--fen", "8/k7/8/2K5/8/8/7R/1Q6", "--stip", "#2", "--solution", "1.Kc6! Ka8 2.Qb7#"];
    let out = run("verify", &args, "").out;
    assert!(out.contains("dual in the threat: 1.Kc6 threat 2."), "{out}");
    assert!(out.contains("dual, in the written solution: 1.Kc6 Ka8 2."), "{out}");
    let dual = &run("verify", &[&args[..], &["--json"]].concat(), "").json()[0]["review"]["duals"][0];
    assert_eq!(
        [&dual["after"]["uci"], &dual["written"], &dual["short"]],
        [&json!(["c5c6", "a7a8"]), &json!(true), &json!(false)]
    );
    let report = verify("1k6/8/8/2K5/8/8/8/7R", "#3", "1.Kc6! Ka8 2.Kb6 Kb8 3.Rh8#");
    let duals = &report.review().unwrap().duals;
    let short = Vec::from_iter(
        duals.iter().filter(|it| it.is_short).map(|it| (it.after.text(), it.choices[0].text())),
    );
    assert_eq!(short, [("1.Kc6 Kc8", "2.Rh8#")]);
    assert!(
        duals[0].is_written && duals[0].after.text() == "1.Kc6 Ka8" && duals[0].choices.len() == 2,
        "{duals:?}"
    );
}

fn mend(entry: &Entry, changes: usize, most: Option<u64>, threads: usize) -> Mending {
    let mut options = options(threads);
    options.max_solutions = most;
    Mending::of(&Solver::new(options), entry, changes).unwrap()
}

fn changes(mending: &Mending) -> Vec<&str> {
    mending.settings.iter().map(|setting| setting.change.as_str()).collect()
}

/// Each setting is written out, read back and verified, with all its twins.
fn assert_sound(mending: &Mending) {
    assert!(!mending.settings.is_empty());
    for setting in &mending.settings {
        let text = setting.entry.write(Format::Olive, 1).unwrap().text;
        for problem in read_problems(text.as_bytes(), Fields::default()) {
            let report = Solver::new(options(1)).solve(&problem.unwrap());
            assert_eq!(report.verdict_name(), "sound", "{}: {text}", setting.change);
            assert!(report.review().unwrap().impossibilities.is_empty(), "{text}");
        }
    }
}

#[test]
fn mend_offers_just_the_added_men_that_a_search_of_each_finds() {
    for (fen, stipulation, solution) in [
        ("k7/8/2K5/8/8/8/8/7R", "ser-#2", "1.Kb6 2.Rh8#"),
        ("k7/8/2K5/8/8/8/8/7R", "#2", "1.Kb6!"),
        ("k7/8/2K5/8/8/8/8/7R", "pser-#2", "1.Kb6 2.Rh8#"),
        // The written solution does not work until the king's flight is blocked or guarded.
        ("k7/8/2K5/8/8/8/8/7R", "#1", "1.Rh8#"),
        ("k7/8/2K5/8/8/8/8/7R", "ser-#1", "1.Rh8#"),
    ] {
        let mending = mend(&problem(fen, stipulation, solution).unwrap().into(), 1, None, 2);
        assert_eq!(mending.ending, Ending::Complete);
        assert_sound(&mending);
        let board: Board = fen.parse().unwrap();
        let men = Role::ALL[..5].iter().flat_map(|role| Color::ALL.map(|color| role.of(color)));
        let added = men.flat_map(|man| (!board.occupied()).into_iter().map(move |square| (man, square)));
        let mends = |(man, square)| {
            let mut board = board.clone();
            board.set_piece_at(square, man);
            let report =
                Solver::new(options(1)).solve(&problem(&board.to_string(), stipulation, solution).ok()?);
            let is_sound = report.verdict_name() == "sound" && report.review()?.impossibilities.is_empty();
            is_sound.then(|| board.to_string())
        };
        let offered = mending.settings.iter().filter(|it| it.change.starts_with("Add"));
        let offered = BTreeSet::from_iter(offered.map(|it| it.fen.split(' ').next().unwrap().to_string()));
        assert_eq!(offered, added.filter_map(mends).collect(), "{stipulation}");
    }
}

#[test]
fn mend_gives_loyd_his_bishop_back_after_few_searches() {
    let loyd = problem("6R1/7q/8/5k2/5B2/8/5Kb1/8", "h#3", "1.Kf6 Ra8 2.Kg7 Bb8 3.Kh8 Be5#").unwrap();
    let mending = mend(&loyd.into(), 1, None, 2);
    assert!(changes(&mending).contains(&"Add black Bh2") && changes(&mending)[0].starts_with("Move"));
    assert!(mending.searched * 10 < mending.tried);
    assert_sound(&mending);
}

#[test]
fn mend_shifts_and_makes_two_changes_in_the_same_order_on_any_threads() {
    // Only on the edge of the board is it mate.
    let entry = problem("8/1k6/8/1K6/8/8/7R/8", "#1", "1.Rh7").unwrap().into();
    let shifted = mend(&entry, 1, None, 1);
    let shift = shifted.settings.iter().find(|it| it.change.starts_with("Shift")).unwrap();
    assert_eq!(shift.entry.solution(), Some("1.Rh8#!"));
    assert_sound(&shifted);

    let entry = problem("k7/8/K7/8/8/8/8/5RRR", "#1", "1.Rh8#").unwrap().into();
    let singles = mend(&entry, 1, None, 1).settings.len();
    let [one, two] = [1, 2].map(|threads| mend(&entry, 2, Some(singles as u64 + 40), threads));
    assert_eq!((one.ending, changes(&one)[singles]), (Ending::Stopped, "Remove f1 Remove g1"));
    assert_eq!(changes(&one), changes(&two));
    assert_eq!(BTreeSet::from_iter(one.settings.iter().map(|it| &it.fen)).len(), singles + 40);
    assert_sound(&one);
}

#[test]
fn mend_keeps_twins_sound() {
    let file = |twin| {
        format!(
            "BeginProblem Forsyth k7/8/K7/8/8/8/8/6RR Stipulation #1\nRemark seriatim solution: {twin}\nEndProblem"
        )
    };
    let entry = |text: String| read_entries(text.as_bytes(), Fields::default()).next().unwrap().unwrap();
    let alone = mend(&entry(file("1.Rh8#")), 1, None, 1);
    let twins = mend(&entry(file("a) 1.Rh8# b) 1.Rh8#\nTwin Move a6 c7")), 1, None, 1);
    assert!(twins.settings.len() < alone.settings.len());
    assert_sound(&twins);
}

#[test]
fn mend_says_how_it_ended() {
    let mend = |fen, stipulation, more: &[&str]| {
        let run = run("mend", &[&["--json", "--fen", fen, "--stip", stipulation], more].concat(), "");
        let report: &Value = &run.json()[0];
        (run.status, report["status"].as_str().unwrap().to_string(), report["stopped_by"].clone())
    };
    let (cooked, array) = ("k7/8/K7/8/8/8/8/6RR", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR");
    assert_eq!(mend(ROOK, "#1", &[]), (0, "sound".into(), json!(null)));
    assert_eq!(
        mend(cooked, "#1", &["--solution", "1.Rh8#", "--max-solutions", "1"]),
        (0, "solved".into(), json!("enough"))
    );
    assert_eq!(
        mend("k7/2P5/K7/8/8/8/8/8", "#1", &["--solution", "1.c8=R#"]),
        (1, "none".into(), json!(null))
    );
    assert_eq!(mend(cooked, "#1", &[]), (2, "error".into(), json!(null)));
    assert_eq!(
        mend(array, "=20", &["--solution", "1.e4", "--time-limit", "0.05"]),
        (3, "unknown".into(), json!("time"))
    );
    let args =
        ["--fen", cooked, "--stip", "#1", "--solution", "1.Rh8#", "--max-solutions", "2", "--to", "popeye"];
    assert_eq!(
        run("verify", &["--json"], run("mend", &args, "").out).column("verdict"),
        json!(["sound", "sound"])
    );
}

#[test]
fn latex_has_the_diagram_and_keeps_text_as_text() {
    let file = "BeginProblem\nAuthor Ann B. Other\nOrigin 100% \\input{x} & co_\nForsyth k7/8/1K6/8/8/8/8/7R\n\
        Stipulation h#1.5 Option SetPlay Twin Move h1 g1 EndProblem";
    let out = run("convert", &["--to", "latex"], file).out;
    let diagram = out.split("{diagram}%\n").nth(1).unwrap();
    assert_eq!(
        Vec::from_iter(diagram.lines().map(str::trim)),
        [
            r"\author{Other, Ann B.}%",
            r"\source{100\% \textbackslash{}input\{x\} \& co\_}%",
            r"\pieces{wTh1, wKb6, sKa8}%",
            r"\stipulation{h\#1.5*}%",
            r"\twins{b) \wT h1\ra g1}%",
            r"\end",
        ]
    );
    assert!(out.contains("\n\\documentclass") && out.ends_with("\\end{document}\n"));
}
