//! What a composer says the solution is. He writes for people, so only what can be played is taken from it.

use super::score::{Letters, fitting_languages, is_man, is_ply, suits};
use super::typography::plain;
use crate::board::{Plies, Ply, Position};
use crate::rules::{Contest, Order, Schedule};

/// So many plies of the text are read.
const LONGEST: usize = 5000;

/// A ply as it was written.
struct WrittenPly {
    text: String,
    /// The move number before it, and whether dots say that this is the move's second ply.
    number: Option<(usize, bool)>,
    /// It is the first on its line of the text.
    opens_row: bool,
    /// The signs after it.
    signs: String,
}

impl WrittenPly {
    /// It is no try, and is in letters that can be read.
    fn is_claimed(&self) -> bool {
        !self.signs.contains('?')
            && self.text.chars().filter(|letter| letter.is_uppercase() && *letter != 'O').all(is_man)
    }
}

fn tokens(text: &str) -> Vec<WrittenPly> {
    let (mut tokens, mut number, mut depth) = (Vec::<WrittenPly>::new(), None, 0_usize);
    for row in plain(text).lines() {
        // Braces hold comments, and square brackets the letters of a theme.
        let outside = row.chars().map(|letter| {
            let was_inside = depth > 0;
            depth = (depth + usize::from("{[".contains(letter))).saturating_sub("}]".contains(letter).into());
            if was_inside || depth > 0 { ' ' } else { letter }
        });
        let (row, mut opens_row) = (String::from_iter(outside).replace('*', "x").replace('≠', "#"), true);
        // What follows a slash is another ply in the same place.
        for word in row.split([' ', '\t', ',', ';', '(', ')']).filter_map(|word| word.split('/').next()) {
            let after = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
            let ply = after.trim_start_matches('.');
            let is_second = after.len() - ply.len() > 1;
            let ply = match word[..word.len() - after.len()].parse() {
                Ok(count) if ply.len() < after.len() => {
                    number = Some((count, is_second));
                    ply
                }
                _ if is_second => {
                    number = number.map(|(count, _)| (count, true));
                    ply
                }
                _ => word,
            };
            let signs = &ply[ply.trim_end_matches(['+', '#', '=', '!', '?']).len()..];
            if is_ply(ply, true) && !ply.contains(['>', '<']) && tokens.len() < LONGEST {
                tokens.push(WrittenPly {
                    text: ply.into(),
                    number: number.take(),
                    opens_row,
                    signs: signs.into(),
                });
                opens_row = false;
            } else if let Some(last) = tokens.last_mut().filter(|_| signs == ply) {
                last.signs += signs;
            }
        }
    }
    tokens
}

/// The lines of a text. Its move numbers say where each leaves the one before.
fn candidates<'a>(
    tokens: &'a [WrittenPly],
    schedule: &Schedule,
    is_composed: bool,
) -> Vec<Vec<&'a WrittenPly>> {
    let is_late = schedule.order == Order::Alternate && schedule.mover(schedule.longest) == schedule.attacker;
    let (mut lines, mut line) = (Vec::new(), Vec::<&WrittenPly>::new());
    for token in tokens {
        let is_over = line.last().is_some_and(|last| last.signs.contains(['#', '=']))
            || token.opens_row && line.len() >= schedule.written(schedule.longest).get();
        let place = match token.number.filter(|&(number, _)| is_composed && number > 0) {
            Some((number, _)) if schedule.order != Order::Alternate => number - 1,
            Some((number, is_second)) => ((number - 1).saturating_mul(2).saturating_add(is_second.into()))
                .saturating_sub(is_late.into()),
            None if is_over => 0,
            None => line.len(),
        };
        if place < line.len() {
            lines.push(line.clone());
            line.truncate(place);
        }
        line.push(token);
    }
    lines.push(line);
    lines.retain(|line| !line.is_empty() && line.iter().all(|token| token.is_claimed()));
    lines
}

