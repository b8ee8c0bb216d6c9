//! Every distinct position in which a turn can begin.

use crate::rules::{Game, State, Turn};
use crate::search::{Control, KeySet, Stop, parallel};

/// Hands `each` every state in which a turn after the start's can begin, once; a game that has just ended is
/// among them. Two states differ in an en passant right only if it can be used.
pub fn each_start(
    game: &Game,
    start: &State,
    turn: Turn,
    control: &Control,
    each: &(impl Fn(&State) -> Result<(), Stop> + Sync),
) -> Result<(), Stop> {
    Starts { game, turn, control, seen: KeySet::new(&control.memory), each }.visit(start, 0)
}

/// The threads divide the first this many plies among themselves.
const SHARED_PLIES: usize = 3;

struct Starts<'a, F> {
    game: &'a Game,
    turn: Turn,
    control: &'a Control<'a>,
    seen: KeySet,
    each: &'a F,
}

impl<F: Fn(&State) -> Result<(), Stop> + Sync> Starts<'_, F> {
    fn visit(&self, state: &State, depth: usize) -> Result<(), Stop> {
        let state = &self.game.without_idle_rights(state);
        if !self.seen.insert(state.key())? {
            return Ok(());
        }
        if state.turn == self.turn {
            return (self.each)(state);
        }
        let plies = self.game.plies(state);
        self.control.tick(plies.len() as u64)?;
        if depth == 0 {
            self.control.progress.begin_steps(plies.len());
        }
        let follow = |&ply: &_| {
            self.visit(&self.game.after(state, ply), depth + 1)?;
            if depth == 0 {
                self.control.progress.finish_step();
            }
            Ok(())
        };
        if depth >= SHARED_PLIES {
            return plies.iter().try_for_each(follow);
        }
        parallel::try_all(self.control.threads, &plies, || (), |(), ply| follow(ply)).map(drop)
    }
}
