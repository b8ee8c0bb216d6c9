//! Watches a search, cancels it, and takes it up again from what it saved.
//!
//! `cargo run --release --example stop_and_resume`

use std::thread;
use std::time::Duration;

use seriatim::{InputError, Journal, Options, Problem, Solver};

fn solver(journal: &Journal) -> Solver {
    let mut options = Options::default();
    options.journal = Some(journal.clone());
    Solver::new(options)
}

fn main() -> Result<(), InputError> {
    let problem = Problem::composed("5b1q/p5n1/5K2/R6p/6P1/5p2/1k6/1bb3r1 b", "h#5")?;
    let journal = Journal::default();
    let job = solver(&journal).job();
    let first = thread::scope(|scope| {
        let solving = scope.spawn(|| job.solve(&problem));
        while !solving.is_finished() && job.progress().nodes() < 100_000 {
            thread::sleep(Duration::from_millis(1));
        }
        job.cancel();
        solving.join().expect("the search does not panic")
    });
    println!("{:?} after {} nodes, with {} solutions", first.ending(), first.nodes(), first.count());

    // The text could wait in a file, or go to another machine.
    let resumed = Journal::default();
    resumed.load(&journal.save())?;
    let second = solver(&resumed).solve(&problem);
    println!("{:?} after {} more, with {} solutions", second.ending(), second.nodes(), second.count());
    Ok(())
}
