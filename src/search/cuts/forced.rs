//! The switches of the search for forced wins.

switches! {
    /// Which shortcuts the search for forced wins uses.
    ForcedCuts {
        /// Remember bounds in the transposition table.
        table: true,
        /// Try first the turns that served before, and those that look best.
        hints: true,
        /// In the last moves of a problem, play only the plies that bitboards cannot rule out.
        last_moves: true,
        /// Give proof numbers a share of the time.
        proof_numbers: true,
        /// In a selfmate, give most of that share to the hunt.
        hunt: true,
        /// Search each first move where the defender has few replies, before the full search gets that deep.
        circles: true,
        /// Count the defender's replies on bitboards before a move is played.
        sieve: true,
        /// Solve endings of few men backwards.
        tablebase: true,
        /// Play the series after many ends of the defender's once for all of them.
        ends_together: true,
    }
}
