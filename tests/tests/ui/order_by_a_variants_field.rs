use schottky::{OrderedKey, Query};

#[derive(OrderedKey)]
enum Event {
    Login { user: u64 },
}

fn main() {
    let _ = Query::<Event>::all().order_by(Query::<Event>::columns().login.user);
}
