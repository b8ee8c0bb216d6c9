//! The verdict on a fairy problem, from the solutions that Popeye prints for it.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use web_time::Instant;

use super::Popeye;
use crate::api::{seconds, stopped_by};
use crate::compose::Verdict;
use crate::compose::review::Intention;
use crate::formats::intention;
use crate::formats::popeye::Language;
use crate::formats::popeye::printer::Phrase;
use crate::formats::popeye::words::{COMMANDS, Directive, OPTIONS};
use crate::problem::fairy::FairyProblem;
use crate::problem::{InputError, Switch};
use crate::search::Ending;
use crate::solve::wording::{cause, counted, printable};
use crate::solve::{Card, Options, Status};

/// Popeye's answer to a problem that we refuse. We have checked nothing of it.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "solver", rename = "popeye")]
#[non_exhaustive]
pub struct PopeyeAnswer {
    id: Option<String>,
    status: Status,
    /// The solutions, or the keys, without the set play.
    count: u64,
    /// The verdict by their number and length.
    pub verdict: Verdict,
    intended: u64,
    /// `Unread` if there is a written solution, since we cannot play it.
    pub intention: Option<Intention>,
    /// The first rows of the solutions, as Popeye prints them.
    output: Vec<String>,
    /// Why Popeye's search ended.
    #[serde(flatten, serialize_with = "stopped_by")]
    pub ending: Ending,
    /// The time that it took.
    #[serde(rename = "seconds", serialize_with = "seconds")]
    pub elapsed: Duration,
    #[serde(skip)]
    heading: String,
}

/// So many rows are kept, and so many of those are shown in the text.
const MOST_ROWS: usize = 1000;
const SHOWN: usize = 20;

/// What Popeye's rows have said so far.
#[derive(Default)]
struct PopeyeTally {
    count: u64,
    /// The last move number of the shortest solution before the latest, and that of the latest.
    shortest: Option<u32>,
    latest: Option<u32>,
    /// The latest solution, without a forced answer.
    line: String,
    /// The rows in hand are the variations of a key.
    is_after_key: bool,
    ending: Option<Ending>,
    rows: Vec<String>,
    /// The last row that is no play, such as a reason why Popeye does not search.
    message: Option<String>,
}

/// The last move number in a row.
fn last_number(row: &str) -> Option<u32> {
    row.split_whitespace().filter_map(|word| word.split_once('.')?.0.parse().ok()).next_back()
}

impl PopeyeTally {
    fn read(&mut self, row: &str, stipulation: &str, language: Language) {
        let text = row.trim();
        if let Some(phrase) = language.ending_of(text) {
            self.ending = Some(match phrase {
                Phrase::Finished => Ending::Complete,
                Phrase::Partial => Ending::Stopped,
                _ => Ending::OutOfTime,
            });
            return;
        }
        // Play is indented. A row with a time only tells of progress.
        if !row.starts_with(' ') || text.is_empty() || text.ends_with(" s)") {
            let is_heading =
                text.split(' ').count() < 2 || text.starts_with("Popeye") || text.starts_with("a)");
            self.message =
                (!is_heading && !row.starts_with(' ')).then(|| printable(text)).or(self.message.take());
            return;
        }
        self.rows.extend((self.rows.len() < MOST_ROWS).then(|| printable(row.trim_end())));
        // A direct problem or a selfmate is printed as a tree, which is indented further than a line.
        let is_tree = row.starts_with("   1.") && !text.starts_with("1...");
        let is_set_play =
            text.starts_with("1...") != stipulation.contains(".5") || text.starts_with("1...  ...");
        let is_line = row.starts_with("  1.") && !is_set_play && !text.ends_with("?!?");
        self.is_after_key =
            if is_tree { text.split(' ').any(|word| word == "!") } else { self.is_after_key && !is_line };
        // In self play each forced answer has a row of its own.
        let is_forced = ["s#", "s=", "r#", "r="].iter().any(|play| stipulation.contains(play));
        let answer = text.rfind(['-', '*']).filter(|_| is_forced);
        let line = answer.and_then(|place| text[..place].rsplit_once(' ')).map_or(text, |(line, _)| line);
        if is_tree && self.is_after_key || is_line && line != self.line {
            self.count += 1;
            self.shortest = self.shortest.into_iter().chain(self.latest).min();
            (self.latest, self.line) = (last_number(text), line.into());
        } else if self.is_after_key {
            self.latest = self.latest.max(last_number(text));
        }
    }

