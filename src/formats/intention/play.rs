//! A text followed through the play of a problem in which the opponent resists.

use rustc_hash::FxHashSet;

use super::WrittenSolutions;
use super::language::Lettering;
use super::outline::{Layout, Numbering, PlacedPly, outline, path_to};
use super::words::Assertion;
use crate::board::{Bitboard, Key, Ply};
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};

/// A written ply is followed to so many positions at most.
pub const MOST_POSITIONS: usize = 100;

/// One legal way to play a written ply. There may be several, as for `S~` or `Bc7/Bd6`.
pub struct WrittenStep {
    /// Which of the ply's choices it is, and which step of the ply before it follows.
    pub choice: usize,
    pub parent: usize,
    /// The plies from the diagram, without the one that is left out before a threat or the set play.
    line: Vec<Ply>,
    before: State,
    pub after: State,
}

/// The plies of a text, each with its steps.
pub struct WrittenPlay {
    pub nodes: Vec<PlacedPly>,
    pub steps: Vec<Vec<WrittenStep>>,
    pub lettering: Lettering,
}

impl WrittenStep {
    pub fn ply(&self) -> Ply {
        self.line[self.line.len() - 1]
    }
}

impl WrittenPlay {
    pub fn of(problem: &Problem, contest: &Contest) -> WrittenPlay {
        let is_direct = !contest.game.has_stretches();
        let numbering = match is_direct {
            true => contest.start.mover.fold_wb(Numbering::Pairs, Numbering::LatePairs),
            false => Numbering::Parts { has_introduction: contest.game.introduction() > 0 },
        };
        let length = contest.within.get();
        let layout = Layout { numbering, longest: length, written: length, is_direct };
        let legal =
            |nodes: &[PlacedPly]| steps(nodes, problem, contest).iter().filter(|it| !it.is_empty()).count();
        let (nodes, lettering) = outline(problem, layout, legal);
        WrittenPlay { steps: steps(&nodes, problem, contest), nodes, lettering }
    }

    /// Each step of the solution and its threats, with its ply's place. Tries, cooks and set play are left out.
    fn of_solution(&self) -> impl Iterator<Item = (usize, &WrittenStep)> {
        let is_its = move |&index: &usize| {
            self.nodes[index].ply.claim != Assertion::Disowned
                && self.nodes[path_to(&self.nodes, index)[0]].place == 0
        };
        let steps =
            move |index: usize| self.steps[index].iter().map(move |step| (self.nodes[index].place, step));
        (0..self.nodes.len()).filter(is_its).flat_map(steps)
    }
}

fn steps(nodes: &[PlacedPly], problem: &Problem, contest: &Contest) -> Vec<Vec<WrittenStep>> {
    let (Contest { game, start, within, .. }, mut all) = (contest, Vec::<Vec<WrittenStep>>::new());
    for node in nodes {
        let left_out = node.place - node.parent.map_or(0, |parent| nodes[parent].place + 1);
        let may_pass =
            left_out == 1 && node.place % 2 == usize::from(node.parent.is_none()) && !game.has_stretches();
        let go_on = |(parent, step): (usize, &WrittenStep)| {
            let passes = may_pass && !step.after.position.in_check(step.after.mover);
            let before = if passes { step.after.passed() } else { step.after };
            (passes || left_out == 0).then(|| (parent, step.line.clone(), before))
        };
        let mut open = match node.parent {
            Some(parent) => Vec::from_iter(all[parent].iter().enumerate().rev().filter_map(go_on)),
            None if left_out == 0 => vec![(0, Vec::new(), *start)],
            None => Vec::from_iter(problem.set_start().filter(|_| may_pass).map(|set| (0, Vec::new(), set))),
        };
        let mut found = Vec::new();
        while let Some((parent, line, before)) = open.pop().filter(|_| found.len() < MOST_POSITIONS) {
            let mut legal =
                if line.len().max(node.place) < within.get() { game.plies(&before) } else { Vec::new() };
            let longer = |ply| ([&line[..], &[ply]].concat(), game.after(&before, ply));
            // A side that has no move in a series plays a skip, which nobody writes down.
            let skips = legal.extract_if(.., |ply| *ply == Ply::SKIP).map(longer);
            open.extend(skips.map(|(line, after)| (parent, line, after)));
            for choice in 0..node.ply.choices.len() {
                let meant = node.meant(choice, &legal).into_iter().map(longer);
                found.extend(meant.map(|(line, after)| WrittenStep { choice, parent, line, before, after }));
            }
        }
        all.push(found);
    }
    all
}

