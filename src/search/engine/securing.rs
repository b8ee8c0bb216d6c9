//! Whether the opponent can mate in reply: the check that comes before any candidate is recommended.

use super::effort::{attempt, attempt_in_part};
use super::mates::MateAnswer;
use super::root::{Root, RootMate};
use super::{Outlook, Ranked, Value};
use crate::rules::Turns;
use crate::search::{Control, Prover, Sought, search_mate};

/// Each search for a mate in reply gets this fraction of the time left, which is halved for each that has been given up.
const SECURING: f64 = 0.5;

/// That search draws for the whole series at once, and so can overlook a short mate. Before it is given up, the short ones are
/// sought with so many nodes.
const SHORT_MATE_NODES: u64 = 100_000;

/// One that is given up has had its fair time if it took the nodes spent so far, divided by this: as a rule, and if the nets give
/// the mate the odds `SURE_ODDS`, which is a chance of 97%.
const FAIR: [u64; 2] = [50, 3];
const SURE_ODDS: f32 = 3.5;

/// The search for any turn that allows no mate has this fraction of what is left.
const SAFETY: f64 = 0.9;

/// How the long searches for the opponent's mate have ended.
#[derive(Default)]
pub struct Securing {
    fallen: u32,
    held: u32,
    given_up: u32,
    /// The search among all turns for one that allows no mate has been made.
    has_sought_safety: bool,
}

impl Securing {
    /// The chance that the next finds a mate, by Laplace's rule with one more that found none.
    pub fn risk(&self) -> f64 {
        f64::from(self.fallen + 1) / f64::from(self.fallen + self.held + self.given_up + 3)
    }
}

impl Root<'_> {
    /// Whether some candidate is known to allow no mate.
    pub fn has_fallback(&self) -> bool {
        self.ranking.candidates.iter().any(Ranked::is_sound)
    }

    /// Settles whether the opponent can mate after the candidates that are to be listed. One that falls makes room for the next,
    /// until `most` have. It says whether that happened, or all have fallen.
    pub fn secure(&mut self, control: &Control, most: usize) -> bool {
        let (engine, brief, mut fallen) = (self.engine, self.brief, 0);
        while fallen < most {
            self.ranking.candidates.sort_by_cached_key(|it| it.order(0.0));
            let candidates = &self.ranking.candidates;
            let mut listed =
                candidates.iter().position(|it| brief.is_played(it)).into_iter().chain(0..brief.top);
            let Some(place) = listed.find(|&place| candidates.get(place).is_none_or(|it| !it.is_checked()))
            else {
                break;
            };
            let Some(end) = candidates.get(place).map(|it| it.end.state) else { break };

            let (before, fraction) =
                (control.progress.nodes(), SECURING / f64::from(1 << self.securing.given_up.min(3)));
            let search = |sought| {
                move |part: &Control| search_mate(engine.game, &end, sought, part, engine.table(&end))
            };
            let settle = || {
                attempt_in_part(control, fraction, search(Sought::Any))
                    .or_else(|| attempt(control, control.threads, SHORT_MATE_NODES, search(Sought::Shortest)))
            };
            let in_range = end.turn <= engine.game.last_turn();
            let candidates = &mut self.ranking.candidates;
            let Some(found) = in_range.then(settle).flatten() else {
                let (candidate, spent) = (&mut candidates[place], control.progress.nodes() - before);
                let odds = engine.evaluation.odds(engine.game, &candidate.end).map(|odds| odds.mate);
                candidate.ceiling = odds.map_or(Value::INFINITE, |odds| -Value::of_odds(odds));
                if in_range && (spent == 0 || spent < before / FAIR[usize::from(odds > Some(SURE_ODDS))]) {
                    break;
                }
                candidate.is_too_hard = true;
                self.securing.given_up += 1;
                continue;
            };
            fallen += usize::from(found.is_some());
            *if found.is_some() { &mut self.securing.fallen } else { &mut self.securing.held } += 1;
            candidates[place].learn(found.clone().into(), brief.within);
            engine.with_searcher(control, |searcher| {
                let has_fallen = found.is_some();
                searcher.remember(&end, found.into());
                for other in candidates.iter_mut().filter(|it| has_fallen && it.is_unsettled()) {
                    other.learn(searcher.known_mate(&other.end.state, MateAnswer::default()), brief.within);
                }
            });
        }
        fallen == most || self.ranking.candidates.iter().all(|it| matches!(it.outlook, Outlook::Loses(_)))
    }

    /// Makes sure of a turn to fall back on, if there is none. It is the search of `defend`, which weighs safety alone and so
    /// finds it far sooner than the rounds do.
    pub fn seek_safety(&mut self, control: &Control) {
        let (game, start) = (self.engine.game, &self.brief.start.state);
        if self.has_fallback()
            || self.brief.seeks_mate && self.ranking.mate == RootMate::Unknown
            || !game.has_series()
            || self.in_range(Turns(2)) != Turns(2)
            || std::mem::replace(&mut self.securing.has_sought_safety, true)
        {
            return;
        }
        let found = attempt_in_part(control, SAFETY, |part| {
            Prover::new(game, !self.us, part).without_counterplay().good_turn(start, Turns(2))
        });
        if let Some(line) = found.flatten() {
            let (end, within) = (self.brief.start.after_line(game, &line), self.brief.within);
            self.engine.with_searcher(control, |searcher| searcher.remember(&end.state, MateAnswer::None));
            self.add(line, self.engine.evaluate(&end, self.us)).learn(MateAnswer::None, within);
        }
    }
}
