//! The referee: who chooses the next ply, which plies are legal, and when the game is over.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::choice::Choice;
use super::fibonacci::Fibonacci;
use super::terms::Terms;
use super::{Goal, Laws, MAX_PLIES, Order, Schedule, State, Turn, Turns, player_name};
use crate::board::{Bitboard, Checks, Color, Plies, Ply, PlyKind, Role, Square};

/// How the plies make up turns, and who chooses them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Turning {
    /// Series `n` has `n` plies of its player's men.
    Progressive,
    /// Series `n` has `n` plies, and the colours alternate.
    Poc,
    /// A turn is one ply, and not always of the chooser's colour.
    Fibonacci(Fibonacci),
    /// A problem's orthodox play. In self play the side that suffers the goal has won.
    Duel { self_play: bool },
    /// The same with another goal, or with further rights and duties.
    Stipulated(Terms),
}

/// The whole rules of a game.
#[derive(Clone, Debug)]
pub struct Game {
    pub laws: Laws,
    pub goal: Goal,
    pub(super) turning: Turning,
    pub(super) words: Arc<str>,
    pub(super) ends_with_run: bool,
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Color),
    Draw,
}

/// A problem of orthodox play to a mate, with no other duty or right on either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MateProblem {
    Direct,
    Selfmate,
}

/// The last move number of a game whose turns are single plies.
const LAST_MOVE: u16 = 10_000;

impl Game {
    pub(super) fn duel(goal: Goal, self_play: bool) -> Game {
        Game {
            laws: Laws::ORTHODOX,
            goal,
            turning: Turning::Duel { self_play },
            words: "".into(),
            ends_with_run: false,
        }
    }

    /// Whether it is a plain direct mate or a plain selfmate. Some cuts are sound only for those.
    pub fn mate_problem(&self) -> Option<MateProblem> {
        match (&self.turning, self.goal, self.laws) {
            (Turning::Duel { self_play: false }, Goal::Mate, Laws::ORTHODOX) => Some(MateProblem::Direct),
            (Turning::Duel { self_play: true }, Goal::Mate, Laws::ORTHODOX) => Some(MateProblem::Selfmate),
            _ => None,
        }
    }

    /// Whether the two have the same rules, whatever their words.
    pub fn is_same(&self, other: &Game) -> bool {
        (self.laws, self.goal, &self.turning) == (other.laws, other.goal, &other.turning)
    }

    /// The state with its en passant rights dropped if no legal ply uses one.
    pub fn without_idle_rights(&self, state: &State) -> State {
        let is_idle = state.position.passed(!state.mover).any()
            && self.find_ply(state, |ply| ply.kind == PlyKind::EnPassant).is_none();
        if is_idle { State { position: state.position.skip(), ..*state } } else { *state }
    }

    /// Whether turn `n` is a series of `n` plies. If not, each turn is one ply.
    #[inline]
    pub fn has_series(&self) -> bool {
        matches!(self.turning, Turning::Progressive | Turning::Poc)
    }

    /// Whether a player may have to move the other's men.
    pub fn mixes_colors(&self) -> bool {
        matches!(self.turning, Turning::Poc | Turning::Fibonacci(_))
    }

    /// How many of a turn's plies its chooser makes with his own men.
    #[inline]
    pub fn own_plies(&self, plies: usize) -> usize {
        if self.mixes_colors() { plies.div_ceil(2) } else { plies }
    }

    /// The last turn that can be played or searched.
    pub fn last_turn(&self) -> Turn {
        if self.has_series() { Turn(MAX_PLIES.0) } else { Turn::of_move(LAST_MOVE, Color::Black) }
    }

    /// Who is due to choose a turn of a game from the initial array, and the colour of each of its plies.
    pub fn choosers(&self, turn: Turn) -> (Color, Vec<Color>) {
        let starter = self.usual_starter(turn);
        let series = 0..turn.0;
        match &self.turning {
            Turning::Progressive => (starter, series.map(|_| starter).collect()),
            Turning::Poc => {
                (Color::from_white(turn.0 % 2 == 1), series.map(|ply| starter ^ (ply % 2 == 1)).collect())
            }
            Turning::Fibonacci(variant) => (variant.due(turn.move_number(), starter), vec![starter]),
            Turning::Duel { .. } | Turning::Stipulated(_) => (starter, vec![starter]),
        }
    }

    /// The colour that starts this turn in a game from the initial array.
    pub fn usual_starter(&self, turn: Turn) -> Color {
        Color::from_white(if self.turning == Turning::Poc { turn.0 % 4 < 2 } else { turn.0 % 2 == 1 })
    }

    /// Why a colour cannot open this turn, if it cannot.
    pub fn check_starter(&self, starter: Color, turn: Turn) -> Result<(), String> {
        let due = self.usual_starter(turn);
        if self.turning == Turning::Poc && starter != due {
            return Err(format!(
                "P.O.C. series {turn} begins with a {due} man, but the position has {} to move",
                player_name(starter)
            ));
        }
        Ok(())
    }

