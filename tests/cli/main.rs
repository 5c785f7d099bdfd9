//! End-to-end tests of the `localdost` command.
