use schottky::{OrderedKey, Query};

#[derive(OrderedKey)]
struct Version {
    id: u64,
    is_public: bool,
}

fn main() {
    let v = Query::<Version>::columns();
    let _ = Query::all().distinct_on(v.id).and(v.is_public.is(true));
}
