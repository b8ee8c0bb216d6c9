//! The play that follows a winning turn, for people to read. It is the same at every run.

use super::worker::Worker;
use super::{Line, Prover};
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::Halt;

/// The part that a turn plays in a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A turn of the player's that wins.
    Win,
    /// What would win if the defender could leave out his move.
    Threat,
    /// A turn of the opponent's that loses.
    Defence,
    /// A first move that fails to just one defence.
    Try,
    /// That defence.
    Refutation,
}

/// A turn, and the play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub part: Part,
    pub line: Line,
    /// The turns that the win still needs after this one, if there is a win.
    pub turns: Option<Turns>,
    /// For how many defences this one stands: all have the same answer.
    pub defences: u64,
    pub next: Vec<Branch>,
}

impl Branch {
    fn new(part: Part, line: Line, turns: Option<Turns>, next: Vec<Branch>) -> Branch {
        Branch { part, line, turns, defences: 1, next }
    }
}

/// Of the defences in a game, so many groups are kept.
const MAIN_DEFENCES: usize = 8;

impl Prover<'_> {
    /// A key with its threats and variations, to a depth of so many defences.
    pub fn key_play(&self, state: &State, key: Ply, turns: Turns, depth: usize) -> Result<Branch, Halt> {
        self.with_worker(|worker| worker.move_play(Part::Win, state, key, turns, depth))
    }

    /// The defences that would lose if the player could leave out his first move, each with its answers.
    pub fn set_play(&self, state: &State, within: Turns) -> Result<Vec<Branch>, Halt> {
        if state.position.in_check(state.mover) || within.0 < 2 {
            return Ok(Vec::new());
        }
        self.with_worker(|worker| worker.defences(&state.passed(), within.less_one(), &[], 1))
    }

    /// The tries, each with its play and then its refutation.
    pub fn tries(&self, state: &State, within: Turns, depth: usize) -> Result<Vec<Branch>, Halt> {
        let plies = self.game.plies(state);
        let (tries, ended) = self.with_worker(|worker| {
            worker.map(&plies, |worker, &ply| {
                let Some(refutation) =
                    worker.sole_refutation(&self.game.after(state, ply), within.less_one())?
                else {
                    return Ok(None);
                };
                let mut branch = worker.move_play(Part::Try, state, ply, within, depth)?;
                branch.next.push(Branch::new(Part::Refutation, vec![refutation], None, Vec::new()));
                Ok(Some(Branch { turns: None, ..branch }))
            })
        });
        ended.map(|()| tries.into_iter().flatten().flatten().collect())
    }

    /// In a game that the player wins in `turns` at the least, by `line` if he has the first: the main
    /// defences with their answers, to a depth of so many defences.
    pub fn game_play(
        &self,
        state: &State,
        turns: Turns,
        line: Line,
        depth: usize,
    ) -> Result<Vec<Branch>, Halt> {
        self.with_worker(|worker| match line.is_empty() {
            true => worker.game_play(state, turns, depth),
            false => Ok(vec![worker.turn_play(state, line, turns, depth)?]),
        })
    }
}

