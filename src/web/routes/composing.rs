//! The verdicts of composed problems, and their mending.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use seriatim::mend::{MendRequest, Setting};
use seriatim::{
    Collection, Draft, Ending, Extent, Fields, Format, InputError, Problem, Solver, read_entries,
};

use crate::web::refusal::Refusal;
use crate::web::searches::Search;

/// So many problems of a collection are judged in one request, and each of their twins for so long.
const BATCH: usize = 100;
const GLANCE: Duration = Duration::from_secs(3);

const MOST_SETTINGS: u64 = 40;

/// A [`Draft`] in JSON.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct DraftFields {
    name: String,
    source: String,
    author: String,
    board: String,
    stipulation: String,
    options: String,
    twins: String,
    solutions: String,
    solution: String,
}

impl DraftFields {
    pub fn of(draft: Draft) -> DraftFields {
        let Draft { name, source, author, board, stipulation, options, twins, solutions, solution, .. } =
            draft;
        DraftFields { name, source, author, board, stipulation, options, twins, solutions, solution }
    }

    pub fn draft(self) -> Draft {
        let mut draft = Draft::default();
        (draft.name, draft.source, draft.author) = (self.name, self.source, self.author);
        (draft.board, draft.stipulation, draft.options) = (self.board, self.stipulation, self.options);
        (draft.twins, draft.solutions, draft.solution) = (self.twins, self.solutions, self.solution);
        draft
    }
}

fn card(search: &Search, solver: &Solver, part: Result<Problem, InputError>) -> Value {
    match part {
        Ok(problem) => (search.server.settings.describe)(&solver.solve(&problem)),
        Err(why) => {
            json!({"name": why.id(), "mark": "refused", "texts": [why.to_string()], "fen": null, "lines": []})
        }
    }
}

/// Sends how many parts the problem has, and then a card for each: its twins, set play and duplex.
pub fn verify(search: &Search, draft: DraftFields) -> Result<(), Refusal> {
    let solver = search.solver(|options| (options.review, options.variations) = (true, 1));
    let parts = draft.draft().problems()?;
    search.send(json!({"parts": parts.len()}));
    for part in parts.into_iter().take_while(|_| !search.is_stopped()) {
        search.send(json!({"card": card(search, &solver, part)}));
    }
    Ok(())
}

/// Sends the verdicts of each problem's parts. A search stops at its first flaw.
pub fn verdicts(search: &Search, drafts: Vec<DraftFields>) -> Result<(), Refusal> {
    if drafts.len() > BATCH {
        return Err(Refusal::of_input(format!("the limit is {BATCH} problems at once")));
    }
    let solver = search.solver(|options| {
        (options.review, options.extent, options.time_limit) = (true, Extent::UntilUnsound, Some(GLANCE));
    });
    for (place, draft) in drafts.into_iter().enumerate() {
        let parts = draft.draft().problems().unwrap_or_else(|why| vec![Err(why)]);
        let parts = parts.into_iter().take_while(|_| !search.is_stopped());
        let marks = Vec::from_iter(parts.map(|part| card(search, &solver, part)["mark"].take()));
        if search.is_stopped() {
            break;
        }
        search.send(json!({"place": place, "marks": marks}));
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Unsound {
    draft: DraftFields,
    changes: usize,
}

/// Sends the sound settings, once.
pub fn mend(search: &Search, Unsound { draft, changes }: Unsound) -> Result<(), Refusal> {
    let file = Collection::default().with(&Default::default(), &[draft.draft()])?;
    let entry = read_entries(&file[..], Fields::default()).next().expect("the file was read back")?;
    let mut request = MendRequest::default();
    request.changes = changes;
    let mending =
        search.solver(|options| options.max_solutions = Some(MOST_SETTINGS)).mend(&entry, &request)?;
    // A shift changes the twins and the solution too, so the page gets the whole problem.
    let setting = |Setting { change, entry, .. }: &Setting| {
        let (draft, _) =
            Collection::read(entry.write(Format::Olive, 1).ok()?.text.into())?.drafts().next()?;
        Some(json!({"change": change, "draft": DraftFields::of(draft)}))
    };
    let settings = Vec::from_iter(mending.settings.iter().filter_map(setting));
    search.send(json!({"settings": settings, "isComplete": mending.ending == Ending::Complete}));
    Ok(())
}
