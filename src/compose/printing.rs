//! Making a problem ready to print: its test for the C+ mark, and its solution as a magazine gives it.

use super::Verdict;
use crate::formats::Entry;
use crate::problem::{InputError, Problem};
use crate::search::{Ending, Extent, Part};
use crate::solve::{Options, Report, Solver, Variation};

/// The most solutions of one twin that are printed.
const MOST_SOLUTIONS: u64 = 20;

/// Through how many of the defender's turns the variations after a key are followed.
const VARIATIONS: usize = 4;

impl Entry {
    /// Solves each of its twins, so that [LaTeX](crate::Format::Latex) has the C+ mark if all are sound. The computed
    /// solution is kept if the composer has written none, or if it `replaces` his. The notices say why there is no mark.
    pub fn solve_for_print(&mut self, solver: &Solver, replaces: bool) -> Vec<InputError> {
        let Ok(mut composition) = self.composition() else { return Vec::new() };
        let is_wanted = replaces || composition.solution.is_none();
        let (max_solutions, variations) = (Some(MOST_SOLUTIONS), if is_wanted { VARIATIONS } else { 0 });
        let options = Options {
            extent: Extent::All,
            max_solutions,
            variations,
            review: true,
            ..solver.options.clone()
        };
        let (solver, mut doubts, mut rows) = (Solver::new(options), Vec::new(), Vec::new());
        let mut unchecked = composition.clone();
        unchecked.solution.take_if(|_| replaces);
        let letters = composition.letters();
        let mut twins = letters.iter().filter(|letter| !letter.is_empty()).peekable();
        for part in unchecked.parts(self.defaults()) {
            let id = part.as_ref().map_or_else(InputError::id, Problem::id).map(String::from);
            let of_twin =
                id.as_deref().and_then(|id| id.strip_prefix(&composition.name())).unwrap_or_default();
            let letter = of_twin.split(' ').next().unwrap_or_default();

            let doubt = match part.map(|problem| solver.solve(&problem)) {
                Ok(report) => {
                    let mut own = report.printed();
                    if let Some(first) =
                        own.first_mut().filter(|_| twins.next_if(|it| *it == letter).is_some())
                    {
                        first.insert_str(0, &format!("{letter}) "));
                    }
                    rows.extend(own);
                    match report.verdict() {
                        Verdict::Sound => continue,
                        Verdict::Unknown => "its test was cut short".into(),
                        verdict => format!("its verdict is {verdict}"),
                    }
                }
                Err(_) if composition.study().is_some() => "a study is not solved".into(),
                Err(why) => why.to_string(),
            };
            doubts
                .push(InputError::notice(format!("no C+: {doubt}")).of(self.name().and(id)).at(self.line()));
        }
        composition.is_tested = doubts.is_empty();
        // The solutions of a problem that is not sound would pass for the composer's.
        if is_wanted && composition.is_tested {
            composition.solution = Some(rows.join("\n"));
        }
        *self = self.whole(composition);
        doubts
    }
}

impl Report {
    /// A row for each solution, or for each key and each variation after it.
    fn printed(&self) -> Vec<String> {
        let (mut rows, is_direct) = (Vec::new(), self.problem().has_keys());
        let play = self
            .play()
            .filter(|_| self.shortfall().is_none_or(|it| it == Ending::Complete))
            .unwrap_or_default();
        for key in play.iter().filter(|it| it.part != Part::Try && is_direct) {
            let waits =
                key.next.first().is_some_and(|it| it.part != Part::Threat) && !key.line.text().ends_with('+');
            print_move(
                key,
                format!("{}!{}", key.line.text(), if waits && key.next.len() > 1 { " zugzwang" } else { "" }),
                &mut rows,
            );
        }
        if rows.is_empty() {
            rows.extend(
                self.solutions().map(|line| format!("{}{}", line.text(), if is_direct { "!" } else { "" })),
            );
        }
        rows
    }
}

/// Adds the rows of an attacker's move. `row` is the row so far, with that move. Its threats go in brackets, and each
/// defence opens a row, unless it is the only one.
fn print_move(played: &Variation, mut row: String, rows: &mut Vec<String>) {
    let (threats, defences): (Vec<_>, Vec<_>) =
        played.next.iter().partition(|next| next.part == Part::Threat);
    if !threats.is_empty() {
        row += &format!(" ({})", Vec::from_iter(threats.iter().map(|threat| threat.line.text())).join(", "));
    }
    let goes_on = threats.is_empty() && defences.len() == 1;
    if !goes_on {
        rows.push(std::mem::take(&mut row));
    }
    // Defences that are met by the same last move share a row.
    let answers = |defence: &Variation| {
        Vec::from_iter(defence.next.iter().map(|it| (it.line.text().to_string(), it.next.len())))
    };
    let is_alike =
        |a: &Variation, b: &Variation| answers(a) == answers(b) && a.next.iter().all(|it| it.next.is_empty());
    let bare = |played: &Variation| played.line.text().rsplit('.').next().unwrap_or_default().to_string();
    for (place, defence) in defences.iter().enumerate() {
        if defences[..place].iter().any(|earlier| is_alike(earlier, defence)) {
            continue;
        }
        let first = if goes_on { format!("{row} {}", bare(defence)) } else { defence.line.text().into() };
        let others = defences[place + 1..].iter().filter(|other| is_alike(defence, other));
        let lead = others.fold(first, |lead, other| format!("{lead}/{}", bare(other)));
        match &defence.next[..] {
            [] => rows.push(lead),
            [answer] => print_move(answer, format!("{lead} {}", answer.line.text()), rows),
            [answer, duals @ ..] => {
                rows.push(duals.iter().fold(format!("{lead} {}", answer.line.text()), |row, dual| {
                    format!("{row}/{}", bare(dual))
                }))
            }
        }
    }
}
