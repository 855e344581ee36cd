//! The calls that do not block, on a device that is used as a browser's is.

use std::pin::pin;
use std::task::Poll;

use crate::checks::SEAMS_EVERYWHERE;
use crate::gpu::Canvas;
use crate::testing::{as_in_a_browser, in_a_page, own_gpu, page_turn};
use crate::{
    Backend, Cell, Context, Engine, ErrorKind, Gpu, Grid, Rect, Renderer, Result, Rule, Space, View,
};

const R_PENTOMINO: &str = "b2o$2o$bo!";

fn reference() -> Backend {
    Backend::new(Engine::Reference, &Context::default())
}

async fn live_cells(grid: &mut Grid) -> Result<Vec<Cell>> {
    Ok(grid.live_cells_async().await?.collect())
}

async fn assert_alike(grid: &mut Grid, expected: &mut Grid) -> Result<()> {
    assert_eq!(live_cells(grid).await?, live_cells(expected).await?);
    assert_eq!(grid.population_async().await?, expected.population()?);
    assert_eq!(grid.bounds_async().await?, expected.bounds()?);
    Ok(())
}

async fn picture(gpu: &Gpu, grid: &mut Grid, view: View) -> Result<Vec<u8>> {
    let canvas = Canvas::new(gpu, [64, 48])?;
    let texture = canvas.target().view.texture();
    Renderer::new(gpu).draw_async(grid, view, texture).await?;
    canvas.pixels_async().await
}

#[test]
fn a_pattern_is_loaded_stepped_read_and_drawn_on_each_engine_with_no_blocking_wait() -> Result<()> {
    // Outside a browser, the calls that open a device are ready at once.
    let opening = pin!(Gpu::request()).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    let Poll::Ready(gpu) = opening else {
        panic!("the device is not open")
    };
    let gpu = as_in_a_browser(&gpu?);
    in_a_page(&gpu, async {
        let mut grid = Grid::from_text_async(&gpu, R_PENTOMINO).await?;
        let mut expected = reference().open_text(R_PENTOMINO)?;
        for engine in [Engine::Gpu, Engine::HashLife, Engine::Auto, Engine::Gpu] {
            grid.set_engine_async(engine).await?;
            grid.step_async(100).await?;
            expected.step(100)?;
            assert_alike(&mut grid, &mut expected).await?;
            for view in [View::FITTED, View::at(0, 0, 0.25)] {
                let pixels = picture(&gpu, &mut grid, view).await?;
                assert!(pixels.chunks(4).any(|pixel| pixel != &pixels[..4]));
                assert!(
                    pixels == picture(&gpu, &mut expected, view).await?,
                    "{engine:?}, {view:?}"
                );
            }
        }
        Ok(())
    })
}

#[test]
fn grids_and_rings_are_filled_and_edited_with_no_blocking_wait() -> Result<()> {
    let gpu = as_in_a_browser(&own_gpu());
    in_a_page(&gpu, async {
        for (first, second, height) in [("B3/S23", "B36/S23", 40), ("XOR-1L", "XOR-2L", 1)] {
            let space = Space::Torus(140, height);
            let mut grid = Grid::new_async(&gpu, first.parse()?, space).await?;
            let mut expected = reference().grid(first.parse()?, space)?;
            let row = Rect::new(-2, 0, 4, 1);
            for grid in [&mut grid, &mut expected] {
                grid.fill_async(100, height, 7, 0.4).await?;
                grid.set_cells_async(row, &[1, 0, 0, 1]).await?;
                grid.set_cell_async(0, 0, 1).await?;
                assert_eq!(grid.cells_async(row).await?, [1, 0, 1, 1]);
                assert_eq!(grid.cell_async(-1, 0).await?, 0);
                grid.step_async(9).await?;
                grid.set_rule_async(second.parse()?).await?;
                grid.step_async(2).await?;
            }
            assert_alike(&mut grid, &mut expected).await?;
        }
        Ok(())
    })
}

#[test]
fn a_grid_that_the_driver_cannot_make_is_refused_with_no_blocking_wait() -> Result<()> {
    let gpu = as_in_a_browser(&own_gpu());
    gpu.sabotage().limit_textures(16 * 256);
    let grid = |side| Grid::new_async(&gpu, Rule::LIFE, Space::Torus(side, side));
    in_a_page(&gpu, async {
        assert_eq!(grid(2000).await.unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(grid(100).await?.population_async().await?, 0);
        Ok(())
    })
}

/// Gives the task so many turns, and drops it. Returns whether it had ended.
fn cut_short(gpu: &Gpu, turns: u32, task: impl Future<Output = Result<()>>) -> bool {
    let mut task = pin!(task);
    (0..turns).any(|_| page_turn(gpu, task.as_mut()).map(Result::unwrap).is_ready())
}

#[test]
fn a_call_that_is_dropped_at_any_wait_leaves_a_whole_generation() -> Result<()> {
    let mut gpu = as_in_a_browser(&own_gpu());
    gpu.capacity = SEAMS_EVERYWHERE;
    // Two cells side by side become two ships that fly apart at the speed of light, and so into more tiles.
    let ships = "x = 2, y = 1, rule = B2/S\n2o!";
    let row = Rect::new(-300, 250, 600, 1);
    let states: Vec<u8> = (0..600).map(|x| u8::from(x % 200 < 2)).collect();
    for turns in 1.. {
        let mut grid = in_a_page(&gpu, Grid::from_text_async(&gpu, ships))?;
        let has_stepped = cut_short(&gpu, turns, grid.step_async(10));
        let has_written = cut_short(&gpu, turns, grid.set_cells_async(row, &states));
        in_a_page(&gpu, async {
            grid.step_async(0).await?;
            let mut expected = reference().open_text(ships)?;
            expected.step(grid.generation())?;
            expected.set_cells(row, &grid.cells_async(row).await?)?;
            grid.step_async(10).await?;
            expected.step(10)?;
            assert_alike(&mut grid, &mut expected).await
        })?;
        if has_stepped && has_written {
            assert!(turns > 1);
            break;
        }
    }
    Ok(())
}

#[test]
#[should_panic = "blocked in a browser"]
fn a_blocking_wait_fails_these_tests() {
    Grid::from_text(&as_in_a_browser(&own_gpu()), R_PENTOMINO).ok();
}

#[test]
fn any_executor_can_await_the_calls_or_block_on_them_inside_a_task() -> Result<()> {
    pollster::block_on(async {
        let mut grid = Grid::from_text_async(&Gpu::request().await?, R_PENTOMINO).await?;
        grid.step_async(600).await?;
        grid.step(503)?;
        assert_eq!((grid.population_async().await?, grid.population()?), (116, 116));
        Ok(())
    })
}
