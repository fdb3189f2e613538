//! Variables for debuggers, whose types are nodes that the text parser made.

use inkwell::basic_block::BasicBlock;
use inkwell::context::Context;
use inkwell::debug_info::{DIFile, DILocation, DIScope, DebugInfoBuilder};
use inkwell::llvm_sys::core::{LLVMGlobalSetMetadata, LLVMValueAsMetadata};
use inkwell::llvm_sys::debuginfo as c;
use inkwell::values::{AsValueRef, GlobalValue, MetadataValue};

use super::Scalar;

const DW_OP_DEREF: i64 = 0x06;

pub struct DebugVariable<'a, 'c> {
    pub builder: &'a DebugInfoBuilder<'c>,
    pub scope: DIScope<'c>,
    pub file: DIFile<'c>,
    pub name: &'a str,
    pub ty: MetadataValue<'c>,
}

impl<'c> DebugVariable<'_, 'c> {
    /// From the end of `block` on, the variable is in `slot`, or if `is_indirect` at the address there.
    /// Parameters count from 1.
    pub fn declare(
        &self,
        parameter: Option<u32>,
        (slot, is_indirect): (Scalar<'c>, bool),
        at: DILocation<'c>,
        block: BasicBlock<'c>,
    ) {
        let (builder, scope, file) = (self.builder.as_mut_ptr(), self.scope.as_mut_ptr(), self.file.as_mut_ptr());
        let (name, length) = (self.name.as_ptr().cast(), self.name.len());
        let way = self.builder.create_expression(Vec::from_iter(is_indirect.then_some(DW_OP_DEREF))).as_mut_ptr();
        // SAFETY: all nodes belong to the builder's module, and the name is passed with its length.
        unsafe {
            let ty = LLVMValueAsMetadata(self.ty.as_value_ref());
            let variable = match parameter {
                Some(number) => {
                    c::LLVMDIBuilderCreateParameterVariable(builder, scope, name, length, number, file, 0, ty, 0, 0)
                }
                None => c::LLVMDIBuilderCreateAutoVariable(builder, scope, name, length, file, 0, ty, 0, 0, 0),
            };
            c::LLVMDIBuilderInsertDeclareRecordAtEnd(
                builder,
                slot.as_value_ref(),
                variable,
                way,
                at.as_mut_ptr(),
                block.as_mut_ptr(),
            );
        }
    }

    /// The variable lies at the start of `global`.
    pub fn attach(&self, context: &Context, global: GlobalValue<'c>) {
        let (builder, scope, file) = (self.builder.as_mut_ptr(), self.scope.as_mut_ptr(), self.file.as_mut_ptr());
        let (name, length) = (self.name.as_ptr().cast(), self.name.len());
        let way = self.builder.create_expression(Vec::new()).as_mut_ptr();
        // SAFETY: as above. It has no linkage name and no earlier declaration.
        unsafe {
            let (ty, none) = (LLVMValueAsMetadata(self.ty.as_value_ref()), std::ptr::null_mut());
            let node = c::LLVMDIBuilderCreateGlobalVariableExpression(
                builder, scope, name, length, name, 0, file, 0, ty, 0, way, none, 0,
            );
            LLVMGlobalSetMetadata(global.as_value_ref(), context.get_kind_id("dbg"), node);
        }
    }
}
