import java.util.Arrays;

public class Strategy extends Ringside.Hunter {
    @Override
    protected int choose(Ringside.Sea sea) {
        var wounded = sea.afloat().stream().filter(ship -> sea.hits[ship] > 0);
        var cells = wounded.flatMap(ship -> sea.placements(ship).stream()).flatMapToInt(Arrays::stream);
        var suspects = cells.filter(cell -> sea.marks[cell] == Ringside.UNKNOWN).boxed().toList();
        return pick(suspects.isEmpty() ? sea.unknownCells() : suspects);
    }

    public static void main(String[] args) {
        Ringside.run("my_strategy", "Shoots at random, and finishes off what it hits", Strategy::new);
    }
}
