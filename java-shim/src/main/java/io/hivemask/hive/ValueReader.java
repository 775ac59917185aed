package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.Input;
import io.hivemask.bridge.Numbers;
import io.hivemask.bridge.Texts;
import java.time.ZoneId;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;

/** Reads one argument of a row, in the form in which its type crosses. */
final class ValueReader {
  final HiveType type;
  private final PrimitiveObjectInspector inspector;
  private final LongObjectInspector bigints;
  private final TextReader text;
  private final Texts texts = new Texts();
  private final Numbers numbers;

  ValueReader(ObjectInspector argument, ZoneId zone) {
    inspector = (PrimitiveObjectInspector) argument;
    type = new HiveType(inspector.getTypeInfo(), zone);
    bigints = argument instanceof LongObjectInspector ? (LongObjectInspector) argument : null;
    text = type.words == 0 ? new TextReader(argument) : null;
    numbers = new Numbers(type.words);
  }

  /** Evaluates a function of this one value. The usual types need no column. */
  int passTo(Call call, Object value) {
    if (text != null) {
      return text.read(value) ? call.evaluate(text.bytes, 0, text.length) : -1;
    }
    if (bigints != null && value != null) {
      return call.evaluate(bigints.get(value));
    }
    Input column = read(value);
    return column == null ? -1 : call.evaluateRow(new Input[] {column});
  }

  /** A column of just this value, or null for NULL. */
  Input read(Object value) {
    if (text != null) {
      texts.clear();
      if (!text.read(value)) {
        return null;
      }
      texts.add(text.bytes, 0, text.length);
      return texts;
    }
    Object plain = value == null ? null : inspector.getPrimitiveJavaObject(value);
    if (plain == null) {
      return null;
    }
    numbers.clear();
    type.add(plain, numbers);
    return numbers;
  }
}
