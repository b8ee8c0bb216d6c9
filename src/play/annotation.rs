//! The remarks of an analysis in words, and as marks, comments and variations in the game's record.

use super::{Candidate, PlayedTurn, Remarks, Replay, Win};
use crate::game::record::{Mark, RecordedLine};
use crate::game::{GameRecord, GameResult, Position};
use crate::search::engine::{Outlook, Value};
use crate::solve::Solution;

impl Candidate {
    /// What is proved of it and then what is judged, in a few words.
    pub fn assessment(&self) -> String {
        let (words, source) = (&self.words, if self.is_from_book { " by the book" } else { "" });
        match self.outlook {
            Outlook::Wins(_) | Outlook::Loses(_) | Outlook::Draws => format!("proved: {words}"),
            Outlook::Unknown => format!("{words}; judged {}{source}", judged(self.score)),
            _ => format!("proved: {words}; judged {}{source}", judged(self.score)),
        }
    }
}

/// Beyond any material, a score stands for a win or a loss that the engine has seen.
pub(super) fn judged(pawns: f64) -> String {
    match (Value::is_loss(-pawns), Value::is_loss(pawns)) {
        (true, _) => "winning".into(),
        (_, true) => "losing".into(),
        _ => format!("{pawns:+.1}"),
    }
}

fn win(win: &Win) -> String {
    let text = win.line.text();
    match win.turns.get() {
        _ if win.is_italian_mate => format!("{text}, an Italian mate"),
        1 if text.is_empty() => "a forced win in 1 turn".into(),
        turns if text.is_empty() => format!("a forced win in {turns} turns"),
        1 => text.into(),
        turns => format!("a forced win in {turns} turns: {text}"),
    }
}

impl Replay {
    /// The remarks on the turn at this place, a line for each. They are for people, and their form may change.
    pub fn comments(&self, place: usize) -> Vec<String> {
        let Some(PlayedTurn { remarks, .. }) = self.turns.get(place) else { return Vec::new() };
        let Remarks { missed, allowed, safe, better, is_cut_short, .. } = remarks;
        let is_decisive = self.decisive == Some(place);
        let mut lines = Vec::from_iter(missed.iter().map(|missed| format!("missed {}", win(missed))));
        match (allowed, remarks.score) {
            (Some(allowed), _) if allowed.turns.get() == 0 => lines.push("loses at once".into()),
            (Some(allowed), _) => lines.push(format!("allows {}", win(allowed))),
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
            (None, None) if allowed.is_some() && !is_cut_short => {
                lines.push("everything else loses too".into())
            }
            _ => {}
        }
        lines.extend(is_cut_short.then(|| "unknown: a search was cut short".into()));
        lines.extend(is_decisive.then(|| "this lost the game".into()));
        lines.extend(
            (self.lost_by == Some(place))
                .then(|| "the game was lost here or earlier, but where is not proved".into()),
        );
        lines.extend(
            (self.end.is_italian_mate() && place + 1 == self.turns.len()).then(|| "an Italian mate".into()),
        );
        lines
    }

    /// The game's record with the remarks added as marks and comments, and what should have been played as
    /// variations. All that the record had stays, and nothing is added twice.
    pub fn annotated(&self) -> GameRecord {
        let (mut record, mut first) = (self.record.clone(), 0);
        for (place, turn) in self.turns.iter().enumerate() {
            let Remarks { missed, safe, is_mistake, .. } = &turn.remarks;
            let plies = &mut record.main.plies[first..first + turn.plies.len()];
            first += plies.len();
            if let Some(line) = turn.remarks.instead().map(|line| recorded(&turn.start, line))
                && !plies[0].variations.iter().any(|known| known.starts_with(&line))
            {
                plies[0].variations.push(line);
            }
            let last = &mut plies[turn.plies.len() - 1];
            if *is_mistake && !last.marks.iter().any(|mark| mark.judges_ply()) {
                let is_blunder = self.decisive == Some(place) || missed.is_some() || safe.is_some();
                last.marks.insert(0, if is_blunder { Mark::BLUNDER } else { Mark::MISTAKE });
            }
            last.comment.add_once(&self.comments(place).join("; "));
        }
        self.idle_turns.inspect(|idle| record.main.last_comment().add_once(&idle.to_string()));
        if record.stated_result == GameResult::Open {
            record.stated_result = self.result();
        }
        record
    }
}

impl Remarks {
    /// What should have been played, if anything is known to be better.
    pub fn instead(&self) -> Option<&Solution> {
        let better = self.better.as_ref().map(|better| &better.line);
        self.missed.as_ref().map(|win| &win.line).or(better).or(self.safe.as_ref())
    }
}

fn recorded(start: &Position, line: &Solution) -> RecordedLine {
    let record = GameRecord::played(start.clone(), line.uci());
    record.expect("the solver's plies are legal").main
}
