//! The letters by which each language names the men.

use std::borrow::Cow;

use crate::board::{Color, Piece, Role};
use crate::rules::suggestion;

/// The letters of one language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letters {
    /// Its name and its code, and then those of other languages that have the same letters.
    names: &'static str,
    /// From pawn to king. Each man's first letter is the one that is printed, and the others are read too.
    men: [&'static str; 6],
}

const FIGURINES: [&str; 6] = ["♙♟", "♘♞", "♗♝", "♖♜", "♕♛", "♔♚"];

/// The Russian king has two letters. This one stands for them, so that every man has one.
const KING: (&str, &str) = ("Ҝ", "Кр");

fn role_in(men: &[&str; 6], letter: char) -> Option<Role> {
    men.iter().position(|letters| letters.contains(letter)).map(|index| Role::ALL[index])
}

impl Letters {
    /// The letters of players and of FEN.
    pub const ENGLISH: Letters = Letters::new("english en", ["P", "NS", "B", "R", "Q", "K"]);
    /// English as problemists write it, with S for the knight.
    pub const PROBLEMIST: Letters = Letters::new("problemist", ["P", "SN", "B", "R", "Q", "K"]);
    pub const GERMAN: Letters = Letters::new(
        "german de danish da norwegian no swedish sv scandinavian",
        ["B", "S", "L", "T", "D", "K"],
    );
    pub const FRENCH: Letters = Letters::new("french fr", ["P", "C", "F", "T", "D", "R"]);
    pub const ITALIAN: Letters =
        Letters::new("italian it spanish es catalan ca", ["P", "C", "A", "T", "D", "R"]);

    /// Where a text can be read in several, the first is taken.
    pub const ALL: [Letters; 21] = [
        Letters::ENGLISH,
        Letters::PROBLEMIST,
        Letters::GERMAN,
        Letters::FRENCH,
        Letters::ITALIAN,
        Letters::new("figurines", FIGURINES),
        // Typists often take the Latin letters that look like these.
        Letters::new("russian ru", ["П", "КK", "СC", "Л", "Ф", KING.0]),
        Letters::new("ukrainian uk", ["П", "КK", "СC", "ТT", "Ф", KING.0]),
        Letters::new("dutch nl", ["♙", "P", "L", "T", "D", "K"]),
        Letters::new("czech cs slovak sk", ["P", "J", "S", "V", "D", "K"]),
        Letters::new("polish pl", ["P", "S", "G", "W", "H", "K"]),
        Letters::new("hungarian hu", ["G", "H", "F", "B", "V", "K"]),
        Letters::new("finnish fi", ["S", "R", "L", "T", "D", "K"]),
        Letters::new("portuguese pt", ["P", "C", "B", "T", "D", "R"]),
        Letters::new("romanian ro", ["P", "C", "N", "T", "D", "R"]),
        Letters::new("croatian hr slovenian sl", ["P", "S", "L", "T", "D", "K"]),
        Letters::new("serbian sr macedonian mk", ["П", "С", "Л", "Т", "Д", "К"]),
        Letters::new("latvian lv", ["B", "Z", "L", "T", "D", "K"]),
        Letters::new("icelandic is", ["P", "R", "B", "H", "D", "K"]),
        Letters::new("turkish tr", ["P", "A", "F", "K", "V", "Ş"]),
        Letters::new("greek el", ["Σ", "Ι", "Α", "Π", "Β", "Ρ"]),
    ];

    const fn new(names: &'static str, men: [&'static str; 6]) -> Letters {
        Letters { names, men }
    }

    /// The letters of a language, by its name in English or its two-letter code.
    pub fn named(name: &str) -> Result<Letters, String> {
        let lower = name.to_lowercase();
        Letters::ALL.into_iter().find(|it| it.names.split(' ').any(|known| known == lower)).ok_or_else(|| {
            let names = Letters::ALL.iter().flat_map(|it| it.names.split(' ')).filter(|name| name.len() > 2);
            let hint = suggestion(name, names.clone());
            format!("unknown language `{name}`{hint}: the languages are {}", Vec::from_iter(names).join(", "))
        })
    }

    pub fn name(&self) -> &'static str {
        self.names.split(' ').next().unwrap_or_default()
    }

    /// The man of a letter in [transcribed](Letters::transcribed) text. Every language has the figurines.
    pub fn role(&self, letter: char) -> Option<Role> {
        role_in(&self.men, letter).or_else(|| Letters::figurine(letter))
    }

    pub fn figurine(letter: char) -> Option<Role> {
        role_in(&FIGURINES, letter)
    }

    /// Whether this is the letter that it prints for some man. A figurine of either colour counts.
    pub fn prints(&self, letter: char) -> bool {
        let is_figurine = self.men == FIGURINES && Letters::figurine(letter).is_some();
        is_figurine || self.men.iter().any(|letters| letters.starts_with(letter))
    }

    /// What is printed for a man.
    pub fn letter(&self, role: Role) -> &'static str {
        let letters = self.men[role as usize - 1];
        if letters == KING.0 { KING.1 } else { &letters[..letters.ceil_char_boundary(1)] }
    }

    /// What a diagram shows for a man: a capital if he is white.
    pub fn on_board(&self, Piece { color, role }: Piece) -> String {
        match color {
            Color::White => self.letter(role).into(),
            Color::Black if FIGURINES[role as usize - 1].starts_with(self.letter(role)) => {
                FIGURINES[role as usize - 1].chars().skip(1).collect()
            }
            Color::Black => self.letter(role).to_lowercase(),
        }
    }

    /// Plies written in English, in these letters. The `B:` that names a colour stays.
    pub fn translate(&self, plies: &str) -> String {
        let mut text = String::with_capacity(plies.len());
        for (place, letter) in plies.char_indices() {
            match Letters::ENGLISH.role(letter).filter(|_| !plies[place..].starts_with("B:")) {
                Some(role) => text += self.letter(role),
                None => text.push(letter),
            }
        }
        text
    }

    /// A ply as Russian magazines print it, with one letter for the king, Latin files, and `#` for their `х` of mate.
    /// Any other ply stays as it is.
    pub fn transcribed(ply: &str) -> Cow<'_, str> {
        if ply.is_ascii() && !ply.contains("Kp") || !ply.contains(|letter: char| letter.is_ascii_digit()) {
            return ply.into();
        }
        let ply =
            ["Кр", "Кp", "Kр", "Kp"].iter().fold(ply.to_string(), |ply, king| ply.replace(king, KING.0));
        let latin = |(place, letter): (usize, char)| {
            let rest = &ply[place + letter.len_utf8()..];
            match ("абсдефгх".chars().position(|it| it == letter), letter) {
                (_, 'х' | 'Х') if !rest.contains(char::is_alphanumeric) => '#',
                (_, 'х') if !rest.starts_with(|next: char| next.is_ascii_digit()) => 'x',
                (Some(file), _) if rest.contains(|next: char| next.is_ascii_digit()) => {
                    (b'a' + file as u8).into()
                }
                _ => letter,
            }
        };
        ply.char_indices().map(latin).collect()
    }
}
