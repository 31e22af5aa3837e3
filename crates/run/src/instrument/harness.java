import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

/**
 * Runs a Java solution on many inputs in one virtual machine, loading its classes anew for each.
 * It has no probes. `protocol.rs` has the messages.
 */
public class GabaritoHarness {
    static final int CRASHED = -1, OUT_OF_STEPS = -2;
    static final long MOST_MILLISECONDS = 5000, STACK_BYTES = 256 << 20;

    static final PrintStream responses = System.out;
    /** Of the run that has had no response yet. */
    static ByteArrayOutputStream output;
    static volatile int status;
    static String inputName, answerName;

    public static void main(String[] arguments) throws Exception {
        Path build = Paths.get(System.getProperty("java.class.path"));
        String name = mainClass(build);
        DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
        inputName = new String(requests.readLine().getBytes("ISO-8859-1"), "UTF-8");
        answerName = new String(requests.readLine().getBytes("ISO-8859-1"), "UTF-8");
        // A solution may end with `System.exit`. The harness is then started again.
        Runtime.getRuntime().addShutdownHook(new Thread(GabaritoHarness::respond));
        for (String line; (line = requests.readLine()) != null; ) {
            System.setProperty("gabarito.arithmetic", line.split(" ")[1]);
            byte[] input = new byte[Integer.parseInt(line.split(" ")[3])];
            requests.readFully(input);
            run(build, name, input);
            respond();
            if (status == OUT_OF_STEPS) Runtime.getRuntime().halt(0);
        }
    }

    static URLClassLoader loader(Path build) throws IOException {
        return new URLClassLoader(new URL[] {build.toUri().toURL()}, GabaritoHarness.class.getClassLoader().getParent());
    }

    static String mainClass(Path build) throws Exception {
        for (Path file : Files.walk(build).sorted().collect(Collectors.toList())) {
            String path = build.relativize(file).toString();
            if (!path.endsWith(".class") || path.startsWith("GabaritoHarness")) continue;
            String name = path.substring(0, path.lastIndexOf('.')).replace('/', '.');
            for (Method method : loader(build).loadClass(name).getDeclaredMethods())
                if (method.getName().equals("main")) return name;
        }
        throw new ClassNotFoundException();
    }

    /** Makes the folder ready for a run, and returns that run's arguments. */
    static String[] layInput(byte[] input) throws IOException {
        if (!answerName.isEmpty()) Files.deleteIfExists(Paths.get(answerName));
        if (inputName.equals("/")) {
            String[] words = new String(input, "UTF-8").split("\0", -1);
            return Arrays.copyOf(words, words.length - 1);
        }
        if (!inputName.isEmpty()) Files.write(Paths.get(inputName), input);
        return new String[0];
    }

    static byte[] answer() {
        try {
            return answerName.isEmpty() ? output.toByteArray() : Files.readAllBytes(Paths.get(answerName));
        } catch (IOException cause) {
            return new byte[0];
        }
    }

    static void run(Path build, String name, byte[] input) throws Exception {
        String[] arguments = layInput(input);
        output = new ByteArrayOutputStream();
        status = 0;
        System.setIn(new ByteArrayInputStream(input));
        System.setOut(new PrintStream(output, true, "UTF-8"));
        ThreadGroup threads = new ThreadGroup("solution") {
            public void uncaughtException(Thread thread, Throwable cause) {
                status = CRASHED;
            }
        };
        try (URLClassLoader loader = loader(build)) {
            Thread main = new Thread(threads, () -> start(loader, name, arguments), "main", STACK_BYTES);
            main.start();
            // It may do its work on a thread of its own, for a larger stack.
            for (Thread[] live = {main}; status != OUT_OF_STEPS && threads.enumerate(live) > 0; ) {
                live[0].join(MOST_MILLISECONDS);
                if (live[0].isAlive()) status = OUT_OF_STEPS;
            }
        }
    }

    static void start(ClassLoader loader, String name, String[] arguments) {
        try {
            Method main = loader.loadClass(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (ReflectiveOperationException cause) {
            status = CRASHED;
        }
    }

    static synchronized void respond() {
        if (output == null) return;
        byte[] bytes = answer();
        output = null;
        responses.print(status + " 0 0 " + bytes.length + "\n");
        responses.write(bytes, 0, bytes.length);
        responses.flush();
    }
}
