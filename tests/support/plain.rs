//! The plain solver: it tries every legal ply. It shares no code with the library, so that it checks
//! the library's rules as well as its search, and remembers positions by their whole content.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use seriatim::Problem;
use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square, attacks};

use super::{Answer, LISTED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Italian,
    Scottish,
    Poc,
    Help,
    HelpSelf,
    Series,
    SeriesHelp,
    SeriesSelf,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub board: Board,
    /// The rooks that may castle.
    pub castling: Bitboard,
    /// The pawns that may be taken en passant.
    pub liable: Bitboard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Square,
    pub to: Square,
    pub promotion: Option<Role>,
}

impl std::fmt::Display for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.from, self.to)?;
        self.promotion.iter().try_for_each(|role| write!(f, "{}", role.char()))
    }
}

/// The square so many ranks ahead of a pawn of this colour.
pub fn ahead(square: Square, color: Color, ranks: i32) -> Option<Square> {
    square.offset(color.fold_wb(8, -8) * ranks)
}

impl State {
    pub fn is_attacked(&self, square: Square, by: Color) -> bool {
        self.board.attacks_to(square, by, self.board.occupied()).any()
    }

    pub fn in_check(&self, color: Color) -> bool {
        self.board.king_of(color).is_some_and(|king| self.is_attacked(king, !color))
    }

    fn targets(&self, from: Square, us: Color) -> Bitboard {
        let (board, occupied) = (&self.board, self.board.occupied());
        let mut targets = board.attacks_from(from) & !board.by_color(us);
        if board.pawns().contains(from) {
            let passed: Bitboard = (self.liable & board.by_color(!us))
                .into_iter()
                .filter_map(|pawn| ahead(pawn, us, 1))
                .collect();
            targets &= occupied | passed;
            let steps = if from.rank() == us.relative_rank(Rank::Second) { 2 } else { 1 };
            targets.extend(
                (1..=steps).map_while(|ranks| ahead(from, us, ranks).filter(|&to| !occupied.contains(to))),
            );
        }
        if board.kings().contains(from) {
            for rook in self.castling & board.by_color(us) {
                let step = if rook > from { 1 } else { -1 };
                let path = [0, 1, 2].map(|steps| from.offset(step * steps).unwrap());
                if attacks::between(from, rook).is_disjoint(occupied)
                    && path.iter().all(|&square| !self.is_attacked(square, !us))
                {
                    targets.add(path[2]);
                }
            }
        }
        targets
    }

    fn after(&self, Move { from, to, promotion }: Move, whole_series: bool) -> State {
        let mut board = self.board.clone();
        let piece = board.remove_piece_at(from).unwrap();
        let mut castling = self.castling.without(from).without(to);
        let mut liable =
            if whole_series { self.liable & board.by_color(piece.color) } else { Bitboard::EMPTY };
        if piece.role == Role::Pawn && from.file() != to.file() && !board.occupied().contains(to) {
            board.discard_piece_at(Square::from_coords(to.file(), from.rank()));
        }
        if piece.role == Role::Pawn && from.distance(to) == 2 {
            liable.add(to);
        }
        if piece.role == Role::King {
            castling &= !board.by_color(piece.color);
            if from.distance(to) == 2 {
                let (corner, beside) = if to > from { (File::H, File::F) } else { (File::A, File::D) };
                board.discard_piece_at(Square::from_coords(corner, to.rank()));
                board.set_piece_at(Square::from_coords(beside, to.rank()), piece.color.rook());
            }
        }
        board.set_piece_at(to, promotion.unwrap_or(piece.role).of(piece.color));
        State { board, castling, liable }
    }

