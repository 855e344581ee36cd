//! MP4 films, and the rate, the view and the colours of films and pictures.

use dihedra_core::rule::Rule;
use dihedra_core::view::{Palette, Theme};

use super::outputs::{decoded_gif, decoded_png};
use super::*;

impl Folder {
    /// The output of one of ffmpeg's programs.
    fn ffmpeg(&self, program: &str, arguments: &str) -> Vec<u8> {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.assert().success().get_output().stdout.clone()
    }
}

#[test]
fn an_mp4_of_odd_size_has_the_frames_of_the_gif_at_the_rate_asked_for() {
    let folder = Folder::new();
    let run = "run --size 21x15 --soup 2 --gens 10 --every 4 --picture 63 --fps 12.5 --engine reference";
    folder.output(&format!("{run} --out run.mp4"));
    folder.output(&format!("{run} --out run.gif"));
    let stream = "-show_entries stream=width,height,r_frame_rate,nb_frames -of csv=p=0 run.mp4";
    assert_eq!(folder.ffmpeg("ffprobe", stream).trim_ascii(), b"64,46,25/2,4");
    let decoded = folder.ffmpeg("ffmpeg", "-i run.mp4 -f rawvideo -pix_fmt rgb24 -");
    for (found, exact) in decoded
        .chunks(3 * 64 * 46)
        .zip(decoded_gif(folder.read("run.gif")))
    {
        for (pixel, [_, green, _]) in exact.into_iter().enumerate() {
            assert!(found[3 * (pixel / 63 * 64 + pixel % 63) + 1].abs_diff(green) < 64);
        }
    }
}

#[test]
fn a_missing_ffmpeg_is_reported_before_the_run_and_the_old_film_stays() {
    let folder = Folder::new();
    folder.write("run.mp4", "the old film");
    let mut endless = folder.command("run --rule D3 --size 64 --soup 1 --gens 1e15 --out run.mp4");
    assert_fails(
        endless.env("PATH", folder.0.path()),
        1,
        &["run.mp4", "ffmpeg", "PATH"],
    );
    assert_eq!(folder.text("run.mp4"), "the old film");
}

#[test]
fn a_gifs_delays_add_up_to_its_rate() {
    let folder = Folder::new();
    for (flag, expected) in [("", [5, 5, 5]), ("--fps 30", [3, 4, 3])] {
        folder.output(&format!(
            "run --size 8 --soup 1 --gens 2 --engine reference {flag} --out a.gif"
        ));
        let file = folder.read("a.gif");
        let frames = gif::DecodeOptions::new()
            .read_info(&file[..])
            .unwrap()
            .into_iter();
        assert_eq!(
            frames.map(|frame| frame.unwrap().delay).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn a_chosen_view_and_theme_hold_for_pictures_and_films() {
    let folder = Folder::new();
    folder.write("glider.rle", format!("#CXRLE Pos=-101,50\n{GLIDER}"));
    let run = "run glider.rle --gens 4 --at -99,52,1 --picture 6x4 --theme light";
    folder.output(&format!("{run} --out last.png"));
    folder.output(&format!("{run} --every 4 --out run.gif"));
    let states = Palette::themed(&Rule::LIFE, Theme::Light).states;
    let pixels = |rows: [&str; 4]| -> Vec<_> {
        rows.concat()
            .bytes()
            .map(|cell| states[usize::from(cell == b'o')])
            .collect()
    };
    let first = pixels(["..o...", "...o..", ".ooo..", "......"]);
    let last = pixels(["......", "...o..", "....o.", "..ooo."]);
    assert_eq!(decoded_png(folder.read("last.png")), ([6, 4], last.clone()));
    assert_eq!(decoded_gif(folder.read("run.gif")), [first, last]);
}

#[test]
fn a_flag_with_nothing_to_draw_is_refused() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--fps 10 --out a.png", "--fps is for a film"),
        ("--fps 0 --out a.gif", "from 0.01"),
        ("--fps 60 --out a.gif", "at most 50"),
        ("--at 0,0,1 --out a.rle", "--at is for"),
        ("--at 0,0,500 --out a.png", "X,Y,ZOOM"),
        ("--theme light", "--theme is for"),
        ("--out a.mp4 --checkpoint a.dihedra", "cannot be resumed"),
    ] {
        folder.refuses(&format!("run --pattern glider --gens 1 {flags}"), &[cause]);
    }
}

#[test]
fn a_look_shows_in_a_picture_and_leaves_its_cells_alone() {
    let folder = Folder::new();
    let start = "run --pattern glider --gens 40 --at 10,10,4 --picture 96";
    let sizes = ["plain", "trails", "glow"].map(|look| {
        folder.output(&format!("{start} --look {look} --out {look}.png"));
        let cells = folder.output(&format!("run {look}.png --gens 0 --out -"));
        assert!(cells.starts_with("#CXRLE Pos=10,10 Gen=40"), "{cells}");
        folder.read(&format!("{look}.png")).len()
    });
    assert!(sizes[1] > sizes[0] && sizes[2] > sizes[0], "{sizes:?}");
    folder.refuses("run --gens 1 --look trails --out a.rle", &["--look"]);
}
