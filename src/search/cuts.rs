//! Switches for the search's shortcuts.

/// Which shortcuts are in use. Only tests throw a switch, to show that it changes no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cuts {
    /// Draw pictures, and leave a line that fits none.
    pub pictures: bool,
    /// Drop a sketch whose flights cannot all be guarded or blocked.
    pub cover: bool,
    /// Check each man's route for obstacles, and each pawn's for victims.
    pub routes: bool,
    /// Make pawns that face each other find a way past.
    pub facing_pawns: bool,
    /// Generate only the plies that may leave some picture fitting.
    pub wanted: bool,
    /// Drop a stalemate picture whose doomed men cannot all be taken.
    pub doom: bool,
    /// Drop a picture that needs a new round before one can open.
    pub rounds: bool,
    /// Survey a long play breadth first, where its positions are few.
    pub survey: bool,
    /// Survey every play, however short or rich. Tests use this to try the survey on any problem.
    pub always_survey: bool,
    /// Remember counts and verdicts in the transposition table.
    pub table: bool,
    /// Leave a series that is too short to take every man, or to leave none mobile.
    pub commoners: bool,
    /// In a forced win, try first the turns that served before, and those that look best.
    pub hints: bool,
}

impl Cuts {
    const fn all(on: bool) -> Cuts {
        Cuts {
            pictures: on,
            cover: on,
            routes: on,
            facing_pawns: on,
            wanted: on,
            doom: on,
            rounds: on,
            survey: on,
            always_survey: false,
            table: on,
            commoners: on,
            hints: on,
        }
    }
}

impl Default for Cuts {
    fn default() -> Cuts {
        Cuts::all(true)
    }
}

#[cfg(feature = "internals")]
impl Cuts {
    /// No shortcut at all.
    pub const NONE: Cuts = Cuts::all(false);

    /// The usual shortcuts with one switch thrown, for each in turn.
    pub fn each_thrown() -> impl Iterator<Item = Cuts> {
        let all = Cuts::default();
        [
            Cuts { pictures: false, ..all },
            Cuts { cover: false, ..all },
            Cuts { routes: false, ..all },
            Cuts { facing_pawns: false, ..all },
            Cuts { wanted: false, ..all },
            Cuts { doom: false, ..all },
            Cuts { rounds: false, ..all },
            Cuts { survey: false, ..all },
            Cuts { always_survey: true, ..all },
            Cuts { table: false, ..all },
            Cuts { commoners: false, ..all },
            Cuts { hints: false, ..all },
        ]
        .into_iter()
    }
}
