//! The play that follows a winning turn, as a tree.

use super::main_lines::{Care, MainLines};
use super::{Part, PlayStyle, Prover, Shown, TurnPlies};
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::Stop;

/// A turn, and the play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub part: Part,
    pub line: TurnPlies,
    /// The turns that the win still needs after this one, if there is a win.
    pub turns: Option<Turns>,
    /// For how many defences this one stands: all have the same answer.
    pub defences: u64,
    pub next: Vec<Branch>,
    /// `next` has only the main lines: no threats, and not every defence.
    pub is_abridged: bool,
}

impl Branch {
    pub fn new(part: Part, line: TurnPlies, turns: Option<Turns>, next: Vec<Branch>) -> Branch {
        Branch { part, line, turns, defences: 1, next, is_abridged: false }
    }
}

/// Hands each turn of some play to its argument.
type Teller<'a> = &'a mut dyn FnMut(Shown) -> Result<(), Stop>;

impl Prover<'_> {
    /// A key with its threats and variations, to a depth of so many defences.
    pub fn key_play(&self, state: &State, key: Ply, turns: Turns, depth: usize) -> Result<Branch, Stop> {
        let (after, turns) = (self.game.after(state, key), turns.less_one());
        let next = self.tree(|tell| self.show_play(&after, turns, &PlayStyle::to_depth(depth), tell))?;
        Ok(Branch::new(Part::Win, vec![key], Some(turns), next))
    }

    /// Follows the longest lines of a key's play, which stop where [`Prover::key_play`] stopped, to their end.
    pub fn finish_play(&self, state: &State, key: &mut Branch) -> Result<(), Stop> {
        fn walk(
            prover: &Prover,
            lines: &mut MainLines,
            state: &State,
            branch: &mut Branch,
        ) -> Result<(), Stop> {
            let state = if branch.part == Part::Threat { &state.passed() } else { state };
            let after = &prover.game.after_line(state, &branch.line);
            if branch.next.is_empty() && branch.part != Part::Defence {
                return lines.extend(after, branch);
            }
            // After a defence only the first answer goes on, since the others are duals.
            let followed = if branch.part == Part::Defence { 1 } else { usize::MAX };
            let rest = |it: &Branch| {
                it.turns.map(|turns| turns.0 - u8::from(it.part == Part::Defence && turns.0 > 0))
            };
            let longest = branch.next.iter().map(rest).max();
            let mut next = branch.next.iter_mut().filter(|it| Some(rest(it)) == longest).take(followed);
            next.try_for_each(|next| walk(prover, lines, after, next))
        }
        walk(self, &mut MainLines::new(self, Turns(1), Care::Full), state, key)
    }

    /// The defences that would lose if the player could leave out his first move, each with its answers. In `passed`
    /// he has.
    pub fn set_play(&self, passed: &State, within: Turns) -> Result<Vec<Branch>, Stop> {
        if within.0 < 2 {
            return Ok(Vec::new());
        }
        self.tree(|tell| self.show_defences(passed, within.less_one(), &PlayStyle::to_depth(1), tell))
    }

    /// The tries, each with its play and then its refutation.
    pub fn tries(&self, state: &State, within: Turns, depth: usize) -> Result<Vec<Branch>, Stop> {
        let plies = self.game.plies(state);
        let (refutations, ended) = self.with_worker(|worker| {
            worker.map(&plies, |worker, &ply| {
                worker.refutations(&self.game.after(state, ply), within.less_one(), 1)
            })
        });
        ended?;
        let tries = plies.iter().zip(refutations).filter_map(|(&ply, found)| Some((ply, *found?.first()?)));
        let branch = |(ply, refutation)| {
            let mut next = self.key_play(state, ply, within, depth)?.next;
            next.push(Branch::new(Part::Refutation, vec![refutation], None, Vec::new()));
            Ok(Branch::new(Part::Try, vec![ply], None, next))
        };
        tries.map(branch).collect()
    }

    /// The play that `show` tells of, which starts with the second turn.
    fn tree(&self, show: impl FnOnce(Teller) -> Result<(), Stop>) -> Result<Vec<Branch>, Stop> {
        // The branches on the way to the latest, each with the place of its turn.
        let mut path = vec![(0, Branch::new(Part::Win, Vec::new(), None, Vec::new()))];
        let close = |path: &mut Vec<(usize, Branch)>, parent: usize| {
            while let Some((_, branch)) = path.pop_if(|(place, _)| *place > parent) {
                path.last_mut().expect("the root is never closed").1.next.push(branch);
            }
        };
        show(&mut |shown| {
            let Shown::Ply { part, ply, turns, place, .. } = shown else { return Ok(()) };
            self.tree_memory().pay_for(&[ply])?;
            close(&mut path, place - 1 - usize::from(part == Part::Threat));
            path.push((place, Branch::new(part, vec![ply], Some(turns), Vec::new())));
            Ok(())
        })?;
        close(&mut path, 0);
        Ok(path.swap_remove(0).1.next)
    }
}
