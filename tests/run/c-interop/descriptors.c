#include <ISO_Fortran_binding.h>
#include <string.h>

int set_in_c = 42;
extern double total(CFI_cdesc_t *values);
extern int negate(CFI_cdesc_t *values);
extern void swap(CFI_cdesc_t *words);

int explore(CFI_cdesc_t *table, CFI_cdesc_t *points, CFI_cdesc_t *made, CFI_cdesc_t *alias) {
    CFI_CDESC_T(1) storage;
    CFI_cdesc_t *part = (CFI_cdesc_t *)&storage;
    if (table->type != CFI_type_int || !CFI_is_contiguous(table)) return 1;
    if (*(int *)CFI_address(table, (CFI_index_t[]){2, 1}) != 6) return 2;

    CFI_index_t first[] = {1, 3}, last[] = {1, 0}, steps[] = {0, -2}, outside[] = {1, 4};
    if (CFI_establish(part, NULL, CFI_attribute_other, CFI_type_int, 0, 1, NULL)) return 3;
    if (CFI_section(part, table, outside, last, steps) != CFI_ERROR_OUT_OF_BOUNDS) return 4;
    if (CFI_section(part, table, first, last, steps) || CFI_is_contiguous(part)) return 5;
    if (CFI_setpointer(alias, part, (CFI_index_t[]){5})) return 6;

    if (CFI_establish(part, NULL, CFI_attribute_other, CFI_type_double, 0, 1, NULL)) return 7;
    if (CFI_select_part(part, points, sizeof(double), 0) || total(part) != 60) return 8;
    double own[] = {0.5, 1.5, 2};
    if (CFI_establish(part, own, CFI_attribute_other, CFI_type_double, 0, 1, (CFI_index_t[]){3})) return 9;
    if (total(part) != 4) return 10;

    /* The Fortran procedure deals with the gaps. */
    int numbers[] = {1, 2, 3};
    CFI_establish(part, numbers, CFI_attribute_other, CFI_type_int, 0, 1, (CFI_index_t[]){2});
    part->dim[0].sm *= 2;
    if (negate(part) || numbers[0] != -1 || numbers[1] != 2 || numbers[2] != -3) return 13;
    char text[] = "ab--cd";
    CFI_establish(part, text, CFI_attribute_other, CFI_type_char, 2, 1, (CFI_index_t[]){2});
    part->dim[0].sm *= 2;
    swap(part);
    if (strcmp(text, "cd--ab")) return 14;

    CFI_index_t lower[] = {-1}, upper[] = {0};
    if (CFI_allocate(made, lower, upper, 9) || CFI_deallocate(made) || CFI_allocate(made, lower, upper, 3)) return 11;
    if (CFI_allocate(made, lower, upper, 3) != CFI_ERROR_BASE_ADDR_NOT_NULL) return 12;
    memcpy(made->base_addr, "abcdef", 6);
    return 0;
}
