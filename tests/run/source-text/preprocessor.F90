! flags: -DGIVEN -DWIDTH=4 -DGONE -UGONE
! Conditionals, macros and includes, as the traditional preprocessor has them.
#define TWICE(x) (2*(x))
#define GREETING(who) 'hello who'
#define JOIN(a,b) a/**/b
#define LONG 1 + \
  2
program preprocessor
  implicit none
#include "once.h"
#include "./once.h"
#include "../source-text/once.h"
  integer :: taken, JOIN(co,unt)

  taken = 0
#if defined(GIVEN) && !defined GONE && WIDTH == 2 << 1 && UNKNOWN == 0
  taken = taken + 1
#else
#error the wrong branch
#endif
#if 0 && 1/0
#elif (WIDTH > 3 ? 010 : 1) == 0x8 && -7/2 == -3
  taken = taken + 1
#endif
#ifdef GONE
#  if 1
#  error inside a skipped branch
#  endif
#elifdef GONE
#elifndef GIVEN
#elifdef GIVEN
  taken = taken + 1
#else
  error stop 1
#endif
  if (taken /= 3) error stop 2

  if (TWICE(TWICE(WIDTH + 1)) /= 20 .or. LONG /= 3 .or. included /= 7) error stop 3
  if (GREETING(you) /= 'hello you' .or. 'WIDTH' // 'x' /= 'WIDT' // 'Hx') error stop 4
  count = 1 &
#ifdef GIVEN
    + 10 &
#endif
    + 100
  if (count /= 111) error stop 5
#undef WIDTH
#define WIDTH 9
#line 500
  if (WIDTH /= 9 .or. __LINE__ /= 500) error stop 6
end
