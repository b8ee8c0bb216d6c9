//! One twin, set play or duplex of a problem that is to be mended: whether a setting keeps its intention, and no more.

use std::ops::ControlFlow;
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::board::{Bitboard, Men, Ply, Position, Role, castling_king};
use crate::compose::verdict::{Verdict, has_no_cook, stop_of};
use crate::formats::intention;
use crate::problem::family::{Member, shifted};
use crate::problem::fen::{passable, rooks_at_home};
use crate::problem::twin::Diagram;
use crate::problem::{Problem, Question, legality};
use crate::rules::{Contest, Goal, Laws, Schedule, State, Task, Turns};
use crate::search::{Control, Ending, Extent, Progress, Prover, Stop};
use crate::solve::{Options, Solution, solver};

/// So many cooks are learnt from the problem as it stands, and so many are kept in all.
const FIRST_COOKS: usize = 200;
const MOST_COOKS: usize = 2000;

/// Whole lines, or keys, or first stretches.
type Intended = Vec<Vec<Ply>>;

pub struct PartCheck {
    pub place: Member,
    /// The men who have moved, and so cannot castle.
    no_castling: Bitboard,
    /// `None` if the written solution does not work as the problem stands, and so is to be read in each setting.
    intended: Option<Intended>,
    /// The written solution is about these squares.
    is_as_written: bool,
    /// The cooks that settings have had.
    cooks: RwLock<Intended>,
}

/// A part in one setting, where its intended play is legal.
pub struct Setup<'a> {
    pub part: &'a PartCheck,
    pub start: State,
    task: Task,
    lines: Intended,
}

/// The solutions of a problem, if it is sound.
fn solutions_if_sound(problem: &Problem, control: &Control) -> Result<Option<Intended>, Stop> {
    let options = Options { extent: Extent::UntilUnsound, max_solutions: None, ..Options::default() };
    let report = solver::run(problem, &options, control.inner(control.threads, &Progress::default()));
    stop_of(report.shortfall().unwrap_or(report.ending()))?;
    let is_sound = report.verdict_by_count() == Verdict::Sound;
    Ok(is_sound.then(|| {
        report.forced.as_ref().map_or_else(|| report.listed_lines(usize::MAX), |it| it.firsts.clone())
    }))
}

impl PartCheck {
    /// A part whose solution is not written down in full must be sound, and then keeps the solutions that it has. Set play
    /// that is neither is left out.
    pub fn new(
        place: Member,
        no_castling: Bitboard,
        control: &Control,
    ) -> Result<Result<Option<PartCheck>, String>, Stop> {
        let place = Member { problem: place.problem.in_its_letters(), ..place };
        let (problem, written) = (&place.problem, place.problem.written_alone());
        let count = written.sure();
        let is_whole = count > 0
            && problem.intended_solutions().map_or(written.unread == 0, |intended| count >= intended);
        let intended = match is_whole {
            true => written.faults.is_empty().then_some(written.solutions),
            false => match solutions_if_sound(problem, control)? {
                Some(lines) => Some(lines),
                None if place.problem.is_set_play => return Ok(Ok(None)),
                None => {
                    return Ok(Err("to be mended it needs each intended solution, written in full".into()));
                }
            },
        };
        if let Some(number) = problem.intended_solutions().filter(|&number| is_whole && count > number) {
            return Ok(Err(format!(
                "{count} solutions are written down, but the number intended is {number}"
            )));
        }
        Ok(Ok(Some(PartCheck::of(place, no_castling, intended, true))))
    }

    fn of(place: Member, no_castling: Bitboard, intended: Option<Intended>, is_as_written: bool) -> Self {
        PartCheck { place, no_castling, intended, is_as_written, cooks: RwLock::default() }
    }

    pub fn laws(&self) -> Laws {
        self.place.problem.game().map_or(Laws::ORTHODOX, |game| game.laws)
    }

    /// The same part with all its men shifted to this place, if its play can go with them.
    pub fn shifted(&self, place: Member) -> Option<PartCheck> {
        let goal = match &place.problem.task {
            Task::Lines(schedule) => schedule.goal,
            Task::Keys(contest) | Task::Win(contest) => contest.game.goal,
        };
        let first = |place: &Member| place.problem.start.position.men().occupied().first();
        let shift = first(&self.place).zip(first(&place)).filter(|_| !matches!(goal, Goal::Target(_)))?;
        let ply = |&ply: &Ply| match ply {
            Ply::SKIP => Some(ply),
            _ => Some(Ply { from: shifted(ply.from, shift)?, to: shifted(ply.to, shift)?, ..ply }),
        };
        let intended = self
            .intended
            .as_ref()?
            .iter()
            .map(|line| line.iter().map(ply).collect())
            .collect::<Option<_>>()?;
        let problem = Problem { letters: self.place.problem.letters, ..place.problem };
        let place = Member { problem, ..place };
        Some(PartCheck::of(place, self.no_castling, Some(intended), false))
    }

