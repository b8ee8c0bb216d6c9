//! The analysis of a game: the wins that were missed or allowed, the turn that lost it, and lesser mistakes.

use serde::Serialize;

use super::advice::usual_brief;
use super::{Candidate, PlayedTurn, Replay};
use crate::board::{Color, Ply};
use crate::game::{GameRecord, GameResult, Player};
use crate::rules::{Game, Runs, State, Turns};
use crate::search::engine::{Brief, Notes, Outlook, Ranked, Value};
use crate::search::{Prover, Stop};
use crate::solve::{Solution, Solver};

/// Where a turn went wrong.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Remarks {
    /// A win that the player had, and did not play.
    pub missed: Option<Win>,
    /// A win that the turn left the opponent.
    pub allowed: Option<Win>,
    /// If it allowed a win, a turn that is proved not to lose as soon. With neither this nor `better`, all of them do.
    pub safe: Option<Solution>,
    /// The engine's score for the turn, as for a [`Candidate`].
    pub score: Option<f64>,
    /// The turn missed a win, or lost when it need not have, or threw away much by the engine's score.
    #[serde(rename = "mistake")]
    pub is_mistake: bool,
    /// For a mistake, what the engine would have played. For the turn that lost the game, it is the way out.
    pub better: Option<Candidate>,
    /// Some search was cut short, so the lack of a remark proves nothing.
    #[serde(skip)]
    pub is_cut_short: bool,
}

/// A proved win.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Win {
    /// The winner's first turn. It is empty if the next turn is not his, or if the game is already over.
    #[serde(flatten)]
    pub line: Solution,
    /// The win is complete within so many turns, counting the next. It is 0 if the game is already over.
    #[serde(rename = "depth")]
    pub turns: Turns,
    /// It is a mate in one turn, and a mate only because each parry would give check.
    #[serde(rename = "italian_mate")]
    pub is_italian_mate: bool,
}

/// The engine's nodes for each turn: where a turn is a series, and where it is a ply.
const NODES: [u64; 2] = [500_000, 100_000];

/// A way out that is not plain is sought with so many times as much.
const WAY_OUT: u64 = 16;

/// A turn is a mistake if it costs its player so much of a point.
const MISTAKE: f64 = 0.2;

struct Analyst<'a> {
    solver: &'a Solver,
    game: &'a Game,
    within: Option<Turns>,
    notes: Notes,
}

/// A turn by which a win begins, and the turns that the win takes.
type Winning = (Turns, Vec<Ply>);

/// What the engine makes of one position.
struct Opinion {
    /// The turns that it can recommend, the best first.
    offered: Vec<Ranked>,
    is_lost: bool,
    /// It was stopped early, so only what it has proved counts.
    is_hasty: bool,
}

/// What a player had at a turn after which he is proved to lose.
enum Prospect {
    /// Every turn loses within so many turns.
    Lost(Turns),
    WayOut,
    /// The search was cut short.
    Unknown,
}

impl Replay {
    /// Plays through a game, remarks on each whole turn, and finds the one that lost the game. At each turn it looks
    /// `within` so many turns ahead, counting that one, or else to the end of the opponent's reply. The solver's time
    /// limit is for each search.
    pub fn analysed(solver: &Solver, record: &GameRecord, within: Option<Turns>) -> Replay {
        let game = &record.start.game;
        Analyst { solver, game, within, notes: Notes::new(solver.bytes, game) }
            .analyse(Replay::of(solver, record))
    }
}

