//! Telling the plies that were played from those that are only talked about.
//!
//! A line of text is cut into *runs*, each a move number with the plies that follow it, and the talk between them. The
//! talk on either side of a run, and its number, say what the run is. Where they leave a [`Doubt`], the game decides.

use std::ops::Range;

use super::language::is_man;
use super::tokens::{ScoreNumber, Token, TokenKind, is_ply};
use super::vocabulary::{ALTERNATIVES, CASES, IF, LINKS, PLAYERS, PLAYS, REMARKS, SUPPOSITIONS, THEN};
use super::written::bare;
use super::written_line::{Doubt, ScorePart, ScoreWord, WrittenLine};

/// The most letters that are kept of one ply.
const LONGEST_PLY: usize = 200;

/// What a line of text holds: tokens with their line numbers, and what stood in brackets or braces between them.
pub enum Item {
    Token(Token, usize),
    Part(ScorePart),
}

/// What a token is by its shape and its neighbours'.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Number,
    Ply,
    Talk,
    /// A mark, a result, punctuation, or no token.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sense {
    Played,
    Doubtful(Doubt),
    Mentioned,
    Conditional,
}

struct Run<'a> {
    /// The words of talk before it, and the items from the first of those to its own first.
    lead: Vec<&'a str>,
    talk: Range<usize>,
    /// Its own items end before this one.
    end: usize,
    number: Option<ScoreNumber>,
    plies: Vec<&'a str>,
    /// The first word of the talk after it.
    sequel: Option<&'a str>,
}

/// What the lines so far say about the next.
#[derive(Default)]
pub struct Talk {
    in_brackets: bool,
    /// The first and the last move number that were played.
    numbers: Option<(usize, usize)>,
    /// A move number that waits for its ply.
    waiting: Option<ScoreNumber>,
    /// Some number was played that did not open its line.
    has_run_on: bool,
    has_result: bool,
    /// The last run, if it was not surely played, with the last number among such runs.
    aside: Option<(Sense, Option<usize>)>,
}

impl Talk {
    pub fn in_brackets() -> Talk {
        Talk { in_brackets: true, ..Talk::default() }
    }

    /// The parts that a line of text gives.
    pub fn read(&mut self, items: Vec<Item>) -> Vec<ScorePart> {
        let shapes = shapes(&items);
        let (runs, mut parts) = (runs(&items, &shapes), Vec::new());
        if items.is_empty() {
            self.aside.take_if(|(sense, _)| *sense != Sense::Doubtful(Doubt::Numbered));
        }
        let (mut has_play, mut opens_line) = (false, true);
        for (index, run) in runs.iter().enumerate() {
            let sense = self.sense(run, opens_line, has_play, runs.get(index + 1));
            let (lead, body) = (run.talk.clone(), run.talk.end..run.end);
            let is_new_condition = sense == Sense::Conditional && run.opens_condition(runs.get(index + 1));
            // A label or a link says nothing that is worth a comment.
            let is_idle = matches!(sense, Sense::Played | Sense::Doubtful(Doubt::Linked))
                && (run.is_labelled() || run.lead.iter().all(|it| LINKS.has(it) || PLAYERS.has(it)));
            let mut own = as_talk(&items[lead], ScorePart::Talk);
            own.retain(|part| !is_idle || !matches!(part, ScorePart::Talk(_)));
            own.extend(match sense {
                Sense::Mentioned if run.plies.is_empty() => as_talk(&items[body], ScorePart::Talk),
                Sense::Mentioned => as_talk(&items[body], ScorePart::Mention),
                _ => self.as_play(&items[body.clone()], &shapes[body], sense, run.plies.len()),
            });
            if is_new_condition {
                parts.push(ScorePart::Variation(WrittenLine {
                    is_conditional: true,
                    ..WrittenLine::default()
                }));
            }
            let placed = |part| {
                if sense == Sense::Conditional { ScorePart::Conditional(Box::new(part)) } else { part }
            };
            parts.extend(own.into_iter().map(placed));
            self.note(run, sense, opens_line);
            opens_line &= run.number.is_none() && run.plies.is_empty();
            has_play |= sense == Sense::Played && !run.plies.is_empty();
        }
        let rest = runs.last().map_or(0, |run| run.end);
        parts.extend(as_talk(&items[rest..], ScorePart::Talk));
        self.has_result |=
            parts.iter().any(|part| matches!(part, ScorePart::Result(_))) && self.numbers.is_some();
        parts
    }

