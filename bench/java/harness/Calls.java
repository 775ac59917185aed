package harness;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Builds calls as Hive's compiler does. */
final class Calls {
  static final String COLUMN = "v";

  private Calls() {}

  @SuppressWarnings("deprecation") // Hive's own md5 is a UDF of the old kind.
  static GenericUDF function(Class<?> type) throws ReflectiveOperationException {
    return UDF.class.isAssignableFrom(type)
        ? new GenericUDFBridge(type.getSimpleName(), false, type.getName())
        : (GenericUDF) type.getConstructor().newInstance();
  }

  static List<ExprNodeDesc> arguments(String type, List<String> options) {
    List<ExprNodeDesc> arguments = new ArrayList<>();
    arguments.add(
        new ExprNodeColumnDesc(TypeInfoFactory.getPrimitiveTypeInfo(type), COLUMN, "t", false));
    options.forEach(option -> arguments.add(new ExprNodeConstantDesc(option)));
    return arguments;
  }

  static ObjectInspector[] inspectors(String type, List<String> options) {
    return arguments(type, options).stream()
        .map(ExprNodeDesc::getWritableObjectInspector)
        .toArray(ObjectInspector[]::new);
  }
}
