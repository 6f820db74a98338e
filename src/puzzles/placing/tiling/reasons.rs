//! Proofs that a region cannot be tiled, in words.

use indexmap::IndexMap;

use super::{Site, Tiling};
use crate::kernels::placing::tiles::{Imbalance, Need, Pattern, Weights};
use crate::limits::{Budget, Stoppable, get_or_try_init};
use crate::math::lattice::Lattice;
use crate::math::space::{COLUMN, Dimensions, LAYER, ROW};
use crate::puzzles::{Proof, Reason, Reasons};
use crate::report::{Result, counted, leaving, listed, some_of};
use crate::value::style::{Emphasis, Holding, Marks, Panel};
use crate::value::{Cx, Value, brief};

/// In the order that scripts write them.
const AXES: [(usize, &str); 3] = [(ROW, "row"), (COLUMN, "column"), (LAYER, "layer")];

impl Reasons for Tiling {
    fn obstacle(&self, cx: Cx) -> Result<Option<Proof>> {
        if let Some(proof) = self.by_area(cx.budget())? {
            return Ok(Some(proof));
        }
        let layouts = self.layouts(cx)?;
        if let Some(imbalance) = layouts.imbalance(cx.budget())? {
            return Ok(Some(self.by_coloring(imbalance)));
        }
        // A sweep soon settles a flat tiling. Nothing does so for a solid or a packing.
        if self.site.dimensions == Dimensions::Two && self.options.fills {
            return Ok(None);
        }
        let weights =
            get_or_try_init(&self.weights, || layouts.weights(Need::ToSpareSearch, cx.budget()))?;
        Ok(weights.as_ref().map(|weights| self.by_weights(weights)))
    }

    fn invariant(&self, cx: Cx) -> Result<Option<Proof>> {
        let layouts = self.layouts(cx)?;
        let noun = self.site.noun();
        if let Some(kind) = layouts.unplaceable_kind() {
            let number = self.numbers[kind][0];
            let place = if self.site.is_board() { "on" } else { "in" };
            let text = format!("Piece {number} fits nowhere {place} the {noun}.");
            return Ok(Some(Proof::new(Reason::Search, text).with("piece", number)));
        }
        if let Some(cell) = layouts.bare_cell() {
            let text = format!("No piece can cover {}.", brief(&self.site.name_of(cell)));
            return Ok(Some(self.site.with_cells(Proof::new(Reason::Search, text), [cell])));
        }
        Ok(layouts.weights(Need::ToExplain, cx.budget())?.map(|weights| self.by_weights(&weights)))
    }

    fn exhausted(&self, _: Cx) -> Result<Proof> {
        let failure = if self.options.fills { "covers" } else { "fits them all into" };
        let noun = self.site.noun();
        let text = format!("Every way to lay the pieces was tried, and none {failure} the {noun}.");
        Ok(Proof::new(Reason::Search, text))
    }
}

fn painting(pattern: Pattern, period: usize, site: &Site) -> String {
    let axes = if site.dimensions == Dimensions::Two { &AXES[..2] } else { &AXES };
    let is = |rest: i32| format!("is {}", leaving(rest.into(), period as i64));
    match pattern {
        Pattern::Stripes { signs, rest } => {
            let terms = axes.iter().filter(|&&(axis, _)| signs[axis] != 0);
            let signed = |&(axis, name): &(usize, &str)| {
                format!(" {} {name}", if signs[axis] > 0 { "plus" } else { "minus" })
            };
            let sum: String = terms.map(signed).collect();
            let is_checkered = period == 2 && axes.iter().all(|&(axis, _)| signs[axis] != 0);
            let is_square = site.lattice == Lattice::Square;
            let likeness = if is_checkered && is_square { ", as on a chessboard" } else { "" };
            format!("{} {}{likeness}", sum.trim_start_matches(" plus "), is(rest))
        }
        Pattern::Dots(rests) => {
            let clauses: Vec<_> =
                axes.iter().map(|&(axis, name)| format!("{name} {}", is(rests[axis]))).collect();
            clauses.join(" and whose ")
        }
    }
}

impl Tiling {
    fn by_area(&self, budget: &Budget) -> Stoppable<Option<Proof>> {
        let kinds = self.kinds();
        let area = self.site.area();
        let board = format!("The {} has {}", self.site.noun(), counted(area, "cell"));
        let proof = |text: String| Proof::new(Reason::Area, text).with("area", area);
        if !self.options.reuses || kinds.is_empty() {
            let total: usize =
                kinds.iter().map(|kind| kind.copies.unwrap_or(0) * kind.tile.cells().len()).sum();
            let advice = if total < area && total > 0 {
                " Each is used once, unless `reuse: true` is given; \
                 `fill: false` lets cells stay empty."
            } else {
                ""
            };
            let text = format!("{board}, and the pieces have {total} in all.{advice}");
            return Ok((total != area).then(|| proof(text)));
        }
        let mut sizes: Vec<_> = kinds.iter().map(|kind| kind.tile.cells().len()).collect();
        sizes.sort_unstable();
        sizes.dedup();
        // For each total from 0, whether some pieces add up to it.
        let mut is_sum = vec![true];
        for total in 1..=area {
            budget.check()?;
            is_sum.push(sizes.iter().any(|&size| size <= total && is_sum[total - size]));
        }
        if is_sum[area] {
            return Ok(None);
        }
        let sizes = listed(sizes, "or");
        Ok(Some(proof(format!(
            "{board}, and no number of pieces of {sizes} cells adds up to that."
        ))))
    }

