package peers;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What four nested regexp_replace calls do, less their conversions to and from Text. Unlike
 * mask_text, they check neither dates nor Luhn, and miss numbers in groups or in full width.
 */
public final class RegexpChain extends StringUdf {
  private static final String[][] STEPS = {
    {"(?<!\\d)(\\d{3})\\d{11}(\\d{3}[\\dXx])(?!\\d)", "$1***********$2"},
    {"(?<!\\d)(62\\d{4})\\d{6,9}(\\d{4})(?!\\d)", "$1******$2"},
    {"(?<!\\d)(1[3-9]\\d)\\d{4}(\\d{4})(?!\\d)", "$1****$2"},
    {"(?<=[\\w.])[\\w.](?=[\\w.]*@[\\w-]+\\.)", "*"},
  };

  @Override
  Logic logic(String[] options) {
    Matcher[] matchers = new Matcher[STEPS.length];
    for (int i = 0; i < matchers.length; i++) {
      matchers[i] = Pattern.compile(STEPS[i][0]).matcher("");
    }
    return value -> {
      for (int i = 0; i < matchers.length; i++) {
        value = matchers[i].reset(value).replaceAll(STEPS[i][1]);
      }
      return value;
    };
  }
}