    /// What players call a turn.
    pub fn turn_name(&self, turn: Turn) -> String {
        if self.has_series() { format!("series {turn}") } else { format!("move {}", turn.move_number()) }
    }

    /// The last field of a FEN. Where a series has one colour, it is the series' number.
    pub fn move_number(&self, state: &State) -> usize {
        match self.turning {
            Turning::Progressive => state.turn.get(),
            Turning::Poc => (state.turn.plies_before() + state.played.get()) / 2 + 1,
            _ => state.turn.move_number().into(),
        }
    }

    /// The reverse of [`Game::move_number`] in a game that has series: the series, and how many of its plies are played.
    pub fn turn_of_move_number(&self, number: usize, mover: Color) -> Option<(Turn, Plies)> {
        if self.turning != Turning::Poc {
            return Some((number.try_into().ok()?, Plies(0)));
        }
        let plies = number.checked_sub(1)?.checked_mul(2)? + usize::from(mover.is_black());
        let turn = (1..=MAX_PLIES.0).map(Turn).find(|turn| plies < turn.plies_before() + turn.get())?;
        Some((turn, Plies((plies - turn.plies_before()) as u16)))
    }

    /// The player who chooses the next ply. He is the same throughout a turn.
    #[inline]
    pub fn chooser(&self, state: &State) -> Color {
        self.terms().map_or_else(|| self.choice(state).0, |terms| terms.chooser(state))
    }

    #[inline(always)]
    pub(super) fn choice(&self, state: &State) -> (Color, Choice) {
        match &self.turning {
            Turning::Progressive | Turning::Duel { .. } => (state.mover, Choice::Any),
            Turning::Poc => (Color::from_white(state.turn.0 % 2 == 1), Choice::Any),
            Turning::Fibonacci(variant) => variant.choice(state),
            Turning::Stipulated(terms) => (terms.chooser(state), terms.choice(self, state)),
        }
    }

    /// The player whose wins are asked about, unless the question names one.
    pub fn usual_player(&self, state: &State) -> Color {
        if self.has_series() { self.chooser(state) } else { state.mover }
    }

    /// The most plies that the turn can still have.
    #[inline]
    pub fn plies_left(&self, state: &State) -> Plies {
        Plies(if self.has_series() { state.turn.0 - state.played.0 } else { 1 })
    }

    /// The most plies that so many turns can have, counting the one in progress.
    pub fn plies_within(&self, state: &State, turns: Turns) -> usize {
        let later = |turn| if self.has_series() { state.turn.get() + turn } else { 1 };
        (1..turns.get()).map(later).sum::<usize>() + self.plies_left(state).get()
    }

    /// The legal plies, in a fixed order. The list is empty exactly when the game is over.
    pub fn plies(&self, state: &State) -> Vec<Ply> {
        let mut plies = Vec::with_capacity(64);
        self.each_ply(state, |ply| plies.push(ply));
        plies
    }

    #[inline]
    pub fn each_ply(&self, state: &State, mut each: impl FnMut(Ply)) {
        self.find_ply(state, |ply| {
            each(ply);
            false
        });
    }

    /// The first legal ply that passes `test`.
    #[inline]
    pub fn find_ply(&self, state: &State, mut test: impl FnMut(Ply) -> bool) -> Option<Ply> {
        let stop = |ply| if test(ply) { ControlFlow::Break(ply) } else { ControlFlow::Continue(()) };
        self.visit(state, |_, _| Bitboard::FULL, stop).break_value()
    }

