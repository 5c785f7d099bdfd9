//! The fields that a new issue has, which differ by project and by type.

use std::collections::BTreeMap;

use localdost_domain::{Choice, RequiredField, Severity, words};
use serde_json::{Map, Value, json};

use super::{SERVICE, Site, adf};
use crate::{
    fault::Fault,
    tracker::{Result, items, text, unless_missing},
};

const USUAL_TYPE: &str = "Bug";
/// localdost fills these in, but for the reporter, whom Jira takes from the sign-in.
const FILLED: [&str; 6] = ["project", "issuetype", "summary", "description", "labels", "reporter"];
const MOST_NAMED: usize = 12;

pub(super) struct Screen {
    pub type_id: String,
    /// Each with its `fieldId`.
    fields: Vec<Value>,
}

impl Site {
    /// Before 8.4, Data Center has only one call for the types and their fields.
    pub(super) fn issue_types(&self, project: &str) -> Result<Vec<Value>> {
        let path = format!("issue/createmeta/{project}/issuetypes");
        let names = ["issueTypes", "createMetaIssueType", "values"];
        let mut types = match unless_missing(self.get_all(&path, &[], &names, usize::MAX))? {
            Some(types) => types,
            None if self.is_cloud => Vec::new(),
            None => {
                let query = [("projectKeys", project), ("expand", "projects.issuetypes.fields")];
                let all = unless_missing(self.get("issue/createmeta", &query))?.unwrap_or_default();
                let own = items(&all["projects"]).iter().find(|it| it["key"] == project);
                own.map(|it| items(&it["issuetypes"]).to_vec()).unwrap_or_default()
            }
        };
        types.retain(|it| it["subtask"] != true);
        if types.is_empty() {
            let message =
                format!("there is no project {project} in which this account can create issues");
            return Err(Fault::refused(SERVICE, 404, &message));
        }
        Ok(types)
    }

    pub(super) fn screen(&self, project: &str, issue_type: &Value) -> Result<Screen> {
        let type_id = text(&issue_type["id"]);
        let with_id = |(id, field): (&String, &Value)| {
            let mut field = field.as_object().cloned().unwrap_or_default();
            field.insert("fieldId".into(), json!(id));
            Value::Object(field)
        };
        let fields = match issue_type["fields"].as_object() {
            Some(fields) => fields.iter().map(with_id).collect(),
            None => {
                let path = format!("issue/createmeta/{project}/issuetypes/{type_id}");
                self.get_all(&path, &[], &["fields", "results", "values"], usize::MAX)?
            }
        };
        Ok(Screen { type_id, fields })
    }
}

pub(super) fn chosen_type<'a>(types: &'a [Value], wanted: Option<&str>) -> Result<&'a Value> {
    let wanted = wanted.unwrap_or(USUAL_TYPE);
    named(types, wanted).ok_or_else(|| {
        unfit(format!("the project has no issue type {wanted}, only {}", listed(types)))
    })
}

pub(super) fn label_of(choice: &Value) -> String {
    text(if choice["name"].is_string() { &choice["name"] } else { &choice["value"] })
}

fn named<'a>(choices: &'a [Value], wanted: &str) -> Option<&'a Value> {
    let by_id = choices.iter().find(|it| it["id"] == wanted || it["fieldId"] == wanted);
    by_id.or_else(|| choices.iter().find(|it| label_of(it).to_lowercase() == wanted.to_lowercase()))
}

fn listed(choices: &[Value]) -> String {
    words::list(&choices.iter().take(MOST_NAMED).map(label_of).collect::<Vec<_>>())
}

/// What Jira would answer, said before the call and in the settings' own words.
fn unfit(message: String) -> Fault {
    Fault::refused(SERVICE, 400, &message)
}

impl Screen {
    pub fn has(&self, id: &str) -> bool {
        self.fields.iter().any(|field| field["fieldId"] == id)
    }

    pub fn required(&self) -> Vec<RequiredField> {
        let is_asked = |field: &&Value| {
            field["required"] == true
                && field["hasDefaultValue"] != true
                && !FILLED.contains(&&*text(&field["fieldId"]))
        };
        let choice = |it: &Value| Choice { value: label_of(it), label: label_of(it) };
        let required = |field: &Value| RequiredField {
            id: text(&field["fieldId"]),
            name: text(&field["name"]),
            choices: items(&field["allowedValues"]).iter().map(choice).collect(),
        };
        self.fields.iter().filter(is_asked).map(required).collect()
    }

    /// The dot's values, each in the shape that its field takes.
    pub fn values(
        &self,
        given: &BTreeMap<String, String>,
        is_cloud: bool,
    ) -> Result<Map<String, Value>> {
        if !self.has("description") {
            return Err(unfit("this issue type has no Description field for the evidence".into()));
        }
        let mut values = Map::new();
        for (name, value) in given {
            let field = named(&self.fields, name)
                .ok_or_else(|| unfit(format!("this issue type has no field {name}")))?;
            values.insert(text(&field["fieldId"]), shaped(field, value, is_cloud)?);
        }
        let missing = self.required().into_iter().filter(|it| !values.contains_key(&it.id));
        let missing: Vec<_> = missing.map(|it| format!("{} ({})", it.name, it.id)).collect();
        if missing.is_empty() {
            return Ok(values);
        }
        Err(unfit(format!("the dot's tracker settings need a value for {}", words::list(&missing))))
    }

    /// `None` where the project has other priorities than Jira's own.
    pub fn priority(&self, severity: Severity) -> Option<Value> {
        let names = match severity {
            Severity::Critical => ["Highest", "Critical"],
            Severity::High => ["High", "Major"],
            Severity::Medium => ["Medium", "Minor"],
            Severity::Low => ["Low", "Minor"],
            Severity::Info => ["Lowest", "Trivial"],
        };
        let allowed = items(&named(&self.fields, "priority")?["allowedValues"]);
        names.iter().find_map(|name| named(allowed, name)).map(|it| json!({ "id": it["id"] }))
    }
}

/// JSON goes as it is, for the kinds of field that have no rule here.
fn shaped(field: &Value, given: &str, is_cloud: bool) -> Result<Value> {
    if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(given) {
        return Ok(json);
    }
    let (name, schema, allowed) =
        (text(&field["name"]), &field["schema"], items(&field["allowedValues"]));
    let is_rich =
        text(&schema["custom"]).ends_with(":textarea") || schema["system"] == "environment";
    let one = |kind: &Value, given: &str| match kind.as_str() {
        _ if !allowed.is_empty() => named(allowed, given)
            .map(|it| json!({ "id": it["id"] }))
            .ok_or_else(|| unfit(format!("{name} takes {}, not {given}", listed(allowed)))),
        Some("number") => serde_json::from_str(given)
            .map(Value::Number)
            .map_err(|_| unfit(format!("{name} takes a number, not {given}"))),
        Some("user") if is_cloud => Ok(json!({ "accountId": given })),
        Some("user" | "group" | "component" | "version" | "priority") => {
            Ok(json!({ "name": given }))
        }
        Some("option") => Ok(json!({ "value": given })),
        Some("issuelink") => Ok(json!({ "key": given })),
        _ if is_rich && is_cloud => Ok(adf::from_text(given)),
        _ => Ok(json!(given)),
    };
    match schema["type"].as_str() {
        Some("array") if named(allowed, given).is_some() => {
            Ok(json!([one(&schema["items"], given)?]))
        }
        Some("array") => given.split(',').map(|it| one(&schema["items"], it.trim())).collect(),
        _ => one(&schema["type"], given),
    }
}
