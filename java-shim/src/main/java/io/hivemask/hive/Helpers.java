package io.hivemask.hive;

/**
 * The classes that a function needs only once it evaluates. A server can hand a function's class to
 * a later session after its own has closed its class loader, which then finds nothing more.
 */
final class Helpers {
  private static final String[] NAMES = {
    "bridge.Call",
    "bridge.Frame",
    "bridge.HivemaskException",
    "bridge.Host",
    "bridge.Library",
    "bridge.Registrar",
    "bridge.Resources",
    "bridge.Result",
    "bridge.Spans",
    "bridge.Texts",
    "hive.Arguments",
    "hive.ColumnEvaluator",
    "hive.ColumnEvaluator$1",
    "hive.Entry",
    "hive.Entry$Returns",
    "hive.Failures",
    "hive.HadoopHost",
    "hive.LiveRows",
    "hive.Plan",
    "hive.ResultWriter",
    "hive.ServerSettings",
    "hive.SizedTexts",
    "hive.SparkSettings",
    "hive.ValueReader",
  };

  private Helpers() {}

  static void loadWhileTheJarIsOpen() {
    for (String name : NAMES) {
      try {
        Class.forName("io.hivemask." + name, false, Helpers.class.getClassLoader());
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("hivemask: the jar lacks " + name, e);
      }
    }
  }
}
