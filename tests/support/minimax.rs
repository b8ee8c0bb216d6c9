//! Plain searches over the referee's plies: no cuts, and nodes remembered by their whole content.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shakmaty::Color;

use super::referee::{Node, Outcome, Rules, uci};
use super::{Answer, LISTED};

type Lengths = BTreeMap<usize, u64>;

/// Searches for one player's wins. Each gives `None` once the effort, in nodes, is spent.
pub struct Minimax<'a> {
    rules: &'a Rules,
    player: Color,
    effort: u64,
    wins: FxHashMap<(Node, usize), bool>,
    lengths: FxHashMap<Node, Lengths>,
}

impl<'a> Minimax<'a> {
    pub fn new(rules: &'a Rules, player: Color, effort: u64) -> Minimax<'a> {
        Minimax { rules, player, effort, wins: FxHashMap::default(), lengths: FxHashMap::default() }
    }

    fn spend(&mut self) -> Option<()> {
        self.effort = self.effort.checked_sub(1)?;
        Some(())
    }

    /// Whether the player can force a win by the time so many turns, counting this one, are complete.
    pub fn wins(&mut self, node: &Node, turns: usize) -> Option<bool> {
        let key = (node.clone(), turns);
        if let Some(&wins) = self.wins.get(&key) {
            return Some(wins);
        }
        self.spend()?;
        let plies = self.rules.plies(node);
        let mut wins = plies.is_empty() && self.rules.ending(node) == Outcome::Win(self.player);
        if !plies.is_empty() && turns > 0 {
            let chooses = self.rules.chooser(node) == self.player;
            for (_, next) in plies {
                wins = self.wins(&next, turns - usize::from(next.played == 0))?;
                if wins == chooses {
                    break;
                }
            }
        }
        self.wins.insert(key, wins);
        Some(wins)
    }

    /// The least turns in which he can, if that is at most `within`.
    pub fn depth(&mut self, node: &Node, within: usize) -> Option<Option<usize>> {
        for turns in 0..=within {
            if self.wins(node, turns)? {
                return Some(Some(turns));
            }
        }
        Some(None)
    }

    /// Every line of this series that wins.
    pub fn series(&mut self, node: &Node) -> Option<Answer> {
        let by_length = self.lengths(node, node.number)?;
        let lines = (by_length.values().sum::<u64>() <= LISTED).then(|| {
            let mut lines = Vec::new();
            self.list(node, "", &mut lines);
            lines.sort();
            lines
        });
        Some(Answer { by_length, lines })
    }

    fn lengths(&mut self, node: &Node, series: usize) -> Option<Lengths> {
        if let Some(lengths) = self.lengths.get(node) {
            return Some(lengths.clone());
        }
        self.spend()?;
        let (plies, mut lengths) = (self.rules.plies(node), Lengths::new());
        if plies.is_empty() && self.rules.ending(node) == Outcome::Win(self.player) {
            lengths.insert(0, 1);
        }
        for (_, next) in plies.iter().filter(|_| node.number == series) {
            for (length, count) in self.lengths(next, series)? {
                *lengths.entry(length + 1).or_default() += count;
            }
        }
        self.lengths.insert(node.clone(), lengths.clone());
        Some(lengths)
    }

    fn list(&self, node: &Node, line: &str, lines: &mut Vec<String>) {
        match self.lengths[node].keys().next() {
            None => {}
            Some(0) => lines.push(line.trim_start().into()),
            Some(_) => {
                for (ply, next) in self.rules.plies(node) {
                    self.list(&next, &format!("{line} {}", uci(ply)), lines);
                }
            }
        }
    }

    /// The nodes in which this turn can end, each with its number of lines and one of them.
    pub fn ends(&mut self, start: &Node) -> Option<Vec<(Node, u64, Vec<String>)>> {
        let (mut ends, mut layer) = (Vec::new(), vec![(start.clone(), 1, Vec::new())]);
        while !layer.is_empty() {
            let mut deeper = FxHashMap::<Node, (u64, Vec<String>)>::default();
            for (node, count, line) in layer {
                let plies =
                    if node.played == 0 && !line.is_empty() { vec![] } else { self.rules.plies(&node) };
                if plies.is_empty() {
                    ends.push((node, count, line));
                    continue;
                }
                for (ply, next) in plies {
                    self.spend()?;
                    deeper.entry(next).or_insert_with(|| (0, [&line[..], &[uci(ply)]].concat())).0 += count;
                }
            }
            layer = deeper.into_iter().map(|(node, (count, line))| (node, count, line)).collect();
        }
        Some(ends)
    }
}
