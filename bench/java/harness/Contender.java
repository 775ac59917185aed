package harness;

import java.util.List;

/** A function with its input in place. */
interface Contender {
  /** Evaluates every value once, and returns a sum of the results so that none is optimised out. */
  long pass() throws Exception;

  /** How many values a pass evaluates. */
  int size();

  /** Every value's answer as a line, NULL as {@code \N}. */
  List<String> answers() throws Exception;

  static String spell(Object answer) {
    return answer == null ? "\\N" : answer.toString();
  }
}
