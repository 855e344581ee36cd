//! An MP4 film, which `ffmpeg` encodes from frames that are piped to it.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use dihedra_core::error::{Error, Result};
use dihedra_core::pattern::{draft_beside, folder_of};
use dihedra_core::view::{Colour, Viewport};
use tempfile::NamedTempFile;

use super::picture::PictureMaker;
use crate::gpu::Drawing;

/// A running `ffmpeg`. It writes a draft of its own, because an MP4 cannot be written front to back.
struct Encoder {
    process: Child,
    film: NamedTempFile,
    complaints: File,
}

impl Encoder {
    /// The usual codecs need even sides, so an odd one gets a line of `border`.
    fn start(
        target: &Path,
        [width, height]: Viewport,
        frames_a_second: f64,
        [red, green, blue]: Colour,
    ) -> Result<Self> {
        let film = draft_beside(target)?;
        let complaints = tempfile::tempfile_in(folder_of(film.path()))?;
        let [even_width, even_height] = [width, height].map(|side| side.next_multiple_of(2));
        let input =
            format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {frames_a_second} -i pipe:0");
        let filters = format!(
            "-vf pad={even_width}:{even_height}:color=0x{red:02x}{green:02x}{blue:02x},scale=out_color_matrix=bt709"
        );
        // No codec is named, so that a build without x264 takes another. Each uses its own measure of quality.
        let output = "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -crf 16 -q:v 2 \
                      -movflags +faststart -f mp4 -y";
        let process = Command::new("ffmpeg")
            .args(
                ["-loglevel error", &input, &filters, output]
                    .into_iter()
                    .flat_map(str::split_whitespace),
            )
            // The path is absolute, so ffmpeg takes no part of it for a flag or a protocol.
            .arg(film.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn()
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => Error::failed(
                    "an MP4 needs the program ffmpeg, which is not on the PATH; install it, or write a .gif",
                ),
                _ => Error::failed(format!("ffmpeg cannot be started: {error}")),
            })?;
        Ok(Self {
            process,
            film,
            complaints,
        })
    }

    fn add_frame(&mut self, pixels: &[u8]) -> Result<()> {
        let pipe = self
            .process
            .stdin
            .as_mut()
            .expect("it is open until the film ends");
        // If the pipe is closed, what ffmpeg said tells more than that.
        pipe.write_all(pixels).or_else(|error| {
            self.finish()?;
            Err(Error::failed(format!(
                "ffmpeg stopped before the last frame: {error}"
            )))
        })
    }

    fn finish(&mut self) -> Result<File> {
        // This closes the pipe first.
        let status = self.process.wait()?;
        if status.success() {
            return match self.film.as_file().metadata()?.len() {
                0 => Err(Error::failed("ffmpeg wrote no film")),
                _ => Ok(self.film.reopen()?),
            };
        }
        let mut complaints = Vec::new();
        self.complaints.rewind()?;
        self.complaints.read_to_end(&mut complaints)?;
        let complaints = String::from_utf8_lossy(&complaints);
        let first = complaints.lines().next().unwrap_or("it gave no reason");
        Err(Error::failed(format!("ffmpeg failed ({status}): {first}")))
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // Neither can do harm if it has ended already.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// An MP4 that `ffmpeg` is encoding.
pub struct Mp4 {
    maker: PictureMaker,
    encoder: Encoder,
}

impl Mp4 {
    /// Encodes one small frame, to find out before a long run whether films can be made.
    pub fn check_encoder(target: &Path, frames_a_second: f64) -> Result<()> {
        let mut encoder = Encoder::start(target, [16, 16], frames_a_second, Colour::default())?;
        encoder.add_frame(&[0; 4 * 16 * 16])?;
        encoder.finish().map(drop)
    }

    /// A film that will be saved at `target`.
    pub fn new(target: &Path, maker: PictureMaker, frames_a_second: f64) -> Result<Self> {
        let encoder = Encoder::start(
            target,
            maker.camera.viewport,
            frames_a_second,
            maker.palette.states[0],
        )?;
        Ok(Self { maker, encoder })
    }

    /// Takes a picture as the next frame.
    pub fn add_frame(&mut self, drawing: Drawing) -> Result<()> {
        self.encoder.add_frame(&self.maker.render_drawing(drawing)?)
    }

    /// Waits for `ffmpeg`, and copies the film to `out`.
    pub fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        io::copy(&mut self.encoder.finish()?, out)?;
        Ok(())
    }
}
