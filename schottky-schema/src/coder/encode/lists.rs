//! Lists, sets, maps and arrays.

use super::{
    Encoding,
    content::{Container, Part, too_long},
    expect_count,
    leaves::wrong_form,
    source::{Items, Source, View},
};
use crate::{
    Value,
    coder::{ELEMENTS, LENGTHS, LOWER_BOUNDS, MAX_KEY_LEN},
    depth::Depth,
    error::{Error, Result},
    model::{Field, ListKind, Type},
};
use schottky::{
    __private::{ParseText, parse_array, parse_list},
    types::Array,
};
use std::borrow::Cow;

impl<'s> Encoding<'s> {
    /// Adds a part for each item. Where each has a tag, no key holds more of them than it has bytes.
    fn elements(&mut self, element: &'s Field, are_tagged: bool, items: Items, depth: Depth) -> Result<()> {
        const MANY: usize = 4096;
        for (index, item) in items.clone().enumerate() {
            if are_tagged && index == MANY && items.clone().nth(MAX_KEY_LEN).is_some() {
                return Err(too_long());
            }
            self.part(element, false, item, depth).map_err(|error| error.within(&format!("[{index}]")))?;
        }
        Ok(())
    }

    pub(super) fn list(
        &mut self,
        ty: &Type,
        element: &'s Field,
        kind: ListKind,
        source: Source,
        depth: Depth,
    ) -> Result<Container<'s>> {
        let before = self.parts.len();
        let add = |this: &mut Self, items: Items| {
            kind.len().map_or(Ok(()), |len| expect_count("element", len, items.clone().count()))?;
            this.elements(element, kind.len().is_none(), items, depth)
        };
        match source.view()? {
            View::List(items) => add(self, items)?,
            view => {
                let text = text_of(view).ok_or_else(|| wrong_form(ty, source))?;
                self.unquoting(&text, |this, mut texts| {
                    let ends = parse_list(&text, |member| texts.push(member))?;
                    add(this, texts.items(&ends))
                })?;
            }
        }
        if kind == ListKind::Set {
            self.sort::<1>(before, element, "the set has an element twice")?;
        }
        Ok(Container::List { element, is_sized: kind.len().is_some() })
    }

    pub(super) fn map(&mut self, entry: &'s Field, source: Source, depth: Depth) -> Result<Container<'s>> {
        let (before, [key, value]) = (self.parts.len(), entry.entry());
        match source.view()? {
            View::Object(mut members) => {
                while let Some((name, item)) = members.next()? {
                    self.part(key, false, Source::Value(&Value::Text(Cow::Borrowed(&name))), depth)
                        .and_then(|()| self.part(value, false, item, depth))
                        .map_err(|error| error.within(&name))?;
                }
            }
            View::List(pairs) => pairs.enumerate().try_for_each(|(index, pair)| {
                self.fields(entry.entry(), false, pair, depth).map_err(|error| error.within(&format!("[{index}]")))
            })?,
            _ => return Err(source.mismatch("a map, as an object or an array of pairs")),
        }
        self.sort::<2>(before, key, "the map has a key twice")?;
        Ok(Container::Map(entry))
    }

    /// Puts the last parts, in groups of `N`, in the order of each group's first, which is a value of `key`.
    fn sort<const N: usize>(&mut self, start: usize, key: &Field, if_repeated: &str) -> Result<()> {
        let (groups, _) = self.parts[start..].as_chunks_mut::<N>();
        let bytes = |group: &[Part; N]| group[0].of(&self.payloads);
        groups.sort_unstable_by_key(bytes);
        if key.order.is_descending() {
            groups.reverse();
        }
        match groups.windows(2).any(|pair| bytes(&pair[0]) == bytes(&pair[1])) {
            true => Err(Error::value(if_repeated)),
            false => Ok(()),
        }
    }

    pub(super) fn array(
        &mut self,
        ty: &Type,
        element: &'s Field,
        source: Source,
        depth: Depth,
    ) -> Result<Container<'s>> {
        match source.view()? {
            View::List(items) => {
                let length = items.clone().count().try_into().unwrap_or(i32::MAX);
                self.shaped(element, items, [&[length], &[1]], depth)
            }
            View::Object(members) => {
                let parts = members.by_name(&[ELEMENTS, LENGTHS, LOWER_BOUNDS], |name| name)?;
                self.shaped(element, parts[0].items()?, [&dimensions(parts[1])?, &dimensions(parts[2])?], depth)
            }
            view => {
                let text = text_of(view).ok_or_else(|| wrong_form(ty, source))?;
                self.unquoting(&text, |this, mut texts| {
                    let ends = parse_array(&text, |member| texts.push(member))?;
                    this.shaped(element, texts.items(ends.elements()), [ends.lengths(), ends.lower_bounds()], depth)
                })
            }
        }
    }

    fn shaped(
        &mut self,
        element: &'s Field,
        items: Items,
        [lengths, lower_bounds]: [&[i32]; 2],
        depth: Depth,
    ) -> Result<Container<'s>> {
        let before = self.parts.len();
        self.elements(element, true, items, depth)?;
        let elements = self.parts.drain(before..).map(|part| Some(part).filter(|&part| part != Part::NULL)).collect();
        Ok(Container::Array(element, Array::new(elements, lengths, lower_bounds)?))
    }
}

fn text_of(view: View<'_>) -> Option<Cow<'_, str>> {
    match view {
        View::Text(text) => Some(text),
        View::Member(text) => Some(text.into()),
        _ => None,
    }
}

fn dimensions(source: Source) -> Result<Vec<i32>> {
    // One more than any array has is enough to be refused.
    source.items()?.take(7).map(|number| Ok(i32::parse_text(&number.to_json())?)).collect()
}
