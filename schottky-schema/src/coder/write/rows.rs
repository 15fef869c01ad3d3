//! Takes JSON, or a `Value`, apart by its schema, and hands the pieces to the writer and the encoder.

use super::{
    Encoder, KeyWriter, Source,
    encoder::too_long,
    source::{Items, Texts},
};
use crate::{
    coder::{
        ELEMENTS, IMAGE, LENGTHS, LOWER_BOUNDS, MAX_KEY_LEN,
        leaf::Leaf,
        program::{Kind, Op, Program},
    },
    collation::Collation,
    columns::Modified,
    error::{Error, Result},
    model::{ListKind, Type},
    names::is_integer,
    printable::excerpt,
};
use schottky::__private::{ParseText, Scalar, Style, parse_array, parse_list, parse_record};

/// The most text that may be in the middle of being unquoted, counted once for each level that it is inside.
const MAX_UNQUOTED_LEN: usize = 32 << 20;

/// A container whose parts are being written.
struct Open<'a> {
    items: Items<'a>,
    /// An array's lengths and lower bounds.
    dimensions: [Vec<i32>; 2],
    unquoted_len: usize,
}

impl KeyWriter<'_, '_> {
    /// Pushes a whole row, and finishes the key.
    pub(in crate::coder) fn write_row(mut self, row: Source) -> Result<()> {
        let program = &*self.coder.program;
        let (variant, row) = choose_variant(program, program.key(), row)?;
        variant.map_or(Ok(()), |variant| self.push_variant(&variant.name))?;
        let (columns, name) = (self.unwritten, variant.map_or("", |variant| &variant.name));
        let values = || match row.items() {
            None if variant.is_none() && row.members().is_none() => {
                Err(row.mismatch("a row, as an array or an object"))
            }
            _ => fields(columns, &row).map_err(|error| error.within(name)),
        };
        let pushed = values()?.try_for_each(|value| self.push_with(|encoder| encoder.put_source(value)));
        if pushed.is_err() || !self.unwritten.is_empty() {
            // With too few or too many values, any other error is likely to be a consequence, so the count is reported.
            values()?.check_len(columns).map_err(|error| error.within(name))?;
        }
        pushed.and_then(|()| self.finish())
    }
}

