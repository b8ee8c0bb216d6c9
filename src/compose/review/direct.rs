//! The review of a direct problem or a selfmate, whose solutions are its keys with the play after them.

use super::{Intention, Kind, Line, Review, with_prover};
use crate::board::{Plies, Ply};
use crate::formats::intention;
use crate::rules::{Contest, State};
use crate::search::{Branch, Control, Part, Prover, Stop, Worth, WrittenMove};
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
    let is_unchecked = check_written(report, contest, control, &mut review).is_err();
    review.intention = is_unchecked.then_some(Intention::Unknown);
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

/// Sets the objection to the written solution, if there is one. An error means that it is neither proved nor refuted.
fn check_written(
    report: &Report,
    contest: &Contest,
    control: &Control,
    review: &mut Review,
) -> Result<(), Stop> {
    let (problem, Contest { game, within, .. }) = (&report.problem, contest);
    let written = report.forced.as_ref().map_or(&[][..], |forced| &forced.written);
    let is_key = |it: &&WrittenMove| it.left == within.less_one();
    let keys = [report.keys(), written.iter().filter(is_key).map(|it| it.ply).collect()].concat();
    if problem.solution_text().is_none() || keys.is_empty() {
        return Ok(());
    }
    let leads_to =
        |it: &WrittenMove, state: &State, left| it.left == left && game.after(&it.before, it.ply) == *state;

    // The search for keys has settled most of the moves. One that is still open is no flaw, but the others may be.
    let mut unsettled = Ok(());
    let flaw = with_prover(contest, control, |prover| {
        intention::flawed_variation(problem, contest, &keys, |state, left| {
            Ok::<_, Stop>(match written.iter().find(|it| leads_to(it, state, left)).map(|it| it.worth) {
                Some(Worth::Wins) => true,
                Some(Worth::Fails(_)) => false,
                _ => prover.wins(state, left).inspect_err(|&stop| unsettled = Err(stop)).unwrap_or(true),
            })
        })
    })?;
    let is_refuted = |it: &&WrittenMove| matches!(it.worth, Worth::Fails(_));
    let faults = report.written().faults;
    let is_no_key =
        !faults.is_empty() && written.iter().filter(is_key).filter(is_refuted).count() >= faults.len();
    review.objection = flaw.or(faults.into_iter().next().filter(|_| is_no_key));
    if review.objection.is_none() {
        return unsettled;
    }

    // One missed defence makes the earlier moves fail too, to the composer's own defences. So the last move that fails to a
    // defence that he did not write is shown, or else the first that fails.
    let mut claimed = Vec::from_iter(written.iter().filter(is_key));
    intention::flawed_variation(problem, contest, &keys, |state, left| {
        claimed.extend(written.iter().filter(|it| leads_to(it, state, left)));
        Ok::<_, Stop>(true)
    })?;
    let refutation = |it: &WrittenMove| match it.worth {
        Worth::Fails(Some(defence)) => Some((*it, defence)),
        _ => None,
    };
    let refuted = Vec::from_iter(claimed.into_iter().filter_map(refutation));
    let is_unwritten = |(it, defence): &&(WrittenMove, Ply)| {
        let end = game.after_line(&it.before, &[it.ply, *defence]);
        it.left.0 > 1 && written.iter().all(|next| next.before != end)
    };
    let missed = refuted.iter().filter(is_unwritten).min_by_key(|(it, _)| it.left);
    review.missed_defence = missed.or(refuted.iter().max_by_key(|(it, _)| it.left)).map(|(it, defence)| {
        Solution::of_play(game, &it.before, &[it.ply, *defence], within.get() - it.left.get() - 1)
    });
    Ok(())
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
