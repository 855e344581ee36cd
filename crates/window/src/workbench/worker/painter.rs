//! Draws the cells into pictures for the window to show.

use std::time::Duration;

use dihedra::Gpu;
use dihedra::render::{Drawing, LookPass, Passage, RuleWall};
use dihedra_core::blocking::block_on;
use dihedra_core::error::{Error, Result};
use dihedra_core::rule::Rule;
use dihedra_core::view::{Camera, Look, Palette, Raster};
use web_time::Instant;

use crate::workbench::event::{DrawnPicture, Picture};
use crate::workbench::request::PictureRequest;

/// During a run, the minimap is drawn this often.
const BETWEEN_MINIMAPS: Duration = Duration::from_millis(500);

pub enum Subject<'a, 'b> {
    Scene(&'a mut Drawing<'b>),
    Wall(&'a mut RuleWall),
}

/// The last two pictures of one thing. The window is showing the later one, so the next reuses the texture of the
/// earlier.
struct Series {
    /// `None` where there is no GPU.
    pass: Option<LookPass>,
    pictures: [Option<Picture>; 2],
}

impl Series {
    fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            pass: gpu.map(LookPass::new),
            pictures: [None, None],
        }
    }

    fn add(
        &mut self,
        subject: Subject,
        camera: &Camera,
        palette: &Palette,
        look: Look,
        passage: Passage,
    ) -> Result<Picture> {
        let old = self.pictures[1].take().and_then(|old| old.on_gpu().cloned());
        let picture = match (&mut self.pass, subject) {
            (Some(pass), Subject::Scene(drawing)) => {
                Picture::OnGpu(pass.draw(drawing, camera, palette, look, passage, old)?.into())
            }
            (Some(pass), Subject::Wall(wall)) => {
                Picture::OnGpu(pass.draw_wall(wall, palette, look, passage, old)?.into())
            }
            (None, Subject::Scene(Drawing::Engine(engine))) => {
                Picture::OnHost(block_on(Raster::of(*engine, camera, palette))?.into())
            }
            (None, _) => return Err(needs_gpu()),
        };
        self.pictures = [Some(picture.clone()), self.pictures[0].take()];
        Ok(picture)
    }
}

fn needs_gpu() -> Error {
    Error::failed("that needs WebGPU")
}

pub struct Painter {
    gpu: Option<Gpu>,
    views: Series,
    minimaps: Series,
    /// Of the tab that is compared side by side.
    beside: Series,
    last_beside: Option<PictureRequest>,
    last: Option<(PictureRequest, Rule)>,
    last_minimap: Option<(PictureRequest, Instant)>,
}

/// What happened to the cells between two requests.
fn passage(last: &PictureRequest, now: &PictureRequest) -> Passage {
    let generation = |request: &PictureRequest| {
        request
            .wall
            .map_or(request.cells.position, |(_, generation)| generation)
    };
    let subject = |request: &PictureRequest| (request.view, request.wall.map(|(number, _)| number));
    let has_changed = last.cells != now.cells;
    if subject(last) != subject(now)
        || generation(now) < generation(last)
        || generation(now) == 0 && has_changed
    {
        Passage::Replaced
    } else if generation(now) > generation(last) || has_changed && last.is_moving {
        Passage::Ran
    } else {
        Passage::Stood
    }
}

impl Painter {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self {
            gpu: gpu.cloned(),
            views: Series::new(gpu),
            minimaps: Series::new(gpu),
            beside: Series::new(gpu),
            last_beside: None,
            last: None,
            last_minimap: None,
        }
    }

    /// A pass that starts with the trails that are on screen.
    pub fn pass_for_export(&mut self) -> Result<LookPass> {
        self.views
            .pass
            .as_mut()
            .map(LookPass::branch)
            .ok_or_else(needs_gpu)
    }

    fn minimap(
        &mut self,
        request: &PictureRequest,
        drawing: &mut Drawing,
        palette: &Palette,
    ) -> Result<Option<Picture>> {
        let Some(camera) = request.minimap else {
            return Ok(None);
        };
        let is_good_enough = |(last, at): (PictureRequest, Instant)| {
            let is_recent =
                last.cells == request.cells || request.is_moving && at.elapsed() < BETWEEN_MINIMAPS;
            is_recent
                && (last.view, last.minimap, last.theme) == (request.view, request.minimap, request.theme)
        };
        if !self.last_minimap.is_some_and(is_good_enough) {
            self.minimaps.add(
                Subject::Scene(drawing),
                &camera,
                palette,
                Look::PLAIN,
                Passage::Stood,
            )?;
            self.last_minimap = Some((*request, Instant::now()));
        }
        Ok(self.minimaps.pictures[0].clone())
    }

    /// The next picture of the view brings it along.
    pub fn draw_beside(&mut self, request: &PictureRequest, drawing: &mut Drawing) -> Result<()> {
        let Some(rule) = drawing.rule() else { return Ok(()) };
        let palette = &Palette::themed(&rule, request.theme);
        let last = self.last_beside.replace(*request);
        let passage = last.map_or(Passage::Replaced, |last| passage(&last, request));
        let PictureRequest { camera, look, .. } = *request;
        self.beside
            .add(Subject::Scene(drawing), &camera, palette, look, passage)
            .map(drop)
    }

    /// Nothing if the last picture was of the same request.
    pub fn draw(
        &mut self,
        request: PictureRequest,
        rule: &Rule,
        subject: Subject,
    ) -> Result<Option<DrawnPicture>> {
        if self.last == Some((request, rule.clone())) {
            return Ok(None);
        }
        // On a software adapter, drawing takes its time from the stepping. So it is timed with the queue empty.
        let finish = |gpu: &Option<Gpu>| match gpu {
            Some(gpu) if gpu.is_software() => gpu.wait(None, None).map(drop),
            _ => Ok(()),
        };
        finish(&self.gpu)?;
        let began = Instant::now();
        let palette = &Palette::themed(rule, request.theme);
        let passage = self
            .last
            .clone()
            .map_or(Passage::Replaced, |(last, _)| passage(&last, &request));
        let PictureRequest { camera, look, .. } = request;
        let (picture, minimap) = match subject {
            Subject::Scene(drawing) => (
                self.views
                    .add(Subject::Scene(drawing), &camera, palette, look, passage)?,
                self.minimap(&request, drawing, palette)?,
            ),
            wall => (self.views.add(wall, &camera, palette, look, passage)?, None),
        };
        finish(&self.gpu)?;
        self.last = Some((request, rule.clone()));
        Ok(Some(DrawnPicture {
            request,
            picture,
            minimap,
            beside: request.beside.and(self.beside.pictures[0].clone()),
            cost: began.elapsed(),
        }))
    }
}
