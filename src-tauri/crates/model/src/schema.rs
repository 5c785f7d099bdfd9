//! The one kind of JSON schema that every back end takes, and its description for the prompt.

use schemars::{JsonSchema, generate::SchemaSettings};

use serde_json::{Map, Value, json};

const BOUNDS: [&str; 6] = ["minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum"];
const SHAPE: [&str; 7] =
    ["type", "description", "enum", "properties", "required", "items", "anyOf"];

/// With its bounds. `T` must not hold itself.
pub(crate) fn of<T: JsonSchema>() -> Value {
    // For writing, every field is required, and so `required` has them all in their order.
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let generator = settings.with(|it| it.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    visit(&mut schema, &make_portable);
    schema
}

/// Hosted services refuse bounds. A small local model needs them to end its lists.
pub(crate) fn without_bounds(mut schema: Value) -> Value {
    visit(&mut schema, &|node| node.retain(|key, _| !BOUNDS.contains(&key.as_str())));
    schema
}

/// The innermost first.
fn visit(schema: &mut Value, change: &dyn Fn(&mut Map<String, Value>)) {
    let Value::Object(node) = schema else { return };
    for (key, value) in node.iter_mut() {
        match (key.as_str(), value) {
            ("properties", Value::Object(all)) => all.values_mut().for_each(|it| visit(it, change)),
            ("anyOf" | "oneOf", Value::Array(all)) => {
                all.iter_mut().for_each(|it| visit(it, change));
            }
            ("items", item) => visit(item, change),
            _ => {}
        }
    }
    change(node);
}

fn make_portable(node: &mut Map<String, Value>) {
    if let Some(only) = node.remove("const") {
        node.insert("enum".into(), json!([only]));
    }
    if let Some(Value::Array(choices)) = node.remove("oneOf") {
        if choices.iter().all(|it| it["enum"].is_array()) {
            join_words(node, &choices);
        } else {
            node.insert("anyOf".into(), choices.into());
        }
    }
    node.retain(|key, _| SHAPE.contains(&key.as_str()) || BOUNDS.contains(&key.as_str()));
    if let Some(Value::Object(fields)) = node.get("properties") {
        let mut names = list(node.get("required").unwrap_or(&Value::Null)).to_vec();
        let others: Vec<_> =
            fields.keys().map(|it| json!(it)).filter(|it| !names.contains(it)).collect();
        names.extend(others);
        node.insert("required".into(), names.into());
        node.insert("additionalProperties".into(), false.into());
    }
}

/// An enum whose variants have doc comments arrives as one schema for each.
fn join_words(node: &mut Map<String, Value>, choices: &[Value]) {
    let meanings = choices
        .iter()
        .filter_map(|it| Some(format!("{}: {}", it["enum"][0], it["description"].as_str()?)));
    let own = node.get("description").and_then(Value::as_str).map(str::to_owned);
    let description = own.into_iter().chain(meanings).collect::<Vec<_>>().join(" ");
    node.insert("description".into(), description.into());
    node.insert("type".into(), "string".into());
    node.insert("enum".into(), choices.iter().flat_map(|it| list(&it["enum"])).cloned().collect());
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Some servers never show the schema to the model, so the system text ends with this.
pub(crate) fn describe(schema: &Value) -> String {
    format!(
        "\n\n# The form of your answer\n\nAnswer with one JSON object and nothing else. Give every \
         field, in this order. The comments explain the fields and are not part of the answer.\n\n{}",
        outline(schema, "")
    )
}

fn outline(node: &Value, indent: &str) -> String {
    let joined = |parts: Vec<String>| parts.join(" | ");
    if let Value::Array(choices) = &node["anyOf"] {
        return joined(choices.iter().map(|it| outline(it, indent)).collect());
    }
    if let Value::Array(words) = &node["enum"] {
        return joined(words.iter().map(Value::to_string).collect());
    }
    let types = node["type"].as_array().map_or(std::slice::from_ref(&node["type"]), Vec::as_slice);
    let one = |name: &Value| match name.as_str().unwrap_or("any") {
        "object" => format!("{{\n{}{indent}}}", fields(node, &format!("{indent} "))),
        "array" => format!("[{}]", outline(&node["items"], indent)),
        name => name.to_owned(),
    };
    joined(types.iter().map(one).collect())
}

fn fields(node: &Value, indent: &str) -> String {
    let field = |name: &Value| {
        let field = &node["properties"][name.as_str().unwrap_or_default()];
        let most = field["maxItems"].as_u64().map(|most| format!("At most {most}."));
        let notes = [field, &field["anyOf"][0]].map(|it| it["description"].as_str());
        let notes = notes.into_iter().flatten().chain(most.as_deref());
        let note = notes.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let comment = if note.is_empty() { note } else { format!("{indent}// {note}\n") };
        format!("{comment}{indent}{name}: {},\n", outline(field, indent))
    };
    list(&node["required"]).iter().map(field).collect()
}
