package peers;

import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;

/**
 * A careful UDF around a library that works on Strings. It is a GenericUDF, so no reflection is
 * paid for, and it avoids Text's slow conversions.
 */
abstract class StringUdf extends GenericUDF {
  interface Logic {
    String apply(String value) throws Exception;
  }

  private transient StringObjectInspector input;
  private transient Logic logic;
  private transient Text result;

  abstract Logic logic(String[] options) throws Exception;

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) throws UDFArgumentException {
    input = (StringObjectInspector) arguments[0];
    result = new Text();
    try {
      logic = logic(Options.of(arguments));
    } catch (Exception e) {
      throw new UDFArgumentException(e);
    }
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    Object value = arguments[0].get();
    String answer;
    try {
      answer = value == null ? null : logic.apply(string(value));
    } catch (Exception e) {
      throw new HiveException(e);
    }
    if (answer == null) {
      return null;
    }
    result.set(answer.getBytes(StandardCharsets.UTF_8));
    return result;
  }

  private String string(Object value) {
    if (!input.preferWritable()) {
      return input.getPrimitiveJavaObject(value);
    }
    Text text = input.getPrimitiveWritableObject(value);
    return new String(text.getBytes(), 0, text.getLength(), StandardCharsets.UTF_8);
  }

  @Override
  public String getDisplayString(String[] children) {
    return getClass().getSimpleName() + "(" + String.join(", ", children) + ")";
  }

  @Override
  public String getUdfName() {
    return getClass().getSimpleName();
  }
}
