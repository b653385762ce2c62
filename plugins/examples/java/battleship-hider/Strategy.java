import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Strategy extends Ringside.Hider {
    @Override
    protected List<int[]> hide(Ringside.Sea sea) {
        List<int[]> layout = new ArrayList<>();
        while (layout.size() < sea.lengths.length) {
            Set<Integer> taken = new HashSet<>();
            for (int[] cells : layout) for (int cell : cells) taken.add(cell);
            List<int[]> free = sea.placements(layout.size());
            free.removeIf(cells -> Arrays.stream(cells).anyMatch(taken::contains));
            // If the earlier ships have left no room for this one, start again.
            if (free.isEmpty()) layout.clear();
            else layout.add(pick(free));
        }
        return layout;
    }

    public static void main(String[] args) {
        Ringside.run("my_strategy", "Puts each ship in any free place", Strategy::new);
    }
}
