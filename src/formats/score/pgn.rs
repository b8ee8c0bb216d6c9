//! Writing a game record in the export form of the PGN standard.

use std::fmt::Write;

use super::tags::ROSTER;
use crate::board::{Ply, PlyKind};
use crate::formats::render::notation::write_move;
use crate::game::record::{Comment, RecordedLine};
use crate::game::{GameRecord, Position};
use crate::rules::{Game, Outcome, State};

/// The standard's longest line.
const WIDTH: usize = 79;

impl GameRecord {
    /// The game as PGN, which [`read_scores`](crate::read_scores) reads back whole. The tag `Rules` names its rules.
    /// The move numbers count series, except in a game whose colours alternate, which is numbered as orthodox chess is.
    pub fn to_pgn(&self) -> String {
        let (start, result) = (&self.start, self.result().to_string());
        let mut tags = self.tags.clone();
        let mut set = |name: &str, value| tags.insert(name.into(), value);
        set("Result", result.clone());
        set("Rules", start.game.to_string());
        set("Language", "english".into());
        if !start.is_initial() {
            set("SetUp", "1".into());
            set("FEN", start.fen());
            start.series().filter(|_| start.state.starts_turn()).map(|it| set("Series", it.to_string()));
        }
        let roster = ROSTER.map(|(name, unknown)| (name.into(), tags.remove(name).unwrap_or(unknown.into())));
        let mut pgn = String::new();
        for (name, value) in roster.into_iter().chain(tags) {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
            let _ = writeln!(pgn, "[{name} \"{value}\"]");
        }
        let mut text = MoveText::default();
        text.line(start, &self.main);
        text.words.push(result);
        pgn + "\n" + &text.wrapped() + "\n\n"
    }
}

/// The part of a game that follows its tags.
#[derive(Default)]
struct MoveText {
    /// No line ends inside one of these. An empty one ends a line.
    words: Vec<String>,
}

impl MoveText {
    fn line(&mut self, start: &Position, line: &RecordedLine) {
        let (game, mut position) = (&start.game, start.clone());
        self.comment(&line.comment);
        let (mut is_interrupted, mut of_series) = (true, Vec::new());
        for (place, recorded) in line.plies.iter().enumerate() {
            let (state, next) = (&position.state, position.after(recorded.ply));
            let opens = if game.mixes_colors() { state.mover.is_white() } else { state.starts_turn() };
            let number = match (opens, is_interrupted) {
                (true, _) => format!("{}. ", game.move_number(state)),
                (false, true) => format!("{}... ", game.move_number(state)),
                (false, false) => String::new(),
            };
            self.words.push(number + &standard_algebraic(game, state, recorded.ply, &next.state));
            self.words.extend(recorded.marks.iter().map(|mark| format!("${}", mark.0)));
            self.comment(&recorded.comment);

            // A variation follows what it replaces, which from the start of a numbered series is that whole series.
            let mut due = Vec::from_iter(recorded.variations.iter().map(|line| (position.clone(), line)));
            if opens && !game.mixes_colors() {
                of_series = std::mem::take(&mut due);
            }
            if next.state.starts_turn() || place + 1 == line.plies.len() {
                due.append(&mut of_series);
            }
            is_interrupted = !due.is_empty() || game.mixes_colors() && !recorded.comment.text().is_empty();
            due.iter().for_each(|(start, variation)| self.variation(start, variation));
            position = next;
        }
    }

    fn variation(&mut self, start: &Position, line: &RecordedLine) {
        let first = self.words.len();
        self.line(start, line);
        self.words[first].insert(0, '(');
        match self.words.last_mut() {
            Some(last) if !last.is_empty() && last.chars().count() < WIDTH - 1 => last.push(')'),
            _ => self.words.push(")".into()),
        }
    }

    fn comment(&mut self, comment: &Comment) {
        match comment.text() {
            "" => {}
            // Braces cannot hold a brace, so this takes PGN's other form, which runs to the end of the line.
            text if text.contains('}') => self.words.extend([format!("; {text}"), String::new()]),
            text if text.chars().count() + "({})".len() <= WIDTH => self.words.push(format!("{{{text}}}")),
            text => self.words.extend(format!("{{{text}}}").split(' ').map(String::from)),
        }
    }

    fn wrapped(&self) -> String {
        let (mut text, mut column) = (String::new(), 0);
        for word in &self.words {
            let width = word.chars().count();
            if column > 0 {
                let ends_line = word.is_empty() || column + 1 + width > WIDTH;
                text.push(if ends_line { '\n' } else { ' ' });
                column = if ends_line { 0 } else { column + 1 };
            }
            text.push_str(word);
            column += width;
        }
        text
    }
}

/// A ply in the standard's notation, which has no sign for en passant or stalemate.
fn standard_algebraic(game: &Game, state: &State, ply: Ply, next: &State) -> String {
    let mut text = String::new();
    write_move(&mut text, &game.laws, &state.position, state.mover, ply);
    if ply.kind == PlyKind::EnPassant {
        text.truncate(text.len() - "ep".len());
    }
    if game.laws.has_checks() && ply != Ply::SKIP && next.position.in_check(!state.mover) {
        text.push(if matches!(game.outcome(next), Some(Outcome::Win(_))) { '#' } else { '+' });
    }
    text
}
