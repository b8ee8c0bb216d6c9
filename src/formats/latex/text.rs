//! Plain text as TeX, and TeX as plain text.

use std::ops::RangeInclusive;

use deunicode::deunicode;
use unicode_normalization::UnicodeNormalization;

use crate::formats::text::typography::flat;

/// Commands that stand for a text. The first for each text is the one that is written.
const SYMBOLS: [(&str, &str); 39] = [
    ("textbackslash", "\\"),
    ("textasciitilde", "~"),
    ("textasciicircum", "^"),
    ("textquotedbl", "\""),
    ("textless", "<"),
    ("textgreater", ">"),
    ("textbar", "|"),
    ("textdegree", "°"),
    ("ra", "→"),
    ("lra", "↔"),
    ("further", "⇒"),
    ("newline", "\n"),
    ("par", "\n"),
    ("rightarrow", "→"),
    ("to", "→"),
    ("rla", "↔"),
    ("leftrightarrow", "↔"),
    ("Rightarrow", "⇒"),
    ("circ", "°"),
    ("x", "x"),
    ("times", "x"),
    ("any", "~"),
    ("sim", "~"),
    ("set", "*"),
    ("OO", "0-0"),
    ("OOO", "0-0-0"),
    ("dots", "..."),
    ("ldots", "..."),
    ("ep", " ep"),
    ("ddag", "#"),
    ("ne", "#"),
    ("ss", "ß"),
    ("o", "ø"),
    ("O", "Ø"),
    ("l", "ł"),
    ("L", "Ł"),
    ("aa", "å"),
    ("ae", "æ"),
    ("i", "i"),
];

/// The commands for accents, and the combining marks that they stand for.
const ACCENTS: &str = "`\u{300}'\u{301}^\u{302}~\u{303}=\u{304}u\u{306}.\u{307}\"\u{308}r\u{30a}H\u{30b}v\u{30c}c\u{327}k\u{328}";

/// White's king, queen, rook, bishop, knight and pawn, and then Black's.
const FIGURINES: RangeInclusive<char> = '♔'..='♟';

/// Whether pdfLaTeX's usual fonts have the letter.
fn is_latin(letter: char) -> bool {
    letter <= 'ž' && !"ĦħĸĿŀŉŦŧ".contains(letter)
        || "–—‘’‚“”„…‡≠→↔⇒".contains(letter)
        || FIGURINES.contains(&letter)
}

fn latin(text: &str) -> String {
    let (mut tex, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        match (letter, SYMBOLS.iter().take(11).find(|(_, text)| text.starts_with(letter))) {
            (_, Some((command, _))) => tex += &format!("\\{command}{{}}"),
            ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => tex.extend(['\\', letter]),
            _ if FIGURINES.contains(&letter) => {
                let place = letter as usize - '♔' as usize;
                tex += &format!("\\{}{}{{}}", ["w", "s"][place / 6], &"KDTLSB"[place % 6..][..1]);
            }
            ('‡' | '≠', _) => tex += "\\#",
            // TeX would join these pairs into one sign.
            ('-' | '\'' | '`' | ',', _) if letters.peek() == Some(&letter) => tex.extend([letter, '{', '}']),
            _ => tex.push(letter),
        }
    }
    tex
}

/// One row of text, with nothing in it that TeX would take for a command. Each run of words in another script goes
/// into `\script`, or its like for a script that reads from the right, together with its spelling in Latin letters.
pub fn escaped(text: &str) -> String {
    let command = |word: &&str| match word.chars().filter(|&letter| !is_latin(letter)).max()? {
        '\u{590}'..'\u{600}' => Some(("hebrewscript", false)),
        '\u{600}'..'\u{900}' => Some(("arabicscript", false)),
        // The scripts of East Asia have fonts of their own, so they make runs of their own.
        letter => Some(("script", letter >= '\u{2e80}')),
    };
    let run = |words: &[&str]| match (command(&words[0]), words.join(" ")) {
        (Some((name, _)), text) => {
            format!("\\{name}{{{}}}{{{}}}", latin(&text), latin(&flat(&deunicode(&text))))
        }
        (None, text) => latin(&text),
    };
    let text = flat(text);
    let words = Vec::from_iter(text.split(' '));
    Vec::from_iter(words.chunk_by(|a, b| command(a) == command(b)).map(run)).join(" ")
}

