//! The commands behind the window and the terminal
