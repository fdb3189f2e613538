C flags: -fopenacc
C     Sentinels, continuations and blanks of fixed form, with a routine that is only named.
      PROGRAM FIXED
      INTEGER A(40, 30), TOTAL, TWICE
C$ACC ROUTINE(TWICE) SEQ
      TOTAL = 0
C$ACC PARALLELLOOP COLLAPSE(2)
*$acc&  copy out(A)
!$Acc1  REDUCTION(+:TOTAL)
      DO 10 J = 1, 30
      DO 10 I = 1, 40
         A(I, J) = TWICE(I)
         IF (I .GT. 20) GO TO 10
         TOTAL = TOTAL + 1
   10 CONTINUE
C$ACC END PARALLEL LOOP
      IF (TOTAL .NE. 600 .OR. SUM(A) .NE. 30*40*41) ERROR STOP 1
      END

      INTEGER FUNCTION TWICE(K)
C$ACC ROUTINE SEQ
      TWICE = 2*K
      END
