//! A text followed through the play of a problem in which the opponent resists, with its threats and its plies that are
//! left out.

use rustc_hash::FxHashSet;

use super::WrittenSolutions;
use super::keys::nodes;
use super::outline::PlacedPly;
use super::words::Assertion;
use crate::board::{Key, Ply};
use crate::problem::Problem;
use crate::rules::{Contest, State};

/// A written ply is followed to so many positions at most.
const MOST_POSITIONS: usize = 100;

/// One reading of the text up to a ply.
#[derive(Clone)]
struct PlayReading {
    line: Vec<Ply>,
    before: State,
    after: State,
}

/// For each node, the ways in which the text can be played up to it and through it.
fn readings(nodes: &[PlacedPly], Contest { game, start, within, .. }: &Contest) -> Vec<Vec<PlayReading>> {
    let mut all: Vec<Vec<PlayReading>> = Vec::new();
    for node in nodes {
        let (place, mut open) = match node.parent {
            Some(parent) => (nodes[parent].place + 1, all[parent].clone()),
            None => (0, vec![PlayReading { line: Vec::new(), before: *start, after: *start }]),
        };
        let is_threat = node.parent.is_some() && node.place == place + 1 && !game.has_stretches();
        open.retain(|it| {
            node.ply.claim != Assertion::Disowned
                && (node.place == place || is_threat && !it.after.position.in_check(it.after.mover))
        });
        let mut found = Vec::new();
        while let Some(PlayReading { line, after, .. }) = open.pop().filter(|_| found.len() < MOST_POSITIONS)
        {
            let before = if is_threat { after.passed() } else { after };
            let mut legal = if line.len() < within.get() { game.plies(&before) } else { Vec::new() };
            let reading = |ply| PlayReading {
                line: [&line[..], &[ply]].concat(),
                before,
                after: game.after(&before, ply),
            };
            open.extend(legal.extract_if(.., |ply| *ply == Ply::SKIP).map(reading));
            found.extend(
                (0..node.ply.choices.len()).flat_map(|choice| node.meant(choice, &legal)).map(reading),
            );
        }
        all.push(found);
    }
    all
}

/// The states through which the written solution goes, and those in which it has a threat.
pub fn written_states(problem: &Problem, contest: &Contest) -> FxHashSet<Key> {
    let readings = readings(&nodes(problem, contest), contest);
    readings.iter().flatten().flat_map(|reading| [reading.before.key(), reading.after.key()]).collect()
}

/// The first stretches that a text gives, for a problem that has stretches. They are legal, and may not win.
pub fn stretches(problem: &Problem, contest: &Contest) -> WrittenSolutions {
    let (Contest { game, start, player, .. }, nodes) = (contest, nodes(problem, contest));
    let (readings, mut intention) = (readings(&nodes, contest), WrittenSolutions::default());
    for (index, leaf) in
        nodes.iter().enumerate().filter(|(_, node)| node.is_leaf && node.ply.claim != Assertion::Disowned)
    {
        let mut path = Vec::from_iter(std::iter::successors(Some(index), |&node| nodes[node].parent));
        path.reverse();
        let words = Vec::from_iter(path.iter().map(|&node| nodes[node].ply.choices[0].name()));
        let mut sound =
            readings[index].iter().filter(|it| !leaf.ply.ends_play() || game.has_won(&it.after, *player));
        let stretch = |PlayReading { line, .. }: &PlayReading| {
            let ends = |&plies: &usize| !game.stretch_goes_on(&game.after_line(start, &line[..plies]));
            (1..=line.len()).find(ends).map(|plies| line[..plies].to_vec())
        };
        match (sound.clone().next(), sound.find_map(stretch)) {
            (_, Some(stretch)) if intention.solutions.contains(&stretch) => {}
            (_, Some(stretch)) => intention.solutions.push(stretch),
            _ if leaf.ply.claim != Assertion::Play => {}
            (None, _) if leaf.is_read => {
                intention.faults.push(match path.iter().position(|&node| readings[node].is_empty()) {
                    Some(legal) => {
                        format!("{} fails at ply {}, {}", words.join(" "), legal + 1, words[legal])
                    }
                    None => format!("{} does not reach the goal", words.join(" ")),
                })
            }
            _ => intention.unread += 1,
        }
    }
    // Lines that fail may be variations of one solution, so they count for one at most.
    intention.faults.truncate(1);
    intention
}
