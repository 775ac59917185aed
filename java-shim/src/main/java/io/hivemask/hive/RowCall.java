package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Forks;
import io.hivemask.bridge.HivemaskException;
import io.hivemask.bridge.Input;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;

/** A scalar call on Hive's objects, a row at a time. A result is valid until the next. */
final class RowCall {
  private static final byte[] NO_VALUE = {};

  /** The result's. */
  final ObjectInspector inspector;

  private final Forks calls;
  private final RowReader reader;
  private final ValueReader first;
  private final SizedTexts texts;
  private final BooleanWritable truth;

  /** Of a result that is neither. */
  private final HiveType type;

  RowCall(Arguments arguments) {
    calls = arguments.open();
    reader = arguments.reader;
    first = reader.values.length > 0 ? reader.values[0] : null;
    texts = arguments.signature.type.equals("TEXT") ? new SizedTexts() : null;
    truth = arguments.signature.type.equals("BOOLEAN") ? new BooleanWritable() : null;
    type = texts == null && truth == null ? first.type.orNamed(arguments.signature.type) : null;
    if (texts != null) {
      inspector = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
    } else if (truth != null) {
      inspector = PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
    } else {
      inspector = PrimitiveObjectInspectorFactory.getPrimitiveJavaObjectInspector(type.info);
    }
  }

  /** For a function of one input. */
  Object evaluate(Object value) throws HiveException {
    try {
      Call call = calls.forThisThread();
      return result(call, first.passTo(call, value));
    } catch (HivemaskException e) {
      throw Failures.forHive(e);
    }
  }

  /** For a function of any number. */
  Object evaluateAll(Object[] values) throws HiveException {
    try {
      Call call = calls.forThisThread();
      if (first == null) {
        return result(call, call.evaluate(NO_VALUE, 0, 0));
      }
      Input[] columns = reader.read(values);
      return columns == null ? null : result(call, call.evaluateRow(columns));
    } catch (HivemaskException e) {
      throw Failures.forHive(e);
    }
  }

  private Object result(Call call, int length) {
    if (length < 0) {
      return null;
    }
    if (texts != null) {
      Text text = texts.ofLength(length);
      call.copyRow(text.getBytes(), length);
      return text;
    }
    if (truth != null) {
      truth.set(call.isRowTrue());
      return truth;
    }
    if (type.words == 0) {
      byte[] binary = new byte[length];
      call.copyRow(binary, length);
      return binary;
    }
    return type.value(call.rowWord(0), call.rowWord(type.words - 1));
  }
}
