//! Every parser, on seeded mutations of good input: no panic, and no hang.
//!
//! `CASES` sets how many inputs each gets, and `SEED` the first seed.

#[path = "support/program.rs"]
mod program;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fastrand::Rng;
use seriatim::{Fields, Format, InputError, OpeningStudy, Options, Problem, Solver};

const ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";

const SCRAPS: &str = "0|1|8|9|-1|255|256|1000|65535|65536|4294967296|18446744073709551616|1e99|0.5|.5|#|=|/|\"|'|\\|;|,|\
    :| |\t|\n|\r|\r\n|\0|\u{feff}|\u{a0}|é|ß|İ|–|—|“|”|‘|…|♘|\u{10ffff}|{|}|[|]|(|)|null|true|---|...|- |&a |*a|!!|<<|\
    a1|h8|e3|K|p|w|b|O-O|e.p.|=Q|--|b)|1...|poc|losing|english|fibonacci|switch=|h#|ser-|twin|zero|next|end";

/// A case that takes so long is a hang.
const PATIENCE: Duration = Duration::from_secs(60);

fn mutate(rng: &mut Rng, seeds: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut bytes = seeds[rng.usize(..seeds.len())].as_ref().to_vec();
    let scraps = Vec::from_iter(SCRAPS.split('|'));
    // A span is a few bytes, or more often whole words.
    let span = |rng: &mut Rng, bytes: &[u8]| {
        let mut start = rng.usize(..=bytes.len());
        let mut end = (start + rng.usize(..1 << rng.clone().u8(..6))).min(bytes.len());
        if rng.bool() {
            start -= bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            end += bytes[end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        }
        start..end
    };
    for _ in 0..=rng.usize(..1 << rng.clone().u8(..4)) {
        let (place, other) = (span(rng, &bytes), seeds[rng.usize(..seeds.len())].as_ref());
        let piece = match rng.u8(..16) {
            0 => vec![rng.u8(..)],
            1 if place.len() < 100 => bytes[place.clone()].repeat(rng.usize(..300)),
            2 => bytes[place.clone()].to_ascii_uppercase(),
            3..=4 => Vec::new(),
            5..=6 => vec![rng.alphanumeric() as u8],
            7..=10 => scraps[rng.usize(..scraps.len())].into(),
            _ => other[span(rng, other)].into(),
        };
        let end = if rng.u8(..3) == 0 { place.start } else { place.end };
        bytes.splice(place.start..end, piece);
    }
    bytes
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

/// `read` says whether the input was good. Some must be and some not, or the mutations test little.
fn fuzz(cases: u64, seeds: &[impl AsRef<[u8]> + Sync], read: impl Fn(&[u8]) -> bool + Sync) {
    assert!(seeds.iter().all(|seed| read(seed.as_ref())), "a seed is bad");
    let (first, cases) = (setting("SEED").unwrap_or(0), setting("CASES").unwrap_or(cases));
    let (now, (running, ended)) = (&AtomicU64::new(first), std::sync::mpsc::channel::<()>());
    let input = |seed| mutate(&mut Rng::with_seed(seed), seeds);
    let good = std::thread::scope(|scope| {
        let _running = running;
        scope.spawn(move || {
            let mut before = None;
            while ended.recv_timeout(PATIENCE) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                let seed = now.load(Relaxed);
                eprintln!("at seed {seed}");
                if before.replace(seed) == Some(seed) {
                    eprintln!("it hangs on: {}", input(seed).escape_ascii());
                    std::process::exit(1);
                }
            }
        });
        let is_good = |&seed: &u64| {
            now.store(seed, Relaxed);
            let bytes = input(seed);
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&bytes)))
                .unwrap_or_else(|_| panic!("seed {seed} panics on: {}", bytes.escape_ascii()))
        };
        (first..first + cases).filter(is_good).count() as u64
    });
    assert!(good > 0 && good < cases, "{good} of {cases} were good");
}

fn is_well_placed(error: &InputError) -> bool {
    assert!(error.excerpt().is_none_or(|(line, place)| line.get(place).is_some()), "{error:?}");
    false
}

