//! The letters of the men.

use crate::board::Role;
use crate::rules::suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letters {
    pub name: &'static str,
    code: &'static str,
    /// From pawn to king.
    letters: [&'static str; 6],
}

/// Where a score can be read in several, the first is taken. English problemists write S for the knight.
pub const LANGUAGES: [Letters; 4] = [
    Letters { name: "english", code: "en", letters: ["P", "NS", "B", "R", "Q", "K"] },
    Letters { name: "german", code: "de", letters: ["B", "S", "L", "T", "D", "K"] },
    Letters { name: "french", code: "fr", letters: ["P", "C", "F", "T", "D", "R"] },
    Letters { name: "italian", code: "it", letters: ["P", "C", "A", "T", "D", "R"] },
];

const FIGURINES: [&str; 6] = ["♙♟", "♘♞", "♗♝", "♖♜", "♕♛", "♔♚"];

fn role_in(letters: &[&str; 6], letter: char) -> Option<Role> {
    letters.iter().position(|letters| letters.contains(letter)).map(|index| Role::ALL[index])
}

pub fn is_figurine(letter: char) -> bool {
    role_in(&FIGURINES, letter).is_some()
}

/// Whether some language has this letter.
pub fn is_man(letter: char) -> bool {
    LANGUAGES.iter().any(|language| language.role(letter).is_some())
}

impl Letters {
    pub fn named(name: &str) -> Result<Letters, String> {
        let is_it =
            |language: &Letters| [language.name, language.code].contains(&name.to_lowercase().as_str());
        LANGUAGES.into_iter().find(is_it).ok_or_else(|| {
            let names = LANGUAGES.map(|language| language.name);
            format!(
                "unknown language `{name}`{}: the languages are {}",
                suggestion(name, names),
                names.join(", ")
            )
        })
    }

    pub fn role(&self, letter: char) -> Option<Role> {
        role_in(&self.letters, letter).or_else(|| role_in(&FIGURINES, letter))
    }

    /// A ply written in English, in this language.
    pub fn translate(&self, ply: &str) -> String {
        let letter =
            |english| Some(self.letters[LANGUAGES[0].role(english)? as usize - 1].as_bytes()[0].into());
        ply.chars().map(|english| letter(english).unwrap_or(english)).collect()
    }
}
