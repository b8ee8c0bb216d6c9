//! A parry series that is resisted, or a forced play with an introduction: a row for each variation.

use std::io::{self, Write};

use super::{BOUND, PopeyeRun};
use crate::board::Ply;
use crate::formats::popeye::printer::{Phrase, sort};
use crate::formats::popeye::row::PopeyeRow;
use crate::problem::Problem;
use crate::rules::{Contest, State, Turns};
use crate::search::{Prover, Stop};

struct Rows<'a, W> {
    contest: &'a Contest,
    prover: &'a Prover<'a>,
    blank: PopeyeRow,
    line: Vec<Ply>,
    out: &'a mut W,
}

pub fn write(
    run: &PopeyeRun,
    problem: &Problem,
    contest: &Contest,
    prover: &Prover,
    out: &mut impl Write,
) -> io::Result<Phrase> {
    let (Contest { game, start, within, .. }, blank) = (contest, PopeyeRow::new(run.language, problem));
    let (mut losses, mut left) = (game.forced_losses(start), run.most_solutions());
    sort(&mut losses, true);
    losses.iter().try_for_each(|&ply| write!(out, "{}{BOUND}", blank.clone().play(contest, &[ply])))?;
    let mut rows = Rows { contest, prover, blank, line: Vec::new(), out };
    prover.each_stretch(start, *within, &mut |stretch, end, turns| {
        rows.after(stretch, end, turns)?;
        rows.out.flush()?;
        left -= 1;
        if left == 0 { Err(io::Error::from(Stop::Enough)) } else { Ok(()) }
    })?;
    Ok(Phrase::Finished)
}

impl<W: Write> Rows<'_, W> {
    /// Writes every variation that goes on from the line with these plies, which lead to `state`.
    fn after(&mut self, plies: &[Ply], state: &State, turns: Turns) -> io::Result<()> {
        let (Contest { game, player, .. }, prover, length) = (self.contest, self.prover, self.line.len());
        self.line.extend(plies);
        if game.has_won(state, *player) {
            self.out.write_all(self.blank.clone().play(self.contest, &self.line).as_bytes())?;
        } else if game.chooser(state) == *player {
            prover.each_stretch(state, turns, &mut |stretch, end, turns| self.after(stretch, end, turns))?;
        } else {
            let mut defences = game.plies(state);
            sort(&mut defences, false);
            defences
                .into_iter()
                .try_for_each(|ply| self.after(&[ply], &game.after(state, ply), turns.less_one()))?;
        }
        self.line.truncate(length);
        Ok(())
    }
}
