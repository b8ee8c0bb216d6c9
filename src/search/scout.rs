//! The choice of what guides the search at each length: a survey, or pictures.

use super::pictures::{Gallery, Guide, Trail};
use super::survey::{Abandoned, Survey};
use super::walk::Walk;
use super::walker::{Node, Walker};
use super::{Count, Extent};
use crate::board::{Plies, Position};

/// Shorter plays are never surveyed.
const SHORTEST_SURVEY: Plies = Plies(10);

/// Prepares the search of each length in turn, and keeps what will serve the next.
pub struct Scout<'a> {
    walk: &'a Walk<'a>,
    start: &'a Position,
    extent: Extent,
    survey: Option<Survey<'a>>,
    /// Pictures, and the length for which they were drawn. They serve every shorter one too.
    drawing: Option<(Gallery, Plies)>,
}

impl<'a> Scout<'a> {
    pub fn new(walk: &'a Walk<'a>, start: &'a Position, extent: Extent) -> Scout<'a> {
        let cuts = walk.control.cuts;
        let surveys = cuts.always_survey || cuts.survey && walk.schedule.longest >= SHORTEST_SURVEY;
        Scout {
            walk,
            start,
            extent,
            survey: surveys.then(|| Survey::new(start, walk.schedule, walk.control)),
            drawing: None,
        }
    }

    /// Calls `search` on the start with `length` plies left, unless the survey shows no solution so
    /// short. It is given the number of solutions if the survey knows that too.
    pub fn with_root<T>(
        &mut self,
        length: Plies,
        search: impl FnOnce(&mut Walker, &Node, Option<Count>) -> T,
    ) -> Option<T> {
        let (walk, schedule) = (self.walk, self.walk.schedule);
        let root = Node { position: self.start, left: length, guide: None };
        if self.survey_to(length).inspect_err(|Abandoned| self.survey = None).unwrap_or(false) {
            self.drawing = None;
            let survey = self
                .survey
                .as_mut()
                .filter(|survey| survey.has_goal() && survey.is_near(self.start, length))?;
            let count = (self.extent != Extent::First).then(|| survey.count(length)).flatten();
            return Some(search(&mut Walker::new(walk, Some(survey)), &root, count));
        }
        if self.drawing.as_ref().is_none_or(|(_, drawn)| *drawn < length) {
            self.drawing = None;
            let draw = |length| Some((walk.draw(self.start, length, walk.control.threads)?, length));
            self.drawing = draw(self.drawn_for(length)).or_else(|| draw(length));
        }
        let prepared = self.drawing.as_ref().map(|(gallery, drawn)| {
            (gallery, Trail::new(gallery), gallery.fits_shorter(schedule, *drawn, length))
        });
        let guide = prepared.as_ref().map(|(gallery, trail, fits)| Guide { gallery, trail, fits });
        Some(search(&mut Walker::new(walk, None), &Node { guide, ..root }, None))
    }

    /// Whether the survey covers this length, once it has gone as far as is worth while.
    fn survey_to(&mut self, length: Plies) -> Result<bool, Abandoned> {
        let longest = self.walk.schedule.longest;
        let horizon = longest.min(Plies(2 * length.0));
        let always = self.walk.control.cuts.always_survey;
        let Some(survey) = self.survey.as_mut().filter(|_| always || horizon >= SHORTEST_SURVEY) else {
            return Ok(false);
        };
        // The longer the play, the less pictures cut, and the more positions are worth surveying.
        let most = (1_u64 << if always { 40 } else { (horizon.0 * 7 / 10).clamp(12, 40) }) as f64;
        if !survey.extend(length, most)? {
            return Ok(false);
        }
        if survey.has_goal() && !survey.is_charted(length) {
            if self.extent == Extent::All {
                // A chart should serve many lengths, but not keep this one waiting for long.
                survey.extend(longest, 4.0 * survey.positions())?;
            }
            survey.chart();
        }
        Ok(true)
    }

    /// The length to draw for. A drawing costs several times the one for a ply less, so drawing at long
    /// strides wastes little, and short solutions are still found early.
    fn drawn_for(&self, length: Plies) -> Plies {
        let longest = self.walk.schedule.longest.0;
        if self.extent == Extent::All {
            Plies(length.0 + (longest - length.0) % (length.0 / 2).max(4))
        } else {
            Plies(longest.min(length.0 + length.0 / 12))
        }
    }
}
