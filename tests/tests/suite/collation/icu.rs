//! ICU tags: what is applied, what is refused, and what the order rests on.

use super::{collator, key};
use schottky::{Builder, Collator, ErrorKind, Key, KeyFormat, Order, OrderedKey, try_to_vec};

#[test]
fn every_keyword_takes_effect() {
    for (without, with, a, b) in [
        ("de", "de-u-co-phonebk", "äf", "af"),
        ("es", "es-u-co-trad", "ch", "cz"),
        ("zh", "zh-u-co-stroke", "一", "阿"),
        ("zh", "zh-TW", "一", "阿"),
        ("fr", "fr-CA", "coté", "côte"),
        ("en-US", "en-US-posix", "a", "B"),
        ("und", "und-u-ka-shifted", "a b", "ab"),
        ("th", "th-u-ka-noignore", "a b", "ab"),
        ("und-u-ks-level1", "und-u-ks-level1-kc", "a", "A"),
        ("und", "und-u-kf-upper", "a", "A"),
        ("da", "da-u-kf-false", "a", "A"),
        ("und", "und-u-kn-true", "2", "10"),
        ("und", "und-u-ks-level2", "a", "A"),
        ("und-u-ks-level2", "und-u-ks-level1", "a", "á"),
        ("und-u-ka-shifted", "und-u-ka-shifted-ks-level4", "a b", "ab"),
        ("und", "und-u-ks-identic", "a", "a\u{1}"),
        ("und-u-ka-shifted", "und-u-ka-shifted-kv-space", "a-b", "ab"),
        ("und-u-ka-shifted", "und-u-ka-shifted-kv-symbol", "a+b", "ab"),
        ("und-u-ka-shifted-kv-symbol", "und-u-ka-shifted-kv-currency", "a$b", "ab"),
    ] {
        let [without, with] = [without, with].map(|tag| collator(&format!("icu:{tag}")));
        assert_ne!(key(without, a).cmp(&key(without, b)), key(with, a).cmp(&key(with, b)), "{with}");
    }
}

#[test]
fn what_cannot_be_applied_is_refused() {
    for (tags, cause) in [
        (&["", "sv_SE", "sv-", "-sv", "sv--SE", "sv-u", "sv-x-icu", "sv-SE-SE", "sv-é"][..], "has the form"),
        (&["xx", "se", "swedish", "x"], "for this language ("),
        (&["sv-Cyrl"], "in this script"),
        (&["fr-XY", "und-kf"], "no such region"),
        (&["fa-AF", "uz-AF"], "in this region"),
        (&["de-posix", "de-phonebk"], "only variant"),
        (
            &["fr-u-kb", "und-u-kk-true", "und-u-kr-grek-latn", "en-US-u-va-posix", "und-u-kn-true-false"],
            "only the keywords",
        ),
        (&["und-u-ks-level5", "und-u-ks"], "`ks` takes one of: level1"),
        (&["und-u-kn-kn-false"], "twice"),
        (&["sv-u-co-phonebk", "zh-u-co-standard", "sv-u-co-emoji", "de-AT-u-co-phonebk"], "this `co` type"),
    ] {
        for tag in tags {
            let message = format!("icu:{tag}").parse::<Collator>().unwrap_err().to_string();
            assert!(message.contains(cause), "{tag}: {message}");
        }
    }
    assert_eq!("icu:svv".parse::<Collator>().unwrap_err().suggestion(), Some("icu:sv"));
}

#[test]
fn a_tag_has_one_canonical_name() {
    let name = "icu:sr-Latn-RS-u-ka-shifted-kn-ks-level2";
    let spelt = collator("icu:SR-latn-rs-U-KS-Level2-kn-true-ka-shifted");
    assert_eq!(spelt.name(), name);
    assert!(std::ptr::eq(spelt.name(), collator(name).name()), "it is loaded once");
}

/// If this fails, ICU4X or its data has changed, and so have users' keys.
#[test]
fn fingerprints_are_pinned() {
    let versions =
        ["und", "sv", "zh", "und-u-kn"].map(|tag| collator(&format!("icu:{tag}")).data_version().to_string());
    let pinned = ["6914c8c75d47cb1a", "4fadce15299cc852", "70f1b39a35a8cabe", "4ab5f1d1b3d5ec77"];
    assert_eq!(
        versions,
        pinned.map(|probes| format!("icu_collator 2.3.1, icu_collator_data 2.3.0, CLDR 48, probes {probes}"))
    );
}

#[derive(OrderedKey)]
struct Name {
    id: u8,
    #[key(collate = "icu:und")]
    text: String,
}

#[derive(OrderedKey)]
struct Nested(Vec<(u8, Name)>);

#[derive(OrderedKey)]
#[key(compact, recursive)]
struct Tree(Vec<Tree>, Name);

#[test]
fn each_call_that_can_fail_refuses_a_long_run_of_marks() {
    // ICU would take hours over this.
    let (text, mut buffer) = ("\u{f71}".repeat(1_000_000), [0; 4096]);
    let name = || Name { id: 1, text: text.clone() };
    let built = |push: &dyn Fn(&mut Builder<'_>)| {
        let (mut out, mut buffer) = (Vec::new(), [0; 64]);
        let [growing, fixed] =
            [Builder::growing(&mut out, KeyFormat::Compact), Builder::new(&mut buffer)].map(|mut builder| {
                push(&mut builder);
                builder.finish().err().map(|error| error.kind())
            });
        assert_eq!(growing, fixed);
        fixed
    };
    let (icu, order) = (collator("icu:und"), Order::AscNullsLast);
    let errors = [
        name().encode(&mut buffer).err(),
        try_to_vec(&name()).err(),
        Nested(vec![(1, name())]).encode(&mut buffer).err(),
        try_to_vec(&Nested(vec![(1, name())])).err(),
        Tree(vec![], name()).encode(&mut buffer).err(),
        try_to_vec(&Tree(vec![], name())).err(),
        Name::prefix().id(1).text(&text).encode(&mut buffer).err(),
        Name::prefix().id(1).text_equivalent(&text).encode_range(&mut buffer).err(),
        Name::prefix().id(1).text_in(..&*text).encode_range(&mut buffer).err(),
        icu.key(&text, &mut buffer).err(),
    ];
    assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::TooManyMarks); 10]);
    assert_eq!(buffer, [0; 4096]);
    let kinds = [
        built(&|builder| _ = builder.push(&name(), order)),
        built(&|builder| _ = builder.push_collated(&text, icu, order)),
        built(&|builder| _ = builder.push_nondeterministic(&text, icu, order)),
        built(&|builder| _ = builder.push_equivalent(&text, icu, order)),
    ];
    assert_eq!(kinds, [Some(ErrorKind::TooManyMarks); 4]);
}

#[test]
fn a_stored_key_with_a_long_run_of_marks_is_still_read_and_found() {
    let tree = |marks| Tree(vec![], Name { id: 1, text: "\u{301}".repeat(marks) });
    assert_eq!(try_to_vec(&tree(128)), Ok(tree(128).to_vec()));
    assert!(try_to_vec(&tree(129)).is_err());
    let (key, mut appended) = (tree(129).to_vec(), Vec::with_capacity(4096));
    tree(129).append_to(&mut appended);
    assert_eq!((&appended[..], key.len()), (Key::from(&tree(129)).as_bytes(), tree(129).encoded_len()));
    assert_eq!(Tree::decode(&key).unwrap().to_vec(), appended);
    let name = tree(129).1;
    assert!(Name::prefix().id(1).text(&name.text).range().contains(&name.to_vec()));
}
