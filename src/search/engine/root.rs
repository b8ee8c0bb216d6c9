//! The search at the root: a first answer at once, then the chooser's mate, then ever harder rounds.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::alpha_beta::{AlphaBeta, Window};
use super::effort::{Effort, RootRound, attempt_in_part, part_of};
use super::mates::MateAnswer;
use super::notes::Notes;
use super::offers::Offer;
use super::securing::Securing;
use super::{Evaluation, Node, Outlook, Ranked, TurnPlies, Value};
use crate::board::{ByColor, Color, Ply};
use crate::rules::{Game, Outcome, State, Turns};
use crate::search::runtime::Claim;
use crate::search::table::Table;
use crate::search::{Control, Sought, Stop, parallel, search_mate};

/// What the engine is asked.
#[derive(Clone, Debug)]
pub struct Brief {
    /// A game that is not over.
    pub start: Node,
    /// How many candidates need a true value, and not just a bound.
    pub top: usize,
    /// For how many turns a candidate must be safe to be called so.
    pub within: Turns,
    /// A turn that is to be weighed beside the best, however bad it is.
    pub played: Option<TurnPlies>,
    /// The opening book's turns, each with its value.
    pub book: Vec<(TurnPlies, Value)>,
    /// Each candidate's value is shifted at random by up to this much, depending on `seed`.
    pub noise: Value,
    pub seed: u64,
    /// Whether to find what the opponent threatens.
    pub wants_threat: bool,
    /// Whether to search for the chooser's own mate, which a caller who knows the answer can spare.
    pub seeks_mate: bool,
}

impl Brief {
    pub fn is_played(&self, candidate: &Ranked) -> bool {
        self.played.as_ref() == Some(&candidate.line)
    }
}

/// Whether the chooser can win in this turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootMate {
    Found,
    None,
    Unknown,
}

/// The engine's answer so far.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The best first. There is always one.
    pub candidates: Vec<Ranked>,
    pub mate: RootMate,
    /// The state after a pass, the opponent's best turn there, and whether that wins.
    pub threat: Option<(State, TurnPlies, bool)>,
    /// It is proved that every turn loses, and none more slowly than the first candidate.
    pub is_lost: bool,
}

impl Ranking {
    /// The candidates that may be recommended, the best first. Once any has been checked for a mate in reply, they are only
    /// those that have. An engine that plays with noise is meant to overlook mates.
    pub fn offered(&self, brief: &Brief) -> impl Iterator<Item = &Ranked> {
        let is_checked = |it: &Ranked| it.is_checked() && it.outlook != Outlook::Loses(Turns(1));
        let is_strict = brief.noise == Value::DRAW && self.candidates.iter().any(is_checked);
        self.candidates.iter().filter(move |it| !is_strict || it.is_checked())
    }

    pub fn best(&self, brief: &Brief) -> &Ranked {
        self.offered(brief).next().expect("there is always one")
    }
}

/// What the threads of one search for advice share.
pub struct Engine<'a> {
    pub(super) game: &'a Game,
    pub(super) evaluation: Evaluation<'a>,
    pub(super) notes: &'a Notes,
    /// The weaker levels of play do without the tablebases.
    pub(super) uses_tables: bool,
    /// For the search for each player's mates.
    tables: ByColor<Table>,
}

/// The root while it is searched.
pub(super) struct Root<'a> {
    pub engine: &'a Engine<'a>,
    pub brief: &'a Brief,
    pub us: Color,
    pub ranking: Ranking,
    /// How many rounds there have been, and how hard the next is.
    rounds: usize,
    level: usize,
    /// The best value of the latest round that looked an even number of turns past the candidates, and an odd number.
    by_parity: [Option<Value>; 2],
    pub securing: Securing,
    claim: Claim,
    report: &'a mut dyn FnMut(&Ranking),
}

/// The first look for a mate has this fraction of the time. If it settles nothing, the rounds have the
/// second, so that there is a sound turn to fall back on, and the search for a mate has all the rest.
const FIRST_LOOK: f64 = 1.0 / 50.0;
const FALLBACK: f64 = 1.0 / 12.0;

/// The rounds have this fraction of the time: while no candidate is known to allow no mate, and once one is. The rest is for
/// checking what they leave at the top.
const ROUNDS: [f64; 2] = [0.87, 0.95];

