//! JSON: our problems, one to a line or in a list, and the entries of YACPDB.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::cells;
use crate::formats::text::lines::ReadLine;
use crate::formats::text::typography;
use crate::problem::composition::AND;
use crate::problem::{Fields, InputError, Problem, SourceLine};

/// The most bytes in JSON that is not one problem to a line, and so is read as a whole.
const LARGEST: usize = 64 << 20;

/// The keys under which a list of problems may stand. YACPDB's answer has it in `result`, and there in `entries`.
const LISTS: [&str; 3] = ["result", "entries", "problems"];

/// A problem's object, and the text that it was read from.
pub type Object = (Result<Map<String, Value>, InputError>, Vec<SourceLine>);

/// Whether the line opens JSON that is not one problem to a line: a list, or an object that goes on below.
pub fn opens_document(text: &str) -> bool {
    let inner = text.trim_start_matches(['[', ' ']);
    let is_open = inner.starts_with('{')
        && (text.starts_with('[') || text.ends_with(['{', '[', ',']) && !text.ends_with("},"));
    text == "[" || is_open && (inner == "{" || inner.contains("\":"))
}

/// The objects of the rest of the input.
pub fn document(input: impl Iterator<Item = ReadLine>) -> Vec<Object> {
    let mut bytes = 0;
    let bounded = input.map(|line| {
        bytes += line.as_ref().map_or(0, |line| line.whole.len() + 1);
        let why = || format!("JSON of over {LARGEST} bytes must have one problem to a line").into();
        if bytes > LARGEST { Err(why()) } else { line }
    });
    bounded
        .collect::<Result<Vec<_>, _>>()
        .map_or_else(|error| vec![(Err(error), Vec::new())], |lines| objects(&lines))
}

/// The problems' objects in some lines. Bad JSON ends them.
pub fn objects(lines: &[SourceLine]) -> Vec<Object> {
    let as_typed = Vec::from_iter(lines.iter().map(|line| line.whole.replace('\t', " "))).join("\n");
    let text = typography::requoted(&as_typed).unwrap_or(as_typed);
    let (mut found, mut raws) = (Vec::new(), Vec::new());
    let values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    let fault =
        values.map(|value| value.map(|value| unpack(value, LISTS.len(), &mut raws))).find_map(Result::err);
    let starts = Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)));
    for raw in raws.iter().map(|raw| raw.get()) {
        let offset = raw.as_ptr().addr() - text.as_ptr().addr();
        let first = starts.partition_point(|&start| start <= offset) - 1;
        // Of a line that holds many problems, only the problem's own part is kept.
        let own = raw.lines().zip(&lines[first..]).map(|(part, line)| {
            if raws.len() > 1 { SourceLine { number: line.number, whole: part.into() } } else { line.clone() }
        });
        let object = serde_json::from_str(raw).map_err(|error| format!("bad JSON: {}", cause(&error)).into());
        found.push((object, own.collect()));
    }
    found.extend(fault.map(|error| {
        let line = &lines[error.line().clamp(1, lines.len()) - 1];
        let start = line.whole.floor_char_boundary(error.column().saturating_sub(1));
        let why = InputError::new(format!("bad JSON at column {}: {}", error.column(), cause(&error)));
        (Err(why.marking(line, start..line.whole.ceil_char_boundary(start + 1))), vec![line.clone()])
    }));
    found
}

/// The error without its place, which the crate offers only in its message.
fn cause(error: &serde_json::Error) -> String {
    error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "")
}

/// Puts a problem into `problems`, or each problem of a list that is at most `depth` levels down.
fn unpack<'a>(value: &'a RawValue, depth: usize, problems: &mut Vec<&'a RawValue>) {
    let keys = serde_json::from_str::<BTreeMap<String, &RawValue>>(value.get()).unwrap_or_default();
    let is_problem = keys.keys().any(|key| ["fen", "moves", "algebraic"].contains(&&*cells::bare(key)));
    let inner = LISTS.iter().find_map(|&key| keys.get(key)).filter(|_| !is_problem).map(|&list| vec![list]);
    match inner.or_else(|| serde_json::from_str(value.get()).ok()).filter(|_| depth > 0) {
        Some(values) => values.into_iter().for_each(|value| unpack(value, depth - 1, problems)),
        None => problems.push(value),
    }
}

/// A value as the text of a cell: a list has a line for each entry, and a map the marks of twins.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(list) => Vec::from_iter(list.iter().map(text_of)).join("\n"),
        Value::Object(map) => Vec::from_iter(
            map.iter().map(|(key, value)| format!("{}) {}", key.trim_end_matches(')'), text_of(value))),
        )
        .join("\n"),
        other => other.to_string(),
    }
}

/// Fills in `fields`, as far as the object can be read. A field that is null is not given.
pub fn parse(object: &Map<String, Value>, fields: &mut Fields) -> Result<(), InputError> {
    let (mut cells, mut fault) = (Vec::new(), None);
    for (name, value) in object.iter().filter(|(_, value)| !value.is_null()) {
        let (field, is_plain) = (&*cells::field_name(name), value.is_string() || value.is_number());
        // Where a name is there in two letter cases, the one in lower case is ours.
        let is_foreign = *name != name.to_lowercase() && object.contains_key(&name.to_lowercase())
            || ["solution", "composition"].contains(&field) && !value.is_string();
        match field {
            _ if is_foreign => fields.ignored.push(name.clone()),
            "author" | "rules" if value.is_array() => cells
                .push((name.clone(), text_of(value).replace('\n', if field == "rules" { "," } else { AND }))),
            "moves" | "language" if object.contains_key("fen") => cells.push((name.clone(), text_of(value))),
            _ if !is_plain && Fields::is_name(field) => {
                fault = Some(
                    InputError::new(format!("`{name}` must be a string or a number, not `{value}`"))
                        .about(name),
                )
            }
            _ => cells.push((name.clone(), text_of(value))),
        }
    }
    cells::read(&cells, fields).and(fault.map_or(Ok(()), Err))
}

/// The fields that are given, as an object.
pub fn write(fields: &Fields) -> Map<String, Value> {
    let field = |(name, text): (&str, String)| {
        let number =
            text.parse::<u64>().ok().filter(|_| ["series", "within", "hm", "solutions"].contains(&name));
        let name = if fields.moves.is_some() && name == "fen" { "start" } else { name };
        (name.into(), number.map_or(text.into(), Value::from))
    };
    fields.given().into_iter().map(field).collect()
}

impl Problem {
    /// The problem as one line of JSON, with the fields that it was given.
    pub fn to_json(&self) -> String {
        Value::Object(write(&self.fields)).to_string()
    }
}
