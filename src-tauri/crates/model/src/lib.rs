//! Asks a model, on any back end, and checks its answer.
