//! Keys and schema files as a release wrote them. Users have stored the like, so these must hold for ever.

use schottky::OrderedKey;
use schottky_schema::Schema;

mod lines;
use lines::lines;

macro_rules! declare {
    ($($name:ident: $type:ty = $values:expr;)*) => {
        #[derive(schottky::OrderedKey)]
        pub struct EveryType {
            $($name: $type,)*
        }
    };
}

mod first {
    schottky_tests::every_type!(first declare);
}

mod all {
    schottky_tests::every_type!(declare);
}

#[test]
fn every_type_has_its_golden_keys_in_every_order() {
    for (is_compact, file) in
        [(false, include_str!("../../../golden/keys.txt")), (true, include_str!("../../../golden/compact.txt"))]
    {
        let (lines, golden) = (lines(is_compact, |_| true), file.lines().filter(|line| !line.starts_with('#')));
        for (line, golden) in lines.iter().zip(golden.clone()) {
            assert_eq!(line, golden);
        }
        assert_eq!(lines.len(), golden.count());
    }
}

#[test]
fn the_golden_schema_files_still_open() {
    #[derive(OrderedKey)]
    #[key(compact)]
    struct Compact(all::EveryType);

    for (today, file, fingerprint) in [
        (
            Schema::of::<first::EveryType>(),
            include_str!("../../../golden/schema.json"),
            "0d782c30183df5c7e2fef83c6db1454eca2b75062a6ab4309977781ba637715b",
        ),
        (
            Schema::of::<Compact>(),
            include_str!("../../../golden/every-type-compact.json"),
            "0247be87191788dd3568d74710d68e3828d91bdbd7457742d92576867306ca49",
        ),
    ] {
        let stored = Schema::from_json(file).unwrap();
        assert_eq!(today.changes_since(&stored).len(), 0);
        assert_eq!(stored.to_json(), file.replace("\r\n", "\n"));
        assert_eq!(stored.fingerprint().to_string(), fingerprint);
    }
}
