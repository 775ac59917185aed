import cn.hutool.core.lang.Validator;
import cn.hutool.core.util.IdcardUtil;
import cn.hutool.core.util.PhoneUtil;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

/** Reads lines of a kind, a tab and a value, and prints those that Hutool refuses. */
public final class Validate {
  private static boolean isValid(String kind, String value) {
    switch (kind) {
      case "id":
        return IdcardUtil.isValidCard(value);
      case "mobile":
        return PhoneUtil.isMobile(value);
      case "landline":
        return PhoneUtil.isTel(value);
      case "email":
        return Validator.isEmail(value);
      default:
        return Validator.isChineseName(value);
    }
  }

  public static void main(String[] arguments) {
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .map(line -> line.split("\t"))
        .filter(line -> !isValid(line[0], line[1]))
        .forEach(line -> System.out.println(line[1]));
  }
}
