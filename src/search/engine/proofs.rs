//! What the exact searches add to a round: the threat, forced wins and losses, and a defence if the beam has none.
//!
//! Each gets nodes in proportion to the round's, so none can starve the rounds, and each has more the next time.

use super::effort::{RootRound, attempt, attempt_in_part};
use super::mates::MateAnswer;
use super::offers::after_pass;
use super::root::{Root, RootMate};
use super::{Node, Outlook, Ranked, Value};
use crate::board::Color;
use crate::rules::{State, Turns};
use crate::search::table::Table;
use crate::search::{Control, Prover, Sought, Stop, search_mate};

/// After a round, the opponent's mate is sought after up to `SECURED` candidates. Each search gets the fraction
/// `SECURING` of the time left, which is halved for each search that has been given up.
const SECURED: usize = 4;
const SECURING: f64 = 0.5;

/// The search for any turn that allows no mate has this fraction of what is left.
const SAFETY: f64 = 0.75;

/// A forced win that the rounds have not seen is sought with a round's nodes divided by this.
const BLIND_WIN: u64 = 6;

/// The search for a quicker win than one that is proved gets as many nodes as have been spent, and at least this many.
const QUICKER_WIN: u64 = 200_000;

/// A search with fewer nodes than this would spend them on setting up.
const LEAST_NODES: u64 = 2000;

/// How many turns ahead that search looks: where a turn is a series, and where it is a ply.
const HORIZONS: [Turns; 2] = [Turns(7), Turns(21)];

/// When all the candidates lose, this many are compared for how hard they are to refute.
const COMPARED: usize = 48;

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

    /// Settles whether the opponent can mate after the most promising candidate, and if he can, after the next few.
    /// Nothing matters more, so this takes a part of all that is left. It says whether all that it tried have fallen.
    pub fn secure(&mut self, control: &Control) -> bool {
        let (engine, within) = (self.engine, self.brief.within);
        for _ in 0..SECURED {
            let candidates = &mut self.ranking.candidates;
            let best = candidates.iter_mut().min_by_key(|it| it.order(0.0)).expect("there is always one");
            if !best.is_unsettled() || best.is_too_hard {
                return matches!(best.outlook, Outlook::Loses(_));
            }
            let (end, fraction) = (best.end.state, SECURING / f64::from(1 << self.securing.given_up.min(8)));
            let search =
                |part: &Control| search_mate(engine.game, &end, Sought::Any, part, engine.table(&end));
            let in_range = end.turn <= engine.game.last_turn();
            let Some(found) = in_range.then(|| attempt_in_part(control, fraction, search)).flatten() else {
                best.is_too_hard = true;
                self.securing.given_up += 1;
                return false;
            };
            *if found.is_some() { &mut self.securing.fallen } else { &mut self.securing.held } += 1;
            best.learn(found.clone().into(), within);
            engine.with_searcher(control, |searcher| {
                searcher.remember(&end, found.into());
                for other in candidates.iter_mut().filter(|it| it.is_unsettled()) {
                    other.learn(searcher.known_mate(&other.end.state, MateAnswer::default()), within);
                }
            });
        }
        true
    }

    /// Makes sure of a turn to fall back on, if no candidate is known to allow no mate. It is the search of `defend`,
    /// which weighs safety alone and so finds it far sooner than the rounds do.
    pub fn seek_safety(&mut self, control: &Control) {
        let (game, start) = (self.engine.game, &self.brief.start.state);
        if self.ranking.candidates.iter().any(Ranked::is_sound)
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
            self.add(line, self.engine.weights.evaluate(game, &end, self.us)).learn(MateAnswer::None, within);
        }
    }

    /// Runs the exact searches after a round that took `nodes` nodes.
    pub fn prove(&mut self, control: &Control, nodes: u64) -> Result<(), Stop> {
        let nodes = nodes.max(LEAST_NODES);
        self.sort();
        self.prove_listed(control, nodes);
        if matches!(self.ranking.candidates[0].outlook, Outlook::Loses(_)) {
            self.seek_defence(control, 2 * nodes);
            self.measure_resistance(control, nodes);
        } else if !self.is_won() {
            self.seek_win(control, nodes / BLIND_WIN);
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

    fn in_range(&self, turns: Turns) -> Turns {
        self.engine.game.turns_in_range(&self.brief.start.state, turns)
    }

    /// Tries to prove what the round has seen of the best candidates, and that they are safe. One that proves to
    /// lose makes room for the next.
    fn prove_listed(&mut self, control: &Control, nodes: u64) {
        let (spent, within) = (control.progress.nodes(), self.brief.within);
        let (is_in_range, mut listed, mut place) = (self.in_range(within) == within, 0, 0);
        while listed < self.brief.top && place < self.ranking.candidates.len() {
            let nodes = (2 * nodes).saturating_sub(control.progress.nodes() - spent) / 2;
            let candidate = &self.ranking.candidates[place];
            let (end, value, outlook) = (candidate.end.state, candidate.value(), candidate.outlook);
            let least = |player, turns: Turns| {
                let turns = self.in_range(turns).less_one();
                self.ask(control, player, nodes, |prover| prover.least(&end, turns).win)
            };
            let (mut won, mut lost) = (None, None);
            if !outlook.is_decided() && nodes >= LEAST_NODES / 2 {
                won = value.wins_in().and_then(|turns| least(self.us, turns)).flatten();
                // The rounds themselves look for a mate in the reply.
                let is_unsettled =
                    outlook == Outlook::Unknown && (within != Turns(2) || !self.engine.game.has_series());
                let feared = value.loses_in().max(is_unsettled.then_some(within));
                lost = feared.filter(|_| won.is_none()).and_then(|turns| least(!self.us, turns.max(within)));
            }
            let candidate = &mut self.ranking.candidates[place];
            match (won, lost) {
                (Some((turns, _)), _) => candidate.outlook = Outlook::Wins(Turns(turns.0 + 1)),
                (_, Some(Some((turns, line)))) => {
                    candidate.outlook = Outlook::Loses(Turns(turns.0 + 1));
                    candidate.reply = Some(line).filter(|line| !line.is_empty());
                }
                (_, Some(None)) if is_in_range => candidate.outlook = Outlook::Safe(within),
                _ => {}
            }
            listed += usize::from(outlook.is_decided() || !matches!(candidate.outlook, Outlook::Loses(_)));
            place += 1;
            if self.is_won() {
                break;
            }
        }
        self.sort();
    }

    fn seek_win(&mut self, control: &Control, nodes: u64) {
        let start = &self.brief.start.state;
        let within =
            self.in_range(HORIZONS[usize::from(!self.engine.game.has_series())].max(self.brief.within));
        let win = (nodes >= LEAST_NODES)
            .then(|| self.ask(control, self.us, nodes, |prover| prover.least(start, within).win));
        if let Some((turns, line)) = win.flatten().flatten() {
            self.add(line, Value::DRAW).outlook = Outlook::Wins(turns);
        }
    }

    /// The tablebases can prove a long win by way of a trade before the rounds have seen a quicker one.
    pub fn seek_quicker_win(&mut self, control: &Control) {
        let Outlook::Wins(turns @ Turns(4..)) = self.ranking.candidates[0].outlook else { return };
        let (start, nodes) = (&self.brief.start.state, control.progress.nodes().max(QUICKER_WIN));
        let win = self.ask(control, self.us, nodes, |prover| prover.least(start, turns.less_one()).win);
        if let Some((turns, line)) = win.flatten() {
            self.add(line, Value::DRAW).outlook = Outlook::Wins(turns);
            self.sort();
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
