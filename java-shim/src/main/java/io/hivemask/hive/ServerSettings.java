package io.hivemask.hive;

import io.hivemask.bridge.HivemaskException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * The server's own configuration, as no session can change it. Otherwise a reader of a masked view
 * could swap in a key of their own.
 */
final class ServerSettings {
  private static final String HOME = "hivemask.home";
  private static final String DEFAULT_HOME = "/apps/hivemask";

  private static Configuration atStart;

  private ServerSettings() {}

  static String home() {
    String home = atStart().getTrimmed(HOME, DEFAULT_HOME);
    SessionState session = SessionState.get();
    String[] chosen = {
      session == null ? null : session.getConf().get(HOME),
      SparkSettings.ofSession(HOME),
      SparkSettings.ofSession("spark.hadoop." + HOME)
    };
    for (String other : chosen) {
      if (other != null && !other.trim().equals(home)) {
        throw new HivemaskException(
            "hivemask: "
                + HOME
                + " is read from the server's own configuration, and a session cannot SET it."
                + " Reconnect, or set it back to "
                + home);
      }
    }
    return home;
  }

  static String defaultFileSystem() {
    return FileSystem.getDefaultUri(atStart()).toString();
  }

  /** What file systems are opened with. A task may have no site files, but has its job's. */
  static Configuration forFileSystems() {
    MapredContext task = MapredContext.get();
    return task != null ? task.getJobConf() : atStart();
  }

  private static synchronized Configuration atStart() {
    if (atStart == null) {
      Configuration spark = SparkSettings.forHadoop();
      atStart = spark != null ? spark : new HiveConf();
    }
    return atStart;
  }
}
