//! The keys that a text gives for a direct problem or a selfmate.

use super::WrittenSolutions;
use super::outline::PlacedPly;
use super::play::WrittenPlay;
use super::words::Assertion;
use crate::board::Ply;
use crate::problem::Problem;
use crate::rules::Contest;

/// The text's first moves, set against the keys that were found.
pub fn keys(problem: &Problem, contest: &Contest, found: &[Ply]) -> WrittenSolutions {
    let (Contest { game, start, .. }, WrittenPlay { nodes, lettering, .. }) =
        (contest, WrittenPlay::of(problem, contest));
    let firsts =
        Vec::from_iter(nodes.iter().filter(|node| node.place == 0 && node.ply.claim != Assertion::Disowned));
    let ours = game.plies(start);
    let theirs = if start.position.in_check(start.mover) { Vec::new() } else { game.plies(&start.passed()) };
    let is_ours = |node: &&PlacedPly| !node.meant(0, &ours).is_empty();
    let is_marked = firsts.iter().any(|node| node.ply.has_sign('!') && (is_ours(node) || !problem.is_duplex));
    let mut written = WrittenSolutions { lettering, ..WrittenSolutions::default() };
    for node in &firsts {
        // Beside a key with its sign, a move without one is a try.
        let is_claimed = node.ply.claim == Assertion::Play && (node.ply.has_sign('!') || !is_marked);
        written.unread += u64::from(is_claimed && !node.is_legible());
        for (index, choice) in node.ply.choices.iter().enumerate().filter(|_| node.is_legible()) {
            let keys = node.meant(index, found);
            // A move of the other side is set play, or the key of the duplex.
            let is_theirs = !node.meant(index, &theirs).is_empty()
                && (problem.is_duplex || !is_ours(node) && firsts.iter().any(is_ours));
            written.theirs += usize::from(is_theirs && problem.is_duplex);
            let fault = format!("1.{} is no key", choice.name());
            if node.is_guessed {
                written.unread += u64::from(keys.is_empty() && is_claimed);
            } else if keys.is_empty()
                && is_claimed
                && !choice.is_aside
                && !is_theirs
                && !written.faults.contains(&fault)
            {
                written.faults.push(fault);
            }
            written
                .solutions
                .extend(keys.into_iter().map(|key| vec![key]).find(|key| !written.solutions.contains(key)));
        }
    }
    written
}