/// The states of all the beams that run whatever the limits say: for the first answer, or for the missing replies.
const AT_ONCE: usize = 48;

/// After a round, the search for mates in reply stops when so many candidates have fallen to them.
const SECURED: usize = 4;

/// A level of effort is used for at most this many rounds.
const REPEATS: usize = 3;

/// A generous size for a candidate without its plies, as it is held and as it is offered.
const CANDIDATE_BYTES: usize = 1024;

impl<'a> Engine<'a> {
    /// Ranks the turns until the limits are reached or nothing is left to learn, and tells `report` of each
    /// improvement. The second result says which of the two it was.
    pub fn rank(
        game: &'a Game,
        (evaluation, notes): (Evaluation<'a>, &'a Notes),
        brief: &Brief,
        control: &Control,
        report: &mut dyn FnMut(&Ranking),
    ) -> (Ranking, Result<(), Stop>) {
        let (memory, start) = (&control.memory, &brief.start.state);
        let uses_tables = brief.noise < Value::of_pawns(1.0);
        let engine = &Engine { uses_tables, ..Engine::new(game, evaluation, notes, control) };
        let _notes_room = memory.claim(notes.bytes());
        let ranking =
            Ranking { candidates: Vec::new(), mate: RootMate::Unknown, threat: None, is_lost: false };
        let (us, claim) = (game.chooser(start), memory.open());
        let mut root = Root {
            engine,
            brief,
            us,
            ranking,
            rounds: 0,
            level: 0,
            by_parity: [None; 2],
            securing: Securing::default(),
            claim,
            report,
        };
        let ended = root.run(control);
        root.publish(control);
        (root.ranking, ended)
    }

    /// An engine that does without the tablebases.
    pub(super) fn new(
        game: &'a Game,
        evaluation: Evaluation<'a>,
        notes: &'a Notes,
        control: &Control,
    ) -> Self {
        let tables = ByColor::new_with(|_| Table::of_size(&control.memory, control.memory.total() / 6));
        Engine { game, evaluation, notes, tables, uses_tables: false }
    }

    #[inline]
    pub(super) fn evaluate(&self, node: &Node, us: Color) -> Value {
        self.evaluation.value(self.game, node, us)
    }

    pub(super) fn table(&self, state: &State) -> &Table {
        self.tables.get(self.game.chooser(state))
    }

    pub(super) fn with_searcher<T>(&self, control: &Control, work: impl FnOnce(&mut AlphaBeta) -> T) -> T {
        let history = self.notes.killers().pop().unwrap_or_default();
        let mut searcher = AlphaBeta { engine: self, control, history, nodes: 0, is_urgent: false };
        let result = work(&mut searcher);
        let _ = control.tick(searcher.nodes);
        self.notes.killers().push(searcher.history);
        result
    }

    /// Some plausible turns, however little time is left, from a beam of about `states` states in all.
    fn at_once(&self, control: &Control, node: &Node, states: usize, count: usize) -> Vec<Offer> {
        let offers = self.with_searcher(control, |searcher| {
            searcher.is_urgent = true;
            searcher.offers(node, (states / self.game.plies_left(&node.state).get()).max(1), count)
        });
        offers.expect("an urgent search is never stopped")
    }
}

