#include <stdlib.h>

#include "ringside.h"

typedef struct {
    int rows, cols;     /* in dots */
    int across, lines;  /* how many lines are horizontal, and how many there are in all */
    char drawn[];
} Board;

/* How many sides of the square below and right of a dot are drawn; 0 off the board. */
static int sides(const Board *board, int row, int col) {
    if (row < 0 || col < 0 || row >= board->rows - 1 || col >= board->cols - 1) return 0;
    const char *top = board->drawn + row * (board->cols - 1) + col;
    const char *left = board->drawn + board->across + row * board->cols + col;
    return top[0] + top[board->cols - 1] + left[0] + left[1];
}

/* 2 if a free line completes a square, 1 if it is safe, and 0 if it gives one away. */
static int worth(const Board *board, int line) {
    int down = line >= board->across, place = down ? line - board->across : line, width = board->cols - !down;
    int row = place / width, col = place % width;
    int one = sides(board, row, col), other = sides(board, row - !down, col - down);
    return one == 3 || other == 3 ? 2 : one < 2 && other < 2;
}

static int32_t begin(void *player, const RingsideGame *game, void **state) {
    (void)player;
    const RingsideDotsRules *rules = game->rules;
    int rows = rules->rows, cols = rules->cols, across = rows * (cols - 1), lines = across + (rows - 1) * cols;
    Board *board = *state = calloc(1, sizeof(Board) + lines);
    if (!board) return -1;
    *board = (Board){rows, cols, across, lines};
    return 0;
}

/* A turn goes on for as long as its lines complete squares. */
static int32_t play(void *state, const RingsideTurn *turn) {
    Board *board = state;
    for (uint32_t i = 0; i < turn->news_count; i++) board->drawn[turn->news[i]] = 1;
    for (int count = 0;;) {
        int best = -1, most = -1;
        for (int line = 0; line < board->lines && most < 2; line++) {
            int value = board->drawn[line] ? -1 : worth(board, line);
            if (value > most) best = line, most = value;
        }
        if (best < 0) return count;
        board->drawn[best] = 1;
        turn->moves[count++] = best;
        if (most < 2) return count;
    }
}

static void end(void *state, const RingsideTurn *last) {
    (void)last;
    free(state);
}

const RingsideStrategy *ringside_strategy(uint32_t index) {
    static const RingsideStrategy strategy = {
        .abi = RINGSIDE_ABI,
        .size = sizeof strategy,
        .flags = RINGSIDE_INTERLEAVE,
        .name = "my_strategy",
        .game = "dots",
        .about = "Takes a square if it can, and else tries to give none away",
        .begin = begin,
        .play = play,
        .end = end,
    };
    return index == 0 ? &strategy : NULL;
}
