//! Keeps recursion within its limit, and within the stack.

use crate::error::{Error, Result};
use schottky::__private::{MAX_NESTING, MAX_RECURSION};
use std::{panic, thread};

/// How deep a kind of thing may nest.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: u32,
    what: &'static str,
}

impl Limit {
    pub(crate) const TYPES: Self = Self { most: MAX_NESTING, what: "types" };
    /// Sixteen for each recursive value. A `Value` that deep can still be dropped on a small stack.
    pub(crate) const JSON: Self = Self { most: 16 * MAX_RECURSION, what: "arrays and objects" };

    pub(crate) fn passed(self) -> Error {
        Error::too_large(format_args!("{} nest more than {} deep", self.what, self.most))
    }
}

/// How many levels we dare to take on a caller's stack, whose size is unknown.
const SHALLOW: u32 = 96;
/// Several times what a level takes in a debug build.
const STACK_PER_LEVEL: usize = 16 << 10;

/// How many levels a walk is inside.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    level: u32,
    /// How many the stack is known to hold.
    room: u32,
    limit: &'static Limit,
}

impl Depth {
    /// How many more levels there may be.
    pub(crate) fn room(self) -> u32 {
        self.room - self.level
    }

    pub(crate) fn deeper(self) -> Result<Self> {
        self.deeper_by(1)
    }

    pub(crate) fn deeper_by(self, levels: u32) -> Result<Self> {
        match self.level + levels {
            level if level <= self.room => Ok(Self { level, ..self }),
            _ if self.room < self.limit.most => Err(self.limit.passed().wanting_stack()),
            _ => Err(self.limit.passed()),
        }
    }
}

/// Runs a recursive `walk`. The rare one that goes deep is started again, on a thread with a stack for the whole limit.
pub(crate) fn walk_within<T: Send>(
    limit: &'static Limit,
    mut walk: impl FnMut(Depth) -> Result<T> + Send,
) -> Result<T> {
    match walk(Depth { level: 0, room: SHALLOW, limit }) {
        Err(error) if error.wants_stack() => {
            let bytes = (limit.most + SHALLOW) as usize * STACK_PER_LEVEL;
            on_large_stack(bytes, || walk(Depth { level: 0, room: limit.most, limit }))
        }
        shallow => shallow,
    }
}

/// Runs `work` on a thread with a stack of so many bytes, and waits for it.
pub(crate) fn on_large_stack<T: Send>(bytes: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| match thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(error) => Err(Error::too_large(format_args!("there is no stack for such deep nesting: {error}"))),
    })
}
