//! Counts the long mates of which each program proves a key in the same time, on one thread. `MATEFISH` names the other.

use std::error::Error;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::runner::Case;

const CAP: Duration = Duration::from_secs(3);

pub fn race(file: &str) -> Result<(), Box<dyn Error>> {
    let (matefish, mut proved, mut cases) = (std::env::var_os("MATEFISH"), [0, 0], 0);
    for case in file.lines().filter_map(Case::parse) {
        let theirs = matefish.as_deref().map(|program| is_proved_by(program, &case)).transpose()?;
        let ours = case.time_first(CAP)?.is_some();
        println!(
            "{:18} ours {ours:5}   {}",
            case.id(),
            theirs.map_or(String::new(), |it| format!("Matefish {it}"))
        );
        proved = [proved[0] + u32::from(ours), proved[1] + u32::from(theirs == Some(true))];
        cases += 1;
    }
    let beside = matefish.map_or(String::new(), |_| format!("; Matefish {}", proved[1]));
    println!("{} of {cases} proved in {CAP:?} each{beside}", proved[0]);
    Ok(())
}

/// Matefish's clock starts when its table is ready.
fn is_proved_by(program: &OsStr, case: &Case) -> Result<bool, Box<dyn Error>> {
    let moves: u32 =
        case.operation("stip").and_then(|stip| stip.strip_prefix('#')).ok_or("no direct mate")?.parse()?;
    let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("no pipe")?;
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    input.write_all(
        b"setoption name ProofNumberSearch value true\nsetoption name PNS Hash value 1024\nisready\n",
    )?;
    lines.find(|line| line == "readyok").ok_or("Matefish did not start")?;
    writeln!(input, "position fen {} 0 1\ngo mate {moves}", case.fen)?;
    let (sender, receiver) = mpsc::channel();
    let length = |line: String| line.split_once("score mate ")?.1.split(' ').next()?.parse::<u32>().ok();
    std::thread::spawn(move || sender.send(lines.find_map(length)));
    let found = receiver.recv_timeout(CAP).ok().flatten();
    child.kill()?;
    child.wait()?;
    Ok(found.is_some_and(|found| (1..=moves).contains(&found)))
}
