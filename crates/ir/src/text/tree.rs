//! Generic S-expressions: reading them, and laying them out.

use super::Failure;

/// Deeper text is refused, so that no walk over it overflows the stack.
const MAX_DEPTH: usize = 20_000;
const WIDTH: usize = 120;
/// Indentation stops growing here, which keeps the text linear in the size of the module.
const MAX_INDENT: usize = 80;

pub(crate) struct Tree {
    pub offset: usize,
    pub node: Node,
}

pub(crate) enum Node {
    Atom(String),
    Text(Vec<u8>),
    List(Vec<Tree>),
}

impl From<Node> for Tree {
    fn from(node: Node) -> Tree {
        Tree { offset: 0, node }
    }
}

impl Tree {
    pub fn word(text: impl ToString) -> Tree {
        Node::Atom(text.to_string()).into()
    }

    pub fn form(head: &str, fields: impl IntoIterator<Item = Tree>) -> Tree {
        Node::List([Tree::word(head)].into_iter().chain(fields).collect()).into()
    }

    pub fn atom(&self) -> Option<&str> {
        match &self.node {
            Node::Atom(atom) => Some(atom),
            _ => None,
        }
    }

    pub fn list(&self) -> Result<&[Tree], Failure> {
        match &self.node {
            Node::List(items) => Ok(items),
            _ => Err(self.failure("expected a list")),
        }
    }

    /// The keyword of a form; one with no fields is a bare atom.
    pub fn head(&self) -> Option<&str> {
        match &self.node {
            Node::List(items) => items.first()?.atom(),
            _ => self.atom(),
        }
    }

    /// What follows the keyword.
    pub fn rest(&self) -> &[Tree] {
        match &self.node {
            Node::List(items) => items.get(1..).unwrap_or_default(),
            _ => &[],
        }
    }

    pub fn fields_of<const N: usize>(&self, head: &str) -> Result<&[Tree; N], Failure> {
        if self.head() != Some(head) {
            return Err(self.failure(&format!("expected `{head}`")));
        }
        self.rest().try_into().map_err(|_| self.failure(&format!("`{head}` takes {N} operands")))
    }

    pub fn failure(&self, message: &str) -> Failure {
        (format!("{message}: {}", self.excerpt()), self.offset)
    }

    pub fn excerpt(&self) -> String {
        let mut text = String::new();
        if !self.write_flat(&mut text, 200) {
            text.truncate(text.floor_char_boundary(200));
            text.push_str(" ...");
        }
        format!("`{text}`")
    }

    /// Writes the tree on one line, and gives up once `out` is longer than `limit`.
    fn write_flat(&self, out: &mut String, limit: usize) -> bool {
        match &self.node {
            Node::Atom(atom) => out.push_str(atom),
            Node::Text(bytes) => {
                out.push('"');
                for &byte in bytes {
                    match byte {
                        b' '..=b'~' if !b"\"\\".contains(&byte) => out.push(byte.into()),
                        _ => out.push_str(&format!("\\{byte:02x}")),
                    }
                }
                out.push('"');
            }
            Node::List(items) => {
                out.push('(');
                for (position, item) in items.iter().enumerate() {
                    out.push_str(if position > 0 { " " } else { "" });
                    if out.len() > limit || !item.write_flat(out, limit) {
                        return false;
                    }
                }
                out.push(')');
            }
        }
        out.len() <= limit
    }

    fn write(&self, out: &mut String, indent: usize) {
        let start = out.len();
        let fits = self.write_flat(out, start + WIDTH - indent);
        let (Node::List(items), false) = (&self.node, fits) else { return };
        out.truncate(start);
        out.push('(');
        // Leading atoms stay beside the keyword; every other item gets a line.
        let leading = items.iter().take_while(|item| !matches!(item.node, Node::List(_))).count();
        let indent = (indent + if leading == 0 { 1 } else { 2 }).min(MAX_INDENT);
        for (position, item) in items.iter().enumerate() {
            if position >= leading.max(1) {
                out.push('\n');
                out.extend(std::iter::repeat_n(' ', indent));
            } else if position > 0 {
                out.push(' ');
            }
            item.write(out, indent);
        }
        out.push(')');
    }
}

pub(crate) fn lay_out(forms: &[Tree]) -> String {
    let mut out = String::new();
    for form in forms {
        form.write(&mut out, 0);
        out.push('\n');
    }
    out
}

pub(crate) fn parse(text: &str) -> Result<Vec<Tree>, Failure> {
    let mut open: Vec<(usize, Vec<Tree>)> = Vec::new();
    let mut items = Vec::new();
    let mut rest = text.trim_start_matches('\u{feff}');
    loop {
        rest = rest.trim_start();
        let offset = text.len() - rest.len();
        let fail = |message: &str| (message.to_owned(), offset);
        let length = match rest.as_bytes().first() {
            None => break,
            Some(b';') => rest.find('\n').unwrap_or(rest.len()),
            Some(b'(') if open.len() == MAX_DEPTH => return Err(fail("the lists are nested too deeply")),
            Some(b'(') => {
                open.push((offset, std::mem::take(&mut items)));
                1
            }
            Some(b')') => {
                let (offset, outer) = open.pop().ok_or_else(|| fail("this `)` closes nothing"))?;
                let node = Node::List(std::mem::replace(&mut items, outer));
                items.push(Tree { offset, node });
                1
            }
            Some(b'"') => {
                let (inside, _) = rest[1..].split_once('"').ok_or_else(|| fail("this string has no end"))?;
                let bytes = unescape(inside).ok_or_else(|| fail("a backslash takes two hexadecimal digits"))?;
                items.push(Tree { offset, node: Node::Text(bytes) });
                inside.len() + 2
            }
            Some(_) => {
                let length = rest.find(|c: char| c.is_whitespace() || "();\"".contains(c)).unwrap_or(rest.len());
                items.push(Tree { offset, node: Node::Atom(rest[..length].to_owned()) });
                length
            }
        };
        rest = &rest[length..];
    }
    match open.last() {
        Some((offset, _)) => Err(("this `(` is never closed".to_owned(), *offset)),
        None => Ok(items),
    }
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('\\');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(bytes)
}
