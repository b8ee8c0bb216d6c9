//! The answers to problems in which the opponent resists.

use serde::Serialize;

use super::{Coverage, FirstMove, Options, Solution};
use crate::board::{Plies, Ply};
use crate::formats::intention;
use crate::game::Player;
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};
use crate::search::{
    Branch, Care, Control, Ending, Extent, Findings, Part, Prover, Stop, Worth, WrittenMove,
};

/// A turn in the play of a forced win, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variation {
    /// The part that it plays.
    pub part: Part,
    /// Who chooses it.
    pub player: Player,
    /// Its plies.
    #[serde(flatten)]
    pub line: Solution,
    /// The turns that the win needs after it. A try and its refutation have none.
    pub turns: Option<Turns>,
    /// For a defence in a game, how many with different final positions have this same answer. Otherwise 1.
    pub alike: u64,
    /// After a problem's move: its threats, the defences that stop one, and a try's refutation. After a
    /// game's turn: the main defences. After a defence: its answers.
    pub next: Vec<Variation>,
    /// What follows it is only the main lines of a long problem. There are no threats and few defences, and of the answers
    /// to a defence only the first is followed. Unless the search was complete, there may be quicker answers and more duals.
    #[serde(rename = "abridged")]
    pub is_abridged: bool,
}

#[derive(Debug)]
pub struct Forced {
    pub depth: Option<Turns>,
    pub safe_for: Turns,
    /// Every winning first turn that was found, and those of them that are listed.
    pub firsts: Vec<Vec<Ply>>,
    pub solutions: Vec<Solution>,
    pub play: Vec<Variation>,
    pub first_moves: Vec<FirstMove>,
    pub coverage: Option<Coverage>,
    /// The attacker's moves in the composer's solution, with what was proved of each.
    pub written: Vec<WrittenMove>,
}

impl Forced {
    fn new(depth: Option<Turns>, safe_for: Turns, firsts: Vec<Vec<Ply>>) -> Forced {
        Forced {
            depth,
            safe_for,
            firsts,
            solutions: Vec::new(),
            play: Vec::new(),
            first_moves: Vec::new(),
            coverage: None,
            written: Vec::new(),
        }
    }

    /// Whether it is proved that there is no quicker win.
    pub fn is_quickest(&self) -> bool {
        self.depth.is_none_or(|depth| depth.0 <= self.safe_for.0 + 1)
    }
}

/// The play is followed after so many keys at most.
pub const PLAYED_KEYS: usize = 10;

/// A review of a long problem shows the main lines of so many.
const REVIEWED_KEYS: usize = 3;

/// From five moves on, the main lines of the play are followed to their end.
const LONG: Turns = Turns(9);

/// The least nodes that are spent on quicker answers and duals, where those are not all sought.
const LEAST_CARE: u64 = 1 << 19;

/// With `shows_run`, the solution is the player's whole run and not only its first turn.
pub fn win(
    contest: &Contest,
    shows_run: bool,
    options: &Options,
    control: &Control,
) -> (Findings, Option<Forced>) {
    let Contest { game, start, player, within } = contest;
    let prover = Prover::new(game, *player, control);
    let quickest = prover.least(start, *within);
    let (safe_for, ending) = (quickest.safe_for, Ending::of(&quickest.win));
    let found = quickest.win.unwrap_or_default();
    let _ = found.as_ref().map(|(_, line)| control.announce(line));
    let play = match &found {
        Some((turns, line)) if options.variations > 0 => {
            prover.game_play(start, *turns, line.clone(), options.variations)
        }
        _ => Ok(Vec::new()),
    };
    let (depth, firsts) =
        (found.as_ref().map(|(turns, _)| *turns), Vec::from_iter(found.map(|(_, line)| line)));
    let (findings, mut forced) = PlayWriter { contest, is_composed: false }.finish(
        Forced::new(depth, safe_for, firsts),
        ending,
        play,
        options,
    );
    if let Some(turns) = depth.filter(|_| shows_run && !game.has_series())
        && let Some(solution) = forced.solutions.first_mut()
        && let Ok(run) = prover.winning_run(start, turns)
    {
        *solution = Solution::of_turn(game, start, &run);
    }
    (findings, Some(forced))
}

