//! Terms kept off the heap: clauses, solutions, exception balls and tables.

use super::{Cell, Heap, Map, Tag, Visited};

/// A term as a small heap of its own, with the root in cell 0. It has no attributes.
///
/// The layout depends on the term's shape alone, so variants have equal records unless they are
/// cyclic or so large and shared that the sharing is kept.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Record(Box<[Cell]>);

impl Record {
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.0) + size_of::<Record>()
    }
}

/// Makes records, keeping its working space from one to the next.
#[derive(Default)]
pub struct Recorder {
    image: Vec<Cell>,
    /// The variables met so far. Until the copy is done, each holds its place in the image.
    marked: Vec<Cell>,
}

/// The copy met a subterm again, and must start over to keep the sharing.
struct Shared;

impl Recorder {
    pub fn record(&mut self, heap: &mut Heap, term: Cell) -> Record {
        self.image(heap, term);
        let is_large = self.image.len() > 1 << 16;
        Record(if is_large { std::mem::take(&mut self.image).into() } else { (*self.image).into() })
    }

    /// The cells that a record of `term` would have, good until the next call.
    pub fn image(&mut self, heap: &mut Heap, term: Cell) -> &[Cell] {
        let mut visited = Visited::default();
        let as_tree = |source, _| if visited.again(source) { Err(Shared) } else { Ok(None) };
        if self.copy(heap, term, as_tree).is_err() {
            let mut copies = Map::default();
            let as_graph = |source, fresh| {
                Ok(Some(*copies.entry(source).or_insert(fresh)).filter(|copy| *copy != fresh))
            };
            _ = self.copy(heap, term, as_graph);
        }
        &self.image
    }

    /// Whether the term last copied had a variable with attributes, which the copy lacks.
    pub fn dropped_attributes(&self) -> bool {
        self.marked.iter().any(|var| var.tag() == Tag::Attributed)
    }

    /// Copies breadth first, with the image as the queue. `earlier_copy` is told where a compound
    /// term is about to go, and may name a copy to use instead.
    fn copy(
        &mut self,
        heap: &mut Heap,
        term: Cell,
        mut earlier_copy: impl FnMut(Cell, Cell) -> Result<Option<Cell>, Shared>,
    ) -> Result<(), Shared> {
        let Recorder { image, marked } = self;
        image.clear();
        marked.clear();
        image.push(term);
        let (mut next, mut outcome) = (0, Ok(()));
        while let Some(&cell) = image.get(next) {
            if !cell.is_pointer() {
                next += 1 + cell.raw_words();
                continue;
            }
            let source = heap.deref(cell);
            let fresh = source.with_index(image.len());
            image[next] = match source.tag() {
                Tag::Ref | Tag::Attributed => {
                    marked.push(source);
                    heap.set(source.index(), Cell::pointer(Tag::Header, next));
                    Cell::pointer(Tag::Ref, next)
                }
                Tag::Header => Cell::pointer(Tag::Ref, source.index()),
                Tag::Atom | Tag::Int => source,
                Tag::Boxed => {
                    image.extend_from_slice(heap.box_cells(source));
                    fresh
                }
                Tag::Struct | Tag::List => match earlier_copy(source, fresh) {
                    Ok(Some(copy)) => copy,
                    Ok(None) => {
                        if source.tag() == Tag::Struct {
                            image.push(heap.get(source.index()));
                        }
                        // By reference, as an argument may be a variable that is or gets marked.
                        image.extend(heap.arg_range(source).map(|at| Cell::pointer(Tag::Ref, at)));
                        fresh
                    }
                    Err(shared) => {
                        outcome = Err(shared);
                        break;
                    }
                },
            };
            next += 1;
        }
        for &var in &*marked {
            heap.set(var.index(), var);
        }
        outcome
    }
}

impl Heap {
    /// A copy of the record's term, with fresh variables.
    #[inline]
    pub fn restore(&mut self, record: &Record) -> Cell {
        self.restore_image(&record.0)
    }

    /// Like [`Heap::restore`], for the cells of [`Recorder::image`].
    pub fn restore_image(&mut self, image: &[Cell]) -> Cell {
        let base = self.allocate(image.len());
        let shift = (base as u64) << 3;
        let mut raw_words = 0;
        for (copy, &cell) in self.cells_mut()[base..].iter_mut().zip(image) {
            if raw_words > 0 {
                raw_words -= 1;
                *copy = cell;
            } else {
                raw_words = cell.raw_words();
                *copy = Cell::from_bits(cell.bits() + if cell.is_pointer() { shift } else { 0 });
            }
        }
        self.get(base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::term::Atom;

    #[test]
    fn a_copy_is_a_variant() {
        let mut heap = Heap::default();
        let (var, float, text) = (heap.new_var(), heap.float(1.5), heap.string("some text here"));
        let inner = heap.most_general(crate::term::Functor::new(Atom::PLUS, 2));
        let inside = heap.args(inner)[1];
        let term = heap.list([inside, var, float, inner, text, var]);
        let record = Recorder::default().record(&mut heap, term);
        let copy = heap.restore(&record);
        assert!(heap.are_variants(term, copy) && !heap.identical(term, copy));
    }

    #[test]
    fn sharing_and_cycles_survive() {
        let mut heap = Heap::default();
        let var = heap.new_var();
        let term = (0..100).fold(var, |term, _| heap.compound(Atom::PLUS, &[term, term]));
        assert!(!heap.is_cyclic(term));
        heap.set(var.index(), term);
        let record = Recorder::default().record(&mut heap, term);
        assert_eq!(record.cells().len(), 301);
        let copy = heap.restore(&record);
        assert!(heap.is_cyclic(copy) && heap.identical(term, copy));
    }
}
