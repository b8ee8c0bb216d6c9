//! Running the two programs on one case. Each lists every solution, on one thread, and is timed from
//! its start to its exit.

use std::error::Error;
use std::ffi::OsStr;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// A line of EPD with a FEN of four fields, then `id` first among its operations.
pub struct Case<'a> {
    pub line: &'a str,
    pub fen: &'a str,
}

/// The seconds and the output, unless the program ran past `cap`.
pub fn run(
    command: &mut Command,
    input: &str,
    cap: Duration,
) -> Result<Option<(f64, String)>, Box<dyn Error>> {
    let started = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    let mut stdout = child.stdout.take().ok_or("no pipe")?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut output = String::new();
        sender.send(stdout.read_to_string(&mut output).map(|_| output))
    });
    let output = receiver.recv_timeout(cap).ok().transpose()?;
    if output.is_none() {
        child.kill()?;
    }
    child.wait()?;
    Ok(output.map(|output| (started.elapsed().as_secs_f64(), output)))
}

impl<'a> Case<'a> {
    pub fn parse(line: &'a str) -> Option<Case<'a>> {
        line.split_once(" id ").filter(|_| !line.starts_with('#')).map(|(fen, _)| Case { line, fen })
    }

    pub fn operation(&self, name: &str) -> Option<&'a str> {
        let mut operations =
            self.line[self.fen.len()..].split(';').filter_map(|operation| operation.trim().split_once(' '));
        operations.find(|(found, _)| *found == name).map(|(_, value)| value.trim_matches('"'))
    }

    pub fn id(&self) -> &'a str {
        self.operation("id").unwrap_or_default()
    }

    /// An id is a class and a number.
    pub fn class(&self) -> &'a str {
        self.id().rsplit_once('-').map_or("", |(class, _)| class)
    }

    /// The seconds and the nodes.
    pub fn time_ours(&self) -> Result<(f64, u64), Box<dyn Error>> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seriatim"));
        command.args(["solve", "--json", "--threads", "1", "--max-solutions", "all"]);
        let (seconds, output) =
            run(&mut command, self.line, Duration::from_secs(600))?.ok_or("seriatim did not finish")?;
        let report: serde_json::Value = serde_json::from_str(&output)?;
        if Some(report["count"].to_string().as_str()) != self.operation("solutions") {
            return Err(
                format!("{} has {} solutions, not the stated number", self.id(), report["count"]).into()
            );
        }
        Ok((seconds, report["nodes"].as_u64().ok_or("no node count")?))
    }

    /// The seconds to a first solution, if that takes less than `cap`.
    pub fn time_first(&self, cap: Duration) -> Result<Option<f64>, Box<dyn Error>> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seriatim"));
        command.args(["solve", "--json", "--first", "--threads", "1"]);
        let Some((seconds, output)) = run(&mut command, self.line, cap)? else { return Ok(None) };
        let report: serde_json::Value = serde_json::from_str(&output)?;
        if report["status"] == "solved" {
            Ok(Some(seconds))
        } else {
            Err(format!("{}: {report}", self.id()).into())
        }
    }

    /// The same for Popeye, in a problem that has keys.
    pub fn time_popeyes_first(&self, popeye: &OsStr, cap: Duration) -> Result<Option<f64>, Box<dyn Error>> {
        match run(Command::new(popeye).args(["-maxmem", "2G"]), &self.for_popeye("maxsolutions 1")?, cap)? {
            Some((_, output)) if !output.contains(" !") => {
                Err(format!("Popeye has no key of {}: {output}", self.id()).into())
            }
            finished => Ok(finished.map(|(seconds, _)| seconds)),
        }
    }

    /// The seconds of Popeye's faster mode, if either finishes.
    pub fn time_popeye(&self, popeye: &OsStr, cap: Duration) -> Result<Option<f64>, Box<dyn Error>> {
        let mut best = None;
        // The intelligent mode is for cooperative play only.
        for mode in ["intelligent", ""].into_iter().skip(usize::from(self.class() == "direct")) {
            let cap = best.map_or(cap, Duration::from_secs_f64);
            match run(Command::new(popeye).args(["-maxmem", "2G"]), &self.for_popeye(mode)?, cap)? {
                Some((seconds, output)) if output.contains("solution finished") => {
                    best = Some(seconds.min(cap.as_secs_f64()))
                }
                Some((_, output)) => return Err(format!("Popeye refused {}: {output}", self.id()).into()),
                None => {}
            }
        }
        Ok(best)
    }

    /// Popeye has no P.O.C., so it gets the helpmate with the same plies.
    fn for_popeye(&self, mode: &str) -> Result<String, Box<dyn Error>> {
        let stipulation = match self.operation("series") {
            Some(series) => {
                series.parse().map(|n: u8| format!("h#{}", f32::from(n - u8::from(n % 4 > 1)) / 2.0))?
            }
            None => self.operation("stip").ok_or("no stipulation")?.into(),
        };
        let [board, side, castling, "-"] = self.fen.split(' ').collect::<Vec<_>>()[..] else {
            return Err(format!("{} needs a FEN of four fields, with no en passant", self.id()).into());
        };
        let (prefixes, play) = stipulation.rsplit_once('-').unwrap_or(("", &stipulation));
        let is_self_help = (play.starts_with("hs") || play.starts_with("hr")) && !prefixes.contains("ser");
        let is_turned = is_self_help ^ stipulation.ends_with(".5") ^ stipulation.contains("->");
        let black_usually_starts = play.starts_with('h') ^ is_turned;
        let duplex = if black_usually_starts == (side == "b") { "" } else { "halfduplex" };
        let barred = [('K', "h1"), ('Q', "a1"), ('k', "h8"), ('q', "a8")]
            .into_iter()
            .filter(|(right, _)| !castling.contains(*right));
        let barred: String = barred.map(|(_, rook)| rook).collect();
        let barred = if barred.is_empty() { barred } else { format!("nocastling {barred}") };
        let board = board.replace('N', "S").replace('n', "s");
        Ok(format!(
            "beginproblem\nforsyth {board}\nstipulation {stipulation}\noption noboard {duplex} {mode} {barred}\nendproblem\n"
        ))
    }
}
