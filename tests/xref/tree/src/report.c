#include <stdio.h>
#define SHOW(value) printf("%d\n", value)

static int calls;

void report_(int *count) {
  calls++;
  SHOW(*count);
}