    /// Remembers what a run means for those that follow.
    fn note(&mut self, run: &Run, sense: Sense, opens_line: bool) {
        if run.plies.is_empty() {
            return;
        }
        let number = run.number.map(|it| it.value);
        self.aside = match sense {
            Sense::Played => None,
            _ => Some((sense, number.or(self.aside.and_then(|(_, number)| number)))),
        };
        self.has_result &= sense != Sense::Played;
        self.has_run_on |= sense == Sense::Played && number.is_some() && !opens_line;
    }

    fn sense(&self, run: &Run, opens_line: bool, has_play: bool, next: Option<&Run>) -> Sense {
        let follows_condition = matches!(self.aside, Some((Sense::Conditional, _)));
        let is_then = follows_condition && run.lead.iter().any(|word| THEN.has(word));
        if run.number.is_none() && run.plies.is_empty() {
            // Marks or comments, with no ply before them on this line.
            return Sense::Played;
        }
        if run.plies.is_empty() {
            // A number alone waits for plies at the start of the next line, or after a label.
            let waits = run.sequel.is_none() || next.is_some_and(|it| it.number.is_none() && it.is_short());
            let is_number = self.numbers.is_some() || run.number.is_some_and(|it| it.has_sign);
            return if waits && is_number && run.lead.is_empty() { Sense::Played } else { Sense::Mentioned };
        }
        if is_then || run.opens_condition(next) {
            return Sense::Conditional;
        }
        if run.sequel.is_some_and(|word| SUPPOSITIONS.has(word)) && !self.in_brackets {
            return Sense::Mentioned;
        }
        match run.number {
            Some(number) => self.numbered(run, number, opens_line, has_play),
            None => self.unnumbered(run, opens_line),
        }
    }

    fn numbered(&self, run: &Run, number: ScoreNumber, opens_line: bool, has_play: bool) -> Sense {
        let follows = |last: usize| number.value == last + 1 || number.value == last && number.continues;
        let (first, last) = self.numbers.unzip();
        let opens_game = !has_play && (number.value == 1 || Some(number.value) == first);
        let is_due = opens_game || last.is_none_or(follows);
        if let Some((sense, Some(aside))) = self.aside
            && follows(aside)
        {
            match sense {
                Sense::Conditional if !opens_line || !is_due => return sense,
                Sense::Mentioned if !opens_line && (run.lead.is_empty() || !is_due) => return sense,
                Sense::Doubtful(Doubt::Numbered) if !opens_line || !run.lead.is_empty() => return sense,
                _ => {}
            }
        }
        let Some(&lead) = run.lead.last() else {
            let goes_back = !opens_game && !is_due && Some(number.value) <= last && run.sequel.is_some();
            return match self.aside {
                Some((sense @ (Sense::Mentioned | Sense::Conditional), _)) if !opens_line && !is_due => sense,
                _ if goes_back && self.has_result => Sense::Mentioned,
                _ if goes_back => Sense::Doubtful(Doubt::BeforeTalk),
                _ => Sense::Played,
            };
        };
        let is_question = run.plies.last().is_some_and(|ply| ply.ends_with('?'));
        let is_announced = lead.ends_with(':')
            || PLAYERS.has(lead)
            || (PLAYS.has(lead) || LINKS.has(lead)) && run.lead.len() < 3 && !is_question;
        let is_by_lines = !self.has_run_on && first < last;
        match last {
            None if self.in_brackets => Sense::Played,
            _ if !is_due || REMARKS.has(lead) => Sense::Mentioned,
            _ if is_announced || has_play && !is_by_lines || opens_game && run.sequel.is_none() => {
                Sense::Played
            }
            _ if last.is_none() && run.lead.len() == 1 => Sense::Played,
            _ => Sense::Doubtful(Doubt::Numbered),
        }
    }

