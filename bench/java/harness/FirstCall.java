package harness;

import java.util.Arrays;
import java.util.Collections;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.conf.HiveConf;

/**
 * Prints the milliseconds of a function's first call in a new JVM, and of a later bind and call.
 * Hive's and Hadoop's own classes are loaded first, as they are in any task.
 */
public final class FirstCall {
  private FirstCall() {}

  public static void main(String[] arguments) throws Exception {
    FileSystem.getLocal(new HiveConf());
    call("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskLastN", arguments[1]);
    double first = call(arguments[0], arguments[1]);
    double[] later = new double[201];
    for (int i = 0; i < later.length; i++) {
      later[i] = call(arguments[0], arguments[1]);
    }
    Arrays.sort(later);
    System.out.println(first + " " + later[later.length / 2]);
  }

  private static double call(String className, String value) throws Exception {
    long started = System.nanoTime();
    Class<?> type = Class.forName(className);
    ByRow call =
        new ByRow("string", type, Collections.emptyList(), Collections.singletonList(value));
    if (call.answers().contains("\\N")) {
      throw new IllegalStateException(className + " gave NULL");
    }
    return (System.nanoTime() - started) / 1e6;
  }
}
