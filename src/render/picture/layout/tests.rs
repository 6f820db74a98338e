use super::*;
use crate::math::random::Random;

/// An outer cycle, spokes, and an inner star whose points are `skip` apart.
fn petersen(sides: u32, skip: u32) -> Vec<[u32; 2]> {
    let at = |it: u32| {
        [[it, (it + 1) % sides], [it, sides + it], [sides + it, sides + (it + skip) % sides]]
    };
    (0..sides).flat_map(at).collect()
}

/// The layout of a graph whose vertices are numbered at random.
fn shuffled_layout(edges: &[[u32; 2]], random: &mut Random) -> (Vec<Point>, Quality) {
    let order = edges.iter().flatten().max().unwrap() + 1;
    let mut names: Vec<_> = (0..order).collect();
    random.shuffle(&mut names);
    let edges = edges.iter().map(|ends| ends.map(|end| names[end as usize])).collect();
    let graph = Graph::undirected(order as usize, edges);
    let points = layout(&graph).unwrap();
    let quality = Quality::of(&points, &Part::new(&graph).edges);
    (points, quality)
}

fn has_rotation(points: &[Point], fold: u8) -> bool {
    let sum = points.iter().fold(Point::default(), |sum, &point| sum + point);
    let middle = sum * (points.len() as f64).recip();
    let turn = Point::at_angle(std::f64::consts::TAU / f64::from(fold));
    points.iter().map(|&point| point - middle).all(|Point(x, y)| {
        let image = middle + Point(x * turn.0 - y * turn.1, x * turn.1 + y * turn.0);
        points.iter().any(|&other| (other - image).length() < 0.01)
    })
}

#[test]
fn famous_graphs_look_as_in_a_book_however_they_are_numbered() {
    let mut random = Random::new(1898);
    // Petersen's graph, the cube, the prism and the dodecahedron.
    for (sides, skip, fold, crossings) in [(5, 2, 5, 5), (4, 1, 4, 0), (3, 1, 3, 0), (10, 2, 5, 0)]
    {
        for _ in 0..8 {
            let (points, quality) = shuffled_layout(&petersen(sides, skip), &mut random);
            assert_eq!((quality.crossings, quality.overlaps), (crossings, 0), "{sides} {skip}");
            assert!(has_rotation(&points, fold), "{sides} {skip}");
        }
    }
}

#[test]
fn no_edges_of_a_tree_cross() {
    let mut random = Random::new(1857);
    for order in 2..40 {
        let edges: Vec<_> = (1..order).map(|it| [random.below(it as usize) as u32, it]).collect();
        assert_eq!(shuffled_layout(&edges, &mut random).1.crossings, 0, "{edges:?}");
    }
}
