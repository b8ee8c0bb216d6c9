//! What is wrong with the written play of a direct problem or a selfmate: its variations, tries, threats and set play.

use super::outline::PlacedPly;
use super::play::{MOST_POSITIONS, WrittenPlay, WrittenStep};
use super::words::Assertion;
use crate::board::Ply;
use crate::formats::render::notation::write_turn;
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};

/// What is wrong with the first variation that does not work, after any of the keys. `wins` says whether the win
/// can be forced from a state in so many turns.
pub fn flawed_variation<E>(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    wins: impl FnMut(&State, Turns) -> Result<bool, E>,
) -> Result<Option<String>, E> {
    let mut flaws = Vec::new();
    check(problem, contest, keys, Scope::Solution, wins, &mut flaws)?;
    Ok(flaws.into_iter().next())
}

/// Adds to `flaws` what is wrong with the tries, the threats and the set play. None of these makes a problem unsound.
pub fn proofread<E>(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    wins: impl FnMut(&State, Turns) -> Result<bool, E>,
    flaws: &mut Vec<String>,
) -> Result<(), E> {
    check(problem, contest, keys, Scope::Phases, wins, flaws)
}

/// Which part of the text a ply belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    /// A key, or a variation after it.
    Solution,
    /// A try, a threat, the set play, or what follows one of them.
    Phases,
}

/// What the text claims for a ply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    Wins,
    /// It would win if the defender left out his move.
    Threatens,
    /// It is legal, as a defence or a try is.
    IsLegal,
    Refutes,
}

struct Proofreader<'a> {
    problem: &'a Problem,
    contest: &'a Contest,
    play: WrittenPlay,
    /// For each ply so far: its scope if it is looked at, and which of its steps do what the text claims.
    checked: Vec<(Option<Scope>, Vec<bool>)>,
}

fn check<E>(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    wanted: Scope,
    mut wins: impl FnMut(&State, Turns) -> Result<bool, E>,
    flaws: &mut Vec<String>,
) -> Result<(), E> {
    let mut checker =
        Proofreader { problem, contest, play: WrittenPlay::of(problem, contest), checked: Vec::new() };
    for index in 0..checker.play.nodes.len() {
        let (node, steps) = (&checker.play.nodes[index], &checker.play.steps[index]);
        let scope = checker.scope(index);
        let is_key = node.place == 0 && !node.is_try();
        let mut works = Vec::from_iter(steps.iter().map(|step| match node.parent {
            Some(parent) => checker.checked[parent].1[step.parent],
            None => !is_key || keys.contains(&step.ply()),
        }));
        if scope == Some(wanted) && !is_key {
            flaws.extend(checker.flaw(index, &mut works, &mut wins)?.filter(|flaw| !flaws.contains(flaw)));
            if wanted == Scope::Solution && !flaws.is_empty() {
                break;
            }
            if node.is_try() && node.place == 0 {
                flaws.extend(checker.unwritten_refutations(index, &mut wins)?);
            }
        }
        checker.checked.push((scope, works));
    }
    Ok(())
}

