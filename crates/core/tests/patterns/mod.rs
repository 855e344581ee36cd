//! Pattern files.

mod archives;
mod backgrounds;
mod diagrams;
mod golly;
mod library;
mod marks;
mod memory;
mod notices;
mod pictures;
mod reading;
mod refusals;
mod round_trip;
mod saving;
mod snapshots;
mod tables;
mod trees;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use dihedra_core::error::Result;
use dihedra_core::grid::{Cells, Point};
use dihedra_core::pattern::{self, Format, Header, Opened, Pattern, ReadOptions, Target};
use dihedra_core::rule::Rule;
use dihedra_test_support::defaults::read_options;
use dihedra_test_support::patterns::*;
