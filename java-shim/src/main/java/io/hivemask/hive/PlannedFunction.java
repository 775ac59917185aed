package io.hivemask.hive;

import io.hivemask.bridge.Entry;
import io.hivemask.bridge.Plan;
import io.hivemask.hadoop.SparkSettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;

/** A function that carries its calls' plans from the server to every copy and task. */
public abstract class PlannedFunction extends GenericUDF {
  private ArrayList<Plan> plans = new ArrayList<>();

  /** Spark 4.3 initializes only a copy, yet sends the original to its tasks. */
  private transient PlannedFunction original;

  static {
    Helpers.loadWhileTheJarIsOpen();
  }

  protected abstract Entry entry();

  /** Empty until it is first initialized. */
  final List<Plan> plans() {
    return plans;
  }

  final void keep(List<Plan> made) {
    plans = new ArrayList<>(made);
    if (original != null) {
      original.plans = plans;
    }
  }

  @Override
  public void copyToNewInstance(Object other) throws UDFArgumentException {
    super.copyToNewInstance(other);
    ((PlannedFunction) other).plans = plans;
    // Hive copies one original for every query, which must keep no plan.
    ((PlannedFunction) other).original = SparkSettings.isCalledBySparkSql() ? this : null;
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
