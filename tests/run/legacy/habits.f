! flags: -std=legacy -fcray-pointer -fallow-invalid-boz
C     Cray pointers, Hollerith text, old forms of BOZ, and dead calls.
      PROGRAM HABITS
      REAL*8 STORE(4), VIEW(2)
      POINTER (WHERE, VIEW)
      INTEGER MASKS(2), TEXT, PICKED(2, 3)
      LOGICAL DEBUG
      CHARACTER*5 TITLE
      PARAMETER (DEBUG = .FALSE.)
      COMMON /START/ LEVEL
      DATA MASKS /'FF'X, X'10'/, TEXT /4HABCD/
      DATA PICKED(:, [3, 1]) /5, 6, 1, 2/, PICKED([2, 1], 2) /4, 3/
      DATA TITLE(2:3) /'AB'/
      TWICE(X) = 2*X

      STORE = 0
      WHERE = LOC(STORE(3))
      VIEW(2) = TWICE(4.0)
      IF (STORE(4) .NE. 8 .OR. LEVEL .NE. 3) ERROR STOP 1
      IF (MASKS(1) .NE. 255 .OR. MASKS(2) .NE. 16) ERROR STOP 2
      IF (TEXT .NE. TRANSFER('ABCD', 0)) ERROR STOP 3
      IF (ANY([PICKED] .NE. [1, 2, 3, 4, 5, 6])) ERROR STOP 4
      IF (TITLE .NE. ' AB') ERROR STOP 5
      IF (DEBUG) CALL ABSENT
      IF (.NOT. DEBUG) THEN
        LEVEL = 0
      ELSE
        CALL ABSENT
      END IF
      END

      BLOCK DATA
      COMMON /START/ LEVEL
      DATA LEVEL /3/
      END