pub fn keys(
    problem: &Problem,
    contest: &Contest,
    options: &Options,
    control: &Control,
) -> (Findings, Option<Forced>) {
    let Contest { game, start, player, within } = contest;
    let most_played =
        if options.variations > 0 { PLAYED_KEYS } else { usize::from(options.review) * REVIEWED_KEYS };
    let played_keys = most_played.min(options.wanted().try_into().unwrap_or(usize::MAX));
    let prover =
        Prover::new(game, *player, control).restricted(problem.restrictions).with_main_lines(played_keys);
    let open = |(before, ply, left)| WrittenMove { before, ply, left, worth: Worth::Open };
    let written = Vec::from_iter(intention::written_moves(problem, contest).into_iter().map(open));
    let mut tested = prover.keys(start, *within, options.extent, &written);
    let (keys, mut ending) = (tested.found(), tested.ending);
    let firsts = keys.iter().map(|&(key, _)| vec![key]).collect();
    let mut forced = Forced::new(keys.first().map(|&(_, turns)| turns), tested.safe_for(*within), firsts);
    forced.written = std::mem::take(&mut tested.written);

    let is_done = matches!(ending, Ending::Complete | Ending::FoundOne);
    let played = || keys.iter().copied().take(played_keys);
    let main_lines = |care| played().map(move |(key, turns)| (key, turns, care));
    let draw = |(key, turns, care)| prover.main_lines(start, key, turns, care);
    let whole_play = |(key, turns)| {
        let mut play = prover.key_play(start, key, turns, options.variations)?;
        if turns >= LONG { prover.finish_play(start, &mut play).map(|()| play) } else { Ok(play) }
    };
    let play = if !is_done {
        let drawn = |(key, _)| tested.main_lines.iter().find(|lines| lines.line == [key]).cloned();
        Ok(played().map_while(drawn).collect())
    } else if !forced.is_quickest() {
        // To prove each answer the quickest would cost far more than it did to find the key.
        main_lines(Care::Nodes(LEAST_CARE.max(control.progress.nodes() / 4))).map(draw).collect()
    } else if options.variations == 0 {
        Ok(main_lines(Care::Full).take_while(|it| it.1 >= LONG).map_while(|it| draw(it).ok()).collect())
    } else {
        played().map(whole_play).collect::<Result<Vec<_>, _>>().and_then(|mut play| {
            if options.extent == Extent::All && problem.restrictions.is_none() {
                play.extend(prover.tries(start, *within, 1)?);
            }
            Ok(play)
        })
    };
    let is_cut = !is_done && ending != Ending::Stopped;
    if problem.restrictions.is_some() {
        forced.safe_for = Turns(0);
        ending = if ending == Ending::Complete { Ending::Restricted } else { ending };
    } else if is_cut && options.extent != Extent::First {
        forced.first_moves = tested.trials.iter().map(|trial| FirstMove::new(contest, trial)).collect();
        forced.coverage = Coverage::new(contest, &tested.trials);
    }
    let (findings, forced) = PlayWriter { contest, is_composed: true }.finish(forced, ending, play, options);
    (findings, Some(forced))
}

pub struct PlayWriter<'a> {
    pub contest: &'a Contest,
    pub is_composed: bool,
}

impl PlayWriter<'_> {
    fn finish(
        &self,
        mut forced: Forced,
        ending: Ending,
        play: Result<Vec<Branch>, Stop>,
        options: &Options,
    ) -> (Findings, Forced) {
        let start = &self.contest.start;
        let counts =
            forced.firsts.first().map(|line| (Plies(line.len() as u16), (forced.firsts.len() as u64).into()));
        let findings = Findings {
            ending,
            counts: Vec::from_iter(counts),
            graphs: Vec::new(),
            shortfall: play.as_ref().err().map(|stop| stop.ending()),
        };
        let listed = forced.firsts.iter().take(options.wanted().try_into().unwrap_or(usize::MAX));
        forced.solutions = listed.map(|line| self.line(start, line, 0)).collect();
        forced.play = self.variations(start, play.unwrap_or_default(), 0);
        (findings, forced)
    }

    fn line(&self, state: &State, line: &[Ply], turn: usize) -> Solution {
        let game = &self.contest.game;
        if self.is_composed {
            Solution::of_play(game, state, line, turn)
        } else {
            Solution::of_turn(game, state, line)
        }
    }

    /// `turn` counts the plies before these.
    pub fn variations(&self, state: &State, branches: Vec<Branch>, turn: usize) -> Vec<Variation> {
        let game = &self.contest.game;
        let write = |Branch { part, line, turns, defences, next, is_abridged }| {
            let (state, turn) =
                if part == Part::Threat { (state.passed(), turn + 1) } else { (*state, turn) };
            let next = self.variations(&game.after_line(&state, &line), next, turn + line.len());
            let (player, line) = (Player::of(game.chooser(&state)), self.line(&state, &line, turn));
            Variation { part, player, line, turns, alike: defences, next, is_abridged }
        };
        branches.into_iter().map(write).collect()
    }
}
