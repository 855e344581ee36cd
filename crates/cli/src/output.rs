//! Where `--out` goes: a pattern file, a picture or a film.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use dihedra::export::{
    FRAMES_A_SECOND, Film, Framing, MOST_GIF_FRAMES_A_SECOND, Mp4, PictureMaker, has_extension,
};
use dihedra::render::{Drawing, LookPass};
use dihedra::run::{Event, Run};
use dihedra::simulation::Simulation;
use dihedra::{Backend, Gpu, Grid};
use dihedra_core::engine::{Engine, KeptCells};
use dihedra_core::error::{Error, ErrorKind, Result};
use dihedra_core::memory;
use dihedra_core::pattern::{self, CellSource, Format, Header, Target, replace_file};
use dihedra_core::view::Viewport;

use super::console::say;
use super::look::Look;

const PICTURE: Viewport = [2048; 2];
const FILM: Viewport = [640; 2];

/// A trail has faded after this many generations.
const WATCHED_GENERATIONS: u64 = 32;

#[derive(Clone, Copy)]
enum FilmFormat {
    Gif,
    Mp4,
}

enum Kind {
    Pattern,
    Picture(Gpu),
    Film(Gpu, FilmFormat),
}

pub struct Output {
    path: PathBuf,
    kind: Kind,
    look: Look,
    /// What has watched the last generations, if a picture shows their traces.
    watcher: Cell<Option<PictureMaker>>,
}

/// Whether the file's name asks for a picture or a film.
pub fn is_drawn_format(path: &Path) -> bool {
    ["png", "gif", "mp4"]
        .iter()
        .any(|drawn| has_extension(path, drawn))
}

/// The first generation, one in every so many after it, and the last.
fn frames(first: u64, last: u64, every: u64) -> impl Iterator<Item = u64> {
    (first..last)
        .step_by(usize::try_from(every).unwrap_or(usize::MAX))
        .chain([last])
}

impl Output {
    pub fn new(path: &Path, header: &Header, look: Look, backend: &Backend) -> Result<Self> {
        let rate = look.fps.unwrap_or(FRAMES_A_SECOND);
        let kind = if has_extension(path, "gif") {
            if rate > MOST_GIF_FRAMES_A_SECOND {
                return Err(Error::input(format!(
                    "a GIF plays at most {MOST_GIF_FRAMES_A_SECOND} frames a second; lower --fps, or write an .mp4"
                )));
            }
            Kind::Film(backend.open_gpu().cloned()?, FilmFormat::Gif)
        } else if has_extension(path, "mp4") {
            Mp4::check_encoder(path, rate).map_err(|error| error.at(path.display()))?;
            Kind::Film(backend.open_gpu().cloned()?, FilmFormat::Mp4)
        } else {
            let target = Target::for_path(path)?;
            target.check(header).map_err(|error| error.at(path.display()))?;
            match (target.format == Format::Png && !target.gzip).then(|| backend.open_gpu().cloned()) {
                Some(Err(error))
                    if error.kind() == ErrorKind::NoAdapter
                        && (look.at, look.theme, look.parts) == (None, None, None) =>
                {
                    say("note: with no adapter to draw on, the picture has one pixel a cell");
                    Kind::Pattern
                }
                Some(gpu) => Kind::Picture(gpu?),
                None => Kind::Pattern,
            }
        };
        Ok(Self {
            path: path.to_owned(),
            kind,
            look,
            watcher: Cell::default(),
        })
    }

    pub fn is_drawn(&self) -> bool {
        !matches!(self.kind, Kind::Pattern)
    }

    pub fn is_film(&self) -> bool {
        matches!(self.kind, Kind::Film(..))
    }

    /// Refuses cells that are too many for the format.
    pub fn check_size(&self, header: &Header, cells: &mut dyn CellSource) -> Result<()> {
        match self.kind {
            Kind::Pattern => Target::for_path(&self.path)?
                .check_size(header, cells)
                .map_err(|error| error.at(self.path.display())),
            Kind::Picture(_) | Kind::Film(..) => Ok(()),
        }
    }

    /// Saves a result that could not be written to the output, so that it is not lost. It gets a free name and a format
    /// that holds anything, beside the output or else in the present folder. Adds that name to the `failure`.
    pub fn save_elsewhere(&self, failure: Error, grid: &mut Grid) -> Error {
        let header = &grid.header();
        let is_file =
            self.path != Path::new("-") && self.path.metadata().ok().is_none_or(|found| found.is_file());
        let mut tree = grid.simulation_mut().tree(memory::available()).ok().flatten();
        let extension = if tree.is_some() { "mc" } else { "dihedra" };
        let stems = is_file
            .then_some(self.path.as_path())
            .into_iter()
            .chain([Path::new("dihedra")]);
        let mut save = |path: &PathBuf| match &mut tree {
            Some(tree) => pattern::save(path, header, tree),
            None => grid.save(path),
        };
        let saved = stems
            .map(|stem| stem.with_added_extension(format!("{}.{extension}", header.generation)))
            .find(|path| !path.exists() && save(path).is_ok());
        match saved {
            Some(path) => Error::failed(format!("{failure}. It is saved in {} instead", path.display())),
            None => failure,
        }
    }

