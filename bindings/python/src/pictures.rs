//! Colours and file formats for what a notebook shows.

use dihedra::Result;
use dihedra::export::{FRAMES_A_SECOND, Gif};
use dihedra_core::pattern::picture::write_picture;
use dihedra_core::rule::Rule;
use dihedra_core::view::Palette;
use numpy::{PyReadonlyArray3, PyReadonlyArray4};
use pyo3::prelude::*;

use crate::rules::rule_of;
use crate::session::backend;
use crate::work::work;

pub fn png_of([width, height]: [u32; 2], rgba: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    write_picture(&mut file, width, height, rgba, None).map(|()| file)
}

/// Four bytes for each state.
pub fn colours_of(rule: &Rule) -> Vec<u8> {
    Palette::for_rule(rule).rgba().concat()
}

#[pyfunction]
pub fn colours(py: Python<'_>, rule: &str) -> PyResult<Vec<u8>> {
    work(py, |_| Ok(colours_of(&rule_of(rule, backend().context())?)))
}

#[pyfunction]
pub fn png(py: Python<'_>, pixels: PyReadonlyArray3<'_, u8>) -> PyResult<Vec<u8>> {
    let ((height, width, _), pixels) = (pixels.as_array().dim(), pixels.as_slice()?);
    work(py, |_| png_of([width as u32, height as u32], pixels))
}

#[pyfunction]
pub fn gif(py: Python<'_>, frames: PyReadonlyArray4<'_, u8>) -> PyResult<Vec<u8>> {
    let ((_, height, width, _), frames) = (frames.as_array().dim(), frames.as_slice()?);
    work(py, |call| {
        let mut gif = Gif::new([width as u16, height as u16], FRAMES_A_SECOND, Vec::new())?;
        for frame in frames.chunks(4 * width * height) {
            call.go_on(None)?;
            gif.add_frame(frame.to_vec())?;
        }
        gif.finish()
    })
}
