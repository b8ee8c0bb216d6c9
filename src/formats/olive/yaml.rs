//! The documents of a YAML stream, with every scalar as it was typed, so that `08`, `1.10` and `N` stay texts.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Map, Value};
use serde_saphyr::granit_parser::{Event, Marker, ParseResult, Parser, ScalarStyle, ScanError};

use crate::formats::text::lines::{ReadLine, TakenLines};
use crate::formats::text::typography::{DASHES, plain};
use crate::problem::{InputError, SourceLine};

/// The deepest nesting of lists and maps.
const DEEPEST: usize = 64;

/// The most bytes that a document may take with its aliases expanded, and what a value is counted as beside its text.
const LARGEST: usize = 4 << 20;
const VALUE_BYTES: usize = 64;

/// A document's value, and the lines that it was read from.
pub type Document = (Result<Value, InputError>, Vec<SourceLine>);

/// Whether the line starts a document. A word processor joins the three hyphens into one dash or two.
pub fn is_marker(line: &SourceLine) -> bool {
    let word = line.whole.split([' ', '\t']).next().unwrap_or_default();
    word == "---"
        || word == line.text() && word.contains(DASHES) && plain(word).bytes().all(|byte| byte == b'-')
}

/// The line as YAML needs it, if an editor has put tabs in its indent or a word processor dashes for its hyphens.
/// Once a list has had a plain hyphen, a dash is taken to be part of a text.
fn mended(line: &SourceLine, has_hyphens: &mut bool) -> String {
    let text = line.whole.trim_start();
    let indent = line.whole[..line.whole.len() - text.len()].replace('\t', "    ");
    *has_hyphens |= text.starts_with("- ");
    match text.strip_prefix(DASHES).filter(|rest| rest.starts_with(' ') && !*has_hyphens) {
        _ if is_marker(line) && !text.starts_with("---") => "---\n".into(),
        Some(item) => format!("{indent}-{item}\n"),
        None => format!("{indent}{text}\n"),
    }
}

/// The documents as they come. After one that is not YAML, reading goes on with the next.
pub fn documents(
    input: impl Iterator<Item = ReadLine>,
) -> impl Iterator<Item = Result<Document, InputError>> {
    let taken = Rc::new(RefCell::new(TakenLines::new(input)));
    let (feed, mut has_hyphens) = (taken.clone(), false);
    let texts = std::iter::from_fn(move || Some(mended(feed.borrow_mut().pull()?, &mut has_hyphens)));
    let mut parser = Parser::new_from_iter(texts.flat_map(|text| Vec::from_iter(text.chars())));
    // The parser counts the lines that it was given, of which `done` belong to earlier documents.
    let (mut done, mut has_more) = (0, true);
    std::iter::from_fn(move || {
        has_more.then_some(())?;
        let value = Builder { events: &mut parser, anchors: HashMap::new(), bytes: 0 }.value(0);
        has_more = parser.proceed_next_document().unwrap_or(false);
        let next = parser.peek().filter(|_| has_more);
        let next = next.map(|event| event.map_or_else(|error| *error.marker(), |(_, span)| span.start));
        let lines =
            taken.borrow_mut().split_off(next.map_or(usize::MAX, |it| it.line().saturating_sub(done + 1)));
        let before = done;
        done += lines.as_ref().map_or(0, Vec::len);
        has_more &= lines.is_ok();
        Some(lines.map(|lines| (value.map_err(|error| placed(&error, &lines, before)), lines)))
    })
}

fn placed(error: &ScanError, lines: &[SourceLine], before: usize) -> InputError {
    let (fault, place) = (InputError::new(format!("bad YAML: {}", error.info())), error.marker());
    match lines.get(place.line().saturating_sub(before + 1)).or(lines.last()) {
        Some(line) => {
            let start =
                line.whole.char_indices().nth(place.col()).map_or(line.whole.len(), |(start, _)| start);
            fault.marking(line, start..line.whole.len())
        }
        None => fault,
    }
}

/// Makes one document's value of the parser's events.
struct Builder<'a, I> {
    events: &'a mut I,
    /// Each anchored value, with the bytes that it takes.
    anchors: HashMap<usize, (Value, usize)>,
    bytes: usize,
}

impl<'text, I: Iterator<Item = ParseResult<'text>>> Builder<'_, I> {
    fn value(&mut self, depth: usize) -> Result<Value, ScanError> {
        Ok(self.item(depth)?.map_or(Value::Null, |(value, _)| value))
    }

    /// The next value and its place, unless its list or map has ended.
    fn item(&mut self, depth: usize) -> Result<Option<(Value, Marker)>, ScanError> {
        let Some((event, span)) = self.events.next().transpose()? else { return Ok(None) };
        let (before, fault) = (self.bytes, |why: &str| Err(ScanError::new(span.start, why)));
        self.bytes += VALUE_BYTES + event.scalar().map_or(0, |(text, _)| text.len());
        let value = match &event {
            _ if depth > DEEPEST || self.bytes > LARGEST => return fault("it is too deep or too large"),
            Event::StreamStart { .. } | Event::DocumentStart { .. } => return self.item(depth),
            Event::Alias { anchor_id, .. } => {
                let (value, bytes) = self.anchors.get(anchor_id).cloned().unwrap_or_default();
                self.bytes += bytes;
                value
            }
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } => match value.parse::<Value>() {
                _ if ["", "~"].contains(&&**value) => Value::Null,
                Ok(number) if number.to_string().eq(value) => number,
                _ => (**value).into(),
            },
            Event::Scalar { value, .. } => (**value).into(),
            Event::SequenceStart { .. } => {
                let items = std::iter::from_fn(|| self.item(depth + 1).transpose());
                items.map(|item| item.map(|(value, _)| value)).collect::<Result<_, _>>()?
            }
            Event::MappingStart { .. } => self.map(depth + 1)?,
            _ => return Ok(None),
        };
        self.anchors.extend(event.anchor_id().map(|id| (id, (value.clone(), self.bytes - before))));
        Ok(Some((value, span.start)))
    }

    fn map(&mut self, depth: usize) -> Result<Value, ScanError> {
        let (mut map, mut merged) = (Map::new(), Map::new());
        while let Some((key, place)) = self.item(depth)? {
            let key = key.as_str().map_or_else(|| key.to_string(), Into::into);
            match self.value(depth)? {
                Value::Object(defaults) if key == "<<" => merged = defaults,
                _ if map.contains_key(&key) => {
                    return Err(ScanError::new(place, format!("`{key}` is given twice")));
                }
                value => _ = map.insert(key, value),
            }
        }
        merged.extend(map);
        Ok(merged.into())
    }
}
