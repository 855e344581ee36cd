//! What every engine has to answer alike, and HashLife as a simulation.

mod hashlife;
mod measures;
mod pinned;
mod series;
mod small_grids;
