//! The opening book: the engine's deep analysis of early positions, joined into a tree by minimax.

mod deepening;
mod listing;

use std::io::{self, Read, Write};
use std::sync::OnceLock;

pub use deepening::{Deepening, DeepeningError};
pub use listing::BookLine;
use rustc_hash::FxHashMap;

use crate::board::{Key, Ply};
use crate::formats::saved::book::{BookFile, BookRow};
use crate::formats::saved::work::damaged;
use crate::game::Rules;
use crate::problem::uci::{read_plies, write_line};
use crate::problem::{InputError, Problem, initial_array};
use crate::rules::{Game, State};
use crate::search::engine::Value;

/// The built-in books, with their rule words.
const EMBEDDED: [(&str, &[u8]); 2] =
    [("italian", include_bytes!("italian.jsonl")), ("scottish", include_bytes!("scottish.jsonl"))];

/// No position of a built-in book has fewer men.
const FEWEST_MEN: usize = 12;

/// Analysed positions of one game, each with its best turns. A score in it is a judgement, and no proof.
///
/// ```
/// use seriatim::{Book, Problem};
///
/// let start = Problem::series("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", "italian", 1)?;
/// let first_moves = Book::built_in(&"italian".parse()?).lines(&start)?;
/// assert!(first_moves.len() == 20 && first_moves[0].score > first_moves[19].score);
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Book {
    game: Game,
    /// In the order in which they were first analysed.
    pages: Vec<BookPage>,
    /// The place of each position's page.
    index: FxHashMap<Key, usize>,
}

/// One analysed position.
#[derive(Clone, Debug)]
struct BookPage {
    /// The plies that lead to it from the initial array.
    line: Vec<Ply>,
    /// The effort of its analysis, and how many turns that was to give.
    nodes: u64,
    top: usize,
    turns: Vec<BookTurn>,
}

#[derive(Clone, Debug)]
struct BookTurn {
    plies: Vec<Ply>,
    end: State,
    /// For its chooser, by the analysis of its own page.
    judged: Value,
    /// The same by the pages that follow, if there are any.
    value: Value,
}

impl Book {
    /// The book that comes with the program. It is empty for any game but Italian and Scottish progressive chess.
    pub fn built_in(rules: &Rules) -> Book {
        Book::embedded(&rules.game).cloned().unwrap_or_else(|| Book::empty(rules))
    }

    /// A book with no position.
    pub fn empty(rules: &Rules) -> Book {
        Book { game: rules.game.clone(), pages: Vec::new(), index: FxHashMap::default() }
    }

