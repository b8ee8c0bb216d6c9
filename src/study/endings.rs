//! The theory of progressive endings: how much of each material is won, and the longest win.

use serde::Serialize;

use crate::board::Color;
use crate::game::{Player, Rules};
use crate::problem::{InputError, write_fen};
use crate::rules::{Turn, Turns};
use crate::search::Ending;
use crate::search::endgame::{Bishops, Census, Material, census, has_tables};
use crate::solve::Solver;

/// What the tables say of some materials.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EndingStudy {
    /// For each material in the order given, White's row and then Black's.
    pub rows: Vec<EndingTheory>,
    /// The materials that have no rows, each with the reason why its search ended.
    pub unfinished: Vec<(Material, Ending)>,
}

/// The positions of one material in which its first side is to start a series. None has a right to castle or to take en
/// passant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EndingTheory {
    /// The men, with the player's first.
    pub material: Material,
    /// If he has just two bishops, each kind of pair has a row of its own.
    pub bishops: Option<Bishops>,
    /// Who has the first side. White has the odd series, and Black the even ones.
    pub player: Player,
    /// How many legal positions there are.
    pub positions: u64,
    /// In how many he can force a win, in any number of turns.
    pub won: u64,
    /// A win that takes as long as any.
    pub longest: Option<LongestWin>,
}

/// A position whose win takes the most turns of its material.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LongestWin {
    /// The turns of both players, counting the first.
    pub turns: Turns,
    /// The position, as a FEN of four fields.
    pub fen: String,
    /// A series at which it takes so long. If none was asked for, it does at every longer one of the player's too.
    pub series: Turn,
}

impl EndingStudy {
    /// Solves these materials, or with none given all of up to four men. With a `series` the rows are for its player
    /// alone. Otherwise they hold for every series that is long enough for only its parity to matter. The solver's time
    /// limit is for each table. It is an error if the game is not a progressive one with tables, or has no such series.
    ///
    /// ```
    /// use seriatim::{EndingStudy, Options, Solver};
    ///
    /// let solver = Solver::new(Options::default());
    /// let study = EndingStudy::of(&solver, &"italian".parse()?, &["KQvK".parse()?], None)?;
    /// assert!(study.rows.iter().all(|row| row.won == row.positions));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(
        solver: &Solver,
        rules: &Rules,
        materials: &[Material],
        series: Option<usize>,
    ) -> Result<EndingStudy, InputError> {
        let game = &rules.game;
        let last = game.last_turn();
        if let Some(series) = series.filter(|series| !(1..=last.get()).contains(series)) {
            return Err(InputError::new(format!("the series must be from 1 to {last}, not {series}")));
        }
        let series = series.map(|series| Turn(series as u16));
        if !has_tables(game) || game.mixes_colors() {
            return Err(InputError::new(format!(
                "there is no theory of endings for `{game}`: give `italian` or `scottish`, alone or with `logical` or \
                 `no-en-passant`"
            )));
        }
        // The two tables with pawns hold all the others.
        let all = ["KPPvK", "KPvKP"].map(|text| text.parse::<Material>().expect("it is a material"));
        let tables = if materials.is_empty() { &all } else { materials };
        let players =
            series.map_or(vec![Color::White, Color::Black], |series| vec![game.usual_starter(series)]);
        let mut study = EndingStudy { rows: Vec::new(), unfinished: Vec::new() };
        for table in tables {
            let rows = players.iter().map(|&player| {
                let material = if player.is_white() { table.clone() } else { table.swapped() };
                solver.progress().begin_stage(format!("{table} for {}", Player::of(player)), 0);
                let found = solver.with_control(solver.options.time_limit, |control| {
                    census(game, &material, player, series, control)
                });
                found.map(|found| Vec::from_iter(found.into_iter().map(|it| EndingTheory::new(it, player))))
            });
            match rows.collect::<Result<Vec<_>, _>>().map(|rows| rows.concat()) {
                Ok(rows) if materials.is_empty() => {
                    table.descendants().iter().filter(|it| it.is_armed()).for_each(|it| study.add(it, &rows))
                }
                Ok(rows) => study.add(table, &rows),
                Err(stop) => study.unfinished.push((table.clone(), stop.ending())),
            }
        }
        solver.progress().begin_stage(String::new(), 0);
        Ok(study)
    }

    fn add(&mut self, material: &Material, rows: &[EndingTheory]) {
        if self.rows.iter().all(|row| row.material != *material) {
            self.rows.extend(rows.iter().filter(|row| row.material == *material).cloned());
        }
    }
}

impl EndingTheory {
    fn new(census: Census, player: Color) -> EndingTheory {
        let Census { material, bishops, legal, won, longest } = census;
        EndingTheory {
            material: if player.is_white() { material } else { material.swapped() },
            bishops,
            player: Player::of(player),
            positions: legal,
            won,
            longest: longest.map(|(turns, state)| LongestWin {
                turns,
                fen: write_fen(&state),
                series: state.turn,
            }),
        }
    }
}
