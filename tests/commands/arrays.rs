//! `.npy` files, against NumPy's own.

use super::*;

/// Three rows of D3's states, with a dead margin on the right.
const STATES: &str = "a = np.array([[0, 1, 2, 0, 0], [3, 0, 0, 4, 0], [5, 5, 0, 1, 0]])";

impl Folder {
    #[track_caller]
    fn numpy(&self, script: &str) {
        let script = format!("import numpy as np\n{STATES}\n{script}");
        python()
            .args(["-c", &script])
            .current_dir(&self.0)
            .assert()
            .success();
    }

    #[track_caller]
    fn convert(&self, arguments: &str) -> String {
        self.output(&format!("run --gens 0 --engine reference {arguments}"))
    }
}

#[test]
fn every_type_order_and_version_is_read_as_numpy_wrote_it() {
    let folder = Folder::new();
    folder.numpy(
        "
for n, kind in enumerate('u1 i1 <u2 >i2 >u4 <i4 <u8 >i8 <f2 >f4 <f8'.split()):
    for order in 'CF':
        with open(f'{n}{order}', 'wb') as file:
            np.lib.format.write_array(file, a.astype(kind, order=order), version=(n % 3 + 1, 0))
np.savez_compressed('zipped.npz', a)
np.save('odd.npy', a % 2 == 1)",
    );
    let names = (0..11).flat_map(|number| [format!("{number}C"), format!("{number}F")]);
    for name in names.chain(["zipped.npz".to_owned()]) {
        let rle = folder.convert(&format!("{name} --rule D3 --out -"));
        assert!(rle.ends_with("\n.AB$C2.D$2E.A!\n"), "{name}: {rle}");
    }
    assert!(folder.convert("odd.npy --out -").ends_with("\nbo$o$2obo!\n"));
}

#[test]
fn numpy_reads_a_whole_grid_or_the_box_around_the_live_cells() {
    let folder = Folder::new();
    folder.numpy(
        "
np.save('a.npy', a)
np.save('large.npy', np.asfortranarray(np.random.default_rng(1).integers(0, 6, (300, 131))))
np.save('ring.npy', [0, 0, 0, 1, 0, 0, 0])",
    );
    folder.convert("a.npy --rule D3 --edges torus --out grid.npy");
    folder.convert("a.npy --rule D3 --size 7x5 --out framed.npy");
    folder.convert("a.npy --rule D3 --out box.npy");
    folder.output("run large.npy --rule D3 --edges dead --gens 0 --out copy.npy");
    folder.output("run ring.npy --rule W90 --gens 1 --engine reference --out next.npy");
    folder.output("run --rle o! --gens 1 --out none.npy");
    assert_eq!(folder.json("run none.npy --gens 0")["population"], 0);
    folder.numpy(
        "
same = np.testing.assert_array_equal
assert np.load('grid.npy').dtype == np.uint8
same(np.load('grid.npy'), a)
same(np.load('framed.npy'), np.pad(a, 1))
same(np.load('box.npy'), a[:, :4])
same(np.load('copy.npy', mmap_mode='r'), np.load('large.npy'))
same(np.load('next.npy'), [[0, 0, 1, 0, 1, 0, 0]])
assert np.load('none.npy').shape == (0, 0)",
    );
}

#[test]
fn an_array_of_several_tiles_gives_every_engine_the_cells_of_its_rle() {
    let folder = Folder::new();
    folder.numpy(
        "
cells = np.random.default_rng(2).integers(0, 6, (530, 301))
cells[100:400] = cells[:, :3] = 0
np.save('a.npy', np.pad(cells, [(5, 0), (0, 140)]))",
    );
    for space in ["--size 450x601", "--edges dead", "--edges infinite"] {
        folder.convert(&format!("a.npy --rule D3 {space} --out a.rle"));
        let expected = folder.output("run a.rle --gens 2 --engine reference --out -");
        for engine in ["gpu", "auto"] {
            let run = format!("run a.npy --rule D3 {space} --gens 2 --engine {engine} --out -");
            assert!(folder.output(&run) == expected, "{run}");
        }
    }
}

