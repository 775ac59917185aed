package peers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What nested regexp_replace calls do, less their conversions to and from Text: four, or with any
 * option nine more, for landlines and the further kinds. Unlike mask_text, they check neither dates
 * nor Luhn, read no escapes, know few labels, and miss numbers in groups or in full width.
 */
public final class RegexpChain extends StringUdf {
  private static final String[][] STEPS = {
    {"(?<!\\d)(\\d{3})\\d{11}(\\d{3}[\\dXx])(?!\\d)", "$1***********$2"},
    {"(?<!\\d)(62\\d{4})\\d{6,9}(\\d{4})(?!\\d)", "$1******$2"},
    {"(?<!\\d)(1[3-9]\\d)\\d{4}(\\d{4})(?!\\d)", "$1****$2"},
    {"(?<=[\\w.])[\\w.](?=[\\w.]*@[\\w-]+\\.)", "*"},
  };

  private static final String[][] FURTHER_STEPS = {
    {"(?<!\\d)(0\\d\\d)\\d?-\\d{3,4}(\\d{4})(?!\\d)", "$1*-****$2"},
    {"([京津冀晋蒙辽吉黑沪苏浙皖闽赣鲁豫鄂湘粤桂琼渝川贵云藏陕甘青宁新][A-Z])[A-Z\\d]{3,4}([A-Z\\d]{2})", "$1***$2"},
    {"(?<!\\d)(\\d{1,3}\\.\\d{1,3})\\.\\d{1,3}\\.\\d{1,3}", "$1.***.***"},
    {"([CEGHM])[A-Z\\d]\\d{7}(?!\\d)", "$1********"},
    {"\\p{XDigit}{2}(?::\\p{XDigit}{2}){5}|(?<!\\d)(?:86|35)\\d{13}(?!\\d)", "*****************"},
    {"((?:微信|QQ|账号)[:： ]*)[\\w-]{5,}", "$1*********"},
    {"((?:生日|出生日期)[:： ]*)\\d{4}[-/]\\d\\d?[-/]\\d\\d?", "$1**********"},
    {"((?:password|token|secret|Bearer|密码)[=:： ]+)[!-~]+", "$1********"},
    {"((?:验证码|CVV)[:： ]*)\\d{3,8}", "$1******"},
  };

  @Override
  Logic logic(String[] options) {
    List<String[]> chosen = new ArrayList<>(Arrays.asList(STEPS));
    if (options.length > 0) {
      chosen.addAll(Arrays.asList(FURTHER_STEPS));
    }
    String[][] steps = chosen.toArray(new String[0][]);
    Matcher[] matchers = new Matcher[steps.length];
    for (int i = 0; i < matchers.length; i++) {
      matchers[i] = Pattern.compile(steps[i][0]).matcher("");
    }
    return value -> {
      for (int i = 0; i < matchers.length; i++) {
        value = matchers[i].reset(value).replaceAll(steps[i][1]);
      }
      return value;
    };
  }
}
