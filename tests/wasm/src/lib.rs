//! Makes the golden keys of both formats, and decodes them, where `usize` has 32 bits.

#[path = "../../src/every_type.rs"]
pub mod every_type;
#[path = "../../tests/suite/golden/lines.rs"]
pub mod golden;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn print(text: *const u8, len: usize);
}

fn say(text: &str) {
    print(text.as_ptr(), text.len());
}

/// This target's `SystemTime` cannot hold the sample, which is before 1970.
fn is_possible(name: &str) -> bool {
    name != "system_time"
}

#[unsafe(no_mangle)]
extern "C" fn check() {
    std::panic::set_hook(Box::new(|panic| say(&panic.to_string())));
    for (compact, file) in
        [(false, include_str!("../../golden/keys.txt")), (true, include_str!("../../golden/compact.txt"))]
    {
        let stored =
            file.lines().filter(|line| !line.starts_with('#') && line.split(' ').next().is_some_and(is_possible));
        let lines = golden::lines(compact, is_possible);
        assert_eq!(lines.len(), stored.clone().count());
        lines.iter().zip(stored).for_each(|(line, stored)| assert_eq!(line, stored));
        say(&format!("{} golden lines hold with {} bits, compact: {compact}", lines.len(), usize::BITS));
    }
}
