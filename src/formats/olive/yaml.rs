//! YAML whose texts stay as they were typed.

use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// One document of at most so many bytes. A scalar is a number or a boolean only if it would be written back the
/// same, so that `08`, `1.10` and `N` are texts.
pub fn parse(text: &str, longest: usize) -> Result<Value, Box<serde_saphyr::Error>> {
    let options = || {
        // What aliases expand to counts toward the nodes and the bytes.
        let budget = serde_saphyr::budget! {
            max_aliases: 1000, max_depth: 64, max_nodes: 50_000, max_total_scalar_bytes: 2 * longest,
        };
        serde_saphyr::options! { budget: budget }
    };
    let shape: Value = serde_saphyr::from_str_with_options(text, options())?;
    Ok(serde_saphyr::with_deserializer_from_str_with_options(text, options(), |yaml| {
        Verbatim(&shape).deserialize(yaml)
    })?)
}

/// Reads a value again, now that its shape is known, and asks for each scalar as a text.
struct Verbatim<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for Verbatim<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, yaml: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Array(_) => yaml.deserialize_seq(self),
            Value::Object(_) => yaml.deserialize_map(self),
            Value::Null | Value::String(_) => Value::deserialize(yaml),
            guess => {
                let (text, again) = (String::deserialize(yaml)?, guess.to_string());
                Ok(if again == text { guess.clone() } else { text.into() })
            }
        }
    }
}

impl<'de> Visitor<'de> for Verbatim<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = list.next_element_seed(Verbatim(&self.0[values.len()]))? {
            values.push(value);
        }
        Ok(values.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut values = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(Verbatim(&self.0[&key]))?;
            values.insert(key, value);
        }
        Ok(values.into())
    }
}