    /// Every legal move with the state after it. `whole_series` keeps earlier double steps liable.
    pub fn moves(&self, us: Color, whole_series: bool) -> impl Iterator<Item = (Move, State)> {
        const PROMOTIONS: [Option<Role>; 4] =
            [Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];
        let moves = self.board.by_color(us).into_iter().flat_map(move |from| {
            self.targets(from, us).into_iter().flat_map(move |to| {
                let promotes = self.board.pawns().contains(from) && Bitboard::BACKRANKS.contains(to);
                if promotes { &PROMOTIONS[..] } else { &[None] }.iter().map(move |&promotion| Move {
                    from,
                    to,
                    promotion,
                })
            })
        });
        moves.map(move |m| (m, self.after(m, whole_series))).filter(move |(_, next)| !next.in_check(us))
    }
}

/// The rules of a problem, without its position.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub kind: Kind,
    pub stalemate: bool,
    /// The colour that is mated or stalemated.
    pub loser: Color,
}

impl Terms {
    pub fn is_progressive(self) -> bool {
        matches!(self.kind, Kind::Italian | Kind::Scottish)
    }

    pub fn is_self(self) -> bool {
        matches!(self.kind, Kind::HelpSelf | Kind::SeriesSelf)
    }

    pub fn alternates(self) -> bool {
        matches!(self.kind, Kind::Poc | Kind::Help | Kind::HelpSelf)
    }

    /// Who moves when so many plies are to come, counting the one that reaches the goal.
    pub fn mover(self, left: usize) -> Color {
        match self.kind {
            Kind::Italian | Kind::Scottish | Kind::Series => !self.loser,
            Kind::SeriesHelp | Kind::SeriesSelf => self.loser ^ (left == 1),
            Kind::Poc | Kind::Help | Kind::HelpSelf => self.loser ^ (left % 2 == 1),
        }
    }

    pub fn moves(self, state: &State, left: usize) -> impl Iterator<Item = (Move, State)> {
        let us = self.mover(left);
        let ends_turn = left == 1 || self.mover(left - 1) != us;
        state.moves(us, self.is_progressive()).filter(move |(_, next)| ends_turn || !next.in_check(!us))
    }

    /// The loser's legal replies at the end.
    pub fn defences(self, state: &State) -> impl Iterator<Item = (Move, State)> {
        state
            .moves(self.loser, false)
            .filter(move |(_, next)| self.kind != Kind::Italian || !next.in_check(!self.loser))
    }

    pub fn is_goal(self, state: &State) -> bool {
        state.in_check(self.loser) != self.stalemate && self.defences(state).next().is_none()
    }
}

/// A problem.
#[derive(Clone, Debug)]
pub struct Case {
    pub start: State,
    pub terms: Terms,
    /// The longest play, counting a forced answer.
    pub plies: usize,
}

impl Case {
    /// A case from a board with optional castling and en passant fields, as in a FEN.
    pub fn new(fen: &str, terms: Terms, plies: usize) -> Case {
        let mut fields = fen.split(' ');
        let board = fields.next().unwrap().parse().unwrap();
        let rights = fields.next().unwrap_or("-");
        let castling =
            CORNERS.iter().filter(|(letter, _)| rights.contains(*letter)).map(|&(_, rook)| rook).collect();
        let passed = fields.flat_map(|field| field.split(',')).map(|square| square.parse().unwrap());
        let liable = passed.filter_map(|square| ahead(square, !terms.mover(plies), 1)).collect();
        Case { start: State { board, castling, liable }, terms, plies }
    }

    pub fn fen(&self) -> String {
        let or_dash = |field: String| if field.is_empty() { "-".into() } else { field };
        let starter = self.terms.mover(self.plies);
        let castling =
            CORNERS.iter().filter(|(_, rook)| self.start.castling.contains(*rook)).map(|(letter, _)| letter);
        let passed: Vec<_> =
            self.start.liable.into_iter().map(|pawn| ahead(pawn, starter, 1).unwrap().to_string()).collect();
        format!(
            "{} {} {} {}",
            self.start.board,
            starter.char(),
            or_dash(castling.collect()),
            or_dash(passed.join(","))
        )
    }

