//! Long runs: signals, checkpoints, shards, full disks and full memory.
#![cfg(unix)]

#[path = "support/program.rs"]
mod program;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use program::{PROGRAM, Run, path, run, shell};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
const RICH: &str = "5b1q/p5n1/5K2/R6p/6P1/5p2/1k6/1bb3r1 b";
const CENSUS: [&str; 9] =
    ["taylor", "--series", "1-5", "--samples", "12", "--careful", "2", "--rules", "poc"];

fn problems(name: &str) -> String {
    format!("{}/problems/{name}.epd", env!("CARGO_MANIFEST_DIR"))
}

fn words(words: &[&str], more: &[&str]) -> Run {
    run(words[0], &[&words[1..], more].concat(), "")
}

fn start(words: &[&str]) -> Child {
    Command::new(PROGRAM)
        .args(words)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Kills the run at random moments, ever later, until it ends by itself.
fn survives_killing(command: &[&str]) {
    let (folder, mut rng) = (tempdir().unwrap(), fastrand::Rng::with_seed(7));
    let (checkpoint, expected) = (path(&folder, "work"), words(command, &[]));
    let command = [command, &["--checkpoint", &checkpoint]].concat();
    let mut kills = 0;
    while !fs::read_to_string(&checkpoint).is_ok_and(|text| text.contains("\"finished\":true")) {
        let mut child =
            Command::new(PROGRAM).args(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(rng.u64(..20 + 60 * kills)));
        child.kill().unwrap();
        assert_ne!(child.wait().unwrap().code(), Some(2), "a checkpoint was refused");
        kills += 1;
        // Each checkpoint on the way must do as well as the last.
        if kills == 5 && fs::copy(&checkpoint, path(&folder, "early")).is_ok() {
            let resumed = words(&command[..command.len() - 1], &[&path(&folder, "early")]);
            assert_eq!(resumed.answer(), expected.answer());
        }
    }
    assert!(kills > 1 && !expected.out.is_empty(), "{command:?} was too quick to test anything");
    assert_eq!(words(&command, &[]).answer(), expected.answer());
}

#[test]
fn a_batch_survives_killing() {
    survives_killing(&["verify", &problems("benchmark"), &problems("classics"), "--threads", "2"]);
}

#[test]
fn one_search_survives_killing() {
    survives_killing(&["solve", "--json", "--fen", RICH, "--stip", "h#5", "--threads", "2"]);
}

#[test]
fn a_forced_win_survives_killing() {
    survives_killing(&[
        "solve",
        "--fen",
        "8/8/8/3k4/p7/Pp6/1P6/R3K2R w",
        "--stip",
        "#7",
        "--variations",
        "0",
    ]);
}

#[test]
fn a_census_survives_killing() {
    survives_killing(&CENSUS);
}

#[test]
fn a_search_goes_on_from_its_checkpoint() {
    use seriatim::{Journal, Options, Problem, Solver};
    for (fen, stipulation) in [(RICH, "h#5"), ("8/8/8/3k4/p7/Pp6/1P6/R3K2R w", "#5")] {
        let solve = |journal: &Journal| {
            let mut options = Options::default();
            (options.journal, options.threads, options.max_solutions) =
                (Some(journal.clone()), 1.try_into().ok(), Some(0));
            Solver::new(options).solve(&Problem::composed(fen, stipulation).unwrap())
        };
        let (journal, resumed) = (Journal::default(), Journal::default());
        let whole = solve(&journal);
        // Without the counts of whole lengths, which are priceless, it is as if the run had been killed.
        let saved = journal.save();
        let is_kept = |row: &&str| !row.contains(&u64::MAX.to_string()) && !row.contains("sha256");
        let rows = String::from_iter(saved.split_inclusive('\n').filter(is_kept));
        resumed.load(&String::from_utf8(program::with_checksum(rows.as_bytes())).unwrap()).unwrap();
        let again = solve(&resumed);
        assert_eq!(again.count(), whole.count());
        assert!(again.nodes() < whole.nodes() / 2, "{stipulation}: {} of {}", again.nodes(), whole.nodes());
    }
}

#[test]
fn a_finished_checkpoint_keeps_its_answers_and_retries_what_ran_out_of_time() {
    let folder = tempdir().unwrap();
    let input = format!("{ARRAY} 4\n{RICH} - - stip h#5;\n");
    let flags = ["--json", "--checkpoint", &path(&folder, "work"), "--html", &path(&folder, "page")];
    let first = run("solve", &[&flags[..], &["--time-limit", "0.05"]].concat(), input.as_str());
    let second = run("solve", &flags, input.as_str());
    assert_eq!((first.status, second.status, second.column("count")[1].clone()), (3, 0, json!(13_225_321)));
    assert!(first.json()[0]["complete"] == false || first.json()[0] == second.json()[0]);
    let page = fs::read_to_string(path(&folder, "page")).unwrap();
    assert_eq!(run("solve", &flags, input.as_str()).out, second.out);
    assert_eq!(fs::read_to_string(path(&folder, "page")).unwrap(), page);
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_by_name_and_left_alone() {
    let folder = tempdir().unwrap();
    let file = path(&folder, "work.checkpoint");
    let solve =
        |flags: &[&str], input: &str| run("solve", &[&["--checkpoint", &file], flags].concat(), input);
    let input = &format!("{ARRAY} 4\n");
    assert_eq!(solve(&[], input).status, 0);
    let good = fs::read_to_string(&file).unwrap();
    let cases: [(String, &[&str], &str, &str); 8] = [
        (good.clone(), &[], &format!("{ARRAY} 3\n"), "for other problems"),
        (good.clone(), &["--rules", "scottish"], input, "for another run"),
        (good.replace("16 solutions", "17 solutions"), &[], input, "checksum is wrong"),
        (good[..good.len() / 2].into(), &[], input, "cut off"),
        (good.repeat(2), &[], input, "goes on after"),
        (good.replace("\"checkpoint\":2", "\"checkpoint\":3"), &[], input, "version 3"),
        (String::new(), &[], input, "no checkpoint"),
        (input.clone(), &[], input, "no checkpoint"),
    ];
    for (text, flags, input, cause) in cases {
        fs::write(&file, &text).unwrap();
        let run = solve(flags, input);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{cause}: {}", run.err);
        assert!(run.err.contains("work.checkpoint: ") && fs::read_to_string(&file).unwrap() == text);
    }
}

fn shards(folder: &TempDir, command: &[&str], count: usize) -> Vec<String> {
    let shard = |number| {
        let (file, run) = (
            path(folder, &format!("{number}.shard")),
            words(command, &["--shard", &format!("{number}/{count}")]),
        );
        assert_eq!(run.status, 0, "{command:?}: {}", run.err);
        fs::write(&file, run.out).unwrap();
        file
    };
    (1..=count).rev().map(shard).collect()
}

fn merge(files: &[String]) -> Run {
    run("merge", &Vec::from_iter(files.iter().map(String::as_str)), "")
}

#[test]
fn shards_merge_into_the_unsharded_answer() {
    let folder = tempdir().unwrap();
    let (mixed, forced) = (path(&folder, "mixed"), problems("forced"));
    fs::write(
        &mixed,
        [
            include_bytes!("../problems/classics.epd"),
            &b"k7/8 w 1\n8/8/8/8/8/8/8/k1K5 w - - stip h#1; id \xe9"[..],
        ]
        .concat(),
    )
    .unwrap();
    let cases: [(&[&str], usize); 12] = [
        (&["solve", &mixed, &forced], 3),
        (&["solve", "--json", &mixed], 12),
        (&["verify", &mixed], 2),
        (&["solve", "--fen", ARRAY, "--series", "5"], 1),
        (
            &[
                "solve",
                "--fen",
                ARRAY,
                "--series",
                "6",
                "--rules",
                "scottish",
                "--json",
                "--max-solutions",
                "500",
            ],
            7,
        ),
        (&["solve", "--fen", RICH, "--stip", "h#4", "--shortest", "--lines"], 3),
        (&["verify", "--fen", "8/8/8/N7/8/8/5p2/k1K5", "--stip", "ser-h#17"], 2),
        (&["solve", "--fen", ARRAY, "--stip", "h=3"], 4),
        (&["solve", "--fen", "8/8/8/3k4/p7/Pp6/1P6/R3K2R w", "--stip", "#5"], 5),
        (&["solve", "--fen", "8/1P6/8/8/2P5/7K/2P5/3k4 w", "--series", "3", "--within", "3"], 3),
        (&["solve", "--moves", "1. e4", "--player", "white", "--within", "2", "--json"], 2),
        (&CENSUS, 3),
    ];
    for (command, count) in cases {
        assert_eq!(
            merge(&shards(&folder, command, count)).answer(),
            words(command, &[]).answer(),
            "{command:?}"
        );
    }
}

#[test]
fn a_merge_leaves_the_search_to_the_shards() {
    let (folder, command) =
        (tempdir().unwrap(), ["solve", "--json", "--fen", RICH, "--stip", "h#5", "--max-solutions", "0"]);
    let (merged, whole) =
        (merge(&shards(&folder, &command, 4)).json().remove(0), words(&command, &[]).json().remove(0));
    assert_eq!(merged["count"], whole["count"]);
    assert!(merged["nodes"].as_u64().unwrap() * 20 < whole["nodes"].as_u64().unwrap(), "{merged} {whole}");
}

#[test]
fn a_missing_repeated_foreign_or_unfinished_shard_is_refused() {
    let folders = [(); 5].map(|()| tempdir().unwrap());
    let (classics, poc) = (problems("classics"), problems("poc"));
    let good = shards(&folders[0], &["solve", &classics], 3);
    let with = |file: &str| vec![good[0].clone(), good[1].clone(), file.into()];
    let (cut, damaged) = (path(&folders[4], "cut"), path(&folders[4], "damaged"));
    let late =
        words(&["solve", "--fen", ARRAY, "--stip", "h=9.5", "--time-limit", "0.05", "--shard", "1/1"], &[]);
    fs::write(&cut, &late.out).unwrap();
    fs::write(&damaged, fs::read_to_string(&good[2]).unwrap().replace("Forsberg", "Forsbarg")).unwrap();
    let cases = [
        (good[..2].to_vec(), "shard 1/3 is missing"),
        (good[..1].to_vec(), "shards 1/3, 2/3 are missing"),
        (with(&good[1]), "shard 2/3 is repeated"),
        (with(&shards(&folders[1], &["solve", &poc], 3)[2]), "the input is not the same"),
        (with(&shards(&folders[2], &["solve", &classics, "--first"], 3)[2]), "for another run"),
        (with(&shards(&folders[3], &["solve", &classics], 2)[1]), "one of 2 shards, not of 3"),
        (with(&classics), "no checkpoint or shard"),
        (with(&damaged), "checksum is wrong"),
        (vec![cut], "was cut short"),
    ];
    assert_eq!(late.status, 3);
    for (files, cause) in cases {
        let run = merge(&files);
        assert!(run.status == 2 && run.out.is_empty() && run.err.contains(cause), "{cause}: {}", run.err);
    }
    for shard in ["0/3", "4/3", "1/0", "3", "1/2000"] {
        assert!(words(&["solve", "--example", "--shard", shard], &[]).err.contains("give I/N"));
    }
}

#[test]
fn a_signal_gives_what_was_found_marked_incomplete() {
    for signal in ["-INT", "-TERM"] {
        let mut child = start(&["solve", "--json", "--rules", "scottish"]);
        let (mut input, mut output) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        // The first answer shows that the program is listening.
        writeln!(input, "{ARRAY} 4").unwrap();
        assert!(output.next().unwrap().unwrap().contains("\"complete\":true"));
        writeln!(input, "{ARRAY} 61").unwrap();
        std::thread::sleep(Duration::from_secs(2));
        assert!(
            Command::new("bash")
                .args(["-c", &format!("kill {signal} {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let report: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        assert_eq!((&report["complete"], &report["stopped_by"]), (&json!(false), &json!("signal")));
        assert_eq!(report["solutions"].as_array().unwrap().len(), 100);
        let ended = Run::of(child.wait_with_output().unwrap());
        assert_eq!(
            (ended.status, ended.err.as_str()),
            (3, "seriatim: interrupted: the answer is incomplete\n")
        );
    }
}

/// A limit on the size of files stands in for the end of the disk.
#[test]
fn a_full_disk_leaves_the_output_and_the_checkpoint_whole() {
    let folder = tempdir().unwrap();
    fs::write(path(&folder, "in"), format!("{ARRAY} 4\n").repeat(40)).unwrap();
    let full = |command: &str| {
        shell(folder.path(), &format!("trap '' XFSZ; ulimit -f 8; seriatim solve in --json {command}"))
    };
    let run = full("> out");
    let out = fs::read_to_string(path(&folder, "out")).unwrap();
    assert!(run.status == 2 && run.err.contains("cannot write the output: File too large"), "{}", run.err);
    assert!(out.ends_with('\n') && Run { out, ..run }.json().len() > 5);

    let run = full("--checkpoint work");
    assert!(run.status == 2 && run.err.contains("work: File too large"), "{}", run.err);
    let resumed = shell(folder.path(), "seriatim solve in --json --checkpoint work");
    assert_eq!((resumed.status, resumed.column("count")), (0, json!(vec![16; 40])));

    fs::write(path(&folder, "page"), "earlier").unwrap();
    assert!(full("--html page").err.contains("page: File too large"));
    assert_eq!(fs::read_to_string(path(&folder, "page")).unwrap(), "earlier");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    assert!(shell(folder.path(), "seriatim solve in --html ./in").err.contains("names a file of the input"));
}

#[test]
fn solutions_that_outgrow_the_memory_end_incomplete() {
    let flags = [
        "--fen",
        RICH,
        "--stip",
        "h#5",
        "--json",
        "--max-solutions",
        "all",
        "--memory",
        "12M",
        "--threads",
        "1",
    ];
    let mut child = start(&[&["solve"], &flags[..]].concat());
    let mut line = Vec::new();
    BufReader::new(child.stdout.take().unwrap()).read_until(b'\n', &mut line).unwrap();
    let (tail, ended) =
        (String::from_utf8_lossy(&line[line.len() - 120..]), Run::of(child.wait_with_output().unwrap()));
    assert!(tail.contains(r#""complete":false,"stopped_by":"memory","exact":true"#), "{tail}");
    assert!(ended.status == 3 && ended.err.contains("the solutions outgrow --memory"), "{}", ended.err);
}

#[test]
fn every_search_that_was_cut_short_keeps_its_facts() {
    let folder = tempdir().unwrap();
    let input = format!("{ARRAY} - - stip h=9.5;\n{ARRAY} 4\n{ARRAY} - - stip h=8.5;\n{ARRAY} 3\n");
    run("solve", &["--checkpoint", &path(&folder, "work"), "--time-limit", "0.3", "--threads", "1"], input);
    let kept = fs::read_to_string(path(&folder, "work")).unwrap();
    assert!(
        ["h=9.5", "h=8.5"].iter().all(|it| kept.contains(&format!("{{\"search\":\"{it}"))),
        "{kept:.300}"
    );
}

#[test]
fn more_time_takes_up_what_ran_out_of_it_even_in_an_unfinished_run() {
    let folder = tempdir().unwrap();
    let flags = [
        "--json",
        "--fen",
        "4k3/5N2/8/Q3K1p1/p7/8/7P/8",
        "--stip",
        "#3",
        "--checkpoint",
        &path(&folder, "work"),
    ];
    assert_ne!(
        run("verify", &[&flags[..], &["--time-limit", "0.00001"]].concat(), "").column("review")[0]["spare"]
            [1]["idle"],
        true
    );
    // As if it had been killed just after its last answer.
    let text =
        fs::read_to_string(path(&folder, "work")).unwrap().replace("\"finished\":true", "\"finished\":false");
    fs::write(
        path(&folder, "work"),
        program::with_checksum(&text.as_bytes()[..text.rfind("{\"sha256").unwrap()]),
    )
    .unwrap();
    assert_eq!(run("verify", &flags, "").answer(), run("verify", &flags[..5], "").answer());
}
