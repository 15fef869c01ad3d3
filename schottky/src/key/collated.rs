//! Collated fields by hand.
#![cfg(feature = "collation")]

use super::{Builder, Decoder};
use crate::{
    Collator, Error, Field, Order,
    collation::field::{read_collated, write_collated},
    field::{layout::Layout, operand, read::Scratch, sink::Sink, style::Style},
};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Deterministic,
    Nondeterministic,
    Bound,
}

/// Text with a collator that is known only at run time.
struct CollatedText<'t>(&'t str, Collator, Form);

impl Field for CollatedText<'_> {
    // To all that cannot know the collation, the field is escaped bytes.
    const LAYOUT: Layout = <[u8]>::LAYOUT;
    operand!(by reference);

    #[inline]
    fn write_field<S: Sink>(&self, sink: &mut S, style: Style) {
        let Self(text, collator, form) = *self;
        let style = if form == Form::Bound { style.for_bound() } else { style };
        write_collated(collator, form == Form::Deterministic, text, sink, style);
    }
}

impl Builder<'_> {
    /// Adds text as `#[key(collate = "..")]` does: texts that the collation calls equal lie together, and each keeps
    /// a key of its own. For a NULL, use [`push_null`](Self::push_null).
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// let swedish: Collator = "uca1400_swedish_ai_ci".parse()?;
    /// let (mut buf, mut other, mut scratch) = ([0; 64], [0; 64], [0; 64]);
    /// let mut builder = Builder::new(&mut buf);
    /// builder.push_collated("Åsa", swedish, AscNullsLast);
    /// let key = builder.finish()?;
    /// assert_eq!(Decoder::new(key).read_collated_in(swedish, AscNullsLast, &mut scratch)?, "Åsa");
    ///
    /// let mut prefix = Builder::new(&mut other);
    /// prefix.push_equivalent("åsa", swedish, AscNullsLast);
    /// assert!(key.starts_with(prefix.finish()?));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn push_collated(&mut self, text: &str, collator: Collator, order: Order) -> &mut Self {
        self.push(&CollatedText(text, collator, Form::Deterministic), order)
    }

    /// Adds text as `#[key(collate = "..", nondeterministic)]` does: texts that the collation calls equal share a key,
    /// and the text cannot be read back.
    pub fn push_nondeterministic(&mut self, text: &str, collator: Collator, order: Order) -> &mut Self {
        self.push(&CollatedText(text, collator, Form::Nondeterministic), order)
    }

    /// Ends a scan prefix with the bytes that start every collated field, of either kind, that the collation calls
    /// equal to `text`. They are not a whole field, so push nothing after them.
    pub fn push_equivalent(&mut self, text: &str, collator: Collator, order: Order) -> &mut Self {
        self.push(&CollatedText(text, collator, Form::Bound), order)
    }
}

impl<'a> Decoder<'a> {
    /// Reads what [`Builder::push_collated`] wrote. If it may be NULL, call [`skip_null`](Self::skip_null) first.
    ///
    /// # Errors
    /// If the next bytes are not deterministic text in this collation and order.
    #[cfg(feature = "alloc")]
    pub fn read_collated(&mut self, collator: Collator, order: Order) -> Result<alloc::string::String, Error> {
        self.advance(1, |reader| read_collated(collator, reader, &mut crate::field::read::Owned, Style::new(order, 0)))
    }

    /// The same, borrowed from the key or from `scratch`. Scratch as long as the field is always enough.
    ///
    /// # Errors
    /// If the next bytes are not deterministic text in this collation and order, or if `scratch` is too short.
    pub fn read_collated_in<'s>(
        &mut self,
        collator: Collator,
        order: Order,
        scratch: &'s mut [u8],
    ) -> Result<&'s str, Error>
    where
        'a: 's,
    {
        let mut scratch = Scratch::new(scratch);
        // The text is the field's only string, so nothing after it needs scratch.
        self.advance(1, |reader| read_collated(collator, reader, &mut scratch, Style::new(order, 0)))
            .map_err(|error| scratch.explain(error, usize::MAX))
    }

    /// Steps over a collated field of either kind, or a NULL, without checking its value.
    ///
    /// # Errors
    /// As [`skip`](Self::skip).
    pub fn skip_collated(&mut self, order: Order) -> Result<(), Error> {
        self.skip::<Option<&[u8]>>(order)
    }
}
