package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.HivemaskException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;

/** A call's arguments, checked by the native library when the query compiles. */
final class Arguments {
  final String[] columns;
  final Plan plan;

  /** Null if the function takes no value. */
  final ValueReader value;

  /** Keeps the earlier plan if it still fits: in a task, it is the one that the server made. */
  Arguments(Entry entry, ObjectInspector[] inspectors, Plan earlier) throws UDFArgumentException {
    int firstOption = entry.takesValue ? 1 : 0;
    String[] types = new String[inspectors.length];
    String[] constants = new String[inspectors.length];
    for (int i = 0; i < inspectors.length; i++) {
      types[i] = inspectors[i].getTypeName();
      constants[i] = i < firstOption ? null : constantOrNull(inspectors[i]);
    }
    try {
      columns = Call.columns(entry.name, types, constants);
      String[] options = Arrays.copyOfRange(constants, firstOption, constants.length);
      plan = earlier != null && earlier.hasOptions(options) ? earlier : new Plan(entry, options);
    } catch (HivemaskException e) {
      throw new UDFArgumentException(e.getMessage());
    }
    value = entry.takesValue ? new ValueReader(inspectors[0]) : null;
  }

  private static String constantOrNull(ObjectInspector inspector) {
    if (!(inspector instanceof ConstantObjectInspector
        && inspector instanceof PrimitiveObjectInspector)) {
      return null;
    }
    ValueReader reader = new ValueReader(inspector);
    Object constant = ((ConstantObjectInspector) inspector).getWritableConstantValue();
    return reader.read(constant) ? reader.toString() : null;
  }
}
