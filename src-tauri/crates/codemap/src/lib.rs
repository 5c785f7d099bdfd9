//! Symbols, imports, routes, tests and selectors of a source tree
