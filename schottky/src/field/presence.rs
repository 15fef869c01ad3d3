//! Whether a field can be NULL, as a type, so that the compiler can insist on a null placement.

/// One of the types below.
pub trait Presence {
    /// Whether the field can be NULL.
    const NULLABLE: bool;
    /// What a typed prefix takes, where `O` is what it takes for a value.
    type Argument<O: Copy>: Copy;
    /// The presence of a transparent newtype around such a field.
    type Wrapped: Presence;

    /// The operand, unless the argument is NULL.
    fn operand<O: Copy>(argument: Self::Argument<O>) -> Option<O>;
}

/// A field that a typed prefix takes as it is, whether or not it holds a NULL inside.
pub enum Whole<const NULLABLE: bool> {}

/// A field that is never NULL.
pub type Required = Whole<false>;

/// An `Option`.
pub enum Optional {}

impl<const NULLABLE: bool> Presence for Whole<NULLABLE> {
    const NULLABLE: bool = NULLABLE;
    type Argument<O: Copy> = O;
    type Wrapped = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand<O: Copy>(argument: O) -> Option<O> {
        Some(argument)
    }
}

impl Presence for Optional {
    const NULLABLE: bool = true;
    type Argument<O: Copy> = Option<O>;
    type Wrapped = Whole<true>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn operand<O: Copy>(argument: Option<O>) -> Option<O> {
        argument
    }
}

/// Holds where a field may go without `nulls_first` or `nulls_last`.
#[diagnostic::on_unimplemented(
    message = "a nullable field must say where its NULLs sort",
    label = "this field can be NULL",
    note = "add `#[key(nulls_first)]` or `#[key(nulls_last)]` to the field"
)]
pub trait NeedsNoPlacement {}

/// Holds where a field may be put in an `Option`.
#[diagnostic::on_unimplemented(
    message = "a key has one kind of NULL, so a nullable type cannot be made nullable again",
    label = "nullable twice over",
    note = "use a single `Option`, or an enum that derives `OrderedKey` with a variant for each case"
)]
pub trait NotNull: NeedsNoPlacement {}

#[diagnostic::do_not_recommend]
impl NeedsNoPlacement for Required {}
#[diagnostic::do_not_recommend]
impl NotNull for Required {}

/// Compiles only for a field that may go without a null placement.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn needs_no_placement<P: NeedsNoPlacement + ?Sized>() {}