    fn unnumbered(&self, run: &Run, opens_line: bool) -> Sense {
        let is_numbered = self.numbers.is_some();
        let is_sentence = run.sequel.is_some_and(|word| !LINKS.has(word));
        let if_numbered = |doubt| if is_numbered { Sense::Doubtful(doubt) } else { Sense::Played };
        let (aside, lead) = (self.aside.map(|(sense, _)| sense), run.lead.last().copied());
        let is_remark = lead.is_some_and(|word| REMARKS.has(word));
        match (lead, aside) {
            _ if self.waiting.is_some() && run.is_short() => Sense::Played,
            (Some(word), None) if self.in_brackets && opens_line && !is_numbered => {
                if ALTERNATIVES.has(word) { Sense::Played } else { Sense::Mentioned }
            }
            (_, Some(Sense::Conditional)) if !is_remark && (!opens_line || is_numbered && lead.is_none()) => {
                Sense::Conditional
            }
            _ if is_remark || self.has_result && (is_sentence || lead.is_some()) => Sense::Mentioned,
            (Some(_), Some(Sense::Mentioned)) if !opens_line => Sense::Mentioned,
            (None, Some(Sense::Mentioned)) => if_numbered(Doubt::AfterTalk),
            (None, _) if is_sentence => if_numbered(Doubt::BeforeTalk),
            (None, _) => Sense::Played,
            (Some(word), _)
                if opens_line && run.is_labelled() || run.lead.len() == 1 && PLAYERS.has(word) =>
            {
                match self.numbers {
                    _ if is_sentence => Sense::Doubtful(Doubt::BeforeTalk),
                    // In a score that numbers its series, a label with no number may open a remark.
                    Some((first, last)) if first < last && !PLAYERS.has(word) => {
                        Sense::Doubtful(Doubt::Numbered)
                    }
                    _ => Sense::Played,
                }
            }
            _ if run.lead.iter().all(|word| LINKS.has(word)) && !is_sentence => if_numbered(Doubt::Linked),
            _ if opens_line && (is_sentence || run.lead.len() > 1) => Sense::Mentioned,
            _ => Sense::Doubtful(Doubt::AfterTalk),
        }
    }

    fn as_play(&mut self, items: &[Item], shapes: &[Shape], sense: Sense, plies: usize) -> Vec<ScorePart> {
        let mut doubt = if let Sense::Doubtful(doubt) = sense { Some((doubt, plies)) } else { None };
        let mut parts = Vec::new();
        for (item, shape) in items.iter().zip(shapes) {
            let (token, line) = match item {
                Item::Token(token, line) => (token, Some(*line)),
                Item::Part(part) => {
                    parts.push(part.clone());
                    continue;
                }
            };
            match &token.kind {
                TokenKind::Number(number) => self.waiting = Some(*number),
                TokenKind::Word(text) if *shape == Shape::Ply => {
                    let (number, text) = (self.waiting.take(), text.chars().take(LONGEST_PLY).collect());
                    if let Some(ScoreNumber { value, .. }) = number.filter(|_| sense == Sense::Played) {
                        let first = self.numbers.map_or(value, |(first, _)| first.min(value));
                        self.numbers = Some((first, value));
                    }
                    parts.push(ScorePart::Ply(ScoreWord {
                        text,
                        line,
                        number,
                        doubt: doubt.take(),
                        ..ScoreWord::default()
                    }));
                }
                TokenKind::Word(_) => {}
                TokenKind::Mark(mark) => parts.push(ScorePart::Mark(*mark)),
                TokenKind::Result(result) => parts.push(ScorePart::Result(*result)),
            }
        }
        parts
    }
}

impl Run<'_> {
    fn opens_condition(&self, next: Option<&Run>) -> bool {
        let has_answer =
            self.number.is_some() && next.is_some_and(|it| it.number.is_some() && !it.lead.is_empty());
        let is_near = |place: usize| has_answer || place + 4 >= self.lead.len();
        self.lead.iter().enumerate().any(|(place, word)| IF.has(word) && is_near(place))
            || has_answer && self.lead.iter().take(2).any(|word| CASES.has(word)) && self.lead.len() < 4
    }

    /// Whether a few words and a colon stand before it, as a player's name does.
    fn is_labelled(&self) -> bool {
        self.lead.len() < 4 && self.lead.last().is_some_and(|word| word.ends_with(':') && !REMARKS.has(word))
    }

    /// Whether the talk before it is short enough to stand between a move number and its plies.
    fn is_short(&self) -> bool {
        self.is_labelled() || self.lead.len() < 2 && !self.lead.iter().any(|word| REMARKS.has(word))
    }
}

/// Whether a line ends in words such as `if` or `Threat:`, which speak of the plies on the next.
pub fn runs_on(items: &[Item]) -> bool {
    let last = items.iter().rfind(|it| !token(it).is_some_and(|it| matches!(it.kind, TokenKind::Number(_))));
    last.and_then(word).is_some_and(|it| IF.has(it) || THEN.has(it) || it.ends_with(':') && REMARKS.has(it))
}

