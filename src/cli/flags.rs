//! The flags that several commands share, and the library's options that they stand for.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::Args;
use seriatim::{Fields, Options};

/// A game or a position given on the command line. For files it supplies what they leave out.
#[derive(Args)]
pub struct Setting {
    /// A position: a FEN of 1 to 6 fields, or `BOARD w 7`
    #[arg(long)]
    fen: Option<String>,
    /// A game score, played from --fen or else from the initial array
    #[arg(long, value_name = "SCORE", allow_hyphen_values = true)]
    moves: Option<String>,
    /// The number of the position's series, which is its length in plies
    #[arg(long, value_name = "N")]
    series: Option<String>,
    /// Rule words joined by commas, which `seriatim rules` lists [default: italian]
    #[arg(long, value_name = "WORDS")]
    rules: Option<String>,
    /// The letters of a score: english, german, french or italian [default: whichever fits]
    #[arg(long)]
    language: Option<String>,
}

impl Setting {
    pub fn fields(&self) -> Fields {
        let mut fields = Fields::default();
        (fields.fen, fields.moves, fields.series) =
            (self.fen.clone(), self.moves.clone(), self.series.clone());
        (fields.rules, fields.language) = (self.rules.clone(), self.language.clone());
        fields
    }
}

/// How much of the machine to use.
#[derive(Args)]
pub struct Machine {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A bound on the whole process, such as 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_size)]
    memory: usize,
}

impl Machine {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.threads, options.memory) = (self.threads, self.memory);
        options
    }
}

/// What a search may spend.
#[derive(Args)]
pub struct Means {
    #[command(flatten)]
    machine: Machine,
    /// Give up each search after so long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
}

impl Means {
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

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds above 0")
}

fn parse_size(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|&name| name == unit);
    let (Some(power), Ok(number)) = (power, number.trim().parse::<f64>()) else {
        return Err("give a size such as 512M or 4G".into());
    };
    let bytes = (number * (1_u64 << (10 * power)) as f64) as usize;
    if bytes < Options::LEAST_MEMORY {
        Err(format!("the least is {}M", Options::LEAST_MEMORY >> 20))
    } else {
        Ok(bytes)
    }
}
