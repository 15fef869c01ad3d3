//! The places between keys, at which ranges start and end.

/// The place just before, or just past, all the strings that start with `bytes`.
///
/// `B` is whatever gives those bytes. It is `()` where they are written by a separate call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's own text has them")]
pub struct Edge<B = ()> {
    pub bytes: B,
    pub is_past: bool,
}

impl Edge {
    inlined!(
        /// The edge at the first or the last end of a range that includes the strings which start with its bytes.
        #[must_use]
        pub const fn including(is_last: bool) -> Self {
            Self { bytes: (), is_past: is_last }
        }

        /// The edge on the other side of those strings.
        #[must_use]
        pub const fn opposite(self) -> Self {
            Self::including(!self.is_past)
        }

        /// The edge on the same side of `bytes`.
        #[cfg(feature = "alloc")]
        pub(crate) fn of<B>(self, bytes: B) -> Edge<B> {
            Edge { bytes, is_past: self.is_past }
        }
    );
}
