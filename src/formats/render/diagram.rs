//! Diagrams in ASCII.

use crate::board::{Color, File, Men, Rank, Square};
use crate::problem::{Letters, Problem};

/// White's men are capitals. The count at the foot is White's men, then Black's.
pub fn draw(men: &Men) -> String {
    draw_in(men, Letters::ENGLISH)
}

fn draw_in(men: &Men, letters: Letters) -> String {
    const EDGE: &str = "  +-----------------+\n";
    let mut text = String::from(EDGE);
    for rank in Rank::ALL.into_iter().rev() {
        text.extend([rank.char(), ' ', '|']);
        for file in File::ALL {
            let man = men.piece_at(Square::from_coords(file, rank));
            text += &format!("{:>2}", man.map_or(".".into(), |man| letters.on_board(man)));
        }
        text += " |\n";
    }
    let [white, black] = [Color::White, Color::Black].map(|color| men.side(color).count());
    text + EDGE + &format!("    a b c d e f g h   {white} + {black}\n")
}

impl Problem {
    /// The position as a diagram in text, with White at the bottom.
    pub fn diagram(&self) -> String {
        draw_in(self.start.position.men(), self.letters)
    }
}