    /// What each piece covers, given for each kind that has a place; with the gaps last, if any.
    fn what_pieces_cover(&self, covers: Vec<Option<String>>) -> String {
        let mut alike = IndexMap::<_, Vec<usize>>::new();
        for (cover, copies) in covers.iter().zip(self.numbers.values()) {
            if let Some(cover) = cover {
                let named = if self.options.reuses { &copies[..1] } else { copies };
                alike.entry(cover).or_default().extend(named);
            }
        }
        let clause = |(cover, pieces): (&&String, &Vec<usize>)| match alike.len() {
            1 => format!("a piece covers {cover}"),
            _ => format!("piece {} covers {cover}", listed(pieces, "or")),
        };
        let mut clauses: Vec<_> = alike.iter().map(clause).collect();
        if let Some(Some(cover)) = covers.get(self.numbers.len()) {
            clauses.push(format!("a gap, for each cell that stays empty, covers {cover}"));
        }
        clauses.join("; ")
    }

    /// The start of a conclusion.
    fn all_pieces(&self) -> String {
        let gaps = if self.kinds().len() > self.numbers.len() { " and gaps" } else { "" };
        format!("pieces{gaps} that filled the {}", self.site.noun())
    }

    fn by_coloring(&self, imbalance: Imbalance) -> Proof {
        let Imbalance { pattern, period, painted, covers, least, most, step } = imbalance;
        let covers = covers.iter().map(|it| (!it.is_empty()).then(|| listed(it, "or")));
        let total = match painted.len() {
            _ if least == most => format!("exactly {least}"),
            count if count < least => format!("at least {least}"),
            count if count > most => format!("at most {most}"),
            _ if step == 2 => format!("an {} number", leaving(least as i64 % 2, 2)),
            _ => leaving((least % step) as i64, step as i64),
        };
        let naming = match self.site.dimensions {
            _ if self.site.is_board() => "",
            Dimensions::Two => "Call a cell [row, column]. ",
            Dimensions::Three => "Call a cell [row, column, layer]. ",
        };
        let text = format!(
            "{naming}Paint the cells whose {}: that is {} of the {}. Of the painted cells, \
             wherever it lies, {}. So {} would cover {total}, and not {1}.",
            painting(pattern, period, &self.site),
            painted.len(),
            self.site.area(),
            self.what_pieces_cover(covers.collect()),
            self.all_pieces(),
        );
        let paint = Marks::on(painted.iter().copied()).with(Emphasis::Black);
        let proof = self.site.with_cells(Proof::new(Reason::Coloring, text), painted);
        proof.showing([Panel::of(self.site.bare()).marked(paint)])
    }

    fn by_weights(&self, weights: &Weights) -> Proof {
        let Weights { of_cell, of_kind, modulus, of_region, of_pieces } = weights;
        // Numbers that are all negative are easier to think of without their sign.
        let (sign, bound) =
            if of_cell.iter().all(|&it| it <= 0) { (-1, "least") } else { (1, "most") };
        let of_cell: Vec<_> = of_cell.iter().map(|weight| sign * weight).collect();
        let of_region = sign * of_region;
        let mut cells_with = IndexMap::<_, Vec<_>>::new();
        for cell in self.site.region.cells().filter(|&cell| of_cell[cell] != 0) {
            cells_with.entry(of_cell[cell]).or_default().push(cell);
        }
        cells_with.sort_unstable_by(|a, _, b, _| b.cmp(a));
        let name = |&cell: &usize| brief(&self.site.name_of(cell));
        let writing = cells_with
            .iter()
            .map(|(weight, cells)| format!("{weight} in {}", some_of(cells, name)));
        let sum = |&sum: &i64| match *modulus {
            Some(modulus) => format!("a sum that is {}", leaving(sum.rem_euclid(modulus), modulus)),
            None => format!("a sum of at {bound} {}", sign * sum),
        };
        let text = format!(
            "Write {}; and 0 in any other cell, as the field `weights` shows. Wherever it lies, \
             {}. So {} would cover {}, but all the numbers add up to {of_region}.",
            writing.collect::<Vec<_>>().join("; "),
            self.what_pieces_cover(of_kind.iter().map(|it| Some(sum(it))).collect()),
            self.all_pieces(),
            sum(of_pieces),
        );
        let number = |(&weight, &is_cell): (&i64, &bool)| Value::from(is_cell.then_some(weight));
        let numbers = of_cell.iter().zip(&self.site.region.present).map(number).collect();
        let proof = Proof::new(Reason::Coloring, text);
        let weights = self.site.holding(numbers, Holding::Labels);
        proof.with("weights", &weights).with("modulus", *modulus).showing([Panel::of(weights)])
    }
}
