package gabarito;

import java.io.*;
import java.lang.reflect.*;
import java.util.*;

/**
 * The harness for Java. `wire.rs` has the messages. It has no lambdas, since the first takes longer to
 * link than most tests take to run.
 */
public class Calls {
    static final int MAX_PRINTED = 1 << 20, MAX_FRAMES = 12;

    /** Keeps the start of what is printed. */
    static final ByteArrayOutputStream screen = new ByteArrayOutputStream() {
        public void write(byte[] bytes, int start, int length) {
            if (size() < MAX_PRINTED) super.write(bytes, start, length);
        }

        public void write(int one) {
            if (size() < MAX_PRINTED) super.write(one);
        }
    };

    /** The student's classes, by name. */
    static final Map<String, byte[]> files = new TreeMap<>();
    static Loader loader;

    /** Each new one gives the student's classes new static fields. */
    static class Loader extends ClassLoader {
        final List<Class<?>> classes = new ArrayList<>();
        boolean hasState;

        Loader() throws ClassNotFoundException {
            super(Calls.class.getClassLoader().getParent());
            for (String name : files.keySet()) classes.add(loadClass(name));
            for (Class<?> own : classes) {
                for (Field field : own.getDeclaredFields()) {
                    boolean isConstant = Modifier.isFinal(field.getModifiers()) && (field.getType().isPrimitive() || field.getType() == String.class);
                    hasState |= Modifier.isStatic(field.getModifiers()) && !isConstant;
                }
            }
        }

        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals("gabarito.Probes")) return Class.forName(name);
            if (!files.containsKey(name)) throw new ClassNotFoundException(name);
            return defineClass(name, files.get(name), 0, files.get(name).length);
        }
    }

    public static void main(String[] arguments) throws Exception {
        InputStream request = new ByteArrayInputStream(System.in.readAllBytes());
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        if (new File("/dev/stdout").canWrite()) {
            replies = new FileOutputStream("/dev/stdout", true);
            System.out.close();
        }
        System.in.close();
        serve(request, replies);
        Runtime.getRuntime().halt(0);
    }

    /** Answers one request. The harness that shares a process calls this for each. */
    public static void serve(InputStream input, OutputStream replies) throws Exception {
        Wire request = Wire.read(new StringTokenizer(new String(input.readAllBytes(), "US-ASCII")));
        System.setIn(InputStream.nullInputStream());
        for (File file : loader == null ? new File(System.getProperty("java.class.path")).listFiles() : new File[0]) {
            String name = file.getName();
            if (name.endsWith(".class")) files.put(name.substring(0, name.lastIndexOf('.')), new FileInputStream(file).readAllBytes());
        }
        int number = 0;
        for (Wire calls : request.items) {
            if (loader == null || loader.hasState) loader = new Loader();
            System.setOut(new PrintStream(screen, true, "UTF-8"));
            StringBuilder out = new StringBuilder();
            Wire.needsLong = calls.hasLong();
            Calls test = new Calls();
            for (Wire call : calls.items) if (!test.answer(call.items.get(0).text, call.items.get(1).text, call.items.get(2).items, loader, out)) break;
            replies.write(out.append('i').append(number++).append(' ').toString().getBytes("US-ASCII"));
        }
    }

    /** The object that a test has made. */
    Object instance;

    /** Makes one call, writes its reply, and says whether the test can go on. */
    boolean answer(String kind, String name, List<Wire> given, Loader loader, StringBuilder out) throws Exception {
        Set<String> others = new TreeSet<>();
        String verdict = "missing";
        Object detail = null;
        Object[] arguments = {};
        for (Executable found : find(kind, name, loader, others)) {
            try {
                arguments = Wire.all(given, found.getGenericParameterTypes());
                screen.reset();
                detail = call(found, arguments);
                verdict = "returned";
            } catch (InvocationTargetException wrapped) {
                verdict = "raised";
                detail = told(wrapped.getCause());
            } catch (LinkageError error) {
                verdict = "raised";
                detail = told(error);
            } catch (ReflectiveOperationException | RuntimeException unfit) {
                verdict = "unfit";
                if (detail == null) detail = found.toGenericString().replaceAll("java\\.\\w+\\.", "");
                continue;
            }
            break;
        }
        out.append("u4 ").append(Wire.written(verdict)).append(Wire.written(verdict == "missing" ? new ArrayList<>(others) : detail));
        out.append('l').append(arguments.length).append(' ');
        for (Object argument : arguments) out.append(Wire.written(argument));
        System.out.flush();
        out.append(Wire.written(screen.toString("UTF-8")));
        return verdict == "returned" || (verdict == "raised" && instance != null);
    }

    /** Lists what may be called, with the public ones first. It adds the names of the rest to `others`. */
    List<Executable> find(String kind, String name, Loader loader, Set<String> others) {
        List<Class<?>> holders = new ArrayList<>(instance == null ? loader.classes : List.of());
        for (Class<?> own = instance == null ? null : instance.getClass(); own != null && own != Object.class; own = own.getSuperclass()) holders.add(own);
        TreeMap<String, Executable> found = new TreeMap<>();
        for (Class<?> holder : holders) {
            if (holder.isAnonymousClass() || (holder.isInterface() && kind.equals("new"))) continue;
            for (Executable one : kind.equals("new") ? holder.getDeclaredConstructors() : holder.getDeclaredMethods()) {
                String own = kind.equals("new") ? holder.getSimpleName() : one.getName();
                if (one.isSynthetic() || Modifier.isAbstract(one.getModifiers())) continue;
                others.add(own);
                if (own.charAt(0) != name.charAt(0) || !own.replace("_", "").equalsIgnoreCase(name.replace("_", ""))) continue;
                // Reflection lists methods in no fixed order.
                found.put((Modifier.isPrivate(one.getModifiers()) ? "1" : "0") + (1000 + holders.indexOf(holder)) + one, one);
            }
        }
        return new ArrayList<>(found.values());
    }

    Object call(Executable found, Object[] arguments) throws ReflectiveOperationException {
        found.setAccessible(true);
        if (found instanceof Constructor) {
            instance = ((Constructor<?>) found).newInstance(arguments);
            return null;
        }
        Object receiver = instance;
        if (receiver == null && !Modifier.isStatic(found.getModifiers())) {
            Constructor<?> plain = found.getDeclaringClass().getDeclaredConstructor();
            plain.setAccessible(true);
            receiver = plain.newInstance();
        }
        return ((Method) found).invoke(receiver, arguments);
    }

    /** Gives the exception as Java would print it, and then the names of its classes. */
    static List<String> told(Throwable error) {
        Throwable shown = error instanceof ExceptionInInitializerError && error.getCause() != null ? error.getCause() : error;
        String heading = shown.toString();
        StringBuilder trace = new StringBuilder("Exception in thread \"main\" " + heading.substring(0, Math.min(heading.length(), 1000)) + "\n");
        StackTraceElement[] frames = shown.getStackTrace();
        for (int at = 0; at < Math.min(frames.length, MAX_FRAMES); at++) {
            if (frames[at].getClassName().startsWith("gabarito.")) break;
            trace.append("\tat " + frames[at].getClassName() + "." + frames[at].getMethodName() + "(" + frames[at].getFileName() + ":" + frames[at].getLineNumber() + ")\n");
        }
        List<String> told = new ArrayList<>(List.of(trace.toString()));
        for (Class<?> own = error.getClass(); own != null; own = own.getSuperclass()) if (!own.isAnonymousClass()) told.add(own.getSimpleName());
        return told;
    }
}
