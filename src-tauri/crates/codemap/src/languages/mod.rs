//! One module for each language, behind [`Language`].

pub mod component;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

use localdost_domain::extension;

use crate::scan::Language;

/// How a file is parsed. The number is part of the cache key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    JavaScript,
    TypeScript,
    Tsx,
    /// Vue or Svelte: scripts inside markup.
    Component,
    Python,
    Go,
    Rust,
    Java,
}

impl Dialect {
    pub fn of(path: &str) -> Option<Self> {
        Some(match extension(path) {
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "vue" | "svelte" => Self::Component,
            "py" | "pyi" => Self::Python,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "java" => Self::Java,
            _ => return None,
        })
    }

    pub fn is_javascript(self) -> bool {
        matches!(self, Self::JavaScript | Self::TypeScript | Self::Tsx | Self::Component)
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::JavaScript => tree_sitter_javascript::LANGUAGE,
            Self::TypeScript | Self::Component => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Self::Tsx => tree_sitter_typescript::LANGUAGE_TSX,
            Self::Python => tree_sitter_python::LANGUAGE,
            Self::Go => tree_sitter_go::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
        }
        .into()
    }

    pub fn reader<'t>(self) -> Box<dyn Language<'t> + 't> {
        match self {
            Self::JavaScript | Self::TypeScript | Self::Tsx | Self::Component => {
                Box::new(javascript::JavaScript::default())
            }
            Self::Python => Box::new(python::Python),
            Self::Go => Box::new(go::Go::default()),
            Self::Rust => Box::new(rust::Rust::default()),
            Self::Java => Box::new(java::Java),
        }
    }
}
