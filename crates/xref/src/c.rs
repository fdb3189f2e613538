//! The facts of C, C++ and CUDA, from tree-sitter. Names are resolved by their spelling alone.

use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser, TreeCursor};

use crate::facts::{Builder, Facts, Kind, Region, Role};
use crate::lex::{Language, is_word};

/// A node above the current one, with its kind and the field that it has in its own parent.
#[derive(Clone, Copy)]
struct Ancestor<'t> {
    node: Node<'t>,
    kind: &'static str,
    field: &'static str,
}

/// A grammar, with the names of its kinds and fields by number, which tree-sitter is slow to give.
struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE.into()));
static CXX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE.into()));

impl Grammar {
    fn new(language: tree_sitter::Language) -> Grammar {
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id).unwrap_or("").into());
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id).unwrap_or("").into());
        Grammar { kinds: kinds.collect(), fields: fields.collect(), language }
    }

    fn at<'t>(&'static self, cursor: &TreeCursor<'t>) -> Ancestor<'t> {
        let node = cursor.node();
        let field = if node.is_named() { cursor.field_id().map_or(0, u16::from) } else { 0 };
        let kind = self.kinds.get(usize::from(node.kind_id())).map_or("", String::as_str);
        Ancestor { node, kind, field: &self.fields[usize::from(field)] }
    }
}

pub fn facts(path: &Path, text: &str, language: Language) -> Facts {
    // A `.h` file may as well be C++.
    let grammar = if path.extension().is_some_and(|it| it == "c") { &*C } else { &*CXX };
    let mut parser = Parser::new();
    let tree = parser.set_language(&grammar.language).ok().and_then(|()| parser.parse(unwrap_names(text), None));
    let mut reader = Reader { text, builder: Builder::default(), locals: FxHashMap::default(), function: 0..0 };
    if let Some(tree) = tree {
        let (mut cursor, mut path) = (tree.walk(), Vec::<Ancestor>::new());
        'nodes: loop {
            let current = path.push_mut(grammar.at(&cursor));
            if current.node.child_count() > 0 && cursor.goto_first_child() {
                continue;
            }
            reader.leaf(&path);
            while path.pop().is_some() && !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    break 'nodes;
                }
            }
        }
    }
    reader.builder.finish(text, language, |_, _, _| None)
}

/// The text with each `MACRO(name)(` made `name(`, at the same place. Libraries decorate their functions' names so.
fn unwrap_names(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for close in memchr::memmem::find_iter(text.as_bytes(), b")(") {
        let Some(before) = text[..close].trim_end_matches(is_word).strip_suffix('(') else { continue };
        let (wrapper, open) = (before.trim_end_matches(is_word), before.len());
        let is_macro = wrapper.len() < open && !text[wrapper.len()..open].contains(char::is_lowercase);
        if is_macro && open + 1 < close && !wrapper.trim_end().ends_with("define") {
            bytes[wrapper.len()..=open].fill(b' ');
            bytes[close] = b' ';
        }
    }
    bytes
}

struct Reader<'a> {
    text: &'a str,
    builder: Builder,
    /// Those of the function that was last entered, and its extent.
    locals: FxHashMap<&'a str, usize>,
    function: std::ops::Range<usize>,
}

impl Reader<'_> {
    fn leaf(&mut self, path: &[Ancestor]) {
        let Some(&Ancestor { node, kind, .. }) = path.last().filter(|it| it.kind.ends_with("identifier")) else {
            return;
        };
        let Some(name) = self.text.get(node.byte_range()).filter(|name| !name.is_empty()) else { return };
        let (range, is_member) = (node.byte_range(), kind == "field_identifier");
        let is_inside = self.function.contains(&range.start);
        let (kind, role, owner) = match declaration(path) {
            Some((Kind::Variable, role, owner)) if is_inside => (Kind::Local, role, Some(owner)),
            Some((kind, role, owner)) => (kind, role, Some(owner)),
            None => (Kind::Unknown, usage(path), None),
        };
        let entity = match self.locals.get(name).filter(|_| is_inside && !is_member && owner.is_none()) {
            Some(&local) => local,
            None if matches!(kind, Kind::Local | Kind::Argument) => {
                let local = self.builder.entity(name, format!("#{}", range.start), kind);
                self.locals.extend(is_inside.then_some((name, local)));
                local
            }
            // A function has the key that Fortran gives to the same linker name.
            None => self.builder.entity(name, format!("{}{name}", if is_member { "member:" } else { "link:" }), kind),
        };
        if let Some(function) = owner.filter(|owner| owner.kind == "function_definition") {
            self.function = function.node.byte_range();
            self.locals.clear();
            self.builder.facts.regions.push(Region { range: self.function.clone(), entity });
        }
        self.builder.add(range, entity, role);
    }
}

/// What the name at the end of `path` is declared as, if it is, and the node that declares it.
fn declaration<'t>(path: &[Ancestor<'t>]) -> Option<(Kind, Role, Ancestor<'t>)> {
    let mut is_function = false;
    for pair in path.windows(2).rev() {
        let (parent, child) = (pair[0], pair[1]);
        let is_name = matches!(child.field, "name" | "declarator") || parent.kind == "reference_declarator";
        is_function |= parent.kind == "function_declarator" && child.kind != "parenthesized_declarator";
        let has_body = || parent.node.child_by_field_name("body").is_some();
        let (kind, is_definition) = match parent.kind {
            "parenthesized_declarator" => continue,
            _ if !is_name => return None,
            "qualified_identifier" => continue,
            kind if kind.ends_with("declarator") => continue,
            "function_definition" => (Kind::Function, true),
            "preproc_def" | "preproc_function_def" => (Kind::Macro, true),
            "declaration" | "field_declaration" if is_function => (Kind::Function, false),
            "declaration" | "for_range_loop" => (Kind::Variable, true),
            "field_declaration" => (Kind::Component, true),
            "parameter_declaration" | "optional_parameter_declaration" => (Kind::Argument, true),
            "type_definition" | "alias_declaration" => (Kind::Type, true),
            "struct_specifier" | "union_specifier" | "enum_specifier" | "class_specifier" => (Kind::Type, has_body()),
            "enumerator" => (Kind::Constant, true),
            "namespace_definition" => (Kind::Module, true),
            _ => return None,
        };
        return Some((kind, if is_definition { Role::Defined } else { Role::Named }, parent));
    }
    None
}

fn usage(path: &[Ancestor]) -> Role {
    let mut is_last_part = true;
    for pair in path.windows(2).rev() {
        match (pair[0].kind, pair[1].field) {
            ("call_expression", "function") if is_last_part => return Role::Called,
            ("assignment_expression", "left") | ("update_expression", _) => return Role::Written,
            ("field_expression", "field") | ("qualified_identifier" | "template_function", "name") => {}
            ("field_expression" | "subscript_expression", "argument") => is_last_part = false,
            _ => break,
        }
    }
    if path.last().is_some_and(|it| it.kind == "type_identifier") { Role::Named } else { Role::Read }
}
