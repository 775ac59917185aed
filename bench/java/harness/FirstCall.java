package harness;

import java.io.InputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;

/**
 * Prints the milliseconds of a function's first call in a new JVM, of a later bind and call, and of
 * reading the key. Hive's and Hadoop's own classes are loaded first, as they are in any task.
 */
public final class FirstCall {
  private FirstCall() {}

  public static void main(String[] arguments) throws Exception {
    HiveConf settings = new HiveConf();
    FileSystem files = FileSystem.getLocal(settings);
    call("org.apache.hadoop.hive.ql.udf.generic.GenericUDFMaskLastN", arguments[1]);
    Callable<?> call = () -> call(arguments[0], arguments[1]);
    double first = median(1, call);
    Path key = new Path(settings.get("hivemask.home"), "keys/default");
    double reading = median(201, () -> read(files, key));
    System.out.println(first + " " + median(201, call) + " " + reading);
  }

  private static double median(int tries, Callable<?> work) throws Exception {
    double[] times = new double[tries];
    for (int i = 0; i < tries; i++) {
      long started = System.nanoTime();
      work.call();
      times[i] = (System.nanoTime() - started) / 1e6;
    }
    Arrays.sort(times);
    return times[tries / 2];
  }

  private static int read(FileSystem files, Path file) throws Exception {
    byte[] bytes = new byte[(int) files.getFileStatus(file).getLen()];
    try (InputStream in = files.open(file)) {
      return in.read(bytes);
    }
  }

  private static ByRow call(String className, String value) throws Exception {
    Class<?> type = Class.forName(className);
    ByRow call =
        new ByRow("string", type, Collections.emptyList(), Collections.singletonList(value));
    if (call.answers().contains("\\N")) {
      throw new IllegalStateException(className + " gave NULL");
    }
    return call;
  }
}
