//! Queries.

/// A column.
pub struct Column<K, T, C> {
    _number: usize,
    types: core::marker::PhantomData<fn() -> (K, T, C)>,
}

impl<K, T, C> Column<K, T, C> {
    #[doc(hidden)]
    pub const fn __new(number: usize) -> Self {
        Self { _number: number, types: core::marker::PhantomData }
    }
}

impl<K, T, C> Clone for Column<K, T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, T, C> Copy for Column<K, T, C> {}
