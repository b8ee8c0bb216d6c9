//! What can be proved of each first turn of a game.

use std::fmt;
use std::io::{self, Read, Write};
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::Serialize;
use web_time::Instant;

use crate::board::{ByColor, Color, Ply};
use crate::formats::saved::study::{LineBounds, StudyFile};
use crate::game::Player;
use crate::problem::uci::write_line;
use crate::problem::{InputError, Problem, write_fen};
use crate::rules::{Contest, Game, State, Turns};
use crate::search::{Ending, Prover, SEARCH_VERSION, Wins};
use crate::solve::{Solution, Solver};

/// The most lines in a study.
const LARGEST: usize = 100_000;

/// The least time between two saves of a study that is being deepened.
const SAVING: Duration = Duration::from_secs(1);

/// A checkpoint says who wins the game, in no search's keys, so it outlives a change of them. It is dropped if its
/// search is later than ours, or earlier than this one. Raise this when a search proves to have given a wrong verdict.
const SOUND_SINCE: u64 = 1;

/// The first turns from a position, perhaps with their replies, and what is proved of each so far.
#[derive(Clone, Debug)]
pub struct OpeningStudy {
    problem: Problem,
    /// Each first turn comes just before its replies.
    lines: Vec<BookLine>,
}

#[derive(Clone, Debug)]
struct BookLine {
    turns: Vec<Vec<Ply>>,
    end: State,
    standing: LineBounds,
}

/// One line of an [`OpeningStudy`]. Its turns count from the study's position, so they include the line's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opening {
    /// The first turn, and perhaps a reply.
    pub turns: Vec<Solution>,
    /// Who chose the last of them.
    pub player: Player,
    /// Who has a forced win after it, and within how many turns at the least.
    pub winner: Option<(Player, Turns)>,
    /// White has no forced win within this many turns.
    pub no_white_win: Turns,
    /// Black has no forced win within this many turns.
    pub no_black_win: Turns,
}

/// What is proved of an opening, for the player who chose its last turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OpeningVerdict {
    /// He can force a win.
    Win,
    /// His opponent can.
    Loss,
    /// Neither is proved.
    Open,
}

/// In lower case.
impl fmt::Display for OpeningVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Opening {
    /// Whether it is proved to win or to lose.
    pub fn verdict(&self) -> OpeningVerdict {
        match self.winner {
            Some((winner, _)) if winner == self.player => OpeningVerdict::Win,
            Some(_) => OpeningVerdict::Loss,
            None => OpeningVerdict::Open,
        }
    }
}

impl OpeningStudy {
    /// The study of the turn that is due in a problem from a game, with nothing proved yet.
    pub fn new(problem: &Problem, replies: bool) -> Result<OpeningStudy, InputError> {
        let game = problem.game()?;
        let line = |turns: Vec<Vec<Ply>>, end| {
            // The line itself is no win before its last turn.
            let safe_for = ByColor::new_with(|_| Turns(turns.len() as u8 - 1));
            BookLine { turns, end, standing: LineBounds { safe_for, winner: None } }
        };
        let lines = game.ends(&problem.start).flat_map(|(first, end)| {
            let replies = replies.then(|| game.ends(&end)).into_iter().flatten();
            let opening = line(vec![first.clone()], end);
            [opening]
                .into_iter()
                .chain(replies.map(move |(reply, end)| line(vec![first.clone(), reply], end)))
        });
        let lines: Vec<_> = lines.take(LARGEST + 1).collect();
        if lines.len() > LARGEST {
            return Err(InputError::new(format!("there are over {LARGEST} lines, which is the limit")));
        }
        Ok(OpeningStudy { problem: problem.clone(), lines })
    }

    /// The study with what a checkpoint has proved. If that has replies, so has this.
    pub fn resume(self, checkpoint: impl Read) -> Result<OpeningStudy, InputError> {
        let StudyFile { search_version, rules, start, lines } = StudyFile::read(checkpoint)?;
        if !rules.parse().is_ok_and(|game| self.game().is_same(&game)) || start != self.start() {
            return Err(InputError::new(format!("it is for another study: `{rules}` from {start}")));
        }
        let mut study =
            if lines.len() > self.lines.len() { OpeningStudy::new(&self.problem, true)? } else { self };
        let is_trusted = (SOUND_SINCE..=SEARCH_VERSION.into()).contains(&search_version);
        let mut known: FxHashMap<_, _> = lines.into_iter().filter(|_| is_trusted).collect();
        for line in &mut study.lines {
            line.standing = known.remove(&line.uci()).unwrap_or(line.standing);
            if line.standing.safe_for.iter().any(|turns| turns.get() + 1 < line.turns.len()) {
                return Err(InputError::new(format!(
                    "it is damaged: the depths of `{}` are impossible",
                    line.uci()
                )));
            }
        }
        match known.keys().min() {
            Some(line) => Err(InputError::new(format!("it is damaged: `{line}` is no line of this study"))),
            None => Ok(study),
        }
    }

