/* Takes a square if it can, and else tries to give none away. */
#include "dots_classic.h" // Gives the four functions C linkage.

constexpr int MAX_DOTS = 128;

static int size;
/* For each dot, whether the line to its right [0] and the line below it [1] are drawn. */
static bool drawn[MAX_DOTS][MAX_DOTS][2];

/* How many sides of the square below and right of a dot are drawn; 0 off the board. */
static int sides(int row, int col) {
    if (row < 0 || col < 0 || row >= size - 1 || col >= size - 1) return 0;
    return drawn[row][col][0] + drawn[row][col][1] + drawn[row + 1][col][0] + drawn[row][col + 1][1];
}

/* 2 if a line completes a square, 1 if it is safe, 0 if it gives one away, and -1 if it cannot be drawn. */
static int worth(int row, int col, int down) {
    if ((down ? row : col) == size - 1 || drawn[row][col][down]) return -1;
    int one = sides(row, col), other = sides(row - !down, col - down);
    return one == 3 || other == 3 ? 2 : one < 2 && other < 2;
}

static void draw(DotLine line) {
    Dot a = line.dot1, b = line.dot2;
    drawn[a.row < b.row ? a.row : b.row][a.col < b.col ? a.col : b.col][a.row != b.row] = true;
}

void InitDots(short boardSize, Boolean /* playFirst */, WindowPtr /* dotWindow */) {
    size = boardSize;
    for (int row = 0; row < size; row++)
        for (int col = 0; col < size; col++) drawn[row][col][0] = drawn[row][col][1] = false;
}

void OpponentMove(const DotLine opponentLine) { draw(opponentLine); }

/* A turn goes on for as long as its lines complete squares. */
short PlayDots(DotLine yourLines[]) {
    for (short count = 0;;) {
        int most = -1;
        for (short row = 0; row < size; row++)
            for (short col = 0; col < size; col++)
                for (int down = 0; down < 2; down++) {
                    int value = worth(row, col, down);
                    Dot to{short(row + down), short(col + !down)};
                    if (value > most) most = value, yourLines[count] = {{row, col}, to};
                }
        if (most < 0) return count;
        draw(yourLines[count++]);
        if (most < 2) return count;
    }
}

void TermDots() {}
