//! The lines that a text gives for a cooperative play.

use rustc_hash::FxHashSet;

use super::WrittenSolutions;
use super::outline::{Layout, Numbering, PlacedPly, outline, path_to};
use super::words::Assertion;
use crate::board::{Key, Plies, Ply, Position};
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

/// The solutions that a search has listed. A line with plies left out is looked for among them.
#[derive(Default)]
pub struct Listed {
    pub lines: Vec<Vec<Ply>>,
    /// There is no other solution.
    pub is_all: bool,
}

struct LineReader {
    patience: usize,
    /// The solutions so far. A line that could be one of them or another is taken for the other.
    known: Vec<Vec<Ply>>,
    /// The place that the text gives to the first ply of the line in hand.
    first_place: usize,
    /// The positions from which the plies that the line in hand leaves out have been tried, with the plies left.
    tried: FxHashSet<(Key, Plies)>,
}

/// A line of the text, from its first ply to one that nothing follows.
struct IntendedLine<'a> {
    plies: Vec<&'a PlacedPly>,
    first_place: usize,
    /// The composer says that it is a solution.
    is_claimed: bool,
    /// Its numbers leave some plies out.
    has_gaps: bool,
}

pub fn lines(problem: &Problem, schedule: &Schedule, listed: &Listed) -> WrittenSolutions {
    let numbering = match schedule.order {
        _ if !problem.is_composed() => Numbering::None,
        Order::Alternate if schedule.mover(schedule.longest) == schedule.attacker => Numbering::LatePairs,
        Order::Alternate => Numbering::Pairs,
        Order::Compound(parts) => Numbering::Parts { has_introduction: parts.introduction.0 > 0 },
        _ => Numbering::Plies,
    };
    let (longest, written) = (schedule.longest.get(), schedule.written(schedule.longest).get());
    let legal = |nodes: &[PlacedPly]| {
        play_all(problem, schedule, &written_lines(problem, nodes, numbering), listed).1
    };
    let (nodes, lettering) =
        outline(problem, Layout { numbering, longest, written, is_direct: false }, legal);
    let (written, _) = play_all(problem, schedule, &written_lines(problem, &nodes, numbering), listed);
    WrittenSolutions { lettering, ..written }
}

fn written_lines<'a>(
    problem: &Problem,
    nodes: &'a [PlacedPly],
    numbering: Numbering,
) -> Vec<IntendedLine<'a>> {
    let line = |(index, leaf): (usize, &PlacedPly)| {
        let mut plies = Vec::from_iter(path_to(nodes, index).into_iter().map(|node| &nodes[node]));
        let opening = plies[0].place;
        // The set play of `h#n.5` leaves out a whole move, and a series may leave out its first plies.
        let first_place =
            if problem.is_set_play && numbering == Numbering::Pairs && opening == 2 { 2 } else { 0 };
        let is_whole = opening == first_place || numbering == Numbering::Plies && leaf.ply.ends_play();
        plies.retain(|node| node.ply.choices[0].text != "~");
        let has_gaps = plies.last()?.place + 1 - first_place > plies.len();
        is_whole.then_some(IntendedLine {
            plies,
            first_place,
            is_claimed: leaf.ply.claim == Assertion::Play,
            has_gaps,
        })
    };
    let leaves = nodes.iter().enumerate().filter(|(_, it)| it.is_leaf && it.ply.claim != Assertion::Disowned);
    leaves.filter_map(line).collect()
}

