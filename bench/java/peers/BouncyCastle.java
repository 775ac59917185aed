package peers;

import java.nio.charset.StandardCharsets;
import org.bouncycastle.crypto.digests.SM3Digest;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.encoders.Hex;

/** FF1 and SM3. The options are the algorithm and the subkey. */
public final class BouncyCastle extends StringUdf {
  @Override
  Logic logic(String[] options) {
    KeyParameter key = new KeyParameter(Hex.decode(options[1]));
    FPEFF1Engine ff1 = new FPEFF1Engine();
    byte[] digest = new byte[32];
    switch (options[0]) {
      case "id":
        return value -> {
          // The engine takes a tweak only through init.
          String head = value.substring(0, value.length() - 6);
          ff1.init(true, new FPEParameters(key, 36, head.getBytes(StandardCharsets.US_ASCII)));
          return head + encrypt(ff1, value.substring(head.length()), 36);
        };
      case "digits":
        ff1.init(true, new FPEParameters(key, 10, new byte[0]));
        return value -> encrypt(ff1, value, 10);
      case "sm3":
        SM3Digest sm3 = new SM3Digest();
        return value -> {
          byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
          sm3.update(bytes, 0, bytes.length);
          return Hex.toHexString(digest, 0, sm3.doFinal(digest, 0));
        };
      default:
        HMac mac = new HMac(new SM3Digest());
        mac.init(key);
        return value -> {
          byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
          mac.update(bytes, 0, bytes.length);
          mac.doFinal(digest, 0);
          return Hex.toHexString(digest, 0, 16);
        };
    }
  }

  static String encrypt(FPEFF1Engine ff1, String text, int radix) {
    byte[] digits = new byte[text.length()];
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) Character.digit(text.charAt(i), radix);
    }
    ff1.processBlock(digits, 0, digits.length, digits, 0);
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) Character.forDigit(digits[i], radix);
    }
    return new String(digits, StandardCharsets.US_ASCII);
  }
}
