//! A stack that can be pushed to without a branch.
//!
//! Whether a lookup hits, or a square is empty, is as good as random. Writing the item anyway and
//! adding the condition to the length costs far less than a mispredicted branch.

use std::ops::Deref;

#[derive(Default)]
pub(super) struct Queue<T> {
    items: Vec<T>,
    len: usize,
}

/// A queue in use. Its length is read from a register, and only written to the queue.
pub(super) struct Top<'a, T> {
    items: &'a mut [T],
    len: usize,
    home: &'a mut usize,
}

impl<T: Copy + Default> Queue<T> {
    /// Makes room for `more` items. Pushing past that panics.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.len + more >= self.items.len() {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        self.items.resize((self.len + more + 1) * 3 / 2, T::default());
    }

    #[inline(always)]
    pub fn top(&mut self) -> Top<'_, T> {
        Top { items: &mut self.items, len: self.len, home: &mut self.len }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.top().push(item);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.top().pop()
    }

    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        let mut top = self.top();
        for i in 0..std::mem::take(&mut top.len) {
            let item = top.items[i];
            top.push_if(keep(item), item);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }

    /// Removes the `count` items that were pushed first.
    pub fn drop_oldest(&mut self, count: usize) {
        self.items.copy_within(count..self.len, 0);
        self.len -= count;
    }
}

impl<T> Deref for Queue<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T: Copy> Top<'_, T> {
    #[inline(always)]
    fn set_len(&mut self, len: usize) {
        (self.len, *self.home) = (len, len);
    }

    #[inline(always)]
    pub fn push_if(&mut self, condition: bool, item: T) {
        self.items[self.len] = item;
        self.set_len(self.len + usize::from(condition));
    }

    /// Pushes the items whose condition holds, and says how many that is.
    #[inline(always)]
    pub fn push_each(&mut self, items: [(bool, T); 4]) -> usize {
        let (places, mut count) = (&mut self.items[self.len..][..4], 0);
        for (condition, item) in items {
            places[count] = item;
            count += usize::from(condition);
        }
        self.set_len(self.len + count);
        count
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.push_if(true, item);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        self.set_len(self.len.checked_sub(1)?);
        Some(self.items[self.len])
    }
}
