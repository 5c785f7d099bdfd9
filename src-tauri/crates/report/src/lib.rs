//! Renders a review for people and for other programs
