//! Switches for the search's shortcuts.

/// Which shortcuts are in use. Only tests turn one off, to show that it changes no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cuts {
    /// Draw pictures, and leave a line that fits none.
    pub pictures: bool,
    /// Drop a sketch whose flights cannot all be guarded or blocked.
    pub cover: bool,
    /// Check each man's route for obstacles, and each pawn's for victims.
    pub routes: bool,
    /// Generate only the plies that may leave some picture fitting.
    pub wanted: bool,
    /// Drop a stalemate picture whose doomed men cannot all be taken.
    pub doom: bool,
    /// Measure a long play breadth first, and leave a position that is too far from the goal.
    pub survey: bool,
    /// Remember counts in the transposition table.
    pub table: bool,
}

impl Default for Cuts {
    fn default() -> Cuts {
        Cuts {
            pictures: true,
            cover: true,
            routes: true,
            wanted: true,
            doom: true,
            survey: true,
            table: true,
        }
    }
}

#[cfg(feature = "internals")]
impl Cuts {
    /// No shortcut at all.
    pub const NONE: Cuts = Cuts {
        pictures: false,
        cover: false,
        routes: false,
        wanted: false,
        doom: false,
        survey: false,
        table: false,
    };

    /// These shortcuts, and the table.
    pub fn with_table(self) -> Cuts {
        Cuts { table: true, ..self }
    }

    /// All the shortcuts but one, for each in turn.
    pub fn each_off() -> impl Iterator<Item = Cuts> {
        let all = Cuts::default();
        [
            Cuts { pictures: false, ..all },
            Cuts { cover: false, ..all },
            Cuts { routes: false, ..all },
            Cuts { wanted: false, ..all },
            Cuts { doom: false, ..all },
            Cuts { survey: false, ..all },
            Cuts { table: false, ..all },
        ]
        .into_iter()
    }
}
