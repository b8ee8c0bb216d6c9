//! The plain referee: the rules of every game, ply by ply. It shares no code with the library, and is a
//! second reading of the rules.

use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use super::plain::{Move, State, ahead};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Scottish,
    Italian,
    Losing,
    TakeAll,
    Poc,
    Fibonacci,
    /// A problemist's play. Whoever brings the goal about wins, or in self play loses.
    Composed {
        stalemate: bool,
        is_self: bool,
    },
}

/// Rule words, joined by commas.
#[derive(Clone, Debug)]
pub struct Rules {
    pub words: &'static str,
    pub family: Family,
    pub english: bool,
    pub logical: bool,
    pub en_passant: bool,
    switches: Vec<usize>,
    double_trouble: bool,
    shields: bool,
    forced_captures: bool,
    skips: bool,
}

/// A ply, or `None` for a skipped one.
pub type Ply = Option<Move>;

pub fn uci(ply: Ply) -> String {
    ply.map_or("0000".into(), |m| m.to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win(Color),
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shield {
    man: Square,
    /// The player who may not take the man.
    against: Color,
    last_move: usize,
    only_checks: bool,
}

/// All that matters at one moment of a game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub state: State,
    /// The colour of the man that moves next.
    pub mover: Color,
    /// The series, or where a turn is one ply the move number.
    pub number: usize,
    /// The plies of this series so far.
    pub played: usize,
    /// The men that have moved in this English round.
    pub moved: Bitboard,
    pub shields: Vec<Shield>,
}

impl Node {
    pub fn new(state: State, mover: Color, number: usize) -> Node {
        Node { state, mover, number, played: 0, moved: Bitboard::EMPTY, shields: Vec::new() }
    }

    /// The square of the man that the move takes.
    pub fn victim(&self, m: Move) -> Option<Square> {
        let board = &self.state.board;
        let passes = board.pawns().contains(m.from) && m.from.file() != m.to.file();
        let taken = board.occupied().contains(m.to).then_some(m.to);
        taken.or(passes.then(|| Square::from_coords(m.to.file(), m.from.rank())))
    }

    /// The rook's part, if the move castles.
    pub fn rook_move(&self, m: Move) -> Option<(Square, Square)> {
        let (from, to) = if m.to > m.from { (File::H, File::F) } else { (File::A, File::D) };
        (self.state.board.kings().contains(m.from) && m.from.distance(m.to) == 2)
            .then(|| (Square::from_coords(from, m.to.rank()), Square::from_coords(to, m.to.rank())))
    }

    /// Four fields. An en passant square is written only if a pawn stands ready to use it.
    pub fn fen(&self) -> String {
        let State { board, castling, liable } = &self.state;
        let or_dash = |field: String| if field.is_empty() { "-".into() } else { field };
        let corners = [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];
        let rights = corners.iter().filter(|(_, rook)| castling.contains(*rook)).map(|(letter, _)| letter);
        let takers = board.by_piece(self.mover.pawn());
        let passed: Vec<_> = (*liable & board.by_color(!self.mover))
            .into_iter()
            .filter(|pawn| takers.into_iter().any(|by| by.rank() == pawn.rank() && by.distance(*pawn) == 1))
            .map(|pawn| ahead(pawn, self.mover, 1).unwrap().to_string())
            .collect();
        format!("{board} {} {} {}", self.mover.char(), or_dash(rights.collect()), or_dash(passed.join(",")))
    }

    /// The moves of the games without check, whether or not a capture is due.
    pub fn commoner_moves(&self) -> Vec<(Move, State)> {
        let (board, us) = (&self.state.board, self.mover);
        let passed: Bitboard = (self.state.liable & board.by_color(!us))
            .into_iter()
            .filter_map(|pawn| ahead(pawn, us, 1))
            .collect();
        let mut moves = Vec::new();
        for from in board.by_color(us) {
            let piece = board.piece_at(from).unwrap();
            let is_pawn = piece.role == Role::Pawn;
            let mut targets = board.attacks_from(from) & !board.by_color(us);
            if is_pawn {
                targets &= board.occupied() | passed;
                let steps = if from.rank() == us.relative_rank(Rank::Second) { 2 } else { 1 };
                let free = |ranks| ahead(from, us, ranks).filter(|&to| !board.occupied().contains(to));
                targets.extend((1..=steps).map_while(free));
            }
            for to in targets {
                let promotions = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King].map(Some);
                let promotes = is_pawn && Bitboard::BACKRANKS.contains(to);
                for &promotion in if promotes { &promotions[..] } else { &[None] } {
                    let (m, mut board) = (Move { from, to, promotion }, board.clone());
                    board.discard_piece_at(from);
                    board.discard_piece_at(self.victim(m).unwrap_or(to));
                    let mut liable = self.state.liable & board.by_color(us);
                    liable.set(to, is_pawn && from.distance(to) == 2);
                    board.set_piece_at(to, promotion.unwrap_or(piece.role).of(us));
                    moves.push((m, State { board, castling: Bitboard::EMPTY, liable }));
                }
            }
        }
        moves
    }
}

