//! The `solve` command.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::{Ending, Extent, Fields, Options, Report, Solver};

use super::flags::{Limit, Means, Setting, parse_limit};
use super::{Outcome, batch, complain, json, text};

const HELP: &str = "\
Examples:
  seriatim solve --fen 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w' --series 4 --rules scottish
  seriatim solve --moves '1. d4 2. c5 cxd4 3. e4 Bd3 Ke2' --rules scottish
  seriatim solve --fen '8/1P6/8/8/2P5/7K/2P5/3k4 w' --series 3 --within 3
  seriatim solve --fen '8/8/q7/8/1R4K1/k2N4/8/8' --stip 'h#2'
  seriatim solve --json problems.epd

Exit status, the first that applies: 2 bad input, 3 a search was cut short, 1 a problem has no
solution, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct SolveArgs {
    /// EPD, JSON Lines, CSV, Popeye input, Olive collections or game scores; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: Setting,
    /// #n, s#n, h#n, h#n.5, hs#n, hs#n.5, ser-#n, ser-h#n or ser-s#n; = in place of # for stalemate
    #[arg(long, conflicts_with = "series")]
    stip: Option<String>,
    /// Find the least number of turns, up to K, in which a player forces a win. Both players' turns count
    #[arg(long, value_name = "K")]
    within: Option<String>,
    /// Who is to force it: white or black [default: the one whose series it is]
    #[arg(long, value_name = "COLOUR")]
    player: Option<String>,
    /// Follow a forced win through so many defences [default: 2, or 0 with --json]
    #[arg(long, value_name = "N")]
    variations: Option<usize>,
    /// Write the whole tree of each forced win to this file, for `seriatim check`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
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
    json: bool,
    #[command(flatten)]
    means: Means,
}

/// At most so many solutions, the shortest, are grouped by mate.
pub const GROUPED: u64 = 1_000_000_000;

impl SolveArgs {
    /// Whether many solutions are shown as their mates, each with a count.
    pub fn groups(&self) -> bool {
        !self.json && !self.lines && self.max_solutions.0 != Some(0)
    }

    fn options(&self) -> Options {
        let mut options = self.means.options();
        options.extent = match (self.first, self.shortest) {
            (true, _) => Extent::First,
            (_, true) => Extent::Shortest,
            _ => Extent::All,
        };
        options.max_solutions = if self.groups() { Some(GROUPED) } else { self.max_solutions.0 };
        let is_brief = self.json || self.max_solutions.0 == Some(0);
        options.variations = self.variations.unwrap_or(if is_brief { 0 } else { 2 });
        options
    }

    fn fields(&self) -> Fields {
        let mut fields = self.setting.fields();
        (fields.stip, fields.within, fields.player) =
            (self.stip.clone(), self.within.clone(), self.player.clone());
        fields
    }
}

pub fn run(out: &mut impl Write, args: &SolveArgs) -> io::Result<Outcome> {
    let solver = Solver::new(args.options());
    let mut proofs = args.proof.clone().map(|path| Proofs { path, file: None });
    if proofs.as_ref().is_some_and(|proofs| proofs.is_among(&args.files)) {
        complain(format_args!("--proof names a file of the input"));
        return Ok(Outcome::BadInput);
    }
    let outcome =
        batch::solve_each(out, &solver, &args.files, args.fields(), args.json, |out, report, bar| {
            let Ok(report) = report else { return Ok(Outcome::BadInput) };
            if args.json { json::report(out, report, None) } else { text::report(out, report, args) }?;
            out.flush()?;
            let proof =
                proofs.as_mut().map(|proofs| bar.during(Some("proof"), || proofs.add(&solver, report)));
            Ok(Outcome::of(report, !text::is_grouped(report, args)).max(proof.unwrap_or(Outcome::Success)))
        })?;
    if let Some(Proofs { path, file: None }) = proofs {
        complain(format_args!("{}: not written, since no forced win was found", path.display()));
    }
    Ok(outcome)
}

/// The file of `--proof`. It is made when the first win is found.
struct Proofs {
    path: PathBuf,
    file: Option<BufWriter<File>>,
}

impl Proofs {
    fn is_among(&self, files: &[PathBuf]) -> bool {
        let real = self.path.canonicalize().ok();
        real.is_some() && files.iter().any(|file| file.canonicalize().ok() == real)
    }

    fn add(&mut self, solver: &Solver, report: &Report) -> Outcome {
        if report.depth().is_none() {
            return Outcome::Success;
        }
        let mut write = || {
            let file = match &mut self.file {
                Some(file) => file,
                none => none.insert(BufWriter::new(File::create(&self.path)?)),
            };
            let ending = solver.write_proof(report, file)?;
            file.flush().map(|()| ending)
        };
        let (outcome, fault) = match write() {
            Ok(None | Some(Ending::Complete)) => return Outcome::Success,
            Ok(Some(_)) => (Outcome::CutShort, "the proof was cut short by the time or memory limit".into()),
            Err(error) => (Outcome::BadInput, format!("cannot write it: {error}")),
        };
        complain(format_args!("{}: {fault}", self.path.display()));
        outcome
    }
}
