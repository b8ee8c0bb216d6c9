//! From fields as they were typed, which may hold a game score, to a problem.

use super::score::{Score, Sheet, is_skip, read_turn};
use crate::game::{GameRecord, GameResult};
use crate::problem::fen::{Fen, write_fen};
use crate::problem::uci::write_line;
use crate::problem::{Fields, InputError, Problem, Question};
use crate::rules::{Contest, Game};

impl Problem {
    /// Series number `series` of the game that the rule words name, such as `italian` or `poc`.
    pub fn series(fen: &str, rules: &str, series: usize) -> Result<Problem, InputError> {
        let (rules, series) = (Some(rules.into()), Some(series.try_into()?));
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
        Problem::resolve(fields, &Fields::default()).map_err(|error| error.of(id).insisted_on())
    }

    pub(super) fn resolve(mut fields: Fields, defaults: &Fields) -> Result<Problem, InputError> {
        if fields.moves.is_some() {
            return Problem::of_sheet(Sheet::of_fields(fields)?, defaults);
        }
        fields.straighten();
        Problem::of_position(fields, defaults)
    }

    /// The problem of the turn that is due when a game's score ends, unless it is given a stipulation.
    pub(super) fn of_sheet(mut sheet: Sheet, defaults: &Fields) -> Result<Problem, InputError> {
        let (id, line) = (sheet.fields.id.clone(), sheet.first_line);
        let mut asked = Fields {
            stip: sheet.stipulation().cloned().or(sheet.fields.stip.clone()),
            ..sheet.fields.clone()
        };
        asked.fill(
            defaults,
            asked.fen.as_deref().is_some_and(|fen| Fen::parse(fen).is_ok_and(|it| it.series.is_some())),
        );
        if (asked.stip.is_some() || asked.hm.is_some())
            && (asked.rules.is_none() || sheet.stipulation().is_some())
        {
            let variant = sheet.take_variant(false, true);
            variant.map_err(|why| why.of(id.clone()).at(line).shown_in(&sheet.lines))?;
            if sheet.fields.rules.is_none() || sheet.stipulation().is_some() {
                let (lines, rules) = (sheet.lines.clone(), sheet.fields.rules.clone());
                let placed =
                    |error: InputError| error.clone().of(id).at(error.line().or(line)).shown_in(&lines);
                return Problem::stipulated(sheet, Fields { moves: None, rules, ..asked }).map_err(placed);
            }
        }
        let Score { record, illegal, notices } = Score::of_sheet(&mut sheet, defaults)?;
        illegal.map_or(Ok(()), Err)?;
        sheet.fields.moves = Some(String::new());
        Ok(Problem {
            notices,
            ..Problem::of_record(record, sheet.fields).map_err(|why| why.of(id).at(line))?
        })
    }

    /// The problem of the turn that is due at the end of a game. `fields` say what is asked and where the game starts.
    pub(crate) fn of_record(record: GameRecord, mut fields: Fields) -> Result<Problem, InputError> {
        let (end, line) = (record.end(), record.line());
        if end.result() != GameResult::Open {
            return Err("the game is already over".into());
        }
        if fields.moves.is_some() || !line.is_empty() {
            fields.moves = Some(write_line(&line));
        }
        let problem = Problem::new(fields, Question::Game(end.game, None), end.state)?;
        Ok(Problem { idle: end.idle, history: Some(record.into()), ..problem })
    }

    /// The game that leads to it. Of a problem that was given as a position, it has no ply.
    pub(crate) fn record(&self) -> GameRecord {
        let of_position = || GameRecord::of_plies(self.position(), []);
        let mut record = self.history.as_deref().cloned().unwrap_or_else(of_position);
        record.tags.extend(
            self.fields.id.clone().filter(|_| record.name().is_none()).map(|id| ("Event".into(), id)),
        );
        record
    }

    /// A diagram in PGN is the problem, and its moves are the solution. Any other score is an orthodox game that leads
    /// to the problem.
    fn stipulated(mut sheet: Sheet, mut fields: Fields) -> Result<Problem, InputError> {
        fields.straighten();
        let language = fields.language.take();
        if !sheet.has_diagram() {
            let rules = Some(Game::orthodox_record().to_string());
            sheet.fields = Fields { fen: fields.fen.take(), rules, language, ..Fields::default() };
            let Score { record, illegal, notices } = Score::of_sheet(&mut sheet, &Fields::default())?;
            illegal.map_or(Ok(()), |why| {
                Err(why.adding("A score that leads to a stipulation must be orthodox"))
            })?;
            let fields = Fields { fen: Some(write_fen(&record.end().state)), ..fields };
            return Ok(Problem { notices, ..Problem::of_position(fields, &Fields::default())? });
        }
        let mut problem = Problem::of_position(fields, &Fields::default())?;
        let is_direct = problem.has_keys();
        // A series is written with a null move after each ply.
        let plies = sheet.main.words.iter().filter(|word| !is_skip(&word.text)).enumerate();
        let words = Vec::from_iter(plies.map(|(place, word)| match is_direct && place % 2 == 0 {
            true => format!("{}.{}", place / 2 + 1, word.text),
            false => word.text.clone(),
        }));
        problem.fields.solution.get_or_insert(words.join(" "));
        problem.fields.solution.take_if(|text| text.is_empty());
        Ok(problem)
    }

    /// The question whether a proposed turn loses: can the opponent then win in his next run, or in the rest
    /// of the problem's `within`? The turn is written as in a game score, and must be whole.
    pub fn after_turn(&self, turn: &str) -> Result<Problem, InputError> {
        let threat = self.threat()?;
        let line = read_turn(&threat.game, &self.start, turn, self.fields.language.as_deref())
            .map_err(|error| error.of(self.fields.id.clone()))?;
        let (start, within) = (threat.game.after_line(&self.start, &line), threat.within.less_one());
        Ok(Problem { is_trial: true, ..self.after_line(&line, Contest { start, within, ..threat }) })
    }
}
