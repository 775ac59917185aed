package io.hivemask.hive;

import io.hivemask.bridge.HivemaskException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** What depends on the release of Hive that this jar finds itself in. */
final class HiveRelease {
  static final boolean IS_3_OR_LATER =
      Arrays.stream(VectorExpression.class.getMethods())
          .anyMatch(method -> method.getName().equals("getInputTypeInfos"));

  private HiveRelease() {}

  /**
   * Hive 4 tells a client the message of a HiveException, but hides any other's. Before 3.0 a
   * vectorized query turns a HiveException into NULL, so there the failure stays unchecked.
   */
  static HiveException failure(HivemaskException cause) {
    if (!IS_3_OR_LATER) {
      throw cause;
    }
    return new HiveException(cause.getMessage(), cause);
  }
}
