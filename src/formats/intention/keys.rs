//! The keys and variations that a text gives for a direct problem or a selfmate.

use super::WrittenSolutions;
use super::outline::{Layout, Numbering, PlacedPly, outline};
use super::words::Assertion;
use crate::board::Ply;
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};

/// A variation is not followed once its choices lead to more positions than this.
const MOST_POSITIONS: usize = 100;

pub(super) fn nodes(problem: &Problem, contest: &Contest) -> Vec<PlacedPly> {
    let is_direct = !contest.game.has_stretches();
    let numbering = match is_direct {
        true => contest.start.mover.fold_wb(Numbering::Pairs, Numbering::LatePairs),
        false => Numbering::Parts { has_introduction: contest.game.introduction() > 0 },
    };
    let length = contest.within.get();
    let layout = Layout { numbering, longest: length, written: length, is_direct };
    problem.solution_text().map(|text| outline(text, layout)).unwrap_or_default()
}

/// The text's first moves, set against the keys that were found.
pub fn keys(problem: &Problem, contest: &Contest, found: &[Ply]) -> WrittenSolutions {
    let (Contest { game, start, .. }, nodes) = (contest, nodes(problem, contest));
    let firsts =
        Vec::from_iter(nodes.iter().filter(|node| node.place == 0 && node.ply.claim != Assertion::Disowned));
    let ours = game.plies(start);
    let theirs = if start.position.in_check(start.mover) { Vec::new() } else { game.plies(&start.passed()) };
    let is_ours = |node: &&PlacedPly| !node.meant(0, &ours).is_empty();
    let is_marked = firsts.iter().any(|node| node.ply.has_sign('!') && (is_ours(node) || !problem.is_duplex));
    let mut intention = WrittenSolutions::default();
    for node in &firsts {
        // Beside a key with its sign, a move without one is a try.
        let is_claimed = node.ply.claim == Assertion::Play && (node.ply.has_sign('!') || !is_marked);
        intention.unread += u64::from(is_claimed && !node.is_read);
        for (index, choice) in node.ply.choices.iter().enumerate().filter(|_| node.is_read) {
            let keys = node.meant(index, found);
            // A move of the other side is set play, or the key of the duplex.
            let is_theirs = !node.meant(index, &theirs).is_empty()
                && (problem.is_duplex || !is_ours(node) && firsts.iter().any(is_ours));
            let fault = format!("1.{} is no key", choice.name());
            if node.is_guessed {
                intention.unread += u64::from(keys.is_empty() && is_claimed);
            } else if keys.is_empty()
                && is_claimed
                && !choice.is_aside
                && !is_theirs
                && !intention.faults.contains(&fault)
            {
                intention.faults.push(fault);
            }
            intention
                .solutions
                .extend(keys.into_iter().map(|key| vec![key]).find(|key| !intention.solutions.contains(key)));
        }
    }
    intention
}

/// What is wrong with the first variation that does not work, after any of the keys. `wins` says whether the win
/// can be forced from a state in so many turns.
pub fn flawed_variation<E>(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    mut wins: impl FnMut(&State, Turns) -> Result<bool, E>,
) -> Result<Option<String>, E> {
    let (Contest { game, start, player, within }, nodes) = (contest, nodes(problem, contest));
    // For each node, the states to which it leads, each with the choice that was made there.
    let mut reached: Vec<Vec<(usize, State)>> = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if !node.is_read || node.is_guessed || node.ply.claim != Assertion::Play || node.place >= within.get()
        {
            continue;
        }
        let Some(parent) = node.parent else {
            let meant = (0..node.ply.choices.len()).flat_map(|choice| node.meant(choice, keys));
            reached[index] = meant.map(|key| (0, game.after(start, key))).collect();
            continue;
        };
        let before =
            Vec::from_iter(reached[parent].iter().copied().filter(|(_, it)| game.outcome(it).is_none()));
        if before.is_empty() || before.len() > MOST_POSITIONS {
            continue;
        }
        let (is_attack, left) = (node.place % 2 == 0, Turns((within.get() - node.place - 1) as u8));
        let mut answered = Vec::new();
        for (place, choice) in node.ply.choices.iter().enumerate() {
            let must_end = game.goal.sign().is_some_and(|sign| choice.signs.contains(sign));
            let (mut is_legal, mut works) = (false, false);
            for (defence, state) in &before {
                for next in
                    node.meant(place, &game.plies(state)).into_iter().map(|ply| game.after(state, ply))
                {
                    is_legal = true;
                    if game.has_won(&next, *player) || !must_end && (!is_attack || wins(&next, left)?) {
                        works = true;
                        answered.push(*defence);
                        reached[index].push((place, next));
                    }
                }
            }
            let why = match (works, is_legal) {
                _ if works || choice.is_aside => continue,
                (_, false) => "is not legal",
                _ if must_end || left.0 == 0 => "does not reach the goal",
                _ => "does not win in time",
            };
            return Ok(Some(format!(
                "after {}, {} {why}",
                path(&nodes, parent, None),
                numbered(node, Some(place))
            )));
        }
        if let Some(&(defence, _)) = before.iter().find(|(defence, _)| {
            is_attack && !answered.contains(defence) && !nodes[parent].ply.choices[*defence].is_aside
        }) {
            let line = path(&nodes, parent, Some(defence));
            return Ok(Some(format!("after {line}, {} does not work", numbered(node, None))));
        }
    }
    Ok(None)
}

/// One choice of a ply, or all of them, with its move number.
fn numbered(node: &PlacedPly, choice: Option<usize>) -> String {
    let choices = choice.map_or(&node.ply.choices[..], |choice| &node.ply.choices[choice..=choice]);
    let dots = if node.place.is_multiple_of(2) { "." } else { "..." };
    format!("{}{dots}{}", node.place / 2 + 1, Vec::from_iter(choices.iter().map(|it| it.name())).join("/"))
}

/// The play up to a node and through it.
fn path(nodes: &[PlacedPly], last: usize, choice: Option<usize>) -> String {
    let (node, ply) = (&nodes[last], numbered(&nodes[last], choice));
    match node.parent {
        Some(parent) => format!("{} {}", path(nodes, parent, None), ply.rsplit("...").next().unwrap_or(&ply)),
        None => ply,
    }
}
