#pragma once
  integer, parameter :: included = 7
