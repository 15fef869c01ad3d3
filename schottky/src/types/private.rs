//! What `schottky-schema` needs to code values whose type it learns at run time.
//!
//! **Scalars.** Each `Scalar` has one type that holds all of its values and implements [`ScalarType`]: write it with
//! `write_field`, read it with `read_field`, and convert with [`ParseText`] and [`PrintText`]. For a
//! `Layout::Narrowed`, also ask [`ScalarType::is_in`] after parsing and after reading.
//!
//! | Scalar | Type |
//! |---|---|
//! | numbers, `Bool`, `Char` | the primitive |
//! | `Text`, `Bytes` | `String`, `Vec<u8>` (whose text serves byte arrays and tokens too) |
//! | `IpAddress`, `Elapsed` | `core::net::IpAddr`, `core::time::Duration` |
//! | `Instant`, `SignedElapsed`, `CivilDate`, `CivilTime`, `CivilDateTime` | the types of those names here |
//! | all others | the type of that name in `schottky::types` |
//!
//! **Containers.** `Array<T>`, `Range<T>` and `Multirange<T>` hold any `T`, such as an enum of all values. The
//! `write_`, `read_`, `parse_` and `print_` functions here take a closure for the element, and a [`Subtype`] says how
//! bounds compare; build it on [`ScalarType::compare`] and [`ScalarType::successor`]. The closure of a `parse_` function gets an
//! element's text with its quoting undone, and should call [`ParseText::parse_item`]. A list has the text of an array
//! of one dimension: [`parse_list`] and [`print_list`]. Records have [`parse_record`] and [`print_record`].
//!
//! Make errors of your own with [`Flaw::of`].

#[cfg(feature = "alloc")]
pub use super::{
    array::{enter_array, leave_array, write_array},
    multirange::{make_multirange, read_multirange, write_multirange},
    scalar_type::{ScalarType, digit_places},
    text::{
        array::{parse_array, parse_list, print_array, print_list},
        range::{parse_multirange, print_multirange},
        record::{parse_record, print_record},
    },
};
pub use super::{
    clock::{CivilDate, CivilDateTime, CivilTime, Instant, SignedElapsed},
    error::Flaw,
    range::{make_range, read_range, write_range},
    range_element::{Subtype, Successor},
    text::{
        ParseText, PrintText,
        range::{parse_range, print_range},
    },
};
