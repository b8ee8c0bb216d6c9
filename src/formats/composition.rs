//! A composed problem as composers keep it: a diagram, options and twins. Each of its parts is a problem.

use super::fen::write_board;
use super::{Fields, InputError, Problem};
use crate::board::{Bitboard, Color, File, Men, Piece, Rank, Role, Square, forward};
use crate::rules::Stipulation;

/// What one twin is solved on.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub men: Men,
    pub stipulation: Option<String>,
    pub rules: Option<String>,
    /// Why it cannot be solved, such as a fairy man.
    pub refusal: Option<String>,
}

/// One step from a setting to its twin.
#[derive(Clone, Debug)]
pub enum Change {
    Move(Square, Square),
    Exchange(Square, Square),
    Remove(Square),
    Add(Piece, Square),
    Substitute(Role, Role),
    /// A turn or a reflection of the whole board.
    Transform(fn(Square) -> Square),
    Shift(Square, Square),
    SwapColors,
    Stipulation(String),
    Rules(String),
    Refusal(String),
}

#[derive(Clone, Debug, Default)]
pub struct Twin {
    /// It starts from the twin before, and not from the diagram.
    pub is_continued: bool,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Default)]
pub struct Composition {
    pub authors: Vec<String>,
    pub sources: Vec<String>,
    pub intended: Option<u64>,
    pub diagram: Setting,
    /// The diagram is only what the twins are made from.
    pub is_zero: bool,
    pub twins: Vec<Twin>,
    pub set_play: bool,
    pub duplex: bool,
    pub half_duplex: bool,
    pub white_to_play: bool,
    pub passed: Bitboard,
    /// The squares of the men that have moved, and so cannot castle.
    pub no_castling: Bitboard,
}

/// The most twins of one problem.
const MOST_TWINS: usize = 1000;

impl Setting {
    pub fn put(&mut self, man: Piece, square: Square) {
        self.take(square).ok();
        self.men.toggle(man, square);
    }

    fn take(&mut self, square: Square) -> Result<Piece, String> {
        let man = self.men.piece_at(square).ok_or_else(|| format!("the twin needs a man on {square}"))?;
        self.men.toggle(man, square);
        Ok(man)
    }

    fn redraw(&mut self, each: impl Fn(Square, Piece) -> Option<(Square, Piece)>) -> Result<(), String> {
        for (square, man) in std::mem::take(&mut self.men).iter() {
            let (to, man) = each(square, man)
                .ok_or_else(|| format!("the twin shifts the man on {square} off the board"))?;
            self.put(man, to);
        }
        Ok(())
    }

    fn change(&mut self, change: &Change) -> Result<(), String> {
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
            Change::Transform(image) => self.redraw(|square, man| Some((image(square), man)))?,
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

/// `a` to `z`, then `z1`, `z2` and so on.
fn letter(index: usize) -> String {
    match index.checked_sub(26) {
        None => char::from(b'a' + index as u8).into(),
        Some(more) => format!("z{}", more + 1),
    }
}

impl Composition {
    /// Each twin, with its set play and duplex, as a problem. Their ids are the number of the composition in its
    /// file, with the twin's letter and the part's name.
    pub fn parts(&self, number: usize, line: usize, defaults: &Fields) -> Vec<Result<Problem, InputError>> {
        let error = |id, why| InputError::new(why).of(Some(id)).at(Some(line));
        if self.twins.len() > MOST_TWINS {
            return vec![Err(error(number.to_string(), format!("the limit is {MOST_TWINS} twins")))];
        }
        let mut settings = vec![self.diagram.clone()];
        for Twin { is_continued, changes } in &self.twins {
            let mut setting = settings[if *is_continued { settings.len() - 1 } else { 0 }].clone();
            let fault = changes.iter().find_map(|change| setting.change(change).err());
            setting.refusal = setting.refusal.or(fault);
            settings.push(setting);
        }
        let mut parts = Vec::new();
        for (index, setting) in settings.iter().skip(usize::from(self.is_zero)).enumerate() {
            let id = format!("{number}{}", if self.twins.is_empty() { String::new() } else { letter(index) });
            let all = self.parts_of(setting, &id, defaults).unwrap_or_else(|why| vec![Err(error(id, why))]);
            parts.extend(all.into_iter().map(|part| part.map_err(|error| error.at(Some(line)))));
        }
        parts
    }

    fn parts_of(
        &self,
        setting: &Setting,
        id: &str,
        defaults: &Fields,
    ) -> Result<Vec<Result<Problem, InputError>>, String> {
        setting.refusal.clone().map_or(Ok(()), Err)?;
        let text = setting
            .stipulation
            .as_ref()
            .or(defaults.stip.as_ref())
            .ok_or("the problem has no stipulation")?;
        let mut stipulation: Stipulation = text.parse()?;
        if self.white_to_play {
            stipulation = stipulation
                .without_first_move()
                .ok_or_else(|| format!("WhiteToPlay does not apply to `{text}`"))?;
        }
        let part = |name: String, stipulation: Stipulation, is_reversed: bool, is_set: bool| {
            let starter = stipulation.usual_starter() ^ is_reversed;
            let join = |texts: &[String], between| Some(texts.join(between)).filter(|text| !text.is_empty());
            Problem::from_fields(Fields {
                id: Some(name),
                fen: Some(self.fen(&setting.men, starter, is_set)),
                stip: Some(stipulation.to_string()),
                rules: setting.rules.clone(),
                solutions: self.intended.filter(|_| !is_set).map(|count| count.to_string()),
                author: join(&self.authors, " & "),
                source: join(&self.sources, ", "),
                ..Fields::default()
            })
        };
        let mut parts = Vec::new();
        for is_reversed in
            [(!self.half_duplex).then_some(false), (self.duplex || self.half_duplex).then_some(true)]
                .into_iter()
                .flatten()
        {
            let name = format!("{id}{}", if is_reversed { " duplex" } else { "" });
            // A side that is in check cannot leave out its first move.
            let is_free = setting.men.checkers(stipulation.usual_starter() ^ is_reversed).is_empty();
            if let Some(set) =
                stipulation.set_play().filter(|_| self.set_play && is_free && setting.rules.is_none())
            {
                parts.push(part(format!("{name} set play"), set, is_reversed, true));
            }
            parts.push(part(name, stipulation, is_reversed, false));
        }
        Ok(parts)
    }

    /// An en passant square serves the parts in which it is a pawn's of the side that has just moved.
    fn fen(&self, men: &Men, starter: Color, is_set: bool) -> String {
        let may_castle = |&rook: &Square| {
            let (color, king) =
                (Color::from_white(rook.rank() == Rank::First), Square::from_coords(File::E, rook.rank()));
            men.of(color, Role::Rook).contains(rook)
                && men.of(color, Role::King).contains(king)
                && self.no_castling.is_disjoint(Bitboard::from(rook).with(king))
        };
        let passable = forward(starter, men.of(!starter, Role::Pawn)) & starter.relative_rank(Rank::Sixth);
        let passed = if is_set { Bitboard::EMPTY } else { self.passed & passable };
        write_board(men, starter, Bitboard::CORNERS.into_iter().filter(may_castle).collect(), passed)
    }
}
