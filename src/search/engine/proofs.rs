//! What the exact searches add to a round: the threat, forced wins and losses, and a longer defence if every candidate loses.
//!
//! Each gets nodes in proportion to the round's, so none can starve the rounds, and each has more the next time.

use super::effort::{RootRound, attempt};
use super::mates::MateAnswer;
use super::offers::after_pass;
use super::root::Root;
use super::{Node, Outlook, Ranked, Value};
use crate::board::Color;
use crate::rules::{State, Turns};
use crate::search::table::Table;
use crate::search::{Control, Prover, Sought, Stop, search_mate};

/// A forced win or loss that the rounds have not seen is sought with a round's nodes divided by this.
const BLIND: u64 = 8;

/// Such a loss is sought within so many turns, counting the candidate.
const BLIND_LOSS: Turns = Turns(4);

/// The search for a quicker win than one that is proved gets as many nodes as have been spent, and at least this many.
const QUICKER_WIN: u64 = 200_000;

/// A search with fewer nodes than this would spend them on setting up.
const LEAST_NODES: u64 = 2000;

/// How many turns ahead that search looks: where a turn is a series, and where it is a ply.
const HORIZONS: [Turns; 2] = [Turns(7), Turns(21)];

/// When all the candidates lose, this many are compared for how hard they are to refute.
const COMPARED: usize = 48;

