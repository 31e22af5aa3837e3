/** The driver prints to `out`, and anyone else to `System.out`. `mod.rs` has the idea. */
class GabaritoPrints {
    static final java.io.PrintStream out = System.out;

    static {
        java.io.File file = new java.io.File(".printed");
        try {
            if (file.exists()) System.setOut(new java.io.PrintStream(file, "UTF-8"));
        } catch (java.io.IOException cause) {
            throw new java.io.UncheckedIOException(cause);
        }
    }
}
