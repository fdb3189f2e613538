! No word is reserved, and without blanks a name may seem to be part of a keyword.
      PROGRAM NAMES
      REAL*8 FUNCTIONS(3)
      N = 0
      WHEREVER: IF (N .GT. 0) THEN
        ERROR STOP 1
      ELSE WHEREVER
        N = N + 1
      END IF WHEREVER
      DATABASE: BLOCK
        DATA: BLOCK
          N = N + 1
        END BLOCK DATA
      END BLOCK DATABASE
      DO 10 I = 1.5
      FUNCTIONS = [1, 2, 3]
      WHERE (FUNCTIONS .LT. 2)
        FUNCTIONS = 0
      ELSE WHERE (FUNCTIONS .LT. 3)
        FUNCTIONS = 10
      ELSE WHERE
        FUNCTIONS = 100
      END WHERE
      IF (N .NE. 2 .OR. DO10I .NE. 1.5) ERROR STOP 2
      IF (ANY(FUNCTIONS .NE. [0, 10, 100])) ERROR STOP 3
      END
      BLOCK DATA
      END BLOCK DATA
