//! A ring's generations, drawn as they come.

use dihedra_core::blocking::block_on;
use dihedra_core::grid::{Patch, Point, Rect, Size, Space};
use rand::RngExt;

use crate::export::{PagePicture, PictureMaker};
use crate::gpu::Board;
use crate::testing::{gpu, random, rule};

#[test]
fn a_page_that_is_counted_row_by_row_looks_as_it_does_on_a_board() {
    let mut random = random(1);
    for size in [Size::new(4100, 9), Size::new(70_001, 70)] {
        let area = size.centred();
        let mut picture = PagePicture::new(gpu(), &rule("W30"), size).unwrap();
        let mut whole = Patch::new(area, 1);
        for row in 0..size.height {
            let place = Rect::at(
                Point::new(area.left, area.top + row as i64),
                Size::new(size.width, 1),
            );
            let word = |_| random.random::<u128>() >> random.random_range(0..128);
            let ring = Patch::from_words(place, 1, (0..Patch::word_count(place, 1)).map(word).collect());
            whole.copy_from(&ring);
            picture.add_row(row, ring).unwrap();
        }
        let mut board = block_on(Board::new(gpu(), &rule("W30"), Space::Dead(size))).unwrap();
        block_on(board.write(&[whole])).unwrap();
        block_on(board.count()).unwrap();
        let mut maker = PictureMaker::framing(gpu(), &board, area, [4096; 2]).unwrap();
        assert!(
            picture.finish().unwrap().1 == maker.render(&board).unwrap(),
            "{size}"
        );
    }
}
