//! The verdicts of composed problems, and their mending.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Event, Job, Refusal};
use crate::compose::mend::{Mending, Setting};
use crate::compose::remarks;
use crate::formats::{Collection, Draft, Format, read_entries};
use crate::problem::{Fields, InputError, Problem};
use crate::search::{Ending, Extent};
use crate::solve::{Card, Solver};

/// So many problems of a collection are judged in one request, and each of their twins for so long.
const BATCH: usize = 100;
const GLANCE: Duration = Duration::from_secs(3);

const MOST_SETTINGS: u64 = 40;

const REFUSED: &str = "refused";

/// What `verify` says of a part, and then the play of its keys and tries.
fn card(solver: &Solver, part: Result<Problem, InputError>) -> Card {
    let report = match part {
        Ok(problem) => solver.solve(&problem),
        Err(why) => return Card::new(0, "", why.id().unwrap_or_default(), REFUSED, &[why.to_string()]),
    };
    let mut card = remarks::card(0, report.problem().id().unwrap_or_default(), &report);
    card.play(report.play().unwrap_or_default(), None, 0);
    card
}

/// Sends how many parts the problem has, and then a card for each: its twins, set play and duplex.
pub fn verify(job: &Job, draft: Draft) -> Result<(), Refusal> {
    let solver = job.solver(|options| (options.review, options.variations) = (true, 1));
    let parts = draft.problems()?;
    job.send(Event::Parts(parts.len()));
    for part in parts.into_iter().take_while(|_| !job.is_stopped()) {
        job.send(Event::Card(card(&solver, part).into()));
    }
    Ok(())
}

/// The verdict on each part of the problem at this place of a request.
#[derive(Serialize)]
pub struct Marks {
    place: usize,
    marks: Vec<String>,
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
        let marks = Vec::from_iter(
            parts.map(|part| part.map_or(REFUSED.into(), |problem| solver.solve(&problem).verdict_name())),
        );
        if job.is_stopped() {
            break;
        }
        job.send(Event::Verdicts(Marks { place, marks }));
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
