#include <complex.h>

struct floats { float x, y, z; };
struct mixed { int count; float share; double total; };
struct wide { long values[5]; };
struct tiny { signed char a, b, c; };

struct floats reverse_floats(struct floats f) { return (struct floats){f.z, f.y, f.x}; }
struct mixed double_mixed(struct mixed m) { return (struct mixed){2 * m.count, 2 * m.share, 2 * m.total}; }
struct wide bump_wide(int by, struct wide w) { w.values[4] += by; return w; }
struct tiny reverse_tiny(struct tiny t) { return (struct tiny){t.c, t.b, t.a}; }
float complex turn_float(float complex z) { return CMPLXF(-cimagf(z), crealf(z)); }
long double complex turn_long(long double complex z) { return CMPLXL(-cimagl(z), creall(z)); }

/* One vector register is left for `z`, which needs two, so `h` takes it. */
double complex crowded(double a, double b, double c, double d, double e, double f, double g, double complex z, double h) {
    return z + (a + b + c + d + e + f + g) * h;
}

extern struct mixed fortran_mixed(struct floats, struct wide, double complex, struct tiny);

int call_back(void) {
    struct wide w = {{1, 2, 3, 4, 5}};
    struct mixed m = fortran_mixed((struct floats){1, 2, 3}, w, CMPLX(6, 7), (struct tiny){1, 2, -3});
    return m.count == 2 && m.share == 3 && m.total == 7 && w.values[4] == 5;
}
