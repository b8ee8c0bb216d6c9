//! Cutting the text of a score into move numbers, marks, results and other words.

use super::language::is_man;
use super::vocabulary::{self, PLAYERS};
use super::written::{bare, is_special};
use crate::formats::text::typography::plain;
use crate::game::GameResult;
use crate::game::record::Mark;
use crate::problem::fen::is_board;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// As it was typed, with the spaces and commas before it.
    pub typed: String,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    Number(ScoreNumber),
    /// A ply or a word of talk, with the keyboard's dashes and quotes.
    Word(String),
    Mark(Mark),
    Result(GameResult),
}

#[derive(Clone, Copy, Debug)]
pub struct ScoreNumber {
    pub value: usize,
    /// It has a dot or a colon, so it is a move number even in the midst of talk.
    pub has_sign: bool,
    /// As in `2...`, it stands before a later ply of its move or series.
    pub continues: bool,
}

/// The result that a word states. A `*` is none, since some scores put it between plies.
pub fn result_of(word: &str) -> Option<GameResult> {
    let word = Some(word.trim_end_matches(['.', ',', ';'])).filter(|word| word.starts_with(['0', '1', '½']));
    word?.parse().ok()
}

/// Whether a line starts as a score does. A title that opens with a number does too.
pub fn opens_score(line: &str) -> bool {
    let opens = |first: &Token| match &first.kind {
        TokenKind::Word(word) => is_ply(word, false),
        kind => matches!(kind, TokenKind::Number(_)),
    };
    !line.split_whitespace().next().is_some_and(is_board)
        && !line.starts_with('{')
        && tokens(line, &mut false).first().is_some_and(opens)
}

/// The move number that a word starts with, and the rest of the word.
pub fn split_number(word: &str) -> (Option<ScoreNumber>, &str) {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let after = rest.trim_start_matches(['.', ':']);
    let has_sign = after.len() < rest.len();
    match word[..word.len() - rest.len()].parse() {
        Ok(value) if (rest.is_empty() || has_sign) && !is_special(word) => {
            (Some(ScoreNumber { value, has_sign, continues: rest.starts_with("..") }), after)
        }
        _ => (None, word.trim_start_matches('.')),
    }
}

/// Whether a word has the shape of a ply. In the midst of talk, only one with a square in it has.
pub fn is_ply(word: &str, in_talk: bool) -> bool {
    let letters: Vec<char> = bare(word).chars().collect();
    let is_file = |letter: &char| ('a'..='h').contains(letter);
    let has_square = letters.windows(2).any(|pair| is_file(&pair[0]) && pair[1].is_ascii_digit());
    let is_short = match letters[..] {
        [first, 'x' | ':', _, ..] if letters.len() <= 5 => is_file(&first) || is_man(first),
        [first, last] if is_file(&first) && is_file(&last) => (first as u8).abs_diff(last as u8) == 1,
        [first, last] if is_man(first) && is_file(&last) => true,
        [.., letter, digit] => letters.len() <= 7 && letter.is_alphabetic() && digit.is_ascii_digit(),
        _ => false,
    };
    has_square || is_special(word) && !(in_talk && word == "--") || is_short && !in_talk
}

/// A word of so many bytes is no result or mark, and takes in no more of the words after it.
const LONGEST_JOINED: usize = 100;

/// A word before it is known what kind it is.
struct Cut {
    text: String,
    typed: String,
}

/// The tokens of a text that has no brackets. `has_colors` remembers that move numbers such as `W1:` have been seen.
pub fn tokens(text: &str, has_colors: &mut bool) -> Vec<Token> {
    let (cuts, mut tokens) = (joined(cuts(text)), Vec::<Token>::new());
    for Cut { text, mut typed } in cuts {
        // `B2:e5` may be a bishop's capture.
        let colored = text.strip_prefix(['W', 'B']).map(split_number).filter(|&(number, rest)| {
            number.is_some_and(|it| *has_colors || text.starts_with('W') || rest.is_empty() && it.has_sign)
        });
        *has_colors |= colored.is_some();
        let (number, rest) = colored.unwrap_or_else(|| split_number(&text));
        let kind = match (result_of(&text), text.parse(), number) {
            (Some(result), ..) => TokenKind::Result(result),
            (_, Ok(mark), _) => TokenKind::Mark(mark),
            (.., Some(mut number)) => {
                // As in `White 3:`.
                let names_player = |token: &mut Token| matches!(&token.kind, TokenKind::Word(word) if word.len() > 2 && PLAYERS.has(word));
                typed.insert_str(
                    0,
                    &tokens
                        .pop_if(|it| number.has_sign && names_player(it))
                        .map(|it| it.typed)
                        .unwrap_or_default(),
                );
                number.has_sign |= colored.is_some();
                if rest.is_empty() {
                    TokenKind::Number(number)
                } else {
                    let ply = typed.split_off(typed.rfind(rest).unwrap_or(typed.len()));
                    tokens.push(Token { kind: TokenKind::Number(number), typed });
                    typed = ply;
                    TokenKind::Word(rest.into())
                }
            }
            _ => TokenKind::Word(rest.into()),
        };
        // As in `2. ... d5`.
        if let Some(Token { kind: TokenKind::Number(number), .. }) = tokens.last_mut() {
            number.continues |= text.starts_with("..");
        }
        tokens.push(Token { kind, typed });
    }
    tokens
}

