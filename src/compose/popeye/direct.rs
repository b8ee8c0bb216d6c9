//! The tree of a direct problem or a selfmate, with just the branches that Popeye shows.

use std::io::{self, Write};

use super::{BOUND, PopeyeRun};
use crate::board::Ply;
use crate::formats::popeye::printer::{Phrase, numbered, order, sort};
use crate::problem::{Problem, Switch};
use crate::rules::{Contest, Goal, State, Turns};
use crate::search::{PlayStyle, Prover, Shown};

struct Tree<'a, W> {
    run: &'a PopeyeRun<'a>,
    contest: &'a Contest,
    prover: &'a Prover<'a>,
    out: &'a mut W,
}

pub fn write(
    run: &PopeyeRun,
    problem: &Problem,
    contest: &Contest,
    prover: &Prover,
    out: &mut impl Write,
) -> io::Result<Phrase> {
    let mut tree = Tree { run, contest, prover, out };
    if problem.is_after_key() { tree.after_key() } else { tree.root(problem) }
}

impl<W: Write> Tree<'_, W> {
    fn has(&self, switch: Switch) -> bool {
        self.run.composition.has(switch)
    }

    fn put(&mut self, text: &str) -> io::Result<()> {
        self.out.write_all(text.as_bytes())
    }

    fn say(&mut self, phrase: Phrase) -> io::Result<()> {
        self.put(self.run.language.phrase(phrase))
    }

    fn style(&self) -> PlayStyle {
        let is_mate = self.contest.game.goal == Goal::Mate;
        PlayStyle {
            depth: usize::MAX,
            has_threats: (self.has(Switch::Variation) || self.has(Switch::PostKeyPlay))
                && !self.has(Switch::NoThreat),
            has_partial_defences: true,
            has_short_variations: !self.has(Switch::NoShort),
            sort: if is_mate { sort } else { |plies, _| sort(plies, false) },
        }
    }

    fn show(&mut self, shown: Shown) -> io::Result<()> {
        match shown {
            Shown::Ply { state, ply, place, .. } => self.ply(state, ply, place),
            Shown::Threatens(true) => self.say(Phrase::Threat),
            Shown::Threatens(false) => self.say(Phrase::Zugzwang),
        }
    }

    fn ply(&mut self, state: &State, ply: Ply, place: usize) -> io::Result<()> {
        let Contest { game, player, .. } = self.contest;
        let next = game.after(state, ply);
        let checks = next.position.in_check(next.mover);
        let goal = game.goal_reached(&next).or(game.has_won(&next, *player).then_some(game.goal));
        self.put(&(numbered(place) + &self.run.language.ply(&state.position, state.mover, ply, checks, goal)))
    }

    /// Writes the plies by which the reflex duty makes the solver reach the goal himself, and says whether there are any.
    fn losses(&mut self, state: &State, place: usize) -> io::Result<bool> {
        let mut losses = self.contest.game.forced_losses(state);
        (self.style().sort)(&mut losses, true);
        losses.iter().try_for_each(|&ply| self.ply(state, ply, place).and_then(|()| self.put(BOUND)))?;
        Ok(!losses.is_empty())
    }

    /// The defences in their order, with those that hold among them.
    fn after_key(&mut self) -> io::Result<Phrase> {
        let (Contest { start, within, .. }, prover) = (self.contest, self.prover);
        self.put(if start.position.in_check(start.mover) { " +" } else { "\n" })?;
        let mut refutations = prover.refutations(start, *within, usize::MAX)?;
        sort(&mut refutations, false);
        let mut refutations = refutations.into_iter().peekable();
        let mut refute = |tree: &mut Self, before: Option<Ply>| {
            while let Some(ply) =
                refutations.next_if(|&ply| before.is_none_or(|next| order(ply) < order(next)))
            {
                tree.ply(start, ply, 1)?;
                tree.say(Phrase::Refutes)?;
            }
            io::Result::Ok(())
        };
        prover.show_play(start, *within, &self.style(), &mut |shown| {
            if let Shown::Ply { ply, place: 1, .. } = shown {
                refute(self, Some(ply))?;
            }
            self.show(shown)
        })?;
        refute(self, None).map(|()| Phrase::Finished)
    }

    fn root(&mut self, problem: &Problem) -> io::Result<Phrase> {
        let Contest { game, start, within, .. } = self.contest;
        let (rest, composition) = (within.less_one(), self.run.composition);
        let (prover, style) = (self.prover, &self.style());
        if let Some(set) = problem.set_start().filter(|_| problem.has_set_play && rest.0 > 0) {
            let is_forced = prover.wins(&set, Turns(1))?;
            let turns = if is_forced { Turns(1) } else { rest };
            prover.show_defences(&set, turns, style, &mut |shown| self.show(shown))?;
            self.put("\n")?;
        }
        if self.losses(start, 0)? {
            return Ok(Phrase::Finished);
        }
        let most = composition.value(Switch::Defence).unwrap_or(self.has(Switch::Try).into());
        // Under restrictions a defence that holds is not known to refute.
        let (most, mut ending) =
            if problem.restrictions.is_some() { (0, Phrase::Partial) } else { (most, Phrase::Finished) };
        let mut left = self.run.most_solutions();
        let mut plies = game.plies(start);
        plies.retain(|&ply| self.run.move_numbers.allow_key(&start.position, start.mover, ply));
        sort(&mut plies, false);
        for ply in plies {
            let next = game.after(start, ply);
            let is_key = prover.wins(&next, rest)?;
            let mut refutations =
                if is_key { Vec::new() } else { prover.refutations(&next, rest, most as usize)? };
            sort(&mut refutations, false);
            let is_trivial = self.has(Switch::NoTrivialTries)
                && refutations.len() == 1
                && next.position.in_check(next.mover);
            if !is_key && (refutations.is_empty() || is_trivial) {
                continue;
            }
            self.ply(start, ply, 0)?;
            self.put(if is_key { " !" } else { " ?" })?;
            if game.outcome(&next).is_none() && self.has(Switch::Variation) {
                let needs = if is_key { prover.turns_needed(&next, rest)? } else { None };
                prover.show_play(&next, needs.unwrap_or(rest), style, &mut |shown| self.show(shown))?;
            }
            if !is_key {
                self.say(Phrase::But)?;
            }
            for refutation in refutations {
                self.ply(&next, refutation, 1)?;
                self.put(" !")?;
                self.losses(&game.after(&next, refutation), 2)?;
            }
            self.put("\n")?;
            self.out.flush()?;
            left -= u64::from(is_key);
            if left == 0 {
                ending = Phrase::Partial;
                break;
            }
        }
        Ok(ending)
    }
}
