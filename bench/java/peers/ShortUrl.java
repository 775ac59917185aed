package peers;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;

/** The short URL token on MessageDigest. */
public final class ShortUrl extends StringUdf {
  private static final String ALPHABET =
      "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

  @Override
  Logic logic(String[] options) throws Exception {
    MessageDigest md5 = MessageDigest.getInstance("MD5");
    return value -> {
      int head = value.length() - 6;
      ByteBuffer words =
          ByteBuffer.wrap(md5.digest(value.substring(head).getBytes(StandardCharsets.UTF_8)));
      int bits = words.getInt() + words.getInt() + words.getInt() + words.getInt() & 0x3FFFFFFF;
      StringBuilder token = new StringBuilder(value.length()).append(value, 0, head);
      for (int i = 0; i < 6; i++) {
        token.append(ALPHABET.charAt(bits >> 5 * i & 0x3D));
      }
      return token.toString();
    };
  }
}
