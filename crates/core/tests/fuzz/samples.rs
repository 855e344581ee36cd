//! Sound files of each kind, and the checksums that their damaged copies need.

use std::io::Write;

use dihedra_core::grid::{Size, Space};
use dihedra_core::pattern::picture::write_picture;
use dihedra_core::pattern::{Format, Header};
use dihedra_core::rule::PRESETS;
use png::{BitDepth, ColorType};
use rand::RngExt;
use rand::rngs::StdRng;

use dihedra_test_support::patterns::table_text;
use dihedra_test_support::patterns::{fixture, gzipped, read, written, zipped};

/// Parts a sample into the blocks or chunks that each get a length and a checksum.
const BREAK: &[u8] = b"<|>";

fn bytes_of<T: AsRef<[u8]>>(texts: impl IntoIterator<Item = T>) -> Vec<Vec<u8>> {
    texts.into_iter().map(|text| text.as_ref().to_vec()).collect()
}

fn parts(mut bytes: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    while let Some(at) = bytes.windows(BREAK.len()).position(|window| window == BREAK) {
        parts.push(&bytes[..at]);
        bytes = &bytes[at + BREAK.len()..];
    }
    parts.push(bytes);
    parts
}

/// A few patterns in each of these formats.
fn written_as(formats: &[Format]) -> Vec<Vec<u8>> {
    let table = format!(
        "x = 3, y = 2, rule = Sample\nA.B$2C!\n{}",
        table_text("Sample", 2)
    );
    let texts = [
        "#CXRLE Pos=-3,70 Gen=9\n#N A name\n#O Someone\n#C Words\nx = 9, y = 3, rule = B3/S23\nbo$2bo5bo$3o!",
        "x = 6, y = 2, rule = D3:T20,12\nA.2BC$DE!",
        "x = 4, y = 2, rule = 345/2/256:K20*,12\nA.pAyO$B!",
        "x = 4, y = 2, rule = LifeHistory\nA.CD$BE!",
        "x = 5, y = 1, rule = W30:T9,1\nob2o!",
        &table,
    ];
    let mut files = Vec::new();
    for pattern in texts.map(|text| read(text).unwrap()) {
        let mut pattern = pattern;
        pattern
            .place(pattern.header.space.unwrap_or(Space::Infinite))
            .unwrap();
        for &format in formats {
            let is_life = pattern.header.rule == "Life".parse().ok();
            if is_life || !matches!(format, Format::Plaintext | Format::Life106) {
                files.push(written(format, &pattern.header, &pattern.cells));
            }
        }
    }
    files
}

pub fn patterns() -> Vec<Vec<u8>> {
    use Format::*;
    let entries = std::fs::read_dir(fixture("patterns")).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut files = bytes_of(paths.iter().map(|path| std::fs::read(path).unwrap()));
    files.retain(|file| file.len() < 1000);
    files.extend(written_as(&[Rle, Plaintext, Life106, Macrocell, Json]));
    files.push(zipped(&[
        ("a.rle", "x = 1, y = 1, rule = Sample\nA!"),
        ("Sample.rule", &table_text("Sample", 2)),
    ]));
    files
}

pub fn packed_at_times(bytes: Vec<u8>, random: &mut StdRng) -> Vec<u8> {
    match random.random_range(0..40) {
        0 => gzipped(&bytes),
        1 => zipped(&[("folder/a.rle", &bytes)]),
        2 => (format!("\u{feff}{}", String::from_utf8_lossy(&bytes))
            .encode_utf16()
            .flat_map(u16::to_le_bytes))
        .collect(),
        _ => bytes,
    }
}

/// Each chunk's kind and contents. The pixels are unpacked, so that they can be damaged too.
fn opened_picture(file: &[u8]) -> Vec<u8> {
    let mut chunks = Vec::new();
    let mut rest = &file[8..];
    while let Some((length, after)) = rest.split_first_chunk() {
        let (chunk, after) = after.split_at(4 + u32::from_be_bytes(*length) as usize);
        chunks.push(chunk.split_at(4));
        rest = &after[4..];
    }
    let opened = |same: &[(&[u8], &[u8])]| {
        let body = same
            .iter()
            .flat_map(|(_, body)| body.to_vec())
            .collect::<Vec<_>>();
        let mut opened = same[0].0.to_vec();
        match same[0].0 {
            b"IDAT" => std::io::copy(&mut flate2::read::ZlibDecoder::new(&*body), &mut opened),
            b"dhHD" | b"dhPT" => std::io::copy(&mut flate2::read::GzDecoder::new(&*body), &mut opened),
            _ => std::io::copy(&mut &*body, &mut opened),
        }
        .unwrap();
        opened
    };
    let parts: Vec<_> = chunks.chunk_by(|a, b| a.0 == b.0).map(opened).collect();
    parts.join(BREAK)
}

pub fn pictures() -> Vec<Vec<u8>> {
    let mut files = written_as(&[Format::Png]);
    for (colour, depth, row_bytes) in [
        (ColorType::Grayscale, BitDepth::One, 1),
        (ColorType::GrayscaleAlpha, BitDepth::Sixteen, 32),
        (ColorType::Rgb, BitDepth::Eight, 24),
        (ColorType::Indexed, BitDepth::Two, 2),
    ] {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 8, 2);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette([[0; 3], [255; 3], [9; 3], [200; 3]].concat());
            encoder.set_trns(vec![0, 255]);
        }
        let pixels: Vec<u8> = (0..2 * row_bytes)
            .map(|index: u8| index.wrapping_mul(91))
            .collect();
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        files.push(file);
    }
    let mut glider = read("bo$2bo$3o!").unwrap();
    let mut view = Vec::new();
    write_picture(
        &mut view,
        1,
        1,
        &[0; 4],
        Some((&glider.header, &mut glider.cells)),
    )
    .unwrap();
    files.push(view);
    files.iter().map(|file| opened_picture(file)).collect()
}

