//! Editing a composer's file: the problems change, and everything else stays as it was.

mod draft;
mod men;
mod olive;
mod popeye;
mod splice;

use std::collections::BTreeMap;

use super::Format;
use super::detect::{Syntax, detect};
use super::reader::{Record, records};
use super::text::encoding::{encode, encoding_of};
use super::text::lines::lines;
use crate::problem::{Composition, Fields, InputError};
pub use draft::Draft;
use draft::Field;

/// An Olive collection, or a file of Popeye's input. The default is an empty Olive collection.
///
/// ```
/// use seriatim::Collection;
///
/// let file = "BeginProblem\r\nRemark mine\r\nfors k7/8/1K6/8/8/8/8/7R\r\nstip #1\r\nEndProblem\r\n";
/// let collection = Collection::read(file.into()).unwrap();
/// let mut draft = collection.drafts().next().unwrap().0;
/// draft.stipulation = "h#1".into();
/// let saved = collection.with(&[(0, draft)].into(), &[])?;
/// assert_eq!(saved, file.replace("stip #1", "Stipulation h#1").as_bytes());
/// # Ok::<(), seriatim::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Collection {
    bytes: Vec<u8>,
    is_popeye: bool,
    compositions: Vec<Composition>,
    faults: Vec<InputError>,
}

/// The fields of one composition that are to be written anew, and what it is to become.
struct Edit {
    place: usize,
    fields: Vec<Field>,
    new: Composition,
}

/// Whether a file holds game scores, and not problems.
pub fn holds_scores(bytes: &[u8]) -> bool {
    matches!(detect(&mut lines(bytes)).syntax, Syntax::Scores(_))
}

impl Collection {
    /// `None` if the file is in another format.
    pub fn read(bytes: Vec<u8>) -> Option<Collection> {
        let text = encoding_of(&bytes).decode(&bytes).0.into_owned();
        let is_popeye = match detect(&mut lines(text.as_bytes())).syntax {
            Syntax::Popeye(_) => true,
            Syntax::Olive => false,
            _ => return None,
        };
        let (mut compositions, mut faults) = (Vec::new(), Vec::new());
        for record in records(text.as_bytes(), Fields::default()) {
            match record {
                Ok(Record::Composition(composition)) => compositions.push(*composition),
                Ok(_) => {}
                Err(fault) => faults.push(fault),
            }
        }
        Some(Collection { bytes, is_popeye, compositions, faults })
    }

    /// Olive's or Popeye's.
    pub fn format(&self) -> Format {
        if self.is_popeye { Format::Popeye } else { Format::Olive }
    }

    /// Each problem, with the word of it that was not understood, if any. The draft of such a problem is not the
    /// whole of it, so it cannot be changed.
    pub fn drafts(&self) -> impl Iterator<Item = (Draft, Option<InputError>)> {
        self.compositions.iter().map(|composition| (Draft::of(composition), draft::refusal(composition)))
    }

    /// What is wrong with the file outside its problems.
    pub fn faults(&self) -> &[InputError] {
        &self.faults
    }

    /// The file with the problems at some places, from 0, changed, and others added at its end. Only the fields that
    /// differ are written anew. The file keeps its encoding, unless that lacks a new letter: then all of it is UTF-8.
    pub fn with(&self, changed: &BTreeMap<usize, Draft>, added: &[Draft]) -> Result<Vec<u8>, InputError> {
        let edits = changed.iter().map(|(&place, draft)| self.edit(place, draft));
        let edits = edits.collect::<Result<Vec<_>, _>>()?;
        let added = added.iter().map(Draft::composition).collect::<Result<Vec<_>, _>>()?;
        let encoding = encoding_of(&self.bytes);
        let (text, is_damaged) = encoding.decode_without_bom_handling(&self.bytes);
        if is_damaged {
            return Err(format!(
                "some bytes of the file are not {}, so saving would lose them",
                encoding.name()
            )
            .into());
        }
        let splices = if self.is_popeye {
            popeye::splices(&text, &self.compositions, &edits, &added)
        } else {
            olive::splices(&text, &self.compositions, &edits, &added)
        };
        let bytes = encode(&splice::spliced(&text, splices), encoding);

        // The file is read back, so that a layout which the splices get wrong cannot change a problem unnoticed.
        let mut meant = Vec::from_iter(self.compositions.iter().chain(&added));
        edits.iter().for_each(|edit| meant[edit.place] = &edit.new);
        let saved = Collection::read(bytes.clone()).unwrap_or_default().compositions;
        let differs = |&place: &usize| match (meant.get(place), saved.get(place)) {
            (Some(meant), Some(saved)) => {
                !Field::differing(meant, saved).is_empty()
                    || draft::refusal(meant).is_some() != draft::refusal(saved).is_some()
            }
            _ => true,
        };
        match (0..meant.len().max(saved.len())).find(differs) {
            Some(place) => Err(InputError::new(format!(
                "problem {} would not read back as it stands here, so the file was not saved",
                place + 1
            ))),
            None => Ok(bytes),
        }
    }

    fn edit(&self, place: usize, draft: &Draft) -> Result<Edit, InputError> {
        let missing = || InputError::new(format!("the file has no problem {}", place.saturating_add(1)));
        let old = self.compositions.get(place).ok_or_else(missing)?;
        draft::refusal(old).map_or(Ok(()), Err)?;
        let new = draft.composition()?;
        Ok(Edit { place, fields: Field::differing(old, &new), new })
    }
}
