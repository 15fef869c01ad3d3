//! Streams lines in and out, in constant memory.

use crate::{Input, REFUSED, Stop, report};
use std::{
    fmt,
    io::{self, BufRead, BufReader, BufWriter, Read, StdoutLock, Write},
};

/// The most bytes in a line, without its ending.
const MAX_LEN: usize = 16 << 20;

const BUFFER_LEN: usize = 64 << 10;

pub struct Output(BufWriter<StdoutLock<'static>>);

fn write_failure(error: io::Error) -> Stop {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::ClosedPipe,
        _ => Stop::broken(format_args!("cannot write to standard output: {error}")),
    }
}

fn read_failure(error: io::Error) -> Stop {
    Stop::broken(format_args!("cannot read standard input: {error}"))
}

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(BUFFER_LEN, io::stdout().lock()))
    }

    pub fn line(&mut self, line: &[u8]) -> Result<(), Stop> {
        self.0.write_all(line).and_then(|()| self.0.write_all(b"\n")).map_err(write_failure)
    }

    pub fn print(&mut self, text: fmt::Arguments) -> Result<(), Stop> {
        self.0.write_fmt(text).map_err(write_failure)
    }

    pub fn flush(&mut self) -> Result<(), Stop> {
        self.0.flush().map_err(write_failure)
    }
}

/// Calls `handle` for each argument, or if there are none, for each line of standard input that is not to be skipped.
/// Where `unpack` finds several keys in one of those, it is called for each key instead. Gives the exit status.
pub fn for_each(
    arguments: &[String],
    Input { keep_going }: Input,
    is_skipped: impl Fn(&str) -> bool,
    unpack: impl Fn(&str) -> Result<Option<Vec<String>>, Stop>,
    mut handle: impl FnMut(&str, &mut Output) -> Result<(), Stop>,
) -> Result<u8, Stop> {
    let (mut output, mut exit_status) = (Output::new(), 0);
    let unit = if arguments.is_empty() { "line" } else { "argument" };
    let mut fail = |source: fmt::Arguments, stop: Stop, output: &mut Output| match stop {
        Stop::Failed { status: REFUSED, message } if keep_going => {
            exit_status = REFUSED;
            let flushed = output.flush();
            report(&format!("{source}: {message}"));
            flushed
        }
        Stop::Failed { status, message } => Err(Stop::Failed { status, message: format!("{source}: {message}") }),
        Stop::ClosedPipe => Err(stop),
    };
    let mut take = |number: u64, text: Result<&str, Stop>, output: &mut Output| {
        let handled = match text.and_then(|text| Ok((text, unpack(text)?))) {
            Ok((text, None)) => handle(text, output),
            Ok((_, Some(keys))) => {
                return keys.iter().zip(1_u64..).try_for_each(|(key, index)| {
                    handle(key, output).or_else(|stop| fail(format_args!("{unit} {number}, key {index}"), stop, output))
                });
            }
            Err(stop) => Err(stop),
        };
        handled.or_else(|stop| fail(format_args!("{unit} {number}"), stop, output))
    };
    let handled = if arguments.is_empty() {
        for_each_line(&mut output, |number, line, output| match text_of(line) {
            Ok(text) if is_skipped(text) => Ok(()),
            text => take(number, text, output),
        })
    } else {
        arguments.iter().zip(1..).try_for_each(|(text, number)| take(number, Ok(text), &mut output))
    };
    // What came before a bad line is good, and goes out first.
    let flushed = output.flush();
    match handled.and(flushed) {
        Ok(()) | Err(Stop::ClosedPipe) => Ok(exit_status),
        Err(stop) => Err(stop),
    }
}

fn text_of(line: &[u8]) -> Result<&str, Stop> {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    if line.strip_suffix(b"\r").unwrap_or(line).len() > MAX_LEN {
        return Err(Stop::refused(format_args!("the line is longer than {MAX_LEN} bytes")));
    }
    let text = str::from_utf8(line).map_err(|error| Stop::refused(format_args!("the input must be UTF-8: {error}")))?;
    // On any line, since joining files leaves their marks in the middle.
    Ok(text.strip_prefix('\u{feff}').unwrap_or(text).trim_end())
}

fn for_each_line(
    output: &mut Output,
    mut handle: impl FnMut(u64, &[u8], &mut Output) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut input = BufReader::with_capacity(BUFFER_LEN, io::stdin().lock());
    let mut line = Vec::new();
    // How many of the buffered bytes make whole lines.
    let mut ready = 0;
    for number in 1.. {
        // Whoever writes a line and waits for the answer must get it before we wait for them.
        if ready == 0 {
            output.flush()?;
        }
        line.clear();
        let read = input.by_ref().take((MAX_LEN + "\r\n".len()) as u64).read_until(b'\n', &mut line);
        if read.map_err(read_failure)? == 0 {
            break;
        }
        ready = match ready {
            0 => input.buffer().iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1),
            _ => ready - line.len(),
        };
        handle(number, &line, output)?;
        if line.len() > MAX_LEN && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(read_failure)?;
            ready = 0;
        }
    }
    Ok(())
}
