//! Reads a change from a clone, a work tree or a patch
