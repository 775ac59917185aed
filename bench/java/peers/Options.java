package peers;

import java.util.Arrays;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** The constants that follow a call's value. */
final class Options {
  private Options() {}

  static String[] of(ObjectInspector[] arguments) {
    return Arrays.stream(arguments, 1, arguments.length)
        .map(option -> ((ConstantObjectInspector) option).getWritableConstantValue().toString())
        .toArray(String[]::new);
  }
}