impl Root<'_> {
    /// The opponent's turn if the chooser passed. A mate found here steers the first beam.
    pub fn find_threat(&mut self, control: &Control, round: &RootRound) -> Result<(), Stop> {
        let game = self.engine.game;
        let is_theirs = |state: &State| game.outcome(state).is_none() && game.chooser(state) != self.us;
        let Some(passed) = after_pass(game, &self.brief.start.state).filter(is_theirs) else { return Ok(()) };
        if !self.brief.wants_threat || matches!(self.ranking.threat, Some((.., true))) {
            return Ok(());
        }
        self.ranking.threat = self.engine.with_searcher(control, |searcher| {
            let known = searcher.known_mate(&passed, self.engine.notes.get(&passed).mate);
            Ok(match searcher.sought_mate(&passed, known, round.last.mate_nodes)? {
                MateAnswer::Found(line) => Some((passed, line, true)),
                _ => searcher
                    .offers(&Node::new(passed), round.last.width, 1)?
                    .pop()
                    .map(|it| (passed, it.line, false)),
            })
        })?;
        Ok(())
    }

    /// Runs the exact searches after a round that took `nodes` nodes.
    pub fn prove(&mut self, control: &Control, nodes: u64) -> Result<(), Stop> {
        let nodes = nodes.max(LEAST_NODES);
        self.sort();
        self.prove_claims(control);
        self.prove_safety(control, nodes);
        if matches!(self.ranking.candidates[0].outlook, Outlook::Loses(_)) {
            self.seek_defence(control, 2 * nodes);
            self.measure_resistance(control, nodes);
        } else if !self.is_won() {
            self.seek_win(control, nodes / BLIND);
        }
        self.sort();
        control.tick(0).or_else(|stop| if self.is_won() || self.ranking.is_lost { Ok(()) } else { Err(stop) })
    }

    fn ask<T>(
        &self,
        control: &Control,
        player: Color,
        nodes: u64,
        question: impl FnOnce(&Prover) -> Result<T, Stop>,
    ) -> Option<T> {
        let game = self.engine.game;
        attempt(control, control.threads, nodes, |inner| question(&Prover::new(game, player, inner)))
    }

    pub fn in_range(&self, turns: Turns) -> Turns {
        self.engine.game.turns_in_range(&self.brief.start.state, turns)
    }

    /// The places of the candidates that are to be listed, and whose value is not proved.
    fn listed_places(&self) -> Vec<usize> {
        let candidates = self.ranking.candidates.iter().enumerate();
        let listed = candidates.filter(|(place, it)| *place < self.brief.top || self.brief.is_played(it));
        listed.filter(|(_, it)| it.outlook.value().is_none()).map(|(place, _)| place).collect()
    }

    /// Tries to settle the wins and losses that the rounds have seen after the best candidates. That matters more than another
    /// round, so it may take as many nodes as have been spent.
    pub fn prove_claims(&mut self, control: &Control) {
        let until = 2 * control.progress.nodes() + LEAST_NODES;
        loop {
            let mut has_changed = false;
            for place in self.listed_places() {
                let value = self.ranking.candidates[place].value();
                let claim =
                    value.wins_in().map(|it| (self.us, it)).or(value.loses_in().map(|it| (!self.us, it)));
                let nodes = until.saturating_sub(control.progress.nodes()) / 2;
                if let Some((winner, turns)) = claim.filter(|_| nodes >= LEAST_NODES / 2) {
                    self.settle(control, place, (winner, turns), nodes);
                    has_changed |= self.ranking.candidates[place].value() != value;
                }
            }
            self.sort();
            if !has_changed {
                return;
            }
        }
    }

    /// Tries to prove that the best candidates are safe for as long as was asked, and looks for a later loss after the first.
    fn prove_safety(&mut self, control: &Control, nodes: u64) {
        let (within, has_series) = (self.brief.within, self.engine.game.has_series());
        // Where a turn is a series, `secure` settles whether the reply can mate.
        if within != Turns(2) || !has_series {
            let mut places = self.listed_places();
            places.retain(|&place| self.ranking.candidates[place].outlook == Outlook::Unknown);
            for &place in &places {
                self.settle(
                    control,
                    place,
                    (!self.us, within),
                    (nodes / places.len() as u64).max(LEAST_NODES),
                );
            }
            self.sort();
        }
        let best = &self.ranking.candidates[0];
        let is_due =
            has_series && matches!(best.outlook, Outlook::Safe(_)) && best.no_loss_within < BLIND_LOSS;
        if is_due && nodes / BLIND >= LEAST_NODES {
            self.settle(control, 0, (!self.us, BLIND_LOSS), nodes / BLIND);
            self.sort();
        }
    }

    /// Asks whether a player wins within so many turns, counting the candidate, and takes in the answer if there is one.
    fn settle(&mut self, control: &Control, place: usize, (winner, turns): (Color, Turns), nodes: u64) {
        let (game, end, turns) =
            (self.engine.game, self.ranking.candidates[place].end.state, self.in_range(turns));
        let answer = self.ask(control, winner, nodes, |prover| {
            let win = prover.least(&end, turns.less_one()).win?;
            let is_defended = win.is_none() && game.chooser(&end) != winner && turns > Turns(1);
            Ok((win, if is_defended { prover.good_turn(&end, turns.less_one())? } else { None }))
        });
        let (candidate, Some((win, defence))) = (&mut self.ranking.candidates[place], answer) else { return };
        match win {
            Some((after, _)) if winner == self.us => candidate.outlook = Outlook::Wins(Turns(after.0 + 1)),
            Some((after, line)) => {
                candidate.outlook = Outlook::Loses(Turns(after.0 + 1));
                candidate.reply = Some(line).filter(|line| !line.is_empty());
            }
            None if winner == self.us => candidate.no_win_within = turns,
            None => {
                candidate.no_loss_within = candidate.no_loss_within.max(turns);
                if turns >= self.brief.within {
                    candidate.outlook = Outlook::Safe(self.brief.within);
                }
            }
        }
        // The rounds had overlooked this turn, so the next tries it first.
        if defence.is_some() {
            candidate.reply.clone_from(&defence);
            self.engine.notes.change(&end, |note| (note.best, note.judged) = (defence, None));
        }
    }

    fn seek_win(&mut self, control: &Control, nodes: u64) {
        let within = HORIZONS[usize::from(!self.engine.game.has_series())].max(self.brief.within);
        if nodes >= LEAST_NODES {
            self.seek_win_within(control, nodes, self.in_range(within));
        }
    }

    /// The tablebases can prove a long win by way of a trade before the rounds have seen a quicker one.
    pub fn seek_quicker_win(&mut self, control: &Control) {
        if let Outlook::Wins(turns @ Turns(4..)) = self.ranking.candidates[0].outlook {
            self.seek_win_within(control, control.progress.nodes().max(QUICKER_WIN), turns.less_one());
        }
    }

    fn seek_win_within(&mut self, control: &Control, nodes: u64, within: Turns) {
        let start = &self.brief.start.state;
        if let Some(Some((turns, line))) =
            self.ask(control, self.us, nodes, |prover| prover.least(start, within).win)
        {
            self.add(line, Value::DRAW).outlook = Outlook::Wins(turns);
        }
    }

    /// Every candidate loses: is there a turn that holds out for longer?
    fn seek_defence(&mut self, control: &Control, nodes: u64) {
        let start = &self.brief.start.state;
        let (longest, within) = (self.ranking.candidates[0].outlook.turns(), self.brief.within);
        let longest = longest.expect("a loss has a length");
        match self.ask(control, !self.us, nodes, |prover| prover.good_turn(start, longest)) {
            Some(Some(line)) => {
                let candidate = self.add(line, Value::DRAW);
                if longest >= within && candidate.outlook == Outlook::Unknown {
                    candidate.outlook = Outlook::Safe(longest);
                }
            }
            Some(None) => self.ranking.is_lost = true,
            None => {}
        }
    }

    /// Of the candidates that hold out longest, counts the nodes that a fresh search needs for each refutation.
    fn measure_resistance(&mut self, control: &Control, nodes: u64) {
        let (game, outlook) = (self.engine.game, self.ranking.candidates[0].outlook);
        let Outlook::Loses(turns @ Turns(2..)) = outlook else { return };
        let is_due = |it: &Ranked| it.outlook == outlook && it.resistance.is_none();
        let candidates = &self.ranking.candidates;
        let mut places = Vec::from_iter((0..candidates.len()).filter(|&place| is_due(&candidates[place])));
        places.truncate(COMPARED);
        for place in places {
            let (end, mut spent) = (self.ranking.candidates[place].end.state, 0);
            attempt(control, 1, nodes.max(50 * LEAST_NODES), |inner| {
                if turns == Turns(2) && game.chooser(&end) != self.us {
                    let table = Table::of_size(&inner.memory, inner.memory.total() / 8);
                    let _ = search_mate(game, &end, Sought::Shortest, inner, &table);
                } else {
                    let _ = Prover::new(game, !self.us, inner).wins(&end, turns.less_one());
                }
                spent = inner.progress.nodes();
                Ok(())
            });
            if control.tick(0).is_err() {
                return;
            }
            self.ranking.candidates[place].resistance = Some(spent);
        }
    }
}
