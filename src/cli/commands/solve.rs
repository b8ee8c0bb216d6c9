//! The `solve` command.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use seriatim::{Ending, Extent, Options, Player, Turns};

use crate::cli::atomic_file::AtomicFile;
use crate::cli::batch::{Printer, ProblemAnswer, ProblemBatch};
use crate::cli::checkpoint::{Origin, Tee};
use crate::cli::flags::{BatchFlags, ListFlags, ProblemFlags};
use crate::cli::{Exit, complain, json, page, text, wording};

const HELP: &str = "\
Examples:
  seriatim solve --example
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
    #[command(flatten)]
    problems: ProblemFlags,
    /// Find the least number of turns, up to K, in which a player forces a win. Both players' turns count
    #[arg(long, value_name = "K")]
    within: Option<Turns>,
    /// Who is to force it: white or black [default: the one whose series it is]
    #[arg(long, value_name = "COLOUR")]
    player: Option<Player>,
    /// Follow a forced win through so many defences [default: 2, or 0 with --json]
    #[arg(long, value_name = "N")]
    variations: Option<usize>,
    /// Write the whole tree of each forced win to this file, for `seriatim check`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["checkpoint", "shard"])]
    proof: Option<PathBuf>,
    /// Stop at any one solution
    #[arg(long, conflicts_with = "shortest")]
    first: bool,
    /// Only the solutions of the least length
    #[arg(long)]
    shortest: bool,
    /// List solutions line by line, even when they are many, and do not group them by mate
    #[arg(long)]
    lines: bool,
    #[command(flatten)]
    running: BatchFlags,
}

impl SolveArgs {
    fn is_brief(&self) -> bool {
        self.running.listing.json || self.running.listing.max_solutions.0 == Some(0)
    }

    /// Whether many solutions are shown as their mates, each with a count.
    fn groups(&self) -> bool {
        !self.is_brief() && !self.lines
    }

    fn options(&self) -> Options {
        let mut options = self.running.means.options();
        options.extent = match (self.first, self.shortest) {
            (true, _) => Extent::First,
            (_, true) => Extent::Shortest,
            _ => Extent::All,
        };
        options.max_solutions =
            if self.groups() { Some(text::GROUPED) } else { self.running.listing.max_solutions.0 };
        options.variations = self.variations.unwrap_or(if self.is_brief() { 0 } else { 2 });
        options
    }
}

struct Solving<'a> {
    args: &'a SolveArgs,
    /// The file of `--proof`, and whether it has one.
    proofs: Option<(AtomicFile, bool)>,
}

pub fn run(out: &mut impl Write, args: &SolveArgs, origin: Origin) -> io::Result<Exit> {
    let (sources, mut fields) = (args.problems.sources(), args.problems.fields());
    (fields.within, fields.player) = (args.within, args.player);
    let proofs = args.proof.as_ref().map(|path| AtomicFile::new(path)).transpose()?;
    let mut solving = Solving { args, proofs: proofs.map(|draft| (draft, false)) };
    let outcome = ProblemBatch { sources, fields, options: args.options(), flags: &args.running }.solve(
        out,
        origin,
        &mut solving,
    )?;
    match solving.proofs.zip(args.proof.as_ref()) {
        Some(((draft, true), _)) => draft.finish()?,
        Some((_, path)) => {
            complain(format_args!("{}: not written, since no forced win was found", path.display()))
        }
        None => {}
    }
    Ok(outcome)
}

impl Printer for Solving<'_> {
    fn report(
        &mut self,
        out: &mut impl Write,
        page: Option<&mut Tee>,
        turn: &ProblemAnswer,
    ) -> io::Result<Exit> {
        let (ProblemAnswer { number, name, report, solver, bar }, ListFlags { max_solutions, json }) =
            (turn, &self.args.running.listing);
        let most = max_solutions.0.and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
        let mut shortfall = if *json {
            json::report(out, report)
        } else {
            text::report(out, report, most, self.args.groups())
        }?;
        out.flush()?;
        page.map(|page| page::solved(*number, name, report, most).write(page)).transpose()?;
        if let Some((draft, has_proof)) = &mut self.proofs {
            let ending = bar.during(Some("proof"), || solver.write_proof(report, draft))?;
            *has_proof |= ending.is_some();
            if let Some(ending) = ending.filter(|&ending| ending != Ending::Complete) {
                complain(format_args!("{name}: the proof was cut short: {}", wording::cause(ending)));
                shortfall = Some(ending);
            }
        }
        Ok(shortfall.map_or(Exit::of_search(report.status(), report.ending()), |_| Exit::CutShort))
    }
}
