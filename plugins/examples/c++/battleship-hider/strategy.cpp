#include <algorithm>
#include <random>
#include <vector>

#include "ringside.h"

namespace {

class Board {
  public:
    explicit Board(const RingsideGame &game)
        : rules(*static_cast<const RingsideBattleshipRules *>(game.rules)), random(game.seed) {}

    // The one turn names the cells of every ship, in the fleet's order. With noexcept, a stray exception is named in
    // the fault.
    int32_t play(const RingsideTurn &turn) noexcept {
        int failures = 0;
        for (uint32_t ship = 0; ship < rules.ship_count;) {
            if (tryShip(rules.lengths[ship])) {
                ship++;
            } else if (++failures % 1000 == 0) {
                // The earlier ships may have left no room for this one.
                ship = 0;
                cells.clear();
            }
        }
        std::copy(cells.begin(), cells.end(), turn.moves);
        return cells.size();
    }

  private:
    // Adds a ship at a random place, if it fits there.
    bool tryShip(int length) {
        const int down[] = {0, 1, 1, 1}, right[] = {1, 0, 1, -1};
        int rows = rules.rows, cols = rules.cols;
        int way = random() % (rules.diagonal ? 4 : 2);
        int row = random() % rows;
        int col = random() % cols;
        std::vector<int> ship;
        for (int along = 0; along < length; along++, row += down[way], col += right[way]) {
            if (row >= rows || col < 0 || col >= cols) return false;
            ship.push_back(row * cols + col);
            if (std::count(cells.begin(), cells.end(), ship.back())) return false;
        }
        cells.insert(cells.end(), ship.begin(), ship.end());
        return true;
    }

    const RingsideBattleshipRules &rules;
    std::mt19937_64 random;
    std::vector<int> cells;
};

} // namespace

const RingsideStrategy *ringside_strategy(uint32_t index) {
    static RingsideStrategy strategy{};
    strategy.abi = RINGSIDE_ABI;
    strategy.size = sizeof strategy;
    strategy.flags = RINGSIDE_INTERLEAVE;
    strategy.name = "my_strategy";
    strategy.game = "battleship-hider";
    strategy.about = "Puts each ship in any free place";
    strategy.begin = [](void *, const RingsideGame *game, void **state) {
        *state = new Board(*game);
        return 0;
    };
    strategy.play = [](void *state, const RingsideTurn *turn) { return static_cast<Board *>(state)->play(*turn); };
    strategy.end = [](void *state, const RingsideTurn *) { delete static_cast<Board *>(state); };
    return index == 0 ? &strategy : nullptr;
}