/// What comes of the lines, and how many of their plies are legal.
fn play_all(
    problem: &Problem,
    schedule: &Schedule,
    lines: &[IntendedLine],
    listed: &Listed,
) -> (WrittenSolutions, usize) {
    let mut reader =
        LineReader { patience: PATIENCE, known: Vec::new(), first_place: 0, tried: FxHashSet::default() };
    let (start, mut written, mut legal_plies) = (&problem.start.position, WrittenSolutions::default(), 0);
    let is_free = problem.is_composed() && !start.in_check(problem.start.mover);
    let reversed = Schedule { attacker: !schedule.attacker, ..*schedule };
    let (mut doubtful, mut abridged) = (Vec::new(), Vec::new());
    for line in lines {
        // With parries or an introduction, the numbers do not say how many plies are left out.
        let is_read = line.plies.iter().all(|node| node.is_legible())
            && !(line.has_gaps && matches!(schedule.order, Order::Compound(_)));
        let Some(spellings) = spellings(&line.plies).filter(|_| is_read) else {
            written.unread += u64::from(line.is_claimed);
            continue;
        };
        reader.first_place = line.first_place;
        let trials = Vec::from_iter(spellings.iter().map(|spelling| reader.note(start, schedule, spelling)));
        let best = trials.iter().map(LineTrial::rank).max().unwrap_or(0);
        legal_plies += best.min(line.plies[line.plies.len() - 1].place + 2);
        // Choices at several plies may belong together in pairs, so each need only be part of some solution.
        let is_borne_out = |place: usize, choice| {
            let mut all = spellings.iter().zip(&trials);
            all.any(|(other, trial)| other[place].1 == choice && !matches!(trial, LineTrial::Fails(_)))
        };
        let is_faulty = |spelling: &Spelling| {
            !spelling.iter().enumerate().all(|(place, &(node, choice))| {
                node.ply.choices[choice].is_aside || is_borne_out(place, choice)
            })
        };
        let fault = spellings
            .iter()
            .zip(&trials)
            .filter(|(spelling, _)| is_faulty(spelling))
            .max_by_key(|(_, trial)| trial.rank());
        match fault {
            _ if !line.is_claimed => {}
            _ if trials.contains(&LineTrial::Abridged) || line.has_gaps && fault.is_some() => {
                abridged.push(line)
            }
            Some(_) if line.plies[0].is_guessed => written.unread += 1,
            Some((spelling, &LineTrial::Fails(legal))) => {
                // It may be the duplex, or set play that is written after the solution.
                let other = is_free.then(|| reader.play(&start.skip(), &reversed, spelling));
                let opens_late = line.plies.get(1).is_some_and(|node| node.ply.number.is_some());
                if matches!(other, Some(LineTrial::Solves(_))) {
                    written.theirs += 1;
                } else if is_free && opens_late && reader.is_set_play(start, schedule, &spelling[1..]) {
                    continue;
                } else if !problem.is_duplex || other.as_ref().map(LineTrial::rank) < Some(legal) {
                    written.faults.push(explain(spelling, legal, schedule));
                } else if other == Some(LineTrial::Fails(legal)) {
                    doubtful.push(explain(spelling, legal, schedule));
                }
            }
            _ => {}
        }
    }
    // A line that fails as soon in both halves of a duplex is put down to the half that has fewer.
    written.faults.extend(doubtful.into_iter().filter(|_| reader.known.len() <= written.theirs));
    written.solutions = reader.known;
    let has_whole_line = !written.solutions.is_empty();
    for line in abridged {
        // The start of a line that is written in full elsewhere is no further solution.
        if written.solutions.iter().any(|solution| line.suits(solution, schedule)) {
            continue;
        }
        // Beside a whole solution, a line that breaks off may be a try without its sign.
        let is_closed = line.plies[line.plies.len() - 1].ply.ends_play();
        let is_sure = (is_closed || !has_whole_line) && !line.plies[0].is_guessed && !problem.is_duplex;
        match listed.lines.iter().find(|solution| line.suits(solution, schedule)) {
            Some(solution) => written.solutions.push(solution.clone()),
            None if is_sure && listed.is_all => {
                written.faults.push(format!("no solution has {}", line.text()))
            }
            None => (written.unread, written.is_open) = (written.unread + 1, written.is_open || is_sure),
        }
    }
    (written, legal_plies)
}

