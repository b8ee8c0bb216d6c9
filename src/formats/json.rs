//! A problem as one line of JSON.

use serde_json::{Map, Value};

use super::Fields;

/// Fills in `fields`, as far as the line can be read. Unknown fields are ignored, and null is absence.
pub fn parse(line: &str, fields: &mut Fields) -> Result<(), String> {
    let mut object: Map<String, Value> = serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string();
        format!(
            "bad JSON at column {}: {}",
            error.column(),
            cause.split(" at line ").next().unwrap_or(&cause)
        )
    })?;
    // A `fen` is the position to solve, whatever game is noted beside it. A score has a `start` instead.
    if object.get("fen").is_some_and(|fen| !fen.is_null()) {
        object.retain(|name, _| name != "moves" && name != "language");
    } else if let Some(start) = object.remove("start").filter(|_| object.contains_key("moves")) {
        object.insert("fen".into(), start);
    }
    let mut read = |name: &str, value: Value| {
        let Some(field) = fields.named(name) else { return Ok(()) };
        *field = Some(match value {
            Value::String(text) => text,
            Value::Number(number) => number.to_string(),
            other => return Err(format!("`{name}` must be a string or a number, not `{other}`")),
        });
        Ok(())
    };
    // Every field is read, so that an error can name its problem.
    let present = object.into_iter().filter(|(_, value)| !value.is_null());
    present.map(|(name, value)| read(&name, value)).fold(Ok(()), Result::and)
}

/// The fields that are given, as an object.
pub fn write(fields: &Fields) -> Map<String, Value> {
    let (mut fields, is_score) = (fields.clone(), fields.moves.is_some());
    let mut field = |name: &str| {
        let text = fields.named(name)?.take()?;
        let number =
            text.parse::<u64>().ok().filter(|_| ["series", "within", "hm", "solutions"].contains(&name));
        let name = if is_score && name == "fen" { "start" } else { name };
        Some((name.into(), number.map_or(text.into(), Value::from)))
    };
    ["fen"].into_iter().chain(Fields::NAMES).filter_map(&mut field).collect()
}
