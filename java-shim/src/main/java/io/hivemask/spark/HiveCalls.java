package io.hivemask.spark;

import io.hivemask.bridge.Plan;
import io.hivemask.bridge.Planned;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Puts the extension's expressions in the place of calls to hivemask's Hive functions. */
final class HiveCalls {
  private HiveCalls() {}

  static LogicalPlan takeOver(LogicalPlan plan) {
    return plan.transformAllExpressions(
        Scala.everywhere(
            each -> isOurs(each) ? Notices.orUnchanged(each, HiveCalls::adopt) : each));
  }

  /** By name, since Spark may have no Hive. */
  private static boolean isOurs(Expression expression) {
    return expression.getClass().getName().startsWith("org.apache.spark.sql.hive.HiveGenericUD")
        && Scala.call(Scala.call(expression, "funcWrapper"), "functionClassName")
            .toString()
            .startsWith("io.hivemask.");
  }

  private static Expression adopt(Expression call) {
    // Has Spark initialize the function, if this copy has not yet.
    call.dataType();
    Object function = Scala.call(Scala.call(call, "funcWrapper"), "createFunction");
    // Its own plan, which knows the keys that the query was compiled with.
    Plan plan = function instanceof Planned ? ((Planned) function).plan() : null;
    Definition definition = plan == null ? null : Definition.named(plan.name());
    List<Expression> arguments = Scala.list(call, "children", Expression.class);
    if (definition == null || !crossAlike(plan, arguments)) {
      Notices.once("this call of " + call.prettyName() + " stays a Hive function, and goes by row");
      return call;
    }
    return definition.adopt(plan, arguments);
  }

  /** Whether the library would get just what the Hive function hands it. */
  private static boolean crossAlike(Plan plan, List<Expression> arguments) {
    String[] inputs = plan.types();
    for (int i = 0; i < arguments.size(); i++) {
      SparkType type = SparkType.of(arguments.get(i).dataType(), Release.HIDES_SCALES);
      if (type == null
          || type.kind == SparkType.Kind.TIMESTAMP_NTZ
          || i < inputs.length && !type.name.equals(inputs[i])) {
        return false;
      }
    }
    return true;
  }
}
