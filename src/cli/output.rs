//! Where `--out` goes: a pattern file, a picture or a film.

use std::path::{Path, PathBuf};

use super::console::say;
use super::flags::Where;
use super::look::Look;
use crate::engine::{Engine, KeptCells};
use crate::error::{Error, ErrorKind, Result};
use crate::export::{FRAMES_A_SECOND, Film, Framing, MOST_GIF_FRAMES_A_SECOND, Mp4, PictureMaker, Shown};
use crate::gpu::{Drawing, Gpu};
use crate::memory;
use crate::pattern::{self, CellSource, Format, Header, Notes, Target, replace_file};
use crate::simulation::{Backend, Simulation};
use crate::view::Viewport;

const PICTURE: Viewport = [2048; 2];
const FILM: Viewport = [640; 2];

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
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The first generation, one in every so many after it, and the last.
fn frames(first: u64, last: u64, every: u64) -> impl Iterator<Item = u64> {
    (first..last)
        .step_by(usize::try_from(every).unwrap_or(usize::MAX))
        .chain([last])
}

/// Refuses a place where no file can be made, before a long run is wasted.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = folder_of(path);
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
    pub fn new(path: &Path, header: &Header, look: Look, place: &Where, backend: &Backend) -> Result<Self> {
        check_writable(path)?;
        let rate = look.fps.unwrap_or(FRAMES_A_SECOND);
        let kind = if has_extension(path, "gif") {
            if rate > MOST_GIF_FRAMES_A_SECOND {
                return Err(Error::input(format!(
                    "a GIF plays at most {MOST_GIF_FRAMES_A_SECOND} frames a second; lower --fps, or write an .mp4"
                )));
            }
            Kind::Film(place.gpu_for_drawing(backend)?, FilmFormat::Gif)
        } else if has_extension(path, "mp4") {
            Mp4::check_encoder(rate).map_err(|error| error.at(path.display()))?;
            Kind::Film(place.gpu_for_drawing(backend)?, FilmFormat::Mp4)
        } else {
            let target = Target::for_path(path)?;
            target.check(header).map_err(|error| error.at(path.display()))?;
            match (target.format == Format::Png && !target.gzip).then(|| place.gpu_for_drawing(backend)) {
                Some(Err(error))
                    if error.kind() == ErrorKind::NoAdapter && look.at.is_none() && look.theme.is_none() =>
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
        })
    }

    pub fn is_drawn(&self) -> bool {
        !matches!(self.kind, Kind::Pattern)
    }

    pub fn is_film(&self) -> bool {
        matches!(self.kind, Kind::Film(..))
    }

    /// A picture of a ring shows its latest generations, so they must be kept from the start.
    pub fn prepare(&self, simulation: Simulation) -> Result<Simulation> {
        match &self.kind {
            Kind::Picture(gpu) | Kind::Film(gpu, _) if simulation.rule().is_ring() => {
                simulation.drawable(gpu)
            }
            _ => Ok(simulation),
        }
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
            Kind::Pattern => match simulation.tree(memory::available())? {
                Some(mut tree) => match self.check_size(header, &mut tree) {
                    Ok(()) => pattern::save(&self.path, header, &mut tree),
                    Err(refusal) if has_run => Err(self.save_instead(refusal, header, &mut tree)),
                    Err(refusal) => Err(refusal),
                },
                None => pattern::save(&self.path, header, &mut simulation.contents()),
            },
            Kind::Picture(gpu) => {
                let population = simulation.exact_population()?;
                let framing = match self.look.at {
                    Some(position) => Framing::At(position),
                    None => Framing::Around(simulation.extent()?),
                };
                let mut maker = self.maker(gpu, simulation, framing, PICTURE)?;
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
            Kind::Film(..) => Ok(()),
        }
    }

    fn maker(
        &self,
        gpu: &Gpu,
        simulation: &Simulation,
        framing: Framing,
        default: Viewport,
    ) -> Result<PictureMaker> {
        let Look { picture, theme, .. } = self.look;
        PictureMaker::framing_simulation(
            gpu,
            simulation,
            framing,
            picture.unwrap_or(default),
            theme.unwrap_or_default(),
        )
    }

    /// What a film to `target` shows. On the plane that has to hold the whole run, which is made once to find out.
    pub fn frame_film(&self, simulation: &mut Simulation, target: u64, every: u64) -> Result<Framing> {
        if let Some(position) = self.look.at {
            return Ok(Framing::At(position));
        }
        let first = simulation.generation();
        let mut live = simulation.extent()?;
        if simulation.space().size().is_none() {
            let start = KeptCells::of(simulation)?;
            for stop in frames(first, target, every) {
                simulation.advance(stop, None)?;
                live = Some(simulation.extent()?)
                    .filter(|now| now.size().cells() > 0)
                    .map_or(live, |now| now.union(live));
            }
            start.put_on(simulation)?;
            simulation.set_generation(first);
        }
        Ok(Framing::Around(live))
    }

    /// Goes to `target` by calling `run_to`, and adds a frame to the film every so many generations.
    pub fn film(
        &self,
        simulation: &mut Simulation,
        framing: Framing,
        target: u64,
        every: u64,
        mut run_to: impl FnMut(&mut Simulation, u64) -> Result<()>,
    ) -> Result<()> {
        let Kind::Film(gpu, format) = &self.kind else {
            return Ok(());
        };
        let maker = self.maker(gpu, simulation, framing, FILM)?;
        let rate = self.look.fps.unwrap_or(FRAMES_A_SECOND);
        let mut for_each_frame = |add: &mut dyn FnMut(Drawing) -> Result<()>| {
            frames(simulation.generation(), target, every).try_for_each(|stop| {
                run_to(simulation, stop)?;
                add(simulation.drawing())
            })
        };
        replace_file(&self.path, |out| match format {
            FilmFormat::Gif => {
                let mut film = Film::new(maker, rate, out)?;
                for_each_frame(&mut |drawing| film.add_frame(drawing))?;
                film.finish().map(drop)
            }
            FilmFormat::Mp4 => {
                let mut film = Mp4::new(maker, rate)?;
                for_each_frame(&mut |drawing| film.add_frame(drawing))?;
                film.finish(out)
            }
        })
    }
}
