package peers;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;

/** On Jackson's streaming parser. */
public final class JacksonExplode extends Explode {
  private static final JsonFactory FACTORY = new JsonFactory();

  @Override
  void parse(byte[] json, int length) throws IOException {
    try (JsonParser parser = FACTORY.createParser(json, 0, length)) {
      parser.nextToken();
      for (String key; (key = parser.nextFieldName()) != null; ) {
        String[] cells = addRow(key);
        parser.nextToken();
        for (String name; (name = parser.nextFieldName()) != null; ) {
          int column = column(name);
          parser.nextToken();
          if (column > 0) {
            cells[column] = parser.getValueAsString();
          }
          parser.skipChildren();
        }
      }
    }
  }
}
