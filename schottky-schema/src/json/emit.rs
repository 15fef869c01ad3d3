//! Takes JSON a piece at a time, and makes of it a value or text.

use crate::{Value, printable::push_json_string};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(crate) enum Bracket {
    Array,
    Object,
}

pub(crate) trait Emit<'a> {
    /// A whole value.
    fn leaf(&mut self, value: Value<'a>);

    /// A whole value that is only borrowed for this call.
    fn lend(&mut self, value: &Value);

    /// The name of the member that comes next.
    fn name(&mut self, name: Cow<'a, str>);

    /// Opens an array or an object, and gives a mark for [`Self::wrap`].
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

    fn lend(&mut self, value: &Value) {
        match value {
            Value::Null => self.leaf(Value::Null),
            &Value::Bool(truth) => self.leaf(Value::Bool(truth)),
            Value::Number(digits) => self.leaf(Value::Number(digits.to_string().into())),
            Value::Text(text) => self.leaf(text.to_string().into()),
            Value::List(_) | Value::Object(_) => value.emit(self),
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

/// Appends JSON on one line.
#[derive(Default)]
pub(crate) struct Printer {
    pub text: String,
    needs_comma: bool,
}

impl Printer {
    fn start_item(&mut self, needs_comma_after: bool) -> &mut String {
        if std::mem::replace(&mut self.needs_comma, needs_comma_after) {
            self.text.push(',');
        }
        &mut self.text
    }
}

impl<'a> Emit<'a> for Printer {
    fn leaf(&mut self, value: Value<'a>) {
        self.lend(&value);
    }

    fn lend(&mut self, value: &Value) {
        match value {
            Value::Null => self.start_item(true).push_str("null"),
            Value::Bool(truth) => self.start_item(true).push_str(if *truth { "true" } else { "false" }),
            Value::Number(digits) => self.start_item(true).push_str(digits),
            Value::Text(text) => push_json_string(text, self.start_item(true)),
            Value::List(_) | Value::Object(_) => value.emit(self),
        }
    }

    fn name(&mut self, name: Cow<'a, str>) {
        push_json_string(&name, self.start_item(false));
        self.text.push(':');
    }

    fn open(&mut self, bracket: Bracket) -> usize {
        self.start_item(false).push(if let Bracket::Array = bracket { '[' } else { '{' });
        self.text.len() - 1
    }

    fn close(&mut self, bracket: Bracket) {
        self.needs_comma = true;
        self.text.push(if let Bracket::Array = bracket { ']' } else { '}' });
    }

    fn wrap(&mut self, mark: usize, name: &'static str) {
        self.text.insert_str(mark, &format!("{{\"{name}\":"));
    }
}
