//! Seeded problems, most of them with a solution: a mate is built at random, and plies are taken back.
//!
//! A mate is built by adding men who leave the loser no more replies than before, so pins, double
//! checks and Italian mates arise wherever they serve. Taking back favours castling, en passant,
//! promotion and discovery.

use fastrand::Rng;
use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Role, Square, attacks};

use super::plain::{Case, Kind, Move, State, Terms, ahead};

/// Each kind, with whether its goal is stalemate.
pub const FORMS: [(Kind, bool); 16] = [
    (Kind::Italian, false),
    (Kind::Italian, false),
    (Kind::Scottish, false),
    (Kind::Poc, false),
    (Kind::Help, false),
    (Kind::Help, false),
    (Kind::Series, false),
    (Kind::SeriesHelp, false),
    (Kind::SeriesSelf, false),
    (Kind::HelpSelf, false),
    (Kind::Help, true),
    (Kind::Help, true),
    (Kind::Series, true),
    (Kind::SeriesHelp, true),
    (Kind::SeriesSelf, true),
    (Kind::HelpSelf, true),
];

/// The problem of this seed. A search of every ply visits very roughly `effort` positions in it.
pub fn make(seed: u64, effort: f64) -> Case {
    let (kind, stalemate) = FORMS[seed as usize % FORMS.len()];
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    loop {
        let terms = Terms { kind, stalemate, loser: Color::from_white(rng.bool()) };
        let mut maker = Maker { rng: &mut rng, terms };
        if let Some(case) = maker.goal().and_then(|goal| maker.retreat(goal, effort)) {
            return case;
        }
    }
}

/// A short problem of this seed with few mobile men among pawns that block each other, for the caller to lengthen.
pub fn blocked(seed: u64) -> Case {
    let forms = [(Kind::Help, false), (Kind::SeriesHelp, false), (Kind::Series, false), (Kind::Help, false)];
    let more = [(Kind::Help, true), (Kind::SeriesHelp, true), (Kind::Series, true), (Kind::Italian, false)];
    let (kind, stalemate) = [forms, more].concat()[seed as usize % 8];
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    loop {
        let terms = Terms { kind, stalemate, loser: Color::from_white(rng.bool()) };
        if let Some(start) = (Maker { rng: &mut rng, terms }).pawn_wall() {
            return Case { start, terms, plies: 5 + usize::from(rng.bool()) };
        }
    }
}

/// Selfmates in which Black, who is not in check, has only mating plies. A search for them at random seldom ends.
const ZUGZWANGS: [&str; 3] =
    ["3R4/8/8/8/8/p7/PN6/KBk5", "3R4/8/8/8/8/p7/PN6/KBkn3R", "8/8/8/8/8/8/PP1p1p2/K1krbN2"];

/// A self play of this seed that leads to one of those, with a few more men who may pin, block or uncover.
pub fn zugzwang(seed: u64) -> Case {
    let kind = [Kind::SeriesSelf, Kind::HelpSelf][seed as usize % 2];
    let terms = Terms { kind, stalemate: false, loser: Color::White };
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    loop {
        if let Some(case) = (Maker { rng: &mut rng, terms }).before_zugzwang() {
            return case;
        }
    }
}

struct Maker<'a> {
    rng: &'a mut Rng,
    terms: Terms,
}