/// Whatever is read can be drawn and converted, and what is written can be read again.
fn problems(bytes: &[u8]) -> bool {
    let read = Vec::from_iter(seriatim::read_problems(bytes, Fields::default()));
    let shown = |problem: &Problem| !(problem.to_string() + &problem.svg()).is_empty();
    let is_good =
        read.iter().filter(|read| read.as_ref().map_or_else(is_well_placed, shown)).count() == read.len();
    let format =
        [Format::Epd, Format::JsonLines, Format::Csv, Format::Popeye, Format::Olive][bytes.len() % 5];
    for written in
        seriatim::read_entries(bytes, Fields::default()).flatten().flat_map(|entry| entry.write(format, 1))
    {
        let [opening, _, closing] = format.frame();
        let file = opening + &written.text + &closing;
        let again = Vec::from_iter(seriatim::read_problems(file.as_bytes(), Fields::default()));
        // A `composition` may hold a twin that cannot be made, and so has no line.
        let is_sound = again.iter().all(Result::is_ok)
            || bytes.windows(11).any(|word| word.eq_ignore_ascii_case(b"composition"));
        assert!(!is_good || again.iter().any(Result::is_ok) && is_sound, "{file}\n{again:?}");
    }
    is_good
}

#[test]
fn epd() {
    let seeds = [
        include_str!("../problems/example.epd"),
        "A title\nr3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 1 id \"a \\\"b\\\"\"; hm 3; c0 \"x\"; source Z;\n",
        "k7/8/1K6/8/8/8/8/7R w 3 rules italian,english; within 3; player white;\nk7/8/1K6/8/8/8/8/7R w - - 0 8 rules switch=4+7;",
        "k7/8/1K6/8/8/8/8/7R w - - series 3; moves \"Th2 Th3\"; language german;",
        "k7/8/1K6/8/8/8/8/7R w - - id \"1a\"; stip #1; composition \"Pieces White Kb6 Rh1 Black Ka8 Stipulation #1 Twin Move h1 g1\";\n\
         k7/8/1K6/8/8/8/8/6R1 w - - id \"1b\"; stip #1;",
    ];
    fuzz(3000, &seeds, problems);
}

#[test]
fn latex() {
    let seeds = [
        "\\begin{diagram}\\author{M\\\"uller, \\script{Ж}{Zh}}% x\n\\pieces[2+1]{wKb6, wTh1, sKa8}\\stip{h\\#1\\newline 2.1\\dots}\n\
         \\twins{b) \\wT h1\\ra g1; +c) --wTg1, +sBh2h3; d) wKb6 tauschen mit h1}\\sol{1.T\\x h8}\\end{diagram}",
        "\\begin{diagram}[8x8]\\pieces{wKb6, wDh2, sBa2b2, sKa8}\\stip{\\#1 duplex}\\cond{SetPlay}\\rem{x}\\end{diagram}",
    ];
    fuzz(3000, &seeds, problems);
}

#[test]
fn json() {
    let seeds = [
        r#"{"fen": "k7/8/1K6/8/8/8/8/7R", "stip": "h#1 duplex", "twins": ["b) -wRh1, +wQh2", "Kb6 → c7"], "options": "SetPlay"}"#,
        "[{\n\"algebraic\": {\"white\": [\"Kb6\", \"Rh1\"], \"black\": [\"Ka8\"]}, \"stipulation\": \"#1\"}]",
        r#"{"id": 1, "fen": "k7/8/1K6/8/8/8/8/7R", "stip": "ser-s=4", "solutions": 2, "x": [{"a": null}], "author": "é"}"#,
        r#"{"moves": "1. e4 2. e5 d5", "rules": "scottish", "within": 2, "player": "b"}"#,
        r#"{"start": "k7/8/1K6/8/8/8/8/7R w 5", "moves": "Rh2", "Rules": "take-all", "solution": "1.Rh8#"}"#,
    ];
    fuzz(3000, &seeds, problems);
}

#[test]
fn csv() {
    let seeds = [
        "id,FEN,note,author\n7,\"k7/8/1K6/8/8/8/8/7R w 1\",\"a, \"\"b\"\"\",'=x\n,,,\n",
        "Set\nstip;fen;rules;solution\n'=2;k7/8/1K6/8/8/8/8/7R;;1.Rh2\\n\nser-#3;k7/8/1K6/8/8/8/8/7R;english;\n",
        "fen\tseries\tid\nk7/8/1K6/8/8/8/8/7R\t2\t\n",
    ];
    fuzz(3000, &seeds, problems);
}

