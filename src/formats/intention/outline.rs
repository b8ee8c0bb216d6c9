//! A solution as a tree: the move numbers say where each line leaves the one before.

use super::words::{self, Alternative, Assertion, MoveNumber, WrittenPly};
use crate::board::Ply;
use crate::formats::score::{Letters, PlyText, fitting_languages, is_man};
use crate::problem::intention::SolutionText;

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
    readings: Vec<Vec<PlyText>>,
    pub parent: Option<usize>,
    /// How many plies are played before it.
    pub place: usize,
    /// It and every ply before it are written, and can be read. A threat is not, since it follows no defence.
    pub is_read: bool,
    /// No one language has all the letters of the text, so they may mean other men than they are taken for.
    pub is_guessed: bool,
    pub is_leaf: bool,
}

impl PlacedPly {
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

/// The nodes in the order of the text. Each has its parent's claim, if that is the weaker.
pub fn outline(text: SolutionText, mut layout: Layout) -> Vec<PlacedPly> {
    let plies = words::plies(text.text);
    let is_first = |ply: &WrittenPly| ply.number == Some(MoveNumber { count: 1, is_second: false });
    if layout.is_direct && plies.iter().any(is_first) {
        layout.numbering = Numbering::Pairs;
    }
    let mut nodes = place_all(plies, layout);
    read_all(&mut nodes);
    for index in 0..nodes.len() {
        let PlacedPly { ply, parent, is_leaf, place, .. } = &nodes[index];
        let refutes = layout.is_direct && *is_leaf && place % 2 == 1 && ply.has_sign('!') && !ply.ends_play();
        if let Some(parent) = parent.filter(|&parent| refutes && !nodes[parent].ply.has_sign('!')) {
            nodes[parent].ply.claim = nodes[parent].ply.claim.max(Assertion::Aside);
        }
    }
    for index in 0..nodes.len() {
        let root = (if text.is_shared { Assertion::Aside } else { Assertion::Play }, nodes[index].place == 0);
        let (claim, is_read) = nodes[index].parent.map_or(root, |parent| {
            let parent = &nodes[parent];
            (parent.ply.claim, parent.is_read && parent.place + 1 == nodes[index].place)
        });
        let node = &mut nodes[index];
        node.ply.claim = if node.ply.has_sign('?') { Assertion::Disowned } else { node.ply.claim.max(claim) };
        node.is_read = is_read
            && node
                .readings
                .iter()
                .zip(&node.ply.choices)
                .all(|(readings, it)| it.is_aside || !readings.is_empty());
    }
    nodes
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
                (next, !is_listed && (!is_overtaken || ply.ends_play()))
            }
        };
        ply.claim = ply.claim.max(if is_sure { Assertion::Play } else { Assertion::Aside });
        path.truncate(path.partition_point(|&node| nodes[node].place < place));
        let parent = path.last().copied().inspect(|&parent| nodes[parent].is_leaf = false);
        path.push(nodes.len());
        nodes.push(PlacedPly { ply, parent, place, is_leaf: true, ..PlacedPly::default() });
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

/// The spelling that scores have: `*` takes, a colour may go first, and what tells two men apart goes after the letter.
fn respelt(text: &str, has_colors: bool) -> String {
    let text =
        ["W:", "B:"].iter().find_map(|lead| text.strip_prefix(lead).filter(|_| has_colors)).unwrap_or(text);
    let mut letters = Vec::from_iter(text.replace('*', "x").chars());
    if matches!(letters[..], ['a'..='h' | '1'..='8', man, _, ..] if is_man(man)) {
        letters.swap(0, 1);
    }
    String::from_iter(letters)
}

/// Reads each ply in every language that has all the letters of the play. If none has, it tries them all.
fn read_all(nodes: &mut [PlacedPly]) {
    let choices =
        || nodes.iter().flat_map(|node| node.ply.choices.iter().map(|it| (node.ply.claim, &it.text)));
    let has_colors = choices().any(|(_, text)| text.starts_with("W:"));
    let is_claimed = choices().any(|(claim, _)| claim == Assertion::Play);
    let played =
        choices().filter(|(claim, text)| text.is_ascii() && (*claim == Assertion::Play || !is_claimed));
    let played = Vec::from_iter(played.map(|(_, text)| respelt(text, has_colors)));
    let played = Vec::from_iter(played.iter().map(String::as_str));
    let has_letters = |language: &Letters| {
        let mut men =
            played.iter().filter(|text| text.contains(char::is_numeric)).flat_map(|text| text.chars().next());
        men.all(|man| !man.is_uppercase() || language.role(man).is_some())
    };
    let languages = Vec::from_iter(fitting_languages(&played).filter(has_letters));
    let is_guessed = languages.is_empty();
    let languages = if is_guessed { fitting_languages(&[]).collect() } else { languages };
    for node in nodes {
        node.is_guessed = is_guessed;
        let first = respelt(&node.ply.choices[0].text, has_colors).chars().next().filter(|&man| is_man(man));
        let read = |choice: &Alternative| {
            let text = respelt(&choice.text, has_colors);
            // In `Sd4/g5` the letter may stand for both.
            let implied = first.filter(|_| !text.starts_with(is_man)).map(|man| format!("{man}{text}"));
            let spellings = implied.iter().chain([&text]).filter(|_| !choice.text.ends_with(['*', '-']));
            Vec::from_iter(
                spellings.flat_map(|text| languages.iter().filter_map(|it| PlyText::of_solution(text, it))),
            )
        };
        node.readings = node.ply.choices.iter().map(read).collect();
    }
}
