//! The flaws after the key of a problem in which the opponent resists: duals, and play that is too short.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::with_prover;
use crate::board::{Key, Ply};
use crate::compose::verdict::stop_of;
use crate::formats::intention;
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};
use crate::search::{Control, Ending, Prover, Stop};
use crate::solve::Solution;

/// A place in the play after a key where the solver has several ways to win, or wins before his time.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Dual {
    /// The play that leads there, from the key on. A defence that is left out for a threat is `0000`.
    pub after: Solution,
    /// The quickest ways on. There are several, unless the only flaw is that it is short.
    pub choices: Vec<Solution>,
    /// They are the threat, and not the answer to a defence.
    #[serde(rename = "threat")]
    pub is_threat: bool,
    /// They win in fewer moves than are left.
    #[serde(rename = "short")]
    pub is_short: bool,
    /// The composer wrote down this threat or this defence.
    #[serde(rename = "written")]
    pub is_written: bool,
}

/// The search ends with so many, and lists so many choices for each.
const MOST_DUALS: usize = 1000;
const MOST_CHOICES: usize = 256;

struct DualFinder<'a> {
    contest: &'a Contest,
    prover: &'a Prover<'a>,
    /// The states through which the written solution goes.
    written: &'a FxHashSet<Key>,
    /// A position that several lines reach is looked at once.
    seen: FxHashSet<(Key, Turns)>,
    duals: Vec<Dual>,
}

/// The duals after these solutions, those in the written play first; and whether they are all that there are. The written
/// play is searched first, so that the effort goes to it.
pub fn find(
    problem: &Problem,
    contest: &Contest,
    solutions: &[Vec<Ply>],
    control: &Control,
) -> (Vec<Dual>, bool) {
    let Contest { game, start, within, .. } = contest;
    if solutions.is_empty() {
        return (Vec::new(), true);
    }
    let written = &intention::written_states(problem, contest);
    with_prover(contest, control, |prover| {
        let mut finder =
            DualFinder { contest, prover, written, seen: FxHashSet::default(), duals: Vec::new() };
        let ended = solutions.iter().try_for_each(|line| {
            let (end, left) = (game.after_line(start, line), Turns(within.0 - line.len() as u8));
            // A key that is too quick is a flaw of its own, and its play is measured by its own length.
            let turns = prover.turns_needed(&end, left)?;
            turns.map_or(Ok(()), |turns| {
                finder.defences(&end, turns, &Solution::of(problem, line), line.len())
            })
        });
        finder.duals.sort_by_key(|dual| (!dual.is_written, dual.is_short, dual.after.uci().len()));
        (finder.duals, ended.is_ok())
    })
}

impl DualFinder<'_> {
    fn is_written(&self, state: &State) -> bool {
        self.written.contains(&state.key())
    }

    /// The quickest wins from a state, and the turns that they take.
    fn choices(&self, state: &State, within: Turns) -> Result<(Vec<Vec<Ply>>, Turns), Stop> {
        let mut choices = Vec::new();
        let Some(needs) = self.prover.turns_needed(state, within)?.filter(|needs| needs.0 > 0) else {
            return Ok((choices, Turns(0)));
        };
        let listed = self.prover.each_stretch(state, needs, &mut |line, _, _| {
            choices.push(line.to_vec());
            if choices.len() < MOST_CHOICES { Ok(()) } else { Err(Stop::Enough) }
        });
        stop_of(Ending::of(&listed)).map(|()| (choices, needs))
    }

    /// The threat and the variations after a move that leaves so many turns. `turn` counts the turns before.
    fn defences(&mut self, state: &State, turns: Turns, line: &Solution, turn: usize) -> Result<(), Stop> {
        let game = &self.contest.game;
        if turns.0 < 2 || !self.seen.insert((state.key(), turns)) {
            return Ok(());
        }
        let (full, passed) = (turns.less_one(), state.passed());
        let (threats, length) = match state.position.in_check(state.mover) {
            true => (Vec::new(), Turns(0)),
            false => self.choices(&passed, full)?,
        };
        let mut branches = vec![(None, passed)];
        branches.extend(game.plies(state).into_iter().map(|ply| (Some(ply), game.after(state, ply))));
        branches.sort_by_key(|(_, end)| !self.is_written(end));
        for (defence, end) in branches {
            let Some(defence) = defence else {
                self.note(&end, (&threats, length), full, line.then(&Solution::of_threat()), turn + 1)?;
                continue;
            };
            // A ply that stops no threat makes no variation, unless the composer says that it does.
            let mut is_variation = true;
            for threat in
                threats.iter().filter(|threat| !self.is_written(&end) && game.allows(&end, threat[0]))
            {
                is_variation =
                    is_variation && !self.prover.wins(&game.after(&end, threat[0]), length.less_one())?;
            }
            if is_variation {
                let (choices, needs) = self.choices(&end, full)?;
                let line = line.then(&Solution::of_play(game, state, &[defence], turn));
                self.note(&end, (&choices, needs), full, line, turn + 1)?;
            }
        }
        Ok(())
    }

    /// Notes the choices if they are a flaw, and follows those that are written, or else the first if it has the full length.
    fn note(
        &mut self,
        state: &State,
        (choices, needs): (&[Vec<Ply>], Turns),
        full: Turns,
        after: Solution,
        turn: usize,
    ) -> Result<(), Stop> {
        let game = &self.contest.game;
        let texts = Vec::from_iter(choices.iter().map(|line| Solution::of_play(game, state, line, turn)));
        let (is_short, is_written) = (needs < full, self.is_written(state));
        if choices.len() > usize::from(!is_short) {
            if self.duals.len() == MOST_DUALS {
                return Err(Stop::Enough);
            }
            let is_threat = after.uci().last() == Solution::of_threat().uci().last();
            let (after, choices) = (after.clone(), texts.clone());
            self.duals.push(Dual { after, choices, is_threat, is_short, is_written });
        }
        let ends = Vec::from_iter(choices.iter().map(|line| game.after_line(state, line)));
        let has_written = ends.iter().any(|end| self.is_written(end));
        for (place, end) in ends.iter().enumerate() {
            if self.is_written(end) || !has_written && !is_short && place == 0 {
                let plies = choices[place].len();
                self.defences(end, Turns(needs.0 - plies as u8), &after.then(&texts[place]), turn + plies)?;
            }
        }
        Ok(())
    }
}
