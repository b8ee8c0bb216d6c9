//! The command line, and the library's options that it stands for.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use seriatim::{Extent, Fields, Options};

/// Finds every mate inside one series of chess moves, or proves that there is none.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve progressive series, P.O.C. series, helpmates and series-movers
    #[command(after_help = SOLVE_HELP)]
    Solve(SolveArgs),
}

const SOLVE_HELP: &str = "\
Examples:
  seriatim solve --fen 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w' --series 4 --rules scottish
  seriatim solve --fen '8/8/q7/8/1R4K1/k2N4/8/8' --stip 'h#2'
  seriatim solve --json problems.epd

Exit status, the first that applies: 2 bad input, 3 a search was cut short, 1 a problem has no
solution, 0 otherwise.";

#[derive(Args)]
pub struct SolveArgs {
    /// EPD or JSON Lines files; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with = "fen")]
    pub files: Vec<PathBuf>,
    /// One position: a FEN of 1 to 6 fields, or `BOARD w 7`
    #[arg(long)]
    fen: Option<String>,
    /// The number of the series, which is its length in plies
    #[arg(long, value_name = "N", conflicts_with = "stip")]
    series: Option<String>,
    /// The game: italian (the default), scottish, or poc (also 007)
    #[arg(long, value_name = "WORDS")]
    rules: Option<String>,
    /// h#n, h#n.5, hs#n, hs#n.5, ser-#n, ser-h#n or ser-s#n; = in place of # for stalemate
    #[arg(long)]
    stip: Option<String>,
    /// Stop at any one solution
    #[arg(long, conflicts_with = "shortest")]
    first: bool,
    /// Only the solutions of the least length
    #[arg(long)]
    shortest: bool,
    /// List at most N, shortest first; 0 only counts; `all` lists all. The count stays exact
    #[arg(long, value_name = "N", default_value = "100", value_parser = parse_limit)]
    pub max_solutions: Limit,
    /// List solutions line by line, even when they are many, and do not group them by mate
    #[arg(long)]
    lines: bool,
    /// Print one JSON object a line, one for each problem
    #[arg(long)]
    pub json: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A bound on the whole process, such as 512M or 4G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = parse_size)]
    memory: usize,
    /// Give up each problem after so long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
}

/// At most so many solutions, the shortest, are grouped by mate.
pub const GROUPED: u64 = 1_000_000_000;

/// How many to list; `None` is all.
#[derive(Clone, Copy)]
pub struct Limit(pub Option<u64>);

impl SolveArgs {
    /// Whether many solutions are shown as their mates, each with a count.
    pub fn groups(&self) -> bool {
        !self.json && !self.lines && self.max_solutions.0 != Some(0)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.extent = match (self.first, self.shortest) {
            (true, _) => Extent::First,
            (_, true) => Extent::Shortest,
            _ => Extent::All,
        };
        options.max_solutions = if self.groups() { Some(GROUPED) } else { self.max_solutions.0 };
        (options.threads, options.memory, options.time_limit) = (self.threads, self.memory, self.time_limit);
        options
    }

    /// The problem of `--fen`, or what the flags supply to the problems of files.
    pub fn fields(&self) -> Fields {
        let mut fields = Fields::default();
        (fields.fen, fields.rules) = (self.fen.clone(), self.rules.clone());
        (fields.series, fields.stip) = (self.series.clone(), self.stip.clone());
        fields
    }
}

fn parse_limit(text: &str) -> Result<Limit, &'static str> {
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
