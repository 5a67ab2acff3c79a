//! Lines of JSON, built as text: as a tree of values, a long list takes ten times the memory.

use std::fmt::{self, Display, Write};

use serde_json::Value;

use crate::text;

/// An object, whose keys keep the order in which they were added. It prints on one line.
#[derive(Default)]
pub struct Object {
    /// What stands between the braces.
    members: String,
}

impl Object {
    /// The object with the keys of `more` after its own.
    pub fn with(mut self, more: impl Into<Self>) -> Self {
        let more = more.into().members;
        if !self.members.is_empty() && !more.is_empty() {
            self.members.push(',');
        }
        self.members += &more;
        self
    }

    pub fn with_object(self, key: &str, object: &Self) -> Self {
        self.with(Self { members: format!("{}:{object}", Value::from(key)) })
    }

    pub fn with_list(self, key: &str, items: impl Iterator<Item = impl Into<Self>>) -> Self {
        let mut members = format!("{}:[", Value::from(key));
        for (index, item) in items.enumerate() {
            let _ = write!(members, "{}{}", if index == 0 { "" } else { "," }, item.into());
        }
        self.with(Self { members: members + "]" })
    }
}

/// Anything but an object gives the empty one.
impl From<Value> for Object {
    fn from(value: Value) -> Self {
        let whole = value.to_string();
        let inner = whole.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        let mut members = String::with_capacity(whole.len());
        // JSON itself lets through some characters that a terminal would act on.
        for c in inner.unwrap_or_default().chars() {
            if text::is_hazard(c) {
                let _ = write!(members, "\\u{:04x}", u32::from(c));
            } else {
                members.push(c);
            }
        }
        Self { members }
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.members)
    }
}

/// Builds an [`Object`] as `serde_json::json!` builds a value.
macro_rules! object {
    ($($members:tt)*) => {
        $crate::json::Object::from(serde_json::json!({ $($members)* }))
    };
}
pub(crate) use object;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pieces_join_into_one_object_that_is_safe_to_show() {
        let name = "é\x1b[2J\u{9b}\u{202e}\n";
        let line = (object! {}.with(object! { "name": name }).with(Value::Null))
            .with_list("none", std::iter::empty::<Object>())
            .with_list("two", (0..2).map(|n| object! { "n": n }))
            .to_string();
        assert!(!line.contains(text::is_hazard));
        let expected = json!({ "name": name, "none": [], "two": [{ "n": 0 }, { "n": 1 }] });
        assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), expected);
    }
}
