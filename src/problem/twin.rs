//! A diagram, and the changes that make its twins.

use super::InputError;
use super::fairy::{Fairy, FairyMan};
use crate::board::{Men, Piece, Role, Square};

/// What one twin is solved on.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub men: Men,
    pub stipulation: Option<String>,
    pub rules: Option<String>,
    pub fairy: Vec<Fairy>,
    /// Why it cannot be solved, such as a fairy man.
    pub refusal: Option<InputError>,
}

/// A turn or a reflection of the whole board, with its name.
pub type Transform = (&'static str, fn(Square) -> Square);

/// Turns are anticlockwise, and a mirror exchanges the two corners that name it.
pub const ROTATIONS: [Transform; 3] =
    [("90", Square::rotate_270), ("180", Square::rotate_180), ("270", Square::rotate_90)];
pub const MIRRORS: [Transform; 4] = [
    ("a1<-->h1", Square::flip_horizontal),
    ("a1<-->a8", Square::flip_vertical),
    ("a1<-->h8", Square::flip_anti_diagonal),
    ("a8<-->h1", Square::flip_diagonal),
];

/// One step from a setting to its twin.
#[derive(Clone, Debug)]
pub enum Change {
    Move(Square, Square),
    Exchange(Square, Square),
    Remove(Square),
    Add(Piece, Square),
    Substitute(Role, Role),
    Rotate(Transform),
    Mirror(Transform),
    Shift(Square, Square),
    SwapColors,
    Stipulation(String),
    Rules(String),
    /// What could not be read.
    Refusal(InputError),
}

#[derive(Clone, Debug, Default)]
pub struct Twin {
    /// It starts from the twin before, and not from the diagram.
    pub is_continued: bool,
    pub changes: Vec<Change>,
    /// Its changes as they were written, if they could not all be read.
    pub words: Option<String>,
    /// Its name, if its file gives one.
    pub letter: Option<String>,
    /// Where it stands in its file.
    pub line: Option<usize>,
}

/// The name of a twin by its place: `a` to `z`, then `z1`, `z2` and so on.
pub fn letter(index: usize) -> String {
    match index.checked_sub(26) {
        None => char::from(b'a' + index as u8).into(),
        Some(more) => format!("z{}", more + 1),
    }
}

impl Diagram {
    /// Keeps the first reason, unless that is only fairy chess and this one is a fault.
    pub fn refuse(&mut self, why: InputError) {
        if self.refusal.as_ref().is_none_or(|first| first.is_fairy() && !why.is_fairy()) {
            self.refusal = Some(why);
        }
    }

    pub fn add_fairy(&mut self, fairy: Fairy, why: InputError) {
        self.fairy.push(fairy);
        self.refuse(why);
    }

    pub fn fairy_men(&self) -> impl Iterator<Item = &FairyMan> {
        self.fairy.iter().filter_map(|fairy| if let Fairy::Man(man) = fairy { Some(man) } else { None })
    }

    pub fn add_rules(&mut self, words: &str) {
        self.rules = Some(self.rules.take().map_or(words.into(), |earlier| format!("{earlier},{words}")));
    }

    pub fn put(&mut self, man: Piece, square: Square) {
        self.take(square).ok();
        self.men.toggle(man, square);
    }

    fn take(&mut self, square: Square) -> Result<Piece, InputError> {
        let man = self.men.piece_at(square);
        let man = man.ok_or_else(|| InputError::new(format!("the twin needs a man on {square}")))?;
        self.men.toggle(man, square);
        Ok(man)
    }

    fn redraw(&mut self, each: impl Fn(Square, Piece) -> Option<(Square, Piece)>) -> Result<(), InputError> {
        for (square, man) in std::mem::take(&mut self.men).iter() {
            let (to, man) = each(square, man).ok_or_else(|| {
                InputError::new(format!("the twin shifts the man on {square} off the board"))
            })?;
            self.put(man, to);
        }
        Ok(())
    }

    pub fn change(&mut self, change: &Change) -> Result<(), InputError> {
        match *change {
            Change::Move(from, to) => self.take(from).map(|man| self.put(man, to))?,
            Change::Exchange(a, b) => {
                let [first, second] = [self.take(a)?, self.take(b)?];
                self.put(first, b);
                self.put(second, a);
            }
            Change::Remove(square) => self.take(square).map(drop)?,
            Change::Add(man, square) => self.put(man, square),
            Change::Substitute(old, new) => {
                self.redraw(|square, man| {
                    Some((square, if man.role == old { new.of(man.color) } else { man }))
                })?;
            }
            Change::Rotate((_, image)) | Change::Mirror((_, image)) => {
                self.redraw(|square, man| Some((image(square), man)))?
            }
            Change::Shift(from, to) => self.redraw(|square, man| {
                let (file, rank) = (
                    square.file().offset(to.file() - from.file())?,
                    square.rank().offset(to.rank() - from.rank())?,
                );
                Some((Square::from_coords(file, rank), man))
            })?,
            Change::SwapColors => self.redraw(|square, man| Some((square, man.role.of(!man.color))))?,
            Change::Stipulation(ref text) => self.stipulation = Some(text.clone()),
            Change::Rules(ref words) => self.rules = Some(words.clone()),
            Change::Refusal(ref why) => return Err(why.clone()),
        }
        Ok(())
    }
}
