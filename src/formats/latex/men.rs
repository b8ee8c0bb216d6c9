//! The figures of a diagram. The package names them in German: `sDa6` is a black queen on a6, and `wDUa1` a white
//! queen upside down, as a grasshopper is drawn.

use crate::board::{Color, Piece, Square};
use crate::formats::popeye::Language::{self, English, German};
use crate::problem::InputError;
use crate::problem::composition::Composition;
use crate::problem::fairy::{Fairy, FairyMan, FairyName};

/// Common fairy men: Popeye's English letters, the usual figure, and the name.
const USUAL: [(&str, &str, &str); 14] = [
    ("G", "DU", "Grasshopper"),
    ("N", "SU", "Nightrider"),
    ("LI", "DL", "Lion"),
    ("RL", "TL", "Rook-lion"),
    ("BL", "LL", "Bishop-lion"),
    ("LE", "DL", "Leo"),
    ("PA", "TL", "Pao"),
    ("VA", "LL", "Vao"),
    ("MA", "SR", "Mao"),
    ("RH", "TU", "Rookhopper"),
    ("BH", "LU", "Bishophopper"),
    ("L", "DR", "Locust"),
    ("CA", "SL", "Camel"),
    ("Z", "SL", "Zebra"),
];

/// The figures for any other men, and for one whose usual figure another has taken.
const SPARE: [&str; 18] = [
    "DL", "DR", "SL", "SR", "TL", "TR", "LL", "LR", "TU", "LU", "DU", "SU", "BU", "BL", "BR", "KU", "KL",
    "KR",
];

fn color_letter(color: Option<Color>) -> char {
    color.map_or('n', |color| color.fold_wb('w', 's'))
}

/// Such as `wK`. With a backslash it is the command for the figure in a text.
pub fn figure(man: Piece) -> String {
    format!("{}{}", color_letter(Some(man.color)), German.letter(man.role))
}

/// The entries of `\pieces`, and a row of the legend for each kind of fairy man.
pub fn write(composition: &Composition) -> Result<(Vec<String>, Vec<String>), InputError> {
    let (men, language) = (&composition.diagram.men, composition.language);
    let mut entries = Vec::from_iter(men.iter().map(|(square, man)| format!("{}{square}", figure(man))));
    let (mut legend, mut given) = (Vec::new(), Vec::<(&String, &str)>::new());
    for FairyMan { color, kinds, name, square } in composition.diagram.fairy_men() {
        let figure = match name {
            FairyName::Figure(figure) => figure.clone(),
            FairyName::Letters(letters) => {
                match (language.role(letters), given.iter().find(|(it, _)| *it == letters)) {
                    (Some(role), _) => German.letter(role).into(),
                    (_, Some((_, figure))) => figure.to_string(),
                    _ => {
                        let usual = USUAL.iter().find(|usual| usual.0 == letters && language == English);
                        let mut free = usual.map(|usual| usual.1).into_iter().chain(SPARE);
                        let figure = free.find(|figure| given.iter().all(|(_, other)| other != figure));
                        let figure =
                            figure.ok_or("the problem has more kinds of men than LaTeX has figures")?;
                        given.push((letters, figure));
                        legend.push(format!(
                            "\\{}{figure}{{}} = {}",
                            color_letter(*color),
                            usual.map_or(&**letters, |usual| usual.2)
                        ));
                        figure.into()
                    }
                }
            }
        };
        entries.push(format!("{}{figure}{square}", color_letter(*color)));
        legend.extend(
            (!kinds.is_empty()).then(|| format!("{} {square}", super::text::escaped(&kinds.join(" ")))),
        );
    }
    Ok((entries, legend))
}

/// Puts on the men of one entry of `\pieces`, such as `sBe2d4`. `language` is that of the file's letters.
pub fn read(entry: &str, language: Language, composition: &mut Composition) -> Result<(), InputError> {
    let unread = || {
        InputError::new(format!("`{entry}` is no man with his squares, such as wKa1 or sBa7b7")).about(entry)
    };
    let (color, rest) = entry.split_at_checked(1).ok_or_else(unread)?;
    let (name, squares) =
        rest.split_at(rest.find(|letter: char| !letter.is_ascii_uppercase()).ok_or_else(unread)?);
    let color = match color {
        "w" => Some(Color::White),
        "s" | "b" => Some(Color::Black),
        "n" => None,
        _ => return Err(unread()),
    };
    let role = |letter: &str| language.role(if letter == "N" && language == English { "S" } else { letter });
    // A figure is a man's letter, a circle or an equihopper, and then perhaps the way that it is turned.
    let (kind, turn) =
        name.split_at_checked(1).filter(|(_, turn)| ["", "L", "R", "U"].contains(turn)).ok_or_else(unread)?;
    let figure = role(kind)
        .map(|role| German.letter(role).to_string())
        .or(["C", "E", "X"].contains(&kind).then(|| kind.into()));
    let figure = figure.ok_or_else(unread)? + turn;
    for letters in squares.as_bytes().chunks(2) {
        let square = Square::from_ascii(letters).map_err(|_| unread())?;
        match role(name).zip(color) {
            Some((role, color)) => composition.put(role.of(color), square),
            None => {
                let name = role(name).map_or(FairyName::Figure(figure.clone()), |role| {
                    FairyName::Letters(English.letter(role).into())
                });
                let man = Fairy::Man(FairyMan { color, kinds: Vec::new(), name, square });
                composition.diagram.add_fairy(man, InputError::fairy("fairy man", entry));
            }
        }
    }
    Ok(())
}
