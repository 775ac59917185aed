package peers;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells just the three kinds that its input holds. */
public final class RegexKinds extends StringUdf {
  @Override
  Logic logic(String[] options) {
    Matcher phone = Pattern.compile("1[3-9]\\d{9}").matcher("");
    Matcher id = Pattern.compile("\\d{6}(19|20)\\d{9}[\\dXx]").matcher("");
    Matcher email = Pattern.compile("[\\w.]+@[\\w-]+(\\.[\\w-]+)+").matcher("");
    return value -> {
      if (phone.reset(value).matches()) {
        return "phone";
      }
      if (id.reset(value).matches()) {
        return "idcard";
      }
      return email.reset(value).matches() ? "email" : null;
    };
  }
}
