//! Steps a grid with no window: `cargo run --release --example step`.

use dihedra::{Gpu, Grid, Rule, Space};

fn main() -> dihedra::Result<()> {
    let gpu = Gpu::open()?;
    let mut grid = Grid::new(&gpu, Rule::LIFE, Space::Torus(1024, 1024))?;
    grid.fill(1024, 1024, 7, 0.5)?;
    println!("{} on {}", grid.rule(), gpu.name());
    for _ in 0..4 {
        grid.step(256)?;
        println!("generation {}: {} cells", grid.generation(), grid.population()?);
    }
    Ok(())
}
