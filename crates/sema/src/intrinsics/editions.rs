//! The edition of the standard that brought each intrinsic procedure. Under an older one, the name is free for an
//! external procedure.

use oxfort_syntax::edition::{Edition, Status};

use super::{Intrinsic, Origin};

/// The rest of the standard's procedures are in Fortran 95.
const ADDED: [(Edition, &str); 4] = [
    (
        Edition::F2003,
        "command_argument_count extends_type_of get_command get_command_argument get_environment_variable is_iostat_end \
         is_iostat_eor move_alloc new_line same_type_as selected_char_kind",
    ),
    (
        Edition::F2008,
        "acosh asinh atanh atomic_define atomic_ref bessel_j0 bessel_j1 bessel_jn bessel_y0 bessel_y1 bessel_yn bge bgt ble \
         blt dshiftl dshiftr erf erfc erfc_scaled execute_command_line findloc gamma hypot iall iany image_index iparity \
         is_contiguous lcobound leadz log_gamma maskl maskr merge_bits norm2 num_images parity popcnt poppar shifta shiftl \
         shiftr storage_size this_image trailz ucobound",
    ),
    (
        Edition::F2018,
        "atomic_add atomic_and atomic_cas atomic_fetch_add atomic_fetch_and atomic_fetch_or atomic_fetch_xor atomic_or \
         atomic_xor co_broadcast co_max co_min co_reduce co_sum coshape event_query failed_images get_team image_status \
         out_of_range random_init rank reduce stopped_images team_number",
    ),
    (
        Edition::F2023,
        "acosd acospi asind asinpi atan2d atan2pi atand atanpi cosd cospi next previous selected_logical_kind sind sinpi \
         split tand tanpi tokenize",
    ),
];

impl Intrinsic {
    pub fn status(self) -> Status {
        let added = ADDED.iter().find(|(_, names)| names.split(' ').any(|name| name == self.name()));
        match self.signature().origin {
            Origin::Gnu => Status::Extension,
            _ => Status::Since(added.map_or(Edition::F95, |(edition, _)| *edition)),
        }
    }
}
