//! The `advise` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use seriatim::api::Named;
use seriatim::{
    Advice, BookChoice, Candidate, Ending, Outlook, Problem, Request, Solver, Status, Strength, Threat, Turns,
};

use crate::cli::fault::Fault;
use crate::cli::flags::{GameFlags, SearchFlags};
use crate::cli::progress::with_bar;
use crate::cli::text::heading;
use crate::cli::{Exit, input, json};

const HELP: &str = "\
Examples:
  seriatim advise --moves '1. e4 2. e5 f6' --time-limit 1
  seriatim advise game.txt --rules poc --top 5 --time-limit 60
  seriatim advise --moves '1. e4' --propose 'e5 Nh6' --time-limit 1

It thinks for 5 s, or for --time-limit. Ctrl-C gives the best so far. An outlook is proved, and a score is
the engine's judgement.

Exit status, the first that applies: 2 bad input, 3 it was interrupted, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct AdviseArgs {
    /// Game scores, EPD or JSON Lines; `-` is standard input, which is also the default
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    setting: GameFlags,
    /// How many candidates to list
    #[arg(long, value_name = "N", default_value = "3")]
    top: NonZeroUsize,
    /// Call a series safe only if it is so for this many turns, counting itself [default: until the opponent has
    /// replied]
    #[arg(long, value_name = "K")]
    within: Option<Turns>,
    /// Judge this series of your own, and list it first
    #[arg(long, value_name = "PLIES", allow_hyphen_values = true)]
    propose: Option<String>,
    /// Take the opening from this book, which `seriatim book` made [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Search even a position that the book has
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// How well to play: beginner, casual, club, expert or full
    #[arg(long, default_value_t = Strength::Full)]
    strength: Strength,
    /// It varies the choice below full strength
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print one JSON object a line, one for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &AdviseArgs) -> io::Result<Exit> {
    let (mut fields, mut request) = (args.setting.fields(), Request::default());
    fields.within = args.within;
    (request.top, request.strength, request.seed) = (args.top.get(), args.strength, args.seed);
    request.proposed = args.propose.clone();
    request.book = match args.book.as_deref().map(super::book::read) {
        Some(Ok(book)) => BookChoice::Own(book.into()),
        Some(Err(fault)) => return fault.report(out, args.json),
        None if args.no_book => BookChoice::None,
        None => BookChoice::BuiltIn,
    };
    let (solver, mut outcome) = (Solver::new(args.means.options()), Exit::Success);
    with_bar(solver.progress(), |bar| {
        for item in input::problems(input::Source::all(&args.files), fields) {
            let advised = item.and_then(|(problem, place)| {
                let advice = bar.during(problem.id(), || Advice::of(&solver, &problem, &request));
                Ok((advice.map_err(|error| Fault::new(&place, &error))?, problem))
            });
            match advised {
                Ok((advice, problem)) if args.json => json::write(out, &Named::new(&problem, &advice))?,
                Ok((advice, problem)) => text(out, &problem, &advice, args.propose.is_some())?,
                Err(fault) => outcome = fault.report(out, args.json)?,
            }
            out.flush()?;
        }
        Ok(outcome)
    })
}

fn text(out: &mut impl Write, problem: &Problem, advice: &Advice, has_proposal: bool) -> io::Result<()> {
    heading(out, problem)?;
    writeln!(out, "{}, {} to play\n", advice.setting, advice.player)?;
    let (yours, others) = advice.candidates.split_at(has_proposal.into());
    yours.iter().try_for_each(|yours| row(out, "You:", yours))?;
    (1..).zip(others).try_for_each(|(number, other)| row(out, &format!("{number:3}."), other))?;
    writeln!(out)?;
    match yours {
        [yours] if yours.line == advice.best.line => writeln!(out, "Yours is the engine's choice too.")?,
        [_] => writeln!(out, "The engine prefers {}", advice.best.line.text())?,
        _ => {}
    }
    match &advice.threat {
        Some(Threat { line, wins: true, .. }) => writeln!(out, "The threat is {}", line.text())?,
        Some(Threat { line, .. }) => {
            writeln!(out, "No winning threat was found. Left alone, he might play {}", line.text())?
        }
        None => {}
    }
    let verdict = match (advice.mate, advice.best.outlook) {
        (_, Outlook::Wins(_)) => "The best wins by force.",
        (_, Outlook::Draws) if advice.ending == Ending::Complete => "It is a draw with the best play.",
        (_, Outlook::Loses(_)) if advice.is_lost => {
            "Everything loses, and the best is the hardest to refute."
        }
        (_, Outlook::Loses(_)) => "All that was tried loses, but a defence may exist.",
        (Status::None, _) => "There is no win in this turn.",
        _ => "Whether there is a win in this turn is not known.",
    };
    writeln!(out, "{verdict} ({:.3} s)\n", advice.elapsed.as_secs_f64())
}

fn row(out: &mut impl Write, label: &str, candidate: &Candidate) -> io::Result<()> {
    writeln!(out, "{label} {}\n     {}", candidate.line.text(), candidate.assessment())?;
    candidate.reply.iter().try_for_each(|reply| writeln!(out, "     expect {}", reply.text()))
}