#[test]
fn an_array_that_is_no_pattern_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.numpy(
        "
np.save('states', a)
np.save('halves', np.asfortranarray(a // 4 / 2))
np.save('nan', [np.nan])
np.save('negative', -a.astype('i1'))
np.save('wide', a * 256)
np.save('objects', a.astype(object))
np.save('complex', a * 1j)
np.save('records', np.zeros(2, [('x', 'i4')]))
np.save('cube', np.zeros((2, 3, 4, 5)))
np.save('scalar', 1)
np.save('whole', a > 0)
for name, shape, is_fortran in [('huge', (2**40, 2**70), False), ('hollow', (2**14, 2**14), True)]:
    with open(f'{name}.npy', 'wb') as file:
        np.lib.format.write_array_header_1_0(file, dict(descr='<i8', fortran_order=is_fortran, shape=shape))",
    );
    let whole = folder.read("whole.npy");
    folder.write("short.npy", &whole[..whole.len() - 2]);
    folder.write("headless.npy", &whole[..20]);
    folder.write("damaged.npy", [&whole[..12], b"?", &whole[13..]].concat());
    folder.write("later.npy", [&whole[..6], &[4], &whole[7..]].concat());
    for (name, cause) in [
        ("states", "element [0, 2]: state 2, where B3/S23"),
        ("halves", "element [2, 0]: 0.5 is not a state"),
        ("nan", "NaN is not a state"),
        ("negative", "element [0, 1]: -1 is not a state"),
        ("wide", "256 is not a state"),
        ("objects", "Python objects"),
        ("complex", "complex numbers"),
        ("records", "holds records"),
        ("cube", "4 dimensions (2, 3, 4, 5)"),
        ("scalar", "0 dimensions"),
        ("huge", "past the limit"),
        ("hollow", "after 0 of its 268435456 values"),
        ("short", "after 13 of its 15 values"),
        ("headless", "header is cut short"),
        ("damaged", "header is damaged"),
        ("later", "version 4.0"),
    ] {
        folder.refuses(
            &format!("run {name}.npy --gens 0"),
            &[&format!("{name}.npy: "), cause],
        );
    }
    folder.refuses("run --size 1e5 --gens 1 --out a.npy", &["a.npy", "100000x100000"]);

    folder.write("two.npy", whole.repeat(2));
    let finished = folder.command("run two.npy --gens 0").assert().success();
    assert!(errors_of(&finished).contains("more follows the first array"));
}

#[test]
fn each_board_of_three_dimensions_is_stepped_alone() {
    let folder = Folder::new();
    folder.numpy(
        "
boards = np.random.default_rng(1).integers(0, 6, (3, 5, 7))
np.save('boards', boards)
np.save('columns', np.asfortranarray(boards))
np.save('one', boards[2:])
np.save('last', boards[2])",
    );
    let flags = "--rule D3 --edges dead --gens 4";
    let report = folder.json(&format!("run boards.npy {flags} --out all.npy"));
    assert_fields(
        &report,
        json!({ "boards": 3, "width": 7, "height": 5, "generation": 4, "engine": "gpu" }),
    );
    folder.output(&format!(
        "run columns.npy {flags} --engine reference --out same.npy"
    ));
    folder.output(&format!("run one.npy {flags} --out still-one.npy"));
    folder.output(&format!("run last.npy {flags} --engine reference --out flat.npy"));
    folder.numpy(&format!(
        "
all = np.load('all.npy')
assert all.shape == (3, 5, 7) and np.count_nonzero(all) == {}
assert np.array_equal(all, np.load('same.npy')) and np.array_equal(all[2:], np.load('still-one.npy'))
assert np.array_equal(all[2], np.load('flat.npy'))",
        report["population"]
    ));
    assert!(folder.convert("one.npy --rule D3 --out -").contains("D3:T7,5"));

    for (arguments, cause) in [
        ("run boards.npy --gens 1", "element [0, 0, 0]: state 2"),
        ("run boards.npy --rule D3 --gens 1 --out a.rle", "only a .npy"),
        ("run boards.npy --rule D3 --gens 1 --series a.csv", "one grid"),
        ("run boards.npy --rule D3 --gens 1 --size 9", "boards are 7x5"),
        ("run boards.npy --rule D3 --gens 1 --edges infinite", "edges"),
        ("identify boards.npy --rule D3", "3 boards of 7x5"),
    ] {
        folder.refuses(arguments, &[cause]);
    }
}
