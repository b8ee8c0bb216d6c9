//! Diagrams in SVG. The men are drawn as shapes, so they look the same with any fonts.

use std::fmt::Write;

use crate::board::{Color, File, Men, Rank, Square};
use crate::formats::escape_html;
use crate::problem::fen::parse_men;
use crate::problem::{InputError, Problem, Uci};

/// The side of a square, and the margin that holds the coordinates.
const SIDE: usize = 40;
const MARGIN: usize = 16;

/// From pawn to king, on a square of 100: the outline, and the lines drawn on it in the other colour. The parts of an
/// outline meet and do not overlap.
const SHAPES: [(&str, &str); 6] = [
    (
        "M43 41a12 12 0 1 1 14 0c6 1 9 5 8 9h-8c0 12 4 20 11 27H32c7-7 11-15 11-27h-8c-1-4 2-8 8-9z\
         M25 87h50c1-6-2-9-7-10H32c-5 1-8 4-7 10z",
        "M44 50h12M35 77h30",
    ),
    (
        "M31 77c0-14 14-18 18-31-5 5-11 5-15 8-3 3-4 7-8 7-5 0-12-4-12-9s8-13 11-21c1-4 4-7 8-9l-1-11 10 7 6-8 4 9\
         c20 3 29 25 26 58zM25 87h58c1-6-1-9-5-10H31c-4 1-7 4-6 10z",
        "M32 34l3-3M20 52l1-1M55 26c13 6 17 22 17 44M34 77h41",
    ),
    (
        "M50 20a5.5 5.5 0 1 1 .1 0zM50 20C37 29 30 39 30 49c0 7 4 11 8 14h24c4-3 8-7 8-14 0-10-7-20-20-29z\
         M38 63c-5 1-5 7 0 8h24c5-1 5-7 0-8zM42 71c-2 8-11 5-19 8-4 2-5 5-4 8h62c1-3 0-6-4-8-8-3-17 0-19-8z",
        "M50 36v17M43 43h14M40 63h20M43 71h14",
    ),
    (
        "M25 16h11v9h8.5v-9h11v9H64v-9h11v18l-9 8v25l7 10H27l7-10V42l-9-8zM21 87h58v-6q0-4-4-4H25q-4 0-4 4z",
        "M29 34h42M37 42h26M37 67h26M30 77h40",
    ),
    (
        "M28 68L14 33l19 20-2-28 13 25 6-29 6 29 13-25-2 28 19-20-14 35zM14 33a5 5 0 1 1 .1 0zM31 25a5 5 0 1 1 .1 0z\
         M50 21a5 5 0 1 1 .1 0zM69 25a5 5 0 1 1 .1 0zM86 33a5 5 0 1 1 .1 0z\
         M28 68q3 4.5 0 9h44q-3-4.5 0-9zM22 87h56c1-6-2-9-6-10H28c-4 1-7 4-6 10z",
        "M32 68h36M32 77h36",
    ),
    (
        "M47.5 8h5v6h6v5h-6v8h-5v-8h-6v-5h6zM50 27c-7 0-9 6-8 12 1 5 5 10 8 17 3-7 7-12 8-17 1-6-1-12-8-12z\
         M50 56c-3-7-7-12-8-17-10-9-28-6-28 9 0 9 9 14 14 20h44c5-6 14-11 14-20 0-15-18-18-28-9-1 5-5 10-8 17z\
         M28 68q3 4.5 0 9h44q-3-4.5 0-9zM22 87h56c1-6-2-9-6-10H28c-4 1-7 4-6 10z",
        "M32 68h36M32 77h36M50 68V56c-3-7-6-11-7-15M50 56c3-7 6-11 7-15",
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
        let (fill, ink) = man.color.fold_wb(("#fff", "#111"), ("#2b2926", "#ddd"));
        let _ = write!(
            svg,
            r##"<g data-man="{letter}{square}" transform="translate({x} {y})"><g transform="scale(.4)" stroke-width="3"><path d="{outline}" fill="{fill}" stroke="#111"/><path d="{lines}" fill="none" stroke="{ink}" stroke-width="2.5"/></g></g>"##
        );
    }
    svg + &arrows(men, line) + "</svg>"
}

/// The men of a FEN, which need not be a possible position, as [`Problem::svg`] draws them. Each ply of the line is a
/// numbered arrow.
pub fn draw_board(fen: &str, line: &[Uci]) -> Result<String, InputError> {
    let men = parse_men(fen.split_whitespace().next().unwrap_or_default());
    Ok(draw(&men.map_err(|why| InputError::new(format!("bad FEN: {why}")))?, None, line))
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
