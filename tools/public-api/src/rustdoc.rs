//! A crate's rustdoc JSON, which has the hidden items too.

use crate::Result;
use public_api::{PublicApi, PublicItem};
use serde_json::Value;

pub struct Crate {
    json: Value,
    /// The items that are not hidden.
    pub api: PublicApi,
}

fn is_hidden(item: &Value) -> bool {
    item["attrs"].as_array().into_iter().flatten().any(|attribute| attribute["other"] == "#[doc(hidden)]")
}

impl Crate {
    pub fn read(file: &str) -> Result<Self> {
        let json: Value = serde_json::from_slice(&std::fs::read(file)?)?;
        let mut shown = json.clone();
        shown["index"].as_object_mut().ok_or("this is not rustdoc's JSON")?.retain(|_, item| !is_hidden(item));
        let copy = tempfile::NamedTempFile::new()?;
        std::fs::write(&copy, serde_json::to_vec(&shown)?)?;
        let api = public_api::Builder::from_rustdoc_json(copy.path()).omit_blanket_impls(true).build()?;
        Ok(Self { json, api })
    }

    /// The path at which an item is defined, by which the JSON of other crates knows it.
    pub fn defining_path(&self, item: &PublicItem) -> Option<String> {
        let parts = self.json["paths"][item.id().0.to_string()]["path"].as_array()?;
        Some(Vec::from_iter(parts.iter().filter_map(Value::as_str)).join("::"))
    }

    /// What an impl of `item` must have, if that is a trait and none of those is hidden.
    pub fn required_items(&self, item: &PublicItem) -> Option<Vec<&str>> {
        let members = self.json["index"][item.id().0.to_string()]["inner"]["trait"]["items"].as_array()?;
        let has_default = |member: &Value| {
            let inner = &member["inner"];
            inner["function"]["has_body"] == true
                || !inner["assoc_const"]["value"].is_null()
                || !inner["assoc_type"]["type"].is_null()
        };
        let required =
            members.iter().map(|id| &self.json["index"][id.to_string()]).filter(|member| !has_default(member));
        required.map(|member| member["name"].as_str().filter(|_| !is_hidden(member))).collect()
    }
}