    /// Where the part starts if the diagram has these men.
    fn start(&self, men: &Men) -> Option<State> {
        let mut diagram = Diagram { men: *men, ..Diagram::default() };
        self.place.changes.iter().try_for_each(|change| diagram.change(change)).ok()?;
        let (men, laws, mut start) = (diagram.men, self.laws(), self.place.problem.start);
        let is_possible = match laws.has_checks() {
            true => men.checkers(!start.mover).is_empty(),
            false => men.side(start.mover).any() && men.side(!start.mover).any(),
        };
        let may_castle = |&rook: &_| {
            laws.castling && self.no_castling.is_disjoint(Bitboard::from(rook).with(castling_king(rook).0))
        };
        let passed = start.position.passed(!start.mover) & passable(&men, start.mover);
        let rooks = rooks_at_home(&men).into_iter().filter(may_castle).collect();
        start.position = Position::new(men, rooks, passed);
        if self.no_castling.is_empty() && self.place.problem.is_composed() {
            let lost =
                legality::lost_castlings(&start.position, start.mover ^ !self.place.problem.is_set_play);
            start.position = Position::new(men, rooks & !lost, passed);
        }
        let has_stray_pawn = men.role(Role::Pawn).intersects(Bitboard::BACKRANKS);
        (is_possible && !has_stray_pawn).then_some(start)
    }

    /// The part with these men in the diagram, unless that is no position or its intended play fails at a glance.
    pub fn trial(&self, men: &Men) -> Option<Setup<'_>> {
        let (start, problem) = (self.start(men)?, &self.place.problem);
        let task = match &problem.question {
            Question::Composed(stipulation) => stipulation.task(start.position, start.mover),
            Question::Game(game, _) => Task::Lines(game.schedule(&start)),
        };
        let mut trial = Setup { part: self, start, task, lines: Intended::new() };
        trial.lines = match &self.intended {
            Some(lines) => {
                let adapted =
                    lines.iter().map(|line| Some(trial.adapted(line)).filter(|line| trial.allows(line)));
                adapted.collect::<Option<_>>()?
            }
            None => Some(trial.problem().written_alone()).filter(|it| it.faults.is_empty())?.solutions,
        };
        let is_full =
            |line: &Vec<Ply>| !matches!(&trial.task, Task::Lines(it) if it.played(line.len()) < it.longest);
        let is_counted = problem.intended_solutions().is_none_or(|count| count == trial.lines.len() as u64);
        (!trial.lines.is_empty() && is_counted && trial.lines.iter().all(is_full)).then_some(trial)
    }

    fn learn(&self, cook: &[Ply]) {
        let mut cooks = self.cooks.write().expect("no holder panics");
        if cooks.len() < MOST_COOKS && !cooks.iter().any(|known| known == cook) {
            cooks.push(cook.into());
        }
    }
}

impl Setup<'_> {
    fn problem(&self) -> Problem {
        Problem { start: self.start, task: self.task.clone(), ..self.part.place.problem.clone() }
    }

    /// A line of the part as it stands, with each man who has been moved starting from his new square.
    fn adapted(&self, line: &[Ply]) -> Vec<Ply> {
        let (old, new) = (self.part.place.problem.start.position.men(), self.start.position.men());
        let (mut line, mut touched) = (line.to_vec(), Bitboard::EMPTY);
        for ply in line.iter_mut().filter(|ply| **ply != Ply::SKIP) {
            let is_gone = |man: &_| !touched.contains(ply.from) && new.piece_at(ply.from) != Some(*man);
            if let Some(man) = old.piece_at(ply.from).filter(is_gone) {
                let arrived = new.of(man.color, man.role) & !old.of(man.color, man.role) & !touched;
                touched.add(ply.from);
                ply.from = arrived.first().unwrap_or(ply.from);
            }
            touched |= ply.arrivals().with(ply.from);
        }
        line
    }

    /// Whether a line is a solution, or where the opponent resists whether it is legal.
    fn allows(&self, line: &[Ply]) -> bool {
        match &self.task {
            Task::Lines(schedule) => schedule.finish(&self.start.position, line).is_some(),
            Task::Keys(Contest { game, .. }) | Task::Win(Contest { game, .. }) => {
                let step = |state, &ply| game.allows(&state, ply).then(|| game.after(&state, ply));
                line.iter().try_fold(self.start, step).is_some()
            }
        }
    }

    /// Whether a whole line that has cooked some setting cooks this one. The latest are the likeliest to.
    pub fn has_known_cook(&self) -> bool {
        let cooks = || self.part.cooks.read().expect("no holder panics");
        matches!(self.task, Task::Lines(_))
            && cooks().iter().rev().any(|cook| self.allows(cook) && !self.lines.contains(cook))
    }

    /// The intended solutions, a row for each.
    pub fn text(&self) -> String {
        text_of(&self.problem(), &self.lines)
    }

    /// Whether the composer's own text still gives them.
    pub fn keeps_text(&self) -> bool {
        let is_same = |lines: &Intended| {
            *lines == self.lines && text_of(&self.part.place.problem, lines) == self.text()
        };
        self.part.is_as_written && self.part.intended.as_ref().is_none_or(is_same)
    }
}

