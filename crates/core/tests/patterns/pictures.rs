//! PNG: foreign pictures, and drawings with their pattern embedded.

use dihedra_core::pattern::picture::write_picture;
use png::ColorType;

use super::*;

/// A glider with a margin, as another program would save it.
fn foreign(colour: ColorType, live: &[u8], dead: &[u8]) -> Vec<u8> {
    let pixels: Vec<u8> = "......O.....O..OOO.."
        .bytes()
        .flat_map(|cell| if cell == b'O' { live } else { dead })
        .copied()
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 5, 4);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

#[test]
fn the_rarer_colour_of_a_foreign_picture_is_alive() {
    for file in [
        foreign(ColorType::Grayscale, &[0], &[255]),
        foreign(ColorType::Grayscale, &[255], &[0]),
        foreign(ColorType::Rgb, &[0, 0, 200], &[250, 240, 200]),
        foreign(ColorType::Rgb, &[255, 0, 0], &[0, 0, 0]),
        foreign(ColorType::Rgb, &[255, 255, 255], &[255, 255, 0]),
        foreign(ColorType::Grayscale, &[1], &[0]),
        foreign(ColorType::Rgba, &[0, 0, 0, 255], &[0, 0, 0, 0]),
        foreign(ColorType::GrayscaleAlpha, &[255, 255], &[255, 0]),
    ] {
        assert_picture(&file, GLIDER, &[]);
    }
    assert_picture(&foreign(ColorType::Grayscale, &[0], &[0]), "", &["one colour"]);
}

#[track_caller]
fn assert_picture(file: &[u8], rows: &str, notices: &[&str]) -> Pattern {
    let pattern = read(file).unwrap();
    assert_notices(&pattern, notices, rows);
    assert_eq!(drawn(&pattern), rows);
    pattern
}

/// How another program draws cells: `.` white, `O` black, `r` red and `b` blue.
#[derive(Clone, Copy, Default)]
struct Drawing {
    side: f64,
    /// The grid lines' width and their grey.
    lines: (u32, u8),
    /// The pixels that are cut off the left and the top.
    cropped: u32,
    /// The most that a pixel's grey is off.
    noise: u8,
}

impl Drawing {
    fn at(side: f64) -> Self {
        Self {
            side,
            ..Self::default()
        }
    }

    fn of(self, rows: &str) -> Vec<u8> {
        let rows: Vec<&[u8]> = rows.split('/').map(str::as_bytes).collect();
        let [width, height] = [rows[0].len(), rows.len()].map(|cells| (cells as f64 * self.side) as u32);
        let colour = |(x, y): (u32, u32)| {
            let is_line = [x, y]
                .iter()
                .any(|&at| f64::from(at) % self.side < self.lines.0.into());
            let noise = ((x * 31 + y * 17) % (u32::from(self.noise) + 1)) as u8;
            match rows[(f64::from(y) / self.side) as usize][(f64::from(x) / self.side) as usize] {
                _ if is_line => [self.lines.1; 3],
                b'O' => [noise; 3],
                b'r' => [255, 0, 0],
                b'b' => [0, 0, 255],
                _ => [255 - noise; 3],
            }
        };
        let places = (self.cropped..height).flat_map(|y| (self.cropped..width).map(move |x| (x, y)));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width - self.cropped, height - self.cropped);
        encoder.set_color(ColorType::Rgb);
        let pixels: Vec<u8> = places.flat_map(colour).collect();
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        file
    }
}

const FRAMED_GLIDER: &str = "...../..O../...O./.OOO./.....";

#[test]
fn a_magnified_picture_is_read_at_its_true_scale() {
    let plain = assert_picture(&Drawing::at(1.0).of(FRAMED_GLIDER), GLIDER, &[]);
    let lined = |side, lines| Drawing {
        lines,
        ..Drawing::at(side)
    };
    for (drawing, notice) in [
        (Drawing::at(2.0), "at 2 pixels a cell"),
        (Drawing::at(8.0), "at 8 pixels a cell"),
        (Drawing::at(12.34), "at 12"),
        (
            Drawing {
                cropped: 3,
                ..Drawing::at(9.0)
            },
            "at 9 pixels a cell",
        ),
        (lined(8.0, (1, 230)), "at 8 pixels a cell, without its grid lines"),
        (lined(16.0, (2, 0)), "at 16 pixels a cell, without its grid lines"),
        (
            lined(20.0, (4, 128)),
            "at 20 pixels a cell, without its grid lines",
        ),
        (lined(10.6, (1, 255)), "without its grid lines"),
    ] {
        let pattern = assert_picture(&drawing.of(FRAMED_GLIDER), GLIDER, &[notice]);
        assert_eq!(
            (&pattern.cells, pattern.extent),
            (&plain.cells, plain.extent),
            "{notice}"
        );
    }
    let noisy = Drawing {
        noise: 20,
        ..Drawing::at(6.0)
    };
    assert_picture(
        &noisy.of(FRAMED_GLIDER),
        GLIDER,
        &["at 6 pixels", "more than two colours"],
    );
    assert_picture(
        &Drawing::at(1.0).of("...../..r../...b./.OOO./....."),
        GLIDER,
        &["more than two colours"],
    );
    assert_picture(
        &lined(8.0, (1, 0)).of("..../..../...."),
        "",
        &["grid lines", "one colour"],
    );
}

