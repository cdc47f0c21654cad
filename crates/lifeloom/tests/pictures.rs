//! Pictures and plots hold what the pattern does.

mod common;

use std::fs::File;
use std::io::BufReader;

use common::Folder;

/// Pixels as rows of `O` and `.`, with `/` between them.
fn drawn(pixels: &[u8], width: usize) -> String {
    let row = |row: &[u8]| row.iter().map(|&ink| if ink == 0 { '.' } else { 'O' }).collect::<String>();
    pixels.chunks(width).map(row).collect::<Vec<_>>().join("/")
}

fn png(folder: &Folder, name: &str) -> (Vec<u8>, usize) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut colours = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut colours).unwrap().width;
    // The corner is in the margin.
    (colours.chunks(3).map(|colour| (*colour != colours[..3]).into()).collect(), width as usize)
}

#[test]
fn a_png_shows_the_last_generation() {
    let folder = Folder::new();
    folder.output("run glider -g 4 -o a.png --cell-size 1");
    let (pixels, width) = png(&folder, "a.png");
    assert_eq!(drawn(&pixels, width), "...../..O../...O./.OOO./.....");
}

#[test]
fn a_vast_pattern_is_shrunk_and_nothing_vanishes() {
    let folder = Folder::new();
    folder.output("run o1000000000000bo! -o a.png");
    let (pixels, width) = png(&folder, "a.png");
    assert!(width <= 4096);
    assert_eq!(pixels.iter().filter(|&&ink| ink != 0).count(), 2);
    assert!(folder.refusal("run o1000000000000bo! -o a.png --cell-size 2").contains("4096 pixels"));
}

#[test]
fn an_svg_has_a_rectangle_for_each_run() {
    let folder = Folder::new();
    folder.output("run glider -o a.svg --cell-size 2");
    assert!(folder.read("a.svg").contains(r#"d="M2 1h1v1H2zM3 2h1v1H3zM1 3h3v1H1z""#));
}

#[test]
fn a_gif_shows_every_generation_in_one_window() {
    let folder = Folder::new();
    folder.output("run blinker -g 2 -o a.gif --cell-size 1");
    let frames = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap().into_iter();
    let frames: Vec<_> = frames.map(|frame| drawn(&frame.unwrap().buffer, 5)).collect();
    let (flat, upright) = ("...../...../.OOO./...../.....", "...../..O../..O../..O../.....");
    assert_eq!(frames, [flat, upright, flat]);

    folder.output("run blinker -g 600 -o a.gif --cell-size 1");
    let mut frames = gif::Decoder::new(File::open(folder.path("a.gif")).unwrap()).unwrap().into_iter();
    assert_eq!(drawn(&frames.nth(1).unwrap().unwrap().buffer, 5), upright);
}

#[test]
fn a_plot_has_the_populations() {
    let folder = Folder::new();
    folder.output("run r-pentomino -g 3 --plot a.csv");
    assert_eq!(folder.read("a.csv"), "generation,population\n0,5\n1,6\n2,7\n3,9\n");
    folder.output("run block -g 1e30 --plot a.csv");
    assert_eq!(folder.read("a.csv").lines().count(), 10_002);
    folder.output("run diehard --until-settled --plot a.svg");
    assert!(folder.read("a.svg").contains("population") && folder.read("a.svg").contains("<polyline"));
    assert!(folder.refusal("run block --plot a.png").contains(".svg, .csv"));
}
