//! The tree of a direct problem or a selfmate, with just the branches that Popeye shows.

use std::io::{self, Write};

use super::Sitting;
use crate::board::Ply;
use crate::formats::Switch;
use crate::formats::popeye::printer::{Phrase, numbered, order, order_of_mates};
use crate::rules::{Contest, Goal, State, Turns};
use crate::search::{Halt, Prover};

enum Stop {
    Search,
    Output(io::Error),
}

impl From<Halt> for Stop {
    fn from(Halt: Halt) -> Stop {
        Stop::Search
    }
}

struct Tree<'a, W> {
    sitting: &'a Sitting<'a>,
    contest: &'a Contest,
    prover: &'a Prover<'a>,
    out: &'a mut W,
}

/// The quickest wins from a state, and the turns that they take.
type Wins = (Vec<Ply>, Turns);

pub fn write(sitting: &Sitting, contest: &Contest, out: &mut (impl Write + Send)) -> io::Result<Phrase> {
    let written = sitting.solver.with_control(sitting.options().time_limit, |control| {
        let prover = &Prover::new(&contest.game, contest.player, control);
        Tree { sitting, contest, prover, out }.root()
    });
    match written {
        Ok(ending) => Ok(ending),
        Err(Stop::Search) => Ok(Phrase::Interrupted),
        Err(Stop::Output(error)) => Err(error),
    }
}

