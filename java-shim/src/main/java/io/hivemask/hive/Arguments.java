package io.hivemask.hive;

import io.hivemask.bridge.Entry;
import io.hivemask.bridge.Forks;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Signature;
import io.hivemask.hadoop.HadoopHost;
import io.hivemask.hadoop.SparkSettings;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A call's arguments, checked by the native library when the query compiles. */
final class Arguments {
  final Signature signature;
  final Plan plan;
  final RowReader reader;
  private final String[] inputTypes;

  /** Keeps the earlier plan if it still fits: in a task, it is the one that the server made. */
  Arguments(Entry entry, ObjectInspector[] inspectors, Plan earlier) throws UDFArgumentException {
    String[] types = new String[inspectors.length];
    String[] constants = new String[inspectors.length];
    for (int i = 0; i < inspectors.length; i++) {
      types[i] = HiveType.name(TypeInfoUtils.getTypeInfoFromObjectInspector(inspectors[i]));
      constants[i] = i < entry.inputs ? null : constantOrNull(inspectors[i]);
    }
    try {
      signature = new Signature(entry.name, types, constants);
      inputTypes = Arrays.copyOf(types, entry.inputs);
      String[] options = Arrays.copyOfRange(constants, entry.inputs, constants.length);
      boolean fits = earlier != null && earlier.hasOptions(options);
      plan = fits ? earlier : HadoopHost.plan(entry, options, inputTypes);
    } catch (HivemaskException e) {
      throw new UDFArgumentException(e.getMessage());
    }
    reader =
        new RowReader(
            Arrays.copyOf(inspectors, entry.inputs), SparkSettings.zoneFor(signature.type));
  }

  Forks open() {
    return plan.open(inputTypes);
  }

  static String constantOrNull(ObjectInspector inspector) {
    if (!(inspector instanceof ConstantObjectInspector
        && inspector instanceof PrimitiveObjectInspector)) {
      return null;
    }
    TextReader reader = new TextReader(inspector);
    Object constant = ((ConstantObjectInspector) inspector).getWritableConstantValue();
    return reader.read(constant) ? reader.toString() : null;
  }
}
