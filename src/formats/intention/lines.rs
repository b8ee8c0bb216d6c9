//! The lines that a text gives for a cooperative play.

use super::WrittenSolutions;
use super::outline::{Layout, Numbering, PlacedPly, outline};
use super::words::Assertion;
use crate::board::{Plies, Ply, Position};
use crate::problem::Problem;
use crate::rules::{Order, Schedule};

/// So many positions are tried for one text. Ambiguous plies could otherwise take any time.
const PATIENCE: usize = 50_000;

/// A written line, with one choice at each ply.
type Spelling<'a> = [(&'a PlacedPly, usize)];

/// What comes of playing a written line.
#[derive(PartialEq)]
enum LineTrial {
    /// So many plies are legal, and then one is not, or the goal is not reached.
    Fails(usize),
    /// It is legal as far as it goes, and breaks off.
    Abridged,
    /// It ends with the defender's own finish in reciprocal play, which goes with a solution and is none.
    OwnFinish,
    Solves(Vec<Ply>),
}

impl LineTrial {
    /// How well it went. The higher, the better.
    fn rank(&self) -> usize {
        match *self {
            LineTrial::Fails(legal) => legal,
            LineTrial::Abridged => usize::MAX - 2,
            LineTrial::OwnFinish => usize::MAX - 1,
            LineTrial::Solves(_) => usize::MAX,
        }
    }
}

struct LineReader {
    patience: usize,
    /// The solutions so far. A line that could be one of them or another is taken for the other.
    known: Vec<Vec<Ply>>,
}

pub fn lines(problem: &Problem, schedule: &Schedule) -> WrittenSolutions {
    let mut intention = WrittenSolutions::default();
    let Some(text) = problem.solution_text() else { return intention };
    let numbering = match schedule.order {
        _ if !problem.is_composed() => Numbering::None,
        Order::Alternate if schedule.mover(schedule.longest) == schedule.attacker => Numbering::LatePairs,
        Order::Alternate => Numbering::Pairs,
        Order::Compound(parts) => Numbering::Parts { has_introduction: parts.introduction.0 > 0 },
        _ => Numbering::Plies,
    };
    let (longest, written) = (schedule.longest.get(), schedule.written(schedule.longest).get());
    let nodes = outline(text, Layout { numbering, longest, written, is_direct: false });
    let (start, mut reader) = (&problem.start.position, LineReader { patience: PATIENCE, known: Vec::new() });
    let is_free = problem.is_composed() && !start.in_check(problem.start.mover);
    let reversed = Schedule { attacker: !schedule.attacker, ..*schedule };
    let (mut doubtful, mut theirs) = (Vec::new(), 0);
    for leaf in nodes.iter().filter(|node| node.is_leaf && node.ply.claim != Assertion::Disowned) {
        let mut line = Vec::from_iter(std::iter::successors(Some(leaf), |node| Some(&nodes[node.parent?])));
        line.reverse();
        let is_claimed = leaf.ply.claim == Assertion::Play && line[0].place == 0;
        let Some(spellings) = spellings(&line).filter(|_| leaf.is_read) else {
            intention.unread += u64::from(is_claimed);
            continue;
        };
        let trials = Vec::from_iter(spellings.iter().map(|spelling| reader.note(start, schedule, spelling)));
        // Choices at several plies may belong together in pairs, so each need only be part of some solution.
        let is_borne_out = |place: usize, choice| {
            let mut all = spellings.iter().zip(&trials);
            all.any(|(other, trial)| other[place].1 == choice && !matches!(trial, LineTrial::Fails(_)))
        };
        let is_faulty = |(spelling, _): &(&Box<Spelling>, &LineTrial)| {
            !spelling.iter().enumerate().all(|(place, &(node, choice))| {
                node.ply.choices[choice].is_aside || is_borne_out(place, choice)
            })
        };
        let fault = spellings.iter().zip(&trials).filter(is_faulty).max_by_key(|(_, trial)| trial.rank());
        match fault {
            _ if !is_claimed => {}
            _ if reader.patience == 0 || trials.contains(&LineTrial::Abridged) => intention.unread += 1,
            Some(_) if leaf.is_guessed => intention.unread += 1,
            Some((spelling, &LineTrial::Fails(legal))) => {
                // It may be the duplex, or set play that is written after the solution.
                let other = is_free.then(|| reader.play(&start.skip(), &reversed, spelling));
                let opens_late = line.get(1).is_some_and(|node| node.ply.number.is_some());
                if matches!(other, Some(LineTrial::Solves(_))) {
                    theirs += 1;
                } else if is_free && opens_late && reader.is_set_play(start, schedule, &spelling[1..]) {
                    continue;
                } else if !problem.is_duplex || other.as_ref().map(LineTrial::rank) < Some(legal) {
                    intention.faults.push(explain(spelling, legal, schedule));
                } else if other == Some(LineTrial::Fails(legal)) {
                    doubtful.push(explain(spelling, legal, schedule));
                }
            }
            _ => {}
        }
    }
    // A line that fails as soon in both halves of a duplex is put down to the half that has fewer.
    intention.faults.extend(doubtful.into_iter().filter(|_| reader.known.len() <= theirs));
    WrittenSolutions { solutions: reader.known, ..intention }
}

