//! The `endings` command.

use std::io::{self, Write};

use clap::Args;
use seriatim::{Bishops, Ending, EndingStudy, EndingTheory, Material, Rules, Solver};

use crate::cli::fault::{Fault, Place};
use crate::cli::flags::SearchFlags;
use crate::cli::progress::with_bar;
use crate::cli::{Exit, complain, json, wording};

const HELP: &str = "\
Examples:
  seriatim endings KQvK KRvK KNNvK
  seriatim endings KPvKP --series 9 --rules scottish
  seriatim endings KBBNvK --memory 2G

Each row is for the side that is written first, when it is to start a series. White has the odd series, and Black the
even ones. To solve one position, use `seriatim advise` or `seriatim solve --within`.

Exit status, the first that applies: 2 bad input, 3 a table was cut short, 0 otherwise.";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct EndingsArgs {
    /// Up to five men, such as KRvKN [default: every ending of up to four]
    #[arg(value_name = "MATERIAL")]
    materials: Vec<Material>,
    /// italian or scottish, alone or with logical or no-en-passant
    #[arg(long, value_name = "WORDS", default_value = "italian")]
    rules: Rules,
    /// The number of the series that starts the ending [default: any long one]
    #[arg(long, value_name = "N")]
    series: Option<usize>,
    /// Print one JSON object a line, one for each row
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    means: SearchFlags,
}

pub fn run(out: &mut impl Write, args: &EndingsArgs) -> io::Result<Exit> {
    let solver = Solver::new(args.means.options());
    let study = || EndingStudy::of(&solver, &args.rules, &args.materials, args.series);
    let study = match with_bar(solver.progress(), |bar| bar.during(None, study)) {
        Ok(study) => study,
        Err(error) => return Fault::new(&Place::Flag("endings"), &error).report(out, args.json),
    };
    if args.json {
        study.rows.iter().try_for_each(|row| json::write(out, row))?;
    } else if !study.rows.is_empty() {
        table(out, &study.rows)?;
    }
    out.flush()?;
    for (material, ending) in &study.unfinished {
        let hint = if *ending == Ending::OutOfMemory { ": raise --memory" } else { "" };
        complain(format_args!("{material} is not solved, because {}{hint}", wording::cause(*ending)));
    }
    Ok(if study.unfinished.is_empty() { Exit::Success } else { Exit::CutShort })
}

fn table(out: &mut impl Write, rows: &[EndingTheory]) -> io::Result<()> {
    let name = |row: &EndingTheory| match row.bishops {
        Some(Bishops::Opposite) => format!("{}, unlike bishops", row.material),
        Some(Bishops::Same) => format!("{}, like bishops", row.material),
        None => row.material.to_string(),
    };
    let width = rows.iter().map(|row| name(row).len()).fold("material".len(), usize::max);
    writeln!(out, "{:width$}  player     won  longest win", "material")?;
    for row in rows {
        write!(out, "{:width$}  {:6} {:>7}", name(row), row.player, share(row))?;
        if let Some(win) = &row.longest {
            let (turns, position) = (wording::turns(win.turns), win.fen.trim_end_matches([' ', '-']));
            write!(out, "  {turns:8}  {position} {}", win.series)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// It is never rounded to all or to none.
fn share(row: &EndingTheory) -> String {
    match row.won {
        0 => "none".into(),
        won if won == row.positions => "all".into(),
        won => format!("{:.2}%", (100.0 * won as f64 / row.positions as f64).clamp(0.01, 99.99)),
    }
}
