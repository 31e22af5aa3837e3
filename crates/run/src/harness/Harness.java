package gabarito;

import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/**
 * The harness for Java, which loads a program's classes anew for each run in one virtual machine.
 * `mod.rs` has the messages. It has no lambdas, since the first takes longer to link than most runs take.
 */
public class Harness extends ThreadGroup implements Runnable {
    static final int REFUSED = -2, BYTES_OF_SYSTEM_BUFFER = 128;
    /** The class that calls a function. It loads the program's classes itself. */
    static final String CALLS = "gabarito.Calls";

    static String mainClass, inputName, answerName;
    static boolean isGuarded;
    static Harness current;

    final ByteArrayOutputStream output = new ByteArrayOutputStream(), errors = new ByteArrayOutputStream();
    String[] arguments = {};
    /** These are set once the program has ended. */
    Integer status;
    byte[] printed, said;

    Harness() {
        super("main");
    }

    public static void main(String[] words) throws Exception {
        DataInputStream requests = new DataInputStream(System.in);
        OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        mainClass = words[0];
        isGuarded = !line(requests).isEmpty();
        inputName = line(requests);
        answerName = line(requests);
        Class<?> probes = Harness.class.getResource("Probes.class") == null ? null : Class.forName("gabarito.Probes");
        Locale locale = Locale.getDefault();
        for (String line; (line = line(requests)) != null; ) {
            String[] numbers = line.split(" ");
            byte[] input = new byte[Integer.parseInt(numbers[0])];
            requests.readFully(input);
            if (numbers.length > 1) System.setProperty("gabarito.arithmetic", numbers[3]);
            if (probes != null) probes.getMethod("prepare", String[].class).invoke(null, (Object) numbers);
            Locale.setDefault(locale);
            current = new Harness();
            current.runOn(input);
            current.reply(replies, probes == null ? "0" : (String) probes.getMethod("report").invoke(null));
        }
        Runtime.getRuntime().halt(0);
    }

    static String line(DataInputStream requests) throws IOException {
        String bytes = requests.readLine();
        return bytes == null ? null : new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    void runOn(byte[] input) throws Exception {
        if (!answerName.isEmpty()) Files.deleteIfExists(Paths.get(answerName));
        if (inputName.equals("/")) {
            String[] words = new String(input, "UTF-8").split("\0", -1);
            arguments = Arrays.copyOf(words, words.length - 1);
        } else if (!inputName.isEmpty()) {
            Files.write(Paths.get(inputName), input);
        }
        System.setIn(new BufferedInputStream(new ByteArrayInputStream(input)));
        System.setOut(new PrintStream(new BufferedOutputStream(output, BYTES_OF_SYSTEM_BUFFER), true, "UTF-8"));
        System.setErr(new PrintStream(errors, true, "UTF-8"));
        // Java before 19 frees a group only if it is a daemon.
        setDaemon(true);
        Thread[] live = {new Thread(this, this, "main")};
        live[0].start();
        // It may do its work on a thread of its own, for a larger stack.
        do live[0].join(); while (enumerate(live) > 0 && !live[0].isDaemon());
        end(0);
    }

    public void run() {
        try {
            if (mainClass.equals(CALLS)) {
                Class.forName(CALLS).getMethod("serve", InputStream.class, OutputStream.class).invoke(null, System.in, output);
                return;
            }
            Method main = new Loader().loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException wrapped) {
            uncaughtException(Thread.currentThread(), wrapped.getCause());
        } catch (ExceptionInInitializerError error) {
            uncaughtException(Thread.currentThread(), error);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unusual) {
            end(REFUSED);
        }
    }

    public void uncaughtException(Thread thread, Throwable error) {
        // The harness has frames and memory of its own.
        if (error instanceof VirtualMachineError) end(REFUSED);
        if (status != null) return;
        StackTraceElement[] frames = error.getStackTrace();
        int own = 0;
        while (own < frames.length && !frames[own].getClassName().startsWith("jdk.internal.reflect.")) own++;
        error.setStackTrace(Arrays.copyOf(frames, own));
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        error.printStackTrace();
        end(1);
    }

    /** The loader has the program call this in the place of `System.exit`. */
    public static void exit(int code) {
        current.end(code & 255);
        throw new Error();
    }

    /** Only the first end counts, so nothing that is printed after `exit` does. */
    synchronized void end(int code) {
        if (status != null) return;
        status = code;
        printed = output.toByteArray();
        said = errors.toByteArray();
    }

    void reply(OutputStream replies, String report) throws IOException {
        if (isGuarded && new File(".").list().length > 0) status = REFUSED;
        if (!answerName.isEmpty()) printed = new File(answerName).isFile() ? Files.readAllBytes(Paths.get(answerName)) : new byte[0];
        replies.write(("reply " + status + " " + printed.length + " " + said.length + " " + report.length() + "\n").getBytes());
        replies.write(printed);
        replies.write(said);
        replies.write(report.getBytes());
        replies.flush();
    }
}
