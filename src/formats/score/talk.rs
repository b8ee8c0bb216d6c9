//! Telling the plies that were played from those that are only talked about.

use super::language::is_man;
use super::sheet::{is_ply, split_number};
use super::written::bare;

/// What a word of a line is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    /// A move number, a ply, or both.
    Play,
    /// It has no ply's shape, but stands where only one can.
    Misprint,
    /// A move number or a ply inside a sentence.
    Mention,
    Talk,
    /// A sign, or nothing.
    Idle,
}

/// A ply after one of these is spoken of.
const REMARKS: &str = "after alternative because best better by comment expect hint idea if instead is maybe not note of \
                       or perhaps plan suppose than threat threatening threatens threats to was with besser droht \
                       drohung nicht wegen menace minaccia";

/// These may stand between two plies that are played.
const LINKS: &str = "and then check ch promotes und dann schach et puis e poi";

/// These may stand before a series.
const PLAYERS: &str = "white black w b weiss weiß schwarz blancs noirs bianco nero";

fn is_among(word: &str, list: &str) -> bool {
    let word = word.trim_matches(|letter: char| !letter.is_alphabetic()).to_lowercase();
    list.split_whitespace().any(|known| known == word)
}

pub fn is_player(word: &str) -> bool {
    word.len() > 2 && word.chars().all(char::is_alphabetic) && is_among(word, PLAYERS)
}

/// In talk, a number is a move number only with its dot.
fn number(word: &str, in_talk: bool) -> Option<usize> {
    split_number(word).0.filter(|_| !in_talk || word.contains('.'))
}

/// The sense of each word of a line. `last_number` is the game's last move number so far.
pub fn senses(words: &[String], mut last_number: Option<usize>) -> Vec<Sense> {
    let mut senses = shapes(words);
    let places = Vec::from_iter((0..words.len()).filter(|&place| senses[place] != Sense::Idle));
    let is_talk = Vec::from_iter(senses.iter().map(|&sense| sense == Sense::Talk));
    let runs = Vec::from_iter(places.chunk_by(|&a, &b| is_talk[a] == is_talk[b]));
    // The last word before the talk in hand, if that was play.
    let mut played: Option<&str> = None;
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| !is_talk[run[0]]) {
        let talk = index.checked_sub(1).map_or(&[][..], |before| runs[before]);
        let numbered =
            run.iter().position(|&place| number(&words[place], true).is_some()).unwrap_or(run.len());
        let goes_on = index + 1 < runs.len();
        let (is_head_played, is_tail_played) = talk.last().map_or((true, true), |&lead| {
            let (lead, is_alone) = (&words[lead], talk.len() == 1);
            let is_label = lead.ends_with(':') && played.is_none();
            let joins = match played {
                Some(word) if split_number(word).1.is_empty() => is_alone,
                Some(_) => is_alone && (is_among(lead, LINKS) || numbered > 1),
                None => is_label && talk.len() < 4 || is_alone && is_among(lead, PLAYERS),
            };
            let is_closed = !goes_on || numbered < run.len() || is_among(&words[runs[index + 1][0]], LINKS);
            let is_next =
                run.get(numbered).is_some_and(|&place| match (number(&words[place], true), last_number) {
                    (Some(1), _) if played.is_none() => true,
                    (number, last) => number > last || number == last && words[place].contains(".."),
                });
            let is_question = words[run[run.len() - 1]].ends_with('?');
            let is_sentence = played.is_none()
                && !is_label
                && !is_alone
                && (goes_on || is_question || talk.len() > 2 && last_number.is_some());
            let is_remark = is_among(lead, REMARKS);
            (
                joins && is_closed && !is_remark,
                is_next && (numbered > 0 && played.is_some() || !is_sentence && !is_remark),
            )
        });
        for (step, &place) in run.iter().enumerate() {
            if if step < numbered { is_head_played } else { is_tail_played } {
                played = Some(&words[place]);
                last_number = number(&words[place], false).or(last_number);
            } else {
                senses[place] = Sense::Mention;
            }
        }
    }
    senses
}

/// What each word is by its shape and its neighbours'.
fn shapes(words: &[String]) -> Vec<Sense> {
    let (mut senses, mut in_talk) = (Vec::new(), false);
    for (place, word) in words.iter().enumerate() {
        let (rest, is_numbered) = (split_number(word).1, number(word, in_talk).is_some());
        in_talk &= !is_numbered;
        let is_wedged = senses.last() == Some(&Sense::Play)
            && !in_talk
            && words.get(place + 1).is_some_and(|next| split_number(next).0.is_none() && is_ply(next, true));
        let sense = match Vec::from_iter(bare(rest).chars())[..] {
            _ if is_ply(rest, in_talk) => Sense::Play,
            [man, 'a'..='h' | 'x', _] | [man, 'x', _, _] if is_wedged && is_man(man) => Sense::Misprint,
            _ if bare(rest).contains(char::is_alphabetic)
                && !matches!(bare(rest), "ep" | "e.p")
                && !is_numbered =>
            {
                Sense::Talk
            }
            _ if is_numbered => Sense::Play,
            _ => Sense::Idle,
        };
        in_talk |= sense == Sense::Talk;
        senses.push(sense);
    }
    senses
}