/// The items as they were typed. Only a result keeps its meaning.
fn as_talk(items: &[Item], part: fn(String) -> ScorePart) -> Vec<ScorePart> {
    let is_text =
        |item: &Item| matches!(item, Item::Token(it, _) if !matches!(it.kind, TokenKind::Result(_)));
    let convert = |items: &[Item]| match &items[0] {
        Item::Part(part) => Some(part.clone()),
        Item::Token(Token { kind: TokenKind::Result(result), .. }, _) => Some(ScorePart::Result(*result)),
        Item::Token(..) => {
            let text = String::from_iter(items.iter().filter_map(token).map(|it| it.typed.as_str()));
            let text = text.trim_start_matches([' ', '\t', ',', ';', '*']).trim_end();
            (!text.is_empty()).then(|| part(text.into()))
        }
    };
    items.chunk_by(|one, next| is_text(one) && is_text(next)).filter_map(convert).collect()
}

fn token(item: &Item) -> Option<&Token> {
    if let Item::Token(token, _) = item { Some(token) } else { None }
}

fn word(item: &Item) -> Option<&str> {
    if let TokenKind::Word(word) = &token(item)?.kind { Some(word) } else { None }
}

/// Among plies, a word that has the shape of one is always taken for one, so a misprint is reported and not skipped.
fn shapes(items: &[Item]) -> Vec<Shape> {
    let (mut shapes, mut in_talk) = (Vec::new(), false);
    for (place, item) in items.iter().enumerate() {
        let next = items.get(place + 1).and_then(word).filter(|next| !next.is_empty());
        let precedes_ply = next.is_some_and(|next| is_ply(next, true));
        let shape = match token(item).map(|it| &it.kind) {
            Some(TokenKind::Number(number)) if !in_talk || number.has_sign || precedes_ply => Shape::Number,
            Some(TokenKind::Number(_)) => Shape::Talk,
            Some(TokenKind::Word(word)) => {
                // `De Vries` and `Be careful` open no play.
                let opens_talk = place == 0 && next.is_some_and(|next| !is_ply(next, false)) || IF.has(word);
                let is_wedged = shapes.last() == Some(&Shape::Ply) && !in_talk && precedes_ply;
                match Vec::from_iter(bare(word).chars())[..] {
                    // An arrow or a quotation opens talk, and a dash before talk is no skipped ply.
                    ['"' | '<', ..] | ['-' | '=', .., '>'] | ['→' | '⇒'] => Shape::Talk,
                    ['-', '-'] if next.is_some_and(|it| !is_ply(it, false)) => Shape::Other,
                    _ if is_ply(word, in_talk || opens_talk) => Shape::Ply,
                    [man, 'a'..='h' | 'x', _] | [man, 'x', _, _]
                        if is_wedged && is_man(man) && !LINKS.has(word) =>
                    {
                        Shape::Ply
                    }
                    _ if word.contains(char::is_alphabetic) => Shape::Talk,
                    _ => Shape::Other,
                }
            }
            _ => Shape::Other,
        };
        in_talk = shape == Shape::Talk || in_talk && shape != Shape::Number;
        shapes.push(shape);
    }
    shapes
}

/// The runs of a line. Whatever follows the last of them is talk.
fn runs<'a>(items: &'a [Item], shapes: &[Shape]) -> Vec<Run<'a>> {
    let (mut runs, mut lead) = (Vec::<Run>::new(), Vec::new());
    for (place, (item, &shape)) in items.iter().zip(shapes).enumerate() {
        if shape == Shape::Talk {
            let word = word(item).unwrap_or_default();
            runs.last_mut().into_iter().for_each(|run| _ = run.sequel.get_or_insert(word));
            lead.push(word);
            continue;
        }
        if shape == Shape::Other && !lead.is_empty() {
            continue;
        }
        if shape == Shape::Number || !lead.is_empty() || runs.is_empty() {
            let start = runs.last().map_or(0, |run| run.end);
            let (lead, talk) = (std::mem::take(&mut lead), start..place);
            // Signs before the first word, such as the `>` of a quotation, make no run of their own.
            runs.push(Run { lead, talk, end: place, number: None, plies: Vec::new(), sequel: None });
        }
        let run = runs.last_mut().expect("there is one by now");
        run.end = place + 1;
        match token(item).map(|it| &it.kind) {
            Some(TokenKind::Number(number)) => run.number = Some(*number),
            Some(TokenKind::Word(ply)) if shape == Shape::Ply => run.plies.push(ply),
            _ => {}
        }
    }
    runs
}
