//! What the tablebases add to the engine: exact values at the leaves, and the whole answer if the root is an ending.

use super::alpha_beta::AlphaBeta;
use super::effort::{RootRound, part_of};
use super::root::{Root, RootMate};
use super::{Outlook, Ranked, Value};
use crate::board::Color;
use crate::rules::{State, Turns};
use crate::search::endgame::{Fate, MOST_MEN, Probe, QUICK_MEN, has_tables};
use crate::search::{Control, Stop};

/// What a leaf adds to the case for making its table. It is little, because a fate takes many more steps than the first
/// question about it.
const LEAF_SAVING: usize = 10;

/// The tables at the root have this fraction of the time, if they are quick ones and if not. The rest is for the rounds,
/// in case they are not finished.
const SHARES: [f64; 2] = [0.9, 0.5];

impl Outlook {
    /// The outlook of a fate for `us`, who has `before` turns to go until it begins.
    pub(super) fn of_fate(fate: Fate, us: Color, before: Turns) -> Outlook {
        match fate {
            Fate::Wins(winner, turns) if winner == us => Outlook::Wins(Turns(turns.0 + before.0)),
            Fate::Wins(_, turns) => Outlook::Loses(Turns(turns.0 + before.0)),
            Fate::Draw => Outlook::Draws,
        }
    }
}

impl AlphaBeta<'_> {
    /// The fate of a state, if it has few men and its tables have been worth making.
    #[inline]
    pub fn fate(&self, state: &State) -> Result<Option<Fate>, Stop> {
        let probe = self.control.probe(self.engine.game, state, QUICK_MEN, LEAF_SAVING);
        probe.filter(|_| self.engine.uses_tables).map_or(Ok(None), |probe| probe.fate(state))
    }
}

impl Root<'_> {
    /// Gives the candidates their exact outlooks, with the best turn among them, if the tables can. Then nothing is left
    /// to learn, but for the runners-up that the time was too short for.
    pub fn settle_ending(&mut self, control: &Control) -> Option<Result<(), Stop>> {
        let Root { engine, brief, us, .. } = *self;
        let start = &brief.start.state;
        let is_quick = start.position.men().occupied().count() <= QUICK_MEN;
        let mut part = part_of(control, SHARES[usize::from(!is_quick)]);
        if is_quick {
            // A budget of nodes stands for a moment's work, which the quick tables are allowed to exceed.
            part.limits.budget = u64::MAX;
        }
        let probe = part.probe(engine.game, start, MOST_MEN, 0).filter(|_| engine.uses_tables)?.insisting();

        let fate = if self.ranking.mate == RootMate::Found && is_quick && has_tables(engine.game) {
            Fate::Wins(us, Turns(1))
        } else if self.ranking.mate == RootMate::Found {
            return None;
        } else {
            let fate = probe.fate(start).ok()??;
            let line = probe.best_turn(start, fate).ok()??;
            let looks = engine.evaluate(&brief.start.after_line(engine.game, &line), us);
            self.add(line, looks).outlook = Outlook::of_fate(fate, us, Turns(0));
            fate
        };
        self.ranking.mate = if fate == Fate::Wins(us, Turns(1)) { RootMate::Found } else { RootMate::None };
        self.ranking.is_lost = matches!(fate, Fate::Wins(winner, _) if winner != us);
        let others = self.take_unproved();
        self.publish(control);
        Some(self.settle_others(probe, &part, fate, others))
    }

    /// Takes out the candidates whose value is only judged. In a lost ending they would be ranked above the best turn.
    fn take_unproved(&mut self) -> Vec<Ranked> {
        self.ranking.candidates.extract_if(.., |it| it.outlook.value().is_none()).collect()
    }

    /// Of equal turns the one that looks best goes first, so that a drawn ending is not played by giving men away.
    fn settle_others(
        &mut self,
        probe: Probe,
        control: &Control,
        fate: Fate,
        mut others: Vec<Ranked>,
    ) -> Result<(), Stop> {
        let Root { engine, brief, us, .. } = *self;
        let round = RootRound::new(engine.game, 0);
        let players: &[Color] =
            if matches!(fate, Fate::Wins(winner, _) if winner == us) { &[us, !us] } else { &[!us] };
        self.find_threat(control, &round)?;
        self.gather(control, &round)?;
        let key = |it: &Ranked| engine.game.end_key(&it.end.state);
        let known = Vec::from_iter(others.iter().map(key));
        others.extend(self.take_unproved().into_iter().filter(|it| !known.contains(&key(it))));
        others.sort_by_key(|it| (!brief.is_played(it), -it.screened));
        let (best, mut equals) = (Outlook::of_fate(fate, us, Turns(0)), usize::from(fate != Fate::Draw));
        for mut candidate in others {
            if equals >= brief.top && !brief.is_played(&candidate) {
                break;
            }
            if let Some(fate) = probe.fate_among(&candidate.end.state, players)? {
                candidate.outlook = Outlook::of_fate(fate, us, Turns(1));
                equals += usize::from(candidate.outlook == best);
                self.ranking.candidates.push(candidate);
            }
        }
        self.publish(control);
        for candidate in self.ranking.candidates.iter_mut().take(brief.top) {
            let fate = match candidate.outlook {
                _ if engine.game.outcome(&candidate.end.state).is_some() => continue,
                Outlook::Wins(turns) => Fate::Wins(us, turns.less_one()),
                Outlook::Loses(turns) => Fate::Wins(!us, turns.less_one()),
                Outlook::Draws => Fate::Draw,
                _ => continue,
            };
            candidate.reply = probe.best_turn(&candidate.end.state, fate)?.or(candidate.reply.take());
        }
        Ok(())
    }
}

impl Value {
    /// The value of a fate for `us`, at a node that is `height` turns from the root.
    pub(super) fn of_fate(fate: Fate, us: Color, height: Turns) -> Value {
        Outlook::of_fate(fate, us, height).value().unwrap_or(Value::DRAW)
    }
}
