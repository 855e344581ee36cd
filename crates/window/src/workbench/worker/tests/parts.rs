//! Each part of the workbench by itself, with no other part and no thread.

use std::sync::mpsc::{Receiver, channel};

use crate::workbench::command::Turn as Way;
use crate::workbench::view::ViewState;
use crate::workbench::worker::autosave::Autosave;
use crate::workbench::worker::context::WorkerContext;
use crate::workbench::worker::editor::{Edited, Editor};
use crate::workbench::worker::launch::first_scene;
use crate::workbench::worker::playback::Playback;
use crate::workbench::worker::scene::Scene;
use crate::workbench::worker::undo::{Direction, UndoStack};
use crate::workbench::{Event, Events, Speed, Task, Views};
use dihedra_core::grid::{Rect, Soup};
use dihedra_core::rule::{RingRule, XorRule};

use crate::workbench::tests::*;

const SOUP: &str = "--size 40 --soup 1";

/// What a part is given to work on.
struct Setting {
    scene: Scene,
    context: WorkerContext,
    events: Receiver<Event>,
}

impl Setting {
    fn new(arguments: &str) -> Self {
        let launch = launch_for(arguments.split(' '));
        let (sender, events) = Events::channel(|| {});
        let view = ViewState::initial(Stage::bare(VIEWPORT));
        let context = WorkerContext::new(factory(gpu()), view, &sender, channel().1);
        Self {
            scene: first_scene(launch, &context).unwrap(),
            context,
            events,
        }
    }

    fn cells(&mut self) -> Cells {
        cells(self.scene.world.cells().unwrap().0).unwrap()
    }

    fn catch_up(&mut self, playback: &mut Playback) -> u64 {
        while !playback.is_still() {
            let deadline = Instant::now() + Duration::from_millis(5);
            playback
                .advance(&mut self.scene.world, Speed::Unlimited, None, deadline)
                .unwrap();
        }
        self.scene.world.position()
    }

    /// Presses on one cell, and lets go on another.
    fn drag(&mut self, editor: &mut Editor, tool: Tool, (x, y): (i32, i32), to: Point) -> Option<Edited> {
        self.context.view.pointer = Some([640 + x, 360 + y]);
        let pressed = editor.press(tool, &mut self.scene, &self.context).unwrap();
        editor.move_to(to, &mut self.scene).unwrap();
        editor
            .release(&mut self.scene, &self.context)
            .unwrap()
            .or(pressed)
    }

    fn cancel(&mut self) {
        self.context.task = Task::new("Testing");
        self.context.task.cancel();
    }
}

#[test]
fn playback_counts_every_step_and_drops_its_goal_on_a_pause() {
    let mut setting = Setting::new(SOUP);
    let mut playback = Playback::paused(&setting.scene.world);
    playback.step(&setting.scene.world, 1);
    playback.step(&setting.scene.world, 1);
    playback.big_step(&setting.scene.world, None);
    assert_eq!(setting.catch_up(&mut playback), 66);
    assert_eq!(playback.next_work(Speed::Unlimited), None);

    playback.run_to(&setting.scene.world, u64::MAX);
    assert_eq!(playback.destination(&setting.scene.world), Some(u64::MAX));
    playback.pause(&setting.scene.world);
    assert_eq!(setting.catch_up(&mut playback), 66);

    playback.play(&setting.scene.world);
    playback.restart(&setting.scene.world);
    assert!(playback.is_playing() && playback.next_work(Speed::of(30.0)).is_some());
}

#[test]
fn the_editor_draws_selects_copies_and_puts_down() {
    let mut setting = Setting::new(BLANK);
    let mut editor = Editor::default();
    assert_eq!(
        setting.drag(&mut editor, Tool::Draw, (0, 0), Point::new(2, 0)),
        Some(Edited::Grid)
    );
    assert_eq!(
        setting.drag(&mut editor, Tool::Select, (1, 0), Point::new(99, 0)),
        None
    );
    assert_eq!(
        editor.selection(&setting.scene),
        Some(Rect::at(Point::new(1, 0), Size::new(19, 1))),
        "a selection ends at the edge"
    );
    editor.copy(&mut setting.scene, &setting.context).unwrap();
    assert!(matches!(setting.events.try_recv(), Ok(Event::Copied(text)) if text.contains("2o!")));
    editor.erase(&mut setting.scene, &setting.context).unwrap();

    editor
        .hold(points(&[(7, 7), (8, 7), (9, 7)]), Default::default())
        .unwrap();
    let turned = editor.turn(Way::Left, &mut setting.scene, &setting.context);
    assert_eq!(turned.unwrap(), None, "the grid has not changed");
    setting.drag(&mut editor, Tool::Draw, (5, 5), Point::new(5, 5));
    assert_eq!(setting.cells(), points(&[(0, 0), (5, 4), (5, 5), (5, 6)]));
    assert!(editor.held().is_none());
}

