package io.hivemask.hive;

import io.hivemask.bridge.Call;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveVarcharObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;

/** Gives a primitive value's bytes, as the host's own CAST(x AS STRING) spells them. */
final class ValueReader {
  private final StringObjectInspector strings;
  private final HiveVarcharObjectInspector varchars;
  private final LongObjectInspector bigints;
  private final boolean hasJavaStrings;
  private final Converter cast;

  byte[] bytes;
  int length;

  ValueReader(ObjectInspector inspector) {
    strings = inspector instanceof StringObjectInspector ? (StringObjectInspector) inspector : null;
    varchars =
        inspector instanceof HiveVarcharObjectInspector
            ? (HiveVarcharObjectInspector) inspector
            : null;
    bigints = inspector instanceof LongObjectInspector ? (LongObjectInspector) inspector : null;
    hasJavaStrings = strings != null && !strings.preferWritable();
    cast =
        ObjectInspectorConverters.getConverter(
            inspector, PrimitiveObjectInspectorFactory.writableStringObjectInspector);
  }

  /** Evaluates the value as a row. A BIGINT crosses as it is, since Hive's cast is slow. */
  int passTo(Call call, Object value) {
    if (bigints != null && value != null) {
      return call.evaluate(bigints.get(value));
    }
    return read(value) ? call.evaluate(bytes, 0, length) : -1;
  }

  /** Points {@link #bytes} at the value until the next read. False for NULL. */
  boolean read(Object value) {
    if (value == null) {
      return false;
    }
    if (hasJavaStrings) {
      bytes = strings.getPrimitiveJavaObject(value).getBytes(StandardCharsets.UTF_8);
      length = bytes.length;
      return true;
    }
    Text text = asText(value);
    if (text == null) {
      return false;
    }
    // Skipping a store that changes nothing skips the collector's write barrier.
    if (bytes != text.getBytes()) {
      bytes = text.getBytes();
    }
    length = text.getLength();
    return true;
  }

  private Text asText(Object value) {
    if (strings != null) {
      return strings.getPrimitiveWritableObject(value);
    }
    if (varchars != null) {
      return varchars.getPrimitiveWritableObject(value).getTextValue();
    }
    return (Text) cast.convert(value);
  }

  @Override
  public String toString() {
    return new String(bytes, 0, length, StandardCharsets.UTF_8);
  }
}
