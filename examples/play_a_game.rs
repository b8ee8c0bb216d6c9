//! Plays plies of Italian progressive chess, and shows what may follow.
//!
//! `cargo run --example play_a_game e2e4 e7e5 d7d5`

use seriatim::{InputError, Man, Position, Square};

fn main() -> Result<(), InputError> {
    let mut position = Position::initial(&"italian".parse()?);
    for ply in std::env::args().skip(1) {
        position = position.play(ply.parse()?)?;
    }
    for rank in Vec::from_iter(Square::all()).chunks(8).rev() {
        println!(
            "{}",
            String::from_iter(rank.iter().map(|&square| position.man_on(square).map_or('.', Man::letter)))
        );
    }
    println!("{}, result {}", position.fen(), position.result());
    let plies = Vec::from_iter(position.plies().iter().map(ToString::to_string));
    println!(
        "{} has {} plies left, and may play: {}",
        position.chooser(),
        position.plies_left(),
        plies.join(" ")
    );
    Ok(())
}
