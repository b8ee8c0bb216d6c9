//! Diagrams in SVG. The men are drawn as shapes, so they look the same with any fonts.

use std::fmt::Write;

use super::escape_html;
use crate::board::{Color, File, Men, Rank, Square};
use crate::problem::{Problem, Uci};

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

/// White is at the bottom. Each ply of the line is a numbered arrow.
pub fn draw(men: &Men, title: Option<&str>, line: &[Uci]) -> String {
    let title = title.map(|title| format!("<title>{}</title>", escape_html(title))).unwrap_or_default();
    let (size, board) = (MARGIN + 8 * SIDE, 8 * SIDE);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" height="{size}" role="img" stroke-linejoin="round" stroke-linecap="round" font-family="sans-serif" font-size="11" text-anchor="middle">{title}<rect x="{MARGIN}" width="{board}" height="{board}" fill="#f0dcb8"/><path fill="#b58a62" d=""##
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
        let letter = man.char();
        let (fill, ink) = man.color.fold_wb(("#fff", "#000"), ("#222", "#eee"));
        let _ = write!(
            svg,
            r##"<g data-man="{letter}{square}" transform="translate({x} {y})" stroke-width="1.3"><path d="{outline}" fill="{fill}" stroke="#000"/><path d="{lines}" fill="none" stroke="{ink}"/></g>"##
        );
    }
    svg + &arrows(men, line) + "</svg>"
}

/// White's arrows are blue and Black's red. Each bends to its left, so that a return does not hide it.
fn arrows(men: &Men, line: &[Uci]) -> String {
    let (mut whites, mut shafts, mut labels) = (men.side(Color::White), String::new(), String::new());
    let mut drawn = Vec::new();
    for (number, (from, to)) in (1..).zip(line).filter_map(|(number, ply)| Some((number, ply.squares()?))) {
        // Only a rook that has castled moves on from a square that no ply led to.
        let is_white = whites.contains(from) || is_castled_white(men, &drawn, from);
        whites.discard(from);
        whites.set(to, is_white);
        let bend = 7.0 + 12.0 * drawn.iter().filter(|&&ply| ply == (from, to)).count() as f32;
        drawn.push((from, to));
        let [(x0, y0), (x1, y1)] =
            [from, to].map(corner).map(|(x, y)| ((x + SIDE / 2) as f32, (y + SIDE / 2) as f32));
        let length = (x1 - x0).hypot(y1 - y0);
        let (mx, my) = ((x0 + x1) / 2.0, (y0 + y1) / 2.0);
        let (bx, by) = (bend * (y1 - y0) / length, bend * (x0 - x1) / length);
        let (cx, cy) = (mx + 2.0 * bx, my + 2.0 * by);
        let (angle, ink) = ((y1 - cy).atan2(x1 - cx), if is_white { "#1558b0" } else { "#c5221f" });
        let (ex, ey, angle) = (x1 - 13.0 * angle.cos(), y1 - 13.0 * angle.sin(), angle.to_degrees());
        let _ = write!(
            shafts,
            r#"<g class="arrow" opacity=".85"><path d="M{x0} {y0}Q{cx:.1} {cy:.1} {ex:.1} {ey:.1}" fill="none" stroke="{ink}" stroke-width="3"/><path d="M-3 0l-11-5v10z" transform="translate({x1} {y1}) rotate({angle:.0})" fill="{ink}"/></g>"#
        );
        let (x, y) = (mx + bx - 3.0 * (x1 - x0) / length, my + by - 3.0 * (y1 - y0) / length);
        let _ = write!(
            labels,
            r##"<g transform="translate({x:.1} {y:.1})"><circle r="6.5" fill="{ink}"/><text y="3.2" font-size="9" fill="#fff">{number}</text></g>"##
        );
    }
    shafts + &labels
}

fn is_castled_white(men: &Men, drawn: &[(Square, Square)], from: Square) -> bool {
    let king_to = if from == Square::F1 { Square::G1 } else { Square::C1 };
    matches!(from, Square::F1 | Square::D1)
        && men.king(Color::White) == Some(Square::E1)
        && drawn.iter().rfind(|&&(_, to)| to == from || to == king_to) == Some(&(Square::E1, king_to))
}

impl Problem {
    /// The position as an SVG image that needs no font for its men.
    pub fn svg(&self) -> String {
        self.svg_of(&[])
    }

    /// The same with an arrow for each ply.
    pub(crate) fn svg_of(&self, line: &[Uci]) -> String {
        let credits = [self.id(), self.author(), self.source(), Some(&self.to_string())]
            .map(|text| text.map(String::from));
        let title = Vec::from_iter(credits.into_iter().flatten()).join("; ");
        draw(self.start.position.men(), Some(&title), line)
    }
}
