//! The threats and variations of a direct problem or a selfmate, ply by ply. They are the same at every run.

use std::fmt;

use serde::Serialize;

use super::Prover;
use super::worker::Worker;
use crate::board::Ply;
use crate::rules::{State, Turns};
use crate::search::Stop;

/// The part that a turn plays in a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Part {
    /// A turn of the player's that wins.
    Win,
    /// What would win if the defender could leave out his move.
    Threat,
    /// A turn of the opponent's that loses.
    Defence,
    /// A first move that fails to just one defence.
    Try,
    /// That defence.
    Refutation,
}

/// In lower case.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// How much of the play is shown, and in what order.
#[derive(Clone, Copy)]
pub struct PlayStyle {
    /// Through how many defences it is followed.
    pub depth: usize,
    pub has_threats: bool,
    /// A defence is always shown if it stops some threat and no quicker win follows. With this off, one that stops them
    /// all is shown even if a quicker win follows, and so is one that ends a selfmate before its time.
    pub has_partial_defences: bool,
    /// A defence is shown even if it loses before the full time.
    pub has_short_variations: bool,
    /// Sorts plies, and is told whether they end the play.
    pub sort: fn(&mut [Ply], bool),
}

impl PlayStyle {
    /// Our own style.
    pub fn to_depth(depth: usize) -> PlayStyle {
        PlayStyle {
            depth,
            has_threats: true,
            has_partial_defences: false,
            has_short_variations: true,
            sort: |_, _| {},
        }
    }
}

/// One thing to show. What follows a ply comes straight after it.
pub enum Shown<'a> {
    /// A ply at a state, with the turns that the win needs after it. The first move has place 0, and a threat's place
    /// counts the defence that is left out.
    Ply { part: Part, state: &'a State, ply: Ply, turns: Turns, place: usize },
    /// Whether the last ply threatens anything. If not, it is a zugzwang.
    Threatens(bool),
}

impl Prover<'_> {
    /// Shows what follows a first move, which leads to this state with so many turns left.
    pub fn show_play<E: From<Stop>>(
        &self,
        state: &State,
        turns: Turns,
        style: &PlayStyle,
        show: &mut dyn FnMut(Shown) -> Result<(), E>,
    ) -> Result<(), E> {
        self.with_worker(|worker| PlayWalk { worker, style, show }.after_move(state, turns, 1, style.depth))
    }

    /// Shows the first defences that lose, with their answers, as if nothing were threatened.
    pub fn show_defences<E: From<Stop>>(
        &self,
        state: &State,
        turns: Turns,
        style: &PlayStyle,
        show: &mut dyn FnMut(Shown) -> Result<(), E>,
    ) -> Result<(), E> {
        self.with_worker(|worker| {
            PlayWalk { worker, style, show }.defences(state, turns, None, 1, style.depth)
        })
    }

    /// The defences that hold for so many turns, unless there are more than `most`.
    pub fn refutations(&self, state: &State, turns: Turns, most: usize) -> Result<Vec<Ply>, Stop> {
        self.with_worker(|worker| worker.refutations(state, turns, most))
    }
}

impl Worker<'_> {
    pub fn refutations(&mut self, state: &State, turns: Turns, most: usize) -> Result<Vec<Ply>, Stop> {
        let (game, mut found) = (self.prover.game, Vec::new());
        for ply in game.plies(state).into_iter().filter(|_| most > 0 && turns.0 > 0) {
            found.extend(self.serves(&game.after(state, ply), turns, false)?.then_some(ply));
            if found.len() > most {
                return Ok(Vec::new());
            }
        }
        Ok(found)
    }
}

/// The quickest wins from a state, and the turns that they take.
type QuickestWins = (Vec<Ply>, Turns);

struct PlayWalk<'a, 'w, E> {
    worker: &'a mut Worker<'w>,
    style: &'a PlayStyle,
    show: &'a mut dyn FnMut(Shown) -> Result<(), E>,
}

impl<E: From<Stop>> PlayWalk<'_, '_, E> {
    /// A move's threats, and then the defences.
    fn after_move(&mut self, state: &State, turns: Turns, place: usize, depth: usize) -> Result<(), E> {
        if depth == 0 || turns.0 == 0 || self.worker.prover.game.outcome(state).is_some() {
            return Ok(());
        }
        let mut threats = None;
        if turns.0 > 1 && self.style.has_threats && !state.position.in_check(state.mover) {
            let passed = &state.passed();
            let needs = self.worker.least(passed, turns.less_one())?;
            threats = needs
                .map(|needs| self.wins(passed, needs))
                .transpose()?
                .filter(|(plies, _)| !plies.is_empty());
            (self.show)(Shown::Threatens(threats.is_some()))?;
            threats
                .iter()
                .try_for_each(|wins| self.moves(Part::Threat, passed, wins, place + 1, depth - 1))?;
        }
        self.defences(state, turns, threats.as_ref(), place, depth)
    }

    /// The plies that win in so many turns, which are the least.
    fn wins(&mut self, state: &State, turns: Turns) -> Result<QuickestWins, Stop> {
        self.worker.report()?;
        let (game, mut wins) = (self.worker.prover.game, Vec::new());
        for ply in game.plies(state) {
            wins.extend(self.worker.serves(&game.after(state, ply), turns, true)?.then_some(ply));
        }
        (self.style.sort)(&mut wins, turns.0 == 1);
        Ok((wins, turns))
    }

    fn moves(
        &mut self,
        part: Part,
        state: &State,
        (plies, needs): &QuickestWins,
        place: usize,
        depth: usize,
    ) -> Result<(), E> {
        // A selfmate's last defences are the mates themselves, so they are always shown.
        let depth = depth.max(usize::from(needs.0 == 2));
        for &ply in plies {
            let turns = needs.less_one();
            (self.show)(Shown::Ply { part, state, ply, turns, place })?;
            self.after_move(&self.worker.prover.game.after(state, ply), turns, place + 1, depth)?;
        }
        Ok(())
    }

    /// The defences that lose and are worth showing, each with its quickest answers.
    fn defences(
        &mut self,
        state: &State,
        turns: Turns,
        threats: Option<&QuickestWins>,
        place: usize,
        depth: usize,
    ) -> Result<(), E> {
        let (game, full) = (self.worker.prover.game, turns.less_one());
        let mut plies = game.plies(state);
        (self.style.sort)(&mut plies, false);
        for ply in plies {
            let end = &game.after(state, ply);
            let Some(needs) = self.worker.least(end, full)? else { continue };
            let is_too_short = needs < full
                && (!self.style.has_short_variations || self.style.has_partial_defences && needs.0 == 0);
            if !is_too_short && threats.map_or(Ok(true), |threats| self.defends(end, needs, threats))? {
                (self.show)(Shown::Ply { part: Part::Defence, state, ply, turns: needs, place })?;
                let answers = self.wins(end, needs)?;
                self.moves(Part::Win, end, &answers, place + 1, depth - 1)?;
            }
        }
        Ok(())
    }

    /// Whether a defence, which leads to a state that is lost in `needs`, is worth showing beside the threats.
    fn defends(&mut self, end: &State, needs: Turns, (threats, length): &QuickestWins) -> Result<bool, Stop> {
        let (game, mut working) = (self.worker.prover.game, 0);
        for &threat in threats.iter().filter(|&&threat| game.allows(end, threat)) {
            working += usize::from(self.worker.serves(&game.after(end, threat), *length, true)?);
        }
        Ok(working < threats.len() && needs >= *length || working == 0 && !self.style.has_partial_defences)
    }
}
