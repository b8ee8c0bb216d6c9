//! The tree of a direct problem or a selfmate, with just the branches that Popeye shows.

use std::io::{self, Write};

use super::{BOUND, PopeyeRun};
use crate::board::Ply;
use crate::formats::popeye::printer::{Phrase, numbered, order, order_of_mates};
use crate::problem::Switch;
use crate::rules::{Contest, Goal, State, Turns};
use crate::search::{PlayStyle, Prover, Shown, Stop};

struct Tree<'a, W> {
    run: &'a PopeyeRun<'a>,
    contest: &'a Contest,
    prover: &'a Prover<'a>,
    out: &'a mut W,
}

pub fn write(run: &PopeyeRun, contest: &Contest, out: &mut (impl Write + Send)) -> io::Result<Phrase> {
    let written = run.solver.with_control(run.options().time_limit, |control| {
        let prover = &Prover::new(&contest.game, contest.player, control);
        Tree { run, contest, prover, out }.root()
    });
    Ok(Stop::split(written)?.unwrap_or(Phrase::Interrupted))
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
        let of_mates = |plies: &mut [Ply], are_last| match are_last {
            true => plies.sort_by_key(|&ply| (order_of_mates(ply), order(ply))),
            false => sort(plies),
        };
        PlayStyle {
            depth: usize::MAX,
            has_threats: self.has(Switch::Variation) && !self.has(Switch::NoThreat),
            has_partial_defences: true,
            has_short_variations: !self.has(Switch::NoShort),
            sort: if is_mate { of_mates } else { |plies, _| sort(plies) },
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

    fn root(&mut self) -> io::Result<Phrase> {
        let Contest { game, start, within, .. } = self.contest;
        let (rest, composition) = (within.less_one(), self.run.composition);
        let (prover, style) = (self.prover, &self.style());
        if self.has(Switch::SetPlay) && rest.0 > 0 && !start.position.in_check(start.mover) {
            let is_forced = prover.wins(&start.passed(), Turns(1))?;
            let turns = if is_forced { Turns(1) } else { rest };
            prover.show_defences(&start.passed(), turns, style, &mut |shown| self.show(shown))?;
            self.put("\n")?;
        }
        let mut losses = game.forced_losses(start);
        if !losses.is_empty() {
            (style.sort)(&mut losses, true);
            losses.into_iter().try_for_each(|ply| self.ply(start, ply, 0).and_then(|()| self.put(BOUND)))?;
            return Ok(Phrase::Finished);
        }
        let most = composition.value(Switch::Defence).unwrap_or(self.has(Switch::Try).into());
        let (mut left, mut ending) = (self.run.most_solutions(), Phrase::Finished);
        let mut plies = game.plies(start);
        sort(&mut plies);
        for ply in plies {
            let next = game.after(start, ply);
            let is_key = prover.wins(&next, rest)?;
            let mut refutations =
                if is_key { Vec::new() } else { prover.refutations(&next, rest, most as usize)? };
            sort(&mut refutations);
            if !is_key && refutations.is_empty() {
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
            }
            self.put("\n")?;
            self.out.flush()?;
            left -= u64::from(is_key);
            let is_short = || Ok::<_, Stop>(is_key && rest.0 > 1 && prover.wins(&next, Turns(rest.0 - 2))?);
            if left == 0 || self.has(Switch::StopOnShort) && is_short()? {
                ending = Phrase::Partial;
                break;
            }
        }
        Ok(ending)
    }
}

fn sort(plies: &mut [Ply]) {
    plies.sort_by_key(|&ply| order(ply));
}
