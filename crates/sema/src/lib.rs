//! Names, types, constants and constraints: the typed tree.
