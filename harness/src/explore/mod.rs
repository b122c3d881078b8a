//! `tfconform explore`.
