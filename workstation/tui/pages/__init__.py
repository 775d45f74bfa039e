"""What fills the window under the question."""
