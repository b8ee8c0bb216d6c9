//! A game as its players see it: its rules, a position with its history, and the record of the whole.

mod men;
mod position;
pub(crate) mod record;
mod rules;

pub use men::{Man, Role, Square};
pub use position::Position;
pub use record::GameRecord;
pub use rules::{GameResult, Player, Rules};

/// In JSON, these types are the text that they are shown as and parsed from.
macro_rules! serde_as_text {
    ($($name:ty),*) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<$name, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}

serde_as_text!(GameResult, record::Mark, Rules, Square);
