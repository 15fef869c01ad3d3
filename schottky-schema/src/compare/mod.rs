//! Finds every difference between two schemas, and whether stored keys survive it.

mod pairing;
mod rules;

use crate::{
    Change, ChangeKind, Schema,
    collation::Collation,
    columns::quoted_literal,
    error::join_path,
    model::{Field, FormerNames, ListKind, Type, Variant},
};
use pairing::{Candidate, pair};
use rules::Rules;
use schottky::__private::MAX_RECURSION;
use std::collections::{HashSet, VecDeque};

pub(crate) fn changes(old: &Schema, new: &Schema) -> Vec<Change> {
    let size: usize = old.types().chain(new.types()).map(count_parts).sum();
    let mut comparison = Comparison {
        schemas: [old, new],
        rules: Rules::between(old, new),
        changes: Vec::new(),
        met: HashSet::new(),
        waiting: VecDeque::new(),
        inside_recursion: false,
        new_depth: 0,
        work: 0,
    };
    let mut root = PathComparison { path: String::new(), all: &mut comparison };
    root.note(ChangeKind::KeyFormat, [old, new].map(|schema| format!("key format {}", schema.key_format)));
    root.types(&old.root, &new.root, false);

    // Each type may meet each of the other schema's, which only schemas that are built for it come near.
    let allowance = size.saturating_mul(64);
    while let Some(Meeting { path, types: [old, new], inside_recursion, new_depth }) = comparison.waiting.pop_front() {
        (comparison.inside_recursion, comparison.new_depth) = (inside_recursion, new_depth);
        let mut place = PathComparison { path, all: &mut comparison };
        if place.all.work > allowance {
            place.note(ChangeKind::Type, ["a recursive type", "one too unlike it to compare"]);
            break;
        }
        place.types(old, new, false);
    }
    comparison.changes
}

fn count_parts(ty: &Type) -> usize {
    let mut size = 0;
    ty.any(&mut |ty| {
        size += 1 + ty.variants().len();
        false
    });
    size
}

struct Comparison<'s> {
    schemas: [&'s Schema; 2],
    rules: Rules,
    changes: Vec<Change>,
    /// A recursive type is compared once with each type that it meets, and after the type that it was met in.
    met: HashSet<[*const Type; 2]>,
    waiting: VecDeque<Meeting<'s>>,
    /// Whether the old type lies in a recursive one.
    inside_recursion: bool,
    /// How many recursive types the new type lies in.
    new_depth: u32,
    /// How many types, fields and variants have been looked at.
    work: usize,
}

struct Meeting<'s> {
    path: String,
    types: [&'s Type; 2],
    inside_recursion: bool,
    new_depth: u32,
}

/// The comparison of what both schemas have at one path.
struct PathComparison<'a, 's> {
    path: String,
    all: &'a mut Comparison<'s>,
}

fn prefix_words(literal: &[u8]) -> String {
    if literal.is_empty() { "without a prefix".into() } else { format!("PREFIX {}", quoted_literal(literal)) }
}

fn list_words(kind: ListKind) -> String {
    match kind {
        ListKind::Plain => "of any length".into(),
        ListKind::Sized(len) => format!("of length {len}"),
        ListKind::Set => "a set".into(),
        ListKind::Map => "a map".into(),
    }
}