impl<'p> Encoder<'p, '_> {
    /// Writes the column.
    #[inline]
    pub(in crate::coder) fn put_source(&mut self, source: Source) -> Result<()> {
        let Some(outermost) = self.start(source, 0)? else { return Ok(()) };
        let mut open = vec![outermost];
        let mut run = || {
            while let Some(Open { items, dimensions, unquoted_len }) = open.last_mut() {
                match items.next().map(|item| self.start(item, *unquoted_len)) {
                    Some(inner) => open.extend(inner?),
                    None => self.close([&dimensions[0], &dimensions[1]]).map(|()| _ = open.pop())?,
                }
            }
            Ok(())
        };
        run().map_err(|error| self.blame(error))
    }

    /// Writes the next part if it is NULL or a leaf, and otherwise opens it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn start<'a>(&mut self, source: Source<'a>, unquoted_len: usize) -> Result<Option<Open<'a>>> {
        let part @ (op, _) = self.begin();
        match &op.kind {
            _ if source.is_null() => self.null(part).map(|()| None),
            Kind::Leaf(ty) => self.leaf_from(part, ty, &source).map(|()| None),
            _ => self.open_from(part, source, unquoted_len).map(Some),
        }
    }

    fn leaf_from(&mut self, part @ (op, _): (&Op, Style), ty: &Type, source: &Source) -> Result<()> {
        let takes_numbers =
            |scalar| is_integer(scalar) || matches!(scalar, Scalar::F32 | Scalar::F64 | Scalar::Decimal);
        let text = match (ty, source.digits(), source.text()?) {
            (_, _, Some(text)) => text,
            // Data frames write 12 as `12.0` in a column that has NULLs.
            (&Type::Scalar(scalar, _), Some(digits), _) if is_integer(scalar) => {
                digits.trim_end_matches('0').strip_suffix('.').unwrap_or(digits).into()
            }
            (&Type::Scalar(scalar, _), Some(digits), _) if takes_numbers(scalar) => digits.into(),
            (Type::Scalar(Scalar::Jsonb, _), ..) | (Type::Scalar(Scalar::Bool, _), None, _) => source.to_json(),
            _ => {
                let (Type::Collated(collation @ Collation { deterministic: false, .. }), Some(members)) =
                    (ty, source.members())
                else {
                    let form = if matches!(*ty, Type::Scalar(scalar, _) if scalar == Scalar::Bool || takes_numbers(scalar))
                    {
                        "value"
                    } else {
                        "string"
                    };
                    return Err(source
                        .mismatch(&format!("a {form} of type {}", excerpt(&Modified(ty, op.modifier).to_string()))));
                };
                let image = &members.by_name(&[IMAGE], |name| name)?[0];
                let text = image.text()?.ok_or_else(|| image.mismatch("a string").within(IMAGE))?;
                return self.put_leaf(part, &Leaf::parse_image(collation, &text)?);
            }
        };
        self.put_leaf(part, &Leaf::parse(ty, op.modifier, &text, matches!(source, Source::Member(_)))?)
    }

    fn open_from<'a>(
        &mut self,
        part: (&'p Op, Style),
        source: Source<'a>,
        mut unquoted_len: usize,
    ) -> Result<Open<'a>> {
        let (program, ty) = (self.program, self.program.resolve(part.0));
        let (variant, source) = choose_variant(program, ty, source)?;
        let (text, mut texts, mut dimensions) = (source.text()?, Texts::default(), None);
        unquoted_len += text.as_ref().map_or(0, |text| text.len());
        if unquoted_len > MAX_UNQUOTED_LEN {
            return Err(Error::too_large(format_args!(
                "arrays and records written as text have more than {MAX_UNQUOTED_LEN} bytes inside one another; write them as JSON"
            )));
        }
        let items = match (&ty.kind, text, source.members()) {
            (Kind::List(ListKind::Map), _, Some(members)) => Items::Entries(members.into()),
            (Kind::List(ListKind::Map), ..) => {
                source.items().ok_or_else(|| source.mismatch("a map, as an object or an array of pairs"))?
            }
            (Kind::List(_), Some(text), _) => {
                let ends = parse_list(&text, |member| texts.push(member))?;
                Items::Texts(texts, 0, ends.into_iter())
            }
            (Kind::Array, Some(text), _) => {
                let ends = parse_array(&text, |member| texts.push(member))?;
                dimensions = Some([ends.lengths().into(), ends.lower_bounds().into()]);
                Items::Texts(texts, 0, ends.into_elements().into_iter())
            }
            (Kind::Array, _, Some(members)) => {
                let parts = members.by_name(&[ELEMENTS, LENGTHS, LOWER_BOUNDS], |name| name)?;
                dimensions = Some([numbers(&parts[1])?, numbers(&parts[2])?]);
                parts[0].items().ok_or_else(|| parts[0].mismatch("an array"))?
            }
            (Kind::List(_) | Kind::Array, ..) => {
                source.items().ok_or_else(|| source.mismatch("an array, or the text of one"))?
            }
            _ => {
                let ops = program.parts(variant.unwrap_or(ty));
                let items = fields(ops, &source).and_then(|items| items.check_len(ops).map(|()| items));
                items.map_err(|error| error.within(variant.map_or("", |variant| &variant.name)))?
            }
        };
        let len = if ty.has_elements() { items.len() } else { 0 };
        match ty.kind {
            Kind::List(ListKind::Sized(expected)) => Error::expect_count("element", expected, len)?,
            // Each element has a tag.
            _ if len > MAX_KEY_LEN => return Err(too_long()),
            Kind::Array => _ = dimensions.get_or_insert_with(|| [vec![len as i32], vec![1]]),
            _ => {}
        }
        let label = if let Source::Entry(pair) = &source { pair[0].text()?.map(String::from) } else { None };
        self.open(part, variant, label).map(|()| Open {
            items,
            dimensions: dimensions.unwrap_or_default(),
            unquoted_len,
        })
    }
}

fn numbers(source: &Source) -> Result<Vec<i32>> {
    // Reading one dimension more than an array may have is enough to get it refused.
    let items = source.items().ok_or_else(|| source.mismatch("an array"))?.take(7);
    items.map(|number| Ok(i32::parse_text(&number.to_json())?)).collect()
}

/// The values for these fields, in order. Those of an array may be too few or too many.
#[inline]
fn fields<'a>(ops: &[Op], source: &Source<'a>) -> Result<Items<'a>> {
    if let Some(items) = source.items() {
        return Ok(items);
    }
    if let Some(members) = source.members() {
        return members.by_name(ops, |op| &op.name).map(Items::listed);
    }
    let (text, mut texts) =
        (source.text()?.ok_or_else(|| source.mismatch("fields, as an array or an object"))?, Texts::default());
    let ends = parse_record(&text, ops.len(), |_, member| texts.push(member))?;
    Ok(Items::Texts(texts, 0, ends.into_iter()))
}

/// For an enum, the variant that `source` names and its fields; for any other type, `source` alone.
#[inline]
fn choose_variant<'p, 'a>(program: &'p Program, ty: &Op, source: Source<'a>) -> Result<(Option<&'p Op>, Source<'a>)> {
    static NO_FIELDS: crate::Value = crate::Value::List(Vec::new());
    if !ty.envelope().is_enum {
        return Ok((None, source));
    }
    let (name, values) = match source.members().map(|mut members| (members.next(), members.next(), members.next())) {
        Some((Some(name), values, None)) => (name, values),
        _ => (source, None),
    };
    let text = name.text()?.ok_or_else(|| name.mismatch("a variant's name, or an object with that as its one key"))?;
    let variant = program.variant_named(ty, &text)?;
    if values.is_none() && !program.parts(variant).is_empty() {
        return Err(Error::value(format_args!("the variant has fields: write {{\"{text}\": [..]}}")));
    }
    Ok((Some(variant), values.unwrap_or(Source::Value(&NO_FIELDS))))
}
