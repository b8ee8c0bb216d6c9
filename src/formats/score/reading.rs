//! Playing the words of one line, as far as they are legal.

use std::ops::Range;

use super::language::Letters;
use super::shorthand::{links, resolve_any_case, with_capital};
use super::written::{fitting_languages, is_skip};
use super::written_line::{Doubt, ScoreWord};
use crate::board::Ply;
use crate::problem::fen::Fen;
use crate::problem::{InputError, game_start};
use crate::rules::{Game, RULE_WORDS, State, Turn};

/// The language in which the men's letters are read.
#[derive(Clone, Copy)]
pub enum ScoreLetters {
    Given(Letters),
    /// Whichever fits. This one is tried first.
    Guessed(Option<Letters>),
}

pub struct Reading {
    /// Each ply with the place of its word.
    pub plies: Vec<(Ply, usize)>,
    /// The state before each ply, and then the one after the last.
    pub states: Vec<State>,
    /// The places of the words that turned out to be talk.
    pub talk: Vec<Range<usize>>,
    /// What is wrong with the next ply, and the place of its word.
    pub illegal: Option<(InputError, usize)>,
    pub language: Letters,
}

impl ScoreLetters {
    pub fn named(name: Option<&str>) -> Result<ScoreLetters, InputError> {
        let given = |name| {
            Letters::named(name).map(ScoreLetters::Given).map_err(|why| InputError::new(why).about(name))
        };
        name.map_or(Ok(ScoreLetters::Guessed(None)), given)
    }
}

/// Unless a language is given, it tries those that have every letter used. It takes the first in which the words are
/// legal, or else the one in which they go furthest.
pub fn read_plies(game: &Game, start: &State, words: &[ScoreWord], lettering: ScoreLetters) -> Reading {
    // Words that may be talk say nothing of the language.
    let mut doubtful = 0;
    let is_sure = |word: &&ScoreWord| {
        doubtful = word.doubt.map_or(usize::saturating_sub(doubtful, 1), |(_, plies)| plies);
        doubtful == 0
    };
    let sure = Vec::from_iter(words.iter().filter(is_sure).map(|word| &word.text));
    let texts = Vec::from_iter(sure.iter().map(|&text| with_capital(text).unwrap_or(text.clone())));
    let is_lower = sure.iter().zip(&texts).any(|(word, text)| *word != text)
        && !sure.iter().any(|word| word.starts_with(super::is_man));
    let mut languages = Vec::from_iter(fitting_languages(&Vec::from_iter(texts.iter().map(String::as_str))));
    match lettering {
        ScoreLetters::Given(language) => languages = vec![language],
        ScoreLetters::Guessed(first) => languages.sort_by_key(|&language| Some(language) != first),
    }
    let mut best: Option<Reading> = None;
    for language in languages {
        let reading = read_in(game, start, words, language, is_lower);
        if reading.illegal.is_none() {
            return reading;
        }
        best = best.filter(|best| best.plies.len() >= reading.plies.len()).or(Some(reading));
    }
    best.expect("some language has the fewest strange letters")
}

impl Reading {
    pub fn end(&self) -> &State {
        &self.states[self.plies.len()]
    }

    fn push(&mut self, game: &Game, ply: Ply, place: usize) {
        self.states.push(game.after(self.end(), ply));
        self.plies.push((ply, place));
    }
}

