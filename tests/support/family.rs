//! The plain solver of the wider family of stipulations. It plays each form as the manual words it, ply by ply, with
//! no table and no places for plies that are left out.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::plain::{Move, State};

pub const GOALS: [&str; 10] = ["#", "=", "==", "!=", "+", "x", "z", "00", "ep", "~"];
pub const SERIES: [&str; 4] = ["", "ser-", "pser-", "phser-"];
pub const PLAYS: [&str; 8] = ["", "s", "r", "semi-r", "h", "hs", "hr", "reci-h"];

/// A problem, by the parts of its stipulation.
#[derive(Clone, Debug)]
pub struct Form {
    pub start: State,
    pub introduction: usize,
    pub is_exact: bool,
    pub series: &'static str,
    pub play: &'static str,
    pub goal: &'static str,
    pub own_goal: &'static str,
    pub target: Square,
    pub moves: usize,
}

/// Each way on, as its plies.
type Lines = Vec<Vec<Move>>;

fn moves(state: &State, us: Color) -> Vec<(Move, State)> {
    state.moves(us, false).collect()
}

fn passed(state: &State) -> State {
    State { liable: Bitboard::EMPTY, ..state.clone() }
}

fn after(first: Move, rest: Lines) -> impl Iterator<Item = Vec<Move>> {
    rest.into_iter().map(move |rest| [vec![first], rest].concat())
}

