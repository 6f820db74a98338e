//! Graph isomorphism.
