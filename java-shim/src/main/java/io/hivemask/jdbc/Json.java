package io.hivemask.jdbc;

import java.util.List;
import java.util.Map;

/** Writes JSON, because no JSON library is sure to be on a site's class path. */
final class Json {
  private Json() {}

  /** Takes maps, lists, strings, numbers, booleans and null. */
  static String of(Object value) {
    StringBuilder text = new StringBuilder();
    write(value, text);
    return text.toString();
  }

  private static void write(Object value, StringBuilder text) {
    String separator = "";
    if (value instanceof Map) {
      text.append('{');
      for (Map.Entry<?, ?> member : ((Map<?, ?>) value).entrySet()) {
        write(member.getKey(), text.append(separator));
        write(member.getValue(), text.append(':'));
        separator = ",";
      }
      text.append('}');
    } else if (value instanceof List) {
      text.append('[');
      for (Object element : (List<?>) value) {
        write(element, text.append(separator));
        separator = ",";
      }
      text.append(']');
    } else if (value instanceof String) {
      text.append('"');
      for (char unit : ((String) value).toCharArray()) {
        if (unit < ' ' || unit == '"' || unit == '\\') {
          text.append(String.format("\\u%04x", (int) unit));
        } else {
          text.append(unit);
        }
      }
      text.append('"');
    } else {
      text.append(value);
    }
  }
}
