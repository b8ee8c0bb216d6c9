//! A stipulation as it is written.

use std::{fmt, str::FromStr};

use super::stipulation::{PlayKind, SeriesKind};
use super::{Goal, MAX_PLIES, Reflex, Stipulation, Turns, nearest};
use crate::board::{Plies, Square};

// In each list, a word comes before any that it begins with.

const SERIES: [(&str, SeriesKind); 4] = [
    ("ser-", SeriesKind::Plain),
    ("pser-", SeriesKind::Parried),
    ("phser-", SeriesKind::HelpParried),
    ("", SeriesKind::No),
];

const RECIPROCAL: &str = "reci-h";

const PLAYS: [(&str, PlayKind); 7] = [
    ("semi-r", PlayKind::Forcing(Reflex::Semi)),
    ("hs", PlayKind::HelpForcing(Reflex::No)),
    ("hr", PlayKind::HelpForcing(Reflex::Full)),
    ("h", PlayKind::Help),
    ("s", PlayKind::Forcing(Reflex::No)),
    ("r", PlayKind::Forcing(Reflex::Full)),
    ("", PlayKind::Direct),
];

/// The goals but [`Goal::Target`], which is `z` and its square.
const GOALS: [(&str, Goal); 9] = [
    ("#", Goal::Mate),
    ("==", Goal::DoubleStalemate),
    ("=", Goal::Stalemate),
    ("!=", Goal::SelfStalemate),
    ("+", Goal::Check),
    ("x", Goal::Capture),
    ("00", Goal::Castling),
    ("ep", Goal::EnPassant),
    ("~", Goal::Any),
];

/// Popeye's other goals.
const REFUSED: [(&str, &str); 10] = [
    ("dia", "a proof game"),
    ("a=>b", "play from one position to another"),
    ("##!", "a countermate"),
    ("##", "a double mate"),
    ("#=", "mate or stalemate as one goal"),
    ("!#", "an automate"),
    ("%", "the win of a man"),
    ("ct", "a circuit"),
    ("<>", "an exchange of places"),
    ("c81", "the goal of Chess 81"),
];

/// What magazines and databases write for a series.
const SHORTHANDS: [(&str, &str); 5] =
    [("sh", "ser-h"), ("ss", "ser-s"), ("sd", "ser-"), ("ser-d", "ser-"), ("ser.", "ser-")];

/// Takes one of the words off the start of the text.
fn take<T: Copy>(text: &mut &str, words: &[(&str, T)]) -> Option<T> {
    let (meaning, rest) =
        words.iter().find_map(|&(word, meaning)| Some((meaning, text.strip_prefix(word)?)))?;
    *text = rest;
    Some(meaning)
}

fn take_word(text: &mut &str, word: &str) -> bool {
    take(text, &[(word, ())]).is_some()
}