/// Keeps the preferred moves if there are any, and says whether there were.
fn prefer(moves: &mut Vec<(Move, State)>, is_preferred: impl Fn(Move) -> bool) -> bool {
    let found = moves.iter().any(|(m, _)| is_preferred(*m));
    moves.retain(|(m, _)| !found || is_preferred(*m));
    found
}

/// No test game has more moves.
const LAST_MOVE: usize = 200;

impl Rules {
    pub fn new(words: &'static str) -> Rules {
        let has = |word| words.split(',').any(|given| given == word);
        let only_progressive = |word| ["english", "logical", "no-en-passant", "scottish"].contains(&word);
        let family = match words {
            "#" | "=" | "s#" | "s=" => {
                Family::Composed { stalemate: words.ends_with('='), is_self: words.starts_with('s') }
            }
            "poc" | "007" => Family::Poc,
            _ if has("italian") => Family::Italian,
            _ if has("losing") => Family::Losing,
            _ if has("take-all") => Family::TakeAll,
            _ if words.split(',').all(only_progressive) => Family::Scottish,
            _ => Family::Fibonacci,
        };
        let switches = match words.split(',').find_map(|word| word.strip_prefix("switch=")) {
            None if has("one-switch") => vec![1],
            None => vec![1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144],
            Some("primes") => (2..LAST_MOVE).filter(|n| (2..*n).all(|factor| n % factor != 0)).collect(),
            Some(text) => match text.strip_prefix("every-").map(|step| step.parse().unwrap()) {
                Some(step) => (step..LAST_MOVE).step_by(step).collect(),
                None => text.split('+').map(|number| number.parse().unwrap()).collect(),
            },
        };
        Rules {
            words,
            family,
            english: has("english"),
            logical: has("logical"),
            en_passant: !has("logical") && !has("no-en-passant"),
            switches,
            double_trouble: has("double-trouble"),
            shields: has("no-forced-captures"),
            forced_captures: has("forced-captures-a") || has("forced-captures-b"),
            skips: has("forced-captures-a"),
        }
    }

    pub fn has_checks(&self) -> bool {
        !matches!(self.family, Family::Losing | Family::TakeAll)
    }

    pub fn has_series(&self) -> bool {
        !matches!(self.family, Family::Fibonacci | Family::Composed { .. })
    }

    /// Whether a series is all of one colour.
    pub fn is_progressive(&self) -> bool {
        self.has_series() && self.family != Family::Poc
    }

    /// The player whom the calendar names for this ply.
    fn due(&self, node: &Node) -> Color {
        match self.family {
            Family::Poc => Color::from_white(node.number % 2 == 1),
            Family::Fibonacci => match self.switches.iter().position(|&number| number == node.number) {
                None => node.mover,
                Some(earlier) if self.double_trouble && earlier > 0 => Color::from_white(earlier % 2 == 0),
                Some(_) => !node.mover,
            },
            _ => node.mover,
        }
    }

    /// The player who chooses the next ply.
    pub fn chooser(&self, node: &Node) -> Color {
        let reverts = self.forced_captures
            && node.state.moves(node.mover, false).all(|(m, _)| node.victim(m).is_none())
            && (!self.skips || node.state.in_check(node.mover));
        if reverts { node.mover } else { self.due(node) }
    }