/// Every way to choose among a line's choices, unless there are very many.
fn spellings<'a>(line: &[&'a PlacedPly]) -> Option<Vec<Box<Spelling<'a>>>> {
    line.iter().try_fold(vec![Box::default()], |starts: Vec<Box<Spelling>>, &node| {
        let longer = |choice| starts.iter().map(move |start| [&start[..], &[(node, choice)]].concat().into());
        (starts.len() * node.ply.choices.len() <= 256)
            .then(|| (0..node.ply.choices.len()).flat_map(longer).collect())
    })
}

fn explain(spelling: &Spelling, legal: usize, schedule: &Schedule) -> String {
    let words = Vec::from_iter(spelling.iter().map(|&(node, choice)| node.ply.choices[choice].name()));
    match words.get(legal).filter(|_| legal < schedule.longest.get()) {
        Some(word) => format!("{} fails at ply {}, {word}", words.join(" "), legal + 1),
        None => format!("{} does not reach the goal in the stipulated length", words.join(" ")),
    }
}

impl LineReader {
    /// Plays a line, and keeps it if it is a new solution.
    fn note(&mut self, start: &Position, schedule: &Schedule, spelling: &Spelling) -> LineTrial {
        let trial = self.play(start, schedule, spelling);
        if let LineTrial::Solves(line) = &trial
            && !self.known.contains(line)
        {
            self.known.push(line.clone());
        }
        trial
    }

    fn is_set_play(&mut self, start: &Position, schedule: &Schedule, spelling: &Spelling) -> bool {
        let length = Plies(spelling.len() as u16);
        let set = Schedule { shortest: length, longest: length, ..*schedule };
        schedule.order == Order::Alternate
            && matches!(self.play(&start.skip(), &set, spelling), LineTrial::Solves(_))
    }

    fn play(&mut self, start: &Position, schedule: &Schedule, spelling: &Spelling) -> LineTrial {
        // The forced answer may be written or left out. With parries, or two endings, the plies do not tell the length.
        let is_its = |length: &Plies| {
            let is_open = matches!(schedule.order, Order::Compound(_)) || schedule.reciprocal.is_some();
            is_open || [*length, schedule.written(*length)].map(Plies::get).contains(&spelling.len())
        };
        let mut lengths = Vec::from_iter(schedule.lengths().filter(is_its));
        let is_closed = spelling.last().is_some_and(|(node, _)| node.ply.ends_play());
        if lengths.is_empty() || !is_closed && !lengths.contains(&schedule.longest) {
            lengths.push(schedule.longest);
        }
        let trials = lengths
            .into_iter()
            .map(|length| self.follow(start, &schedule.of_length(length), length, spelling, &mut Vec::new()));
        match trials.max_by_key(LineTrial::rank) {
            Some(LineTrial::Abridged) if is_closed => LineTrial::Fails(spelling.len()),
            trial => trial.expect("some length is tried"),
        }
    }

    fn follow(
        &mut self,
        position: &Position,
        schedule: &Schedule,
        left: Plies,
        rest: &Spelling,
        line: &mut Vec<Ply>,
    ) -> LineTrial {
        let played = line.iter().filter(|&&ply| ply != Ply::SKIP).count();
        let (mut best, is_forced) = (LineTrial::Fails(played), left.0 == 1 && schedule.forced_answer);
        if is_forced && !schedule.goal_is_forced(position) {
            return best;
        }
        let whole = rest;
        let Some((&(node, choice), rest)) = rest.split_first().filter(|_| self.patience > 0) else {
            return if is_forced { LineTrial::Solves(line.clone()) } else { LineTrial::Abridged };
        };
        self.patience -= 1;
        let mut legal = Vec::new();
        match left.0 {
            1 => schedule.last_plies(position, |ply| legal.push(ply)),
            _ => legal = schedule.all_plies(position, left),
        }
        if let Some(own) = schedule.own_finish().filter(|_| left.0 == 2 && rest.is_empty())
            && own.find_last_ply(position, |ply| !node.meant(choice, &[ply]).is_empty()).is_some()
        {
            return LineTrial::OwnFinish;
        }
        let skip = legal.extract_if(.., |ply| *ply == Ply::SKIP).next();
        for ply in node.meant(choice, &legal).into_iter().chain(skip) {
            let rest = if ply == Ply::SKIP { whole } else { rest };
            line.push(ply);
            let trial = match left.0 {
                1 if !rest.is_empty() => LineTrial::Fails(played + 1),
                1 => LineTrial::Solves(line[..line.len() - usize::from(is_forced)].into()),
                _ => self.follow(&schedule.play(position, left, ply), schedule, left.less_one(), rest, line),
            };
            line.pop();
            if matches!(&trial, LineTrial::Solves(line) if !self.known.contains(line)) {
                return trial;
            }
            best = std::cmp::max_by_key(best, trial, LineTrial::rank);
        }
        best
    }
}
