//! The facts of C, C++ and CUDA, from tree-sitter's C++ grammar. Names are resolved by their spelling alone.

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

use crate::facts::{Builder, Facts, Kind, Region, Role};
use crate::lex::Language;

/// A node above the current one, with the field that it has in its own parent.
type Ancestor<'t> = (Node<'t>, Option<&'t str>);

pub fn facts(text: &str, language: Language) -> Facts {
    let mut parser = Parser::new();
    let tree = parser.set_language(&tree_sitter_cpp::LANGUAGE.into()).ok().and_then(|()| parser.parse(text, None));
    let mut reader = Reader { text, builder: Builder::default(), locals: FxHashMap::default(), function: 0..0 };
    if let Some(tree) = tree {
        let (mut cursor, mut path) = (tree.walk(), Vec::<Ancestor>::new());
        'nodes: loop {
            path.push((cursor.node(), cursor.field_name()));
            if cursor.goto_first_child() {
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

struct Reader<'a> {
    text: &'a str,
    builder: Builder,
    /// Those of the function that was last entered, and its extent.
    locals: FxHashMap<&'a str, usize>,
    function: std::ops::Range<usize>,
}

impl Reader<'_> {
    fn leaf(&mut self, path: &[Ancestor]) {
        let Some(&(node, _)) = path.last().filter(|(node, _)| node.kind().ends_with("identifier")) else { return };
        let Some(name) = self.text.get(node.byte_range()).filter(|name| !name.is_empty()) else { return };
        let (range, is_member) = (node.byte_range(), node.kind() == "field_identifier");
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
        if let Some(function) = owner.filter(|owner| owner.kind() == "function_definition") {
            self.function = function.byte_range();
            self.locals.clear();
            self.builder.facts.regions.push(Region { range: function.byte_range(), entity });
        }
        self.builder.add(range, entity, role);
    }
}

/// What the name at the end of `path` is declared as, if it is, and the node that declares it.
fn declaration<'t>(path: &[Ancestor<'t>]) -> Option<(Kind, Role, Node<'t>)> {
    let mut is_function = false;
    for pair in path.windows(2).rev() {
        let ((parent, _), (child, field)) = (pair[0], pair[1]);
        let is_name = matches!(field, Some("name" | "declarator")) || parent.kind() == "reference_declarator";
        is_function |= parent.kind() == "function_declarator" && child.kind() != "parenthesized_declarator";
        let has_body = parent.child_by_field_name("body").is_some();
        let (kind, is_definition) = match parent.kind() {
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
            "struct_specifier" | "union_specifier" | "enum_specifier" | "class_specifier" => (Kind::Type, has_body),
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
        match (pair[0].0.kind(), pair[1].1) {
            ("call_expression", Some("function")) if is_last_part => return Role::Called,
            ("assignment_expression", Some("left")) | ("update_expression", _) => return Role::Written,
            ("field_expression", Some("field")) | ("qualified_identifier" | "template_function", Some("name")) => {}
            ("field_expression" | "subscript_expression", Some("argument")) => is_last_part = false,
            _ => break,
        }
    }
    if path.last().is_some_and(|(node, _)| node.kind() == "type_identifier") { Role::Named } else { Role::Read }
}
