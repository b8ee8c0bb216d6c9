//! From fields as they were typed, which may hold a game score, to a problem.

use super::score::{Score, Sheet};
use crate::problem::uci::write_line;
use crate::problem::{Fields, InputError, Problem, Question};
use crate::rules::Contest;

impl Problem {
    /// Series number `series` of the game that the rule words name, such as `italian` or `poc`.
    pub fn series(fen: &str, rules: &str, series: usize) -> Result<Problem, InputError> {
        let (rules, series) = (Some(rules.into()), Some(series.to_string()));
        Problem::from_fields(Fields { fen: Some(fen.into()), rules, series, ..Fields::default() })
    }

    /// A problem with a stipulation such as `#2`, `h#3` or `ser-h=7`.
    pub fn composed(fen: &str, stipulation: &str) -> Result<Problem, InputError> {
        Problem::from_fields(Fields {
            fen: Some(fen.into()),
            stip: Some(stipulation.into()),
            ..Fields::default()
        })
    }

    /// The problem that the fields describe.
    pub fn from_fields(fields: Fields) -> Result<Problem, InputError> {
        let id = fields.id.clone();
        Problem::resolve(fields, &Fields::default()).map_err(|error| error.of(id))
    }

    pub(super) fn resolve(mut fields: Fields, defaults: &Fields) -> Result<Problem, InputError> {
        if fields.moves.is_some() {
            return Problem::of_sheet(Sheet::of_fields(fields)?, defaults);
        }
        fields.straighten();
        Problem::of_position(fields, defaults)
    }

    /// The problem of the turn that is due when a game's score ends.
    pub(super) fn of_sheet(sheet: Sheet, defaults: &Fields) -> Result<Problem, InputError> {
        let (id, line) = (sheet.fields.id.clone(), sheet.first_line);
        let Score { mut fields, game, plies, end, illegal, .. } = Score::of_sheet(sheet, defaults)?;
        illegal.map_or(Ok(()), Err)?;
        fields.moves = Some(write_line(&Vec::from_iter(plies.iter().map(|&(ply, _)| ply))));
        let problem = match game.outcome(&end) {
            Some(_) => Err("the game is already over".into()),
            None => Problem::new(fields, Question::Game(game, None), end),
        };
        problem.map_err(|why| InputError::new(why).of(id).at(line))
    }

    /// The question whether a proposed turn loses: can the opponent then win in the next turn, or in the rest
    /// of the problem's `within`? The turn is written as in a game score, and must be whole.
    pub fn after_turn(&self, turn: &str) -> Result<Problem, InputError> {
        let threat = self.threat()?;
        let line = Score::read_turn(&threat.game, &self.start, turn, self.fields.language.as_deref())
            .map_err(|error| error.of(self.fields.id.clone()))?;
        let (start, within) = (threat.game.after_line(&self.start, &line), threat.within.less_one());
        Ok(self.after_line(&line, Contest { start, within, ..threat }))
    }
}