    /// Writes the checkpoint that [`OpeningStudy::resume`] reads.
    pub fn write_checkpoint(&self, out: &mut impl Write) -> io::Result<()> {
        let lines = self.lines.iter().map(|line| (line.uci(), line.standing)).collect();
        StudyFile {
            search_version: SEARCH_VERSION.into(),
            rules: self.game().to_string(),
            start: self.start(),
            lines,
        }
        .write(out)
    }

    fn game(&self) -> &Game {
        self.problem.game().expect("a study is made only from a game")
    }

    /// The position, with what a FEN leaves out.
    fn start(&self) -> String {
        format!("{}, {}", write_fen(&self.problem.start), self.problem.start.remainder())
    }

    /// Each first turn, followed by its replies.
    pub fn openings(&self) -> impl Iterator<Item = Opening> {
        self.lines.iter().map(|BookLine { turns, standing: LineBounds { safe_for, winner }, .. }| {
            let (mut state, mut player) = (self.problem.start, Player::White);
            let mut write = |turn: &Vec<Ply>| {
                let written = Solution::of_turn(self.game(), &state, turn);
                (player, state) =
                    (Player::of(self.game().chooser(&state)), self.game().after_line(&state, turn));
                written
            };
            let turns = turns.iter().map(&mut write).collect();
            let winner = winner.map(|winner| (Player::of(winner), Turns(safe_for[winner].0 + 1)));
            Opening { turns, player, winner, no_white_win: safe_for.white, no_black_win: safe_for.black }
        })
    }

    /// Searches every open line one turn deeper at a time, up to the `within` of the problem. If the problem names a
    /// `player`, only his wins are sought. The solver's time limit is for the whole. `save` is called about once a
    /// second, and at the end.
    pub fn deepen(
        &mut self,
        solver: &Solver,
        mut save: impl FnMut(&OpeningStudy) -> io::Result<()> + Send,
    ) -> io::Result<Ending> {
        let within = self.problem.within().unwrap_or(Turns(1));
        let (game, named, mut saved) = (self.game().clone(), self.problem.named_player(), Instant::now());
        let ending = solver.with_control(solver.options.time_limit, |control| {
            let rounds = (1..=within.0).map(Turns).flat_map(|turns| Color::ALL.map(|player| (turns, player)));
            for (turns, player) in rounds.filter(|&(_, player)| named.is_none_or(|named| named == player)) {
                let is_due = |BookLine { standing, .. }: &BookLine| {
                    standing.winner.is_none() && standing.safe_for[player] < turns
                };
                let mut due =
                    Vec::from_iter((0..self.lines.len()).filter(|&index| is_due(&self.lines[index])));
                // Replies come first, since they settle their first turn.
                due.sort_by_key(|&index| std::cmp::Reverse(self.lines[index].turns.len()));
                control
                    .progress
                    .begin_stage(format!("{} within {turns} turns", Player::of(player)), due.len());
                let prover = Prover::new(&game, player, control);
                for index in due {
                    let line = &mut self.lines[index];
                    match prover.wins(&line.end, line.left(turns)) {
                        Ok(true) => line.standing.winner = Some(player),
                        Ok(false) => line.standing.safe_for[player] = turns,
                        Err(stop) => return Ok(stop.ending()),
                    }
                    control.progress.finish_step();
                    if saved.elapsed() >= SAVING {
                        save(self)?;
                        saved = Instant::now();
                    }
                }
            }
            io::Result::Ok(Ending::Complete)
        })?;
        save(self).map(|()| ending)
    }

    /// Writes a proof of each win that has been found, and says whether all were finished. The solver's time limit is
    /// for each proof.
    pub fn write_proofs(&self, solver: &Solver, out: &mut (impl Write + Send)) -> io::Result<Ending> {
        let mut ending = Ending::Complete;
        for line in &self.lines {
            let LineBounds { safe_for, winner: Some(player) } = line.standing else { continue };
            let within = line.left(Turns(safe_for[player].0 + 1));
            // A line that ends the game is its own proof.
            if within.0 > 0 {
                let contest = Contest { game: self.game().clone(), start: line.end, player, within };
                let problem = self.problem.after_line(&line.turns.concat(), contest.clone());
                ending = Some(solver.prove(&problem, &contest, &[], Wins::Quickest, out)?)
                    .filter(|&end| end != Ending::Complete)
                    .unwrap_or(ending);
            }
        }
        Ok(ending)
    }
}

impl BookLine {
    fn uci(&self) -> String {
        write_line(&self.turns.concat())
    }

    /// How many of `turns`, counted from the study's position, are left after the line.
    fn left(&self, turns: Turns) -> Turns {
        Turns(turns.0 - self.turns.len() as u8)
    }
}
