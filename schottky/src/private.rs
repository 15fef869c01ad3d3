//! What generated code and `schottky-schema` need. Both are pinned to this exact version; nothing here is stable.

pub use crate::{
    Error, OrderedKey,
    collation::private::*,
    error::Fault,
    field::{
        Field, Order,
        bytes::{ReadText, StartsWith, Text},
        layout::*,
        list::{read_list, write_list},
        presence::*,
        read::{Owned, ReadField, ReadNth, Scratch},
        reader::Reader,
        sink::{Content, Sink},
        style::Style,
        via::{IsOption, NotOption, Via},
        *,
    },
    key::{derived::*, prefix::*, skip::*},
    types::private::*,
};
pub use core::{
    clone::Clone,
    marker::{Copy, PhantomData, Sized},
    ops::{Deref, RangeBounds},
    option::Option::{None, Some},
    primitive::{bool, i128, isize, str, u8, u32, usize},
    result::Result::{self, Err, Ok},
};

#[cfg(feature = "alloc")]
pub use crate::field::write::append;
#[cfg(fuzzing)]
pub use crate::kernel::check::all as check_kernels;
