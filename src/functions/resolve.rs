//! Matches parsed rules with the registry.
