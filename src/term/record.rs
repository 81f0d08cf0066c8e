//! Terms kept off the heap: clauses, solutions, exception balls and tables.

use super::{Cell, Heap, Map, Tag, Visited};

/// A box or a structure with more cells than this is copied once, however often it is met.
const LARGE_PART: usize = 32;
/// A canonical copy is a tree up to this many cells.
const LARGEST_TREE: usize = 1 << 14;

#[derive(Clone, Copy)]
pub enum Layout {
    /// Whichever is quickest, and never much larger than the term is on the heap.
    Any,
    /// The same for any two variants that are not cyclic, however their parts are shared.
    Canonical,
}

/// A term as a small heap of its own, with the root in cell 0. It has no attributes.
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
    /// The last copy, as a record.
    pub fn take_record(&mut self) -> Record {
        let is_large = self.image.len() > 1 << 16;
        Record(if is_large { std::mem::take(&mut self.image).into() } else { (*self.image).into() })
    }

    /// The cells of the last copy.
    pub fn image(&self) -> &[Cell] {
        &self.image
    }

    /// Copies `term` if it is a structure of atoms and small integers, and tells whether it is.
    #[inline]
    pub fn copy_if_flat(&mut self, heap: &Heap, term: Cell) -> bool {
        let term = heap.deref(term);
        if term.tag() != Tag::Struct {
            return false;
        }
        self.image.clear();
        self.marked.clear();
        self.image.extend([term.with_index(1), heap.struct_functor(term).cell()]);
        heap.arg_range(term).map(|index| heap.deref(heap.get(index))).all(|argument| {
            self.image.push(argument);
            !argument.is_pointer()
        })
    }

    pub fn copy(&mut self, heap: &mut Heap, term: Cell, layout: Layout) {
        let mut copies: Option<Map<Cell, Cell>> = None;
        let mut earlier = |source, fresh| {
            let copy = *copies.get_or_insert_default().entry(source).or_insert(fresh);
            Ok(Some(copy).filter(|&copy| copy != fresh))
        };
        let mut visited = Visited::default();
        let as_tree = |source: Cell, fresh: Cell, cells| match layout {
            Layout::Any if cells > LARGE_PART => earlier(source, fresh),
            Layout::Any if source.is_compound() && visited.again(source) => Err(Shared),
            Layout::Canonical if fresh.index() + cells > LARGEST_TREE => Err(Shared),
            _ => Ok(None),
        };
        if self.lay_out(heap, term, as_tree).is_err() {
            self.copy_as_graph(heap, term, layout);
        }
    }

    #[cold]
    fn copy_as_graph(&mut self, heap: &mut Heap, term: Cell, layout: Layout) {
        let equals = matches!(layout, Layout::Canonical).then(|| heap.first_equals(term)).flatten();
        let mut copies = Map::default();
        _ = self.lay_out(heap, term, |source, fresh, _| {
            let first = equals.as_ref().map_or(source, |equals| equals[&source]);
            Ok(Some(*copies.entry(first).or_insert(fresh)).filter(|&copy| copy != fresh))
        });
    }

    /// The variables of the term last copied, in an order that is the same for any variant.
    pub fn variables(&self) -> &[Cell] {
        &self.marked
    }

    /// Whether the term last copied had a variable with attributes, which the copy lacks.
    pub fn dropped_attributes(&self) -> bool {
        self.marked.iter().any(|var| var.tag() == Tag::Attributed)
    }

    /// Copies breadth first, with the image as the queue. `earlier_copy` is told where a compound
    /// term or a box is about to go and how many cells it has, and may name a copy to use instead.
    fn lay_out(
        &mut self,
        heap: &mut Heap,
        term: Cell,
        mut earlier_copy: impl FnMut(Cell, Cell, usize) -> Result<Option<Cell>, Shared>,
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
                tag => match earlier_copy(source, fresh, heap.own_cells(source)) {
                    Ok(Some(copy)) => copy,
                    Ok(None) if tag == Tag::Boxed => {
                        image.extend_from_slice(heap.box_cells(source));
                        fresh
                    }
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
    /// How many arguments or raw words a dereferenced compound term or box has.
    #[inline(always)]
    fn own_cells(&self, term: Cell) -> usize {
        if term.tag() == Tag::Boxed {
            self.get(term.index()).raw_words()
        } else {
            self.arg_range(term).len()
        }
    }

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

    fn record(heap: &mut Heap, term: Cell, layout: Layout) -> Record {
        let mut recorder = Recorder::default();
        recorder.copy(heap, term, layout);
        recorder.take_record()
    }

    #[test]
    fn a_canonical_record_does_not_depend_on_sharing() {
        for length in [3, 600, 20_000] {
            let mut heap = Heap::default();
            let mut list = || {
                let text = heap.string(&"x".repeat(length));
                heap.list((0..length).map(Cell::size).chain([text]))
            };
            let (first, second) = (list(), list());
            let [shared, apart] = [first, second].map(|other| {
                let term = heap.compound(Atom::PLUS, &[first, other]);
                record(&mut heap, term, Layout::Canonical)
            });
            assert!(shared == apart, "{length}");
        }
    }

    #[test]
    fn a_copy_is_a_variant() {
        let mut heap = Heap::default();
        let (var, float, text) = (heap.new_var(), heap.float(1.5), heap.string("some text here"));
        let inner = heap.most_general(crate::term::Functor::new(Atom::PLUS, 2));
        let inside = heap.args(inner)[1];
        let term = heap.list([inside, var, float, inner, text, var]);
        let record = record(&mut heap, term, Layout::Any);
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
        let record = record(&mut heap, term, Layout::Any);
        assert_eq!(record.cells().len(), 301);
        let copy = heap.restore(&record);
        assert!(heap.is_cyclic(copy) && heap.identical(term, copy));
    }
}