fn word_for<T: PartialEq>(words: &[(&'static str, T)], meaning: T) -> &'static str {
    words.iter().find(|(_, other)| *other == meaning).map_or("", |(word, _)| word)
}

/// Reads a number. One that overflows is read as the largest, which the limits then refuse.
fn number(digits: &str) -> Option<u32> {
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u16::MAX).into())
}

/// Gives `None` if the text starts with no goal that either we or Popeye know.
fn take_goal(text: &mut &str) -> Option<Result<Goal, String>> {
    if let Some(name) = take(text, &REFUSED) {
        return Some(Err(format!("{name} is not supported")));
    }
    if take_word(text, "z") {
        let square = text.get(..2).and_then(|square| square.parse::<Square>().ok());
        *text = text.get(2..).unwrap_or_default();
        return Some(square.map(Goal::Target).ok_or("`z` needs its square, as in ser-zh8".into()));
    }
    take(text, &GOALS).map(Ok)
}

/// What to say of a text that has none of the forms.
fn forms(text: &str) -> String {
    let (prefix, rest) = text.split_at(text.find(['#', '=']).unwrap_or(text.len()));
    let plays = || PLAYS.iter().map(|(play, _)| *play).chain([RECIPROCAL]);
    let known = SERIES.iter().flat_map(|(series, _)| plays().map(move |play| format!("{series}{play}")));
    let known = Vec::from_iter(known);
    let meant = nearest(prefix, known.iter().map(String::as_str)).filter(|meant| *meant != prefix);
    let hint = meant.filter(|_| prefix.len() > 2).map(|meant| format!(" (did you mean `{meant}{rest}`?)"));
    format!(
        "the form is [m->][exact-][ser-|pser-|phser-][h|s|r|semi-r|hs|hr|reci-h], a goal (#, =, ==, !=, +, x, zXY, \
         00, ep or ~) and the number of moves{}",
        hint.unwrap_or_default()
    )
}

fn parse(whole: &str) -> Result<Stipulation, String> {
    let mut text = whole;
    let mut is_exact = take_word(&mut text, "exact-");
    let mut introduction = 0;
    if let Some((length, rest)) = text.split_once("->") {
        let length = number(length).filter(|&length| length > 0);
        (introduction, text) = (length.ok_or("`->` needs a number of introductory moves before it")?, rest);
        is_exact |= take_word(&mut text, "exact-");
    }
    let spelt_out = String::from(take(&mut text, &SHORTHANDS).unwrap_or_default()) + text;
    let text = &mut spelt_out.as_str();
    let series = take(text, &SERIES).unwrap_or(SeriesKind::No);
    let goal = |text: &mut &str| take_goal(text).unwrap_or_else(|| Err(forms(whole)));
    let (play, goal) = if take_word(text, RECIPROCAL) {
        let own = take_word(text, "(").then(|| goal(text)).transpose()?;
        if own.is_some() && !take_word(text, ")") {
            return Err("the bracket is not closed".into());
        }
        let goal = goal(text)?;
        (PlayKind::Reciprocal(own.unwrap_or(goal)), goal)
    } else {
        (take(text, &PLAYS).unwrap_or(PlayKind::Direct), goal(text)?)
    };
    let (moves, half) = text.strip_suffix(".5").map_or((*text, false), |moves| (moves, true));
    let moves = number(moves).ok_or("it must end in a number of moves")?;
    if half && !(play.is_helped() && series == SeriesKind::No) {
        return Err("it needs a whole number of moves".into());
    }
    if moves == 0 && !(half && play == PlayKind::Help) {
        return Err("it needs at least one move".into());
    }
    let stride = if series == SeriesKind::Plain { 1 } else { 2 };
    let plies = stride * moves + u32::from(play.ending(series).0) + u32::from(half) - stride;
    // A number that is clamped here is still over every limit, and is refused.
    let [introduction, plies] =
        [introduction, plies].map(|it| Plies(it.min(2 * MAX_PLIES.get() as u32) as u16));
    let stipulation = Stipulation { introduction, is_exact, series, play, goal, plies };
    let (length, limit) = match stipulation.is_resisted() {
        true => (stipulation.introductory_turns() + plies.0, Turns::MOST.0.into()),
        false => (introduction.0 + plies.0, MAX_PLIES.0),
    };
    if length <= limit { Ok(stipulation) } else { Err(format!("the limit is {limit} plies")) }
}

impl Stipulation {
    /// Whether the text is one word with a goal that Popeye has and the solver does not.
    pub(crate) fn is_popeyes_only(text: &str) -> bool {
        let word = text.to_ascii_lowercase().replace("exact-", "");
        let has_goal = REFUSED.iter().any(|(goal, _)| word.contains(goal));
        has_goal
            && word.ends_with(|it: char| it.is_ascii_digit())
            && !word.contains([' ', '\t', '\n', ',', ';'])
    }
}

impl FromStr for Stipulation {
    type Err = String;

    fn from_str(text: &str) -> Result<Stipulation, String> {
        let plain = text.trim().to_ascii_lowercase().replace(['‡', '≠'], "#").replace(',', ".");
        parse(&plain).map_err(|why| format!("bad stipulation `{text}`: {why}"))
    }
}

/// As in a stipulation.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Goal::Target(square) => write!(f, "z{square}"),
            goal => f.write_str(word_for(&GOALS, *goal)),
        }
    }
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stipulation { introduction, is_exact, series, play, goal, plies } = *self;
        if introduction.0 > 0 {
            write!(f, "{introduction}->")?;
        }
        write!(f, "{}{}", if is_exact { "exact-" } else { "" }, word_for(&SERIES, series))?;
        match play {
            PlayKind::Reciprocal(own) if own == goal => f.write_str(RECIPROCAL),
            PlayKind::Reciprocal(own) => write!(f, "{RECIPROCAL}({own})"),
            play => f.write_str(word_for(&PLAYS, play)),
        }?;
        let stride = if series == SeriesKind::Plain { 1 } else { 2 };
        let strides = plies.0 + stride - play.ending(series).0;
        write!(f, "{goal}{}{}", strides / stride, if strides % stride == 1 { ".5" } else { "" })
    }
}
