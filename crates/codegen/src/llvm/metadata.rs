//! Metadata nodes with an identity of their own, which LLVM's C interface cannot make directly.

use std::cell::RefCell;

use inkwell::context::Context;
use inkwell::llvm_sys::{core, debuginfo};
use inkwell::values::{AsValueRef, BasicMetadataValueEnum, InstructionValue, MetadataValue};

pub fn node<'c>(context: &'c Context, items: impl IntoIterator<Item = MetadataValue<'c>>) -> MetadataValue<'c> {
    context.metadata_node(&items.into_iter().map(BasicMetadataValueEnum::from).collect::<Vec<_>>())
}

pub fn attach<'c>(context: &'c Context, instruction: InstructionValue<'c>, kind: &str, node: MetadataValue<'c>) {
    instruction.set_metadata(node, context.get_kind_id(kind)).expect("the metadata is a node");
}

/// A new node that holds itself and then `items`: the form of loop identities, alias scopes and their domains.
pub fn self_referring<'c>(context: &'c Context, items: &[MetadataValue<'c>]) -> MetadataValue<'c> {
    // SAFETY: all nodes belong to the live context, and replacing the placeholder also frees it.
    unsafe {
        let placeholder = debuginfo::LLVMTemporaryMDNode(context.raw(), std::ptr::null_mut(), 0);
        let mut operands = vec![placeholder];
        operands.extend(items.iter().map(|item| core::LLVMValueAsMetadata(item.as_value_ref())));
        let node = core::LLVMMDNodeInContext2(context.raw(), operands.as_mut_ptr(), operands.len());
        debuginfo::LLVMMetadataReplaceAllUsesWith(placeholder, node);
        MetadataValue::new(core::LLVMMetadataAsValue(context.raw(), node))
    }
}

/// A supply of access groups. Only LLVM's text parser can make them, so they are made in batches.
#[derive(Default)]
pub struct AccessGroups<'c>(RefCell<Vec<MetadataValue<'c>>>);

impl<'c> AccessGroups<'c> {
    const BATCH: usize = 32;

    pub fn fresh(&self, context: &'c Context) -> MetadataValue<'c> {
        let mut unused = self.0.borrow_mut();
        if unused.is_empty() {
            let group = |number| format!("!{number} = distinct !{{}}\n!groups = !{{!{number}}}\n");
            let text: String = (0..Self::BATCH).map(group).collect();
            *unused = super::parse(context, &text).get_global_metadata("groups");
        }
        unused.pop().expect("a batch is not empty")
    }
}
