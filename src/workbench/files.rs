//! Opening, saving and exporting.

use std::path::Path;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::multiverse::{Cause, ring_space};
use super::rules::DEFAULT_SIZE;
use super::{Document, Family, Multiverse, RingEdit, Scene, Workbench, World, slot};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::export::{Film, PictureMaker, Shown};
use crate::gpu::Canvas;
use crate::grid::Cells;
use crate::pattern::{self, Header, Notes, replace_file};
use crate::rule::{RingRule, Rule};
use crate::simulation::{Backend, Content, Request, Simulation, Source, Start};
use crate::view::Camera;

/// Five seconds of film.
const FILM_FRAMES: u64 = 100;
const FILM_FRAMES_A_SECOND: f64 = 20.0;

/// The ring that a start holds.
pub fn ring_edit(start: &mut Start) -> Result<Option<RingEdit>> {
    let Rule::Ring(rule) = start.rule else {
        return Ok(None);
    };
    let bits = start
        .load(&Backend::Reference)?
        .read(&[start.space.area()])?
        .remove(0);
    Ok(Some(RingEdit {
        rule,
        generation: start.generation.into(),
        bits,
        cause: Cause::Given,
    }))
}

/// A generation that no format can hold goes in a comment.
pub fn ring_header(rule: RingRule, size: u64, generation: &BigUint) -> Header {
    let mut header = Header {
        rule: Some(Rule::Ring(rule)),
        space: Some(ring_space(size)),
        ..Header::default()
    };
    header.generation = generation.to_u64().unwrap_or_else(|| {
        header
            .notes
            .comments
            .push(format!("These are the bits of generation {generation}."));
        0
    });
    header
}

impl Workbench {
    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        self.open_source(Source::File(std::path::absolute(path)?))?;
        self.say(format!("Opened {}.", path.display()));
        self.remember_folder(path)
    }

    pub(super) fn open_source(&mut self, source: Source) -> Result<()> {
        let start = Request {
            source: Some(source.clone()),
            ..Request::default()
        }
        .resolve(DEFAULT_SIZE)?;
        self.open_start(start, Some(source))
    }

    /// Opens under the rule's own family, paused and fitted.
    pub(super) fn open_start(&mut self, mut start: Start, source: Option<Source>) -> Result<()> {
        let family = Family::of(start.rule);
        match (ring_edit(&mut start)?, &mut self.scenes[slot(family)]) {
            (Some(ring), _) => self.open_ring(ring)?,
            (
                None,
                Some(Scene {
                    world: World::Grid(document),
                    ..
                }),
            ) => document.open(start, source)?,
            (None, scene) => {
                let document = Document::new(&self.machine, start, source)?;
                *scene = Some(Scene::new(World::Grid(Box::new(document)), self.stage.viewport));
            }
        }
        self.enter(family)?;
        self.pause();
        (self.dialog, self.scene_mut().selection) = (None, None);
        self.scene_mut().samples.clear();
        self.fit()
    }

    fn remember_folder(&mut self, path: &Path) -> Result<()> {
        let folder = std::path::absolute(path)?
            .parent()
            .and_then(Path::to_str)
            .map(String::from);
        self.dialog = None;
        self.change_settings(|settings| settings.folder.clone_from(&folder))
    }

    /// The grid, or the focused ring, with the header that it is saved under.
    pub(super) fn subject(&mut self) -> Result<(&mut Simulation, Header)> {
        match &mut self.scene_mut().world {
            World::Grid(document) => {
                document.check_arrived()?;
                let header = document.simulation.header(&document.notes);
                Ok((&mut document.simulation, header))
            }
            World::Rings(multiverse) => {
                let universe = multiverse.focused_mut();
                let header = ring_header(universe.rule, universe.size, &universe.generation());
                Ok((&mut universe.simulation, header))
            }
        }
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        let (simulation, header) = self.subject()?;
        pattern::save(&std::path::absolute(path)?, &header, &mut simulation.contents())?;
        self.forget_drawing();
        self.say(format!("Saved {}.", path.display()));
        self.remember_folder(path)
    }

    /// The part of the view that no panel covers.
    fn maker(&self) -> Result<PictureMaker> {
        let mut camera: Camera = self.scene().camera;
        camera.crop_to_pixels(self.stage.free, Canvas::MAX_SIDE);
        PictureMaker::new(&self.machine.gpu, camera, self.palette())
    }

    pub(super) fn export(&mut self, path: &Path) -> Result<()> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(png) if png == "png" => {
                let (mut maker, (simulation, header)) = (self.maker()?, self.subject()?);
                let population = simulation.population()?;
                let pixels = maker.render_layers(&self.scene().world.layers())?;
                let cells = &mut self.subject()?.0.contents();
                maker.save(
                    path,
                    &pixels,
                    Shown {
                        header: &header,
                        cells,
                        population,
                    },
                )?;
                self.say(format!("Exported {}.", path.display()));
            }
            Some(gif) if gif == "gif" => self.film(path)?,
            _ => {
                return Err(
                    Error::input("end the name in .png for a picture, or .gif for a film").at(path.display()),
                );
            }
        }
        self.remember_folder(path)
    }

    /// A world of its own with the same cells, which can run on without the window.
    fn understudy(&mut self) -> Result<World> {
        let (machine, family, stage) = (self.machine.clone(), self.family, self.stage);
        Ok(match &mut self.scene_mut().world {
            World::Grid(document) => {
                document.check_arrived()?;
                let (rule, space, generation) = (document.rule(), document.space(), document.generation());
                let start = Start {
                    rule,
                    space,
                    generation,
                    notes: Notes::default(),
                    content: Content::Cells(Cells::default()),
                };
                let mut copy = Document::new(&machine, start, None)?;
                for areas in document.simulation.occupied()?.chunks(1024) {
                    copy.simulation.write(&document.simulation.read(areas)?)?;
                }
                World::Grid(Box::new(copy))
            }
            World::Rings(multiverse) => {
                let copy = Multiverse::new(&machine, multiverse.story(), multiverse.look.clone(), family)?;
                let mut scene = Scene::new(World::Rings(Box::new(copy)), stage.viewport);
                scene.fit(stage.free, stage.scale)?;
                scene.world
            }
        })
    }

    fn film(&mut self, path: &Path) -> Result<()> {
        let (maker, mut world, path) = (self.maker()?, self.understudy()?, path.to_owned());
        let speed = self.scene().speed;
        let every = (speed.per_second().min(20_000.0) / FILM_FRAMES_A_SECOND)
            .round()
            .max(1.0) as u64;
        let (stride, first) = (world.stride(speed), world.position());
        self.say(format!("Filming {}…", path.display()));
        self.jobs.start(move || {
            replace_file(&path, |out| {
                let mut film = Film::new(maker, out)?;
                for frame in 0..FILM_FRAMES {
                    let goal = world.snapped(first.saturating_add(frame * every.max(stride)), stride);
                    while !world.work(goal, Instant::now() + Duration::from_secs(1))? {}
                    film.add_frame(&world.layers())?;
                }
                film.finish().map(drop)
            })?;
            Ok(move |bench: &mut Self| bench.say(format!("Exported {}.", path.display())))
        });
        Ok(())
    }
}
