/* Takes LLVM's constructors off the list that the loader runs. `src/process.rs` runs them when code is first needed. */
SECTIONS {
    .llvm_constructors : ALIGN(8) {
        oxfort_llvm_constructors = .;
        KEEP(*libllvm_sys*.rlib:*(.init_array))
        oxfort_llvm_constructors_end = .;
    }
} INSERT BEFORE .init_array;