/// Cuts at spaces and at the signs that people put between plies.
fn cuts(text: &str) -> Vec<Cut> {
    let (mut cuts, mut rest) = (Vec::new(), text);
    loop {
        let word = rest.trim_start_matches(|it: char| it.is_whitespace() || ",;/*".contains(it));
        let whole = word[..word.floor_char_boundary(LONGEST_JOINED)]
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let is_one = result_of(&plain(whole)).is_some() || whole.parse::<Mark>().is_ok();
        let end = word
            .char_indices()
            .skip(1)
            .find(|&(_, it)| it.is_whitespace() || !is_one && ",;/*$".contains(it));
        let (typed, after) = rest.split_at(rest.len() - word.len() + end.map_or(word.len(), |(end, _)| end));
        if word.is_empty() {
            return cuts;
        }
        let (gap, word) = typed.split_at(rest.len() - word.len());
        // Programmers open a remark so, and it is taken as an arrow is.
        cuts.extend(gap.contains(" //").then(|| Cut { text: "->".into(), typed: String::new() }));
        cuts.push(Cut { text: plain(word).into(), typed: typed.into() });
        rest = after;
    }
}

/// Makes one word of each ply or result that is written in several.
fn joined(cuts: Vec<Cut>) -> Vec<Cut> {
    let (mut joined, mut place) = (Vec::new(), 0);
    while place < cuts.len() {
        let mut cut = Cut { text: cuts[place].text.clone(), typed: cuts[place].typed.clone() };
        place += 1;
        loop {
            let next = Vec::from_iter(cuts[place..].iter().take(5).map(|it| it.text.as_str()));
            let Some((text, count)) = continued(&cut.text, &next).filter(|_| cut.text.len() < LONGEST_JOINED)
            else {
                break;
            };
            cut.text = text;
            cut.typed.extend(cuts[place..place + count].iter().map(|it| it.typed.as_str()));
            place += count;
        }
        joined.push(cut);
    }
    joined
}

/// The word with those of the next words that belong to it, and how many they are.
fn continued(word: &str, next: &[&str]) -> Option<(String, usize)> {
    let (number, ply) = split_number(word);
    let is_letter = |text: &str| text.chars().count() == 1 && text.starts_with(is_man);
    let is_target = |text: &str| {
        text.starts_with(|it: char| !it.is_uppercase() && !it.is_ascii_digit()) && is_ply(text, true)
    };
    let can_take = is_letter(ply) || matches!(ply.as_bytes(), [b'a'..=b'h'] | [.., b'a'..=b'h', b'1'..=b'8']);
    match *next {
        ["-" | ":", other, ..] if result_of(&format!("{word}-{other}")).is_some() => {
            return Some((format!("{word}-{other}"), 2));
        }
        ["x" | "takes", target, ..] if can_take && is_target(target) => {
            return Some((format!("{word}x{target}"), 2));
        }
        // Left apart, the letter of `N f3` would pass for talk, and the square for a pawn's ply.
        [target, ..] if is_letter(ply) && is_target(target) => return Some((format!("{word}{target}"), 1)),
        _ => {}
    }
    // As in `e8=queen`.
    if let Some((pawn, name)) = word.split_once('=')
        && let Some((man, _)) = vocabulary::promotion(&[name]).filter(|(man, _)| man != name)
    {
        return Some((format!("{pawn}={man}"), 0));
    }
    if let Some((castling, count)) = vocabulary::castling(ply, next) {
        return Some((number.map_or(castling.into(), |it| format!("{}.{castling}", it.value)), count));
    }
    if !is_ply(ply, false) {
        return None;
    }
    // What a pawn becomes can follow only his ply to the last rank, or a capture that names no rank.
    let reaches_last_rank = matches!(
        ply.trim_end_matches('=').as_bytes(),
        [b'a'..=b'h', .., b'1' | b'8'] | [b'a'..=b'h', b'a'..=b'h'] | [b'a'..=b'h', b'x' | b':', b'a'..=b'h']
    ) && (ply.ends_with(['1', '8', '='])
        || !next.get(1).is_some_and(|it| is_target(it))
        || !is_letter(next[0]));
    let promotion = vocabulary::promotion(next).filter(|_| reaches_last_rank);
    let (suffix, count) =
        promotion.map(|(man, count)| (format!("={man}"), count)).or(vocabulary::en_passant(next))?;
    Some((format!("{}{suffix}", word.trim_end_matches('=')), count))
}
