//! A switch for each cut. Tests throw one to show that it changes no answer, and `benches/cuts.rs` to measure its gain.

/// Defines a set of switches, each with its usual setting.
macro_rules! switches {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $switch:ident: $usual:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name {
            $($(#[$about])* pub $switch: bool,)*
        }

        impl Default for $name {
            fn default() -> $name {
                $name { $($switch: $usual,)* }
            }
        }

        #[cfg(feature = "internals")]
        impl $name {
            /// No shortcut at all.
            pub const NONE: $name = $name { $($switch: false,)* };

            /// The names of the switches, in the order of `each_thrown`.
            pub const NAMES: &[&str] = &[$(stringify!($switch),)*];

            /// The usual shortcuts with one switch thrown, for each in turn.
            pub fn each_thrown() -> impl Iterator<Item = $name> {
                [$($name { $switch: !$usual, ..$name::default() },)*].into_iter()
            }
        }
    };
}

mod cooperative;
mod forced;

pub use cooperative::Cuts;
pub use forced::ForcedCuts;
