//! Dots and reviews on GitHub.

mod connections;
