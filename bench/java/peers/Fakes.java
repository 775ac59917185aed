package peers;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import net.datafaker.Faker;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.encoders.Hex;

/**
 * Made-up values: numbers by Bouncy Castle's FF1, and texts by Datafaker. The options are the kind
 * and the subkey. Each takes one spelling only, and checks nothing.
 */
public final class Fakes extends StringUdf {
  private transient FPEFF1Engine ff1;
  private transient KeyParameter key;

  @Override
  Logic logic(String[] options) {
    ff1 = new FPEFF1Engine();
    key = new KeyParameter(Hex.decode(options[1]));
    Random random = new Random();
    Faker faker = new Faker(options[0].equals("email") ? Locale.ENGLISH : Locale.CHINA, random);
    Supplier<String> text;
    switch (options[0]) {
      case "phone":
        return value -> keeping(value.substring(0, 3), value.substring(3));
      case "bankcard":
        return value ->
            withLuhn(keeping(value.substring(0, 6), value.substring(6, value.length() - 1)));
      case "idcard":
        return this::idcard;
      case "email":
        text = faker.internet()::safeEmailAddress;
        break;
      case "name":
        text = faker.name()::fullName;
        break;
      default:
        text = faker.address()::streetAddress;
    }
    boolean hasDivisions = options[0].equals("address");
    return value -> {
      // The cheapest seed that gives one value one result. A keyed hash would cost more.
      random.setSeed(value.hashCode());
      return hasDivisions ? value.substring(0, divisionsEnd(value)) + text.get() : text.get();
    };
  }

  private static int divisionsEnd(String address) {
    return Math.max(address.indexOf('区'), address.lastIndexOf('市')) + 1;
  }

  private void tweak(String tweak) {
    ff1.init(true, new FPEParameters(key, 10, tweak.getBytes(StandardCharsets.US_ASCII)));
  }

  private String keeping(String kept, String digits) {
    tweak(kept);
    return kept + BouncyCastle.encrypt(ff1, digits, 10);
  }

  /** The engine refuses a domain as small as a year's IDs, so this walks through a million. */
  private String idcard(String id) {
    LocalDate born = LocalDate.parse(id.substring(6, 14), DateTimeFormatter.BASIC_ISO_DATE);
    Year year = Year.from(born);
    int sex = id.charAt(16) % 2;
    tweak(id.substring(0, 10) + sex);
    String digits = Integer.toString(999 + born.getDayOfYear()).substring(1) + id.substring(14, 17);
    int day;
    do {
      digits = BouncyCastle.encrypt(ff1, digits, 10);
      day = Integer.parseInt(digits, 0, 3, 10);
    } while (day >= year.length() || digits.charAt(5) % 2 != sex);
    String date = year.atDay(day + 1).format(DateTimeFormatter.BASIC_ISO_DATE);
    String body = id.substring(0, 6) + date + digits.substring(3);
    int sum = 0;
    for (int i = 0; i < body.length(); i++) {
      sum = (sum + body.charAt(i) - '0') * 2 % 11;
    }
    return body + "10X98765432".charAt(sum);
  }

  private static String withLuhn(String body) {
    int sum = 0;
    for (int i = 0; i < body.length(); i++) {
      int term = (body.charAt(body.length() - 1 - i) - '0') * (2 - i % 2);
      sum += term / 10 + term % 10;
    }
    return body + sum * 9 % 10;
  }
}
