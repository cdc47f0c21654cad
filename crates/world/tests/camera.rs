//! The camera's arithmetic, at any zoom and any distance.

use lifeloom_core::{BigInt, Point, Rect};
use lifeloom_world::Camera;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SCREEN: (i64, i64) = (160, 88);

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer(from in Camera::ZOOMS, to in Camera::ZOOMS, dot in (0..160i64, 0..88i64), far in 0..200u32) {
        let mut camera = Camera::new(SCREEN, from);
        camera.hold(&Point::new(BigInt::from(-3) << far, 11), (5, 5));
        let cell = camera.cell_at(dot);
        camera.zoom_to(to, Some(dot));
        prop_assert_eq!(camera.pixel_of(&cell), (dot.0 / camera.pixel_size(), dot.1 / camera.pixel_size()));
    }

    #[test]
    fn a_fit_shows_everything_and_fills_the_screen(x in -999..999i64, y in -999..999i64, width in 1..1i64 << 40, height in 1..5000i64) {
        let bounds = Rect::new(x, y, width, height).bounds_from(&Point::default()).unwrap();
        let mut camera = Camera::new(SCREEN, 0);
        camera.fit(&bounds, 0);
        let ((left, top), (right, bottom)) = (camera.pixel_of(&bounds.top_left()), camera.pixel_of(&bounds.bottom_right()));
        prop_assert!(left >= 0 && top >= 0 && right < SCREEN.0 && bottom < SCREEN.1);
        prop_assert!(camera.zoom() == 0 || right - left >= SCREEN.0 / 2 - 2 || bottom - top >= SCREEN.1 / 2 - 2);
    }
}

#[test]
fn a_pattern_of_the_screens_size_fits_exactly() {
    let mut camera = Camera::new(SCREEN, 0);
    camera.fit(&Rect::new(0, 0, 80, 44).bounds_from(&Point::default()).unwrap(), -3);
    assert_eq!((camera.zoom(), camera.cell_at((0, 0))), (-1, Point::new(0, 0)));
}
