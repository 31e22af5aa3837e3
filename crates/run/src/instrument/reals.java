/** The arithmetics of a Java solution, to which this is appended. `arithmetic.rs` says what each does. */
final class GabaritoReals {
    static final int FLOAT_VARIABLES = 1, FLOAT = 2, MULTIPLIED_OUT = 3, EXACT = 4, NUDGED_FLOAT = 5, NUDGED_DOUBLE = 6,
        MULTIPLIED_OUT_IN_FLOAT = 7;

    /** This is not final, so that a harness loads the class anew for each run. */
    static int CODE = Integer.getInteger("gabarito.arithmetic");
    static final int RULE = CODE % 10, SIGN = CODE / 10 % 10 == 2 ? 1 : -(CODE / 10 % 10), PATTERN = CODE / 100;

    static double result(double value) {
        if (!Double.isFinite(value) || (float) value == value) return value;
        if (RULE == FLOAT_VARIABLES || RULE == FLOAT || RULE == MULTIPLIED_OUT_IN_FLOAT) return (float) value;
        if (RULE == EXACT) {
            double decimal = new java.math.BigDecimal(value, new java.math.MathContext(11)).doubleValue();
            return Math.abs(decimal - value) < 1e-13 * Math.abs(value) ? decimal : value;
        }
        if (RULE == NUDGED_FLOAT || (RULE == NUDGED_DOUBLE && value != Math.floor(value))) {
            double wave = Math.sin(Math.rint(Math.log(Math.abs(value)) * 4096) * 13 * PATTERN);
            double units = PATTERN != 0 ? 2 * wave + Math.copySign(1, wave) : 1.5;
            return value * (1 + Math.scalb(SIGN * units, RULE == NUDGED_FLOAT ? -24 : -48));
        }
        return value;
    }

    static double constant(double value) {
        return RULE == FLOAT_VARIABLES ? value : result(value);
    }

    @SuppressWarnings("unchecked")
    static <T> T shown(T value) {
        if (!(value instanceof Double) || (Double) value % 1 == 0) return value;
        return (T) Double.valueOf((Double) value * (1 + Math.scalb((double) SIGN, -50)));
    }

    static double either(double value, double multipliedOut) {
        return RULE == MULTIPLIED_OUT || RULE == MULTIPLIED_OUT_IN_FLOAT ? multipliedOut : value;
    }

    static int result(int value) { return value; }
    static long result(long value) { return value; }
    static <T> T result(T value) { return value; }
    static int either(int value, double multipliedOut) { return value; }
    static long either(long value, double multipliedOut) { return value; }
}
