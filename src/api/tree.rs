//! A game record as the page holds it: a list of nodes, in which the first child of each goes on with its line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::game::{PageGame, PagePosition, ply_text};
use crate::formats::Score;
use crate::game::record::{DEEPEST_VARIATION, Mark, RecordedLine, RecordedPly};
use crate::game::{GameRecord, GameResult, Position};
use crate::problem::Uci;
use crate::solve::Solver;

const MOST_NODES: usize = 20_000;

#[derive(Deserialize, Serialize)]
pub struct PageTree {
    /// It leads to the root.
    game: PageGame,
    #[serde(default)]
    tags: BTreeMap<String, String>,
    /// The root comes first, and each other node after its parent.
    nodes: Vec<PageNode>,
    /// The end of the main line.
    #[serde(skip_deserializing)]
    current: usize,
}

/// A ply with what is written about it. The root has no ply.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct PageNode {
    parent: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    uci: Option<Uci>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<Mark>,
    /// The comment before the first ply of a line, and the one after any ply.
    #[serde(skip_serializing_if = "String::is_empty")]
    before: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    /// The result that the players state. It stands at the game's last node, so it lapses if the game is changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<GameResult>,
    /// Only a tree that is to be shown has these.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    position: Option<PagePosition>,
}

impl PageTree {
    /// The record alone. A file's games are kept so until one of them is shown.
    pub fn of(record: &GameRecord) -> PageTree {
        PageTree::new(record, None)
    }

    fn new(record: &GameRecord, start: Option<&Position>) -> PageTree {
        let (game, comment) = (PageGame::new(&record.start, []), record.main.comment.text().into());
        let root = PageNode { comment, position: start.map(PagePosition::of), ..PageNode::default() };
        let mut tree = PageTree { game, tags: record.tags.clone(), nodes: vec![root], current: 0 };
        tree.current = tree.add(0, start.cloned(), "", &record.main.plies);
        tree.nodes[tree.current].result = Some(record.stated_result).filter(|&it| it != GameResult::Open);
        tree
    }

    /// Adds a line with its variations, and gives its last node.
    fn add(
        &mut self,
        mut parent: usize,
        mut at: Option<Position>,
        mut before: &str,
        plies: &[RecordedPly],
    ) -> usize {
        for RecordedPly { ply, marks, comment, variations } in plies {
            let (next, place) = (at.as_ref().map(|at| at.after(*ply)), self.nodes.len());
            self.nodes.push(PageNode {
                parent,
                uci: Some(Uci::new(*ply)),
                marks: marks.clone(),
                before: std::mem::take(&mut before).into(),
                comment: comment.text().into(),
                result: None,
                text: at.as_ref().map(|at| ply_text(at, *ply)),
                position: next.as_ref().map(PagePosition::of),
            });
            variations
                .iter()
                .for_each(|line| _ = self.add(parent, at.clone(), line.comment.text(), &line.plies));
            (parent, at) = (place, next);
        }
        parent
    }

    fn record(&self) -> Result<GameRecord, Refusal> {
        let is_in_order = self.nodes.iter().enumerate().skip(1).all(|(place, node)| node.parent < place);
        if !(1..=MOST_NODES).contains(&self.nodes.len()) || !is_in_order {
            return Err(Refusal::new(format!(
                "a game takes at most {MOST_NODES} plies, each after its parent"
            )));
        }
        let mut children = vec![Vec::new(); self.nodes.len()];
        self.nodes.iter().enumerate().skip(1).for_each(|(place, node)| children[node.parent].push(place));
        let mut record = self.game.record()?;
        let mut line = self.line(&children, &children[0], record.end(), 0)?;
        record.main.last_comment().add(&self.nodes[0].comment);
        record.main.last_comment().add(line.comment.text());
        record.main.plies.append(&mut line.plies);
        let last = std::iter::successors(Some(0), |&node| children[node].first().copied()).last();
        record.stated_result = last.and_then(|last| self.nodes[last].result).unwrap_or_default();
        Ok(GameRecord { tags: self.tags.clone(), ..record })
    }

    /// The line that starts with the first of `nodes`. The others are its variations.
    fn line<'a>(
        &self,
        children: &'a [Vec<usize>],
        mut nodes: &'a [usize],
        mut position: Position,
        depth: usize,
    ) -> Result<RecordedLine, Refusal> {
        if depth > DEEPEST_VARIATION {
            return Err(Refusal::new(format!("the variations are nested over {DEEPEST_VARIATION} deep")));
        }
        let mut line = RecordedLine::default();
        while let [first, others @ ..] = nodes {
            let PageNode { uci, marks, before, comment, .. } = &self.nodes[*first];
            let ply = position.legal_ply(uci.ok_or_else(|| Refusal::new("only the root has no ply"))?)?;
            let variation = |other| self.line(children, other, position.clone(), depth + 1);
            let variations = others.chunks(1).map(variation).collect::<Result<_, _>>()?;
            line.last_comment().add(before);
            line.plies.push(RecordedPly { marks: marks.clone(), variations, ..ply.into() });
            line.last_comment().add(comment);
            (position, nodes) = (position.after(ply), &children[*first]);
        }
        Ok(line)
    }
}

/// A game that the page wants to show: a record, or else the text of a score and where it starts.
#[derive(Deserialize)]
pub struct Show {
    #[serde(flatten)]
    tree: PageTree,
    score: Option<String>,
}

/// The tree with the text and the position of each node.
pub fn show(solver: &Solver, Show { tree, score }: Show) -> Result<PageTree, Refusal> {
    let record = match (tree.record()?, score) {
        (record, Some(text)) => Score::played_from(record.end(), &text)?.0.record,
        (record, None) => record,
    };
    let mut tree = PageTree::new(&record, Some(&record.start));
    tree.nodes[tree.current].position.iter_mut().for_each(|last| last.judge(solver, &record.end()));
    Ok(tree)
}

#[derive(Serialize)]
pub struct PgnText {
    pgn: String,
}

pub fn pgn(tree: PageTree) -> Result<PgnText, Refusal> {
    Ok(PgnText { pgn: tree.record()?.to_pgn() })
}
