//! An analysed game in words, and as annotated PGN.

use std::fmt::Write;

use super::{Candidate, PlayedTurn, Remarks, Replay, Win};
use crate::problem::uci::read_plies;
use crate::problem::{initial_array, write_fen};
use crate::rules::State;
use crate::search::engine::{Outlook, Value};
use crate::solve::Solution;

impl Candidate {
    /// What is proved of it and then what is judged, in a few words.
    pub fn assessment(&self) -> String {
        match self.outlook {
            outlook @ (Outlook::Wins(_) | Outlook::Loses(_)) => format!("proved: {outlook}"),
            Outlook::Unknown => format!("{}; judged {}", self.outlook, judged(self.score)),
            outlook => format!("proved {outlook}; judged {}", judged(self.score)),
        }
    }
}

/// Beyond any material, a score stands for a win or a loss that the engine has seen.
fn judged(pawns: f64) -> String {
    match (Value::is_loss(-pawns), Value::is_loss(pawns)) {
        (true, _) => "winning".into(),
        (_, true) => "losing".into(),
        _ => format!("{pawns:+.1}"),
    }
}

fn win(line: &Solution, win: Option<Win>) -> String {
    let text = line.text();
    match win.map(|win| (win.turns.get(), win.is_italian_mate)) {
        Some((_, true)) => format!("{text}, an Italian mate"),
        Some((1, _)) if text.is_empty() => "a forced win in 1 turn".into(),
        Some((turns, _)) if text.is_empty() => format!("a forced win in {turns} turns"),
        Some((turns @ 2.., _)) => format!("a forced win in {turns} turns: {text}"),
        _ => text.into(),
    }
}

impl Replay {
    /// The remarks on the turn at this place, a line for each. They are for people, and their form may change.
    pub fn comments(&self, place: usize) -> Vec<String> {
        let Some(PlayedTurn { remarks, .. }) = self.turns.get(place) else { return Vec::new() };
        let Remarks { missed, allowed, safe, better, unfinished, .. } = remarks;
        let is_decisive = self.decisive == Some(place);
        let mut lines =
            Vec::from_iter(missed.iter().map(|line| format!("missed {}", win(line, remarks.missed_win))));
        match (allowed, remarks.score) {
            (Some(_), _) if remarks.allowed_win.is_some_and(|win| win.turns.get() == 0) => {
                lines.push("loses at once".into())
            }
            (Some(line), _) => lines.push(format!("allows {}", win(line, remarks.allowed_win))),
            (None, Some(score)) if better.is_some() => {
                lines.push(format!("a mistake, judged {}", judged(score)))
            }
            _ => {}
        }
        match (better, safe) {
            (Some(better), safe) => {
                let label = match (safe, allowed) {
                    (Some(safe), _) if *safe == better.line => "safe was",
                    (_, Some(_)) => "the way out was",
                    _ => "better was",
                };
                lines.push(format!("{label} {} ({})", better.line.text(), better.assessment()));
            }
            (None, Some(safe)) if missed.is_none() => lines.push(format!("safe was {}", safe.text())),
            (None, None) if allowed.is_some() && !unfinished => {
                lines.push("everything else loses too".into())
            }
            _ => {}
        }
        lines.extend(unfinished.then(|| "unknown: a search was cut short".into()));
        lines.extend(is_decisive.then(|| match remarks.is_mistake {
            true => "this lost the game".into(),
            false => "the game was lost here or earlier".into(),
        }));
        lines.extend(
            (self.is_italian_mate && place + 1 == self.turns.len()).then(|| "an Italian mate".into()),
        );
        lines
    }

    /// The game as PGN, which [`read_scores`](crate::read_scores) reads again. The remarks are comments, and what
    /// should have been played is a variation. A game whose colours alternate is numbered as in orthodox chess.
    pub fn to_pgn(&self) -> String {
        let mut pgn = String::new();
        for (name, value) in self.tags() {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
            let _ = writeln!(pgn, "[{name} \"{value}\"]");
        }
        for (place, turn) in self.turns.iter().enumerate() {
            let Remarks { missed, safe, better, is_mistake, .. } = &turn.remarks;
            let mut words = self.numbered(&turn.start.state, &turn.line);
            let instead = missed.as_ref().or(better.as_ref().map(|better| &better.line)).or(safe.as_ref());
            let variation =
                instead.map(|line| format!("({})", self.numbered(&turn.start.state, line).join(" ")));
            let is_blunder = self.decisive == Some(place) || missed.is_some() || safe.is_some();
            let mark = is_mistake.then(|| if is_blunder { "$4" } else { "$2" }.to_string());
            let comments = self.comments(place);
            let comment = (!comments.is_empty()).then(|| format!("{{{}}}", comments.join("; ")));
            // A variation stands for the move before it, which is a ply if the plies are numbered.
            let at = if self.score.game.mixes_colors() { 1 } else { words.len() };
            let (inner, outer) = if at == words.len() { (None, variation) } else { (variation, None) };
            words.splice(at..at, inner);
            words.extend([mark, comment, outer].into_iter().flatten());
            let _ = write!(pgn, "\n{}", words.join(" "));
        }
        let stop = self
            .illegal
            .as_ref()
            .map(|error| format!("{{{}}} ", error.to_string().replace(['{', '}', '\n'], " ")));
        let _ = writeln!(pgn, "\n{}{}\n", stop.unwrap_or_default(), self.result);
        pgn
    }

    fn tags(&self) -> Vec<(&'static str, String)> {
        let (game, fields, start) = (&self.score.game, &self.score.fields, &self.score.start);
        let players = fields.id.as_deref().and_then(|id| id.split_once(" - "));
        let event = fields.source.as_deref().or(fields.id.as_deref().filter(|_| players.is_none()));
        let (white, black) = players.unwrap_or(("?", "?"));
        let roster = [("Event", event.unwrap_or("?")), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")];
        let mut tags = Vec::from_iter(
            roster
                .into_iter()
                .chain([("White", white), ("Black", black)])
                .map(|(name, value)| (name, value.into())),
        );
        tags.extend([
            ("Result", self.result.to_string()),
            ("Rules", self.rules.clone()),
            ("Language", "english".into()),
        ]);
        if *start != initial_array(&game.laws) {
            tags.extend([
                ("SetUp", "1".into()),
                ("FEN", format!("{} 0 {}", write_fen(start), game.move_number(start))),
            ]);
            tags.extend(game.has_series().then(|| ("Series", start.turn.to_string())));
        }
        tags
    }

    /// The plies of a turn, each with the move number that goes before it.
    fn numbered(&self, start: &State, line: &Solution) -> Vec<String> {
        let (game, mut state) = (&self.score.game, *start);
        let uci = Vec::from_iter(line.uci().iter().map(|ply| ply.as_str())).join(" ");
        let plies = read_plies(game, start, &uci).unwrap_or_default();
        let word = |(place, (ply, text)): (usize, (_, &str))| {
            let (number, mover) = (game.move_number(&state), state.mover);
            state = game.after(&state, ply);
            let text = text.trim_start_matches("W:").trim_start_matches("B:").trim_end_matches(['=']);
            let text = text.replace("ep", "");
            match (game.mixes_colors(), mover.is_white(), place) {
                (true, true, _) | (false, _, 0) => format!("{number}. {text}"),
                (true, false, 0) => format!("{number}... {text}"),
                _ => text,
            }
        };
        plies.into_iter().zip(line.text().split(' ')).enumerate().map(word).collect()
    }
}
