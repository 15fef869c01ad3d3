use schottky::{OrderedKey, Query};

#[derive(OrderedKey)]
struct ByLabel {
    tenant: u32,
    label: String,
    id: u64,
}

fn main() {
    let _ = Query::all().distinct_on(Query::<ByLabel>::columns().id);
}
