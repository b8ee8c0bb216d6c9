//! A problem's play against resistance, where it is more than a plain `#n`, `=n`, `s#n` or `s=n`.
//!
//! The colours always take turns. One that has no ply in a series, or in the introduction, plays [`Ply::SKIP`].

use super::choice::Choice;
use super::compound::{introduce, may_wait};
use super::game::Turning;
use super::{Game, Goal, Laws, Outcome, Reflex, State, Turn, Turns};
use crate::board::{Color, Passing, Ply};

/// What the stipulation adds to orthodox play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The side that is to solve it. The two sides' rights differ.
    pub player: Color,
    /// The other side is to reach the goal.
    pub self_play: bool,
    pub reflex: Reflex,
    /// The other side moves only to parry a check, or to end a self play.
    pub has_parries: bool,
    /// The last turn of the introduction, or 0. The player chooses its plies.
    pub introduction: Turn,
    /// The only turn in which the goal counts, if there is one.
    pub exact: Option<Turn>,
}

/// How a problem for mate ends, in the states from which only its last moves are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastMoves {
    /// As a direct mate, but that a mate before the last move may not count.
    Direct,
    /// The same, and the defender moves only to parry.
    ParrySeries,
    /// With one move, as a selfmate.
    Selfmate,
    /// With one move after which the other side can mate. If the player is bound too, he must have no mate himself.
    Reflex { is_bound: bool },
}

impl Terms {
    #[inline]
    fn striker(&self) -> Color {
        self.player ^ self.self_play
    }

    #[inline]
    fn is_introduction(&self, state: &State) -> bool {
        state.turn <= self.introduction
    }

    /// The state's turn, counting a ply that was [left out](State::passed) to find a threat or the set play.
    #[inline]
    fn turn(&self, state: &State) -> Turn {
        let is_players = (state.turn.0 + self.introduction.0) % 2 == 1;
        Turn(state.turn.0 + u16::from(is_players != (state.mover == self.player)))
    }

    /// Whether the game would end if the mover reached the goal now.
    #[inline]
    fn goal_counts(&self, state: &State) -> bool {
        !state.is_decided
            && !self.is_introduction(state)
            && match state.mover == self.striker() {
                true => self.exact.is_none_or(|turn| self.turn(state) == turn),
                false => self.reflex == Reflex::Full,
            }
    }

    #[inline]
    pub(super) fn chooser(&self, state: &State) -> Color {
        if self.is_introduction(state) { self.player } else { state.mover }
    }

    pub(super) fn choice(&self, game: &Game, state: &State) -> Choice {
        let (position, us) = (&state.position, state.mover);
        if state.is_decided {
            Choice::Over
        } else if self.is_introduction(state) {
            match state.turn == self.introduction {
                true => Choice::Any,
                false if us == self.player => Choice::Skip,
                false => Choice::Quiet { may_skip: may_wait(position) },
            }
        } else if self.reflex != Reflex::No && self.finishing_ply(game, state).is_some() {
            Choice::Reaching(game.goal)
        } else if self.has_parries && us != self.player && !position.in_check(us) {
            let must_end = self.reflex == Reflex::No && self.must_finish(game, state);
            if must_end { Choice::Any } else { Choice::Skip }
        } else {
            Choice::Any
        }
    }

    #[inline]
    pub(super) fn after(&self, goal: Goal, state: &State, ply: Ply) -> State {
        let (before, us, is_real) = (&state.position, state.mover, ply != Ply::SKIP);
        let position = match self.is_introduction(state) {
            true => introduce(before, us, ply, state.turn == self.introduction),
            false if is_real => before.play(us, ply, Passing::LastPly),
            false => before.skip(),
        };
        // Turns are counted only for as long as they matter, so that a position is otherwise the same at any depth.
        let turn = match self.exact {
            Some(_) => self.turn(state).0 + 1,
            None => state.turn.0.min(self.introduction.0 + u16::from(self.has_stretches())) + 1,
        };
        // In an `exact-` self play, a goal that comes too soon does not count, but it ends the play all the same. In
        // direct and reflex play Popeye goes on after it, and so do we.
        let is_self_play = self.self_play && self.reflex == Reflex::No;
        let may_end =
            self.goal_counts(state) || is_self_play && us != self.player && !self.is_introduction(state);
        let is_decided = is_real && may_end && goal.is_reached(before, us, ply, &position);
        State { is_decided, ..State::new(position, !us, Turn(turn)) }
    }

