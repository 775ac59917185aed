package io.hivemask.hive;

import io.hivemask.bridge.Input;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Reads a row's arguments as a batch of one. */
final class RowReader {
  final ValueReader[] values;
  private final Input[] columns;

  RowReader(ObjectInspector[] inputs, ZoneId zoneOfFirst) {
    values = new ValueReader[inputs.length];
    Arrays.setAll(values, i -> new ValueReader(inputs[i], i == 0 ? zoneOfFirst : null));
    columns = new Input[inputs.length];
  }

  /** Null if any of them is NULL. */
  Input[] read(Object[] arguments) {
    for (int i = 0; i < values.length; i++) {
      Input column = values[i].read(arguments[i]);
      if (column == null) {
        return null;
      }
      // Skipping a store that changes nothing skips the collector's write barrier.
      if (columns[i] != column) {
        columns[i] = column;
      }
    }
    return columns;
  }
}
