//! The lists that a thread reuses from node to node.

use crate::board::Ply;
use crate::search::pictures::{CaptureBound, Filter, Fit};
use crate::search::table::Slot;

/// A ply, and the table's slot for the node after it.
#[derive(Clone, Copy)]
pub struct Successor {
    pub ply: Ply,
    pub slot: Slot,
}

/// One thread's buffers.
#[derive(Default)]
pub struct Buffers {
    pub filter: Filter,
    pub capture_bound: CaptureBound,
    pub plies: Vec<Vec<Ply>>,
    pub children: Vec<Vec<Successor>>,
    pub fits: Vec<Vec<Fit>>,
}
