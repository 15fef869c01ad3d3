//! Takes JSON a piece at a time, and makes of it a value or text.

use crate::{Value, printable::push_json_string};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(crate) enum Bracket {
    Array,
    Object,
}

pub(crate) trait Emit<'a> {
    /// A value that holds no other.
    fn leaf(&mut self, value: Value<'a>);

    /// The name of the member that comes next.
    fn name(&mut self, name: Cow<'a, str>);

    /// Gives a mark for [`Self::wrap`].
    fn open(&mut self, bracket: Bracket) -> usize;

    fn close(&mut self, bracket: Bracket);

    /// Makes what was opened at `mark`, and has just been closed, the first member of an object that is left open.
    fn wrap(&mut self, mark: usize, name: &'static str);
}

/// Builds a [`Value`].
#[derive(Default)]
pub(crate) struct Tree<'a> {
    /// The arrays and objects that are open, but for the innermost. An object's last member may await its value.
    outer: Vec<Value<'a>>,
    innermost: Option<Value<'a>>,
    whole: Option<Value<'a>>,
}

impl<'a> Tree<'a> {
    pub(crate) fn depth(&self) -> usize {
        self.outer.len() + usize::from(self.innermost.is_some())
    }

    pub(crate) fn finish(self) -> Value<'a> {
        self.whole.expect("a whole value was emitted")
    }
}

impl<'a> Emit<'a> for Tree<'a> {
    fn leaf(&mut self, value: Value<'a>) {
        match &mut self.innermost {
            Some(Value::List(items)) => items.push(value),
            Some(Value::Object(members)) => members.last_mut().expect("a member has a name").1 = value,
            _ => self.whole = Some(value),
        }
    }

    fn name(&mut self, name: Cow<'a, str>) {
        if let Some(Value::Object(members)) = &mut self.innermost {
            members.push((name, Value::Null));
        }
    }

    fn open(&mut self, bracket: Bracket) -> usize {
        self.outer.extend(self.innermost.replace(match bracket {
            Bracket::Array => Value::List(Vec::new()),
            Bracket::Object => Value::Object(Vec::new()),
        }));
        0
    }

    fn close(&mut self, _: Bracket) {
        let closed = std::mem::replace(&mut self.innermost, self.outer.pop());
        self.leaf(closed.expect("something is open"));
    }

    fn wrap(&mut self, _: usize, name: &'static str) {
        let last = match &mut self.innermost {
            Some(Value::List(items)) => items.pop(),
            Some(Value::Object(members)) => members.last_mut().map(|(_, value)| std::mem::replace(value, Value::Null)),
            _ => self.whole.take(),
        };
        self.open(Bracket::Object);
        self.name(name.into());
        self.leaf(last.expect("something was closed"));
    }
}

/// Appends JSON on one line, and stops once it has passed a length.
pub(crate) struct Printer<'o> {
    text: &'o mut String,
    limit: usize,
    needs_comma: bool,
}

impl<'o> Printer<'o> {
    pub(crate) fn new(text: &'o mut String, most: usize) -> Self {
        Self { limit: text.len().saturating_add(most), text, needs_comma: false }
    }

    pub(crate) fn is_too_long(&self) -> bool {
        self.text.len() > self.limit
    }

    /// Whether there is room for another item.
    fn start_item(&mut self, needs_comma_after: bool) -> bool {
        let has_room = !self.is_too_long();
        if std::mem::replace(&mut self.needs_comma, needs_comma_after) && has_room {
            self.text.push(',');
        }
        has_room
    }

    pub(crate) fn print_leaf(&mut self, value: &Value) {
        match value {
            _ if !self.start_item(true) => {}
            Value::Null => self.text.push_str("null"),
            Value::Bool(truth) => self.text.push_str(if *truth { "true" } else { "false" }),
            Value::Number(digits) => self.text.push_str(digits),
            Value::Text(text) => push_json_string(text, self.text),
            Value::List(_) | Value::Object(_) => unreachable!("a leaf holds no other value"),
        }
    }
}

impl<'a> Emit<'a> for Printer<'_> {
    fn leaf(&mut self, value: Value<'a>) {
        self.print_leaf(&value);
    }

    fn name(&mut self, name: Cow<'a, str>) {
        if self.start_item(false) {
            push_json_string(&name, self.text);
            self.text.push(':');
        }
    }

    fn open(&mut self, bracket: Bracket) -> usize {
        if self.start_item(false) {
            self.text.push(if let Bracket::Array = bracket { '[' } else { '{' });
        }
        self.text.len() - 1
    }

    fn close(&mut self, bracket: Bracket) {
        self.needs_comma = true;
        if !self.is_too_long() {
            self.text.push(if let Bracket::Array = bracket { ']' } else { '}' });
        }
    }

    fn wrap(&mut self, mark: usize, name: &'static str) {
        if !self.is_too_long() {
            self.text.insert_str(mark, &format!("{{\"{name}\":"));
        }
    }
}

/// For a pass that only checks.
pub(crate) struct Discard;

impl<'a> Emit<'a> for Discard {
    fn leaf(&mut self, _: Value<'a>) {}

    fn name(&mut self, _: Cow<'a, str>) {}

    fn open(&mut self, _: Bracket) -> usize {
        0
    }

    fn close(&mut self, _: Bracket) {}

    fn wrap(&mut self, _: usize, _: &'static str) {}
}
