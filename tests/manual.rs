//! Every command that the README and the manual show is run, and gives the output shown under it.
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

#[test]
fn every_command_of_the_manual_runs() {
    let ran = pages().into_par_iter().map(|page| {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(shell(folder.path(), &format!("cp -r '{ROOT}/docs' '{ROOT}/problems' .")).status, 0);
        let shown = commands(&fs::read_to_string(&page).unwrap());
        for Shown { command, output } in &shown {
            if command.split_whitespace().any(|word| word == "cargo") {
                check_cargo(command);
                continue;
            }
            let patience = if command.ends_with("minutes") { 1 } else { 600 };
            let run = shell(folder.path(), &format!("PATIENCE={patience}\n{PRELUDE}\n{{ {command}\n}} 2>&1"));
            let is_refusal = output.iter().any(|row| row.starts_with("seriatim: "));
            assert!(matches!(run.status, 0 | 1 | 3) || is_refusal, "{page:?}: {command}: {}", run.out);
            let mut rest = run.out.as_str();
            for row in output.iter().filter(|row| row.trim() != "...") {
                let row = row
                    .rsplit_once(" (")
                    .filter(|_| row.ends_with(" s)"))
                    .map_or(row.as_str(), |(row, _)| row);
                let row = row.trim_end_matches("...");
                rest =
                    rest.split_once(row).unwrap_or_else(|| panic!("{command} lacks `{row}`:\n{}", run.out)).1;
            }
        }
        shown.len()
    });
    assert!(ran.sum::<usize>() > 50);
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
