//! Layouts whose answers can be worked out on paper.

use provost_geometry::*;

const INCH: Outline = Outline::Round { across: 1_000 };

fn at(x: i32, y: i32) -> Footprint {
    INCH.at(Point::new(x, y), 0)
}

fn block(left: i32, bottom: i32, right: i32, top: i32) -> Polygon {
    let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
    Polygon::new(&corners.map(|(x, y)| Point::new(x, y))).unwrap()
}

fn sees(walls: &[Polygon], depth: i32) -> Answer {
    let walls: Vec<Obstacle> = walls.iter().map(|outline| Obstacle { outline, depth }).collect();
    sight(&at(0, 0), &at(0, 10_000), &walls, 125)
}

#[test]
fn bearings_run_clockwise_from_the_y_axis() {
    let origin = Point::default();
    assert_eq!(origin.moved(90, 2_000), Point::new(2_000, 0));
    assert_eq!(origin.moved(-150, 2_000), Point::new(-1_000, -1_732));
    assert!((0..360).all(|it| origin.bearing_to(origin.moved(it, 5_000)) == it));
    assert_eq!(Point::new(-250, 10_000).to_string(), "(-0.25, 10)");
}

#[test]
fn scatter_stops_at_the_edge() {
    let table = Battlefield { width: 72_000, depth: 48_000 };
    assert_eq!(table.moved(Point::new(70_000, 10_000), 45, 6_000), Point::new(72_000, 12_000));
    assert_eq!(table.moved(Point::new(5_000, 1_000), 225, 9_000), Point::new(4_000, 0));
    assert_eq!(table.moved(Point::new(5_000, 1_000), 0, 3_000), Point::new(5_000, 4_000));
    assert_eq!(table.inset(&at(200, 9_000)), -300);
}

#[test]
fn a_flame_runs_from_the_base_edge() {
    let tip = at(0, 0).edge_point(90);
    assert_eq!(tip, Point::new(500, 0));
    let flame = Outline::Flame { length: 8_250, tip: 250, end: 2_750 }.at(tip, 90);
    assert_eq!(flame.gap(&at(0, 0)), 0);
    assert_eq!(flame.gap(&at(10_000, 0)), 750);
    assert_eq!(flame.gap_to_point(Point::new(7_375, 2_000)), 625);
    assert!(Polygon::arc(Point::default(), 90, 45).inset(&flame) > 0);
    assert!(Polygon::arc(Point::default(), 50, 45).inset(&flame) < 0);
}

#[test]
fn a_slide_halts_short_of_what_is_ahead_only() {
    assert_eq!(at(0, 0).slide(0, 12_000, [&at(0, 9_000), &at(0, 6_000)], 1_000), 4_000);
    assert_eq!(at(0, 0).slide(0, 12_000, [&at(2_100, 6_000), &at(0, -1_200)], 1_000), 12_000);
    assert!(at(0, 0).slide(0, 12_000, [&at(0, 1_200)], 1_000) <= 2);
    let square = |y| Outline::Rectangle { width: 1_000, depth: 1_000 }.at(Point::new(0, y), 0);
    assert_eq!(square(0).slide(0, 9_000, [&square(5_000)], 0), 4_000);
    assert_eq!(square(0).slide(180, 9_000, [&square(1_000)], 0), 9_000);
}

#[test]
fn two_pairs_are_not_one_group() {
    let line = [at(0, 0), at(3_000, 0), at(9_000, 0), at(6_001, 0)];
    assert!(!connected(&line, 2_000));
    assert!(connected(&line, 2_001));
}

#[test]
fn a_long_hull_has_narrow_diagonal_ends() {
    let hull = Outline::Rectangle { width: 2_000, depth: 6_000 }.at(Point::default(), 90);
    let other = at(9_000, -5_000);
    assert_eq!(hull.sides(&other, Corners::Diagonal, 125), [(Side::Right, Answer::Yes)]);
    assert_eq!(hull.sides(&other, Corners::Mitred, 125), [(Side::Front, Answer::Yes)]);
    assert_eq!(hull.sides(&at(-9_000, 3_000), Corners::Diagonal, 125).len(), 2);
    assert_eq!(hull.corridor().gap(&other), 3_500);
    assert_eq!(Polygon::arc(Point::default(), 0, 135).gap(&at(0, -1_414)), 500);
}

#[test]
fn a_path_meets_what_both_its_ends_miss() {
    let wall = block(-3_000, 4_000, 3_000, 5_000);
    assert!(wall.gap_to_path(&at(0, 0), Point::new(0, 9_000)) <= -500);
    assert_eq!(wall.gap_to_path(&at(4_000, 0), Point::new(4_000, 9_000)), 500);
}

