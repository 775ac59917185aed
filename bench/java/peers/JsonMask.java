package peers;

import cn.hutool.core.util.DesensitizedUtil;
import java.io.IOException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.io.Text;

/** mask_json with the rules tel=mask_phone,name=mask_name, from bytes to bytes. */
abstract class JsonMask extends GenericUDF {
  private transient StringObjectInspector input;
  private transient Text result;

  abstract byte[] rewrite(byte[] json, int length) throws IOException;

  static boolean hasRule(String name) {
    return "tel".equals(name) || "name".equals(name);
  }

  static String mask(String name, String value) {
    return name.equals("tel")
        ? DesensitizedUtil.mobilePhone(value)
        : DesensitizedUtil.chineseName(value);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    input = (StringObjectInspector) arguments[0];
    result = new Text();
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    Text json = input.getPrimitiveWritableObject(arguments[0].get());
    try {
      result.set(rewrite(json.getBytes(), json.getLength()));
    } catch (IOException e) {
      throw new HiveException(e);
    }
    return result;
  }

  @Override
  public String getDisplayString(String[] children) {
    return getClass().getSimpleName() + "(" + children[0] + ")";
  }
}
