//! A solution as a tree: the move numbers say where each line leaves the one before.

use super::language::{self, Lettering};
use super::words::{self, Alternative, Assertion, MoveNumber, WrittenPly};
use crate::board::Ply;
use crate::formats::score::PlyText;
use crate::problem::Problem;

/// What the move numbers count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// The series of a game, which says nothing of a ply's place.
    None,
    /// Each ply of a series. Its answer has no number of its own.
    Plies,
    Pairs,
    /// Pairs, of which the first lacks its first ply: `1...`.
    LatePairs,
    /// One side's plies, of which some have a parry or an answer after them. They begin again after an introduction.
    Parts {
        has_introduction: bool,
    },
}

/// The shape of the play that a text is about.
#[derive(Clone, Copy)]
pub struct Layout {
    pub numbering: Numbering,
    /// The plies of the longest play, and of those the ones that must be written.
    pub longest: usize,
    pub written: usize,
    /// The play has defences, so that a row may start with one, and a ply may be refuted.
    pub is_direct: bool,
}

/// A written ply in its place.
#[derive(Default)]
pub struct PlacedPly {
    pub ply: WrittenPly,
    /// For each of its choices, what that may mean.
    pub readings: Vec<Vec<PlyText>>,
    pub parent: Option<usize>,
    /// How many plies are played before it.
    pub place: usize,
    /// No one language has all the letters of the text, so they may mean other men than they are taken for.
    pub is_guessed: bool,
    pub is_leaf: bool,
    /// It has no sign, and a reply with `!` ends its line.
    is_refuted: bool,
}

impl PlacedPly {
    /// Whether each of its choices can be read, but for those in brackets.
    pub fn is_legible(&self) -> bool {
        self.readings.iter().zip(&self.ply.choices).all(|(readings, it)| it.is_aside || !readings.is_empty())
    }

    /// In a direct problem, whether it is an attacker's move that the text says fails.
    pub fn is_try(&self) -> bool {
        self.place.is_multiple_of(2) && (self.is_refuted || self.ply.has_sign('?'))
    }

    /// In a direct problem, whether it is an attacker's move that follows his last one with no defence between.
    pub fn is_threat(&self, nodes: &[PlacedPly]) -> bool {
        self.place.is_multiple_of(2)
            && self.parent.is_some_and(|parent| nodes[parent].place + 2 == self.place)
    }

    /// The plies that a choice may mean, the likeliest first.
    pub fn meant(&self, choice: usize, legal: &[Ply]) -> Vec<Ply> {
        let mut meant = Vec::new();
        for reading in &self.readings[choice] {
            let fresh =
                Vec::from_iter(legal.iter().filter(|ply| reading.suits(**ply) && !meant.contains(*ply)));
            meant.extend(fresh);
        }
        meant
    }
}

impl Alternative {
    /// As it was written, without the signs of praise.
    pub fn name(&self) -> String {
        format!("{}{}", self.text, self.signs.replace('!', ""))
    }
}

/// The plies from the first of a line to this one.
pub fn path_to(nodes: &[PlacedPly], last: usize) -> Vec<usize> {
    let mut path = Vec::from_iter(std::iter::successors(Some(last), |&node| nodes[node].parent));
    path.reverse();
    path
}

/// The plies of a problem's text in their order, read in the language in which `legal` counts most. Each has its
/// parent's claim, if that is the weaker.
pub fn outline(
    problem: &Problem,
    mut layout: Layout,
    legal: impl Fn(&[PlacedPly]) -> usize,
) -> (Vec<PlacedPly>, Lettering) {
    let Some(text) = problem.solution_text() else { return Default::default() };
    let plies = words::plies(text.text);
    let is_first = |ply: &WrittenPly| ply.number == Some(MoveNumber { count: 1, is_second: false });
    if layout.is_direct && plies.iter().any(is_first) {
        layout.numbering = Numbering::Pairs;
    }
    let mut nodes = place_all(plies, layout);
    for index in 0..nodes.len() {
        let PlacedPly { ply, parent, is_leaf, place, .. } = &nodes[index];
        let refutes = layout.is_direct && *is_leaf && place % 2 == 1 && ply.has_sign('!') && !ply.ends_play();
        if let Some(parent) = parent.filter(|&parent| refutes && !nodes[parent].ply.has_sign('!')) {
            nodes[parent].ply.claim = nodes[parent].ply.claim.max(Assertion::Aside);
            nodes[parent].is_refuted = true;
        }
    }
    for index in 0..nodes.len() {
        let root = if text.is_shared { Assertion::Aside } else { Assertion::Play };
        let claim = nodes[index].parent.map_or(root, |parent| nodes[parent].ply.claim);
        let ply = &mut nodes[index].ply;
        ply.claim = if ply.has_sign('?') { Assertion::Disowned } else { ply.claim.max(claim) };
        ply.is_mention |= text.is_shared;
    }
    let lettering = language::read(&mut nodes, problem.letters, legal);
    (nodes, lettering)
}