#[test]
fn sight_is_blocked_only_past_the_tolerance() {
    let wall = |right| block(-5_000, 5_000, right, 5_100);
    assert_eq!(sees(&[wall(300)], 0), Answer::Yes);
    assert_eq!(sees(&[wall(450)], 0), Answer::Borderline);
    assert_eq!(sees(&[wall(600)], 0), Answer::Borderline);
    assert_eq!(sees(&[wall(700)], 0), Answer::No);
    let staggered = [block(-5_000, 4_000, 400, 4_500), block(-400, 5_500, 5_000, 6_000)];
    assert_eq!(sees(&staggered, 0), Answer::No);
    assert_ne!(sees(&[wall(100), block(120, 5_000, 5_000, 5_100)], 0), Answer::No);
}

#[test]
fn a_wood_blocks_sight_beyond_its_depth() {
    let wood = |deep: i32| [block(-5_000, 3_000, 5_000, 3_000 + deep)];
    assert_eq!(sees(&wood(2_800), 3_000), Answer::Yes);
    assert_eq!(sees(&wood(3_050), 3_000), Answer::Borderline);
    assert_eq!(sees(&wood(3_300), 3_000), Answer::No);
}

#[test]
fn cover_goes_by_the_width_hidden() {
    let behind = |right| {
        let wall = Obstacle { outline: &block(-5_000, 9_000, right, 9_300), depth: 0 };
        hidden(&at(0, 0), &at(0, 10_000), &[wall], 125)
    };
    assert_eq!(behind(-700), (Hidden::None, Hidden::None));
    assert_eq!(behind(-230), (Hidden::UnderHalf, Hidden::UnderHalf));
    assert_eq!(behind(0), (Hidden::UnderHalf, Hidden::HalfOrMore));
    assert_eq!(behind(250), (Hidden::HalfOrMore, Hidden::HalfOrMore));
}

#[test]
fn an_outline_must_enclose_something_and_not_cross_itself() {
    let of = |all: &[(i32, i32)]| {
        Polygon::new(&all.iter().map(|it| Point::new(it.0, it.1)).collect::<Vec<_>>())
    };
    assert_eq!(of(&[(0, 0), (5, 5), (9, 9)]), None);
    assert_eq!(of(&[(0, 0), (9, 9), (9, 0), (0, 5)]), None);
    assert!(of(&[(0, 0), (9, 0), (9, 9), (0, 0)]).is_some());
}

#[test]
fn the_largest_and_smallest_shapes_overflow_nothing() {
    let big = 1_000_000_000;
    assert_eq!(at(-big, 0).gap(&at(big, 0)), 2 * big - 1_000);
    let wall = block(-big, -1_000, big, 1_000);
    for size in [0, 1, big] {
        let (width, depth) = (size, size / 2);
        let flame = Outline::Flame { length: size, tip: size, end: size };
        for outline in [Outline::Oval { width, depth }, Outline::Rectangle { width, depth }, flame]
        {
            let one = outline.at(Point::new(-big, -big), 200);
            let other = outline.at(Point::new(big, big), 33);
            assert!(one.gap(&other) > big);
            assert!(Polygon::arc(one.point(), 45, 45).gap(&other) < 0);
            assert!(one.zone(Side::Front, Corners::Mitred).gap(&other) > 0);
            assert_eq!(one.slide(225, big, [&other], 1_000), big);
            let wall = [Obstacle { outline: &wall, depth: 0 }];
            assert_eq!(hidden(&one, &other, &wall, 125).1, Hidden::HalfOrMore);
            assert_ne!(sight(&one, &other, &wall, 125), Answer::Yes);
        }
    }
}

#[test]
fn a_shifted_shape_is_the_one_drawn_there_and_its_vicinity_misses_nothing() {
    use provost_geometry::Vicinity;

    let outlines = [
        Outline::Round { across: 1_260 },
        Outline::Oval { width: 1_654, depth: 2_953 },
        Outline::Rectangle { width: 4_331, depth: 787 },
        Outline::Flame { length: 8_250, tip: 250, end: 2_750 },
    ];
    let marker = Outline::Round { across: 3_000 }.at(Point::new(0, 0), 0);
    let vicinity = Vicinity::of([&marker], 1_000).expect("one shape");
    for (outline, bearing) in outlines.into_iter().flat_map(|it| [0, 37, 270].map(|by| (it, by))) {
        for point in (-12..12).map(|step| Point::new(step * 997, step * -151)) {
            let shape = outline.at(point, bearing);
            assert_eq!(outline.at(Point::new(5, -7), bearing).shifted_to(point), shape);
            assert!(shape.gap(&marker) > 1_000 || vicinity.may_touch(outline, point));
        }
        assert!(!vicinity.may_touch(outline, Point::new(15_000, 0)));
    }
}
