//! The quick games from which the nets learn.
//!
//! Each player takes the best-looking series after which the exact search finds no mate. The series that are so tested give
//! lessons on mates, and those that are played give lessons on what a position is worth.

use oorandom::Rand32;

use super::alpha_beta::AlphaBeta;
use super::mates::MateAnswer;
use super::net::Nets;
use super::{Engine, Evaluation, Node, Notes, Value};
use crate::problem::initial_array;
use crate::rules::{Game, Outcome, State, Turn};
use crate::search::Control;

/// A position at the start of a series, and what was found out about it for the player who has that series.
#[derive(Clone, Copy)]
pub struct Lesson {
    pub state: State,
    /// Whether he can mate in it.
    pub has_mate: bool,
    /// If he cannot, and the game went on in earnest: the points that he had in prospect, from 0 to 1.
    pub points: Option<f32>,
}

/// How much of what a position is worth comes from how the game went on, and not from what the nets make of the next one.
const LAMBDA: f32 = 0.7;

/// Each turn takes this share from a lead, so a quicker win is worth more.
const DISCOUNT: f32 = 0.02;

/// The games stop here, and the nets say who stands better.
const ADJOURNED: Turn = Turn(14);

/// Half of the games stop at each turn in which a player seems to have more points than this in prospect.
const DECIDED: f32 = 0.96;

/// The beams of one turn. Each knows the mates that the one before it ran into, and searches for a mate after a few of its series.
const WIDTHS: [usize; 3] = [8, 16, 32];
const SEARCHES: usize = 4;

/// The nodes of a search for a mate: in progressive chess, and in P.O.C. One that needs more is taken to have found none, unless
/// the nets give a mate the odds `LIKELY`. If they give it less than `UNLIKELY`, it has a fiftieth of those nodes.
const MATE_NODES: [u64; 2] = [50_000, 100_000];
const LIKELY: f32 = 1.5;
const UNLIKELY: f32 = -4.0;

/// A player does not try another beam if the best series of the last seemed worth fewer points than this.
const HOPELESS: f64 = 0.02;

/// Of the series that fall to a mate which was known, one in this many becomes a lesson.
const KNOWN_MATES: u32 = 4;

/// The share of the turns that are chosen carelessly, so that the nets meet poor positions too: up to `OPENING`, and later.
const CARELESS: [f32; 2] = [0.8, 0.08];
const OPENING: Turn = Turn(2);

/// How one turn is chosen: among so many series, whose values are shifted at random by up to so many pawns.
#[derive(Clone, Copy, PartialEq)]
struct Care {
    offers: usize,
    noise: f32,
}

const EARNEST: Care = Care { offers: 6, noise: 0.6 };

impl Care {
    fn draw(turn: Turn, dice: &mut Rand32) -> Care {
        match dice.rand_float() < CARELESS[usize::from(turn > OPENING)] {
            true => Care { offers: if turn > OPENING { 24 } else { 400 }, noise: 40.0 * dice.rand_float() },
            false => EARNEST,
        }
    }
}

/// The chance that some odds, given as their logarithm, stand for.
pub fn chance(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// The lessons of one game.
pub fn lessons(game: &Game, nets: &Nets, control: &Control, seed: u64) -> Vec<Lesson> {
    let notes = &Notes::new(control.memory.total(), game);
    let engine = Engine::new(game, Evaluation::Nets(nets), notes, control);
    let looks = |node: &Node| chance(nets.odds(game, &node.state).otherwise);
    let (dice, mut mated) = (&mut Rand32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15)), Vec::new());
    let (mut node, mut turns) = (Node::new(initial_array(&game.laws)), Vec::new());

    // 1. The game, and the points of the player who did not have its last turn. One who finds no safe series has lost.
    let mut points = engine.with_searcher(control, |searcher| {
        loop {
            let last_chooser = turns.last().map(|(start, _): &(Node, _)| game.chooser(&start.state));
            match game.outcome(&node.state) {
                Some(Outcome::Win(winner)) => return f32::from(Some(winner) != last_chooser),
                Some(Outcome::Draw) => return 0.5,
                None if node.state.turn >= ADJOURNED => return looks(&node),
                None if !(1.0 - DECIDED..=DECIDED).contains(&looks(&node)) && dice.rand_range(0..2) == 0 => {
                    return looks(&node);
                }
                None => {}
            }
            let care = Care::draw(node.state.turn, dice);
            let Some(end) = searcher.safe_turn(&node, care, dice, &mut mated) else {
                turns.push((node, EARNEST));
                return 1.0;
            };
            turns.push((std::mem::replace(&mut node, end), care));
        }
    });

    // 2. Back from the end, as in TD(λ). A careless turn says nothing of the position that it was played in.
    let mut lessons =
        Vec::from_iter(mated.iter().map(|end| Lesson { state: end.state, has_mate: true, points: None }));
    for (start, care) in turns.into_iter().rev() {
        let (earned, looks) = (0.5 + (0.5 - points) * (1.0 - DISCOUNT), looks(&start));
        lessons.push(Lesson {
            state: start.state,
            has_mate: false,
            points: (care == EARNEST).then_some(earned),
        });
        points = if care == EARNEST { LAMBDA * earned + (1.0 - LAMBDA) * looks } else { looks };
    }
    lessons
}

impl AlphaBeta<'_> {
    /// The end of a turn that allows no mate, if one is found. It adds to `mated` the ends that allow one, or are taken to.
    fn safe_turn(
        &mut self,
        start: &Node,
        care: Care,
        dice: &mut Rand32,
        mated: &mut Vec<Node>,
    ) -> Option<Node> {
        let game = self.engine.game;
        for width in WIDTHS {
            let (mut offers, mut searches) =
                (self.offers(start, width.max(care.offers / 20), care.offers).ok()?, 0);
            let is_hopeless = offers[0].value.expectation() < HOPELESS;
            offers.sort_by_cached_key(|offer| Value::of_pawns(care.noise * dice.rand_float()) - offer.value);
            for end in offers.into_iter().map(|offer| offer.end) {
                match game.outcome(&end.state) {
                    Some(Outcome::Win(winner)) if winner != game.chooser(&start.state) => continue,
                    Some(_) => return Some(end),
                    None => {}
                }
                let known = self.known_mate(&end.state, self.engine.notes.get(&end.state).mate);
                let is_known = matches!(known, MateAnswer::Found(_));
                let odds = self.engine.evaluation.odds(game, &end)?.mate;
                let nodes =
                    MATE_NODES[usize::from(game.mixes_colors())] / if odds < UNLIKELY { 50 } else { 1 };
                let mate = self.sought_mate(&end.state, known, nodes).ok()?;
                if mate == MateAnswer::None || matches!(mate, MateAnswer::Unknown(_)) && odds <= LIKELY {
                    return Some(end);
                }
                mated.extend((!is_known || dice.rand_range(0..KNOWN_MATES) == 0).then_some(end));
                searches += usize::from(!is_known);
                if searches == SEARCHES {
                    break;
                }
            }
            if is_hopeless {
                break;
            }
        }
        None
    }
}
