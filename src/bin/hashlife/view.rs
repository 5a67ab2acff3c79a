//! The flags that choose a view, and pictures saved or shown with them.
