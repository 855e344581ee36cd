//! Ring algebra and the names of objects, against the reference.

mod identify;
mod ring;
mod symmetry;
