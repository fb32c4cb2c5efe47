//! Measuring once. The branches of an action, and the actions of a turn, ask the same questions.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::Hash;

use provost_geometry::{Footprint, Outline, Point};

use crate::digest::digest;
use crate::muster::Muster;

/// Past this many answers, all are forgotten.
const MOST_ANSWERS: usize = 1 << 15;

#[derive(Debug, Default)]
pub(super) struct Memo(RefCell<BTreeMap<u64, Box<dyn Any + Send>>>);

impl Memo {
    fn recall<T: Send + 'static, U>(
        &self,
        question: impl Hash,
        measure: impl FnOnce() -> T,
        read: impl FnOnce(&T) -> U,
    ) -> U {
        let key = digest((TypeId::of::<T>(), question));
        if let Some(known) = self.0.borrow().get(&key).and_then(|it| it.downcast_ref()) {
            return read(known);
        }
        let answer = measure();
        let (result, mut answers) = (read(&answer), self.0.borrow_mut());
        if answers.len() >= MOST_ANSWERS {
            answers.clear();
        }
        answers.insert(key, Box::new(answer));
        result
    }
}

impl Muster {
    /// The result of a dear measurement, which is made only if it hasn't been already. `question`
    /// must name it, and hold everything that it reads besides the set-up.
    pub fn measure_once<T: Copy + Send + 'static>(
        &self,
        question: impl Hash,
        measure: impl FnOnce() -> T,
    ) -> T {
        self.ground.memo.recall(question, measure, |it| *it)
    }

    pub(crate) fn forget_measurements(&self) {
        self.ground.memo.0.take();
    }

    pub(super) fn draw(&self, base: Outline, point: Point, bearing: i32) -> Footprint {
        if matches!(base, Outline::Round { .. }) {
            return base.at(point, bearing);
        }
        let turn = || base.at(Point::default(), bearing);
        self.ground.memo.recall((base, bearing), turn, |it| it.shifted_to(point))
    }
}