impl Analyst<'_> {
    fn analyse(&self, mut replay: Replay) -> Replay {
        let result = replay.result();
        let is_whole =
            |turn: &&PlayedTurn| turn.end.state.starts_turn() || turn.end.result() != GameResult::Open;
        let whole = replay.turns.iter().take_while(is_whole).count();
        let turns = &mut replay.turns[..whole];
        let progress = self.solver.progress();
        for turn in turns.iter_mut() {
            progress.begin_stage(turn.name(), 0);
            self.remark(turn);
        }
        progress.begin_stage("the turn that lost".into(), 0);
        match self.winner(turns, result).and_then(|(winner, win)| self.trace(turns, winner, win)) {
            Some((place, Prospect::Unknown)) => replay.lost_by = Some(place),
            traced => replay.decisive = traced.map(|(place, _)| place),
        }
        progress.begin_stage(String::new(), 0);
        replay
    }

    /// How far a turn must be safe, and how far its chooser's own wins are sought.
    fn horizons(&self, start: &State) -> Runs {
        let within = self.within.map(|within| Runs { own: within, both: within });
        let Runs { own, both } = within.unwrap_or_else(|| self.game.runs(start));
        Runs { own: self.game.turns_in_range(start, own), both: self.game.turns_in_range(start, both) }
    }

    /// The answer to a question about a player's wins. If it is cut short, there is none and that is noted.
    fn ask<T: Send>(
        &self,
        player: Color,
        is_cut_short: &mut bool,
        question: impl FnOnce(&Prover) -> Result<T, Stop> + Send,
    ) -> Option<T> {
        let (solver, game) = (self.solver, self.game);
        let answer = solver
            .with_control(solver.options.time_limit, |control| question(&Prover::new(game, player, control)));
        *is_cut_short |= answer.is_err();
        answer.ok()
    }

    fn win(&self, player: Color, state: &State, within: Turns, is_cut_short: &mut bool) -> Option<Winning> {
        self.ask(player, is_cut_short, |prover| prover.least(state, within).win).flatten()
    }

    fn written(&self, state: &State, (turns, line): &Winning) -> Win {
        let is_italian_mate =
            !line.is_empty() && self.game.is_italian_mate(&self.game.after_line(state, line));
        Win { line: Solution::of_turn(self.game, state, line), turns: *turns, is_italian_mate }
    }

    /// The engine's opinion at a turn, with the turn that was played among the candidates.
    fn opinion(&self, turn: &PlayedTurn, within: Turns, times: u64) -> Opinion {
        let (game, played) = (self.game, Some(turn.plies.clone()));
        let brief = Brief { within, played, seeks_mate: false, ..usual_brief(game, turn.node()) };
        let nodes = times * NODES[usize::from(!game.has_series())];
        let means = (self.solver.options.time_limit, nodes);
        let (ranking, ended) = super::advice::rank(self.solver, (game, &self.notes), &brief, means, |_| ());
        let is_hasty = ended.is_err() && self.solver.progress().nodes() < nodes / 2;
        Opinion { offered: ranking.offered(&brief).cloned().collect(), is_lost: ranking.is_lost, is_hasty }
    }

    fn remark(&self, turn: &mut PlayedTurn) {
        let (game, start, end) = (self.game, &turn.start.state, &turn.end.state);
        let (us, Runs { own, both }, mut remarks) =
            (game.chooser(start), self.horizons(start), Remarks::default());
        if game.has_won(end, us) {
            turn.remarks.score = Some(Value::win(Turns(1)).pawns());
            return;
        }
        let is_cut_short = &mut remarks.is_cut_short;
        let had = self.win(us, start, own, is_cut_short);
        let keeps = |turns: Turns, is_cut_short| {
            self.ask(us, is_cut_short, |prover| prover.wins(end, turns.less_one()))
        };
        let kept = had.as_ref().map(|&(turns, _)| keeps(turns, is_cut_short));
        let missed = had.as_ref().filter(|_| kept == Some(Some(false)));
        let allowed = self.win(!us, end, both.less_one(), &mut remarks.is_cut_short);

        let Opinion { offered, is_lost, is_hasty } = self.opinion(turn, both, 1);
        remarks.is_cut_short |= is_hasty;
        let best = &offered[0];
        let played = offered.iter().find(|it| it.line == turn.plies && it.compares_with(best) && !is_hasty);
        let proved = allowed.as_ref().map(|(turns, _)| -Value::win(Turns(turns.0 + 1)));
        let proved =
            proved.or(had.as_ref().filter(|_| kept == Some(Some(true))).map(|&(turns, _)| Value::win(turns)));
        let value = proved.or(played.map(|played| played.value()));
        remarks.score = value.map(Value::pawns);

        remarks.missed = missed.map(|win| self.written(start, win));
        if let Some(win) = &allowed {
            remarks.allowed = Some(self.written(end, win));
            let within = Turns(win.0.0 + 1);
            let safe = match best.outlook {
                _ if missed.is_some() => missed.map(|(_, line)| line.clone()),
                Outlook::Wins(_) | Outlook::Draws | Outlook::Safe(_) => Some(best.line.clone()),
                Outlook::Loses(turns) if turns > within => Some(best.line.clone()),
                _ if is_lost => None,
                _ => self
                    .ask(!us, &mut remarks.is_cut_short, |prover| prover.good_turn(start, within))
                    .flatten(),
            };
            remarks.safe = safe.map(|line| Solution::of_turn(game, start, &line));
        }
        let is_costly =
            value.is_some_and(|value| best.value().expectation() - value.expectation() >= MISTAKE);
        let is_improvable = is_costly
            && !is_hasty
            && best.line != turn.plies
            && (allowed.is_none() || remarks.safe.is_some());
        remarks.is_mistake = missed.is_some() || remarks.safe.is_some() && !is_lost || is_improvable;
        let is_better = missed.is_none() && remarks.is_mistake && !matches!(best.outlook, Outlook::Loses(_));
        let is_better = is_better && (allowed.is_none() || best.outlook != Outlook::Unknown);
        remarks.better = is_better.then(|| Candidate::of(game, start, best));
        turn.remarks = remarks;
    }

    /// Who has won after the last turn, or can force a win from there, and how.
    fn winner(&self, turns: &[PlayedTurn], result: GameResult) -> Option<(Color, Winning)> {
        let end = &turns.last()?.end.state;
        if result == GameResult::Draw {
            return None;
        }
        // The answer is only wanted if it comes easily: an open game need not have a winner.
        let (next, Runs { own, both }) = (self.game.chooser(end), self.horizons(end));
        let win = |player, within| Some((player, self.win(player, end, within, &mut false)?));
        win(next, own).or_else(|| win(!next, both))
    }

    /// Goes back from a win after the last turn, for as long as the loser is proved to have had no way out. It gives
    /// the turn at which that stops, and why.
    fn trace(&self, turns: &mut [PlayedTurn], winner: Color, mut win: Winning) -> Option<(usize, Prospect)> {
        for (place, turn) in turns.iter_mut().enumerate().rev() {
            let longer = Turns(win.0.0.saturating_add(1)).min(Turns::MOST);
            if turn.player() == Player::of(winner) {
                win = (longer, turn.plies.clone());
                continue;
            }
            let allowed = turn.remarks.allowed.get_or_insert_with(|| self.written(&turn.end.state, &win));
            let loses_in = Turns(allowed.turns.0 + 1);
            turn.remarks.score = Some((-Value::win(loses_in)).pawns());
            match self.prospect(turn, loses_in) {
                Prospect::Lost(turns) => win = (turns, Vec::new()),
                prospect => return Some((place, prospect)),
            }
        }
        None
    }

    /// What the player had, where the turn that he played loses in `turns`. A way out goes into the remarks.
    fn prospect(&self, turn: &mut PlayedTurn, turns: Turns) -> Prospect {
        let (game, start) = (self.game, &turn.start.state);
        let (us, both, remarks) = (game.chooser(start), self.horizons(start).both, &turn.remarks);
        let seems_to_hold = |better: &Candidate| !Value::is_loss(better.score) && !remarks.is_cut_short;
        if remarks.missed.is_some() || turns <= both && remarks.better.as_ref().is_some_and(seems_to_hold) {
            return Prospect::WayOut;
        }
        if turns <= both && remarks.safe.is_none() && !remarks.is_cut_short {
            return Prospect::Lost(turns);
        }
        let Opinion { offered, is_lost, is_hasty } =
            self.opinion(turn, game.turns_in_range(start, turns.max(both)), WAY_OUT);
        let (remarks, mut longest) = (&mut turn.remarks, turns);
        if let Some(mut best) = offered.into_iter().find(|it| it.line != turn.plies) {
            let is_proved = !matches!(best.outlook, Outlook::Loses(_) | Outlook::Unknown);
            // A turn that is only judged to hold is a way out if the engine had its time, and the reply has no win.
            let loses = |prover: &Prover| prover.wins(&best.end.state, both.less_one());
            let seems_to_hold =
                best.outlook == Outlook::Unknown && !is_hasty && best.value().loses_in().is_none();
            if seems_to_hold && self.ask(!us, &mut false, loses) == Some(false) {
                best.outlook = Outlook::Safe(both);
            }
            match best.outlook {
                Outlook::Loses(other) => longest = longest.max(other),
                Outlook::Unknown => {}
                _ => {
                    let better = Candidate::of(game, start, &best);
                    remarks.safe = is_proved.then(|| better.line.clone()).or(remarks.safe.take());
                    (remarks.better, remarks.is_mistake) = (Some(better), true);
                    return Prospect::WayOut;
                }
            }
        }
        let defence = |prover: &Prover| if is_lost { Ok(None) } else { prover.good_turn(start, longest) };
        let Some(defence) = self.ask(!us, &mut remarks.is_cut_short, defence) else {
            return Prospect::Unknown;
        };
        (remarks.better, remarks.is_mistake) = (None, defence.is_some());
        remarks.safe = defence.as_ref().map(|line| Solution::of_turn(game, start, line));
        if defence.is_some() { Prospect::WayOut } else { Prospect::Lost(longest) }
    }
}
