//! Typed params.

use crate::abi;

/// A strategy's settings. Declare them with [`params!`](crate::params); `()` stands for none.
pub trait Params: Sized + 'static {
    /// The names, defaults and bounds that the host is shown.
    const DECLARED: &'static [abi::Param];

    /// Builds the settings from values in declared order. Those that are missing keep their defaults.
    fn from_values(values: &[f64]) -> Self;
}

impl Params for () {
    const DECLARED: &'static [abi::Param] = &[];

    fn from_values(_: &[f64]) {}
}

/// A type that a param may have.
pub trait Number {
    /// The param's flags in the ABI.
    const FLAGS: u32;
}

macro_rules! numbers {
    ($flags:expr => $($kind:ty),+) => {
        $(impl Number for $kind {
            const FLAGS: u32 = $flags;
        })+
    };
}

numbers!(abi::PARAM_INTEGER => u8, u16, u32, u64, usize, i8, i16, i32, i64);
numbers!(0 => f32, f64);

/// A literal as the host is shown it. An integer goes through its own type, so that one which does not fit is an error.
#[doc(hidden)]
#[macro_export]
macro_rules! declared_number {
    (f32, $literal:literal) => {
        $literal as f64
    };
    ($kind:ident, $literal:literal) => {
        $literal as $kind as f64
    };
}

/// Declares a struct of params, each with its help line, type, default and bounds.
///
/// Ringside checks a config against the bounds, and `ringside tune` searches within them.
///
/// ```
/// ringside_sdk::params! {
///     /// How the strategy plays.
///     pub struct Settings {
///         /// How many moves it looks ahead
///         depth: u32 = 3, 1..=10;
///         /// How much it likes the rim
///         rim: f64 = 0.5, -1.0..=1.0;
///         /// How many positions it may look at
///         nodes: u64 = 1000, 1..=10_000_000_000;
///     }
/// }
///
/// assert_eq!(Settings::default().depth, 3);
/// assert_eq!(<Settings as ringside_sdk::Params>::DECLARED[2].max, 1e10);
/// ```
///
/// The bounds must fit the type:
///
/// ```compile_fail
/// ringside_sdk::params! {
///     struct Settings {
///         /// How many moves it looks ahead
///         depth: u8 = 3, 1..=1000;
///     }
/// }
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $about:literal])+ $field:ident: $kind:ident = $default:literal, $min:literal..=$max:literal;)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $about])+ pub $field: $kind,)+
        }

        impl ::core::default::Default for $name {
            fn default() -> Self {
                <Self as $crate::Params>::from_values(&[])
            }
        }

        impl $crate::Params for $name {
            const DECLARED: &'static [$crate::abi::Param] = &[$($crate::abi::Param {
                name: concat!(stringify!($field), "\0").as_ptr().cast(),
                about: concat!($($about,)+ "\0").as_ptr().cast(),
                value: $crate::declared_number!($kind, $default),
                min: $crate::declared_number!($kind, $min),
                max: $crate::declared_number!($kind, $max),
                flags: <$kind as $crate::Number>::FLAGS,
            }),+];

            fn from_values(values: &[f64]) -> Self {
                let mut values = values.iter();
                Self { $($field: values.next().map_or($default as $kind, |&value| value as $kind)),+ }
            }
        }
    };
}
