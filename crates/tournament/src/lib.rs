//! Events: scoring, standings and signed publications.
