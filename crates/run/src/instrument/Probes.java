package gabarito;

import java.lang.reflect.Array;
import java.util.Collection;

/** What the probes of a Java solution call. `probe.rs` has the settings and the report. */
public final class Probes {
    static final int LESS = 1, EQUAL = 2, GREATER = 4, ITEMS_PER_STEP = 4, NEW_ITEMS_PER_STEP = 16;
    static final Error OUT_OF_STEPS = new Error();

    static int mutant, replacement;
    static long delay, stepLimit, steps;
    static int[] outcomes;
    static long[] hits;
    /** The two sides of each comparison, when they were nearest but not equal. */
    static double[] lefts, rights;

    /** The first number is the length of the input. */
    public static void prepare(String[] numbers) {
        int probes = Integer.parseInt(numbers[1]);
        mutant = Integer.parseInt(numbers[2]);
        replacement = Integer.parseInt(numbers[3]);
        delay = Long.parseLong(numbers[4]);
        stepLimit = Long.parseLong(numbers[5]);
        steps = 0;
        outcomes = new int[probes];
        hits = new long[probes];
        lefts = new double[probes];
        rights = new double[probes];
    }

    public static String report() {
        StringBuilder report = new StringBuilder().append(steps).append('\n');
        for (int probe = 0; probe < hits.length && mutant < 0; probe++) {
            if (outcomes[probe] == 0) continue;
            report.append(probe).append(' ').append(outcomes[probe]).append(' ').append(hits[probe]);
            report.append(' ').append(lefts[probe]).append(' ').append(rights[probe]).append('\n');
        }
        return report.toString();
    }

    static void takeSteps(long more) {
        if ((steps += more) > stepLimit) throw OUT_OF_STEPS;
    }

    static boolean record(int probe, int outcome, boolean result) {
        takeSteps(1);
        outcomes[probe] |= outcome;
        return hits[probe]++ >= delay && probe == mutant ? (replacement & outcome) != 0 : result;
    }

    static boolean compared(int probe, int outcome, boolean result, double left, double right) {
        double gap = Math.abs(left - right);
        if (gap > 0 && gap < 1e300 && (lefts[probe] == rights[probe] || gap < Math.abs(lefts[probe] - rights[probe]))) {
            lefts[probe] = left;
            rights[probe] = right;
        }
        return record(probe, outcome, result);
    }

    public static boolean statement(int probe) {
        return record(probe, GREATER, true);
    }

    public static boolean condition(int probe, boolean result) {
        return record(probe, result ? GREATER : LESS, result);
    }

    public static boolean order(int probe, int holds, long left, long right) {
        int outcome = left < right ? LESS : left > right ? GREATER : EQUAL;
        return compared(probe, outcome, (holds & outcome) != 0, left, right);
    }

    public static boolean order(int probe, int holds, double left, double right) {
        int outcome = left < right ? LESS : left > right ? GREATER : EQUAL;
        boolean hasNoOrder = outcome == EQUAL && left != right;
        return compared(probe, outcome, hasNoOrder ? holds == (LESS | GREATER) : (holds & outcome) != 0, left, right);
    }

    // `==` compares two objects by who they are, and unboxes one that stands beside a number.

    public static boolean equality(int probe, int holds, long left, long right) { return order(probe, holds, left, right); }
    public static boolean equality(int probe, int holds, double left, double right) { return order(probe, holds, left, right); }
    public static boolean equality(int probe, int holds, double left, Object right) { return order(probe, holds, left, unboxed(right)); }
    public static boolean equality(int probe, int holds, Object left, double right) { return order(probe, holds, unboxed(left), right); }

    public static boolean equality(int probe, int holds, Object left, Object right) {
        return record(probe, left == right ? EQUAL : LESS, (left == right) == (holds == EQUAL));
    }

    static double unboxed(Object value) {
        return value instanceof Character ? (char) (Character) value : ((Number) value).doubleValue();
    }

    public static long number(int probe, long value) {
        outcomes[probe] = GREATER;
        return probe != mutant ? value : value + (replacement == LESS ? -1 : 1);
    }

    public static int number(int probe, int value) {
        return (int) number(probe, (long) value);
    }

    /** Counts what the library is about to do with these `items`. */
    public static <T> T weighed(T items) {
        if (items instanceof Collection) takeSteps(((Collection<?>) items).size() / ITEMS_PER_STEP);
        else if (items != null && items.getClass().isArray()) takeSteps(Array.getLength(items) / ITEMS_PER_STEP);
        return items;
    }

    /** Counts the items of a new array. */
    public static int allotted(int length) {
        takeSteps(Math.max(length, 0) / NEW_ITEMS_PER_STEP);
        return length;
    }
}
