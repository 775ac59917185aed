package io.hivemask.spark;

import io.hivemask.bridge.Forks;
import io.hivemask.bridge.Input;
import io.hivemask.bridge.Plan;
import io.hivemask.hadoop.SparkSettings;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;

/**
 * A compiled call with Spark's types. Equal calls are equal, so that Spark can share their work.
 */
final class TypedPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  final Plan plan;
  final SparkType[] inputs;
  final DataType resultType;

  /** Null for a table function, whose result is an array of rows. */
  final SparkType result;

  private final ZoneId zone;

  TypedPlan(Plan plan, DataType[] inputTypes, DataType resultType, boolean hidesScales) {
    this.plan = plan;
    this.resultType = resultType;
    inputs =
        Arrays.stream(inputTypes)
            .map(type -> SparkType.of(type, hidesScales))
            .toArray(SparkType[]::new);
    SparkType scalar = SparkType.of(resultType, false);
    zone = scalar == null ? null : SparkSettings.zoneFor(scalar.name);
    result = zone == null ? scalar : scalar.in(zone);
    if (zone != null) {
      inputs[0] = inputs[0].in(zone);
    }
  }

  Forks open() {
    return plan.open(Arrays.stream(inputs).map(type -> type.name).toArray(String[]::new));
  }

  Input[] newColumns() {
    return Arrays.stream(inputs).map(SparkType::newColumn).toArray(Input[]::new);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TypedPlan
        && plan.name().equals(((TypedPlan) other).plan.name())
        && resultType.equals(((TypedPlan) other).resultType)
        && Objects.equals(zone, ((TypedPlan) other).zone)
        && plan.hasOptions(((TypedPlan) other).plan.options());
  }

  @Override
  public int hashCode() {
    return plan.name().hashCode();
  }

  @Override
  public String toString() {
    return plan.name();
  }
}
