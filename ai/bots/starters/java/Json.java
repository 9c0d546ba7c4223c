// Just enough JSON for Night Market's frames. It trusts its input to be well formed.
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One value. A missing key gives a null value, which counts as an empty list or map. */
final class Json {
    private static final Json NULL = new Json(null);
    private final Object value;

    private Json(Object value) { this.value = value; }

    static Json parse(String text) { return new Parser(text).value(); }

    /** A map of these keys and values, leaving out those that are null. */
    static Json object(Object... keysAndValues) {
        Map<String, Json> map = new LinkedHashMap<>();
        for (int at = 0; at < keysAndValues.length; at += 2) {
            Object item = keysAndValues[at + 1];
            if (item != null) map.put((String) keysAndValues[at], item instanceof Json json ? json : new Json(item));
        }
        return new Json(map);
    }

    Json get(String key) { return map().getOrDefault(key, NULL); }
    Json get(int index) { return list().get(index); }
    boolean isNull() { return value == null; }
    boolean bool() { return as(Boolean.class); }
    int integer() { return as(Number.class).intValue(); }
    double number() { return as(Number.class).doubleValue(); }
    double numberOr(double otherwise) { return isNull() ? otherwise : number(); }
    String text() { return as(String.class); }
    List<String> texts() { return list().stream().map(Json::text).toList(); }

    @SuppressWarnings("unchecked")
    List<Json> list() { return isNull() ? List.of() : as(List.class); }

    @SuppressWarnings("unchecked")
    Map<String, Json> map() { return isNull() ? Map.of() : as(Map.class); }

    private <T> T as(Class<T> type) {
        if (!type.isInstance(value)) throw new IllegalStateException(this + " is not a " + type.getSimpleName());
        return type.cast(value);
    }

    /** The value as JSON, on one line. */
    @Override
    public String toString() {
        if (value instanceof String text) return quote(text);
        if (value instanceof Double number && number == number.longValue()) return Long.toString(number.longValue());
        if (!(value instanceof Map)) return String.valueOf(value); // a List prints as JSON does
        StringJoiner pairs = new StringJoiner(", ", "{", "}");
        map().forEach((key, item) -> pairs.add(quote(key) + ": " + item));
        return pairs.toString();
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ') quoted.append(String.format("\\u%04x", (int) letter));
            else quoted.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
        }
        return quoted.append('"').toString();
    }

    private static final class Parser {
        private final String source;
        private int at = 0;

        Parser(String source) { this.source = source; }

        Json value() {
            if (take('"')) return new Json(restOfText());
            if (take('[')) {
                List<Json> list = new ArrayList<>();
                while (!take(']')) list.add(value());
                return new Json(list);
            }
            if (take('{')) {
                Map<String, Json> map = new LinkedHashMap<>();
                while (!take('}')) map.put(value().text(), value());
                return new Json(map);
            }
            int start = at;
            while (at < source.length() && ",]} \t\r\n".indexOf(source.charAt(at)) < 0) at++;
            String word = source.substring(start, at);
            return switch (word) {
                case "null" -> NULL;
                case "true", "false" -> new Json(Boolean.valueOf(word));
                default -> new Json(Double.valueOf(word));
            };
        }

        /** Passes over spaces, commas and colons, and then over this sign if it is next. */
        private boolean take(char sign) {
            while (",: \t\r\n".indexOf(source.charAt(at)) >= 0) at++;
            boolean isNext = source.charAt(at) == sign;
            if (isNext) at++;
            return isNext;
        }

        private String restOfText() {
            StringBuilder text = new StringBuilder();
            for (char letter; (letter = source.charAt(at++)) != '"'; ) {
                if (letter != '\\') {
                    text.append(letter);
                } else if ((letter = source.charAt(at++)) == 'u') {
                    text.append((char) Integer.parseInt(source, at, at + 4, 16));
                    at += 4;
                } else {
                    int escape = "bfnrt".indexOf(letter);
                    text.append(escape < 0 ? letter : "\b\f\n\r\t".charAt(escape));
                }
            }
            return text.toString();
        }
    }
}
