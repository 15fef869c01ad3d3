//! Random schemas and rows, with an order of their own that owes nothing to the bytes.
//!
//! Both are drawn from a string of choices, so changing one choice makes a small edit to a schema.

use schottky_schema::Value;
use std::cmp::Reverse;

/// A type, and some of its values as `decode` writes them, from least to greatest.
type Sampled = (&'static str, &'static [&'static str]);

/// Neighbours are alike, so that an edit often widens or narrows.
const LEAVES: &[Sampled] = &[
    ("u8(nonzero)", &["1", "255"]),
    ("u8", &["0", "1", "255"]),
    ("i8", &["-128", "0", "1"]),
    ("i16", &["-300", "0", "112"]),
    ("i64", &["-70000", "-300", "0", "112"]),
    ("i128", &[r#""-170141183460469231731687303715884105728""#, "-70000", "-300", "0", "112", r#""9007199254740993""#]),
    ("f64", &[r#""-Infinity""#, "0", "0.1", r#""NaN""#]),
    ("decimal(rust_decimal)", &[r#""-1.5""#, r#""10""#]),
    ("decimal", &[r#""-1.5""#, r#""0""#, r#""10""#, r#""NaN""#]),
    ("ip_address(ipv4)", &[r#""0.0.0.0""#, r#""10.0.0.1""#]),
    ("ip_address", &[r#""0.0.0.0""#, r#""10.0.0.1""#, r#""::1""#]),
    ("inet", &[r#""0.0.0.0""#, r#""10.0.0.1/8""#, r#""10.0.0.1""#, r#""::1""#]),
    ("bytes(1)", &[r#""\\x00""#, r#""\\xff""#]),
    ("bytes", &[r#""\\x""#, r#""\\x00""#, r#""\\xff""#]),
    ("text", &[r#""""#, r#""\u0000""#, r#""B""#, r#""NULL""#, r#""a \"(,\\""#]),
    ("text collate uca1400_as_cs", &[r#""a""#, r#""A""#, r#""B""#]),
    ("int4range", &[r#""empty""#, r#""(,3)""#, r#""[1,3)""#]),
    ("text[]", &[r#""{}""#, r#""{\"\",NULL}""#, r#""[0:0]={a}""#]),
];

pub struct Choices<'a>(pub std::slice::Iter<'a, u8>);

pub enum Type {
    Leaf(Sampled),
    List {
        element: Box<Type>,
        nullable: bool,
        descending: bool,
        len: Option<usize>,
    },
    /// With no values, a set.
    Map {
        key: Sampled,
        descending: bool,
        value: Option<Box<Type>>,
    },
    Record(Vec<Field>),
    Enum(Vec<Variant>),
}

pub struct Field {
    name: String,
    ty: Type,
    prefix: &'static str,
    descending: bool,
    nulls_first: bool,
    nullable: bool,
    /// `fixed` or `raw`.
    option: &'static str,
}

pub struct Variant {
    name: String,
    rank: usize,
    fields: Vec<Field>,
}

impl Choices<'_> {
    fn below(&mut self, count: usize) -> usize {
        usize::from(*self.0.next().unwrap_or(&0)) % count
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// `count` different names, which the next choice would move along by one.
    fn names(&mut self, count: usize) -> Vec<String> {
        let first = self.below(4);
        (first..first + count).map(|index| format!("n{}", index % 4)).collect()
    }

    fn fields(&mut self, count: usize, depth: u32) -> Vec<Field> {
        let names = self.names(count).into_iter();
        let field = |name| Field {
            name,
            option: ["", "", "fixed"][self.below(3)],
            prefix: ["", "", "", r"prefix '\x00ff'"][self.below(4)],
            descending: self.flag(),
            nulls_first: self.flag(),
            nullable: self.flag(),
            ty: self.ty(depth),
        };
        let mut fields: Vec<_> = names.map(field).collect();
        for field in &mut fields {
            if !matches!(field.ty, Type::Leaf(("i16" | "i64" | "i128", _))) {
                field.option = "";
            }
        }
        fields
    }

    /// A key, and what its column list starts with.
    pub fn key(&mut self, depth: u32) -> (Type, &'static str) {
        let (is_compact, is_raw, mut key) = (self.flag(), self.below(4) == 0, self.record_or_enum(depth));
        if let (Type::Record(fields), true) = (&mut key, is_compact && is_raw) {
            let (ty, last) = (Type::Leaf(LEAVES[13 + self.below(2)]), fields.pop().unwrap());
            fields.push(Field { ty, descending: false, nullable: false, option: "raw", ..last });
        }
        (key, crate::FORMATS[usize::from(is_compact)])
    }

    fn record_or_enum(&mut self, depth: u32) -> Type {
        let (is_enum, count) = (self.below(3) == 0, 1 + self.below(3));
        if !is_enum {
            return Type::Record(self.fields(count, depth));
        }
        let names = self.names(count);
        let variant = |(index, name)| {
            let (rank, count) = (2 * index + self.below(2), self.below(3));
            Variant { name, rank, fields: self.fields(count, depth) }
        };
        Type::Enum(names.into_iter().enumerate().map(variant).collect())
    }

    fn ty(&mut self, depth: u32) -> Type {
        match if depth == 0 { 3 } else { self.below(7) } {
            0 => self.record_or_enum(depth - 1),
            1 => Type::List {
                nullable: self.flag(),
                descending: self.below(3) == 0,
                len: [None, Some(1), Some(2)][self.below(3)],
                element: Box::new(self.ty(depth - 1)),
            },
            2 => Type::Map {
                key: LEAVES[self.below(13)],
                descending: self.flag(),
                value: self.flag().then(|| Box::new(self.ty(depth - 1))),
            },
            _ => Type::Leaf(LEAVES[self.below(LEAVES.len())]),
        }
    }

    fn record(&mut self, fields: &[Field]) -> Value<'static> {
        Value::Object(
            fields.iter().map(|field| (field.name.clone().into(), self.value(&field.ty, field.nullable))).collect(),
        )
    }

    pub fn value(&mut self, ty: &Type, nullable: bool) -> Value<'static> {
        match ty {
            _ if nullable && self.below(4) == 0 => Value::Null,
            Type::Leaf((_, samples)) => Value::from_json(samples[self.below(samples.len())]).unwrap(),
            Type::List { element, nullable, len, .. } => {
                Value::List((0..len.unwrap_or(self.below(3))).map(|_| self.value(element, *nullable)).collect())
            }
            Type::Map { key: (_, samples), descending, value } => {
                let mut items = Vec::new();
                for key in samples.iter().map(|sample| Value::from_json(sample).unwrap()) {
                    match value {
                        _ if self.flag() => {}
                        Some(value) => items.push(Value::List(vec![key, self.value(value, true)])),
                        None => items.push(key),
                    }
                }
                Value::List(if *descending { items.into_iter().rev().collect() } else { items })
            }
            Type::Record(fields) => self.record(fields),
            Type::Enum(variants) => match &variants[self.below(variants.len())] {
                Variant { name, fields, .. } if fields.is_empty() => Value::Text(name.clone().into()),
                Variant { name, fields, .. } => Value::Object(vec![(name.clone().into(), self.record(fields))]),
            },
        }
    }
}

fn word(wanted: bool, word: &str) -> &str {
    if wanted { word } else { "" }
}

fn columns(fields: &[Field]) -> String {
    let column = |field: &Field| {
        let (direction, presence) = (word(field.descending, "desc"), word(!field.nullable, "not null"));
        let nulls = if field.nulls_first { "first" } else { "last" };
        let Field { name, prefix, option, .. } = field;
        format!("{name} {} {prefix} {direction} nulls {nulls} {presence} {option}", field.ty.spelling())
    };
    fields.iter().map(column).collect::<Vec<_>>().join(", ")
}

/// A value without its names. With leaves that are positions, the derived order is the declared one.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bare<L> {
    NullFirst,
    Leaf(L),
    Sequence(usize, Vec<Bare<L>>),
    Descending(Reverse<Box<Bare<L>>>),
    NullLast,
}

impl Type {
    fn spelling(&self) -> String {
        match self {
            Self::Leaf((name, _)) => (*name).into(),
            Self::List { element, nullable, descending, len } => {
                let len = len.map(|len| format!(", {len}")).unwrap_or_default();
                format!(
                    "list({} {} {}{len})",
                    element.spelling(),
                    word(*descending, "desc"),
                    word(!nullable, "not null")
                )
            }
            Self::Map { key: (key, _), descending, value } => match value {
                Some(value) => format!("map({key} {}, {})", word(*descending, "desc"), value.spelling()),
                None => format!("set({key} {})", word(*descending, "desc")),
            },
            Self::Record(fields) => format!("record({})", columns(fields)),
            Self::Enum(variants) => {
                let variant =
                    |Variant { name, rank, fields }: &Variant| format!("{name} = {rank} ({})", columns(fields));
                format!("enum({})", variants.iter().map(variant).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn column_list(&self) -> String {
        if let Self::Record(fields) = self { columns(fields) } else { self.spelling() }
    }

    /// `leaf` is given a value and the samples of its type.
    pub fn bare<L>(&self, value: &Value, leaf: fn(String, &[&str]) -> L) -> Bare<L> {
        let directed = |ty: &Self, value: &Value, descending: bool| match ty.bare(value, leaf) {
            bare if descending && *value != Value::Null => Bare::Descending(Reverse(Box::new(bare))),
            bare => bare,
        };
        let field = |(field, (_, value)): (&Field, &(_, Value))| match value {
            Value::Null if field.nulls_first => Bare::NullFirst,
            _ => directed(&field.ty, value, field.descending),
        };
        let variant = |variants: &[Variant], name: &str, members: &[_]| {
            let variant = variants.iter().find(|variant| variant.name == name).unwrap();
            Bare::Sequence(variant.rank, variant.fields.iter().zip(members).map(field).collect())
        };
        match (self, value) {
            (_, Value::Null) => Bare::NullLast,
            (Self::Leaf((_, samples)), _) => Bare::Leaf(leaf(value.to_string(), samples)),
            (Self::List { element, descending, .. }, Value::List(items)) => {
                Bare::Sequence(0, items.iter().map(|item| directed(element, item, *descending)).collect())
            }
            (Self::Map { key, descending, value }, Value::List(items)) => {
                let key = |item: &Value| directed(&Self::Leaf(*key), item, *descending);
                let entry = |item: &Value| match (value, item) {
                    (Some(value), Value::List(pair)) => {
                        Bare::Sequence(0, vec![key(&pair[0]), value.bare(&pair[1], leaf)])
                    }
                    _ => key(item),
                };
                Bare::Sequence(0, items.iter().map(entry).collect())
            }
            (Self::Record(fields), Value::Object(members)) => {
                Bare::Sequence(0, fields.iter().zip(members).map(field).collect())
            }
            (Self::Enum(variants), Value::Text(name)) => variant(variants, name, &[]),
            (Self::Enum(variants), Value::Object(named)) => match &named[..] {
                [(name, Value::Object(members))] => variant(variants, name, members),
                _ => panic!("{value} is not a variant"),
            },
            _ => panic!("{value} is not a {}", self.spelling()),
        }
    }
}
