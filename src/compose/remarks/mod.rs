//! Why a problem has its verdict, in words.

mod duals;

use std::io::{self, Write};

use super::review::{Intention, Kind, Line, Review};
use crate::search::{Count, Ending};
use crate::solve::wording::{account, cause, caution, counted, first_moves, key_play, printable};
use crate::solve::{Card, Report};

/// So many solutions that are not intended are shown for one problem, each with one of its duals.
const SHOWN: usize = 6;

fn review(report: &Report) -> &Review {
    report.review().expect("`verify` asks for one")
}

fn finding(report: &Report) -> String {
    let noun =
        if report.problem().has_keys() || report.problem().within().is_some() { "key" } else { "solution" };
    let (found, intended) = (counted(&report.count(), noun), report.intended());
    match report.ending() {
        Ending::Complete => format!("{found}, {intended} intended"),
        Ending::Stopped => format!("stopped at {found}, {intended} intended"),
        ending => format!("{} at {found}, {intended} intended", cause(ending)),
    }
}

/// What a test that was cut short has proved.
fn progress(report: &Report) -> Vec<String> {
    let holds =
        (review(report).intention == Some(Intention::Holds)).then_some("The intended solution holds. ");
    Vec::from_iter(account(report).map(|account| format!("{}{account}", holds.unwrap_or_default())))
}

fn remarks(review: &Review) -> Vec<String> {
    let kinds = [
        (Some(true), "idle, since the problem is as sound without each"),
        (Some(false), "needed only to stop cooks"),
        (None, "needed by no solution, and not tested for cooks"),
    ];
    let spare = kinds.into_iter().filter_map(|(kind, label)| {
        let men = Vec::from_iter(
            review.spare.iter().filter(|man| man.is_idle == kind).map(|man| man.man.to_string()),
        );
        (!men.is_empty()).then(|| format!("{label}: {}", men.join(" ")))
    });
    let objection =
        review.objection.iter().map(|why| format!("the intended solution does not work: {}", printable(why)));
    let unfinished =
        review.is_unfinished.then(|| "spare men, variations and duals were not all sought or checked".into());
    let en_passant = review.en_passant.iter().map(|solution| {
        format!(
            "it is solved by {} if the last move was a double step, and en passant is allowed",
            solution.text()
        )
    });
    let impossible =
        review.impossibilities.iter().map(|why| format!("the diagram cannot arise in a game: {why}"));
    let unchecked = review.intention.and_then(|intention| match intention {
        Intention::Unread if review.lines.iter().any(|line| line.kind == Kind::Intended) => {
            Some("part of the written solution could not be read, so that part was not checked")
        }
        Intention::Unread => Some("the written solution could not be read as play, so it was not checked"),
        Intention::Unknown => Some("the written solution was not checked to its end"),
        Intention::Holds | Intention::Fails => None,
    });
    let unclaimed =
        review.is_unclaimed.then_some("the set play is another twin's, and none is claimed for this one");
    let missed =
        review.missed_defence.iter().map(|line| format!("the defence that it misses: {}!", line.text()));
    objection
        .chain(missed)
        .chain(unchecked.into_iter().chain(unclaimed).map(String::from))
        .chain(review.proofreading.iter().map(|flaw| format!("proofreading: {}", printable(flaw))))
        .chain(en_passant)
        .chain(impossible)
        .chain(duals::remarks(review))
        .chain(spare)
        .chain(unfinished)
        .collect()
}

fn label(line: &Line) -> String {
    match line.kind {
        Kind::Solution => String::new(),
        Kind::Set => "set play: ".into(),
        kind => format!("{kind}: "),
    }
}

fn purity(line: &Line) -> Option<String> {
    let goal = if line.is_stalemate { "stalemate" } else { "mate" };
    line.purity.map(|purity| format!("{purity} {goal}"))
}

