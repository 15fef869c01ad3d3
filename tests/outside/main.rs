//! A new user's first program, which `.ci/package` builds outside the checkout: a compact key, a paged query on redb,
//! a schema guard, and a table that is migrated. The library goes by another name, which the derives must allow.

use keys::{Key, OrderedKey, Query};
use redb::{Database, ReadableDatabase, TableDefinition};
use schottky_schema::{Schema, redb::open_table};
use schottky_table::{ErrorKind, Row, Tables};
use serde::{Deserialize, Serialize};

#[derive(OrderedKey, Debug)]
#[key(crate = keys, compact)]
struct Visit {
    #[key(collate = "uca1400_nfc_ai_ci")]
    name: String,
    #[key(desc)]
    day: u32,
}

/// An edit that would misread the stored keys.
#[derive(OrderedKey)]
#[key(crate = keys, compact)]
struct Edited {
    #[key(collate = "uca1400_nfc_ai_ci")]
    name: String,
    day: u32,
}

#[derive(Row, Serialize, Deserialize)]
#[table(name = "users", key = OldKey(id))]
#[index(ByEmail(email), unique)]
struct OldUser {
    id: u64,
    email: String,
}

mod new {
    #[derive(super::Row, super::Serialize, super::Deserialize)]
    #[table(name = "users", key = UserKey(id))]
    #[index(ByEmail(email), unique)]
    #[index(ByTeam(team, #[key(desc)] id))]
    pub struct User {
        pub id: u64,
        email: String,
        #[serde(default)]
        team: u32,
    }
}

fn use_a_table(database: &Database) -> Result<(), Box<dyn std::error::Error>> {
    let transaction = database.begin_write()?;
    let mut tables = Tables::new(transaction.open_table(TableDefinition::<&[u8], &[u8]>::new("data"))?);
    tables.migrate::<OldUser>()?;
    (1..=3).try_for_each(|id| tables.insert(&OldUser { id, email: format!("{id}@example.org") }))?;
    assert_eq!(
        tables.insert(&OldUser { id: 9, email: "1@example.org".into() }).unwrap_err().kind(),
        ErrorKind::Duplicate
    );

    tables.migrate::<new::User>()?;
    assert_eq!(tables.delete(&OldKey { id: 1 }).err().map(|error| error.kind()), Some(ErrorKind::NotMigrated));
    let team = Query::<new::ByTeam>::columns().team.is(0);
    let first = tables.page(&team, None, 2)?;
    let second = tables.page(&team, first.next.as_deref(), 2)?;
    assert!(first.rows.iter().chain(&second.rows).map(|user| user.id).eq([3, 2, 1]));
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let database = Database::create("visits.redb")?;
    let transaction = database.begin_write()?;
    for (name, day) in ["Zoe", "adam", "Bo"].into_iter().flat_map(|name| (0..9).map(move |day| (name, day))) {
        open_table::<Visit, (), _>(&transaction, "visits")?.insert(Key::from(&Visit { name: name.into(), day }), ())?;
    }
    transaction.commit()?;

    assert!(open_table::<Edited, (), _>(&database.begin_read()?, "visits").is_err());
    let visits = open_table::<Visit, (), _>(&database.begin_read()?, "visits")?;
    let columns = Query::<Visit>::columns();
    let mut query = columns.name.any_of(["Zoe", "adam"]).and(columns.day.within(6..));
    let mut pages = Vec::new();
    loop {
        let page = query.scan(&visits).take(4).map(|entry| entry.map(|(key, _)| key.value()));
        let page = page.collect::<Result<Vec<_>, _>>()?;
        let Some(last) = page.last() else { break };
        query = query.after(last);
        let rows = page.iter().map(|key| key.decode().map(|Visit { name, day }| format!("{name} {day}")));
        pages.push(rows.collect::<Result<Vec<_>, _>>()?.join(", "));
    }
    assert_eq!(pages, ["adam 8, adam 7, adam 6, Zoe 8", "Zoe 7, Zoe 6"]);

    // With SCHOTTKY_SCHEMA=update, this writes the file.
    schottky_schema::assert_schema::<Visit>("visit.json");
    let stored = Schema::from_json(&std::fs::read_to_string("visit.json")?)?;
    assert!(Schema::of::<Edited>().check(&stored).unwrap_err().to_string().contains("`day`: was DESC, now ASC"));
    println!("{stored}");
    use_a_table(&database)
}
