import java.util.Collections;
import java.util.Comparator;

public class Strategy extends Ringside.Hunter {
    @Override
    protected boolean anyReveal() {
        return true;
    }

    @Override
    protected int choose(Ringside.Sea sea) {
        double[] promise = random.doubles(sea.marks.length).toArray();
        for (int hit : sea.openHits()) {
            for (int[] cells : sea.placementsOver(hit)) for (int cell : cells) promise[cell]++;
        }
        return Collections.max(sea.unknownCells(), Comparator.comparingDouble(cell -> promise[cell]));
    }

    public static void main(String[] args) {
        Ringside.run("my_strategy", "Shoots at random, and finishes off what it hits", Strategy::new);
    }
}
