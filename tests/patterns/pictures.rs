//! PNG: foreign pictures, and drawings with their pattern embedded.

use dihedra::internals::pattern::picture::write_picture;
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
fn the_rarer_tone_of_a_foreign_picture_is_alive() {
    for file in [
        foreign(ColorType::Grayscale, &[0], &[255]),
        foreign(ColorType::Grayscale, &[255], &[0]),
        foreign(ColorType::Rgb, &[0, 0, 200], &[250, 240, 200]),
        foreign(ColorType::Rgba, &[0, 0, 0, 255], &[0, 0, 0, 0]),
        foreign(ColorType::GrayscaleAlpha, &[255, 255], &[255, 0]),
    ] {
        assert_eq!(drawn(&read(file).unwrap()), GLIDER);
    }
    assert_eq!(
        drawn(&read(foreign(ColorType::Grayscale, &[0], &[0])).unwrap()),
        ""
    );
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
