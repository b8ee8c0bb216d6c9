//! The checker of proofs. It has no search and no cut. It trusts the referee, and that no two states of a
//! proof have the same 128-bit key.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Contest, State, Turns};
use crate::board::{Key, Ply};

/// The number of a position in a proof. The start is 0.
pub type ProofNode = u32;

/// A way to win, as a proof states it. `L` is a line as it is written.
pub struct ProofTree<L> {
    /// The turns at each position, each with the position that it leads to unless it ends the game.
    pub turns: FxHashMap<ProofNode, Vec<(L, Option<ProofNode>)>>,
}

impl<L: std::fmt::Display> ProofTree<L> {
    /// The most turns that the tree needs to win the contest, or its first flaw. `read` gives the plies of a line at
    /// a state, and `write` does the reverse. At each step `may_hold` is given the bytes in use besides the tree, and
    /// says whether to go on.
    pub fn check(
        &self,
        contest: &Contest,
        read: impl Fn(&State, &L) -> Option<Vec<Ply>>,
        write: impl Fn(&[Ply]) -> L,
        mut may_hold: impl FnMut(usize) -> bool,
    ) -> Result<Turns, String> {
        let mut checker = Checker {
            tree: self,
            contest,
            read,
            write,
            may_hold: &mut may_hold,
            known: FxHashMap::default(),
        };
        checker.check(Some(0), &contest.start, contest.within)
    }
}

/// A generous size for a position that has been checked, with its share of the maps that double.
const KNOWN_BYTES: usize = 200;

struct Checker<'a, L, R, W> {
    tree: &'a ProofTree<L>,
    contest: &'a Contest,
    read: R,
    write: W,
    may_hold: &'a mut dyn FnMut(usize) -> bool,
    known: FxHashMap<(ProofNode, Key), Turns>,
}

impl<L, R, W> Checker<'_, L, R, W>
where
    L: std::fmt::Display,
    R: Fn(&State, &L) -> Option<Vec<Ply>>,
    W: Fn(&[Ply]) -> L,
{
    fn go_on(&mut self, bytes: usize) -> Result<(), String> {
        (self.may_hold)(bytes + self.known.len() * KNOWN_BYTES).then_some(()).ok_or_else(String::new)
    }

    fn check(&mut self, fork: Option<ProofNode>, state: &State, left: Turns) -> Result<Turns, String> {
        self.go_on(0)?;
        let Contest { game, player, .. } = self.contest;
        if game.has_won(state, *player) {
            return Ok(Turns(0));
        }
        let Some(fork) = fork.filter(|_| game.outcome(state).is_none()) else {
            return Err("the game is not won".into());
        };
        if let Some(&turns) = self.known.get(&(fork, state.key())).filter(|&&turns| turns <= left) {
            return Ok(turns);
        }
        if left.0 == 0 {
            return Err("the game is not won in time".into());
        }
        let turns = self.tree.turns.get(&fork).ok_or(format!("position {fork} has no turn"))?;
        let (mut deepest, mut met) = (Turns(0), FxHashSet::default());
        for (line, next) in turns {
            let end = (self.read)(state, line)
                .and_then(|plies| game.play_turn(state, &plies).filter(|&(_, used)| used == plies.len()));
            let (end, _) = end.ok_or_else(|| format!("`{line}` is not a legal turn at position {fork}"))?;
            let needs = self.check(*next, &end, left.less_one());
            deepest = deepest.max(needs.map_err(|flaw| format!("after `{line}`, {flaw}"))?);
            met.insert(game.end_key(&end));
        }
        let mut defences = game.ends(state);
        while let Some((line, end)) = (game.chooser(state) != *player).then(|| defences.next()).flatten() {
            self.go_on(defences.bytes())?;
            if !met.contains(&game.end_key(&end)) {
                return Err(format!(
                    "the defence `{}` at position {fork} has no answer",
                    (self.write)(&line)
                ));
            }
        }
        let needs = Turns(deepest.0 + 1);
        self.known.insert((fork, state.key()), needs);
        Ok(needs)
    }
}
