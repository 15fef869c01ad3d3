//! Gives each layout one record, so that equal layouts have equal fingerprints.

use super::{Definition, Type, order};
use crate::Schema;

struct Settling {
    is_compact: bool,
    /// The definitions as they were numbered, each until it is met.
    unmet: Vec<Option<Definition>>,
    new_indices: Vec<usize>,
    met: Vec<Definition>,
}

/// Drops what has no effect on any key, and numbers the definitions in the order that they are met.
pub(crate) fn settle(mut schema: Schema) -> Schema {
    let mut settling = Settling {
        is_compact: schema.is_compact(),
        new_indices: vec![0; schema.definitions.len()],
        unmet: schema.definitions.into_iter().map(Some).collect(),
        met: Vec::new(),
    };
    settling.ty(&mut schema.root, true);
    let mut index = 0;
    while let Some(definition) = settling.met.get_mut(index) {
        let mut ty = std::mem::replace(&mut definition.ty, Type::TEXT);
        settling.ty(&mut ty, index == 0 && matches!(schema.root, Type::Recursive(_)));
        settling.met[index].ty = ty;
        index += 1;
    }
    Schema { definitions: settling.met, ..schema }
}

impl Settling {
    fn ty(&mut self, ty: &mut Type, is_key: bool) {
        if let Type::Recursive(link) = ty {
            if let Some(definition) = self.unmet[link.index].take() {
                self.new_indices[link.index] = self.met.len();
                self.met.push(definition);
            }
            link.index = self.new_indices[link.index];
            link.name.clone_from(&self.met[link.index].name);
        }
        for field in ty.parts_mut() {
            field.options.fixed &= self.is_compact;
            field.options.raw &= self.is_compact && is_key;
            if self.is_compact && !field.options.nullable {
                field.options.order = order(field.options.order.is_descending(), false);
            }
            self.ty(&mut field.ty, false);
        }
    }
}
