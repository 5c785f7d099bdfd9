//! A syntax node that knows its text, and the scopes around one.

#[derive(Clone, Copy)]
pub struct Node<'t> {
    raw: tree_sitter::Node<'t>,
    source: &'t str,
}

impl<'t> Node<'t> {
    pub fn new(raw: tree_sitter::Node<'t>, source: &'t str) -> Self {
        Self { raw, source }
    }

    fn wrap(self, raw: tree_sitter::Node<'t>) -> Self {
        Self { raw, ..self }
    }

    pub fn kind(self) -> &'t str {
        self.raw.kind()
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    pub fn start(self) -> usize {
        self.raw.start_byte()
    }

    pub fn end(self) -> usize {
        self.raw.end_byte()
    }

    pub fn text(self) -> &'t str {
        self.source.get(self.raw.byte_range()).unwrap_or("")
    }

    pub fn text_before(self) -> &'t str {
        self.source.get(..self.start()).unwrap_or("")
    }

    pub fn text_after(self) -> &'t str {
        self.source.get(self.end()..).unwrap_or("")
    }

    pub fn line(self) -> u32 {
        self.raw.start_position().row as u32 + 1
    }

    pub fn end_line(self) -> u32 {
        let end = self.raw.end_position();
        (end.row as u32 + u32::from(end.column > 0)).max(self.line())
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.raw.child_by_field_name(name).map(|raw| self.wrap(raw))
    }

    /// Empty when the field is absent.
    pub fn field_text(self, name: &str) -> &'t str {
        self.field(name).map_or("", Self::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.raw.walk();
        let named = self.raw.children_by_field_name(name, &mut cursor).filter(|raw| raw.is_named());
        named.map(|raw| self.wrap(raw)).collect()
    }

    /// The named children, without comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.raw.walk();
        let children = self.raw.children(&mut cursor);
        children.filter(|raw| raw.is_named() && !raw.is_extra()).map(|raw| self.wrap(raw)).collect()
    }

    /// The keywords and punctuation among the children.
    pub fn tokens(self) -> Vec<&'t str> {
        let mut cursor = self.raw.walk();
        self.raw.children(&mut cursor).filter(|raw| !raw.is_named()).map(|raw| raw.kind()).collect()
    }

    pub fn first_child(self) -> Option<Self> {
        self.raw.named_child(0).map(|raw| self.wrap(raw))
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.is(kind))
    }

    pub fn arguments(self) -> Vec<Self> {
        self.field("arguments").map(Self::children).unwrap_or_default()
    }

    pub fn is_string(self) -> bool {
        is_string_kind(self.kind())
    }

    /// A string literal's value, with `*` for each interpolation.
    pub fn string(self) -> Option<String> {
        self.string_with(|_| "*")
    }

    /// A string literal's value with its interpolations as written, or any other node's text.
    pub fn title(self) -> String {
        self.string_with(Self::text).unwrap_or_else(|| self.text().to_owned())
    }

    pub fn string_with<'a>(self, interpolate: impl Fn(Self) -> &'a str) -> Option<String> {
        if !self.is_string() {
            return None;
        }
        let mut value = String::new();
        for part in self.children() {
            match part.kind() {
                "string_start" | "string_end" => {}
                "template_substitution" | "interpolation" => value.push_str(interpolate(part)),
                _ => value.push_str(part.text()),
            }
        }
        if value.contains('\\') {
            value = value.replace("\\'", "'").replace("\\\"", "\"").replace("\\\\", "\\");
        }
        Some(value)
    }
}

pub fn is_string_kind(kind: &str) -> bool {
    matches!(
        kind,
        "string"
            | "template_string"
            | "string_literal"
            | "raw_string_literal"
            | "interpreted_string_literal"
    )
}

/// `c` of `a.b.c` or `a::b::c`.
pub fn last_segment(name: &str) -> &str {
    name.rsplit(['.', ':']).next().unwrap_or(name).trim()
}

pub fn is_capitalized(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// Values that each hold inside one node. Nodes must be entered in the order of the walk.
pub struct Scopes<T>(Vec<(std::ops::Range<usize>, T)>);

impl<T> Default for Scopes<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Scopes<T> {
    pub fn enter(&mut self, node: Node, value: T) {
        while self.0.pop_if(|(range, _)| range.end <= node.start()).is_some() {}
        self.0.push((node.start()..node.end(), value));
    }

    /// Outermost first.
    pub fn around(&self, node: Node) -> impl DoubleEndedIterator<Item = &T> {
        let (start, end) = (node.start(), node.end());
        let around =
            self.0.iter().filter(move |(range, _)| range.start <= start && end <= range.end);
        around.map(|(_, value)| value)
    }

    pub fn innermost(&self, node: Node) -> Option<&T> {
        self.around(node).next_back()
    }
}