    /// Whether a ply, which may come from any other position, is legal here.
    #[inline]
    pub fn allows(&self, state: &State, ply: Ply) -> bool {
        let is_his = state.position.men().of(state.mover, ply.role).contains(ply.from);
        let wanted = |_, from| if from == ply.from { ply.to.into() } else { Bitboard::EMPTY };
        let is_it = |legal| if legal == ply { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        (is_his || ply == Ply::SKIP) && self.visit(state, wanted, is_it).is_break()
    }

    #[inline(always)]
    fn visit<B>(
        &self,
        state: &State,
        wanted: impl FnMut(Role, Square) -> Bitboard,
        mut each: impl FnMut(Ply) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (position, us, (_, choice)) = (&state.position, state.mover, self.choice(state));
        if choice.may_skip() {
            each(Ply::SKIP)?;
        }
        if matches!(choice, Choice::Skip | Choice::Over) {
            return ControlFlow::Continue(());
        }
        let is_last = self.plies_left(state).0 == 1;
        let barred = (self.laws.quiet && !is_last).then(|| Checks::new(position, us));
        self.laws.mover(position, us, is_last).visit(wanted, |ply| {
            let is_barred = barred.as_ref().is_some_and(|checks| checks.given_by(ply));
            if !is_barred && choice.permits(position, us, ply) {
                each(ply)
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// The state after a legal ply.
    #[inline(always)]
    pub fn after(&self, state: &State, ply: Ply) -> State {
        if let Some(terms) = self.terms() {
            return terms.after(self.goal, state, ply);
        }
        let us = state.mover;
        let mut position =
            if ply == Ply::SKIP { state.position.skip() } else { self.laws.play(&state.position, us, ply) };
        let next_turn = Turn(state.turn.0 + 1);
        let played = Plies(state.played.0 + 1);
        match &self.turning {
            // The turn is not counted, so that a position is the same at any depth.
            Turning::Duel { .. } | Turning::Stipulated(_) => State::new(position, !us, state.turn),
            Turning::Fibonacci(variant) => {
                let shields = variant.shields_after(state, ply, &position);
                State { shields, ..State::new(position, !us, next_turn) }
            }
            Turning::Poc if played.0 < state.turn.0 => State { position, mover: !us, played, ..*state },
            Turning::Poc => State::new(position, !us, next_turn),
            Turning::Progressive => {
                let checks = || self.laws.has_checks() && !self.laws.quiet && position.in_check(!us);
                if played.0 < state.turn.0 && !checks() {
                    return State { position, played, ..*state };
                }
                position.set_marks(Bitboard::EMPTY);
                State::new(position, !us, next_turn)
            }
        }
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self, state: &State) -> Option<Outcome> {
        if self.find_ply(state, |_| true).is_some() {
            return None;
        }
        if let Some(terms) = self.terms() {
            return Some(terms.outcome(state));
        }
        let (us, men) = (state.mover, state.position.men());
        let bare = Color::ALL.into_iter().find(|&color| men.side(color).is_empty());
        Some(match self.goal {
            Goal::Stuck => Outcome::Win(bare.unwrap_or(us)),
            Goal::Sweep => bare.map_or(Outcome::Draw, |bare| Outcome::Win(!bare)),
            goal if state.position.in_check(us) != (goal == Goal::Mate) => Outcome::Draw,
            _ => Outcome::Win(self.striker(!us)),
        })
    }

    #[inline]
    pub fn has_won(&self, state: &State, player: Color) -> bool {
        if let Some(terms) = self.terms() {
            return terms.outcome(state) == Outcome::Win(player);
        }
        (self.goal != Goal::Mate || state.position.in_check(state.mover))
            && self.outcome(state) == Some(Outcome::Win(player))
    }

    /// The goal that the last ply reached, if it is one that the position does not show, such as a capture.
    pub fn goal_reached(&self, state: &State) -> Option<Goal> {
        state.is_decided.then_some(self.goal)
    }

    /// The colour whose ply wins the game for a player.
    #[inline]
    pub fn striker(&self, player: Color) -> Color {
        player
            ^ matches!(
                self.turning,
                Turning::Duel { self_play: true } | Turning::Stipulated(Terms { self_play: true, .. })
            )
    }

    /// Shortens `turns` so that it ends with the last turn in which the player can win.
    #[inline]
    pub fn last_chance(&self, state: &State, player: Color, turns: Turns) -> Turns {
        if let Some(turns) = self.terms().and_then(|terms| terms.exact_chance(state, turns)) {
            return turns;
        }
        // In these two games a player can be forced to give his opponent the win.
        let any_turn = self.turning == Turning::Poc || self.goal == Goal::Stuck;
        let ends_with_striker = (state.mover == self.striker(player)) == (turns.0 % 2 == 1);
        if any_turn || ends_with_striker { turns } else { Turns(turns.0.saturating_sub(1)) }
    }

    /// The lines by which the chooser wins in what is left of this turn.
    #[inline]
    pub fn schedule(&self, state: &State) -> Schedule {
        let (left, one) = (self.plies_left(state), Plies(1));
        let (order, attacker, shortest, longest) = match self.turning {
            // The player mates with a man of his own, so the length has one parity.
            Turning::Poc if self.chooser(state) == state.mover => {
                (Order::Alternate, state.mover, one, Plies((left.0 - 1) | 1))
            }
            Turning::Poc => (Order::Alternate, !state.mover, Plies(2), Plies(left.0 & !1)),
            // He is stuck only if another ply is due.
            _ if self.goal == Goal::Stuck => (Order::Series, state.mover, one, left.less_one()),
            _ => (Order::Series, state.mover, if self.laws.quiet { left } else { one }, left),
        };
        Schedule { laws: self.laws, ..Schedule::orthodox(order, attacker, self.goal, shortest, longest) }
    }

    /// Where a turn is one ply: a legal one that reaches the goal.
    #[inline]
    pub fn finishing_ply(&self, state: &State) -> Option<Ply> {
        if let Some(terms) = self.terms() {
            return terms.finishing_ply(self, state);
        }
        let (position, (_, choice)) = (&state.position, self.choice(state));
        self.schedule(state).find_last_ply(position, |ply| choice.permits(position, state.mover, ply))
    }

    /// Where a turn is one ply: whether there is a legal one, and all reach the goal.
    #[inline]
    pub fn must_finish(&self, state: &State) -> bool {
        if let Some(terms) = self.terms() {
            return terms.must_finish(self, state);
        }
        let (position, (_, choice)) = (&state.position, self.choice(state));
        self.schedule(state).goal_is_forced_among(position, |ply| choice.permits(position, state.mover, ply))
    }
}
