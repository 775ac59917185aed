package harness;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** A function called with one writable at a time. */
final class ByRow implements Contender, GenericUDF.DeferredObject {
  private final GenericUDF function;
  private final GenericUDF.DeferredObject[] arguments = {this};
  private final Object[] values;
  private ObjectInspectorConverters.Converter cast;
  private int row;

  ByRow(String type, Class<?> udf, List<String> options, List<String> texts) throws Exception {
    values = texts.stream().map(text -> writable(type, text)).toArray();
    function = Calls.function(udf);
    ObjectInspector[] inspectors = Calls.inspectors(type, options);
    // The peers mask only strings, so users write CAST(v AS STRING) for them.
    if (!type.equals("string") && !udf.getName().startsWith("io.hivemask")) {
      ObjectInspector string = PrimitiveObjectInspectorFactory.writableStringObjectInspector;
      cast = ObjectInspectorConverters.getConverter(inspectors[0], string);
      inspectors[0] = string;
    }
    function.initialize(inspectors);
  }

  private static Object writable(String type, String text) {
    if (text == null) {
      return null;
    }
    switch (type) {
      case "bigint":
        return new LongWritable(Long.parseLong(text));
      case "date":
        return new DateWritableV2((int) LocalDate.parse(text).toEpochDay());
      default:
        return new Text(text);
    }
  }

  @Override
  public void prepare(int version) {}

  @Override
  public Object get() {
    return cast == null ? values[row] : cast.convert(values[row]);
  }

  @Override
  public long pass() throws HiveException {
    long sum = 0;
    for (row = 0; row < values.length; row++) {
      Object result = function.evaluate(arguments);
      sum += result instanceof Text ? ((Text) result).getLength() : 1;
    }
    return sum;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public List<String> answers() throws HiveException {
    List<String> answers = new ArrayList<>();
    for (row = 0; row < values.length; row++) {
      answers.add(Contender.spell(function.evaluate(arguments)));
    }
    return answers;
  }
}
