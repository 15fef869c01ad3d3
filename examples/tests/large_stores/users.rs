//! A small row type, for the tests of what is particular to one store.

#[derive(schottky_table::Row, serde::Serialize, serde::Deserialize)]
#[table(name = "users", key = UserKey(id))]
#[index(ByTeam(team))]
pub struct User {
    pub id: u64,
    pub team: u32,
}