/// The states through which the written solution goes, and those in which it has a threat.
pub fn written_states(problem: &Problem, contest: &Contest) -> FxHashSet<Key> {
    let play = WrittenPlay::of(problem, contest);
    play.of_solution().flat_map(|(_, step)| [step.before.key(), step.after.key()]).collect()
}

/// The attacker's moves in the written solution and its threats, in the order of the text. Each comes with the state
/// before it and the turns that are left after it.
pub fn written_moves(problem: &Problem, contest: &Contest) -> Vec<(State, Ply, Turns)> {
    let play = WrittenPlay::of(problem, contest);
    let own = play.of_solution().filter(|(_, step)| contest.game.chooser(&step.before) == contest.player);
    let left = |place: usize, step: &WrittenStep| {
        Turns((contest.within.get() - step.line.len().max(place + 1)) as u8)
    };
    own.map(|(place, step)| (step.before, step.ply(), left(place, step))).collect()
}

/// The squares on which any written play takes whatever stands there, with the tries and the set play.
pub fn written_targets(problem: &Problem, contest: &Contest) -> Bitboard {
    WrittenPlay::of(problem, contest).steps.iter().flatten().map(|step| step.ply().victim_square()).collect()
}

/// The first stretches that a text gives, for a problem that has stretches. They are legal, and may not win.
pub fn stretches(problem: &Problem, contest: &Contest) -> WrittenSolutions {
    let (Contest { game, start, player, .. }, play) = (contest, WrittenPlay::of(problem, contest));
    let WrittenPlay { nodes, steps, lettering } = play;
    let mut written = WrittenSolutions { lettering, ..WrittenSolutions::default() };
    let leaves = nodes.iter().enumerate().filter(|(_, it)| it.is_leaf && it.ply.claim != Assertion::Disowned);
    for (index, leaf) in leaves {
        let path = path_to(&nodes, index);
        let words = Vec::from_iter(path.iter().map(|&node| nodes[node].ply.choices[0].name()));
        let is_read =
            path.iter().enumerate().all(|(place, &it)| nodes[it].place == place && nodes[it].is_legible());
        let mut sound =
            steps[index].iter().filter(|it| !leaf.ply.ends_play() || game.has_won(&it.after, *player));
        let stretch = |WrittenStep { line, .. }: &WrittenStep| {
            let ends = |&plies: &usize| !game.stretch_goes_on(&game.after_line(start, &line[..plies]));
            (1..=line.len()).find(ends).map(|plies| line[..plies].to_vec())
        };
        match (sound.clone().next(), sound.find_map(stretch)) {
            (_, Some(stretch)) if written.solutions.contains(&stretch) => {}
            (_, Some(stretch)) => written.solutions.push(stretch),
            _ if leaf.ply.claim != Assertion::Play => {}
            (None, _) if is_read => {
                written.faults.push(match path.iter().position(|&node| steps[node].is_empty()) {
                    Some(legal) => {
                        format!("{} fails at ply {}, {}", words.join(" "), legal + 1, words[legal])
                    }
                    None => format!("{} does not reach the goal", words.join(" ")),
                })
            }
            _ => written.unread += 1,
        }
    }
    // Lines that fail may be variations of one solution, so they count for one at most.
    written.faults.truncate(1);
    written
}
