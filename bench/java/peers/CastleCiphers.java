package peers;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.engines.SM4Engine;
import org.bouncycastle.crypto.macs.CMac;
import org.bouncycastle.crypto.modes.CTRModeCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;
import org.bouncycastle.util.encoders.Hex;

/**
 * Encryption to base64. The options are the mode and the key. ECB is SM4 at its cheapest, with half
 * of SIV's work. SIV is over AES-256 for a key of 64 bytes, and otherwise over SM4.
 */
public final class CastleCiphers extends StringUdf {
  private static final int BLOCK = 16;
  private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

  @Override
  Logic logic(String[] options) {
    byte[] key = Hex.decode(options[1]);
    return options[0].equals("ecb") ? ecb(key) : siv(key);
  }

  private static Logic ecb(byte[] key) {
    BlockCipher cipher = cipher(key);
    cipher.init(true, new KeyParameter(key));
    return value -> {
      byte[] text = padded(value);
      for (int at = 0; at < text.length; at += BLOCK) {
        cipher.processBlock(text, at, text, at);
      }
      return BASE64.encodeToString(text);
    };
  }

  private static Logic siv(byte[] key) {
    int half = key.length / 2;
    CMac mac = new CMac(cipher(key));
    mac.init(new KeyParameter(key, 0, half));
    byte[] start = new byte[BLOCK];
    mac.update(start, 0, BLOCK);
    mac.doFinal(start, 0);
    CTRModeCipher stream = SICBlockCipher.newInstance(cipher(key));
    stream.init(true, new ParametersWithIV(new KeyParameter(key, half, half), start));
    return value -> {
      byte[] text = padded(value);
      byte[] mixed = text.clone();
      for (int at = 0; at < BLOCK; at++) {
        mixed[text.length - BLOCK + at] ^= start[at];
      }
      byte[] sealed = new byte[BLOCK + text.length];
      mac.update(mixed, 0, mixed.length);
      mac.doFinal(sealed, 0);
      byte[] counter = Arrays.copyOf(sealed, BLOCK);
      counter[8] &= 0x7f;
      counter[12] &= 0x7f;
      stream.init(true, new ParametersWithIV(null, counter));
      stream.processBytes(text, 0, text.length, sealed, BLOCK);
      return BASE64.encodeToString(sealed);
    };
  }

  private static BlockCipher cipher(byte[] key) {
    return key.length == 64 ? AESEngine.newInstance() : new SM4Engine();
  }

  private static byte[] padded(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    byte[] text = Arrays.copyOf(bytes, (bytes.length / BLOCK + 1) * BLOCK);
    Arrays.fill(text, bytes.length, text.length, (byte) (text.length - bytes.length));
    return text;
  }
}