fn text_of(problem: &Problem, lines: &Intended) -> String {
    let sign = if matches!(problem.task, Task::Keys(_)) { "!" } else { "" };
    let rows =
        Vec::from_iter(lines.iter().map(|line| format!("{}{sign}", Solution::of(problem, line).text())));
    problem.letters.translate(&rows.join("\n"))
}

/// What solves the settings of one part. Where the opponent resists they share a prover, and so its table.
pub struct PartSolver<'a> {
    control: &'a Control<'a>,
    prover: Option<Prover<'a>>,
}

impl<'a> PartSolver<'a> {
    pub fn new(part: &'a PartCheck, control: &'a Control<'a>) -> PartSolver<'a> {
        let contest = if let Task::Keys(contest) = &part.place.problem.task { Some(contest) } else { None };
        PartSolver {
            control,
            prover: contest.map(|contest| Prover::new(&contest.game, contest.player, control)),
        }
    }

    /// Whether the intended solutions are all that there are, and have the full length. It notes the cooks that it meets.
    pub fn is_sound(&self, trial: &Setup, is_thorough: bool) -> Result<bool, Stop> {
        match (&trial.task, &self.prover) {
            (Task::Lines(schedule), _) => self.has_no_other_line(trial, schedule, is_thorough),
            (Task::Keys(contest), Some(prover)) => has_just_its_keys(trial, contest, prover),
            _ => unreachable!("a part with keys has a prover, and a forced win in a game is no part"),
        }
    }

    fn has_no_other_line(&self, trial: &Setup, schedule: &Schedule, is_thorough: bool) -> Result<bool, Stop> {
        let (progress, cooks) = (Progress::default(), AtomicUsize::new(0));
        let control = self.control.inner(if is_thorough { self.control.threads } else { 1 }, &progress);
        has_no_cook(&trial.start.position, schedule, &trial.lines, control, |cook| {
            trial.part.learn(cook);
            let goes_on = cooks.fetch_add(1, Relaxed) < FIRST_COOKS && is_thorough;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }
}

fn has_just_its_keys(trial: &Setup, contest: &Contest, prover: &Prover) -> Result<bool, Stop> {
    let (Contest { game, start, within, .. }, keys) =
        (contest, Vec::from_iter(trial.lines.iter().map(|line| line[0])));
    let wins = |ply| prover.wins(&game.after(start, ply), within.less_one());
    let known =
        Vec::from_iter(trial.part.cooks.read().expect("no holder panics").iter().rev().map(|cook| cook[0]));
    let (known, others): (Vec<_>, Vec<_>) =
        game.plies(start).into_iter().filter(|ply| !keys.contains(ply)).partition(|ply| known.contains(ply));
    let has_cook = |plies: Vec<Ply>| {
        for ply in plies {
            if wins(ply)? {
                trial.part.learn(&[ply]);
                return Ok(true);
            }
        }
        Ok::<_, Stop>(false)
    };
    if within.0 > 2 && prover.wins(start, Turns(within.0 - 2))? || has_cook(known)? {
        return Ok(false);
    }
    for &key in &keys {
        if !wins(key)? {
            return Ok(false);
        }
    }
    if game.has_stretches() {
        let mut found = 0;
        let listed = prover.each_stretch(start, *within, &mut |line, _, _| {
            found += 1;
            trial.lines.iter().any(|intended| intended == line).then_some(()).ok_or(Stop::Enough)
        });
        return stop_of(Ending::of(&listed)).map(|()| listed.is_ok() && found == trial.lines.len());
    }
    // The variations that the composer wrote are part of his intention. After a shift they name other squares.
    let wins = |state: &State, turns| prover.wins(state, turns);
    let flaw = || intention::flawed_variation(&trial.problem(), contest, &keys, wins);
    Ok(!(trial.part.is_as_written && flaw()?.is_some() || has_cook(others)?))
}
