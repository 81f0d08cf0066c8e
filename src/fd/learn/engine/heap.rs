//! Variables in order of a score that can rise while they wait.

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Heap {
    scores: Vec<f64>,
    /// A binary heap, the greatest score first.
    order: Vec<u32>,
    places: Vec<u32>,
}

impl Heap {
    /// It is not in the heap yet.
    pub fn add_variable(&mut self) {
        self.scores.push(0.0);
        self.places.push(ABSENT);
    }

    pub fn top(&self) -> Option<usize> {
        self.order.first().map(|&variable| variable as usize)
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.order.push(variable as u32);
            self.sift_up(self.order.len() - 1, variable as u32);
        }
    }

    /// Returns the new score.
    #[inline]
    pub fn raise(&mut self, variable: usize, amount: f64) -> f64 {
        self.scores[variable] += amount;
        if self.places[variable] != ABSENT {
            self.sift_up(self.places[variable] as usize, variable as u32);
        }
        self.scores[variable]
    }

    pub fn scale(&mut self, factor: f64) {
        self.scores.iter_mut().for_each(|score| *score *= factor);
    }

    /// Takes out the top of a heap that is not empty.
    pub fn pop(&mut self) {
        self.places[self.order.swap_remove(0) as usize] = ABSENT;
        let Some(&sinking) = self.order.first() else { return };
        let mut place = 0;
        while let Some(&left) = self.order.get(2 * place + 1) {
            let right = self.order.get(2 * place + 2);
            let is_right = right.is_some_and(|&right| self.score(right) > self.score(left));
            let child = 2 * place + 1 + usize::from(is_right);
            if self.score(self.order[child]) <= self.score(sinking) {
                break;
            }
            self.put(place, self.order[child]);
            place = child;
        }
        self.put(place, sinking);
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, rising: u32) {
        while place > 0 && self.score(self.order[(place - 1) / 2]) < self.score(rising) {
            self.put(place, self.order[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, rising);
    }

    #[inline(always)]
    pub fn score(&self, variable: u32) -> f64 {
        self.scores[variable as usize]
    }

    #[inline(always)]
    fn put(&mut self, place: usize, variable: u32) {
        self.order[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
