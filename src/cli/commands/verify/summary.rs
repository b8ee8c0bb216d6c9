//! The verdicts of a collection, the unsound first.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use seriatim::{Verdict, escape_html};

use crate::cli::checkpoint::Done;
use crate::cli::fault::Fault;
use crate::cli::signal;

/// So many problems of each verdict are named.
const NAMED: usize = 2000;

#[derive(Default)]
pub struct Summary {
    problems: u64,
    refused: u64,
    studies: u64,
    verdicts: BTreeMap<Verdict, VerdictGroup>,
    /// Of those, the ones whose written solution could not be read, and the ones that Popeye solved.
    unread: VerdictGroup,
    popeyes: VerdictGroup,
}

/// How many problems have something in common, and the places and names of the first.
#[derive(Default)]
struct VerdictGroup {
    count: usize,
    names: Vec<(u64, String)>,
}

impl VerdictGroup {
    fn add(&mut self, named: Option<(u64, &str)>) {
        self.count += 1;
        self.names.extend(named.filter(|_| self.count <= NAMED).map(|(number, name)| (number, name.into())));
    }

    fn row(&self, label: impl Display, write: &impl Fn(u64, &str) -> String) -> Option<String> {
        let listed = Vec::from_iter(self.names.iter().map(|(number, name)| write(*number, name))).join(", ");
        let more = if self.count > NAMED { " and more" } else { "" };
        let names = if self.names.is_empty() { listed } else { format!(": {listed}{more}") };
        (self.count > 0).then(|| format!("  {} {label}{names}", self.count))
    }
}

impl Summary {
    /// Takes a problem's name and verdict, or why it has none.
    pub fn add(&mut self, number: u64, problem: Result<(&str, &Done), &Fault>) {
        self.problems += 1;
        match problem {
            Ok((name, done)) => {
                let (verdict, named) = (done.verdict.unwrap_or(Verdict::Unknown), Some((number, name)));
                self.verdicts.entry(verdict).or_default().add(named.filter(|_| verdict != Verdict::Sound));
                if done.is_popeyes {
                    self.popeyes.add(named);
                } else if done.is_unread {
                    self.unread.add(named);
                }
            }
            Err(fault) if fault.is_notice => self.studies += 1,
            Err(_) => self.refused += 1,
        }
    }

    /// A heading and a row for each verdict, with each name as `write` gives it. One problem needs none.
    fn rows(&self, write: impl Fn(u64, &str) -> String) -> Vec<String> {
        let mut rows =
            vec![format!("Of {} problems{}:", self.problems, signal::since().map_or("", |_| " so far"))];
        rows.extend(self.verdicts.iter().filter_map(|(verdict, group)| group.row(verdict, &write)));
        rows.extend(self.unread.row("of those with a written solution that could not be read", &write));
        rows.extend(self.popeyes.row("of those solved by Popeye", &write));
        rows.extend((self.refused > 0).then(|| format!("  {} refused", self.refused)));
        rows.extend((self.studies > 0).then(|| format!("  {} passed over as studies", self.studies)));
        rows.truncate(if self.problems > 1 { usize::MAX } else { 0 });
        rows
    }

    pub fn text(&self, out: &mut impl Write) -> io::Result<()> {
        self.rows(|_, name| name.into()).iter().try_for_each(|row| writeln!(out, "{row}"))
    }

    pub fn html(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.rows(|number, name| format!("<a href=\"#p{number}\">{}</a>", escape_html(name)));
        writeln!(
            out,
            "<div class=\"summary\">{}</div>",
            String::from_iter(rows.iter().map(|row| format!("<p>{row}</p>")))
        )
    }
}