impl Form {
    /// A seeded problem with few men, close together. Most have no solution unless the goal is an easy one.
    pub fn make(rng: &mut fastrand::Rng) -> Form {
        let pick = |rng: &mut fastrand::Rng, words: &[&'static str]| words[rng.usize(..words.len())];
        let goal = if rng.bool() { pick(rng, &GOALS[..2]) } else { pick(rng, &GOALS) };
        let (series, play) = (pick(rng, &SERIES), pick(rng, &PLAYS));
        let introduction = [0, 0, 0, 1, 2][rng.usize(..5)];
        let is_wide = introduction > 0 || series.is_empty() || play.starts_with("hs") || play == "hr";
        let (width, flip) = (rng.u32(3..=4), 56 * rng.u32(..2));
        let near = |rng: &mut fastrand::Rng| Square::new((rng.u32(..width) + 8 * rng.u32(..=width)) ^ flip);
        loop {
            let mut board: Board = match goal {
                "00" => "r3k3/8/8/8/8/8/8/4K2R".parse().unwrap(),
                "==" | "!=" => "K1kb4/P1p1p3/2P1P3/7p/8/8/7P/8".parse().unwrap(),
                "ep" => "k7/2p5/8/3P4/1p6/8/2P5/K7".parse().unwrap(),
                _ => {
                    let (mut board, color) = (Board::empty(), Color::from_white(rng.bool()));
                    board.set_piece_at(Square::new(flip), color.king());
                    board.set_piece_at(near(rng), (!color).king());
                    board
                }
            };
            for _ in 0..if ["==", "!="].contains(&goal) { rng.usize(..2) } else { rng.usize(1..=4) } {
                let (square, man) =
                    (near(rng), Piece::from_char(rng.choice(*b"QRBNPPPqrbnppp").unwrap().into()).unwrap());
                if board.piece_at(square).is_none()
                    && !(man.role == Role::Pawn && Bitboard::BACKRANKS.contains(square))
                {
                    board.set_piece_at(square, man);
                }
            }
            let castling =
                if goal == "00" { Bitboard::from(Square::A8).with(Square::H1) } else { Bitboard::EMPTY };
            let start = State { board, castling, liable: Bitboard::EMPTY };
            if start.board.kings().count() == 2 && !Color::ALL.into_iter().any(|color| start.in_check(color))
            {
                let own_goal = if rng.bool() { goal } else { pick(rng, &["#", "=", "+", "x"]) };
                let moves = rng.usize(1..=3).max(2) - usize::from(is_wide && rng.u8(..4) == 0);
                let moves = moves.min(if introduction > 0 && !series.starts_with("ser") {
                    1
                } else {
                    3 - usize::from(is_wide)
                });
                let (is_exact, target) = (rng.u8(..4) == 0, near(rng));
                return Form { start, introduction, is_exact, series, play, goal, own_goal, target, moves };
            }
        }
    }

    pub fn stipulation(&self) -> String {
        let spell = |goal| if goal == "z" { format!("z{}", self.target) } else { String::from(goal) };
        let introduction =
            if self.introduction > 0 { format!("{}->", self.introduction) } else { String::new() };
        let has_own = self.play == "reci-h" && self.own_goal != self.goal;
        let own = if has_own { format!("({})", spell(self.own_goal)) } else { String::new() };
        let exact = if self.is_exact { "exact-" } else { "" };
        format!("{introduction}{exact}{}{}{own}{}{}", self.series, self.play, spell(self.goal), self.moves)
    }

    pub fn fen(&self) -> String {
        let castling = if self.start.castling.any() { "Kq" } else { "-" };
        format!("{} {} {castling}", self.start.board, (self.starter() ^ (self.introduction > 0)).char())
    }

    /// The side that starts after the introduction.
    fn starter(&self) -> Color {
        Color::from_white(
            !(["h", "reci-h"].contains(&self.play) || self.play.starts_with('h') && !self.series.is_empty()),
        )
    }

    pub fn is_resisted(&self) -> bool {
        PLAYS[..4].contains(&self.play) && ["", "pser-"].contains(&self.series)
    }

    /// Every solution in UCI, sorted.
    pub fn solve(&self) -> Vec<String> {
        let lines = self.introduce(&self.start, self.introduction, self.introduction == 0);
        let write = |line: Vec<Move>| Vec::from_iter(line.iter().map(Move::to_string)).join(" ");
        let mut lines = Vec::from_iter(lines.into_iter().map(write));
        lines.sort();
        lines
    }

    fn introduce(&self, state: &State, left: usize, may_stop: bool) -> Lines {
        let (us, mut lines) = (!self.starter(), Lines::new());
        if may_stop && self.is_resisted() {
            let least = self.least(state, self.moves).filter(|_| self.introduction > 0);
            lines.extend(self.stretches(state, least.unwrap_or(self.moves)));
        } else if may_stop {
            let lengths = if self.is_exact { self.moves } else { 1 }..=self.moves;
            lines.extend(lengths.flat_map(|length| self.helped(state, length)));
        }
        for (m, next) in moves(state, us).into_iter().filter(|_| left > 0 && !state.in_check(!us)) {
            lines.extend(after(m, self.introduce(&next, left - 1, true)));
        }
        lines
    }

    fn reaches(&self, goal: &str, before: &State, us: Color, (m, next): &(Move, State)) -> bool {
        let is_stuck = |color| next.moves(color, false).next().is_none();
        let (checks, role) = (next.in_check(!us), before.board.role_at(m.from));
        let takes = next.board.occupied().count() < before.board.occupied().count();
        match goal {
            "#" => checks && is_stuck(!us),
            "=" => !checks && is_stuck(!us),
            "==" => !checks && is_stuck(!us) && is_stuck(us),
            "!=" => !checks && is_stuck(us),
            "+" => checks,
            "x" => takes,
            "z" => m.to == self.target,
            "00" => role == Some(Role::King) && m.from.distance(m.to) == 2,
            "ep" => takes && before.board.role_at(m.to).is_none(),
            _ => true,
        }
    }

    fn finishes(&self, goal: &str, state: &State, us: Color) -> Lines {
        state
            .moves(us, false)
            .filter(|ply| self.reaches(goal, state, us, ply))
            .map(|(m, _)| vec![m])
            .collect()
    }

    fn is_self_play(&self) -> bool {
        self.play.ends_with(['s', 'r'])
    }

    /// Whether Black, to move in self or reflex play, must reach the goal.
    fn is_forced(&self, state: &State) -> bool {
        let finishes = self.finishes(self.goal, state, Color::Black).len();
        finishes > 0 && (self.play.ends_with('r') || finishes == moves(state, Color::Black).len())
    }

    /// The plies that a side may choose from. In reflex play White has none if he could reach the goal.
    fn choices(&self, state: &State, us: Color) -> Vec<(Move, State)> {
        let is_bound = us.is_white()
            && ["r", "hr"].contains(&self.play)
            && !self.finishes(self.goal, state, us).is_empty();
        if is_bound { Vec::new() } else { moves(state, us) }
    }

    /// The lines in which the starter has just so many moves, and both sides help.
    fn helped(&self, state: &State, left: usize) -> Lines {
        let (us, mut lines) = (self.starter(), Lines::new());
        if left == 1 && self.play == "reci-h" && self.finishes(self.own_goal, state, us).is_empty() {
            return lines;
        }
        let is_final = ["#", "="].contains(&self.goal);
        let is_bare =
            self.series == "ser-" && self.play == "s" && is_final && !self.is_exact && self.introduction == 0;
        for ply @ (m, next) in &self.choices(state, us) {
            let reaches = self.play.is_empty() && self.reaches(self.goal, state, us, ply);
            let is_over = match self.play {
                "" => reaches && !is_final,
                _ => us.is_white() && !is_bare && left > 1 && self.is_forced(next),
            };
            let rest = match (left, self.series, next.in_check(!us)) {
                (1, ..) => self.ending(next, reaches),
                _ if is_over => continue,
                (_, "ser-", true) => continue,
                (_, "", _) | (_, _, true) => {
                    // Only the last ply of `ser-hr` is in reflex play, and a parry never ends anything.
                    let ends = |reply: &_| {
                        self.series.is_empty()
                            && self.play == "h"
                            && self.reaches(self.goal, next, !us, reply)
                    };
                    let replies = moves(next, !us).into_iter().filter(|reply| !ends(reply));
                    replies.flat_map(|(reply, end)| after(reply, self.helped(&end, left - 1))).collect()
                }
                _ => self.helped(&passed(next), left - 1),
            };
            lines.extend(after(*m, rest));
        }
        lines
    }

    /// What follows the starter's last move.
    fn ending(&self, state: &State, has_reached: bool) -> Lines {
        let stop_if = |is_over: bool| Vec::from_iter(is_over.then(Vec::new));
        match (self.is_self_play(), self.starter()) {
            _ if self.play.is_empty() => stop_if(has_reached),
            (false, _) => self.finishes(self.goal, state, Color::White),
            (true, Color::White) => stop_if(self.is_forced(state)),
            (true, Color::Black) => {
                let forcing =
                    self.choices(state, Color::White).into_iter().filter(|(_, next)| self.is_forced(next));
                forcing.map(|(m, _)| vec![m]).collect()
            }
        }
    }

    /// The fewest moves in which White wins against resistance, if he does within so many.
    fn least(&self, state: &State, most: usize) -> Option<usize> {
        let wins = |&left: &usize| {
            self.choices(state, Color::White).iter().any(|ply| self.replies(state, ply, left).is_some())
        };
        (if self.is_exact { most.max(1) } else { 1 }..=most).find(wins)
    }

    /// If White's ply wins with so many moves left: Black's replies after which the play goes on, where `None` is no
    /// ply; and whether he has others.
    #[expect(clippy::type_complexity, reason = "it is used in one place")]
    fn replies(
        &self,
        state: &State,
        ply: &(Move, State),
        left: usize,
    ) -> Option<(Vec<(Option<Move>, State)>, bool)> {
        let (next, counts) = (&ply.1, left == 1 || !self.is_exact);
        let is_won = if self.is_self_play() {
            self.is_forced(next)
        } else {
            self.reaches(self.goal, state, Color::White, ply)
        };
        if counts && is_won {
            return Some((Vec::new(), true));
        }
        let (ending, mut going): (Vec<_>, Vec<_>) =
            match self.series == "pser-" && !next.in_check(Color::Black) {
                true => (Vec::new(), vec![(None, passed(next))]),
                false => moves(next, Color::Black).into_iter().map(|(m, end)| (Some(m), end)).partition(
                    |(m, end)| {
                        counts
                            && self.is_self_play()
                            && self.reaches(self.goal, next, Color::Black, &(m.unwrap(), end.clone()))
                    },
                ),
            };
        // In an exact self play, Black defends by reaching the goal too soon.
        let is_early = |(m, end): &(Option<Move>, State)| {
            m.is_some_and(|m| self.reaches(self.goal, next, Color::Black, &(m, end.clone())))
        };
        if self.play == "s" && going.iter().any(is_early) {
            return None;
        }
        let all = going.len();
        going.retain(|(_, end)| self.least(end, left - 1).is_some());
        (all > 0 && going.len() == all).then_some((going, !ending.is_empty()))
    }

    /// White's winning plies, each followed for as long as Black has no choice in a parry series.
    fn stretches(&self, state: &State, left: usize) -> Lines {
        let mut lines = Lines::new();
        for ply in &self.choices(state, Color::White) {
            let Some((replies, has_others)) = self.replies(state, ply, left) else { continue };
            let rest = match &replies[..] {
                [(reply, end)] if self.series == "pser-" && !has_others => {
                    let rest = self.stretches(end, self.least(end, left - 1).unwrap());
                    reply.map_or(rest.clone(), |reply| after(reply, rest).collect())
                }
                _ => vec![Vec::new()],
            };
            lines.extend(after(ply.0, rest));
        }
        lines
    }
}
