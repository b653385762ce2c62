/* The four functions of a Dots contest entry.
 *
 * A shared library that defines them plays as one strategy, named after its file, on square
 * boards. It has one game at a time, so it may keep that game in globals. All four are on the clock.
 *
 * In C++, include this header before the definitions: it gives them C linkage. */
#ifndef DOTS_CLASSIC_H
#define DOTS_CLASSIC_H

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned char Boolean;
typedef void *WindowPtr;

/* Rows and columns count from 0. */
typedef struct Dot {
    short row;
    short col;
} Dot;

/* Joins two neighbouring dots; either may come first. */
typedef struct DotLine {
    Dot dot1;
    Dot dot2;
} DotLine;

#pragma GCC visibility push(default)

/* Starts a game on boardSize by boardSize dots. Ringside does the drawing, so dotWindow is NULL. */
void InitDots(short boardSize, Boolean playFirst, WindowPtr dotWindow);

/* Reports one line that you did not draw: those of the opening, then each of the opponent's,
 * up to the last line of the game. */
void OpponentMove(const DotLine opponentLine);

/* Writes your whole turn into yourLines, which has room for every line of the board, and
 * returns the number of lines. */
short PlayDots(DotLine yourLines[]);

/* Ends the game. */
void TermDots(void);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
