#include <algorithm>
#include <vector>

#include "ringside.h"

namespace {

class Sea {
  public:
    explicit Sea(const RingsideBattleshipRules &rules) : rows(rules.rows), cols(rules.cols), promise(rows * cols) {}

    // With noexcept, a stray exception is named in the fault.
    int32_t play(const RingsideTurn &turn) noexcept {
        for (uint32_t i = 0; i < turn.news_count; i++) hear(turn.news[i]);
        turn.moves[0] = std::max_element(promise.begin(), promise.end()) - promise.begin();
        return 1;
    }

  private:
    void hear(uint32_t shot) {
        int cell = RINGSIDE_SHOT_CELL(shot), row = cell / cols, col = cell % cols;
        promise[cell] = -1;
        if (!RINGSIDE_SHOT_SHIP(shot) || (shot & RINGSIDE_SHOT_SUNK)) return;
        for (int r = std::max(row - 1, 0); r < std::min(row + 2, rows); r++)
            for (int c = std::max(col - 1, 0); c < std::min(col + 2, cols); c++)
                if (promise[r * cols + c] >= 0) promise[r * cols + c]++;
    }

    int rows, cols;
    // For each cell: -1 once it is shot, else how many hits it is beside.
    std::vector<int> promise;
};

} // namespace

const RingsideStrategy *ringside_strategy(uint32_t index) {
    static RingsideStrategy strategy{};
    strategy.abi = RINGSIDE_ABI;
    strategy.size = sizeof strategy;
    strategy.flags = RINGSIDE_INTERLEAVE | RINGSIDE_ANY_REVEAL;
    strategy.name = "my_strategy";
    strategy.game = "battleship";
    strategy.about = "Sweeps the sea, and shoots around each hit";
    strategy.begin = [](void *, const RingsideGame *game, void **state) {
        *state = new Sea(*static_cast<const RingsideBattleshipRules *>(game->rules));
        return 0;
    };
    strategy.play = [](void *state, const RingsideTurn *turn) { return static_cast<Sea *>(state)->play(*turn); };
    strategy.end = [](void *state, const RingsideTurn *) { delete static_cast<Sea *>(state); };
    return index == 0 ? &strategy : nullptr;
}
