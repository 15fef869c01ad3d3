//! A short cut for the usual row: one array or object of strings without escapes, numbers and keywords.
//!
//! `serde_json` keeps a number's digits only by reading every value three times. Whatever is not plainly valid here is
//! left to it, so all errors are its own.

use crate::Value;

struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    fn take(&mut self, len: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(len);
        self.0 = rest;
        taken
    }

    /// The next byte that is not a space, which is left in place.
    fn peek(&mut self) -> Option<u8> {
        while self.0.starts_with(' ') {
            self.take(1);
        }
        self.0.bytes().next()
    }

    fn eat(&mut self, mark: u8) -> Option<()> {
        (self.peek()? == mark).then(|| self.0 = &self.0[1..])
    }

    fn string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        let text = self.take(self.0.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?);
        self.eat(b'"').map(|()| text)
    }

    fn number(&mut self) -> Option<&'a str> {
        let bytes = self.0.as_bytes();
        let digits_from = |start: usize| {
            let count = bytes[start..].iter().position(|byte| !byte.is_ascii_digit())?;
            (count > 0).then_some(start + count)
        };
        let start = usize::from(bytes[0] == b'-');
        let whole = digits_from(start).filter(|&end| bytes[start] != b'0' || end == start + 1)?;
        let end = if bytes[whole] == b'.' { digits_from(whole + 1)? } else { whole };
        Some(self.take(end))
    }

    fn value(&mut self) -> Option<Value<'a>> {
        let (word, value) = match self.peek()? {
            b'"' => return Some(Value::Text(self.string()?.into())),
            b'n' => ("null", Value::Null),
            b't' => ("true", Value::Bool(true)),
            b'f' => ("false", Value::Bool(false)),
            _ => return Some(Value::Number(self.number()?.into())),
        };
        self.0 = self.0.strip_prefix(word)?;
        Some(value)
    }

    /// Items up to `close`, which must end the text.
    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::with_capacity(8);
        loop {
            items.push(item(self)?);
            if self.eat(b',').is_none() {
                return (self.0 == close).then_some(items);
            }
        }
    }
}

pub(crate) fn read(text: &str) -> Option<Value<'_>> {
    let mut scanner = Scanner(text);
    if scanner.eat(b'[').is_some() {
        return scanner.items("]", Scanner::value).map(Value::List);
    }
    scanner.eat(b'{')?;
    let members = scanner.items("}", |scanner| {
        let name = scanner.string()?;
        scanner.eat(b':')?;
        Some((name.into(), scanner.value()?))
    });
    members.map(Value::Object)
}
