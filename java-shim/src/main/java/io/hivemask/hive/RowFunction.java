package io.hivemask.hive;

import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Planned;
import java.util.Collections;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** A scalar function, a row at a time. */
public abstract class RowFunction extends PlannedFunction implements Planned {
  private transient RowCall call;
  private transient Object[] values;

  @Override
  public Plan plan() {
    return plans().isEmpty() ? null : plans().get(0);
  }

  @Override
  public ObjectInspector initialize(ObjectInspector[] inspectors) throws UDFArgumentException {
    Arguments arguments = new Arguments(entry(), inspectors, plan());
    keep(Collections.singletonList(arguments.plan));
    call = new RowCall(arguments);
    values = new Object[entry().inputs];
    return call.inspector;
  }

  @Override
  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    if (values.length == 1) {
      return call.evaluate(arguments[0].get());
    }
    for (int i = 0; i < values.length; i++) {
      values[i] = arguments[i].get();
    }
    return call.evaluateAll(values);
  }
}