#[test]
fn popeye() {
    let seeds = [
        "BeginProblem\nAuthor A\nOrigin B\nRemark seriatim solutions: 2.1\nPieces white Kg4 Rb4 Sd3 black Ka3 Qa6\nStip h#2\n\
         Option SetPlay MaxSolutions 3 NoCastling a1 EnPassant e3\nTwin move a6 h7 exchange b4 d3\nTwin continued rotate 90\n\
         Twin mirror a1<-->h1 shift a1 a2 PolishType\nTwin remove a6 add black Pb7c7 substitute R B stip hs=1.5\n\
         NextProblem Forsyth k7/8/1K6/8/8/8/8/7R stip #2 opt var try set defence 2 duplex\nEndProblem",
        "anfang steine weiss kb6 th1 schwarz ka8 ford ser-#2 bed scottish null versetze h1 g1 weit partieanfang ford h#1.5 opt weissb ende",
        "DebutProbleme\nTitre T\nPieces Blanc Ra1 Th4 Noir Ra3 Pa2b3 Enonce s#1 Option Apparent Variantes FinProbleme",
    ];
    let mut options = Options::default();
    (options.threads, options.memory) = (Some(1.try_into().unwrap()), 16 << 20);
    // The layout is all written, and the searches end at their first look at the clock.
    options.time_limit = Some(Duration::ZERO);
    let solver = Solver::new(options);
    fuzz(1000, &seeds, |bytes| {
        let mut out = Vec::new();
        seriatim::solve_as_popeye(&solver, None, bytes, &mut out, |error| _ = is_well_placed(error)).unwrap();
        assert!(out.is_ascii());
        problems(bytes)
    });
}

#[test]
fn olive() {
    let seeds = [
        "---\nalgebraic:\n  white: [Kg4, Rb4, Sd3]\n  black:\n  - Ka3\n  - Qa6\nauthors: [!!python/unicode 'A, B']\n\
         source: {name: X, issue: '5', date: {year: 1935, month: 2}}\naward: {distinction: Prize, tourney: {name: T}}\n\
         stipulation: h#2\nintended-solutions: 2.1.1.1\noptions: [SetPlay, Defence 1]\ncomments: [a]\nkeywords: &k [b]\nglyphs: *k\n\
         twins:\n  a: Move a6 h7\n  b: Continued Add black Pb7\nsolution: |\n  a) 1.Qf6\n  b) 1.Qf5\n",
        "algebraic: {white: [Ka1, Qb1], black: [Ka8]}\nstipulation: 'ser-#2'\noptions: [english]\n---\n\
         algebraic: {white: [Ka1], black: [Ka8]}\nstipulation: \"=3\"\nsource: S\ndate: 1999\n",
    ];
    fuzz(2000, &seeds, problems);
}

#[test]
fn scores() {
    let seeds = [
        "A game\n1. d4 2. c5 cxd4 3. e4 Bd3 Ke2 {a (note)} (3. e3) 4. dxe3 e.p. Qc7 Qf4 Qxf2# 0-1\n\n1. e4 2. d5 Sc6\n",
        "[Event \"E\"]\n[White \"W\"]\n[Rules \"poc\"]\n1. f3 2. e5 g4 ; x\n[FEN \"4k3/1P6/8/8/8/8/8/R3K2R w KQ\"]\n[Series \"3\"]\nO-O Ra1-a2 b8(Q)+",
        "[Variant \"forced-captures-a\"]\n1. -- -- 2. 0000 *\n[Variant \"losing\"]\n1) e2e3 2) ♟b5 N f6 3: B:b5",
    ];
    fuzz(2000, &seeds, |bytes| {
        problems(bytes);
        let is_legal = |score: seriatim::Score| score.illegal.as_ref().is_none_or(is_well_placed);
        seriatim::read_scores(bytes, Fields::default())
            .all(|read| read.map_or_else(|it| is_well_placed(&it), is_legal))
    });
}

