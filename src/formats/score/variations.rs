//! Making the record of a line: its marks and comments, and the place at which each of its variations starts.

use super::reading::{Reading, ScoreLetters, opens_number, read_plies};
use super::written::bare;
use super::written_line::{Doubt, PlyNotes, ScoreWord, WrittenLine, text_of};
use crate::game::record::{Mark, RecordedLine, RecordedPly};
use crate::problem::InputError;
use crate::rules::{Game, State};

pub struct Recorder<'a> {
    pub game: &'a Game,
    pub lettering: ScoreLetters,
    /// They tell of the plies that are kept only as comments.
    pub notices: Vec<InputError>,
}

impl Recorder<'_> {
    /// The record of a written line, whose words have been played. Whatever was not played becomes a comment.
    pub fn record(&mut self, written: &WrittenLine, reading: &Reading) -> RecordedLine {
        let (mut line, mut plies) = (RecordedLine::default(), reading.plies.iter().peekable());
        let legal = reading.illegal.as_ref().map_or(written.words.len(), |(_, place)| *place);
        // Each with the number of plies that were played before it was written.
        let mut variations = Vec::new();
        line.comment.add(&written.notes.text());
        let mut talk = reading.talk.iter().peekable();
        for (place, word) in written.words.iter().enumerate().take(legal + 1) {
            while let Some(&(ply, _)) = plies.next_if(|(_, of)| *of == place) {
                line.plies.push(ply.into());
            }
            talk.next_if(|talk| talk.end <= place);
            match (talk.peek().filter(|talk| talk.contains(&place)), line.plies.last_mut()) {
                (Some(talk), _) if talk.start == place => {
                    let words = &written.words[talk.start..talk.end];
                    let plies = Vec::from_iter(words.iter().map(|word| word.text.as_str())).join(" ");
                    self.notices.push(super::talk_notice(&plies).at(word.line));
                    line.last_comment().add(&text_of(words));
                }
                (None, Some(last)) if place < legal => {
                    let is_last = || written.words[place..].iter().all(|word| word.number.is_none());
                    if matches!(word.doubt, Some((Doubt::AfterTalk, _))) && is_last() {
                        let why = format!(
                            "`{}` follows talk, and is played since its series is not yet whole",
                            word.text
                        );
                        self.notices.push(InputError::notice(why).about(&word.text).at(word.line));
                    }
                    let PlyNotes { marks, comment, .. } = &word.notes;
                    last.marks.extend(marks_in(&word.text).chain(marks.iter().copied()));
                    last.comment.add(comment.text());
                    variations.extend(word.notes.variations.iter().map(|it| (line.plies.len(), it)));
                }
                _ => {}
            }
        }
        if legal < written.words.len() {
            line.last_comment().add(&format!("Not legal: {}", text_of(&written.words[legal..])));
        }
        for (at, variation) in variations {
            self.branch(&mut line, (written, reading), at, variation);
        }
        line
    }

    /// Adds a variation that was written after `at` plies of a line, at the first start from which it is legal.
    fn branch(
        &mut self,
        line: &mut RecordedLine,
        of: (&WrittenLine, &Reading),
        at: usize,
        variation: &WrittenLine,
    ) {
        let (game, states, words) = (self.game, &of.1.states, &variation.words);
        let lettering = match self.lettering {
            ScoreLetters::Guessed(_) => ScoreLetters::Guessed(Some(of.1.language)),
            given => given,
        };
        let read = |start: usize| (start, read_plies(game, &states[start], words, lettering));
        let readings = self.starts(of, at, variation).into_iter().map(read);
        // With no number to go by, a variation that completes the series that it starts in fits better.
        let completes = |it: &Reading| {
            it.states[1..].iter().any(|state| state.starts_turn() || game.outcome(state).is_some())
        };
        let is_unplaced =
            !variation.is_conditional && words.first().is_some_and(|word| word.number.is_none());
        let best = readings.min_by_key(|(_, reading)| match &reading.illegal {
            None => (0, is_unplaced && !game.mixes_colors() && !completes(reading)),
            Some((_, place)) => (words.len() - place, false),
        });
        let Some((start, reading)) = best.filter(|(_, reading)| !reading.plies.is_empty()) else {
            let text = variation.text();
            let first = words.first().map(|first| self.unplayed(first, "is no legal start of a variation"));
            self.notices.extend(first);
            return line.plies[at - 1].comment.add(&format!("({text})"));
        };
        if let Some((_, place)) = reading.illegal {
            self.notices.push(self.unplayed(&words[place], "is not legal in its variation"));
        } else if variation.is_conditional {
            let why = format!("`{}` opens a conditional series, which is kept as a variation", words[0].text);
            self.notices.push(InputError::notice(why).about(&words[0].text).at(words[0].line));
        }
        let mut recorded = self.record(variation, &reading);
        if start < line.plies.len() {
            return line.plies[start].variations.push(recorded);
        }
        // PGN has no variation that goes on from the end of a line, so this one repeats what was played last.
        let repeats = if game.mixes_colors() { start - 1 } else { turn_start(states, start) };
        let mut longer = RecordedLine::from_iter(line.plies[repeats..].iter().map(|it: &RecordedPly| it.ply));
        longer.last_comment().add(recorded.comment.text());
        longer.plies.append(&mut recorded.plies);
        line.plies[repeats].variations.push(longer);
    }

    fn unplayed(&self, word: &ScoreWord, why: &str) -> InputError {
        let notice = InputError::notice(format!("`{}` {why}, so it is kept as a comment", word.text));
        notice.about(&word.text).at(word.line)
    }

    /// The places in a line at which a variation may start, the likeliest first. It was written after `at` plies.
    fn starts(
        &self,
        (line, reading): (&WrittenLine, &Reading),
        at: usize,
        variation: &WrittenLine,
    ) -> Vec<usize> {
        let (game, states) = (self.game, &reading.states);
        let (ply, turn) = (at - 1, turn_start(states, at));
        let is_whole_series = states[turn].starts_turn() && states[at].starts_turn() && !game.mixes_colors();
        let mut starts = match variation.is_conditional {
            true => vec![at],
            false if is_whole_series => vec![turn, ply, at],
            false => vec![ply, turn, at],
        };
        starts.dedup();
        let Some(number) = variation.words.first().and_then(|word| word.number) else { return starts };
        // P.O.C. is numbered by moves or by series.
        let is_series = |state: &State, value| game.has_series() && state.turn.get() == value;
        let has = |state: &State, value| game.move_number(state) == value || is_series(state, value);
        let is_exact = |state: &State| {
            game.move_number(state) == number.value && opens_number(game, state) != number.continues
                || is_series(state, number.value) && state.starts_turn() != number.continues
        };
        // A line whose own numbers are not the game's, as from a position, cannot be searched by them.
        let mut numbered = reading
            .plies
            .iter()
            .zip(states)
            .filter_map(|(&(_, word), state)| Some((line.words[word].number?, state)));
        if numbered.next().is_some_and(|(number, state)| !has(state, number.value)) {
            return starts;
        }
        let fits = |start: &usize| has(&states[*start], number.value);
        let others = (0..at).rev().chain(at..states.len()).filter(fits).filter(|it| !starts.contains(it));
        let others = Vec::from_iter(others.filter(|&it| {
            opens_number(game, &states[it]) || states[it].starts_turn() || game.mixes_colors()
        }));
        starts.retain(fits);
        starts.extend(others.into_iter().take(4));
        starts.sort_by_key(|&start| !is_exact(&states[start]));
        starts
    }
}

/// The place of the first ply of the turn that holds the ply before `at`, as far as the line has that turn.
fn turn_start(states: &[State], at: usize) -> usize {
    states[..at].iter().rposition(State::starts_turn).unwrap_or(0)
}

/// The marks that are joined to a ply, as in `Qh5+!?`.
fn marks_in(word: &str) -> impl Iterator<Item = Mark> {
    let signs = &word[bare(word).len()..];
    let of = |set: &[char]| String::from_iter(signs.matches(set)).parse().ok();
    [of(&['!', '?']), of(&['±', '∓'])].into_iter().flatten()
}
