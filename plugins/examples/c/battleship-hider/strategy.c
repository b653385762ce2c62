#include <stdlib.h>

#include "ringside.h"

typedef struct {
    const RingsideBattleshipRules *rules;
    uint64_t random;
} Board;

/* A number from 0 up to but not including `bound`, which follows from the game's seed. */
static int below(Board *board, int bound) {
    board->random = board->random * 6364136223846793005u + 1442695040888963407u;
    return (board->random >> 33) % bound;
}

/* Writes a ship of this length at a random place after the first `count` cells, and tells whether it fits there. */
static int try_ship(Board *board, uint32_t *cells, int count, int length) {
    static const int down[] = {0, 1, 1, 1}, right[] = {1, 0, 1, -1};
    int rows = board->rules->rows, cols = board->rules->cols;
    int way = below(board, board->rules->diagonal ? 4 : 2);
    int row = below(board, rows);
    int col = below(board, cols);
    for (int along = 0; along < length; along++, row += down[way], col += right[way]) {
        if (row >= rows || col < 0 || col >= cols) return 0;
        cells[count + along] = row * cols + col;
        for (int earlier = 0; earlier < count; earlier++)
            if (cells[earlier] == cells[count + along]) return 0;
    }
    return 1;
}

static int32_t begin(void *player, const RingsideGame *game, void **state) {
    (void)player;
    Board *board = *state = malloc(sizeof(Board));
    if (!board) return -1;
    *board = (Board){game->rules, game->seed};
    return 0;
}

/* The one turn names the cells of every ship, in the fleet's order. */
static int32_t play(void *state, const RingsideTurn *turn) {
    Board *board = state;
    int count = 0, failures = 0;
    for (uint32_t ship = 0; ship < board->rules->ship_count;) {
        if (try_ship(board, turn->moves, count, board->rules->lengths[ship])) count += board->rules->lengths[ship++];
        /* The earlier ships may have left no room for this one. */
        else if (++failures % 1000 == 0) ship = count = 0;
    }
    return count;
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
        .game = "battleship-hider",
        .about = "Puts each ship in any free place",
        .begin = begin,
        .play = play,
        .end = end,
    };
    return index == 0 ? &strategy : NULL;
}
