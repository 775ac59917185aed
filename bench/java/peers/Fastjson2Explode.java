package peers;

import com.alibaba.fastjson2.JSONReader;

/** On fastjson2's streaming reader. */
public final class Fastjson2Explode extends Explode {
  @Override
  void parse(byte[] json, int length) {
    try (JSONReader reader = JSONReader.of(json, 0, length)) {
      reader.nextIfObjectStart();
      while (!reader.nextIfObjectEnd()) {
        String[] cells = addRow(reader.readFieldName());
        reader.nextIfObjectStart();
        while (!reader.nextIfObjectEnd()) {
          int column = column(reader.readFieldName());
          if (column > 0) {
            cells[column] = reader.readString();
          } else {
            reader.skipValue();
          }
        }
      }
    }
  }
}
