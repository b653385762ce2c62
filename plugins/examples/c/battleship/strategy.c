#include <stdlib.h>

#include "ringside.h"

typedef struct {
    int rows, cols;
    /* For each cell: -1 once it is shot, else how many hits it is beside. */
    signed char promise[];
} Sea;

static void hear(Sea *sea, uint32_t shot) {
    int cell = RINGSIDE_SHOT_CELL(shot), row = cell / sea->cols, col = cell % sea->cols;
    sea->promise[cell] = -1;
    if (!RINGSIDE_SHOT_SHIP(shot) || (shot & RINGSIDE_SHOT_SUNK)) return;
    for (int r = row - 1; r <= row + 1; r++)
        for (int c = col - 1; c <= col + 1; c++)
            if (r >= 0 && r < sea->rows && c >= 0 && c < sea->cols && sea->promise[r * sea->cols + c] >= 0)
                sea->promise[r * sea->cols + c]++;
}

static int32_t begin(void *player, const RingsideGame *game, void **state) {
    (void)player;
    const RingsideBattleshipRules *rules = game->rules;
    Sea *sea = *state = calloc(1, sizeof(Sea) + rules->rows * rules->cols);
    if (!sea) return -1;
    *sea = (Sea){rules->rows, rules->cols};
    return 0;
}

static int32_t play(void *state, const RingsideTurn *turn) {
    Sea *sea = state;
    for (uint32_t i = 0; i < turn->news_count; i++) hear(sea, turn->news[i]);
    int best = 0;
    for (int cell = 1; cell < sea->rows * sea->cols; cell++)
        if (sea->promise[cell] > sea->promise[best]) best = cell;
    turn->moves[0] = best;
    return 1;
}

static void end(void *state, const RingsideTurn *last) {
    (void)last;
    free(state);
}

const RingsideStrategy *ringside_strategy(uint32_t index) {
    static const RingsideStrategy strategy = {
        .abi = RINGSIDE_ABI,
        .size = sizeof strategy,
        .flags = RINGSIDE_INTERLEAVE | RINGSIDE_ANY_REVEAL,
        .name = "my_strategy",
        .game = "battleship",
        .about = "Sweeps the sea, and shoots around each hit",
        .begin = begin,
        .play = play,
        .end = end,
    };
    return index == 0 ? &strategy : NULL;
}
