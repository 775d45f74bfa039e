"""Settings, errors, and the few types that every layer shares."""
