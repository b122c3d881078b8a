//! `tfconform bisect`.
