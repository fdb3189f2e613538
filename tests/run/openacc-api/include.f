! flags: -fopenacc
C     The include file serves fixed form too.
      PROGRAM HEADER
      IMPLICIT NONE
      INCLUDE 'openacc_lib.h'
      REAL A(10)
      CALL ACC_PCOPYIN(A)
      IF (.NOT. ACC_IS_PRESENT(A)) ERROR STOP 1
      IF (OPENACC_VERSION .NE. 202506) ERROR STOP 2
      END
