/* Ringside plugin ABI, version 1. This header is the specification.
 *
 * A plugin is a shared library with one export, ringside_strategy(). A worker process loads it
 * and calls one strategy, from one thread, one call at a time:
 *
 *     open   (begin  play...  end)...   close
 *
 * begin, play and end are on the clock. Loading and open are free, and have open_ms (10 seconds by default).
 *
 * Unless its comment says otherwise, a pointer that the host passes is not NULL, belongs to the
 * host, and is good only until that call returns.
 *
 * Later releases may append fields to any struct that has a `size`, and define more flags. So
 * read no field that lies beyond `size`, and ignore flags that you do not know. */
#ifndef RINGSIDE_H
#define RINGSIDE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RINGSIDE_ABI 1u

/* ---- Params and data ---- */

#define RINGSIDE_PARAM_INTEGER 1u /* a flag: the param takes whole numbers only */

/* A number that a config may set and that `ringside tune` may search. */
typedef struct {
    const char *name;  /* its key in `params = { ... }` */
    const char *about; /* one line for `ringside list`; may be NULL */
    double value;      /* used when the config gives none */
    double min;        /* both bounds are inclusive */
    double max;
    uint32_t flags;
} RingsideParam;

/* What `open` is given. */
typedef struct {
    uint32_t size;
    uint32_t param_count;
    const double *params; /* one for each declared param, in that order, already checked */
    const uint8_t *data;  /* read-only bytes of the `data` file, aligned to 16 and good until
                             `close`; NULL if the player has no such file */
    size_t data_len;
} RingsideOptions;

/* ---- Dots ----
 *
 * News words and moves are line numbers. From the dot at (r, c), the line to the right is
 * r * (cols - 1) + c, and the line down is rows * (cols - 1) + r * cols + c.
 * News: every line that you did not draw yourself, the opening included, in order.
 * Moves: your whole turn, which goes on for as long as your lines complete squares. */
typedef struct {
    uint32_t size;
    uint32_t rows; /* counted in dots */
    uint32_t cols;
} RingsideDotsRules;

/* ---- Battleship ----
 *
 * Moves: one cell, row * cols + col. News: one word that answers your last shot. */
typedef struct {
    uint32_t size;
    uint32_t rows;
    uint32_t cols;
    uint32_t diagonal;   /* 1 when ships can lie on diagonals, else 0 */
    uint32_t ship_count; /* how much of the two arrays is in use */
    uint8_t lengths[16]; /* shortest first; ships of one length go by letter */
    char letters[16];    /* one a ship, with no terminator */
    uint32_t reveal;     /* how much a shot tells */
} RingsideBattleshipRules;

/* Values of RingsideBattleshipRules.reveal. */
enum {
    RINGSIDE_REVEAL_SHIP, /* every hit names its ship */
    RINGSIDE_REVEAL_SUNK, /* only the shot that sinks a ship names it */
    RINGSIDE_REVEAL_HIT   /* no shot names a ship, and RINGSIDE_SHOT_SUNK is never set */
};

#define RINGSIDE_SHOT_CELL(word) ((word) & 0xffffu)         /* where the shot fell */
#define RINGSIDE_SHOT_SHIP(word) (((word) >> 16) & 0xffu)   /* 0 for a miss, else 1 + the ship's index */
#define RINGSIDE_SHIP_UNNAMED 255u      /* what RINGSIDE_SHOT_SHIP gives for a hit that names no ship */
#define RINGSIDE_SHOT_SUNK (1u << 24)   /* set on the one shot that sinks the ship */
#define RINGSIDE_SHOT_REPEAT (1u << 25) /* set if the cell was shot earlier; it does no damage */

/* A hider's `game` is "battleship-hider", and it has the same rules struct. It gets no news, and has
 * one turn: the cells of ship 0, then those of ship 1, and so on. A ship's own cells may come in
 * any order. Ships may touch, but not share a cell. */

/* ---- Games and turns ---- */

/* What `begin` is given. */
typedef struct {
    uint32_t size;
    uint32_t seat;         /* 0 has the first turn */
    uint64_t seed;         /* take all randomness from this, and the game can be repeated */
    uint64_t limit_ns;     /* be charged more than this in one game, and you forfeit it */
    double penalty_per_ms; /* as a fraction of your score: 0.01 means 1% */
    const void *rules;     /* the Rules struct of your game; good until `end` returns */
} RingsideGame;

/* Values of RingsideTurn.status. */
enum {
    RINGSIDE_PLAYING,  /* in `play` */
    RINGSIDE_FINISHED, /* in `end`: the game was played out */
    RINGSIDE_ABANDONED /* in `end`: the game was broken off, by a fault or to be replayed */
};

/* What `play` and `end` are given. */
typedef struct {
    uint32_t size;
    uint32_t news_count;
    const uint32_t *news;   /* all that happened since your previous call */
    uint32_t *moves;        /* `play` writes its turn here */
    uint32_t move_capacity; /* the length of `moves`; no legal turn is longer */
    uint32_t status;
    uint64_t used_ns;       /* what this game has charged you before this call */
} RingsideTurn;

/* ---- Strategies ---- */

/* A flag: the strategy keeps each game's state behind `state`, so the host may have many games
 * open at once, which is far faster. Leave it out if you keep a game in globals. */
#define RINGSIDE_INTERLEAVE 1u

/* A flag: the hunter plays under every `reveal`, and so expects RINGSIDE_SHIP_UNNAMED. Without it,
 * the hunter is refused by a tournament in which a hit need not name its ship. */
#define RINGSIDE_ANY_REVEAL 2u

/* You own this table and all that it points to; keep them for as long as the library is loaded.
 * Only `play` is required. A call fails by returning a negative number. */
typedef struct {
    uint32_t abi;  /* RINGSIDE_ABI */
    uint32_t size; /* sizeof(RingsideStrategy) */
    uint32_t flags;
    uint32_t param_count;
    size_t param_size;           /* sizeof(RingsideParam) */
    const RingsideParam *params; /* NULL will do when param_count is 0 */
    const char *name;
    const char *game;  /* "dots", "battleship" or "battleship-hider" */
    const char *about; /* one line; may be NULL */

    /* Once in each worker. *player is NULL, and is yours to set. */
    int32_t (*open)(const RingsideOptions *options, void **player);
    /* Once in each game. *state is NULL, and is yours to set. */
    int32_t (*begin)(void *player, const RingsideGame *game, void **state);
    /* Once in each of your turns. Returns the number of moves written. */
    int32_t (*play)(void *state, const RingsideTurn *turn);
    /* Once for each `begin` that succeeded, unless the worker dies. Brings the final news. */
    void (*end)(void *state, const RingsideTurn *last);
    /* When the worker retires. Do not count on it: a worker may simply be killed. */
    void (*close)(void *player);

    /* Leave it NULL. A table that is long enough to have it shows that your rules have `reveal`. */
    const void *reserved;
} RingsideStrategy;

/* Define this. Return your strategies for index 0, 1, ..., and NULL after the last. */
__attribute__((visibility("default"))) const RingsideStrategy *ringside_strategy(uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
