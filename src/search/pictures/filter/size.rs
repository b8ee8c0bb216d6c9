//! A guess at how many positions fit a picture. It only balances shards.

use rustc_hash::FxHashMap;

use super::Fit;
use crate::board::{Color, Square};
use crate::search::pictures::assignment::{Assignment, ManHistory};
use crate::search::pictures::distances::{Distances, FAR, Spot};
use crate::search::pictures::piece_list::ManId;
use crate::search::pictures::set::PictureSet;

/// How many places some men can be in, by the plies that they waste to be there. More waste is not counted.
type ByWaste = [f64; 8];

impl PictureSet {
    /// The size of each picture, if its men never got in each other's way.
    pub fn sizes(&self, distances: &Distances, fits: &[Fit]) -> Vec<f64> {
        let mut known = FxHashMap::default();
        let mut places = |fit: &Fit, color: Color| {
            let (picture, most) = (self.picture(fit), usize::from(fit.slack[color]));
            let mut all: ByWaste = std::array::from_fn(|waste| f64::from(waste == 0));
            for man in self.pieces.sides[color] - picture.still {
                let spots = || self.spots(distances, man, self.assignment(picture, man));
                let his = known.entry((man, picture.assignments[man])).or_insert_with(spots);
                all = std::array::from_fn(|waste| (0..=waste).map(|own| his[own] * all[waste - own]).sum());
            }
            all.iter().take(most + 1).sum::<f64>()
        };
        fits.iter().map(|fit| places(fit, Color::White) * places(fit, Color::Black)).collect()
    }

    fn spots(&self, distances: &Distances, man: ManId, assignment: &Assignment) -> ByWaste {
        let (color, home) = (self.pieces.color(man), ManHistory::at_home(self.pieces.homes[man]));
        let (whole, mut spots) = (assignment.need(distances, color, &home), ByWaste::default());
        for spot in self.pieces.roles(man).iter().flat_map(|&role| Square::ALL.map(|at| Spot::new(role, at)))
        {
            let plies = distances.distance(color, home.spot, spot);
            let rest =
                (plies < FAR).then(|| assignment.need(distances, color, &ManHistory { spot, plies, ..home }));
            let waste =
                rest.map(|rest| (usize::from(plies) + usize::from(rest)).saturating_sub(whole.into()));
            if let Some(count) = waste.and_then(|waste| spots.get_mut(waste)) {
                *count += 1.0;
            }
        }
        spots
    }
}
