//! Saved work: every version of it opens, and only this search's counts are trusted.
//!
//! Each file of `tests/stored` was written by the release that brought in its version, and never changes.

#[path = "support/program.rs"]
mod program;

use std::fs;

use program::{Run, path, run, with_checksum};
use serde_json::{Value, json};
use seriatim::{Journal, Options, Problem, Solver};
use tempfile::tempdir;

const ARRAY: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w";
const CENSUS: [&str; 11] =
    ["--json", "--series", "1-3", "--rules", "poc", "--exact", "2", "--samples", "3", "--careful", "1"];

fn stored(name: &str) -> String {
    format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Runs a command on a checkpoint that holds these bytes, and gives what it holds afterwards too.
fn resume(command: &str, flags: &[&str], input: &str, checkpoint: Option<&[u8]>) -> (Run, String) {
    let folder = tempdir().unwrap();
    let file = path(&folder, "work");
    checkpoint.inspect(|bytes| fs::write(&file, bytes).unwrap());
    let run = run(command, &[flags, &["--checkpoint", &file]].concat(), input);
    (run, String::from_utf8_lossy(&fs::read(file).unwrap()).into())
}

/// The file with its rows changed and its checksum put right, as if this version of the search had made it or a later.
fn forged(file: &str, is_later: bool, change: impl Fn(&mut Value)) -> Vec<u8> {
    let mut rows = Vec::from_iter(file.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    rows.pop();
    rows[0]["search_version"] = (rows[0]["search_version"].as_u64().unwrap() + u64::from(is_later)).into();
    rows[1..].iter_mut().for_each(change);
    with_checksum(String::from_iter(rows.iter().map(|row| format!("{row}\n"))).as_bytes())
}

fn raise_counts(row: &mut Value) {
    if row["count"].as_str().is_some_and(|count| count != "0") {
        row["count"] = "1000000".into();
    }
}

#[test]
fn every_version_keeps_opening() {
    let (census, batch) = (run("taylor", &CENSUS, ""), format!("{ARRAY} 4\n{ARRAY} 5\n"));
    for (version, shard, openings) in
        [(1, "shard", "openings-1.json"), (2, "version-2-shard", "openings-2.jsonl")]
    {
        let read = |name: &str| fs::read(stored(name)).unwrap();
        let (resumed, _) =
            resume("solve", &["--json"], &batch, Some(&read(&format!("checkpoint-{version}.jsonl"))));
        assert_eq!((resumed.status, resumed.column("count")), (0, json!([16, 1516])), "{}", resumed.err);

        let [first, second] = [1, 2].map(|number| stored(&format!("{shard}-{number}-of-2.jsonl")));
        let merged = run("merge", &[&first, &second], "");
        assert_eq!((merged.status, merged.column("count")), (0, json!([1516])), "{}", merged.err);

        let (resumed, _) = resume("taylor", &CENSUS, "", Some(&read(&format!("census-{version}.jsonl"))));
        assert_eq!((resumed.status, &resumed.out), (0, &census.out), "{}", resumed.err);

        // It was made with `--within 3`, and none of that is lost.
        let flags = ["--json", "--rules", "poc", "--within", "1"];
        let (resumed, _) = resume("openings", &flags, "", Some(&read(openings)));
        assert_eq!(resumed.column("no_black_win"), json!(vec![3; 20]), "{}", resumed.err);
    }
    let checked = run("check", &["--json", &stored("proof-1.jsonl")], "");
    assert_eq!((checked.status, checked.column("depth")), (0, json!([3, 3])), "{}", checked.err);
}

#[test]
fn a_shard_of_another_search_is_not_trusted() {
    let shard = run("solve", &["--json", "--max-solutions", "0", "--shard", "1/1"], format!("{ARRAY} 5")).out;
    let merge = |is_later| run("merge", &["-"], forged(&shard, is_later, raise_counts));
    assert_ne!(merge(false).column("count"), json!([1516]), "the forgery tests nothing");
    let merged = merge(true);
    assert_eq!((merged.status, merged.column("count")), (0, json!([1516])));
    assert!(merged.err.contains("another version of the search"), "{}", merged.err);
}

#[test]
fn nor_are_its_answers_its_census_or_its_openings() {
    let answer = |row: &mut Value| {
        if let Some(out) = row["out"].as_str() {
            row["out"] = out.replace("\"count\":16", "\"count\":17").into();
        }
    };
    let tally = |row: &mut Value| {
        if row["stage"].as_str().is_some_and(|stage| stage.contains("every position")) {
            row["result"][0] = 7.into();
        }
    };
    let standing = |row: &mut Value| row["winner"] = "black".into();
    let cases = [
        ("solve", &["--json", "--fen", ARRAY, "--series", "4"][..], answer as fn(&mut Value)),
        ("taylor", &CENSUS, tally),
        ("openings", &["--json", "--within", "2"], standing),
    ];
    for (command, flags, change) in cases {
        let (whole, file) = resume(command, flags, "", None);
        let again = |is_later| resume(command, flags, "", Some(&forged(&file, is_later, change))).0;
        assert_ne!(again(false).answer().1, whole.answer().1, "{command}: the forgery tests nothing");
        assert_eq!(again(true).answer().1, whole.answer().1, "{command}");
    }
}

#[test]
fn a_journal_checks_what_it_loads() {
    let count = |journal: &Journal| {
        let mut options = Options::default();
        (options.journal, options.max_solutions) = (Some(journal.clone()), Some(0));
        Solver::new(options).solve(&Problem::series(ARRAY, "italian", 5).unwrap()).count().to_u64().unwrap()
    };
    let journal = Journal::default();
    assert_eq!(count(&journal), 1516);
    let saved = journal.save();
    for is_later in [false, true] {
        let text = String::from_utf8(forged(&saved, is_later, raise_counts)).unwrap();
        let loaded = Journal::default();
        loaded.load(&text).unwrap();
        assert_eq!(count(&loaded) == 1516, is_later);
    }
    for (damaged, cause) in
        [(&saved.replace("1516", "1517")[..], "checksum"), (&saved[..saved.len() - 80], "cut off")]
    {
        assert!(Journal::default().load(damaged).unwrap_err().to_string().contains(cause), "{cause}");
    }
    // The first release saved just the lines that its shards hold after their input.
    let (first, shard) = (Journal::default(), fs::read_to_string(stored("shard-1-of-2.jsonl")).unwrap());
    first.load(&shard[shard.find("{\"search\"").unwrap()..shard.find("{\"sha256\"").unwrap()]).unwrap();
    assert_eq!(count(&first), 1516);
}

#[test]
fn a_shard_survives_powershell() {
    let input = format!("{ARRAY} - - series 4; author Pál;\n{ARRAY} - - series 3; id \"♞ 😀\";\n");
    let shard = run("solve", &["--shard", "1/1", "--rules", "italian\u{a0}"], input.as_str()).out;
    assert!(shard.is_ascii() && shard.contains("sha256"));
    let text = format!("\u{feff}{}", shard.replace('\n', "\r\n"));
    let whole = run("solve", &["--rules", "italian\u{a0}"], input);
    for bytes in [Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)), text.into_bytes()] {
        assert_eq!(run("merge", &["-"], bytes).answer(), whole.answer());
    }
}

#[test]
fn a_resumed_run_searches_fewer_nodes() {
    let questions: [&[&str]; 2] =
        [&["--fen", ARRAY, "--series", "5"], &["--fen", "8/8/8/3k4/p7/Pp6/1P6/R3K2R w", "--stip", "#5"]];
    for question in questions {
        let flags = [question, &["--json", "--threads", "1", "--max-solutions", "0"]].concat();
        let (whole, file) = resume("solve", &flags, "", None);
        // Without its answer, it is as if the run had been killed just before it printed that.
        let is_kept =
            |row: &&str| !["\"out\":", "\"problem\":", "\"sha256\":"].iter().any(|it| row.contains(it));
        let rows = String::from_iter(file.split_inclusive('\n').filter(is_kept));
        let (again, _) = resume("solve", &flags, "", Some(&with_checksum(rows.as_bytes())));
        let [before, after] = [&whole, &again].map(|run| run.json()[0]["nodes"].as_u64().unwrap());
        assert_eq!(again.answer(), whole.answer());
        assert!(after < before / 2, "{question:?}: {after} of {before}");
    }
}
