//! Parses C or C++, and tells what the tree says of each name.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use tree_sitter::{Node, Tree, TreeCursor};

use crate::facts::{Kind, Role};
use crate::language::Language;

/// What the tree says of a place in the code.
pub enum Finding {
    Name {
        start: usize,
        declared_as: Kind,
        role: Role,
        is_member: bool,
    },
    /// The definition of a function, whose name is the finding before.
    Function(Range<usize>),
    Parameters(Range<usize>),
}

impl Finding {
    pub fn start(&self) -> usize {
        let (Finding::Name { start, .. }
        | Finding::Function(Range { start, .. })
        | Finding::Parameters(Range { start, .. })) = *self;
        start
    }

    /// `to` gives the new place of each byte.
    pub fn moved(&self, to: impl Fn(usize) -> usize) -> Finding {
        let moved = |range: &Range<usize>| to(range.start)..to(range.end - 1) + 1;
        match *self {
            Finding::Name { start, declared_as, role, is_member } => {
                Finding::Name { start: to(start), declared_as, role, is_member }
            }
            Finding::Function(ref range) => Finding::Function(moved(range)),
            Finding::Parameters(ref range) => Finding::Parameters(moved(range)),
        }
    }
}

/// As far as errors allow.
pub fn findings(language: Language, code: &[u8]) -> Arc<[Finding]> {
    of(language).parse(code).map(|tree| of(language).findings(&tree)).unwrap_or_default()
}

/// Of the name or the list of parameters at the end of `path`.
fn find(path: &[Ancestor], found: &mut Vec<Finding>) {
    let Ancestor { node, kind, .. } = path[path.len() - 1];
    if kind == PARAMETERS {
        return found.push(Finding::Parameters(node.byte_range()));
    }
    let declared = declaration(path);
    let (declared_as, role) = declared.map_or_else(|| (Kind::Unknown, usage(path)), |(kind, role, _)| (kind, role));
    found.push(Finding::Name { start: node.start_byte(), declared_as, role, is_member: kind == "field_identifier" });
    let function = declared.filter(|(.., owner)| owner.kind == "function_definition");
    found.extend(function.map(|(.., owner)| Finding::Function(owner.node.byte_range())));
}

/// Whether its spelling may matter to either grammar. They do not list the standard types among their words.
pub fn is_special(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let listed = [Language::C, Language::Cxx].into_iter().flat_map(|language| &of(language).kinds);
        listed.map(String::as_str).chain(Language::Cxx.keywords()).chain(["TRUE", "FALSE"]).collect()
    });
    word.ends_with("_t") || WORDS.contains(word)
}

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

const PARAMETERS: &str = "parameter_list";

fn of(language: Language) -> &'static Grammar {
    static C: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE.into()));
    static CXX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE.into()));
    if language == Language::C { &C } else { &CXX }
}

impl Grammar {
    fn new(language: tree_sitter::Language) -> Grammar {
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id).unwrap_or("").into());
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id).unwrap_or("").into());
        Grammar { kinds: kinds.collect(), fields: fields.collect(), language }
    }

    fn parse(&self, code: &[u8]) -> Option<Tree> {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&self.language).ok()?;
        parser.parse(code, None)
    }

    /// In the order of the code.
    fn findings(&'static self, tree: &Tree) -> Arc<[Finding]> {
        let (mut cursor, mut path, mut found) = (tree.walk(), Vec::new(), Vec::new());
        loop {
            let current = *path.push_mut(self.at(&cursor));
            let is_leaf = current.node.child_count() == 0;
            if (is_leaf && current.kind.ends_with("identifier")) || current.kind == PARAMETERS {
                find(&path, &mut found);
            }
            if !is_leaf && cursor.goto_first_child() {
                continue;
            }
            while path.pop().is_some() && !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return found.into();
                }
            }
        }
    }

    fn at<'t>(&'static self, cursor: &TreeCursor<'t>) -> Ancestor<'t> {
        let node = cursor.node();
        let field = if node.is_named() { cursor.field_id().map_or(0, u16::from) } else { 0 };
        let kind = self.kinds.get(usize::from(node.kind_id())).map_or("", String::as_str);
        Ancestor { node, kind, field: &self.fields[usize::from(field)] }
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

/// What is done with the name at the end of `path`, which is not declared there.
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
