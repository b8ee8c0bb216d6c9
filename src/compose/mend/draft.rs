//! A problem that is to be mended, as it stands or shifted, with what is intended in each of its parts.

use super::Setting;
use super::part::PartCheck;
use crate::board::{Bitboard, Men, Square};
use crate::formats::Entry;
use crate::problem::family::{Member, shifted};
use crate::problem::twin::Change;
use crate::problem::{Composition, InputError, legality, write_fen};
use crate::search::{Control, Stop};

pub struct Original {
    entry: Entry,
    composition: Composition,
    /// Where it takes one square, if it is a shift of the diagram.
    pub shift: Option<(Square, Square)>,
    pub parts: Vec<PartCheck>,
}

/// The squares that a twin's change names.
fn squares_of(change: &mut Change) -> Vec<&mut Square> {
    match change {
        Change::Move(a, b) | Change::Exchange(a, b) => vec![a, b],
        Change::Remove(square) | Change::Add(_, square) => vec![square],
        _ => Vec::new(),
    }
}

fn places(entry: &Entry, composition: &Composition) -> Result<Vec<Member>, InputError> {
    composition.members(entry.defaults()).into_iter().collect()
}

impl Original {
    /// The inner error says that a search was cut short before the intention was known.
    pub fn of(entry: &Entry, control: &Control) -> Result<Result<Original, Stop>, InputError> {
        let (composition, mut parts) = (entry.composition()?, Vec::new());
        for place in places(entry, &composition)? {
            let id = place.problem.id().filter(|_| entry.name().is_some()).map(String::from);
            match PartCheck::new(place, composition.no_castling, control) {
                Ok(Ok(part)) => parts.extend(part),
                Ok(Err(why)) => return Err(InputError::new(why).of(id).at(entry.line())),
                Err(stop) => return Ok(Err(stop)),
            }
        }
        Ok(Ok(Original { entry: entry.clone(), composition, shift: None, parts }))
    }

    pub fn men(&self) -> Men {
        self.composition.diagram.men
    }

    fn changes(&self) -> impl Iterator<Item = Change> {
        self.composition.twins.iter().flat_map(|twin| twin.changes.iter().cloned())
    }

    pub fn named_squares(&self) -> Bitboard {
        let squares =
            |mut change| Bitboard::from_iter(squares_of(&mut change).into_iter().map(|square| *square));
        self.changes().map(squares).fold(Bitboard::EMPTY, |all, more| all | more)
    }

    /// Each shift that keeps the men and the intended play on the board, the shortest first. The squares that twins name
    /// go with the men, which has no plain meaning once a twin has turned the board.
    pub fn shifts(&self) -> impl Iterator<Item = Original> {
        let turns = self.changes().any(|change| matches!(change, Change::Rotate(_) | Change::Mirror(_)));
        let from = self.men().occupied().first().filter(|_| !turns || self.named_squares().is_empty());
        let mut shifts = Vec::from_iter(
            from.into_iter().flat_map(|from| (!Bitboard::from(from)).into_iter().map(move |to| (from, to))),
        );
        shifts.sort_by_key(|&(from, to)| from.file().distance(to.file()) + from.rank().distance(to.rank()));
        shifts.into_iter().filter_map(|shift| self.shifted(shift))
    }

    fn shifted(&self, shift: (Square, Square)) -> Option<Original> {
        let mut composition = self.composition.clone();
        composition.diagram.change(&Change::Shift(shift.0, shift.1)).ok()?;
        for square in composition.twins.iter_mut().flat_map(|twin| &mut twin.changes).flat_map(squares_of) {
            *square = shifted(*square, shift)?;
        }
        composition.passed =
            composition.passed.into_iter().filter_map(|square| shifted(square, shift)).collect();
        let mut places = places(&self.entry, &composition).ok()?.into_iter();
        let part = |part: &PartCheck| {
            part.shifted(places.find(|place| place.problem.id() == part.place.problem.id())?)
        };
        let parts = self.parts.iter().map(part).collect::<Option<_>>()?;
        Some(Original { entry: self.entry.clone(), composition, shift: Some(shift), parts })
    }

    /// False if the diagram or a twin plainly cannot arise in a game.
    pub fn can_arise(&self, men: &Men) -> bool {
        let judged =
            self.parts.iter().filter(|part| !part.place.problem.is_set_play && part.laws().has_checks());
        judged.filter_map(|part| part.trial(men)).all(|trial| legality::faults(&trial.start).is_empty())
    }

    /// The problem with other men, which have passed its trials.
    pub fn setting(&self, men: &Men, change: String) -> Setting {
        let trials = Vec::from_iter(self.parts.iter().filter_map(|part| part.trial(men)));
        let mut composition = self.composition.clone();
        composition.diagram.men = *men;
        if trials.iter().any(|trial| !trial.keeps_text()) {
            let (mut rows, mut letter) = (Vec::new(), "");
            for trial in trials.iter().filter(|trial| !trial.part.place.problem.is_set_play) {
                let opens = std::mem::replace(&mut letter, &trial.part.place.letter) != letter;
                rows.push(if opens { format!("{letter}) {}", trial.text()) } else { trial.text() });
            }
            composition.solution = Some(rows.join("\n"));
        }
        let first =
            trials.iter().find(|trial| !trial.part.place.problem.is_set_play).expect("a problem has a part");
        let fen = match composition.is_zero {
            true => composition.fen(men, first.start.mover),
            false => write_fen(&first.start),
        };
        Setting { change, fen, entry: self.entry.with_composition(composition) }
    }
}
