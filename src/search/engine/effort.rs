//! How hard each round of the engine looks, and how one search takes a part of another's means.

use web_time::Instant;

use crate::rules::{Game, Turns};
use crate::search::{Control, Stop};

/// How hard to look at one node.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The turns to play before the evaluation.
    pub depth: Turns,
    /// The states that the beam keeps at each ply.
    pub width: usize,
    /// The turns to try, not counting those that allow a mate.
    pub breadth: usize,
    /// The nodes for the search for the chooser's mate. With none, only known mates are tried.
    pub mate_nodes: u64,
    /// `mate_nodes` for the next turn.
    pub next_mate_nodes: u64,
}

impl Effort {
    /// Whether it is at least as great as the other in every way.
    pub fn covers(self, other: Effort) -> bool {
        self.depth >= other.depth
            && self.width >= other.width
            && self.breadth >= other.breadth
            && self.mate_nodes >= other.mate_nodes
            && self.next_mate_nodes >= other.next_mate_nodes
    }

    /// The effort after one more turn.
    pub fn deeper(self, game: &Game) -> Effort {
        let narrowed =
            |number: usize, least| if game.has_series() { (number / 2).max(least) } else { number };
        Effort {
            depth: self.depth.less_one(),
            width: narrowed(self.width, 4),
            breadth: narrowed(self.breadth, 2),
            mate_nodes: self.next_mate_nodes,
            next_mate_nodes: self.next_mate_nodes / 4,
        }
    }
}

/// One pass over the root. Each costs about three times the one before.
pub struct RootRound {
    /// The width of the beam that offers the candidates, and how many it offers.
    pub width: usize,
    pub candidates: usize,
    /// The search after each candidate.
    pub screen: Effort,
    /// How many of the best are then searched again, besides those that are to be listed.
    pub finalists: usize,
    pub last: Effort,
}

/// More plies than any position has.
const EVERY_PLY: usize = 512;

impl RootRound {
    /// After this many rounds, more time would add nothing.
    pub const MOST: usize = 24;

    pub fn new(game: &Game, number: usize) -> RootRound {
        let grown = |first: f64, factor: f64| (first * factor.powi(number as i32)) as usize;
        if !game.has_series() {
            let effort = |depth| Effort {
                depth: Turns(depth as u8),
                width: 1,
                breadth: EVERY_PLY,
                mate_nodes: 0,
                next_mate_nodes: 0,
            };
            let (screen, last) = (effort(0), effort(number + 1));
            return RootRound { width: 1, candidates: EVERY_PLY, screen, finalists: EVERY_PLY, last };
        }
        let screen = Effort {
            depth: Turns(1),
            width: grown(4.0, 1.4),
            breadth: 2 + number,
            mate_nodes: grown(2000.0, 2.0) as u64,
            next_mate_nodes: 0,
        };
        let last = Effort {
            depth: Turns(1 + number as u8 / 2),
            width: grown(12.0, 1.5),
            breadth: grown(3.0, 1.3),
            mate_nodes: grown(10_000.0, 2.5) as u64,
            next_mate_nodes: grown(100.0, 3.0) as u64,
        };
        let (width, candidates) = (grown(24.0, 2.2), grown(16.0, 2.0));
        RootRound { width, candidates, screen, finalists: 1 + number, last }
    }
}

/// The result of a nested search, if it ends within `nodes` nodes. Its nodes count as the outer search's too.
pub fn attempt<T>(
    control: &Control,
    threads: usize,
    nodes: u64,
    search: impl FnOnce(&Control) -> Result<T, Stop>,
) -> Option<T> {
    control.within(threads, nodes, |inner| inner.tick(0).and_then(|()| search(inner))).ok()
}

/// The same search, with a fraction of the time and the nodes that are left.
pub fn part_of<'a>(control: &'a Control, fraction: f64) -> Control<'a> {
    let (mut part, spent, now) = (control.continued(false), control.progress.nodes(), Instant::now());
    part.limits.budget = spent + (control.budget.saturating_sub(spent) as f64 * fraction) as u64;
    part.limits.deadline =
        control.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(fraction));
    part
}

/// As `attempt`, with all the threads, and with a fraction of the time and the nodes that are left.
pub fn attempt_in_part<T>(
    control: &Control,
    fraction: f64,
    search: impl FnOnce(&Control) -> Result<T, Stop>,
) -> Option<T> {
    attempt(&part_of(control, fraction), control.threads, u64::MAX, search)
}
