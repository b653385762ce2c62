import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Ringside's kit for Java. It speaks the line protocol and keeps the board, so a strategy only chooses its moves.
 *
 * <p>Extend {@link DotsStrategy} or {@link Hunter}, write {@code choose}, and call {@link #run} from {@code main}. A
 * {@link Hider} has {@code hide} instead. What you print is kept as output.
 */
public final class Ringside {
    public static final int UNNAMED = -3;
    public static final int UNKNOWN = -2;
    public static final int MISS = -1;
    /** The host takes a longer silence for a single call that hangs. */
    private static final long LONGEST_MESSAGE_NS = 20_000_000;
    private static final List<Param> PARAMS = new ArrayList<>();

    // Standard output is for the host alone, so from here on whatever is printed goes to standard error.
    static {
        System.setOut(System.err);
    }

    private Ringside() {}

    /** A game of Dots. Lines are numbered horizontals first, and squares in reading order. */
    public static final class Board {
        /** In dots. */
        public final int rows, cols;
        /** For each line, its one or two squares. */
        public final int[][] beside;
        /** For each square, how many of its sides are drawn. */
        public final int[] sides;
        /** The lines not yet drawn, in order. */
        public final List<Integer> free = new ArrayList<>();
        public final List<Integer> history = new ArrayList<>();
        public int mySquares, theirSquares;

        Board(Map<String, String> rules) {
            rows = Integer.parseInt(rules.get("rows"));
            cols = Integer.parseInt(rules.get("cols"));
            int across = rows * (cols - 1);
            beside = new int[across + (rows - 1) * cols][0];
            sides = new int[(rows - 1) * (cols - 1)];
            for (int line = 0; line < beside.length; line++) free.add(line);
            for (int square = 0; square < sides.length; square++) {
                int left = across + square + square / (cols - 1);
                for (int line : new int[] {square, square + cols - 1, left, left + 1}) {
                    beside[line] = beside[line].length == 0 ? new int[] {square} : new int[] {beside[line][0], square};
                }
            }
        }

        /** How many squares a free line would complete. */
        public int completes(int line) {
            return squaresWithSides(line, 3);
        }

        /** Whether a free line would be no square's third or fourth side. */
        public boolean isSafe(int line) {
            return squaresWithSides(line, 2) == 0 && completes(line) == 0;
        }

        private int squaresWithSides(int line, int drawn) {
            int count = 0;
            for (int square : beside[line]) if (sides[square] == drawn) count++;
            return count;
        }

        private int draw(int line) {
            int completed = completes(line);
            free.remove(Integer.valueOf(line));
            history.add(line);
            for (int square : beside[line]) sides[square]++;
            return completed;
        }
    }

    /** A game of Battleship as the hunter sees it. A cell is row * cols + col, and a ship its index in the fleet. */
    public static final class Sea {
        private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

        public final int rows, cols;
        public final boolean diagonal;
        public final int[] lengths;
        public final String letters;
        /** Which shots name their ship: "ship", "sunk" or "hit". */
        public final String reveal;
        /** For each cell: UNKNOWN, MISS, the ship that was hit, or UNNAMED if that is not known. */
        public final int[] marks;
        /** For each ship. Where hits are unnamed, it has none until it is known to have sunk. */
        public final int[] hits;
        /** It is -1 before the first shot. */
        public int lastShot = -1;
        private int unhit;
        /** Under "sunk", the ways in which each sunk ship can have lain. */
        private final Map<Integer, List<int[]>> sunk = new HashMap<>();

        Sea(Map<String, String> rules) {
            rows = Integer.parseInt(rules.get("rows"));
            cols = Integer.parseInt(rules.get("cols"));
            diagonal = rules.get("diagonal").equals("1");
            lengths = Arrays.stream(rules.get("lengths").split(",")).mapToInt(Integer::parseInt).toArray();
            letters = rules.get("letters");
            reveal = rules.getOrDefault("reveal", "ship");
            unhit = Arrays.stream(lengths).sum();
            marks = new int[rows * cols];
            hits = new int[lengths.length];
            Arrays.fill(marks, UNKNOWN);
        }

        public List<Integer> unknownCells() {
            return listed(IntStream.range(0, marks.length).filter(cell -> marks[cell] == UNKNOWN));
        }

        /** The ships that are not known to have sunk. */
        public List<Integer> afloat() {
            return listed(IntStream.range(0, lengths.length).filter(ship -> hits[ship] < lengths[ship]));
        }

        /** The hits that may belong to a ship afloat. */
        public List<Integer> openHits() {
            IntPredicate isOpen = mark -> mark == UNNAMED ? unhit > 0 : mark >= 0 && hits[mark] < lengths[mark];
            return listed(IntStream.range(0, marks.length).filter(cell -> isOpen.test(marks[cell])));
        }

        /** The cells of each way that the ship can still lie: over all of its hits, and over no miss or other ship. */
        public List<int[]> placements(int ship) {
            List<int[]> ways = new ArrayList<>();
            if (sunk.containsKey(ship)) {
                for (int[] cells : sunk.get(ship)) ways.add(cells.clone());
                return ways;
            }
            for (int[] direction : directions()) {
                for (int start = 0; start < marks.length; start++) {
                    addWay(ways, ship, start / cols, start % cols, direction);
                }
            }
            ways.removeIf(cells -> !fits(ship, cells));
            return ways;
        }

        /** The ways that cover the cell, among the placements of each ship afloat. */
        public List<int[]> placementsOver(int cell) {
            List<int[]> ways = new ArrayList<>();
            for (int ship : afloat()) {
                for (int[] cells : covering(ship, cell)) if (fits(ship, cells)) ways.add(cells);
            }
            return ways;
        }

        private int[][] directions() {
            return Arrays.copyOf(DIRECTIONS, diagonal ? 4 : 2);
        }

        /** Adds the way that starts in this row and column, if it is in the sea. */
        private void addWay(List<int[]> ways, int ship, int row, int col, int[] direction) {
            int lastRow = row + direction[0] * (lengths[ship] - 1);
            int lastCol = col + direction[1] * (lengths[ship] - 1);
            if (row < 0 || lastRow >= rows || Math.min(col, lastCol) < 0 || Math.max(col, lastCol) >= cols) return;
            int[] cells = new int[lengths[ship]];
            for (int i = 0; i < cells.length; i++) cells[i] = (row + i * direction[0]) * cols + col + i * direction[1];
            ways.add(cells);
        }

        private List<int[]> covering(int ship, int cell) {
            List<int[]> ways = new ArrayList<>();
            for (int[] direction : directions()) {
                for (int before = lengths[ship] - 1; before >= 0; before--) {
                    int row = cell / cols - before * direction[0];
                    addWay(ways, ship, row, cell % cols - before * direction[1], direction);
                }
            }
            return ways;
        }

        private boolean fits(int ship, int[] cells) {
            int covered = count(cells, ship) + count(cells, UNNAMED);
            if (covered + count(cells, UNKNOWN) < cells.length) return false;
            return reveal.equals("ship") ? covered == hits[ship] : reveal.equals("hit") || covered < cells.length;
        }

        private void hear(int news) {
            lastShot = news & 0xffff;
            if (marks[lastShot] != UNKNOWN) return;
            int named = news >> 16 & 0xff;
            int ship = named == 0xff ? UNNAMED : named - 1;
            marks[lastShot] = ship;
            if (ship == MISS) return;
            if (reveal.equals("ship")) hits[ship]++;
            else if (ship != UNNAMED) sink(ship, lastShot);
            if (--unhit == 0) System.arraycopy(lengths, 0, hits, 0, hits.length);
        }

        private void sink(int ship, int cell) {
            hits[ship] = lengths[ship];
            sunk.put(ship, covering(ship, cell));
            // A hit that gets a name rules out ways of the other ships, which may name more hits.
            while (sunk.keySet().stream().anyMatch(this::nameSureHits)) {}
        }

        /** Names each hit that lies under every way of a sunk ship, and tells whether there was any. */
        private boolean nameSureHits(int ship) {
            List<int[]> ways = sunk.get(ship);
            ways.removeIf(cells -> count(cells, ship) + count(cells, UNNAMED) < cells.length);
            boolean hasNamed = false;
            for (int cell : ways.get(0)) {
                boolean isSure = ways.stream().allMatch(cells -> Arrays.binarySearch(cells, cell) >= 0);
                if (isSure && marks[cell] == UNNAMED) {
                    marks[cell] = ship;
                    hasNamed = true;
                }
            }
            return hasNamed;
        }

        private int count(int[] cells, int mark) {
            int count = 0;
            for (int cell : cells) if (marks[cell] == mark) count++;
            return count;
        }

        private static List<Integer> listed(IntStream numbers) {
            return numbers.boxed().collect(Collectors.toList());
        }
    }

    /** A number that a config can set and `tune` can search. Keep it in a static field of the strategy. */
    public static final class Param {
        private final String name, declaration;
        private double value;

        /** Declares a whole number. */
        public Param(String name, int value, int min, int max, String about) {
            this(name, "integer " + value + " " + min + " " + max + " " + about);
        }

        public Param(String name, double value, double min, double max, String about) {
            this(name, "number " + value + " " + min + " " + max + " " + about);
        }

        private Param(String name, String rest) {
            this.name = name;
            declaration = "param " + name + " " + rest;
            PARAMS.add(this);
        }

        public double get() {
            return value;
        }
    }

    /** One game's player. Many games are open at once, so keep all that is about a game in fields that are not static. */
    public abstract static class Player<View> {
        /** Seat 0 moves first. */
        protected int seat;
        protected long seed, limitNs;
        /** Take all chance from this, and any game can be played again. */
        protected SplittableRandom random;
        protected double penaltyPerMs;
        /** What this game had been charged when the turn began. */
        protected long usedNs;
        View view;

        /** Return false if a game lives in static fields. */
        protected boolean interleave() {
            return true;
        }

        /** Return true if a hunter expects UNNAMED hits. */
        protected boolean anyReveal() {
            return false;
        }

        /** Is called once before any game, off the clock and on an object of its own. Without a file, data is null. */
        protected void open(byte[] data) {}

        /** Is called at the start of the game, once the fields above are set. */
        protected void begin(View view) {}

        /** Returns one line or one cell. In Dots it is called again if that line completes a square. */
        protected abstract int choose(View view);

        /** Is called at the end of the game. */
        protected void end(View view) {}

        /** One of the items, by the game's chance. */
        protected final <T> T pick(List<T> items) {
            return items.get(random.nextInt(items.size()));
        }

        abstract View newView(Map<String, String> rules);

        abstract void hear(int news);

        abstract void appendTurn(StringBuilder answer);
    }

    public abstract static class DotsStrategy extends Player<Board> {
        final Board newView(Map<String, String> rules) {
            return new Board(rules);
        }

        final void hear(int line) {
            view.theirSquares += view.draw(line);
        }

        final void appendTurn(StringBuilder answer) {
            int completed;
            do {
                int line = choose(view);
                answer.append(' ').append(line);
                // A line that is not free ends the turn, and the referee says what is wrong with it.
                completed = view.free.contains(line) ? view.draw(line) : 0;
                view.mySquares += completed;
            } while (completed > 0 && !view.free.isEmpty());
        }
    }

    public abstract static class Hunter extends Player<Sea> {
        final Sea newView(Map<String, String> rules) {
            return new Sea(rules);
        }

        final void hear(int news) {
            view.hear(news);
        }

        final void appendTurn(StringBuilder answer) {
            answer.append(' ').append(choose(view));
        }
    }

    /** Places the fleet of one board. Its sea is empty, so {@code sea.placements(ship)} has every way for a ship to lie. */
    public abstract static class Hider extends Player<Sea> {
        /** Returns the cells of each ship, in the fleet's order. */
        protected abstract List<int[]> hide(Sea sea);

        @Override
        protected boolean anyReveal() {
            return true;
        }

        @Override
        protected final int choose(Sea sea) {
            throw new UnsupportedOperationException("a hider names all of its cells at once, in `hide`");
        }

        final Sea newView(Map<String, String> rules) {
            return new Sea(rules);
        }

        final void hear(int news) {}

        final void appendTurn(StringBuilder answer) {
            for (int[] cells : hide(view)) for (int cell : cells) answer.append(' ').append(cell);
        }
    }

    /** One of a program's strategies. {@code newPlayer} makes the object for each game. */
    public static final class Entry {
        private final String name, about;
        private final Supplier<? extends Player<?>> newPlayer;
        private final Player<?> example;

        public Entry(String name, String about, Supplier<? extends Player<?>> newPlayer) {
            this.name = name.replace(' ', '_');
            this.about = about.replace('\n', ' ');
            this.newPlayer = newPlayer;
            // Making an object also declares the params in its class's static fields.
            example = newPlayer.get();
        }

        private String game() {
            if (example instanceof Hider) return "battleship-hider";
            return example instanceof Hunter ? "battleship" : "dots";
        }
    }

    /** Plays for Ringside until it hangs up. {@code newPlayer} makes the object for each game. */
    public static <View> void run(String name, String about, Supplier<? extends Player<View>> newPlayer) {
        run(new Entry(name, about, newPlayer));
    }

    /** The same for several strategies, such as a hunter and a hider. Each has all of the program's params. */
    public static void run(Entry... entries) {
        Session session = new Session(entries);
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            OutputStream answers = new FileOutputStream(FileDescriptor.out);
            for (String line; (line = requests.readLine()) != null; ) {
                String answer;
                if (line.startsWith("hello")) answer = session.declare();
                else if (line.startsWith("open")) answer = session.open(fields(line.split(" ")));
                else answer = session.makeCalls(line);
                answers.write(answer.concat("\n").getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static Map<String, String> fields(String[] words) {
        Map<String, String> fields = new HashMap<>();
        for (String word : words) {
            int sign = word.indexOf('=');
            if (sign > 0) fields.put(word.substring(0, sign), word.substring(sign + 1));
        }
        return fields;
    }

    /** The strategy that the host opens, with its open games. */
    private static final class Session {
        private final Entry[] entries;
        private final Map<String, Player<?>> games = new HashMap<>();
        private Supplier<? extends Player<?>> newPlayer;
        private LongSupplier clock = System::nanoTime;

        Session(Entry[] entries) {
            this.entries = entries;
        }

        String declare() {
            List<String> lines = new ArrayList<>(List.of("", "protocol 2"));
            for (Entry entry : entries) {
                lines.add(String.join(" ", "strategy", entry.game(), entry.name, entry.about));
                for (Param param : PARAMS) lines.add(param.declaration);
                if (entry.example.interleave()) lines.add("interleave");
                if (entry.example.anyReveal()) lines.add("any_reveal");
            }
            lines.add("ok");
            return String.join("\n", lines);
        }

        String open(Map<String, String> fields) throws IOException {
            newPlayer = entries[0].newPlayer;
            for (Entry entry : entries) {
                boolean isWanted = entry.game().equals(fields.get("game")) && entry.name.equals(fields.get("strategy"));
                if (isWanted) newPlayer = entry.newPlayer;
            }
            for (Param param : PARAMS) param.value = Double.parseDouble(fields.get("params." + param.name));
            if (fields.get("clock").equals("cpu")) clock = ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime;
            newPlayer.get().open(fields.containsKey("data") ? Files.readAllBytes(Path.of(fields.get("data"))) : null);
            return "ok";
        }

        String makeCalls(String line) {
            StringBuilder answers = new StringBuilder();
            long deadline = System.nanoTime() + LONGEST_MESSAGE_NS;
            long began = clock.getAsLong();
            for (String call : line.split(";")) {
                StringBuilder answer = makeCall(call.split(" "));
                long ended = clock.getAsLong();
                answers.append(answers.length() == 0 ? "" : ";").append(ended - began).append(answer);
                began = ended;
                if (System.nanoTime() > deadline) break;
            }
            return answers.toString();
        }

        private StringBuilder makeCall(String[] words) {
            StringBuilder answer = new StringBuilder();
            if (words[0].equals("begin")) {
                games.put(words[1], begin(newPlayer.get(), fields(words)));
                return answer.append(" ok");
            }
            boolean isTurn = words[0].equals("play");
            Player<?> player = isTurn ? games.get(words[1]) : games.remove(words[1]);
            player.usedNs = Long.parseLong(words[2]);
            for (int i = isTurn ? 3 : 4; i < words.length; i++) player.hear(Integer.parseInt(words[i]));
            if (isTurn) player.appendTurn(answer);
            else end(player);
            return isTurn ? answer : answer.append(" ok");
        }

        private static <View> void end(Player<View> player) {
            player.end(player.view);
        }

        private static <View> Player<View> begin(Player<View> player, Map<String, String> fields) {
            player.seat = Integer.parseInt(fields.get("seat"));
            player.seed = Long.parseUnsignedLong(fields.get("seed"));
            player.random = new SplittableRandom(player.seed);
            player.limitNs = Long.parseLong(fields.get("limit_ns"));
            player.penaltyPerMs = Double.parseDouble(fields.get("penalty_per_ms"));
            player.view = player.newView(fields);
            player.begin(player.view);
            return player;
        }
    }
}
