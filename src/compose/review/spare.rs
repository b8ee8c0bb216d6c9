//! The men that a sound problem could do without. Each is taken off alone.

use std::fmt;
use std::ops::ControlFlow;

use serde::{Serialize, Serializer};

use super::{further, phases, with_prover};
use crate::board::{Bitboard, Piece, Ply, Role, Square};
use crate::compose::verdict::{MOST_LINES, has_no_cook};
use crate::formats::intention;
use crate::problem::family::{Member, TwinFamily};
use crate::problem::{Letters, Problem, legality};
use crate::rules::{Contest, Schedule, Task};
use crate::search::{Branch, Control, Count, Ending, Extent, Prover, Stop};
use crate::solve::{Options, Report, solver};

/// A man without whom every solution of every twin still works, and all the play that is written down.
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
    letters: Letters,
}

impl fmt::Display for DiagramMan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.piece.color.char(), self.letters.letter(self.piece.role), self.square)
    }
}

impl Serialize for DiagramMan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The play after a key must stay the same through so many defences.
const DEPTH: usize = 3;

/// The spare men of a sound problem, or `None` if the search for them was given up. Twins share their diagram, so a man
/// is spare only if he is so in each, and he is named with the first.
pub fn find(report: &Report, control: &Control) -> Option<Vec<Spare>> {
    let family = TwinFamily::of(&report.problem);
    if report.problem.is_set_play || !family.is_first() || family.others().any(|other| other.is_none()) {
        return Some(Vec::new());
    }
    let on_diagram = |member: &Member, spare: &[Spare], square| {
        spare.iter().find(|it| Some(it.man.square) == member.square_of(square)).cloned()
    };
    let own = alone(report, control)?;
    let spare = Square::ALL.into_iter().filter_map(|it| Some((it, on_diagram(family.own(), &own, it)?)));
    let mut spare = Vec::from_iter(spare);
    let options = Options { max_solutions: Some(MOST_LINES as u64), ..Options::default() };
    for other in family.others().flatten() {
        if spare.is_empty() {
            break;
        }
        let report = Some(further(control, |it| solver::run(&other.problem, &options, it)))
            .filter(Report::is_complete)?;
        if other.problem.is_set_play && report.count().is_zero() {
            continue;
        }
        let theirs = alone(&report, control)?;
        spare.retain_mut(|(square, spare)| {
            let Some(Spare { is_idle, .. }) = on_diagram(other, &theirs, *square) else { return false };
            // To stop cooks in one twin is enough.
            if spare.is_idle != Some(false) && is_idle != Some(true) {
                spare.is_idle = is_idle;
            }
            true
        });
    }
    Some(spare.into_iter().map(|(_, spare)| spare).collect())
}

/// The spare men of one twin.
fn alone(report: &Report, control: &Control) -> Option<Vec<Spare>> {
    match &report.problem.task {
        Task::Lines(schedule) => in_lines(report, schedule, control),
        Task::Keys(contest) if !contest.game.has_stretches() => after_keys(report, contest, control).ok(),
        _ => Some(Vec::new()),
    }
}

/// Each man who can be taken off, with the problem that is left. The play captures those on `taken`, so they are
/// part of it. So is a man whose last move lets his side castle.
fn removals(problem: &Problem, taken: Bitboard) -> impl Iterator<Item = (DiagramMan, Problem)> {
    let (men, letters) = (problem.start.position.men().iter(), problem.letters);
    let lost = |problem: &Problem| legality::lost_castlings(&problem.start.position, !problem.start.mover);
    men.filter(move |&(square, piece)| piece.role != Role::King && !taken.contains(square))
        .filter_map(move |(square, piece)| {
            Some((DiagramMan { piece, square, letters }, problem.without(square)?))
        })
        .filter(move |(_, rest)| lost(rest).is_subset(lost(problem)))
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
    let (problem, keys, mut spare) = (&report.problem, report.keys(), Vec::new());
    let Some(play) = with_prover(contest, control, |prover| play_of(prover, problem, contest, &keys))? else {
        return Ok(spare);
    };
    let flaws = written_flaws(problem, contest, &keys, control)?;
    for (man, rest) in removals(problem, targets(&play) | intention::written_targets(problem, contest)) {
        let Task::Keys(contest) = &rest.task else { continue };
        with_prover(contest, control, |prover| {
            if play_of(prover, &rest, contest, &keys)?.as_ref() == Some(&play)
                && written_flaws(&rest, contest, &keys, control)? == flaws
            {
                let tested = prover.keys(&contest.start, contest.within, Extent::All, &[]);
                let is_cooked = tested.found().len() > keys.len();
                let is_idle = (is_cooked || tested.ending == Ending::Complete).then_some(!is_cooked);
                spare.push(Spare { man, is_idle });
            }
            Ok::<_, Stop>(())
        })?;
    }
    Ok(spare)
}

/// What is wrong with the written variations, tries, threats and set play.
fn written_flaws(
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
    control: &Control,
) -> Result<Vec<String>, Stop> {
    let mut flaws = Vec::from_iter(with_prover(contest, control, |prover| {
        intention::flawed_variation(problem, contest, keys, |state, turns| prover.wins(state, turns))
    })?);
    phases::proofread(problem, contest, keys, control, &mut flaws).map(|()| flaws)
}

/// The play after these keys, and the set play if that is asked for. `None` if a key does not win.
fn play_of(
    prover: &Prover,
    problem: &Problem,
    contest: &Contest,
    keys: &[Ply],
) -> Result<Option<Vec<Branch>>, Stop> {
    let Contest { game, start, within, .. } = contest;
    let play = |&key: &Ply| {
        let wins = game.allows(start, key) && prover.wins(&game.after(start, key), within.less_one())?;
        wins.then(|| prover.key_play(start, key, *within, DEPTH)).transpose()
    };
    let set = problem.set_start().filter(|_| problem.has_set_play).map(|set| prover.set_play(&set, *within));
    let set = set.transpose()?.into_iter().flatten().map(|branch| Ok(Some(branch)));
    keys.iter().map(play).chain(set).collect()
}

/// The squares on which the play takes whatever stands there.
fn targets(play: &[Branch]) -> Bitboard {
    let own = |branch: &Branch| Bitboard::from_iter(branch.line.iter().map(|ply| ply.victim_square()));
    play.iter().flat_map(|branch| own(branch) | targets(&branch.next)).collect()
}
