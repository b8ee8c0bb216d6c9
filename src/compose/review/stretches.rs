//! The review of a parry series that is resisted, or of a forced play with an introduction.

use super::{Intention, Kind, Line, Review, with_prover};
use crate::board::{Plies, Ply};
use crate::compose::verdict::MOST_LINES;
use crate::rules::{Contest, Turns};
use crate::search::Control;
use crate::solve::{Report, Solution};

pub fn review(report: &Report, contest: &Contest, written: &[Vec<Ply>], control: &Control) -> Review {
    let (Contest { game, start, within, .. }, mut review) = (contest, Review::default());
    with_prover(contest, control, |prover| {
        for line in written {
            let solution = Solution::of(&report.problem, line);
            match prover.wins(&game.after_line(start, line), Turns(within.0 - line.len() as u8)) {
                Ok(true) => review.lines.push(Line::new(solution, Kind::Intended)),
                Ok(false) => review.objection = Some(format!("{} does not win in time", solution.text())),
                Err(_) => (review.is_unfinished, review.intention) = (true, Some(Intention::Unknown)),
            }
        }
    });
    for solution in report.solutions().take(MOST_LINES) {
        if review.lines.iter().all(|line| line.solution != solution) {
            let shared = |first: &Line| {
                first.solution.uci().iter().zip(solution.uci()).take_while(|(a, b)| a == b).count()
            };
            let parting = review.lines.first().map(|first| (0, Plies(shared(first) as u16 + 1)));
            review.lines.push(Line { parting, ..Line::new(solution, Kind::Solution) });
        }
    }
    review
}
