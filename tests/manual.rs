//! Every command that the README and the manual show is run. It must give the output shown under it, and the exit
//! status 0, or N if it ends in a comment that says `exits N`.
#![cfg(unix)]

#[path = "support/program.rs"]
mod program;

use std::fs;
use std::path::{Path, PathBuf};

use program::{run, shell};
use rayon::prelude::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A command that only starts a long run is interrupted after a while, which shows that it is accepted. GNU parallel
/// and Slurm are used if they are there, and otherwise these stand in for them.
const PRELUDE: &str = r#"
seriatim() {
    [[ $1 == board ]] && local PATIENCE=1 && [[ $* != *--no-open* ]] && set -- "$@" --no-open
    timeout --preserve-status "$PATIENCE" "$(type -P seriatim)" "$@"
}
type -P parallel > /dev/null || parallel() { while read -r n; do bash -c "${1//\{\}/$n}" || return; done; }
sbatch() {
    for word; do [[ $word == --array=1-* ]] && last=${word#*1-}; done
    for n in $(seq "$last"); do SLURM_ARRAY_TASK_ID=$n bash -c "$word" || return; done
}
"#;

struct Shown {
    command: String,
    output: Vec<String>,
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|file| file.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([Path::new(ROOT).join("README.md")])
        .collect()
}

/// The lines of `sh` blocks, those after `$ ` in `console` blocks, and whole commands within the text.
fn commands(page: &str) -> Vec<Shown> {
    let mut shown = Vec::<Shown>::new();
    let new = |command: &str| Shown { command: command.into(), output: Vec::new() };
    for (place, piece) in page.replace("\\\n", "").split("```").enumerate() {
        let (kind, block) = piece.split_once('\n').filter(|_| place % 2 == 1).unwrap_or(("prose", piece));
        match kind {
            "sh" => shown.extend(block.lines().map(new)),
            "console" => block.lines().for_each(|row| match row.strip_prefix("$ ") {
                Some(command) => shown.push(new(command)),
                None => shown.last_mut().unwrap().output.push(row.into()),
            }),
            "prose" => {
                let spans = block.split('`').skip(1).step_by(2);
                shown.extend(
                    spans.filter(|span| span.starts_with("seriatim ") && span.contains(" -")).map(new),
                );
            }
            _ => assert!(
                !block.contains("seriatim ") || kind == "rust",
                "a command is in a block of `{kind}`: {block}"
            ),
        }
    }
    shown
}

/// Cargo cannot be run from within its own tests, so its commands are only held to the files that they name.
fn check_cargo(command: &str) {
    let words = Vec::from_iter(command.split_whitespace());
    for pair in words.windows(2) {
        let folder =
            [("--test", "tests"), ("--bench", "benches")].into_iter().find(|(flag, _)| *flag == pair[0]);
        let path = folder.map(|(_, folder)| Path::new(ROOT).join(folder).join(pair[1]));
        assert!(path.is_none_or(|path| path.is_dir() || path.with_extension("rs").is_file()), "{command}");
    }
}

/// Runs a command, and says how it differs from what its page shows.
fn fault(folder: &Path, Shown { command, output }: &Shown) -> Option<String> {
    if command.split_whitespace().any(|word| word == "cargo") {
        check_cargo(command);
        return None;
    }
    let is_interrupted = command.ends_with("minutes");
    let stated = command.rsplit_once("# exits ").map(|(_, rest)| rest[..1].parse().unwrap());
    let (patience, status) = if is_interrupted { (1, 3) } else { (600, stated.unwrap_or(0)) };
    let run = shell(folder, &format!("PATIENCE={patience}\n{PRELUDE}\n{{ {command}\n}} 2>&1"));
    if run.status != status {
        return Some(format!("`{command}` exits with {}, not {status}:\n{}", run.status, run.out));
    }
    let mut rest = run.out.as_str();
    for row in output.iter().filter(|row| row.trim() != "...") {
        let timeless =
            row.rsplit_once(" (").filter(|_| row.ends_with(" s)")).map_or(&row[..], |(row, _)| row);
        match rest.split_once(timeless.trim_end_matches("...")) {
            Some((_, after)) => rest = after,
            None => return Some(format!("`{command}` lacks `{row}`:\n{}", run.out)),
        }
    }
    None
}

#[test]
fn every_command_of_the_manual_runs() {
    let of_page = |page: PathBuf| {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(shell(folder.path(), &format!("cp -r '{ROOT}/docs' '{ROOT}/problems' .")).status, 0);
        let shown = commands(&fs::read_to_string(&page).unwrap());
        let fault = |shown| fault(folder.path(), shown).map(|why| format!("{}: {why}", page.display()));
        Vec::from_iter(shown.iter().map(fault))
    };
    let ran: Vec<_> = pages().into_par_iter().flat_map_iter(of_page).collect();
    assert!(ran.len() > 50);
    let faults = Vec::from_iter(ran.into_iter().flatten());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_command_that_differs_from_its_page_is_found_out() {
    let faults = |block: &str| {
        let shown = commands(&format!("```console\n$ seriatim solve --fen k7/8/1K6/8/8/8/8/7R {block}\n```"));
        shown.iter().filter_map(|shown| fault(Path::new(ROOT), shown)).count()
    };
    assert_eq!(["--stip '#1'\n  1.Rh8#", "--stip 'x1'  # exits 1"].map(faults), [0; 2]);
    assert_eq!(["--stip '#1'\n  1.Rh7#", "--stip 'x1'", "--stip '#1'  # exits 1"].map(faults), [1; 3]);
}

#[test]
fn the_readmes_picture_is_what_draw_draws() {
    let drawn = run("draw", &["--example", "--id", "helpmate", "--solution", "1"], "").out;
    assert_eq!(drawn, fs::read_to_string(format!("{ROOT}/docs/helpmate.svg")).unwrap());
}

#[test]
fn every_command_has_an_example_a_man_page_and_completions() {
    let (help, folder) = (run("--help", &[], "").out, tempfile::tempdir().unwrap());
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().map_while(|row| row.split_whitespace().next());
    let listed = Vec::from_iter(listed.filter(|&command| command != "help"));
    assert!(listed.len() > 10 && run("man", &["--dir", &program::path(&folder, "man")], "").status == 0);
    let scripts = ["bash", "zsh", "fish"].map(|shell| run("completions", &[shell], "").out);
    for command in listed {
        assert!(run(command, &["--help"], "").out.contains(&format!("\n  seriatim {command} ")), "{command}");
        assert!(
            fs::read_to_string(folder.path().join(format!("man/seriatim-{command}.1")))
                .unwrap()
                .contains(".TH")
        );
        assert!(scripts.iter().all(|script| script.contains(command) && script.contains("first-cook")));
    }
}

#[test]
fn no_color_is_honoured() {
    let has_colour =
        |settings| shell(Path::new(ROOT), &format!("{settings} seriatim --help")).out.contains('\x1b');
    assert!(has_colour("NO_COLOR= CLICOLOR_FORCE=1") && !has_colour("NO_COLOR=1 CLICOLOR_FORCE=1"));
}
