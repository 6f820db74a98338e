use super::*;
use crate::kernels::backtracking::Tree;
use crate::math::graph::Graph;
use crate::math::piece::Piece;

fn magic(side: usize, piece: &Piece, ends: Ends) -> Arc<MagicTours> {
    let shape = Shape::rectangle(side, side);
    let graph = Graph::of_moves(&shape, piece, &Budget::default()).unwrap();
    let identity = (0..graph.order as u32).collect();
    MagicTours::new(&Tours::new(graph, ends, None), &shape, vec![identity])
}

#[test]
fn the_complete_search_finds_nothing_where_there_is_an_obstacle() {
    for (side, piece) in (2..=6).flat_map(|side| [(side, Piece::knight()), (side, Piece::wazir())])
    {
        let tours = magic(side, &piece, Ends::default());
        assert_eq!(tours.obstacle().is_some(), side != 4);
        assert_eq!(tours.count(Share::WHOLE, &Budget::default()), Ok(0));
    }
}

/// The chessboard is too large to search whole, so its pruning is tried on tours that are known.
#[test]
fn the_complete_search_would_reach_every_tour_of_quartes() {
    let tours = magic(8, &Piece::knight(), Ends::CLOSED);
    let mut listing = tours.list().unwrap();
    for _ in 0..6 {
        let route = listing.next(&Budget::default()).unwrap().unwrap();
        let mut tree = Numbering::new(tours.clone(), 0);
        for cell in (0..32).flat_map(|k| [route[k], route[63 - k]]) {
            let mut choices = Vec::new();
            tree.choices(&mut choices);
            assert!(choices.contains(&cell));
            tree.enter(cell);
        }
        assert!(tree.is_solved());
        assert_eq!(tree.route(), route);
    }
}
