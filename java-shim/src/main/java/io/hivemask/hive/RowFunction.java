package io.hivemask.hive;

import io.hivemask.bridge.Call;
import io.hivemask.bridge.HivemaskException;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.Text;

/** A scalar function, a row at a time. */
public abstract class RowFunction extends GenericUDF {
  private static final byte[] NO_VALUE = {};

  private Plan plan;
  private transient ValueReader value;
  private transient Call call;
  private transient SizedTexts texts;
  private transient BooleanWritable truth;

  static {
    Helpers.loadWhileTheJarIsOpen();
  }

  protected abstract Entry entry();

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    Arguments arguments = new Arguments(entry(), inspectors, plan);
    plan = arguments.plan;
    value = arguments.value;
    call = null;
    if (entry().returns == Entry.Returns.BOOLEAN) {
      truth = new BooleanWritable();
      return PrimitiveObjectInspectorFactory.writableBooleanObjectInspector;
    }
    texts = new SizedTexts();
    return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    int length = evaluateValue(value == null ? null : arguments[0].get());
    if (length < 0) {
      return null;
    }
    if (truth != null) {
      truth.set(call.isRowTrue());
      return truth;
    }
    Text text = texts.ofLength(length);
    call.copyRow(text.getBytes(), length);
    return text;
  }

  private int evaluateValue(Object argument) throws HiveException {
    try {
      // HiveServer2 may fetch one result from several threads in turn.
      if (call == null || !call.belongsToThisThread()) {
        call = plan.bind();
      }
      return value == null ? call.evaluate(NO_VALUE, 0, 0) : value.passTo(call, argument);
    } catch (HivemaskException e) {
      throw Failures.forHive(e);
    }
  }

  @Override
  public void copyToNewInstance(Object other) throws UDFArgumentException {
    super.copyToNewInstance(other);
    ((RowFunction) other).plan = plan;
  }

  @Override
  public String getUdfName() {
    return entry().name;
  }

  @Override
  public String getDisplayString(String[] children) {
    return entry().name + "(" + String.join(", ", children) + ")";
  }
}
