//! The switches of the cooperative search.

switches! {
    /// Which shortcuts the cooperative search uses.
    Cuts {
        /// Draw pictures, and leave a line that fits none.
        pictures: true,
        /// Drop a partial picture whose flights cannot all be guarded or blocked.
        cover: true,
        /// Check each man's route for obstacles, and each pawn's for victims.
        routes: true,
        /// Make pawns that face each other find a way past.
        facing_pawns: true,
        /// In a selfmate, draw why the attacker has to mate.
        compulsion: true,
        /// In a selfmate, leave out the last plies after which the attacker plainly has a harmless one.
        forcing: true,
        /// Generate only the plies that may leave some picture fitting.
        wanted: true,
        /// Of those, in the two plies before the last, only the ones that leave its way clear.
        clearance: true,
        /// Drop a stalemate picture whose unplaced victims cannot all be taken.
        capture_bound: true,
        /// In a series helpstalemate, plan the final squares first, and match the free men to them.
        blockade: true,
        /// Drop a picture that needs a new round before one can open.
        rounds: true,
        /// Build the state graph of a long play, where its positions are few.
        state_graph: true,
        /// Build the state graph of every play, however short or rich. Tests use this to try the state graph on any problem.
        always_state_graph: false,
        /// Remember counts in the transposition table.
        table: true,
        /// Leave a series that is too short to take every man, or to leave none mobile.
        losing_bounds: true,
        /// Leave a line that is too short to reach a square, to castle or to take en passant.
        goal_bounds: true,
        /// Without pictures, try as the last ply before a mate only those that could help it.
        helping: true,
        /// Draw for a parry series whatever that costs. Tests use this to try the pictures on short ones.
        always_draw: false,
    }
}
