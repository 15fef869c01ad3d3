//! A field's order.

use core::fmt;

/// A field's direction, and where its NULLs go. The two are independent, as in SQL.
///
/// ```
/// let order = schottky::Order::DescNullsLast;
/// assert!(order.is_descending() && !order.nulls_come_first());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// `ASC NULLS FIRST`
    AscNullsFirst,
    /// `ASC NULLS LAST`
    AscNullsLast,
    /// `DESC NULLS FIRST`
    DescNullsFirst,
    /// `DESC NULLS LAST`
    DescNullsLast,
}

impl Order {
    inlined!(
        /// Whether greater values come first.
        #[must_use]
        pub const fn is_descending(self) -> bool {
            matches!(self, Self::DescNullsFirst | Self::DescNullsLast)
        }

        /// Whether NULL comes before every value.
        #[must_use]
        pub const fn nulls_come_first(self) -> bool {
            matches!(self, Self::AscNullsFirst | Self::DescNullsFirst)
        }
    );
}

/// As in SQL: `DESC NULLS LAST`.
impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::AscNullsFirst => "ASC NULLS FIRST",
            Self::AscNullsLast => "ASC NULLS LAST",
            Self::DescNullsFirst => "DESC NULLS FIRST",
            Self::DescNullsLast => "DESC NULLS LAST",
        })
    }
}
