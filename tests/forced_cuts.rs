//! The search for forced wins: its signature.

mod support;

/// A change that is not meant to alter the search keeps these numbers. One that is, states the new ones.
#[test]
fn the_search_keeps_its_signature() {
    assert_eq!(["benchmark.epd", "forced.epd"].map(|file| support::nodes(file).1), [1_303_086, 23_860]);
}
