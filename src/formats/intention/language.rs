//! Finding the language of a solution's letters, and reading its plies in that language.

use super::outline::PlacedPly;
use super::words::{Alternative, Assertion, is_man};
use crate::board::Role;
use crate::formats::score::PlyText;
use crate::problem::Letters;

/// The language in which a text was read.
#[derive(Clone, Copy, Default)]
pub struct Lettering {
    /// `None` if the text names no man but pawns, or no one language has all its letters.
    pub letters: Option<Letters>,
    /// A rarer language that would make one more ply legal. That ply may as well be a misprint, so it is not taken.
    pub rival: Option<Letters>,
}

/// Most texts are in these languages. To be read in a rarer one, such a text must differ in more than one ply.
const COMMONEST: &[Letters] = &[Letters::ENGLISH, Letters::PROBLEMIST, Letters::GERMAN];
const COMMON: &[Letters] = &[Letters::ENGLISH, Letters::GERMAN, Letters::FRENCH, Letters::ITALIAN];

/// The spelling that scores have: `*` takes, a colour may go first, and what tells two men apart goes after the letter.
fn respelt(text: &str, has_colors: bool) -> String {
    let text =
        ["W:", "B:"].iter().find_map(|lead| text.strip_prefix(lead).filter(|_| has_colors)).unwrap_or(text);
    let mut letters = Vec::from_iter(Letters::transcribed(text).replace('*', "x").chars());
    if matches!(letters[..], ['a'..='h' | '1'..='8', man, _, ..] if is_man(man)) {
        letters.swap(0, 1);
    }
    String::from_iter(letters)
}

/// The letters that name men in these plies: the one that moves, and the one that a pawn becomes.
fn men<'a>(nodes: impl Iterator<Item = &'a PlacedPly>, has_colors: bool) -> Vec<char> {
    let is_letter = |&letter: &char| letter.is_uppercase() || Letters::figurine(letter).is_some();
    let of_ply = |text: String| {
        let becomes = text.chars().next_back().filter(|_| !text.starts_with(|first| is_letter(&first)));
        [text.chars().next(), becomes].into_iter().flatten().filter(is_letter)
    };
    let texts = nodes.flat_map(|node| &node.ply.choices).map(|choice| respelt(&choice.text, has_colors));
    texts.filter(|text| text.contains(|it: char| it.is_ascii_digit() || it == '~')).flat_map(of_ply).collect()
}

/// Reads every ply in one language: of those that have the text's letters, the one in which most of it is legal, as
/// `legal` counts that. Whether the play then wins has no part in the choice, or a wrong key could pass for a right
/// one of another man. `usual` is tried first.
pub fn read(nodes: &mut [PlacedPly], usual: Letters, legal: impl Fn(&[PlacedPly]) -> usize) -> Lettering {
    let has_colors = nodes.iter().flat_map(|node| &node.ply.choices).any(|it| it.text.starts_with("W:"));
    let is_claimed = |node: &&PlacedPly| node.ply.claim == Assertion::Play;
    let (all, claimed) = (men(nodes.iter(), has_colors), men(nodes.iter().filter(is_claimed), has_colors));
    let played = if nodes.iter().any(|node| is_claimed(&node)) { &claimed } else { &all };
    let count = |men: &[char], test: &dyn Fn(char) -> bool| men.iter().filter(|&&man| test(man)).count();
    let lacks = |it: &Letters| [played, &all].map(|men| count(men, &|man| it.role(man).is_none()));
    // Latin letters alone do not make a text Russian.
    let is_possible = |it: &Letters| all.iter().any(|&man| it.prints(man));
    let mut languages =
        Vec::from_iter([usual].into_iter().chain(Letters::ALL.into_iter().filter(is_possible)));
    let fewest = languages.iter().map(lacks).min().unwrap_or_default();
    languages.retain(|it| lacks(it) == fewest);
    // Few write the letter of the pawn, so `Pc5` is rather a Dutch knight's move.
    languages.sort_by_key(|it| count(&all, &|man| it.role(man) == Some(Role::Pawn)));
    let differences = |a: &Letters, b: &Letters| count(&all, &|man| a.role(man) != b.role(man));
    let (first, is_guessed) = (languages[0], fewest[0] > 0);
    let (mut best, mut most, mut rival) = (first, None, None);
    for (place, language) in languages.iter().enumerate() {
        if languages[..place].iter().any(|earlier| differences(earlier, language) == 0)
            || languages.iter().all(|other| differences(other, language) == 0)
        {
            continue;
        }
        read_in(nodes, *language, has_colors, is_guessed);
        let score = Some(legal(nodes));
        let is_likely =
            !COMMONEST.contains(&first) || COMMON.contains(language) || differences(&first, language) != 1;
        if score > most && is_likely {
            (best, most, rival) = (*language, score, None);
        } else if score > most {
            rival = rival.or(Some(*language));
        }
    }
    read_in(nodes, best, has_colors, is_guessed);
    // Of the languages that read it alike, the one that prints most of its letters is the composer's.
    let alike = languages.into_iter().filter(|other| differences(&best, other) == 0);
    let letters = alike.min_by_key(|it| count(&all, &|man| !it.prints(man)));
    Lettering { letters: letters.filter(|_| !is_guessed && !all.is_empty()), rival }
}

/// A ply with a letter that the language lacks is read in the first language that has it.
fn read_in(nodes: &mut [PlacedPly], language: Letters, has_colors: bool, is_guessed: bool) {
    let parse = |text: &String| [language].iter().chain(COMMON).find_map(|it| PlyText::of_solution(text, it));
    for node in nodes {
        let first = respelt(&node.ply.choices[0].text, has_colors).chars().next().filter(|&man| is_man(man));
        let read = |choice: &Alternative| {
            let text = respelt(&choice.text, has_colors);
            // In `Sd4/g5` the letter may stand for both.
            let implied = first.filter(|_| !text.starts_with(is_man)).map(|man| format!("{man}{text}"));
            let spellings = implied.iter().chain([&text]).filter(|_| !choice.text.ends_with(['*', '-']));
            Vec::from_iter(spellings.filter_map(parse))
        };
        (node.readings, node.is_guessed) = (node.ply.choices.iter().map(read).collect(), is_guessed);
    }
}
