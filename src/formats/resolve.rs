//! From fields as they were typed, which may hold a game score, to a problem.

use std::collections::HashSet;

use super::caption::split_stipulation;
use super::reader::Record;
use super::records::cells::field_name;
use super::score::{Score, Sheet, is_skip, read_turn};
use crate::game::{GameRecord, GameResult};
use crate::problem::fen::{Fen, write_fen};
use crate::problem::uci::write_line;
use crate::problem::{Composition, Fields, InputError, Problem, Question, caption};
use crate::rules::{Contest, Game, Stipulation};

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
        if let Some(stip) = fields.stip.as_deref().filter(|text| text.contains(' ')) {
            let (stipulation, rest) = split_stipulation(stip);
            fields.stip = Some(if rest.is_empty() { stipulation } else { stip.into() });
        }
        Problem::of_position(fields, defaults)
    }

    /// The problem of the turn that is due when a game's score ends, unless it is given a stipulation.
    fn of_sheet(mut sheet: Sheet, defaults: &Fields) -> Result<Problem, InputError> {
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
        problem.fields.solution = problem.fields.solution.take().or(sheet.solution(problem.has_keys()));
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

impl Sheet {
    /// Its main line as a problem's solution, with move numbers if the opponent resists.
    fn solution(&self, is_direct: bool) -> Option<String> {
        // A series is written with a null move after each ply.
        let plies = self.main.words.iter().filter(|word| !is_skip(&word.text)).enumerate();
        let words = Vec::from_iter(plies.map(|(place, word)| match is_direct && place % 2 == 0 {
            true => format!("{}.{}", place / 2 + 1, word.text),
            false => word.text.clone(),
        }));
        (!words.is_empty()).then(|| words.join(" "))
    }

    /// The problem of the game at place `number` in its file. If it has no name, or one of the `names` that earlier games
    /// have, its number tells it apart.
    pub(super) fn into_record(
        mut self,
        defaults: &Fields,
        number: usize,
        names: &mut HashSet<String>,
    ) -> Result<Record, InputError> {
        self.fields.id = match self.fields.id.take() {
            Some(name) if !names.insert(name.clone()) => Some(format!("{name} ({number})")),
            None if number > 1 || self.has_diagram() => Some(number.to_string()),
            name => name,
        };
        let (id, line) = (self.fields.id.clone(), self.first_line);
        let composition =
            self.composition(defaults).map_err(|why| why.of(id).at(line).shown_in(&self.lines))?;
        Ok(match composition {
            Some(composition) => Record::from(Composition { lines: self.lines, ..composition }),
            None => Record::Problem(Box::new(Problem::of_sheet(self, defaults)?), line),
        })
    }

    /// Reads the tags that a composed problem may have. If they give twins, options or conditions, it is a composition.
    fn composition(&mut self, defaults: &Fields) -> Result<Option<Composition>, InputError> {
        for (name, value) in self
            .tags
            .iter()
            .filter(|(name, value)| *name != "Variant" && !["", "?"].contains(&value.as_str()))
        {
            let field = field_name(name);
            let is_credit = ["author", "solution", "solutions"].contains(&&*field);
            if is_credit && self.fields.set(&field, value)? || self.fields.add_other(name, value)? {
                self.fields.ignored.retain(|other| other != name);
            }
        }
        let moves = (!self.has_diagram()).then(String::new);
        let fields = Fields { stip: self.stipulation().cloned(), moves, ..self.fields.clone() };
        if !fields.is_composition(defaults) {
            return Ok(None);
        }
        self.take_variant(false, true)?;
        let mut composition = Fields { rules: self.fields.rules.clone(), ..fields }.composition(defaults)?;
        let stipulation =
            composition.diagram.stipulation.as_deref().map(|text| caption::without_marks(text).0.parse());
        let is_direct = stipulation.is_some_and(|it| it.is_ok_and(|it: Stipulation| it.is_resisted()));
        composition.solution = composition.solution.take().or(self.solution(is_direct));
        Ok(Some(composition))
    }
}
