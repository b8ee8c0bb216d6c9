//! The pages of `--html`, in a real browser: `cargo test --test browser -- --ignored`.
//!
//! It runs `chromium`, or the program in `BROWSER`, and leaves the pages and their screenshots in `target/tmp`.
#![cfg(unix)]

#[path = "support/program.rs"]
mod program;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use program::{Run, run};

/// What a test's script has to work with. Each `look` notes the men on a card's board, and its marked ply.
const DRIVER: &str = r#"
const seen = [], card = n => document.querySelectorAll("section")[n];
const key = (n, ...keys) => keys.forEach(key => card(n).dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})));
const click = (n, selector, place = 0) => card(n).querySelectorAll(selector)[place].click();
const look = n => seen.push([...card(n).querySelectorAll("[data-man]")].map(man => man.dataset.man).sort().join(" ")
  + " | " + (card(n).querySelector(".now")?.textContent ?? "") + " | " + card(n).querySelectorAll(".arrow").length);
"#;

/// What the script sees on the page that a command writes.
fn browse(command: &str, flags: &[&str], input: &str, script: &str) -> Vec<String> {
    let (folder, profile) = (env!("CARGO_TARGET_TMPDIR"), tempfile::tempdir().unwrap());
    let page = format!("{folder}/{command}.html");
    run(command, &[flags, &["--html", &page]].concat(), input);
    let html = fs::read_to_string(&page).unwrap();
    assert!(
        !html.contains("src=") && !html.contains("<link") && !html.contains("url("),
        "it needs another file"
    );
    fs::write(
        &page,
        format!("{html}<script>{DRIVER}{script};document.title = '@' + seen.join('@') + '@'</script>"),
    )
    .unwrap();
    let mut browser = Command::new(std::env::var("BROWSER").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    browser.args(["--disable-component-update", "--disable-sync", "--window-size=1100,1400", "--dump-dom"]);
    // It does not start as root with its sandbox on.
    browser.args((fs::metadata(profile.path()).unwrap().uid() == 0).then_some("--no-sandbox"));
    browser
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(format!("--screenshot={folder}/{command}.png"));
    let dom =
        Run::of(browser.arg(format!("file://{page}")).output().expect("the browser must be installed")).out;
    let title = dom.split_once("<title>@").and_then(|(_, rest)| rest.split_once("@</title>"));
    title.unwrap_or_else(|| panic!("the script failed: {dom:.300}")).0.split('@').map(Into::into).collect()
}

#[test]
#[ignore = "needs a browser"]
fn solutions_are_stepped_through_with_mouse_and_keyboard() {
    let problems = "4rkr1/4p1p1/8/8/8/8/8/4K2R w K - series 1; id castling;\n\
                    5K1k/8/8/5Pp1/8/8/8/8 w - g6 stip ser-=1; id passing;\n\
                    k7/2P5/K7/8/8/8/8/8 w - - stip h#0.5; id promotion;\n\
                    kbK5/pp6/1P6/8/8/8/8/R7 w - - stip #2; id tree;";
    let script = "key(0, 'ArrowDown', 'ArrowRight'); look(0); click(1, '[data-step=on]'); look(1); \
                  click(1, '[data-step=start]'); look(1); click(2, '[data-ply]', 1); look(2); \
                  key(3, 'End'); look(3); key(3, 'ArrowLeft', 'ArrowLeft'); look(3)";
    let expected = [
        "Kg1 Rf1 kf8 pe7 pg7 re8 rg8 | O-O# | 1",
        "Kf8 Pg6 kh8 | 1.fxg6ep= | 1",
        "Kf8 Pf5 kh8 pg5 |  | 0",
        "Ka6 Rc8 ka8 | 1...c8=R# | 1",
        "Kc8 Pb7 bb8 ka8 pa6 pa7 | 2.b7# | 1",
        "Kc8 Pb6 Ra6 bb8 ka8 pa7 pb7 | 1.Ra6 | 1",
    ];
    assert_eq!(browse("solve", &[], problems, script), expected);
}

#[test]
#[ignore = "needs a browser"]
fn verdicts_come_first_and_names_are_not_run() {
    let problems = "8/8/q7/8/1R4K1/k2N4/8/8 b - - stip h#2; author \"<script>seen = 1</script><img id=x>\";\n\
                    k7/2P5/K7/8/8/8/8/7R w - - stip h#0.5; id cooked; solution c8=R;\nk7/8 w 1";
    let script = "key(0, 'ArrowRight', 'ArrowRight', 'ArrowRight'); look(0); const summary = document.querySelector('.summary'); \
                  seen.push(summary.offsetTop < card(0).offsetTop, summary.querySelector('a').hash, document.images.length)";
    assert_eq!(
        browse("verify", &[], problems, script),
        ["Kg4 Nc5 Rb4 ka3 qb2 | 2.Qb2 | 1", "true", "#p2", "0"]
    );
}

#[test]
#[ignore = "needs a browser"]
fn a_game_is_stepped_through_with_its_missed_mates() {
    let game = "[FEN \"k7/8/1K6/7p/8/8/8/7R w 1\"]\n[Rules \"scottish\"]\n1. Rg1 2. h4 h3 3. Rg8#";
    let script =
        "key(0, 'End'); look(0); key(0, 'Home'); look(0); key(0, 'ArrowRight', 'ArrowRight'); look(0)";
    let expected = ["Kb6 Rg8 ka8 ph3 | Rg8# | 1", "Kb6 Rh1 ka8 ph5 |  | 0", "Kb6 Rg1 ka8 ph4 | h4 | 1"];
    assert_eq!(browse("replay", &["--analyse"], game, script), expected);
}
