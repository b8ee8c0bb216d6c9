//! Proofs of forced wins, as JSON Lines: a problem, and then a line for each turn of its tree.

use std::io::{self, BufRead, Write};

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

enum ProofRow {
    Claim(Box<Proof>),
    Step(ProofNode, String, Option<ProofNode>),
}

fn read_row(line: &SourceLine) -> Result<ProofRow, InputError> {
    let fault = |why: String| InputError::new(why).shown_in(std::slice::from_ref(line));
    let row: Value =
        serde_json::from_str(line.text()).map_err(|_| fault("this is not a line of a proof".into()))?;
    let fork = |name: &str| row[name].as_u64().and_then(|fork| ProofNode::try_from(fork).ok());
    match (&row["proof"], fork("at"), row["turn"].as_str()) {
        (Value::Null, Some(at), Some(turn)) if row["to"].is_null() || fork("to").is_some() => {
            Ok(ProofRow::Step(at, turn.into(), fork("to")))
        }
        (Value::Null, ..) => Err(fault("a line of a proof needs `proof`, or `at`, `turn` and `to`".into())),
        (version, ..) if *version != VERSION => {
            Err(fault(format!("the proof has version {version}, and this program reads version {VERSION}")))
        }
        _ => {
            let (problem, tree) =
                (read_line(line, &Fields::default())?, ProofTree { turns: Default::default() });
            Ok(ProofRow::Claim(Box::new(Proof { problem, tree, bytes: 0, line: line.number })))
        }
    }
}

/// The proofs of a file in turn, each in at most so many bytes. Reading ends at the first bad line.
pub fn read_proofs(input: impl BufRead, bytes: usize) -> impl Iterator<Item = Result<Proof, InputError>> {
    let lines = lines(input).filter(|line| !line.as_ref().is_ok_and(|line| line.text().is_empty()));
    let mut rows = Some(lines.map(|line| line.and_then(|line| Ok((read_row(&line)?, line.number)))));
    let mut open: Option<Proof> = None;
    std::iter::from_fn(move || {
        let error = loop {
            match (rows.as_mut()?.next(), &mut open) {
                (None, _) => return open.take().map(Ok),
                (Some(Ok((ProofRow::Claim(next), _))), _) => {
                    if let Some(whole) = open.replace(*next) {
                        return Some(Ok(whole));
                    }
                }
                (Some(Ok((ProofRow::Step(at, turn, to), _))), Some(proof)) => {
                    proof.bytes += TURN_BYTES + turn.len();
                    if proof.bytes <= bytes {
                        proof.tree.turns.entry(at).or_insert_with(|| Vec::with_capacity(1)).push((turn, to));
                    }
                }
                (Some(Ok((_, line))), None) => {
                    break InputError::new("a proof must open with its problem").at(Some(line));
                }
                (Some(Err(error)), _) => break error,
            }
        };
        rows = None;
        Some(Err(error))
    })
}
