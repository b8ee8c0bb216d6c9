//! Proofs of forced wins, as JSON Lines: a problem, and then a line for each turn of its tree.

use std::io::{self, BufRead, Write};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::board::Ply;
use crate::formats::reader::read_line;
use crate::formats::text::lines::lines;
use crate::problem::uci::write_line;
use crate::problem::{Fields, InputError, Problem, SourceLine};
use crate::rules::{ProofNode, ProofTree, Task, Turns};

const VERSION: u64 = 1;

/// A proof as it was read.
pub struct Proof {
    pub problem: Problem,
    pub tree: ProofTree<String>,
    /// What the tree takes. If that is more than was allowed, the rest of it was not kept.
    pub bytes: usize,
    pub line: usize,
}

/// A generous size for a turn of a tree beside its text, with its share of a list and a map that double.
const TURN_BYTES: usize = 200;

/// Opens the proof that a problem is won within so many turns.
pub fn write_claim(out: &mut impl Write, problem: &Problem, turns: Turns) -> io::Result<()> {
    let mut claim = crate::formats::records::json::write(&problem.fields);
    claim.insert("proof".into(), VERSION.into());
    if let Task::Win(contest) = &problem.task {
        claim.insert("within".into(), turns.get().max(1).into());
        claim.insert("player".into(), contest.player.to_string().into());
    }
    writeln!(out, "{}", Value::Object(claim))
}

pub fn write_step(
    out: &mut impl Write,
    at: ProofNode,
    line: &[Ply],
    to: Option<ProofNode>,
) -> io::Result<()> {
    writeln!(out, r#"{{"at":{at},"turn":"{}","to":{}}}"#, write_line(line), json!(to))
}

/// One line of the file: a claim has `proof`, and a turn has the other fields.
#[derive(Deserialize)]
struct ProofRow {
    proof: Option<u64>,
    at: Option<ProofNode>,
    turn: Option<String>,
    to: Option<ProofNode>,
}

/// Adds a line to the open proof. A line that opens the next proof gives back the one before.
fn read_row(line: &SourceLine, open: &mut Option<Proof>, bytes: usize) -> Result<Option<Proof>, InputError> {
    let fault = |why: &str| InputError::new(why).shown_in(std::slice::from_ref(line));
    match serde_json::from_str(line.text()).map_err(|_| fault("this is not a line of a proof"))? {
        ProofRow { proof: Some(VERSION), .. } => {
            let (problem, tree) =
                (read_line(line, &Fields::default())?, ProofTree { turns: Default::default() });
            Ok(open.replace(Proof { problem, tree, bytes: 0, line: line.number }))
        }
        ProofRow { proof: Some(version), .. } => {
            Err(fault(&format!("the proof has version {version}, and this program reads version {VERSION}")))
        }
        ProofRow { at: Some(at), turn: Some(turn), to, .. } => {
            let proof = open.as_mut().ok_or_else(|| fault("a proof must open with its problem"))?;
            proof.bytes += TURN_BYTES + turn.len();
            if proof.bytes <= bytes {
                proof.tree.turns.entry(at).or_insert_with(|| Vec::with_capacity(1)).push((turn, to));
            }
            Ok(None)
        }
        _ => Err(fault("a line of a proof needs `proof`, or `at`, `turn` and `to`")),
    }
}

/// The proofs of a file in turn, each kept in at most `bytes`. Reading ends at the first bad line.
pub fn read_proofs(input: impl BufRead, bytes: usize) -> impl Iterator<Item = Result<Proof, InputError>> {
    let lines = lines(input).filter(|line| !line.as_ref().is_ok_and(|line| line.text().is_empty()));
    let (mut lines, mut open) = (Some(lines), None);
    std::iter::from_fn(move || {
        let read = lines
            .as_mut()?
            .find_map(|line| line.and_then(|line| read_row(&line, &mut open, bytes)).transpose());
        lines.take_if(|_| !matches!(read, Some(Ok(_))));
        read.or_else(|| open.take().map(Ok))
    })
}
