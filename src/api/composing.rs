//! The verdicts of composed problems, and their mending.

use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Event, Job, Refusal};
use crate::compose::mend::{Mending, Setting};
use crate::compose::{Verdict, remarks};
use crate::formats::{Collection, Draft, Format, read_entries};
use crate::problem::{Fields, InputError, Problem};
use crate::search::{Ending, Extent, Part};
use crate::solve::wording::counted;
use crate::solve::{Card, Journal, Report, Solution, Solver, Variation};

/// So many problems of a collection are judged in one request, and each of their twins for so long.
const BATCH: usize = 100;
const GLANCE: Duration = Duration::from_secs(3);

const MOST_SETTINGS: u64 = 40;

const REFUSED: &str = "refused";

/// So many solutions are shown while the search runs.
const MOST_SO_FAR: usize = 20;

/// The most bytes of a stopped search's work that the page is given, since it must send them back.
const LARGEST_WORK: usize = 8 << 20;

/// The verdict on a twin, a set play or a duplex.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartVerdict {
    name: String,
    mark: String,
    /// As a composer would write it, if the part is sound.
    solution: String,
    /// Its search was not cut short.
    is_final: bool,
    /// Some line of a key is not followed to its end.
    has_more_play: bool,
}

impl PartVerdict {
    fn of(report: &Report) -> PartVerdict {
        let keys = Vec::from_iter(report.play().into_iter().flatten().filter(|it| it.part == Part::Win));
        let is_cut = |ending| matches!(ending, Ending::Cancelled | Ending::OutOfTime);
        PartVerdict {
            name: report.problem().id().unwrap_or_default().into(),
            mark: report.verdict_name(),
            solution: if report.verdict() == Verdict::Sound { written(report, &keys) } else { String::new() },
            is_final: !is_cut(report.ending()) && !report.shortfall().is_some_and(is_cut),
            has_more_play: keys.into_iter().any(has_more_play),
        }
    }

    fn refused(why: &InputError) -> PartVerdict {
        let name = why.id().unwrap_or_default().into();
        PartVerdict { name, mark: REFUSED.into(), is_final: true, ..PartVerdict::default() }
    }
}

fn has_more_play(variation: &Variation) -> bool {
    match &variation.next[..] {
        [] => variation.turns.is_some_and(|turns| turns.get() > 1),
        next => next.iter().any(has_more_play),
    }
}

/// The solutions, one to a line, or else the keys with their play.
fn written(report: &Report, keys: &[&Variation]) -> String {
    fn rows(Variation { part, line, next, .. }: &Variation, depth: usize) -> Vec<String> {
        let lead = if *part == Part::Threat { "threat: " } else { "" };
        let row = format!("{}{lead}{}{}", "  ".repeat(depth), line.text(), if depth == 0 { "!" } else { "" });
        [row].into_iter().chain(next.iter().flat_map(|next| rows(next, depth + 1))).collect()
    }
    let sign = if report.problem().has_keys() { "!" } else { "" };
    let unplayed = report.solutions().skip(keys.len()).map(|solution| format!("{}{sign}", solution.text()));
    Vec::from_iter(keys.iter().flat_map(|key| rows(key, 0)).chain(unplayed)).join("\n")
}

#[derive(Deserialize)]
pub struct Verify {
    #[serde(flatten)]
    draft: Draft,
    /// Through how many defences the play is followed.
    #[serde(default)]
    depth: usize,
    /// So many parts are left out, since a search that was stopped has finished them.
    #[serde(default)]
    first: usize,
    /// What that search had proved of the next.
    work: Option<String>,
}

