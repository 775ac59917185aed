package io.hivemask.hive;

import io.hivemask.bridge.HivemaskException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Fails a query on a row so that Hive both stops and says why. */
final class Failures {
  private Failures() {}

  /**
   * Hive 4 tells a client the message of a HiveException, but hides any other's. The adaptor of a
   * vectorized query may turn a HiveException into NULL, so under it the failure stays unchecked.
   */
  static HiveException forHive(HivemaskException cause) {
    if (Arrays.stream(cause.getStackTrace())
        .anyMatch(frame -> frame.getClassName().endsWith(".VectorUDFAdaptor"))) {
      throw cause;
    }
    return new HiveException(cause.getMessage(), cause);
  }
}
