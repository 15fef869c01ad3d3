//! What generated code, `schottky-schema` and `schottky-table` need. All are pinned to this exact version; nothing here
//! is stable.

pub use crate::{
    __in_format as in_format, Error, OrderedKey,
    collation::private::*,
    error::Fault,
    field::{
        Field, NotNullField, Plain,
        edge::Edge,
        lend::lend_text,
        presence::*,
        read::{Owned, ReadField, ReadNth},
        stem::Stem,
        string::Text,
        via::{Adapted, Converted, IsOption, NotOption, Via},
    },
    format::{
        Compact, Content, Format, Format1, Frame, Reader, Sink, Style,
        depth::{MAX_ESCAPE_DEPTH, escape_depth, escape_levels},
        frame::{Envelope, has_element, read_list, write_list},
        scratch::Scratch,
        sink::{Literal, Unfit},
    },
    key::{derived::*, skip::*, walk::*},
    layout::{nesting::*, outline::*, *},
    query::Column,
    step::{Prefix, Span, Step, chain::*, condition::*, generated::*},
    types::private::*,
};
pub use core::{
    clone::Clone,
    marker::{Copy, PhantomData, Sized},
    ops::{Deref, RangeBounds},
    option::Option::{self, None, Some},
    primitive::{bool, i128, isize, str, u8, u32, usize},
    result::Result::{self, Err, Ok},
};

#[cfg(fuzzing)]
pub use crate::kernel::check::all as check_kernels;
#[cfg(feature = "slatedb")]
pub use crate::stores::slatedb::read_slatedb;
#[cfg(any(feature = "heed", feature = "redb"))]
pub use crate::stores::typed::*;
#[cfg(feature = "alloc")]
pub use crate::{
    format::entry::{append, append_if_room, try_append},
    parts::*,
    query::private::*,
};
