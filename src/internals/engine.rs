//! What the program that fits the engine's weights needs.

use crate::board::{ByColor, Color};
use crate::play::engine_games::{Contestant, play_out};
use crate::rules::{Game, Outcome, Turns};
use crate::search::engine::{Evaluation, Node, Outlook, Ranking, Value};
pub use crate::search::engine::{FEATURES, Weights};
use crate::{Options, Solver};

/// A position at the start of a turn, from self-play.
pub struct Example {
    /// What each weight multiplies: those of the chooser, and then those of the other player.
    pub terms: Vec<f32>,
    /// The points that the chooser was found to have in prospect, from 0 to 1.
    pub points: f64,
}

/// How much of what a position is worth comes from the next one's worth, and not from its own search.
const LAMBDA: f64 = 0.75;

/// At each turn so many candidates become examples, and so many more that allow a mate.
const PLAYABLE: usize = 3;
const MATED: usize = 1;

fn game(rules: &str) -> Game {
    rules.parse().expect("the rule words are good")
}

/// The place of a game's weights in the file.
pub fn kind(rules: &str) -> usize {
    Weights::kind(&game(rules))
}

/// The points that a lead of so many pawns is worth.
pub fn expectation(pawns: f32) -> f64 {
    Value::of_pawns(pawns).expectation()
}

fn points(outcome: Outcome, player: Color) -> f64 {
    if let Outcome::Win(winner) = outcome { f64::from(winner == player) } else { 0.5 }
}

/// The examples of one game. The end of a turn that was played is worth a mean of the later searches and the result,
/// as in TD(λ). The end of a turn that was only weighed is worth what its search said, moved by as much.
pub fn examples(rules: &str, weights: &Weights, nodes: u64, seed: u64) -> Vec<Example> {
    let (game, solver, mut turns) = (&game(rules), Solver::new(Options::default()), Vec::new());
    let side = Contestant {
        evaluation: Evaluation::Weighted(weights),
        top: PLAYABLE,
        ..Contestant::new(game, nodes, Value::of_pawns(0.7))
    };
    let observe = |start: &Node, ranking: &Ranking| {
        let is_mated = |outlook| outlook == Outlook::Loses(Turns(2));
        let rest = ranking.candidates.iter().skip(PLAYABLE).filter(|it| is_mated(it.outlook)).take(MATED);
        let weighed = ranking.candidates.iter().take(PLAYABLE).chain(rest);
        let weighed = weighed.filter(|it| it.compares_with(&ranking.candidates[0]));
        turns.push((game.chooser(&start.state), Vec::from_iter(weighed.map(|it| (it.end, it.value())))));
    };
    let played = play_out(game, &[], ByColor::new_with(|_| side), (seed, &solver.job_limits()), observe);
    let mut for_white = points(played.expect("nothing cancels it").outcome, Color::White);
    let view = |player: Color, points: f64| player.fold_wb(points, 1.0 - points);
    let mut examples = Vec::new();
    for (us, weighed) in turns.into_iter().rev().filter(|(_, weighed)| !weighed.is_empty()) {
        let searched = view(us, weighed[0].1.expectation());
        for_white = LAMBDA * for_white + (1.0 - LAMBDA) * searched;
        for (end, value) in weighed.iter().filter(|(end, _)| game.outcome(&end.state).is_none()) {
            let shift =
                if value.is_decisive() || weighed[0].1.is_decisive() { 0.0 } else { for_white - searched };
            let points = view(game.chooser(&end.state), view(us, value.expectation()) + shift);
            examples.push(Example { terms: Weights::terms(game, &end.state).concat(), points });
        }
    }
    examples
}

/// The first side's points in two games, one with each colour. A side is its weights and its nodes for a turn.
pub fn pair(rules: &str, sides: [(&Weights, u64); 2], seed: u64) -> f64 {
    let (game, solver) = (&game(rules), Solver::new(Options::default()));
    let [first, second] = sides.map(|(weights, nodes)| Contestant {
        evaluation: Evaluation::Weighted(weights),
        ..Contestant::new(game, nodes, Value::of_pawns(0.2))
    });
    let play = |color| {
        let sides = ByColor::new_with(|side| if side == color { first } else { second });
        let played = play_out(game, &[], sides, (seed, &solver.job_limits()), |_, _| ());
        points(played.expect("nothing cancels it").outcome, color)
    };
    play(Color::White) + play(Color::Black)
}
