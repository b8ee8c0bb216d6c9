//! The verdicts of a collection, the unsound first.

use std::collections::BTreeMap;
use std::io::{self, Write};

use seriatim::{Verdict, escape_html};

use crate::cli::fault::Fault;
use crate::cli::signal;

/// So many problems of each verdict are named.
const NAMED: usize = 2000;

#[derive(Default)]
pub struct Summary {
    problems: u64,
    refused: u64,
    studies: u64,
    /// For each verdict, how many have it, and the places and names of the first.
    verdicts: BTreeMap<Verdict, (usize, Vec<(u64, String)>)>,
}

impl Summary {
    /// Takes a problem's name and verdict, or why it has none.
    pub fn add(&mut self, number: u64, problem: Result<(&str, Verdict), &Fault>) {
        self.problems += 1;
        match problem {
            Ok((name, verdict)) => {
                let (count, names) = self.verdicts.entry(verdict).or_default();
                *count += 1;
                names.extend((verdict != Verdict::Sound && *count <= NAMED).then(|| (number, name.into())));
            }
            Err(fault) if fault.is_notice => self.studies += 1,
            Err(_) => self.refused += 1,
        }
    }

    /// A heading and a row for each verdict, with each name as `write` gives it. One problem needs none.
    fn rows(&self, write: impl Fn(u64, &str) -> String) -> Vec<String> {
        let mut rows =
            vec![format!("Of {} problems{}:", self.problems, signal::since().map_or("", |_| " so far"))];
        for (verdict, (count, names)) in &self.verdicts {
            let listed = Vec::from_iter(names.iter().map(|(number, name)| write(*number, name))).join(", ");
            let more = if *count > NAMED && !names.is_empty() { " and more" } else { "" };
            let colon = if names.is_empty() { "" } else { ": " };
            rows.push(format!("  {count} {verdict}{colon}{listed}{more}"));
        }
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
