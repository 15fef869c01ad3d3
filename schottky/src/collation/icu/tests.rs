//! The lists of locales, against the data.
