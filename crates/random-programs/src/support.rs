//! The module that all programs use. It is compiled apart, so no optimiser knows what it does.

use crate::parts::number::Type;

/// The line after each program's output.
pub const END: &str = "=====\n";

/// With `fill` and `show` for each type and rank.
pub fn source() -> String {
    let (mut interfaces, mut procedures) = (String::new(), String::new());
    for (number, ty) in Type::ALL.iter().enumerate() {
        for (rank, shape) in ["(:)", "(:,:)", "(:,:,:)"].iter().enumerate() {
            let suffix = format!("{number}_{rank}");
            interfaces += &format!(
                "interface fill\nmodule procedure fill{suffix}\nend interface\n\
                 interface show\nmodule procedure show{suffix}\nend interface\n"
            );
            procedures += &format!(
                "subroutine fill{suffix}(a, seed)\n{ty} :: a{shape}\ninteger :: seed\n\
                 a = reshape(noise(size(a), seed), shape(a))\nend subroutine\n\
                 subroutine show{suffix}(a)\n{ty} :: a{shape}\n\
                 print '(*(i0,1x))', shape(a), digest(int(a, 8), size(a))\nend subroutine\n"
            );
        }
    }
    include_str!("support.f90").replace("! INTERFACES\n", &interfaces).replace("! PROCEDURES\n", &procedures)
}