    /// Whether some solution ends before the move that the stipulation names.
    fn is_short(&self, stipulation: &str) -> bool {
        let (whole, half) = stipulation.split_once(".5").map_or((stipulation, 0), |(whole, _)| (whole, 1));
        let whole = whole.trim_end_matches(|last: char| !last.is_ascii_digit());
        let (goal, moves) = whole.split_at(whole.trim_end_matches(|last: char| last.is_ascii_digit()).len());
        // The last digit of a square may run into the number, and an introduction has numbers of its own.
        let moves = moves.parse::<u32>().ok().filter(|_| goal.ends_with(['#', '=']) && !goal.contains("->"));
        let shortest = self.shortest.into_iter().chain(self.latest.filter(|_| self.ending.is_some())).min();
        moves.zip(shortest).is_some_and(|(moves, shortest)| shortest < moves + half)
    }
}

impl PopeyeAnswer {
    /// Has Popeye solve the problem that `refusal` is about, within the memory and the time limit of `options`. It is
    /// `None` unless that problem was refused as fairy chess. The error says why Popeye gave no answer either.
    pub fn of(
        popeye: &Popeye,
        refusal: &InputError,
        options: &Options,
    ) -> Option<Result<PopeyeAnswer, InputError>> {
        let FairyProblem { input, language, stipulation, intended, solution, is_duplex, author, source } =
            refusal.fairy_problem()?;
        let (started, mut tally, stipulation) =
            (Instant::now(), PopeyeTally::default(), stipulation.to_lowercase());
        // Only the variations show how long a key takes.
        let [no_board, variations] =
            [Switch::NoBoard, Switch::Variation].map(|it| language.word(OPTIONS, it));
        let option = format!("\n{} {no_board} {variations}\n", language.word(COMMANDS, Directive::Option));
        let ran = popeye.run(&input.replacen('\n', &option, 1), options, |row| {
            tally.read(row, &stipulation, *language);
            Ok(())
        });
        let is_late = options.time_limit.is_some_and(|limit| started.elapsed() >= limit);
        let ending = match (ran.unwrap_or_else(|error| Err(error.to_string())), tally.ending) {
            (Err(why), _) => return Some(Err(refusal.clone().adding(&why))),
            // Popeye says that it has finished even where it has refused to search.
            _ if let Some(message) = tally.message.as_ref().filter(|_| tally.count == 0) => {
                return Some(Err(refusal.clone().adding(&format!("Popeye says: {message}"))));
            }
            (_, Some(ending)) => ending,
            _ if options.cancel.is_cancelled() => Ending::Cancelled,
            _ if is_late => Ending::OutOfTime,
            _ => {
                return Some(Err(refusal
                    .clone()
                    .adding("The program that was named as Popeye gave no answer")));
            }
        };
        let (halves, count) = (1 + u64::from(*is_duplex), tally.count);
        let written =
            solution.as_deref().map_or(0, |text| intention::count_openings(text, stipulation.contains(".5")));
        let intended = intended.map_or(written.max(halves), |each| each.saturating_mul(halves));
        let is_complete = ending == Ending::Complete;
        let verdict = Verdict::by_count(&count.into(), intended, tally.is_short(&stipulation), is_complete);
        let credits = [&stipulation].into_iter().chain(author).chain(source).map(|text| printable(text));
        Some(Ok(PopeyeAnswer {
            id: refusal.id().map(Into::into),
            status: Status::of(count > 0, ending),
            count,
            verdict,
            intended,
            intention: solution.as_ref().map(|_| Intention::Unread),
            output: tally.rows,
            ending,
            elapsed: started.elapsed(),
            heading: Vec::from_iter(credits).join("; "),
        }))
    }

    fn finding(&self) -> String {
        let found = format!("{}, {} intended", counted(&self.count.into(), "solution"), self.intended);
        if self.ending == Ending::Complete { found } else { format!("{} at {found}", cause(self.ending)) }
    }

    fn remark(&self) -> Option<&'static str> {
        self.intention.map(|_| "the written solution was not checked: compare it with Popeye's")
    }

    /// Writes the verdict as [`remarks::text`](crate::remarks::text) does, marked as Popeye's.
    pub fn write(&self, out: &mut impl Write, name: &str) -> io::Result<()> {
        writeln!(out, "{name}; {}\n  {}, by Popeye: {}", self.heading, self.verdict, self.finding())?;
        self.output.iter().take(SHOWN).try_for_each(|row| writeln!(out, "  {row}"))?;
        let more = (self.output.len() > SHOWN).then_some("  ... and more, which --json lists");
        more.into_iter().chain(self.remark()).try_for_each(|row| writeln!(out, "  {row}"))?;
        writeln!(out)
    }

    /// The same as a card, with no diagram.
    pub fn card(&self, number: u64, name: &str) -> Card {
        let texts = [self.heading.clone(), format!("By Popeye: {}", self.finding())].into_iter();
        let texts = texts
            .chain(self.remark().map(Into::into))
            .chain(self.output.iter().take(Card::MOST_LINES).cloned());
        Card::new(number, "", name, &self.verdict.to_string(), &Vec::from_iter(texts))
    }
}
