//! Diagrams in SVG. The men are drawn as shapes, so they look the same with any fonts.

use std::fmt::Write;

use crate::board::{File, Men, Rank, Square};

/// The side of a square, and the margin that holds the coordinates.
const SIDE: usize = 40;
const MARGIN: usize = 16;

/// From pawn to king: the outline, and the lines drawn on it in the other colour.
const SHAPES: [(&str, &str); 6] = [
    ("M11 34h18c0-5-3-8-6-10l-.5-4h2.5v-2h-2.5a4.5 4.5 0 1 0-5 0h-2.5v2h2.5l-.5 4c-3 2-6 5-6 10z", ""),
    (
        "M13 34h19c0-13-2-22-12-24l-2-4-2 4-2-3-1 5-6 10c0 3 3 4 5 2l7-4c0 6-6 8-6 14z",
        "M14 15.5l1.5-1.5M22 13c5 3 7 9 7 18",
    ),
    (
        "M9 34h22v-3h-6v-5c4-4 2-11-4-16a2.5 2.5 0 1 0-2 0c-6 5-8 12-4 16v5h-6z",
        "M15.5 26.5h9M20 15v7M17 18.5h6",
    ),
    ("M9 34h22v-4l-4-2v-12l3-2v-7h-4v3h-4v-3h-4v3h-4v-3h-4v7l3 2v12l-4 2z", "M13.5 16h13M13.5 28h13"),
    ("M10 34h20l-1-8 6-15-8 10-.5-13-4.5 12-2-14-2 14-4.5-12-.5 13-8-10 6 15z", "M12 26.5h16M12 30.5h16"),
    (
        "M11 34h18v-7c9-7 4-17-6-11l-1.7-4v-3h2.7v-2.5h-2.7v-2.5h-2.6v2.5h-2.7v2.5h2.7v3l-1.7 4c-10-6-15 4-6 11z",
        "M12 27h16M12 30.5h16M20 17v10",
    ),
];

fn corner(square: Square) -> (usize, usize) {
    (MARGIN + SIDE * square.file() as usize, SIDE * (7 - square.rank() as usize))
}

/// White is at the bottom.
pub fn draw(men: &Men) -> String {
    let (size, board) = (MARGIN + 8 * SIDE, 8 * SIDE);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" height="{size}" role="img" stroke-linejoin="round" stroke-linecap="round" font-family="sans-serif" font-size="11" text-anchor="middle"><rect x="{MARGIN}" width="{board}" height="{board}" fill="#f0dcb8"/><path fill="#b58a62" d=""##
    );
    for (x, y) in Square::ALL.into_iter().filter(|square| square.is_dark()).map(corner) {
        let _ = write!(svg, "M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z");
    }
    svg += r#""/>"#;
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let (x, y) = corner(Square::from_coords(file, rank));
        for (x, y, label) in
            [(x + SIDE / 2, size - 4, file.char()), (MARGIN / 2, y + SIDE / 2 + 4, rank.char())]
        {
            let _ = write!(svg, r##"<text x="{x}" y="{y}" fill="#777">{label}</text>"##);
        }
    }
    for (square, man) in men.iter() {
        let ((x, y), (outline, lines)) = (corner(square), SHAPES[man.role as usize - 1]);
        let (fill, ink) = man.color.fold_wb(("#fff", "#000"), ("#222", "#eee"));
        let _ = write!(
            svg,
            r##"<g transform="translate({x} {y})" stroke-width="1.3"><path d="{outline}" fill="{fill}" stroke="#000"/><path d="{lines}" fill="none" stroke="{ink}"/></g>"##
        );
    }
    svg + "</svg>"
}
