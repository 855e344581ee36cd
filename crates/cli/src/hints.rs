//! The command line's advice for an error. Only here does an error get to name a flag or a command.

use dihedra_core::error::{Error, Hint};

/// The error's message, followed by the way out if there is one.
pub fn explained(error: &Error) -> String {
    format!("{error}{}", error.hint().map_or("", advice))
}

/// The words for a hint, which continue the error's sentence.
pub fn advice(hint: Hint) -> &'static str {
    match hint {
        Hint::ListRules => " (`dihedra rules` lists the families)",
        Hint::TableFolder => {
            " (`dihedra rules` lists the families, and --rules DIR names a folder of tables)"
        }
        Hint::DropBoundaries => "; to leave them out, give the plain rule with --rule",
        Hint::ReadAsRelative => "; for Golly's reading, give the rule with --rule and add /relative",
        Hint::ListPatterns => " (`dihedra patterns` lists them)",
        Hint::NameTheRule => ", so give one with --rule",
        Hint::NameARingRule => "; add a rule such as --rule XOR-1L or --rule W30",
        Hint::RingLength => "; give one number as --size",
        Hint::FindRingPeriod => "; `dihedra ring --period` finds its cycle",
        Hint::GridApartFromRule => "; give that with --size and --edges",
        Hint::OtherEdges => "; choose others with --edges and --size",
        Hint::BoundedEdges => "; use --edges torus or --edges dead, with a --size",
        Hint::LargerGrid => "; give a larger --size",
        Hint::LargerGridOrPlane => "; give a larger --size, or --edges infinite",
        Hint::NoSize => "; leave out --size",
        Hint::NoSizeOrNoEdges => "; leave out --size or --edges",
        Hint::NoSoup => ", by leaving out the pattern, or --soup and --density",
        Hint::GpuEngine => "; use --engine gpu",
        Hint::AnyEngine => "; leave out --engine, or choose the plane with --edges infinite",
        Hint::ReferenceEngine => "; headless commands also run with --engine reference",
        Hint::StripsKernel => "; use --kernel strips, or leave out --strip",
        Hint::BlocksKernel => "; use --kernel blocks",
        Hint::BlocksOrShuffleKernel => "; use --kernel blocks or shuffle",
        Hint::ReportWithVerify => ", with the output of `dihedra verify --json`",
        Hint::FilmExtensions => ", or .gif or .mp4 for a film of the run",
        Hint::WriteACensus => "; `dihedra search --out FILE` writes one",
        Hint::MatchingShards => "; merge shards that were cut with the same --soups and N",
        Hint::ConvertSnapshot => "; convert it with `dihedra run FILE --gens 0 --out object.rle`",
        Hint::SameSeriesOrOtherFile => "; give the same --every as before, or name another file",
        Hint::SameSeriesOrNewTable => {
            "; give the same --every as before, or rename the file, and a new table will start there"
        }
    }
}
