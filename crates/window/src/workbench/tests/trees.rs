//! The window on HashLife's tree.

use crate::workbench::{Speed, parse_generation};
use dihedra::simulation::EngineName;

use super::*;
use dihedra_test_support::patterns::lattice_of_blocks;

fn on_a_tree(home: Rc<TempDir>, arguments: &str) -> Desk {
    let factory = factory_for(dihedra::Engine::HashLife);
    Desk::open_with(home, factory, arguments.split_whitespace())
}

fn population(desk: &Desk) -> u128 {
    desk.status().cells.population
}

#[test]
fn a_far_generation_can_be_gone_to_and_stepped_back_from() {
    let mut desk = on_a_tree(TempDir::new().unwrap().into(), "--pattern glider-gun --paused");
    desk.does([GoTo(parse_generation("10^12").unwrap())]);
    assert_eq!(desk.status().cells.generation.to_string(), "1000000000000");
    assert_eq!(desk.status().cells.engine, EngineName::HashLife);
    let there = population(&desk);
    assert!(there > 166_000_000_000);
    desk.does([Fit, StepBack]).wait_for_picture();
    assert_eq!(desk.status().cells.generation.to_string(), "999999999999");
    assert_eq!(population(desk.does([Step])), there);
}

#[test]
fn a_huge_tree_is_drawn_on_pasted_into_and_undone() {
    let home = Rc::new(TempDir::new().unwrap());
    let file = home.path().join("blocks.mc");
    std::fs::write(&file, lattice_of_blocks(50)).unwrap();
    let mut desk = on_a_tree(home, &format!("{} --paused --at 0,0,8", file.display()));
    let all = 1 << 96;
    assert_eq!(population(desk.click((5, 6))), all + 1);
    desk.drag(Tool::Select, (0, 0), (11, 4)).does([Cut]);
    assert_eq!(population(&desk), all + 1 - 8);
    let copied = desk.clipboard();
    desk.does([PasteText(copied)]).click((6, -2));
    assert_eq!(population(&desk), all + 1);
    assert_eq!(population(desk.does([Undo])), all + 1 - 8);
    assert_eq!(population(desk.does([BigStep, Reboot, Clear])), 0);
    while population(&desk) != all {
        desk.does([Undo]);
    }
    assert!(
        desk.does([SelectAll])
            .attempt(Copy)
            .unwrap()
            .contains("work on a smaller part")
    );
    desk.does([SetRule(rule("B36/S23")), Step]);
    assert_eq!(population(&desk), all);
}

#[test]
fn the_speed_goes_on_into_jumps_only_where_hashlife_runs() {
    let mut desk = on_a_tree(
        TempDir::new().unwrap().into(),
        "--pattern glider --paused --speed max",
    );
    assert_eq!(desk.does([Faster, Faster]).status().speed, Speed::Jumps(1 << 22));
    assert_eq!("step 2^22".parse(), Ok(Speed::Jumps(1 << 22)));
    assert_eq!(Speed::Jumps(1 << 22).to_string(), "step 2^22");
    desk.bench.apply(PlayOrPause);
    desk.wait_until(|bench| bench.status().cells.generation > (1_u64 << 24).into());
    desk.does([PlayOrPause]);
    assert_eq!(desk.does([Slower, Slower]).status().speed, Speed::Unlimited);
    let mut torus = Desk::open("--size 40 --paused --speed max");
    assert_eq!(torus.does([Faster]).status().speed, Speed::Unlimited);
}