    /// Writes the present generation. A film is already written by then.
    pub fn save(&self, grid: &mut Grid) -> Result<()> {
        let header = &grid.header();
        let simulation = grid.simulation_mut();
        if has_extension(&self.path, "npy") && simulation.rule().alternates() && header.generation % 2 == 1 {
            say(
                "note: an array opens as generation 0, and this rule steps odd generations differently; to go on from here, write .rle or .dihedra",
            );
        }
        match &self.kind {
            Kind::Pattern => simulation.save(&self.path, header, |_, _| Ok(())),
            Kind::Picture(gpu) => {
                simulation.step(0)?;
                let maker = self.watcher.take();
                let mut maker = maker.map_or_else(|| self.picture_maker(gpu, simulation, 0), Ok)?;
                let pixels = maker.render_drawing(simulation.drawing())?;
                maker.save(&self.path, &pixels, header, simulation)
            }
            Kind::Film(..) => Ok(()),
        }
    }

    fn picture_maker(&self, gpu: &Gpu, simulation: &mut Simulation, margin: i64) -> Result<PictureMaker> {
        let framing = match self.look.at {
            Some(position) => Framing::At(position),
            None => Framing::Around(simulation.extent()?.grown(margin)),
        };
        self.maker(gpu, simulation, framing, PICTURE)
    }

    /// Runs to `target`. If the output is a picture whose look shows the past, the last generations are drawn for it.
    pub fn run_for_picture(&self, run: &mut Run, target: u64, mut tell: impl FnMut(Event)) -> Result<()> {
        if let (Kind::Picture(gpu), true) = (&self.kind, self.look.parts.unwrap_or_default().remembers()) {
            let first = target
                .saturating_sub(WATCHED_GENERATIONS)
                .max(run.grid.generation());
            run.go_to(first, &mut tell)?;
            // Few patterns spread faster than this.
            let margin = (target - first).div_ceil(2) as i64;
            let mut maker = self.picture_maker(gpu, run.grid.simulation_mut(), margin)?;
            for generation in first..target {
                run.go_to(generation, &mut tell)?;
                maker.render_drawing(run.grid.simulation_mut().drawing())?;
            }
            self.watcher.set(Some(maker));
        }
        run.go_to(target, tell)
    }

    fn maker(
        &self,
        gpu: &Gpu,
        simulation: &Simulation,
        framing: Framing,
        default: Viewport,
    ) -> Result<PictureMaker> {
        let Look {
            picture,
            theme,
            parts,
            ..
        } = self.look;
        let maker = PictureMaker::framing_simulation(
            gpu,
            simulation,
            framing,
            picture.unwrap_or(default),
            theme.unwrap_or_default(),
        )?;
        Ok(match parts {
            Some(parts) => maker.with_look(LookPass::new(gpu), parts),
            None => maker,
        })
    }

    /// What a film to `target` shows. On the plane it must hold every frame, so the whole run is made once to measure it.
    pub fn frame_film(&self, simulation: &mut Simulation, target: u64, every: u64) -> Result<Framing> {
        if let Some(position) = self.look.at {
            return Ok(Framing::At(position));
        }
        let first = simulation.generation();
        let mut live = simulation.extent()?;
        if simulation.space().size().is_none() {
            let start = KeptCells::of(simulation)?;
            for stop in frames(first, target, every) {
                // The real run will fail there too, and then saves what it has.
                if simulation.advance(stop, None).is_err() {
                    break;
                }
                live = Some(simulation.extent()?)
                    .filter(|now| now.size().cells() > 0)
                    .map_or(live, |now| now.union(live));
            }
            start.put_on(simulation)?;
            simulation.set_generation(first);
        }
        Ok(Framing::Around(live))
    }

    /// Goes to `target`, and adds a frame to the film every so many generations. If the run stops
    /// early, the film is saved as far as it got. The inner result is the run's, and the outer one the file's.
    pub fn film(
        &self,
        run: &mut Run,
        framing: Framing,
        target: u64,
        every: u64,
        mut tell: impl FnMut(Event),
    ) -> Result<Result<()>> {
        let Kind::Film(gpu, format) = &self.kind else {
            return Ok(Ok(()));
        };
        let maker = self.maker(gpu, run.grid.simulation(), framing, FILM)?;
        let rate = self.look.fps.unwrap_or(FRAMES_A_SECOND);
        let mut ran = Ok(());
        let mut for_each_frame = |add: &mut dyn FnMut(Drawing) -> Result<()>| {
            for stop in frames(run.grid.generation(), target, every) {
                ran = run.go_to(stop, &mut tell);
                if ran.is_err() {
                    // This fails if the device was lost, and the earlier frames are still worth keeping.
                    add(run.grid.simulation_mut().drawing()).ok();
                    break;
                }
                add(run.grid.simulation_mut().drawing())?;
            }
            Ok::<_, Error>(())
        };
        replace_file(&self.path, |out| match format {
            FilmFormat::Gif => {
                let mut film = Film::new(maker, rate, out)?;
                for_each_frame(&mut |drawing| film.add_frame(drawing))?;
                film.finish().map(drop)
            }
            FilmFormat::Mp4 => {
                let mut film = Mp4::new(&self.path, maker, rate)?;
                for_each_frame(&mut |drawing| film.add_frame(drawing))?;
                film.finish(out)
            }
        })?;
        Ok(ran)
    }
}
