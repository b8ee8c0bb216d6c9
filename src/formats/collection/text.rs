//! A file's text, changed in places and written in the encoding and with the line ends that it had.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct Text {
    /// With its byte order mark, if it has one.
    text: String,
    encoding: &'static Encoding,
    lines: Vec<Range<usize>>,
}

/// Bytes of the text, and what is to stand in their place. Its lines end in LF.
pub type Splice = (Range<usize>, String);

/// Where each line is, with its end.
pub fn line_spans(text: &str) -> Vec<Range<usize>> {
    let ends = text.match_indices(['\r', '\n']).filter(|&(place, _)| !text[place..].starts_with("\r\n"));
    let mut start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let spans = ends.map(|(place, _)| place + 1).chain([text.len()]);
    spans.map(|end| std::mem::replace(&mut start, end)..end).filter(|span| !span.is_empty()).collect()
}

/// New lines at a place, which may be in the midst of a line.
pub fn insertion(text: &str, place: usize, lines: &str) -> Splice {
    let is_in_line =
        !lines.is_empty() && text[..place].ends_with(|last| !matches!(last, '\r' | '\n' | '\u{feff}'));
    (place..place, format!("{}{lines}", if is_in_line { "\n" } else { "" }))
}

impl Text {
    /// Every byte has a letter in Windows-1252, so whatever is not UTF-8 or UTF-16 comes back as it was.
    pub fn decode(bytes: &[u8]) -> Text {
        let encoding = match Encoding::for_bom(bytes) {
            Some((encoding, _)) if encoding != UTF_8 => encoding,
            _ if str::from_utf8(bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        };
        let text = encoding.decode_without_bom_handling(bytes).0.into_owned();
        Text { lines: line_spans(&text), text, encoding }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The lines from one number to another, counted from 1.
    pub fn lines(&self, first: usize, last: usize) -> &[Range<usize>] {
        self.lines.get(first - 1..last).unwrap_or_default()
    }

    /// Splices at one place keep their order.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Vec<u8> {
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| self.text.contains(end)).unwrap_or("\n");
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut bytes, mut done) = (Vec::new(), 0);
        for (span, new) in splices {
            self.encode(&self.text[done..span.start.max(done)], &mut bytes);
            self.encode(&new.replace('\n', line_end), &mut bytes);
            done = span.end.max(done);
        }
        self.encode(&self.text[done..], &mut bytes);
        bytes
    }

    /// A text that the encoding cannot hold is written in UTF-8, which the readers tell apart line by line.
    fn encode(&self, text: &str, bytes: &mut Vec<u8>) {
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let (encoded, _, is_lossy) = self.encoding.encode(text);
            bytes.extend(if is_lossy { text.as_bytes() } else { &encoded });
        }
    }
}
