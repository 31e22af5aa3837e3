package gabarito;

import java.lang.reflect.*;
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A value of a message, which becomes an object of whatever type the student declared, and back. */
class Wire {
    static final int MAX_VALUES = 1_000_000, MAX_DEPTH = 30, MAX_BYTES = 8 << 20;

    /** Whether the present test has a number beyond `int`, so that a type variable must stand for `Long`. */
    static boolean needsLong;

    char tag;
    String text;
    final List<Wire> items = new ArrayList<>();

    static Wire read(StringTokenizer words) {
        Wire value = new Wire();
        String word = words.nextToken();
        value.tag = word.charAt(0);
        value.text = word.substring(1);
        if (value.tag == 's') {
            byte[] bytes = new byte[word.length() / 2];
            for (int at = 0; at < bytes.length; at++) bytes[at] = (byte) Integer.parseInt(word, 2 * at + 1, 2 * at + 3, 16);
            value.text = new String(bytes, StandardCharsets.UTF_8);
        } else if ("luem".indexOf(value.tag) >= 0) {
            for (int left = Integer.parseInt(value.text) * (value.tag == 'm' ? 2 : 1); left > 0; left--) value.items.add(read(words));
        }
        return value;
    }

    boolean hasLong() {
        for (Wire item : items) if (item.hasLong()) return true;
        return tag == 'i' && text.length() > 9 && new BigInteger(text).bitLength() > 31;
    }

    static void require(boolean fits) {
        if (!fits) throw new IllegalArgumentException();
    }

    static Object[] all(List<Wire> values, Type[] types) throws ReflectiveOperationException {
        require(values.size() == types.length);
        Object[] all = new Object[types.length];
        for (int at = 0; at < all.length; at++) all[at] = values.get(at).as(types[at]);
        return all;
    }