/// The solutions among the lines of a text; or, if it has lines but no solution, what is wrong with the one
/// that goes furthest.
pub fn lines(
    text: &str,
    start: &Position,
    schedule: &Schedule,
    is_composed: bool,
) -> Result<Vec<Vec<Ply>>, String> {
    let (tokens, mut found, mut fault) = (tokens(text), Vec::new(), None);
    for written in candidates(&tokens, schedule, is_composed) {
        let words = Vec::from_iter(written.iter().map(|token| token.text.as_str()));
        let mut reader =
            LineReader { schedule, words: &words, line: Vec::new(), furthest: 0, patience: 10_000 };
        // The forced answer may be written or left out.
        let is_its =
            |length: &Plies| [*length, schedule.written(*length)].contains(&Plies(words.len() as u16));
        let length = schedule.lengths().find(is_its).unwrap_or(schedule.longest);
        if !fitting_languages(&words).any(|language| reader.read(start, length, language)) {
            let why = match words.get(reader.furthest).filter(|_| reader.furthest < length.get()) {
                Some(word) => format!("fails at ply {}, {word}", reader.furthest + 1),
                None => "does not reach the goal in the stipulated length".into(),
            };
            fault = fault.max(Some((reader.furthest, format!("{} {why}", words.join(" ")))));
        } else if !found.contains(&reader.line) {
            found.push(reader.line);
        }
    }
    fault.filter(|_| found.is_empty()).map_or(Ok(found), |(_, why)| Err(why))
}

struct LineReader<'a> {
    schedule: &'a Schedule,
    words: &'a [&'a str],
    line: Vec<Ply>,
    /// The most plies that were legal.
    furthest: usize,
    /// How many more plies may be tried. Ambiguous ones could otherwise take any time.
    patience: usize,
}

impl LineReader<'_> {
    fn read(&mut self, position: &Position, left: Plies, language: Letters) -> bool {
        let (schedule, played) = (self.schedule, self.line.len());
        self.furthest = self.furthest.max(played);
        if left.0 == 1 && schedule.forced_answer {
            return played + 1 >= self.words.len() && schedule.goal_is_forced(position);
        }
        let Some(word) = self.words.get(played).filter(|_| self.patience > 0) else { return false };
        self.patience -= 1;
        if left.0 == 1 {
            let last = schedule.find_last_ply(position, |ply| suits(word, language, ply));
            self.line.extend(last.filter(|_| played + 1 == self.words.len()));
            return self.line.len() > played;
        }
        schedule.all_plies(position, left).into_iter().filter(|&ply| suits(word, language, ply)).any(|ply| {
            self.line.push(ply);
            let is_solution = self.read(&schedule.play(position, left, ply), left.less_one(), language);
            self.line.truncate(if is_solution { usize::MAX } else { played });
            is_solution
        })
    }
}

/// The keys that a text gives, of those that were found; or, if it gives only others, the first of them.
pub fn keys(text: &str, contest: &Contest, found: &[Ply]) -> Result<Vec<Ply>, String> {
    let mut tokens = tokens(text);
    let is_bare = tokens.iter().all(|token| token.number.is_none());
    tokens.truncate(if is_bare { 1 } else { usize::MAX });
    tokens.retain(|token| (is_bare || token.number == Some((1, false))) && token.is_claimed());
    if tokens.iter().any(|token| token.signs.contains('!')) {
        tokens.retain(|token| token.signs.contains('!'));
    }
    let legal = contest.game.plies(&contest.start);
    let meant = |token: &WrittenPly| {
        let mut readings = fitting_languages(&[&token.text]).map(|language| {
            Vec::from_iter(legal.iter().copied().filter(|&ply| suits(&token.text, language, ply)))
        });
        readings.find(|plies| !plies.is_empty()).unwrap_or_default()
    };
    let meant = Vec::from_iter(tokens.iter().flat_map(meant));
    let keys = Vec::from_iter(found.iter().copied().filter(|key| meant.contains(key)));
    match tokens.first().filter(|_| keys.is_empty()) {
        Some(token) => Err(format!("1.{} is no key", token.text.trim_end_matches('!'))),
        None => Ok(keys),
    }
}
