//! The review of a direct problem or a selfmate, whose solutions are its keys with the play after them.

use super::{Intention, Kind, Line, Review, with_prover};
use crate::board::{Plies, Ply};
use crate::formats::intention;
use crate::rules::{Contest, State};
use crate::search::{Branch, Control, Part, Prover, Stop};
use crate::solve::{Report, Solution};

/// The play is followed through so many defences, and so many of its pure mates are listed.
const DEPTH: usize = 3;
const MOST_MATES: usize = 20;

pub fn review(
    report: &Report,
    contest: &Contest,
    intended: &[Ply],
    is_sound: bool,
    control: &Control,
) -> Review {
    let (problem, mut keys) = (&report.problem, report.keys());
    keys.sort_by_key(|key| !intended.contains(key));
    let line = |(place, key): (usize, &Ply)| Line {
        parting: (place >= intended.len().max(1)).then_some((0, Plies(1))),
        ..Line::new(
            Solution::of(problem, &[*key]),
            if place < intended.len() { Kind::Intended } else { Kind::Solution },
        )
    };
    let mut review = Review { lines: keys.iter().enumerate().map(line).collect(), ..Review::default() };
    let flaw = (!intended.is_empty()).then(|| {
        with_prover(contest, control, |prover| {
            intention::flawed_variation(problem, contest, &keys, |state, turns| prover.wins(state, turns))
        })
    });
    let is_unchecked = matches!(flaw, Some(Err(_)));
    review.intention = is_unchecked.then_some(Intention::Unknown);
    review.objection = flaw.and_then(Result::ok).flatten();
    let mut finish = || {
        if let Some(start) = problem.set_start().filter(|_| problem.has_set_play) {
            let set = with_prover(contest, control, |prover| prover.set_play(&start, contest.within))?;
            let mut collector = LineCollector { contest, kind: Kind::Set, lines: &mut review.lines };
            collector.follow(&start, &set, &Solution::default(), 1);
        }
        if !is_sound {
            return Ok(());
        }
        let play = with_prover(contest, control, |prover| play_of(prover, contest, &keys))?;
        let mut mates = Vec::new();
        LineCollector { contest, kind: Kind::Variation, lines: &mut mates }.follow(
            &contest.start,
            &play,
            &Solution::default(),
            0,
        );
        review.lines.extend(mates.into_iter().take(MOST_MATES));
        Ok::<_, Stop>(())
    };
    review.is_unfinished = finish().is_err() || is_unchecked;
    review
}

fn play_of(prover: &Prover, contest: &Contest, keys: &[Ply]) -> Result<Vec<Branch>, Stop> {
    keys.iter().map(|&key| prover.key_play(&contest.start, key, contest.within, DEPTH)).collect()
}

/// Turns a tree of play into lines.
struct LineCollector<'a> {
    contest: &'a Contest,
    kind: Kind,
    lines: &'a mut Vec<Line>,
}

impl LineCollector<'_> {
    /// `turn` counts the turns before these branches.
    fn follow(&mut self, state: &State, branches: &[Branch], before: &Solution, turn: usize) {
        let game = &self.contest.game;
        for Branch { part, line, next, .. } in branches {
            let (state, turn, before) = match part {
                Part::Threat => (state.passed(), turn + 1, before.then(&Solution::of_threat())),
                _ => (*state, turn, before.clone()),
            };
            let solution = before.then(&Solution::of_turn(game, &state, line).numbered(turn));
            let end = game.after_line(&state, line);
            let mut line = Line::new(solution, self.kind);
            if game.has_won(&end, self.contest.player) {
                line = line.ending_in(&end.position, end.mover);
            }
            if next.is_empty() && (self.kind == Kind::Set || line.purity.is_some()) {
                self.lines.push(line);
            } else {
                self.follow(&end, next, &line.solution, turn + 1);
            }
        }
    }
}
