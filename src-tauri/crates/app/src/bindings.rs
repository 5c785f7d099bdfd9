//! Generates the UI's TypeScript types, and checks that the committed copy is current.

use std::{collections::BTreeMap, fs, path::Path};

use ts_rs::{Config, TS, TypeVisitor};

pub(crate) struct Bindings {
    config: Config,
    declarations: BTreeMap<String, String>,
    commands: String,
}

impl Bindings {
    pub(crate) fn command<Input: TS + 'static, Output: TS + 'static>(&mut self, name: &str) {
        self.visit::<Input>();
        self.visit::<Output>();
        let (input, output) = (Input::name(&self.config), Output::name(&self.config));
        self.commands += &format!("  {name}: {{ input: {input}; output: {output} }};\n");
    }

    fn generate() -> String {
        let mut bindings = Self {
            config: Config::new().with_large_int("number"),
            declarations: BTreeMap::new(),
            commands: String::new(),
        };
        bindings.visit::<localdost_domain::Error>();
        crate::commands::declare(&mut bindings);
        let types: String = bindings.declarations.into_values().collect();
        format!(
            "// Generated from the Rust types. To update it: {UPDATE}\n\n\
             {types}export interface Commands {{\n{}}}\n",
            bindings.commands
        )
    }
}

impl TypeVisitor for Bindings {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}\n\n", T::decl(&self.config));
            if self.declarations.insert(T::ident(&self.config), declaration).is_some() {
                return;
            }
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

const UPDATE: &str = "UPDATE_BINDINGS=1 cargo test -p localdost-app bindings";

#[test]
fn the_committed_typescript_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../ui/src/generated/api.ts");
    let generated = Bindings::generate();
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    assert!(fs::read_to_string(&path).unwrap() == generated, "api.ts is out of date: {UPDATE}");
}
