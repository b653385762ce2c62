import java.util.List;

public class Strategy extends Ringside.DotsStrategy {
    @Override
    protected int choose(Ringside.Board board) {
        List<Integer> completing = board.free.stream().filter(line -> board.completes(line) > 0).toList();
        List<Integer> safe = board.free.stream().filter(board::isSafe).toList();
        return pick(!completing.isEmpty() ? completing : !safe.isEmpty() ? safe : board.free);
    }

    public static void main(String[] args) {
        Ringside.run("my_strategy", "Takes a square if it can, and else tries to give none away", Strategy::new);
    }
}
