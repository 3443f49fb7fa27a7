package wallwalk;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON between these classes and core. The reader trusts its text, which only core writes. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Gives maps, lists, strings, booleans, numbers and null. */
    static Object read(String text) {
        return new Json(text).value();
    }

    static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Object value, StringBuilder out) {
        if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof Map<?, ?> map) {
            out.append('{');
            map.forEach((key, item) -> {
                quote((String) key, separated(out));
                write(item, out.append(':'));
            });
            out.append('}');
        } else if (value instanceof List<?> list) {
            out.append('[');
            list.forEach(item -> write(item, separated(out)));
            out.append(']');
        } else {
            out.append(value);
        }
    }

    private static StringBuilder separated(StringBuilder out) {
        char last = out.charAt(out.length() - 1);
        return last == '{' || last == '[' ? out : out.append(',');
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        for (int index = 0; index < string.length(); index++) {
            char letter = string.charAt(index);
            if (letter < ' ' || letter == '"' || letter == '\\') {
                out.append(String.format("\\u%04x", (int) letter));
            } else {
                out.append(letter);
            }
        }
        out.append('"');
    }

    private Object value() {
        char first = text.charAt(at);
        if (first == '"') {
            return string();
        } else if (first == '{') {
            Map<String, Object> map = new LinkedHashMap<>();
            while (hasMore('}')) {
                String key = string();
                at++;
                map.put(key, value());
            }
            return map;
        } else if (first == '[') {
            List<Object> list = new ArrayList<>();
            while (hasMore(']')) {
                list.add(value());
            }
            return list;
        }
        return scalar();
    }

    /** Steps over an opening bracket, a comma or the closing bracket. */
    private boolean hasMore(char closing) {
        if (text.charAt(at++) == closing) {
            return false;
        }
        boolean isEmpty = text.charAt(at) == closing;
        at += isEmpty ? 1 : 0;
        return !isEmpty;
    }

    private String string() {
        StringBuilder out = new StringBuilder();
        at++;
        for (char letter; (letter = text.charAt(at++)) != '"'; ) {
            if (letter != '\\') {
                out.append(letter);
            } else if (text.charAt(at++) == 'u') {
                out.append((char) Integer.parseInt(text, at, at + 4, 16));
                at += 4;
            } else {
                out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at - 1))));
            }
        }
        return out.toString();
    }

    private Object scalar() {
        int start = at;
        boolean isWhole = true;
        for (char letter; at < text.length() && ",]}".indexOf(letter = text.charAt(at)) < 0; at++) {
            isWhole &= letter <= '9' && letter != '.';
        }
        if (isWhole && at - start <= 18) {
            return Long.parseLong(text, start, at, 10);
        }
        String word = text.substring(start, at);
        return switch (word) {
            case "null" -> null;
            case "true", "false" -> Boolean.valueOf(word);
            default -> isWhole ? new BigInteger(word) : Double.valueOf(word);
        };
    }
}