fn place_all(plies: Vec<WrittenPly>, layout: Layout) -> Vec<PlacedPly> {
    let Layout { numbering, longest, written, is_direct } = layout;
    let numbers = Vec::from_iter(plies.iter().map(|ply| (ply.number, ply.opens_row)));
    let is_numbered = numbering != Numbering::None && numbers.iter().any(|(number, _)| number.is_some());
    let (mut nodes, mut path) = (Vec::<PlacedPly>::new(), Vec::<usize>::new());
    // Where the second side starts, a line that opens with `1.` may be the full play, of which this is the set play.
    let (mut is_late, mut has_full_play) = (numbering == Numbering::LatePairs, false);
    for (index, mut ply) in plies.into_iter().enumerate() {
        let number = ply.number.filter(|_| is_numbered);
        if let Some(MoveNumber { count: 1, is_second }) = number.filter(|_| numbering == Numbering::LatePairs)
        {
            (is_late, has_full_play) = (is_second, has_full_play || !is_second);
        }
        let place_of = |MoveNumber { count, is_second }| match numbering {
            Numbering::Plies => count.saturating_add(is_second.into()).saturating_sub(1),
            _ => count
                .saturating_mul(2)
                .saturating_add(is_second.into())
                .saturating_sub(2 + usize::from(is_late)),
        };
        // The next move number on this row, and how many plies it is from here.
        let row = numbers[index + 1..].iter().take_while(|(_, opens_row)| !opens_row);
        let ahead = row.zip(1..).find_map(|((number, _), far)| Some((place_of((*number)?), far)));
        let ahead = ahead.filter(|_| is_numbered && !matches!(numbering, Numbering::Parts { .. }));
        let last = path.last().map(|&last| &nodes[last]);
        let next = last.map_or(0, |last| last.place.saturating_add(1));
        let has_ended = last.is_some_and(|last| last.ply.ends_play());
        let lists_choices = match last.filter(|_| is_direct && number.is_none() && !ply.opens_row) {
            Some(_) if has_ended => ply.ends_play(),
            Some(last) => ply.follows_comma && last.ply.number.is_some_and(|number| number.is_second),
            None => false,
        };
        if let Some(&last) = path.last().filter(|_| lists_choices) {
            nodes[last].ply.add(ply.choices);
            continue;
        }
        let (place, is_sure) = match number {
            Some(MoveNumber { count: 0, .. }) => continue,
            // The set play of a series.
            Some(MoveNumber { count: 1, is_second: true })
                if numbering == Numbering::Plies && longest > 2 =>
            {
                continue;
            }
            Some(number) if let Numbering::Parts { has_introduction } = numbering => {
                let before =
                    Vec::from_iter(path.iter().map(|&node| (nodes[node].place, nodes[node].ply.number)));
                (place_among_parts(&before, number, has_ended, has_introduction), true)
            }
            Some(number) => (place_of(number), !has_full_play),
            None if last.is_none() => (0, !is_numbered),
            None if has_ended || next >= longest || ply.opens_row && next >= written => {
                let place = ahead.and_then(|(place, far)| place.checked_sub(far));
                place.map_or((0, !is_numbered && !is_direct), |place| (place, true))
            }
            None => {
                let is_overtaken = ahead.is_some_and(|(place, _)| place <= next) && next + 1 < written;
                let is_listed = is_direct && (ply.follows_comma || !is_numbered);
                let is_refutation = is_direct && next % 2 == 1 && ply.has_sign('!');
                (next, is_refutation || !is_listed && (!is_overtaken || ply.ends_play()))
            }
        };
        ply.claim = ply.claim.max(if is_sure { Assertion::Play } else { Assertion::Aside });
        ply.is_mention |= !is_sure;
        // Set play does not follow the try or the key that is written before it.
        let kept = if ply.is_set_play && place == 1 { 0 } else { place };
        path.truncate(path.partition_point(|&node| nodes[node].place < kept));
        let parent = path.last().copied().inspect(|&parent| nodes[parent].is_leaf = false);
        let is_due =
            |(count, _): &(usize, _)| is_direct && place.is_multiple_of(2) && *count == place / 2 + 2;
        let threat = ply.threat.take().filter(is_due);
        path.push(nodes.len());
        nodes.push(PlacedPly { ply, parent, place, is_leaf: true, ..PlacedPly::default() });
        // A threat in brackets is a branch of its own, and the line goes on from the move that makes it.
        nodes.extend(threat.map(|(_, choices)| PlacedPly {
            ply: WrittenPly { choices, claim: Assertion::Aside, ..WrittenPly::default() },
            parent: path.last().copied(),
            place: place + 2,
            ..PlacedPly::default()
        }));
    }
    nodes
}

/// The place of a numbered ply, given the places and numbers of the line before it. If no place suits, it leaves a gap.
fn place_among_parts(
    before: &[(usize, Option<MoveNumber>)],
    number: MoveNumber,
    has_ended: bool,
    has_introduction: bool,
) -> usize {
    let next = before.last().map_or(0, |(place, _)| place + 1);
    let numbered =
        before.iter().filter_map(|&(place, it)| Some((place, it.filter(|it| !it.is_second)?.count)));
    let last = numbered.clone().next_back().map_or(0, |(_, count)| count);
    let is_in_introduction =
        has_introduction && numbered.clone().filter(|&(_, count)| count == 1).count() == 1;
    match (number.count, number.is_second) {
        (count, false) if !has_ended && (count - 1 == last || count == 1 && is_in_introduction) => next,
        (1, false) => 0,
        (count, is_second) => numbered
            .rev()
            .find(|&(_, other)| other == count)
            .map_or(next + 1, |(place, _)| place + usize::from(is_second)),
    }
}
