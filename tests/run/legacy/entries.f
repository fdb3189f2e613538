! flags: -fcray-pointer -fbackslash
      FUNCTION AREA(R)
      SAVE CALLS
      DATA CALLS /0/
      SQUARE(X) = X * X
      ROUND(X) = 3 * SQUARE(X)
      CALLS = CALLS + 1
      AREA = ROUND(R)
      RETURN
      ENTRY NCALLS()
      NCALLS = CALLS
      END

      SUBROUTINE APPLY(F, X)
      X = F(X)
      END

      PROGRAM LEGACY
      EXTERNAL AREA
      REAL SQRT
      INTEGER CELLS(4), VIEW(2)
      POINTER (IP, VIEW)
      CHARACTER*2 HEAD, TEXT*5
      CHARACTER(KIND=4, LEN=2) WIDE
      HEAD(TEXT) = TEXT
      X = 2
      CALL APPLY(AREA, X)
      IF (X .NE. 12 .OR. SQRT(AREA(3.0) / 3) .NE. 3) ERROR STOP 1
      IF (NCALLS() .NE. 2) ERROR STOP 2
      CELLS = [1, 2, 3, 4]
      IP = LOC(CELLS(3))
      IF (VIEW(2) .NE. 4) ERROR STOP 3
      IF (HEAD('hello') // '!' .NE. 'he!') ERROR STOP 4
      WIDE = 4_'\u03a9\xe9'
      IF (ICHAR(WIDE(1:1)) .NE. 937) ERROR STOP 5
      IF (ICHAR(WIDE(2:2)) .NE. 233) ERROR STOP 6
      END