    static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return classOf(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof GenericArrayType) return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        return type instanceof TypeVariable ? classOf(((TypeVariable<?>) type).getBounds()[0]) : (Class<?>) type;
    }

    static Type inner(Type type, int position) {
        return type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments()[position] : Object.class;
    }

    /** Makes an object of the first of these classes that is a `kind`, or else of that itself. */
    @SuppressWarnings("unchecked")
    static <T> T empty(Class<?> kind, Class<?>... usual) throws ReflectiveOperationException {
        for (Class<?> own : usual) if (kind.isAssignableFrom(own)) return (T) own.getConstructor().newInstance();
        return (T) kind.getConstructor().newInstance();
    }

    /** Throws if the value has no form of this type. */
    Object as(Type type) throws ReflectiveOperationException {
        Class<?> kind = classOf(type);
        if (kind == Optional.class) return Optional.ofNullable(as(inner(type, 0)));
        if (kind == OptionalInt.class) return tag == 'n' ? OptionalInt.empty() : OptionalInt.of((int) as(int.class));
        if (kind == OptionalDouble.class) return tag == 'n' ? OptionalDouble.empty() : OptionalDouble.of((double) as(double.class));
        switch (tag) {
            case 'n':
                require(!kind.isPrimitive());
                return null;
            case 't': case 'f':
                require(kind == boolean.class || kind.isInstance(true));
                return tag == 't';
            case 'i': case 'd':
                return asNumber(kind);
            case 's':
                if (kind == char[].class) return text.toCharArray();
                if (kind == StringBuilder.class) return new StringBuilder(text);
                if (kind.isInstance(text)) return text;
                if (kind.isEnum()) return kind.getField(text).get(null);
                require((kind == char.class || kind == Character.class) && text.length() == 1);
                return text.charAt(0);
            case 'm':
                Map<Object, Object> map = empty(kind, LinkedHashMap.class, TreeMap.class);
                for (int at = 0; at < items.size(); at += 2) map.put(items.get(at).as(inner(type, 0)), items.get(at + 1).as(inner(type, 1)));
                return map;
            default:
                return asSequence(kind, type);
        }
    }

    /** A number that is too large for its type wraps round, as it would in the student's own call. */
    Object asNumber(Class<?> kind) {
        BigDecimal exact = new BigDecimal(text);
        if (kind == BigDecimal.class) return exact;
        if (kind == float.class || kind == Float.class) return Float.valueOf(text);
        if (kind == double.class || kind == Double.class || (tag == 'd' && kind.isInstance(0.0))) return Double.valueOf(text);
        require(tag == 'i');
        if (kind == BigInteger.class) return exact.toBigInteger();
        if (kind == long.class || kind == Long.class || (needsLong && kind.isInstance(0L))) return exact.longValue();
        if (kind == short.class || kind == Short.class) return exact.shortValue();
        require(kind == int.class || kind.isInstance(0));
        return exact.intValue();
    }

    Object asSequence(Class<?> kind, Type type) throws ReflectiveOperationException {
        if (kind.isArray()) {
            Type item = type instanceof GenericArrayType ? ((GenericArrayType) type).getGenericComponentType() : kind.getComponentType();
            Object array = Array.newInstance(kind.getComponentType(), items.size());
            for (int at = 0; at < items.size(); at++) Array.set(array, at, items.get(at).as(item));
            return array;
        }
        if (kind == Object.class || Iterable.class.isAssignableFrom(kind)) {
            Collection<Object> all = empty(kind, tag == 'e' ? LinkedHashSet.class : ArrayList.class, ArrayList.class, LinkedList.class, TreeSet.class);
            for (Wire item : items) all.add(item.as(inner(type, 0)));
            return all;
        }
        require(tag == 'u');
        if (Map.Entry.class.isAssignableFrom(kind)) {
            Object[] pair = all(items, new Type[] {inner(type, 0), inner(type, 1)});
            return new AbstractMap.SimpleEntry<>(pair[0], pair[1]);
        }
        // A record, or a class of the student's own.
        for (Constructor<?> constructor : kind.getDeclaredConstructors()) {
            if (constructor.getParameterCount() != items.size()) continue;
            constructor.setAccessible(true);
            return constructor.newInstance(all(items, constructor.getGenericParameterTypes()));
        }
        Constructor<?> plain = kind.getDeclaredConstructor();
        plain.setAccessible(true);
        Object made = plain.newInstance();
        List<Field> fields = fieldsOf(kind);
        require(fields.size() == items.size());
        for (int at = 0; at < fields.size(); at++) fields.get(at).set(made, items.get(at).as(fields.get(at).getGenericType()));
        return made;
    }

    static List<Field> fieldsOf(Class<?> kind) {
        List<Field> fields = new ArrayList<>();
        for (Field field : kind.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) fields.add(field);
        }
        return fields;
    }

    /** A value that has no end, or too many items, is replaced by a word that says so. */
    static String written(Object value) throws ReflectiveOperationException {
        Writer writer = new Writer();
        try {
            writer.write(value);
        } catch (IllegalStateException why) {
            writer = new Writer();
            writer.text('o', String.valueOf(why.getMessage()));
        }
        return writer.out.toString();
    }

    static class Writer {
        final StringBuilder out = new StringBuilder();
        final List<Object> around = new ArrayList<>();
        long values, bytes;

        void text(char tag, String text) {
            if ((bytes += text.length()) > MAX_BYTES) throw new IllegalStateException("too large");
            out.append(tag);
            for (byte one : text.getBytes(StandardCharsets.UTF_8)) out.append(Character.forDigit(one >> 4 & 15, 16)).append(Character.forDigit(one & 15, 16));
            out.append(' ');
        }

        void write(Object value) throws ReflectiveOperationException {
            if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
            if (value instanceof OptionalInt) value = ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
            if (value instanceof OptionalLong) value = ((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null;
            if (value instanceof OptionalDouble) value = ((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null;
            if (value == null) out.append("n ");
            else if (value instanceof Boolean) out.append((Boolean) value ? "t " : "f ");
            else if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) out.append('d').append(value).append(' ');
            else if (value instanceof Number) out.append('i').append(value).append(' ');
            else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) text('s', value.toString());
            else if (value.getClass().isArray()) {
                open('l', Array.getLength(value), value);
                for (int at = 0; at < Array.getLength(value); at++) write(Array.get(value, at));
                around.remove(around.size() - 1);
            } else writeParts(value);
        }

        void writeParts(Object value) throws ReflectiveOperationException {
            if (value instanceof Map) {
                open('m', ((Map<?, ?>) value).size(), value);
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    write(entry.getKey());
                    write(entry.getValue());
                }
            } else if (value instanceof Collection) {
                open(value instanceof Set ? 'e' : 'l', ((Collection<?>) value).size(), value);
                for (Object item : (Collection<?>) value) write(item);
            } else if (value instanceof Map.Entry) {
                open('u', 2, value);
                write(((Map.Entry<?, ?>) value).getKey());
                write(((Map.Entry<?, ?>) value).getValue());
            } else if (value.getClass().getClassLoader() instanceof Calls.Loader) {
                open('u', fieldsOf(value.getClass()).size(), value);
                for (Field field : fieldsOf(value.getClass())) write(field.get(value));
            } else {
                text('o', value.getClass().getSimpleName());
                return;
            }
            around.remove(around.size() - 1);
        }

        void open(char tag, int count, Object value) {
            for (Object outer : around) if (outer == value) throw new IllegalStateException(value.getClass().getSimpleName() + " that holds itself");
            if ((values += count) > MAX_VALUES || around.size() > MAX_DEPTH) throw new IllegalStateException("too large");
            around.add(value);
            out.append(tag).append(count).append(' ');
        }
    }
}