/// What is to be said after a line that is no dual.
fn note(line: &Line, review: &Review) -> String {
    let parting = line.parting.filter(|_| line.solution.uci().len() > 1).map(|(from, ply)| {
        let other = if review.lines[from].kind == Kind::Intended { "the intended line" } else { "the first" };
        format!("parts from {other} at ply {ply}")
    });
    Vec::from_iter(purity(line).into_iter().chain(parting)).join("; ")
}

/// Each line that is no dual, with its duals.
fn groups(review: &Review) -> impl Iterator<Item = (&Line, Vec<&Line>)> {
    let heads = review.lines.iter().enumerate().filter(|(_, line)| line.kind != Kind::Dual);
    heads.map(|(place, head)| {
        let is_its =
            |line: &&Line| line.kind == Kind::Dual && line.parting.is_some_and(|(from, _)| from == place);
        (head, review.lines.iter().filter(is_its).collect())
    })
}

fn parts(dual: &Line) -> String {
    dual.parting.map(|(_, ply)| format!("parts from it at ply {ply}")).unwrap_or_default()
}

/// Writes the verdict with its lines and remarks. It panics if the report has no [review](Report::review).
pub fn text(out: &mut impl Write, name: &str, report: &Report) -> io::Result<()> {
    let (problem, review) = (report.problem(), review(report));
    let credits = [problem.author(), problem.source()].into_iter().flatten().map(printable);
    writeln!(
        out,
        "{}",
        Vec::from_iter([name.into(), problem.to_string()].into_iter().chain(credits)).join("; ")
    )?;
    writeln!(out, "  {}: {}", report.verdict(), finding(report))?;
    let (mut others, mut seen) = (0, 0);
    for (line, duals) in groups(review) {
        let is_other = matches!(line.kind, Kind::Solution | Kind::Cook);
        others += usize::from(is_other);
        if is_other && others > SHOWN {
            continue;
        }
        seen += u64::from(is_other || line.kind == Kind::Intended) + duals.len() as u64;
        let note =
            Some(note(line, review)).filter(|note| !note.is_empty()).map(|note| format!("   ({note})"));
        writeln!(out, "    {}{}{}", label(line), line.solution.text(), note.unwrap_or_default())?;
        if let [dual, more @ ..] = &duals[..] {
            let more =
                if more.is_empty() { String::new() } else { format!(", and there are {} more", more.len()) };
            writeln!(out, "      dual: {} {}{more}", dual.solution.text(), parts(dual))?;
        }
    }
    if seen > 0 && Count::from(seen) < report.count() {
        writeln!(out, "    ... and other solutions")?;
    }
    let play = report.play().unwrap_or_default().iter().flat_map(key_play);
    play.chain(caution(report).map(Into::into)).try_for_each(|row| writeln!(out, "    {row}"))?;
    first_moves(report).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
    [progress(report), remarks(review)].concat().iter().try_for_each(|remark| writeln!(out, "  {remark}"))?;
    writeln!(out)
}

/// The same as a card.
pub fn card(number: u64, name: &str, report: &Report) -> Card {
    let review = review(report);
    let texts = [
        vec![finding(report)],
        progress(report),
        remarks(review),
        Vec::from_iter(caution(report).map(Into::into)),
    ]
    .concat();
    let mut card = Card::of(number, name, report.problem(), &report.verdict_name(), &texts);
    let lines = groups(review).flat_map(|(head, duals)| {
        [(head, 0, note(head, review))]
            .into_iter()
            .chain(duals.into_iter().map(|dual| (dual, 1, parts(dual))))
    });
    let mut first_flaw = None;
    for (line, depth, note) in lines.take(Card::MOST_LINES) {
        let id = card.line(&line.solution, None, depth, [label(line).trim_end(), &note]);
        first_flaw = first_flaw.or(matches!(line.kind, Kind::Cook | Kind::Dual).then_some(id));
    }
    card.play(report.play().unwrap_or_default(), None, 0);
    first_flaw.inspect(|&line| card.open_at(line));
    card
}