    /// How a game in which there is no ply has ended.
    #[inline]
    pub(super) fn outcome(&self, state: &State) -> Outcome {
        let is_early = state.mover != self.striker() && self.exact.is_some_and(|turn| state.turn <= turn);
        if state.is_decided && !is_early {
            Outcome::Win(!state.mover ^ self.self_play)
        } else {
            Outcome::Draw
        }
    }

    #[inline]
    pub(super) fn finishing_ply(&self, game: &Game, state: &State) -> Option<Ply> {
        self.goal_counts(state).then(|| game.schedule(state).find_last_ply(&state.position, |_| true))?
    }

    #[inline]
    pub(super) fn must_finish(&self, game: &Game, state: &State) -> bool {
        match self.reflex {
            Reflex::No => self.goal_counts(state) && game.schedule(state).goal_is_forced(&state.position),
            Reflex::Semi | Reflex::Full => self.finishing_ply(game, state).is_some(),
        }
    }

    /// If the goal counts in one turn only: how many turns it takes to include that, if so many do, and otherwise none.
    #[inline]
    pub(super) fn exact_chance(&self, state: &State, turns: Turns) -> Option<Turns> {
        let needed = (self.exact?.0 + 1).saturating_sub(self.turn(state).0);
        Some(Turns(if needed <= turns.0.into() && !state.is_decided { needed as u8 } else { 0 }))
    }

    fn has_stretches(&self) -> bool {
        self.has_parries || self.introduction.0 > 0
    }
}

impl Game {
    pub(super) fn stipulated(goal: Goal, terms: Terms) -> Game {
        let is_plain = matches!(goal, Goal::Mate | Goal::Stalemate)
            && terms.reflex == Reflex::No
            && terms.exact.is_none()
            && !terms.has_stretches();
        if is_plain {
            return Game::duel(goal, terms.self_play);
        }
        Game {
            laws: Laws::ORTHODOX,
            goal,
            turning: Turning::Stipulated(terms),
            words: "".into(),
            ends_with_run: false,
        }
    }

    #[inline]
    pub(super) fn terms(&self) -> Option<&Terms> {
        if let Turning::Stipulated(terms) = &self.turning { Some(terms) } else { None }
    }

    /// Whether it is a problem's play, and no plain direct problem or selfmate.
    #[inline]
    pub fn has_terms(&self) -> bool {
        self.terms().is_some()
    }

    /// Whether the side that is to reach the goal must do so as soon as it can.
    pub fn is_reflex(&self) -> bool {
        self.terms().is_some_and(|terms| terms.reflex != Reflex::No)
    }

    /// How the problem ends, if it has terms, its goal is mate, and the player is to move a man of his own.
    #[inline]
    pub fn last_moves(&self, state: &State) -> Option<LastMoves> {
        let is_due = |terms: &&Terms| {
            state.mover == terms.player && !state.is_decided && !terms.is_introduction(state)
        };
        Some(match *self.terms().filter(is_due).filter(|_| self.goal == Goal::Mate)? {
            Terms { self_play: false, has_parries: false, .. } => LastMoves::Direct,
            Terms { self_play: false, .. } => LastMoves::ParrySeries,
            Terms { reflex: Reflex::No, .. } => LastMoves::Selfmate,
            Terms { reflex, .. } => LastMoves::Reflex { is_bound: reflex == Reflex::Full },
        })
    }

    /// Whether the player chooses several plies in a row: those of an introduction or a parry series. A solution
    /// is then his whole first *stretch*, up to where his opponent has a choice.
    pub fn has_stretches(&self) -> bool {
        self.terms().is_some_and(Terms::has_stretches)
    }

    /// Whether the player's stretch goes on in this state, which is not its first.
    pub fn stretch_goes_on(&self, state: &State) -> bool {
        let Some(terms) = self.terms().filter(|_| !state.is_decided) else { return false };
        terms.chooser(state) == terms.player
            || terms.has_parries
                && matches!(self.plies(state)[..], [only] if !self.after(state, only).is_decided)
    }

    /// Whether a problem with stretches is in its introduction, or at its first ply.
    pub fn is_opening(&self, state: &State) -> bool {
        self.terms().is_some_and(|terms| state.turn <= terms.introduction.max(Turn::FIRST))
    }

    /// The turns of a problem's introduction.
    pub fn introduction(&self) -> usize {
        self.terms().map_or(0, |terms| terms.introduction.get())
    }

    /// The plies by which the reflex duty makes the player reach the goal himself now, and so lose.
    pub fn forced_losses(&self, state: &State) -> Vec<Ply> {
        let is_bound =
            |terms: &Terms| state.mover != terms.striker() && terms.finishing_ply(self, state).is_some();
        if self.terms().is_some_and(is_bound) { self.plies(state) } else { Vec::new() }
    }
}