impl Root<'_> {
    fn run(&mut self, control: &Control) -> Result<(), Stop> {
        let Root { engine, brief, .. } = *self;
        for offer in engine.at_once(control, &brief.start, AT_ONCE, brief.top.min(AT_ONCE)) {
            self.add(offer.line, offer.value);
        }
        if let Some(line) = &brief.played {
            self.add(line.clone(), Value::DRAW);
        }
        for (line, value) in &brief.book {
            let candidate = self.add(line.clone(), *value);
            candidate.booked = Some(*value + noise(brief, &candidate.end.state));
        }
        self.publish(control);
        let is_open =
            brief.seeks_mate && attempt_in_part(control, FIRST_LOOK, |part| self.seek_mate(part)).is_none();
        if let Some(ended) = self.settle_ending(control) {
            return ended;
        }
        if is_open {
            let _ = self.go_round(&part_of(control, FALLBACK));
            if self.ranking.mate == RootMate::Unknown {
                // With too little memory for a proof, there is still time to choose a turn.
                self.seek_mate(control).or_else(|_| control.tick(0))?;
            }
        }
        if self.is_won() && self.rounds == 0 && (brief.top > 1 || brief.played.is_some()) {
            self.publish(control);
            let _ = self.round(&part_of(control, FALLBACK));
        }
        if brief.book.len() >= brief.top && brief.played.is_none() {
            self.find_threat(control, &RootRound::new(engine.game, 1))?;
            self.check(control);
            if self.ranking.candidates.iter().take(brief.top).all(|it| it.booked.is_some() && it.is_sound()) {
                return Ok(());
            }
        }
        self.go_round(control)
    }

    fn seek_mate(&mut self, control: &Control) -> Result<(), Stop> {
        let (engine, start) = (self.engine, &self.brief.start.state);
        match search_mate(engine.game, start, Sought::Shortest, control, engine.table(start))? {
            Some(line) => drop(self.add(line, Value::DRAW)),
            None => self.ranking.mate = RootMate::None,
        }
        Ok(())
    }

    pub fn is_won(&self) -> bool {
        self.ranking.candidates.iter().any(|it| matches!(it.outlook, Outlook::Wins(_)))
    }

    fn go_round(&mut self, control: &Control) -> Result<(), Stop> {
        let parts = ROUNDS.map(|fraction| part_of(control, fraction));
        while !self.is_won() && !self.ranking.is_lost && self.level < RootRound::MOST {
            let had_fallback = self.has_fallback();
            if let Err(stop) = self.round_with_proofs(&parts[usize::from(had_fallback)]) {
                self.check(control);
                if had_fallback || !self.has_fallback() {
                    return Err(stop);
                }
            }
        }
        self.check(&part_of(control, FALLBACK));
        Ok(())
    }

    fn round_with_proofs(&mut self, control: &Control) -> Result<(), Stop> {
        let before = control.progress.nodes();
        self.round(control)?;
        let nodes = control.progress.nodes() - before;
        // While the best candidates fall to mates, a beam that knows those mates helps more than a harder round.
        let has_fallen = self.secure(control, SECURED);
        self.publish(control);
        self.seek_safety(control);
        self.level += usize::from(!has_fallen || self.rounds >= REPEATS * (self.level + 1));
        self.prove(control, nodes)?;
        if self.engine.uses_tables {
            self.seek_quicker_win(control);
        }
        self.publish(control);
        Ok(())
    }

    /// Spends what is left on the candidates that are to be listed: on the mates in reply, and on what is claimed of them.
    fn check(&mut self, control: &Control) {
        self.secure(control, usize::MAX);
        self.sort();
        self.prove_claims(control);
        self.secure(control, usize::MAX);
        self.sort();
    }

    fn round(&mut self, control: &Control) -> Result<(), Stop> {
        let Root { engine, brief, .. } = *self;
        let round = RootRound::new(engine.game, self.level);
        self.find_threat(control, &round)?;
        self.gather(control, &round)?;
        self.sort();

        let open = |it: &&Ranked| !it.outlook.is_decided();
        let places = |root: &Root| {
            Vec::from_iter(
                root.ranking.candidates.iter().enumerate().filter(|(_, it)| open(it)).map(|(at, _)| at),
            )
        };
        let wanted = brief.top.saturating_add(round.finalists);
        let all = places(self);
        let (values, ended) = self.search_each(control, &all, round.screen, wanted);
        for (&place, value) in all.iter().zip(values) {
            let candidate = &mut self.ranking.candidates[place];
            candidate.screened = value.unwrap_or(candidate.screened);
            candidate.is_screened |= value.is_some();
        }
        ended?;

        // The best so far goes first, and the round counts only once it has been searched: then any other that
        // was searched too can be compared with it. The best that allows no mate stays in too, to fall back on.
        let (mut finalists, candidates) = (places(self), &self.ranking.candidates);
        let holder = finalists.first().copied().filter(|&place| candidates[place].last.is_some());
        let safest = finalists.iter().copied().find(|&place| !candidates[place].is_unsettled());
        let is_bound =
            |place: usize| [holder, safest].contains(&Some(place)) || brief.is_played(&candidates[place]);
        finalists
            .sort_by_key(|&place| (Some(place) != holder, !is_bound(place), -candidates[place].screened));
        finalists.truncate(wanted.saturating_add(usize::from(brief.played.is_some())));
        let (values, ended) = self.search_each(control, &finalists, round.last, brief.top);
        if values.first().is_some_and(Option::is_some) {
            let shift = self.steadying(&finalists, &values, round.last.depth);
            for (&place, value) in finalists.iter().zip(values) {
                let last = &mut self.ranking.candidates[place].last;
                *last =
                    value.map(|it| (self.rounds, if it.is_decisive() { it } else { it + shift })).or(*last);
            }
        }
        self.rounds += 1;
        self.sort();
        ended
    }

    /// What to add to a round's values. Whoever has the last series of a line looks better than he is, so the best value is
    /// moved halfway to that of the other parity. Before any round has had that, the evaluation stands for it.
    fn steadying(&mut self, places: &[usize], values: &[Option<Value>], depth: Turns) -> Value {
        let Root { engine, us, .. } = *self;
        let best = places.iter().zip(values).filter_map(|(&place, &value)| Some((value?, place))).max();
        let Some((best, place)) = best.filter(|(best, _)| !best.is_decisive() && engine.game.has_series())
        else {
            return Value::DRAW;
        };
        let looks = engine.evaluate(&self.ranking.candidates[place].end, us);
        self.by_parity[depth.get() % 2] = Some(best);
        (self.by_parity[1 - depth.get() % 2].unwrap_or(looks) - best).percent(50)
    }

    /// Adds the turns that a wider beam offers, as far as the memory allows.
    pub fn gather(&mut self, control: &Control, round: &RootRound) -> Result<(), Stop> {
        let Root { engine, brief, .. } = *self;
        let each = CANDIDATE_BYTES + 4 * (brief.start.state.turn.get() + 1) * size_of::<Ply>();
        let each = if engine.game.has_series() { each } else { CANDIDATE_BYTES };
        let held = self.ranking.candidates.len();
        let room = (control.memory.total() / 8 / each).saturating_sub(held);
        let count = round.candidates.max(brief.top).min(room);
        if count == 0 || !self.claim.grow_to((held + count) * each) {
            return Ok(());
        }
        let offers =
            engine.with_searcher(control, |searcher| searcher.offers(&brief.start, round.width, count))?;
        let key = |end: &Node| engine.game.end_key(&end.state);
        let known = FxHashSet::from_iter(self.ranking.candidates.iter().map(|it| key(&it.end)));
        for offer in offers.into_iter().filter(|offer| !known.contains(&key(&offer.end))) {
            self.push(offer.line, offer.end, offer.value);
        }
        Ok(())
    }

    /// The candidate that a turn is, which is added if none ends in the same way.
    pub fn add(&mut self, line: TurnPlies, value: Value) -> &mut Ranked {
        let game = self.engine.game;
        let end = self.brief.start.after_line(game, &line);
        let key = game.end_key(&end.state);
        match self.ranking.candidates.iter().position(|it| game.end_key(&it.end.state) == key) {
            Some(place) => {
                let candidate = &mut self.ranking.candidates[place];
                if self.brief.played.as_ref() == Some(&line) {
                    (candidate.line, candidate.end) = (line, end);
                }
                candidate
            }
            None => self.push(line, end, value),
        }
    }

    fn push(&mut self, line: TurnPlies, end: Node, value: Value) -> &mut Ranked {
        let (outlook, value) = match self.engine.game.outcome(&end.state) {
            Some(Outcome::Win(winner)) if winner == self.us => (Outlook::Wins(Turns(1)), value),
            Some(Outcome::Win(_)) => (Outlook::Loses(Turns(1)), value),
            Some(Outcome::Draw) => (Outlook::Draws, Value::DRAW),
            None => (Outlook::Unknown, value),
        };
        if outlook == Outlook::Wins(Turns(1)) {
            self.ranking.mate = RootMate::Found;
        }
        let is_risky = outlook == Outlook::Unknown && self.engine.game.chooser(&end.state) != self.us;
        self.ranking.candidates.push(Ranked::new(line, end, value, outlook, is_risky));
        self.ranking.candidates.last_mut().expect("one was just added")
    }

    /// Searches after some candidates, on all the threads. The best `exact` get their values, and the others
    /// bounds that are lower. What is proved on the way goes into their outlooks.
    fn search_each(
        &mut self,
        control: &Control,
        places: &[usize],
        effort: Effort,
        exact: usize,
    ) -> (Vec<Option<Value>>, Result<(), Stop>) {
        let Root { engine, brief, us, .. } = *self;
        let (candidates, best) = (&self.ranking.candidates, Mutex::new(Vec::<Value>::new()));
        let search = |searcher: &mut AlphaBeta, candidate: &Ranked| {
            let bar = best.lock().expect("no holder panics").get(exact.max(1) - 1).copied();
            // The first two may be fallen back on, so a bound is not enough for them.
            let is_fallback = places.iter().take(2).any(|&place| std::ptr::eq(&candidates[place], candidate));
            let bar = bar.filter(|_| !is_fallback && !brief.is_played(candidate));
            let (noise, end) = (noise(brief, &candidate.end.state), &candidate.end.state);
            let window =
                Window { alpha: bar.map_or(-Value::INFINITE, |bar| bar - noise), beta: Value::INFINITE };
            let mut value = searcher.value(us, &candidate.end, Turns(1), effort, window)?;
            let note = engine.notes.get(end);
            let mate =
                if candidate.is_risky { searcher.known_mate(end, note.mate) } else { MateAnswer::default() };
            if value <= window.alpha {
                value = value.min(window.alpha - Value::LEAST_STEP);
            }
            if !value.is_decisive() {
                value = value + noise;
            }
            let best = &mut *best.lock().expect("no holder panics");
            best.insert(best.partition_point(|&other| other >= value), value);
            best.truncate(exact);
            Ok((value, mate, note.best, searcher.fate(end)?))
        };
        let (results, ended) = parallel::try_map(
            control.threads,
            places,
            || (),
            |(), &place| {
                control.tick(0)?;
                engine.with_searcher(control, |searcher| search(searcher, &candidates[place]))
            },
        );
        let record = |(&place, result): (&usize, Option<_>)| {
            let (candidate, (value, mate, reply, fate)) = (&mut self.ranking.candidates[place], result?);
            candidate.reply = Option::or(reply, candidate.reply.take());
            candidate.learn(mate, brief.within);
            if let Some(fate) = fate {
                candidate.outlook = Outlook::of_fate(fate, us, Turns(1));
            }
            Some(value)
        };
        (places.iter().zip(results).map(record).collect(), ended)
    }

    pub fn sort(&mut self) {
        let risk = self.securing.risk();
        let candidates = &mut self.ranking.candidates;
        candidates.sort_by_cached_key(|candidate| candidate.order(risk));
        // A later round's judgement is no reason to risk a mate.
        if let Some(place) = candidates.iter().position(Ranked::is_sound)
            && candidates[0].is_unsettled()
            && candidates[place].points(risk) >= candidates[0].points(risk)
        {
            candidates[..=place].rotate_right(1);
        }
    }

    /// Puts the candidates in order, gives those that are to be listed a reply, and reports them.
    pub fn publish(&mut self, control: &Control) {
        self.sort();
        let engine = self.engine;
        let listed =
            Vec::from_iter(self.ranking.offered(self.brief).take(self.brief.top).map(|it| it.line.clone()));
        let is_listed =
            |it: &&mut Ranked| listed.iter().chain(&self.brief.played).any(|line| *line == it.line);
        for candidate in self.ranking.candidates.iter_mut().filter(is_listed) {
            let end = &candidate.end;
            let goes_on =
                engine.game.outcome(&end.state).is_none() && end.state.turn <= engine.game.last_turn();
            if candidate.reply.is_none() && goes_on {
                candidate.reply =
                    engine.at_once(control, end, AT_ONCE / self.brief.top, 1).pop().map(|offer| offer.line);
            }
        }
        (self.report)(&self.ranking);
    }
}

fn noise(brief: &Brief, end: &State) -> Value {
    let hash = FxBuildHasher.hash_one((end.key().with(brief.seed as u32), brief.seed));
    brief.noise.percent((hash % 201) as i32 - 100)
}
