C     The branches of FORTRAN 77, statement functions and Hollerith.
      PROGRAM LEGACY
      INTEGER CALLS, TWICE, WORD
      CHARACTER*8 LINE
      COMMON CALLS
      TWICE(K) = 2*K
      CALLS = 0
      IF (NEXT() - 1) 90, 10, 90
   10 IF (CALLS .NE. 1 .OR. TWICE(TWICE(3)) .NE. 12) ERROR STOP 1
      GO TO (90, 20, 90), TWICE(1)
      ERROR STOP 2
   20 ASSIGN 30 TO JUMP
      GO TO JUMP, (30, 90)
      ERROR STOP 3
   30 ASSIGN 80 TO KFMT
      WRITE (LINE, KFMT) 42
      IF (LINE .NE. ' 42') ERROR STOP 4
      N = 0
      DO 40 I = 1, 3
        DO 40 J = 1, 2
          IF (J .EQ. I) GO TO 40
          N = N + 1
   40 CONTINUE
      IF (N .NE. 4) ERROR STOP 5
      CALL CHOOSE(2, *90, *50)
      ERROR STOP 6
   50 WORD = 2HAB
      IF (TRANSFER(WORD, '1234') .NE. 'AB') ERROR STOP 7
      STOP
   80 FORMAT (I3)
   90 ERROR STOP 8
      END

      FUNCTION NEXT()
      COMMON K
      K = K + 1
      NEXT = K
      END

      SUBROUTINE CHOOSE(K, *, *)
      RETURN K
      END
