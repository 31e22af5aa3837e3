package gabarito;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.regex.Pattern;

/**
 * Each new one gives a program's classes new static fields. It reads what each class uses from its pool of
 * constants, to refuse any that could leave something in the virtual machine, and to divert `System.exit`.
 */
class Loader extends ClassLoader {
    static final int TEXT = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10, START_OF_POOL = 10;
    /** The bytes that a constant of each tag has after it, and before any text. */
    static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    static final Pattern LIBRARY = Pattern.compile("(java|javax|jdk|sun|com/sun|gabarito)/.*");
    /** These keep nothing from one run that would change another, or the harness sees to it. */
    static final Pattern HARMLESS = Pattern.compile(
        "java/(lang/(invoke/|runtime/)?(?!Thread|Runtime$|Process|ClassLoader|StackWalker|Module)"
            + "|util/(function/|regex/|stream/|concurrent/atomic/)?(?!Timer|TimeZone|Properties|ServiceLoader)"
            + "|io/(?!File(?!NotFound)|RandomAccess|Console)|math/|text/|time/(\\w+/)?|nio/charset/)[^/]+");
    static final List<String> HARMLESS_IN_SYSTEM =
        Arrays.asList("in", "out", "err", "exit", "lineSeparator", "arraycopy", "currentTimeMillis", "nanoTime", "getProperty");

    /** The order in such a table rests on where its objects lie, which is elsewhere in each run. */
    static final Pattern HASHING = Pattern.compile("java/util/((Identity|Weak)?Hash\\w+|stream/Collectors)");
    static boolean hasTable, hasObjects;

    static final Map<String, byte[]> classes = new HashMap<>();

    Loader() {
        super(Loader.class.getClassLoader().getParent());
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("gabarito.")) return Class.forName(name);
        if (!classes.containsKey(name)) {
            try (InputStream file = new FileInputStream(new File(System.getProperty("java.class.path"), name.replace('.', '/') + ".class"))) {
                classes.put(name, adapted(ByteBuffer.wrap(file.readAllBytes())));
            } catch (IOException cause) {
                throw new ClassNotFoundException(name);
            }
        }
        return defineClass(name, classes.get(name), 0, classes.get(name).length);
    }

    static byte[] adapted(ByteBuffer file) throws IOException {
        int count = file.getChar(START_OF_POOL - 2), end = START_OF_POOL;
        int[] starts = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = file.get(starts[index] = end);
            end += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(end + 1) : 0);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        for (int start : starts) {
            int tag = start == 0 ? 0 : file.get(start);
            if (tag == CLASS) {
                String name = nameAt(file, starts, start);
                require(!LIBRARY.matcher(name).matches() || HARMLESS.matcher(name).matches());
                hasTable |= HASHING.matcher(name).matches();
                hasObjects |= name.startsWith("java/time/");
            } else if (tag == METHOD && nameAt(file, starts, starts[file.getChar(start + 3)]).equals("<init>")) {
                hasObjects |= !LIBRARY.matcher(nameAt(file, starts, starts[file.getChar(start + 1)])).matches();
            } else if ((tag == FIELD || tag == METHOD) && nameAt(file, starts, starts[file.getChar(start + 1)]).equals("java/lang/System")) {
                String member = nameAt(file, starts, starts[file.getChar(start + 3)]);
                require(HARMLESS_IN_SYSTEM.contains(member));
                if (member.equals("exit")) file.putChar(start + 1, (char) (count + 1));
            }
        }
        require(!hasTable || !hasObjects);

        // Two constants at the end of the pool name the class that now has `exit`.
        ByteArrayOutputStream adapted = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(adapted);
        out.write(file.putChar(START_OF_POOL - 2, (char) (count + 2)).array(), 0, end);
        out.writeByte(TEXT);
        out.writeUTF("gabarito/Harness");
        out.writeByte(CLASS);
        out.writeChar(count);
        out.write(file.array(), end, file.capacity() - end);
        return adapted.toByteArray();
    }

    /** The text that the constant at `start` points to first. */
    static String nameAt(ByteBuffer file, int[] starts, int start) throws IOException {
        return new DataInputStream(new ByteArrayInputStream(file.array(), starts[file.getChar(start + 1)] + 1, file.capacity())).readUTF();
    }

    static void require(boolean isHarmless) {
        if (isHarmless || !Harness.isGuarded) return;
        Harness.current.end(Harness.REFUSED);
        throw new LinkageError();
    }
}