/// Sends how many parts the problem has, and then a card and a verdict for each: its twins, set play and duplex.
pub fn verify(job: &Job, Verify { draft, depth, first, work }: Verify) -> Result<(), Refusal> {
    let journal = Journal::default();
    work.iter().try_for_each(|work| journal.load(work))?;
    let solver = job.solver(|options| {
        (options.review, options.variations, options.journal) = (true, depth, Some(journal.clone()));
    });
    let parts = draft.problems()?;
    job.send(Event::Parts(parts.len()));
    for part in parts.into_iter().skip(first).take_while(|_| !job.is_stopped()) {
        let (card, verdict) = match part {
            Ok(problem) => {
                let report = solve_aloud(job, &solver, &problem);
                let mut card = remarks::card(0, problem.id().unwrap_or_default(), &report);
                card.play(report.play().unwrap_or_default(), None, 0);
                (card, PartVerdict::of(&report))
            }
            Err(why) => {
                let card = Card::new(0, "", why.id().unwrap_or_default(), REFUSED, &[why.to_string()]);
                (card, PartVerdict::refused(&why))
            }
        };
        let is_final = verdict.is_final;
        job.send(Event::Card(card.into()));
        job.send(Event::Verdict(verdict));
        if !is_final {
            let work = journal.save();
            if work.len() < LARGEST_WORK {
                job.send(Event::Work(work));
            }
            break;
        }
    }
    Ok(())
}

/// Solves a part, and sends a card of its first solutions as each is found.
fn solve_aloud(job: &Job, solver: &Solver, problem: &Problem) -> Report {
    let mut found = Vec::<Solution>::new();
    let report = solver.solve_with(problem, |solution| {
        found.push(solution);
        let noun = if problem.has_keys() { "key" } else { "solution" };
        let text = format!("{} so far", counted(&(found.len() as u64).into(), noun));
        let mark =
            if found.len() as u64 > problem.most_intended() { Verdict::Cooked } else { Verdict::Unknown };
        let mut card = Card::of(0, problem.id().unwrap_or_default(), problem, &mark.to_string(), &[text]);
        found.iter().for_each(|line| _ = card.line(line, None, 0, ["", ""]));
        job.send(Event::SoFar(card.into()));
        if found.len() < MOST_SO_FAR { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    // A search that is listened to walks through every solution, and one that is not can count them in bulk.
    if found.len() < MOST_SO_FAR { report } else { solver.solve(problem) }
}

/// The verdict on each part of the problem at this place of a request.
#[derive(Serialize)]
pub struct Marks {
    place: usize,
    parts: Vec<PartVerdict>,
}

/// Sends the verdicts of each problem's parts. A search stops at its first flaw.
pub fn verdicts(job: &Job, drafts: Vec<Draft>) -> Result<(), Refusal> {
    if drafts.len() > BATCH {
        return Err(Refusal::new(format!("the limit is {BATCH} problems at once")));
    }
    let solver = job.solver(|options| {
        (options.review, options.extent, options.time_limit) = (true, Extent::UntilUnsound, Some(GLANCE));
    });
    for (place, draft) in drafts.into_iter().enumerate() {
        let parts = draft.problems().unwrap_or_else(|why| vec![Err(why)]);
        let parts = parts.into_iter().take_while(|_| !job.is_stopped());
        let parts = Vec::from_iter(parts.map(|part| match part {
            Ok(problem) => PartVerdict::of(&solver.solve(&problem)),
            Err(why) => PartVerdict::refused(&why),
        }));
        if job.is_stopped() {
            break;
        }
        job.send(Event::Verdicts(Marks { place, parts }));
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Unsound {
    draft: Draft,
    changes: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    settings: Vec<SoundDraft>,
    is_complete: bool,
}

#[derive(Serialize)]
struct SoundDraft {
    change: String,
    draft: Draft,
}

/// Sends the sound settings, once.
pub fn mend(job: &Job, Unsound { draft, changes }: Unsound) -> Result<(), Refusal> {
    let file = Collection::default().with(&Default::default(), &[draft])?;
    let entry = read_entries(&file[..], Fields::default()).next().expect("the file was read back")?;
    let solver = job.solver(|options| options.max_solutions = Some(MOST_SETTINGS));
    let mending = Mending::of(&solver, &entry, changes)?;
    // A shift changes the twins and the solution too, so the page gets the whole problem.
    let setting = |Setting { change, entry, .. }: &Setting| {
        let (draft, _) =
            Collection::read(entry.write(Format::Olive, 1).ok()?.text.into())?.drafts().next()?;
        Some(SoundDraft { change: change.clone(), draft })
    };
    let settings = Vec::from_iter(mending.settings.iter().filter_map(setting));
    job.send(Event::Mended(Settings { settings, is_complete: mending.ending == Ending::Complete }));
    Ok(())
}
