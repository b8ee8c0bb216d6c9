//! Fields that give twins, options or conditions make a composition, and not just one problem.

use crate::board::Plies;
use crate::formats::caption::{FileLetters, split_stipulation};
use crate::formats::reader::Record;
use crate::problem::composition::{Composition, Switch};
use crate::problem::fen::{Fen, rooks_at_home};
use crate::problem::{Fields, InputError, Problem, caption};
use crate::rules::{Game, Stipulation};

impl Fields {
    /// The stipulation with whatever follows it: its own, or else the default if it asks nothing else.
    fn caption<'a>(&'a self, defaults: &'a Fields) -> Option<&'a str> {
        let has_series = |fen: &str| Fen::parse(fen).is_ok_and(|fen| fen.series.is_some());
        let asks = self.series.is_some() || self.hm.is_some() || self.fen.as_deref().is_some_and(has_series);
        self.stip.as_deref().or(defaults.stip.as_deref().filter(|_| !asks))
    }

    /// Whether they need more than one plain problem can hold. A study or a proof game does, to be typeset.
    pub(in crate::formats) fn is_composition(&self, defaults: &Fields) -> bool {
        let (stipulation, rest) = split_stipulation(self.caption(defaults).unwrap_or_default());
        !(self.conditions.is_empty() && self.twins.is_empty() && rest.is_empty())
            || self.moves.is_none()
                && (caption::study(&stipulation).is_some() || Stipulation::is_popeyes_only(&stipulation))
    }

    pub(in crate::formats) fn record(mut self, defaults: &Fields) -> Result<Record, InputError> {
        self.straighten();
        if self.is_composition(defaults) {
            return Ok(Record::Composition(Box::new(self.composition(defaults)?)));
        }
        match self.caption(defaults) {
            Some(text) if text.contains(' ') => self.stip = Some(split_stipulation(text).0),
            None if self.is_puzzle => {
                return Err(InputError::notice("the puzzle does not end in mate, so it is passed over"));
            }
            _ => {}
        }
        Ok(Record::Problem(Box::new(Problem::resolve(self, defaults)?), None))
    }

    pub(in crate::formats) fn composition(mut self, defaults: &Fields) -> Result<Composition, InputError> {
        self.stip = self.caption(defaults).map(Into::into);
        let text = self.fen.clone();
        let fen = text.as_deref().map(Fen::parse).transpose().map_err(|why| why.under("bad FEN"))?;
        self.fill(defaults, fen.as_ref().is_some_and(|fen| fen.series.is_some()));
        let of_games = [
            ("moves", self.moves.is_some()),
            ("within", self.within.is_some()),
            ("player", self.player.is_some()),
        ];
        if let Some((name, _)) = of_games.iter().find(|(_, is_given)| *is_given) {
            let asked = [self.conditions, self.twins, self.stip.into_iter().collect()].concat();
            return Err(InputError::new(format!("`{}` cannot be followed beside `{name}`", asked[0]))
                .about(&asked[0]));
        }
        let (fen, mut composition) = (fen.ok_or("the problem has no `fen`")?, Composition::default());
        composition.credit(&self);
        (composition.diagram.men, composition.diagram.rules) = (fen.men, self.rules.clone());
        composition.restrictions = self.restrictions.as_deref().unwrap_or_default().parse()?;
        let series = self.series_with(fen.series)?;
        let caption = match (series, self.stip, self.hm) {
            (Some(series), None, None) => Stipulation::of_series(Plies(series.0)).to_string(),
            (None, None, Some(plies)) => Stipulation::helpmate(plies).to_string(),
            (None, stip, None) => stip.unwrap_or_default(),
            _ => return Err("the problem must have only one of a series, a stipulation and `hm`".into()),
        };
        composition.add_caption(&caption, FileLetters::Fen);
        self.conditions.iter().for_each(|text| composition.add_conditions(text, FileLetters::Fen));
        self.twins.iter().for_each(|text| composition.add_twins(text, FileLetters::Fen));
        let rules =
            series.map(|_| composition.diagram.rules.get_or_insert_with(|| Game::default().to_string()));
        let game = rules.and_then(|words| words.parse::<Game>().ok());
        let starter = fen.side.or(game.zip(series).map(|(game, series)| game.usual_starter(series)));
        let usual = composition.stipulation(&composition.diagram, defaults).ok().map(|it| it.usual_starter());
        if starter.zip(usual).is_some_and(|(starter, usual)| starter != usual)
            && !composition.has(Switch::Duplex)
        {
            composition.switch_on(Switch::HalfDuplex);
        }
        composition
            .no_castling
            .extend(fen.castling.iter().flat_map(|&rooks| rooks_at_home(&fen.men) & !rooks));
        composition.passed |= fen.passed;
        composition.unread = self.ignored;
        Ok(composition)
    }
}
