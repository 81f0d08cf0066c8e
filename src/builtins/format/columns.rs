//! Formatted text, with the padding that column stops put in afterwards.

use crate::stream::Position;

pub struct Columns {
    pub text: String,
    /// Where the stream will be after the part of `text` that has been measured.
    position: Position,
    measured: usize,
    last_stop: usize,
    /// The places in `text` that take the padding for the next stop, and what with.
    fills: Vec<(usize, char)>,
}

impl Columns {
    /// Text that will be written from `column` on.
    pub fn starting_at(column: usize) -> Columns {
        let position = Position { column, ..Position::default() };
        Columns { text: String::new(), position, measured: 0, last_stop: 0, fills: Vec::new() }
    }

    /// The column that the text has reached. A line end forgets the stops and fills before it.
    pub fn column(&mut self) -> usize {
        let reached = self.position.after(&self.text[self.measured..]);
        if reached.line > self.position.line {
            self.last_stop = 0;
            self.fills.clear();
        }
        (self.position, self.measured) = (reached, self.text.len());
        reached.column
    }

    pub fn last_stop(&mut self) -> usize {
        self.column();
        self.last_stop
    }

    pub fn fill_here(&mut self, fill: char) {
        self.column();
        self.fills.push((self.text.len(), fill));
    }

    /// Pads as far as `column`. Later fills take what does not divide evenly.
    pub fn stop_at(&mut self, column: usize) {
        let mut room = column.saturating_sub(self.column());
        self.position.column += room;
        if self.fills.is_empty() {
            self.fills.push((self.text.len(), ' '));
        }
        while let Some((place, fill)) = self.fills.pop() {
            let share = room.div_ceil(self.fills.len() + 1);
            self.text.insert_str(place, &String::from(fill).repeat(share));
            room -= share;
        }
        (self.measured, self.last_stop) = (self.text.len(), self.position.column);
    }
}
