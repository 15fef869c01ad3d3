//! What a row may still take. A short key can stand for a huge row: eight bytes of a decimal can print as 131,072
//! digits, a list repeats the names of its elements' fields, and some values have no bytes at all.

use super::Read;
use crate::{
    coder::{MAX_ROW_LEN, row_too_long},
    depth::Depth,
    error::Error,
    model::Type,
};
use schottky::{__private::Fault, ErrorKind};
use std::fmt;

pub(super) struct Budget {
    text: usize,
    pub depth: Depth,
    /// Why it ran out.
    pub refusal: Option<Error>,
}

/// Text that refuses to grow past a length.
struct Capped(String, usize);

impl fmt::Write for Capped {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.len() > self.1 - self.0.len() { Err(fmt::Error) } else { self.0.write_str(text) }
    }
}

impl Budget {
    pub(super) fn new(depth: Depth) -> Self {
        Self { text: MAX_ROW_LEN, depth, refusal: None }
    }

    /// The fault only carries the failure out.
    fn refuse(&mut self, error: Error) -> Fault {
        self.refusal = Some(error);
        Fault { kind: ErrorKind::BufferTooSmall, remaining: 0 }
    }

    #[inline]
    pub(super) fn spend(&mut self, len: usize) -> Read {
        self.text = self.text.checked_sub(len).ok_or_else(|| self.refuse(row_too_long()))?;
        Ok(())
    }

    /// For a value with no bytes, of which the key's length sets no limit.
    pub(super) fn spend_on_nothing(&mut self) -> Read {
        self.spend(16)
    }

    /// Goes into a value of `ty`, and gives the depth to go back to.
    #[inline]
    pub(super) fn descend(&mut self, ty: &Type) -> Read<Depth> {
        let deeper = self.depth.deeper_by(ty.json_levels()).map_err(|error| self.refuse(error))?;
        Ok(std::mem::replace(&mut self.depth, deeper))
    }

    /// What `print` prints, if that is affordable.
    pub(super) fn text(&mut self, print: impl FnOnce(&mut dyn fmt::Write) -> fmt::Result) -> Read<String> {
        let mut text = Capped(String::with_capacity(24), self.text);
        let len = print(&mut text).map_or(usize::MAX, |()| text.0.len());
        self.spend(len).map(|()| text.0)
    }

    /// Takes back the cost of text that is about to be spent again as part of more.
    pub(super) fn refund(&mut self, len: usize) {
        self.text = MAX_ROW_LEN.min(self.text + len);
    }
}