pub fn sealed_picture(bytes: Vec<u8>, _: &mut StdRng) -> Vec<u8> {
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, body) in parts(&bytes)
        .into_iter()
        .filter_map(|part| part.split_at_checked(4))
    {
        let mut chunk = kind.to_vec();
        if kind == b"IDAT" {
            let mut packer = flate2::write::ZlibEncoder::new(&mut chunk, flate2::Compression::fast());
            packer.write_all(body).unwrap();
        } else {
            chunk.extend(body);
        }
        file.extend((chunk.len() as u32 - 4).to_be_bytes());
        file.extend(&chunk);
        file.extend(crc32fast::hash(&chunk).to_be_bytes());
    }
    file
}

/// Each is its version, and then each block's kind and contents.
pub fn snapshots() -> Vec<Vec<u8>> {
    let mut files = written_as(&[Format::Snapshot]);
    let stored = ["version-1.dihedra", "version-2.dihedra"];
    files.extend(stored.map(|name| std::fs::read(fixture(name)).unwrap()));
    let opened = |file: &Vec<u8>| {
        let mut blocks = vec![file[8..12].to_vec()];
        let mut rest = &file[12..];
        while let Some((&[kind, length @ ..], after)) = rest.split_first_chunk::<5>() {
            let (body, after) = after.split_at(u32::from_le_bytes(length) as usize);
            blocks.push([&[kind], body].concat());
            rest = &after[4..];
        }
        blocks.join(BREAK)
    };
    files.iter().map(opened).collect()
}

pub fn sealed_snapshot(bytes: Vec<u8>, _: &mut StdRng) -> Vec<u8> {
    let parts = parts(&bytes);
    let mut file = [b"\x89DIHEDRA", parts[0]].concat();
    for (number, (&kind, body)) in (0_u64..).zip(parts[1..].iter().filter_map(|part| part.split_first())) {
        let block = [&[kind][..], &(body.len() as u32).to_le_bytes(), body].concat();
        let sum = crc32fast::hash(&[&number.to_le_bytes()[..], &block].concat());
        file.extend(block);
        file.extend(sum.to_le_bytes());
    }
    file
}

pub fn arrays() -> Vec<Vec<u8>> {
    let header = Header {
        space: Some(Space::Torus(Size::new(7, 6))),
        ..Header::default()
    };
    let mut files = vec![written(Format::Npy, &header, &read("bo$2bo$3o!").unwrap().cells)];
    for (kind, order, shape, one) in [
        ("|b1", "False", "(2, 3)", &[1][..]),
        ("<i8", "True", "(3, 2)", &1_i64.to_le_bytes()),
        (">u2", "False", "(6,)", &1_u16.to_be_bytes()),
        ("<f4", "False", "(1, 2, 3)", &1_f32.to_le_bytes()),
        ("<f2", "True", "(2, 3)", &[0, 0x3c]),
    ] {
        let text = format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}");
        files.push(
            [
                b"\x93NUMPY\x01\x00\x50\x00",
                format!("{text:79}\n").as_bytes(),
                &one.repeat(6),
            ]
            .concat(),
        );
    }
    files
}

pub fn rules() -> Vec<Vec<u8>> {
    let spellings = "B3/S23:T64,48 23/3:P9,9 B2-a3i/S12k/C5 345/2/4:K10*+1,8 B2o/S2m34H B2/S013V:S20 MAPAAD//w \
        B03/S/relative W30/plane XOR-2R:T9,1 D8/B2/S Z16/B3/S234:C8,8 R5,C0,M1,S34..58,B34..45,NM:T0,30 \
        R2,C9,S1,3-4,B2,NN R2,C2,S6-9,B7-8,N@891891 R1,C2,S2-3,B3,NW111101111 5,34,45,34,58 B36/S23Super \
        LifeHistory:T30+5,20 Day&Night g4b2s345";
    bytes_of(
        spellings
            .split_whitespace()
            .chain(PRESETS.iter().map(|preset| preset.rule)),
    )
}

pub fn tables() -> Vec<Vec<u8>> {
    let table = |neighbourhood: &str, symmetries: &str, lines: &str| {
        format!(
            "@RULE T\n@TABLE\nn_states:3\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n\
             var a={{0,1,2}}\nvar b={{1,2}}\n{lines}\n@COLORS\n1 255 0 0\n0 0 0 9 9 9\n@NAMES\n1 head\n"
        )
    };
    bytes_of([
        table_text("Sample", 2),
        table("Moore", "permute", "0,b,b,0,0,0,0,0,0,b\n1,a,0,0,0,0,0,0,1,2 # words"),
        table("Moore", "rotate8reflect", "0110000001\n2,a,a,1,0,0,0,0,0,a"),
        table("vonNeumann", "rotate4", "010001\n1,b,0,a,0,2"),
        table("hexagonal", "rotate6reflect", "0,1,0,1,0,0,0,1\n1,{0,2},0,0,0,0,0,0"),
        "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=6\n1 0 1\n1 1 0\n2 0 1\n3 2 2\n4 3 3\n5 4 4\n".into(),
    ])
}

pub fn apgcodes() -> Vec<Vec<u8>> {
    bytes_of([
        "xs4_33",
        "xq4_153",
        "xp2_7",
        "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
        "xp15_4r4z4r4",
        "xs1_0_0_1_1",
        "xs8_33yz33w1x1",
    ])
}
