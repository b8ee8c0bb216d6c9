//! The men that a sound problem could do without. Each is taken off alone.

use std::fmt;
use std::ops::ControlFlow;

use serde::{Serialize, Serializer};

use super::{further, with_prover};
use crate::board::{Bitboard, Piece, Ply, Role, Square};
use crate::compose::verdict::{MOST_LINES, has_no_cook};
use crate::formats::popeye::writer::man;
use crate::problem::Problem;
use crate::rules::{Contest, Schedule, Task};
use crate::search::{Branch, Control, Count, Ending, Extent, Prover, Stop};
use crate::solve::Report;

/// A man without whom every solution still works.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spare {
    /// Which man it is.
    pub man: DiagramMan,
    /// Whether the problem is sound without him. If not, he only stops cooks. `None` if the search was given up.
    #[serde(rename = "idle")]
    pub is_idle: Option<bool>,
}

/// A man of the diagram. He is shown by his colour, letter and square, such as `bPa7`.
#[derive(Clone, Copy, Debug)]
pub struct DiagramMan {
    piece: Piece,
    square: Square,
}

impl fmt::Display for DiagramMan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.piece.color.char(), man(self.piece, self.square))
    }
}

impl Serialize for DiagramMan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The play after a key must stay the same through so many defences.
const DEPTH: usize = 3;

/// The spare men of a sound problem, or `None` if the search for them was given up.
pub fn find(report: &Report, control: &Control) -> Option<Vec<Spare>> {
    match &report.problem.task {
        Task::Lines(schedule) => in_lines(report, schedule, control),
        Task::Keys(contest) if !contest.game.has_stretches() => after_keys(report, contest, control).ok(),
        _ => Some(Vec::new()),
    }
}

/// Each man who can be taken off, with the problem that is left. The play captures those on `taken`, so they are
/// part of it.
fn removals(problem: &Problem, taken: Bitboard) -> impl Iterator<Item = (DiagramMan, Problem)> {
    let men = problem.start.position.men().iter();
    men.filter(move |&(square, piece)| piece.role != Role::King && !taken.contains(square))
        .filter_map(|(square, piece)| Some((DiagramMan { piece, square }, problem.without(square)?)))
}

fn in_lines(report: &Report, schedule: &Schedule, control: &Control) -> Option<Vec<Spare>> {
    let lines = Some(report.listed_lines(MOST_LINES))
        .filter(|lines| report.count() == Count::from(lines.len() as u64))?;
    let taken = lines.iter().flatten().map(|ply| ply.victim_square()).collect();
    let unneeded = removals(&report.problem, taken)
        .filter(|(_, rest)| lines.iter().all(|line| schedule.finish(&rest.start.position, line).is_some()));
    let is_idle = |rest: Problem| {
        let stop = |_: &[Ply]| ControlFlow::Break(());
        further(control, |control| has_no_cook(&rest.start.position, schedule, &lines, control, stop)).ok()
    };
    Some(unneeded.map(|(man, rest)| Spare { man, is_idle: is_idle(rest) }).collect())
}

fn after_keys(report: &Report, contest: &Contest, control: &Control) -> Result<Vec<Spare>, Stop> {
    let (keys, mut spare) = (report.keys(), Vec::new());
    let play = with_prover(contest, control, |prover| play_of(prover, contest, &keys))?;
    for (man, rest) in removals(&report.problem, targets(play.as_deref().unwrap_or_default())) {
        let Task::Keys(rest) = &rest.task else { continue };
        with_prover(rest, control, |prover| {
            if play.is_some() && play_of(prover, rest, &keys)? == play {
                let tested = prover.keys(&rest.start, rest.within, Extent::All, &[]);
                let is_cooked = tested.found().len() > keys.len();
                let is_idle = (is_cooked || tested.ending == Ending::Complete).then_some(!is_cooked);
                spare.push(Spare { man, is_idle });
            }
            Ok::<_, Stop>(())
        })?;
    }
    Ok(spare)
}

/// The play after these keys, unless one of them does not win.
fn play_of(prover: &Prover, contest: &Contest, keys: &[Ply]) -> Result<Option<Vec<Branch>>, Stop> {
    let Contest { game, start, within, .. } = contest;
    let play = |&key: &Ply| {
        let wins = game.allows(start, key) && prover.wins(&game.after(start, key), within.less_one())?;
        wins.then(|| prover.key_play(start, key, *within, DEPTH)).transpose()
    };
    keys.iter().map(play).collect()
}

/// The squares on which the play takes whatever stands there.
fn targets(play: &[Branch]) -> Bitboard {
    let own = |branch: &Branch| Bitboard::from_iter(branch.line.iter().map(|ply| ply.victim_square()));
    play.iter().flat_map(|branch| own(branch) | targets(&branch.next)).collect()
}
