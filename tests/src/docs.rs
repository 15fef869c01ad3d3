//! Runs the Rust blocks of the README and of docs/ as doctests.

macro_rules! pages {
    ($($name:ident)*) => {$(
        #[doc = include_str!(concat!("../../docs/", stringify!($name), ".md"))]
        mod $name {}
    )*};
}
pages!(architecture attributes collation command comparison format go guide performance queries schema stores tables types);

#[doc = include_str!("../../README.md")]
mod readme {}