    /// The P.O.C. series in which the play is the longest mate, if there is one: it is the winner's,
    /// and the plies before it leave the right colour to move.
    pub fn poc_series(&self) -> Option<usize> {
        let suits = |&n: &usize| {
            (n % 2 == 1) == self.terms.loser.is_black()
                && (n * (n - 1) / 2 % 2 == 0) == self.terms.mover(self.plies).is_white()
        };
        [self.plies, self.plies + 1].into_iter().find(suits)
    }

    /// The rule word and series, or the stipulation.
    fn question(&self) -> Result<(&'static str, usize), String> {
        let (plies, sign) = (self.plies, if self.terms.stalemate { '=' } else { '#' });
        match self.terms.kind {
            Kind::Italian => Ok(("italian", plies)),
            Kind::Scottish => Ok(("scottish", plies)),
            Kind::Poc => Ok(("poc", self.poc_series().unwrap())),
            Kind::Help => Err(format!("h{sign}{}", plies as f32 / 2.0)),
            Kind::HelpSelf => Err(format!("hs{sign}{}", plies as f32 / 2.0)),
            Kind::Series => Err(format!("ser-{sign}{plies}")),
            Kind::SeriesHelp => Err(format!("ser-h{sign}{}", plies - 1)),
            Kind::SeriesSelf => Err(format!("ser-s{sign}{}", plies - 1)),
        }
    }

    /// The case as a line of EPD.
    pub fn epd(&self) -> String {
        match self.question() {
            Ok((rules, series)) => format!("{} rules {rules}; series {series};", self.fen()),
            Err(stip) => format!("{} stip {stip};", self.fen()),
        }
    }

    pub fn problem(&self) -> Problem {
        let read = seriatim::read_problems(self.epd().as_bytes(), Default::default()).next().unwrap();
        read.unwrap_or_else(|error| panic!("{}: {error}", self.epd()))
    }

    pub fn solve(&self) -> Answer {
        let terms = self.terms;
        let shortest = match terms.kind {
            Kind::Italian => self.plies,
            Kind::HelpSelf | Kind::SeriesHelp | Kind::SeriesSelf => 2,
            _ => 1,
        };
        let lengths =
            (shortest..=self.plies).filter(|&length| terms.mover(length) == terms.mover(self.plies));
        let mut plain = Plain { terms, counts: FxHashMap::default() };
        let counts: Vec<_> = lengths
            .map(|length| (length, plain.count(&self.start, length)))
            .filter(|&(_, count)| count > 0)
            .collect();
        let lines = (counts.iter().map(|(_, count)| count).sum::<u64>() <= LISTED).then(|| {
            let mut lines = Vec::new();
            counts.iter().for_each(|&(length, _)| plain.list(&self.start, length, "", &mut lines));
            lines.sort();
            lines
        });
        let by_length: BTreeMap<_, _> = counts
            .into_iter()
            .map(|(length, count)| (length - usize::from(terms.is_self()), count))
            .collect();
        Answer { by_length, lines }
    }
}

const CORNERS: [(char, Square); 4] =
    [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];

struct Plain {
    terms: Terms,
    counts: FxHashMap<(State, usize), u64>,
}

impl Plain {
    fn count(&mut self, state: &State, left: usize) -> u64 {
        let terms = self.terms;
        if left == 0 {
            return terms.is_goal(state).into();
        }
        if left == 1 && terms.is_self() {
            let mut answers = terms.moves(state, 1).peekable();
            return (answers.peek().is_some() && answers.all(|(_, next)| terms.is_goal(&next))).into();
        }
        let key = (state.clone(), left);
        if let Some(&count) = self.counts.get(&key) {
            return count;
        }
        let count = terms.moves(state, left).map(|(_, next)| self.count(&next, left - 1)).sum();
        self.counts.insert(key, count);
        count
    }

    fn list(&mut self, state: &State, left: usize, line: &str, lines: &mut Vec<String>) {
        if left == usize::from(self.terms.is_self()) {
            return lines.push(line.trim_start().into());
        }
        for (m, next) in self.terms.moves(state, left) {
            if self.count(&next, left - 1) > 0 {
                self.list(&next, left - 1, &format!("{line} {m}"), lines);
            }
        }
    }
}
