//! The tests that need a container engine.
