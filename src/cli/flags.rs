//! The flags that several commands share, and the library's options that they stand for.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use seriatim::{Fields, Options, Share, Turn};

use super::input::{self, Source};
use super::signal::CANCEL;

/// A game or a position given on the command line. For files it supplies what they leave out.
#[derive(Args)]
pub struct GameFlags {
    /// A position: a FEN of 1 to 6 fields, or `BOARD w 7`
    #[arg(long)]
    fen: Option<String>,
    /// A game score, played from --fen or else from the initial array
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The number of the position's series, which is its length in plies
    #[arg(long, value_name = "N")]
    series: Option<Turn>,
    /// Rule words joined by commas, which `seriatim rules` lists [default: italian]
    #[arg(long, value_name = "WORDS")]
    rules: Option<String>,
    /// The letters of the men in scores and solutions, such as german, russian or problemist (S for the knight) [default: those of the input]
    #[arg(long)]
    language: Option<String>,
}

impl GameFlags {
    pub fn fields(&self) -> Fields {
        let mut fields = Fields::default();
        (fields.fen, fields.moves, fields.series) = (self.fen.clone(), self.moves.clone(), self.series);
        (fields.rules, fields.language) = (self.rules.clone(), self.language.clone());
        fields
    }
}

/// The problems to work on.
#[derive(Args)]
pub struct ProblemFlags {
    /// EPD, JSON Lines, CSV, Popeye input, Olive collections or game scores; `-` is standard input, which is also
    /// the default
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    /// Take the problems that are built in
    #[arg(long, conflicts_with_all = ["files", "fen", "moves"])]
    example: bool,
    #[command(flatten)]
    setting: GameFlags,
    /// A stipulation, such as #3, s#2, r#2, h#2.5, hs=3, ser-h#7, pser-x4, reci-h#2 or 2->exact-ser-zh85
    #[arg(long, conflicts_with = "series")]
    stip: Option<String>,
    /// In a direct problem or a selfmate, try only moves that check or threaten to win in N moves
    #[arg(long, value_name = "N", help_heading = RESTRICTIONS)]
    threat: Option<u8>,
    /// Try only moves that leave the defender's king at most N flights
    #[arg(long, value_name = "N", help_heading = RESTRICTIONS)]
    max_flights: Option<u8>,
    /// Try only moves that leave one reply, and M more along a line, that does not lose in N moves (N + 1 in a direct problem)
    #[arg(long, num_args = 2, value_names = ["M", "N"], action = clap::ArgAction::Set, help_heading = RESTRICTIONS)]
    non_trivial: Vec<u8>,
}

const RESTRICTIONS: &str = "Restrictions, which can find a key but never prove that there is no other";

impl ProblemFlags {
    pub fn fields(&self) -> Fields {
        let mut fields = self.setting.fields();
        fields.stip = self.stip.clone();
        let given = [
            ("Threat", self.threat.as_slice()),
            ("MaxFlightsquares", self.max_flights.as_slice()),
            ("NonTrivial", &self.non_trivial),
        ];
        let words = given.iter().filter(|(_, numbers)| !numbers.is_empty()).map(|(name, numbers)| {
            numbers.iter().fold(name.to_string(), |words, number| format!("{words} {number}"))
        });
        fields.restrictions = words.reduce(|all, more| format!("{all} {more}"));
        fields
    }

    pub fn sources(&self) -> Vec<Source> {
        match (self.example, input::is_given(&self.fields())) {
            (true, _) => vec![Source::Example],
            (_, true) => Vec::new(),
            _ => Source::all(&self.files),
        }
    }
}

/// How the answers are written.
#[derive(Args)]
pub struct ListFlags {
    /// List at most N, shortest first; 0 only counts; `all` lists all. The count stays exact
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    pub max_solutions: Limit,
    /// Print one JSON object a line, one for each problem
    #[arg(long)]
    pub json: bool,
}

/// How a long run is kept safe and spread out.
#[derive(Args)]
pub struct CheckpointFlags {
    /// Keep the work in this file, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Do share I of N, from 1/N to N/N, and print it for `seriatim merge`
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Share>,
}

/// How a batch of problems is solved and written.
#[derive(Args)]
pub struct BatchFlags {
    #[command(flatten)]
    pub listing: ListFlags,
    /// Write a self-contained page with diagrams, verdicts and solutions to step through
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub saving: CheckpointFlags,
    #[command(flatten)]
    pub means: SearchFlags,
}

/// How much of the machine to use.
#[derive(Args)]
pub struct MachineFlags {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A bound on the whole process, such as 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_memory)]
    memory: usize,
}

impl MachineFlags {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.threads, options.memory) = (self.threads, self.memory);
        options.cancel = CANCEL.clone();
        options
    }
}

/// What a search may spend.
#[derive(Args)]
pub struct SearchFlags {
    #[command(flatten)]
    machine: MachineFlags,
    /// Give up each search after so long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
}

impl SearchFlags {
    pub fn options(&self) -> Options {
        let mut options = self.machine.options();
        options.time_limit = self.time_limit;
        options
    }
}

/// How many to list; `None` is all.
#[derive(Clone, Copy)]
pub struct Limit(pub Option<u64>);

pub fn parse_limit(text: &str) -> Result<Limit, &'static str> {
    match text {
        "all" => Ok(Limit(None)),
        _ => text.parse().map(|most| Limit(Some(most))).map_err(|_| "give a whole number, or `all`"),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds above 0")
}

fn parse_memory(text: &str) -> Result<usize, String> {
    let least = || format!("the least is {}M", Options::LEAST_MEMORY >> 20);
    Some(parse_size(text)?).filter(|&bytes| bytes >= Options::LEAST_MEMORY).ok_or_else(least)
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&name| name == unit);
    let (Some(power), Ok(number)) = (power, number.trim().parse::<f64>()) else {
        return Err("give a size such as 512M or 4G".into());
    };
    Ok((number * (1_u64 << (10 * power)) as f64) as usize)
}