impl Worker<'_> {
    fn sole_refutation(&mut self, state: &State, turns: Turns) -> Result<Option<Ply>, Halt> {
        let (game, mut found) = (self.prover.game, None);
        for ply in game.plies(state).into_iter().filter(|_| turns.0 > 0) {
            if self.serves(&game.after(state, ply), turns, false)? && found.replace(ply).is_some() {
                return Ok(None);
            }
        }
        Ok(found)
    }

    /// A problem's move, made with so many turns left, and then its threats and the defences that stop
    /// them all, each with its quickest answers.
    fn move_play(
        &mut self,
        part: Part,
        state: &State,
        ply: Ply,
        turns: Turns,
        depth: usize,
    ) -> Result<Branch, Halt> {
        let game = self.prover.game;
        let (after, turns) = (game.after(state, ply), turns.less_one());
        let mut next = Vec::new();
        if depth > 0 && turns.0 > 0 && game.outcome(&after).is_none() {
            if !after.position.in_check(after.mover) {
                next = self.answers(Part::Threat, &after.passed(), turns.less_one(), depth - 1)?;
            }
            next.extend(self.defences(&after, turns, &next, depth)?);
        }
        Ok(Branch::new(part, vec![ply], Some(turns), next))
    }

    /// The losing defences that stop all the threats.
    fn defences(
        &mut self,
        state: &State,
        turns: Turns,
        threats: &[Branch],
        depth: usize,
    ) -> Result<Vec<Branch>, Halt> {
        let (game, mut defences) = (self.prover.game, Vec::new());
        for defence in game.plies(state) {
            let end = game.after(state, defence);
            let Some(needs) = self.least(&end, turns.less_one())? else { continue };
            let mut is_idle = false;
            for threat in threats.iter().filter(|threat| game.allows(&end, threat.line[0])) {
                is_idle |= self.wins(&game.after(&end, threat.line[0]), threat.turns.unwrap_or(Turns(0)))?;
            }
            if !is_idle {
                let answers = self.answers(Part::Win, &end, needs, depth - 1)?;
                defences.push(Branch::new(Part::Defence, vec![defence], Some(needs), answers));
            }
        }
        Ok(defences)
    }

    /// Each of the player's quickest wins within so many turns.
    fn answers(
        &mut self,
        part: Part,
        state: &State,
        within: Turns,
        depth: usize,
    ) -> Result<Vec<Branch>, Halt> {
        self.report()?;
        let (game, mut answers) = (self.prover.game, Vec::new());
        if let Some(turns) = self.least(state, within)? {
            for ply in game.plies(state) {
                if self.serves(&game.after(state, ply), turns, true)? {
                    // A selfmate's last defences are the mates themselves, so they are always shown.
                    let depth = depth.max(usize::from(turns.0 == 2));
                    answers.push(self.move_play(part, state, ply, turns, depth)?);
                }
            }
        }
        Ok(answers)
    }

    fn turn_play(&mut self, state: &State, line: Line, turns: Turns, depth: usize) -> Result<Branch, Halt> {
        let end = self.prover.game.after_line(state, &line);
        let next = self.game_play(&end, turns.less_one(), depth)?;
        Ok(Branch::new(Part::Win, line, Some(turns.less_one()), next))
    }

    /// The play from a state that the player wins in `turns` at the least.
    fn game_play(&mut self, state: &State, turns: Turns, depth: usize) -> Result<Vec<Branch>, Halt> {
        let Prover { game, player, .. } = *self.prover;
        if turns.0 == 0 {
            return Ok(Vec::new());
        }
        if game.chooser(state) == player {
            let line = self.steady_turn(state, turns)?;
            return line.into_iter().map(|line| self.turn_play(state, line, turns, depth)).collect();
        }
        let mut branches = Vec::new();
        for Group { line, needs, answer, defences } in
            if depth > 0 { self.groups(state, turns)? } else { Vec::new() }
        {
            let end = game.after_line(state, &line);
            let next = match answer {
                Some(answer) => vec![self.turn_play(&end, answer, needs, depth - 1)?],
                None => self.game_play(&end, needs, depth - 1)?,
            };
            branches.push(Branch { defences, ..Branch::new(Part::Defence, line, Some(needs), next) });
        }
        Ok(branches)
    }

    /// The main groups of defences: those that hold out longest, and of these the largest.
    fn groups(&mut self, state: &State, turns: Turns) -> Result<Vec<Group>, Halt> {
        let Prover { game, player, control, .. } = *self.prover;
        let (mut groups, mut ends, mut claim) =
            (Vec::<Group>::new(), game.ends(state), control.memory.open());
        while let Some((line, end)) = ends.next() {
            self.tick()?;
            claim.grow_to(ends.bytes()).then_some(()).ok_or(Halt)?;
            let needs = self.least(&end, turns.less_one())?.expect("every defence loses");
            let is_answered = needs.0 > 0 && game.chooser(&end) == player;
            let mut found = None;
            for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.needs == needs) {
                let meets = match &group.answer {
                    Some(answer) if is_answered => match game.play_turn(&end, answer) {
                        Some((next, plies)) => plies == answer.len() && self.serves(&next, needs, true)?,
                        None => false,
                    },
                    answer => answer.is_none() && !is_answered,
                };
                if meets {
                    found = Some(index);
                    break;
                }
            }
            if let Some(index) = found {
                groups[index].defences += 1;
                // The answers that meet the most drift to the front.
                groups.swap(index, index / 2);
            } else {
                let answer = if is_answered { self.steady_turn(&end, needs)? } else { None };
                groups.push(Group { line, needs, answer, defences: 1 });
            }
        }
        groups.sort_by_key(|group| std::cmp::Reverse((group.needs, group.defences)));
        groups.truncate(MAIN_DEFENCES);
        Ok(groups)
    }
}

/// Defences that hold out equally long and are met by one answer, with the first of them.
struct Group {
    line: Line,
    needs: Turns,
    answer: Option<Line>,
    defences: u64,
}
