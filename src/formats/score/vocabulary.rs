//! The words that players write around their plies, in English, German, French and Italian.

use super::language::is_man;
use crate::game::{GameResult, Player};

/// Words in lower case, parted by spaces.
pub struct WordList(&'static str);

impl WordList {
    /// Letter case and punctuation do not count.
    pub fn has(&self, word: &str) -> bool {
        let word = word.trim_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
        self.0.split_whitespace().any(|known| known == word)
    }
}

/// A ply after one of these is spoken of.
pub const REMARKS: WordList = WordList(
    "after against allowing allows also alternative analysis avoiding avoids because best better beware by comment \
     danger e.g expect eyeing for hint idea in instead intending is maybe not note of or perhaps plan planning \
     preparing preventing prevents stopping stops suppose than threat threatening threatens threats to trap try \
     variation warning was with besser droht drohung nicht oder wegen verhindert menace mieux ou minaccia meglio",
);

/// In brackets, a ply after one of these starts a variation.
pub const ALTERNATIVES: WordList = WordList(
    "also alternative alternatively best better instead is not or was besser nicht oder mieux ou meglio o",
);

/// A ply before one of these was not played.
pub const SUPPOSITIONS: WordList = WordList("could might should would wäre serait sarebbe");

/// These open a conditional series, and go on with it.
pub const IF: WordList = WordList("if conditional conditionals falls wenn si se");
/// These open one too, if the answer follows on the same line.
pub const CASES: WordList = WordList("after case on should suppose auf nach après sur dopo su");
pub const THEN: WordList = WordList("then dann alors allora");

/// These may stand between two plies that are played.
pub const LINKS: WordList = WordList(
    "and then next finally check ch dbl dis double discovered und dann schach et puis échec e poi scacco",
);

/// These may stand before a series that is played.
pub const PLAYERS: WordList = WordList("white black w b weiss weiß schwarz blancs noirs bianco nero");
pub const PLAYS: WordList = WordList(
    "play plays played reply replies replied answer answers answered continue continues continued move moves moved \
     series spielt joue gioca",
);

const WHITE: WordList = WordList("white weiss weiß blancs bianco");
const BLACK: WordList = WordList("black schwarz noirs nero");
const RESIGNS: WordList = WordList(
    "resign resigns resigned aufgegeben aufgabe gibt gab abandon abandonne abandonnent abbandona abbandono",
);
const WINS: WordList = WordList("wins won gewinnt gagnent vince");
const DRAWN: WordList = WordList("drawn remis nulle patta");
const AGREED: WordList = WordList("agreed agreement accepted");
const FILLERS: WordList = WordList("a and by draw game here i now so und auf et les e il");

/// The player whose colour a word names.
pub fn player(word: &str) -> Option<Player> {
    WHITE.has(word).then_some(Player::White).or(BLACK.has(word).then_some(Player::Black))
}

/// The result that the last sentence of some talk gives, such as `Black resigns`. `named` finds a player by his name,
/// and he whose turn is `due` resigns if none is named.
pub fn spoken_result(
    talk: &str,
    due: Option<Player>,
    named: impl Fn(&str) -> Option<Player>,
) -> Option<GameResult> {
    let sentence = talk.rsplit(['.', ',', ';', '!']).find(|it| it.contains(char::is_alphabetic))?;
    let words = sentence.split_whitespace().filter(|it| it.contains(char::is_alphabetic) && !FILLERS.has(it));
    let who = |word| player(word).or_else(|| named(word));
    match Vec::from_iter(words)[..] {
        _ if sentence.contains('?') => None,
        [] if sentence.trim().eq_ignore_ascii_case("draw") => Some(GameResult::Draw),
        [word] if DRAWN.has(word) || AGREED.has(word) && sentence.to_lowercase().contains("draw") => {
            Some(GameResult::Draw)
        }
        [verb] if RESIGNS.has(verb) => Some(GameResult::Win(due?.opponent())),
        [name, verb] if RESIGNS.has(verb) => Some(GameResult::Win(who(name)?.opponent())),
        [name, verb] if WINS.has(verb) => Some(GameResult::Win(who(name)?)),
        _ => None,
    }
}

/// A word in lower case without the signs that end it, and those of them that belong to a ply, such as `+`.
fn without_signs(word: &str) -> (String, String) {
    let letters = word.trim_end_matches(['+', '#', '!', '?', '.']);
    (letters.to_lowercase(), word[letters.len()..].replace('.', ""))
}

/// If the words open with `en passant` in some spelling: the signs after that, and how many words it has.
pub fn en_passant(words: &[&str]) -> Option<(String, usize)> {
    (1..=words.len().min(2)).find_map(|count| {
        let (phrase, signs) = without_signs(&words[..count].concat());
        let spellings =
            ["ep", "e.p", "enpassant", "en-passant", "inpassing", "i.v", "imvorübergehen", "alvarco"];
        spellings.contains(&phrase.as_str()).then_some((signs, count))
    })
}

/// If the words open with what a pawn becomes, such as `Q`, `= queen` or `promotes to a knight`: the man's letter with
/// the signs after it, and how many words that is.
pub fn promotion(words: &[&str]) -> Option<(String, usize)> {
    let leads = ["=", "promotes", "promoting", "promoted", "promote", "becomes", "to", "a"];
    let count = words.iter().take_while(|word| leads.contains(&word.to_lowercase().as_str())).count();
    let word = words.get(count)?.trim_start_matches('=');
    let (name, signs) = without_signs(word.strip_suffix("ch").unwrap_or(word));
    let letter = match name.as_str() {
        // A figurine is read in every language.
        "queen" | "queens" | "queening" => '♕',
        "rook" => '♖',
        "bishop" => '♗',
        "knight" => '♘',
        "q" | "r" | "b" | "n" => word.chars().next()?.to_ascii_uppercase(),
        _ => word.chars().next().filter(|&letter| is_man(letter) && name.chars().count() == 1)?,
    };
    Some((format!("{letter}{signs}"), count + 1))
}

/// If a word and those after it say `castles short` or the like: the ply, and how many of the later words that takes.
pub fn castling(word: &str, next: &[&str]) -> Option<(&'static str, usize)> {
    let count = 1 + usize::from(next.get(1).is_some_and(|word| without_signs(word).0 == "side"));
    let side = without_signs(next.first().filter(|_| word.eq_ignore_ascii_case("castles"))?).0;
    match side.trim_end_matches("side").trim_end_matches('-') {
        "short" | "king" | "king's" => Some(("O-O", count)),
        "long" | "queen" | "queen's" => Some(("O-O-O", count)),
        _ => None,
    }
}
