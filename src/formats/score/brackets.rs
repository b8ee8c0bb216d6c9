//! Comments and variations, which may open on one line of a score and close on another.

use super::talk::{Item, Talk, runs_on};
use super::tokens::tokens;
use super::vocabulary;
use super::written_line::{ScorePart, WrittenLine};
use crate::game::record::DEEPEST_VARIATION;
use crate::problem::InputError;

/// Turns lines of text into the parts of a main line.
#[derive(Default)]
pub struct Brackets {
    outside: BracketLevel,
    /// The variations that are open, the outermost first, each with the line on which it opened.
    open: Vec<(BracketLevel, usize)>,
    /// The comment in braces that is open, likewise.
    comment: Option<(String, usize)>,
    /// The move numbers have colours, as in `W1:`.
    has_colors: bool,
}

/// The text at one depth of brackets.
#[derive(Default)]
struct BracketLevel {
    talk: Talk,
    /// Those of the line in hand.
    items: Vec<Item>,
    parts: Vec<ScorePart>,
}

impl BracketLevel {
    fn end_line(&mut self) {
        self.parts.extend(self.talk.read(std::mem::take(&mut self.items)));
    }
}

impl Brackets {
    pub fn in_comment(&self) -> bool {
        self.comment.is_some()
    }

    /// Whether the next line starts afresh.
    pub fn is_clear(&self) -> bool {
        self.comment.is_none() && self.open.is_empty() && self.outside.items.is_empty()
    }

    /// Reads a line. It gives the parts since the last that it gave, unless they go on in the next line. In PGN a
    /// semicolon opens a comment, and elsewhere it parts plies.
    pub fn read(
        &mut self,
        mut text: &str,
        line: usize,
        is_pgn: bool,
    ) -> Result<Option<Vec<ScorePart>>, InputError> {
        // In a letter, this line sets off the signature. With nothing before it, it is a skipped ply.
        if text == "--" && !is_pgn && line > 1 {
            text = "";
        }
        let (mut plain, is_blank) = (String::new(), text.is_empty());
        loop {
            if let Some((comment, _)) = &mut self.comment {
                let Some((last, rest)) = text.split_once('}') else {
                    comment.extend([text, " "]);
                    return Ok(None);
                };
                let part = ScorePart::Comment(std::mem::take(comment) + last);
                self.level().items.push(Item::Part(part));
                (self.comment, text) = (None, rest);
            }
            let Some(place) = text.find(|sign| "{}()[]".contains(sign) || sign == ';' && is_pgn) else {
                break;
            };
            let (sign, rest) = text[place..].split_at(1);
            plain.push_str(&text[..place]);
            text = rest;
            if let Some((man, rest)) = promotion(&plain, sign, rest) {
                plain.truncate(plain.trim_end().len());
                plain.push_str(&man);
                text = rest;
            } else if self.is_text(&plain, sign) {
                plain.push_str(if plain.ends_with([':', '-']) { sign } else { " " });
            } else {
                self.add_text(&std::mem::take(&mut plain), line);
                match sign {
                    "{" => self.comment = Some((String::new(), line)),
                    ";" => self
                        .level()
                        .items
                        .push(Item::Part(ScorePart::Comment(std::mem::take(&mut text).into()))),
                    "(" | "[" if self.open.len() == DEEPEST_VARIATION => {
                        let why = format!("the variations are nested over {DEEPEST_VARIATION} deep");
                        return Err(InputError::new(why).at(Some(line)));
                    }
                    "(" | "[" => self
                        .open
                        .push((BracketLevel { talk: Talk::in_brackets(), ..BracketLevel::default() }, line)),
                    _ => self.close(),
                }
            }
        }
        self.add_text(&(plain + text), line);
        if is_blank || !runs_on(&self.level().items) {
            self.level().end_line();
        }
        Ok(self.is_clear().then(|| std::mem::take(&mut self.outside.parts)))
    }

    /// The parts that are left at the end of a game.
    pub fn finish(mut self) -> Result<Vec<ScorePart>, InputError> {
        if let Some(line) = self.open.first().map(|(_, line)| *line).or(self.comment.map(|(_, line)| line)) {
            return Err(InputError::new("a comment or variation opens here and is not closed").at(Some(line)));
        }
        self.outside.end_line();
        Ok(self.outside.parts)
    }

    fn level(&mut self) -> &mut BracketLevel {
        self.open.last_mut().map_or(&mut self.outside, |(level, _)| level)
    }

    /// Whether a bracket opens and closes nothing, as in `:-(` or the move number `3)`.
    fn is_text(&self, before: &str, sign: &str) -> bool {
        match sign {
            "(" => before.ends_with(" :") || before.ends_with(":-"),
            ")" | "]" => self.open.is_empty(),
            _ => sign == "}",
        }
    }

    fn add_text(&mut self, text: &str, line: usize) {
        let tokens = tokens(&format!(" {text}"), &mut self.has_colors);
        self.level().items.extend(tokens.into_iter().map(|token| Item::Token(token, line)));
    }

    /// Brackets that hold no ply of their own are no variation, so what they hold belongs to the line around them.
    fn close(&mut self) {
        let Some((mut level, _)) = self.open.pop() else { return };
        level.end_line();
        let quieted =
            |part| if let ScorePart::Mention(text) = part { ScorePart::Comment(text) } else { part };
        let parts = match level.parts.iter().any(|part| matches!(part, ScorePart::Ply(_))) {
            true => vec![ScorePart::Variation(WrittenLine::of(level.parts))],
            false => Vec::from_iter(level.parts.into_iter().map(quieted)),
        };
        self.level().items.extend(parts.into_iter().map(Item::Part));
    }
}

/// The man in brackets of a promotion such as `e8(Q)`, and the text after him.
fn promotion<'a>(before: &str, sign: &str, after: &'a str) -> Option<(String, &'a str)> {
    let may_promote = matches!(sign, "(" | "[") && before.trim_end().ends_with(['1', '8', '=']);
    let (inside, rest) =
        after.split_once([')', ']']).filter(|(inside, _)| may_promote && inside.len() < 10)?;
    Some((vocabulary::promotion(&[inside])?.0, rest))
}
