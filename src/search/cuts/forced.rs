//! The switches of the search for forced wins.

switches! {
    /// Which shortcuts the search for forced wins uses.
    ForcedCuts {
        /// Remember bounds in the transposition table.
        table: true,
        /// Try first the turns that served before, and those that look best.
        hints: true,
    }
}