    /// The built-in book, if it may have a state. To read it takes longer than to solve a small ending.
    pub(super) fn embedded_for(game: &Game, state: &State) -> Option<&'static Book> {
        (state.position.men().occupied().count() >= FEWEST_MEN).then(|| Book::embedded(game)).flatten()
    }

    fn embedded(game: &Game) -> Option<&'static Book> {
        static BOOKS: [OnceLock<Option<Book>>; EMBEDDED.len()] = [const { OnceLock::new() }; EMBEDDED.len()];
        let place =
            EMBEDDED.iter().position(|(words, _)| words.parse().is_ok_and(|other| game.is_same(&other)))?;
        BOOKS[place].get_or_init(|| Book::read(EMBEDDED[place].1).ok()).as_ref()
    }

    /// Reads what [`Book::write`] wrote.
    pub fn read(input: impl Read) -> Result<Book, InputError> {
        let BookFile { rules, rows } = BookFile::read(input)?;
        let mut book = Book::empty(&rules.parse()?);
        for row in rows {
            let page = book
                .page_of(&row)
                .ok_or_else(|| damaged(&format!("the row of `{}` is illegal", row.line)))?;
            book.insert(page);
        }
        book.back_up();
        Ok(book)
    }

    fn page_of(&self, BookRow { line, nodes, top, turns }: &BookRow) -> Option<BookPage> {
        let game = &self.game;
        let line =
            if line.is_empty() { Vec::new() } else { read_plies(game, &initial_array(&game.laws), line)? };
        let start = self.state_after(&line);
        let turn = |(plies, pawns): &(String, f64)| {
            let plies = read_plies(game, &start, plies)?;
            let (end, length) = game.play_turn(&start, &plies)?;
            let judged = Value::of_score(*pawns);
            (length == plies.len()).then_some(BookTurn { plies, end, judged, value: judged })
        };
        let turns = turns.iter().map(turn).collect::<Option<Vec<_>>>().filter(|turns| !turns.is_empty())?;
        Some(BookPage { line, nodes: *nodes, top: *top, turns })
    }

    /// Writes it as JSON Lines, with a version and a checksum.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let row = |page: &BookPage| BookRow {
            line: write_line(&page.line),
            nodes: page.nodes,
            top: page.top,
            turns: page.turns.iter().map(|turn| (write_line(&turn.plies), turn.judged.pawns())).collect(),
        };
        BookFile { rules: self.game.to_string(), rows: self.pages.iter().map(row).collect() }.write(out)
    }

    /// The rules of its game.
    pub fn rules(&self) -> Rules {
        Rules { game: self.game.clone() }
    }

    /// How many positions have been analysed.
    pub fn positions(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn check_rules(&self, game: &Game) -> Result<(), InputError> {
        match self.game.is_same(game) {
            true => Ok(()),
            false => {
                Err(InputError::new(format!("the book is of `{}`, and the game of `{game}`", self.game)))
            }
        }
    }

    /// The plies that lead from the initial array to a problem, which must be at the start of a turn of a game that goes on.
    fn line_to(&self, problem: &Problem) -> Result<Vec<Ply>, InputError> {
        let (game, record) = (problem.game()?, problem.record());
        self.check_rules(game)?;
        match () {
            () if !record.start.is_initial() => Err("a book's lines start from the initial array".into()),
            () if game.outcome(&problem.start).is_some() => Err("the game is already over".into()),
            () if !problem.start.starts_turn() => {
                Err("a book has whole turns, and the last of these is unfinished".into())
            }
            () => Ok(record.line()),
        }
    }

    /// Its best turns in a state, for as long as they have been followed up. One that has not rests on no more than a usual search.
    pub(super) fn turns(&self, state: &State) -> Vec<(Vec<Ply>, Value)> {
        let turns = self.page(state).into_iter().flat_map(|page| &page.turns);
        let followed = turns.take_while(|turn| self.page(&turn.end).is_some());
        followed.map(|turn| (turn.plies.clone(), turn.value)).collect()
    }

    fn state_after(&self, line: &[Ply]) -> State {
        self.game.after_line(&initial_array(&self.game.laws), line)
    }

    fn page(&self, state: &State) -> Option<&BookPage> {
        self.index.get(&self.game.end_key(state)).map(|&place| &self.pages[place])
    }

    /// Adds a page, in place of any that its position had.
    fn insert(&mut self, page: BookPage) {
        let place =
            *self.index.entry(self.game.end_key(&self.state_after(&page.line))).or_insert(self.pages.len());
        match self.pages.get_mut(place) {
            Some(old) => *old = page,
            None => self.pages.push(page),
        }
    }

    /// Gives each turn the value of the best turn that follows it, and puts each page's turns in order. A longer line goes first,
    /// so the page that follows is ready.
    fn back_up(&mut self) {
        let mut places = Vec::from_iter(0..self.pages.len());
        places.sort_by_key(|&place| std::cmp::Reverse(self.pages[place].line.len()));
        for place in places {
            let us = self.game.chooser(&self.state_after(&self.pages[place].line));
            let mut turns = std::mem::take(&mut self.pages[place].turns);
            for turn in &mut turns {
                let later = self
                    .page(&turn.end)
                    .and_then(|page| page.turns.first())
                    .map(|best| best.value.sooner_by(-1));
                let later =
                    later.map(|value| if self.game.chooser(&turn.end) == us { value } else { -value });
                turn.value = later.unwrap_or(turn.judged);
            }
            turns.sort_by_key(|turn| -turn.value);
            self.pages[place].turns = turns;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_of_a_built_in_book_is_looked_up() {
        for (words, _) in EMBEDDED {
            let book = Book::built_in(&words.parse().unwrap());
            let is_looked_up =
                |page: &BookPage| Book::embedded_for(&book.game, &book.state_after(&page.line)).is_some();
            assert!(book.positions() > 0 && book.pages.iter().all(is_looked_up), "{words}");
        }
    }
}