impl<W: Write> Tree<'_, W> {
    fn has(&self, switch: Switch) -> bool {
        self.sitting.composition.has(switch)
    }

    fn put(&mut self, text: &str) -> Result<(), Stop> {
        self.out.write_all(text.as_bytes()).map_err(Stop::Output)
    }

    fn say(&mut self, phrase: Phrase) -> Result<(), Stop> {
        self.put(self.sitting.language.phrase(phrase))
    }

    /// Each legal ply with the state after it, in Popeye's order.
    fn plies(&self, state: &State) -> Vec<(Ply, State)> {
        let game = &self.contest.game;
        let mut plies = game.plies(state);
        plies.sort_by_key(|&ply| order(ply));
        plies.into_iter().map(|ply| (ply, game.after(state, ply))).collect()
    }

    fn ply(&mut self, state: &State, ply: Ply, place: usize) -> Result<State, Stop> {
        let Contest { game, player, .. } = self.contest;
        let next = game.after(state, ply);
        let check = next.position.in_check(next.mover).then_some('+');
        let sign = game.has_won(&next, *player).then(|| game.goal.sign()).or(check);
        self.put(&(numbered(place) + &self.sitting.language.ply(&state.position, state.mover, ply, sign)))?;
        Ok(next)
    }

    fn root(&mut self) -> Result<Phrase, Stop> {
        let Contest { game, start, within, .. } = self.contest;
        let (rest, composition) = (within.less_one(), self.sitting.composition);
        if self.has(Switch::SetPlay) && rest.0 > 0 && !start.position.in_check(start.mover) {
            let is_forced = self.prover.wins(&start.passed(), Turns(1))?;
            self.defences(&start.passed(), if is_forced { Turns(1) } else { rest }, None, 1)?;
            self.put("\n")?;
        }
        let most = composition.value(Switch::Defence).unwrap_or(self.has(Switch::Try).into());
        let (mut left, mut ending) = (self.sitting.most_solutions(), Phrase::Finished);
        for (ply, next) in self.plies(start) {
            let is_key = self.prover.wins(&next, rest)?;
            let refutations = if is_key { Vec::new() } else { self.refutations(&next, rest, most)? };
            if !is_key && refutations.is_empty() {
                continue;
            }
            self.ply(start, ply, 0)?;
            self.put(if is_key { " !" } else { " ?" })?;
            if game.outcome(&next).is_none() && self.has(Switch::Variation) {
                let needs = if is_key { self.prover.turns_needed(&next, rest)? } else { None };
                self.play(&next, needs.unwrap_or(rest), 1)?;
            }
            if !is_key {
                self.say(Phrase::But)?;
            }
            for refutation in refutations {
                self.ply(&next, refutation, 1)?;
                self.put(" !")?;
            }
            self.put("\n")?;
            self.out.flush().map_err(Stop::Output)?;
            left -= u64::from(is_key);
            let is_short =
                || Ok::<_, Halt>(is_key && rest.0 > 1 && self.prover.wins(&next, Turns(rest.0 - 2))?);
            if left == 0 || self.has(Switch::StopOnShort) && is_short()? {
                ending = Phrase::Partial;
                break;
            }
        }
        Ok(ending)
    }

    /// The defences that hold, unless there are more than `most`.
    fn refutations(&self, state: &State, turns: Turns, most: u64) -> Result<Vec<Ply>, Halt> {
        let mut found = Vec::new();
        for (ply, next) in self.plies(state).into_iter().filter(|_| most > 0 && turns.0 > 0) {
            if !self.prover.wins(&next, turns.less_one())? {
                found.push(ply);
            }
            if found.len() as u64 > most {
                return Ok(Vec::new());
            }
        }
        Ok(found)
    }

    fn quickest(&self, state: &State, within: Turns) -> Result<Option<Wins>, Halt> {
        let Some(turns) = self.prover.turns_needed(state, within)? else { return Ok(None) };
        let mut wins = Vec::new();
        for (ply, next) in self.plies(state) {
            wins.extend(self.prover.wins(&next, turns.less_one())?.then_some(ply));
        }
        if turns.0 == 1 && self.contest.game.goal == Goal::Mate {
            wins.sort_by_key(|&ply| order_of_mates(ply));
        }
        Ok(Some((wins, turns)))
    }

    /// What follows a move: its threats or the word for having none, and then the defences.
    fn play(&mut self, state: &State, turns: Turns, place: usize) -> Result<(), Stop> {
        let mut threats = None;
        let shows_threats = self.has(Switch::Variation) && !self.has(Switch::NoThreat);
        if turns.0 > 1 && shows_threats && !state.position.in_check(state.mover) {
            threats = self.quickest(&state.passed(), turns.less_one())?.filter(|(wins, _)| !wins.is_empty());
            self.say(if threats.is_some() { Phrase::Threat } else { Phrase::Zugzwang })?;
            threats.iter().try_for_each(|threats| self.attacks(&state.passed(), threats, place + 1))?;
        }
        self.defences(state, turns, threats.as_ref(), place)
    }

    fn attacks(&mut self, state: &State, (wins, turns): &Wins, place: usize) -> Result<(), Stop> {
        for &ply in wins {
            let next = self.ply(state, ply, place)?;
            if self.contest.game.outcome(&next).is_none() {
                self.play(&next, turns.less_one(), place + 1)?;
            }
        }
        Ok(())
    }

    /// The defences that lose, each with its quickest answers. One is left out if every threat still
    /// works after it, or if it ends a selfmate before its time.
    fn defences(
        &mut self,
        state: &State,
        turns: Turns,
        threats: Option<&Wins>,
        place: usize,
    ) -> Result<(), Stop> {
        let game = &self.contest.game;
        for (ply, next) in self.plies(state) {
            let Some(answers) = self.quickest(&next, turns.less_one())? else { continue };
            let mut is_idle = answers.1 < turns.less_one() && (answers.1.0 == 0 || self.has(Switch::NoShort));
            if let Some((threats, length)) = threats.filter(|_| !is_idle) {
                let mut all_work = true;
                for &threat in threats {
                    all_work = all_work
                        && game.allows(&next, threat)
                        && self.prover.wins(&game.after(&next, threat), length.less_one())?;
                }
                is_idle = all_work || answers.1 < *length;
            }
            if !is_idle {
                self.ply(state, ply, place)?;
                self.attacks(&next, &answers, place + 1)?;
            }
        }
        Ok(())
    }
}
