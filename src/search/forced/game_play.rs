//! The main lines of a forced win in a game. They are the same at every run.

use super::prover::TreeMemory;
use super::worker::Worker;
use super::{Branch, Part, Prover, TurnPlies};
use crate::rules::{State, Turns};
use crate::search::Stop;

/// Of the defences in a game, so many groups are kept.
const MAIN_DEFENCES: usize = 8;

/// A generous size for a group, with its two turns.
const GROUP_BYTES: usize = 512;

impl Prover<'_> {
    /// In a game that the player wins in `turns` at the least, by `line` if he has the first: the main
    /// defences with their answers, to a depth of so many defences.
    pub fn game_play(
        &self,
        state: &State,
        turns: Turns,
        line: TurnPlies,
        depth: usize,
    ) -> Result<Vec<Branch>, Stop> {
        let tree = &mut *self.tree_memory();
        self.with_worker(|worker| match line.is_empty() {
            true => worker.game_play(state, turns, depth, tree),
            false => Ok(vec![worker.turn_play(state, line, turns, depth, tree)?]),
        })
    }
}

impl Worker<'_> {
    fn turn_play(
        &mut self,
        state: &State,
        line: TurnPlies,
        turns: Turns,
        depth: usize,
        tree: &mut TreeMemory,
    ) -> Result<Branch, Stop> {
        tree.pay_for(&line)?;
        let end = self.prover.game.after_line(state, &line);
        let next = self.game_play(&end, turns.less_one(), depth, tree)?;
        Ok(Branch::new(Part::Win, line, Some(turns.less_one()), next))
    }

    /// The play from a state that the player wins in `turns` at the least.
    fn game_play(
        &mut self,
        state: &State,
        turns: Turns,
        depth: usize,
        tree: &mut TreeMemory,
    ) -> Result<Vec<Branch>, Stop> {
        let Prover { game, player, .. } = *self.prover;
        if turns.0 == 0 {
            return Ok(Vec::new());
        }
        if game.chooser(state) == player {
            let line = self.steady_turn(state, turns)?;
            return line.into_iter().map(|line| self.turn_play(state, line, turns, depth, tree)).collect();
        }
        let mut branches = Vec::new();
        for Group { line, needs, answer, defences } in
            if depth > 0 { self.groups(state, turns)? } else { Vec::new() }
        {
            tree.pay_for(&line)?;
            let end = game.after_line(state, &line);
            let next = match answer {
                Some(answer) => vec![self.turn_play(&end, answer, needs, depth - 1, tree)?],
                None => self.game_play(&end, needs, depth - 1, tree)?,
            };
            branches.push(Branch { defences, ..Branch::new(Part::Defence, line, Some(needs), next) });
        }
        Ok(branches)
    }

    /// The main groups of defences: those that hold out longest, and of these the largest.
    fn groups(&mut self, state: &State, turns: Turns) -> Result<Vec<Group>, Stop> {
        let Prover { game, player, control, .. } = *self.prover;
        let (mut groups, mut ends, mut claim) =
            (Vec::<Group>::new(), game.ends(state), control.memory.open());
        while let Some((line, end)) = ends.next() {
            self.tick()?;
            claim.require(ends.bytes() + groups.len() * GROUP_BYTES)?;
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
    line: TurnPlies,
    needs: Turns,
    answer: Option<TurnPlies>,
    defences: u64,
}
