#include <ISO_Fortran_binding.h>

int type_code(const CFI_cdesc_t *array) { return array->type; }

int expected(int which) {
    const int codes[] = {CFI_type_int, CFI_type_double, CFI_type_long_double, CFI_type_float_Complex,
                         CFI_type_char, CFI_type_Bool, CFI_type_cptr, CFI_type_struct};
    return codes[which - 1];
}
