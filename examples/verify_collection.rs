//! Gives a verdict on each problem of a file, in any format.
//!
//! `cargo run --example verify_collection docs/collection.olv`

use std::error::Error;
use std::fs::File;
use std::io::BufReader;
use std::time::Duration;

use seriatim::{Fields, Options, Solver, read_problems};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give a file of problems")?;
    let mut options = Options::default();
    (options.review, options.time_limit) = (true, Some(Duration::from_secs(10)));
    let solver = Solver::new(options);
    for problem in read_problems(BufReader::new(File::open(path)?), Fields::default()) {
        let report = match problem {
            Ok(problem) => solver.solve(&problem),
            Err(error) => {
                eprintln!("line {}: {error}", error.line().unwrap_or(1));
                continue;
            }
        };
        let problem = report.problem();
        println!("{}: {problem}: {}", problem.id().unwrap_or("?"), report.verdict_name());
        if let Some(why) = report.review().and_then(|review| review.objection.as_ref()) {
            println!("  {why}");
        }
    }
    Ok(())
}