#[test]
fn autosave_keeps_an_edit_until_it_is_saved() {
    for is_saved in [false, true] {
        let folder = TempDir::new().unwrap();
        let mut setting = Setting::new(BLANK);
        let events = setting.context.events.clone();
        let mut autosave = Autosave::new(folder.path().into(), &events);
        setting.drag(&mut Editor::default(), Tool::Draw, (0, 0), Point::new(2, 0));
        autosave.note_edit(Edited::Grid, &mut setting.scene).unwrap();
        if is_saved {
            autosave.note_saved(&setting.scene);
        }
        drop(autosave);
        let next = Autosave::new(folder.path().into(), &events);
        let read = |path| {
            dihedra_test_support::patterns::read(std::fs::read(path).unwrap())
                .unwrap()
                .cells
        };
        let kept: Vec<Cells> = next.left_over().iter().map(|left| read(&left.path)).collect();
        assert_eq!(kept, Vec::from_iter((!is_saved).then(|| setting.cells())));
    }
}

#[test]
fn a_cancelled_save_leaves_the_old_file_and_no_other() {
    let mut setting = Setting::new(SOUP);
    setting.cancel();
    for name in ["a.rle", "a.dihedra", "a.mc", "a.png"] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        std::fs::write(&path, "old").unwrap();
        let error = setting.scene.world.save(&path, &mut setting.context).unwrap_err();
        assert!(error.to_string().contains("cancelled"), "{error}");
        assert_eq!(std::fs::read(path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_cancelled_move_to_another_size_or_rule_changes_nothing() {
    let mut setting = Setting::new(SOUP);
    let before = (setting.scene.world.state(), setting.cells());
    setting.cancel();
    for (name, space) in [
        ("Life", Space::Infinite),
        ("/2/9", Space::Torus(Size::new(40, 40))),
    ] {
        let document = setting.scene.world.grid().unwrap();
        assert!(
            document
                .convert(&rule(name), space, &mut setting.context)
                .is_err()
        );
        assert_eq!((setting.scene.world.state(), setting.cells()), before);
    }
}

#[test]
fn the_rings_are_as_they_were_after_a_refused_change() {
    let Setting {
        mut scene, context, ..
    } = Setting::new("--rule XOR-1L --show XOR-1L --size 9 --from 5");
    let rings = scene.world.rings().unwrap();
    let before = rings.status();
    let only = RingRule::Xor(XorRule::ALL[0]);
    assert!(
        rings
            .change(&context, |_, look| look.set_shown(only, false))
            .is_err()
    );
    assert!(
        rings
            .change(&context, |setup, _| setup.sizes.push(1 << 40))
            .is_err()
    );
    assert_eq!(rings.status(), before);
    assert_eq!(rings.generation(), 5_u8.into());
}

#[test]
fn grids_and_rings_undo_in_the_same_way() {
    let soup = Soup::new(7, 0.5, Size::new(40, 40).centred());
    for arguments in [SOUP, "--rule XOR-1L --size 90"] {
        let mut setting = Setting::new(arguments);
        let before = setting.cells();
        setting
            .scene
            .change(|world| world.refill(Some(soup), &setting.context))
            .unwrap();
        let after = setting.cells();
        assert_ne!(before, after);
        for (direction, expected) in [(Direction::Undo, before), (Direction::Redo, after)] {
            setting.scene.undo(direction, &mut setting.context).unwrap();
            assert_eq!(setting.cells(), expected);
            assert!(setting.scene.undo(direction, &mut setting.context).is_err());
        }
    }
}

#[test]
fn the_undo_stack_skips_repeats_and_forgets_the_oldest() {
    let mut stack = UndoStack::new(3);
    [1, 2, 2, 3, 4].into_iter().for_each(|state| stack.mark(state));
    assert!(stack.states().eq(&[2, 3, 4]));
    assert_eq!(stack.next(Direction::Undo, &4), Some(&3));

    // A replay that was cancelled half way can be tried again, or taken back.
    stack.step(Direction::Undo, 4, false);
    assert_eq!(
        [Direction::Undo, Direction::Redo].map(|way| stack.next(way, &0)),
        [Some(&3), Some(&4)]
    );
    stack.mark(5);
    assert_eq!(stack.next(Direction::Redo, &0), None);
}

#[test]
fn a_view_follows_the_window_only_until_the_user_moves_it() {
    let status = Setting::new(SOUP).scene.view_status();
    let mut views = Views::new(status, Stage::bare([1280, 720]), true);
    let large = views.camera().zoom();
    views.set_stage(Stage::bare([200, 200]));
    let small = views.camera().zoom();
    assert_ne!(small, large);
    views.pan([5, 0]);
    views.set_stage(Stage::bare([1280, 720]));
    assert_eq!(views.camera().zoom(), small);
    views.fit();
    assert_eq!(views.camera().zoom(), large);
}