impl Proofreader<'_> {
    fn duty(&self, index: usize) -> Duty {
        let (nodes, node) = (&self.play.nodes, &self.play.nodes[index]);
        let children =
            |parent| nodes.iter().filter(move |it| it.parent == Some(parent) && !it.is_threat(nodes));
        let refutes = |parent: usize| {
            let is_marked = node.ply.has_sign('!') && children(index).all(PlacedPly::is_try);
            let is_alone = node.is_leaf && !node.ply.ends_play() && children(parent).count() == 1;
            nodes[parent].is_try() && !node.ply.has_sign('?') && (is_marked || is_alone)
        };
        match node.place % 2 {
            0 if node.is_try() => Duty::IsLegal,
            0 if node.is_threat(nodes) => Duty::Threatens,
            0 => Duty::Wins,
            _ if node.parent.is_some_and(refutes) => Duty::Refutes,
            _ => Duty::IsLegal,
        }
    }

    /// `None` for a ply that is not checked: it stands in talk, cannot be read, or follows one that is not checked.
    fn scope(&self, index: usize) -> Option<Scope> {
        let (WrittenPlay { nodes, steps, .. }, game) = (&self.play, &self.contest.game);
        let node = &nodes[index];
        let is_plain = node.is_legible() && !node.is_guessed && node.place < self.contest.within.get();
        let is_own = (node.ply.claim == Assertion::Play).then_some(Scope::Solution);
        let is_phase = (!node.ply.is_mention).then_some(Scope::Phases);
        let Some(parent) = node.parent else {
            // The text of a duplex has the other side's phases too.
            return match node.place {
                0 if !node.is_try() => is_own.or(is_phase),
                0 | 1 => is_phase.filter(|_| !self.problem.is_duplex),
                _ => None,
            }
            .filter(|_| is_plain && (node.place == 0 || self.problem.set_start().is_some()));
        };
        let (scope, works) = &self.checked[parent];
        let mut before =
            steps[parent].iter().zip(works).filter(|(_, works)| **works).map(|(step, _)| &step.after);
        let is_threat = node.is_threat(nodes);
        let goes_on =
            before.any(|it| game.outcome(it).is_none() && !(is_threat && it.position.in_check(it.mover)));
        let follows = is_threat || node.place == nodes[parent].place + 1;
        let is_known = steps[parent].len().max(steps[index].len()) < MOST_POSITIONS;
        match scope
            .filter(|_| is_plain && follows && goes_on && is_known && self.duty(parent) != Duty::Refutes)?
        {
            Scope::Solution if !is_threat && !node.is_try() => is_own,
            _ => is_phase,
        }
    }

    /// What is wrong with a ply, if anything is. It clears `works` for each of its steps that fails. Each choice of the
    /// ply must work after some choice before it, and each defence or try before it must be met by some choice.
    fn flaw<E>(
        &self,
        index: usize,
        works: &mut [bool],
        wins: &mut impl FnMut(&State, Turns) -> Result<bool, E>,
    ) -> Result<Option<String>, E> {
        let (Contest { game, player, within, .. }, WrittenPlay { nodes, steps, .. }) =
            (self.contest, &self.play);
        let (node, duty) = (&nodes[index], self.duty(index));
        let left = Turns((within.get() - node.place - 1) as u8);
        let must_end = |choice: usize| {
            !node.is_try() && game.goal.sign().is_some_and(|it| node.ply.choices[choice].signs.contains(it))
        };
        let legal = Vec::from_iter(steps[index].iter().zip(&*works).filter(|it| *it.1).map(|it| it.0.choice));
        for (step, works) in steps[index].iter().zip(&mut *works).filter(|(_, works)| **works) {
            *works = match duty {
                Duty::Refutes => !wins(&step.after, left)?,
                _ if game.has_won(&step.after, *player) => true,
                _ if must_end(step.choice) => false,
                Duty::Wins | Duty::Threatens => wins(&step.after, left)?,
                Duty::IsLegal => true,
            };
        }
        let working = || steps[index].iter().zip(&*works).filter(|(_, works)| **works).map(|(step, _)| step);
        let say = |before: Option<usize>, choice: Option<usize>, why: &str| {
            let noun = match duty {
                Duty::Threatens => "the threat ",
                Duty::Refutes => "the refutation ",
                _ if node.is_try() => "the try ",
                _ if node.parent.is_none() => "in the set play, ",
                _ => "",
            };
            let after = node.parent.map(|parent| format!("after {}, ", self.path(parent, before)));
            format!("{}{noun}{} {why}", after.unwrap_or_default(), numbered(node, choice))
        };
        let fails =
            |&choice: &usize| !node.ply.choices[choice].is_aside && working().all(|it| it.choice != choice);
        if let Some(choice) = (0..node.ply.choices.len()).find(fails) {
            let why = match duty {
                _ if !legal.contains(&choice) => "is not legal",
                Duty::Refutes => "does not refute it",
                _ if must_end(choice) || left.0 == 0 => "does not reach the goal",
                _ => "does not win in time",
            };
            return Ok(Some(say(None, Some(choice), why)));
        }
        let Some(parent) = node.parent.filter(|_| duty == Duty::Wins) else { return Ok(None) };
        let is_open = |(step, works): &(&WrittenStep, &bool)| {
            **works
                && game.outcome(&step.after).is_none()
                && !nodes[parent].ply.choices[step.choice].is_aside
                && working().all(|answer| steps[parent][answer.parent].choice != step.choice)
        };
        let open = steps[parent].iter().zip(&self.checked[parent].1).find(is_open);
        Ok(open.map(|(step, _)| say(Some(step.choice), None, "does not work")))
    }

    /// The refutations of a try that the text leaves out, if it gives any at all.
    fn unwritten_refutations<E>(
        &self,
        index: usize,
        wins: &mut impl FnMut(&State, Turns) -> Result<bool, E>,
    ) -> Result<Option<String>, E> {
        let (Contest { game, within, .. }, WrittenPlay { nodes, steps, .. }) = (self.contest, &self.play);
        let is_refutation = |&it: &usize| nodes[it].parent == Some(index) && self.duty(it) == Duty::Refutes;
        let written = Vec::from_iter((index..nodes.len()).filter(is_refutation));
        let is_clear =
            !written.is_empty() && written.iter().all(|&it| nodes[it].is_legible()) && within.0 > 1;
        let ([WrittenStep { after, .. }], true) = (&steps[index][..], is_clear) else { return Ok(None) };
        let (letters, mut others) = (self.play.lettering.letters.unwrap_or(self.problem.letters), Vec::new());
        for defence in game.plies(after) {
            let is_written = written.iter().flat_map(|&it| &steps[it]).any(|step| step.ply() == defence);
            if !is_written && !wins(&game.after(after, defence), Turns(within.0 - 2))? {
                others.push(letters.translate(&write_turn(game, after, &[defence])));
            }
        }
        let (name, others) = (numbered(&nodes[index], None), others.join("/"));
        Ok((!others.is_empty())
            .then(|| format!("the try {name} has a refutation that is not written: 1...{others}")))
    }

    /// The play up to a ply and through it, with one choice of that ply or all of them.
    fn path(&self, last: usize, choice: Option<usize>) -> String {
        let (nodes, node) = (&self.play.nodes, &self.play.nodes[last]);
        match node.parent {
            Some(parent) if node.place % 2 == 1 => {
                format!("{} {}", self.path(parent, None), named(node, choice))
            }
            Some(parent) => {
                let threat = if node.is_threat(nodes) { " threat" } else { "" };
                format!("{}{threat} {}", self.path(parent, None), numbered(node, choice))
            }
            None => numbered(node, choice),
        }
    }
}

/// One choice of a ply, or all of them.
fn named(node: &PlacedPly, choice: Option<usize>) -> String {
    let choices = choice.map_or(&node.ply.choices[..], |choice| &node.ply.choices[choice..=choice]);
    Vec::from_iter(choices.iter().map(|it| it.name())).join("/")
}

/// The same with its move number.
fn numbered(node: &PlacedPly, choice: Option<usize>) -> String {
    let dots = if node.place.is_multiple_of(2) { "." } else { "..." };
    format!("{}{dots}{}", node.place / 2 + 1, named(node, choice))
}