impl IntendedLine<'_> {
    /// Whether a solution has each of its plies in its place. A forced answer is no part of a solution.
    fn suits(&self, solution: &[Ply], schedule: &Schedule) -> bool {
        let played = Vec::from_iter(solution.iter().copied().filter(|&ply| ply != Ply::SKIP));
        self.plies.iter().all(|node| {
            let place = node.place - self.first_place;
            let is_meant =
                |ply: &Ply| (0..node.ply.choices.len()).any(|it| !node.meant(it, &[*ply]).is_empty());
            let is_last = place + 1 == schedule.played(played.len()).get();
            (is_last || !node.ply.ends_play()) && played.get(place).map_or(is_last, is_meant)
        })
    }

    /// Its plies, with dots for those that are left out.
    fn text(&self) -> String {
        let places = [self.first_place].into_iter().chain(self.plies.iter().map(|node| node.place + 1));
        let word = |(node, due): (&&PlacedPly, usize)| {
            format!("{}{}", if node.place > due { "... " } else { "" }, node.ply.choices[0].name())
        };
        Vec::from_iter(self.plies.iter().zip(places).map(word)).join(" ")
    }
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
        self.first_place += 1;
        let set = Schedule { shortest: length, longest: length, ..*schedule };
        schedule.order == Order::Alternate
            && matches!(self.play(&start.skip(), &set, spelling), LineTrial::Solves(_))
    }

    fn play(&mut self, start: &Position, schedule: &Schedule, spelling: &Spelling) -> LineTrial {
        // The forced answer may be written or left out. With parries, or two endings, the plies do not tell the length.
        let places = spelling.last().map_or(0, |(node, _)| node.place + 1 - self.first_place);
        self.tried.clear();
        let is_its = |length: &Plies| {
            let is_open = matches!(schedule.order, Order::Compound(_)) || schedule.reciprocal.is_some();
            is_open || [*length, schedule.written(*length)].map(Plies::get).contains(&places)
        };
        let mut lengths = Vec::from_iter(schedule.lengths().filter(is_its));
        let is_closed = spelling.last().is_some_and(|(node, _)| node.ply.ends_play());
        if lengths.is_empty() || !is_closed && !lengths.contains(&schedule.longest) {
            lengths.push(schedule.longest);
        }
        let trials = lengths.into_iter().map(|length| {
            self.follow(start, &schedule.of_length(length), length, spelling, false, &mut Vec::new())
        });
        match trials.max_by_key(LineTrial::rank) {
            Some(LineTrial::Abridged) if is_closed && self.patience > 0 => LineTrial::Fails(places),
            trial => trial.expect("some length is tried"),
        }
    }

    fn follow(
        &mut self,
        position: &Position,
        schedule: &Schedule,
        left: Plies,
        rest: &Spelling,
        is_in_gap: bool,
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
        let is_left_out = played + self.first_place < node.place;
        let plies = match is_left_out {
            true if !self.tried.insert((position.key(), left)) => return best,
            // In a series, the plies that are left out are one man's way. Any others are sought among the solutions.
            true if !schedule.alternates() => {
                let went = line.last().filter(|_| is_in_gap).map(|ply| ply.to);
                let is_his = |ply: &Ply| went.is_none_or(|square| ply.from == square);
                legal.into_iter().filter(is_his).collect()
            }
            true => legal,
            false => node.meant(choice, &legal),
        };
        for ply in plies.into_iter().chain(skip) {
            let rest = if ply == Ply::SKIP || is_left_out { whole } else { rest };
            line.push(ply);
            let trial = match left.0 {
                1 if !rest.is_empty() => LineTrial::Fails(played + 1),
                1 => LineTrial::Solves(line[..line.len() - usize::from(is_forced)].into()),
                _ => self.follow(
                    &schedule.play(position, left, ply),
                    schedule,
                    left.less_one(),
                    rest,
                    is_left_out,
                    line,
                ),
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
