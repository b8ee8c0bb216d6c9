//! A problem as one line of JSON.

use serde_json::{Map, Value};

use crate::formats::text::typography;
use crate::problem::{Fields, InputError, Problem, SourceLine};

/// Fills in `fields`, as far as the line can be read. Unknown fields are ignored, and null is absence.
pub fn parse(line: &SourceLine, fields: &mut Fields) -> Result<(), InputError> {
    let read = |text: &str| serde_json::from_str::<Map<String, Value>>(text);
    let mended = |error| {
        let text = typography::requoted(&line.whole).unwrap_or_else(|| line.whole.clone());
        read(&text.replace('\t', " ")).or(Err(error))
    };
    let mut object = read(&line.whole).or_else(mended).map_err(|error| {
        let (cause, column) = (error.to_string(), error.column());
        let cause = cause.split(" at line ").next().unwrap_or(&cause);
        let start = line.whole.floor_char_boundary(column.saturating_sub(1));
        InputError::new(format!("bad JSON at column {column}: {cause}"))
            .marking(line, start..line.whole.ceil_char_boundary(start + 1))
    })?;
    let is_text = |value: &Value| value.is_string() || value.is_number();
    let capitals = object.iter().filter(|(name, value)| name.contains(char::is_uppercase) && is_text(value));
    for name in Vec::from_iter(capitals.map(|(name, _)| name.clone())) {
        if !object.contains_key(&name.to_lowercase()) {
            let value = object.remove(&name).unwrap_or_default();
            object.insert(name.to_lowercase(), value);
        }
    }
    // A `fen` is the position to solve, whatever game is noted beside it. A score has a `start` instead.
    let has_fen = object.get("fen").is_some_and(|fen| !fen.is_null());
    if !has_fen && object.contains_key("moves") {
        let start = object.remove("start").unwrap_or_default();
        object.insert("fen".into(), start);
    }
    let mut read = |name: String, value: Value| {
        let is_foreign = match name.as_str() {
            "moves" | "language" => has_fen,
            "solution" | "composition" => !value.is_string(),
            _ => false,
        };
        let Some(field) = fields.named(&name).filter(|_| !is_foreign) else {
            fields.ignored.push(name);
            return Ok(());
        };
        *field = Some(match value {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            other => return Err(format!("`{name}` must be a string or a number, not `{other}`")),
        });
        Ok(())
    };
    // Every field is read, so that an error can name its problem.
    let present = object.into_iter().filter(|(_, value)| !value.is_null());
    present.map(|(name, value)| read(name, value)).fold(Ok(()), Result::and).map_err(InputError::new)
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
