package peers;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** Copies Jackson's token stream. */
public final class JacksonMask extends JsonMask {
  private static final JsonFactory FACTORY = new JsonFactory();

  @Override
  byte[] rewrite(byte[] json, int length) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(length);
    try (JsonParser in = FACTORY.createParser(json, 0, length);
        JsonGenerator out = FACTORY.createGenerator(bytes)) {
      for (JsonToken token; (token = in.nextToken()) != null; ) {
        if (token == JsonToken.VALUE_STRING && hasRule(in.currentName())) {
          out.writeString(mask(in.currentName(), in.getText()));
        } else {
          out.copyCurrentEvent(in);
        }
      }
    }
    return bytes.toByteArray();
  }
}