/// The line without its comment, and whether it had one.
pub fn uncommented(line: &str) -> (&str, bool) {
    let is_escaped = |end: usize| (end - line[..end].trim_end_matches('\\').len()) % 2 == 1;
    line.match_indices('%')
        .find(|&(end, _)| !is_escaped(end))
        .map_or((line, false), |(end, _)| (&line[..end], true))
}

/// Takes a command's name off the text that follows its backslash.
pub fn command<'a>(tex: &mut &'a str) -> &'a str {
    let word = tex.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(tex.len());
    let name;
    (name, *tex) = tex.split_at(if word > 0 { word } else { tex.ceil_char_boundary(1) });
    name
}

/// Takes an argument off the text: a group in braces, or else one letter. `None` if a brace is not closed.
pub fn argument<'a>(tex: &mut &'a str) -> Option<&'a str> {
    let (text, mut depth, mut is_escaped) = (tex.trim_start(), 0, false);
    for (place, letter) in text.char_indices() {
        depth += if is_escaped { 0 } else { i32::from(letter == '{') - i32::from(letter == '}') };
        is_escaped = !is_escaped && letter == '\\';
        if depth <= 0 && !is_escaped {
            let whole;
            (whole, *tex) = text.split_at(place + letter.len_utf8());
            return Some(whole.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(whole));
        }
    }
    None
}

/// The parts of a list between the separators that stand outside all braces.
pub fn parts(tex: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_escaped) = (0, false);
    let parts = tex.split(|letter| {
        let is_plain = !std::mem::replace(&mut is_escaped, false);
        is_escaped = is_plain && letter == '\\';
        depth += if is_plain { i32::from(letter == '{') - i32::from(letter == '}') } else { 0 };
        is_plain && depth == 0 && letter == separator
    });
    parts.collect()
}

/// What TeX would print, with a line for each `\newline`. A figure such as `\wK` becomes `wK`. The ends of lines in
/// the source are kept, as Popeye's own LaTeX has no other breaks between its solutions.
pub fn plain(mut tex: &str) -> String {
    let (mut text, mut accent) = (String::new(), None);
    let mark = |name: &str| {
        ACCENTS.split_once(name).filter(|_| name.is_ascii() && name.len() == 1)?.1.chars().next()
    };
    while let Some(letter) = tex.chars().next() {
        tex = &tex[letter.len_utf8()..];
        let before = text.len();
        match letter {
            '{' | '}' | '$' | '^' => {}
            '~' => text.push(' '),
            // The German packages have `"a` for ä and `"s` for ß.
            '"' if tex.starts_with('s') => (text, tex) = (text + "ß", &tex[1..]),
            '"' if tex.starts_with(['a', 'o', 'u', 'A', 'O', 'U']) => accent = mark("\""),
            '-' if tex.starts_with('-') && !tex.starts_with("->") => {
                (text, tex) = (text + "–", tex.trim_start_matches('-'))
            }
            '\\' => {
                let name = command(&mut tex);
                let is_word = name.starts_with(char::is_alphabetic);
                tex = if is_word { tex.trim_start_matches(' ') } else { tex };
                let is_figure = name.len() <= 3
                    && name.starts_with(['w', 's', 'b', 'n'])
                    && name.ends_with(char::is_uppercase);
                match (name, SYMBOLS.iter().find(|(other, _)| *other == name)) {
                    (_, Some((_, symbol))) => text += symbol,
                    _ if mark(name).is_some() => accent = mark(name),
                    ("\\", _) => text.push('\n'),
                    ("," | ";" | "\n" | "quad" | "qquad" | "hfill", _) => text.push(' '),
                    ("script" | "hebrewscript" | "arabicscript", _) => {
                        // Only one level is read, so that no nesting can exhaust the stack.
                        let inner = argument(&mut tex).unwrap_or_default();
                        text += &plain(
                            &["\\script", "\\hebrew", "\\arabic"]
                                .iter()
                                .fold(inner.to_string(), |text, name| text.replace(name, " ")),
                        );
                        argument(&mut tex);
                    }
                    ("hspace" | "vspace" | "label" | "index", _) => _ = argument(&mut tex),
                    _ if is_figure || !is_word && !"-/!".contains(name) => text += name,
                    // Any other command only chooses a font or the like, and its argument is printed.
                    _ => {}
                }
            }
            _ => text.push(letter),
        }
        text.extend(accent.take_if(|_| text.len() > before));
    }
    let rows = text
        .lines()
        .map(|row| Vec::from_iter(row.split_whitespace()).join(" "))
        .filter(|row| !row.is_empty());
    Vec::from_iter(rows).join("\n").nfc().collect()
}