impl Maker<'_> {
    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(..odds) == 0
    }

    fn square(&mut self, squares: Bitboard) -> Option<Square> {
        self.rng.choice(squares)
    }

    fn piece(&mut self, color: Color) -> Piece {
        use Role::*;
        [Pawn, Pawn, Pawn, Pawn, Knight, Knight, Bishop, Bishop, Rook, Rook, Queen][self.rng.usize(..11)]
            .of(color)
    }

    /// The kings, often just castled, and pawns that may have taken en passant or promoted.
    fn frame(&mut self) -> Option<Board> {
        let loser = self.terms.loser;
        match self.rng.u8(..12) {
            0 if !self.terms.stalemate => return self.castling_check(),
            1 if !self.terms.stalemate => return self.en_passant_check(),
            _ => {}
        }
        let mut board = Board::empty();
        for color in [!loser, loser] {
            let home = |file| Square::from_coords(file, color.backrank());
            if self.one_in(5) {
                let [king, rook] =
                    [[File::G, File::F], [File::C, File::D], [File::E, File::H], [File::E, File::A]]
                        [self.rng.usize(..4)];
                board.set_piece_at(home(king), color.king());
                board.set_piece_at(home(rook), color.rook());
            } else if color == loser || self.terms.is_progressive() || !self.one_in(10) {
                let squares =
                    if color == loser && !self.one_in(3) { Bitboard::EDGES } else { Bitboard::FULL };
                board.set_piece_at(self.square(squares & !board.occupied())?, color.king());
            }
        }
        for color in Color::ALL {
            if self.one_in(3) {
                let rank = color.relative_rank([Rank::Sixth, Rank::Sixth, Rank::Fourth][self.rng.usize(..3)]);
                board.set_piece_at(self.square(Bitboard::from(rank) & !board.occupied())?, color.pawn());
            }
        }
        Some(board)
    }

    fn before_zugzwang(&mut self) -> Option<Case> {
        let terms = self.terms;
        let mut state = Case::new(self.rng.choice(ZUGZWANGS)?, terms, 1).start;
        let is_forced = |state: &State| {
            let mates = Vec::from_iter(terms.moves(state, 1).map(|(_, next)| terms.is_goal(&next)));
            !mates.is_empty()
                && !mates.contains(&false)
                && !Color::ALL.into_iter().any(|it| state.in_check(it))
        };
        for _ in 0..self.rng.usize(..12) {
            let (mut next, color) = (state.clone(), Color::from_white(self.one_in(4)));
            let (piece, pawn) = (self.piece(color), Role::Pawn.of(Color::White));
            let square = self.square(room(&next.board, piece))?;
            next.board.set_piece_at(square, piece);
            // A black man mostly needs a white one to block or pin him.
            let other = if piece.role == Role::Pawn { pawn } else { self.piece(Color::White) };
            let near = attacks::king_attacks(square) & room(&next.board, other);
            next.board.set_piece_at(self.square(near)?, other);
            if is_forced(&next) {
                state = next;
            }
        }
        is_forced(&state).then_some(())?;
        let plies = self.rng.usize(3..=4);
        for left in 2..=plies {
            state = (0..60).find_map(|_| self.take_back(&state, left))?;
        }
        Some(Case { start: state, terms, plies })
    }

    /// Pawns that face each other on most files, mostly with no square between; the kings; and a few more men.
    fn pawn_wall(&mut self) -> Option<State> {
        let (mut board, loser) = (Board::empty(), self.terms.loser);
        let mut rank = self.rng.u32(1..6);
        for file in File::ALL {
            // Neighbours that are one rank apart cannot take each other.
            rank = if rank == 1 || rank < 5 && self.rng.bool() { rank + 1 } else { rank - 1 };
            let white = Square::from_coords(file, Rank::new(rank));
            let black = ahead(white, Color::White, if rank < 5 && self.one_in(8) { 2 } else { 1 })?;
            if !self.one_in(4) {
                board.set_piece_at(white, Color::White.pawn());
                board.set_piece_at(black, Color::Black.pawn());
            }
        }
        board.set_piece_at(self.square(Bitboard::EDGES & !board.occupied())?, loser.king());
        board.set_piece_at(self.square(!board.occupied())?, (!loser).king());
        for _ in 0..self.rng.usize(..3) {
            let role = [Role::Pawn, Role::Pawn, Role::Pawn, Role::Knight, Role::Bishop][self.rng.usize(..5)];
            let piece = role.of(loser ^ self.rng.bool());
            board.set_piece_at(self.square(room(&board, piece))?, piece);
        }
        let state = State { board, castling: Bitboard::EMPTY, liable: Bitboard::EMPTY };
        (!Color::ALL.into_iter().any(|color| state.in_check(color))).then_some(state)
    }

    /// A rook that has just castled checks along his file.
    fn castling_check(&mut self) -> Option<Board> {
        let (mut board, us) = (Board::empty(), !self.terms.loser);
        let [king, rook] = [[File::G, File::F], [File::C, File::D]][self.rng.usize(..2)];
        board.set_piece_at(Square::from_coords(king, us.backrank()), us.king());
        board.set_piece_at(Square::from_coords(rook, us.backrank()), us.rook());
        board.set_piece_at(self.square(Bitboard::from(rook).without(us.backrank()))?, (!us).king());
        Some(board)
    }

    /// A pawn that has just taken en passant has opened a line through his victim, and perhaps one through his own square.
    fn en_passant_check(&mut self) -> Option<Board> {
        let (mut board, us) = (Board::empty(), !self.terms.loser);
        let pawn = self.square(us.relative_rank(Rank::Sixth).into())?;
        let (victim, origin) = (ahead(pawn, !us, 1)?, self.square(attacks::pawn_attacks(!us, pawn))?);
        let opened = &[victim, origin][..self.rng.usize(1..=2)];
        let lines = |&square| attacks::queen_attacks(square, Bitboard::EMPTY);
        let king =
            self.square(opened.iter().map(lines).fold(!Bitboard::from(pawn), |all, squares| all & squares))?;
        board.set_piece_at(pawn, us.pawn());
        board.set_piece_at(king, (!us).king());
        for &square in opened {
            let beyond =
                attacks::queen_attacks(king, Bitboard::EMPTY) & !attacks::queen_attacks(king, square.into());
            let role = if king.file() == square.file() || king.rank() == square.rank() {
                Role::Rook
            } else {
                Role::Bishop
            };
            board.set_piece_at(self.square(beyond & !board.occupied())?, role.of(us));
        }
        board.set_piece_at(self.square(!board.occupied())?, us.king());
        Some(board)
    }

    fn goal(&mut self) -> Option<State> {
        let (terms, frame) = (self.terms, self.frame()?);
        let king = frame.king_of(terms.loser)?;
        let faults = |state: &State| {
            let checkers = state.board.attacks_to(king, !terms.loser, state.board.occupied()).count();
            if state.in_check(!terms.loser) || checkers > if terms.stalemate { 0 } else { 2 } {
                return usize::MAX;
            }
            terms.defences(state).count() + if checkers == 0 && !terms.stalemate { 60 } else { 0 }
        };
        self.climb(State { board: frame, castling: Bitboard::EMPTY, liable: Bitboard::EMPTY }, 400, faults)
    }

    /// Takes back the last ply of self play, and changes the state until every answer reaches the goal.
    /// That is likeliest after a check.
    fn force(&mut self, goal: &State) -> Option<State> {
        let terms = self.terms;
        let mut earlier = (0..150).filter_map(|_| self.take_back(goal, 1));
        let state =
            earlier.find(|state| state.in_check(!terms.loser) || terms.moves(state, 1).count() < 4)?;
        self.climb(state, 60, |state| {
            let (mut good, mut bad) = (0, 0);
            if !state.in_check(terms.loser) {
                terms
                    .moves(state, 1)
                    .for_each(|(_, next)| if terms.is_goal(&next) { good += 1 } else { bad += 1 });
            }
            if good == 0 { usize::MAX } else { bad }
        })
    }

    /// Adds men, and removes men that it added, as long as the faults grow no more, until there are none.
    fn climb(&mut self, mut state: State, tries: usize, faults: impl Fn(&State) -> usize) -> Option<State> {
        let (frame, loser) = (state.board.occupied(), self.terms.loser);
        let king = state.board.king_of(loser)?;
        let near = attacks::queen_attacks(king, Bitboard::EMPTY) | attacks::knight_attacks(king);
        let most_men = self.rng.usize(5..14).max(frame.count() + 2);
        let mut least = faults(&state);
        for _ in 0..tries {
            if least == 0 {
                return Some(state);
            }
            let mut next = state.clone();
            if next.board.occupied().count() >= most_men || self.one_in(4) {
                self.square(next.board.occupied() & !frame)
                    .inspect(|&square| next.board.discard_piece_at(square));
            }
            let color = loser ^ self.rng.bool();
            let piece = self.piece(color);
            let squares = if self.rng.bool() { near } else { Bitboard::FULL };
            next.board.set_piece_at(self.square(squares & room(&next.board, piece))?, piece);
            let now = faults(&next);
            if now <= least {
                (state, least) = (next, now);
            }
        }
        None
    }

    /// Takes plies back until the problem is hard enough, and may then misstate its length by a move.
    fn retreat(&mut self, mut state: State, effort: f64) -> Option<Case> {
        let terms = self.terms;
        let (mut plies, mut size) = (0, 1.0);
        while plies < 12 && (plies < 3 || size < effort) {
            let before = if plies == 0 && terms.is_self() {
                self.force(&state)
            } else {
                (0..60).find_map(|_| self.take_back(&state, plies + 1))
            };
            let Some(before) = before else { break };
            state = before;
            plies += 1;
            // Move orders transpose, so positions grow more slowly than lines.
            let same_side = (1..=plies).filter(|&left| terms.mover(left) == terms.mover(plies)).count();
            size *= (terms.moves(&state, plies).count().max(8) as f64 / (same_side as f64).sqrt()).max(2.5);
        }
        let step = if terms.alternates() { 2 } else { 1 };
        let same_starter = |other: &usize| *other > 1 && terms.mover(*other) == terms.mover(plies);
        let stated = match self.rng.u8(..10) {
            0..=2 if size * 12_f64.powi(step as i32) < 8.0 * effort => plies + step,
            3 => plies.saturating_sub(step),
            _ => plies,
        };
        for color in Color::ALL {
            let king = Square::from_coords(File::E, color.backrank());
            if state.board.piece_at(king) == Some(color.king()) && !self.one_in(6) {
                state.castling |= state.board.by_piece(color.rook()) & Bitboard::CORNERS & color.backrank();
            }
        }
        let case = Case { start: state, terms, plies: Some(stated).filter(same_starter)? };
        (plies >= 3 && size < 12.0 * effort && (terms.kind != Kind::Poc || case.poc_series().is_some()))
            .then_some(case)
    }

    /// A state from which a legal ply, with so many left, leads to `state` with at least its rights.
    fn take_back(&mut self, state: &State, left: usize) -> Option<State> {
        let us = self.terms.mover(left);
        let (before, m) = self.guess(state, us)?;
        let leads_there = |next: &State| {
            next.board == state.board
                && state.castling.is_subset(next.castling)
                && state.liable.is_subset(next.liable)
        };
        let is_legal = !before.in_check(!us)
            && self.terms.moves(&before, left).any(|(other, next)| other == m && leads_there(&next));
        is_legal.then_some(before)
    }

    fn guess(&mut self, state: &State, us: Color) -> Option<(State, Move)> {
        let mut before = State { liable: Bitboard::EMPTY, ..state.clone() };
        let board = &mut before.board;
        let ours = board.by_color(us);
        let odd_men =
            ours & (board.pawns() | board.kings() & us.backrank() | Bitboard::from((!us).backrank()));
        let men = if state.liable.any() {
            state.liable & ours
        } else if self.rng.bool() {
            odd_men
        } else {
            ours
        };
        let to = self.square(men)?;
        let mut piece = board.remove_piece_at(to)?;
        let home = |file| Square::from_coords(file, us.backrank());
        if piece.role == Role::King && [home(File::G), home(File::C)].contains(&to) && !self.one_in(4) {
            let (rook, corner) = if to.file() == File::G { (File::F, File::H) } else { (File::D, File::A) };
            board.remove_piece_at(home(rook))?;
            board.set_piece_at(home(corner), us.rook());
            (!board.kings().contains(home(File::E))).then(|| board.set_piece_at(home(File::E), piece))?;
            before.castling.add(home(corner));
            return Some((before, Move { from: home(File::E), to, promotion: None }));
        }
        let promotion = (to.rank() == (!us).backrank() && piece.role != Role::King && !self.one_in(3))
            .then_some(piece.role);
        if promotion.is_some() {
            piece = us.pawn();
        }
        let mut origins = attacks::attacks(to, piece.role.of(!us), board.occupied());
        if piece.role == Role::Pawn {
            origins.extend([1, 2].into_iter().filter_map(|ranks| ahead(to, !us, ranks)));
        }
        let from = self.square(origins & room(board, piece))?;
        board.set_piece_at(from, piece);
        let pawn_takes = piece.role == Role::Pawn && from.file() != to.file();
        let beside = Square::from_coords(to.file(), from.rank());
        if pawn_takes
            && to.rank() == us.relative_rank(Rank::Sixth)
            && !board.occupied().contains(beside)
            && (self.terms.is_progressive() || !board.occupied().contains(ahead(to, us, 1)?))
            && !self.one_in(4)
        {
            board.set_piece_at(beside, (!us).pawn());
            before.liable.add(beside);
        } else if pawn_takes || piece.role != Role::Pawn && self.one_in(4) {
            let victim = self.piece(!us);
            room(board, victim).contains(to).then(|| board.set_piece_at(to, victim))?;
        }
        Some((before, Move { from, to, promotion }))
    }
}

/// The squares on which the man can be put.
fn room(board: &Board, piece: Piece) -> Bitboard {
    !board.occupied() & if piece.role == Role::Pawn { !Bitboard::BACKRANKS } else { Bitboard::FULL }
}
