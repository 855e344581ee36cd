//! The view as a picture, or what comes next as a film.

use std::path::{Path, PathBuf};
use std::time::Duration;

use dihedra::export::{FRAMES_A_SECOND, Film, PictureMaker};
use dihedra::render::Canvas;
use dihedra::simulation::Reporting;
use dihedra_core::engine::Engine;
use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::replace_file;
use dihedra_core::view::Palette;
use web_time::Instant;

use super::context::WorkerContext;
use super::rings::Rings;
use super::scene::Scene;
use super::world::World;
use crate::workbench::event::Event;
use crate::workbench::pacing::Speed;
use crate::workbench::task::Task;

/// Five seconds of film.
const FILM_FRAMES: u64 = 100;

/// An unlimited speed is filmed as this many generations a second.
const FASTEST_FILM: f64 = 20_000.0;

/// Exports the part of the view that no panel covers. The extension picks a picture or a film.
pub fn export(scene: &mut Scene, path: &Path, context: &mut WorkerContext) -> Result<()> {
    let extension = path
        .extension()
        .map(|extension| extension.to_ascii_lowercase())
        .unwrap_or_default();
    if extension != "png" && extension != "gif" {
        return Err(
            Error::input("end the name in .png for a picture, or .gif for a film").at(path.display()),
        );
    }
    let palette = Palette::for_window(&scene.world.rule(), context.view.theme);
    let maker = PictureMaker::new(
        context.factory.backend.open_gpu()?,
        context.view.free_camera(Canvas::MAX_SIDE),
        palette,
    )?
    .with_look(context.pass_for_export()?, context.view.look);
    match extension == "png" {
        true => export_picture(&mut scene.world, maker, path, context),
        false => start_film(scene, maker, path.to_owned(), context),
    }
}

fn export_picture(
    world: &mut World,
    mut maker: PictureMaker,
    path: &Path,
    context: &mut WorkerContext,
) -> Result<()> {
    world.cells()?.0.step(0)?;
    let pixels = maker.render_drawing(world.drawing())?;
    let (simulation, header) = world.cells()?;
    maker.save(
        path,
        &pixels,
        &header,
        &mut Reporting::new(simulation, context.reporter()),
    )?;
    context.say(format!("Exported {}.", path.display()));
    Ok(())
}

/// A second world with the same cells and no history, which can run on while the first is used.
fn duplicate(world: &mut World, context: &mut WorkerContext) -> Result<World> {
    match world {
        World::Grid(document) => {
            let mut copy = document.duplicate(context)?;
            copy.take_no_copies();
            Ok(World::Grid(Box::new(copy)))
        }
        World::Rings(rings) => {
            let mut copy = Rings::new(rings.setup(), rings.look().clone(), context)?;
            copy.lay_out_like(rings);
            Ok(World::Rings(Box::new(copy)))
        }
    }
}

fn start_film(
    scene: &mut Scene,
    maker: PictureMaker,
    path: PathBuf,
    context: &mut WorkerContext,
) -> Result<()> {
    let world = duplicate(&mut scene.world, context)?;
    let speed = scene.speed;
    let task = Task::new(format!(
        "Filming {}",
        path.file_name().unwrap_or_default().display()
    ));
    context.events.send(Event::FilmBegan(task.clone()));
    context.jobs.start(move || {
        let filmed = film(world, speed, maker, &path, &task);
        task.finish();
        match filmed {
            Err(_) if task.is_cancelled() => Ok(Event::Notice(task.cancelled_notice())),
            filmed => filmed.map(|()| Event::Notice(format!("Exported {}.", path.display()))),
        }
    });
    Ok(())
}

fn film(mut world: World, speed: Speed, maker: PictureMaker, path: &Path, task: &Task) -> Result<()> {
    let stride = world.stride(speed);
    let between_frames = match speed {
        Speed::Jumps(step) => step,
        _ => ((speed.per_second().min(FASTEST_FILM) / FRAMES_A_SECOND).round() as u64).max(stride),
    };
    let first = world.position();
    replace_file(path, |out| {
        let mut film = Film::new(maker, FRAMES_A_SECOND, out)?;
        for frame in 0..FILM_FRAMES {
            let goal = world.snapped(first.saturating_add(frame.saturating_mul(between_frames)), stride);
            let mut has_arrived = false;
            while !has_arrived {
                task.report(frame as f64 / FILM_FRAMES as f64)?;
                has_arrived = world.advance(goal, Instant::now() + Duration::from_millis(50))?;
            }
            film.add_frame(world.drawing())?;
        }
        film.finish().map(drop)
    })
}