#[test]
fn intended_solutions() {
    let seeds = [
        "1.Rh2-h7 Ka8-b8 {c} 2.Rh7-h8 #",
        "1...Kb8 2.Rh8#[A]\n1.Rh7? (2.Ra7#)\n1.Th8! a) 1.Kb8 Rh8#",
        "Rh3 Rh8#",
    ];
    let mut options = Options::default();
    (options.threads, options.memory, options.review) = (Some(1.try_into().unwrap()), 16 << 20, true);
    let solver = Solver::new(options);
    let questions =
        [("w", "#1"), ("b", "h#1"), ("w", "h#1.5"), ("w", "ser-#2"), ("w", "hs#1"), ("w", "ser-s=1")];
    let review = |bytes: &[u8], (side, stip): (&str, &str)| {
        let mut fields = Fields::default();
        (fields.fen, fields.stip) = (Some(format!("k7/8/1K6/8/8/8/7R/8 {side}")), Some(stip.into()));
        fields.solution = Some(String::from_utf8_lossy(bytes).into());
        let report = solver.solve(&Problem::from_fields(fields).unwrap());
        report.review().unwrap().lines.iter().any(|line| line.kind == seriatim::review::Kind::Intended)
    };
    fuzz(500, &seeds, |bytes| questions.iter().filter(|&&question| review(bytes, question)).count() > 0);
}

#[test]
fn proofs() {
    let proof = |fen, stip| {
        let (solver, mut out) = (Solver::new(Options::default()), Vec::new());
        solver.write_proof(&solver.solve(&Problem::composed(fen, stip).unwrap()), &mut out).unwrap();
        out
    };
    let seeds = [proof("kbK5/pp6/1P6/8/8/8/8/R7 w", "#2"), proof("8/8/8/8/7R/kp6/p7/K7 w", "s#1")];
    fuzz(3000, &seeds, |bytes| {
        let solver = seriatim::Solver::new(Default::default());
        let is_confirmed = |check: seriatim::Check| matches!(check.finding, seriatim::Finding::Confirmed(_));
        seriatim::Check::each(&solver, bytes).all(|check| check.is_ok_and(is_confirmed))
    });
}

#[test]
fn checkpoints_of_openings() {
    let mut fields = Fields::default();
    (fields.moves, fields.rules, fields.within) = (Some("".into()), Some("poc".into()), "2".parse().ok());
    let book = OpeningStudy::new(&Problem::from_fields(fields).unwrap(), false).unwrap();
    let seed = include_str!("stored/openings-2.jsonl");
    let rows = &seed.as_bytes()[..seed.rfind("{\"sha256").unwrap()];
    let opens = |bytes: &[u8]| book.clone().resume(bytes).is_ok_and(|book| book.openings().count() > 0);
    fuzz(3000, &[rows, include_bytes!("stored/openings-1.json")], |bytes| {
        opens(bytes) | opens(&program::with_checksum(bytes))
    });
}

/// The checksum is put right after each mutation, so that the lines before it are acted on.
#[test]
fn shards() {
    let shard = |command, args: &[&str]| {
        let out = program::run(command, &[args, &["--shard", "1/1"]].concat(), "").out;
        out[..out.rfind("{\"sha256\"").unwrap()].to_string()
    };
    let seeds = [
        shard("verify", &["--example"]),
        shard("solve", &["--fen", "k7/8/2K5/8/8/8/8/7R w", "--stip", "#3"]),
        shard("solve", &["--fen", ARRAY, "--series", "4", "--rules", "poc"]),
        shard(
            "taylor",
            &["--series", "1", "--rules", "poc", "--exact", "0", "--samples", "2", "--careful", "1"],
        ),
    ];
    fuzz(100, &seeds, |bytes| {
        // Other words would ask for other work, of any length.
        let head = |bytes: &[u8]| bytes.split(|&byte| byte == b'\n').next().map(<[u8]>::to_vec);
        let asks_the_same = seeds.iter().any(|seed| head(seed.as_bytes()) == head(bytes));
        let file = if asks_the_same { program::with_checksum(bytes) } else { bytes.into() };
        let mut merge = assert_cmd::Command::new(program::PROGRAM);
        let status = merge.args(["merge", "-"]).write_stdin(file).output().unwrap().status;
        assert!(status.code().is_some_and(|code| code <= 3), "{status}");
        status.success()
    });
}