impl<'s> PathComparison<'_, 's> {
    fn enter(&mut self, step: &str) -> PathComparison<'_, 's> {
        PathComparison { path: join_path(&self.path, step), all: self.all }
    }

    /// Notes a change, if the two descriptions differ.
    fn note(&mut self, kind: ChangeKind, descriptions: [impl Into<String>; 2]) {
        let [was, now] = descriptions.map(Into::into);
        if was != now {
            self.all.changes.push(Change { path: self.path.clone(), kind, was, now });
        }
    }

    fn note_flag(&mut self, kind: ChangeKind, flags: [bool; 2], [no, yes]: [&str; 2]) {
        self.note(kind, flags.map(|flag| if flag { yes } else { no }));
    }

    fn types(&mut self, old: &'s Type, new: &'s Type, is_fixed: bool) {
        self.all.work += [old, new].map(|ty| 1 + ty.variants().len() + ty.parts().count()).iter().sum::<usize>();
        match (old, new) {
            (Type::Recursive(_), _) | (_, Type::Recursive(_)) => self.meet(old, new),
            (Type::Record { .. }, Type::Record { .. }) | (Type::Enum { .. }, Type::Enum { .. }) => {
                self.prefixes(old.literal(), new.literal());
                self.fields(old.fields(), new.fields());
                self.variants(old.variants(), new.variants());
            }
            (Type::List(old, old_kind), Type::List(new, kind)) => {
                self.note(self.all.rules.lists(*old_kind, *kind), [*old_kind, *kind].map(list_words));
                self.enter("[]").field(old, new, old_kind.len().or(kind.len()).is_none());
            }
            (Type::Array(old), Type::Array(new))
            | (Type::Range(old), Type::Range(new))
            | (Type::Multirange(old), Type::Multirange(new)) => self.enter("[]").field(old, new, true),
            (Type::Collated(old), Type::Collated(new)) => self.collations(old, new),
            _ if old == new => {}
            _ => self.note(self.all.rules.leaves(old, new, is_fixed), [old, new].map(Type::to_string)),
        }
    }

    /// Leaves two types for later, where one or both are recursive.
    fn meet(&mut self, old: &'s Type, new: &'s Type) {
        let types = [self.all.schemas[0].resolve(old), self.all.schemas[1].resolve(new)];
        if !self.all.met.insert(types.map(std::ptr::from_ref)) {
            return;
        }
        let [was, is] = [old, new].map(|ty| matches!(ty, Type::Recursive(_)));
        let inside_recursion = was || self.all.inside_recursion;
        let new_depth = self.all.new_depth + u32::from(is);
        if std::mem::discriminant(types[0]) == std::mem::discriminant(types[1]) {
            // Each recursive value counts toward a limit, which a stored key may have reached already.
            match is && (inside_recursion || old.holds_recursion() || new_depth > MAX_RECURSION) {
                true => self.note_flag(
                    ChangeKind::Narrowed,
                    [was, is],
                    ["not recursive", "recursive, and so a level deeper"],
                ),
                false => self.note_flag(ChangeKind::Widened, [was, is], ["not recursive", "recursive"]),
            }
        }
        self.all.waiting.push_back(Meeting { path: self.path.clone(), types, inside_recursion, new_depth });
    }

    fn prefixes(&mut self, old: &[u8], new: &[u8]) {
        self.note(ChangeKind::Prefix, [old, new].map(prefix_words));
    }

    fn collations(&mut self, old: &Collation, new: &Collation) {
        self.note(ChangeKind::Collation, [old, new].map(Collation::to_string));
        if old.collator == new.collator {
            self.note(ChangeKind::CollationData, [old, new].map(|side| format!("collation data `{}`", side.data())));
        }
    }

    fn names(&mut self, old: &str, new: &str, FormerNames(former_names): &FormerNames) {
        let kind = if former_names.iter().any(|name| name == old) { ChangeKind::Renamed } else { ChangeKind::Replaced };
        self.note(kind, [old, new].map(|name| format!("named `{name}`")));
    }

    fn fields(&mut self, old: &'s [Field], new: &'s [Field]) {
        let candidate = |(field, place): (&'s Field, _)| Candidate {
            name: &field.name,
            former_names: &field.former_names.0,
            place,
        };
        let [old_candidates, new_candidates] =
            [old, new].map(|side| side.iter().zip(0..).map(candidate).collect::<Vec<_>>());
        for indices in pair(&old_candidates, &new_candidates) {
            let places =
                indices.map(|index| index.map_or("absent".into(), |index| format!("at position {}", index + 1)));
            match indices {
                [Some(was), Some(now)] => {
                    let mut place = self.enter(&new[now].name);
                    place.note(ChangeKind::FieldMoved, places);
                    place.field(&old[was], &new[now], false);
                }
                [None, Some(now)] => self.enter(&new[now].name).note(ChangeKind::FieldAdded, places),
                [Some(was), None] => self.enter(&old[was].name).note(ChangeKind::FieldRemoved, places),
                [None, None] => {}
            }
        }
    }

    fn field(&mut self, old: &'s Field, new: &'s Field, always_tagged: bool) {
        self.options([old, new]);
        let before = self.all.changes.len();
        self.types(&old.ty, &new.ty, old.options.fixed || new.options.fixed);
        if old.modifier != new.modifier && !self.all.changes[before..].iter().any(Change::needs_rebuild) {
            let kind = match old.modifier.is_within(new.modifier) {
                true if old.modifier.limit == new.modifier.limit => ChangeKind::TimeZone,
                true => ChangeKind::Widened,
                false => ChangeKind::Narrowed,
            };
            self.note(kind, [old, new].map(|side| side.modified().to_string()));
        }
        let kind = self.all.rules.nullability(new.options.nullable, always_tagged);
        self.note_flag(kind, [old.options.nullable, new.options.nullable], ["NOT NULL", "nullable"]);
    }

    fn options(&mut self, sides: [&Field; 2]) {
        self.names(&sides[0].name, &sides[1].name, &sides[1].former_names);
        self.prefixes(&sides[0].literal, &sides[1].literal);
        self.note_flag(ChangeKind::Direction, sides.map(|side| side.options.order.is_descending()), ["ASC", "DESC"]);
        // A compact field that cannot be NULL has no placement.
        if sides.iter().zip(self.all.schemas).all(|(side, schema)| side.options.nullable || !schema.is_compact()) {
            let placements = sides.map(|side| side.options.order.nulls_come_first());
            self.note_flag(ChangeKind::NullPlacement, placements, ["NULLS LAST", "NULLS FIRST"]);
        }
        self.note_flag(ChangeKind::Fixed, sides.map(|side| side.options.fixed), ["not FIXED", "FIXED"]);
        self.note_flag(ChangeKind::Raw, sides.map(|side| side.options.raw), ["not RAW", "RAW"]);
    }

    fn variants(&mut self, old: &'s [Variant], new: &'s [Variant]) {
        let candidate = |Variant { name, former_names, rank, .. }: &'s Variant| Candidate {
            name,
            former_names: &former_names.0,
            place: *rank as usize,
        };
        let [old_candidates, new_candidates] = [old, new].map(|side| side.iter().map(candidate).collect::<Vec<_>>());
        for [was, now] in pair(&old_candidates, &new_candidates) {
            let sides = [was.map(|index| &old[index]), now.map(|index| &new[index])];
            let ranks = sides.map(|side| side.map_or("absent".into(), |variant| format!("rank {}", variant.rank)));
            match sides {
                [Some(old), Some(new)] => {
                    let mut place = self.enter(&new.name);
                    place.note(ChangeKind::Rank, ranks);
                    place.names(&old.name, &new.name, &new.former_names);
                    place.fields(&old.fields, &new.fields);
                }
                [None, Some(new)] => self.enter(&new.name).note(ChangeKind::VariantAdded, ranks),
                [Some(old), None] => self.enter(&old.name).note(ChangeKind::VariantRemoved, ranks),
                [None, None] => {}
            }
        }
    }
}
