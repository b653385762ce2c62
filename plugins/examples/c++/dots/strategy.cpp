#include <vector>

#include "ringside.h"

namespace {

enum class Worth { Drawn, GivesAway, Safe, Completes };

class Board {
  public:
    explicit Board(const RingsideDotsRules &rules)
        : rows(rules.rows), cols(rules.cols), across(rows * (cols - 1)), drawn(across + (rows - 1) * cols) {}

    // A turn goes on for as long as its lines complete squares.
    // With noexcept, a stray exception is named in the fault.
    int32_t play(const RingsideTurn &turn) noexcept {
        for (uint32_t i = 0; i < turn.news_count; i++) drawn[turn.news[i]] = true;
        for (int count = 0;;) {
            int best = 0;
            Worth most = Worth::Drawn;
            for (int line = 0; line < int(drawn.size()) && most != Worth::Completes; line++)
                if (Worth value = worth(line); value > most) best = line, most = value;
            if (most == Worth::Drawn) return count;
            drawn[best] = true;
            turn.moves[count++] = best;
            if (most != Worth::Completes) return count;
        }
    }

  private:
    Worth worth(int line) const {
        if (drawn[line]) return Worth::Drawn;
        int down = line >= across, place = down ? line - across : line, width = cols - !down;
        int row = place / width, col = place % width, one = sides(row, col), other = sides(row - !down, col - down);
        return one == 3 || other == 3 ? Worth::Completes : one < 2 && other < 2 ? Worth::Safe : Worth::GivesAway;
    }

    // How many sides of the square below and right of a dot are drawn; 0 off the board.
    int sides(int row, int col) const {
        if (row < 0 || col < 0 || row >= rows - 1 || col >= cols - 1) return 0;
        int top = row * (cols - 1) + col, left = across + row * cols + col;
        return drawn[top] + drawn[top + cols - 1] + drawn[left] + drawn[left + 1];
    }

    int rows, cols; // in dots
    int across;     // how many lines are horizontal
    std::vector<char> drawn;
};

} // namespace

const RingsideStrategy *ringside_strategy(uint32_t index) {
    static RingsideStrategy strategy{};
    strategy.abi = RINGSIDE_ABI;
    strategy.size = sizeof strategy;
    strategy.flags = RINGSIDE_INTERLEAVE;
    strategy.name = "my_strategy";
    strategy.game = "dots";
    strategy.about = "Takes a square if it can, and else tries to give none away";
    strategy.begin = [](void *, const RingsideGame *game, void **state) {
        *state = new Board(*static_cast<const RingsideDotsRules *>(game->rules));
        return 0;
    };
    strategy.play = [](void *state, const RingsideTurn *turn) { return static_cast<Board *>(state)->play(*turn); };
    strategy.end = [](void *state, const RingsideTurn *) { delete static_cast<Board *>(state); };
    return index == 0 ? &strategy : nullptr;
}
