//! The `taylor` command.

mod data;
mod html;
mod plot;
mod results;
mod tables;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use seriatim::taylor::{Plan, Study};
use seriatim::{Fields, Rules, Solver, read_scores};

use crate::cli::checkpoint::{self, Origin};
use crate::cli::fault::{Fault, Place};
use crate::cli::flags::{CheckpointFlags, MachineFlags, parse_seconds};
use crate::cli::input;
use crate::cli::progress::with_bar;
use crate::cli::{Exit, atomic_file, complain, signal};

const HELP: &str = "\
Examples:
  seriatim taylor
  seriatim taylor --samples 400 --survival 100 --effort 2000000 --html report.html
  seriatim taylor --series 4 --exact 4 --rules poc --samples 0 --careful 0
  seriatim taylor --games tournament/*.txt
  seriatim taylor --rules scottish --self-play 200 --first-moves 50

One seed gives the same figures at any number of threads. A search that is given up is counted as
unfinished, and widens its figure's interval.

Exit status, the first that applies: 2 bad input, 3 it was interrupted or ran out of time, 1 a game
has an illegal ply, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct TaylorArgs {
    /// The series to report on, such as 4 or 1-12 [default: 1-8]
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    series: Option<RangeInclusive<usize>>,
    /// A game for the census; repeat the flag for more [default: poc, italian and scottish]
    #[arg(long, value_name = "WORDS")]
    rules: Vec<Rules>,
    /// Count every position up to this series, at most 4
    #[arg(long, value_name = "SERIES", default_value_t = Plan::default().exact)]
    exact: usize,
    /// How many games of random play, and how many positions with their twins
    #[arg(long, value_name = "N", default_value_t = Plan::default().samples)]
    samples: usize,
    /// How many games of play that avoids an immediate mate, and in how many random games the last plies are
    /// weighed. Both are slow
    #[arg(long, value_name = "N", default_value_t = Plan::default().careful)]
    careful: usize,
    /// How many P.O.C. games the engine plays at ten times --effort. It plays more at --effort and at a tenth of it,
    /// and as many of each other game at --effort. It plays none unless --series holds 7 and 8
    #[arg(long, value_name = "N", default_value_t = Plan::default().survival)]
    survival: usize,
    /// How many games of the engine against itself, with --effort nodes for each turn
    #[arg(long, value_name = "N", default_value_t = Plan::default().self_play)]
    self_play: usize,
    /// How many such games after each of White's first moves, to rank those
    #[arg(long, value_name = "N", default_value_t = Plan::default().first_moves)]
    first_moves: usize,
    /// Scores of real games. Those that name no rules are under the first game of the census
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
    /// Give up a search after so many nodes
    #[arg(long, value_name = "NODES", default_value_t = Plan::default().effort)]
    effort: u64,
    /// The seed of the random play
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,
    /// Print the witnesses and every table of the census too
    #[arg(long, conflicts_with = "json")]
    full: bool,
    /// Print one JSON object a line, one for each row
    #[arg(long)]
    json: bool,
    /// Write every figure to this file, one to a row
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    csv: Option<PathBuf>,
    /// Write a self-contained report with plots and diagrams to this file
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    html: Option<PathBuf>,
    /// Write the plot of the twins' chances of mate to this file, as SVG
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    plot: Option<PathBuf>,
    /// Stop the whole study after so long, with the figures that it has finished
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    saving: CheckpointFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

fn parse_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let range = first.trim().parse().ok().zip(last.trim_start_matches('=').trim().parse().ok());
    range.map(|(first, last)| first..=last).ok_or("give a series such as 4, or a range such as 1-12")
}

impl TaylorArgs {
    fn plan(&self) -> Plan {
        let mut plan = Plan::default();
        plan.series = self.series.clone().unwrap_or(plan.series);
        plan.rules = if self.rules.is_empty() { plan.rules } else { self.rules.clone() };
        (plan.exact, plan.samples, plan.careful) = (self.exact, self.samples, self.careful);
        (plan.survival, plan.self_play, plan.first_moves) = (self.survival, self.self_play, self.first_moves);
        (plan.effort, plan.seed) = (self.effort, self.seed);
        plan
    }
}

pub fn run(out: &mut impl Write, args: &TaylorArgs, origin: Origin) -> io::Result<Exit> {
    let mut sources = if args.games.is_empty() { Vec::new() } else { input::Source::all(&args.games) };
    let checkpoint = match origin.checkpoint(&args.saving, &mut sources, false, None) {
        Ok(checkpoint) => checkpoint,
        Err(fault) => return fault.report(out, args.json),
    };
    [&args.csv, &args.html, &args.plot]
        .into_iter()
        .flatten()
        .try_for_each(|path| atomic_file::check(path))?;
    let (mut options, mut plan, mut outcome) = (args.machine.options(), args.plan(), Exit::Success);
    options.journal = checkpoint.as_ref().map(|checkpoint| checkpoint.journal.clone());
    let mut defaults = Fields::default();
    defaults.rules = plan.rules.first().map(Rules::to_string);
    let read = move |input| read_scores(input, defaults.clone());
    for item in (!sources.is_empty()).then(|| input::read(sources, "game", read)).into_iter().flatten() {
        match item {
            Ok((mut score, place)) => {
                if let Some(error) = &score.illegal {
                    complain(format_args!(
                        "{}. The plies before it are used, and the result is not.",
                        Fault::new(&place, error).headline()
                    ));
                    outcome = outcome.max(Exit::NoSolution);
                    // The series in which it ended is not known.
                    score.record.drop_result();
                }
                plan.games.push(score.record);
            }
            Err(fault) => outcome = fault.report(out, args.json)?,
        }
    }
    // Figures from only some of the games would pass for the whole.
    if outcome == Exit::BadInput {
        return Ok(outcome);
    }
    let (solver, is_shard) = (Solver::new(options), args.saving.shard.is_some());
    checkpoint::keep(checkpoint.as_ref(), out, |out| {
        let study =
            || with_bar(solver.progress(), |bar| bar.during(Some("taylor"), || Study::new(&solver, &plan)));
        let study = signal::within(args.time_limit, study);
        if signal::CANCEL.is_cancelled() {
            outcome = outcome.max(Exit::CutShort);
        }
        match study {
            Ok(_) if is_shard && outcome == Exit::CutShort => Ok(outcome),
            Ok(_) if is_shard => Ok(Exit::Success),
            Ok(study) => write(out, args, &study, &method(&plan)).map(|()| outcome),
            Err(error) => Fault::new(&Place::Flag("taylor"), &error).report(out, args.json && !is_shard),
        }
    })
}

/// An incomplete study replaces no file.
fn write(out: &mut impl Write, args: &TaylorArgs, study: &Study, method: &str) -> io::Result<()> {
    if study.is_complete {
        args.csv.iter().try_for_each(|path| atomic_file::replace(path, |out| data::csv(out, study)))?;
        args.html
            .iter()
            .try_for_each(|path| atomic_file::replace(path, |out| html::report(out, study, method)))?;
        args.plot.iter().try_for_each(|path| {
            atomic_file::replace(path, |out| out.write_all(plot::twins(study)?.as_bytes()))
        })?;
    }
    if args.json { data::json(out, study) } else { text(out, study, method, args.full) }
}

/// The flags that give these figures again.
fn method(plan: &Plan) -> String {
    let Plan { series, exact, samples, careful, survival, effort, seed, .. } = plan;
    let rules = String::from_iter(plan.rules.iter().map(|rules| format!(" --rules {rules}")));
    let engine = [("self-play", plan.self_play), ("first-moves", plan.first_moves)];
    let engine = String::from_iter(
        engine.iter().filter(|(_, games)| *games > 0).map(|(flag, games)| format!(" --{flag} {games}")),
    );
    let games =
        if plan.games.is_empty() { String::new() } else { format!(", with {} real games", plan.games.len()) };
    format!(
        "seriatim taylor --series {}-{}{rules} --exact {exact} --samples {samples} --careful {careful} \
         --survival {survival} --effort {effort} --seed {seed}{engine}{games}",
        series.start(),
        series.end()
    )
}

const COLUMNS: usize = 100;

fn text(out: &mut impl Write, study: &Study, method: &str, is_full: bool) -> io::Result<()> {
    study
        .verdict
        .iter()
        .try_for_each(|paragraph| writeln!(out, "{}\n", textwrap::fill(paragraph, COLUMNS)))?;
    let mut shown = Vec::from_iter([tables::rows(study)].into_iter().chain(results::tables(study)));
    let has_census = is_full || shown.len() == 1;
    if is_full {
        shown.extend(
            results::lengths(study)
                .into_iter()
                .chain([tables::witnesses(study)])
                .chain(tables::census(study)),
        );
    } else if has_census {
        shown.extend(tables::census(study).next());
    }
    for table in shown {
        writeln!(out, "{}\n", textwrap::fill(&table.title, COLUMNS))?;
        let width = |column: usize| table.cells.iter().map(|row| row[column].len()).max().unwrap_or(0);
        for row in &table.cells {
            let cells = row.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column)));
            writeln!(out, "{}", String::from_iter(cells).trim_end())?;
        }
        writeln!(out)?;
    }
    let legend =
        if has_census { tables::LEGEND } else { "Figures are percentages, with 95% intervals in brackets." };
    let more = if is_full { "" } else { " --full and --html give every figure." };
    writeln!(out, "{}\n\nFrom: {method}", textwrap::fill(&format!("{legend}{more}"), COLUMNS))
}
