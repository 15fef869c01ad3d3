//! Collated fields by hand.
#![cfg(feature = "collation")]

use super::{Builder, Decoder, decoder::advance, skip::skip_collated};
use crate::{
    Collator, Error, KeyFormat, Order,
    collation::field::{read_collated, write_collated},
    format::{Content, Sink, Style, scratch::Scratch},
};

/// Text with a collator that is known only at run time.
struct CollatedText<'t> {
    text: &'t str,
    collator: Collator,
    deterministic: bool,
    style: Style,
}

impl Content for CollatedText<'_> {
    #[inline]
    fn write_to<S: Sink>(&self, sink: &mut S) {
        write_collated(self.collator, self.deterministic, self.text, sink, self.style);
    }
}

impl Builder<'_> {
    /// Adds text as `#[key(collate = "..")]` does: texts that the collation calls equal lie together, and each keeps
    /// a key of its own. For a NULL, use [`push_null`](Self::push_null), and for the other values of that field,
    /// [`nullable`](Self::nullable).
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// let swedish: Collator = "uca1400_swedish_nfc_ai_ci".parse()?;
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
        let style = self.next_style(order, false, false);
        self.append(&CollatedText { text, collator, deterministic: true, style }, 1)
    }

    /// Adds text as `#[key(collate = "..", nondeterministic)]` does: texts that the collation calls equal share a key,
    /// and the text cannot be read back.
    ///
    /// ```
    /// use schottky::{Builder, Collator, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let (mut a, mut b) = ([0; 64], [0; 64]);
    /// let (mut a, mut b) = (Builder::compact(&mut a), Builder::compact(&mut b));
    /// a.push_nondeterministic("Zoë", BLIND, AscNullsLast);
    /// b.push_nondeterministic("zoe", BLIND, AscNullsLast);
    /// assert_eq!(a.finish()?, b.finish()?);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn push_nondeterministic(&mut self, text: &str, collator: Collator, order: Order) -> &mut Self {
        let style = self.next_style(order, false, false);
        self.append(&CollatedText { text, collator, deterministic: false, style }, 1)
    }

    /// Ends a scan prefix with the bytes that start every collated field, of either kind, that the collation calls
    /// equal to `text`. They are not a whole field, so a push after them is an error.
    ///
    /// ```
    /// use schottky::{Builder, Collator, KeyRange, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let (mut key, mut prefix) = ([0; 64], [0; 64]);
    /// let (mut key, mut prefix) = (Builder::compact(&mut key), Builder::compact(&mut prefix));
    /// key.push_collated("Zoë", BLIND, AscNullsLast);
    /// prefix.push_equivalent("zoe", BLIND, AscNullsLast);
    /// assert!(KeyRange::with_prefix(prefix.finish()?).contains(key.finish()?));
    /// # Ok::<(), schottky::Error>(())
    /// ```
    pub fn push_equivalent(&mut self, text: &str, collator: Collator, order: Order) -> &mut Self {
        let style = self.next_style(order, false, false).for_bound();
        self.append(&CollatedText { text, collator, deterministic: false, style }, 1).is_ended = true;
        self
    }
}

impl<'a> Decoder<'a> {
    /// Reads what [`Builder::push_collated`] wrote. If it may be NULL, call [`skip_null`](Self::skip_null) first.
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push_collated("Zoë", BLIND, AscNullsLast);
    /// let mut decoder = Decoder::compact(builder.finish()?);
    /// assert_eq!(decoder.read_collated(BLIND, AscNullsLast)?, "Zoë");
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the next bytes are not deterministic text in this collation and order.
    #[cfg(feature = "alloc")]
    pub fn read_collated(&mut self, collator: Collator, order: Order) -> Result<alloc::string::String, Error> {
        let style = self.style(order, false, false);
        advance!(self, 1, |reader| read_collated(collator, reader, &mut crate::field::read::Owned, style))
    }

    /// Reads what [`Builder::push_collated`] wrote, borrowed from the key or from `scratch`. Scratch as long as the field is
    /// always enough.
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push_collated("Zoë", BLIND, AscNullsLast);
    /// let mut decoder = Decoder::compact(builder.finish()?);
    /// assert_eq!(decoder.read_collated_in(BLIND, AscNullsLast, &mut [0; 64])?, "Zoë");
    /// # Ok::<(), schottky::Error>(())
    /// ```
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
        let (mut scratch, style) = (Scratch::new(scratch), self.style(order, false, false));
        // The text is the field's only string, so nothing after it needs scratch.
        advance!(self, 1, |reader| read_collated(collator, reader, &mut scratch, style))
            .map_err(|error| scratch.explain(error, usize::MAX))
    }

    /// Steps over a collated field of either kind, or a NULL, without checking its value.
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::new(&mut buf);
    /// builder.push_collated("Zoë", BLIND, AscNullsLast).push(&7_u8, AscNullsLast);
    /// let mut decoder = Decoder::new(builder.finish()?);
    /// decoder.skip_collated(AscNullsLast)?;
    /// assert_eq!(decoder.read::<u8>(AscNullsLast)?, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`skip`](Self::skip). Always on a compact key, where only the collator can tell the field's end: use
    /// `read_collated` or [`skip_nondeterministic`](Self::skip_nondeterministic).
    pub fn skip_collated(&mut self, order: Order) -> Result<(), Error> {
        self.require(KeyFormat::Classic)?;
        self.skip::<Option<&[u8]>>(order)
    }

    /// Steps over what [`Builder::push_nondeterministic`] wrote. If it may be NULL, call
    /// [`skip_null`](Self::skip_null) first.
    ///
    /// ```
    /// use schottky::{Builder, Collator, Decoder, Order::AscNullsLast};
    ///
    /// const BLIND: Collator = Collator::from_static("uca1400_nfc_ai_ci");
    /// let mut buf = [0; 64];
    /// let mut builder = Builder::compact(&mut buf);
    /// builder.push_nondeterministic("Zoë", BLIND, AscNullsLast).push(&7_u8, AscNullsLast);
    /// let mut decoder = Decoder::compact(builder.finish()?);
    /// decoder.skip_nondeterministic(BLIND, AscNullsLast)?;
    /// assert_eq!(decoder.read::<u8>(AscNullsLast)?, 7);
    /// # Ok::<(), schottky::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`skip`](Self::skip).
    pub fn skip_nondeterministic(&mut self, collator: Collator, order: Order) -> Result<(), Error> {
        let style = self.style(order, false, false);
        advance!(self, 1, |reader| skip_collated(collator.__image_shape(), false, reader, style))
    }
}