#[test]
fn small_objects_are_read_at_any_whole_scale_and_margin() {
    let objects = [
        "OOO",
        "O/O/O",
        "OO../OO../..OO/..OO",
        "OOO....OOO",
        ".OO./O..O/.OO.",
        ".OOO/OOO.",
        GLIDER,
    ];
    for (rows, margin) in objects
        .into_iter()
        .flat_map(|rows| [2, 3].map(|margin| (rows, margin)))
    {
        let side = ".".repeat(margin);
        let empty = vec![".".repeat(rows.split('/').next().unwrap().len() + 2 * margin); margin].join("/");
        let framed = format!(
            "{empty}/{side}{}{side}/{empty}",
            rows.replace('/', &format!("{side}/{side}"))
        );
        for (side, line) in [
            (1, 0),
            (2, 0),
            (3, 0),
            (4, 0),
            (8, 0),
            (10, 0),
            (4, 1),
            (5, 1),
            (8, 2),
        ] {
            let drawing = Drawing {
                lines: (line, 200),
                ..Drawing::at(side.into())
            };
            let found = drawn(&read(drawing.of(&framed)).unwrap());
            assert_eq!(
                found, rows,
                "{side} pixels, lines of {line}, a margin of {margin}"
            );
        }
    }
}

#[test]
fn a_picture_that_fits_several_scales_says_so() {
    const BLOCK: &str = "OO/OO";
    for rows in ["..../.OO./.OO./....", "....../....../..OO../..OO../....../......"] {
        assert_picture(
            &Drawing::at(1.0).of(rows),
            BLOCK,
            &["a pixel a cell, though it may be magnified"],
        );
        assert_picture(&Drawing::at(8.0).of(rows), BLOCK, &["at 8 pixels a cell, though"]);
    }
    let lined = Drawing {
        lines: (1, 200),
        ..Drawing::at(8.0)
    };
    assert_picture(&lined.of(".../.O./..."), "O", &["without its grid lines"]);
    assert_picture(
        &Drawing::at(8.0).of("...../..O../.O.O./..O../....."),
        ".O./O.O/.O.",
        &["at 8 pixels"],
    );
    // These are thin, and evenly spaced, but no grid lines.
    let dots = "O....O....O/.........../.........../.........../.........../O....O....O";
    assert_picture(&Drawing::at(1.0).of(dots), dots, &[]);
}

#[test]
fn our_own_colours_are_read_exactly_even_where_most_cells_live() {
    let file = foreign(ColorType::Rgb, &[0x0b, 0x0e, 0x14], &[0xe8, 0xf1, 0xd4]);
    assert_eq!(read(file).unwrap().cells.population(), 15);
}

#[test]
fn another_rule_does_not_change_what_the_colours_mean() {
    let pattern = read("x = 3, y = 1, rule = D3\nACE!").unwrap();
    let file = written(Format::Png, &pattern.header, &pattern.cells);
    assert_eq!(drawn(&read_with(&file, &under("Z6")).unwrap()), "135");
    assert_refused(
        read_with(&file, &under("Life")),
        "state 5, where B3/S23 has 0 to 1",
    );
}

#[test]
fn a_drawing_reads_as_its_embedded_pattern_or_not_at_all() {
    let mut pattern = read("#CXRLE Pos=7,-9 Gen=4\n#N Mine\nx = 3, y = 1, rule = D3:T40,30\nACE!").unwrap();
    let mut whole = Vec::new();
    let mut view = Vec::new();
    write_picture(
        &mut whole,
        2,
        1,
        &[200; 8],
        Some((&pattern.header, &mut pattern.cells)),
    )
    .unwrap();
    write_picture(&mut view, 2, 1, &[200; 8], None).unwrap();
    assert_eq!(read(&whole).unwrap(), pattern);
    assert_refused(read(&view), "only a view");
    assert!(
        png::Decoder::new(Cursor::new(&whole))
            .read_info()
            .unwrap()
            .next_frame(&mut [0; 8])
            .is_ok()
    );
    assert_refused(read(&whole[..whole.len() - 1]), "cut short");
    whole[50] ^= 1;
    assert_refused(read(&whole), "damaged");
}
