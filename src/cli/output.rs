//! Where `--out` goes: a pattern file, a picture or a film.

use std::path::{Path, PathBuf};

use super::console::say;
use super::flags::Where;
use super::outcome::Stepper;
use crate::engine::{Engine, KeptCells};
use crate::error::{Error, ErrorKind, Result};
use crate::export::{Film, PictureMaker, Shown};
use crate::gpu::Gpu;
use crate::pattern::{self, CellSource, Format, Header, Notes, Target, replace_file};
use crate::simulation::{Backend, Simulation};
use crate::view::Viewport;

const PICTURE: Viewport = [2048; 2];
const FILM: Viewport = [640; 2];

enum Kind {
    Pattern,
    Picture(Gpu),
    Film(Gpu),
}

pub struct Output {
    path: PathBuf,
    kind: Kind,
    largest: Option<Viewport>,
}

/// Refuses a place where no file can be made, before a long run is wasted.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let problem = match path.metadata() {
        _ if path == Path::new("-") => return Ok(()),
        Ok(file) if file.is_dir() => "that is a folder".to_owned(),
        Ok(file) if !file.is_file() => return Ok(()),
        _ => match tempfile::tempfile_in(folder) {
            Ok(_) => return Ok(()),
            Err(_) if !folder.is_dir() => format!("there is no folder {}", folder.display()),
            Err(cause) => format!("no file can be made in {}: {}", folder.display(), cause.kind()),
        },
    };
    Err(Error::input(problem).at(path.display()))
}

impl Output {
    pub fn new(
        path: &Path,
        header: &Header,
        largest: Option<Viewport>,
        place: &Where,
        backend: &Backend,
    ) -> Result<Self> {
        check_writable(path)?;
        let kind = if path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("gif"))
        {
            Kind::Film(place.gpu_for_drawing(backend)?)
        } else {
            let target = Target::for_path(path)?;
            target.check(header).map_err(|error| error.at(path.display()))?;
            match (target.format == Format::Png && !target.gzip).then(|| place.gpu_for_drawing(backend)) {
                Some(Err(error)) if error.kind() == ErrorKind::NoAdapter => {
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
            largest,
        })
    }

    pub fn is_film(&self) -> bool {
        matches!(self.kind, Kind::Film(_))
    }

    /// A picture of a ring shows its latest generations, so they must be kept from the start.
    pub fn prepare(&self, simulation: Simulation) -> Result<Simulation> {
        match &self.kind {
            Kind::Picture(gpu) | Kind::Film(gpu) if simulation.rule().is_ring() => simulation.drawable(gpu),
            _ => Ok(simulation),
        }
    }

    /// Refuses cells that are too many for the format.
    pub fn check_size(&self, header: &Header, cells: &mut dyn CellSource) -> Result<()> {
        match self.kind {
            Kind::Pattern => Target::for_path(&self.path)?
                .check_size(header, cells)
                .map_err(|error| error.at(self.path.display())),
            Kind::Picture(_) | Kind::Film(_) => Ok(()),
        }
    }

    /// For a tree that has outgrown the format during the run. So that the run is not lost, it is saved as a macrocell
    /// under a name that is free.
    fn save_instead(&self, refusal: Error, header: &Header, tree: &mut dyn CellSource) -> Error {
        let stem = if self.path == Path::new("-") {
            Path::new("dihedra")
        } else {
            &self.path
        };
        let instead = stem.with_added_extension(format!("{}.mc", header.generation));
        match !instead.exists() && pattern::save(&instead, header, tree).is_ok() {
            true => Error::failed(format!("{refusal}. It is saved in {} instead", instead.display())),
            false => refusal,
        }
    }

    /// Writes the present generation. A film is already written by then.
    pub fn save(&self, simulation: &mut Simulation, notes: &Notes, has_run: bool) -> Result<()> {
        let header = &simulation.header(notes);
        match &self.kind {
            Kind::Pattern => match simulation.tree(u64::MAX)? {
                Some(mut tree) => match self.check_size(header, &mut tree) {
                    Ok(()) => pattern::save(&self.path, header, &mut tree),
                    Err(refusal) if has_run => Err(self.save_instead(refusal, header, &mut tree)),
                    Err(refusal) => Err(refusal),
                },
                None => pattern::save(&self.path, header, &mut simulation.contents()),
            },
            Kind::Picture(gpu) => {
                let population = simulation.exact_population()?;
                let live = simulation.extent()?;
                let mut maker =
                    PictureMaker::framing_simulation(gpu, simulation, live, self.largest.unwrap_or(PICTURE))?;
                let pixels = maker.render_drawing(simulation.drawing())?;
                maker.save(
                    &self.path,
                    &pixels,
                    Shown {
                        header,
                        cells: &mut simulation.contents(),
                        population,
                    },
                )
            }
            Kind::Film(_) => Ok(()),
        }
    }

    /// Runs to `target`, and adds a frame to the film every so many generations.
    pub fn film(
        &self,
        simulation: &mut Simulation,
        stepper: &mut Stepper,
        target: u64,
        every: u64,
    ) -> Result<()> {
        let Kind::Film(gpu) = &self.kind else {
            return Ok(());
        };
        let first = simulation.generation();
        let stops = || {
            (first..target)
                .step_by(usize::try_from(every).unwrap_or(usize::MAX))
                .chain([target])
        };
        let mut live = simulation.extent()?;
        if simulation.space().size().is_none() {
            // The frame has to hold the whole run, so it is run once first to find how far it goes.
            let start = KeptCells::of(simulation)?;
            for stop in stops() {
                simulation.advance(stop, None)?;
                live = Some(simulation.extent()?)
                    .filter(|now| now.size().cells() > 0)
                    .map_or(live, |now| now.union(live));
            }
            start.put_on(simulation)?;
            simulation.set_generation(first);
        }
        let maker = PictureMaker::framing_simulation(gpu, simulation, live, self.largest.unwrap_or(FILM))?;
        replace_file(&self.path, |out| {
            let mut film = Film::new(maker, out)?;
            for stop in stops() {
                stepper.run_to(simulation, stop)?;
                film.add_frame(simulation.drawing())?;
            }
            film.finish().map(drop)
        })
    }
}