    /// Every legal ply with the node after it. There is none just when the game is over.
    pub fn plies(&self, node: &Node) -> Vec<(Ply, Node)> {
        let (us, board) = (node.mover, &node.state.board);
        let mut moves = match self.has_checks() {
            true => node.state.moves(us, self.is_progressive()).collect(),
            false if board.by_color(!us).is_empty() => Vec::new(),
            false => node.commoner_moves(),
        };
        if self.logical {
            let leapers = board.pawns() | board.kings();
            moves.retain(|(m, _)| !leapers.contains(m.from) || m.from.distance(m.to) == 1);
        }
        if self.family == Family::Italian && node.played + 1 < node.number {
            moves.retain(|(_, next)| !next.in_check(!us));
        }
        if self.family == Family::Losing {
            prefer(&mut moves, |m| node.victim(m).is_some());
        }
        if self.english {
            prefer(&mut moves, |m| !node.moved.contains(m.from));
        }
        if self.shields && self.due(node) == us {
            prefer(&mut moves, |m| node.shields.iter().all(|shield| Some(shield.man) != node.victim(m)));
        }
        if self.forced_captures && self.due(node) != us && !moves.is_empty() {
            let captures = prefer(&mut moves, |m| node.victim(m).is_some());
            if !captures && self.skips && !node.state.in_check(us) {
                let state = State { liable: Bitboard::EMPTY, ..node.state.clone() };
                return vec![(None, Node::new(state, !us, node.number + usize::from(us.is_black())))];
            }
        }
        moves.into_iter().map(|(m, state)| (Some(m), self.after(node, m, state))).collect()
    }

    fn after(&self, node: &Node, m: Move, mut state: State) -> Node {
        let us = node.mover;
        if !self.en_passant {
            state.liable = Bitboard::EMPTY;
        }
        if !self.has_series() {
            let shields = if self.shields { self.shields_after(node, m, &state) } else { Vec::new() };
            return Node { shields, ..Node::new(state, !us, node.number + usize::from(us.is_black())) };
        }
        if node.played + 1 == node.number || self.family == Family::Scottish && state.in_check(!us) {
            return Node::new(state, !us, node.number + 1);
        }
        let mut moved = Bitboard::EMPTY;
        if self.english {
            moved = if node.moved.contains(m.from) { moved } else { node.moved }.with(m.to);
            moved.extend(node.rook_move(m).map(|(_, to)| to));
        }
        let mover = if self.is_progressive() { us } else { !us };
        Node { played: node.played + 1, moved, ..Node::new(state, mover, node.number) }
    }

    fn shields_after(&self, node: &Node, m: Move, state: &State) -> Vec<Shield> {
        let (us, mut shields) = (node.mover, node.shields.clone());
        let steps = || [(m.from, m.to)].into_iter().chain(node.rook_move(m));
        shields.retain_mut(|shield| {
            if shield.against != us {
                shield.man = steps().find(|&(from, _)| from == shield.man).map_or(shield.man, |(_, to)| to);
                return true;
            }
            shield.only_checks &= state.in_check(!us);
            Some(shield.man) != node.victim(m) && (node.number < shield.last_move || shield.only_checks)
        });
        if self.due(node) != us {
            let last_move = node.number + 1;
            shields.extend(steps().map(|(_, man)| Shield {
                man,
                against: !us,
                last_move,
                only_checks: true,
            }));
        }
        shields
    }

    /// The result at a node that has no ply.
    pub fn ending(&self, node: &Node) -> Outcome {
        let us = node.mover;
        let bare = Color::ALL.into_iter().find(|&color| node.state.board.by_color(color).is_empty());
        match self.family {
            Family::Losing => Outcome::Win(bare.unwrap_or(us)),
            Family::TakeAll => bare.map_or(Outcome::Draw, |color| Outcome::Win(!color)),
            Family::Composed { stalemate, is_self } if node.state.in_check(us) != stalemate => {
                Outcome::Win(if is_self { us } else { !us })
            }
            Family::Composed { .. } => Outcome::Draw,
            _ if node.state.in_check(us) => Outcome::Win(!us),
            _ => Outcome::Draw,
        }
    }

    pub fn outcome(&self, node: &Node) -> Option<Outcome> {
        self.plies(node).is_empty().then(|| self.ending(node))
    }

    /// The node after plies in UCI, if they are legal and make one whole turn.
    pub fn after_turn(&self, node: &Node, line: &[String]) -> Option<Node> {
        let mut node = node.clone();
        for (index, text) in line.iter().enumerate() {
            node = self.plies(&node).into_iter().find(|(ply, _)| uci(*ply) == *text)?.1;
            if (node.played == 0 || self.outcome(&node).is_some()) != (index + 1 == line.len()) {
                return None;
            }
        }
        Some(node)
    }
}