fn read_in(game: &Game, start: &State, words: &[ScoreWord], language: Letters, is_lower: bool) -> Reading {
    let mut reading =
        Reading { plies: Vec::new(), states: vec![*start], talk: Vec::new(), illegal: None, language };
    // If each series so far has had its own number, the numbers show where the writer meant each to end.
    let mut numbers_series = !game.mixes_colors();
    for (place, word) in words.iter().enumerate() {
        // A result in the midst of a run ends the game there.
        let doubt = word.doubt.map(|(doubt, plies)| (doubt, plies.min(words.len() - place)));
        let doubt = doubt.filter(|&doubt| !is_played(game, reading.end(), &words[place..], doubt));
        reading.talk.extend(doubt.map(|(_, plies)| place..place + plies));
        if reading.talk.last().is_some_and(|talk| talk.contains(&place)) {
            continue;
        }
        // A skip need not be written.
        while !is_skip(&word.text)
            && game.allows(reading.end(), Ply::SKIP)
            && reading.end().turn < game.last_turn()
        {
            reading.push(game, Ply::SKIP, place);
        }
        let left = game.plies_left(reading.end()).get();
        let later = words[place + 1..].iter().take(left).take_while(|word| word.number.is_none()).count();
        let (text, mut number) = (&word.text, word.number.map(|number| number.value));
        for link in links(reading.end(), text, &language, later + 2 <= left) {
            let (state, number) = (reading.end(), number.take());
            let name = game.turn_name(state.turn);
            let ply = if game.outcome(state).is_some() {
                Err(format!("`{text}` comes after the end of the game"))
            } else if state.turn > game.last_turn() {
                Err(format!("`{text}` comes after {}, which is the limit", game.turn_name(game.last_turn())))
            } else if numbers_series && !state.starts_turn() && number == Some(state.turn.get() + 1) {
                Err(format!(
                    "{name} stops after {} of its {} plies, before `{text}`",
                    state.played, state.turn
                ))
            } else {
                resolve_any_case(game, state, &link, &language, is_lower).map_err(|fault| {
                    let part = if link == *text { String::new() } else { format!("{link} of ") };
                    let fault = format!("{part}`{text}` in {name} {fault}");
                    if !numbers_series || !state.starts_turn() || number.is_some() || reading.plies.is_empty()
                    {
                        return fault;
                    }
                    let cause =
                        if state.position.in_check(state.mover) { "with its check" } else { "in full" };
                    format!("{} has ended {cause}, and {fault}", game.turn_name(Turn(state.turn.0 - 1)))
                })
            };
            numbers_series &= !state.starts_turn() || number == Some(state.turn.get());
            match ply {
                Ok(ply) => reading.push(game, ply, place),
                Err(message) => {
                    reading.illegal = Some((InputError::new(message).about(text).at(word.line), place));
                    return reading;
                }
            }
        }
    }
    reading
}

/// Whether a move number is due at a state, as the scores of this game are usually numbered.
pub fn opens_number(game: &Game, state: &State) -> bool {
    if game.mixes_colors() { state.mover.is_white() } else { state.starts_turn() }
}

/// A doubt is settled by so many of the words that follow, at most.
const LOOK_AHEAD: usize = 1000;

/// Settles the doubt about the first `plies` of `words`.
fn is_played(game: &Game, state: &State, words: &[ScoreWord], (doubt, plies): (Doubt, usize)) -> bool {
    let is_under_way = !opens_number(game, state);
    let left = if game.mixes_colors() { 2 - usize::from(is_under_way) } else { game.plies_left(state).get() };
    let later = || words.iter().skip(1).take(LOOK_AHEAD);
    let to_next_number = 1 + later().take_while(|word| word.number.is_none()).count();
    let ends_in_check = |count: usize| words[count - 1].text.contains(['+', '#']);
    let fills = |count: usize| count == left || count < left && ends_in_check(count);
    match doubt {
        _ if game.outcome(state).is_some() => false,
        Doubt::Linked => is_under_way,
        Doubt::BeforeTalk => fills(plies) || fills(to_next_number),
        // A lone ply at the very end is more likely a threat than the last of its series.
        Doubt::AfterTalk if to_next_number == words.len() && to_next_number == 1 && !ends_in_check(1) => {
            false
        }
        Doubt::AfterTalk => is_under_way && (fills(plies) || fills(to_next_number)),
        Doubt::Numbered => {
            let numbered = later().filter_map(|word| Some((word.number?.value, word.doubt.is_none())));
            let due = words[0].number.map_or(game.move_number(state), |number| number.value) + 1..;
            numbered.zip(due).take_while(|((number, _), due)| number == due).any(|((_, is_sure), _)| is_sure)
        }
    }
}

/// A score of so many plies is not orthodox by chance, whatever its move numbers count.
const ENOUGH_PLIES: usize = 6;

/// What to say of a score that is not legal in its own game, if it is in another.
pub fn other_rules(
    fen: &Fen,
    first: Option<Turn>,
    words: &[ScoreWord],
    lettering: ScoreLetters,
) -> Option<String> {
    let is_legal = |game: &Game| {
        game_start(fen, game, first)
            .is_ok_and(|start| read_plies(game, &start, words, lettering).illegal.is_none())
    };
    let numbered = words.iter().enumerate().filter_map(|(place, word)| Some((place, word.number?.value)));
    let (numbered, has_checks) =
        (Vec::from_iter(numbered), words.iter().any(|word| word.text.contains(['+', '#'])));
    let counts_pairs = numbered.windows(2).all(|pair| pair[1].1 == pair[0].1 || pair[1].0 - pair[0].0 == 2);
    if (counts_pairs || words.len() >= ENOUGH_PLIES) && is_legal(&Game::orthodox_record()) {
        return Some(
            "The whole score is legal in orthodox chess, and so with --rules poc or --rules fibonacci".into(),
        );
    }
    let mut games = RULE_WORDS.iter().filter_map(|word| word.name().parse::<Game>().ok());
    let game = games
        .find(|game| !game.mixes_colors() && (game.laws.has_checks() || !has_checks) && is_legal(game))?;
    Some(format!("The whole score is legal with --rules {game}"))
}
