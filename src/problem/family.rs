//! The problems that one composition makes: its twins, each with its set play and duplex.

use std::sync::Arc;

use super::twin::Change;
use super::{Composition, Fields, InputError, Problem};
use crate::board::Square;

/// One problem of a composition.
#[derive(Clone, Debug)]
pub struct Member {
    pub problem: Problem,
    /// Its twin's letter, and the changes that make that twin from the diagram.
    pub letter: String,
    pub changes: Vec<Change>,
}

/// All the problems of a composition, as one of them sees them. One that is refused is `None`.
#[derive(Clone, Debug)]
pub struct TwinFamily {
    members: Arc<[Option<Member>]>,
    own: usize,
}

/// The square to which a shift takes another.
pub fn shifted(square: Square, (from, to): (Square, Square)) -> Option<Square> {
    let (file, rank) =
        (square.file().offset(to.file() - from.file())?, square.rank().offset(to.rank() - from.rank())?);
    Some(Square::from_coords(file, rank))
}

impl Member {
    /// Where a man of the diagram stands here. `None` if a change names him, since he then makes the twin.
    pub fn square_of(&self, square: Square) -> Option<Square> {
        self.changes.iter().try_fold(square, |square, change| match *change {
            Change::Move(a, b) | Change::Exchange(a, b) => (square != a && square != b).then_some(square),
            Change::Remove(named) | Change::Add(_, named) => (square != named).then_some(square),
            Change::Rotate((_, image)) | Change::Mirror((_, image)) => Some(image(square)),
            Change::Shift(from, to) => shifted(square, (from, to)),
            _ => Some(square),
        })
    }
}

impl TwinFamily {
    /// The problems of these members, each of which knows the others.
    pub fn join(members: Vec<Result<Member, InputError>>) -> Vec<Result<Problem, InputError>> {
        let all: Arc<[_]> = members.iter().map(|member| member.as_ref().ok().cloned()).collect();
        let join = |(own, member): (usize, Result<Member, _>)| {
            let family = (all.len() > 1).then(|| TwinFamily { members: all.clone(), own });
            Ok(Problem { family, ..member?.problem })
        };
        members.into_iter().enumerate().map(join).collect()
    }

    /// The family of a problem: that of its composition, or else just its set play and itself.
    pub fn of(problem: &Problem) -> TwinFamily {
        problem.family.clone().unwrap_or_else(|| {
            let member = |problem| Some(Member { problem, letter: String::new(), changes: Vec::new() });
            let members: Arc<[_]> =
                problem.set_play().into_iter().chain([problem.clone()]).map(member).collect();
            TwinFamily { own: members.len() - 1, members }
        })
    }

    pub fn own(&self) -> &Member {
        self.members[self.own].as_ref().expect("a problem is a member of its family")
    }

    pub fn others(&self) -> impl Iterator<Item = Option<&Member>> {
        self.members.iter().enumerate().filter(|&(place, _)| place != self.own).map(|(_, it)| it.as_ref())
    }

    /// Whether its own member is the first that is no set play. What holds for them all is said of that one.
    pub fn is_first(&self) -> bool {
        let is_full = |member: &Option<Member>| member.as_ref().is_some_and(|it| !it.problem.is_set_play);
        self.members.iter().position(is_full) == Some(self.own)
    }
}

impl Composition {
    /// Each twin, with its set play and duplex. Unless `NoCastling` says who may castle, no castling is left that the
    /// position itself rules out.
    pub fn members(&self, defaults: &Fields) -> Vec<Result<Member, InputError>> {
        let (mut members, mut changes) = (Vec::new(), Vec::new());
        for version in self.versions(defaults) {
            if let Some((twin, _)) = &version.twin {
                changes.truncate(if twin.is_continued { usize::MAX } else { 0 });
                changes.extend(twin.changes.iter().cloned());
            }
            let member = |problem: Problem| {
                let mut problem =
                    if self.no_castling.any() { problem } else { problem.with_possible_castlings() };
                let id = problem.fields.id.clone();
                problem.notices =
                    problem.notices.into_iter().map(|it| self.fault(it, id.as_deref())).collect();
                Member { problem, letter: version.letter.clone(), changes: changes.clone() }
            };
            members.extend(version.parts.into_iter().map(|part| part.map(member)));
        }
        members
    }
}
