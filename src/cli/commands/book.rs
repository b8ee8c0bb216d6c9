//! The `book` command.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use seriatim::{
    Book, BookLine, Deepening, DeepeningError, Ending, Fields, InputError, Problem, Rules, Solver,
};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::SearchFlags;
use crate::cli::progress::with_bar;
use crate::cli::{Exit, atomic_file, json};

const HELP: &str = "\
Examples:
  seriatim book
  seriatim book --rules scottish --moves '1. e4' --depth 2
  seriatim book --pgn book.pgn
  seriatim book --deepen --book mine.jsonl --moves '1. e4 2. e5 f6' --time-limit 28800

--deepen saves the book after each position. It runs until --time-limit, --positions or Ctrl-C, and the
same command goes on from there. A score is the engine's judgement, in pawns for the player of that turn.

Exit status, the first that applies: 2 bad input, 3 it was interrupted, 1 the book has nothing on the
position, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct BookArgs {
    /// Start after these turns
    #[arg(
        long,
        value_name = "SCORE",
        allow_hyphen_values = true,
        default_value = "",
        hide_default_value = true
    )]
    moves: String,
    /// Rule words joined by commas [default: those of --book, or else italian]
    #[arg(long, value_name = "WORDS")]
    rules: Option<Rules>,
    /// Use this book, and not the built-in one. --deepen makes it if it is not there
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// List every turn for so many turns ahead, and then only the best line
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Analyse more positions, and add them to --book
    #[arg(long, requires = "book")]
    deepen: bool,
    /// Begin a new --book with no position, and not with the built-in one
    #[arg(long, requires = "deepen")]
    empty: bool,
    /// Stop deepening after so many positions
    #[arg(long, value_name = "N", requires = "deepen")]
    positions: Option<usize>,
    /// The nodes for each position
    #[arg(long, value_name = "NODES", default_value_t = Deepening::default().effort, requires = "deepen")]
    effort: u64,
    /// Write all the lines to this file as PGN, with their scores
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Print one JSON object a line, one for each turn, with all that follows it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: SearchFlags,
}

/// The book in a file.
pub fn read(path: &Path) -> Result<Book, Fault> {
    let place = Place::of(path);
    let file = File::open(path).map_err(|error| place.fault(format!("cannot open it: {error}")))?;
    Book::read(BufReader::new(file)).map_err(|error| Fault::new(&place, &error))
}

fn of_flags(error: InputError) -> Fault {
    Fault::new(&Place::Flag("book"), &error)
}

fn open(args: &BookArgs) -> Result<(Book, Problem), Fault> {
    let rules = args.rules.clone().unwrap_or_default();
    let book = match &args.book {
        Some(path) if path.exists() || !args.deepen => read(path)?,
        _ if args.empty => Book::empty(&rules),
        _ => Book::built_in(&rules),
    };
    let mut fields = Fields::default();
    fields.rules = Some(args.rules.clone().unwrap_or_else(|| book.rules()).to_string());
    fields.moves = Some(args.moves.clone());
    let problem =
        Problem::from_fields(fields).map_err(|error| Fault::new(&Place::Flag("--moves"), &error))?;
    Ok((book, problem))
}

pub fn run(out: &mut impl Write, args: &BookArgs) -> io::Result<Exit> {
    let (mut book, problem) = match open(args) {
        Ok(opened) => opened,
        Err(fault) => return fault.report(out, args.json),
    };
    args.pgn.iter().try_for_each(|path| atomic_file::check(path))?;
    let mut ending = Ending::Complete;
    if let Some(path) = args.book.as_ref().filter(|_| args.deepen) {
        atomic_file::check(path)?;
        let (solver, mut plan) = (Solver::new(args.means.options()), Deepening::default());
        (plan.effort, plan.positions) = (args.effort, args.positions);
        let save = |book: &Book| atomic_file::replace(path, |out| book.write(out));
        match with_bar(solver.progress(), |bar| {
            bar.during(Some("book"), || book.deepen(&solver, &problem, &plan, save))
        }) {
            Ok(ended) => ending = ended,
            Err(DeepeningError::Input(error)) => return of_flags(error).report(out, args.json),
            Err(DeepeningError::Saving(error)) => return Err(error),
        }
        save(&book)?;
    }
    let record = args.pgn.as_ref().map(|_| book.record(&problem)).transpose();
    let (lines, record) = match book.lines(&problem).and_then(|lines| Ok((lines, record?))) {
        Ok(listed) => listed,
        Err(error) => return of_flags(error).report(out, args.json),
    };
    if let Some((path, record)) = args.pgn.as_ref().zip(record) {
        atomic_file::replace(path, |out| out.write_all(record.to_pgn().as_bytes()))?;
    }
    if args.json {
        lines.iter().try_for_each(|line| json::write(out, line))?;
    } else {
        text(out, &book, &problem, &lines, args.depth)?;
    }
    Ok(match ending {
        Ending::Cancelled => Exit::CutShort,
        _ if lines.is_empty() => Exit::NoSolution,
        _ => Exit::Success,
    })
}

fn text(
    out: &mut impl Write,
    book: &Book,
    problem: &Problem,
    lines: &[BookLine],
    depth: u8,
) -> io::Result<()> {
    let Some(first) = lines.first() else {
        return writeln!(
            out,
            "The book has nothing on this position. To analyse it, add --deepen --book FILE."
        );
    };
    let series = problem.position().series().map(|series| format!(" series {series}")).unwrap_or_default();
    writeln!(out, "{}{series}, {} to play\n", book.rules(), first.player)?;
    let mut rows = vec![["turn", "score", "positions", "best line"].map(String::from)];
    add_rows(&mut rows, lines, 0, depth);
    let width = rows.iter().map(|row| row[0].chars().count()).max().unwrap_or(0);
    for [turn, score, positions, rest] in rows {
        writeln!(out, "{}", format!("  {turn:width$}  {score:>7}  {positions:>9}  {rest}").trim_end())?;
    }
    writeln!(
        out,
        "\nEach score is a judgement, for the player of that turn. The book has {} positions.",
        book.positions()
    )
}

fn add_rows(rows: &mut Vec<[String; 4]>, lines: &[BookLine], level: u8, depth: u8) {
    for line in lines {
        let is_last = level + 1 == depth;
        let best =
            std::iter::successors(line.replies.first().filter(|_| is_last), |line| line.replies.first());
        let turn = format!("{}{}", "  ".repeat(level.into()), line.line.text());
        let best = Vec::from_iter(best.map(|line| line.line.text())).join(" / ");
        rows.push([turn, line.judgement(), line.positions().to_string(), best]);
        if !is_last {
            add_rows(rows, &line.replies, level + 1, depth);
        }
    }
}
