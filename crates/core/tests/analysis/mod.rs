//! Ring algebra and the names of objects, against the reference.

mod fate;
mod identify;
mod objects;
mod ring;
mod symmetry;
