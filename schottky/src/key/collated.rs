//! Collated fields by hand.
